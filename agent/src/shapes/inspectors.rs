//! Finds the inspectors of a class, and how to get each one's value without running it.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use memchr::memmem;
use precedent_bytecode::{Pool, access, descriptor, plain_getter};
use precedent_options::Pattern;
use precedent_trace::{Layout, Owner, Primitive, Treatment};

use super::recipe::{Access, Kind, Recipe, Source};
use super::{Ancestor, Study, inputs, known};
use crate::evaluation::selector;
use crate::jvm::{Field, Method};

/// The first so many, fields before computed getters. It bounds the bytes that one object needs.
const MAX_INSPECTORS: usize = 200;

/// What languages and frameworks add to every class, which is no state of the object.
const MACHINERY: &[&str] =
    &["getClass", "getMetaClass", "getStackTrace", "getSuppressed", "getLocalizedMessage", "hashCode", "toString"];

/// How the annotations of test methods begin.
const TEST_ANNOTATIONS: &[&str] = &[
    "Lorg/junit/Test;",
    "Lorg/junit/jupiter/api/RepeatedTest;",
    "Lorg/junit/jupiter/api/Test",
    "Lorg/junit/jupiter/params/",
    "Lorg/testng/annotations/",
];

struct Search<'s, 'a> {
    study: &'s Study<'s, 'a>,
    /// Each ancestor's own.
    fields: Vec<Vec<Field<'a>>>,
    found: BTreeMap<String, Access>,
    skipped: Vec<(String, Treatment)>,
    /// The names of the methods without parameters that a nearer class has declared.
    declared: HashSet<String>,
    /// The offsets of the fields that getters show.
    shown: HashSet<i64>,
}

/// Also gives what became of each inspector, except that the evaluator speaks for the computed ones.
pub fn recipe(study: &Study<'_, '_>) -> Result<(Recipe, Vec<(String, Treatment)>)> {
    let fields = study.lineage.iter().map(|ancestor| ancestor.class.fields()).collect::<Result<_>>()?;
    let (found, skipped, declared, shown) = Default::default();
    let mut search = Search { study, fields, found, skipped, declared, shown };
    for ancestor in study.lineage.iter().chain(study.interfaces) {
        search.add_getters(ancestor)?;
    }
    search.add_fields()?;
    search.add_inherited_from_jdk()?;
    Ok(search.finish())
}

