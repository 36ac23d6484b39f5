//! An automaton as a drawing, and on it the path of a sequence that left it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use precedent_analysis::automata::{START, StateId};
use precedent_analysis::order::{Explanation, Picture};

use super::drawing::{Drawing, Form, Sketch, Vertex};
use crate::formats::automata::{Edge, Graph, title};

const MAX_STATES: usize = 40;
const MAX_EDGES: usize = 160;
/// Of a larger automaton, so many steps are drawn before a departure, and so many ways on from it.
const SHOWN_STEPS: usize = 6;

/// `None` if it is too large to read.
pub fn whole(picture: &Picture<'_>) -> Option<Drawing> {
    let graph = Graph::of(picture);
    is_small(&graph)
        .then(|| sketch(&graph, (0..graph.edges.len()).map(|edge| (edge, "")).collect(), None).0)?
        .draw(title(picture.subject))
}

/// `None` if the path is not in the picture, as after an earlier departure in a short sequence.
pub fn with_departure(picture: &Picture<'_>, explanation: &Explanation) -> Option<Drawing> {
    let (graph, lead) = (Graph::of(picture), &explanation.lead);
    let differing = explanation.alignment.iter().skip_while(|(expected, observed)| expected == observed);
    let expected: Vec<String> =
        differing.clone().take_while(|(old, new)| old != new).filter_map(|(old, _)| old.clone()).collect();
    let from_start =
        (lead.len() == explanation.lead_length).then(|| follow(&graph, [START], lead, &expected)).flatten();
    let (start, taken, missed) = from_start.or_else(|| {
        (0..lead.len()).find_map(|first| follow(&graph, 0..graph.finals.len(), &lead[first..], &expected))
    })?;
    let stop = taken.last().map_or(start, |&edge| graph.edges[edge].to);

    let is_whole = is_small(&graph);
    let others = (0..graph.edges.len()).filter(|&edge| is_whole || graph.edges[edge].from == stop);
    let mut shown: BTreeMap<_, _> =
        others.take(if is_whole { MAX_EDGES } else { SHOWN_STEPS }).map(|edge| (edge, "")).collect();
    let most = if is_whole { usize::MAX } else { SHOWN_STEPS };
    shown.extend(taken.iter().rev().take(most).map(|&edge| (edge, "taken")));
    shown.extend(missed.iter().take(most).map(|&edge| (edge, "missed")));
    let (mut sketch, vertices) = sketch(&graph, shown, Some(stop));
    let instead = differing.filter_map(|(_, observed)| observed.clone()).next();
    let label = if instead.is_some() { "no precedent" } else { "ended" }.to_owned();
    let outside = sketch.add(Vertex { form: Form::Box, label, class: "departure", link: None });
    sketch.connect(vertices[&stop], outside, "departure", instead);
    sketch.draw(title(picture.subject))
}

fn is_small(graph: &Graph<'_>) -> bool {
    graph.finals.len() <= MAX_STATES && graph.edges.len() <= MAX_EDGES
}

/// The start and the edges of a walk along `lead`, and the edges on from there along as much of `expected` as can be.
fn follow(
    graph: &Graph<'_>,
    starts: impl IntoIterator<Item = StateId>,
    lead: &[String],
    expected: &[String],
) -> Option<(StateId, Vec<usize>, Vec<usize>)> {
    let events: Vec<&String> = lead.iter().chain(expected).collect();
    let mut leaving = vec![Vec::new(); graph.finals.len()];
    graph.edges.iter().enumerate().for_each(|(index, edge)| leaving[edge.from].push(index));
    // For each count of events and state, the place and the edge from which it was first reached.
    let mut reached: BTreeMap<(usize, StateId), Option<(usize, usize)>> =
        starts.into_iter().map(|state| ((0, state), None)).collect();
    let mut pending: VecDeque<_> = reached.keys().copied().collect();
    let mut farthest = *pending.front()?;
    while let Some((done, state)) = pending.pop_front() {
        farthest = if done > farthest.0 { (done, state) } else { farthest };
        for &index in &leaving[state] {
            let Edge { event, to, .. } = graph.edges[index];
            let next = (done + usize::from(event.is_some()), to);
            if event.is_none_or(|label| events.get(done).is_some_and(|event| is_labelled(event, label)))
                && !reached.contains_key(&next)
            {
                reached.insert(next, Some((done, index)));
                pending.push_back(next);
            }
        }
    }
    (farthest.0 >= lead.len()).then_some(())?;
    let (mut place, mut taken, mut missed) = (farthest, Vec::new(), Vec::new());
    while let Some((done, index)) = reached[&place] {
        if done < lead.len() { &mut taken } else { &mut missed }.insert(0, index);
        place = (done, graph.edges[index].from);
    }
    Some((place.1, taken, missed))
}

/// An object's events have its class before their label.
fn is_labelled(event: &str, label: &str) -> bool {
    event.strip_suffix(label).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Of some edges with their CSS classes, and the state at which a walk stopped. Also gives each state's vertex.
fn sketch(
    graph: &Graph<'_>,
    edges: BTreeMap<usize, &'static str>,
    stop: Option<StateId>,
) -> (Sketch, BTreeMap<StateId, usize>) {
    let ends = |edge: &usize| [graph.edges[*edge].from, graph.edges[*edge].to];
    let visited: BTreeSet<StateId> =
        edges.iter().filter(|(_, class)| **class == "taken").flat_map(|(edge, _)| ends(edge)).chain(stop).collect();
    let (mut sketch, mut vertices) = (Sketch::default(), BTreeMap::new());
    for state in edges.keys().flat_map(ends).chain(stop.or(Some(START))).collect::<BTreeSet<_>>() {
        let form = if graph.finals[state] { Form::DoubleCircle } else { Form::Circle };
        let class = if visited.contains(&state) { "taken" } else { "" };
        let start = (state == START)
            .then(|| sketch.add(Vertex { form: Form::Dot, label: String::new(), class: "start", link: None }));
        let vertex = sketch.add(Vertex { form, label: state.to_string(), class, link: None });
        start.into_iter().for_each(|start| sketch.connect(start, vertex, class, None));
        vertices.insert(state, vertex);
    }
    for (edge, class) in edges.into_iter().map(|(index, class)| (&graph.edges[index], class)) {
        sketch.connect(vertices[&edge.from], vertices[&edge.to], class, Some(edge.label()));
    }
    (sketch, vertices)
}
