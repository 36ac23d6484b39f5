//! One recorded call, from its inputs to its outcome and what it did to its objects.

use std::sync::Arc;

use precedent_trace::{Call, Data, Ending, MethodKind, Outcome, Value};

use super::capture::{Camera, Shot, Sighting};
use super::code::Code;
use super::doubts::Doubts;
use super::habits::Habits;
use super::histories::{Deed, FamilyId, Histories, Origin};
use super::transcript::{INPUT_PARTS, Record};
use super::tree::{Items, Tree, digest};

pub(super) const RETURN: &str = "return";
pub(super) const THREW: &str = "threw";
/// Each is a list of a name, a hash of the answer, and the arguments.
pub(super) const CALLBACKS: &str = "callbacks";

const MAX_CALLBACKS: usize = 256;
const KEY_BITS: u32 = 44;

pub(super) struct Tools<'model> {
    pub camera: Camera,
    pub code: Code<'model>,
    pub histories: Histories,
}

#[derive(Default)]
pub(super) struct OpenCall {
    pub nesting: usize,
    pub is_callback: bool,
    pub began: u64,
    /// Those that arise while it runs. They pass on to the calls around it.
    pub doubts: Doubts,
    /// The difference that a call inside it showed first.
    pub cause: Option<usize>,
    input_doubts: Doubts,
    knows_its_file: bool,
    arguments: Vec<Tree>,
    key: u64,
    input: [u16; INPUT_PARTS],
    /// Each object's slot and family.
    objects: Vec<(usize, FamilyId)>,
    reach: Vec<FamilyId>,
    first_new_family: FamilyId,
    callbacks: Vec<Tree>,
    /// Of what its callbacks answered and did. Of a callback, of what it did.
    answers: u64,
}

pub(super) struct Ended {
    pub record: Record,
    pub arguments: Vec<Tree>,
    /// Those that it was given, and then those that it made.
    pub families: Vec<FamilyId>,
    /// Those that it made or may have changed.
    pub written: Vec<FamilyId>,
    /// Those that the histories of its inputs take in.
    pub reach: Vec<FamilyId>,
    pub ran_rewritten_code: bool,
    pub cause: Option<usize>,
    /// How many calls had ended in the JVM when it began.
    pub began: u64,
}

impl Tools<'_> {
    pub fn shot<'a>(&'a mut self, call: &Call<'a>, is_input: bool) -> Shot<'a> {
        self.camera.shot(call.definitions, &self.code, is_input)
    }
}

impl OpenCall {
    pub fn of(call: &Call<'_>, habits: &Habits, settings: u64, tools: &mut Tools<'_>) -> OpenCall {
        let kind = call.definitions[call.method].kind;
        let first_new_family = tools.histories.next_family();
        let mut open = OpenCall { nesting: call.nesting, first_new_family, ..OpenCall::default() };
        let (mut key, mut leaves) = (digest((habits.hash, settings)), 0);
        for (slot, value) in call.entry.iter().enumerate() {
            if slot == 0 && kind == MethodKind::Constructor {
                open.arguments.push(Tree::Unknown);
                continue;
            }
            let mut shot = tools.shot(call, true);
            let tree = shot.take(value);
            let Shot { doubts, objects, unseen, .. } = shot;
            open.input_doubts |= doubts | Doubts::DATED.when(doubts.has(Doubts::CIRCUMSTANCE) && is_only_a_hole(&tree));
            key = digest((key, &tree, unseen));
            deal_out(&tree, &mut open.input, &mut leaves);
            for sighting in objects {
                let past = tools.histories.past(sighting, origin(call), &mut open.reach);
                key = digest((key, past.hash));
                open.input_doubts |= past.doubts;
                open.knows_its_file |= past.knows_its_file;
                open.objects.push((slot, past.family));
                if past.is_foreign {
                    deal_out(&Tree::Integer(past.hash as i64), &mut open.input, &mut leaves);
                }
                if slot == 0 && kind == MethodKind::Instance {
                    tools.histories.called(sighting.identity, false);
                }
            }
            open.arguments.push(tree);
        }
        OpenCall { key, ..open }
    }

    /// The objects that it is given stem from the call around it.
    pub fn of_callback(call: &Call<'_>, outer: &OpenCall, tools: &mut Tools<'_>) -> OpenCall {
        let method = &call.definitions[call.method];
        let given = call.entry.iter().skip(usize::from(method.has_receiver()) + usize::from(method.captured));
        let mut shot = tools.shot(call, true);
        let arguments = given.map(|value| shot.glance(value)).collect();
        let inputs: Vec<FamilyId> = outer.objects.iter().map(|(_, family)| *family).collect();
        for (index, sighting) in shot.objects.into_iter().enumerate() {
            let hash = digest((outer.key, outer.answers, outer.callbacks.len(), index));
            let doubts = outer.doubts.without(Doubts::REWRITTEN) | outer.input_doubts.without(Doubts::CALLER);
            tools.histories.made(sighting, &Deed { hash, doubts, origin: origin(call), inputs: &inputs }, None);
        }
        OpenCall { nesting: call.nesting, is_callback: true, arguments, ..OpenCall::default() }
    }

