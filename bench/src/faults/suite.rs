//! A library's own JUnit 4 tests, and the mutants that fail some of them. Both are found without the agent.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::client::{CLIENT_JDK, Launch};
use crate::cut_off::java_unless_it_hangs;
use crate::jobs::run_side_by_side;
use crate::lab::{Lab, cache, fetch_jars, jar_of, kept_in, project};
use crate::mutants::sample::{Library, Mutant};

const JUNIT: &str = "junit:junit:4.13.2";
const FILTER: &str = "bench/faults/ExcludedTests.java";
const FAULTS_OF_EACH: usize = 35;
/// Enough for those that fail no test or hang.
const MUTANTS_DRAWN: usize = 70;

#[derive(Hash)]
pub struct Subject {
    pub library: Library,
    /// Test classes come from these packages and those below them.
    pub packages: &'static [&'static str],
    /// Parts of the names of test classes that do not run.
    pub left_out: &'static [&'static str],
}

pub struct Suite<'a> {
    pub library: &'a Library,
    /// In the cache. A study may keep its own files about the sound library here.
    pub folder: PathBuf,
    /// The sound library, its tests, and all that they need.
    pub class_path: String,
    /// JUnitCore and its arguments.
    runner: Vec<String>,
}

#[derive(Serialize, Deserialize, PartialEq)]
enum Effect {
    Hangs,
    FailsNoTest,
    FailsSomeTests,
    FailsEveryTest,
}

impl Subject {
    pub fn suite(&self) -> Result<Suite<'_>> {
        let mut hasher = DefaultHasher::new();
        (self, JUNIT, fs::read(project(FILTER))?).hash(&mut hasher);
        let folder = cache(&format!("faults/{}-{:016x}", self.library.name, hasher.finish()))?;
        fs::create_dir_all(&folder)?;
        let tests = format!("{}:tests", self.library.artifact);
        let jars = fetch_jars(&[self.library.artifact, &tests, JUNIT])?;
        let class_path = format!("{jars}:{}", folder.join("classes").display());
        let mut suite = Suite { library: &self.library, folder, class_path, runner: Vec::new() };
        suite.runner = kept_in(&suite.folder.join("runner.json"), || {
            let lab = Lab::on_jdk(CLIENT_JDK)?;
            lab.compile(&project(FILTER), &jars)?;
            lab.run(&["cp", "-R", "classes", &suite.folder.to_string_lossy()])?.succeeded()?;
            suite.runner = vec!["org.junit.runner.JUnitCore".to_owned()];
            suite.runner.extend(self.test_classes(&lab, jar_of(&tests, &jars)?)?);
            let output = lab.java(&suite.launch(&suite.class_path).words())?.stdout;
            let failing = Vec::from_iter(failing_tests(&output));
            println!("{}: {} tests, less {} that fail", self.library.name, tests_run(&output)?, failing.len());
            suite.runner.insert(1, format!("--filter=ExcludedTests={}", failing.join(";")));
            Ok(suite.runner.clone())
        })?;
        Ok(suite)
    }

    fn test_classes(&self, lab: &Lab, jar: &str) -> Result<BTreeSet<String>> {
        let entries = lab.run(&[&lab.tool("jar"), "--list", "--file", jar])?.succeeded()?.stdout;
        let classes = entries.lines().filter_map(|entry| Some(entry.strip_suffix(".class")?.replace('/', ".")));
        Ok(classes
            .filter(|class| class.ends_with("Test") && !class.contains("Abstract"))
            .filter(|class| self.packages.iter().any(|package| class.starts_with(package)))
            .filter(|class| !self.left_out.iter().any(|part| class.contains(part)))
            .collect())
    }
}

impl Suite<'_> {
    pub fn launch(&self, class_path: &str) -> Launch {
        Launch::new(class_path, &self.runner.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The first mutants of a seeded sample that fail a test and pass another.
    pub fn faults(&self) -> Result<Vec<Mutant>> {
        let lab = Lab::on_jdk(CLIENT_JDK)?;
        let mut drawn = self.library.sample(MUTANTS_DRAWN, &self.runner, &lab, |probed| {
            lab.java(&self.launch(&format!("{probed}:{}", self.class_path)).words())?.succeeded().map(drop)
        })?;
        let (mut faults, mut effects) = (Vec::new(), Vec::new());
        while faults.len() < FAULTS_OF_EACH {
            let missing = FAULTS_OF_EACH - faults.len();
            ensure!(drawn.len() >= missing, "too few of the {MUTANTS_DRAWN} mutants fail a test");
            let batch: Vec<Mutant> = drawn.drain(..missing).collect();
            let kept = |mutant: &Mutant| kept_in(&mutant.folder.join("effect.json"), || self.effect_of(mutant));
            for (effect, mutant) in run_side_by_side(&batch, kept)?.into_iter().zip(batch) {
                faults.extend((effect == Effect::FailsSomeTests).then_some(mutant));
                effects.push(effect);
            }
        }
        let [hanging, harmless, total] = [Effect::Hangs, Effect::FailsNoTest, Effect::FailsEveryTest]
            .map(|wanted| effects.iter().filter(|effect| **effect == wanted).count());
        println!(
            "{}: {FAULTS_OF_EACH} faults; left out {hanging} that hang, {harmless} that fail no test and {total} that fail all",
            self.library.name
        );
        Ok(faults)
    }

    fn effect_of(&self, mutant: &Mutant) -> Result<Effect> {
        let (lab, launch) = (Lab::on_jdk(CLIENT_JDK)?, self.launch(&mutant.mutated(&self.class_path)));
        let Some(finished) = java_unless_it_hangs(&lab, &launch.words())? else {
            return Ok(Effect::Hangs);
        };
        let all = tests_run(&finished.stdout).with_context(|| format!("{}: {}", mutant.name, finished.stderr))?;
        Ok(match failing_tests(&finished.stdout).len() {
            0 => Effect::FailsNoTest,
            failing if failing < all => Effect::FailsSomeTests,
            _ => Effect::FailsEveryTest,
        })
    }
}

/// JUnitCore heads each failure with a line such as `3) addsItem(shop.CartTest)`.
fn failing_tests(output: &str) -> BTreeSet<&str> {
    let numbered = output.lines().filter_map(|line| line.split_once(") "));
    numbered.filter(|(number, _)| number.parse::<usize>().is_ok()).map(|(_, test)| test).collect()
}

fn tests_run(output: &str) -> Result<usize> {
    let summary = output.lines().rev().find_map(|line| line.strip_prefix("OK (").or(line.strip_prefix("Tests run: ")));
    summary.and_then(|rest| rest.split([' ', ',']).next()?.parse().ok()).context("JUnit gave no summary")
}
