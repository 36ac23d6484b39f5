//! Lays a graph out, and draws it as SVG.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use askama::Template;
use graphlay::{
    Direction, Edge, Effort, Graph, LabelPlacement, LabelReservation, Layout, LayoutOptions, Node, NodeId, Point,
    PortHint, Shape, Side, Size,
};

/// Of the drawings' monospaced font.
const LETTER_WIDTH: f64 = 7.3;
const LINE_HEIGHT: f64 = 15.0;
const MAX_LETTERS: usize = 48;
const MAX_LINES: usize = 4;
const MARGIN: f64 = 8.0;
const CORNER: f64 = 10.0;
/// A wider one goes down the page instead.
const MAX_WIDTH: f64 = 1000.0;

#[derive(Default)]
pub struct Sketch {
    vertices: Vec<Vertex>,
    /// The labels of parallel arrows, by their ends and their CSS class.
    arrows: BTreeMap<(usize, usize, &'static str), Vec<String>>,
}

pub struct Vertex {
    pub form: Form,
    pub label: String,
    /// In CSS.
    pub class: &'static str,
    pub link: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Dot,
    Circle,
    DoubleCircle,
    Box,
}

#[derive(Template)]
#[template(path = "drawing.html")]
pub struct Drawing {
    title: String,
    /// Left, top, width and height.
    view: [i32; 4],
    vertices: Vec<(Vertex, [i32; 4])>,
    arrows: Vec<Arrow>,
}

struct Arrow {
    class: &'static str,
    path: String,
    /// Each with the place of its middle.
    lines: Vec<(String, i32, i32)>,
    whole_label: Option<String>,
}

impl Sketch {
    pub fn add(&mut self, vertex: Vertex) -> usize {
        self.vertices.push(vertex);
        self.vertices.len() - 1
    }

    pub fn connect(&mut self, from: usize, to: usize, class: &'static str, label: Option<String>) {
        self.arrows.entry((from, to, class)).or_default().extend(label);
    }

