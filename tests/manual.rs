//! Runs the commands of the manual and of the help, in a copy of `examples/parcels`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::harness::{Lab, Ran, project, tool};

/// They build or install Precedent, or need a cluster. Gradle's snippet is run in `build_tools`.
const NOT_RUN: [&str; 6] = ["cargo ", "examples/demo", "pip ", "scripts/", "spark-submit ", "gradle "];

/// The contents of a page's blocks of code in one language.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let (text, opening) = (fs::read_to_string(project(page)).unwrap(), format!("{language}\n"));
    text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(&opening)).map(str::to_owned).collect()
}

pub fn verbs(lab: &Lab) -> Vec<String> {
    let help = lab.run("precedent --help").expect(0).stdout;
    let lines = help.split_once("Commands:\n").unwrap().1.lines();
    lines.map_while(|line| line.split_whitespace().next()).filter(|verb| *verb != "help").map(str::to_owned).collect()
}

fn pages() -> Vec<String> {
    let names =
        fs::read_dir(project("docs")).unwrap().map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    names.chain(["README.md".to_owned()]).collect()
}

fn parcels() -> Lab {
    let lab = Lab::new();
    lab.run(&format!("cp -R {}/. .", project("examples/parcels").display())).expect(0);
    fs::create_dir(lab.path("bin")).unwrap();
    symlink(env!("CARGO_BIN_EXE_precedent"), lab.path("bin/precedent")).unwrap();
    lab
}

/// Maven takes seconds, so here `mvn` only runs the application. The files that the pages name are made too.
fn parcels_with_a_stand_in() -> Option<Lab> {
    let (lab, json) = (parcels(), fs::read_to_string(tool("json")?).unwrap());
    lab.write("bin/mvn", "#!/bin/sh\nfor word; do case $word in -Dprecedent.agent=*) agent=${word#*=}; esac; done\nexec java $agent -jar app.jar");
    fs::set_permissions(lab.path("bin/mvn"), fs::Permissions::from_mode(0o755)).unwrap();
    lab.write("manifest", format!("Main-Class: parcels.Counter\nClass-Path: {json}\n"));
    shell(
        &lab,
        &format!("javac -g -cp {json} -d classes */src/main/java/parcels/* && jar cfm app.jar manifest -C classes ."),
    );
    shell(
        &lab,
        "precedent record -o traces -- mvn && mkdir good && precedent show --format dtrace traces > good/old.dtrace",
    );
    shell(
        &lab,
        "gzip < good/old.dtrace > new.dtrace.gz && yes 'open close' | head -n 50 > good.txt && echo close > bad.txt",
    );
    shell(
        &lab,
        "echo '~INFO~shop~opened the shop' | tee good.log > good/first.log && echo '~ERROR~shop~no disk is left' > bad.log",
    );
    Some(lab)
}

/// A command that has findings says so in its comment.
#[track_caller]
fn shell(lab: &Lab, line: &str) -> Ran {
    let jdk = Path::new(&lab.jdk.tool("java")).parent().unwrap().display().to_string();
    let path = format!("{}:{jdk}:{}", lab.path("bin").display(), std::env::var("PATH").unwrap());
    let mut bash = lab.command("bash -c");
    println!("$ {line}");
    Ran::from(bash.arg(line).env("PATH", path).output().unwrap()).expect(line.contains("# exits with 1").into())
}

/// Gives all that they printed.
fn follow(lab: &Lab, page: &str) -> String {
    let blocks = blocks(page, "sh").into_iter().filter(|block| !block.starts_with("spark-submit"));
    let commands = blocks.collect::<String>().replace("\\\n", "");
    let lines = commands.lines().filter(|line| !NOT_RUN.iter().any(|start| line.starts_with(start)));
    lines.map(|line| shell(lab, line).stdout).collect()
}

#[test]
fn an_upgrade_goes_as_told_and_gives_the_finding_in_the_readme() {
    if tool("mvn").is_some() {
        let (printed, finding) = (follow(&parcels(), "docs/upgrades.md"), &blocks("README.md", "")[0]);
        assert!(
            printed.contains(finding),
            "{}",
            Vec::from_iter(printed.lines().filter(|line| !line.contains("INFO"))).join("\n")
        );
    }
}

#[test]
fn the_commands_of_each_other_page_work() {
    let Some(lab) = parcels_with_a_stand_in() else { return };
    for page in pages().iter().filter(|page| *page != "docs/upgrades.md") {
        follow(&lab, page);
        shell(&lab, "rm -f *.model *.jsonl");
    }
    let workflow = &blocks("docs/ci.md", "yaml")[0];
    let steps = workflow.lines().filter_map(|line| line.trim().strip_prefix("run: precedent"));
    steps.for_each(|step| drop(shell(&lab, &format!("precedent{step}"))));
    assert!(lab.read("precedent.md").contains("no findings"));
}

#[test]
fn the_dockerfile_needs_no_more_than_it_copies() {
    let (Some(built), image) = (parcels_with_a_stand_in(), Lab::new()) else { return };
    shell(&built, "precedent learn -- mvn && argument=$(precedent agent) && cp $(expr $argument : '.*:\\([^=]*\\)') .");
    let dockerfile = &blocks("docs/field.md", "dockerfile")[0];
    let instruction = |name: &str| dockerfile.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    for file in instruction("COPY ").trim_end_matches(" ./").split(' ') {
        fs::copy(built.path(file), image.path(file)).unwrap();
    }
    let command: Vec<String> = serde_json::from_str(instruction("CMD ")).unwrap();
    assert_eq!(image.run(&command.join(" ")).expect(0).stderr, "");
    assert!(
        image
            .read("precedent-findings.prom")
            .lines()
            .any(|line| line.contains("checked_total{") && line.ends_with(" 3"))
    );
}

#[test]
fn the_examples_in_the_help_work() {
    let Some(lab) = parcels_with_a_stand_in() else { return };
    shell(&lab, "precedent learn -- mvn && tee old.model > new.model < precedent.model && rm precedent.model");
    lab.write("precedent-findings.jsonl", "");
    for verb in verbs(&lab) {
        let help = lab.run(&format!("precedent {verb} --help")).expect(0).stdout;
        // The id stands for that of a finding.
        for example in help.split_once("Examples:\n").unwrap().1.lines().filter(|line| !line.contains("3f9a1c07")) {
            shell(&lab, &format!("{example}{}", if example.ends_with("bad.log") { " # exits with 1" } else { "" }));
        }
    }
}

#[test]
fn each_link_leads_somewhere_and_each_option_is_named() {
    for page in pages() {
        let text = fs::read_to_string(project(&page)).unwrap();
        for target in
            text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()).filter(|it| !it.contains("://"))
        {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { project(&page) } else { project(&page).with_file_name(file) };
            let linked = fs::read_to_string(file).unwrap_or_else(|_| panic!("{page} links to {target}"));
            let mut headings =
                linked.lines().filter_map(|line| line.strip_prefix('#')).map(|it| it.trim_start_matches('#').trim());
            let slug = |heading: &str| heading.to_lowercase().replace(' ', "-").replace(['\'', ',', '.', '`'], "");
            assert!(anchor.is_empty() || headings.any(|heading| slug(heading) == anchor), "{page} links to {target}");
        }
    }
    let commands = fs::read_to_string(project("docs/commands.md")).unwrap();
    let public = precedent_options::VOCABULARY.iter().filter(|spec| !spec.verbs.is_empty() && spec.short.is_none());
    public.for_each(|spec| assert!(commands.contains(&format!("--{}", spec.name)), "{}", spec.name));
}
