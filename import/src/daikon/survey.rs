//! The first of two passes. A trace names no thread and no exception, so only its later records tell whether a call
//! encloses those that follow it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Fault;
use super::declarations::{Declarations, Point, PointKind, split_point_name};
use super::records::Records;
use super::sample::{Head, find_values};

/// A call that never returns has ended if so many times more calls follow it than its routine ever enclosed.
const OVERDUE_FACTOR: u64 = 4;

#[derive(Default)]
pub struct Survey {
    /// The file's own.
    pub declarations: Declarations,
    /// By the first line of their samples.
    pub points: FxHashMap<Box<[u8]>, SampledPoint>,
    /// How many samples are whole.
    pub samples: u64,
    /// The samples that enter a call that threw, by number, in order.
    pub throwing: Vec<u64>,
    /// Calls overlap without nesting, as those of several threads do.
    pub is_interleaved: bool,
    /// The line of the record in which the file breaks off.
    pub cut_off_at: Option<u64>,
}

pub struct SampledPoint {
    pub point: Arc<Point>,
    pub kind: PointKind,
    /// Points, and routines, are numbered in the order of their first samples.
    pub number: usize,
    pub routine: usize,
    /// Its variables begin with those of its routine's entry.
    pub extends_entry: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    routine: usize,
    nonce: Option<u64>,
    sample: u64,
}

#[derive(Clone, Copy, Default)]
struct History {
    last_entry: u64,
    /// The most samples that a call enclosed before it returned.
    longest: Option<u64>,
    is_recursive: bool,
}

#[derive(Default)]
struct Pairing {
    open: Vec<Entry>,
    /// By routine and nonce. An earlier call returned before them, so they threw, or run on another thread.
    overtaken: FxHashMap<(usize, u64), u64>,
    throwing: Vec<u64>,
    histories: Vec<History>,
    is_interleaved: bool,
}

impl Survey {
    /// `elsewhere` holds the declarations of other files, the likeliest first.
    pub fn of(mut records: Records, elsewhere: &[&Declarations]) -> Result<Survey, Fault> {
        let (mut survey, mut pairing, mut routines) = (Survey::default(), Pairing::default(), FxHashMap::default());
        let mut has_whole_record = false;
        while records.advance()? {
            match survey.take(&records, elsewhere, &mut routines, &mut pairing) {
                Ok(()) => has_whole_record = true,
                Err(_) if records.is_unclosed() && has_whole_record => survey.cut_off_at = Some(records.line_at(0)),
                Err(fault) => return Err(records.locate(fault)),
            }
        }
        if records.is_cut_off && survey.cut_off_at.is_none() {
            survey.cut_off_at = Some(records.line_at(records.text().len()));
        }
        survey.is_interleaved = pairing.is_interleaved;
        survey.throwing = pairing.finish(survey.samples);
        Ok(survey)
    }

