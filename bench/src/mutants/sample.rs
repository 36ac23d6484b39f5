//! A seeded sample of the PIT mutants that a workload covers, kept in the cache. It knows nothing of the workload.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::Result;

use crate::client::CLIENT_JDK;
use crate::lab::{Lab, QUICK_START, cache, fetch_jars, jar_of, project};

const TOOLS: [&str; 2] = ["org.pitest:pitest:1.30.2", "org.ow2.asm:asm-tree:9.11.1"];
const EXPORTER: [&str; 3] = ["Reach", "MarkedClass", "Exporter"];

#[derive(Hash)]
pub struct Library {
    pub name: &'static str,
    pub artifact: &'static str,
    /// Of its classes' names.
    pub prefix: &'static str,
}

pub struct Mutant {
    /// Such as `gson/17`.
    pub name: String,
    pub description: String,
    /// The declaring class, the name and the descriptor, such as `shop.Cart.add(I)V`.
    pub method: String,
    /// A study may keep its own files about the mutant here.
    pub folder: PathBuf,
}

impl Library {
    pub fn jars(&self) -> Result<String> {
        fetch_jars(&[self.artifact])
    }

    /// `run_workload` runs in the folder of `lab`, with the jars that it is given. The sample is drawn again only when
    /// `workload` hashes differently.
    pub fn sample(
        &self,
        size: usize,
        workload: impl Hash,
        lab: &Lab,
        run_workload: impl FnOnce(&str) -> Result<()>,
    ) -> Result<Vec<Mutant>> {
        let sources = EXPORTER.map(|name| project(&format!("bench/mutants/export/{name}.java")));
        let mut hasher = DefaultHasher::new();
        (self, size, workload, TOOLS, sources.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?).hash(&mut hasher);
        let folder = cache(&format!("mutants/{}-{:016x}", self.name, hasher.finish()))?;
        if !folder.exists() {
            let (jars, tools, exporter) = (self.jars()?, fetch_jars(&TOOLS)?, Lab::on_jdk(CLIENT_JDK)?);
            exporter.compile_all(&sources, &tools)?;
            let class_path = format!("{tools}:{}", exporter.path("classes").display());
            let start = [QUICK_START, "-cp", &class_path, "Exporter", &jars, jar_of(self.artifact, &jars)?];
            let export = |arguments: &[&str]| lab.java(&[&start, arguments].concat())?.succeeded();
            export(&["probe"])?;
            run_workload(&format!("probed.jar:{jars}"))?;
            let unfinished = folder.with_extension("unfinished");
            let drawn = export(&["sample", self.prefix, &size.to_string(), &unfinished.to_string_lossy()])?;
            fs::rename(unfinished, &folder)?;
            print!("{}: {}", self.name, drawn.stdout);
        }
        let mutant = |number: usize| {
            let folder = folder.join(number.to_string());
            let description = fs::read_to_string(folder.join("description.txt"))?;
            let method = fs::read_to_string(folder.join("method.txt"))?;
            Ok(Mutant { name: format!("{}/{number}", self.name), description, method, folder })
        };
        (0..fs::read_dir(&folder)?.count()).map(mutant).collect()
    }
}

impl Mutant {
    /// The library's `jars` with this mutant in place.
    pub fn mutated(&self, jars: &str) -> String {
        format!("{}:{jars}", self.folder.join("mutant.jar").display())
    }

    /// Likewise, but a run lists in `reached.txt` each border call that ran the mutated instruction.
    pub fn marked(&self, jars: &str) -> String {
        format!("{}:{jars}", self.folder.join("marked.jar").display())
    }
}
