//! A hot loop makes one call again and again, with other numbers and texts. Such calls are decoded by the pattern of the
//! first, straight into place, and handed on together.

use crate::form::{Field, Form};
use crate::signature::{ResultType, Signature};
use crate::value_decoder::ValueDecoder;
use crate::value_store::Kind;
use crate::wire::{Reader, event, tag};
use crate::{Call, Data, Definitions, Ending, MethodId, Observer, Outcome, ShapeId, Slots, Value, ValueStore};

/// Calls that directly follow one that the observer has just seen end, and differ from it only in numbers and texts. Each
/// makes no call, changes nothing and returns. None has a collection, or an object with an identity.
pub struct Repeats<'a> {
    /// The first of them.
    pub call: Call<'a>,
    pub ending: Ending<'a>,
    /// For each, what [`Value::shifted`] takes to get from a value of the first to its own.
    pub shifts: &'a [u32],
    roots: &'a [u32],
}

/// Watches for a streak of calls to one method.
#[derive(Default)]
pub(crate) struct Repeater {
    method: Option<MethodId>,
    streak: u32,
    /// Attempts in a row that did not pay. Each doubles the streak that the next one needs.
    failures: u32,
}

/// The bytes of a call, and the values of so many calls as have been met at once.
#[derive(Default)]
struct Pattern {
    pieces: Vec<Piece>,
    store: ValueStore,
    result: Option<u32>,
    slots: usize,
    roots: Vec<u32>,
    shifts: Vec<u32>,
}

/// A position is that of the first call's value.
#[derive(Clone, Copy)]
enum Piece {
    Fixed(u64),
    Number(u32),
    Text(u32, ShapeId),
}

const LEAST_STREAK: u32 = 8;
const MAX_FAILURES: u32 = 9;
const MAX_CALLS: usize = 64;
/// For all of them together, so that they stay in the processor's cache.
const MAX_VALUES: u32 = 1024;

impl Repeats<'_> {
    pub fn one_by_one(&self, observer: &mut (impl Observer + ?Sized)) {
        let Slots { store, roots: first } = self.call.entry;
        for (index, &shift) in self.shifts.iter().enumerate() {
            let entry = Slots::new(store, &self.roots[index * first.len()..][..first.len()]);
            let call = Call { entry, ..self.call };
            observer.entered(&call);
            observer.ended(&call, &Ending { outcome: self.outcome(shift), exit: entry, ..self.ending });
        }
    }

    #[inline(always)]
    pub fn outcome(&self, shift: u32) -> Outcome<'_> {
        match self.ending.outcome {
            Outcome::Returned { instruction, value } => {
                Outcome::Returned { instruction, value: value.map(|value| value.shifted(shift)) }
            }
            other => other,
        }
    }
}

impl Repeater {
    /// Counts a call that has ended, and says whether to [follow](Repeater::follow) it.
    #[inline(always)]
    pub fn is_due(&mut self, method: MethodId) -> bool {
        self.streak = if self.method.replace(method) == Some(method) { self.streak + 1 } else { 0 };
        self.streak >= LEAST_STREAK << self.failures
    }

    /// Passes over the repeats of a call that has just ended.
    #[inline(never)]
    pub fn follow<'bytes>(
        &mut self,
        (call, ending): (&Call<'_>, &Ending<'_>),
        signature: &Signature,
        mut reader: Reader<'bytes>,
        observer: &mut impl Observer,
    ) -> Reader<'bytes> {
        let mut total = 0;
        if let Some(mut pattern) = Pattern::of(call, ending, signature) {
            while let count @ 1.. = pattern.read(&mut reader, call.definitions) {
                observer.repeated(&pattern.repeats(call, ending, count));
                total += count;
            }
        }
        self.failures = if total < LEAST_STREAK as usize { MAX_FAILURES.min(self.failures + 1) } else { 0 };
        self.streak = 0;
        reader
    }
}

impl Pattern {
    fn of(call: &Call<'_>, ending: &Ending<'_>, signature: &Signature) -> Option<Pattern> {
        let Outcome::Returned { instruction, value: result } = ending.outcome else { return None };
        call.entry.iter().zip(ending.exit.iter()).all(|(entry, exit)| entry.is_stored_with(exit)).then_some(())?;
        let mut store = ValueStore::default();
        let roots: Vec<u32> = call.entry.iter().map(|value| store.push_copy(value)).collect();
        let result = result.map(|value| store.push_copy(value));

        let site = call.site.map_or(0, |site| u64::from(site.0) + 1);
        let start = [u64::from(call.method.0) << 2 | event::ENTERED, site].map(Piece::Fixed);
        let primitives = signature.primitives.iter().map(|&(slot, _)| Piece::Number(roots[slot]));
        let mut pieces: Vec<Piece> = start.into_iter().chain(primitives).collect();
        for &slot in &signature.references {
            pieces.extend(pieces_of(store.value(roots[slot]), call.definitions)?);
        }
        let header = u64::from(ending.reads.0) << event::READS_SHIFT | u64::from(instruction) << 2 | event::RETURNED;
        let returned = match signature.result {
            ResultType::Primitive(_) => vec![Piece::Number(result?)],
            ResultType::Reference => pieces_of(store.value(result?), call.definitions)?,
            ResultType::Void | ResultType::NotCaptured => Vec::new(),
        };
        pieces.push(Piece::Fixed(header));
        pieces.extend(returned);
        pieces.extend(signature.references.iter().map(|_| Piece::Fixed(tag::UNCHANGED)));
        Some(Pattern { pieces, store, result, slots: roots.len(), roots, shifts: vec![0] })
    }

