//! A scratch folder in which commands are run and timed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

/// For a JVM that is not measured and ends before the optimising compiler would pay.
pub const QUICK_START: &str = "-XX:TieredStopAtLevel=1";

pub struct Lab {
    directory: TempDir,
    jdk: PathBuf,
    variables: Vec<(String, String)>,
}

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    pub wall_seconds: f64,
    /// With that of the processes which it waited for.
    pub cpu_seconds: f64,
    /// Resident memory.
    pub peak_megabytes: f64,
}

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A path in the cache that the scripts use.
pub fn cache(path: &str) -> Result<PathBuf> {
    let root = std::env::var_os("XDG_CACHE_HOME").filter(|root| !root.is_empty()).map(PathBuf::from);
    let root = root.or_else(|| Some(std::env::home_dir()?.join(".cache"))).context("there is no home folder")?;
    Ok(root.join("precedent-dev").join(path))
}

/// What `work` gave the first time, which `file` keeps.
pub fn kept_in<T: Serialize + DeserializeOwned>(file: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    if let Some(known) = fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        return Ok(known);
    }
    let result = work()?;
    fs::write(file, serde_json::to_vec(&result)?)?;
    Ok(result)
}

/// A class path of artifacts from Maven Central.
pub fn fetch_jars(artifacts: &[impl AsRef<OsStr>]) -> Result<String> {
    script("scripts/fetch-jars", artifacts)
}

