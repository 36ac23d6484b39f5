//! Probes all there is to probe in a directory of classes.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fmt, fs};

use anyhow::Context;
use precedent_bytecode::{Border, Class, Invocation, Method, MethodFacts, Policy, insert_probes};
use walkdir::WalkDir;

/// Makes every method a border and marks every call, with ids that count up.
#[derive(Default)]
pub struct Everything {
    pub methods: i32,
    pub sites: i32,
}

#[derive(Default)]
pub struct Summary {
    pub classes: usize,
    pub methods: usize,
    /// How many methods each reason kept from being probed.
    pub skipped: BTreeMap<String, usize>,
    pub unmarked: BTreeMap<String, usize>,
    /// Parsing and rewriting, without file access.
    pub time: Duration,
}

pub fn probe_directory(input: &Path, output: &Path) -> anyhow::Result<Summary> {
    let mut summary = Summary::default();
    let mut policy = Everything::default();
    for entry in WalkDir::new(input).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "class") || path.ends_with("module-info.class") {
            continue;
        }
        let bytes = fs::read(&path)?;
        let start = Instant::now();
        let class = Class::parse(&bytes).with_context(|| path.display().to_string())?;
        let rewritten = insert_probes(&class, &mut policy);
        summary.time += start.elapsed();

        summary.classes += 1;
        for (methods, counts) in
            [(rewritten.skipped, &mut summary.skipped), (rewritten.unmarked, &mut summary.unmarked)]
        {
            methods.iter().for_each(|method| *counts.entry(method.reason.to_string()).or_default() += 1);
        }
        let destination = output.join(path.strip_prefix(input)?);
        fs::create_dir_all(destination.parent().unwrap_or(output))?;
        fs::write(destination, rewritten.bytes.as_ref().unwrap_or(&bytes))?;
    }
    summary.methods = policy.methods.try_into()?;
    Ok(summary)
}

impl Policy for Everything {
    fn border(&mut self, _: &Method, _: &dyn Fn() -> MethodFacts) -> Option<Border> {
        self.methods += 1;
        Some(Border { component: 0, method: self.methods })
    }

    fn notes_reads(&self, _: &Method) -> bool {
        true
    }

    fn notes_settings(&self, _: &Method) -> bool {
        true
    }

    fn marks_sites(&self, _: &Method) -> bool {
        true
    }

    fn site(&mut self, _: &Method, _: &Invocation) -> Option<i32> {
        self.sites += 1;
        Some(self.sites)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} classes, {:.0} a second", self.classes, self.classes as f64 / self.time.as_secs_f64())?;
        writeln!(out, "{} of {} methods probed", self.methods - self.skipped.values().sum::<usize>(), self.methods)?;
        for (label, counts) in [("skipped", &self.skipped), ("without call-site marks", &self.unmarked)] {
            counts.iter().try_for_each(|(reason, count)| writeln!(out, "{count} {label}: {reason}"))?;
        }
        Ok(())
    }
}
