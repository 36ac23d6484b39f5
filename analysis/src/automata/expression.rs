//! Regular expressions that tidy themselves as they are put together.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Expression {
    Event(String),
    /// Without parts, the empty sequence.
    Sequence(Vec<Expression>),
    Choice(Vec<Expression>),
    Optional(Box<Expression>),
    AnyNumber(Box<Expression>),
    AtLeastOnce(Box<Expression>),
}

use Expression::{AnyNumber, AtLeastOnce, Choice, Event, Optional, Sequence};

pub(super) const EMPTY: Expression = Sequence(Vec::new());

impl Expression {
    pub(super) fn sequence<'a>(pieces: impl IntoIterator<Item = &'a Expression>) -> Expression {
        let mut parts: Vec<Expression> = pieces.into_iter().flat_map(Expression::parts).cloned().collect();
        while (0..parts.len()).any(|position| absorb_round(&mut parts, position)) {}
        if parts.len() == 1 { parts.remove(0) } else { Sequence(parts) }
    }

    pub(super) fn or(&self, other: &Expression) -> Expression {
        let mut pending = vec![self.clone(), other.clone()];
        let mut options: Vec<Expression> = Vec::new();
        let mut may_be_empty = false;
        while let Some(option) = pending.pop() {
            match option {
                Choice(inner) => pending.extend(inner),
                Optional(inner) => pending.extend([*inner, EMPTY]),
                Sequence(parts) if parts.is_empty() => may_be_empty = true,
                _ if options.contains(&option) => {}
                _ => match options.iter().enumerate().find_map(|(at, known)| Some((at, known.factored(&option)?))) {
                    Some((at, both)) => options[at] = both,
                    None => options.push(option),
                },
            }
        }
        options.sort();
        let choice = if options.len() > 1 { Choice(options) } else { options.pop().unwrap_or(EMPTY) };
        match choice {
            AtLeastOnce(body) if may_be_empty => AnyNumber(body),
            Event(_) | Choice(_) if may_be_empty => Optional(Box::new(choice)),
            Sequence(ref parts) if may_be_empty && !parts.is_empty() => Optional(Box::new(choice)),
            _ => choice,
        }
    }

    pub(super) fn repeated(self) -> Expression {
        match self {
            Optional(body) | AnyNumber(body) | AtLeastOnce(body) => AnyNumber(body),
            _ => AnyNumber(Box::new(self)),
        }
    }

    pub(super) fn text(&self) -> String {
        let operand = |part: &Expression| match part {
            Sequence(_) | Choice(_) => format!("({})", part.text()),
            _ => part.text(),
        };
        match self {
            Event(name) => name.clone(),
            Sequence(parts) if parts.is_empty() => "()".to_owned(),
            Sequence(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" "),
            Choice(options) => options.iter().map(Expression::text).collect::<Vec<_>>().join(" | "),
            Optional(body) => operand(body) + "?",
            AnyNumber(body) => operand(body) + "*",
            AtLeastOnce(body) => operand(body) + "+",
        }
    }

    fn parts(&self) -> &[Expression] {
        match self {
            Sequence(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Either of two expressions, with their common start and end written once.
    fn factored(&self, other: &Expression) -> Option<Expression> {
        let (one, other) = (self.parts(), other.parts());
        let start = common_length(one.iter(), other.iter());
        let end = common_length(one[start..].iter().rev(), other[start..].iter().rev());
        let middle = |parts: &[Expression]| Expression::sequence(&parts[start..parts.len() - end]);
        (start + end > 0).then(|| {
            let either = middle(one).or(&middle(other));
            Expression::sequence(one[..start].iter().chain([&either]).chain(&one[one.len() - end..]))
        })
    }
}

/// Rewrites `a b (a b)*`, `(a b)* a b` and `a (b a)* b` as `(a b)+`.
fn absorb_round(parts: &mut Vec<Expression>, position: usize) -> bool {
    let AnyNumber(body) = &parts[position] else { return false };
    let mut body = body.parts().to_vec();
    let before = common_length(parts[..position].iter().rev(), body.iter().rev());
    let after = body.len() - before;
    if !parts[position + 1..].starts_with(&body[..after]) {
        return false;
    }
    body.rotate_right(before);
    parts.splice(position - before..=position + after, [AtLeastOnce(Box::new(Expression::sequence(&body)))]);
    true
}

fn common_length<'a>(one: impl Iterator<Item = &'a Expression>, other: impl Iterator<Item = &'a Expression>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}
