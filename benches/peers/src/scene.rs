//! The keys that the built-in scenes use. Any other is refused, so that a peer never runs less than Skerry does.

use serde::Deserialize;

// The defaults of a scene file, for keys that no built-in scene sets.
pub const DT: f32 = 1.0 / 60.0;
pub const SUBSTEPS: u8 = 4;
pub const FRICTION: f32 = 0.6;

pub type Point = [f32; 2];

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    #[serde(rename = "version")]
    _version: u32,
    pub steps: u32,
    pub gravity: Point,
    pub sleep: bool,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
}

impl Default for Scene {
    fn default() -> Self {
        Self { _version: 1, steps: 600, gravity: [0.0, -10.0], sleep: true, bodies: Vec::new(), joints: Vec::new() }
    }
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum BodyType {
    #[default]
    Dynamic,
    Kinematic,
    Static,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Body {
    pub r#type: BodyType,
    pub position: Point,
    pub velocity: Point,
    pub angular_velocity: f32,
    pub asleep: bool,
    pub shapes: Vec<Shape>,
}

#[derive(Deserialize)]
#[serde(try_from = "ShapeKeys")]
pub struct Shape {
    pub geometry: Geometry,
    pub offset: Point,
    pub density: f32,
    pub group: u32,
    pub mask: u32,
}

pub enum Geometry {
    Box { half: Point },
    Circle { radius: f32 },
    Capsule { ends: [Point; 2], radius: f32 },
    Segment { ends: [Point; 2] },
    Convex { corners: Vec<Point> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShapeKeys {
    r#box: Option<Point>,
    circle: Option<f32>,
    capsule: Option<[Point; 2]>,
    segment: Option<[Point; 2]>,
    polygon: Option<Vec<Point>>,
    radius: Option<f32>,
    offset: Option<Point>,
    density: Option<f32>,
    collision_filter: Option<[u32; 2]>,
}

impl TryFrom<ShapeKeys> for Shape {
    type Error = &'static str;

    fn try_from(keys: ShapeKeys) -> Result<Self, Self::Error> {
        let geometry = match keys {
            ShapeKeys { capsule: Some(ends), radius: Some(radius), .. } => Geometry::Capsule { ends, radius },
            ShapeKeys { radius: Some(_), .. } => return Err("only a capsule may have a radius"),
            ShapeKeys { r#box: Some(size), .. } => Geometry::Box { half: size.map(|side| side / 2.0) },
            ShapeKeys { circle: Some(radius), .. } => Geometry::Circle { radius },
            ShapeKeys { segment: Some(ends), .. } => Geometry::Segment { ends },
            ShapeKeys { polygon: Some(corners), .. } => Geometry::Convex { corners },
            _ => return Err("a shape has no geometry"),
        };
        let [group, mask] = keys.collision_filter.unwrap_or([1, u32::MAX]);
        let (offset, density) = (keys.offset.unwrap_or_default(), keys.density.unwrap_or(1.0));
        Ok(Self { geometry, offset, density, group, mask })
    }
}

impl Shape {
    /// A point of the geometry, in the body's frame.
    pub fn place(&self, [x, y]: Point) -> Point {
        [x + self.offset[0], y + self.offset[1]]
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Joint {
    #[serde(rename = "type")]
    _type: JointType,
    pub a: usize,
    pub b: usize,
    pub anchor_a: Point,
    pub anchor_b: Point,
    pub limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum JointType {
    Revolute,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Motor {
    pub speed: f32,
    pub max_force: f32,
}

/// Where a body is.
#[derive(Clone, Copy, Deserialize)]
pub struct Pose {
    pub position: [f64; 2],
    pub angle: f64,
}

impl Pose {
    pub fn new(position: Point, [cos, sin]: [f32; 2]) -> Self {
        Self { position: position.map(f64::from), angle: libm::atan2(sin.into(), cos.into()) }
    }

    pub fn world_point(&self, local: Point) -> [f64; 2] {
        let ([x, y], (sin, cos)) = (local.map(f64::from), libm::sincos(self.angle));
        [self.position[0] + cos * x - sin * y, self.position[1] + sin * x + cos * y]
    }
}
