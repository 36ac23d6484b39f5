//! Compiles the shim, and lists its classes for the agent to embed.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs, io};

const SHIM: &str = "../java-shim";
const PACKAGE: &str = "java/precedent";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={SHIM}");
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let classes = output.join("classes");
    if classes.exists() {
        fs::remove_dir_all(&classes)?;
    }
    fs::create_dir(&classes)?;
    compile(&files_under(Path::new(SHIM), "java")?, &classes);

    let mut list = String::from("&[\n");
    for class in files_under(&classes.join(PACKAGE), "class")? {
        let name = class.file_stem().unwrap_or_default().display();
        list += &format!("(\"{PACKAGE}/{name}\", include_bytes!({class:?})),\n");
    }
    fs::write(output.join("shim_classes.rs"), list + "]")
}

fn compile(sources: &[PathBuf], classes: &Path) {
    let in_java_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/javac"));
    let javac = in_java_home.filter(|javac| javac.exists()).unwrap_or_else(|| "javac".into());
    let options = ["-source", "8", "-target", "8", "-Xlint:-options", "-encoding", "UTF-8", "-d"];
    match Command::new(&javac).args(options).arg(classes).args(sources).status() {
        Ok(status) if status.success() => return,
        Ok(_) => println!("cargo::error={} could not compile Precedent's Java shim", javac.display()),
        Err(error) => println!(
            "cargo::error=building Precedent needs JDK 25, and javac could not be run ({error}); \
             install it, and put javac on PATH or set JAVA_HOME"
        ),
    }
    exit(1);
}

fn files_under(directory: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path, extension)?);
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
