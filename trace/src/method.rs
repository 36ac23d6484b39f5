//! Watched methods, and the places that call them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Method {
    /// The declaring class, dotted.
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub kind: MethodKind,
    /// The component that a call to this method enters. `None` makes the call a callback out of a component.
    pub component: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The result's type, as a field descriptor, or `V`.
    pub result: String,
    /// Whether events carry values. If not, every slot reads as not captured.
    pub has_values: bool,
    pub has_secret_result: bool,
    /// A Kotlin `suspend` function. It is entered again, with null arguments, each time that it resumes.
    pub is_resumable: bool,
    /// Its code, or code of its class that it calls, may change its receiver.
    pub may_write: bool,
    /// How many of a lambda's first parameters are the variables that it captured.
    pub captured: u8,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The line of each return instruction, in code order.
    pub return_lines: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MethodKind {
    #[default]
    Static,
    Instance,
    /// Its receiver is captured only at a normal exit.
    Constructor,
    /// A static initialiser. It runs inside whichever call needs the class first, and is no part of that call.
    Initializer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// From the class file, or `arg0`, `arg1` and so on. It may change between versions; the position does not.
    pub name: String,
    /// A field descriptor, such as `I` or `Ljava/lang/String;`.
    pub descriptor: String,
    pub is_secret: bool,
}

/// A call instruction in own or test code. There are very many, so they share their strings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub class: Arc<str>,
    pub method: Arc<str>,
    pub file: Option<Arc<str>>,
    pub line: Option<u32>,
    /// The name of the method that the instruction names.
    pub callee: Arc<str>,
    /// It may run once for each element of a set or map.
    pub is_in_hash_order: bool,
    /// Its class is a component that a target has left without probes, so the enclosing call is not its caller.
    pub is_indirect: bool,
}

impl Method {
    /// Whether slot 0 of a call is `this`.
    pub fn has_receiver(&self) -> bool {
        matches!(self.kind, MethodKind::Instance | MethodKind::Constructor)
    }

    pub fn is_lambda(&self) -> bool {
        is_lambda(&self.name)
    }

    /// The compiler numbers lambdas through the class, so an edit elsewhere renumbers them.
    pub fn lasting_name(&self) -> &str {
        lasting_name(&self.name)
    }

    /// Whether its class is a component by itself, and not part of a library.
    #[inline]
    pub fn is_own_code(&self) -> bool {
        self.component.as_ref() == Some(&self.class)
    }

    /// The name of each slot of a call: `this` if there is one, then the parameters.
    pub fn slot_names(&self) -> impl Iterator<Item = &str> {
        let receiver = self.has_receiver().then_some("this");
        receiver.into_iter().chain(self.parameters.iter().map(|parameter| parameter.name.as_str()))
    }
}

/// As [`Method::lasting_name`].
pub fn lasting_name(name: &str) -> &str {
    if is_lambda(name) {
        name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('$')
    } else {
        name
    }
}

fn is_lambda(name: &str) -> bool {
    name.contains("lambda$")
}
