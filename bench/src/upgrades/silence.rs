//! Changes everything but the library's behaviour, and expects no finding. Then asks whether edits hide real changes.

use anyhow::{Context, Result, ensure};

use super::CASES;
use super::case::Case;
use super::edits::Edits;
use crate::client::{CLIENT_JDK, Checked, share};
use crate::jobs::run_side_by_side;
use crate::lab::{Lab, project};

const OTHER_JDK: u32 = 25;
const DAYS_LATER: u64 = 40;
const LEAST_PERCENT_FOUND: usize = 80;

#[derive(Clone, Copy, PartialEq)]
enum Trial {
    Rerun,
    RerunAcrossUpgrade,
    Edit,
    EditAcrossUpgrade,
    EditWithRealChange,
}

/// Checks one case, and keeps whether each trial passed.
struct Study<'a> {
    case: &'a Case,
    /// With the model of the old release.
    lab: Lab,
    upgrade: Option<HarmlessUpgrade>,
    trials: Vec<(Trial, bool)>,
}

struct HarmlessUpgrade {
    from: String,
    to: String,
    /// With the model of the release `from`.
    lab: Lab,
}

pub fn run(names: &[&str]) -> Result<()> {
    let cases = Case::selected(&project(CASES), names)?;
    let trials = run_side_by_side(&cases, |case| study(case).with_context(|| case.name.clone()))?.concat();
    let mut targets_met = true;
    for (kind, title, least_percent) in [
        (Trial::Rerun, "silent reruns on the same jar", 100),
        (Trial::RerunAcrossUpgrade, "silent reruns across a harmless upgrade", 100),
        (Trial::Edit, "silent edits on the same jar", 100),
        (Trial::EditAcrossUpgrade, "silent edits across a harmless upgrade", 100),
        (Trial::EditWithRealChange, "culprits found despite an edit", LEAST_PERCENT_FOUND),
    ] {
        let all = trials.iter().filter(|(trial, _)| *trial == kind).count();
        let passed = trials.iter().filter(|trial| **trial == (kind, true)).count();
        println!("{title:<42}{}, target {least_percent}%", share(passed, all));
        targets_met &= 100 * passed >= least_percent * all;
    }
    ensure!(targets_met, "a target is missed");
    Ok(())
}

fn study(case: &Case) -> Result<Vec<(Trial, bool)>> {
    let Edits { earlier, edits } = Edits::of(case)?;
    let releases = if case.is_control() {
        Some((case.old.clone(), case.new.clone()))
    } else {
        earlier.map(|earlier| (earlier, case.old.clone()))
    };
    let upgrade = releases.map(|(from, to)| anyhow::Ok(HarmlessUpgrade { lab: case.learn(&from)?, from, to }));
    let mut study = Study { case, lab: case.learn(&case.old)?, upgrade: upgrade.transpose()?, trials: Vec::new() };
    study.rerun("another directory", || Lab::on_jdk(CLIENT_JDK))?;
    study.rerun("forty days later", lab_in_the_future)?;
    study.rerun("another JDK", || Lab::on_jdk(OTHER_JDK))?;
    for (name, edit) in &edits {
        edit.compile(case, &study.lab).and_then(|()| study.edited(name)).with_context(|| name.clone())?;
    }
    Ok(study.trials)
}

impl Study<'_> {
    fn rerun(&mut self, name: &str, new_lab: fn() -> Result<Lab>) -> Result<()> {
        let case = self.case;
        let check_elsewhere = |learned: &Lab, release: &str| {
            let lab = new_lab()?;
            lab.copy_from(learned, &["classes", "precedent.model"])?;
            case.check(&lab, release)
        };
        let same_jar = check_elsewhere(&self.lab, &case.old)?;
        self.expect_silence(Trial::Rerun, name, "same jar", &same_jar);
        if let Some(upgrade) = &self.upgrade {
            let upgraded = check_elsewhere(&upgrade.lab, &upgrade.to)?;
            ensure!(upgraded.digest == same_jar.digest, "{name}: the upgrade is not harmless");
            self.expect_silence(Trial::RerunAcrossUpgrade, name, "harmless upgrade", &upgraded);
        }
        Ok(())
    }

    /// The lab has the edited client's classes.
    fn edited(&mut self, name: &str) -> Result<()> {
        let case = self.case;
        let same_jar = case.check(&self.lab, &case.old)?;
        self.expect_silence(Trial::Edit, name, "same jar", &same_jar);
        if let Some(upgrade) = &self.upgrade {
            upgrade.lab.copy_from(&self.lab, &["classes"])?;
            let upgraded = case.check(&upgrade.lab, &upgrade.to)?;
            let before = upgrade.lab.java(&case.launch(&upgrade.from)?.words())?.succeeded()?;
            ensure!(upgraded.digest == before.stdout, "the upgrade is not harmless to the edited client");
            self.expect_silence(Trial::EditAcrossUpgrade, name, "harmless upgrade", &upgraded);
        }
        if !case.is_control() {
            let changed = case.check(&self.lab, &case.new)?;
            ensure!(changed.digest != same_jar.digest, "the edited client does not reach the change");
            // What the edit alone raises at the culprit is a false alarm, and finds nothing.
            let alarms = &same_jar.findings;
            let findings = changed.findings.iter().filter(|finding| !alarms.iter().any(|alarm| alike(alarm, finding)));
            let rank = case.rank_of_culprit(&Checked { digest: String::new(), findings: findings.cloned().collect() });
            let verdict = match rank {
                Some(rank) => format!("found, {rank} of {}", changed.findings.len()),
                None => format!("MISSED{changed}"),
            };
            self.report(Trial::EditWithRealChange, rank.is_some(), name, "real change", &verdict);
        }
        Ok(())
    }

    fn expect_silence(&mut self, trial: Trial, name: &str, jar: &str, checked: &Checked) {
        let silent = checked.findings.is_empty();
        let verdict = if silent { "silent".to_owned() } else { format!("FALSE ALARM{checked}") };
        self.report(trial, silent, name, jar, &verdict);
    }

    fn report(&mut self, trial: Trial, passed: bool, name: &str, jar: &str, verdict: &str) {
        println!("{:<32}{name:<24}{jar:<18}{verdict}", self.case.name);
        self.trials.push((trial, passed));
    }
}

fn alike(one: &serde_json::Value, other: &serde_json::Value) -> bool {
    ["method", "expected", "observed"].iter().all(|key| one[key] == other[key])
}

fn lab_in_the_future() -> Result<Lab> {
    let mut lab = Lab::on_jdk(CLIENT_JDK)?;
    let seconds = |lab: &Lab| anyhow::Ok(lab.run(&["date", "+%s"])?.stdout.trim().parse::<u64>()?);
    let today = seconds(&lab)?;
    let library = lab.run(&["faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"])?.succeeded()?.stdout;
    lab.set_variable("LD_PRELOAD", library.trim());
    lab.set_variable("FAKETIME", &format!("+{DAYS_LATER}d"));
    // The JVM's timed waits use the monotonic clock, and spin or hang if libfaketime touches it.
    lab.set_variable("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    lab.set_variable("FAKETIME_FORCE_MONOTONIC_FIX", "0");
    ensure!(seconds(&lab)? >= today + DAYS_LATER * 86_400, "faketime did not move the clock");
    Ok(lab)
}
