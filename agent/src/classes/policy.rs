//! Which methods of one class get probes, and which of its calls are marked.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use precedent_bytecode::{Border, Class, Invocation, InvokeKind, Method, MethodFacts, Policy, access, descriptor};
use precedent_options::{Pattern, Scope};
use precedent_trace::{self as trace, MethodKind, Parameter, Site};

use super::role::{Role, watching_patterns};

/// Private methods that serialisation calls from outside.
const SERIALISATION_HOOKS: &[&str] = &["readObject", "readObjectNoData", "readResolve", "writeObject", "writeReplace"];

/// No method of these can be overridden by watched code.
const FINAL_JDK_CLASSES: &[&str] =
    &["String", "StringBuilder", "Integer", "Long", "Double", "Boolean", "Character", "Class"];

pub struct ClassPolicy<'a> {
    class: &'a Class<'a>,
    name: Arc<str>,
    file: Option<Arc<str>>,
    role: Role<'a>,
    scope: &'a Scope,
    component: u32,
    first_ids: FirstIds,
    patterns: Vec<&'a Pattern>,
    exclusions: Vec<&'a Pattern>,
    names: HashSet<Arc<str>>,
    /// The hashes of the methods of the class as it was learned, if it has changed since.
    pub learned_code: Option<&'a BTreeSet<u32>>,
    /// The shim then decides on a call before its arguments are touched, and needs to know the method for that.
    pub is_sampled: bool,
    pub methods: Vec<trace::Method>,
    pub sites: Vec<Site>,
}

/// A class's methods and sites are numbered on from these.
#[derive(Clone, Copy, Default)]
pub struct FirstIds {
    pub method: u32,
    pub site: u32,
    pub routine: u32,
}

impl<'a> ClassPolicy<'a> {
    pub fn new(
        class: &'a Class<'a>,
        name: &str,
        role: Role<'a>,
        scope: &'a Scope,
        component: u32,
        first_ids: FirstIds,
    ) -> Self {
        ClassPolicy {
            class,
            name: name.into(),
            file: class.source_file().map(Arc::from),
            role,
            scope,
            component,
            first_ids,
            patterns: role.patterns(name, scope),
            exclusions: scope.excludes.iter().filter(|pattern| pattern.touches_class(name)).collect(),
            names: HashSet::new(),
            learned_code: None,
            is_sampled: false,
            methods: Vec::new(),
            sites: Vec::new(),
        }
    }

    /// A pattern with a `::method` narrows the branches as it does the borders.
    pub fn has_branches(&self, method: &Method) -> bool {
        let is_named =
            self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.covers_method(&method.name()));
        is_named && !self.is_excluded(method) && self.scope.is_targeted(&self.name, &method.name())
    }

    /// Bridges and accessors only pass a call on, so the method behind them is the border.
    fn is_touched(&self, method: &Method) -> bool {
        let name = method.name();
        let is_made_by_a_tool = method.access & access::BRIDGE != 0
            || (method.access & access::SYNTHETIC != 0 && (name.starts_with("access$") || name.starts_with('$')));
        !is_made_by_a_tool && !self.is_excluded(method)
    }

    fn is_excluded(&self, method: &Method) -> bool {
        self.exclusions.iter().any(|pattern| pattern.covers_method(&method.name()))
    }

    fn can_be_called_from_outside(&self, method: &Method) -> bool {
        // Nestmates call each other's private methods, and in own code each is a component.
        method.access & access::PRIVATE == 0
            || matches!(self.role, Role::Own) && (self.class.has_nestmates() || self.name.contains('$'))
            || self.class.is_method_handle_target(method)
            || SERIALISATION_HOOKS.contains(&&*method.name())
            || matches!(self.role, Role::Own) && method.name() == "<init>"
    }

    fn may_cross_a_border(&self, call: &Invocation) -> bool {
        let is_dispatched = matches!(call.kind, InvokeKind::Virtual | InvokeKind::Interface);
        if let Some(jdk_class) = call.owner.strip_prefix("java/") {
            let is_final = jdk_class.strip_prefix("lang/").is_some_and(|name| FINAL_JDK_CLASSES.contains(&name));
            return is_dispatched && !is_final && !self.role.stands_by();
        }
        let names_a_component = || {
            let owner = call.owner.replace('/', ".");
            let is_named = |pattern: &Pattern| pattern.touches_class(&owner);
            match self.scope.target.as_ref().filter(|target| self.role.stands_by() && !target.includes.is_empty()) {
                Some(target) => target.includes.iter().any(is_named),
                None => watching_patterns(self.scope).any(is_named),
            }
        };
        match self.role {
            Role::Bystander | Role::Spared => names_a_component(),
            _ if is_dispatched => true,
            _ => call.owner != self.class.name() && (self.scope.models_own_code() || names_a_component()),
        }
    }

    fn shared(&mut self, name: &str) -> Arc<str> {
        self.names.get(name).cloned().unwrap_or_else(|| {
            let name = Arc::<str>::from(name);
            self.names.insert(name.clone());
            name
        })
    }
}