    pub fn has_room_for_callback(&self) -> bool {
        self.callbacks.len() < MAX_CALLBACKS
    }

    /// An object that this call reaches without having been given it, and that changes, is static state.
    pub fn meets(&mut self, inner: &OpenCall, histories: &Histories) {
        let is_static = |(_, family): &(usize, FamilyId)| {
            *family < self.first_new_family && !self.reach.contains(family) && histories.was_changed(*family)
        };
        if !self.is_callback && !self.has_callback_open(inner) && inner.objects.iter().any(is_static) {
            self.doubts |= Doubts::STATIC_VALUE;
        }
    }

    /// What a callback returns, and does to its arguments and to the component, is an input of the call around it.
    pub fn end_callback(self, call: &Call<'_>, ending: &Ending<'_>, outer: &mut OpenCall, tools: &mut Tools<'_>) {
        let method = &call.definitions[call.method];
        let mut shot = tools.shot(call, true);
        let answer = result_of(ending).map(|(name, value)| (name, shot.take(value)));
        let slots = call
            .entry
            .iter()
            .zip(ending.exit.iter())
            .skip(usize::from(method.has_receiver()) + usize::from(method.captured));
        let changed: Vec<Tree> =
            slots.filter(|(entry, exit)| !entry.is_stored_with(*exit)).map(|(_, exit)| shot.take(exit)).collect();
        let answer = digest((answer, changed, self.answers));
        outer.input_doubts |= shot.doubts;
        outer.doubts |= self.doubts;
        outer.answers = digest((outer.answers, answer));
        let name = Tree::Text(if method.is_lambda() { "lambda" } else { &*method.name }.into());
        outer.callbacks.push(Tree::list(
            [name, Tree::Integer((answer as u16).into())].into_iter().chain(self.arguments).collect(),
        ));
    }

    pub fn end(
        self,
        call: &Call<'_>,
        ending: &Ending<'_>,
        habits: &Habits,
        outer: Option<&mut OpenCall>,
        tools: &mut Tools<'_>,
    ) -> Ended {
        let mut outcome: Vec<(Arc<str>, Tree)> = Vec::new();
        let (mut changed_slots, mut left) = (Vec::new(), Vec::new());
        for (slot, (entry, exit)) in call.entry.iter().zip(ending.exit.iter()).enumerate() {
            if entry.is_stored_with(exit) || matches!(exit.data(), Data::NotCaptured) {
                continue;
            }
            let before = tools.shot(call, false).take(entry);
            let mut shot = tools.shot(call, false);
            let change = changes(&before, shot.take(exit));
            left.append(&mut shot.objects);
            changed_slots.extend(change.is_some().then_some(slot));
            outcome.extend(change.map(|change| (slot.to_string().into(), change)));
        }
        let (mut made, mut returns_receiver) = (Vec::new(), false);
        if let Some((name, value)) = result_of(ending) {
            returns_receiver = call.definitions[call.method].has_receiver()
                && identity(Some(value)).is_some_and(|id| Some(id) == identity(ending.exit.get(0)));
            let mut shot = tools.shot(call, returns_receiver);
            outcome.push((name.into(), shot.take(value)));
            made = shot.objects;
        }
        // A lambda that was called is known by its answers.
        let doubts = self.doubts | self.input_doubts.without(Doubts::CALLER.when(self.is_known_by_its_callbacks(call)));
        let doubts = doubts.without(Doubts::OUTSIDE.when(self.knows_its_file) | Doubts::REWRITTEN);
        let inputs: Vec<FamilyId> = self.objects.iter().map(|(_, family)| *family).collect();
        let deed = Deed { hash: digest((self.key, self.answers)), doubts, origin: origin(call), inputs: &inputs };
        let effect = Effect { changed_slots: &changed_slots, returns_receiver, made: &made, left: &left };
        let (mut families, mut written) = self.apply(call, habits, &effect, deed, &mut tools.histories);
        let has_changed_any = !written.is_empty();
        written.extend(families.iter().filter(|&&family| family >= self.first_new_family));
        families.splice(..0, inputs);
        if let Some(outer) = outer {
            outer.doubts |= self.doubts.when(!outer.is_callback);
            outer.answers = if outer.is_callback && has_changed_any {
                digest((outer.answers, habits.hash, self.input))
            } else {
                outer.answers
            };
        }
        outcome.extend((!self.callbacks.is_empty()).then(|| (CALLBACKS.into(), Tree::list(self.callbacks))));
        outcome.sort_by(|left, right| left.0.cmp(&right.0));
        let record = Record {
            position: 0,
            slot: 0,
            method: habits.name.clone(),
            key: Some(self.key >> (64 - KEY_BITS)),
            input: self.input.map(Some),
            doubts,
            is_confirmed: false,
            outcome: Tree::Members(outcome),
        };
        Ended {
            ran_rewritten_code: self.doubts.has(Doubts::REWRITTEN),
            written,
            reach: self.reach,
            record,
            arguments: self.arguments,
            families,
            cause: self.cause,
            began: self.began,
        }
    }

