//! Which names say "secret".

/// These count anywhere in a name, as in `dbpassword` and `API_KEY_2`.
const FRAGMENTS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "credential",
    "apikey",
    "privatekey",
    "accesskey",
    "signingkey",
    "encryptionkey",
    "licensekey",
    "sessionid",
    "authorization",
    "cardnumber",
    "creditcard",
];

/// These count at the end of a word, so that `accesstoken` does, and `tokenizer` and `secretary` do not.
const ENDINGS: &[&str] = &["token", "secret", "secretkey", "cookie"];

/// These count only as whole words.
const WORDS: &[&str] = &["pwd", "pin", "cvv", "cvc", "ssn", "otp", "jwt", "bearer"];

pub struct Names {
    fragments: Vec<String>,
    words: Vec<String>,
}

impl Names {
    /// A user's word counts anywhere, unless it is so short that it would stand inside other words.
    pub fn new(added: &[String]) -> Names {
        let (long, short): (Vec<_>, Vec<_>) =
            added.iter().map(|name| words(name).concat()).partition(|name| name.len() > 4);
        let with = |built_in: &[&str], added| {
            [built_in.iter().map(|&name| name.to_owned()).collect::<Vec<_>>(), added].concat()
        };
        Names { fragments: with(FRAGMENTS, long), words: with(WORDS, short) }
    }

    /// Whether any part of it names a secret.
    pub fn mention_secret(&self, name: &str) -> bool {
        let words = words(name);
        let whole = words.concat();
        self.fragments.iter().any(|fragment| whole.contains(fragment))
            || words.iter().any(|word| self.is_secret_word(word.strip_suffix('s').unwrap_or(word)))
    }

    /// Whether it is about the secret itself, as `dbPassword` is and `passwordLength` is not.
    pub fn end_in_secret(&self, name: &str) -> bool {
        let words = words(name);
        let whole = words.concat();
        self.fragments.iter().any(|fragment| whole.trim_end_matches('s').ends_with(fragment.trim_end_matches('s')))
            || whole.ends_with("secretkey")
            || words.last().is_some_and(|word| self.is_secret_word(word))
    }

    /// Whether it is a secret's name and nothing more.
    pub fn is_bare(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.fragments.contains(&text) || self.words.contains(&text) || ENDINGS.contains(&text.as_str())
    }

    /// A number is masked only under the secret's very name, and a boolean never.
    pub fn hide(&self, name: &str, descriptor: &str) -> bool {
        match descriptor {
            "Z" | "V" => false,
            "Ljava/lang/Integer;" | "Ljava/lang/Long;" => self.end_in_secret(name),
            _ if descriptor.len() == 1 => self.end_in_secret(name),
            _ => self.mention_secret(name),
        }
    }

    fn is_secret_word(&self, word: &str) -> bool {
        ENDINGS.iter().any(|ending| word.ends_with(ending)) || self.words.iter().any(|known| known == word)
    }
}

/// `userPINCode` is `user`, `pin` and `code`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let is_lower = |index: usize| letters.get(index).is_some_and(|letter| letter.is_lowercase());
        if !letter.is_alphabetic() || letter.is_uppercase() && (is_lower(index.wrapping_sub(1)) || is_lower(index + 1))
        {
            words.push(String::new());
        }
        if let (true, Some(word)) = (letter.is_alphabetic(), words.last_mut()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_names_count() {
        let names = Names::new(&["tax id".to_owned(), "IBAN".to_owned()]);
        for name in
            ["dbPassword", "DB_PASSWD", "x-api-key", "accesstoken", "userPINCode", "getTaxId", "iban2", "secrets"]
        {
            assert!(names.mention_secret(name), "{name}");
        }
        for name in ["tokenizer", "secretary", "shipping", "author", "key", "taliban", "passed"] {
            assert!(!names.mention_secret(name), "{name}");
        }
    }

    #[test]
    fn a_number_about_a_secret_is_none() {
        let names = Names::new(&[]);
        assert!(names.hide("pin", "I") && names.hide("getCardNumber", "J"));
        assert!(!names.hide("passwordLength", "I") && !names.hide("maxTokens", "I") && !names.hide("hasToken", "Z"));
    }
}