impl Policy for ClassPolicy<'_> {
    fn border(&mut self, method: &Method, facts: &dyn Fn() -> MethodFacts) -> Option<Border> {
        let (name, descriptor) = (method.name(), method.descriptor());
        let is_named = self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.covers_method(&name));
        if self.role.stands_by() || !is_named || !self.is_touched(method) || !self.can_be_called_from_outside(method) {
            return None;
        }
        let is_resumable =
            descriptor.ends_with("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;") || name == "invokeSuspend";
        let facts = facts();
        let parameter = |(position, descriptor): (usize, &str)| Parameter {
            name: facts.parameter_names.get(position).cloned().flatten().unwrap_or_else(|| format!("arg{position}")),
            descriptor: descriptor.to_owned(),
            is_secret: false,
        };
        let id = (self.first_ids.method as usize + self.methods.len()) as i32;
        let border = Border { component: if self.is_sampled { id } else { self.component as i32 }, method: id };
        self.methods.push(trace::Method {
            class: self.name.to_string(),
            kind: match &*name {
                "<init>" => MethodKind::Constructor,
                "<clinit>" => MethodKind::Initializer,
                _ if method.access & access::STATIC != 0 => MethodKind::Static,
                _ => MethodKind::Instance,
            },
            component: self.role.component(&self.name).map(str::to_owned),
            parameters: descriptor::parameters(&descriptor).enumerate().map(parameter).collect(),
            result: descriptor::result(&descriptor).to_owned(),
            has_values: self.scope.has_values && !is_resumable,
            has_secret_result: false,
            is_resumable,
            may_write: facts.may_write,
            captured: facts.captured,
            file: self.file.as_deref().map(str::to_owned),
            line: facts.first_line,
            name: name.into_owned(),
            descriptor: descriptor.into_owned(),
            return_lines: facts.return_lines,
        });
        Some(border)
    }

    fn marks_sites(&self, method: &Method) -> bool {
        !matches!(self.role, Role::Library { .. }) && self.is_touched(method)
    }

    fn notes_reads(&self, method: &Method) -> bool {
        !self.role.stands_by() && !self.scope.is_partial && !self.is_excluded(method)
    }

    fn is_rewritten(&self, code_hash: &dyn Fn() -> u32) -> bool {
        self.learned_code.is_some_and(|learned| !learned.contains(&code_hash()))
    }

    fn notes_settings(&self, method: &Method) -> bool {
        self.component == 0 && !self.scope.is_partial && !self.is_excluded(method)
    }

    fn site(&mut self, caller: &Method, call: &Invocation) -> Option<i32> {
        if !self.may_cross_a_border(call) {
            return None;
        }
        let (method, callee) = (self.shared(&caller.name()), self.shared(&call.name));
        self.sites.push(Site {
            class: self.name.clone(),
            method,
            file: self.file.clone(),
            line: call.line,
            callee,
            is_in_hash_order: call.is_in_hash_order,
            is_indirect: matches!(self.role, Role::Spared),
        });
        Some((self.first_ids.site as usize + self.sites.len() - 1) as i32)
    }
}
