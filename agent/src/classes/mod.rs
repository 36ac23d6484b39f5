//! Decides for each class that loads whether it is watched, rewrites it, and numbers its methods and call sites.

mod origin;
mod plans;
mod policy;
mod role;
mod secret_slots;
mod test_code;

use std::collections::BTreeSet;
use std::mem::Discriminant;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use precedent_bytecode::{
    Branched, Class, MAX_ROUTINES, Rewritten, code_hash, getter_hashes, insert_branch_probes, insert_probes,
    structure_hash,
};
use precedent_options::{Pattern, Scope};
use precedent_store::job::Presence;
use precedent_trace::{Definition, Method, Note, Owner, Treatment, WatchedClass};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

pub use self::origin::generated_name;
use self::origin::{Origin, Origins, folder_at};
pub use self::plans::MAX_METHODS;
use self::plans::Plans;
use self::policy::{ClassPolicy, FirstIds};
use self::role::{Role, is_jdk_name};
use crate::launch::Launch;
use crate::output::Output;
use precedent_secrets::Names;

pub struct Classes {
    pub plans: Plans,
    pub scope: Scope,
    origins: Origins,
    presence: Option<&'static Presence>,
    watches_any: AtomicBool,
    /// Never held across a call into the JVM, so it cannot deadlock with class loading.
    registry: Mutex<Registry>,
}

#[derive(Default)]
struct Registry {
    origin_of_location: FxHashMap<String, Origin>,
    owners: FxHashMap<String, Owner>,
    component_ids: FxHashMap<String, u32>,
    /// By the hash of a class file, and its role. One that is retransformed or redeployed keeps its ids.
    first_ids: FxHashMap<(u64, Discriminant<Role<'static>>), FirstIds>,
    next_ids: FirstIds,
    matched_patterns: BTreeSet<String>,
}

impl Classes {
    pub fn new(scope: Scope, launch: &Launch, presence: Option<&'static Presence>) -> Result<Classes> {
        let plans = Plans::new().context("cannot reserve its method table")?;
        let (watches_any, registry) = Default::default();
        Ok(Classes { plans, scope, origins: Origins::new(launch), presence, watches_any, registry })
    }

    /// The class with probes, or `None` to leave it as it is. `location` is its code source's URL.
    pub fn probe(
        &self,
        bytes: &[u8],
        location: Option<&str>,
        secret_names: &Names,
        output: &Output,
    ) -> Result<Option<Vec<u8>>> {
        // Malformed bytes are the JVM's to refuse.
        let Ok(class) = Class::parse(bytes) else { return Ok(None) };
        if let Some(hooked) = crate::scenarios::with_hooks(&class)? {
            return Ok(Some(hooked));
        }
        crate::evaluation::remember_call_sites(&class);
        let name = class.name().replace('/', ".");
        let origin = self.origin(&name, bytes, location);
        let registry = &mut *self.registry.lock();
        let role = Role::of(&name, origin, &self.scope);
        registry.note_owner(&name, origin, role);
        let exclusions = self.scope.excludes.iter().filter(|pattern| pattern.touches_class(&name));
        registry.note_matches(exclusions.clone(), &class);
        let is_excluded = exclusions.clone().any(|pattern| pattern.covers_class(&name));
        let Some(role) = role.filter(|_| !is_excluded && !class.is_probed()) else { return Ok(None) };
        registry.note_matches(role.patterns(&name, &self.scope).into_iter(), &class);

        // A class that a target spares is still flattened as a component's.
        let component_id = role.component(&name).map_or(0, |component| registry.component_id(component));
        let Some(role) = role.under_target(&name, &self.scope) else { return Ok(None) };
        let component = role.component(&name);
        let identity = (xxh3_64(bytes), role.kind());
        let known_ids = registry.first_ids.get(&identity).copied();
        let first_ids = known_ids.unwrap_or(registry.next_ids);
        let mut policy = ClassPolicy::new(&class, &name, role, &self.scope, component_id, first_ids);
        policy.is_sampled = output.sampler.is_some();
        policy.learned_code = output.learned_code.unless_unchanged(&name, identity.0).filter(|_| component.is_some());
        let mut rewritten = insert_probes(&class, &mut policy);
        let branched = match component.filter(|_| self.scope.has_branches) {
            Some(_) => with_branch_probes(bytes, &mut rewritten, first_ids.routine, &policy)?,
            None => Branched::default(),
        };
        if known_ids.is_some() || rewritten.bytes.is_none() && rewritten.skipped.is_empty() {
            return Ok(rewritten.bytes);
        }

        for (id, method) in (first_ids.method..).zip(&mut policy.methods) {
            secret_slots::mark(method, secret_names);
            self.plans.set(id, method, component_id, &self.scope, output.is_trace())?;
            let is_targeted = || self.scope.is_targeted(&name, &method.name);
            output.sampler.iter().for_each(|sampler| sampler.enrol(id, component_id, is_targeted()));
        }
        registry.first_ids.insert(identity, first_ids);
        registry.next_ids.method += policy.methods.len() as u32;
        registry.next_ids.routine += branched.routines.len() as u32;
        registry.next_ids.site += policy.sites.len() as u32;
        let is_remembered = component.is_some() && self.scope.has_values && !self.scope.is_partial;
        let watched = WatchedClass {
            methods: class.methods().iter().filter(|_| is_remembered).map(|method| code_hash(&class, method)).collect(),
            name: name.clone(),
            component: component.map(str::to_owned),
            hash: identity.0,
            structure: structure_hash(&class).unwrap_or(identity.0),
            getters: if is_remembered { getter_hashes(&class) } else { Default::default() },
        };
        let notes = notes(&name, &rewritten, &branched, &policy.methods);
        let methods = policy.methods.into_iter().map(Definition::Method);
        let sites = policy
            .sites
            .into_iter()
            .map(Definition::Site)
            .chain(branched.routines.into_iter().map(Definition::Routine));
        output.define([Definition::Class(watched)].into_iter().chain(methods).chain(sites).chain(notes).collect())?;
        if component.is_some() && !self.watches_any.swap(true, Ordering::AcqRel) {
            self.presence.map(Presence::begin_watching).transpose().context("cannot reach its job")?;
        }
        Ok(rewritten.bytes)
    }

