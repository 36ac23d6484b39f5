//! JaCoCo's patterns over dotted class names, with an optional `::method`.

use wildmatch::WildMatch;

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    text: String,
    class: WildMatch,
    method: Option<WildMatch>,
}

impl Pattern {
    pub fn new(text: &str) -> Pattern {
        let (class, method) = text.split_once("::").map_or((text, None), |(class, method)| (class, Some(method)));
        let class = WildMatch::new(&class.replace('/', "."));
        Pattern { text: text.to_owned(), class, method: method.map(WildMatch::new) }
    }

    pub(crate) fn is_valid(text: &str) -> bool {
        let is_name = |part: &str| !part.is_empty() && !part.contains([' ', ',', ':', ';', '(', '=']);
        text.splitn(2, "::").all(is_name)
    }

    /// As the user wrote it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it names the class or some of its methods.
    pub fn touches_class(&self, class: &str) -> bool {
        self.class.matches(class)
    }

    pub fn covers_class(&self, class: &str) -> bool {
        self.method.is_none() && self.class.matches(class)
    }

    pub fn covers(&self, class: &str, method: &str) -> bool {
        self.touches_class(class) && self.covers_method(method)
    }

    /// For a class that it touches.
    pub fn covers_method(&self, method: &str) -> bool {
        self.method.as_ref().is_none_or(|pattern| pattern.matches(method))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_crosses_dots() {
        assert!(Pattern::new("org.json.*").covers_class("org.json.deep.Inner$1"));
        assert!(Pattern::new("*.Car?").covers_class("shop.Cart"));
        assert!(!Pattern::new("org.json.*").covers_class("org.jsoup.Jsoup"));
    }

    #[test]
    fn a_method_pattern_does_not_cover_its_class() {
        let pattern = Pattern::new("shop.Cart::add*");
        assert!(pattern.touches_class("shop.Cart") && !pattern.covers_class("shop.Cart"));
        assert!(pattern.covers_method("addItem") && !pattern.covers_method("clear"));
    }
}
