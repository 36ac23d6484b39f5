//! Pages that are one file each, and need no network. The script only filters and moves about.

mod automaton;
mod components;
mod drawing;
mod findings;
mod model;

pub use findings::write_report;
pub use model::write_model;
