//! A method's facts for a reader: none that the others imply, and the most telling first.

use std::collections::BTreeMap;

use super::amending::amended;
use super::case::Case;
use super::claim::{Claim, Comparison, Condition, Fact, Predicate};
use super::class_invariants::ClassInvariants;
use super::implication::Knowledge;
use super::inference::{Background, infer};
use super::law::Law;
use super::variable::{Root, Sort, Variable};
use super::witnesses::Witnesses;
use super::wording::Wording;
use super::{Facts, ValueModel};
use crate::accepting::Changes;
use crate::method_key::simple_name;

/// Classes that a member's declared type nearly always gives away.
const FOREGONE_CLASSES: [&str; 11] =
    ["String", "Collection", "Map", "Boolean", "Character", "Byte", "Short", "Integer", "Long", "Float", "Double"];

/// What a reader knows of a method from its declaration.
pub(crate) struct Declaration<'a> {
    pub slot_names: &'a [String],
    /// The simple name of each slot's type, and then the result's.
    pub types: Vec<String>,
}

pub(super) fn facts(
    model: &ValueModel,
    declaration: &Declaration<'_>,
    class: &ClassInvariants,
    accepted: &Changes,
) -> Facts {
    let inferred = amended(infer(model), accepted);
    let mut facts = Facts::default();
    let mut groups: BTreeMap<Option<Condition>, Vec<&Fact>> = BTreeMap::new();
    inferred.iter().for_each(|fact| groups.entry(fact.condition.clone()).or_default().push(fact));
    let class_facts: Vec<Fact> = amended(class.facts(false).chain(class.facts(true)), accepted);
    for (condition, group) in &groups {
        let covers = |case: &Case| condition.as_ref().unwrap_or(&Condition::Returned).covers(case);
        let witnesses = model.witnesses(covers).unwrap_or_default();
        let is_exception = matches!(condition, Some(Condition::Threw(_)));
        let general = groups.get(&None).into_iter().flatten().filter(|_| condition.is_some()).copied();
        let mut known = Background::of(class_facts.iter().chain(general), is_exception);
        let mut shown: Vec<&Fact> = Vec::new();
        for &fact in group {
            let is_news = if fact.claim.is_frame() {
                !is_size_of_permutation(&fact.claim, group, &witnesses) && !is_class_of_unchanged(&fact.claim, group)
            } else {
                !known.implies(&fact.claim)
                    && !goes_without_saying(&fact.claim, declaration, &witnesses)
                    && !is_about_one_object(&fact.claim, group, &witnesses)
                    && !restates_condition(fact, &known)
            };
            shown.extend(is_news.then_some(fact));
            known.add(&fact.claim);
        }
        // Beside an equation of two values, how they compare is a matter of arithmetic.
        let is_line = |fact: &&&Fact| matches!(fact.claim.predicate, Predicate::Linear(_) | Predicate::NearlyLinear(_));
        let lines: Vec<&[Variable]> = group.iter().filter(is_line).map(|fact| &fact.claim.variables[..]).collect();
        shown.retain(|fact| is_line(&fact) || !lines.contains(&&fact.claim.variables[..]));
        shown.sort_by_key(|fact| interest(&fact.claim));
        let wording = Wording { slot_names: declaration.slot_names, witnesses: &witnesses };
        for fact in shown {
            let text = if fact.claim.is_frame() {
                wording.frame(fact, unchanged_whole(&witnesses, &fact.claim.variables[0]))
            } else {
                wording.fact(fact)
            };
            let list =
                if fact.claim.is_about_exit() || condition.is_some() { &mut facts.exit } else { &mut facts.entry };
            let is_said = |known: &String| *known == text || !is_exception && text.ends_with(&format!("==> {known}"));
            if !list.iter().any(is_said) {
                list.push(text);
            }
        }
    }
    facts.exit.extend(model.outcomes(accepted).fact());
    facts.receiver = class_invariants(class, accepted);
    facts
}

pub(super) fn class_invariants(class: &ClassInvariants, accepted: &Changes) -> Vec<String> {
    let declaration = Declaration { slot_names: &["this".to_owned()], types: Vec::new() };
    let (mut known, witnesses) = (Knowledge::default(), Witnesses::default());
    let mut shown = Vec::new();
    for fact in amended(class.facts(false), accepted) {
        if !known.implies(&fact.claim) && !goes_without_saying(&fact.claim, &declaration, &witnesses) {
            shown.push(Wording { slot_names: declaration.slot_names, witnesses: &witnesses }.fact(&fact));
        }
        known.add(&fact.claim);
    }
    shown
}

/// Lower is more telling: what the method works out, how values compare, single values, and then what stays.
fn interest(claim: &Claim) -> (u8, bool, usize) {
    let rank = match &claim.predicate {
        _ if claim.is_frame() => 5,
        Predicate::Linear(_) | Predicate::NearlyLinear(_) | Predicate::Equals(_) => 0,
        Predicate::Compares(comparison) if comparison.order.is_eq() => 0,
        Predicate::Obeys(Law::Divides | Law::Differs) | Predicate::Compares(_) => 2,
        Predicate::Obeys(_) | Predicate::Has(_) => 1,
        Predicate::NotNull | Predicate::Null | Predicate::NullTogether | Predicate::InstanceOf(_) => 4,
        _ => 3,
    };
    (
        rank,
        claim.variables[0].root != Root::Returned,
        claim.variables.iter().map(|variable| variable.depth).max().unwrap_or(0),
    )
}

