//! Files of sequences.

use serde_json::{Value, json};

use crate::harness::{Lab, dice};

const LEARNERS: [&str; 3] = ["kbehavior", "ktail", "gktail"];

fn learned(good: impl AsRef<[u8]>) -> Lab {
    let lab = Lab::new();
    lab.write("good", good);
    lab.run("precedent learn --from sequences good").expect(0);
    lab
}

/// Lines of events that are drawn evenly from `alphabet`.
fn random(lines: usize, length: usize, alphabet: usize) -> String {
    let mut roll = dice(1);
    let mut event = || format!("e{} ", roll(alphabet));
    (0..lines).map(|_| (0..length).map(|_| event()).collect::<String>() + "\n").collect()
}

#[test]
fn each_kind_of_departure_is_named_with_its_lines() {
    let lab = learned("a b c d e f g h i j\n");
    let cases = [
        ("a b c e f g h i j", "delete", "d was skipped before e"),
        ("a b c d x e f g h i j", "insert", "x was added after d"),
        ("a b c y e f g h i j", "replace", "d was replaced by y"),
        ("a b c d e f g h", "early-end", "i and j were skipped at the end after h"),
        ("a b g c d e f h i j", "anticipation", "g came early, before c, d, e and f"),
        ("a b d e f g c h i j", "postponement", "c came late, after d, e, f and g"),
        ("a b g d e f c h i j", "swap", "c changed places with g"),
    ];
    for (line, interpretation, summary) in cases {
        lab.write("bad", format!("a b c d e f g h i j\n{line}\n\n{line}\n"));
        let findings = lab.findings("bad");
        let keys = ["interpretation", "summary", "file", "line", "scenarios"];
        let shown: Vec<Value> =
            findings.iter().map(|found| keys.iter().map(|key| found[key].clone()).collect()).collect();
        assert_eq!(shown, [json!([interpretation, summary, "bad", 2, ["2", "4"]])]);
    }
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_model() {
    let clean = learned("open write close\nopen close\n").read("precedent.model");
    let text = "\u{feff}open\twrite\u{a0}close \r\n\r\n  open close";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, b"open write close\ropen close\r"] {
        assert_eq!(learned(bytes).read("precedent.model"), clean);
    }
}

#[test]
fn all_that_was_learned_is_accepted_in_any_order_of_merging() {
    for (learner, lines) in
        LEARNERS.map(|learner| (learner, 300)).into_iter().chain([("protocol", 300), ("kbehavior", 40_000)])
    {
        let (lab, text) = (Lab::new(), random(lines, 15, 6));
        let (first, second) = text.split_at(text[..text.len() / 2].rfind('\n').unwrap());
        for (name, part) in [("all", &text[..]), ("first", first), ("second", second)] {
            lab.write(name, part);
            lab.run(&format!("precedent learn --from sequences --automata {learner} -m {name}.model {name}")).expect(0);
        }
        lab.run("precedent merge second.model first.model").expect(0);
        assert!(lab.read("precedent.model") == lab.read("all.model"), "{learner}");
        lab.run("precedent check all").expect(0);
    }
}

#[test]
fn loops_show_as_loops() {
    let lab = learned("open write write write write write close\n");
    assert!(lab.run("precedent show").expect(0).stdout.contains("open write+ close"));
    lab.write("odd", "say \"a\\b\"&lt;\n");
    lab.run("precedent learn odd").expect(0);
    assert!(lab.run("precedent show --format dot").expect(0).stdout.contains(r#"[label="\"a\\b\"&amp;lt;"]"#));
    assert!(lab.run("precedent show --from sequences odd").expect(0).stdout.starts_with(r#"{"line":1,"event":"say""#));
}

#[test]
fn extreme_files_give_a_result() {
    let million = "begin ".to_owned() + &"read parse store ".repeat(333_333) + "end";
    for text in ["only\n".to_owned(), million, random(1, 20_000, 10_000), random(1, 20_000, 3)] {
        let lab = learned(&text);
        lab.write("bad", text.trim_end().to_owned() + " more");
        for learner in ["kbehavior", "ktail"] {
            lab.run(&format!("precedent check --automata {learner} good")).expect(0);
            assert_eq!(lab.findings(&format!("--automata {learner} bad")).len(), 1);
        }
        lab.run("precedent show --format dot").expect(0);
    }
}

#[test]
fn what_is_no_file_of_sequences_is_refused() {
    let lab = learned("a b\n");
    lab.write("empty", " \n\n");
    lab.write("binary", b"PK\x03\x04\0\0");
    lab.write("unsplit", "x".repeat(5000));
    for verb in ["learn", "check"] {
        lab.run(&format!("precedent {verb} empty")).refuses("no sequence in empty", "one a line");
        lab.run(&format!("precedent {verb} binary")).refuses("binary is a binary file", "give text");
        lab.run(&format!("precedent {verb} unsplit")).refuses("unsplit, line 1", "limit of 4096 bytes");
        lab.run(&format!("precedent {verb} absent")).refuses("cannot read absent", "No such file");
        lab.run(&format!("precedent {verb} -- java -version")).refuses("sequences files", "give files");
    }
}

#[test]
fn models_of_other_sequences_differ() {
    let lab = learned("a b\n");
    lab.write("other", "a c\n");
    lab.run("precedent learn --from sequences -m other.model other").expect(0);
    let shown = lab.run("precedent diff precedent.model other.model").expect(1).stdout;
    assert_eq!(shown, "~ sequences\n  - order  a b\n  + order  a c\n");
}
