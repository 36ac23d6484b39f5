//! kBehavior and AVA, through their public interface.

mod everyday;
mod extensions;
mod models;
mod paper;
mod program;
mod properties;
mod scale;
mod table_one;
