//! Start-up, the rewriting of classes beside JaCoCo's, and code that is not watched.
//!
//! The best of several runs counts, since a shared machine's noise is as large as the differences.

use anyhow::Result;

use super::Study;
use super::calls::SCOPE;
use super::programs::LIBRARIES;
use crate::hosts::JACOCO_AGENT;
use crate::lab::{Finished, Lab, fetch_jars, project};

type Runner<'a> = &'a dyn Fn() -> Result<Finished>;

pub fn run(study: &Study) -> Result<()> {
    let lab = Lab::on_jdk(25)?;
    lab.compile_all(&["bench/java/Overhead.java", "bench/java/Load.java"].map(project), ".")?;
    let watch = |verb: &[&str], java: &[&str]| lab.precedent(&[verb, &SCOPE].concat(), java);

    let trivial = ["-cp", "classes", "Overhead", "ints", "1"];
    let [plain, learn, check, record] = best(
        21,
        [&|| lab.java(&trivial), &|| watch(&["learn", "--fresh"], &trivial), &|| watch(&["check"], &trivial), &|| {
            watch(&["record", "-o", "traces"], &trivial)
        }],
    )?;
    println!("A trivial program takes {:.1} ms alone.", 1e3 * plain);
    for (verb, seconds) in [("learn", learn), ("check", check), ("record", record)] {
        println!("  {verb:<8}{:.1} ms, {:.2} times", 1e3 * seconds, seconds / plain);
        study.at_most(&format!("start-up under {verb}, times plain"), seconds / plain, 1.5);
    }

    let busy = ["-cp", "classes", "Overhead", "unwatched", "100000000"];
    let [plain, watched] = best(5, [&|| lab.java(&busy), &|| watch(&["learn", "--fresh"], &busy)])?;
    println!("Unwatched code takes {:.3} times its plain time.", watched / plain);
    study.at_most("unwatched code, times plain", watched / plain, 1.03);
    rewriting(study, &lab)
}

fn rewriting(study: &Study, lab: &Lab) -> Result<()> {
    let jars = fetch_jars(&LIBRARIES)?;
    let (class_path, jacoco) =
        (format!("{jars}:classes"), format!("-javaagent:{}=output=none", fetch_jars(&[JACOCO_AGENT])?));
    let agent = lab.agent(&["--mode", "record", "-o", "traces", "--include", "*"])?;
    let mut added = Vec::new();
    for jars in [Vec::new(), Vec::from_iter(jars.split(':'))] {
        let load = |setting: &str| lab.java(&[&[setting, "-cp", &class_path, "Load"][..], &jars].concat());
        let [plain, covered, watched] = best(5, [&|| load("-Dplain"), &|| load(&jacoco), &|| load(&agent)])?;
        added.push((load("-Dplain")?.stdout.trim().parse::<f64>()?, covered - plain, watched - plain));
    }
    let [(_, start, own_start), (classes, all, own_all)] = added[..] else { unreachable!() };
    let (peer, own) = (classes / (all - start), classes / (own_all - own_start));
    println!("Of {classes} classes, JaCoCo rewrites {peer:.0} in each second that it adds, and Precedent {own:.0}.");
    study.at_least("rewriting, times JaCoCo's rate", own / peer, 2.0);
    Ok(())
}

/// Wall seconds. The runners take turns.
fn best<const N: usize>(rounds: usize, runners: [Runner<'_>; N]) -> Result<[f64; N]> {
    let mut best = [f64::MAX; N];
    for _ in 0..rounds {
        for (best, runner) in best.iter_mut().zip(runners) {
            *best = best.min(runner()?.succeeded()?.wall_seconds);
        }
    }
    Ok(best)
}
