//! The decoder on chunks that are written here, as the shim would write them.

mod writing;

use precedent_trace::chunk::Chunk;
use precedent_trace::{Call, Corrupt, Data, Ending, Observer, Outcome, ScenarioId, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use writing::{Reference, decoder, entry, exit, references, unchanged_exit};

/// Reads every part of every value.
#[derive(Debug, Default, PartialEq)]
struct Reading {
    entered: Vec<Argument>,
    ended: Vec<Argument>,
    at_entry_once_ended: Vec<Argument>,
    was_shared: Vec<bool>,
}

#[derive(Debug, PartialEq)]
struct Argument {
    content: String,
    turn: Option<u32>,
}

impl Observer for Reading {
    fn entered(&mut self, call: &Call<'_>) {
        self.entered.extend(call.entry.iter().skip(1).map(argument));
    }

    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        if let Outcome::Returned { value: Some(value), .. } | Outcome::Threw(value) = ending.outcome {
            content(value);
        }
        for (before, after) in call.entry.iter().zip(ending.exit.iter()).skip(1) {
            self.at_entry_once_ended.push(argument(before));
            self.ended.push(argument(after));
            self.was_shared.push(before.is_stored_with(after));
        }
    }
}

fn argument(value: Value<'_>) -> Argument {
    let identity = if let Data::Object(object) = value.data() { object.identity() } else { None };
    Argument { content: content(value), turn: identity.map(|identity| identity.turn) }
}

fn content(value: Value<'_>) -> String {
    match value.data() {
        Data::NotCaptured => "not captured".to_owned(),
        Data::Null => "null".to_owned(),
        Data::Masked => "masked".to_owned(),
        Data::Cycle => "cycle".to_owned(),
        Data::Boolean(value) => value.to_string(),
        Data::Char(value) => value.to_string(),
        Data::Integer(value) => value.to_string(),
        Data::Float(value) => value.to_string(),
        Data::Double(value) => value.to_string(),
        Data::Text(text) => text.kept.to_owned(),
        Data::Object(object) => {
            let parts: Vec<String> = object.inspected().map(content).collect();
            format!("{:?} {parts:?}", object.identity().map(|identity| identity.id))
        }
        Data::Collection(collection) => format!("{:?}", collection.elements().map(content).collect::<Vec<_>>()),
    }
}

fn read(chunks: &[Vec<u8>]) -> Result<Reading, Corrupt> {
    let (mut decoder, mut reading) = (decoder(), Reading::default());
    let decoded = chunks.iter().try_for_each(|events| {
        decoder.decode(&Chunk { ticket: 1, thread: 1, scenario: ScenarioId(0), events }, &mut reading)
    });
    decoder.finish(&mut reading);
    decoded.map(|()| reading)
}

fn alone(reference: &Reference) -> Argument {
    read(&[entry(0, reference)]).unwrap().entered.remove(0)
}

/// A chunk ends after each event that `ends` marks.
fn in_chunks(events: Vec<Vec<u8>>, ends: &[bool]) -> Vec<Vec<u8>> {
    let marked: Vec<_> = events.into_iter().zip(ends.iter().cycle()).collect();
    marked
        .split_inclusive(|(_, end)| **end)
        .map(|run| run.iter().flat_map(|(bytes, _)| bytes.clone()).collect())
        .collect()
}

