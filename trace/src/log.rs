//! A log once it is read: its records as numbers, by scenario.

#[derive(Default)]
pub struct Log {
    pub kinds: Vec<RecordKind>,
    pub scenarios: Vec<Scenario>,
}

/// What the records with one number have in common.
#[derive(Clone, Default)]
pub struct RecordKind {
    /// `None` for a last line that is cut too short to tell.
    pub template: Option<String>,
    /// Empty if the layout shows none.
    pub logger: String,
    pub severity: Severity,
    /// The simple name of the innermost exception in its stack trace.
    pub exception: Option<String>,
    /// The beginning of the first such record, with secrets masked.
    pub sample: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    #[default]
    Plain,
    Warning,
    Error,
}

#[derive(Default)]
pub struct Scenario {
    pub name: String,
    /// Each record's kind.
    pub records: Vec<u32>,
    /// Each record's first line, counted through all files. Learning does without.
    pub lines: Vec<u32>,
    pub attributes: Vec<Attribute>,
    /// The record at which each action begins, and its name.
    pub actions: Vec<(u32, String)>,
    /// It holds the records that belong to no scenario, so only their events mean anything.
    pub is_leftover: bool,
}

/// A value in a record's message.
#[derive(Clone, Copy)]
pub struct Attribute {
    pub record: u32,
    /// Among the record's values.
    pub index: u8,
    pub hash: u32,
}
