//! Each verb, importer and report on an input, and on ten times as much.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use anyhow::{Context, Result, ensure};

use super::Study;
use super::calls::ROUNDS;
use crate::lab::{Finished, Lab, median, median_runs, project};
use crate::random::Random;

const CLASSES: usize = 2000;
/// Each has two methods.
const PAGE_CLASSES: usize = 2500;
const LINES: usize = 200_000;
const TEMPLATE: &str = "Member00000";

/// `CROWD` runs the classes, and `CHANGED` makes each behave in a new way. A step may need what earlier ones wrote.
const STEPS: [(&str, &str); 27] = [
    ("record", "record --branches -o good CROWD"),
    ("record a failure", "record --branches -o bad CHANGED"),
    ("learn", "learn --fresh CROWD"),
    ("learn again", "learn CROWD"),
    ("check", "check CROWD"),
    ("check, a finding a class", "check -o report CHANGED"),
    ("accept", "accept"),
    ("learn a trace", "learn -m paths.model good"),
    ("check a trace", "check -m paths.model good"),
    ("report as JSON", "check -m paths.model -o report --format json bad"),
    ("report as HTML", "check -m paths.model -o report --format html bad"),
    ("report as SARIF", "check -m paths.model -o report --format sarif bad"),
    ("report as JUnit", "check -m paths.model -o report --format junit bad"),
    ("report as Markdown", "check -m paths.model -o report --format markdown bad"),
    ("diagnose", "diagnose -o report good bad"),
    ("show a trace", "show -o report good"),
    ("show the model", "show -o report"),
    ("show it as HTML", "show -o report --format html"),
    ("merge", "merge precedent.model copy.model -m merged.model"),
    ("diff", "diff -o report precedent.model merged.model"),
    ("write a .dtrace", "show -o good.dtrace --format dtrace good"),
    ("learn a .dtrace", "learn -m daikon.model --from daikon good.dtrace"),
    ("check a .dtrace", "check -m daikon.model good.dtrace"),
    ("learn a log", "learn -m log.model --from log --scenario job\\d+ good.log"),
    ("check a log", "check -m log.model good.log"),
    ("learn sequences", "learn -m sequences.model --from sequences good.txt"),
    ("check sequences", "check -m sequences.model good.txt"),
];

pub fn run(study: &Study) -> Result<()> {
    let runs = median_runs(ROUNDS, || Ok(measured(1)?.into_iter().chain(measured(10)?).collect()))?;
    let (small, large) = runs.split_at(STEPS.len());
    println!("Seconds, wall (CPU), and peak MB for {CLASSES} classes or {LINES} lines, and for ten times as many.");
    for (((name, _), small), large) in STEPS.iter().zip(small).zip(large) {
        let growth = large.wall_seconds / small.wall_seconds;
        println!("  {name:<26}{:<26}{:<26}{growth:.1} times", small.to_string(), large.to_string());
        study.at_most(&format!("{name}, ten times the input"), growth, 12.0);
    }
    Ok(())
}

/// From the start of loading until the page is laid out.
pub fn run_pages(study: &Study) -> Result<()> {
    const STOPWATCH: &str = "<script>document.body.offsetHeight; document.documentElement.textContent = `ms ${performance.now()} `</script>";
    const CHROMIUM: &str = "chromium --headless --no-sandbox --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile --dump-dom";
    let (lab, count) = (Lab::on_jdk(25)?, PAGE_CLASSES.to_string());
    write_classes(&lab, PAGE_CLASSES)?;
    let java = |change| [change, "-cp", "classes", "Crowd", &count];
    lab.precedent(&["learn", "--runs", "2"], &java("-Dchange=0"))?.succeeded()?;
    for (verb, java) in [("show", &[][..]), ("check", &java("-Dchange=1"))] {
        fs::write(lab.path("page.html"), lab.precedent(&[verb, "--format", "html"], java)?.stdout + STOPWATCH)?;
        let address = format!("file://{}", lab.path("page.html").display());
        let open = |_| {
            let shown = lab.run(&CHROMIUM.split(' ').chain([&*address]).collect::<Vec<_>>())?.stdout;
            Ok(shown.split(' ').nth_back(1).context("Chromium showed no time")?.parse::<f64>()? / 1e3)
        };
        let seconds = median((0..5).map(open).collect::<Result<_>>()?);
        println!("The page of {verb} for {} methods opens in {seconds:.2} s.", 2 * PAGE_CLASSES);
        study.at_most(&format!("opening the page of {verb}, in seconds"), seconds, 1.0);
    }
    Ok(())
}

fn measured(times: usize) -> Result<Vec<Finished>> {
    let (lab, count) = (Lab::on_jdk(25)?, (times * CLASSES).to_string());
    write_classes(&lab, times * CLASSES)?;
    write_lines(&lab, times * LINES)?;
    let step = |&(name, line): &(&str, &str)| {
        let mut words: Vec<&str> = line.split(' ').collect();
        let java = match words.pop_if(|last| matches!(*last, "CROWD" | "CHANGED")) {
            Some(run) => {
                vec![if run == "CROWD" { "-Dchange=0" } else { "-Dchange=1" }, "-cp", "classes", "Crowd", &count]
            }
            None => Vec::new(),
        };
        if name == "merge" {
            fs::copy(lab.path("precedent.model"), lab.path("copy.model"))?;
        }
        let finished = lab.precedent(&words, &java)?;
        ensure!(finished.status != 2, "{name} failed: {}", finished.stderr);
        Ok(finished)
    };
    STEPS.iter().map(step).collect()
}

/// A name of the same length can be swapped into a class file.
fn write_classes(lab: &Lab, count: usize) -> Result<()> {
    lab.compile(&project("bench/java/Crowd.java"), ".")?;
    let mut class = fs::read(lab.path(&format!("classes/{TEMPLATE}.class")))?;
    let places: Vec<usize> =
        (0..class.len()).filter(|&place| class[place..].starts_with(TEMPLATE.as_bytes())).collect();
    for name in (1..count).map(|number| format!("Member{number:05}")) {
        places.iter().for_each(|&place| class[place..][..name.len()].copy_from_slice(name.as_bytes()));
        fs::write(lab.path(&format!("classes/{name}.class")), &class)?;
    }
    Ok(())
}

/// As a stream, since a child's peak memory counts from its parent's.
fn write_lines(lab: &Lab, count: usize) -> Result<()> {
    let file = |name| File::create(lab.path(name)).map(BufWriter::new);
    let (mut random, mut log, mut sequences) = (Random(7), file("good.log")?, file("good.txt")?);
    for line in 0..count {
        let (job, step) = (line / 5, ["queued by", "started on", "read from", "wrote to", "ended on"][line % 5]);
        let (second, host, bytes) = (line / 4000 % 60, random.below(40), random.below(90_000));
        writeln!(
            log,
            "2026-03-01 10:00:{second:02},000 INFO [pool-1] app.Jobs: job{job} {step} node-{host} with {bytes} bytes"
        )?;
        writeln!(
            sequences,
            "open {}close",
            ["read ", "seek read ", "write flush "][random.below(3)].repeat(1 + random.below(9))
        )?;
    }
    Ok(log.flush().and(sequences.flush())?)
}
