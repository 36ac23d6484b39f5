//! Builds the agent for the binary to embed, since `cargo install` installs no library.

use std::env::{self, var};
use std::path::PathBuf;
use std::process::{Command, exit};

const AGENT_SOURCES: &[&str] = &[
    "agent",
    "analysis",
    "bytecode",
    "java-shim",
    "options",
    "os",
    "secrets",
    "store",
    "trace",
    "Cargo.toml",
    "Cargo.lock",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    AGENT_SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed=../{source}"));
    let (target, profile) = (var("TARGET")?, var("PROFILE")?);
    // Cargo holds the lock on its own target directory. This one stands beside the build scripts' folders, so that
    // `build`, `test` and `clippy` share it.
    let directory = PathBuf::from(var("OUT_DIR")?).ancestors().nth(2).ok_or("OUT_DIR is too short")?.join("agent");
    let mut cargo = Command::new(var("CARGO")?);
    cargo.args(["build", "--locked", "--package", "precedent-agent", "--target", &target, "--target-dir"]);
    cargo.arg(&directory).args((profile == "release").then_some("--release"));
    // Under `cargo clippy`, these would lint the agent a second time.
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER").env_remove("CLIPPY_ARGS");
    if !cargo.status()?.success() {
        exit(1);
    }
    let name = format!("{}precedent_agent{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
    let library = directory.join(target).join(profile).join(name);
    println!("cargo::rustc-env=AGENT_LIBRARY={}", library.display());
    println!("cargo::rustc-env=AGENT_HASH={:016x}", xxhash_rust::xxh3::xxh3_64(&std::fs::read(library)?));
    Ok(())
}