    fn origin(&self, class: &str, bytes: &[u8], location: Option<&str>) -> Origin {
        let origin =
            location.map_or(Origin::Dependency, |location| self.registry.lock().origin(location, &self.origins));
        let is_test_code = match origin {
            Origin::Own => test_code::uses_a_framework(bytes, location.and_then(folder_at).as_deref()),
            Origin::Dependency => Role::of(class, origin, &self.scope).is_some() && test_code::declares_tests(bytes),
            Origin::Jdk | Origin::Test => false,
        };
        if is_test_code { Origin::Test } else { origin }
    }

    /// Whether a class of any component has loaded.
    pub fn watches_any(&self) -> bool {
        self.watches_any.load(Ordering::Acquire)
    }

    pub fn matched_patterns(&self) -> BTreeSet<String> {
        self.registry.lock().matched_patterns.clone()
    }

    /// Whose a loaded class is, and whether it belongs to a component.
    pub fn owner(&self, class: &str, is_from_boot_loader: bool) -> (Owner, bool) {
        let registry = self.registry.lock();
        let known = registry.owners.get(class).copied().unwrap_or(Owner::Unwatched);
        let owner = if is_from_boot_loader || is_jdk_name(class) { Owner::Jdk } else { known };
        (owner, owner == Owner::Library || registry.component_ids.contains_key(class))
    }
}

/// Replaces the bytes in `rewritten`.
fn with_branch_probes(
    original: &[u8],
    rewritten: &mut Rewritten,
    first: u32,
    policy: &ClassPolicy<'_>,
) -> Result<Branched> {
    let class = Class::parse(rewritten.bytes.as_deref().unwrap_or(original))?;
    ensure!(
        first + (class.methods().len() as u32) < MAX_ROUTINES,
        "more than {MAX_ROUTINES} methods have branch probes; narrow the scope"
    );
    let mut branched = insert_branch_probes(&class, first, |method| policy.has_branches(method));
    drop(class);
    rewritten.bytes = branched.bytes.take().or(rewritten.bytes.take());
    Ok(branched)
}

/// One for each method that is not recorded in full.
fn notes(class: &str, rewritten: &Rewritten, branched: &Branched, methods: &[Method]) -> Vec<Definition> {
    let skipped = rewritten.skipped.iter().map(|each| (&each.name, &each.descriptor, each.reason.to_string()));
    let unmarked = rewritten.unmarked.iter().map(|each| {
        (
            &each.name,
            &each.descriptor,
            format!("the lines of its calls, or what it reads, are unknown: {}", each.reason),
        )
    });
    let unbranched = branched
        .skipped
        .iter()
        .map(|each| (&each.name, &each.descriptor, format!("its branches have no probes: {}", each.reason)));
    let resumable = methods.iter().filter(|method| method.is_resumable);
    let resumable =
        resumable.map(|each| (&each.name, &each.descriptor, "it can suspend, so it is not modelled".to_owned()));
    let note = |(name, descriptor, reason)| Note {
        class: class.to_owned(),
        member: format!("{name}{descriptor}"),
        treatment: Treatment::Unprobed(reason),
    };
    skipped.chain(unmarked).chain(unbranched).chain(resumable).map(note).map(Definition::Note).collect()
}

impl Registry {
    fn origin(&mut self, location: &str, origins: &Origins) -> Origin {
        let known = self.origin_of_location.get(location).copied();
        known.unwrap_or_else(|| *self.origin_of_location.entry(location.to_owned()).or_insert(origins.of(location)))
    }

    fn note_owner(&mut self, class: &str, origin: Origin, role: Option<Role<'_>>) {
        let owner = match (origin, role) {
            (Origin::Jdk, _) => Owner::Jdk,
            (_, Some(Role::Library { .. })) => Owner::Library,
            (_, Some(_)) => Owner::Own,
            (_, None) => return,
        };
        self.owners.insert(class.to_owned(), owner);
    }

    fn note_matches<'a>(&mut self, patterns: impl Iterator<Item = &'a Pattern>, class: &Class<'_>) {
        for pattern in patterns {
            let names_a_method = || class.methods().iter().any(|method| pattern.covers_method(&method.name()));
            if !self.matched_patterns.contains(pattern.text()) && names_a_method() {
                self.matched_patterns.insert(pattern.text().to_owned());
            }
        }
    }

    fn component_id(&mut self, component: &str) -> u32 {
        let next = self.component_ids.len() as u32 + 1;
        *self.component_ids.entry(component.to_owned()).or_insert(next)
    }
}
