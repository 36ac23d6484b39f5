//! A scratch folder, and commands that run in it. Command lines are strings, split at white space.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{Events, Jdk, jdks};

pub struct Lab {
    pub jdk: &'static Jdk,
    directory: TempDir,
}

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    /// Less the JVM's own line about `JAVA_TOOL_OPTIONS`.
    pub stderr: String,
}

impl Lab {
    /// On the newest JDK.
    pub fn new() -> Lab {
        Lab::on(jdks().last().unwrap())
    }

    pub fn on(jdk: &'static Jdk) -> Lab {
        Lab { jdk, directory: tempfile::tempdir().unwrap() }
    }

    /// Each JDK from a release on.
    pub fn each(release: u32) -> impl Iterator<Item = Lab> {
        let jdks = jdks().iter().filter(move |jdk| jdk.release >= release);
        jdks.inspect(|jdk| println!("on JDK {}", jdk.release)).map(Lab::on)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// The files in a folder, sorted.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        let mut files: Vec<_> = fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        files
    }

    /// `precedent` is the binary under test, and `java` is the lab's, with the targets on its class path.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace().map(|word| match word {
            "precedent" => env!("CARGO_BIN_EXE_precedent").to_owned(),
            "java" => self.jdk.tool("java"),
            _ => word.to_owned(),
        });
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.directory.path()).stdin(Stdio::null()).env_remove("JAVA_TOOL_OPTIONS");
        command.env("CLASSPATH", self.jdk.targets()).env("JAVA", self.jdk.tool("java"));
        command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// Returns once the command has printed its first line, which it gives too.
    pub fn start(&self, line: &str) -> (Child, String) {
        let mut command = self.command(line);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut first = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
        (child, first.trim().to_owned())
    }

    /// The `-agentpath:...` argument that `precedent agent OPTIONS` prints.
    pub fn agent(&self, options: &str) -> String {
        self.run(&format!("precedent agent {options}")).expect(0).stdout.trim().to_owned()
    }

    /// Runs `java ARGUMENTS` with the agent, and asserts that its output and exit status are those of a run without.
    /// On the newest JDK, so must those under `-Xcheck:jni` be. The agent goes first, or where `AGENT` stands.
    #[track_caller]
    pub fn undisturbed(&self, options: &str, arguments: &str) -> Ran {
        let line =
            if arguments.contains("AGENT") { format!("java {arguments}") } else { format!("java AGENT {arguments}") };
        let (agent, plain) = (self.agent(options), self.run(&line.replace("AGENT", "")));
        let is_newest = jdks().last().is_some_and(|newest| newest.release == self.jdk.release);
        for check in is_newest.then_some("-Xcheck:jni").into_iter().chain([""]) {
            drop(fs::remove_dir_all(self.path("traces")));
            drop(fs::remove_file(self.path("undisturbed.model")));
            assert_eq!(self.run(&line.replace("AGENT", &format!("{check} {agent}"))), plain, "{check} {arguments}");
        }
        plain
    }

    /// Records `java ARGUMENTS`, which must succeed [undisturbed](Self::undisturbed).
    #[track_caller]
    pub fn events(&self, options: &str, arguments: &str) -> Events {
        self.undisturbed(&format!("--mode record -o traces {options}"), arguments).expect(0);
        Events::parse(&self.run("precedent show traces").expect(0).stdout)
    }

    /// As [`events`](Self::events), for runs with too many to print: how often each method was called.
    #[track_caller]
    pub fn calls(&self, options: &str, arguments: &str) -> BTreeMap<String, u64> {
        self.undisturbed(&format!("--mode learn -m undisturbed.model {options}"), arguments).expect(0);
        let shown = self.run("precedent show -m undisturbed.model --format json").expect(0).stdout;
        let model: Value = serde_json::from_str(&shown).unwrap();
        let count = |known: &Value| (known["method"].as_str().unwrap().to_owned(), known["calls"].as_u64().unwrap());
        model["methods"].as_array().unwrap().iter().map(count).collect()
    }

    /// The findings of `precedent check ARGUMENTS`.
    pub fn findings(&self, arguments: &str) -> Vec<Value> {
        let ran = self.run(&format!("precedent check --format json -o report.json {arguments}"));
        assert!(ran.status < 2, "{ran:#?}");
        let report: Value = serde_json::from_str(&self.read("report.json")).unwrap();
        let findings = report["findings"].as_array().unwrap().clone();
        assert_eq!((ran.status, &report["dropped_events"]), (i32::from(!findings.is_empty()), &0.into()));
        findings
    }

    /// A method of the model, as `show` prints it.
    pub fn learned(&self, method: &str) -> Option<Value> {
        let model: Value = serde_json::from_str(&self.run("precedent show --format json").expect(0).stdout).unwrap();
        model["methods"].as_array().unwrap().iter().find(|known| known["method"] == method).cloned()
    }
}

impl Ran {
    #[track_caller]
    pub fn expect(self, status: i32) -> Ran {
        assert_eq!(self.status, status, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn saying(self, text: &str) -> Ran {
        assert!(self.stderr.contains(text), "{text:?} is not in {self:#?}");
        self
    }

    /// Exit status 2 and one message.
    #[track_caller]
    pub fn refuses(self, cause: &str, remedy: &str) -> Ran {
        assert_eq!(self.stderr.lines().count(), 1, "{self:#?}");
        self.expect(2).saying(cause).saying(remedy)
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let stderr = String::from_utf8_lossy(&output.stderr);
        Ran {
            status: precedent_os::exit_status(output.status),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: stderr
                .split_inclusive('\n')
                .filter(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"))
                .collect(),
        }
    }
}
