//! The JVM's verifier judges the JDK and real libraries, with every method and branch probed and every call marked.

#[path = "../../bytecode/tests/rewriting/corpus.rs"]
mod corpus;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use precedent_bytecode::{Class, insert_branch_probes};
use walkdir::WalkDir;

use crate::lab::{Finished, Lab, QUICK_START, fetch_jars, jar_of, project};
use crate::selection::run_selected;

const LIBRARIES: &str = include_str!("../verifier-jars.txt");
const MOST_SKIPPED_PERCENT: f64 = 0.1;

enum Subject<'a> {
    Jdk(u32),
    Library { probed: Vec<&'a str>, optional: Vec<&'a str> },
}

/// The class paths of the rewriter's own test tools.
struct Tools {
    drivers: String,
    probe: String,
}

pub fn run(names: &[&str]) -> Result<()> {
    let libraries = LIBRARIES.replace("\n ", " ");
    let mut subjects = vec![("jdk-8", Subject::Jdk(8)), ("jdk-17", Subject::Jdk(17)), ("jdk-25", Subject::Jdk(25))];
    for (name, artifacts) in libraries.lines().filter(|line| !line.starts_with('#')).filter_map(|l| l.split_once(' ')) {
        let (probed, optional) = artifacts.split_once('+').unwrap_or((artifacts, ""));
        let [probed, optional] = [probed, optional].map(|list| list.split_whitespace().collect());
        subjects.push((name, Subject::Library { probed, optional }));
    }
    let oldest = Lab::on_jdk(8)?;
    let tools = Tools::compile(&oldest)?;
    println!(
        "{:<12}{:>9}{:>9}{:>12}{:>9}{:>10}{:>9}",
        "", "classes", "verified", "not linked", "methods", "branches", "skipped"
    );
    run_selected(&subjects, names, |name, subject| match subject {
        Subject::Jdk(release) => jdk(name, *release, &tools),
        Subject::Library { probed, optional } => library(name, probed, optional, &tools),
    })
}

impl Tools {
    fn compile(lab: &Lab) -> Result<Tools> {
        let compile = |folder: &str, files: &[&str]| {
            fs::create_dir(lab.path(folder))?;
            let source = |file| project("bytecode/tests/java").join(folder).join(file).display().to_string();
            let sources: Vec<String> = files.iter().map(source).collect();
            let javac = lab.tool("javac");
            let words = [&javac, "-d", folder].into_iter().chain(sources.iter().map(String::as_str));
            lab.run(&words.collect::<Vec<_>>())?.succeeded()?;
            anyhow::Ok(lab.path(folder).display().to_string())
        };
        Ok(Tools {
            drivers: compile("tools", &["ExtractJavaBase.java", "Verify.java"])?,
            probe: compile("probe", &["java/precedent/Probe.java"])?,
        })
    }
}

fn jdk(name: &str, release: u32, tools: &Tools) -> Result<()> {
    let lab = Lab::on_jdk(release)?;
    lab.java(&[QUICK_START, "-cp", &tools.drivers, "ExtractJavaBase", "plain"])?.succeeded()?;
    let option = if release == 8 { "-Xbootclasspath/p:" } else { "--patch-module=java.base=" };
    judge(name, &lab, |folder| {
        let patch = format!("{option}{folder}:{}", tools.probe);
        lab.java(&[QUICK_START, "-Xverify:all", &patch, "-cp", &tools.drivers, "Verify", folder])
    })
}

fn library(name: &str, probed: &[&str], optional: &[&str], tools: &Tools) -> Result<()> {
    let (lab, jars) = (Lab::on_jdk(25)?, fetch_jars(&[probed, optional].concat())?);
    for artifact in probed {
        lab.run(&[&lab.tool("jar"), "--extract", "--file", jar_of(artifact, &jars)?, "--dir", "plain"])?.succeeded()?;
    }
    // A class under META-INF/versions cannot be loaded from a folder.
    fs::remove_dir_all(lab.path("plain/META-INF"))?;
    let probe = format!("-Xbootclasspath/a:{}", tools.probe);
    judge(name, &lab, |folder| {
        lab.java(&[QUICK_START, &probe, "-cp", &format!("{folder}:{jars}:{}", tools.drivers), "Verify", folder])
    })
}

/// `verify` runs the driver on a folder. The classes are in `plain`.
fn judge(name: &str, lab: &Lab, verify: impl Fn(&str) -> Result<Finished>) -> Result<()> {
    let mut summary = corpus::probe_directory(&lab.path("plain"), &lab.path("probed"))?;
    let branches = add_branch_probes(&lab.path("probed"), &mut summary)?;
    let probed = verify("probed")?.succeeded()?;
    let verified: usize = probed.stdout.split(' ').next().context("the driver said nothing")?.parse()?;
    let unlinked = unlinked(&probed);
    let (classes, methods) = (summary.classes, summary.methods);
    let percent = 100.0 * summary.skipped.values().sum::<usize>() as f64 / methods as f64;
    println!("{name:<12}{classes:>9}{verified:>9}{:>12}{methods:>9}{branches:>10}{percent:>8.3}%", unlinked.len());
    for (label, counts) in [("skipped", &summary.skipped), ("without call-site marks", &summary.unmarked)] {
        counts.iter().for_each(|(reason, count)| println!("    {count} {label}: {reason}"));
    }
    probed.stderr.lines().for_each(|line| println!("    {line}"));
    ensure!(verified > 0 && verified + unlinked.len() == classes, "the driver missed some classes");
    if !unlinked.is_empty() {
        ensure!(self::unlinked(&verify("plain")?) == unlinked, "the probes changed which classes link");
    }
    ensure!(percent < MOST_SKIPPED_PERCENT, "the target is under {MOST_SKIPPED_PERCENT}% of methods skipped");
    Ok(())
}

/// Over the other probes, as the agent does it with `--branches`. Gives the number of branches probed.
fn add_branch_probes(folder: &Path, summary: &mut corpus::Summary) -> Result<usize> {
    let (mut routines, mut branches) = (0, 0);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_dir() {
            continue;
        }
        let bytes = fs::read(&path)?;
        let class = Class::parse(&bytes).with_context(|| path.display().to_string())?;
        let branched = insert_branch_probes(&class, routines, |_| true);
        routines += branched.routines.len() as u32;
        branches += branched.routines.iter().map(|routine| routine.forks.len()).sum::<usize>();
        for method in branched.skipped {
            *summary.skipped.entry(format!("for its branches, {}", method.reason)).or_default() += 1;
        }
        fs::write(&path, branched.bytes.as_ref().unwrap_or(&bytes))?;
    }
    Ok(branches)
}

fn unlinked(verification: &Finished) -> BTreeSet<&str> {
    verification.stderr.lines().filter_map(|line| line.strip_prefix("not linked ")?.split(':').next()).collect()
}
