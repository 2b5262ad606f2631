//! The JSON of a scene, while it is being written, and the parts that scenes are made of.

use serde::Serialize;
use std::f64::consts::TAU;

/// A JSON object, less its closing brace.
#[derive(Clone)]
pub struct Object(String);

impl Object {
    pub fn new(key: &str, value: impl Serialize) -> Self {
        Self(format!("{{\"{key}\":{}", json(value)))
    }

    pub fn with(self, key: &str, value: impl Serialize) -> Self {
        self.with_text(key, &json(value))
    }

    fn with_text(mut self, key: &str, value: &str) -> Self {
        self.0.extend([",\"", key, "\":", value]);
        self
    }
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("numbers, strings and lists of them are JSON")
}

pub struct Draft {
    settings: Object,
    /// Each item follows a comma and a line break.
    bodies: String,
    joints: String,
    body_count: usize,
}

impl Draft {
    pub fn new(steps: u32) -> Self {
        let settings = Object::new("version", 2).with("steps", steps);
        Self { settings, bodies: String::new(), joints: String::new(), body_count: 0 }
    }

    pub fn with(self, key: &str, value: impl Serialize) -> Self {
        Self { settings: self.settings.with(key, value), ..self }
    }

    /// Gives the body's index.
    pub fn add(&mut self, body: Object) -> usize {
        self.bodies.extend([",\n", &body.0, "}"]);
        self.body_count += 1;
        self.body_count - 1
    }

    pub fn join(&mut self, joint: Object) {
        self.joints.extend([",\n", &joint.0, "}"]);
    }

    pub fn finish(self) -> String {
        let mut text = self.settings.0;
        for (key, items) in [("bodies", self.bodies), ("joints", self.joints)] {
            if let Some(items) = items.strip_prefix(',') {
                text.extend([",\n\"", key, "\":[", items, "\n]"]);
            }
        }
        text + "}\n"
    }
}

pub fn body(x: f64, y: f64, shapes: impl IntoIterator<Item = Object>) -> Object {
    let shapes: Vec<String> = shapes.into_iter().map(|shape| shape.0 + "}").collect();
    Object::new("position", [x, y]).with_text("shapes", &format!("[{}]", shapes.join(",")))
}

pub fn fixed(x: f64, y: f64, shapes: impl IntoIterator<Item = Object>) -> Object {
    body(x, y, shapes).with("type", "static")
}

pub fn pin(a: usize, b: usize, anchor_a: [f64; 2], anchor_b: [f64; 2]) -> Object {
    Object::new("type", "revolute").with("a", a).with("b", b).with("anchor_a", anchor_a).with("anchor_b", anchor_b)
}

pub fn rectangle(width: f64, height: f64) -> Object {
    Object::new("box", [width, height])
}

pub fn circle(radius: f64) -> Object {
    Object::new("circle", radius)
}

pub fn segment(start: [f64; 2], end: [f64; 2]) -> Object {
    Object::new("segment", [start, end])
}

pub fn capsule(start: [f64; 2], end: [f64; 2], radius: f64) -> Object {
    Object::new("capsule", [start, end]).with("radius", radius)
}

pub fn polygon(corners: impl IntoIterator<Item = [f64; 2]>) -> Object {
    Object::new("polygon", corners.into_iter().collect::<Vec<_>>())
}

fn regular_polygon(sides: u8, radius: f64) -> Object {
    let turn = TAU / f64::from(sides);
    let corner = |k| [libm::cos, libm::sin].map(|axis| round(radius * axis(f64::from(k) * turn), 5));
    polygon((0..sides).map(corner))
}

/// The four walls of a square.
pub fn drum(side: f64, thickness: f64) -> [Object; 4] {
    let arm = side / 2.0;
    [
        rectangle(thickness, side).with("offset", [arm, 0.0]),
        rectangle(thickness, side).with("offset", [-arm, 0.0]),
        rectangle(side, thickness).with("offset", [0.0, arm]),
        rectangle(side, thickness).with("offset", [0.0, -arm]),
    ]
}

/// Five different shapes of about this radius.
pub fn assortment(radius: f64) -> [Object; 5] {
    let half = radius / 2.0;
    [
        rectangle(1.6 * radius, 1.6 * radius),
        circle(radius),
        regular_polygon(5, radius),
        capsule([-half, 0.0], [half, 0.0], half),
        regular_polygon(3, radius),
    ]
}

/// Rounds in decimal, which scaling by a power of ten does only nearly.
pub fn round(value: f64, decimals: usize) -> f64 {
    format!("{value:.decimals$}").parse().unwrap_or(value)
}
