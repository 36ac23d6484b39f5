//! Made-up calls to `Director.construct(choice)`, which calls `Builder`'s methods with the arguments `x` and `y`.

use precedent_analysis::{Checker, Learner, Model, Runs};
use precedent_trace::*;

#[derive(Clone, Copy)]
pub enum Argument {
    Int(i64),
    Str(&'static str),
}

#[derive(Clone)]
pub struct Construction {
    pub choice: i64,
    pub steps: Vec<(&'static str, Vec<Argument>)>,
}

/// The steps are split by spaces, and have no arguments.
pub fn construction(choice: i64, steps: &'static str) -> Construction {
    Construction { choice, steps: steps.split_whitespace().map(|name| (name, Vec::new())).collect() }
}

pub fn repeated(calls: &[Construction], times: usize) -> Vec<Construction> {
    vec![calls.to_vec(); times].concat()
}

pub fn learn(calls: &[Construction]) -> Model {
    let mut learner = Learner::new(run());
    let definitions = play(calls, &mut learner);
    learner.finish(&definitions, Verdict::Passed)
}

pub fn learn_runs(runs: &[&[Construction]]) -> Model {
    let mut model = Model::default();
    runs.iter().for_each(|calls| model.merge(learn(calls), Runs::Distinct));
    model
}

/// The summaries of the findings about order.
pub fn check(model: &Model, calls: &[Construction]) -> Vec<String> {
    let mut checker = Checker::new(model, &run());
    let definitions = play(calls, &mut checker);
    let findings = checker.finish(&definitions).iter();
    let about_order = findings.filter(|finding| finding.kind == precedent_analysis::FindingKind::Order);
    about_order.map(|finding| finding.summary.clone()).collect()
}

fn run() -> Run {
    Run { started_millis: 1_798_884_000_000, scope: vec![("automata".into(), "gktail".into())], ..Run::default() }
}

fn play(calls: &[Construction], observer: &mut impl Observer) -> Definitions {
    let mut definitions = Definitions::default();
    definitions.add(Definition::Scenario("main".into()));
    let string = Shape { class: "java.lang.String".into(), owner: Owner::Jdk, layout: Layout::Text };
    definitions.add(Definition::Shape(string));
    definitions.add(method("Director", "construct", &["choice"]));
    let mut names: Vec<&str> = calls.iter().flat_map(|call| &call.steps).map(|(name, _)| *name).collect();
    names.sort_unstable();
    names.dedup();
    names.iter().for_each(|name| definitions.add(method("Builder", name, &["x", "y"])));
    for Construction { choice, steps } in calls {
        invoke(observer, &definitions, 0, &[Argument::Int(*choice)], &mut |observer| {
            for (name, arguments) in steps {
                invoke(observer, &definitions, 1 + names.binary_search(name).unwrap(), arguments, &mut |_| {});
            }
        });
    }
    definitions
}

fn method(class: &str, name: &str, parameters: &[&str]) -> Definition {
    let parameter = |name: &&str| Parameter { is_secret: false, name: name.to_string(), descriptor: "I".into() };
    Definition::Method(Method {
        class: class.into(),
        name: name.into(),
        component: Some(class.to_lowercase()),
        parameters: parameters.iter().map(parameter).collect(),
        ..Method::default()
    })
}

/// Method 0 is the enclosing one.
fn invoke<O: Observer>(
    observer: &mut O,
    definitions: &Definitions,
    method: usize,
    arguments: &[Argument],
    body: &mut dyn FnMut(&mut O),
) {
    let mut store = ValueStore::default();
    let push = |slot: usize| {
        let position = store.position();
        match arguments.get(slot) {
            Some(&Argument::Int(value)) => store.push_primitive(Primitive::Long, value, None),
            Some(&Argument::Str(kept)) => {
                store.push_text(ShapeId(0), Text { kept, length: kept.len() as u32, cut: None })
            }
            None => store.push_not_captured(),
        }
        position
    };
    let roots: Vec<u32> = (0..if method == 0 { 1 } else { 2 }).map(push).collect();
    let call = Call {
        definitions,
        scenario: ScenarioId(0),
        thread: 1,
        lane: 0,
        nesting: method.min(1),
        method: MethodId(method as u32),
        enclosing: (method > 0).then_some(MethodId(0)),
        site: None,
        entry: Slots::new(&store, &roots),
    };
    observer.entered(&call);
    body(observer);
    observer.ended(
        &call,
        &Ending {
            outcome: Outcome::Returned { instruction: 0, value: None },
            exit: call.entry,
            reads: Default::default(),
        },
    );
}

/// A seeded source of numbers below a bound.
pub fn dice(seed: u64) -> impl FnMut(i64) -> i64 {
    let mut state = seed;
    move |bound| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as i64 % bound
    }
}
