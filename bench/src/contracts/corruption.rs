//! Edits one value at one exit in a trace of Daikon's format.

use crate::random::Random;

use std::collections::BTreeMap;

const MISSING: &str = "nonsensical";
/// After a reference's name, these name its text or its elements.
const CONTENTS: [&str; 3] = ["[..].toString", "[..]", ".toString"];
const CLASS: &str = ".getClass().getName()";

pub struct Trace<'a> {
    records: Vec<&'a str>,
}

impl<'a> Trace<'a> {
    pub fn parse(text: &'a str) -> Trace<'a> {
        Trace { records: text.split("\n\n").collect() }
    }

    /// For each method and each of its results, fields and array arguments, the exits at which it is not null.
    pub fn targets(&self) -> BTreeMap<(String, &'a str), Vec<usize>> {
        let mut targets: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, record) in self.records.iter().enumerate() {
            let lines: Vec<&str> = record.trim().lines().collect();
            let [point, "this_invocation_nonce", _, ref variables @ ..] = lines[..] else { continue };
            let Some((class, method)) = point.split('(').next().and_then(|name| name.split_once('.')) else { continue };
            if !point.contains(":::EXIT") || method == "main" {
                continue;
            }
            let method = format!("{class}.{}", if method == class { "<init>" } else { method });
            for variable in variables.chunks(3).filter(|variable| ![MISSING, "null", "[]"].contains(&variable[1])) {
                let name = variable[0].strip_suffix("[..]").filter(|name| is_argument(name)).unwrap_or(variable[0]);
                let is_aspect = name.ends_with(')') || CONTENTS.iter().any(|contents| name.ends_with(contents));
                if !is_aspect && !is_argument(variable[0]) {
                    targets.entry((method.clone(), name)).or_default().push(index);
                }
            }
        }
        targets
    }

    /// The whole trace. A text or an array becomes null one time in four, and any other object always.
    pub fn corrupted(&self, record: usize, name: &str, dice: &mut Random) -> String {
        let mut lines: Vec<String> = self.records[record].trim().lines().map(str::to_owned).collect();
        let names = (3..lines.len()).step_by(3);
        let value_of = |aspect: &str| names.clone().find(|&at| lines[at] == format!("{name}{aspect}")).map(|at| at + 1);
        let contents = CONTENTS.into_iter().find_map(value_of).filter(|&at| lines[at] != "[]");
        let plain = value_of("").filter(|_| value_of(CLASS).is_none());
        if let Some(at) = plain.or(contents.filter(|_| is_argument(name) || dice.below(4) > 0)) {
            lines[at] = changed(&lines[at], dice);
        } else {
            for at in names {
                match lines[at].strip_prefix(name) {
                    Some("") => lines[at + 1] = "null".into(),
                    Some(rest) if rest.starts_with(['.', '[']) => {
                        (lines[at + 1], lines[at + 2]) = (MISSING.into(), "2".into());
                    }
                    _ => {}
                }
            }
        }
        [&self.records[..record], &[&lines.join("\n")], &self.records[record + 1..]].concat().join("\n\n")
    }
}

fn is_argument(name: &str) -> bool {
    name != "return" && !name.contains('.')
}

/// A number is off by one or by a thousand, and a text gains a letter or has one replaced.
fn changed(value: &str, dice: &mut Random) -> String {
    let offset: i32 = [1, -1, 1000, -1000][dice.below(4)];
    if let Some(list) = value.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        let mut elements: Vec<String> = list.split(' ').map(str::to_owned).collect();
        let index = dice.below(elements.len());
        elements[index] = changed(&elements[index], dice);
        format!("[{}]", elements.join(" "))
    } else if let Some(text) = value.strip_suffix('"') {
        let shorter = text.strip_suffix(|last| ('a'..='d').contains(&last)).filter(|_| offset > 0);
        format!("{}e\"", shorter.unwrap_or(text))
    } else if let Ok(whole) = value.parse::<i64>() {
        (whole + i64::from(offset)).to_string()
    } else if let Ok(real) = value.parse::<f64>() {
        format!("{:?}", if real.is_finite() { real } else { 0.0 } + f64::from(offset))
    } else {
        (value != "true").to_string()
    }
}
