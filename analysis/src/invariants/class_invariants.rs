//! What is true of an object whenever one of its methods is entered or left.

use super::ValueModel;
use super::case::Case;
use super::claim::{Claim, Fact};
use super::inference::{Stance, claims_of, stance};
use super::variable::{Root, Variable};
use super::witnesses::Witnesses;

/// A claim must have had enough samples at this many entries or exits.
const MIN_POINTS: usize = 2;

/// Claims about the receiver at entry, each with whether it is enforced.
#[derive(Default)]
pub(crate) struct ClassInvariants(Vec<(Claim, bool)>);

impl ClassInvariants {
    /// From the methods and constructors of one class that have a receiver.
    pub fn of<'a>(methods: impl Iterator<Item = &'a ValueModel>) -> ClassInvariants {
        let returned: Vec<Witnesses> =
            methods.filter_map(|method| method.witnesses(|case| matches!(case, Case::Returned(..)))).collect();
        let mut candidates: Vec<(Claim, bool, usize)> = Vec::new();
        for (claim, is_enforced) in returned.iter().flat_map(|witnesses| claims_of(witnesses, 1)) {
            let at_exit = claim.variables[0].at_exit;
            if claim.variables.iter().all(|variable| {
                variable.root == Root::Slot(0) && variable.at_exit == at_exit && variable.subscript.is_none()
            }) {
                let claim = at(&claim, false);
                match candidates.iter_mut().find(|(known, ..)| *known == claim) {
                    Some((_, known_is_enforced, points)) => {
                        (*known_is_enforced, *points) = (*known_is_enforced || is_enforced, *points + 1)
                    }
                    None => candidates.push((claim, is_enforced, 1)),
                }
            }
        }
        let always_holds = |claim: &Claim| {
            let mut stances = [false, true]
                .into_iter()
                .flat_map(|at_exit| returned.iter().map(move |witnesses| stance(witnesses, &at(claim, at_exit))));
            stances.all(|stance| matches!(stance, Stance::Always | Stance::Silent))
        };
        candidates.retain(|(claim, _, points)| *points >= MIN_POINTS && returned.len() > 1 && always_holds(claim));
        ClassInvariants(candidates.into_iter().map(|(claim, is_enforced, _)| (claim, is_enforced)).collect())
    }

    /// As facts about the entry, or the exit, of one of the class's methods.
    pub(super) fn facts(&self, at_exit: bool) -> impl Iterator<Item = Fact> {
        self.0.iter().map(move |(claim, is_enforced)| Fact {
            condition: None,
            claim: at(claim, at_exit),
            is_enforced: *is_enforced,
        })
    }
}

fn at(claim: &Claim, at_exit: bool) -> Claim {
    Claim {
        predicate: claim.predicate.clone(),
        variables: claim.variables.iter().map(|variable| Variable::at(variable, at_exit)).collect(),
    }
}
