//! Benchmarks and long studies. `bench/run` builds and starts this, and `docs/benchmarks.md` has the figures.

mod lab;
mod overhead;
mod upgrades;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "bench/run STUDY, which is one of:
  overhead        nanoseconds added per call, beside JFR method tracing
  upgrades DIR    real library upgrades: each folder in DIR has a Client.java and a case.json";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["overhead"] => overhead::run(),
        ["upgrades", cases] => upgrades::run(Path::new(cases)),
        _ => bail!(USAGE),
    }
}