/// The jar of `GROUP:NAME:VERSION` in a class path.
pub fn jar_of<'a>(artifact: &str, class_path: &'a str) -> Result<&'a str> {
    let file = format!("/{}.jar", artifact.split(':').skip(1).collect::<Vec<_>>().join("-"));
    class_path.split(':').find(|jar| jar.ends_with(&file)).with_context(|| format!("Maven gave no jar of {artifact}"))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Lab {
    pub fn on_jdk(release: u32) -> Result<Lab> {
        let jdk = script("scripts/install-jdks", &[release.to_string()])?.into();
        Ok(Lab { jdk, ..Lab::without_java()? })
    }

    /// For studies that only give Precedent files.
    pub fn without_java() -> Result<Lab> {
        Ok(Lab { directory: tempfile::tempdir()?, jdk: PathBuf::new(), variables: Vec::new() })
    }

    /// In the environment of all later commands.
    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.variables.push((name.to_owned(), value.to_owned()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn tool(&self, name: &str) -> String {
        self.jdk.join("bin").join(name).display().to_string()
    }

    /// Into the folder `classes`.
    pub fn compile(&self, source: &Path, class_path: &str) -> Result<()> {
        self.compile_all(&[source.to_owned()], class_path)
    }

    pub fn compile_all(&self, sources: &[PathBuf], class_path: &str) -> Result<()> {
        fs::create_dir_all(self.path("classes"))?;
        let sources: Vec<PathBuf> = sources.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
        let (javac, quick_start) = (self.tool("javac"), format!("-J{QUICK_START}"));
        let mut words = vec![&*javac, &quick_start, "-g", "-cp", class_path, "-d", "classes"];
        words.extend(sources.iter().filter_map(|source| source.to_str()));
        self.run(&words)?.succeeded().map(drop)
    }

    /// Files or folders, under the same names.
    pub fn copy_from(&self, other: &Lab, names: &[&str]) -> Result<()> {
        for name in names {
            self.run(&["cp", "-R", &other.path(name).to_string_lossy(), "."])?.succeeded()?;
        }
        Ok(())
    }

    /// With `java` empty, it runs on files.
    pub fn precedent(&self, arguments: &[&str], java: &[&str]) -> Result<Finished> {
        let (binary, launcher) = (std::env::current_exe()?.with_file_name("precedent"), self.tool("java"));
        let command = if java.is_empty() { Vec::new() } else { [&["--", &launcher], java].concat() };
        self.run(&[&[&*binary.to_string_lossy()], arguments, &command].concat())
    }

    /// The argument that `precedent agent` prints.
    pub fn agent(&self, options: &[&str]) -> Result<String> {
        Ok(self.precedent(&[&["agent"], options].concat(), &[])?.succeeded()?.stdout.trim().to_owned())
    }

    /// From an agent's file of metrics.
    pub fn metric(&self, file: &str, name: &str) -> Result<f64> {
        let (text, series) = (fs::read_to_string(self.path(file))?, format!("precedent_{name}{{"));
        let value = text.lines().find(|line| line.starts_with(&series)).and_then(|line| line.rsplit(' ').next());
        Ok(value.with_context(|| format!("{file} lacks {name}"))?.parse()?)
    }

    /// What `check` finds in a JVM.
    pub fn findings(&self, java: &[&str]) -> Result<Vec<serde_json::Value>> {
        self.check(&[], java)?.1["findings"].as_array().cloned().context("the report has no findings")
    }

    /// Runs `check` and gives its report. Findings are no failure.
    pub fn check(&self, arguments: &[&str], java: &[&str]) -> Result<(Finished, serde_json::Value)> {
        let checked =
            self.precedent(&[&["check", "--format", "json", "-o", "report.json"], arguments].concat(), java)?;
        let checked = if checked.status == 1 { checked } else { checked.succeeded()? };
        Ok((checked, serde_json::from_slice(&fs::read(self.path("report.json"))?)?))
    }

    /// Over all the methods of a model.
    pub fn learned_calls(&self, model: &str) -> Result<u64> {
        let model = self.precedent(&["show", "-m", model, "--format", "json"], &[])?.json()?;
        let methods = model["methods"].as_array().context("the model has no methods")?;
        Ok(methods.iter().filter_map(|method| method["calls"].as_u64()).sum())
    }

    /// The entry events in a folder of traces.
    pub fn entries(&self, traces: &str) -> Result<Vec<serde_json::Value>> {
        let shown = self.precedent(&["show", "--format", "json", traces], &[])?.succeeded()?;
        let mut events: Vec<serde_json::Value> =
            shown.stdout.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        events.retain(|event| event["kind"] == "entry");
        Ok(events)
    }

    pub fn java(&self, arguments: &[&str]) -> Result<Finished> {
        self.run(&[&[&*self.tool("java")], arguments].concat())
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.directory.path()).stdin(Stdio::null());
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn run(&self, words: &[&str]) -> Result<Finished> {
        let (stdout, stderr) = (self.path("stdout"), self.path("stderr"));
        let mut command = self.command(words);
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let start = Instant::now();
        let process = command.spawn().with_context(|| format!("cannot run {}", words[0]))?.id();
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(process as i32, &mut status, 0, &mut usage);
            usage
        };
        let wall_seconds = start.elapsed().as_secs_f64();
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        let text = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Finished {
            status: if libc::WIFEXITED(status) { libc::WEXITSTATUS(status) } else { 128 + libc::WTERMSIG(status) },
            stdout: text(stdout)?,
            stderr: text(stderr)?,
            wall_seconds,
            cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
            peak_megabytes: usage.ru_maxrss as f64 * 1024.0 / 1e6,
        })
    }
}

impl Finished {
    pub fn succeeded(self) -> Result<Finished> {
        ensure!(self.status == 0, "a command exited with {}:\n{}{}", self.status, self.stdout, self.stderr);
        Ok(self)
    }

    pub fn json(&self) -> Result<serde_json::Value> {
        serde_json::from_str(&self.stdout).with_context(|| format!("no JSON came:\n{}", self.stderr))
    }
}

impl std::fmt::Display for Finished {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:.2} ({:.2}) {:.0} MB", self.wall_seconds, self.cpu_seconds, self.peak_megabytes)
    }
}

fn script(path: &str, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
    let output = Command::new(project(path)).args(arguments).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{path} failed");
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// A round makes a series of runs. For each place in the series, this gives the run with the median wall time.
pub fn median_runs(rounds: usize, round: impl Fn() -> Result<Vec<Finished>>) -> Result<Vec<Finished>> {
    let mut runs = Vec::new();
    for _ in 0..rounds {
        runs.extend(round()?.into_iter().enumerate());
    }
    runs.sort_by(|left, right| left.0.cmp(&right.0).then(left.1.wall_seconds.total_cmp(&right.1.wall_seconds)));
    Ok(runs.into_iter().skip(rounds / 2).step_by(rounds).map(|(_, run)| run).collect())
}
