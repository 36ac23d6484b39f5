//! Logs: their layouts, their templates, and what is found in a bad one.

use serde_json::{Value, json};

use crate::harness::{Lab, dice, project, tool};

const DAY: [&str; 4] =
    ["Server starting on port 8080", "Cache warmed in 12 ms", "Database connected", "Server stopped"];

fn log<'a>(messages: impl IntoIterator<Item = &'a str>) -> String {
    messages.into_iter().map(|message| format!("2027-01-02 10:00:01,250 INFO [main] shop.App - {message}\n")).collect()
}

fn learned(options: &str, text: &str) -> Lab {
    let lab = Lab::new();
    ["one.log", "two.log"].iter().for_each(|name| lab.write(name, text));
    lab.run(&format!("precedent learn --from log {options} one.log two.log")).expect(0);
    lab
}

/// Each finding's line and summary.
fn found(lab: &Lab, text: impl AsRef<[u8]>) -> Value {
    lab.write("new.log", text);
    lab.findings("new.log").iter().map(|finding| json!([finding["line"], finding["summary"]])).collect()
}

fn shown(options: &str, text: &str, key: &str) -> Vec<String> {
    let lab = Lab::new();
    lab.write("any.log", text);
    let lines = lab.run(&format!("precedent show --from log {options} any.log")).expect(0).stdout;
    lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_usual_layout_gives_the_same_event() {
    for (header, end, logger) in [
        ("10:00:01.250 [pool-1 worker] INFO  shop.App - ", "", "shop.App"),
        ("2027-01-02 10:00:01,250 WARN  [main] App - ", "", "App"),
        ("[main] INFO shop.App - ", "", "shop.App"),
        ("Jan 02, 2027 10:00:01 AM shop.App run\nINFO: ", "", "shop.App"),
        ("2027-01-02T10:00:01.250Z  INFO 71 --- [shop] [   main] s.App    : ", "", "s.App"),
        ("02-Jan-2027 10:00:01.250 SEVERE [main] shop.App.run ", "", "shop.App.run"),
        ("[#|2027-01-02T10:00:01.250+0100|INFO|server9|shop.App|_ThreadID=1;a b;|", "|#]", "shop.App"),
        ("[2027-01-02T10:00:01.250+0100] [glassfish 5] [INFO] [] [shop.App] [tid: 1] [[\n  ", "]]", "shop.App"),
        ("Jan  2 10:00:01 alpha shop[71]: ", "", "shop"),
        (
            r#"{"@timestamp":"2027-01-02T10:00:01Z","level":"INFO","logger_name":"shop.App","message":""#,
            "\"}",
            "shop.App",
        ),
        ("time=2027-01-02T10:00:01Z level=info msg=\"", "\" id=7", ""),
        ("", "", ""),
    ] {
        let text = format!("{header}Order 17 paid in 3 ms{end}\n").repeat(2);
        assert_eq!(shown("", &text, "event"), ["Order <*> paid in <*>"; 2], "{header}");
        assert_eq!(shown("", &text, "logger"), [logger; 2], "{header}");
    }
    assert_eq!(
        shown("--pattern ^~(?<logger>\\w+)~(?<message>.*)", "~till~Order 17 paid\nmore\n", "event"),
        ["Order <*> paid"]
    );
}

#[test]
fn a_line_without_a_header_may_begin_like_a_stack_frame() {
    let text = "at home now\nat shop.App.run(App.java:7)\n\tat somewhere\n... 3 more\n... and so on\n";
    assert_eq!(shown("", text, "event"), ["at home now", "and so on"]);
}

#[test]
fn states_split_an_event_and_names_do_not() {
    let states = ["Started", "Paused", "Resumed", "Stopped", "Deleted"].map(|state| format!("The old VM {state}"));
    assert_eq!(shown("", &log(states.iter().map(String::as_str)), "event"), states);
    assert_eq!(shown("", "10:00:01 Job ended with ERROR status\n", "event"), ["Job ended with ERROR status"]);
    let names = ["ann", "bob", "Mary Ann Lee", "eve"].map(|name| format!("User {name} signed in"));
    assert_eq!(shown("", &log(names.iter().map(String::as_str)), "event"), ["User <?> signed in"; 4]);
}

#[test]
fn a_file_as_users_bring_it_is_no_news() {
    let (clean, lab) = (log(DAY), learned("", &log(DAY)));
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(found(&lab, utf16), json!([]));
    for text in [
        clean.replace('\n', "\r\n\r\n"),
        clean.replace(' ', "\u{a0}"),
        format!("# exported 2027-01-02 10:00\n{clean}"),
        clean.replace("INFO", "\x1b[32mINFO\x1b[0m"),
        format!("\u{feff}  ___\n :: Shop :: (v1.2)\nWelcome\n{clean}"),
        clean.replace("2027-01-02 10:00:01,250", "Sat Jan 02 10:00:01 CET 2027").replace("8080", "9090"),
    ] {
        assert_eq!(found(&lab, &text), json!([]), "{text}");
    }
    for cut in [1, 4, 10, 19, 40, 55] {
        assert_eq!(found(&lab, &clean[..clean.len() - cut]), json!([]), "{cut}");
    }
    assert_eq!(found(&lab, [clean.as_bytes(), b"\tat \xff\xfe\n"].concat()), json!([]));
}

#[test]
fn another_host_or_path_style_is_no_news() {
    let lab = learned("", &log(["Reading /etc/shop/a.conf on host alpha via db.example.org"]));
    assert_eq!(found(&lab, log([r"Reading C:\Shop\a.conf on host beta via localhost"])), json!([]));
    let lab = learned("", &log(["Started by root on alpha with a link to store:5432"]));
    assert_eq!(found(&lab, log(["Started by ann on web-1 with a link to backup:5432"])), json!([]));
}

#[test]
fn a_skipped_record_is_explained_and_can_be_accepted() {
    let (lab, text) = (learned("", &log(DAY)), log([DAY[0], DAY[2], DAY[3]]));
    assert_eq!(found(&lab, &text), json!([[2, r#""Cache warmed in <*>" was skipped before "Database connected""#]]));
    assert_eq!(lab.findings("new.log")[0]["source"], log([DAY[2]]).trim());
    lab.run("precedent accept").expect(0);
    assert_eq!(found(&lab, &text), json!([]));
}

#[test]
fn a_failure_comes_first_and_its_effects_fold_beneath_it() {
    let trace =
        "java.lang.IllegalStateException: no\n\tat shop.App.run(App.java:1)\nCaused by: java.net.ConnectException";
    let failure = log([&*format!("Cannot connect with password=hunter\n{trace}")]).replace("INFO", "ERROR");
    let (lab, text) = (learned("", &log(DAY)), log([DAY[0], "Banner off", DAY[1]]) + &failure + &log([DAY[3]]));
    let expected =
        json!([[4, r#""Cannot connect with <*>" with ConnectException is new"#], [2, r#""Banner off" is new"#]]);
    assert_eq!(found(&lab, &text), expected);
    let findings = lab.findings("new.log");
    assert_eq!(findings[0]["consequences"][0]["interpretation"], "delete");
    assert!(findings[0]["consequences"][0]["source"].as_str().is_some_and(|line| line.contains("shop.App")));
    assert!(!json!(findings).to_string().contains("hunter"));
    lab.run("precedent accept").expect(0);
    assert_eq!(found(&lab, &text), json!([]));
}

/// Three replicas are stored in any order.
fn replicas(job: usize) -> Vec<String> {
    let mut steps = ["asked", "asked", "asked", "stored", "stored", "stored", "checked", "checked", "checked", "noted"];
    let mut roll = dice(job as u64);
    (1..steps.len()).for_each(|index| steps.swap(index, roll(index + 1)));
    ["opened"].iter().chain(&steps).map(|step| format!("Job j{job} {step}")).collect()
}

#[test]
fn interleaved_scenarios_are_held_to_their_counts_and_not_to_their_order() {
    let jobs = |jobs: std::ops::Range<usize>| jobs.flat_map(replicas).collect::<Vec<_>>();
    let lab = Lab::new();
    lab.write("good.log", log(jobs(0..200).iter().map(String::as_str)));
    lab.run(r"precedent learn --from log --scenario j\d+ good.log").expect(0).saying("200 scenarios");
    let mut other = jobs(200..300);
    assert_eq!(found(&lab, log(other.iter().map(String::as_str))), json!([]));
    other.remove(other.iter().position(|message| message == "Job j250 stored").unwrap());
    assert_eq!(
        found(&lab, log(other.iter().map(String::as_str)))[0][1],
        r#""Job <*> stored" occurred less often than ever"#
    );
    assert_eq!(lab.findings("new.log")[0]["scenarios"], json!(["j250"]));
}

#[test]
fn interleaved_sequences_are_held_to_their_counts_too() {
    let line = |job: usize| {
        replicas(job).iter().map(|step| step.split(' ').nth(2).unwrap()).collect::<Vec<_>>().join(" ") + "\n"
    };
    let lab = Lab::new();
    lab.write("good", (0..600).map(line).collect::<String>());
    lab.run("precedent learn --from sequences good").expect(0);
    let other = (600..900).map(line).collect::<String>() + &line(7).replace(" noted", "");
    assert_eq!(found(&lab, other), json!([[301, "noted did not occur"]]));
}

#[test]
fn merging_equals_learning_from_all_logs() {
    let lab = learned("", &log(DAY));
    for name in ["one", "two"] {
        lab.run(&format!("precedent learn --from log -m {name} {name}.log")).expect(0).saying("only new events");
    }
    lab.run("precedent merge two one -m both").expect(0);
    assert_eq!(lab.read("both"), lab.read("precedent.model"));
}

#[test]
fn a_value_that_no_earlier_record_had_is_found() {
    let session = |opened: usize, closed: usize| log([&*format!("Opened s{opened}"), &*format!("Closed s{closed}")]);
    let sessions = |ids: std::ops::Range<usize>| ids.map(|id| session(id, id)).collect::<String>();
    let lab = learned("", &sessions(0..40));
    assert_eq!(found(&lab, sessions(500..540)), json!([]));
    let summary = r#""Closed <*>" had a value that no earlier record had, as its value 1"#;
    assert_eq!(found(&lab, sessions(500..539) + &session(7, 8)), json!([[80, summary]]));
}

#[test]
fn components_and_actions_keep_their_own_order() {
    let till = |message: &str| log([message]).replace("shop.App", "shop.Till");
    let mixed = |at: usize, day: &[&str]| log(day[..at].to_vec()) + &till("Till opened") + &log(day[at..].to_vec());
    let lab = Lab::new();
    (0..3).for_each(|at| lab.write(&format!("{at}.log"), mixed(at, &DAY)));
    lab.run("precedent learn --from log 0.log 1.log 2.log").expect(0);
    assert_eq!(found(&lab, mixed(3, &DAY)), json!([]));
    assert_eq!(found(&lab, mixed(1, &[DAY[0], DAY[2], DAY[1], DAY[3]])).as_array().unwrap().len(), 1);

    let (buy, sell) = (["BUY begun", "Stock taken", "Money taken"], ["SELL begun", "Money taken", "Stock taken"]);
    lab.write("trades.log", log([buy, sell, sell, buy, sell].concat()));
    lab.run("precedent learn --fresh --from log --action BUY|SELL trades.log").expect(0);
    assert_eq!(found(&lab, log([sell, buy].concat())), json!([]));
    assert_eq!(found(&lab, log([sell, [buy[0], buy[2], buy[1]]].concat())).as_array().unwrap().len(), 1);
}

#[test]
fn bad_input_is_refused_by_its_cause() {
    let lab = learned("", &log(DAY));
    lab.write("binary", [0, 1, 2]);
    lab.write("array", r#"[{"message":"a"}]"#);
    lab.run("precedent check array").refuses("JSON array", "one object a line");
    lab.write("empty", "\n");
    lab.write("long", log([&*"x".repeat(5 << 20)]));
    lab.run("precedent check binary").refuses("binary file", "text");
    lab.run("precedent check empty").refuses("no record", "give a log");
    lab.run("precedent check long").refuses("line 1", "limit of 4 MB");
    lab.run("precedent show --from log --scenario ( one.log").refuses("--scenario", "regular expression");
    lab.run("precedent show --from log --scenario blk one.log").refuses("no record", "matches the ids");
    lab.run("precedent show --from log --pattern .* one.log").refuses("--pattern", "(?<message>");
}

/// Case T2 of the AVA paper.
#[test]
fn a_port_in_use_is_the_first_finding_in_tomcats_log() {
    let (Some(jars), lab) = (tool("tomcat"), Lab::new()) else { return };
    let (jars, source) = (std::fs::read_to_string(jars).unwrap(), project("tests/suites/tomcat/Server.java"));
    for (name, port) in [("one.log", "free"), ("two.log", "free"), ("good.log", "free"), ("bad.log", "taken")] {
        lab.write(name, lab.run(&format!("java -cp {jars} {} {port}", source.display())).expect(0).stderr);
    }
    lab.run("precedent learn --from log one.log two.log").expect(0);
    assert!(lab.findings("good.log").is_empty());
    let first = &lab.findings("bad.log")[0];
    assert!(first["summary"].as_str().unwrap().contains("BindException"), "{first:#}");
}
