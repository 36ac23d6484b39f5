//! One file for each verb.

pub mod accept;
pub mod agent;
pub mod check;
pub mod completions;
pub mod diagnose;
pub mod diff;
pub mod ignore;
pub mod learn;
pub mod man;
pub mod merge;
pub mod record;
pub mod show;
