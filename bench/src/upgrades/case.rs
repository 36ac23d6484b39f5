//! A folder with a client, and a description of two releases of the library that it uses.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::client::{CLIENT_JDK, Checked, Launch};
use crate::lab::{Lab, fetch_jars};

#[derive(Deserialize)]
pub struct Case {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub folder: PathBuf,
    pub old: String,
    pub new: String,
    artifact: String,
    also: Vec<String>,
    component: String,
    /// Any of these methods is a right answer.
    culprits: Vec<String>,
}

impl Case {
    /// Those whose names contain one of `names`, or all if there are none.
    pub fn selected(cases: &Path, names: &[&str]) -> Result<Vec<Case>> {
        let mut selected = Vec::new();
        for entry in fs::read_dir(cases)? {
            let folder = entry?.path();
            let name = folder.file_name().unwrap_or_default().display().to_string();
            let description = folder.join("case.json");
            if description.exists() && (names.is_empty() || names.iter().any(|part| name.contains(part))) {
                let case = serde_json::from_slice(&fs::read(description)?).with_context(|| name.clone())?;
                selected.push(Case { name, folder, ..case });
            }
        }
        ensure!(!selected.is_empty(), "no case in {} matches", cases.display());
        selected.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(selected)
    }

    pub fn is_control(&self) -> bool {
        self.culprits.is_empty()
    }

    pub fn source(&self) -> PathBuf {
        self.folder.join("Client.java")
    }

    pub fn jars(&self, release: &str) -> Result<String> {
        fetch_jars(&[&[format!("{}:{release}", self.artifact)][..], &self.also].concat())
    }

    /// A lab with the compiled client, and its model on `release`.
    pub fn learn(&self, release: &str) -> Result<Lab> {
        let lab = Lab::on_jdk(CLIENT_JDK)?;
        lab.compile(&self.source(), &self.jars(release)?)?;
        self.launch(release)?.learn(&lab, &self.component)?;
        Ok(lab)
    }

    pub fn check(&self, lab: &Lab, release: &str) -> Result<Checked> {
        self.launch(release)?.check(lab)
    }

    /// Of the first finding at a culprit, counted from 1.
    pub fn rank_of_culprit(&self, checked: &Checked) -> Option<usize> {
        let at_culprit = |finding: &serde_json::Value| self.culprits.iter().any(|name| finding["method"] == **name);
        checked.findings.iter().position(at_culprit).map(|index| index + 1)
    }

    pub fn launch(&self, release: &str) -> Result<Launch> {
        Ok(Launch::new(&self.jars(release)?, &["Client"]))
    }
}
