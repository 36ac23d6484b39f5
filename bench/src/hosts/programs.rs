//! How each program of `bench/hosts` is built, and what is watched in it.

use std::fs;

use anyhow::Result;
use serde_json::json;

use super::comparison::Baseline;
use crate::lab::{Lab, QUICK_START, fetch_jars, project};

pub fn guava() -> Result<()> {
    let (lab, class_path) = compiled("guava/Suites.java", &["com.google.guava:guava-testlib:33.8.0-jre"])?;
    let java = ["-cp", &class_path, "Suites"];
    let baseline = Baseline::of(&lab, &java)?;
    for option in ["--component", "--include"] {
        // The suites share Guava's package, and would otherwise be inside the border.
        let scope = [option, "com.google.common.collect.*", "--exclude", "com.google.common.collect.testing.*"];
        baseline.compare(&format!("guava, {option}"), &scope, "com.google.common.collect.", 10_000)?;
    }
    Ok(())
}

pub fn spring() -> Result<()> {
    let lab = Lab::on_jdk(25)?;
    lab.run(&["cp", "-R", &source("spring/."), "."])?.succeeded()?;
    lab.run(&["mvn", "--quiet", "--batch-mode", "-Dmaven.test.skip", "package"])?.succeeded()?;
    let baseline = Baseline::of(&lab, &["-jar", "target/library.jar"])?;
    baseline.compare("spring, default scope", &[], "library.Labels.of", 100)?;
    baseline.compare("spring, Hibernate as a component", &["--component", "org.hibernate.*"], "org.hibernate.", 1_000)
}

pub fn felix() -> Result<()> {
    let (lab, class_path) = compiled("felix/Container.java", &["org.apache.felix:org.apache.felix.framework:7.0.5"])?;
    let activator = source("felix/greeter/Activator.java");
    lab.run(&[&lab.tool("javac"), "-g", "-cp", &class_path, "-d", "bundle", &activator])?.succeeded()?;
    lab.run(&[&lab.tool("jar"), "cfm", "greeter.jar", &source("felix/manifest.txt"), "-C", "bundle", "."])?
        .succeeded()?;
    let (java, scope) = (["-cp", &class_path, "Container"], ["--include", "greeter.*"]);
    let baseline = Baseline::of(&lab, &java)?;
    baseline.compare("felix", &scope, "greeter.Activator$Greeter.apply", 300)?;
    baseline.shows(&scope, "greeter.Activator$Greeter.apply", &json!({ "this.getGreeted()": 99 }))
}

pub fn threads() -> Result<()> {
    let lab = Lab::on_jdk(25)?;
    lab.compile(source("threads/Crowd.java").as_ref(), ".")?;
    Baseline::of(&lab, &["-cp", "classes", "Crowd"])?.compare("threads", &[], "Crowd$Gate.pass", 100_000)
}

pub fn jacoco() -> Result<()> {
    let agent = super::JACOCO_AGENT;
    let (mut lab, class_path) = compiled("jacoco/Covered.java", &[agent, "org.jacoco:org.jacoco.core:0.8.16"])?;
    let agent = format!("-javaagent:{}=output=none,includes=Covered*", fetch_jars(&[agent])?);
    let program = ["-cp", &class_path, "Covered"];
    let study = |lab: &Lab, title: &str, java: &[&str]| {
        let baseline = Baseline::of(lab, java)?;
        baseline.compare(title, &[], "Covered$Till.charge", 100)?;
        let getters = json!({ "order.getUnits()": 7, "order.getTotal()": 175, "order.getNoteCount()": 2 });
        baseline.shows(&[], "Covered$Till.charge", &getters)
    };
    // The JVM reads JAVA_TOOL_OPTIONS, to which Precedent appends itself, before its command line.
    let second = study(&lab, "jacoco, after Precedent", &[&[agent.as_str()][..], &program].concat());
    lab.set_variable("JAVA_TOOL_OPTIONS", &agent);
    second.and(study(&lab, "jacoco, before Precedent", &program))
}

pub fn mockito() -> Result<()> {
    let (lab, class_path) = compiled("mockito/Mocks.java", &["org.mockito:mockito-core:5.24.0"])?;
    // A subclass spy copies the fields of the JDK's list.
    let java = ["--add-opens=java.base/java.util=ALL-UNNAMED", "-cp", &class_path, "Mocks"];
    Baseline::of(&lab, &java)?.compare("mockito", &[], "Mocks$Teller.fee", 121)
}

pub fn kotlin() -> Result<()> {
    let lab = Lab::on_jdk(25)?;
    let library = fetch_jars(&["org.jetbrains.kotlin:kotlin-stdlib:2.4.21"])?;
    let compiler = fetch_jars(&["org.jetbrains.kotlin:kotlin-compiler:2.4.21"])?;
    let kotlinc = [QUICK_START, "-cp", &compiler, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib"];
    lab.java(&[&kotlinc[..], &["-cp", &library, "-d", "classes", &source("kotlin/Parcels.kt")]].concat())?
        .succeeded()?;
    let java = ["-cp", &format!("{library}:classes"), "ParcelsKt"];
    let baseline = Baseline::of(&lab, &java)?;
    baseline.compare("kotlin", &[], "Post.route", 50)?;
    // A suspend function is traced without values, and is not modelled.
    baseline.shows(&[], "Post.price", &json!({}))?;
    let properties = json!({
        "parcel.getCity()": "Oslo", "parcel.getGrams()": 2500, "parcel.isFragile()": true, "parcel.getStamps()": 1,
        "parcel.getKilograms()": 2.5, "leg.getFirst()": "Bergen", "leg.getSecond()": 2500,
    });
    baseline.shows(&[], "Post.route", &properties)
}

pub fn scala() -> Result<()> {
    let lab = Lab::on_jdk(25)?;
    fs::create_dir(lab.path("classes"))?;
    let library = fetch_jars(&["org.scala-lang:scala-library:2.13.18"])?;
    let compiler = fetch_jars(&["org.scala-lang:scala-compiler:2.13.18"])?;
    let scalac = [QUICK_START, "-cp", &compiler, "scala.tools.nsc.Main"];
    lab.java(&[&scalac[..], &["-cp", &library, "-d", "classes", &source("scala/Trips.scala")]].concat())?
        .succeeded()?;
    let java = ["-cp", &format!("{library}:classes"), "Trips"];
    let baseline = Baseline::of(&lab, &java)?;
    baseline.compare("scala", &[], "Agency.quote", 50)?;
    let properties = json!({
        "trip.city()": "Lima", "trip.days()": 9, "trip.seats()": 2, "discount._1()": "spring", "discount._2()": 5,
    });
    baseline.shows(&[], "Agency.quote", &properties)
}

/// Also gives the class path.
fn compiled(file: &str, artifacts: &[&str]) -> Result<(Lab, String)> {
    let (lab, jars) = (Lab::on_jdk(25)?, fetch_jars(artifacts)?);
    lab.compile(source(file).as_ref(), &jars)?;
    Ok((lab, jars + ":classes"))
}

fn source(file: &str) -> String {
    project("bench/hosts").join(file).display().to_string()
}