pub(super) fn goes_without_saying(claim: &Claim, declaration: &Declaration<'_>, witnesses: &Witnesses) -> bool {
    let variable = &claim.variables[0];
    let is_receiver = variable.depth == 0
        && variable.root == Root::Slot(0)
        && declaration.slot_names.first().is_some_and(|name| name == "this");
    let is_unchanged = claim.variables.len() == 1
        && witnesses.position(variable).is_some_and(|index| witnesses.speaker(index) != index);
    let declared = match variable.root {
        Root::Slot(slot) => declaration.types.get(slot),
        Root::Returned => declaration.types.last(),
        Root::Thrown => None,
    };
    match &claim.predicate {
        _ if is_unchanged => true,
        Predicate::NotNull => is_receiver,
        Predicate::InstanceOf(classes) if classes.len() == 1 => match declared.filter(|_| variable.depth == 0) {
            Some(declared) => {
                declared == simple_name(&classes[0])
                    || FOREGONE_CLASSES[1..3].contains(&&*classes[0]) && declared != "Object"
            }
            None => is_receiver || variable.depth > 0 || FOREGONE_CLASSES.contains(&&*classes[0]),
        },
        _ => false,
    }
}

/// What is said of a value that stayed covers its class too.
fn is_class_of_unchanged(frame: &Claim, group: &[&Fact]) -> bool {
    let class = &frame.variables[0];
    let is_other_aspect = |other: &Variable| other.sort != Sort::Class && other.has_place_of(class);
    class.sort == Sort::Class
        && group.iter().any(|fact| fact.claim.is_frame() && is_other_aspect(&fact.claim.variables[0]))
}

/// Elements that were only rearranged are as many as before.
fn is_size_of_permutation(frame: &Claim, group: &[&Fact], witnesses: &Witnesses) -> bool {
    let is_rearranged = |Claim { predicate, variables }: &Claim| {
        *predicate == Predicate::Obeys(Law::Permutes)
            && variables.iter().map(Variable::extent).eq(frame.variables.iter().cloned())
    };
    group.iter().any(|fact| is_rearranged(&fact.claim)) && unchanged_whole(witnesses, &frame.variables[0]).is_none()
}

/// Whether it equates one member of two references to the same object, as they are at exit.
fn is_about_one_object(claim: &Claim, group: &[&Fact], witnesses: &Witnesses) -> bool {
    let is_current = |variable: &Variable| {
        variable.at_exit || witnesses.position(&variable.at(true)).is_some_and(|exit| witnesses.is_unchanged(exit))
    };
    let is_equality = |claim: &Claim| claim.predicate == Predicate::Compares(Comparison::EQUAL);
    let holds_both = |objects: &Claim| {
        let member = |side: usize, holder: usize| {
            let (own, holder) = (&claim.variables[side], &objects.variables[holder]);
            let steps = own.path.strip_prefix(&*holder.path).filter(|steps| steps.starts_with('.'));
            steps.filter(|_| own.root == holder.root && own.at_exit == holder.at_exit && own.subscript.is_none())
        };
        objects.variables[0].sort == Sort::Identity
            && [0, 1].into_iter().any(|first| member(0, first).is_some() && member(0, first) == member(1, 1 - first))
    };
    is_equality(claim)
        && claim.variables.iter().all(is_current)
        && group.iter().any(|fact| is_equality(&fact.claim) && holds_both(&fact.claim))
}

/// A result that is at least -1, and is not -1, is at least 0.
fn restates_condition(Fact { condition, claim, .. }: &Fact, known: &Background) -> bool {
    matches!(condition, Some(Condition::NotResult(_)))
        && *claim == Claim::new(Predicate::AtLeast(0), [&Variable::new(Root::Returned, "", Sort::Integer, true)])
        && known.implies(&Claim::new(Predicate::AtLeast(-1), &claim.variables))
}

/// The largest object around a value in which nothing changed.
fn unchanged_whole(witnesses: &Witnesses, variable: &Variable) -> Option<Variable> {
    let ends = variable.path.match_indices(['.', '[']).map(|(end, _)| end).chain([variable.path.len()]);
    let wholes = ends
        .map(|end| &variable.path[..end])
        .filter(|path| !path.contains('[') && !path.ends_with(".keySet()") && !path.ends_with(".values()"));
    let is_unchanged = |path: &&str| {
        let is_inside = |other: &Variable| {
            let rest = other.path.strip_prefix(*path).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
            other.root == variable.root && other.at_exit && other.subscript.is_none() && rest.is_some()
        };
        let inside: Vec<usize> =
            (0..witnesses.variables.len()).filter(|&index| is_inside(&witnesses.variables[index].0)).collect();
        let is_compound = inside.iter().any(|&index| witnesses.variables[index].0.path.len() > path.len());
        is_compound && inside.into_iter().all(|index| witnesses.is_unchanged(index))
    };
    wholes.into_iter().find(is_unchanged).map(|path| Variable::new(variable.root, path, Sort::Class, true))
}
