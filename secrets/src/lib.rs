//! Decides which texts are masked. The shim asks before it writes one anywhere, and importers ask as they read.

#![forbid(unsafe_code)]

mod forms;
mod names;
mod values;

use memchr::memmem;
use parking_lot::RwLock;
use precedent_trace::WIPED;

pub use self::names::Names;
use self::values::{SHORTEST_FINDABLE, Values};

pub const MASK: &str = "<masked>";
const LONGEST_NAME: usize = 100;

pub struct Secrets {
    pub names: Names,
    values: RwLock<Values>,
}

/// The numbers are those of the shim's `Secrets`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Clean,
    Secret,
    Name,
    Flag,
}

impl Secrets {
    /// `settings` are the environment's variables and the system properties.
    pub fn new(added_words: &[String], settings: impl Iterator<Item = (String, String)>) -> Secrets {
        let secrets = Secrets { names: Names::new(added_words), values: RwLock::default() };
        for (name, value) in settings {
            // The shell's PWD is the working directory.
            if secrets.names.mention_secret(&name) && name != "PWD" {
                secrets.learn(value.trim());
            }
            forms::url_password(&value).map(|password| secrets.learn(password));
        }
        secrets
    }

    pub fn verdict(&self, text: &str) -> Verdict {
        if self.values.read().occur_in(text) || forms::holds_secret(text, &self.names) {
            return Verdict::Secret;
        }
        let is_name = text.len() <= LONGEST_NAME && text.bytes().all(|byte| forms::is_in_name(byte) || byte == b'/');
        match is_name && self.names.mention_secret(text) {
            true if text.starts_with('-') => Verdict::Flag,
            true => Verdict::Name,
            false => Verdict::Clean,
        }
    }

    pub fn is_secret(&self, text: &str) -> bool {
        self.verdict(text) == Verdict::Secret
    }

    /// The text was seen under a secret's name. Returns whether that is news.
    pub fn learn(&self, text: &str) -> bool {
        // In a header's value, the word after the scheme may also turn up alone.
        let text = ["Bearer ", "Basic "].iter().find_map(|scheme| text.strip_prefix(scheme)).unwrap_or(text);
        !self.names.is_bare(text) && self.values.write().add(text)
    }

    /// Masks the arguments that are secrets, and knows them as such from now on.
    pub fn mask_command(&self, command: &str) -> String {
        let mut follows_flag = false;
        let mask = |word: &str| {
            let (name, value) = word.split_once('=').unwrap_or(("", word));
            let is_named = std::mem::take(&mut follows_flag) || self.names.mention_secret(name);
            if is_named && value != MASK {
                self.learn(value);
            }
            match self.verdict(word) {
                _ if is_named && self.names.mention_secret(name) => format!("{name}={MASK}"),
                verdict if is_named || verdict == Verdict::Secret => MASK.to_owned(),
                verdict => {
                    follows_flag = verdict == Verdict::Flag;
                    word.to_owned()
                }
            }
        };
        command.split(' ').map(mask).collect::<Vec<_>>().join(" ")
    }
}

/// Overwrites a secret in events that were written before it was known, in both encodings of the JVM's strings.
pub fn wipe(events: &mut [u8], secret: &str) {
    let utf16: Vec<u8> = secret.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Option<Vec<u8>> = secret.chars().map(|letter| u8::try_from(letter).ok()).collect();
    for bytes in latin1.into_iter().chain([utf16]).filter(|bytes| bytes.len() >= SHORTEST_FINDABLE.max(WIPED.len())) {
        let starts: Vec<usize> = memmem::find_iter(events, &bytes).collect();
        starts.into_iter().for_each(|start| events[start..start + bytes.len()].fill(WIPED[0]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_all_but_its_secrets() {
        let settings =
            [("DB_TOKEN", "from-the-environment"), ("PWD", "/srv/shop")].map(|(a, b)| (a.to_owned(), b.to_owned()));
        let secrets = Secrets::new(&[], settings.into_iter());
        let masked =
            secrets.mask_command("Shop /srv/shop --password one-1-one -Dapi.key=two-2-two from-the-environment x=1");
        assert_eq!(masked, "Shop /srv/shop --password <masked> -Dapi.key=<masked> <masked> x=1");
        assert_eq!(secrets.mask_command(&masked), masked);
        assert_eq!([secrets.verdict("one-1-one"), secrets.verdict("a two-2-two")], [Verdict::Secret; 2]);
    }
}
