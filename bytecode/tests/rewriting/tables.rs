//! Tables that the JVM ignores are checked with `javap`.

use std::collections::BTreeMap;
use std::process::Command;

use crate::corpus::Everything;
use crate::jvm::{Program, succeed};

#[test]
fn type_annotations_follow_their_instructions() {
    let plain = Listing::of(&Program::target("Annotated"));
    let probed = Listing::of(&Program::target("Annotated").probed(&mut Everything::default()));
    let annotated =
        |listing: &Listing| listing.numbers_after("offset=").map(|offset| listing.at(offset)).collect::<Vec<_>>();
    assert_eq!(annotated(&plain).len(), 3);
    assert_eq!(annotated(&probed), annotated(&plain));
    assert!(probed.text.contains("EXCEPTION_PARAMETER, exception_index=0"));
}

#[test]
fn a_variable_keeps_its_scope_in_every_table() {
    let listing = Listing::of(&Program::target("Annotated").probed(&mut Everything::default()));
    let rows = listing.text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let scopes: Vec<(usize, usize)> = rows
        .filter(|row| row.get(3) == Some(&"list"))
        .map(|row| (row[0].parse().unwrap(), row[1].parse().unwrap()))
        .chain(listing.numbers_after("start_pc=").zip(listing.numbers_after("length=")))
        .collect();
    assert_eq!(scopes.len(), 3);
    for (start, length) in scopes {
        assert_eq!([listing.at(start - 1), listing.at(start + length - 1)], ["astore_1", "areturn"]);
    }
}

/// What `javap` says of the last method of a class.
struct Listing {
    text: String,
    instructions: BTreeMap<usize, String>,
}

impl Listing {
    fn of(program: &Program) -> Self {
        let all = succeed(Command::new("javap").arg("-v").arg(program.main_file())).stdout;
        let text = all.rsplit_once("Code:").unwrap().1.to_owned();
        let instruction = |line: &str| {
            let (offset, rest) = line.trim().split_once(": ")?;
            Some((offset.parse().ok()?, rest.to_owned()))
        };
        let instructions =
            text.lines().take_while(|line| !line.contains("Exception table")).filter_map(instruction).collect();
        Listing { text, instructions }
    }

    fn at(&self, offset: usize) -> String {
        self.instructions[&offset].clone()
    }

    fn numbers_after(&self, label: &str) -> impl Iterator<Item = usize> {
        let number = |rest: &str| rest.split(|letter: char| !letter.is_ascii_digit()).next().unwrap().parse().unwrap();
        self.text.split(label).skip(1).map(number)
    }
}
