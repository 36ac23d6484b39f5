//! What to watch, and how closely.

use crate::{Key, OptionError, Options, Pattern, Target};

pub const MAX_DEPTH: u8 = 30;
pub(crate) const DEFAULT_DEPTH: u8 = 3;
const MAX_SHALLOW_DEPTH: u8 = 5;

#[derive(Clone, Debug)]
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
    /// Less is recorded than the model's scope says, so only its general part applies.
    pub is_partial: bool,
    pub target: Option<Target>,
    depth: u8,
    /// The most specific first.
    component_depths: Vec<(Pattern, u8)>,
}

/// What the user says about the objects of named classes, and of their subclasses.
#[derive(Clone, Debug, Default)]
pub struct PlugIns {
    pub called: Vec<Pattern>,
    pub forbidden: Vec<Pattern>,
    pub fields: Vec<Pattern>,
    pub secret_types: Vec<Pattern>,
}

/// Several may share a name, and are then one component.
#[derive(Clone, Debug)]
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
            has_collections: !options.is_set(Key::NoCollections) && !options.is_shallow(),
            has_values: !options.is_set(Key::NoValues),
            has_branches: options.is_set(Key::Branches),
            plug_ins: PlugIns {
                called: patterns(Key::Inspector),
                forbidden: patterns(Key::NoInspector),
                fields: patterns(Key::Field),
                secret_types: patterns(Key::SecretType),
            },
            secret_words: options.all(Key::Secret).map(str::to_owned).collect(),
            is_partial: options.is_shallow(),
            target: None,
            depth: DEFAULT_DEPTH,
            component_depths: Vec::new(),
        };
        for (name, depth) in options.all(Key::Depth).map(split_name) {
            let depth = depth.parse().unwrap_or(DEFAULT_DEPTH);
            match name.map(Pattern::new) {
                None if options.is_shallow() => scope.depth = depth.min(MAX_SHALLOW_DEPTH),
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

    /// `focus` is from [`Options::focus_within`], and `learned` has the class and name of each of the model's methods.
    pub fn focused(options: &Options, focus: &Options, learned: &[(&str, &str)]) -> Result<Scope, OptionError> {
        let mut flattening = focus.clone();
        [Key::Component, Key::Include, Key::Exclude].into_iter().for_each(|key| flattening.remove(key));
        let mut scope = Scope::new(&options.clone().overridden_by(&flattening))?;
        scope.target = Target::new(focus, &scope, learned)?;
        scope.is_partial |= scope.target.is_some() || flattening != Options::default();
        Ok(scope)
    }

    /// The component that is a library and has the class.
    pub fn library_of(&self, class: &str) -> Option<&str> {
        self.components
            .iter()
            .find(|component| component.pattern.touches_class(class))
            .map(|component| &*component.name)
    }

    /// For a class of a component: whether the target leaves it without probes.
    pub fn spares(&self, class: &str) -> bool {
        self.target.as_ref().is_some_and(|target| !target.needs(class, self.library_of(class)))
    }

    pub fn is_targeted(&self, class: &str, method: &str) -> bool {
        self.target.as_ref().is_none_or(|target| target.covers(class, method))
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
