//! Black-box tests: the real binary, the real agent and real JVMs. The Java targets are in `java/`, by the release
//! that they need.

mod accepting;
mod bad_input;
mod bare_agent;
mod borders;
mod build_tools;
mod commands;
mod contracts;
mod daikon;
mod demo;
mod diagnose;
mod field;
mod flattening;
mod getters;
mod guards;
mod harness;
mod host;
mod ignoring;
mod inputs;
mod jdk_values;
mod learning;
mod logs;
mod manual;
mod merging;
mod order;
mod pages;
mod paths;
mod plug_ins;
mod remembered;
mod reports;
mod reuse;
mod scenarios;
mod secrets;
mod sequences;
mod surroundings;
mod traces;
