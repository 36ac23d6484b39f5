//! How a model names a method, so that it outlives a new version of the code.

use std::fmt;

use precedent_trace::Method;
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

/// `org.json.XML.toJSONObject`
impl fmt::Display for MethodKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.class, self.name)
    }
}

pub(crate) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
