//! Texts that hold a secret by the look of them.

use memchr::{memchr_iter, memchr2_iter, memmem};

use super::Names;

/// How well-known services begin their keys.
const KEY_PREFIXES: &[&str] =
    &["AKIA", "ASIA", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk_live_", "AIza"];
const SHORTEST_KEY: usize = 20;
const LONGEST_NAME: usize = 64;

pub fn holds_secret(text: &str, names: &Names) -> bool {
    has_assignment(text, names)
        || url_password(text).is_some()
        || text.len() >= SHORTEST_KEY && (text.contains("-----BEGIN ") || has_token(text))
}

/// The password of `scheme://user:password@host`, or the user if it stands alone, as a token does.
pub fn url_password(text: &str) -> Option<&str> {
    let mut authorities = memchr_iter(b':', text.as_bytes()).filter_map(|colon| text[colon..].strip_prefix("://"));
    authorities.find_map(|rest| {
        let (user, _) = rest.split(['/', ' ', '"', '?']).next()?.rsplit_once('@')?;
        user.split_once(':').map(|(_, password)| password).or(Some(user).filter(|user| user.len() >= SHORTEST_KEY))
    })
}

/// `password=x`, `"token": "x"` or `<password>x`.
fn has_assignment(text: &str, names: &Names) -> bool {
    let bytes = text.as_bytes();
    memchr2_iter(b'=', b':', bytes).chain(memchr_iter(b'>', bytes)).any(|sign| {
        let before = text[..sign].trim_end_matches([' ', '"', '\'', '\\']);
        let length = before.bytes().rev().take(LONGEST_NAME).take_while(|&byte| is_in_name(byte)).count();
        let (lead, name) = before.split_at(before.len() - length);
        let value = text[sign + 1..].trim_start_matches([' ', '"', '\'', '\\']);
        // A parser's "unexpected token: }" is prose.
        let is_prose =
            bytes[sign] == b':' && name == "token" && lead.ends_with(' ') && !value.bytes().take(8).all(is_in_name);
        let has_value = !value.is_empty() && !value.starts_with(['<', ',', '&', ';', '}', '\n']);
        length >= 3 && has_value && !is_prose && !lead.ends_with("</") && names.end_in_secret(name)
    })
}

/// A JSON Web Token, the value of an `Authorization` header, or a service's key.
fn has_token(text: &str) -> bool {
    let is_jwt = |start: usize| {
        let header = text[start..].bytes().take_while(|&byte| is_in_name(byte) && byte != b'.').count();
        header >= 12 && text[start + header..].starts_with('.') || header >= 200
    };
    let mut words = text.split(|letter: char| !letter.is_ascii() || !is_in_name(letter as u8)).peekable();
    let mut has_key = false;
    while let Some(word) = words.next().filter(|_| !has_key) {
        let is_opaque = |next: &&str| next.len() >= 12 && !next[1..].bytes().all(|byte| byte.is_ascii_lowercase());
        has_key = word.len() >= SHORTEST_KEY && KEY_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
            || matches!(word, "Bearer" | "Basic") && words.peek().is_some_and(is_opaque);
    }
    has_key || memmem::find_iter(text.as_bytes(), "eyJ").any(is_jwt)
}

pub fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_by_their_form() {
        let names = Names::new(&[]);
        for text in [
            "key:\n-----BEGIN PRIVATE KEY-----\nMIIE",
            "sent eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.",
            "jdbc:postgresql://app:p@ss@db.example/shop",
            "jdbc:h2:mem:shop;USER=sa;PASSWORD=x",
            r#"{"user":"é","api_key": "x"}"#,
            "<login><password>x</password></login>",
            "Bearer 0123456789abcdefghij",
            "refused token: a1b2c3d4e5",
        ] {
            assert!(holds_secret(text, &names), "{text}");
        }
        for text in [
            "https://example.org:8080/a@b",
            "ssh://git@example.org/shop",
            "password",
            "Enter your password: ",
            "unexpected token: } at 3",
            "passwordLength=8",
            "Basic understanding of the keyJam.txt file",
        ] {
            assert!(!holds_secret(text, &names), "{text}");
        }
    }
}