    pub fn draw(self, title: String) -> Option<Drawing> {
        let labels: Vec<Vec<String>> = self.arrows.values().map(|labels| abridged(labels)).collect();
        let edge = |(&(from, to, _), lines): (&(usize, usize, _), &Vec<String>)| Edge {
            label_size: lines
                .iter()
                .map(|line| width_of(line))
                .reduce(f64::max)
                .map(|width| Size::new(width + 8.0, LINE_HEIGHT * lines.len() as f64)),
            ..Edge::new(NodeId(from as u32), NodeId(to as u32))
        };
        let graph = Graph {
            nodes: self.vertices.iter().map(Vertex::node).collect(),
            edges: self.arrows.keys().zip(&labels).map(edge).collect(),
        };
        let across = laid_out(&graph, Direction::LeftRight)?;
        let layout = if across.bounds.width() > MAX_WIDTH { laid_out(&graph, Direction::TopBottom)? } else { across };

        let mut bounds = layout.bounds;
        let mut arrows = Vec::new();
        for (((&(.., class), whole), lines), (route, edge)) in
            self.arrows.iter().zip(labels).zip(layout.edges.iter().zip(&graph.edges))
        {
            let (middle, size) =
                (route.label_anchor.or(route.points.first().copied())?, edge.label_size.unwrap_or_default());
            bounds = bounds.union(graphlay::Rect::from_center(middle, size));
            let top = middle.y - (lines.len() as f64 - 1.0) * LINE_HEIGHT / 2.0;
            let whole_label = (*whole != lines).then(|| whole.join(", "));
            let lines = (0..)
                .zip(lines)
                .map(|(row, line)| (line, middle.x as i32, (top + f64::from(row) * LINE_HEIGHT) as i32));
            arrows.push(Arrow { class, path: rounded(&route.points), lines: lines.collect(), whole_label });
        }
        let (middle, size) =
            (bounds.center(), Size::new(bounds.width() + 2.0 * MARGIN, bounds.height() + 2.0 * MARGIN));
        let frames = layout.nodes.iter().map(|node| frame(node.center, node.size));
        Some(Drawing {
            title,
            view: frame(middle, size),
            vertices: self.vertices.into_iter().zip(frames).collect(),
            arrows,
        })
    }
}

impl Vertex {
    fn node(&self) -> Node {
        let (size, shape) = match self.form {
            Form::Dot => (Size::new(8.0, 8.0), Shape::Ellipse),
            Form::Circle | Form::DoubleCircle => (Size::new(30.0, 30.0), Shape::Ellipse),
            Form::Box => (Size::new(width_of(&self.label) + 22.0, 30.0), Shape::default()),
        };
        Node { size, shape, ..Node::default() }
    }
}

fn laid_out(graph: &Graph, direction: Direction) -> Option<Layout> {
    let mut options = LayoutOptions { direction, effort: Effort::Fast, ..LayoutOptions::layered_default() };
    (options.spacing.layer_gap, options.spacing.node_gap) = (44.0, 26.0);
    (options.labels.reservation, options.labels.placement) = (LabelReservation::Always, LabelPlacement::GapCentre);
    // An arrow back would otherwise run beside its twin, under that one's label. It goes round, through its own.
    let (mut graph, is_across) = (graph.clone(), direction == Direction::LeftRight);
    let ends: BTreeSet<_> = graph.edges.iter().map(|edge| (edge.source, edge.target)).collect();
    let is_back = |edge: &Edge| {
        edge.label_size.is_some() && edge.target < edge.source && ends.contains(&(edge.target, edge.source))
    };
    let side = Some(PortHint::Side(if is_across { Side::Bottom } else { Side::Right }));
    for edge in graph.edges.iter_mut().filter(|edge| is_back(edge)) {
        (edge.source_port, edge.target_port) = (side, side);
    }
    let mut layout = graphlay::layout(&graph, &options).ok()?;
    for (route, _) in layout.edges.iter_mut().zip(&graph.edges).filter(|(_, edge)| is_back(edge)) {
        if let (Some(label), [_, bends @ .., _]) = (route.label_anchor, &mut route.points[..])
            && bends.len() == 2
        {
            for bend in bends {
                if is_across { bend.y = bend.y.max(label.y) } else { bend.x = bend.x.max(label.x) }
            }
        }
    }
    Some(layout)
}

fn frame(middle: Point, size: Size) -> [i32; 4] {
    [middle.x - size.width / 2.0, middle.y - size.height / 2.0, size.width, size.height]
        .map(|length| length.round() as i32)
}

fn width_of(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

fn abridged(labels: &[String]) -> Vec<String> {
    let cut = |label: &String| {
        label.char_indices().nth(MAX_LETTERS).map_or(label.clone(), |(end, _)| format!("{}…", &label[..end]))
    };
    let shown = if labels.len() > MAX_LINES { MAX_LINES - 1 } else { MAX_LINES };
    let rest = (labels.len() > shown).then(|| format!("and {} more", labels.len() - shown));
    labels.iter().take(shown).map(cut).chain(rest).collect()
}

/// The `d` of a path through the points.
fn rounded(points: &[Point]) -> String {
    let near = |corner: Point, other: Point| {
        let share = (CORNER / (other.x - corner.x).hypot(other.y - corner.y)).min(0.5);
        (corner.x + share * (other.x - corner.x), corner.y + share * (other.y - corner.y))
    };
    let mut path = points.first().map_or(String::new(), |first| format!("M{:.0} {:.0}", first.x, first.y));
    for three in points.windows(3) {
        let (corner, (x, y), (next_x, next_y)) = (three[1], near(three[1], three[0]), near(three[1], three[2]));
        _ = write!(path, "L{x:.0} {y:.0}Q{:.0} {:.0} {next_x:.0} {next_y:.0}", corner.x, corner.y);
    }
    path + &points.last().map_or(String::new(), |last| format!("L{:.0} {:.0}", last.x, last.y))
}
