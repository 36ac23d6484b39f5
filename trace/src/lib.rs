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
mod method;
mod open_calls;
mod paths;
mod reads;
mod repeats;
mod run;
mod scenario;
mod shape;
mod signature;
mod value;
mod value_decoder;
mod value_store;
mod wire;

pub use decoder::Decoder;
pub use definitions::{
    Definition, Definitions, Lingering, MethodId, Note, RoutineId, ScenarioId, ShapeId, SiteId, Treatment, WatchedClass,
};
pub use event::{Call, Ending, Observer, Outcome};
pub use known::Known;
pub use method::{Method, MethodKind, Parameter, Site, lasting_name};
pub use paths::{CODE_BITS, Fork, ForkCode, MAX_FORKS, PathStep, Predicate, Routine, Turn};
pub use reads::Reads;
pub use repeats::Repeats;
pub use run::{Run, Verdict};
pub use scenario::{Conclusion, Tally, Test};
pub use shape::{Inspector, Layout, Owner, Primitive, Shape, java_type};
pub use value::{Collection, CollectionKind, Data, Identity, Object, Slots, Text, Value};
pub use value_store::ValueStore;
pub use wire::{Corrupt, WIPED};
