//! Where the JVM calls in. A panic that crossed this line would be the host's crash.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};
use jvmti_bindings::env::Jvmti;
use jvmti_bindings::sys::jni::{JNI_OK, JNIEnv, JavaVM, jclass, jint, jobject, jthread};
use jvmti_bindings::sys::jvmti::{self, jvmtiEnv};
use precedent_trace::{Definition, Verdict};

use crate::agent::{Agent, Duty, say};
use crate::gradle::InitScript;
use crate::jvm::{Answer, Jvm, Tool};
use crate::launch::Launch;
use crate::shim;

static AGENT: OnceLock<Agent> = OnceLock::new();
/// In Gradle's client, where there is no `AGENT`.
static INIT_SCRIPT: OnceLock<(InitScript, Tool)> = OnceLock::new();
static KNOWS_EXIT_STATUS: OnceLock<bool> = OnceLock::new();

/// Runs `work` unless the agent has stopped. If it fails or panics, the agent gives up.
pub fn guarded<T>(work: impl FnOnce(&'static Agent) -> Result<T>) -> Option<T> {
    let agent = AGENT.get().filter(|agent| !agent.has_stopped())?;
    without_panic(|| work(agent)).map_err(|error| agent.give_up(&error)).ok()
}

pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("it hit a bug of its own ({})", message.unwrap_or("a panic")))
    })
}

/// Always succeeds: the application runs even if the agent cannot.
#[unsafe(no_mangle)]
unsafe extern "system" fn Agent_OnLoad(vm: *mut JavaVM, argument: *const c_char, _: *mut c_void) -> jint {
    // The agent reports a panic itself, once.
    std::panic::set_hook(Box::new(|_| {}));
    // SAFETY: the JVM passes itself, and its options as a C string or null.
    let (jvmti, argument) =
        unsafe { (Jvmti::from_java_vm_raw(vm), (!argument.is_null()).then(|| CStr::from_ptr(argument))) };
    // The JVM ignores these signals too, but only from after its agents have loaded.
    precedent_os::without_write_signals(|| {
        let loaded = without_panic(|| {
            let jvmti = jvmti.map_err(|code| anyhow!("this JVM has no JVMTI (error {code})"))?;
            load(&jvmti, &argument.unwrap_or_default().to_string_lossy())
        });
        if let Err(error) = loaded {
            say(&error);
        }
    });
    JNI_OK
}

fn load(jvmti: &Jvmti, argument: &str) -> Result<()> {
    if AGENT.get().is_some() {
        bail!("it was given twice, and only the first counts");
    }
    let launch = Launch::of(|name| jvmti.get_system_property(name).unwrap_or_default());
    let tool = Tool::new(jvmti);
    match Agent::duty(argument, launch, tool)? {
        Duty::Watch(agent) => AGENT.get_or_init(|| *agent),
        Duty::Pass(script) => {
            INIT_SCRIPT.get_or_init(|| (script, tool));
            let mut callbacks = jvmti::jvmtiEventCallbacks::default();
            callbacks.ClassFileLoadHook = Some(class_file_load_hook);
            jvmti.set_event_callbacks(callbacks).answered()?;
            return jvmti.enable_events_global(&[jvmti::JVMTI_EVENT_CLASS_FILE_LOAD_HOOK]).answered();
        }
        Duty::Nothing => return Ok(()),
    };
    KNOWS_EXIT_STATUS.get_or_init(|| precedent_os::on_exit(|status| finish(Verdict::from_exit_status(status))));
    guarded(|agent| {
        // The hook of an agent that can retransform runs after the others, so JaCoCo gets the bytes that it knows.
        jvmti
            .add_capabilities_with(|wanted| {
                wanted.set_can_retransform_classes(true);
                wanted.set_can_get_bytecodes(true);
                wanted.set_can_get_constant_pool(true);
            })
            .answered()?;
        let mut callbacks = jvmti::jvmtiEventCallbacks::default();
        callbacks.VMInit = Some(vm_init);
        callbacks.VMDeath = Some(vm_death);
        callbacks.ClassFileLoadHook = Some(class_file_load_hook);
        jvmti.set_event_callbacks(callbacks).answered()?;
        jvmti.enable_events_global(&[jvmti::JVMTI_EVENT_VM_INIT, jvmti::JVMTI_EVENT_VM_DEATH]).answered()?;
        agent.start()
    });
    Ok(())
}

fn finish(verdict: Verdict) {
    if let Some(Err(error)) = AGENT.get().map(|agent| without_panic(|| agent.finish(verdict))) {
        say(&error);
    }
}

unsafe extern "system" fn vm_init(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread) {
    guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment.
        let jvm = unsafe { Jvm::new(agent.tool, jni) };
        shim::install(&jvm)?;
        // Only now, since a probe needs the shim. It also spares the JDK's own start-up the hook.
        agent.tool.jvmti().enable_events_global(&[jvmti::JVMTI_EVENT_CLASS_FILE_LOAD_HOOK]).answered()
    });
}

unsafe extern "system" fn vm_death(_: *mut jvmtiEnv, jni: *mut JNIEnv) {
    guarded(|agent| {
        agent.stop();
        // SAFETY: the JVM passes this thread's environment.
        let lingering = unsafe { Jvm::new(agent.tool, jni) }.lingering_threads()?;
        agent.output.define(vec![Definition::Lingering(lingering)])
    });
    if KNOWS_EXIT_STATUS.get() == Some(&false) {
        finish(Verdict::Passed);
    }
}

unsafe extern "system" fn class_file_load_hook(
    _: *mut jvmtiEnv,
    jni: *mut JNIEnv,
    _redefined: jclass,
    loader: jobject,
    _name: *const c_char,
    protection_domain: jobject,
    length: jint,
    bytes: *const u8,
    new_length: *mut jint,
    new_bytes: *mut *mut u8,
) {
    if loader.is_null() || length <= 0 {
        return;
    }
    // SAFETY: the JVM passes `length` bytes.
    let bytes = unsafe { std::slice::from_raw_parts(bytes, length as usize) };
    let replace = |tool: Tool, rewritten: Option<Vec<u8>>| {
        let Some(rewritten) = rewritten else { return Ok(()) };
        // SAFETY: the copy fills a new allocation of its size, which the JVM takes over through its two pointers.
        unsafe {
            let copy = tool.jvmti().allocate_raw(rewritten.len() as i64).answered()?;
            copy.copy_from_nonoverlapping(rewritten.as_ptr(), rewritten.len());
            (*new_length, *new_bytes) = (rewritten.len() as jint, copy);
        }
        Ok(())
    };
    if let Some((script, tool)) = INIT_SCRIPT.get()
        && let Err(error) = without_panic(|| replace(*tool, script.pass_to(bytes)?))
    {
        say(&error);
    }
    guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment.
        let jvm = unsafe { Jvm::new(agent.tool, jni) };
        // SAFETY: the JVM passes references or null.
        let (loader, domain) = unsafe { (jvm.object(loader), jvm.object(protection_domain)) };
        if !loader.map_or(Ok(false), |loader| agent.sees(loader))? {
            return Ok(());
        }
        let location = domain.and_then(|domain| domain.code_location());
        replace(agent.tool, agent.classes.probe(bytes, location.as_deref(), &agent.secrets.names, &agent.output)?)
    });
}
