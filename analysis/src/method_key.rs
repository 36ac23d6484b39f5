//! How a model names a method, so that it outlives a new version of the code.

use std::fmt;

use precedent_trace::{Method, Routine, java_type};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MethodKey {
    /// The declaring class, dotted.
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

impl From<&Method> for MethodKey {
    fn from(method: &Method) -> MethodKey {
        MethodKey { class: method.class.clone(), name: method.name.clone(), descriptor: method.descriptor.clone() }
    }
}

impl From<&Routine> for MethodKey {
    fn from(routine: &Routine) -> MethodKey {
        MethodKey { class: routine.class.clone(), name: routine.name.clone(), descriptor: routine.descriptor.clone() }
    }
}

impl MethodKey {
    /// `org.json.JSONObject.get(String)`
    pub fn with_parameters(&self) -> String {
        format!("{self}({})", self.parameter_types().join(", "))
    }

    /// Simple names, as Java spells them.
    pub(crate) fn result_type(&self) -> String {
        simple_name(&java_type(self.descriptor.rsplit(')').next().unwrap_or_default())).to_owned()
    }

    pub(crate) fn parameter_types(&self) -> Vec<String> {
        let mut rest = self.descriptor.trim_start_matches('(').split(')').next().unwrap_or_default();
        let mut types = Vec::new();
        while let Some(element) = rest.find(|letter| letter != '[') {
            let last =
                if rest[element..].starts_with('L') { rest.find(';').unwrap_or(rest.len() - 1) } else { element };
            let Some((parameter, others)) = rest.split_at_checked(last + 1) else { break };
            types.push(simple_name(&java_type(parameter)).to_owned());
            rest = others;
        }
        types
    }
}

/// `org.json.XML.toJSONObject`
impl fmt::Display for MethodKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.class, self.name)
    }
}

pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
