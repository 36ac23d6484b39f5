//! An agent on each of Spark's executors, one merged model, and a seeded change. Then a thousand models.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::findings_in;
use crate::lab::{Lab, QUICK_START, fetch_jars, project};

const SPARK: &str = "org.apache.spark:spark-core_2.13:4.3.0";
const OPENED: [&str; 5] = ["java.lang", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch"];
const MODELS: usize = 1000;

pub fn run() -> Result<()> {
    let (mut lab, jars) = (Lab::on_jdk(25)?, fetch_jars(&[SPARK])?);
    lab.compile(&project("bench/field/spark/Fares.java"), &jars)?;
    // A worker builds its executors' class path from this folder.
    fs::create_dir(lab.path("jars"))?;
    lab.run(&[&["ln", "-s", "-t", "jars"][..], &Vec::from_iter(jars.split(':'))].concat())?.succeeded()?;
    let home = lab.path("").display().to_string();
    for (name, value) in [("SPARK_HOME", &*home), ("SPARK_SCALA_VERSION", "2.13"), ("SPARK_LOCAL_IP", "127.0.0.1")] {
        lab.set_variable(name, value);
    }
    let job = |folder: &str, options: &[&str], arguments: [&str; 2]| {
        fs::create_dir_all(lab.path(folder))?;
        let agent = lab.agent(&[&["--profile", "shallow"], options].concat())?;
        let mut words = OPENED.map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")).to_vec();
        words.push(format!("-Dspark.executor.extraJavaOptions={QUICK_START} {agent}"));
        words.push(format!("-Dspark.executor.extraClassPath={home}/classes"));
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        lab.java(&[&words[..], &[QUICK_START, "-cp", "jars/*:classes", "Fares"], &arguments].concat())?.succeeded()?;
        files_in(&lab, folder)
    };
    let models =
        job("models", &["--mode", "learn", "--include", "Fares$*", "-m", "models/{host}-{pid}.model"], ["1", "sound"])?;
    print!("{}", merge(&lab, &models, "precedent.model")?.stderr);
    let mut counts = Vec::new();
    for version in ["sound", "changed"] {
        let files = job(version, &["-o", &format!("{version}/{{host}}-{{pid}}.jsonl")], ["2", version])?;
        let files: Vec<&str> = files.iter().map(String::as_str).filter(|file| file.ends_with(".jsonl")).collect();
        println!("The {version} job, on {} executors:", files.len());
        counts.push(findings_in(&lab, &files)?);
    }
    ensure!(models.len() == 2 && counts == [0, 1], "the target is two models, silence, and then one finding");
    merge_many(&lab, &models)
}

/// The files are copies of those few.
fn merge_many(lab: &Lab, models: &[String]) -> Result<()> {
    fs::create_dir(lab.path("many"))?;
    for (number, model) in models.iter().cycle().take(MODELS).enumerate() {
        fs::copy(lab.path(model), lab.path(&format!("many/{number}.model")))?;
    }
    let mut files = files_in(lab, "many")?;
    let merged = merge(lab, &files, "forward.model")?;
    files.reverse();
    merge(lab, &files, "backward.model")?;
    ensure!(
        fs::read(lab.path("forward.model"))? == fs::read(lab.path("backward.model"))?,
        "the order made a difference"
    );
    println!("Merging {MODELS} models takes {:.2} s, with the same bytes in either order.", merged.wall_seconds);
    Ok(())
}

fn merge(lab: &Lab, models: &[String], merged: &str) -> Result<crate::lab::Finished> {
    let models: Vec<&str> = models.iter().map(String::as_str).collect();
    lab.precedent(&[&["merge", "-m", merged][..], &models].concat(), &[])?.succeeded()
}

fn files_in(lab: &Lab, folder: &str) -> Result<Vec<String>> {
    let name = |entry: std::io::Result<fs::DirEntry>| Ok(format!("{folder}/{}", entry?.file_name().display()));
    fs::read_dir(lab.path(folder)).context("the job left no folder")?.map(name).collect()
}
