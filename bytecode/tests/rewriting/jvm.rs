//! Compiles and runs Java.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use precedent_bytecode::{Class, Policy, insert_probes};
use tempfile::TempDir;
use walkdir::WalkDir;

/// The stand-in probe class.
pub static PROBE: LazyLock<PathBuf> = LazyLock::new(|| compile_folder("probe", &[]));
pub static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| compile_folder("tools", &["-cp".as_ref(), PROBE.as_ref()]));
static TARGETS: LazyLock<PathBuf> = LazyLock::new(|| compile_folder("targets", &["-g".as_ref()]));

/// A main class, and the classes that go with it.
pub struct Program {
    pub main_class: String,
    pub directory: TempDir,
}

pub struct Output {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    /// A class of `tests/java/targets` with its nested classes.
    pub fn target(name: &str) -> Self {
        let program = Program::empty(name);
        for file in files(&TARGETS) {
            let file_name = file.file_name().unwrap().to_str().unwrap();
            if file_name.split(['$', '.']).next() == Some(name) {
                fs::copy(&file, program.directory.path().join(file_name)).unwrap();
            }
        }
        program
    }

    pub fn compile(name: &str, source: &str, options: &[&str]) -> Self {
        let (program, sources) = (Program::empty(name), TempDir::new().unwrap());
        let file = sources.path().join(format!("{name}.java"));
        fs::write(&file, source).unwrap();
        succeed(javac(program.directory.path()).args(options).arg(file));
        program
    }

    pub fn of_bytes(name: &str, bytes: &[u8]) -> Self {
        let program = Program::empty(name);
        fs::write(program.main_file(), bytes).unwrap();
        program
    }

    pub fn main_file(&self) -> PathBuf {
        self.directory.path().join(format!("{}.class", self.main_class))
    }

    pub fn main_bytes(&self) -> Vec<u8> {
        fs::read(self.main_file()).unwrap()
    }

    /// A copy with each class file changed.
    pub fn map(&self, mut change: impl FnMut(Vec<u8>) -> Vec<u8>) -> Self {
        let copy = Program::empty(&self.main_class);
        for file in files(self.directory.path()) {
            fs::write(copy.directory.path().join(file.file_name().unwrap()), change(fs::read(&file).unwrap())).unwrap();
        }
        copy
    }

    /// Fails unless every method got all that the policy asked for.
    pub fn probed(&self, policy: &mut impl Policy) -> Self {
        self.map(|bytes| {
            let rewritten = insert_probes(&Class::parse(&bytes).unwrap(), policy);
            assert_eq!([rewritten.skipped, rewritten.unmarked].concat(), []);
            rewritten.bytes.unwrap_or(bytes)
        })
    }

    /// Runs it with the stand-in probes, which print to standard error.
    pub fn run(&self, options: &[&str]) -> Output {
        let class_path = env::join_paths([&TOOLS, self.directory.path()]).unwrap();
        let probe = format!("-Xbootclasspath/a:{}", PROBE.display());
        succeed(
            Command::new("java").args(options).arg(probe).arg("-cp").arg(class_path).args(["Record", &self.main_class]),
        )
    }

    fn empty(name: &str) -> Self {
        Program { main_class: name.into(), directory: TempDir::new().unwrap() }
    }
}

pub fn target_source(name: &str) -> String {
    fs::read_to_string(sources("targets").join(format!("{name}.java"))).unwrap()
}

pub fn execute(command: &mut Command) -> Output {
    // The JVM would announce these options on standard error.
    let output = command.env_remove("JAVA_TOOL_OPTIONS").output().expect("a JDK must be on the PATH");
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Output { success: output.status.success(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

pub fn succeed(command: &mut Command) -> Output {
    let output = execute(command);
    assert!(output.success, "{command:?}\n{}{}", output.stdout, output.stderr);
    output
}

fn compile_folder(folder: &str, options: &[&OsStr]) -> PathBuf {
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bytecode").join(folder);
    fs::create_dir_all(&classes).unwrap();
    succeed(javac(&classes).args(["-Xlint:all", "-Werror"]).args(options).args(files(&sources(folder))));
    classes
}

fn javac(classes: &Path) -> Command {
    let mut command = Command::new("javac");
    // Plain concatenation keeps `invokedynamic` out of the probe class, which runs before that works.
    command.args(["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-XDstringConcat=inline", "-d"]).arg(classes);
    command
}

fn sources(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java").join(folder)
}

fn files(directory: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(directory).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
}
