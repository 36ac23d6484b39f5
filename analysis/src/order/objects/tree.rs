//! The sequences of one class's objects as a tree, so that an object needs only the number of a node.

use rustc_hash::FxHashMap;

use crate::finding_log::Occurrence;
use crate::order::Step;
use crate::order::model::MAX_EVENTS;

pub(super) type NodeId = u32;

/// The empty sequence.
pub(super) const ROOT: NodeId = 0;

#[derive(Default)]
pub(super) struct Tree {
    /// A node's id is its index plus one.
    nodes: Vec<Node>,
    children: FxHashMap<(NodeId, Step), NodeId>,
    /// Where a call leads, once loops are cut.
    moves: FxHashMap<(NodeId, Step), NodeId>,
}

struct Node {
    parent: NodeId,
    step: Step,
    /// The call with which an object first came here.
    first: Occurrence,
}

impl Tree {
    /// `None` if the tree is full.
    #[inline]
    pub fn after(&mut self, node: NodeId, step: Step, occurrence: Occurrence) -> Option<NodeId> {
        self.moves.get(&(node, step)).copied().or_else(|| self.grow(node, step, occurrence))
    }

    pub fn path(&self, node: NodeId) -> Vec<(Step, Occurrence)> {
        let at = |node: NodeId| node.checked_sub(1).map(|index| &self.nodes[index as usize]);
        let upward = std::iter::successors(at(node), |node| at(node.parent));
        let mut path: Vec<_> = upward.map(|node| (node.step, node.first)).collect();
        path.reverse();
        path
    }

    pub fn steps(&self, node: NodeId) -> Vec<Step> {
        self.path(node).into_iter().map(|(step, _)| step).collect()
    }

    #[cold]
    fn grow(&mut self, from: NodeId, step: Step, first: Occurrence) -> Option<NodeId> {
        if self.nodes.len() > 2 * MAX_EVENTS {
            return None;
        }
        let mut steps = self.steps(from);
        step.append_to(&mut steps, 0);
        let reached = steps.into_iter().fold(ROOT, |parent, step| {
            *self.children.entry((parent, step)).or_insert_with(|| {
                self.nodes.push(Node { parent, step, first });
                self.nodes.len() as NodeId
            })
        });
        self.moves.insert((from, step), reached);
        Some(reached)
    }
}
