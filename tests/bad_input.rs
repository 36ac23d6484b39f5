//! Each mistake gets exit status 2 and one message, with its cause and remedy, and damages nothing.

use crate::daikon::{handmade, trace_of_calls};
use crate::harness::Lab;

fn with_model() -> Lab {
    let lab = Lab::new();
    lab.run("precedent learn -- java Bank work").expect(0);
    lab
}

#[test]
fn an_unusable_model() {
    let lab = with_model();
    let model = lab.read("precedent.model");
    lab.run("precedent check -m absent -- java Bank").refuses("no model at absent", "precedent learn");
    for (content, cause, remedy) in [
        (&model[..model.len() / 2], "cut off", "--fresh"),
        (model.trim_end().trim_end_matches("end"), "cut off", "--fresh"),
        ("", "cut off", "--fresh"),
        ("<project/>", "not a Precedent model", "-m"),
        (&model.replacen("model 1", "model 99", 1), "version 99", "upgrade"),
        (&model.replacen("\nscenario", "\n<<<<<<< HEAD\nscenario", 1), "line 3 is damaged", "restore"),
    ] {
        lab.write("bad", content);
        for verb in ["show -m bad", "check -m bad -- java Bank work", "learn -m bad -- java Bank work"] {
            lab.run(&format!("precedent {verb}")).refuses(cause, remedy);
            assert_eq!(lab.read("bad"), content);
        }
    }
    lab.write("pom.xml", "<project/>");
    lab.run("precedent learn --fresh -m pom.xml -- java Bank work").refuses("not a Precedent model", "-m");
}

#[test]
fn a_model_that_git_checked_out_on_windows_is_the_same_model() {
    let lab = with_model();
    lab.write("windows", format!("\u{feff}{}\r\n", lab.read("precedent.model").replace('\n', "\r\n")));
    assert_eq!(lab.run("precedent show -m windows").expect(0), lab.run("precedent show"));
}

#[test]
fn an_unusable_trace() {
    let lab = with_model();
    let model = lab.read("precedent.model");
    lab.run("precedent record -o traces -- java Bank work").expect(0);
    let trace = std::fs::read(&lab.files("traces")[0]).unwrap();
    let mut flipped = trace.clone();
    flipped[trace.len() - 100] ^= 1;
    lab.run("precedent learn absent").refuses("absent", "precedent record");
    lab.run("precedent learn .").refuses("no trace in .", "precedent record");
    for (content, cause, remedy) in [
        (&trace[..trace.len() / 2], "cut off", "record it again"),
        (&trace[..trace.len() - 1], "cut off", "record it again"),
        (&trace[..5], "cut off", "record it again"),
        (&flipped, "damaged", "record it again"),
        (b"PK\x03\x04", "not a Precedent trace", "precedent record"),
        (b"precedent trace 99\n", "version 99", "upgrade"),
    ] {
        lab.write("bad", content);
        for verb in ["show", "check", "learn traces"] {
            lab.run(&format!("precedent {verb} bad")).refuses(cause, remedy);
        }
    }
    assert_eq!(lab.read("precedent.model"), model);
}

#[test]
fn a_wrong_option() {
    let lab = Lab::new();
    lab.run("precedent learn --componnet a.* -- java Bank").refuses("'--componnet'", "'--component'");
    lab.run("precedent learn --zzz -- java Bank").refuses("'--zzz'", "the nearest is");
    lab.run("precedent learn --depth -1 -- java Bank").refuses("'depth'", "from 0 to 30");
    lab.run("precedent learn --runs 0 -- java Bank").refuses("'runs'", "from 1 up");
    lab.run("precedent show --format xml").refuses("'format'", "text, json");
    lab.run("precedent learn").refuses("nothing to learn", "after --");
    lab.run("precedent record -- java Bank").refuses("need a folder", "-o DIR");
    lab.write("precedent.toml", "exlude = 'a.*'");
    lab.run("precedent show").refuses("precedent.toml", "'exclude'");
}

#[test]
fn an_unwritable_output_is_refused_before_the_command_runs() {
    let lab = with_model();
    for (options, remedy) in [
        ("learn -m absent/model", "-m"),
        ("check -o absent/report", "-o"),
        ("check -o .", "-o"),
        ("record -o precedent.model/traces", "-o"),
    ] {
        assert_eq!(
            lab.run(&format!("precedent {options} -- java Bank ready")).refuses("cannot write", remedy).stdout,
            ""
        );
    }
    lab.run("precedent check -o ./precedent.model -- java Bank work").refuses("overwrite", "-o");
    lab.run("precedent show -o /dev/full").refuses("cannot write", "-o");
}