impl<'a> Search<'_, 'a> {
    fn add_getters(&mut self, ancestor: &Ancestor<'a>) -> Result<()> {
        if ancestor.is_jdk() && !self.touches(&self.study.plug_ins.called) {
            return Ok(());
        }
        let mut getters = Vec::new();
        for method in ancestor.class.methods()? {
            let is_candidate = method.descriptor.starts_with("()")
                && !method.descriptor.ends_with('V')
                && method.access & (access::STATIC | access::BRIDGE) == 0;
            if !is_candidate || self.declared.contains(&method.name) {
                continue;
            } else if self.names(&self.study.plug_ins.called, &method.name) {
                self.add(&method, Source::Called, self.study.callable(&method));
            } else if ancestor.is_jdk() {
                continue;
            } else if is_visible(method.access, ancestor.owner) && self.has_inspector_name(&method) {
                getters.push(method);
                continue;
            }
            self.declared.insert(method.name);
        }
        let Some((count, pool)) = (!getters.is_empty()).then(|| ancestor.class.constant_pool()).transpose()? else {
            return Ok(());
        };
        let pool = Pool::parse(count, &pool).ok();
        for getter in getters {
            let has_code = getter.access & (access::ABSTRACT | access::NATIVE) == 0;
            match pool.as_ref().filter(|_| has_code).map(|pool| self.field_behind(&getter, pool)).transpose()?.flatten()
            {
                Some((offset, stored)) => {
                    self.shown.insert(offset);
                    self.add(&getter, Source::Field(stored), offset);
                }
                None if self.is_too_dear() => {
                    let reason = "the shallow profile evaluates no getter of an unwatched library".to_owned();
                    self.skipped.push((format!("{}()", getter.name), Treatment::Skipped(reason)));
                }
                None => self.add(&getter, Source::Computed, selector(&getter.name, &getter.descriptor)),
            }
            self.declared.insert(getter.name);
        }
        Ok(())
    }

    /// A servlet request or a result set has dozens of getters, which would take nearly all of the budget.
    fn is_too_dear(&self) -> bool {
        self.study.is_shallow && self.study.lineage[0].owner == Owner::Unwatched
    }

    fn field_behind(&self, getter: &Method<'a>, pool: &Pool) -> Result<Option<(i64, Option<Primitive>)>> {
        let Some(loaded) = plain_getter(&getter.code()?, pool) else { return Ok(None) };
        let named = self.study.lineage.iter().position(|ancestor| ancestor.name == loaded.class.replace('/', "."));
        let mut inherited = self.fields[named.unwrap_or(self.fields.len())..].iter().flatten();
        let field = inherited.find(|field| field.name == loaded.name && field.descriptor == loaded.descriptor);
        let offset =
            field.filter(|field| field.access & access::STATIC == 0).and_then(|field| self.study.offsets.of(field));
        Ok(offset.map(|offset| (offset, Primitive::from_descriptor(&loaded.descriptor))))
    }

    fn add(&mut self, getter: &Method<'a>, source: Source, argument: i64) {
        let result = descriptor::result(&getter.descriptor);
        let access = Access::new(source, argument, Primitive::from_descriptor(result));
        self.offer(format!("{}()", getter.name), result, access);
    }

    fn add_fields(&mut self) -> Result<()> {
        let is_shown_whole = self.is_shown_whole()?;
        for (ancestor, fields) in self.study.lineage.iter().zip(std::mem::take(&mut self.fields)) {
            for field in fields.iter().filter(|field| field.access & access::STATIC == 0) {
                let is_named = self.names(&self.study.plug_ins.fields, &field.name);
                // A synthetic field is an outer instance or a captured variable.
                let is_data = is_shown_whole && ancestor.is_callers() && field.access & access::SYNTHETIC == 0;
                let offset = (is_named || is_data || is_visible(field.access, ancestor.owner))
                    .then(|| self.study.offsets.of(field));
                let adds_something =
                    |offset: &i64| is_named || field.access & access::PUBLIC != 0 || !self.shown.contains(offset);
                if let Some(offset) = offset.flatten().filter(adds_something) {
                    let access = Access::field(offset, Primitive::from_descriptor(&field.descriptor));
                    self.offer(field.name.clone(), &field.descriptor, access);
                }
            }
        }
        Ok(())
    }

    /// A test's instance is no data, though it is the receiver of each lambda that uses one of its fields.
    fn is_shown_whole(&self) -> Result<bool> {
        let Study { lineage, has_libraries, .. } = self.study;
        if !has_libraries || !lineage[0].is_callers() || self.study.implements("junit.framework.TestCase") {
            return Ok(false);
        }
        for ancestor in lineage.iter().filter(|ancestor| ancestor.is_callers()) {
            let (_, pool) = ancestor.class.constant_pool()?;
            if TEST_ANNOTATIONS.iter().any(|annotation| memmem::find(&pool, annotation.as_bytes()).is_some()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn add_inherited_from_jdk(&mut self) -> Result<()> {
        let Study { offsets, lineage, .. } = self.study;
        for (name, access) in [known::inspectors(offsets, lineage)?, inputs::inspectors(offsets, lineage)?].concat() {
            if !self.declared.contains(name.trim_end_matches("()")) {
                self.offer(name.to_owned(), "Z", access);
            }
        }
        let computed = |name, descriptor| {
            Access::new(
                Source::Computed,
                selector(name, descriptor),
                Primitive::from_descriptor(descriptor::result(descriptor)),
            )
        };
        if self.study.implements("java.util.Collection") {
            self.offer("size()".to_owned(), "I", computed("size", "()I"));
            self.offer("toArray()".to_owned(), "[", computed("toArray", "()[Ljava/lang/Object;"));
        } else if self.study.implements("java.util.Map") {
            self.offer("size()".to_owned(), "I", computed("size", "()I"));
            self.offer("entrySet()".to_owned(), "[", Access::new(Source::Entries, 0, None));
        }
        Ok(())
    }

    fn offer(&mut self, name: String, descriptor: &str, mut access: Access) {
        let bare = name.trim_end_matches("()");
        if self.names(&self.study.plug_ins.forbidden, bare) {
            return self.skipped.push((name, Treatment::Skipped("no-inspector forbids it".to_owned())));
        }
        access.is_secret = self.study.secret_names.hide(bare, descriptor);
        access.is_pair_value =
            access.primitive.is_none() && matches!(bare, "getValue" | "value" | "getRight" | "getSecond");
        access.is_unordered = matches!(bare, "toArray" | "elements" | "entrySet") && self.study.is_unordered();
        self.found.entry(name).or_insert(access);
    }

    fn finish(self) -> (Recipe, Vec<(String, Treatment)>) {
        let (mut found, mut notes): (Vec<_>, _) = (self.found.into_iter().collect(), self.skipped);
        found.sort_by_key(|(_, access)| access.source == Source::Computed);
        let surplus = Treatment::Skipped(format!("the class has more than {MAX_INSPECTORS} inspectors"));
        notes.extend(found.drain(found.len().min(MAX_INSPECTORS)..).map(|(name, _)| (name, surplus.clone())));
        found.sort_by(|(left, _), (right, _)| left.cmp(right));
        notes.extend(found.iter().filter_map(|(name, access)| {
            let treatment = match access.source {
                _ if access.is_secret => Treatment::Masked,
                Source::Computed => return None,
                Source::Entries => Treatment::Computed,
                Source::Called => Treatment::Called,
                _ => Treatment::Read,
            };
            Some((name.clone(), treatment))
        }));
        let (inspectors, operands) =
            found.into_iter().map(|(name, access)| (access.inspector(name), access.operand())).unzip();
        let is_holder = known::is_holder(self.study.lineage) || inputs::is_input(&self.study.lineage[0]);
        let kind = if is_holder { Kind::Holder } else { Kind::Object };
        (Recipe::new(Layout::Inspectors(inspectors), kind, operands), notes)
    }

    /// The conventions of JavaBeans and Kotlin; and those of records and Scala, where an accessor is named as its field.
    /// A collection's cached views are named so too, and would only repeat its elements.
    fn has_inspector_name(&self, method: &Method) -> bool {
        let (name, result) = (method.name.as_str(), descriptor::result(&method.descriptor));
        let is_predicate = name.strip_prefix("is").is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let is_named_as = |field: &Field| field.name == name && field.access & access::STATIC == 0;
        let follows_a_convention = name.starts_with("get")
            || name.starts_with("length")
            || is_predicate && matches!(result, "Z" | "Ljava/lang/Boolean;")
            || matches!(name, "size" | "elements" | "toArray")
            || !self.study.is_collection() && self.fields.iter().flatten().any(is_named_as);
        // Scala names its machinery with dollars, but `get$ref` is the getter of a field `$ref`.
        let gets = |field: &Field| name.strip_prefix("get") == Some(&field.name);
        let is_machinery = name.contains('$') && !self.fields.iter().flatten().any(gets);
        follows_a_convention && !MACHINERY.contains(&name) && !is_machinery
    }

    /// Whether a plug-in names this member, of this class or of a supertype.
    fn names(&self, patterns: &[Pattern], member: &str) -> bool {
        patterns.iter().any(|pattern| pattern.covers_method(member) && self.study.is_named_by(pattern))
    }

    fn touches(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().any(|pattern| self.study.is_named_by(pattern))
    }
}

/// What a library keeps to its package is its own affair. Own code shows that to the rest of itself.
fn is_visible(member: u16, owner: Owner) -> bool {
    let is_open = if owner == Owner::Own { member & access::PRIVATE == 0 } else { member & access::PUBLIC != 0 };
    is_open && member & access::SYNTHETIC == 0
}
