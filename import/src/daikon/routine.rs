//! Makes a method, with its slots, of the points of one routine.

use std::sync::Arc;

use precedent_trace::{Method, MethodKind, Parameter};

use super::declarations::{Point, PointKind};
use super::masking;
use super::tree::{self, Node};
use precedent_secrets::Names;

/// The last slot of a routine that sees statics or globals.
const GLOBALS: &str = "globals";
/// Further variables count among the globals. A JVM's method has no more.
const MAX_PARAMETERS: usize = 254;

/// Where the variables of one point go.
pub struct Arrangement {
    /// `None` for a slot that the point does not show.
    pub slots: Vec<Option<Node>>,
    pub result: Option<Node>,
    /// Which return instruction it is, if it is an exit.
    pub instruction: u32,
}

/// `points` are all those of the routine, or a lone one.
pub fn method(points: &[Arc<Point>]) -> Method {
    let mut points: Vec<&Point> = points.iter().map(Arc::as_ref).collect();
    points.sort_by_key(|point| (point.kind() != PointKind::Enter, point.exit_line()));
    let (class, name, listed_types) = parse_name(points[0]);
    let (mut has_receiver, mut has_globals, mut result) = (false, false, "V".to_owned());
    let mut parameters: Vec<Parameter> = Vec::new();
    let parameter = |name: &str, type_name: &str| Parameter {
        name: name.to_owned(),
        descriptor: descriptor(type_name),
        is_secret: false,
    };
    for root in points.iter().flat_map(|point| tree::roots(point)) {
        match root.name.as_str() {
            "this" => has_receiver = true,
            "return" => result = descriptor(&root.node.declared_type),
            name if parameters.iter().any(|known| known.name == name) => {}
            _ if root.is_global || parameters.len() == MAX_PARAMETERS => has_globals = true,
            name => parameters.push(parameter(name, &root.node.declared_type)),
        }
    }
    // C's front end lists no types in the name.
    let types: String = match listed_types.is_empty() {
        true => parameters.iter().map(|parameter| parameter.descriptor.as_str()).collect(),
        false => listed_types.iter().map(|name| descriptor(name)).collect(),
    };
    parameters.extend(has_globals.then(|| parameter(GLOBALS, GLOBALS)));
    let simple_class = class.rsplit('.').next().unwrap_or_default();
    let is_named_as_class = name == simple_class || simple_class.rsplit('$').next() == Some(&name);
    let kind = match name.as_str() {
        "<init>" => MethodKind::Constructor,
        "<clinit>" => MethodKind::Initializer,
        _ if is_named_as_class && has_receiver && result == "V" => MethodKind::Constructor,
        _ if has_receiver => MethodKind::Instance,
        _ => MethodKind::Static,
    };
    let exits = points.iter().filter(|point| point.kind() != PointKind::Enter);
    Method {
        name: if kind == MethodKind::Constructor { "<init>".to_owned() } else { name },
        descriptor: format!("({types}){result}"),
        kind,
        component: Some(class.clone()),
        class,
        parameters,
        result,
        has_values: true,
        return_lines: exits.map(|point| point.exit_line()).collect(),
        ..Method::default()
    }
}

pub fn arrange(point: &Point, method: &Method, names: &Names) -> Arrangement {
    let mut slots: Vec<Option<Node>> = method.slot_names().map(|_| None).collect();
    let (mut result, mut globals) = (None, Vec::new());
    for mut root in tree::roots(point) {
        masking::mark(&mut root.node, &root.name, names);
        if !root.is_global {
            masking::mark_by_method(&mut root.node, method, names);
        }
        match method.slot_names().position(|name| name == root.name) {
            Some(slot) => slots[slot] = Some(root.node),
            None if root.name == "return" => result = Some(root.node),
            None => globals.push((root.name.trim_start_matches([':', '/']).to_owned(), root.node)),
        }
    }
    if let Some(last) = slots.last_mut().filter(|_| !globals.is_empty()) {
        *last = Some(Node::with_members(GLOBALS, globals));
    }
    let instruction = method.return_lines.iter().position(|&line| line == point.exit_line()).unwrap_or(0);
    Arrangement { slots, result, instruction: instruction as u32 }
}

/// The class, the name and the parameters' types, from `shop.Cart.add(int, long)` or `std.main(int;char **;)int`.
fn parse_name(point: &Point) -> (String, String, Vec<&str>) {
    let (qualified, types) = point.routine.split_once('(').unwrap_or((&point.routine, ""));
    let (class, name) = qualified.rsplit_once('.').unwrap_or(("", qualified));
    let class = Some(class.trim_matches('.')).filter(|class| !class.is_empty()).unwrap_or("global");
    let types = types.rsplit_once(')').map_or(types, |(types, _)| types).split([',', ';']).map(str::trim);
    let name = match point.kind() {
        PointKind::Enter => name.to_owned(),
        _ if point.label.is_empty() => name.to_owned(),
        _ => format!("{name}:::{}", point.label),
    };
    (class.to_owned(), name, types.filter(|name| !name.is_empty()).collect())
}

pub fn descriptor(type_name: &str) -> String {
    if let Some(element) = type_name.strip_suffix("[]") {
        return format!("[{}", descriptor(element.trim_end()));
    }
    let primitive = match type_name {
        "boolean" => "Z",
        "byte" => "B",
        "char" => "C",
        "short" => "S",
        "int" => "I",
        "long" => "J",
        "float" => "F",
        "double" => "D",
        "" => "Ljava/lang/Object;",
        _ => return format!("L{};", type_name.replace('.', "/").replace(['(', ')', ';'], "")),
    };
    primitive.to_owned()
}
