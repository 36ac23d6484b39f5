//! Which variables are kept, and which have to do with each other.
//!
//! Every limit keeps the variables that sort first. Whatever is within a limit for all the calls was therefore within
//! it for any part of them, so its witnesses are complete however the calls were ordered or sharded.

use rustc_hash::FxHashMap;

use super::variable::{Root, Sort, Variable};

const MAX_VARIABLES: usize = 192;
/// Roots and their direct members may go on past `MAX_VARIABLES`.
const MAX_SHALLOW_VARIABLES: usize = 2048;
const MAX_OPERANDS: usize = 8;
const MAX_DIRECT_MEMBERS: usize = 24;
const MAX_SIBLINGS: usize = 8;

/// `rank` counts the variables that sort before it.
pub(super) fn is_kept(rank: usize, variable: &Variable) -> bool {
    rank < if variable.depth <= 1 { MAX_SHALLOW_VARIABLES } else { MAX_VARIABLES }
}

/// Pairs of indices into the sorted `variables`, at most a fixed number for each variable: a value at exit with
/// itself at entry; the operands (arguments and result) with each other and with the direct members of other roots;
/// and the numbers within one object.
pub(super) fn pairs(variables: &[&Variable]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut operands = Vec::new();
    let mut direct_members = 0;
    let mut siblings: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, &variable) in variables.iter().enumerate().take_while(|(rank, variable)| is_kept(*rank, variable)) {
        if variable.sort == Sort::Class || variable.is_element() || variable.root == Root::Thrown {
            continue;
        }
        let is_inner_length = variable.sort == Sort::Length && variable.depth > 0;
        if is_inner_length {
            continue;
        }
        if index > 0 && variable.is_exit_of(variables[index - 1]) {
            pairs.push((index, index - 1));
        }
        if matches!(variable.sort, Sort::Boolean | Sort::Char) {
            continue;
        }
        let is_operand = variable.depth == 0 && operands.len() < MAX_OPERANDS;
        direct_members += usize::from(variable.depth == 1);
        if is_operand || (variable.depth == 1 && direct_members <= MAX_DIRECT_MEMBERS) {
            let is_comparable = |&&operand: &&usize| {
                let other: &Variable = variables[operand];
                other.root != variable.root && other.sort.family() == variable.sort.family()
            };
            pairs.extend(operands.iter().filter(is_comparable).map(|&operand| (operand, index)));
        }
        if is_operand {
            operands.push(index);
        }
        if let (Some((parent, _)), true) = (variable.path.rsplit_once('.'), variable.sort.is_ordered()) {
            let earlier =
                siblings.entry((variable.root, variable.at_exit, parent, variable.sort.family())).or_default();
            if earlier.len() < MAX_SIBLINGS {
                pairs.extend(earlier.iter().map(|&sibling| (sibling, index)));
                earlier.push(index);
            }
        }
    }
    pairs
}
