//! `merge` and `diff`.

use serde_json::{Value, json};

use crate::daikon::{trace_of, trace_of_calls};
use crate::harness::Lab;

/// The models `a`, `b` and `c` of three shards of a trace, and `whole` of them all.
fn with_shards() -> Lab {
    let (lab, trace) = (Lab::new(), trace_of("stack"));
    let (declarations, samples) = trace.split_at(trace.find("\nIntStack.IntStack(int):::ENTER").unwrap());
    let stacks: Vec<&str> = samples.split("\nIntStack.IntStack(int):::ENTER").skip(1).collect();
    for (name, shard) in ["a", "b", "c"].iter().zip(stacks.chunks(stacks.len().div_ceil(3))) {
        let shard: String = shard.iter().map(|stack| format!("\nIntStack.IntStack(int):::ENTER{stack}")).collect();
        lab.write(&format!("{name}.dtrace"), format!("{declarations}{shard}"));
        lab.run(&format!("precedent learn --from daikon -m {name} {name}.dtrace")).expect(0);
    }
    lab.run("precedent learn --from daikon -m whole .").expect(0);
    lab
}

#[test]
fn merging_in_any_order_equals_learning_from_the_whole() {
    let lab = with_shards();
    for inputs in ["a b c", "c a b", "b c a ./a"] {
        lab.run(&format!("precedent merge {inputs} -m out")).expect(0).saying("merged 3 models");
        assert_eq!(lab.read("out"), lab.read("whole"), "{inputs}");
    }
    lab.run("precedent merge a b -m a").expect(0);
    lab.run("precedent merge c a -m a").expect(0);
    assert_eq!(lab.read("a"), lab.read("whole"));
    assert_eq!(lab.run("precedent diff a whole").expect(0).stdout, "");
}

#[test]
fn a_merge_that_is_refused_damages_nothing() {
    let lab = with_shards();
    let whole = lab.read("whole");
    lab.run("precedent learn -m jvm -- java Bank work").expect(0);
    lab.write("pom.xml", "<project/>");
    lab.write("cut", &whole[..whole.len() / 2]);
    lab.run("precedent merge a jvm -m whole").refuses("jvm has another scope than a", "same options");
    lab.run("precedent merge a absent -m whole").refuses("no model at absent", "precedent learn");
    lab.run("precedent merge a pom.xml -m whole").refuses("pom.xml is not a Precedent model", "precedent learn");
    lab.run("precedent merge a cut -m whole").refuses("cut off", "restore");
    lab.run("precedent merge a b -m pom.xml").refuses("not a Precedent model", "-m");
    lab.run("precedent diff a b -o b").refuses("overwrite", "-o");
    lab.run("precedent diff a").expect(2);
    assert_eq!((lab.read("whole"), lab.read("pom.xml")), (whole, "<project/>".to_owned()));
}

#[test]
fn a_diff_names_methods_facts_and_calls() {
    let lab = Lab::new();
    let rounds = |calls: &str, sign: &str| -> String {
        (1..60).map(|round| calls.replace('#', &format!("{sign}{round}"))).collect()
    };
    let old = trace_of_calls(&rounds("f# g# /g# /f# ", ""));
    let new = trace_of_calls(&rounds("f# h# /h# /f# ", "-"));
    let renamed = old.replace("variable n\n", "variable m\n").replace("\nn\n", "\nm\n");
    for (name, trace) in [("old", old), ("new", new), ("renamed", renamed)] {
        lab.write("t.dtrace", trace);
        lab.run(&format!("precedent learn --from daikon -m {name} t.dtrace")).expect(0);
    }
    lab.run("precedent diff old renamed").expect(0).saying("say the same");

    let text = lab.run("precedent diff old new").expect(1).saying("differ in 3 methods").stdout;
    assert!(text.starts_with("- A.g(int)\n+ A.h(int)\n~ A.f(int)\n  - entry  n >"), "{text}");
    let shown = lab.run("precedent diff --format json old new").expect(1).stdout;
    let difference: Value = serde_json::from_str(&shown).unwrap();
    assert_eq!(difference["removed"], json!([{ "method": "A.g", "signature": "(I)V" }]));
    assert_eq!(difference["added"][0]["method"], "A.h");
    for (side, bound, callee) in [("lost", "n >", "A.g"), ("gained", "n <", "A.h")] {
        let statements = &difference["changed"][0][side];
        assert!(statements["entry"].to_string().contains(bound), "{statements}");
        assert!(statements["order"].to_string().contains(callee), "{statements}");
    }
}
