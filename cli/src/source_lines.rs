//! Finds the source line of a finding under the working directory.

use std::fs;
use std::path::{Path, PathBuf};

use precedent_analysis::Finding;

/// How many entries of folders are looked at.
const MAX_ENTRIES: usize = 200_000;
const MAX_CHARACTERS: usize = 160;
const SKIPPED_FOLDERS: [&str; 1] = ["node_modules"];

pub fn add_to(findings: &mut [Finding]) {
    let names: Vec<&str> = findings.iter().filter_map(|finding| finding.place.file.as_deref()).collect();
    let files = if names.is_empty() { Vec::new() } else { files_named(&names) };
    findings.iter_mut().for_each(|finding| finding.source = line_of(finding, &files));
}

fn line_of(finding: &Finding, files: &[PathBuf]) -> Option<String> {
    let (name, class) = (finding.place.file.as_ref()?, finding.method_key().class);
    let package = class.rsplit_once('.').map_or("", |(package, _)| package);
    let in_package = Path::new(&package.replace('.', "/")).join(name);
    let named = || files.iter().filter(|file| file.ends_with(name));
    // Kotlin's folders need not follow its packages. A line of the wrong file is worse than none.
    let found: Vec<&PathBuf> = named().filter(|file| file.ends_with(&in_package)).collect();
    let found = if found.is_empty() && !name.ends_with(".java") { named().collect() } else { found };
    let [file] = found[..] else { return None };
    let bytes = fs::read(file).ok()?;
    let line =
        String::from_utf8_lossy(&bytes).lines().nth((finding.place.line? as usize).checked_sub(1)?)?.trim().to_owned();
    let secrets = precedent_secrets::Secrets::new(&[], std::iter::empty());
    let has_secret = line.contains('"')
        && (secrets.names.mention_secret(&line) || secrets.verdict(&line) == precedent_secrets::Verdict::Secret);
    (!has_secret).then(|| line.chars().take(MAX_CHARACTERS).collect())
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
