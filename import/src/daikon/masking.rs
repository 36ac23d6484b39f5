//! Keeps a trace's secrets out of models and reports, by the rules that the agent follows.

use precedent_trace::Method;

use super::routine::descriptor;
use super::tree::Node;
use precedent_secrets::{Names, Secrets, Verdict};

/// No secret is known by its form in a shorter text that lacks the signs of an assignment or a URL.
const SHORTEST_BARE_FORM: usize = 20;

pub struct TextFilter<'a> {
    secrets: &'a Secrets,
    knows_values: bool,
}

impl<'a> TextFilter<'a> {
    pub fn new(secrets: &'a Secrets) -> TextFilter<'a> {
        TextFilter { secrets, knows_values: false }
    }

    #[inline]
    pub fn is_secret(&self, text: &str) -> bool {
        let may_have_form = text.len() >= SHORTEST_BARE_FORM || text.bytes().any(|byte| b"=:>".contains(&byte));
        (self.knows_values || may_have_form) && self.secrets.verdict(text) == Verdict::Secret
    }

    /// The text stood under a secret's name.
    pub fn learn(&mut self, text: &str) {
        self.secrets.learn(text);
        self.knows_values = true;
    }
}

/// Marks the nodes that a name gives away.
pub fn mark(node: &mut Node, name: &str, names: &Names) {
    // A static's name begins with its class, which may well be a `TokenStore`.
    let name = name.rsplit('.').next().unwrap_or(name);
    node.is_secret = names.hide(name, &descriptor(&node.declared_type));
    node.members.iter_mut().for_each(|(name, member)| mark(member, name, names));
    [&mut node.elements, &mut node.keys, &mut node.values].into_iter().flatten().for_each(|part| mark(part, "", names));
}

/// The result of `getToken()` and the argument of `setPassword(value)` go by their method's name.
pub fn mark_by_method(node: &mut Node, method: &Method, names: &Names) {
    let is_text = ["java.lang.String", "char[]", "byte[]", "char*"].contains(&node.declared_type.as_str());
    node.is_secret |= is_text && names.mention_secret(&method.name);
}
