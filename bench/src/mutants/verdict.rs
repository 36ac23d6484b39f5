//! What a mutant does to a client, found without the agent and kept beside the mutant.

use std::fs;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Subject;
use super::sample::Mutant;
use crate::cut_off::java_unless_it_hangs;
use crate::lab::{Lab, kept_in};

#[derive(Serialize, Deserialize)]
pub enum Verdict {
    Hangs,
    ChangesNothing,
    Changes(BorderCalls),
}

/// Those that ran the mutated instruction, each as `CLASS.METHOD:LINE` with the caller's line.
#[derive(Serialize, Deserialize)]
pub struct BorderCalls(pub Vec<String>);

impl Verdict {
    pub fn of(mutant: &Mutant, subject: &Subject, lab: &Lab) -> Result<Verdict> {
        kept_in(&mutant.folder.join("verdict.json"), || Verdict::by_running(mutant, subject, lab))
    }

    fn by_running(mutant: &Mutant, subject: &Subject, lab: &Lab) -> Result<Verdict> {
        let launch = subject.client.as_learned(&mutant.mutated(&subject.jars));
        let Some(plain) = java_unless_it_hangs(lab, &launch.words())? else {
            return Ok(Verdict::Hangs);
        };
        let digest = plain.succeeded()?.stdout;
        if digest == subject.digest {
            return Ok(Verdict::ChangesNothing);
        }
        let marked = lab.java(&subject.client.as_learned(&mutant.marked(&subject.jars)).words())?.succeeded()?;
        ensure!(marked.stdout == digest, "the marker changed what the client receives");
        let reached = fs::read_to_string(lab.path("reached.txt"))?;
        Ok(Verdict::Changes(BorderCalls(reached.lines().map(str::to_owned).collect())))
    }
}

impl BorderCalls {
    pub fn include(&self, finding: &Value) -> bool {
        // A static initialiser is not called from any line.
        let initialiser = finding["method"].as_str().filter(|method| method.ends_with(".<clinit>"));
        self.0.contains(&place_of(finding))
            || initialiser.is_some_and(|own| self.0.iter().any(|call| call.starts_with(own)))
    }
}

pub fn place_of(finding: &Value) -> String {
    format!("{}:{}", finding["method"].as_str().unwrap_or_default(), finding["line"])
}
