//! JUnit 3. Under a runner of JUnit 4, its tests have already begun as that one's.

use precedent_trace::Verdict;

use super::hooks::Hooked;
use super::{Span, Step, Work};
use crate::jvm::Object;

const RESULT: &[&str] = &["junit/framework/TestResult"];

const FAILURE: Hooked = Hooked {
    classes: RESULT,
    entered: Some(|_, _| Some(Step::Judge(&[Span::Junit3], Verdict::Failed))),
    ..Hooked::NOTHING
};

pub(super) const HOOKS: &[Hooked] = &[
    Hooked {
        classes: RESULT,
        method: "runProtected(Ljunit/framework/Test;",
        subject: 1,
        entered: Some(|test, _| Some(Step::Begin(Span::Junit3, test.and_then(work)))),
        returned: Some(|_, _| Some(Step::End(Span::Junit3, None))),
        threw: Some(|_, _| Some(Step::End(Span::Junit3, Some(Verdict::Failed)))),
    },
    Hooked { method: "addError(", ..FAILURE },
    Hooked { method: "addFailure(", ..FAILURE },
];

/// Of a `TestCase`, or of a `TestSetup` around a suite. It reads fields, since tests override the getters.
fn work(test: Object<'_>) -> Option<Work> {
    let name = |test: Object<'_>| test.field("fName", "Ljava/lang/String;")?.text();
    Some(match test.field("fTest", "Ljunit/framework/Test;") {
        Some(suite) => Work::fixture(name(suite).filter(|name| is_class_name(name)).or_else(|| test.class_name())?),
        None => Work::test(test.class_name()?, &name(test)?, None),
    })
}

fn is_class_name(name: &str) -> bool {
    name.chars().all(|letter| letter.is_alphanumeric() || "._$".contains(letter))
}
