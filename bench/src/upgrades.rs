//! Learns a client on a library's old release, then checks it on the old and on the new.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::lab::{Lab, fetch_jars};

pub fn run(cases: &Path) -> Result<()> {
    let mut folders: Vec<_> = fs::read_dir(cases)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    folders.sort();
    println!("{:<32}{:>6}{:>8}{:>10}  culprit's rank", "case", "runs", "rerun", "upgraded");
    for folder in folders.iter().filter(|folder| folder.join("case.json").exists()) {
        study(folder).with_context(|| folder.display().to_string())?;
    }
    Ok(())
}

fn study(folder: &Path) -> Result<()> {
    let case: Value = serde_json::from_slice(&fs::read(folder.join("case.json"))?)?;
    let text = |key: &str| case[key].as_str().with_context(|| format!("case.json has no {key}"));
    let list = |key: &str| case[key].as_array().into_iter().flatten().filter_map(Value::as_str).collect::<Vec<_>>();
    let class_path = |release: &str| {
        let library = format!("{}:{}", text("artifact")?, text(release)?);
        anyhow::Ok(fetch_jars(&[&[library.as_str()][..], &list("also")].concat())? + ":classes")
    };
    let (old, new) = (class_path("old")?, class_path("new")?);
    let lab = Lab::on_jdk(17)?;
    lab.compile(&folder.join("Client.java"), &old)?;
    let findings = |class_path: &str| lab.findings(&["-cp", class_path, "Client"]);
    for runs in 1..=2 {
        lab.precedent(&["learn", "--component", text("component")?], &["-cp", &old, "Client"])?.succeeded()?;
        let (rerun, upgraded) = (findings(&old)?, findings(&new)?);
        let culprits = list("culprits");
        let rank =
            match upgraded.iter().position(|finding| culprits.iter().any(|culprit| finding["method"] == *culprit)) {
                Some(index) => (index + 1).to_string(),
                None if culprits.is_empty() => "control".to_owned(),
                None => "missed".to_owned(),
            };
        let name = folder.file_name().unwrap_or_default().display().to_string();
        println!("{name:<32}{runs:>6}{:>8}{:>10}  {rank}", rerun.len(), upgraded.len());
        let false_alarms = rerun.iter().chain(upgraded.iter().filter(|_| culprits.is_empty()));
        false_alarms.for_each(|finding| println!("    {}: {}", finding["summary"], finding["expected"]));
    }
    Ok(())
}
