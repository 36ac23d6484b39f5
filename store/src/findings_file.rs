//! The JSON Lines file of agents that check on their own. Any number of them may share one.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use precedent_analysis::Finding;
use precedent_analysis::accepting::Deltas;
use serde::{Deserialize, Serialize};

pub const DEFAULT_PATH: &str = "precedent-findings.jsonl";

const OPENING: &[u8] = br#"{"id":""#;
const FIRST_LINE_BYTES: u64 = 64 << 10;

/// A later line with the same `writer` and `id` replaces an earlier one, so each stands alone after a rotation.
#[derive(Serialize, Deserialize)]
pub struct Line {
    #[serde(flatten)]
    pub finding: Finding,
    /// When the line was written.
    pub updated: String,
    /// One JVM with one model.
    pub writer: String,
    /// What `accept` needs.
    pub delta: Deltas,
}

/// The findings of some files, one for each writer that had it.
#[derive(Default)]
pub struct Contents {
    pub findings: Vec<Finding>,
    pub deltas: Deltas,
    /// As a kill or a full disk leaves them.
    pub damaged_lines: usize,
}

/// Moves a file that would pass `max_bytes` aside first, in place of the last one so moved.
pub fn append(path: &Path, lines: &[Line], max_bytes: u64) -> Result<()> {
    let append = || {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let _lock = precedent_os::lock_directory(path.parent().unwrap_or(&path))?;
        let mut file = open_on_a_new_line(&path)?;
        for line in lines {
            let (text, length) = (serde_json::to_string(line)? + "\n", file.metadata()?.len());
            if length > 0 && length + text.len() as u64 > max_bytes {
                fs::rename(&path, rotated(&path))?;
                file = open_on_a_new_line(&path)?;
            }
            file.write_all(text.as_bytes())?;
        }
        io::Result::Ok(())
    };
    append().with_context(|| format!("cannot write {}", path.display()))
}

/// An empty file is one only by its name. A tool that the lines went through may have changed the order of their keys.
pub fn is_one(path: &Path) -> bool {
    let mut opening = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(FIRST_LINE_BYTES).read_to_end(&mut opening)).is_ok()
        && match String::from_utf8_lossy(&opening).trim_start_matches('\u{feff}').trim_start() {
            "" => path.extension().is_some_and(|extension| extension == "jsonl"),
            text => {
                text.as_bytes().starts_with(OPENING)
                    || Line::deserialize(&mut serde_json::Deserializer::from_str(text)).is_ok()
            }
        }
}

/// Each with the file that was rotated out of it.
pub fn read(paths: &[PathBuf]) -> Result<Contents> {
    let (mut latest, mut contents) = (BTreeMap::<_, Line>::new(), Contents::default());
    for path in
        paths.iter().flat_map(|path| [rotated(path)].into_iter().filter(|old| old.exists()).chain([path.clone()]))
    {
        let unreadable = || format!("cannot read {}", path.display());
        for text in BufReader::new(File::open(&path).with_context(unreadable)?).split(b'\n') {
            let text = text.with_context(unreadable)?;
            let text = String::from_utf8_lossy(&text);
            match serde_json::from_str::<Line>(text.trim_start_matches('\u{feff}')) {
                Ok(line) => {
                    let key = (line.writer.clone(), line.finding.id.clone());
                    if latest.get(&key).is_none_or(|known| known.finding.count <= line.finding.count) {
                        latest.insert(key, line);
                    }
                }
                Err(_) => contents.damaged_lines += usize::from(!text.trim().is_empty()),
            }
        }
    }
    ensure!(
        contents.damaged_lines == 0 || !latest.is_empty(),
        "no line of {} is a whole finding; give a file that 'precedent agent --mode check' wrote",
        paths[0].display()
    );
    for Line { finding, delta, .. } in latest.into_values() {
        contents.findings.push(finding);
        contents.deltas.merge(delta);
    }
    Ok(contents)
}

fn open_on_a_new_line(path: &Path) -> io::Result<File> {
    let (mut file, mut last) = (File::options().read(true).append(true).create(true).open(path)?, *b"\n");
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(file)
}

fn rotated(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".1");
    name.into()
}
