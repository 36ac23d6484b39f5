//! TestNG 6 and 7.

use precedent_trace::Verdict;

use super::hooks::Hooked;
use super::{Numbering, Span, Step, Work};
use crate::jvm::Object;

const INVOKER_OF_6: &str = "org/testng/internal/Invoker";
const METHOD: &str = "org/testng/ITestNGMethod";

/// It covers the methods that run before and after the test, and it returns the result.
const INVOCATION: Hooked = Hooked {
    returned: Some(|result, _| Some(Step::End(Span::TestNgTest, Some(verdict(result))))),
    threw: Some(|_, _| Some(Step::End(Span::TestNgTest, Some(Verdict::Failed)))),
    ..Hooked::NOTHING
};

pub(super) const HOOKS: &[Hooked] = &[
    Hooked {
        classes: &["org/testng/internal/TestInvoker", "org/testng/internal/invokers/TestInvoker"],
        method: "invokeMethod(Lorg/testng/",
        subject: 1,
        entered: Some(|arguments, numbering| {
            let row = arguments.and_then(|arguments| arguments.ask_number("getParametersIndex"));
            let method = arguments.and_then(|arguments| arguments.ask("getTestMethod", METHOD));
            Some(Step::Begin(Span::TestNgTest, method.and_then(|method| test(method, row, numbering))))
        }),
        ..INVOCATION
    },
    Hooked {
        classes: &[INVOKER_OF_6],
        method: "invokeMethod(Ljava/lang/Object;Lorg/testng/ITestNGMethod;",
        subject: 2,
        entered: Some(|method, numbering| {
            Some(Step::Begin(Span::TestNgTest, method.and_then(|method| test(method, None, numbering))))
        }),
        ..INVOCATION
    },
    Hooked {
        classes: &[INVOKER_OF_6, "org/testng/internal/ConfigInvoker", "org/testng/internal/invokers/ConfigInvoker"],
        method: "invokeConfigurationMethod(Ljava/lang/Object;Lorg/testng/ITestNGMethod;",
        subject: 2,
        entered: Some(|method, _| Some(Step::Begin(Span::TestNgConfiguration, method.and_then(fixture)))),
        returned: Some(|_, _| Some(Step::End(Span::TestNgConfiguration, None))),
        threw: Some(|_, _| Some(Step::End(Span::TestNgConfiguration, Some(Verdict::Failed)))),
    },
];

/// `row` is the place of its arguments in their data provider.
fn test(method: Object<'_>, row: Option<i32>, numbering: &Numbering) -> Option<Work> {
    let (class, name) = class_and_name(method)?;
    let is_repeated = method.ask_number("getInvocationCount")? > 1;
    let reflected = method.ask("getConstructorOrMethod", "org/testng/internal/ConstructorOrMethod")?;
    let has_parameters = reflected.ask("getMethod", "java/lang/reflect/Method")?.ask_number("getParameterCount")? > 0;
    let invocation = (is_repeated || has_parameters).then(|| match row {
        Some(row) if !is_repeated => row as usize,
        _ => numbering.next((&class, &name)),
    });
    Some(Work::test(class, &name, invocation))
}

/// No one method encloses a class's tests, so each method that runs around them is a fixture of its own.
fn fixture(method: Object<'_>) -> Option<Work> {
    let (class, name) = class_and_name(method)?;
    Some(Work { is_fixture: true, ..Work::test(class, &name, None) })
}

/// The class is that of the instance, which may only inherit the method.
fn class_and_name(method: Object<'_>) -> Option<(String, String)> {
    Some((method.ask("getInstance", "java/lang/Object")?.class_name()?, method.ask_text("getMethodName")?))
}

/// The numbers are the constants of `ITestResult`.
fn verdict(result: Option<Object<'_>>) -> Verdict {
    match result.and_then(|result| result.ask_number("getStatus")) {
        Some(1) => Verdict::Passed,
        Some(2 | 4) => Verdict::Failed,
        _ => Verdict::Skipped,
    }
}
