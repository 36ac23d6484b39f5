//! Real programs must give the same results without the agent, under `learn` and under `check`.

mod comparison;
mod programs;

use anyhow::Result;

use crate::selection::run_selected;

pub const JACOCO_AGENT: &str = "org.jacoco:org.jacoco.agent:0.8.16:runtime";

type Host = fn() -> Result<()>;

const HOSTS: [(&str, Host); 8] = [
    ("guava", programs::guava),
    ("spring", programs::spring),
    ("felix", programs::felix),
    ("threads", programs::threads),
    ("jacoco", programs::jacoco),
    ("mockito", programs::mockito),
    ("kotlin", programs::kotlin),
    ("scala", programs::scala),
];

pub fn run(names: &[&str]) -> Result<()> {
    run_selected(&HOSTS, names, |_, host| host())
}
