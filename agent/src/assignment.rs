//! What the options and the model together ask of the agent.

use std::path::PathBuf;

use anyhow::{Context, Result};
use precedent_analysis::Model;
use precedent_options::{Key, Mode, Options, Scope};
use precedent_store::model_file;
use precedent_trace::Run;

use crate::launch::Launch;

pub struct Assignment {
    /// With the model's scope.
    pub options: Options,
    pub scope: Scope,
    pub run: Run,
    /// The command line did not start it.
    pub is_bare: bool,
}

impl Assignment {
    /// Also gives the model to check against.
    pub fn new(
        mut options: Options,
        launch: &Launch,
        job: Option<&std::path::Path>,
    ) -> Result<(Assignment, Option<Model>)> {
        let (is_bare, host) = (job.is_none(), precedent_os::host_name());
        for key in [Key::Model, Key::Output, Key::AlsoLearn, Key::Metrics].into_iter().filter(|_| is_bare) {
            let own = options.get(key).map(|path| path.replace("{pid}", &std::process::id().to_string()));
            own.map(|path| options.set(key, &path.replace("{host}", &host))).transpose()?;
        }
        let path = options.model();
        let of_model = || format!("the model {}", path.display());
        let model = (options.mode() == Mode::Check).then(|| model_file::load(&path)).transpose()?;
        if is_bare
            && options.mode() == Mode::Learn
            && let Some(known) = model_file::prepare_to_learn(&path, false)?
        {
            options.adopt_scope(&known.scope).with_context(of_model)?;
        }
        let scope = match &model {
            Some(model) => model.focus(&mut options).with_context(of_model)?,
            None => Scope::new(&options)?,
        };
        let hides_texts = is_bare && options.mode() == Mode::Check && !options.is_set(Key::Strings);
        let run = Run { is_partial: scope.is_partial, hides_texts, ..launch.run(job, &options) };
        Ok((Assignment { options, scope, run, is_bare }, model))
    }

    pub fn findings_path(&self) -> PathBuf {
        self.options.path(Key::Output).unwrap_or_else(|| precedent_store::findings_file::DEFAULT_PATH.into())
    }
}
