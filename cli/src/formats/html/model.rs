//! The page that browses a model by class.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use askama::Template;
use precedent_analysis::invariants::Facts;
use precedent_analysis::order::{Picture, Subject};
use precedent_analysis::{MethodKey, Model, simple_name};

use super::automaton;
use super::components::{self, Map};
use super::drawing::Drawing;
use crate::status::counted;

#[derive(Template)]
#[template(path = "model.html")]
struct Page<'a> {
    name: &'a str,
    model: &'a Model,
    packages: BTreeMap<&'a str, Vec<(&'a str, Class<'a>)>>,
    sequences: Option<Order>,
    map: Option<Map>,
}

#[derive(Default)]
struct Class<'a> {
    invariants: Vec<String>,
    objects: Option<Order>,
    methods: Vec<Method<'a>>,
}

struct Method<'a> {
    key: &'a MethodKey,
    calls: u64,
    facts: Facts,
    order: Option<Order>,
}

#[derive(Template)]
#[template(path = "order.html")]
struct Order {
    expression: Option<String>,
    states: usize,
    is_enforced: bool,
    drawing: Option<Drawing>,
}

pub fn write_model(output: &mut dyn Write, model: &Model, name: &str) -> Result<()> {
    let order = |subject| model.picture(subject).as_ref().map(Order::of);
    let mut classes = BTreeMap::<&str, Class>::new();
    for (key, method, mut facts) in model.all_facts() {
        let class = classes.entry(&key.class).or_default();
        if !facts.receiver.is_empty() {
            class.invariants = std::mem::take(&mut facts.receiver);
        }
        class.methods.push(Method { key, calls: method.calls, facts, order: order(Subject::Calls(key)) });
    }
    for (class, objects) in model.objects.keys().filter_map(|class| Some((class, order(Subject::Objects(class))?))) {
        classes.entry(class).or_default().objects = Some(objects);
    }
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for (name, class) in classes {
        packages.entry(name.rsplit_once('.').map_or("", |(package, _)| package)).or_default().push((name, class));
    }
    let map = components::map(model, &[], |class| Some(class.to_owned()));
    Page { name, model, packages, sequences: order(Subject::Sequences), map }.write_into(output)
}

impl Order {
    fn of(picture: &Picture<'_>) -> Order {
        let (expression, states) = (picture.expression(), picture.automaton.states().len());
        Order { expression, states, is_enforced: picture.is_enforced, drawing: automaton::whole(picture) }
    }
}

impl Method<'_> {
    fn signature(&self) -> String {
        self.key.with_parameters().split_off(self.key.class.len() + 1)
    }
}