#[test]
fn a_scope_that_met_nothing() {
    let lab = Lab::new();
    lab.run("precedent learn -- true").refuses("started no JVM", "java");
    lab.run("precedent learn -- absent").refuses("cannot run 'absent'", "PATH");
    for scope in [
        "--include org.*",
        "--component org.*",
        "--component java.util.*",
        "--exclude org.*",
        "--include Bank --include Bank::absent",
    ] {
        lab.run(&format!("precedent learn {scope} -- java Bank work")).refuses("matched no class", "patterns are");
    }
    lab.run("precedent record -o traces --include org.* -- java Bank").refuses("matched no class", "patterns are");
    lab.run("precedent learn --component Bank::threads --include Bank$* -- java Bank work")
        .refuses("never ran", "calls it");
    assert!(!lab.path("precedent.model").exists());
}

#[test]
fn a_run_or_a_scope_that_is_foreign_to_the_model() {
    let lab = with_model();
    let model = lab.read("precedent.model");
    assert_eq!(lab.run("precedent check -- java Values").refuses("touched nothing", "-m").stdout, "");
    lab.run("precedent learn --include Bank -- java Bank work").refuses("'include' is 'Bank' here", "--fresh");
    lab.run("precedent record -o traces --depth 1 -- java Bank work").expect(0);
    lab.run("precedent check traces").refuses("depth=1", "record it again");
    assert_eq!(lab.read("precedent.model"), model);
}

#[test]
fn a_malformed_dtrace_gets_its_name_and_line() {
    let lab = Lab::new();
    let trace = handmade("shelf.dtrace");
    for (good, bad, cause) in [
        ("65\n1\n", "6x5\n1\n", "should be a number"),
        ("\"jam\"", "jam", "should be a string"),
        ("[13 null]", "13", "should be an array"),
        ("grade\n65", "grape\n65", "the variable grade"),
        ("1\nweight\nNaN", "7\nweight\nNaN", "needs a 0, 1 or 2"),
        ("double\n22", "quad\n22", "needs a representation"),
        ("shop.Shelf.Shelf():::EXIT4\nthis\n11", "shop.Shelf.Shelf():::EXIT5\nthis\n11", "is not declared"),
        ("VarComparability", "<project/>", "neither a declaration nor a sample"),
    ] {
        let line = trace[..trace.find(good).unwrap()].matches('\n').count() + 1;
        lab.write("bad.dtrace", trace.replacen(good, bad, 1));
        lab.run("precedent learn --from daikon bad.dtrace").refuses(&format!("bad.dtrace: line {line}: "), cause);
    }
    lab.write("bad.dtrace", trace_of_calls("f1 /f2"));
    lab.run("precedent learn --from daikon bad.dtrace").refuses("line 46", "no entry");
    lab.write("walk.dtrace", handmade("walk.dtrace"));
    lab.write("walk.decls", handmade("walk.decls"));
    lab.run("precedent learn --from daikon walk.dtrace").refuses("not declared", ".decls");
    lab.run("precedent learn --from daikon walk.decls").refuses("no sample", ".dtrace");
    assert!(!lab.path("precedent.model").exists());
}

#[test]
fn models_of_jvms_and_of_daikon_files_do_not_mix() {
    let lab = with_model();
    lab.write("t.dtrace", handmade("shelf.dtrace"));
    lab.run("precedent check t.dtrace").refuses("not a Precedent trace", "--from daikon");
    lab.run("precedent check --from daikon t.dtrace").refuses("'from' is 'daikon' here", "-m");
    lab.run("precedent learn -m d --from daikon --depth 1 t.dtrace").refuses("--depth", "leave it out");
    lab.write("precedent.toml", "exclude = 'shop.*'");
    lab.run("precedent learn -m d --from daikon t.dtrace").expect(0);
    lab.run("precedent check -m d t.dtrace").expect(0);
    lab.run("precedent check -m d --format dtrace t.dtrace").refuses("cannot be written as dtrace", "text, json");
    for verb in ["learn", "check"] {
        lab.run(&format!("precedent {verb} -m d -- java Bank work")).refuses("cannot be used with a JVM", "-m");
    }
    let model = lab.read("d");
    std::fs::remove_file(lab.path("precedent.toml")).unwrap();
    lab.run(&format!("java {} Bank work", lab.agent("--mode learn -m d")))
        .expect(0)
        .saying("cannot be used with a JVM");
    assert_eq!(lab.read("d"), model);
}