    pub fn points_of<'a>(&'a self, routine: &str, elsewhere: &[&'a Declarations]) -> &'a [Arc<Point>] {
        let mut sources = [&self.declarations].into_iter().chain(elsewhere.iter().copied());
        sources.find_map(|declarations| declarations.points_of(routine)).unwrap_or_default()
    }

    #[inline]
    fn take(
        &mut self,
        records: &Records,
        elsewhere: &[&Declarations],
        routines: &mut FxHashMap<String, usize>,
        pairing: &mut Pairing,
    ) -> Result<(), Fault> {
        let record = records.text();
        if self.declarations.take(record)? {
            return Ok(());
        }
        let head = Head::of(record);
        let sampled = match self.points.get(head.point) {
            Some(sampled) => sampled,
            None => {
                let sampled = self.look_up(head.point, elsewhere, routines)?;
                pairing.histories.resize(routines.len(), History::default());
                self.points.entry(head.point.into()).or_insert(sampled)
            }
        };
        if records.is_unclosed() {
            if sampled.point.variables.is_empty() && !record.ends_with(b"\n") {
                return Err(Fault::at(0, "the record is cut off"));
            }
            find_values(record, head.length, &sampled.point.variables, &mut Vec::new())?;
        }
        let entry = Entry { routine: sampled.routine, nonce: head.nonce, sample: self.samples };
        match sampled.kind {
            PointKind::Enter => pairing.enter(entry),
            PointKind::Exit => pairing.exit(entry).ok_or_else(|| Fault::at(0, "this exit has no entry before it"))?,
            PointKind::Summary | PointKind::Lone => {}
        }
        self.samples += 1;
        Ok(())
    }

    #[cold]
    fn look_up(
        &self,
        name: &[u8],
        elsewhere: &[&Declarations],
        routines: &mut FxHashMap<String, usize>,
    ) -> Result<SampledPoint, Fault> {
        let (routine, label) = split_point_name(name);
        let siblings = self.points_of(&routine, elsewhere);
        let point = siblings.iter().find(|point| point.label == label).ok_or_else(|| match label.is_empty() {
            true => Fault::at(0, "this is neither a declaration nor a sample"),
            false => Fault::at(0, format!("{routine}:::{label} is not declared; give its .decls file too")),
        })?;
        let entry = siblings.iter().find(|point| point.kind() == PointKind::Enter);
        let kind = if point.kind() == PointKind::Exit && entry.is_none() { PointKind::Lone } else { point.kind() };
        let next = routines.len();
        let key = if kind == PointKind::Lone { format!("{routine}:::{label}") } else { routine };
        Ok(SampledPoint {
            point: point.clone(),
            kind,
            number: self.points.len(),
            routine: *routines.entry(key).or_insert(next),
            extends_entry: entry.is_some_and(|entry| point.variables.starts_with(&entry.variables)),
        })
    }
}

impl Pairing {
    #[inline]
    fn enter(&mut self, entry: Entry) {
        // The nonces start again in a trace to which another run was appended.
        if let Some(nonce) = entry.nonce.filter(|_| !self.overtaken.is_empty()) {
            self.throwing.extend(self.overtaken.remove(&(entry.routine, nonce)));
        }
        self.histories[entry.routine].last_entry = entry.sample;
        self.open.push(entry);
    }

    #[inline]
    fn exit(&mut self, exit: Entry) -> Option<()> {
        let nonce = exit.nonce.filter(|_| !self.overtaken.is_empty());
        let overtaken = nonce.and_then(|nonce| self.overtaken.remove(&(exit.routine, nonce)));
        self.is_interleaved |= overtaken.is_some();
        let entered = match overtaken {
            Some(sample) => sample,
            None => loop {
                let entry = self.open.pop()?;
                match entry.nonce {
                    nonce if nonce == exit.nonce && entry.routine == exit.routine => break entry.sample,
                    Some(nonce) => self.throwing.extend(self.overtaken.insert((entry.routine, nonce), entry.sample)),
                    None => self.throwing.push(entry.sample),
                }
            },
        };
        let history = &mut self.histories[exit.routine];
        history.longest = history.longest.max(Some(exit.sample - entered - 1));
        history.is_recursive |= history.last_entry > entered;
        Some(())
    }

    /// All calls without an exit that show signs of having ended.
    fn finish(mut self, samples: u64) -> Vec<u64> {
        let is_overdue = |routine: usize, sample: u64| {
            self.histories[routine].longest.is_some_and(|longest| samples - sample - 1 > OVERDUE_FACTOR * longest)
        };
        for (&(routine, _), &sample) in &self.overtaken {
            if !self.is_interleaved || is_overdue(routine, sample) {
                self.throwing.push(sample);
            }
        }
        for &Entry { routine, sample, .. } in &self.open {
            let history = self.histories[routine];
            let is_superseded = history.last_entry > sample && !history.is_recursive && !self.is_interleaved;
            if is_superseded || is_overdue(routine, sample) {
                self.throwing.push(sample);
            }
        }
        self.throwing.sort_unstable();
        self.throwing
    }
}
