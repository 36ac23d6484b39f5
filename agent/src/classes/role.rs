//! What the scope makes of a class.

use std::mem::{Discriminant, discriminant};

use precedent_options::{Pattern, Scope};

use super::origin::{Origin, generated_name, is_launcher};

#[derive(Clone, Copy, Debug)]
pub enum Role<'a> {
    /// Part of a library that is one component.
    Library { component: &'a str },
    /// Own code that is a component by itself.
    Own,
    /// Tests, or own code beside a library. It marks its call sites, and calls into it are callbacks.
    Caller,
    /// Own code that `include` left out. It stays untouched, except to mark its direct calls to components.
    Bystander,
    /// Own code that is a component in the model, and that a target leaves out. It is treated as a bystander.
    Spared,
}

impl<'a> Role<'a> {
    /// `None` leaves the class alone. Exclusions are applied later.
    pub fn of(class: &str, origin: Origin, scope: &'a Scope) -> Option<Role<'a>> {
        if origin == Origin::Jdk || is_jdk_name(class) || generated_name(class).is_some() {
            return None;
        }
        match (origin, scope.library_of(class)) {
            (Origin::Test, _) => (!is_launcher(class)).then_some(Role::Caller),
            (_, Some(component)) => Some(Role::Library { component }),
            _ if scope.includes.iter().any(|pattern| pattern.touches_class(class)) => Some(Role::Own),
            _ if origin != Origin::Own || is_launcher(class) => None,
            _ if !scope.includes.is_empty() => Some(Role::Bystander),
            _ => Some(if scope.models_own_code() { Role::Own } else { Role::Caller }),
        }
    }

    pub fn under_target(self, class: &str, scope: &Scope) -> Option<Role<'a>> {
        match self {
            Role::Library { .. } if scope.spares(class) => None,
            Role::Own if scope.spares(class) => Some(Role::Spared),
            role => Some(role),
        }
    }

    /// Whether it only marks its direct calls to components.
    pub fn stands_by(self) -> bool {
        matches!(self, Role::Bystander | Role::Spared)
    }

    pub fn kind(self) -> Discriminant<Role<'static>> {
        discriminant(&match self {
            Role::Library { .. } => Role::Library { component: "" },
            Role::Own => Role::Own,
            Role::Caller => Role::Caller,
            Role::Bystander | Role::Spared => Role::Bystander,
        })
    }

    pub fn component<'b>(self, class: &'b str) -> Option<&'b str>
    where
        'a: 'b,
    {
        match self {
            Role::Library { component } => Some(component),
            Role::Own => Some(class),
            Role::Caller | Role::Bystander | Role::Spared => None,
        }
    }

    /// The patterns that gave the class this role.
    pub fn patterns(self, class: &str, scope: &'a Scope) -> Vec<&'a Pattern> {
        let all = match self {
            Role::Library { .. } | Role::Own => watching_patterns(scope).collect(),
            Role::Caller | Role::Bystander | Role::Spared => Vec::new(),
        };
        all.into_iter().filter(|pattern| pattern.touches_class(class)).collect()
    }
}

pub fn watching_patterns(scope: &Scope) -> impl Iterator<Item = &Pattern> {
    scope.components.iter().map(|component| &component.pattern).chain(&scope.includes)
}

/// The JDK also defines classes in other loaders, with no location: accessors for reflection, for one.
pub fn is_jdk_name(class: &str) -> bool {
    ["java.", "jdk.", "sun."].iter().any(|package| class.starts_with(package))
}
