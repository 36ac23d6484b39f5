//! Logs: how well templates are mined and bad scenarios told, and how fast, beside Drain3.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::lab::Lab;

const BLOCK: &str = r"blk_-?\d+";
/// `normal.txt` is one in this many of the good sequences.
const NORMAL_SAMPLE: f64 = 50.0;
const DRAIN: &str = "import sys, drain3
miner = drain3.TemplateMiner(config=drain3.template_miner_config.TemplateMinerConfig())
for line in open(sys.argv[1]): miner.add_log_message(line)";

/// `python` is one that has `drain3`.
pub fn run(data: &Path, python: Option<&str>) -> Result<()> {
    let (lab, data) = (Lab::without_java()?, data.canonicalize()?);
    let path = |name: &str| data.join(name).display().to_string();
    let accuracy = grouping(&lab, &data.join("loghub"))?;

    lab.precedent(&["learn", "--from", "sequences", &path("hdfs-sequences/train.txt")], &[])?.succeeded()?;
    let anomalous = path("hdfs-sequences/anomalous.txt");
    let (caught, false_alarms) = (flagged(&lab, &anomalous)?, flagged(&lab, &path("hdfs-sequences/normal.txt"))?);
    let bad = fs::read_to_string(anomalous)?.lines().count();
    let of_sequences = f1("hdfs-sequences", caught.len(), false_alarms.len() as f64 * NORMAL_SAMPLE, bad);

    let train = path("hdfs-raw/train.log.gz");
    lab.precedent(&["learn", "--fresh", "--from", "log", "--scenario", BLOCK, &train], &[])?.succeeded()?;
    let (found, bad) =
        (flagged(&lab, &path("hdfs-raw/test.log.gz"))?, fs::read_to_string(path("hdfs-raw/anomalous.txt"))?);
    let caught = bad.lines().filter(|block| found.contains(*block)).count();
    let of_raw = f1("hdfs-raw", caught, (found.len() - caught) as f64, bad.lines().count());

    lab.precedent(&["learn", "--fresh", "--from", "log", &path("glassfish/good")], &[])?.succeeded()?;
    let lines: Vec<Value> = findings(&lab, &path("glassfish/failing"))?.iter().map(|it| it["line"].clone()).collect();
    println!("glassfish: findings at the lines {}; the cause is at 47", Value::from(&lines[..]));
    let is_explained = lines.iter().take(3).any(|line| line == 47);

    let is_fast = speed(&lab, &train, python)?;
    ensure!(accuracy >= 0.9 && of_sequences >= 0.99 && of_raw >= 0.97 && is_explained && is_fast, "a target is missed");
    Ok(())
}

/// The mean share of lines whose group holds exactly the lines of their labelled group.
fn grouping(lab: &Lab, folder: &Path) -> Result<f64> {
    let mut logs: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    logs.retain(|path| path.extension().is_some_and(|extension| extension == "log"));
    logs.sort();
    let mut sum = 0.0;
    for log in &logs {
        let shown = lab.precedent(&["show", "--from", "log", &log.display().to_string()], &[])?.succeeded()?.stdout;
        let mut mined: HashMap<String, Vec<u64>> = HashMap::new();
        for line in shown.lines() {
            let record: Value = serde_json::from_str(line)?;
            mined.entry(record["event"].to_string()).or_default().extend(record["line"].as_u64());
        }
        let mut labelled: HashMap<String, Vec<u64>> = HashMap::new();
        for (line, row) in (1..).zip(csv::Reader::from_path(log.with_extension("labels.csv"))?.deserialize()) {
            let row: HashMap<String, String> = row?;
            labelled.entry(row["EventId"].clone()).or_default().push(line);
        }
        let right = labelled.values().filter(|lines| mined.values().any(|group| group == *lines)).flatten().count();
        let accuracy = right as f64 / labelled.values().flatten().count() as f64;
        println!("{:<16}{accuracy:.3}", log.file_stem().unwrap_or_default().display());
        sum += accuracy;
    }
    println!("mean grouping accuracy {:.3}, target 0.90", sum / logs.len() as f64);
    Ok(sum / logs.len() as f64)
}

fn findings(lab: &Lab, file: &str) -> Result<Vec<Value>> {
    Ok(lab.precedent(&["check", "--format", "json", file], &[])?.json()?["findings"]
        .as_array()
        .cloned()
        .unwrap_or_default())
}

fn flagged(lab: &Lab, file: &str) -> Result<BTreeSet<String>> {
    let names = |finding: &Value| serde_json::from_value::<Vec<String>>(finding["scenarios"].clone());
    Ok(findings(lab, file)?.iter().map(names).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn f1(name: &str, caught: usize, false_alarms: f64, bad: usize) -> f64 {
    let score = 2.0 * caught as f64 / (caught as f64 + false_alarms + bad as f64);
    println!("{name}: {caught} of {bad} caught, {false_alarms} false alarms, F1 {score:.3}");
    score
}

/// The large log is the small one over and over, each time with other blocks.
fn speed(lab: &Lab, gzipped: &str, python: Option<&str>) -> Result<bool> {
    let mut text = String::new();
    flate2::read::GzDecoder::new(File::open(gzipped)?).read_to_string(&mut text)?;
    fs::write(lab.path("small"), &text)?;
    let (mut large, copies) = (BufWriter::new(File::create(lab.path("large"))?), (1 << 30) / text.len() + 1);
    for copy in 0..copies {
        large.write_all(text.replace("blk_-", "blk_").replace("blk_", &format!("blk_{copy}")).as_bytes())?;
    }
    large.flush()?;
    let (lines, mut is_met) = (text.lines().count() as f64, true);
    let drain = python.map(|python| lab.run(&[python, "-c", DRAIN, "small"])?.succeeded()).transpose()?;
    drain.iter().for_each(|drain| println!("Drain3: {:.0} lines a second", lines / drain.wall_seconds));
    for (file, copies) in [("small", 1), ("large", copies)] {
        for split in [&[][..], &["--scenario", BLOCK]] {
            for verb in [&["learn", "--fresh", "--from", "log"][..], &["check"]] {
                let ran = lab.precedent(&[verb, split, &[file]].concat(), &[])?.succeeded()?;
                let (rate, peak) = (lines * copies as f64 / ran.wall_seconds, ran.peak_megabytes);
                println!("{} {file} {}: {rate:.0} lines a second, {peak:.0} MB", verb[0], split.join(" "));
                is_met &= peak < 300.0 && drain.iter().all(|drain| rate >= 10.0 * lines / drain.wall_seconds);
            }
        }
    }
    Ok(is_met)
}
