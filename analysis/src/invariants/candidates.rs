//! Which variables are kept, and which have to do with each other.
//!
//! Every limit keeps the variables that sort first. Whatever is within a limit for all the calls was therefore within
//! it for any part of them, so its witnesses are complete however the calls were ordered or sharded.

use rustc_hash::FxHashMap;

use super::variable::{Root, Sort, Variable};

const MAX_VARIABLES: usize = 192;
/// Roots and their direct members may go on past `MAX_VARIABLES`.
const MAX_SHALLOW_VARIABLES: usize = 2048;
const MAX_OPERANDS: usize = 12;
/// Of each family.
const MAX_MEMBERS: usize = 24;
/// Each counts once at entry and once at exit.
const MAX_GROUP: usize = 12;
const MAX_SUBSCRIPT_PARTNERS: usize = 8;

/// `rank` counts the variables that sort before it.
pub(super) fn is_kept(rank: usize, variable: &Variable) -> bool {
    variable.subscript.is_some() || rank < if variable.depth <= 1 { MAX_SHALLOW_VARIABLES } else { MAX_VARIABLES }
}

/// A text's length changes only with the text, and the elements of many collections form no sequence.
pub(super) fn has_twin_relation(variable: &Variable) -> bool {
    let is_inner_length = variable.sort == Sort::Length && variable.depth > 0;
    (!variable.is_element() || variable.is_sequence()) && !is_inner_length && variable.sort != Sort::Missed
}

/// The variables that are compared with each other.
#[derive(PartialEq, Eq, Hash)]
enum Group<'a> {
    /// The numbers of one object.
    Siblings(Root, &'a str),
    /// Members of one name, in whatever object.
    Namesakes(&'a str),
    References,
}

/// Sorted pairs of indices into the sorted `variables`, at most a fixed number for each variable.
pub(super) fn pairs(variables: &[&Variable]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut operands = Vec::new();
    let mut members: FxHashMap<Sort, usize> = FxHashMap::default();
    let mut groups: FxHashMap<(Group, Sort), Vec<usize>> = FxHashMap::default();
    let first_derived = variables.partition_point(|variable| variable.subscript.is_none());
    for (index, &variable) in variables[..first_derived].iter().enumerate() {
        if !has_twin_relation(variable) || variable.root == Root::Thrown {
            continue;
        }
        if index > 0 && variable.is_exit_of(variables[index - 1]) {
            pairs.push((index - 1, index));
        }
        if variable.sort == Sort::Class {
            continue;
        }
        let family = variable.sort.family();
        let is_operand =
            variable.depth == 0 || variable.is_sequence() && variable.extent().depth == 0 && variable.depth == 1;
        let rank = members.entry(family).or_default();
        *rank += usize::from(!is_operand);
        if if is_operand { operands.len() < MAX_OPERANDS } else { *rank <= MAX_MEMBERS && variable.depth <= 3 } {
            let meets = |&&operand: &&usize| meets_operand(variables[operand], variable);
            pairs.extend(operands.iter().filter(meets).map(|&operand| (operand, index)));
            operands.extend(is_operand.then_some(index));
        }
        for group in groups_of(variable) {
            let earlier = groups.entry((group, family)).or_default();
            if earlier.len() < MAX_GROUP {
                pairs.extend(earlier.iter().map(|&other| (other, index)));
                earlier.push(index);
            }
        }
    }
    for (index, &element) in variables.iter().enumerate().skip(first_derived) {
        let is_partner = |other: &Variable| other.depth <= 1 && other.sort == element.sort && !other.is_element();
        let singles = (0..first_derived).filter(|&other| is_partner(variables[other])).take(MAX_SUBSCRIPT_PARTNERS);
        let is_before_or_after = |other: &Variable| {
            (other.root, &other.path, other.sort) == (element.root, &element.path, element.sort)
                && other.at_exit != element.at_exit
        };
        let elements = (first_derived..index).filter(|&other| is_before_or_after(variables[other]));
        pairs.extend(singles.chain(elements).map(|other| (other, index)));
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// An argument or the result meets the other roots and what they hold. Elements also meet their collection's size.
fn meets_operand(operand: &Variable, variable: &Variable) -> bool {
    let is_own_size = variable.is_sequence() && variable.extent() == *operand;
    operand.sort.family() == variable.sort.family() && (operand.root != variable.root || is_own_size)
}

fn groups_of(variable: &Variable) -> impl Iterator<Item = Group<'_>> {
    let member = variable.holder_and_name().filter(|_| !variable.is_element());
    let siblings =
        member.filter(|_| variable.sort.is_ordered()).map(|(holder, _)| Group::Siblings(variable.root, holder));
    // A sequence that an object holds stands beside that object's numbers, such as their total.
    let extent_holder = variable.path.split('[').next().and_then(|path| path.rsplit_once('.'));
    let beside =
        extent_holder.filter(|_| variable.is_sequence() && variable.sort.is_ordered() && variable.sort != Sort::Length);
    let namesakes = member
        .filter(|_| !matches!(variable.sort, Sort::Boolean | Sort::Identity))
        .map(|(_, name)| Group::Namesakes(name));
    let references = (variable.sort == Sort::Identity && variable.depth > 0).then_some(Group::References);
    [siblings, beside.map(|(holder, _)| Group::Siblings(variable.root, holder)), namesakes, references]
        .into_iter()
        .flatten()
}
