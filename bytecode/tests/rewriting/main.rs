//! Rewrites classes and runs them on the JDK that is on the `PATH`.

mod behaviour;
mod corpus;
mod facts;
mod getters;
mod handmade;
mod idioms;
mod jvm;
mod limits;
mod malformed;
mod survey;
mod tables;
mod tracing;
mod verifier;
