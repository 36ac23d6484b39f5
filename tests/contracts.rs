//! Our facts against every line that Daikon printed for the programs in `data/daikon/`.
//!
//! A line is respelled our way and looked for among our facts. One that is not there needs a row in the program's
//! `verdicts.txt`: `LINE <- FACT; FACT` names the facts that imply it, and `LINE <- KIND: why` says why none does.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::harness::{Lab, project};

/// An accident is falsified by a legal input, or relates unrelated quantities. A miss is true, and we lack it.
const EXCUSES: [&str; 3] = ["accident: ", "declared: ", "miss: "];
/// Stands before the right law, where Daikon's own trace contradicts its line.
const FALSE_LAW: &str = "false, for ";
const MIRRORS: [(&str, &str); 6] =
    [(" == ", " == "), (" != ", " != "), (" < ", " > "), (" > ", " < "), (" <= ", " >= "), (" >= ", " <= ")];
const SPELLINGS: [(&str, &str); 9] = [
    (".toString", ""),
    (" one of { ", " in {"),
    (" }", "}"),
    ("[] elements", "[]"),
    (" sorted by <=", " is sorted"),
    ("-1]", " - 1]"),
    (")  ==>  (", " ==> "),
    (")  <==>  (", " <==> "),
    ("(return >= 0 ==>", "(return != -1 ==>"),
];

#[test]
fn bank() {
    assert_eq!(account_for("bank"), Tally { false_laws: 1, misses: 10 });
}

#[test]
fn floats() {
    assert_eq!(account_for("floats"), Tally { false_laws: 2, misses: 0 });
}

#[test]
fn linked() {
    assert_eq!(account_for("linked"), Tally { false_laws: 0, misses: 0 });
}

#[test]
fn sorting() {
    assert_eq!(account_for("sorting"), Tally { false_laws: 0, misses: 0 });
}

#[test]
fn stack() {
    assert_eq!(account_for("stack"), Tally { false_laws: 0, misses: 0 });
}

#[test]
fn strings() {
    assert_eq!(account_for("strings"), Tally { false_laws: 0, misses: 1 });
}

#[derive(Debug, PartialEq)]
struct Tally {
    false_laws: usize,
    misses: usize,
}

/// Where a line stands, such as `Account.deposit exit` or `Account always`, and the line.
type Line = (String, String);

fn account_for(program: &str) -> Tally {
    let (lab, folder) = (Lab::new(), project("tests/data/daikon").join(program));
    fs::copy(folder.join("trace.dtrace.gz"), lab.path("trace.dtrace.gz")).unwrap();
    lab.run("precedent learn --from daikon trace.dtrace.gz").expect(0);
    let model: Value = serde_json::from_str(&lab.run("precedent show --format json").expect(0).stdout).unwrap();
    let verdicts = verdicts(&fs::read_to_string(folder.join("verdicts.txt")).unwrap());
    let mut lines = daikon_lines(&fs::read_to_string(folder.join("invariants.txt")).unwrap());
    lines.retain(|(point, line)| !is_among(line, &facts_at(&model, point)));

    let spare = verdicts.keys().filter(|line| !lines.contains(line));
    let mut faults: Vec<String> = spare.map(|(point, line)| format!("{point}: {line}: needs no verdict")).collect();
    for key @ (point, line) in &lines {
        let Some(verdict) = verdicts.get(key) else {
            faults.push(format!("{point}: {line}"));
            continue;
        };
        if !EXCUSES.iter().any(|excuse| verdict.starts_with(excuse)) {
            let known = premises(&model, point);
            let lost = verdict.trim_start_matches(FALSE_LAW).split("; ").filter(|fact| !known.contains(fact));
            faults.extend(lost.map(|fact| format!("{point}: {line}: we do not print {fact}")));
        }
    }
    assert!(faults.is_empty(), "these lines are not accounted for:\n{}", faults.join("\n"));
    let count = |kind: &str| verdicts.values().filter(|verdict| verdict.starts_with(kind)).count();
    Tally { false_laws: count(FALSE_LAW), misses: count("miss: ") }
}

fn verdicts(table: &str) -> BTreeMap<Line, String> {
    let (mut verdicts, mut point) = (BTreeMap::new(), "");
    for row in table.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
        match row.split_once(" <- ") {
            Some((line, verdict)) => drop(verdicts.insert((point.into(), line.trim().into()), verdict.into())),
            None => point = row,
        }
    }
    verdicts
}

fn facts_at<'a>(model: &'a Value, point: &str) -> Vec<&'a str> {
    let (name, part) = point.split_once(' ').unwrap();
    let method = model["methods"].as_array().unwrap().iter().find(|method| method["method"] == name);
    let facts = method.map_or(&model["class_invariants"][name], |method| &method[part]);
    facts.as_array().into_iter().flatten().map(|fact| fact.as_str().unwrap()).collect()
}

