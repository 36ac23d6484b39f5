//! One file for each verb.

pub mod agent;
pub mod check;
pub mod learn;
pub mod record;
pub mod show;
