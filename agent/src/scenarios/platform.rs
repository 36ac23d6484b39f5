//! The JUnit Platform's hierarchical engines: Jupiter of JUnit 5 and 6, and others such as Spock.

use percent_encoding::percent_decode_str;
use precedent_trace::Verdict;

use super::hooks::Hooked;
use super::{Span, Step, Work};
use crate::jvm::Object;

pub(super) const HOOKS: &[Hooked] = &[
    // Unlike a listener's events, this also covers the making of the test's instance.
    Hooked {
        classes: &["org/junit/platform/engine/support/hierarchical/NodeTestTask"],
        method: "execute()",
        subject: 0,
        entered: Some(|task, _| Some(Step::Begin(Span::Platform, task.and_then(work)))),
        returned: Some(|_, _| Some(Step::End(Span::Platform, None))),
        threw: Some(|_, _| Some(Step::End(Span::Platform, Some(Verdict::Failed)))),
    },
    // It is not called for a node that is disabled.
    Hooked {
        classes: &["org/junit/platform/engine/support/hierarchical/ThrowableCollector"],
        method: "toTestExecutionResult()",
        returned: Some(|result, _| Some(Step::Judge(&[Span::Platform], verdict(result?)?))),
        ..Hooked::NOTHING
    },
];

/// `None` for the engine itself.
fn work(task: Object<'_>) -> Option<Work> {
    let descriptor = task.field("testDescriptor", "Lorg/junit/platform/engine/TestDescriptor;")?;
    let id = descriptor.ask("getUniqueId", "org/junit/platform/engine/UniqueId")?.ask_text("toString")?;
    let (name, class) = named(&id)?;
    Some(Work { name, class, is_fixture: descriptor.ask_whether("isContainer")? })
}

fn verdict(result: Object<'_>) -> Option<Verdict> {
    let status = result.ask("getStatus", "org/junit/platform/engine/TestExecutionResult$Status")?;
    Some(match &*status.ask_text("name")? {
        "SUCCESSFUL" => Verdict::Passed,
        "ABORTED" => Verdict::Skipped,
        _ => Verdict::Failed,
    })
}

/// The name and the class. A unique id, unlike a display name, holds no argument.
fn named(unique_id: &str) -> Option<(String, String)> {
    let (mut name, mut class) = (String::new(), String::new());
    for (kind, value) in
        unique_id.split('/').filter_map(|part| part.get(1..part.len().checked_sub(1)?)?.split_once(':'))
    {
        let value = percent_decode_str(value).decode_utf8_lossy();
        if kind == "engine" {
            // A suite's own segments come before its engine's.
            (name, class) = Default::default();
        } else if name.is_empty() {
            (name, class) = (value.to_string(), value.to_string());
        } else if kind.starts_with("nested-class") {
            name += &format!("${value}");
            class += &format!("${value}");
        } else if let Some(number) = value.strip_prefix('#') {
            name += &format!("[{number}]");
        } else {
            let method = value.split_once('(').map_or(&*value, |(method, _)| method);
            // An inherited method may be preceded by the class that declares it.
            name += &format!(".{}", method.rsplit_once('#').map_or(method, |(_, method)| method));
        }
    }
    (!name.is_empty()).then_some((name, class))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unique_ids_become_names() {
        assert_eq!(named("[engine:junit-jupiter]"), None);
        for (id, name, class) in [
            ("[class:a.B]", "a.B", "a.B"),
            ("[class:a.B]/[nested-class:C]/[method:adds(%5BI, int)]", "a.B$C.adds", "a.B$C"),
            ("[class:a.B]/[test-template:sums(int)]/[test-template-invocation:#3]", "a.B.sums[3]", "a.B"),
            ("[class:a.B]/[test-factory:all()]/[dynamic-container:#1]/[dynamic-test:#2]", "a.B.all[1][2]", "a.B"),
            ("[class-template:a.B]/[class-template-invocation:#2]/[method:z.Base#adds()]", "a.B[2].adds", "a.B"),
            ("[suite:a.All]/[engine:junit-jupiter]/[class:a.B]/[method:adds()]", "a.B.adds", "a.B"),
        ] {
            assert_eq!(named(&format!("[engine:any]/{id}")), Some((name.to_owned(), class.to_owned())));
        }
    }
}