    /// Gives the families that the call made, and those that it changed.
    fn apply(
        &self,
        call: &Call<'_>,
        habits: &Habits,
        effect: &Effect<'_>,
        deed: Deed<'_>,
        histories: &mut Histories,
    ) -> (Vec<FamilyId>, Vec<FamilyId>) {
        let method = &call.definitions[call.method];
        let is_command = method.result == "V" && method.kind != MethodKind::Constructor || effect.returns_receiver;
        let makes_its_like = !effect.returns_receiver && precedent_trace::java_type(&method.result) == method.class;
        // One that writes into an argument, as a serialiser does, has done its work there.
        let fills_an_argument = effect.changed_slots.iter().any(|&slot| slot > 0);
        let has_product = fills_an_argument || !is_command && method.result.starts_with(['L', '[']);
        let changes_receiver = (habits.changes_receiver || habits.sounds_changing && !makes_its_like)
            && !(habits.transforms && has_product)
            || is_command && !fills_an_argument;
        let is_receiver = |slot: usize| slot == 0 && method.kind == MethodKind::Instance;
        let mut changed = Vec::new();
        for &(slot, family) in &self.objects {
            if effect.changed_slots.contains(&slot) || if is_receiver(slot) { changes_receiver } else { is_command } {
                histories.changed(family, &Deed { inputs: if is_receiver(slot) { deed.inputs } else { &[] }, ..deed });
                changed.push(family);
                if is_receiver(slot) && habits.writes {
                    histories.wrote(family);
                }
            }
        }
        let parent =
            self.objects.first().filter(|(slot, _)| is_receiver(*slot) && !habits.produces).map(|(_, family)| *family);
        let mut families = Vec::new();
        for (index, &sighting) in effect.left.iter().chain(effect.made).enumerate() {
            families.extend(histories.made(sighting, &Deed { hash: digest((deed.hash, index)), ..deed }, parent));
            histories.left(sighting);
        }
        (families, changed)
    }

    fn has_callback_open(&self, inner: &OpenCall) -> bool {
        inner.nesting > self.nesting + 1 && !self.callbacks.is_empty()
    }

    fn is_known_by_its_callbacks(&self, call: &Call<'_>) -> bool {
        let is_lambda =
            |value: &Value<'_>| value.shape().is_some_and(|shape| call.definitions[shape].class.contains("$$Lambda"));
        !self.callbacks.is_empty() && call.entry.iter().filter(is_lambda).count() == 1
    }
}

struct Effect<'a> {
    changed_slots: &'a [usize],
    returns_receiver: bool,
    made: &'a [Sighting],
    /// The objects in the slots that changed, the receiver of a constructor among them.
    left: &'a [Sighting],
}

fn origin(call: &Call<'_>) -> Origin {
    Origin { scenario: call.scenario, thread: call.thread }
}

fn result_of<'a>(ending: &Ending<'a>) -> Option<(&'static str, Value<'a>)> {
    match ending.outcome {
        Outcome::Returned { value, .. } => value.map(|value| (RETURN, value)),
        Outcome::Threw(exception) => Some((THREW, exception)),
        Outcome::Unfinished => None,
    }
}

fn identity(value: Option<Value<'_>>) -> Option<u64> {
    let Data::Object(object) = value?.data() else { return None };
    object.identity().map(|identity| identity.id)
}

/// Of an object, only the members that changed.
fn changes(before: &Tree, after: Tree) -> Option<Tree> {
    match after {
        _ if *before == after => None,
        Tree::Typed(class, mut value) => {
            if let Tree::Members(members) = &mut *value {
                members.retain(|(name, member)| before.member(name) != Some(member));
            }
            Some(Tree::Typed(class, value))
        }
        after => Some(after),
    }
}

fn deal_out(tree: &Tree, parts: &mut [u16; INPUT_PARTS], leaves: &mut usize) {
    let own = match tree {
        Tree::Typed(..) | Tree::Members(_) => None,
        Tree::Items(items) => (!Items::is_whole(items) || items.size == 0).then(|| digest((items.size, items.hash))),
        Tree::Unknown => None,
        leaf => Some(digest(leaf)),
    };
    if let Some(own) = own {
        let part = &mut parts[*leaves % INPUT_PARTS];
        *part = digest((*part, own)) as u16;
        *leaves += 1;
    }
    tree.children().for_each(|child| deal_out(child, parts, leaves));
}

/// As a `Date` or a path is, and a bean with a timestamp is not.
fn is_only_a_hole(tree: &Tree) -> bool {
    match tree {
        Tree::Typed(class, value) => class.starts_with("java.") || is_only_a_hole(value),
        Tree::Text(text) => text.chars().count() <= 8,
        other => *other == Tree::Unstable,
    }
}
