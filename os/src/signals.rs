//! Passes signals on to the command, so that the command line outlives it and collects its results.

use std::ffi::{c_int, c_void};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicI32, Ordering};

static CHILD: AtomicI32 = AtomicI32::new(0);
static RECEIVED: AtomicI32 = AtomicI32::new(0);

/// A request to stop.
#[derive(Clone, Copy, Debug)]
pub struct Signal(c_int);

/// From now on, signals go to the child instead of ending this process. With `None` they are only noted.
pub fn forward_signals_to(child: Option<u32>) {
    CHILD.store(child.unwrap_or(0) as i32, Ordering::SeqCst);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        // SAFETY: all zeros is a valid `sigaction`, and `forward` does only what is safe in a signal handler.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            let is_under_nohup = signal == libc::SIGHUP && action.sa_sigaction == libc::SIG_IGN;
            if !is_under_nohup {
                action.sa_sigaction = forward as *const () as usize;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
    }
}

/// The last request to stop, if there was one.
pub fn received_signal() -> Option<Signal> {
    Some(RECEIVED.load(Ordering::SeqCst)).filter(|&signal| signal != 0).map(Signal)
}

/// During `work`, a write past the file-size limit or into a closed pipe fails, instead of ending the process.
pub fn without_write_signals<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: all zeros is a valid `sigaction`, and ignoring a signal runs no code.
    let before = [libc::SIGXFSZ, libc::SIGPIPE].map(|signal| unsafe {
        let (mut ignore, mut before): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        ignore.sa_sigaction = libc::SIG_IGN;
        libc::sigaction(signal, &ignore, &mut before);
        (signal, before)
    });
    let result = work();
    for (signal, action) in before {
        // SAFETY: it puts back the action that the process had.
        unsafe { libc::sigaction(signal, &action, std::ptr::null_mut()) };
    }
    result
}

/// As a shell reports it.
pub fn exit_status(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}

impl Signal {
    pub fn send_to(self, process: u32) {
        if process > 0 {
            // SAFETY: it touches no memory. A positive number names one process.
            unsafe { libc::kill(process as libc::pid_t, self.0) };
        }
    }
}

extern "C" fn forward(signal: c_int, information: *mut libc::siginfo_t, _: *mut c_void) {
    // A JVM answers SIGQUIT with a thread dump, and goes on.
    if signal != libc::SIGQUIT {
        RECEIVED.store(signal, Ordering::SeqCst);
    }
    // SAFETY: with SA_SIGINFO, the kernel passes a valid pointer.
    let is_from_terminal = unsafe { (*information).si_pid() } == 0 && matches!(signal, libc::SIGINT | libc::SIGQUIT);
    // The terminal has already sent it to the whole process group.
    if !is_from_terminal {
        Signal(signal).send_to(CHILD.load(Ordering::SeqCst) as u32);
    }
}
