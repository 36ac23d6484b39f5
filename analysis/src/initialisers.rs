//! A static initialiser that throws. It is no call of the caller's, and has no model, but every use of its class then fails.

use precedent_trace::{Call, Ending, MethodKind, Note, Outcome, Treatment};

use crate::Model;
use crate::finding_log::Description;
use crate::method_key::simple_name;

/// What a model keeps of a component's initialiser that threw.
#[inline]
pub(crate) fn failure(call: &Call<'_>, ending: &Ending<'_>) -> Option<Note> {
    let Outcome::Threw(_) = ending.outcome else { return None };
    let method = &call.definitions[call.method];
    (method.kind == MethodKind::Initializer && method.component.is_some()).then(|| Note {
        class: method.class.clone(),
        treatment: Treatment::Unprobed("it threw".to_owned()),
        member: "<clinit>()V".to_owned(),
    })
}

#[inline]
pub(crate) fn objection(call: &Call<'_>, ending: &Ending<'_>, model: &Model) -> Option<Description> {
    let Outcome::Threw(exception) = ending.outcome else { return None };
    failure(call, ending).filter(|note| model.memory.has_seen(&note.class) && !model.notes.contains(note))?;
    let class = exception.shape().map_or("an exception", |shape| &call.definitions[shape].class);
    Some(Description {
        summary: format!("threw {}, so its class cannot be used", simple_name(class)),
        expected: "the class is initialised".to_owned(),
        observed: format!("threw {class}"),
    })
}
