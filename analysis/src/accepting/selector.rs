//! The ways to name findings: by id, by method, by class or by component.

use std::collections::BTreeSet;

use precedent_options::{Key, Options, Pattern, Scope};

use super::Deltas;
use crate::{Finding, Model};

const ID_DIGITS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Selector {
    pub text: String,
    patterns: Vec<Pattern>,
}

impl Selector {
    pub fn new(text: &str, model: &Model) -> Selector {
        let options = Options::from_pairs(model.scope.iter().filter(|(name, _)| name == Key::Component.spec().name));
        let components = options.and_then(|options| Scope::new(&options)).map_or(Vec::new(), |scope| scope.components);
        let named = components.into_iter().filter(|component| component.name == text);
        let patterns = named.map(|component| component.pattern).chain([Pattern::new(text)]).collect();
        Selector { text: text.to_owned(), patterns }
    }

    /// Whether it could be an id, or the start of one.
    pub fn is_hexadecimal(&self) -> bool {
        !self.text.is_empty() && self.text.bytes().all(|digit| digit.is_ascii_hexdigit())
    }

    pub fn is_whole_id(&self) -> bool {
        self.is_hexadecimal() && self.text.len() == ID_DIGITS
    }

    /// `name` is a class and a method, joined by a dot, or an event in a file.
    pub fn covers(&self, name: &str) -> bool {
        self.patterns.iter().any(|pattern| {
            let is_member = |(class, method)| pattern.covers(class, method);
            pattern.covers_class(name) || name.rsplit_once('.').is_some_and(is_member)
        })
    }

    /// Whether it has the finding's id, or covers its method.
    pub fn names(&self, finding: &Finding) -> bool {
        finding.id == self.text || !finding.method.is_empty() && self.covers(&finding.method)
    }

    pub fn touches(&self, finding: &Finding, deltas: &Deltas) -> bool {
        self.names(finding) || deltas.get(finding).is_some_and(|it| it.events.iter().any(|event| self.covers(event)))
    }

    /// Whether it covers a method or an event that was learned.
    pub fn is_in(&self, model: &Model) -> bool {
        names_in(model).iter().any(|name| self.covers(name))
    }

    /// The id or name that the user may have meant, as the end of a message.
    pub fn hint(&self, findings: &[&Finding], deltas: &Deltas, mut names: BTreeSet<String>) -> String {
        let deltas = findings.iter().filter_map(|finding| deltas.get(finding));
        names.extend(deltas.flat_map(|delta| delta.events.clone()));
        names.extend(findings.iter().map(|finding| finding.method.clone()).filter(|method| !method.is_empty()));
        let ids = findings.iter().map(|finding| finding.id.as_str());
        let names = names.iter().map(String::as_str).filter(|_| !self.is_hexadecimal());
        match precedent_options::nearest(&self.text, ids.chain(names)) {
            "" => String::new(),
            nearest => format!("; the nearest is '{nearest}'"),
        }
    }
}

/// Whether the finding is a departure from an order, and all its events are covered.
pub(super) fn consists_of(finding: &Finding, selectors: &[Selector], deltas: &Deltas) -> bool {
    let is_covered = |event: &String| selectors.iter().any(|selector| selector.covers(event));
    deltas.get(finding).is_some_and(|delta| !delta.events.is_empty() && delta.events.iter().all(is_covered))
}

/// Each finding, and then all that lies beneath it.
pub(super) fn flattened(findings: &[Finding]) -> Vec<&Finding> {
    findings.iter().flat_map(|finding| [finding].into_iter().chain(flattened(&finding.consequences))).collect()
}

pub(super) fn names_in(model: &Model) -> BTreeSet<String> {
    let sequences = model.methods.values().flat_map(|method| method.order.sequences());
    let callees = sequences.flat_map(|(sequence, _)| sequence).map(String::as_str);
    let events: BTreeSet<&str> = model.sequences.statements().flat_map(str::split_whitespace).chain(callees).collect();
    model.methods.keys().map(ToString::to_string).chain(events.into_iter().map(str::to_owned)).collect()
}
