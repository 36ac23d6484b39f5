//! A difference in words.

use precedent_trace::Method;

use super::comparison::Difference;
use super::open_call::{CALLBACKS, RETURN, THREW};
use super::tree::{ENTRY, Tree};
use crate::FindingKind;
use crate::finding_log::Description;
use crate::method_key::simple_name;

const IN_A_SUMMARY: usize = 60;
const IN_A_ROW: usize = 300;
/// How much of two long values is shown before the place where they part.
const LEAD: usize = 20;

pub(super) fn describe(
    Difference { path, old, new }: &Difference,
    method: &Method,
    hides_texts: bool,
) -> (FindingKind, Description) {
    let new = &new.as_ref().map(|new| showable(new, hides_texts));
    let step = |step: &String| match step.strip_prefix('[') {
        Some(key) if hides_texts && key.trim_end_matches(']').parse::<u32>().is_err() => "[?]".to_owned(),
        Some(_) => step.clone(),
        None => format!(".{step}"),
    };
    let steps = |from: usize| -> String { path[from..].iter().map(step).collect() };
    let has_other_class = old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| class_of(old) != class_of(new));
    let spelled = |value: &Option<Tree>| match (value, path[0].as_str()) {
        (None, CALLBACKS) => "no more".to_owned(),
        (None, _) => "returned".to_owned(),
        (Some(callback), CALLBACKS) => called(callback),
        (Some(exception), THREW) if path.len() == 1 => thrown(exception),
        (Some(value), _) if has_other_class && *value != Tree::Null => format!("{} {}", class_of(value), bare(value)),
        (Some(value), _) => shown(value),
    };
    let [before, now] = [spelled(old), spelled(new)];
    let ([old_brief, new_brief], [old_row, new_row]) =
        (abridged(&before, &now, IN_A_SUMMARY), abridged(&before, &now, IN_A_ROW));
    let labelled = |label: String| [&old_row, &new_row].map(|row| format!("{label} = {row}"));
    let (kind, summary, [expected, observed]) = match (path[0].as_str(), path.len()) {
        (THREW, 1) => {
            (FindingKind::Exception, format!("{new_brief}, where it {old_brief}"), [old_row.clone(), new_row.clone()])
        }
        (THREW, _) => {
            let summary = format!("threw an exception whose {} is {new_brief}, and was {old_brief}", &steps(1)[1..]);
            (FindingKind::Exception, summary, labelled(format!("exception{}", steps(1))))
        }
        (CALLBACKS, _) => {
            let summary = format!("called back {new_brief}, where it called back {old_brief}");
            (FindingKind::Callback, summary, labelled(format!("callback {}", path[1])))
        }
        (RETURN, 1) => (
            FindingKind::Result,
            format!("returned {new_brief}, where it returned {old_brief}"),
            labelled(RETURN.into()),
        ),
        (root, _) => {
            let slot = root.parse().ok().and_then(|slot: usize| method.slot_names().nth(slot));
            let name = format!("{}{}", slot.unwrap_or(RETURN), steps(1));
            let verb = if slot.is_some() { "left" } else { "gave" };
            (FindingKind::Result, format!("{verb} {name} = {new_brief}, where it was {old_brief}"), labelled(name))
        }
    };
    (kind, Description { summary, expected, observed })
}

/// The arguments that a reader can make something of.
pub(super) fn given(arguments: &[Tree], method: &Method, hides_texts: bool) -> Option<String> {
    let is_blank = |value: &Tree| {
        matches!(value, Tree::Unknown) || matches!(value, Tree::Typed(_, inner) if **inner == Tree::Unknown)
    };
    let named = method.slot_names().zip(arguments.iter().map(|value| showable(value, hides_texts)));
    let named = named.filter(|(_, value)| !is_blank(value));
    let named: Vec<String> =
        named.map(|(name, value)| format!("{name} = {}", cut(&shown(&value), 0, 2 * IN_A_SUMMARY))).collect();
    (!named.is_empty()).then(|| named.join(", "))
}

pub(super) fn shown(value: &Tree) -> String {
    match value {
        Tree::Typed(class, inner) if matches!(**inner, Tree::Members(_) | Tree::Unknown) && !class.is_empty() => {
            format!("{}{}", simple_name(class), if **inner == Tree::Unknown { String::new() } else { shown(inner) })
        }
        _ => bare(value),
    }
}

fn showable(value: &Tree, hides_texts: bool) -> Tree {
    let mut value = value.clone();
    value.forget_texts(&|_| hides_texts);
    value
}

fn bare(value: &Tree) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Tree::Unknown | Tree::Unstable => "?".to_owned(),
        Tree::Null => "null".to_owned(),
        Tree::Boolean(boolean) => boolean.to_string(),
        Tree::Integer(integer) => integer.to_string(),
        Tree::Text(text) => serde_json::Value::from(&**text).to_string(),
        Tree::Typed(class, entry) if &**class == ENTRY => entry.children().map(shown).collect::<Vec<_>>().join("="),
        Tree::Typed(class, inner) => match &**inner {
            Tree::Unknown => "an object".to_owned(),
            Tree::Text(text) if &**class == "char" => format!("'{text}'"),
            Tree::Text(text) if !class.starts_with("String") => text.to_string(),
            inner => bare(inner),
        },
        Tree::Members(members) => {
            format!("{{{}}}", joined(members.iter().map(|(name, value)| format!("{name}={}", shown(value))).collect()))
        }
        Tree::Items(items) => {
            let rest = (!items.is_whole()).then(|| {
                let hash = items.hash.map_or(String::new(), |hash| format!(", hash {hash:x}"));
                format!("… {} in all{hash}", items.size)
            });
            format!("[{}]", joined(items.kept.iter().map(shown).chain(rest).collect()))
        }
    }
}

fn class_of(value: &Tree) -> &str {
    match value {
        Tree::Typed(class, _) => simple_name(class),
        Tree::Boolean(_) => "Boolean",
        Tree::Integer(_) => "Integer",
        Tree::Text(_) | Tree::Members(_) => "String",
        Tree::Items(_) => "collection",
        _ => "",
    }
}

fn thrown(exception: &Tree) -> String {
    let message = exception.member("getMessage()").filter(|message| matches!(message, Tree::Text(_)));
    let class = if let Tree::Typed(class, _) = exception { class } else { "an exception" };
    format!("threw {class}{}", message.map_or(String::new(), |message| format!(" {}", shown(message))))
}

fn called(callback: &Tree) -> String {
    let parts: Vec<&Tree> = callback.children().collect();
    let arguments: Vec<String> = parts.iter().skip(2).map(|argument| shown(argument)).collect();
    format!("{}({})", parts.first().map_or("", |name| name.text()), arguments.join(", "))
}

/// Both from a little before the place where they part, if they are long.
fn abridged(old: &str, new: &str, length: usize) -> [String; 2] {
    let same = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
    let start = if same + LEAD > length { same - LEAD } else { 0 };
    [cut(old, start, length), cut(new, start, length)]
}

fn cut(text: &str, start: usize, length: usize) -> String {
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    let kept: String = text.chars().skip(start).take(length).collect();
    format!("{}{kept}{}", mark(start > 0), mark(text.chars().count() > start + length))
}
