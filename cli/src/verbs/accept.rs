//! `precedent accept`

use anyhow::Result;
use precedent_analysis::accepting::Acceptance;
use precedent_store::last_check;

use crate::arguments::Request;
use crate::live;
use crate::status::{Exit, counted, say};

const SHOWN_FINDINGS: usize = 10;

pub fn run(mut request: Request) -> Result<Exit> {
    let path = request.options.model();
    let lines = last_check::amend(&path, live::as_check(&mut request)?, |check, model| {
        if check.is_empty() && request.names.is_empty() {
            return Ok(vec!["the last check had no findings, so there is nothing to accept".to_owned()]);
        }
        let acceptance = check.accept(&request.names, model)?;
        let shown = acceptance.accepted.iter().take(SHOWN_FINDINGS);
        let lines = shown.map(|finding| format!("accepted {}  [{}]", finding.summary, finding.id));
        Ok(lines.chain([tally(&acceptance, &path.display().to_string())]).collect())
    })?;
    lines.iter().for_each(say);
    Ok(Exit::Done)
}

fn tally(Acceptance { accepted, in_part, left }: &Acceptance<'_>, model: &str) -> String {
    let consequences = accepted.iter().map(|finding| finding.consequences.len()).sum::<usize>().min(accepted.len());
    let findings = counted(accepted.len() - consequences, "finding");
    let findings =
        if consequences > 0 { format!("{findings} with {}", counted(consequences, "consequence")) } else { findings };
    let done = match (accepted.len(), *in_part) {
        (0, 0) => "that is already accepted".to_owned(),
        (_, 0) => format!("accepted {findings} into {model}"),
        _ => {
            format!("accepted {findings}, and the added calls of {in_part} more, into {model}")
        }
    };
    format!("{done}; {} of the last check left", counted(*left, "finding"))
}
