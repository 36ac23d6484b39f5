//! The threads that are still at work when the JVM exits.

use anyhow::Result;
use jvmti_bindings::sys::jvmti::JVMTI_THREAD_STATE_WAITING_INDEFINITELY;
use precedent_trace::Lingering;

use super::{Answer, Class, Jvm, Object};

impl Jvm {
    /// Leaves out those that wait for work with no time limit.
    pub fn lingering_threads(&self) -> Result<Lingering> {
        let own = self.jvmti.get_current_thread().answered()?;
        let mut lingering = Lingering::default();
        for raw in self.jvmti.get_all_threads().answered()? {
            // SAFETY: the JVM gave a reference to a thread, and the field was found in its class.
            unsafe {
                let class = self.jni.get_object_class(raw);
                let descriptor = Class(Object { jvm: self, raw: class }).descriptor()?;
                lingering.has_virtual_threads |= descriptor == "Ljdk/internal/misc/CarrierThread;";
                let state = self.jvmti.get_thread_state(raw).answered()?;
                let is_idle = state & JVMTI_THREAD_STATE_WAITING_INDEFINITELY != 0;
                let id = self.jni.get_field_id(class, "tid", "J").filter(|_| !self.failed());
                match id.map(|id| self.jni.get_long_field(raw, id) as u64) {
                    Some(thread) if self.jni.is_same_object(raw, own) => lingering.exiting = thread,
                    thread => lingering.threads.extend(thread.filter(|_| !is_idle)),
                }
                self.jni.delete_local_ref(class);
                self.jni.delete_local_ref(raw);
            }
        }
        Ok(lingering)
    }
}
