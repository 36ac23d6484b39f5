//! What `--branches` costs: for one branch, for a real suite beside JaCoCo, and between the last test and the model.

use std::fs;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Result, ensure};

use crate::hosts::JACOCO_AGENT;
use crate::lab::{Finished, Lab, fetch_jars, project};
use crate::selection::run_selected;
use crate::speed::calls::{ROUNDS, nanoseconds_each};
use crate::suite;

/// Too many for the processor to learn their signs by heart.
const NUMBERS: u64 = 100_000;
/// The loop's own branch runs once more, to leave it.
const BRANCHES_IN_A_CALL: u64 = 3 * NUMBERS + 1;
const FEW_CALLS: u64 = 100;
const MANY_CALLS: u64 = 800;
const LEARN: [&str; 3] = ["learn", "--fresh", "--no-values"];

const MOST_NANOSECONDS: f64 = 3.0;
const MOST_TIMES_PLAIN: f64 = 1.5;
const MOST_SECONDS_TO_MODEL: f64 = 1.0;

/// A name is `loop` or `suite`.
pub fn run(names: &[&str]) -> Result<()> {
    let parts = [("loop", hot_loop as fn() -> Result<()>), ("suite", real_suite)];
    run_selected(&parts, names, |_, part| part())
}

fn hot_loop() -> Result<()> {
    let lab = Lab::on_jdk(25)?;
    lab.compile(&project("bench/branches/Branches.java"), ".")?;
    println!("Nanoseconds that --branches adds to a branch on JDK 25, median of {ROUNDS}; target {MOST_NANOSECONDS}:");
    let mut most = 0.0_f64;
    for order in ["sorted", "random"] {
        let measure = |flags: &[&str]| {
            let (wall, cpu) = nanoseconds_each(FEW_CALLS, MANY_CALLS, |calls| learn_loop(&lab, flags, order, calls))?;
            let model_bytes = fs::metadata(lab.path("precedent.model"))?.len();
            anyhow::Ok((wall / BRANCHES_IN_A_CALL as f64, cpu / BRANCHES_IN_A_CALL as f64, model_bytes))
        };
        let ((wall_without, cpu_without, bytes_without), (wall, cpu, bytes)) =
            (measure(&[])?, measure(&["--branches"])?);
        ensure!(bytes > bytes_without, "--branches added nothing to the model");
        println!(
            "  {order} numbers: {:.2} wall, {:.2} CPU, on top of {wall_without:.2}",
            wall - wall_without,
            cpu - cpu_without
        );
        most = most.max(wall - wall_without);
    }
    ensure!(most <= MOST_NANOSECONDS, "the target is missed");
    Ok(())
}

fn learn_loop(lab: &Lab, flags: &[&str], order: &str, calls: u64) -> Result<Finished> {
    let java = ["-cp", "classes", "Branches", order, &NUMBERS.to_string(), &calls.to_string()];
    let finished = lab.precedent(&[&LEARN, flags, &["--include", "Branches$Target"]].concat(), &java)?.succeeded()?;
    ensure!(lab.learned_calls("precedent.model")? == calls, "some calls were not counted");
    Ok(finished)
}

fn real_suite() -> Result<()> {
    let (lab, jars) = (Lab::on_jdk(17)?, suite::class_path()?);
    lab.compile(&project("bench/branches/LastTest.java"), &jars)?;
    let services = lab.path("classes/META-INF/services");
    fs::create_dir_all(&services)?;
    fs::write(services.join("org.junit.platform.launcher.TestExecutionListener"), "LastTest")?;
    let class_path = format!("{jars}:classes");
    let java = suite::launch(&class_path, &[])?;
    let jacoco = format!("-javaagent:{}=includes={}", fetch_jars(&[JACOCO_AGENT])?, suite::PATTERN);

    let plain = lab.java(&java)?.succeeded()?;
    let covered = lab.java(&[&[&*jacoco][..], &java].concat())?.succeeded()?;
    let learned = lab.precedent(&[&LEARN[..], &["--branches"], &suite::SCOPE].concat(), &java)?.succeeded()?;
    let last_test = UNIX_EPOCH + Duration::from_millis(fs::read_to_string(lab.path("last-test.txt"))?.parse()?);
    let seconds_to_model = SystemTime::now().duration_since(last_test)?.as_secs_f64();

    println!("{:<34}{:>8}{:>8}{:>14}", "Commons Text's tests, in seconds", "wall", "CPU", "wall / plain");
    let times_plain = |run: &Finished| run.wall_seconds / plain.wall_seconds;
    for (name, run) in [("plain", &plain), ("JaCoCo", &covered), ("learn --branches --no-values", &learned)] {
        println!("  {name:<32}{:>8.1}{:>8.1}{:>14.2}", run.wall_seconds, run.cpu_seconds, times_plain(run));
    }
    println!("learn has written its model and ended {seconds_to_model:.2} s after the last test.");
    ensure!(
        times_plain(&learned) <= MOST_TIMES_PLAIN && seconds_to_model <= MOST_SECONDS_TO_MODEL,
        "the targets are {MOST_TIMES_PLAIN} times the plain time, and {MOST_SECONDS_TO_MODEL} s"
    );
    Ok(())
}