    /// Gives the number of calls that it read.
    fn read(&mut self, reader: &mut Reader<'_>, definitions: &Definitions) -> usize {
        self.store.forget_texts();
        let mut count = 0;
        while (count < self.shifts.len() || self.grow())
            && let Some(rest) = fill(
                &self.pieces,
                self.shifts[count],
                *reader,
                &mut ValueDecoder { store: &mut self.store, definitions },
            )
        {
            (*reader, count) = (rest, count + 1);
        }
        count
    }

    /// Makes room for one more call, if it may.
    #[inline(never)]
    fn grow(&mut self) -> bool {
        let (calls, shift) = (self.shifts.len(), self.store.position());
        if calls == MAX_CALLS || shift > MAX_VALUES {
            return false;
        }
        self.store.nodes.extend_from_within(..shift as usize / calls);
        self.roots.extend_from_within(..self.slots);
        self.roots[calls * self.slots..].iter_mut().for_each(|root| *root += shift);
        self.shifts.push(shift);
        true
    }

    fn repeats<'a>(&'a self, call: &Call<'a>, ending: &Ending<'a>, count: usize) -> Repeats<'a> {
        let entry = Slots::new(&self.store, &self.roots[..self.slots]);
        let mut ending = Ending { exit: entry, ..*ending };
        if let Outcome::Returned { value, .. } = &mut ending.outcome {
            *value = self.result.map(|position| self.store.value(position));
        }
        Repeats { call: Call { entry, ..*call }, ending, shifts: &self.shifts[..count], roots: &self.roots }
    }
}

/// `None` if the bytes do not fit the pieces. Damaged ones are left for the decoder to refuse.
#[inline(always)]
fn fill<'b>(pieces: &[Piece], shift: u32, mut reader: Reader<'b>, values: &mut ValueDecoder<'_>) -> Option<Reader<'b>> {
    for &piece in pieces {
        match piece {
            Piece::Fixed(expected) => (reader.tag().ok()? == expected).then_some(())?,
            Piece::Number(position) => {
                values.store.nodes[(position + shift) as usize].bits = reader.signed().ok()? as u64
            }
            Piece::Text(position, shape) => {
                let end = values.store.position();
                values.text(shape, &mut reader).ok()?;
                values.store.move_whole_text(end, position + shift).then_some(())?;
            }
        }
    }
    Some(reader)
}

/// How the shim writes a reference like this one.
fn pieces_of(value: Value<'_>, definitions: &Definitions) -> Option<Vec<Piece>> {
    let Some(shape) = value.shape() else {
        return match value.data() {
            Data::Null => Some(vec![Piece::Fixed(tag::NULL)]),
            Data::NotCaptured => Some(vec![Piece::Fixed(tag::NOT_CAPTURED)]),
            Data::Masked | Data::Cycle => None,
            _ => Some(vec![Piece::Fixed(tag::PRIMITIVE), Piece::Number(value.position)]),
        };
    };
    let mut pieces = vec![Piece::Fixed(tag::FIRST_SHAPE + u64::from(shape.0))];
    match (value.data(), &definitions.forms[shape.index()]) {
        (Data::Text(text), Form::Text) if text.cut.is_none() => pieces.push(Piece::Text(value.position, shape)),
        (Data::Object(object), _) if object.identity().is_some() => return None,
        (Data::Object(object), _) if object.inspected().next().is_none() => {
            pieces.insert(0, Piece::Fixed(tag::SHALLOW))
        }
        (Data::Object(object), Form::Object(fields)) => {
            for (field, member) in fields.iter().zip(object.inspected()) {
                match field {
                    Field::Bare(_) => pieces.push(Piece::Number(member.position)),
                    Field::Tagged(_) => pieces.extend(pieces_of(member, definitions)?),
                }
            }
        }
        _ if (Kind::Boolean..=Kind::Double).contains(&value.node().kind) => pieces.push(Piece::Number(value.position)),
        _ => return None,
    }
    Some(pieces)
}
