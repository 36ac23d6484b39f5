//! Every option, defined once.

use ValueKind::{Choice, Depth, Expression, Flag, Member, NamedPattern, Number, Path, Pattern, Percent, Word};
use Verb::{Accept, Agent, Check, Diagnose, Diff, Ignore, Learn, Merge, Record, Show};

/// In the order of [`VOCABULARY`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Model,
    Component,
    Include,
    Exclude,
    Runs,
    Depth,
    NoCollections,
    NoValues,
    Branches,
    Profile,
    Budget,
    Inspector,
    NoInspector,
    Field,
    Secret,
    SecretType,
    Automata,
    Criterion,
    Clustering,
    Ignore,
    HoldOut,
    Only,
    Classes,
    Fresh,
    From,
    Scenario,
    Action,
    Pattern,
    Format,
    Output,
    Mode,
    AlsoLearn,
    Interval,
    Metrics,
    MaxBytes,
    Strings,
    IgnoreFrom,
    Job,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Learn,
    Check,
    Diagnose,
    Record,
    Show,
    Accept,
    Ignore,
    Merge,
    Diff,
    Agent,
    Completions,
    Man,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Flag,
    Path,
    /// At least 1.
    Number,
    Percent,
    Choice(&'static [&'static str]),
    Pattern,
    NamedPattern,
    /// A pattern with a `::member`.
    Member,
    Word,
    Depth,
    /// A regular expression.
    Expression,
}

#[derive(Debug)]
pub struct Spec {
    pub key: Key,
    pub name: &'static str,
    pub short: Option<char>,
    pub kind: ValueKind,
    /// The verbs that take it as a flag.
    pub verbs: &'static [Verb],
    /// It decides what is recorded, so it is stored in models and traces.
    pub is_scope: bool,
    pub help: &'static str,
}

const WATCHING: &[Verb] = &[Learn, Check, Diagnose, Record, Agent];

const LEARNERS: &[&str] = &["kbehavior", "ktail", "gktail", "protocol"];
const CRITERIA: &[&str] = &["weak", "strong", "equivalence"];
const INPUTS: &[&str] = &["trace", "daikon", "log", "sequences"];
/// Those of any output, then those of findings, then those of `show` alone.
pub const FORMATS: &[&str] = &["text", "json", "sarif", "junit", "markdown", "html", "dot", "dtrace"];

