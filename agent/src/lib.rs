//! The JVMTI agent. It rewrites watched classes as they load, tells the shim how to flatten objects, and runs the
//! analysis on a thread of its own.

mod agent;
mod assignment;
mod buffer;
mod classes;
mod entry_points;
mod evaluation;
mod gradle;
mod jvm;
mod launch;
mod output;
mod sampler;
mod scenarios;
mod shapes;
mod shim;
