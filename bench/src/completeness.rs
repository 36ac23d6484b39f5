//! The share of a library's data classes whose every field shows in the recorded values.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use crate::lab::{Lab, fetch_jars, jar_of, project};
use crate::selection::run_selected;

const LEAST_PERCENT: f64 = 95.0;

/// An artifact, and a Java regular expression for the names of its model's classes.
const LIBRARIES: [(&str, (&str, &str)); 4] = [
    ("swagger", ("io.swagger.core.v3:swagger-models:2.2.25", r"io\.swagger\.v3\.oas\.models\..+")),
    (
        "kubernetes",
        ("io.fabric8:kubernetes-model-core:6.13.4", r"io\.fabric8\.kubernetes\.api\.model\.\w+(?<!Builder|Fluent)"),
    ),
    ("maven", ("org.apache.maven:maven-model:3.9.9", r"org\.apache\.maven\.model\.\w+")),
    (
        "javaparser",
        (
            "com.github.javaparser:javaparser-core:3.26.2",
            r"com\.github\.javaparser\.ast\.(body|comments|expr|modules|stmt|type)\.\w+",
        ),
    ),
];

/// An object as it crossed the border, with the named field changed, or none if that is empty.
struct Sighting<'a> {
    class: &'a str,
    field: &'a str,
    /// Whether really calling the getters would show the change.
    has_getter: bool,
    values: &'a Map<String, Value>,
    not_captured: Vec<&'a str>,
}

pub fn run(names: &[&str]) -> Result<()> {
    let lab = Lab::on_jdk(17)?;
    let sources = project("bench/java").display().to_string();
    lab.compile(&project("bench/java/Completeness.java"), &sources)?;
    run_selected(&LIBRARIES, names, |name, (artifact, classes)| {
        let jars = fetch_jars(&[artifact])?;
        let java = ["-cp", &format!("{jars}:classes"), "Completeness", jar_of(artifact, &jars)?, classes];
        let program = lab.precedent(&["record", "--include", "Completeness$Border", "-o", name], &java)?.succeeded()?;
        let entries = lab.entries(name)?;
        ensure!(program.stdout.lines().count() == entries.len(), "the trace lacks some objects");
        let sightings: Option<Vec<_>> = program.stdout.lines().zip(&entries).map(Sighting::of).collect();
        count(name, &sightings.context("an object has no label or no values")?)
    })
}

fn count(name: &str, sightings: &[Sighting]) -> Result<()> {
    let (mut classes, mut fields, mut masked) = (0, 0, 0);
    // For each class that fails, the changes that did not show.
    let mut failures: Vec<Vec<&Sighting>> = Vec::new();
    for sightings in sightings.chunk_by(|left, right| left.class == right.class) {
        let [before, changes @ .., after] = sightings else { bail!("a class was seen only once") };
        ensure!(before.looks_like(after), "the values of {} change by themselves", before.class);
        let unchanged = changes.iter().filter(|change| change.looks_like(before));
        let (secret, unseen): (Vec<_>, Vec<_>) = unchanged.partition(|change| change.is_masked());
        classes += 1;
        fields += changes.len();
        masked += secret.len();
        failures.extend((!unseen.is_empty()).then_some(unseen));
    }
    let complete = classes - failures.len();
    let percent = 100.0 * complete as f64 / classes as f64;
    let (missed, getterless): (Vec<&&Sighting>, Vec<_>) = failures.iter().flatten().partition(|one| one.has_getter);
    let reachable = complete + failures.iter().filter(|unseen| unseen.iter().all(|one| one.has_getter)).count();
    println!("{name}: {complete} of {classes} classes show all their state, {percent:.1}%");
    println!("  really calling their getters would make it {reachable}");
    let (missed, getterless) = (missed.len(), getterless.len());
    println!("  {fields} fields: {masked} masked, {missed} missed, {getterless} that no getter shows (*)");
    for unseen in &failures {
        let field = |change: &&Sighting| format!("{}{}", change.field, if change.has_getter { "" } else { "*" });
        println!("    {}: {}", unseen[0].class, unseen.iter().map(field).collect::<Vec<_>>().join(", "));
    }
    ensure!(percent >= LEAST_PERCENT, "the target is {LEAST_PERCENT}%");
    Ok(())
}

impl<'a> Sighting<'a> {
    fn of((label, entry): (&'a str, &'a Value)) -> Option<Sighting<'a>> {
        let (class, field) = label.split_once('#')?;
        let (field, has_getter) = (field.trim_end_matches('*'), !field.ends_with('*'));
        let not_captured = entry["not_captured"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        Some(Sighting { class, field, has_getter, values: entry["values"].as_object()?, not_captured })
    }

    /// A value that one of them did not capture is no difference, as in a check.
    fn looks_like(&self, other: &Sighting) -> bool {
        let gaps = || self.not_captured.iter().chain(&other.not_captured);
        let is_unknown = |name: &str| {
            gaps().any(|gap| {
                name.starts_with(gap.split_once("..]").map_or(*gap, |_| gap.rsplit_once('[').unwrap_or_default().0))
            })
        };
        self.values
            .keys()
            .chain(other.values.keys())
            .all(|name| self.values.get(name) == other.values.get(name) || is_unknown(name))
    }

    /// Whether an inspector that is named after the field gives the mask.
    fn is_masked(&self) -> bool {
        let field = self.field;
        let names = [format!("get{field}()"), format!("is{field}()"), format!("{field}()"), field.to_owned()];
        let is_its = |name: &str| names.iter().any(|own| name.eq_ignore_ascii_case(&format!("object.{own}")));
        self.values.iter().any(|(name, value)| value == "<masked>" && is_its(name))
    }
}