pub const VOCABULARY: &[Spec] = &[
    option(
        Key::Model,
        "model",
        Path,
        &[Learn, Check, Show, Accept, Ignore, Merge, Agent],
        "The model [default: precedent.model]",
    )
    .short('m'),
    scope(Key::Component, "component", NamedPattern, "Watch all matching classes as one component: a library"),
    scope(Key::Include, "include", Pattern, "Watch each matching class as a component [default: your own code]"),
    scope(Key::Exclude, "exclude", Pattern, "Leave matching classes or methods untouched"),
    option(Key::Runs, "runs", Number, &[Learn, Check, Record], "Run COMMAND this many times [default: 1]"),
    scope(Key::Depth, "depth", Depth, "How many inspectors deep to flatten, overall or for one component [default: 3]"),
    scope(Key::NoCollections, "no-collections", Flag, "Record only the size of arrays and collections"),
    scope(Key::NoValues, "no-values", Flag, "Record only calls, and the classes of exceptions"),
    scope(
        Key::Branches,
        "branches",
        Flag,
        "Also record the outcome of each branch, and learn the paths through methods",
    ),
    option(
        Key::Profile,
        "profile",
        Choice(&["test", "shallow"]),
        &[Learn, Check, Record, Agent],
        "Lose no call, or sample within a budget for use in the field [default: test]",
    ),
    option(
        Key::Budget,
        "budget",
        Percent,
        &[Learn, Check, Record, Agent],
        "The share of the JVM's CPU time that the shallow profile may take [default: 2, or 0.5 for a part of the scope]",
    ),
    scope(Key::Inspector, "inspector", Member, "Really call these methods, which take no arguments, to see an object"),
    scope(Key::NoInspector, "no-inspector", Member, "Never read or evaluate these getters or fields"),
    scope(Key::Field, "field", Member, "Also read these fields, though they are private"),
    scope(Key::Secret, "secret", Word, "Also mask what has this word in its name"),
    scope(Key::SecretType, "secret-type", Pattern, "Also mask all objects of these classes"),
    Spec {
        verbs: &[Learn, Check, Show, Agent],
        ..scope(
            Key::Automata,
            "automata",
            Choice(LEARNERS),
            "The learner for order [default: kbehavior, and protocol for objects]",
        )
    },
    Spec {
        verbs: &[Learn, Check, Show, Agent],
        ..scope(Key::Criterion, "criterion", Choice(CRITERIA), "Which states gktail merges [default: weak]")
    },
    Spec {
        verbs: &[Learn, Check, Diagnose, Agent],
        ..scope(
            Key::Clustering,
            "clustering",
            Choice(&["line", "method"]),
            "What a state of the branch model is [default: line]",
        )
    },
    option(
        Key::Ignore,
        "ignore",
        Pattern,
        &[Check, Agent],
        "Never report these findings: an id, a method or a component",
    ),
    option(
        Key::HoldOut,
        "hold-out",
        Number,
        &[Diagnose],
        "Leave every Nth passing test out of learning, and say which are flagged",
    ),
    option(
        Key::Only,
        "only",
        Choice(&["calls", "paths"]),
        &[Show],
        "Print only these events of a trace, and the tests' verdicts",
    ),
    option(Key::Classes, "classes", Flag, &[Show], "List each class's inspectors, and what was skipped and why"),
    option(Key::Fresh, "fresh", Flag, &[Learn], "Start over, instead of adding to the model"),
    Spec {
        verbs: &[Learn, Check, Show],
        ..scope(Key::From, "from", Choice(INPUTS), "The kind of FILE [default: the model's, or trace]")
    },
    for_logs(Key::Scenario, "scenario", "Logs: records with the same match form one scenario [default: each file]"),
    for_logs(Key::Action, "action", "Logs: a record with a match begins an action, which the match names"),
    for_logs(Key::Pattern, "pattern", "Logs: a record's first line, with groups named message, level and logger"),
    option(
        Key::Format,
        "format",
        Choice(FORMATS),
        &[Check, Diagnose, Show, Diff],
        "The form of the output [default: text]",
    ),
    option(
        Key::Output,
        "output",
        Path,
        &[Check, Diagnose, Record, Show, Diff, Agent],
        "Where the report, findings or traces go",
    )
    .short('o'),
    option(Key::Mode, "mode", Choice(&["learn", "check", "record"]), &[Agent], "What the agent does [default: check]"),
    option(Key::AlsoLearn, "also-learn", Path, &[Agent], "While checking, also learn into this other model"),
    option(Key::Interval, "interval", Number, &[Agent], "Seconds between a learning agent's snapshots [default: 10]"),
    option(
        Key::Metrics,
        "metrics",
        Path,
        &[Agent],
        "A file for Prometheus [default if shallow: the findings', as .prom]",
    ),
    option(
        Key::MaxBytes,
        "max-bytes",
        Number,
        &[Agent],
        "The size at which the findings file is rotated [default: 10000000]",
    ),
    option(Key::Strings, "strings", Flag, &[Agent], "Let the findings file show the application's strings"),
    option(
        Key::IgnoreFrom,
        "ignore-from",
        Path,
        &[Agent],
        "The file whose ignore list is followed [default: precedent.toml]",
    ),
    option(Key::Job, "job", Path, &[], "The folder through which the command line talks to the agents that it starts"),
];

impl Key {
    pub fn spec(self) -> &'static Spec {
        &VOCABULARY[self as usize]
    }
}

impl Spec {
    pub fn named(name: &str) -> Option<&'static Spec> {
        VOCABULARY.iter().find(|spec| spec.name == name)
    }

    pub fn is_repeatable(&self) -> bool {
        matches!(self.kind, Pattern | NamedPattern | Member | Word | Depth)
    }

    /// How help shows the value.
    pub fn placeholder(&self) -> String {
        match self.kind {
            Flag => String::new(),
            Path => "PATH".to_owned(),
            Number => "N".to_owned(),
            Percent => "PERCENT".to_owned(),
            Choice(choices) => choices.join("|"),
            Pattern => "PATTERN".to_owned(),
            NamedPattern => "[NAME=]PATTERN".to_owned(),
            Member => "CLASS::MEMBER".to_owned(),
            Expression => "REGEX".to_owned(),
            Word => "WORD".to_owned(),
            Depth => "[NAME=]N".to_owned(),
        }
    }

    const fn short(self, letter: char) -> Spec {
        Spec { short: Some(letter), ..self }
    }
}

const fn option(key: Key, name: &'static str, kind: ValueKind, verbs: &'static [Verb], help: &'static str) -> Spec {
    Spec { key, name, short: None, kind, verbs, is_scope: false, help }
}

const fn scope(key: Key, name: &'static str, kind: ValueKind, help: &'static str) -> Spec {
    Spec { is_scope: true, ..option(key, name, kind, WATCHING, help) }
}

const fn for_logs(key: Key, name: &'static str, help: &'static str) -> Spec {
    Spec { verbs: &[Learn, Check, Show], ..scope(key, name, Expression, help) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_finds_its_own_spec() {
        assert!(VOCABULARY.iter().all(|spec| spec.key.spec().name == spec.name));
    }
}
