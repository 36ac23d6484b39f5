//! The JDKs on this machine, and the targets compiled by each.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use super::tools::development_cache;

pub struct Jdk {
    pub release: u32,
    bin: PathBuf,
    targets: OnceLock<PathBuf>,
}

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// One for each release, oldest first: of `JAVA_HOME`, `PATH`, and those that `scripts/install-jdks` installed.
pub fn jdks() -> &'static [Jdk] {
    static JDKS: OnceLock<Vec<Jdk>> = OnceLock::new();
    JDKS.get_or_init(|| {
        let installed = fs::read_dir(development_cache().join("jdks")).into_iter().flatten().flatten();
        let homes = installed.map(|entry| entry.path()).chain(env::var_os("JAVA_HOME").map(PathBuf::from));
        let on_path = env::split_paths(&env::var_os("PATH").unwrap()).find(|bin| bin.join("javac").exists());
        let bins = homes.map(|home| home.join("bin")).chain(on_path);
        let found: BTreeMap<u32, PathBuf> = bins.filter_map(|bin| Some((release_of(&bin)?, bin))).collect();
        assert!(!found.is_empty(), "the tests need a JDK on PATH or in JAVA_HOME");
        // Past the test runner's capture, so that it is always said.
        drop(writeln!(std::io::stderr(), "testing on JDK {:?}", found.keys().collect::<Vec<_>>()));
        found.into_iter().map(|(release, bin)| Jdk { release, bin, targets: OnceLock::new() }).collect()
    })
}

impl Jdk {
    pub fn tool(&self, name: &str) -> String {
        self.bin.join(name).display().to_string()
    }

    /// The folder of all the targets that this release can compile.
    pub fn targets(&self) -> &Path {
        self.targets.get_or_init(|| {
            let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("targets-{}", self.release));
            drop(fs::remove_dir_all(&classes));
            fs::create_dir_all(&classes).unwrap();
            let folders =
                (8..=self.release).filter_map(|release| fs::read_dir(project(&format!("tests/java/{release}"))).ok());
            let mut javac = Command::new(self.tool("javac"));
            javac.args(["-g", "-Xlint:all", "-Werror", "-encoding", "UTF-8", "-d"]).arg(&classes);
            let output = javac.args(folders.flatten().map(|source| source.unwrap().path())).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            classes
        })
    }
}

fn release_of(bin: &Path) -> Option<u32> {
    let output = Command::new(bin.join("javac")).arg("-version").env_remove("JAVA_TOOL_OPTIONS").output().ok()?;
    let text = String::from_utf8([output.stdout, output.stderr].concat()).ok()?;
    let version = text.split_once("javac ")?.1;
    version.strip_prefix("1.").unwrap_or(version).split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
