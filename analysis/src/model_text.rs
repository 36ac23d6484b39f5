//! A model as sorted, line-oriented text. Each line is a tag and one JSON value.

use precedent_trace::{Note, Treatment};
use serde::Serialize;

use crate::remembered::MemoryReader;
use crate::{MethodKey, MethodModel, Model};

const MAGIC: &str = "precedent model ";
const VERSION: u32 = 1;
const END: &str = "end";

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ParseError {
    #[error("it is not a Precedent model")]
    Foreign,
    #[error("it has format version {0}, and this Precedent reads version {VERSION}")]
    Newer(u32),
    #[error("it is cut off")]
    CutOff,
    #[error("line {line} is damaged ({cause})")]
    Damaged { line: usize, cause: String },
}

/// Where each technique writes its part of a method's model.
pub(crate) struct Lines {
    text: Vec<u8>,
    indent: &'static str,
}

impl Model {
    pub fn to_text(&self) -> Vec<u8> {
        let mut lines = Lines { text: format!("{MAGIC}{VERSION}\n").into_bytes(), indent: "" };
        lines.push("runs", &self.runs);
        self.scope.iter().for_each(|option| lines.push("option", option));
        self.scenarios.iter().for_each(|scenario| lines.push("scenario", scenario));
        let notes: Vec<&Note> = self.notes.iter().collect();
        for notes in notes.chunk_by(|left, right| (&left.class, &left.treatment) == (&right.class, &right.treatment)) {
            let members: Vec<&str> = notes.iter().map(|note| note.member.as_str()).collect();
            lines.push("class", &(&notes[0].class, &notes[0].treatment, members));
        }
        self.accepted.write(&mut lines);
        self.tallies.write(&mut lines);
        self.sequences.write(&mut lines);
        self.logs.write(&mut lines);
        for (class, order) in &self.objects {
            lines.push_outer("objects", class);
            order.write(&mut lines);
        }
        for (key, method) in &self.methods {
            lines.push_outer("method", &(&key.class, &key.name, &key.descriptor));
            lines.push("slots", &method.slot_names);
            lines.push("calls", &method.calls);
            if method.endings != Default::default() {
                lines.push("endings", &method.endings);
            }
            method.values.write(&mut lines);
            method.order.write(&mut lines);
            method.guards.write(&mut lines);
        }
        self.paths.write(&mut lines);
        self.memory.write(&mut lines);
        lines.text.extend(END.bytes().chain(*b"\n"));
        lines.text
    }

    /// Models are committed, so line ends, a byte-order mark and trailing white space may have changed on the way.
    pub fn from_text(text: &str) -> Result<Model, ParseError> {
        let text = text.trim_start_matches('\u{feff}').trim_end();
        let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
        let header = lines.next().map_or("", |(line, _)| line);
        match header.strip_prefix(MAGIC).and_then(|version| version.parse().ok()) {
            Some(VERSION) => {}
            Some(version) if version > VERSION => return Err(ParseError::Newer(version)),
            _ if MAGIC.starts_with(text) => return Err(ParseError::CutOff),
            _ => return Err(ParseError::Foreign),
        }
        if text.lines().next_back() != Some(END) {
            return Err(ParseError::CutOff);
        }
        let mut model = Model::default();
        let (mut methods, mut remembered) = (Vec::new(), MemoryReader::default());
        for (text, line) in lines.filter(|(line, _)| *line != END) {
            let (tag, json) = text.split_once(' ').unwrap_or((text, ""));
            let read = match tag {
                "paths" => model.paths.read(json),
                "code" | "results" | "call" => remembered.read(tag, json),
                _ => read_line(&mut model, &mut methods, tag, json),
            };
            read.map_err(|cause| ParseError::Damaged { line, cause: cause.to_string() })?;
        }
        model.methods = methods.into_iter().collect();
        model.memory = remembered.memory;
        Ok(model)
    }
}

impl Lines {
    /// The lines that follow belong to it.
    pub fn push_outer(&mut self, tag: &str, value: &impl Serialize) {
        self.indent = "";
        self.push(tag, value);
        self.indent = "  ";
    }

    pub fn push(&mut self, tag: &str, value: &impl Serialize) {
        self.text.extend([self.indent, tag, " "].iter().flat_map(|part| part.bytes()));
        serde_json::to_writer(&mut self.text, value).expect("model values have string keys only");
        self.text.push(b'\n');
    }
}

/// The error for a line that is valid JSON and still makes no sense.
pub(crate) fn invalid(cause: impl std::fmt::Display) -> serde_json::Error {
    serde::de::Error::custom(cause)
}

fn read_line(
    model: &mut Model,
    methods: &mut Vec<(MethodKey, MethodModel)>,
    tag: &str,
    json: &str,
) -> serde_json::Result<()> {
    use serde_json::from_str;
    match (tag, methods.last_mut()) {
        ("runs", None) => model.runs = from_str(json)?,
        ("option", None) => model.scope.push(from_str(json)?),
        ("scenario", None) => drop(model.scenarios.insert(from_str(json)?)),
        ("class", None) => {
            let (class, treatment, members): (String, Treatment, Vec<String>) = from_str(json)?;
            model.notes.extend(members.into_iter().map(|member| Note {
                class: class.clone(),
                treatment: treatment.clone(),
                member,
            }));
        }
        ("accepted", None) => model.accepted.read(json)?,
        ("tallied" | "event" | "profile", None) => model.tallies.read(tag, json)?,
        ("sequence" | "window", None) if !model.logs.has_parts() => model.sequences.read(tag, json)?,
        ("template" | "flow" | "part" | "sequence" | "window", None) => model.logs.read(tag, json)?,
        ("objects", None) => drop(model.objects.insert(from_str(json)?, Default::default())),
        ("order", None) => {
            model.objects.last_entry().ok_or_else(|| invalid("it has no subject"))?.get_mut().read(json)?
        }
        ("method", _) => {
            let (class, name, descriptor) = from_str(json)?;
            methods.push((MethodKey { class, name, descriptor }, MethodModel::default()));
        }
        ("slots", Some((_, method))) => method.slot_names = from_str(json)?,
        ("calls", Some((_, method))) => method.calls = from_str(json)?,
        ("endings", Some((_, method))) => method.endings = from_str(json)?,
        ("order", Some((_, method))) => method.order.read(json)?,
        (_, Some((_, method))) if method.guards.reads(tag) => method.guards.read(tag, json)?,
        (_, Some((_, method))) => method.values.read(tag, json)?,
        (_, None) => return Err(invalid(format_args!("unknown entry {tag:?}"))),
    }
    Ok(())
}
