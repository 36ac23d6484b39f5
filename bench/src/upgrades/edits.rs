//! A case's `edits.json`: changes that a developer might make to its client.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::case::Case;
use crate::lab::Lab;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub struct Edits {
    /// A release whose upgrade to the case's old one is harmless. A control needs none.
    pub earlier: Option<String>,
    pub edits: BTreeMap<String, Edit>,
}

/// Pairs of a text and what replaces it.
#[derive(Deserialize)]
pub struct Edit(Vec<(String, String)>);

impl Edits {
    pub fn of(case: &Case) -> Result<Edits> {
        let file = case.folder.join("edits.json");
        Ok(if file.exists() { serde_json::from_slice(&fs::read(file)?)? } else { Edits::default() })
    }
}

impl Edit {
    /// Replaces the client's classes in `lab`.
    pub fn compile(&self, case: &Case, lab: &Lab) -> Result<()> {
        let mut source = fs::read_to_string(case.source())?;
        for (text, replacement) in &self.0 {
            ensure!(source.matches(text).count() == 1, "the client must have `{text}` exactly once");
            source = source.replace(text, replacement);
        }
        fs::write(lab.path("Client.java"), source)?;
        fs::remove_dir_all(lab.path("classes"))?;
        lab.compile(&lab.path("Client.java"), &case.jars(&case.old)?)
    }
}
