//! Declarations of program points, in formats 1 and 2.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Fault;
use super::records::{is_aside, split_line};

/// By routine: the part of a point's name before `:::`.
#[derive(Default)]
pub struct Declarations(FxHashMap<String, Vec<Arc<Point>>>);

#[derive(Debug, PartialEq)]
pub struct Point {
    pub routine: String,
    /// What follows `:::`, such as `EXIT12`.
    pub label: String,
    /// Those that a sample holds, in its order. Constants are not among them.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    /// As the file spells it, with a line feed.
    pub line: Vec<u8>,
    pub name: String,
    pub declared_type: String,
    pub representation: String,
    /// Format 2 tells that it is no part of another variable.
    pub stands_alone: bool,
    pub is_parameter: bool,
    pub is_unordered: bool,
    pub has_no_duplicates: bool,
    pub is_constant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointKind {
    Enter,
    Exit,
    /// An object's or a class's point, which only repeats the samples of its methods.
    Summary,
    /// A point that is no part of a call, such as a row of a table.
    Lone,
}

const VARIABLE_KEYS: &str = "var-kind enclosing-var reference-type array dec-type rep-type flags comparability parent \
                             constant function-args min-value max-value min-length max-length valid-values";

impl Declarations {
    /// Takes in a record, unless it is a sample.
    #[inline]
    pub fn take(&mut self, record: &[u8]) -> Result<bool, Fault> {
        if is_sample(record) {
            return Ok(false);
        }
        let point = match split_line(record).0.trim_ascii() {
            b"VarComparability" | b"ListImplementors" => return Ok(true),
            _ if record.trim_ascii().is_empty() => return Ok(true),
            b"DECLARE" => format_1(record)?,
            _ => format_2(record)?,
        };
        let siblings = self.0.entry(point.routine.clone()).or_default();
        match siblings.iter().find(|known| known.label == point.label) {
            None => siblings.push(Arc::new(point)),
            Some(known) if **known == point => {}
            Some(_) => return Err(Fault::at(0, "this point was declared before with other variables")),
        }
        Ok(true)
    }

    pub fn points_of(&self, routine: &str) -> Option<&[Arc<Point>]> {
        self.0.get(routine).map(Vec::as_slice)
    }

    /// Adds the routines that are not yet declared.
    pub fn fill_from(&mut self, other: Declarations) {
        for (routine, points) in other.0 {
            self.0.entry(routine).or_insert(points);
        }
    }
}

impl Point {
    pub fn kind(&self) -> PointKind {
        match self.label.as_str() {
            "ENTER" => PointKind::Enter,
            "OBJECT" | "CLASS" => PointKind::Summary,
            label if label.starts_with("EXIT") => PointKind::Exit,
            _ => PointKind::Lone,
        }
    }

    /// Java's front end numbers each exit by its line.
    pub fn exit_line(&self) -> Option<u32> {
        self.label.strip_prefix("EXIT")?.parse().ok().filter(|&line| line > 0)
    }

