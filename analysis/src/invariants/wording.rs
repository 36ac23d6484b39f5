//! Facts and their violations as short Java-like expressions.

use precedent_trace::{Definitions, ShapeId};

use super::ValueModel;
use super::column::{Column, NOT_NULL, NULL, real_of};
use super::fact::{Claim, Comparison, Fact};
use super::summary::Literal;
use super::variable::{Root, Sort, Variable};
use crate::finding_log::Description;
use crate::method_key::simple_name;

pub(super) struct Wording<'a> {
    pub slot_names: &'a [String],
    pub model: &'a ValueModel,
}

impl Wording<'_> {
    pub fn fact(&self, fact: &Fact<'_>) -> String {
        let (name, sort) = (self.name(fact, fact.variable), fact.variable.sort);
        let claim = match &fact.claim {
            Claim::NotNull => "!= null".to_owned(),
            Claim::Null => "== null".to_owned(),
            Claim::InstanceOf(classes) => {
                format!("instanceof {}", classes.iter().map(|class| simple_name(class)).collect::<Vec<_>>().join(" | "))
            }
            Claim::OneOf(values) => match &values.iter().map(|value| literal(sort, value)).collect::<Vec<_>>()[..] {
                [only] => format!("== {only}"),
                several => format!("in {{{}}}", several.join(", ")),
            },
            Claim::AtLeast(1) if sort != Sort::Real => "> 0".to_owned(),
            Claim::AtLeast(low) => format!(">= {}", number(sort, *low)),
            Claim::AtMost(high) => format!("<= {}", number(sort, *high)),
            Claim::Compares(comparison, other) => format!("{} {}", comparison.operator(), self.name(fact, other)),
            Claim::Steps(step, other) => {
                format!("== {} {} {}", self.name(fact, other), if *step < 0 { '-' } else { '+' }, step.unsigned_abs())
            }
        };
        format!("{name} {claim}")
    }

    /// `cells` has the value of each of the fact's variables.
    pub fn violation(&self, fact: &Fact<'_>, cells: [(&Column, i64); 2], definitions: &Definitions) -> Description {
        let values = cells.map(|(column, cell)| match column.variable.sort {
            Sort::Class if cell == NULL => "null".to_owned(),
            Sort::Class if cell == NOT_NULL => "a non-null value".to_owned(),
            Sort::Class => format!("an instance of {}", simple_name(&definitions[ShapeId(cell as u32)].class)),
            Sort::Text => column.text(cell).map_or("a long text".to_owned(), quoted),
            sort => number(sort, cell),
        });
        let observed =
            fact.variables().zip(&values).map(|(variable, value)| format!("{} = {value}", self.name(fact, variable)));
        let observed = observed.collect::<Vec<_>>().join(", ");
        let (name, expected) = (self.name(fact, fact.variable), self.fact(fact));
        let summary = match (&fact.claim, fact.variable.root) {
            (Claim::Compares(Comparison::EQUAL, other), _) if fact.variable.is_exit_of(other) => {
                format!("changed {name}, which it never did")
            }
            _ if !fact.is_about_exit() => format!("was called with {observed}"),
            _ if fact.other().is_some() => format!("broke {expected}"),
            _ if name == "return" => format!("returned {}", values[0]),
            (_, Root::Returned) => format!("returned a value with {observed}"),
            (_, Root::Thrown) => format!("threw with {observed}"),
            (_, Root::Slot(_)) => format!("left {observed}"),
        };
        Description { summary, expected, observed }
    }

    fn name(&self, fact: &Fact<'_>, variable: &Variable) -> String {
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
        let name = format!("{root}{}{aspect}", variable.path);
        let exit = Variable { at_exit: true, ..variable.clone() };
        let may_differ = self.model.variables.contains_key(&exit) && !self.model.is_unchanged(&exit);
        let needs_orig = fact.is_about_exit() && (may_differ || fact.variable.is_exit_of(variable));
        if !variable.at_exit && needs_orig { format!("orig({name})") } else { name }
    }
}

fn literal(sort: Sort, literal: &Literal) -> String {
    match literal {
        Literal::Cell(cell) => number(sort, *cell),
        Literal::Text(text) => quoted(text),
    }
}

fn number(sort: Sort, cell: i64) -> String {
    match sort {
        Sort::Boolean => (cell != 0).to_string(),
        Sort::Char => {
            char::from_u32(cell as u32).map_or_else(|| format!("'\\u{cell:04x}'"), |unit| format!("{unit:?}"))
        }
        Sort::Real => format!("{:?}", real_of(cell)).replace("inf", "Infinity"),
        _ => cell.to_string(),
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
