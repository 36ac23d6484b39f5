//! What a method's name and signature suggest that it does to its objects. A wrong "changes" only costs comparisons.

use std::sync::Arc;

use precedent_trace::{Method, MethodKind};

use super::tree::digest;
use crate::learner::is_modelled;
use crate::method_key::simple_name;

const CHANGING: &str = "accumulate add advance append attach clear close compute consume decrement delete dequeue detach \
                        drain enqueue execute fill flush increment insert load merge move next offer poll pop prepend \
                        push put read register remove replace reset retain run save seek set shift skip sort store take \
                        update write";
const WRITING: &str = "append print println write";
/// With arguments and a product, such a method changes no more of its receiver than caches.
const TRANSFORMING: &str = "convert decode deserialize encode format from load parse read render serialize to write";
const CONFIGURING: &str = "add clear configure disable enable init install register remove reset set unregister use";
const PRODUCING: &str = "build builder clone copy create decode deep from make new of open parse read to value with";
const VIEWING: &str = "add append as at child element entry find first get insert item iterator last list lookup next node \
                       opt parent path peek prepend put require select sub";
/// How often a component calls these back depends on hashes, on its algorithms and on reflection's order.
const QUERIES: &str = "compare equals get hash is load to";

#[derive(Clone)]
pub(super) struct Habits {
    pub role: Role,
    /// `Cart.add`, for a reader of the model.
    pub name: Arc<str>,
    /// Of its name and parameters. Which class declares an instance method may change, as when an override is added.
    pub hash: u64,
    pub changes_receiver: bool,
    /// Its name says that it changes something, which an immutable class does by returning a new object.
    pub sounds_changing: bool,
    pub transforms: bool,
    /// It puts its arguments out.
    pub writes: bool,
    /// A static method that sets something up for later calls.
    pub configures: bool,
    /// Its result is a new thing, and not a view of its receiver.
    pub produces: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Remembered,
    Callback,
    /// A callback whose occurrence says nothing.
    Query,
    Ignored,
}

impl Habits {
    pub fn of(method: &Method) -> Habits {
        let verb = method.name.split(|letter: char| !letter.is_ascii_lowercase()).next().unwrap_or_default();
        let is_among = |verbs: &str| verbs.split(' ').any(|known| known == verb);
        let is_query = is_among(QUERIES)
            && method.result != "V"
            && (method.parameters.is_empty() || verb != "get" && verb != "to");
        let role = match method.kind {
            MethodKind::Initializer => Role::Ignored,
            _ if method.component.is_none() => {
                if is_query {
                    Role::Query
                } else {
                    Role::Callback
                }
            }
            // A hash code may rest on identities, and the contract promises no value.
            _ if !is_modelled(method) || !method.has_values || method.name == "hashCode" => Role::Ignored,
            _ => Role::Remembered,
        };
        let class = (method.kind != MethodKind::Instance).then_some(&method.class);
        Habits {
            role,
            name: format!("{}.{}", simple_name(&method.class), method.lasting_name()).into(),
            hash: digest((class, method.lasting_name(), method.descriptor.split(')').next())),
            changes_receiver: method.may_write,
            sounds_changing: is_among(CHANGING),
            transforms: is_among(TRANSFORMING) && method.parameters.iter().any(|each| each.descriptor.starts_with('L')),
            writes: is_among(WRITING) && !method.parameters.is_empty(),
            configures: method.kind == MethodKind::Static && method.result == "V" && is_among(CONFIGURING),
            produces: method.kind != MethodKind::Instance
                || is_among(PRODUCING)
                || !is_among(VIEWING) && !method.parameters.is_empty(),
        }
    }
}
