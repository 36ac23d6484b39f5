//! What to watch, and how closely.

use crate::{Key, OptionError, Options, Pattern};

pub const MAX_DEPTH: u8 = 30;
pub(crate) const DEFAULT_DEPTH: u8 = 3;

#[derive(Debug)]
pub struct Scope {
    /// The most specific first.
    pub components: Vec<Component>,
    pub includes: Vec<Pattern>,
    pub excludes: Vec<Pattern>,
    pub has_collections: bool,
    pub has_values: bool,
    pub has_branches: bool,
    pub plug_ins: PlugIns,
    pub secret_words: Vec<String>,
    depth: u8,
    /// The most specific first.
    component_depths: Vec<(Pattern, u8)>,
}

/// What the user says about the objects of named classes, and of their subclasses.
#[derive(Debug, Default)]
pub struct PlugIns {
    pub called: Vec<Pattern>,
    pub forbidden: Vec<Pattern>,
    pub fields: Vec<Pattern>,
    pub secret_types: Vec<Pattern>,
}

/// Several may share a name, and are then one component.
#[derive(Debug)]
pub struct Component {
    pub name: String,
    pub pattern: Pattern,
}

impl Scope {
    pub fn new(options: &Options) -> Result<Scope, OptionError> {
        if let Some(kind) = options.get(Key::From) {
            return Err(OptionError::NotForJvm(kind.to_owned()));
        }
        let component = |(name, pattern): (Option<&str>, &str)| Component {
            name: name.unwrap_or(pattern).to_owned(),
            pattern: Pattern::new(pattern),
        };
        let patterns = |key| options.all(key).map(Pattern::new).collect();
        let mut scope = Scope {
            components: options.all(Key::Component).map(split_name).map(component).collect(),
            includes: patterns(Key::Include),
            excludes: patterns(Key::Exclude),
            has_collections: !options.is_set(Key::NoCollections),
            has_values: !options.is_set(Key::NoValues),
            has_branches: options.is_set(Key::Branches),
            plug_ins: PlugIns {
                called: patterns(Key::Inspector),
                forbidden: patterns(Key::NoInspector),
                fields: patterns(Key::Field),
                secret_types: patterns(Key::SecretType),
            },
            secret_words: options.all(Key::Secret).map(str::to_owned).collect(),
            depth: DEFAULT_DEPTH,
            component_depths: Vec::new(),
        };
        for (name, depth) in options.all(Key::Depth).map(split_name) {
            let depth = depth.parse().unwrap_or(DEFAULT_DEPTH);
            match name.map(Pattern::new) {
                None => scope.depth = depth,
                Some(name) if scope.models_own_code() || scope.has_component(&name) => {
                    scope.component_depths.push((name, depth));
                }
                Some(name) => return Err(OptionError::UnknownComponent(name.text().to_owned())),
            }
        }
        scope.components.sort_by_key(|component| std::cmp::Reverse(component.pattern.text().len()));
        scope.component_depths.sort_by_key(|(name, _)| std::cmp::Reverse(name.text().len()));
        Ok(scope)
    }

    /// With a library as component and nothing included, own code only marks call sites and callbacks.
    pub fn models_own_code(&self) -> bool {
        self.components.is_empty() || !self.includes.is_empty()
    }

    /// A class of own code is a component named after itself.
    pub fn depth(&self, component: Option<&str>) -> u8 {
        let own = component.and_then(|name| self.component_depths.iter().find(|(named, _)| named.covers_class(name)));
        own.map_or(self.depth, |&(_, depth)| depth)
    }

    fn has_component(&self, name: &Pattern) -> bool {
        self.components.iter().any(|component| name.covers_class(&component.name))
    }
}

/// `NAME=VALUE`, or a value alone.
pub(crate) fn split_name(text: &str) -> (Option<&str>, &str) {
    text.split_once('=').map_or((None, text), |(name, value)| (Some(name.trim()), value.trim()))
}
