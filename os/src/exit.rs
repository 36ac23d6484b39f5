//! The exit status of the process that hosts the agent. JVMTI does not tell it.

/// Calls `handler` as the process exits, with its status. Returns false where the C library cannot do that.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn on_exit(handler: fn(i32)) -> bool {
    use std::ffi::{c_int, c_void};
    use std::sync::OnceLock;

    unsafe extern "C" {
        fn on_exit(function: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    static HANDLER: OnceLock<fn(i32)> = OnceLock::new();
    extern "C" fn exiting(status: c_int, _: *mut c_void) {
        HANDLER.get().inspect(|handler| handler(status & 0xff));
    }
    // SAFETY: `exiting` ignores its argument, and the JVM never unloads an agent that has started.
    HANDLER.set(handler).is_ok() && unsafe { on_exit(exiting, std::ptr::null_mut()) } == 0
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn on_exit(_handler: fn(i32)) -> bool {
    false
}
