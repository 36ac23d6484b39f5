//! The output of `precedent show` for traces.

use serde_json::Value;

pub struct Events(pub Vec<Value>);

impl Events {
    pub fn parse(lines: &str) -> Events {
        Events(lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    /// `kind` is `entry`, `exit` or `throw`. `method` is the end of its name.
    pub fn all<'a>(&'a self, kind: &str, method: &str) -> Vec<&'a Value> {
        self.0.iter().filter(|event| event["kind"] == kind && name(event).ends_with(method)).collect()
    }

    #[track_caller]
    pub fn first(&self, kind: &str, method: &str) -> &Value {
        self.all(kind, method).first().unwrap_or_else(|| panic!("no {kind} of {method} in {}", self.outline()))
    }

    /// The values of the call `Sink.take(label, value)`, at its entry.
    #[track_caller]
    pub fn taken(&self, label: &str) -> &Value {
        let event = self.all("entry", ".take").into_iter().find(|event| event["values"]["label"] == label);
        &event.unwrap_or_else(|| panic!("nothing was taken as {label}"))["values"]
    }

    /// The calls as nested brackets: `Outer.a(Inner.b() Inner.c(!))`, where `!` is a throw.
    pub fn outline(&self) -> String {
        let step = |event: &Value| match event["kind"].as_str().unwrap() {
            "entry" => format!(" {}(", name(event).split_once('$').map_or(name(event), |(_, nested)| nested)),
            "throw" => "!)".to_owned(),
            "setting" => " setting".to_owned(),
            _ => ")".to_owned(),
        };
        self.0.iter().map(step).collect::<String>().replace("( ", "(").trim().to_owned()
    }
}

fn name(event: &Value) -> &str {
    event["method"].as_str().unwrap()
}
