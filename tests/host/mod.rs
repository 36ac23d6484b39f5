//! The application behaves the same with and without the agent. `docs/host-safety.md` states what is tested here.

mod arguments;
mod disk;
mod exit;
mod jvm_options;
mod loaders;
mod memory;
mod other_agents;
mod rewriting;
mod threads;

/// The components of most targets.
const SCOPE: &str = "--include Meter --include Sink --include Extremes$P?ng";
