//! JUnit 4. Every runner reports to a `RunNotifier`, also under the vintage engine.

use precedent_trace::Verdict;

use super::hooks::Hooked;
use super::{Numbering, Span, Step, Work};
use crate::jvm::Object;

const NOTIFIER: Hooked =
    Hooked { classes: &["org/junit/runner/notification/RunNotifier"], subject: 1, ..Hooked::NOTHING };
const RUNNER: Hooked = Hooked { classes: &["org/junit/runners/BlockJUnit4ClassRunner"], ..Hooked::NOTHING };
const SPANS: &[Span] = &[Span::Junit4Class, Span::Junit4Test];

pub(super) const HOOKS: &[Hooked] = &[
    Hooked {
        classes: &["org/junit/runners/ParentRunner"],
        method: "run(Lorg/junit/runner/notification/RunNotifier;)",
        subject: 0,
        entered: Some(|runner, _| Some(Step::Begin(Span::Junit4Class, runner.and_then(fixture)))),
        returned: Some(|_, _| Some(Step::End(Span::Junit4Class, None))),
        threw: Some(|_, _| Some(Step::End(Span::Junit4Class, Some(Verdict::Failed)))),
    },
    Hooked {
        method: "fireTestStarted(",
        entered: Some(|description, numbering| Some(Step::Begin(Span::Junit4Test, test(description, numbering)))),
        ..NOTIFIER
    },
    Hooked { method: "fireTestFailure(", entered: Some(|_, _| Some(Step::Judge(SPANS, Verdict::Failed))), ..NOTIFIER },
    Hooked {
        method: "fireTestAssumptionFailed(",
        entered: Some(|_, _| Some(Step::Judge(SPANS, Verdict::Skipped))),
        ..NOTIFIER
    },
    Hooked { method: "fireTestFinished(", entered: Some(|_, _| Some(Step::End(Span::Junit4Test, None))), ..NOTIFIER },
    // Runners describe all their tests beforehand, in an order that no filter and no scheduler changes.
    Hooked {
        classes: &["org/junit/runner/Description"],
        method: "createTestDescription(",
        returned: Some(|description, numbering| test(description, numbering).and(None)),
        ..Hooked::NOTHING
    },
    // Up to 4.12, and in Spring's runner, the instance is made before the test is said to start. A subclass overrides
    // either of the methods that make it.
    Hooked {
        method: "describeChild(Lorg/junit/runners/model/FrameworkMethod;)",
        returned: Some(|description, numbering| test(description, numbering).map(Step::Announce)),
        ..RUNNER
    },
    Hooked { method: "methodBlock(", entered: Some(|_, _| Some(Step::Prepare)), ..RUNNER },
    Hooked { method: "createTest()", entered: Some(|_, _| Some(Step::Prepare)), ..RUNNER },
];

/// The suite that a launcher puts around its classes has no class itself.
fn fixture(runner: Object<'_>) -> Option<Work> {
    let class =
        runner.ask("getTestClass", "org/junit/runners/model/TestClass")?.ask("getJavaClass", "java/lang/Class")?;
    class.ask_text("getName").map(Work::fixture)
}

fn test(description: Option<Object<'_>>, numbering: &Numbering) -> Option<Work> {
    Some(named(&description?.ask_text("getDisplayName")?, numbering))
}

/// From `method[label](class)`. A label is made of arguments, so it gives way to a number.
fn named(display_name: &str, numbering: &Numbering) -> Work {
    let parts = display_name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let (labelled, class) = parts.unwrap_or(("", display_name));
    let (method, label) = labelled.split_at(labelled.find(['[', '(']).unwrap_or(labelled.len()));
    let invocation = (!label.is_empty()).then(|| numbering.of_label((class, method), label));
    Work::test(class.to_owned(), Some(method.trim()).filter(|name| !name.is_empty()).unwrap_or("test"), invocation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_become_numbers_in_the_order_of_their_first_mention() {
        let numbering = Numbering::default();
        for (display_name, name) in [
            ("adds(shop.CartTest)", "shop.CartTest.adds"),
            ("adds an item(shop.CartTest)", "shop.CartTest.adds an item"),
            ("sums[f(java.lang.Object@1b6d3586)](shop.CartTest)", "shop.CartTest.sums[0]"),
            ("sums[hunter2](shop.CartTest)", "shop.CartTest.sums[1]"),
            ("sums[f(java.lang.Object@1b6d3586)](shop.CartTest)", "shop.CartTest.sums[0]"),
            ("sums[hunter2](shop.TillTest)", "shop.TillTest.sums[0]"),
            ("pays(1, 2) [0](shop.CartTest)", "shop.CartTest.pays[0]"),
            ("shop.CartTest", "shop.CartTest.test"),
        ] {
            assert_eq!(named(display_name, &numbering).name, name);
        }
    }
}
