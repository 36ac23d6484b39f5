//! The event vocabulary, and the formats in which events travel and are stored.
//!
//! The shim writes events into [`chunk`]s. A [`Decoder`] turns chunks into calls on an [`Observer`], whether they come
//! straight from memory or from a trace [`file`].

#![forbid(unsafe_code)]

pub mod chunk;
mod decoder;
mod definitions;
mod event;
pub mod file;
mod form;
mod known;
pub mod log;
mod open_calls;
mod paths;
mod reads;
mod repeats;
mod run;
mod scenario;
mod signature;
mod value;
mod value_decoder;
mod value_store;
mod wire;

pub use decoder::Decoder;
pub use definitions::{
    Definition, Definitions, Inspector, Layout, Lingering, Method, MethodId, MethodKind, Note, Owner, Parameter,
    Primitive, RoutineId, ScenarioId, Shape, ShapeId, Site, SiteId, Treatment, WatchedClass, java_type, lasting_name,
};
pub use event::{Call, Ending, Observer, Outcome};
pub use known::Known;
pub use paths::{CODE_BITS, Fork, ForkCode, MAX_FORKS, PathStep, Predicate, Routine, Turn};
pub use reads::Reads;
pub use repeats::Repeats;
pub use run::{Run, Verdict};
pub use scenario::{Conclusion, Tally, Test};
pub use value::{Collection, CollectionKind, Data, Identity, Object, Slots, Text, Value};
pub use value_store::ValueStore;
pub use wire::{Corrupt, WIPED};
