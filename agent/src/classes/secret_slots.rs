//! Which arguments and results are secrets, by their own names and by their method's.

use precedent_trace::{Method, Primitive};

use super::plans::SECRET_PRIMITIVES;
use precedent_secrets::Names;

const TEXTS: &[&str] = &["Ljava/lang/String;", "Ljava/lang/CharSequence;", "Ljava/util/Optional;", "[C", "[B"];

/// The arguments of such a method say which secret is wanted.
const LOOK_UPS: &[&str] = &["get", "find", "load", "read", "fetch", "lookup", "create", "generate", "issue"];

pub fn mark(method: &mut Method, names: &Names) {
    for parameter in &mut method.parameters {
        parameter.is_secret = names.hide(&parameter.name, &parameter.descriptor);
    }
    if names.mention_secret(&method.name) && !method.is_lambda() {
        let can_be_it = |descriptor: &str| {
            (descriptor.len() == 1 || TEXTS.contains(&descriptor)) && names.hide(&method.name, descriptor)
        };
        method.has_secret_result = can_be_it(&method.result);
        // `setPassword(value)`; or `checkPassword(arg0, arg1)`, compiled without the names that would tell.
        let is_given = !LOOK_UPS.iter().any(|verb| method.name.starts_with(verb));
        let is_only = method.parameters.len() == 1;
        if let Some(last) = method.parameters.iter_mut().rfind(|parameter| can_be_it(&parameter.descriptor)) {
            last.is_secret |= is_given && (is_only || last.name.starts_with("arg"));
        }
    }
    let primitives =
        method.parameters.iter_mut().filter(|parameter| Primitive::from_descriptor(&parameter.descriptor).is_some());
    let mut sharing: Vec<_> = primitives.skip(SECRET_PRIMITIVES).collect();
    let is_any_secret = sharing.iter().any(|parameter| parameter.is_secret);
    sharing.iter_mut().for_each(|parameter| parameter.is_secret = is_any_secret);
}
