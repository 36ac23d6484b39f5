//! Keeps what each class file says about its lambdas and string concatenations, since JVMTI will not say it later.

use std::collections::BTreeMap;

use anyhow::Result;
use parking_lot::Mutex;
use precedent_bytecode::program::{Bootstrap, CallSite, call_sites};

use super::jdk_classes;
use crate::jvm::{Class, Jvm};

type Meanings = Vec<(CallSite, Bootstrap)>;

/// By the class's name. Versions of a class in different loaders share an entry.
static KNOWN: Mutex<BTreeMap<String, Meanings>> = Mutex::new(BTreeMap::new());

pub fn remember(class: &precedent_bytecode::Class<'_>) {
    let found = call_sites(class);
    if found.is_empty() {
        return;
    }
    let mut known = KNOWN.lock();
    let meanings = known.entry(class.name().into_owned()).or_default();
    let news: Meanings = found.into_iter().filter(|meaning| !meanings.contains(meaning)).collect();
    meanings.reserve_exact(news.len());
    meanings.extend(news);
}

/// `None` if it is of another kind, or if versions of the class disagree about it.
pub fn meaning(jvm: &Jvm, class: Class<'_>, site: &CallSite) -> Result<Option<Bootstrap>> {
    let name = class.name()?;
    if class.is_from_boot_loader()? && !KNOWN.lock().contains_key(&name) {
        let bytes = jdk_classes::read(&jvm.property("java.home")?, &name).unwrap_or_default();
        precedent_bytecode::Class::parse(&bytes).iter().for_each(remember);
    }
    let known = KNOWN.lock();
    let mut meanings = known.get(&name).into_iter().flatten().filter(|(known, _)| known == site);
    Ok(meanings.next().filter(|_| meanings.next().is_none()).map(|(_, bootstrap)| bootstrap.clone()))
}
