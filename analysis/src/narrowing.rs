//! Cuts a model down to what a partial run can be held to.

use std::collections::{BTreeMap, BTreeSet};

use precedent_options::{OptionError, Options, Scope};
use precedent_trace::lasting_name;

use crate::{MethodKey, Model};

impl Model {
    /// Gives the options the model's scope, and returns what is to be recorded. They may ask for a part of it.
    pub fn focus(&self, options: &mut Options) -> Result<Scope, OptionError> {
        let focus = options.focus_within(&self.scope)?;
        let learned: Vec<_> = self.methods.keys().map(|key| (&*key.class, &*key.name)).collect();
        Scope::focused(options, &focus, &learned)
    }

    pub fn narrow_to(&mut self, scope: &Scope) {
        if scope.is_partial {
            self.memory.forget_results();
        }
        if scope.target.is_none() {
            return;
        }
        let spared = self.methods.keys().filter(|key| scope.spares(&key.class));
        let unseen: BTreeSet<String> = spared.map(event_name).collect();
        let leaky = self.leaky(&unseen);
        self.objects.clear();
        self.methods.retain(|key, _| scope.is_targeted(&key.class, &key.name));
        for method in self.methods.values_mut() {
            let is_muddled = method.order.events().is_some_and(|mut events| events.any(|event| leaky.contains(event)));
            method.order = if is_muddled { Default::default() } else { method.order.without(|it| unseen.contains(it)) };
            method.guards = Default::default();
        }
    }

    /// The unseen methods that may lead to a call that is seen. It would pass for a call by their caller.
    fn leaky(&self, unseen: &BTreeSet<String>) -> BTreeSet<String> {
        let (mut callers, mut pending) = (BTreeMap::<&str, Vec<String>>::new(), Vec::new());
        let methods = self.methods.iter().map(|(key, method)| (event_name(key), method.order.events()));
        for (name, events) in methods.filter(|(name, _)| unseen.contains(name)) {
            pending.extend(events.is_none().then(|| name.clone()));
            for event in events.into_iter().flatten().collect::<BTreeSet<_>>() {
                if unseen.contains(event) { callers.entry(event).or_default() } else { &mut pending }
                    .push(name.clone());
            }
        }
        let mut leaky = BTreeSet::new();
        while let Some(name) = pending.pop() {
            pending.extend(callers.remove(&*name).into_iter().flatten());
            leaky.insert(name);
        }
        leaky
    }
}

fn event_name(key: &MethodKey) -> String {
    format!("{}.{}", key.class, lasting_name(&key.name))
}
