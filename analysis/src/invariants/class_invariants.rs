//! What is true of an object whenever one of its methods is entered or left.

use super::ValueModel;
use super::case::Case;
use super::claim::{Claim, Fact};
use super::confidence::HITS;
use super::inference::{Stance, claims_of, stance};
use super::variable::{Root, Variable};
use super::witnesses::Witnesses;

/// Claims about the receiver at entry, each with whether it is enforced.
#[derive(Default)]
pub(crate) struct ClassInvariants(Vec<(Claim, bool)>);

impl ClassInvariants {
    /// From the methods and constructors of one class that have a receiver.
    pub fn of<'a>(methods: impl Iterator<Item = &'a ValueModel>) -> ClassInvariants {
        let returned: Vec<Witnesses> =
            methods.filter_map(|method| method.witnesses(|case| matches!(case, Case::Returned(..)))).collect();
        let mut candidates: Vec<(Claim, bool)> = Vec::new();
        for (claim, is_enforced) in returned.iter().flat_map(|witnesses| claims_of(witnesses, 1)) {
            let at_exit = claim.variables[0].at_exit;
            if claim.variables.iter().all(|variable| {
                variable.root == Root::Slot(0) && variable.at_exit == at_exit && variable.subscript.is_none()
            }) {
                let claim = at(&claim, false);
                match candidates.iter_mut().find(|(known, _)| *known == claim) {
                    Some((_, known_is_enforced)) => *known_is_enforced |= is_enforced,
                    None => candidates.push((claim, is_enforced)),
                }
            }
        }
        let always_holds = |claim: &Claim| {
            let mut stances = [false, true]
                .into_iter()
                .flat_map(|at_exit| returned.iter().map(move |witnesses| stance(witnesses, &at(claim, at_exit))));
            stances.all(|stance| matches!(stance, Stance::Always | Stance::Silent))
        };
        let is_shared = |claim: &Claim| {
            let has_it = |witnesses: &&Witnesses| {
                witnesses.calls >= HITS && witnesses.position(&claim.variables[0].at(true)).is_some()
            };
            returned.iter().filter(has_it).count() > 1
        };
        candidates.retain(|(claim, _)| is_shared(claim) && always_holds(claim));
        for (claim, is_enforced) in &mut candidates {
            *is_enforced &= returned
                .iter()
                .all(|witnesses| claim.variables.iter().all(|variable| witnesses.is_fairly_sampled(variable)));
        }
        ClassInvariants(candidates)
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