#[test]
fn an_object_that_differs_only_in_its_turn_is_shared_and_has_the_turn_of_each_event() {
    let object = |id, turn| Reference::Identified { id, turn, content: Box::new(Reference::Null) };
    for exit in [exit, unchanged_exit] {
        let reading = read(&[[entry(0, &object(5, 63)), exit(1, &object(5, 300))].concat()]).unwrap();
        assert_eq!(
            (reading.was_shared[0], reading.entered[0].turn, reading.ended[0].turn),
            (true, Some(63), Some(300))
        );
    }
    let reading = read(&[[entry(0, &object(5, 1)), exit(1, &object(6, 1))].concat()]).unwrap();
    assert_eq!(reading.was_shared, [false]);
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn numbers_and_texts_read_as_written(number: i64, shift in 0..64u32, text in "[ -~]{0,20}|[ -é]{0,20}|\\PC{0,20}") {
        let number = i64::wrapping_shr(number, shift);
        for (reference, expected) in
            [(Reference::Number(number), number.to_string()), (Reference::Text(text.clone()), text)]
        {
            // At a chunk's end, and with bytes after it.
            let reading = read(&[[&reference; 8].map(|reference| entry(0, reference)).concat()]).unwrap();
            prop_assert!(reading.entered.iter().all(|argument| argument.content == expected));
        }
    }

    #[test]
    fn an_exit_shares_just_the_unchanged_values_wherever_chunks_end(
        calls in vec((references(), prop::option::of(references()), 1..=2u64), 1..5),
        ends in vec(any::<bool>(), 8),
        shortens: bool,
    ) {
        let calls: Vec<_> =
            calls.into_iter().map(|(before, after, header)| (before.clone(), after.unwrap_or(before), header)).collect();
        let entries = calls.iter().map(|(before, ..)| entry(-7, before));
        let exits = calls.iter().rev().map(|(before, after, header)| {
            if shortens && before == after { unchanged_exit(*header, after) } else { exit(*header, after) }
        });
        let reading = read(&in_chunks(entries.chain(exits).collect(), &ends)).unwrap();
        for (index, (before, after, _)) in calls.iter().rev().enumerate() {
            prop_assert_eq!(&reading.at_entry_once_ended[index], &alone(before));
            prop_assert_eq!(&reading.ended[index], &alone(after));
            prop_assert_eq!(reading.was_shared[index], before == after);
        }
    }

    #[test]
    fn a_loop_reads_as_its_calls_do_in_chunks_of_their_own(
        usual in references(),
        rare in references(),
        variations in vec((0..40u8, any::<i64>(), "[a-z]{0,20}|\\PC{0,3}"), 100),
    ) {
        let call = |(kind, number, text): &(u8, i64, String)| {
            let varied = usual.with_leaves(*number, text);
            let (before, after) = (if *kind == 0 { &rare } else { &varied }, if *kind <= 1 { &rare } else { &varied });
            let ending = if before == after && *kind != 2 { unchanged_exit(1, after) } else { exit(1, after) };
            [entry(*number, before), ending].concat()
        };
        let calls: Vec<Vec<u8>> = variations.iter().map(call).collect();
        prop_assert_eq!(read(&[calls.concat()]), read(&calls));
    }

    #[test]
    fn no_mutation_makes_the_decoder_panic(
        values in vec(references(), 1..4),
        ends in vec(any::<bool>(), 8),
        mutations in vec((any::<Index>(), any::<Index>(), 0..4, prop_oneof![any::<u8>(), 0..48u8]), 40),
    ) {
        let entries = values.iter().map(|value| entry(i64::MAX, value));
        let whole = in_chunks(entries.chain(values.iter().rev().map(|value| exit(1, value))).collect(), &ends);
        prop_assert!(read(&whole).is_ok());
        for mutations in mutations.chunks(4) {
            let mut chunks = whole.clone();
            for &(chunk, place, kind, byte) in mutations {
                let chunk = chunk.get_mut(&mut chunks);
                let place = place.index(chunk.len() + 1);
                match kind {
                    0 => chunk.truncate(place),
                    1 => chunk.insert(place, byte),
                    2 if place < chunk.len() => drop(chunk.remove(place)),
                    _ => chunk.get_mut(place).into_iter().for_each(|old| *old = byte),
                }
                if let Ok(reading) = read(&chunks) {
                    prop_assert_eq!(reading.entered.len(), reading.ended.len());
                }
            }
        }
    }
}
