//! Numbers records by their template, logger, severity and exception.

use anyhow::{Result, ensure};
use precedent_secrets::{MASK, Secrets, Verdict};
use precedent_trace::log::RecordKind;
use rustc_hash::FxHashMap;

use super::records::Record;
use super::templates::Templates;
use super::words;

const MAX_KINDS: usize = 200_000;
const MAX_REMEMBERED_SHAPES: usize = 50_000;
const SHOWN_CHARACTERS: usize = 400;

pub(super) struct Kinds<'a> {
    /// Of the latest record.
    pub values: Vec<u32>,
    secrets: &'a Secrets,
    templates: Templates,
    kinds: Vec<(Source, RecordKind)>,
    /// The latest record's shape, and then its other traits.
    key: Vec<u8>,
    by_shape: FxHashMap<Box<[u8]>, u32>,
    by_template: FxHashMap<(u32, Box<[u8]>), u32>,
}

enum Source {
    Template(u32),
    /// The shape of a file's unended last line. A later file may show what it was.
    Stump(String),
}

impl<'a> Kinds<'a> {
    pub fn new<'b>(templates: impl Iterator<Item = &'b str>, secrets: &'a Secrets) -> Kinds<'a> {
        let (values, kinds, key, by_shape, by_template) = Default::default();
        Kinds { values, secrets, templates: Templates::frozen(templates), kinds, key, by_shape, by_template }
    }

    pub fn number(&mut self, record: &Record) -> Result<u32> {
        self.key.clear();
        words::shape(&record.message, &mut self.key, &mut self.values);
        let shape_length = self.key.len();
        for part in [&[0, record.level.unwrap_or_default() as u8][..], &record.logger, &[0], &record.exception] {
            self.key.extend_from_slice(part);
        }
        match self.by_shape.get(&self.key[..]) {
            Some(&kind) if !record.may_be_cut => Ok(kind),
            _ => self.add(record, shape_length),
        }
    }

    pub fn finish(mut self) -> Vec<RecordKind> {
        self.templates.mine();
        let templates = &self.templates;
        let template = |source: Source| match source {
            Source::Template(number) => Some(templates.text(number).to_owned()),
            Source::Stump(shape) if shape == words::VALUE => None,
            Source::Stump(shape) => match (templates.find(&shape), &templates.completions(&shape)[..]) {
                (Some(number), _) | (None, &[number]) => Some(templates.text(number).to_owned()),
                (None, []) => Some(shape),
                (None, _) => None,
            },
        };
        self.kinds.into_iter().map(|(source, kind)| RecordKind { template: template(source), ..kind }).collect()
    }

    #[cold]
    fn add(&mut self, record: &Record, shape_length: usize) -> Result<u32> {
        ensure!(self.kinds.len() < MAX_KINDS, "there are more than the limit of {MAX_KINDS} kinds of record");
        let message = String::from_utf8_lossy(&record.message);
        let is_secret = self.secrets.verdict(&message) == Verdict::Secret;
        let mut shape = self.key[..shape_length].to_vec();
        if is_secret {
            shape.clear();
            words::shape(masked(&message, self.secrets).replace(MASK, "0").as_bytes(), &mut shape, &mut Vec::new());
        }
        let (shape, mut number) = (String::from_utf8_lossy(&shape), self.kinds.len() as u32);
        let source = match record.may_be_cut {
            true => Source::Stump(shape.into_owned()),
            false => Source::Template(self.templates.number(&shape)),
        };
        if let Source::Template(template) = source {
            number = *self.by_template.entry((template, self.key[shape_length..].into())).or_insert(number);
            if self.by_shape.len() < MAX_REMEMBERED_SHAPES {
                self.by_shape.insert(self.key[..].into(), number);
            }
        }
        if number as usize == self.kinds.len() {
            let [logger, exception] =
                [&record.logger, &record.exception].map(|it| String::from_utf8_lossy(it).into_owned());
            let kind = RecordKind {
                template: None,
                logger,
                severity: record.level.unwrap_or_default(),
                exception: Some(exception).filter(|name| !name.is_empty()),
                sample: shown(&record.text, self.secrets),
            };
            self.kinds.push((source, kind));
        }
        Ok(number)
    }
}

/// A record's text, as a report may hold it.
pub(super) fn shown(text: &[u8], secrets: &Secrets) -> String {
    masked(&String::from_utf8_lossy(text), secrets).chars().take(SHOWN_CHARACTERS).collect()
}

/// Keeps the words before the first secret, since there is no telling where it ends.
fn masked(text: &str, secrets: &Secrets) -> String {
    if secrets.verdict(text) != Verdict::Secret {
        return text.to_owned();
    }
    let ends: Vec<usize> = text.match_indices([' ', ',']).map(|(at, _)| at).collect();
    let clean = ends.partition_point(|&end| secrets.verdict(&text[..end]) != Verdict::Secret);
    clean.checked_sub(1).map_or_else(|| MASK.to_owned(), |last| format!("{} {MASK}", &text[..ends[last]]))
}
