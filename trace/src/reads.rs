//! What a call read besides its receiver and arguments.

/// A set of sources. It covers the call's own code, and not the recorded calls that it made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reads(pub u8);

impl Reads {
    /// A clock as a number or an instant, or a random source that was given no seed. UUIDs do not count.
    pub const CHANCE: Reads = Reads(1);
    /// Today's date or the time of day, as in `LocalDate.now()`.
    pub const CALENDAR: Reads = Reads(2);
    /// A file, a resource, a socket or a process.
    pub const OUTSIDE: Reads = Reads(4);
    /// A static counter or setting that changes after its class is initialised.
    pub const STATIC_VALUE: Reads = Reads(8);
    /// A static collection that changes after its class is initialised: a cache or a registry.
    pub const STATIC_TABLE: Reads = Reads(16);
    /// An order that the JVM chooses, as with reflection, identity hashes and `Set.of`.
    pub const SHUFFLED: Reads = Reads(32);
    /// Not a source: the call ran a method whose code is not what the model has learned.
    pub const REWRITTEN: Reads = Reads(64);
    /// Not a source: it made calls that sampling left out.
    pub const GAPS: Reads = Reads(128);

    pub fn has(self, sources: Reads) -> bool {
        self.0 & sources.0 != 0
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let names = ["chance", "calendar", "outside", "static-value", "static-table", "shuffled", "rewritten", "gaps"];
        (0..).zip(names).filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, name)| name)
    }
}
