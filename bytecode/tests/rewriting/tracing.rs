//! Runs a program with probes, and gives its events readable names.

use precedent_bytecode::{Border, Invocation, Method, MethodFacts, Policy};

use crate::jvm::Program;

/// The events of a run in which every method but `main` is a border, and calls of `marked` are marked.
/// The program must print the same as it does without probes.
pub fn trace(program: &Program) -> Vec<String> {
    let mut names = Names::default();
    let output = program.probed(&mut names).run(&[]);
    assert_eq!(output.stdout, program.run(&[]).stdout);
    let readable = |word: &str| match word.strip_prefix('@') {
        Some(id) => names.0.iter().find(|(known, _)| known.to_string() == id).unwrap().1.clone(),
        None => word.to_owned(),
    };
    output.stderr.lines().map(|event| event.split(' ').map(readable).collect::<Vec<_>>().join(" ")).collect()
}

/// Fails unless C1 and C2 each compile these methods of the main class.
pub fn assert_compiled(program: &Program, methods: &[&str]) {
    let only = format!("-XX:CompileCommand=compileonly,{}::*", program.main_class);
    for compiler in ["-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"] {
        let log = program.run(&[compiler, "-Xcomp", "-XX:-Inline", "-XX:+PrintCompilation", &only]).stdout;
        let log: String = log.split_inclusive('\n').filter(|line| line.contains(&program.main_class)).collect();
        assert!(!log.contains("SKIPPED") && !log.contains("not compilable"), "{log}");
        for method in methods {
            assert!(log.contains(&format!("{}::{method} (", program.main_class)), "{method} is missing from\n{log}");
        }
    }
}

#[derive(Default)]
struct Names(Vec<(i32, String)>);

/// Both sides of each boundary between the ways to push an int.
const FIRST_IDS: [i32; 12] = [-1, -2, 5, 6, 127, 128, -128, -129, 32_767, 32_768, -32_768, -32_769];

impl Names {
    fn add(&mut self, name: String) -> i32 {
        let id = FIRST_IDS.get(self.0.len()).copied().unwrap_or(100_000 + self.0.len() as i32);
        self.0.push((id, name));
        id
    }
}

impl Policy for Names {
    fn border(&mut self, method: &Method, _: &dyn Fn() -> MethodFacts) -> Option<Border> {
        let component = if method.name() == "unrecorded" { -1 } else { 0 };
        (method.name() != "main").then(|| Border { component, method: self.add(method.name().into()) })
    }

    fn marks_sites(&self, _: &Method) -> bool {
        true
    }

    fn site(&mut self, _: &Method, Invocation { kind, owner, name, line, .. }: &Invocation) -> Option<i32> {
        (name == "marked").then(|| self.add(format!("{kind:?} {owner}.{name}:{}", line.unwrap_or(0))))
    }
}
