//! A map of the components, and which calls which.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use precedent_analysis::{Finding, Model, simple_name};
use precedent_options::{Options, Scope};

use super::drawing::{Drawing, Form, Sketch, Vertex};

const MAX_COMPONENTS: usize = 16;
const MAX_ARROWS: usize = 26;

pub struct Map {
    pub drawing: Drawing,
    /// How many components are not in it.
    pub left_out: usize,
}

#[derive(Default)]
struct Component {
    calls: u64,
    findings: usize,
    link: Option<String>,
}

/// The busiest components, or with findings those around them. `link_of` gives the anchor for a class.
pub fn map(model: &Model, findings: &[Finding], link_of: impl Fn(&str) -> Option<String>) -> Option<Map> {
    let scope = Options::from_pairs(&model.scope).and_then(|options| Scope::new(&options)).ok()?;
    let name_of = |class: &str| scope.library_of(class).unwrap_or(class).to_owned();
    let owner_of = |method: &str| method.rsplit_once('.').map(|(class, _)| name_of(class));
    let (mut components, mut arrows) = (BTreeMap::<String, Component>::new(), BTreeMap::<_, (u64, bool)>::new());
    for (key, method) in &model.methods {
        let name = name_of(&key.class);
        for (sequence, count) in method.order.sequences() {
            for callee in sequence.iter().filter_map(|event| owner_of(event)) {
                components.entry(callee.clone()).or_default();
                arrows.entry((name.clone(), callee)).or_default().0 += count;
            }
        }
        let component = components.entry(name).or_default();
        component.calls += method.calls;
        component.link = component.link.take().or_else(|| link_of(&key.class));
    }
    for (finding, name) in findings.iter().filter_map(|finding| Some((finding, owner_of(&finding.method)?))) {
        components.entry(name.clone()).or_default().findings += 1;
        if let Some(caller) = finding.place.caller.as_deref().and_then(owner_of) {
            components.entry(caller.clone()).or_default();
            arrows.entry((caller, name)).or_default().1 = true;
        }
    }
    arrows.retain(|(from, to), _| from != to);

    let has_findings = |name: &String| components[name].findings > 0;
    let near: BTreeSet<&String> = arrows
        .keys()
        .filter(|(from, to)| has_findings(from) || has_findings(to))
        .flat_map(|(from, to)| [from, to])
        .collect();
    let mut chosen: Vec<(&String, &Component)> = components.iter().collect();
    chosen.sort_by_key(|(name, component)| Reverse((component.findings, near.contains(name), component.calls)));
    chosen.truncate(MAX_COMPONENTS);
    let (mut sketch, mut vertices) = (Sketch::default(), BTreeMap::new());
    for &(name, Component { findings, link, .. }) in &chosen {
        let is_library = scope.components.iter().any(|component| component.name == *name);
        let label = if is_library { name } else { simple_name(name) };
        let (label, class) =
            if *findings > 0 { (format!("{label} · {findings}"), "departure") } else { (label.to_owned(), "") };
        vertices.insert(name, sketch.add(Vertex { form: Form::Box, label, class, link: link.clone() }));
    }
    let mut arrows: Vec<_> =
        arrows.iter().filter_map(|((from, to), it)| Some((*vertices.get(from)?, *vertices.get(to)?, *it))).collect();
    arrows.sort_by_key(|&(.., (calls, has_finding))| Reverse((has_finding, calls)));
    for (from, to, (_, has_finding)) in arrows.into_iter().take(MAX_ARROWS) {
        sketch.connect(from, to, if has_finding { "departure" } else { "" }, None);
    }
    (!chosen.is_empty()).then_some(())?;
    Some(Map {
        drawing: sketch.draw("components and their calls".to_owned())?,
        left_out: components.len() - chosen.len(),
    })
}
