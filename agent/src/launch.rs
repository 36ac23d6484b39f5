//! How this JVM was started.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use precedent_options::Options;
use precedent_trace::Run;

use precedent_secrets::Secrets;

/// Build tools' own JVMs, by how their commands begin. They use many of the libraries that users watch.
const BUILD_TOOLS: &[(&str, BuildTool)] = &[
    ("org.codehaus.plexus.classworlds.", BuildTool::Maven),
    ("org.apache.maven.wrapper.", BuildTool::Maven),
    ("org.gradle.launcher.GradleMain", BuildTool::GradleClient),
    ("org.gradle.wrapper.", BuildTool::GradleClient),
    ("gradle-wrapper.jar", BuildTool::GradleClient),
    ("gradle-gradle-cli-main-", BuildTool::GradleClient),
    ("gradle-launcher-", BuildTool::GradleClient),
    ("org.gradle.launcher.", BuildTool::Daemon),
    ("worker.org.gradle.process.internal.worker.GradleWorkerMain 'Gradle Worker Daemon", BuildTool::Daemon),
    ("org.jetbrains.kotlin.daemon.", BuildTool::Daemon),
];

/// Their arguments name temporary files, or choose tests, so they are no part of the scenario's name.
const TEST_RUNNERS: &[&str] = &[
    "surefirebooter",
    "org.apache.maven.surefire.booter.",
    "worker.org.gradle.process.",
    "org.apache.tools.ant.taskdefs.optional.junit",
    "sbt.ForkMain",
    "com.intellij.rt.",
    "org.eclipse.jdt.internal.junit.",
    "junit.textui.",
    "org.junit.runner.JUnitCore",
    "org.junit.platform.console.",
    "junit-platform-console-standalone",
    "org.testng.TestNG",
];

const MAX_SCENARIO_CHARACTERS: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub enum BuildTool {
    /// It runs tests itself if it is told not to fork.
    Maven,
    GradleClient,
    Daemon,
}

pub struct Launch {
    /// The main class or the `-jar` file's name, and the arguments.
    command: String,
    pub jar: Option<PathBuf>,
    pub java_home: PathBuf,
    pub working_directory: PathBuf,
    java_release: u32,
    java_version: String,
    started_millis: i64,
}

impl Launch {
    pub fn of(property: impl Fn(&str) -> String) -> Launch {
        let (command, class_path) = (property("sun.java.command"), property("java.class.path"));
        // The launcher makes the `-jar` file the whole class path, and the command's first word.
        let arguments = command.strip_prefix(&class_path).filter(|rest| rest.is_empty() || rest.starts_with(' '));
        let jar = arguments.map(|_| Path::new(&class_path)).filter(|jar| jar.is_file());
        Launch {
            command: match (jar.and_then(Path::file_name), arguments) {
                (Some(name), Some(arguments)) => format!("{}{arguments}", name.display()),
                _ => command.clone(),
            },
            jar: jar.and_then(|jar| jar.canonicalize().ok()),
            java_home: property("java.home").into(),
            java_version: property("java.vm.version"),
            java_release: property("java.vm.specification.version").trim_start_matches("1.").parse().unwrap_or(0),
            working_directory: std::env::current_dir().unwrap_or_default(),
            started_millis: SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64,
        }
    }

    pub fn build_tool(&self) -> Option<BuildTool> {
        BUILD_TOOLS.iter().find(|(command, _)| self.command.starts_with(command)).map(|&(_, tool)| tool)
    }

    pub fn is_test_runner(&self) -> bool {
        self.build_tool() == Some(BuildTool::Maven)
            || TEST_RUNNERS.iter().any(|runner| self.command.starts_with(runner))
    }

    pub fn scenario(&self, secrets: &Secrets) -> String {
        // Masking comes first, since it also learns the secrets among the arguments.
        let masked = secrets.mask_command(self.command.trim_end());
        if self.is_test_runner() { "test runner" } else { &masked }.chars().take(MAX_SCENARIO_CHARACTERS).collect()
    }

    /// Tells this JVM's files from those of others, and sorts them by age.
    pub fn name(&self) -> String {
        format!("{}-{}", self.started_millis, std::process::id())
    }

    /// All the JVMs of a job are one run.
    pub fn run(&self, job: Option<&Path>, options: &Options) -> Run {
        let version = self.java_version.split('+').next().filter(|version| version.contains('.')).unwrap_or_default();
        Run {
            id: job.and_then(Path::file_name).map_or_else(|| self.name(), |job| job.display().to_string()),
            process: std::process::id(),
            started_millis: self.started_millis,
            working_directory: self.working_directory.display().to_string(),
            temporary_directory: std::env::temp_dir().display().to_string(),
            home_directory: std::env::home_dir().unwrap_or_default().display().to_string(),
            host_name: precedent_os::host_name(),
            java_release: self.java_release,
            // `java.version` is not set this early. It is the VM's less the build, and has no dot in a first release.
            java_names: [&*self.java_home.to_string_lossy(), &self.java_version, version].map(str::to_owned).into(),
            scope: options.scope_pairs(),
            ..Run::default()
        }
    }
}
