//! Each format of a report, and the help that is generated.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Lab, Ran, project};

const SOURCE: &str = "src/test java/Hostile.java";
pub const MARKUP: &str = "</noscript></script><img src=x onerror=document.title=1>]]>&lt;";

/// With the source of `Hostile`, its model, and a trace of its change.
pub fn hostile() -> Lab {
    let lab = Lab::new();
    fs::create_dir_all(lab.path(SOURCE).parent().unwrap()).unwrap();
    fs::copy(project("tests/java/8/Hostile.java"), lab.path(SOURCE)).unwrap();
    lab.run("precedent learn --runs 2 -- java Hostile").expect(0);
    lab.run("precedent record -o changed -- java Hostile changed").expect(0);
    lab
}

pub fn report(lab: &Lab, format: &str) -> String {
    let report = lab.run(&format!("precedent check --format {format} changed")).expect(1).stdout;
    assert!(
        !report.contains(['\u{1b}', '\0']) && (format == "sarif" || !report.contains(['\u{202e}', '\u{ffff}'])),
        "{report}"
    );
    report
}

#[test]
fn text_shows_the_source_and_has_colour_only_when_it_is_wanted() {
    let lab = hostile();
    let plain = report(&lab, "text");
    assert!(plain.contains(&format!("({SOURCE}:19)\n  source        Sign.read(number);\n")), "{plain}");
    let on_a_terminal = |variables: &[(&str, &str)]| {
        let mut script = lab.command("script --quiet --return /dev/null --command");
        script
            .arg(format!("{} check changed", env!("CARGO_BIN_EXE_precedent")))
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        script.envs(variables.iter().copied()).output().ok().map(|output| Ran::from(output).expect(1).stdout)
    };
    // Not every system has `script`.
    if let Some(coloured) = on_a_terminal(&[]) {
        assert!(coloured.contains("\u{1b}[31mreturn = ") && !coloured.contains("\u{1b}[2J"), "{coloured}");
        assert!(!on_a_terminal(&[("NO_COLOR", "1")]).unwrap().contains('\u{1b}'));
    }
}

#[test]
fn sarif_has_each_findings_place_and_id() {
    let lab = hostile();
    let sarif: Value = serde_json::from_str(&report(&lab, "sarif")).unwrap();
    let (run, findings) = (&sarif["runs"][0], lab.findings("changed"));
    assert_eq!((run["results"].as_array().unwrap().len(), findings.len()), (2, 2));
    for (result, finding) in run["results"].as_array().unwrap().iter().zip(&findings) {
        assert_eq!(
            run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
            finding["kind"]
        );
        assert_eq!(result["partialFingerprints"]["precedentId/v1"], finding["id"]);
        let place = json!({ "artifactLocation": { "uri": "src/test%20java/Hostile.java" }, "region": { "startLine": finding["line"] } });
        assert_eq!(result["locations"][0]["physicalLocation"], place);
    }
    assert!(run["results"][0]["message"]["text"].as_str().unwrap().contains("[a] (b) {{0}}"));
}

#[test]
fn junit_xml_parses_and_gives_the_text_back() {
    let lab = hostile();
    lab.write("report.xml", report(&lab, "junit"));
    let messages = lab.run("java Failures report.xml").expect(0).stdout;
    assert!(messages.lines().count() == 2 && messages.contains(MARKUP), "{messages}");
    lab.run("precedent check --format junit -o report.xml -- java Hostile").expect(0);
    assert!(
        lab.run("java Failures report.xml").expect(0).stdout.is_empty()
            && lab.read("report.xml").contains("tests=\"1\"")
    );
}

#[test]
fn markdown_keeps_recorded_text_in_code_and_stays_short() {
    let lab = hostile();
    let markdown = report(&lab, "markdown");
    assert!(markdown.starts_with("### Precedent: 2 findings\n") && markdown.contains("\n````diff\n"), "{markdown}");
    let prose = markdown.split("````").step_by(2).collect::<String>();
    assert!(!prose.contains("<img") && !prose.contains("@all"), "{prose}");

    lab.write("good.txt", "a\n".repeat(50));
    lab.write("bad.txt", (0..500).map(|line| format!("a {}{line}\n", "x".repeat(100))).collect::<String>());
    lab.run("precedent learn -m many.model --from sequences good.txt").expect(0);
    let many = lab.run("precedent check -m many.model --format markdown bad.txt").expect(1).stdout;
    assert!(many.len() < 10_000 && many.contains(" more.\n"), "{many}");
}

#[test]
fn a_format_that_does_not_suit_is_refused_before_any_work() {
    let lab = hostile();
    lab.run("precedent show --format sarif").refuses("a model cannot be written as sarif", "text, json, dot, html");
    lab.run("precedent show --format html changed").refuses("events can only be written", "learn or check");
    lab.run("precedent check --format dot -- java Hostile").refuses("findings cannot be written as dot", "markdown");
    lab.run("precedent diff --format html precedent.model precedent.model")
        .refuses("cannot be written as html", "json");
}

#[test]
fn completions_and_the_man_page_know_each_verb_and_option() {
    let lab = Lab::new();
    let man = lab.run("precedent man").expect(0).stdout.replace("\\-", "-");
    for verb in crate::manual::verbs(&lab) {
        let help = lab.run(&format!("precedent {verb} --help")).expect(0).stdout;
        let example = help.split_once("Examples:\n").unwrap().1.lines().next().unwrap().trim();
        assert!(
            man.contains(&format!(".SH {}", verb.to_uppercase())) && man.contains(&example[..12 + verb.len()]),
            "{verb}"
        );
    }
    lab.write("completions", lab.run("precedent completions bash").expect(0).stdout);
    lab.write("ask", ". ./completions; COMP_WORDS=(precedent check --format sa) COMP_CWORD=3; _precedent precedent sa --format; echo $COMPREPLY");
    assert_eq!(lab.run("bash ask").expect(0).stdout, "sarif\n");
}
