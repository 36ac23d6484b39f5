//! Finds the source files of findings under the working directory.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use precedent_analysis::Finding;
use precedent_secrets::Secrets;

/// How many entries of folders are looked at.
const MAX_ENTRIES: usize = 200_000;
const MAX_CHARACTERS: usize = 160;
const SKIPPED_FOLDERS: [&str; 1] = ["node_modules"];

static SECRETS: LazyLock<Secrets> = LazyLock::new(|| Secrets::new(&[], std::iter::empty()));

/// Sets `path` and `source`. A finding about a log has its own.
pub fn add_to(findings: &mut [Finding]) {
    let names: Vec<&str> =
        findings.iter().filter(|it| !it.method.is_empty()).filter_map(|it| it.place.file.as_deref()).collect();
    let files = if names.is_empty() { Vec::new() } else { files_named(&names) };
    for finding in findings.iter_mut().filter(|finding| !finding.method.is_empty()) {
        finding.path = path_of(finding, &files);
        let line =
            finding.path.as_ref().zip(finding.place.line).and_then(|(path, line)| lines(path, line..=line).pop());
        finding.source = line.map(|(_, text)| text.trim().to_owned());
    }
}

/// Where its file would be below a root of sources.
pub fn in_package(finding: &Finding) -> Option<PathBuf> {
    let method = finding.place.caller.as_ref().unwrap_or(&finding.method);
    let package = method.rsplitn(3, '.').nth(2).unwrap_or_default();
    Some(Path::new(&package.replace('.', "/")).join(finding.place.file.as_ref()?))
}

/// With their numbers. One that may hold a secret is left out.
pub fn lines(path: &str, numbers: RangeInclusive<u32>) -> Vec<(u32, String)> {
    let has_secret = |line: &str| line.contains('"') && (SECRETS.names.mention_secret(line) || SECRETS.is_secret(line));
    let bytes = fs::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let wanted = (1..).zip(text.lines()).filter(|(number, line)| numbers.contains(number) && !has_secret(line));
    wanted.map(|(number, line)| (number, line.replace('\t', "    ").chars().take(MAX_CHARACTERS).collect())).collect()
}

fn path_of(finding: &Finding, files: &[PathBuf]) -> Option<String> {
    let (name, in_package) = (finding.place.file.as_ref()?, in_package(finding)?);
    let named = || files.iter().filter(|file| file.ends_with(name));
    // Kotlin's folders need not follow its packages. A line of the wrong file is worse than none.
    let found: Vec<&PathBuf> = named().filter(|file| file.ends_with(&in_package)).collect();
    let found = if found.is_empty() && !name.ends_with(".java") { named().collect() } else { found };
    let [file] = found[..] else { return None };
    Some(file.strip_prefix(".").unwrap_or(file).display().to_string())
}

fn files_named(names: &[&str]) -> Vec<PathBuf> {
    let (mut folders, mut files, mut looked_at) = (vec![PathBuf::from(".")], Vec::new(), 0);
    while let Some(folder) = folders.pop().filter(|_| looked_at < MAX_ENTRIES) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            looked_at += 1;
            let name = entry.file_name().to_string_lossy().into_owned();
            match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                true if name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name) => {}
                true => folders.push(entry.path()),
                false => files.extend(names.contains(&&*name).then(|| entry.path())),
            }
        }
    }
    files
}
