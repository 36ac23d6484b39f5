//! Whose code a class is, by where it was loaded from.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::launch::Launch;

/// Code that only starts or measures an application, and may stand in its jar or under its folder.
const LAUNCHERS: &[&str] = &[
    "org.springframework.boot.loader.",
    "org.apache.maven.surefire.",
    "org.apache.maven.wrapper.",
    "org.gradle.",
    "worker.org.gradle.",
    "org.jacoco.agent.",
    "org.junit.",
    "junit.",
    "org.testng.",
];

/// Where downloaded jars are put, under a project's folder.
const DEPENDENCY_FOLDERS: &[&str] = &["lib", "dependency", "dependencies"];

/// The marks of classes that frameworks make at run time. What follows one differs from run to run.
const GENERATED: &[&str] = &[
    "$$Lambda",
    "$$EnhancerBy",
    "$$FastClassBy",
    "$$SpringCGLIB",
    "$$_javassist",
    "_$$_jvst",
    "$ByteBuddy",
    "$MockitoMock",
    "$HibernateProxy",
    "$HibernateInstantiator",
    "$HibernateAccessOptimizer",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Jdk,
    Own,
    Test,
    Dependency,
}

pub struct Origins {
    java_home: PathBuf,
    working_directory: PathBuf,
    main_jar: Option<PathBuf>,
    is_test_runner: bool,
}

/// For a generated class, a name that is the same in every run.
pub fn generated_name(class: &str) -> Option<&str> {
    let is_proxy = class.rsplit('.').next().is_some_and(|simple| simple.starts_with("$Proxy"));
    let marked = GENERATED.iter().find_map(|mark| Some(&class[..class.find(mark)? + mark.len()]));
    // A hidden class's name ends in its address.
    let hidden = || class.rsplit_once(".0x").map(|(name, _)| name);
    if is_proxy { Some("$Proxy") } else { marked.or_else(hidden) }
}

/// `location` is a code source's URL. `None` if it is no folder.
pub fn folder_at(location: &str) -> Option<PathBuf> {
    let path = location.strip_prefix("file:").filter(|path| path.ends_with('/'))?;
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned().into())
}

pub fn is_launcher(class: &str) -> bool {
    LAUNCHERS.iter().any(|package| class.starts_with(package))
}

impl Origins {
    pub fn new(launch: &Launch) -> Origins {
        let (java_home, working_directory) = (launch.java_home.clone(), launch.working_directory.clone());
        Origins { java_home, working_directory, main_jar: launch.jar.clone(), is_test_runner: launch.is_test_runner() }
    }

    /// `location` is a code source's URL.
    pub fn of(&self, location: &str) -> Origin {
        let location = percent_decode_str(location).decode_utf8_lossy();
        let Some((_, path)) = location.split_once("file:").or(location.split_once("nested:")) else {
            return if location.starts_with("jrt:") { Origin::Jdk } else { Origin::Dependency };
        };
        let (outer, inner) = path.split_once('!').unwrap_or((path, ""));
        let is_directory = outer.ends_with('/') && inner.is_empty();
        let path = Path::new(outer.trim_end_matches('/'));
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.starts_with(&self.java_home) {
            Origin::Jdk
        } else if inner.contains(".jar") {
            Origin::Dependency
        } else if holds_tests(&path) {
            Origin::Test
        } else if is_directory
            || outer.ends_with(".java")
            || Some(&path) == self.main_jar.as_ref()
            || self.built_here(&path)
        {
            Origin::Own
        } else {
            Origin::Dependency
        }
    }

    fn built_here(&self, jar: &Path) -> bool {
        let is_downloaded = |folder: &std::ffi::OsStr| {
            folder.to_str().is_some_and(|name| name.starts_with('.') || DEPENDENCY_FOLDERS.contains(&name))
        };
        // A Gradle module may itself be called `lib`.
        let is_output = jar.parent().is_some_and(|folder| folder.ends_with("build/libs") || folder.ends_with("target"));
        // Tests run in their module's folder, and the project's other modules are beside it.
        if is_output && self.is_test_runner {
            return true;
        }
        // Under the root, as in many containers, lies everything.
        self.working_directory.parent().is_some()
            && jar
                .strip_prefix(&self.working_directory)
                .is_ok_and(|below| is_output || !below.parent().unwrap_or(below).iter().any(is_downloaded))
    }
}

/// The places in which Maven, sbt, Gradle, IntelliJ and Eclipse put compiled tests.
fn holds_tests(path: &Path) -> bool {
    let last: Vec<&str> = path.iter().rev().take(3).filter_map(|part| part.to_str()).collect();
    match last[..] {
        ["test-classes", ..] | [_, "test", "out"] | ["test", "bin", ..] => true,
        [source_set, _, "classes"] => source_set.starts_with("test") || source_set.ends_with("Test"),
        [jar, ..] => jar.ends_with("-tests.jar") || jar.ends_with("-test-fixtures.jar"),
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locations_tell_whose_code_it_is() {
        let origins = Origins {
            java_home: "/jdk".into(),
            working_directory: "/my project".into(),
            main_jar: Some("/srv/app.jar".into()),
            is_test_runner: false,
        };
        for (location, origin) in [
            ("file:/elsewhere/classes/", Origin::Own),
            ("file:/my%20project/core/target/core.jar", Origin::Own),
            ("file:/my%20project/lib/build/libs/lib.jar", Origin::Own),
            ("file:/my%20project/lib/guava.jar", Origin::Dependency),
            ("file:/my%20project/.m2/guava.jar", Origin::Dependency),
            ("file:/repository/guava.jar", Origin::Dependency),
            ("file:/my%20project/target/test-classes/", Origin::Test),
            ("file:/my%20project/build/classes/kotlin/integrationTest/", Origin::Test),
            ("file:/my%20project/build/classes/java/main/", Origin::Own),
            ("file:/srv/app.jar", Origin::Own),
            ("jar:file:/srv/app.jar!/BOOT-INF/classes!/", Origin::Own),
            ("jar:nested:/srv/app.jar/!BOOT-INF/classes/!/", Origin::Own),
            ("jar:nested:/srv/app.jar/!BOOT-INF/lib/h2.jar!/", Origin::Dependency),
            ("file:/jdk/lib/ext/nashorn.jar", Origin::Jdk),
            ("jrt:/java.sql", Origin::Jdk),
        ] {
            assert_eq!(origins.of(location), origin, "{location}");
        }
    }

    #[test]
    fn generated_classes_lose_their_counters() {
        assert_eq!(generated_name("shop.Cart$$Lambda$14.0x0000000800c03000"), Some("shop.Cart$$Lambda"));
        assert_eq!(generated_name("jdk.proxy2.$Proxy7"), Some("$Proxy"));
        assert_eq!(generated_name("shop.Cart$$anon$1"), None);
    }
}
