//! Made-up calls to one method, `Shop.call(a, b, ...)`.

use precedent_analysis::{Checker, Finding, Learner, Model, Runs};
use precedent_trace::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Java {
    NotCaptured,
    Null,
    Masked,
    Cycle,
    Boolean(bool),
    Int(i64),
    Boxed(i64),
    Double(f64),
    Str(String),
    Object(&'static str, Owner, Vec<(String, Java)>),
    List(&'static str, Vec<Java>),
    Map(Vec<(Java, Java)>),
}

#[derive(Clone, Debug)]
pub struct Invocation {
    pub entry: Vec<Java>,
    pub exit: Vec<Java>,
    pub outcome: Result<Java, &'static str>,
}

pub fn text(text: impl ToString) -> Java {
    Java::Str(text.to_string())
}

pub fn bean<const N: usize>(members: [(&str, Java); N]) -> Java {
    Java::Object("shop.Item", Owner::Own, members.map(|(name, value)| (name.to_owned(), value)).into())
}

pub fn list(elements: impl IntoIterator<Item = Java>) -> Java {
    Java::List("java.util.ArrayList", elements.into_iter().collect())
}

pub fn call<const N: usize>(arguments: [Java; N], result: Java) -> Invocation {
    Invocation { entry: arguments.to_vec(), exit: arguments.into(), outcome: Ok(result) }
}

pub fn change(before: Java, after: Java) -> Invocation {
    Invocation { entry: vec![before], exit: vec![after], outcome: Ok(Java::NotCaptured) }
}

pub fn throw(class: &'static str) -> Invocation {
    Invocation { entry: Vec::new(), exit: Vec::new(), outcome: Err(class) }
}

pub fn times(count: i64, invocation: impl FnMut(i64) -> Invocation) -> Vec<Invocation> {
    (0..count).map(invocation).collect()
}

/// 2 January 2027.
pub const NOW: i64 = 1_798_884_000_000;

pub fn learn(calls: &[Invocation]) -> Model {
    let mut learner = Learner::new(run());
    let definitions = play(calls, &mut learner);
    learner.finish(&definitions, Verdict::Passed)
}

pub fn learn_runs(runs: &[&[Invocation]]) -> Model {
    let mut model = Model::default();
    runs.iter().for_each(|calls| model.merge(learn(calls), Runs::Distinct));
    model
}

pub fn learn_twice(calls: &[Invocation]) -> Model {
    learn_runs(&[calls, calls])
}

pub fn check(model: &Model, calls: &[Invocation]) -> Vec<Finding> {
    let mut checker = Checker::new(model, &run());
    let definitions = play(calls, &mut checker);
    checker.findings(&definitions).to_vec()
}

/// The facts that the calls break.
pub fn broken(model: &Model, calls: &[Invocation]) -> Vec<String> {
    check(model, calls).into_iter().map(|finding| finding.expected).collect()
}

pub fn facts(model: &Model) -> Vec<String> {
    let facts = model.all_facts().map(|(.., facts)| facts);
    facts.flat_map(|facts| facts.entry.into_iter().chain(facts.exit)).collect()
}

fn run() -> Run {
    Run {
        started_millis: NOW,
        working_directory: "/srv/shop".into(),
        temporary_directory: "/tmp/".into(),
        home_directory: "/home/ada".into(),
        host_name: "db".into(),
        ..Run::default()
    }
}

fn play(calls: &[Invocation], observer: &mut impl Observer) -> Definitions {
    let mut jvm = Jvm::default();
    jvm.definitions.add(Definition::Scenario("main".into()));
    jvm.definitions.add(Definition::Method(Method {
        class: "shop.Shop".into(),
        name: "call".into(),
        component: Some("shop".into()),
        parameters: ["a", "b"]
            .map(|name| Parameter { is_secret: false, name: name.into(), descriptor: "I".into() })
            .into(),
        ..Method::default()
    }));
    for invocation in calls {
        let slot = |slots: &[Java], slot: usize| slots.get(slot).cloned().unwrap_or(Java::NotCaptured);
        let entry = [0, 1].map(|index| jvm.push(&slot(&invocation.entry, index)));
        // As the decoder does, it stores a value that did not change once.
        let exit = [0, 1].map(|index| match slot(&invocation.exit, index) {
            value if value == slot(&invocation.entry, index) => entry[index],
            value => jvm.push(&value),
        });
        let outcome = match &invocation.outcome {
            Ok(result) => {
                let result = jvm.push(result);
                Outcome::Returned { instruction: 0, value: Some(jvm.store.value(result)) }
            }
            Err(class) => {
                let exception = jvm.push(&Java::Object(class, Owner::Library, Vec::new()));
                Outcome::Threw(jvm.store.value(exception))
            }
        };
        let call = Call {
            definitions: &jvm.definitions,
            scenario: ScenarioId(0),
            thread: 1,
            lane: 0,
            nesting: 0,
            method: MethodId(0),
            enclosing: None,
            site: None,
            entry: Slots::new(&jvm.store, &entry),
        };
        observer.entered(&call);
        observer.ended(&call, &Ending { reads: Default::default(), outcome, exit: Slots::new(&jvm.store, &exit) });
    }
    jvm.definitions
}

/// Shapes are numbered as they appear, so their ids differ from run to run.
#[derive(Default)]
struct Jvm {
    definitions: Definitions,
    shapes: Vec<Shape>,
    store: ValueStore,
}

impl Jvm {
    fn push(&mut self, value: &Java) -> u32 {
        let position = self.store.position();
        match value {
            Java::NotCaptured => self.store.push_not_captured(),
            Java::Null => self.store.push_null(),
            Java::Masked => self.store.push_masked(),
            Java::Cycle => self.store.push_cycle(),
            Java::Boolean(value) => self.store.push_primitive(Primitive::Boolean, (*value).into(), None),
            Java::Int(value) => self.store.push_primitive(Primitive::Long, *value, None),
            Java::Double(value) => self.store.push_primitive(Primitive::Double, value.to_bits() as i64, None),
            Java::Boxed(value) => {
                let shape = self.shape("java.lang.Integer", Owner::Jdk, Layout::Boxed(Primitive::Int));
                self.store.push_primitive(Primitive::Int, *value, Some(shape));
            }
            Java::Str(kept) => {
                let shape = self.shape("java.lang.String", Owner::Jdk, Layout::Text);
                self.store.push_text(shape, Text { kept, length: kept.len() as u32, cut: None });
            }
            Java::Object(class, owner, members) => {
                let inspectors =
                    members.iter().map(|(name, _)| Inspector { is_bare: false, name: name.clone(), primitive: None });
                let shape = self.shape(class, *owner, Layout::Inspectors(inspectors.collect()));
                self.store.open_object(shape, None);
                self.push_all(members.iter().map(|(_, member)| member));
                self.store.close_object(position);
            }
            Java::List(class, elements) => {
                let shape = self.shape(class, Owner::Jdk, Layout::List);
                self.store.open_collection(shape, CollectionKind::List);
                self.push_all(elements);
                self.store.close_collection(position, elements.len() as u32, elements.len() as u32, true, None);
            }
            Java::Map(entries) => {
                let shape = self.shape("java.util.TreeMap", Owner::Jdk, Layout::Map);
                self.store.open_collection(shape, CollectionKind::Map);
                self.push_all(entries.iter().flat_map(|(key, value)| [key, value]));
                self.store.close_collection(position, entries.len() as u32, entries.len() as u32, true, None);
            }
        }
        position
    }

    fn push_all<'a>(&mut self, values: impl IntoIterator<Item = &'a Java>) {
        for value in values {
            self.push(value);
        }
    }

    fn shape(&mut self, class: &str, owner: Owner, layout: Layout) -> ShapeId {
        let shape = Shape { class: class.to_owned(), owner, layout };
        let index = self.shapes.iter().position(|known| *known == shape).unwrap_or_else(|| {
            self.definitions.add(Definition::Shape(shape.clone()));
            self.shapes.push(shape);
            self.shapes.len() - 1
        });
        ShapeId(index as u32)
    }
}