/// The facts that a verdict may cite. Those of a class include its constructor's.
fn premises<'a>(model: &'a Value, point: &str) -> Vec<&'a str> {
    let points = match point.split_once(' ').unwrap() {
        (class, "always") => vec![point.to_owned(), format!("{class}.<init> entry"), format!("{class}.<init> exit")],
        (method, _) => vec![format!("{method} entry"), format!("{method} exit")],
    };
    points.iter().flat_map(|point| facts_at(model, point)).collect()
}

/// As it is, mirrored, as part of an unchanged object, or without its condition.
fn is_among(line: &str, facts: &[&str]) -> bool {
    let (condition, claim) = line.split_at(line.find(" ==> ").map_or(0, |arrow| arrow + " ==> ".len()));
    let mut forms = vec![claim.to_owned()];
    for (operator, mirror) in MIRRORS.into_iter().filter(|_| !claim.contains("<==>")) {
        forms.extend(claim.split_once(operator).map(|(left, right)| format!("{right}{mirror}{left}")));
    }
    if let Some((value, _)) = claim.split_once(" == ").filter(|(now, before)| *before == format!("orig({now})")) {
        let ends = value.match_indices(['.', '[']).map(|(end, _)| end).chain([value.len()]);
        forms.extend(ends.map(|end| format!("unchanged({})", &value[..end])));
    }
    forms.iter().any(|form| facts.contains(&form.as_str()) || facts.contains(&format!("{condition}{form}").as_str()))
}

fn daikon_lines(output: &str) -> BTreeSet<Line> {
    let mut lines = BTreeSet::new();
    for section in output.split("\n=") {
        let mut rows = section.lines().skip_while(|row| !row.contains(":::"));
        let Some((name, part)) = rows.next().and_then(|head| head.split_once(":::")) else { continue };
        let name = name.split('(').next().unwrap();
        let point = match name.split_once('.') {
            None => format!("{name} always"),
            Some((class, method)) => {
                let method = if method == class { "<init>" } else { method };
                format!("{class}.{method} {}", if part == "ENTER" { "entry" } else { "exit" })
            }
        };
        let mut claims: Vec<String> = rows.filter_map(|row| respelled(row, output)).collect();
        // One return site, or one side of a split, is known by what it returns.
        if part.starts_with("EXIT") && part != "EXIT" && !claims.is_empty() {
            let result = claims.remove(claims.iter().position(|claim| claim.starts_with("return ")).unwrap());
            let condition = result.replace(">= 0", "!= -1");
            claims.extend((condition != result).then_some(result));
            claims.iter_mut().for_each(|claim| *claim = format!("{condition} ==> {claim}"));
        }
        lines.extend(claims.into_iter().map(|claim| (point.clone(), claim)));
    }
    lines
}

/// `None` if it only says that a string argument kept its text.
fn respelled(row: &str, output: &str) -> Option<String> {
    let (line, kind) = row.rsplit_once(" [").unwrap();
    let subject = line.split(' ').next().unwrap();
    if subject.matches('.').count() == 1 && subject.ends_with(".toString") && line.ends_with(&format!("({subject})")) {
        return None;
    } else if kind == "IntEqual]" && output.contains(&format!("\n{subject}.toString")) {
        return Some(line.replace(" == ", " is the same String as "));
    }
    let mut line = SPELLINGS.iter().fold(line.to_owned(), |line, (theirs, ours)| line.replace(theirs, ours));
    if kind == "Implication]" {
        line = line[1..line.len() - 1].to_owned();
    }
    while let Some((before, rest)) = line.split_once("size(").filter(|(_, rest)| !rest.starts_with(')')) {
        let (array, after) = rest.split_once("[])").unwrap();
        line = format!("{before}{array}.SIZE{after}");
    }
    let line = line.replace(".SIZE", ".size()");
    // An argument is always the one that was passed.
    let is_argument = |name: &&str| name.chars().all(char::is_alphabetic);
    let arguments = line.split("orig(").skip(1).filter_map(|rest| rest.split(')').next()).filter(is_argument);
    let line = arguments.fold(line.clone(), |line, name| line.replace(&format!("orig({name})"), name));
    let words: Vec<&str> = line.split(' ').collect();
    let (condition, claim) = words.split_at(words.iter().position(|word| word.ends_with("==>")).map_or(0, |at| at + 1));
    let claim = match claim {
        [value, ">=", "1"] => format!("{value} > 0"),
        [value, "<=", last] if last.ends_with("()-1") => format!("{value} < {}", last.trim_end_matches("-1")),
        [sum, "-", first, sign @ ("-" | "+"), second, "==", "0"] => {
            format!("{sum} == {first} {} {second}", if *sign == "-" { "+" } else { "-" })
        }
        _ => claim.join(" "),
    };
    Some([condition, &[&claim]].concat().join(" "))
}
