//! The model and the ignore list of an agent that checks on its own, which may change while it runs.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use precedent_analysis::Model;
use precedent_analysis::accepting::Ignoring;
use precedent_options::{Key, Options, Scope, Verb};
use precedent_store::{config_file, model_file};

use crate::agent::warn;
use crate::assignment::Assignment;

pub struct Precedents {
    options: Options,
    scope: Scope,
    /// The model's and the ignore list's.
    paths: [PathBuf; 2],
    read: [Stamp; 2],
    /// At the last tick. A file is read only once it has stopped changing, since `cp` is not atomic.
    seen: [Stamp; 2],
}

type Stamp = Option<(u64, Option<SystemTime>, Option<SystemTime>)>;

impl Precedents {
    pub fn new(Assignment { options, scope, .. }: &Assignment) -> Precedents {
        let paths = [options.model(), options.path(Key::IgnoreFrom).unwrap_or_else(|| config_file::PATH.into())];
        let read = paths.each_ref().map(|path| stamp(path));
        Precedents { options: options.clone(), scope: scope.clone(), paths, read, seen: read }
    }

    /// Makes a model ready to check against.
    pub fn prepared(&self, mut model: Model) -> Result<Model> {
        let mut options = self.options.clone();
        let listed = config_file::load(&self.paths[1], Verb::Check)?;
        listed.all(Key::Ignore).try_for_each(|entry| options.set(Key::Ignore, entry))?;
        let has_same_scope =
            options.adopt_scope(&model.scope).is_ok() && options.scope_pairs() == self.options.scope_pairs();
        ensure!(has_same_scope, "the model {} now has another scope, which needs a restart", self.paths[0].display());
        model.scope = options.scope_pairs();
        model.narrow_to(&self.scope);
        model.ignoring = Ignoring::new(&options, &model);
        Ok(model)
    }

    /// The successor, if a file has changed. One that cannot be used is mentioned once, and changes nothing.
    pub fn poll(&mut self) -> Option<Model> {
        let now = self.paths.each_ref().map(|path| stamp(path));
        if std::mem::replace(&mut self.seen, now) != now || std::mem::replace(&mut self.read, now) == now {
            return None;
        }
        let model = model_file::load(&self.paths[0]).and_then(|model| self.prepared(model));
        model.inspect_err(|error| warn("the agent keeps its model and ignore list", error)).ok()
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok(), metadata.created().ok()))
}