    fn new(name: &[u8], mut variables: Vec<Variable>) -> Point {
        let (routine, label) = split_point_name(name);
        variables.retain(|variable| !variable.is_constant);
        Point { routine, label, variables }
    }
}

impl Variable {
    fn named(spelling: &str) -> Variable {
        Variable { line: format!("{spelling}\n").into(), name: plain_name(spelling.as_bytes()), ..Variable::default() }
    }
}

#[inline]
pub fn is_sample(record: &[u8]) -> bool {
    let record = record.trim_ascii_start();
    !(record.is_empty()
        || record.starts_with(b"ppt ")
        || record.starts_with(b"DECLARE\n")
        || record.starts_with(b"VarComparability\n")
        || record.starts_with(b"ListImplementors\n"))
}

/// The routine and the label.
pub fn split_point_name(name: &[u8]) -> (String, String) {
    let name = unescaped(name);
    let (routine, label) = name.rsplit_once(":::").unwrap_or((&name, ""));
    (routine.to_owned(), label.to_owned())
}

/// A variable's name as both formats mean it.
pub fn plain_name(spelling: &[u8]) -> String {
    unescaped(spelling).replace("[..]", "[]")
}

fn unescaped(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name.trim_ascii());
    name.split(r"\\").map(|piece| piece.replace(r"\_", " ")).collect::<Vec<_>>().join(r"\")
}

/// Each with its offset in the record.
fn lines(record: &[u8]) -> Vec<(usize, String)> {
    let mut offset = 0;
    let mut lines = Vec::new();
    for line in record.split_inclusive(|&byte| byte == b'\n') {
        if !is_aside(line) && !line.trim_ascii().is_empty() {
            lines.push((offset, String::from_utf8_lossy(line.trim_ascii()).into_owned()));
        }
        offset += line.len();
    }
    lines
}

/// Four lines a variable: its name, its declared type, its representation and its comparability.
fn format_1(record: &[u8]) -> Result<Point, Fault> {
    let lines = lines(record);
    let [_, (_, name), variables @ ..] = &lines[..] else { return Err(Fault::at(0, "the declaration has no name")) };
    let variable = |lines: &[(usize, String)]| {
        let [(_, name), (_, declared), (offset, representation), _] = lines else {
            return Err(Fault::at(
                lines[0].0,
                "a variable needs four lines: name, type, representation, comparability",
            ));
        };
        let (declared, notes) = declared.split_once('#').unwrap_or((declared, ""));
        let (representation, constant) = representation.split_once('=').unwrap_or((representation, ""));
        let notes = notes.replace(' ', "");
        let variable = Variable {
            declared_type: declared.trim().to_owned(),
            representation: representation.trim().to_owned(),
            is_parameter: notes.contains("isParam=true"),
            is_unordered: notes.contains("hasOrder=false"),
            has_no_duplicates: notes.contains("hasDuplicates=false"),
            is_constant: !constant.is_empty(),
            ..Variable::named(name)
        };
        require_representation(&variable, *offset).map(|()| variable)
    };
    Ok(Point::new(name.as_bytes(), variables.chunks(4).map(variable).collect::<Result<_, _>>()?))
}

fn format_2(record: &[u8]) -> Result<Point, Fault> {
    let mut name = "";
    let mut variables: Vec<(usize, Variable)> = Vec::new();
    let lines = lines(record);
    for (offset, line) in &lines {
        let (key, value) = line.split_once([' ', '\t']).map_or((&line[..], ""), |(key, value)| (key, value.trim()));
        let has = |flag: &str| value.split_whitespace().any(|given| given == flag);
        match (key, variables.last_mut().map(|(_, variable)| variable)) {
            ("ppt", None) if name.is_empty() => name = value,
            ("ppt-type" | "parent" | "flags", None) => {}
            ("variable", _) => variables.push((*offset, Variable::named(value))),
            ("var-kind", Some(variable)) => variable.stands_alone = value == "variable",
            ("dec-type", Some(variable)) => variable.declared_type = plain_name(value.as_bytes()),
            ("rep-type", Some(variable)) => variable.representation = plain_name(value.as_bytes()),
            ("constant", Some(variable)) => variable.is_constant = true,
            ("flags", Some(variable)) => {
                (variable.is_parameter, variable.is_unordered) = (has("is_param"), has("not_ordered"));
                variable.has_no_duplicates = has("no_dups");
            }
            (_, Some(_)) if VARIABLE_KEYS.split(' ').any(|known| known == key) => {}
            _ => return Err(Fault::at(*offset, "this line has no place in a declaration")),
        }
    }
    variables.iter().try_for_each(|(offset, variable)| require_representation(variable, *offset))?;
    Ok(Point::new(name.as_bytes(), variables.into_iter().map(|(_, variable)| variable).collect()))
}

fn require_representation(variable: &Variable, offset: usize) -> Result<(), Fault> {
    match super::literals::Representation::of(variable) {
        Some(_) => Ok(()),
        None => Err(Fault::at(
            offset,
            format!("{} needs a representation: boolean, int, hashcode, double or java.lang.String", variable.name),
        )),
    }
}
