//! The paths that calls take through their branches.

use serde_json::{Value, json};

use crate::harness::Lab;

fn steps(lab: &Lab, java: &str, method: &str) -> Vec<(u64, String)> {
    lab.undisturbed("--mode record -o traces --branches", java).expect(0);
    let shown = lab.run("precedent show --only paths traces").expect(0).stdout;
    let events = shown.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let steps = events.filter(|event| event["method"] == method && !event["fork"].is_null());
    steps.map(|step| (step["line"].as_u64().unwrap(), step["state"].as_str().unwrap().to_owned())).collect()
}

fn paths(lab: &Lab, arguments: &str) -> Vec<Value> {
    let findings =
        lab.findings(arguments).into_iter().filter(|finding| finding["kind"] == "path" || finding["kind"] == "code");
    findings.map(|finding| json!([finding["line"], finding["summary"]])).collect()
}

#[test]
fn the_papers_program_has_the_states_of_figure_2() {
    let lab = Lab::new();
    for (input, [at_5, at_7]) in [
        ("5 3 4", ["T,F,F,F,*,*,*,*,*,*", "T,F,F,F,F,F,*,*,*,*"]),
        ("3 3 5", ["T,F,F,T,*,*,*,*,*,*", "T,F,F,T,T,F,*,*,*,*"]),
        ("2 1 3", ["T,F,F,F,*,*,*,*,*,*", "T,F,F,F,T,F,*,*,*,*"]),
    ] {
        let expected = [(4, "T,F,*,*,*,*,*,*,*,*"), (5, at_5), (7, at_7)].map(|(line, state)| (line, state.to_owned()));
        assert_eq!(steps(&lab, &format!("Mid {input}"), "Mid.mid"), expected);
    }
}

#[test]
fn the_papers_failing_input_is_flagged_at_line_7_until_it_is_accepted() {
    let lab = Lab::new();
    lab.run("precedent learn --branches -m first -- java Mid 5 3 4").expect(0);
    lab.run("precedent learn --branches -m second -- java Mid 3 3 5").expect(0);
    lab.run("precedent merge second first").expect(0);
    assert_eq!(paths(&lab, "-- java Mid 9 1 2"), [] as [Value; 0]);
    let summary = "Mid.mid combined two outcomes for the first time: at line 5 the left side was greater, and at line 7 the left side was less";
    for clustering in ["method", "line"] {
        assert_eq!(paths(&lab, &format!("--clustering {clustering} -- java Mid 2 1 3")), [json!([7, summary])]);
    }
    lab.run("precedent accept").expect(0);
    assert_eq!(paths(&lab, "-- java Mid 2 1 3"), [] as [Value; 0]);
}

#[test]
fn each_call_has_its_own_state_and_the_compilers_branches_have_none() {
    for lab in Lab::each(8) {
        let mut recursive = steps(&lab, "Forks 3", "Forks.depth");
        recursive.sort();
        assert_eq!(
            recursive,
            [(19, "F,F,*,*"), (19, "F,T,*,*"), (23, "F,F,F,F")].map(|(line, state)| (line, state.to_owned()))
        );
        assert_eq!(steps(&lab, "-ea Forks 3", "Forks.named").last().unwrap().1, "F,*,T,T,*");
    }
}

#[test]
fn a_boundary_and_a_path_through_a_handler_are_new() {
    let lab = Lab::new();
    for input in [3, 2, 15, 25, 35] {
        lab.run(&format!("precedent learn --branches --no-values -- java Forks {input}")).expect(0);
    }
    assert_eq!(paths(&lab, "-- java Forks 7"), [] as [Value; 0]);
    for (input, line) in [(10, 27), (20, 28), (30, 29)] {
        let summary = format!("Forks.wide went a new way at line {line}: the two sides were equal");
        assert_eq!(paths(&lab, &format!("-- java Forks {input}")), [json!([line, summary])]);
    }
    assert_eq!(paths(&lab, "-- java Forks 4")[0][0], 37);
}

#[test]
fn a_method_with_hundreds_of_branches_is_checked_and_is_named_once_when_it_changes() {
    let lab = Lab::new();
    let compile = |folder: &str, step: usize| {
        let branches: String = (0..300).map(|index| format!("if (n > {}) sum++;\n", index * step)).collect();
        let main = "public static void main(String[] all) { System.out.println(count(Integer.parseInt(all[0]))); }";
        lab.write(
            "Long300.java",
            format!(
                "public class Long300 {{ {main} static int count(int n) {{ int sum = 0;\n{branches}return sum; }} }}"
            ),
        );
        lab.run(&format!("{} -d {folder} Long300.java", lab.jdk.tool("javac"))).expect(0);
    };
    compile("old", 10);
    compile("new", 11);
    lab.run("precedent learn --branches -- java -cp old Long300 2505").expect(0);
    assert_eq!(paths(&lab, "-- java -cp old Long300 2507"), [] as [Value; 0]);
    assert_eq!(
        paths(&lab, "-- java -cp old Long300 2515"),
        [json!([253, "Long300.count went a new way at line 253: the left side was greater"])]
    );
    let changed = paths(&lab, "-- java -cp new Long300 2505");
    assert_eq!(changed, [json!([1, "Long300.count has changed since it was learned, so its paths are not checked"])]);
}

#[test]
fn getters_are_read_and_evaluated_through_branch_probes() {
    let lab = Lab::new();
    let notes = ["", "--branches"].map(|flag| {
        lab.run(&format!("precedent learn --fresh {flag} -- java Computed")).expect(0);
        lab.run("precedent show --classes").expect(0).stdout
    });
    assert_eq!(notes[0], notes[1]);
}
