//! What has happened to each of a component's objects, as a hash.
//!
//! An object's state is no key, since opaque objects all look alike. Its history is: the call that made it, and the later
//! calls that may have changed it or something that it holds.

use precedent_trace::{Identity, ScenarioId};
use rustc_hash::FxHashMap;

use super::capture::Sighting;
use super::doubts::Doubts;
use super::tree::digest;

const MAX_OBJECTS: usize = 400_000;
/// How many families one object's history takes in.
const MAX_REACH: usize = 48;

pub(super) type FamilyId = u32;

#[derive(Default)]
pub(super) struct Histories {
    objects: FxHashMap<u64, Member>,
    families: Vec<Family>,
}

/// An object, and those that it returned as views of itself.
struct Family {
    history: u64,
    holds: Vec<FamilyId>,
    doubts: Doubts,
    origin: Origin,
    was_changed: bool,
    /// Of a file: whether an object that was opened on it has been written to.
    is_written: Option<bool>,
}

struct Member {
    family: FamilyId,
    /// Tells it from the family's other members.
    path: u64,
    calls: u32,
    state: u64,
}

/// Where a call was made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Origin {
    pub scenario: ScenarioId,
    pub thread: u64,
}

/// An object as an input.
pub(super) struct Past {
    pub family: FamilyId,
    pub hash: u64,
    pub doubts: Doubts,
    /// Some of it lies in another scenario.
    pub is_foreign: bool,
    /// It holds a file whose content is part of the history.
    pub knows_its_file: bool,
}

/// What a call passes on to the objects that it makes or changes.
pub(super) struct Deed<'a> {
    pub hash: u64,
    pub doubts: Doubts,
    pub origin: Origin,
    pub inputs: &'a [FamilyId],
}

impl Histories {
    /// Adds the families that the history takes in to `reach`.
    pub fn past(&mut self, sighting: Sighting, origin: Origin, reach: &mut Vec<FamilyId>) -> Past {
        let Sighting { identity, state, is_opaque } = sighting;
        if !self.objects.contains_key(&identity.id) {
            // A constant, or a part of something else. Only its state can tell which.
            let deed = Deed { hash: state, doubts: Doubts::HIDDEN.when(is_opaque), origin, inputs: &[] };
            self.made(sighting, &deed, None);
        }
        let Some(member) = self.objects.get_mut(&identity.id) else {
            return Past {
                family: FamilyId::MAX,
                hash: 0,
                doubts: Doubts::UNTRACKED,
                is_foreign: false,
                knows_its_file: false,
            };
        };
        // It changed through a way that is not recorded, such as a list that it had given out.
        if std::mem::replace(&mut member.state, state) != state {
            member.path = digest((member.path, state));
        }
        let doubts = Doubts::UNTRACKED.when(identity.turn > member.calls);
        let mut past =
            Past { family: member.family, hash: member.path, doubts, is_foreign: false, knows_its_file: false };
        let first = reach.len();
        reach.push(member.family);
        for next in first.. {
            let Some(family) = reach.get(next).map(|&id| &self.families[id as usize]) else { break };
            past.hash = digest((past.hash, family.history));
            past.doubts |= family.doubts;
            past.is_foreign |= family.origin.scenario != origin.scenario;
            past.knows_its_file |= family.is_written == Some(true);
            for held in &family.holds {
                if reach.len() - first < MAX_REACH && !reach[first..].contains(held) {
                    reach.push(*held);
                }
            }
        }
        past
    }

    /// Counts a call on the object. If that is not followed further and may change it, its history is lost.
    #[inline]
    pub fn called(&mut self, identity: Identity, loses_track: bool) {
        if let Some(member) = self.objects.get_mut(&identity.id) {
            member.calls = member.calls.wrapping_add(1);
            self.families[member.family as usize].doubts |= Doubts::UNTRACKED.when(loses_track);
        }
    }

    /// For an object that a call ended with. A new one is a view of `parent`, or else begins a family.
    pub fn made(&mut self, sighting: Sighting, deed: &Deed<'_>, parent: Option<FamilyId>) -> Option<FamilyId> {
        if let Some(known) = self.objects.get(&sighting.identity.id) {
            return Some(known.family);
        } else if self.objects.len() >= MAX_OBJECTS {
            return None;
        }
        let family =
            parent.filter(|&parent| parent != FamilyId::MAX && deed.doubts == self.families[parent as usize].doubts);
        let family = family.unwrap_or_else(|| {
            let Deed { hash: history, doubts, origin, inputs } = *deed;
            let holds = inputs.iter().copied().filter(|&input| input != FamilyId::MAX).take(MAX_REACH).collect();
            self.families.push(Family {
                history,
                holds,
                doubts,
                origin,
                was_changed: false,
                is_written: sighting.is_a_file().then_some(false),
            });
            self.families.len() as FamilyId - 1
        });
        if let Some(parent) = parent.filter(|&parent| parent != family) {
            self.hold(parent, family);
        }
        self.objects.insert(sighting.identity.id, Member { family, path: deed.hash, calls: 0, state: sighting.state });
        Some(family)
    }

    pub fn changed(&mut self, id: FamilyId, deed: &Deed<'_>) {
        let Some(family) = self.families.get_mut(id as usize) else { return };
        family.history = digest((family.history, deed.hash));
        family.doubts |=
            deed.doubts.without(Doubts::DATED) | Doubts::UNTRACKED.when(family.origin.thread != deed.origin.thread);
        family.was_changed = true;
        deed.inputs.iter().for_each(|&input| self.hold(id, input));
    }

    /// Makes the family's history that of the files which it was opened on.
    pub fn wrote(&mut self, writer: FamilyId) {
        for held in self.families.get(writer as usize).map_or(Vec::new(), |family| family.holds.clone()) {
            if let Some(is_written) = &mut self.families[held as usize].is_written {
                *is_written = true;
                self.hold(held, writer);
            }
        }
    }

    /// The state in which a call left it.
    pub fn left(&mut self, sighting: Sighting) {
        self.objects.entry(sighting.identity.id).and_modify(|member| member.state = sighting.state);
    }

    /// Families are numbered in the order of their making.
    pub fn next_family(&self) -> FamilyId {
        self.families.len() as FamilyId
    }

    pub fn was_changed(&self, id: FamilyId) -> bool {
        self.families.get(id as usize).is_some_and(|family| family.was_changed)
    }

    /// Makes room, between scenarios. The objects that live on are then not compared.
    pub fn forget_if_crowded(&mut self) {
        if self.objects.len() > MAX_OBJECTS / 2 {
            *self = Histories::default();
        }
    }

    fn hold(&mut self, holder: FamilyId, held: FamilyId) {
        let Some(Family { holds, .. }) = self.families.get_mut(holder as usize) else { return };
        if held != holder && held != FamilyId::MAX && holds.len() < MAX_REACH && !holds.contains(&held) {
            holds.push(held);
        }
    }
}
