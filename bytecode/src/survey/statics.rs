//! Tells the static fields that change after their class is initialised from those that do not.

use precedent_trace::Reads;

use super::changes::{Change, Manner};
use super::origins::Origin;
use crate::classfile::pool::Member;
use crate::{Class, access};

/// The fields that the class is seen to change, or declares for any class to assign.
pub struct Statics<'a> {
    changing: Vec<(Member<'a>, Reads)>,
    declared: Vec<Member<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Value,
    Atomic,
    Table,
    Random,
    Other,
}

const VALUES: &str = "Boolean Byte Character Double Float Integer Long Short String";
const TABLE_ENDINGS: &str = "Cache Collection Deque Hashtable List Map Properties Queue Set Stack ThreadLocal Vector";

impl<'a> Statics<'a> {
    /// `changes` are those outside the static initialiser.
    pub fn of<'c>(class: &Class<'a>, changes: impl Iterator<Item = &'c Change<'a>>) -> Self
    where
        'a: 'c,
    {
        let (mut changing, mut declared) = (Vec::new(), Vec::new());
        for field in class.fields.iter().filter(|field| field.access & access::STATIC != 0) {
            let member = Member { class: class.name, name: field.name, descriptor: field.descriptor };
            if field.access & (access::PUBLIC | access::FINAL) == access::PUBLIC && content(member) == Content::Value {
                changing.push((member, Reads::STATIC_VALUE));
            }
            declared.push(member);
        }
        for change in changes {
            let Origin::Static(field) = change.target else { continue };
            let source = match (content(field), change.manner) {
                (Content::Table, _) => Reads::STATIC_TABLE,
                (Content::Value | Content::Atomic, _) | (_, Manner::Set) => Reads::STATIC_VALUE,
                _ => continue,
            };
            if !changing.contains(&(field, source)) {
                changing.push((field, source));
            }
        }
        Statics { changing, declared }
    }

    /// What a `getstatic` of the field reads.
    pub fn read_by(&self, field: Member) -> Option<Reads> {
        // Compilers and JaCoCo put a dollar in the names of the fields that they add.
        if field.name.contains(&b'$') || field.class.starts_with(b"java/") {
            return None;
        } else if let Some(&(_, source)) = self.changing.iter().find(|(known, _)| *known == field) {
            return Some(source);
        }
        // Another class may not be loaded yet, so the name of its field must tell: a constant's is in capitals.
        let is_named_as_variable = field.name.first().is_some_and(u8::is_ascii_lowercase);
        match content(field) {
            Content::Random => Some(Reads::CHANCE),
            _ if self.declared.contains(&field) => None,
            Content::Atomic => Some(Reads::STATIC_VALUE),
            Content::Value if is_named_as_variable => Some(Reads::STATIC_VALUE),
            Content::Table if is_named_as_variable && !field.descriptor.starts_with(b"[") => Some(Reads::STATIC_TABLE),
            _ => None,
        }
    }
}

fn content(field: Member) -> Content {
    let class = match field.descriptor {
        [b'L', class @ .., b';'] => class,
        [b'[', ..] => return Content::Table,
        _ => return Content::Value,
    };
    let is_value = |name| VALUES.split(' ').any(|value| value.as_bytes() == name);
    match class {
        b"java/util/Random" | b"java/util/SplittableRandom" | b"java/security/SecureRandom" => Content::Random,
        _ if class.strip_prefix(b"java/lang/").is_some_and(is_value) => Content::Value,
        _ if class.starts_with(b"java/util/concurrent/atomic/") && !class.ends_with(b"Updater") => Content::Atomic,
        _ if TABLE_ENDINGS.split(' ').any(|ending| class.ends_with(ending.as_bytes())) => Content::Table,
        _ => Content::Other,
    }
}
