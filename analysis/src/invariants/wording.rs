//! Facts and their violations as short Java-like expressions.

use precedent_trace::ShapeId;

use super::arithmetic::{Operation, small_denominator};
use super::case::{ResultKind, UNKNOWN_EXCEPTION};
use super::claim::{Claim, Condition, Fact, Predicate};
use super::column::{Column, NOT_NULL, NULL, real_of};
use super::law::Law;
use super::property::{CHARACTER_KINDS, Property};
use super::summary::Literal;
use super::variable::{Root, Sort, Variable};
use super::violations::Judge;
use super::witnesses::Witnesses;
use crate::finding_log::Description;
use crate::method_key::simple_name;

const SHOWN_ELEMENTS: usize = 12;
const SHOWN_CHARACTERS: usize = 120;

pub(super) struct Wording<'a> {
    pub slot_names: &'a [String],
    /// They tell which values never change, and so need no `orig`.
    pub witnesses: &'a Witnesses,
}

impl Wording<'_> {
    pub fn fact(&self, fact: &Fact) -> String {
        conditioned(fact, self.claim(fact))
    }

    /// `whole` is an object in which nothing changed.
    pub fn frame(&self, fact: &Fact, whole: Option<Variable>) -> String {
        whole.map_or_else(
            || self.fact(fact),
            |whole| conditioned(fact, format!("unchanged({})", self.name(fact, &whole))),
        )
    }

    /// `values` has the value, or the offending elements, of each of the fact's variables.
    pub fn violation(&self, fact: &Fact, values: &[(Column<'_>, &[i64])], judge: &Judge<'_>) -> Description {
        let spell = |(variable, (column, cells)): (&Variable, &(Column<'_>, &[i64]))| {
            let has = |sort| self.witnesses.position(&variable.with_sort(sort)).is_some();
            observed(*column, cells, has(Sort::Text) && !has(Sort::Length) && !has(Sort::Real), judge)
        };
        let spelled: Vec<String> = fact.claim.variables.iter().zip(values).map(spell).collect();
        let named = fact
            .claim
            .variables
            .iter()
            .zip(&spelled)
            .map(|(variable, value)| format!("{} = {value}", self.name(fact, variable)));
        let observed = named.collect::<Vec<_>>().join(", ");
        let subject = &fact.claim.variables[0];
        let (name, expected) = (self.name(fact, subject), self.fact(fact));
        let summary = match subject.root {
            _ if fact.claim.is_frame() && fact.condition.is_none() => format!("changed {name}, which it never did"),
            _ if fact.condition.is_some() || fact.claim.variables.len() > 1 && fact.claim.is_about_exit() => {
                format!("broke {expected}")
            }
            _ if !fact.claim.is_about_exit() => format!("was called with {observed}"),
            _ if name == "return" => format!("returned {}", spelled[0]),
            Root::Returned => format!("returned a value with {observed}"),
            Root::Thrown => format!("threw with {observed}"),
            Root::Slot(_) => format!("left {observed}"),
        };
        Description { summary, expected, observed }
    }

    fn claim(&self, fact: &Fact) -> String {
        let Claim { predicate, variables } = &fact.claim;
        let names: Vec<String> = variables.iter().map(|variable| self.name(fact, variable)).collect();
        let (name, sort) = (&names[0], variables[0].sort);
        let claim = match predicate {
            Predicate::NotNull => "!= null".to_owned(),
            Predicate::Null => "== null".to_owned(),
            Predicate::NullTogether => format!("== null <==> {} == null", names[1]),
            Predicate::InstanceOf(classes) => {
                format!("instanceof {}", classes.iter().map(|class| simple_name(class)).collect::<Vec<_>>().join(" | "))
            }
            Predicate::OneOf(values) => {
                match &values.iter().map(|value| literal(sort, value)).collect::<Vec<_>>()[..] {
                    [only] => format!("== {only}"),
                    several => format!("in {{{}}}", several.join(", ")),
                }
            }
            Predicate::AtLeast(1) if !sort.is_real() => "> 0".to_owned(),
            Predicate::AtLeast(low) => format!(">= {}", number(sort, *low)),
            Predicate::AtMost(high) => format!("<= {}", number(sort, *high)),
            Predicate::Has(Property::NonZero) => "!= 0".to_owned(),
            Predicate::Has(Property::PowerOfTwo) => "is a power of two".to_owned(),
            Predicate::Has(Property::Ascending) => "is sorted".to_owned(),
            Predicate::Has(Property::Descending) => "is sorted descending".to_owned(),
            Predicate::Has(Property::NoDuplicates) => "has no duplicates".to_owned(),
            Predicate::MadeOf(kinds) => {
                let kinds: String =
                    (0..).zip(CHARACTER_KINDS).filter(|(bit, _)| kinds >> bit & 1 != 0).map(|(_, kind)| kind).collect();
                return format!("{name}.matches(\"[{kinds}]*\")");
            }
            Predicate::BeginsWith(start) => return format!("{name}.startsWith({})", quoted(start)),
            Predicate::Compares(_) if sort == Sort::Class => return format!("sameClass({name}, {})", names[1]),
            Predicate::Compares(_) if sort == Sort::Contents => return format!("{name}.equals({})", names[1]),
            // Without the guard, it would read as if null came back for null.
            Predicate::Compares(comparison) if self.has_nulls(&variables[1]) && !self.has_nulls(&variables[0]) => {
                return format!("{1} != null ==> {name} {0} {1}", comparison.operator(), names[1]);
            }
            Predicate::Compares(comparison) => format!("{} {}", comparison.operator(), names[1]),
            Predicate::Obeys(law) => return obeying(*law, name, &names[1], variables[0].is_element()),
            Predicate::Linear(terms) => {
                return equation(&names, &terms.iter().map(|&term| term as f64).collect::<Vec<_>>());
            }
            Predicate::NearlyLinear(terms) => return equation(&names, terms),
            Predicate::Equals(operation) => match operation {
                Operation::Times => format!("== {} * {}", names[1], names[2]),
                Operation::Over => format!("== {} / {}", names[1], names[2]),
                Operation::Modulo => format!("== {} % {}", names[1], names[2]),
                Operation::Min => format!("== min({}, {})", names[1], names[2]),
                Operation::Max => format!("== max({}, {})", names[1], names[2]),
            },
        };
        format!("{name} {claim}")
    }

    fn has_nulls(&self, variable: &Variable) -> bool {
        let class = self.witnesses.summary(&variable.with_sort(Sort::Class));
        variable.sort != Sort::Identity && class.is_some_and(|class| class.nulls > 0)
    }

    fn name(&self, fact: &Fact, variable: &Variable) -> String {
        let root = match variable.root {
            Root::Returned => "return".to_owned(),
            Root::Thrown => "exception".to_owned(),
            Root::Slot(slot) => self.slot_names.get(slot).cloned().unwrap_or_else(|| format!("slot{slot}")),
        };
        let aspect = match variable.sort {
            Sort::Size => ".size()",
            Sort::Length => ".length()",
            _ => "",
        };
        let whole = Variable { subscript: None, ..variable.clone() };
        let may_differ =
            self.witnesses.position(&whole.at(true)).is_some_and(|exit| !self.witnesses.is_unchanged(exit));
        let is_later = fact.claim.is_about_exit() || fact.condition.is_some();
        let needs_orig = !variable.at_exit && is_later && (may_differ || fact.claim.variables[0].is_exit_of(variable));
        let timed = |name: String| if needs_orig { format!("orig({name})") } else { name };
        match &variable.subscript {
            None => timed(format!("{root}{}{aspect}", variable.path)),
            Some(subscript) => {
                let sequence = timed(format!("{root}{}", variable.path.trim_end_matches("[]")));
                format!(
                    "{sequence}[{}{}]",
                    self.name(fact, &subscript.index),
                    if subscript.is_previous { " - 1" } else { "" }
                )
            }
        }
    }
}

fn conditioned(fact: &Fact, claim: String) -> String {
    let result = |kind: ResultKind, is_so: bool| match (kind, is_so) {
        (ResultKind::True, true) | (ResultKind::False, false) => "return == true",
        (ResultKind::False | ResultKind::True, _) => "return == false",
        (ResultKind::Null, true) => "return == null",
        (ResultKind::Null, false) => "return != null",
        (ResultKind::Empty, true) => "return.isEmpty()",
        (ResultKind::Empty, false) => "return.isPresent()",
        (_, true) => "return == -1",
        (_, false) => "return != -1",
    };
    match &fact.condition {
        None => claim,
        Some(Condition::Returned) => format!("returns ==> {claim}"),
        Some(Condition::Result(kind)) => format!("{} ==> {claim}", result(*kind, true)),
        Some(Condition::NotResult(kind)) => format!("{} ==> {claim}", result(*kind, false)),
        Some(Condition::Site(site)) => format!("at return #{} ==> {claim}", usize::from(*site) + 1),
        Some(Condition::Threw(class)) if class == UNKNOWN_EXCEPTION => format!("throws ==> {claim}"),
        Some(Condition::Threw(class)) => format!("throws {} ==> {claim}", simple_name(class)),
    }
}

fn obeying(law: Law, left: &str, right: &str, are_elements: bool) -> String {
    match law {
        Law::Differs => format!("{left} != {right}"),
        Law::Divides => format!("{right} % {left} == 0"),
        Law::Contains => format!("{left}.contains({right})"),
        Law::StartsWith => format!("{left}.startsWith({right})"),
        Law::EndsWith => format!("{left}.endsWith({right})"),
        Law::Reverses => format!("{left} == reverse({right})"),
        Law::PrecedesOrEquals if are_elements => format!("{left} <= {right}, lexically"),
        Law::PrecedesOrEquals => format!("{left}.compareTo({right}) <= 0"),
        Law::Holds => format!("{right} in {left}"),
        Law::AllAtMost => format!("{left} <= {right}"),
        Law::AllBelow => format!("{left} < {right}"),
        Law::AllAtLeast => format!("{left} >= {right}"),
        Law::AllAbove => format!("{left} > {right}"),
        Law::AllEqual | Law::Same => format!("{left} == {right}"),
        Law::SumsTo => format!("{right} == sum({left})"),
        Law::Permutes => format!("{left} is a permutation of {right}"),
        Law::Includes => format!("{right} is a subset of {left}"),
        Law::EachAtMost => format!("{left} <= {right}, pairwise"),
        Law::EachBelow => format!("{left} < {right}, pairwise"),
    }
}

/// Solved for the first variable.
fn equation(names: &[String], terms: &[f64]) -> String {
    let amount = |size: f64| format!("{size:.8e}").parse::<f64>().unwrap_or(size).to_string();
    let is_whole = terms.iter().all(|term| term.fract() == 0.0);
    let amount = |size: f64| if is_whole { size.to_string() } else { amount(size) };
    let scaled = |size: f64, name: &str| match small_denominator(size, 1e-12) {
        _ if size == 1.0 => name.to_owned(),
        Some(denominator) if size * f64::from(denominator) < 1.5 => format!("{name} / {denominator}"),
        Some(denominator) if 1000 % denominator != 0 => {
            format!("{name} * {} / {denominator}", (size * f64::from(denominator)).round())
        }
        _ => format!("{} * {name}", amount(size)),
    };
    // Added terms read better before subtracted ones, and in the order of the method's parameters.
    let mut others: Vec<(f64, String)> =
        terms[1..].iter().zip(&names[1..]).rev().map(|(term, name)| (-term, scaled(term.abs(), name))).collect();
    others.sort_by_key(|(term, name)| (*term < 0.0, !name.starts_with("orig(")));
    others
        .extend(terms.last().filter(|constant| **constant != 0.0).map(|constant| (-constant, amount(constant.abs()))));
    let mut text = format!("{} ==", scaled(terms[0], &names[0]));
    for (position, (term, spelled)) in others.iter().enumerate() {
        text += [[" ", " -"], [" + ", " - "]][position.min(1)][usize::from(*term < 0.0)];
        text += spelled;
    }
    text
}

fn observed(column: Column<'_>, cells: &[i64], is_enum: bool, judge: &Judge<'_>) -> String {
    let (definitions, is_hidden) = (judge.definitions, judge.ambient.hides_texts && !is_enum);
    let abridged = |text: &str| {
        text.chars().take(SHOWN_CHARACTERS).collect::<String>()
            + if text.chars().count() > SHOWN_CHARACTERS { "…" } else { "" }
    };
    let one = |&cell: &i64| match column.sort {
        Sort::Class if cell == NULL => "null".to_owned(),
        Sort::Class if cell == NOT_NULL => "a non-null value".to_owned(),
        Sort::Class => format!("an instance of {}", simple_name(&definitions[ShapeId(cell as u32)].class)),
        Sort::Identity => format!("object #{cell}"),
        Sort::Text if is_hidden => {
            column.text(cell).map_or("a text".to_owned(), |text| format!("a text of length {}", text.chars().count()))
        }
        Sort::Char if is_hidden => "a character".to_owned(),
        Sort::Contents if is_hidden => "other elements".to_owned(),
        Sort::Text => column.text(cell).map_or("a text".to_owned(), |text| quoted(&abridged(text))),
        Sort::Contents => column.text(cell).map_or("other elements".to_owned(), abridged),
        sort => number(sort, cell),
    };
    match cells {
        [only] => one(only),
        _ => {
            let more = (cells.len() > SHOWN_ELEMENTS).then(|| "…".to_owned());
            format!("[{}]", cells.iter().take(SHOWN_ELEMENTS).map(one).chain(more).collect::<Vec<_>>().join(", "))
        }
    }
}

fn literal(sort: Sort, literal: &Literal) -> String {
    match literal {
        Literal::Cell(cell) => number(sort, *cell),
        Literal::Text(text) => quoted(text),
        Literal::Contents(_, spelled) => spelled.clone(),
    }
}

fn number(sort: Sort, cell: i64) -> String {
    match sort {
        Sort::Boolean => (cell != 0).to_string(),
        Sort::Char => {
            char::from_u32(cell as u32).map_or_else(|| format!("'\\u{cell:04x}'"), |unit| format!("{unit:?}"))
        }
        Sort::Real => format!("{:?}", real_of(cell)).replace("inf", "Infinity"),
        Sort::Float => format!("{:?}", real_of(cell) as f32).replace("inf", "Infinity"),
        _ => cell.to_string(),
    }
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
