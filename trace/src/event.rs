//! Calls that cross a border, as the analysis sees them.

use crate::{Conclusion, Definitions, MethodId, PathStep, Reads, Repeats, RoutineId, ScenarioId, SiteId, Slots, Value};

/// Receives each thread's events in order. Threads interleave arbitrarily. Every call that is entered also ends.
pub trait Observer {
    fn entered(&mut self, call: &Call<'_>);
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>);

    /// An observer may take these in bulk, to the same effect.
    fn repeated(&mut self, repeats: &Repeats<'_>) {
        repeats.one_by_one(self);
    }

    /// With `--branches`. A scenario gives each of its distinct steps at least once, and in the order of their first times.
    fn stepped(&mut self, _definitions: &Definitions, _scenario: ScenarioId, _routine: RoutineId, _step: PathStep) {}

    /// Follows all the events of a test or a fixture. Scenarios that get none last until the run is over.
    fn concluded(&mut self, _definitions: &Definitions, _conclusion: Conclusion) {}

    /// Code that is no component set the default time zone or locale, or a system property. `hash` is of what it set and
    /// of the value, and is the same in every run.
    fn configured(&mut self, _scenario: ScenarioId, _hash: u64) {}
}

/// For a reader that wants only the definitions.
impl Observer for () {
    fn entered(&mut self, _call: &Call<'_>) {}
    fn ended(&mut self, _call: &Call<'_>, _ending: &Ending<'_>) {}
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub definitions: &'a Definitions,
    pub scenario: ScenarioId,
    /// The JVM's id of the thread.
    pub thread: u64,
    /// A small index for per-thread tables. It is reused once the thread has no open call.
    pub lane: usize,
    /// How many recorded calls enclose this one on its thread.
    pub nesting: usize,
    pub method: MethodId,
    /// The innermost recorded call that encloses this one.
    pub enclosing: Option<MethodId>,
    /// `None` when unwatched code or a library made the call.
    pub site: Option<SiteId>,
    /// The receiver and arguments at entry.
    pub entry: Slots<'a>,
}

#[derive(Clone, Copy)]
pub struct Ending<'a> {
    pub outcome: Outcome<'a>,
    /// The same receiver and arguments at exit.
    pub exit: Slots<'a>,
    pub reads: Reads,
}

impl Ending<'_> {
    /// Whether sampling left out some of the calls that it made.
    #[inline(always)]
    pub fn has_gaps(&self) -> bool {
        self.reads.has(Reads::GAPS)
    }

    /// Whether it is not known how the call ended, since the buffer had no room then.
    #[inline(always)]
    pub fn is_lost(&self) -> bool {
        self.has_gaps() && matches!(self.outcome, Outcome::Threw(exception) if exception.shape().is_none())
    }
}

#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    /// `value` is `None` for `void`. `instruction` indexes [`crate::Method::return_lines`].
    Returned { instruction: u32, value: Option<Value<'a>> },
    /// The exception is not captured when it came from an unwatched superclass's constructor.
    Threw(Value<'a>),
    /// The run ended first.
    Unfinished,
}
