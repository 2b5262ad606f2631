//! Short names for the worlds, shapes and checks that many tests need.

pub use skerry2d::prelude::*;
use skerry2d::{BodyMut, BodyRef, JointMut, JointRef, ShapeMut};
pub use skerry2d_tests::{Dice, seeds};
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub const DT: f32 = 1.0 / 60.0;

/// How many steps of [`DT`] `run` and `trace` take as one: the variable `SKERRY_STRIDE`, or one. CI runs the hard cases at 2 too.
pub fn stride() -> usize {
    std::env::var("SKERRY_STRIDE").map_or(1, |stride| stride.parse().expect("SKERRY_STRIDE is a whole number"))
}

/// The length of the steps that `run` and `trace` take.
pub fn step_time() -> f32 {
    stride() as f32 * DT
}

/// Asserts that a number is within a tolerance of another.
macro_rules! near {
    ($value:expr, $want:expr, $tolerance:expr) => {{
        let (value, want, tolerance) = (f64::from($value), f64::from($want), f64::from($tolerance));
        assert!((value - want).abs() <= tolerance, "{} is {value}, want {want} +- {tolerance}", stringify!($value));
    }};
}

/// Asserts that a number is at most a limit.
macro_rules! below {
    ($value:expr, $limit:expr) => {{
        let (value, limit) = (f64::from($value), f64::from($limit));
        assert!(value <= limit, "{} is {value}, want at most {limit}", stringify!($value));
    }};
}

/// Checks every case, and then names all those that failed.
#[track_caller]
pub fn each<T: Debug>(cases: impl IntoIterator<Item = T>, check: impl Fn(T)) {
    let (mut count, mut failed) = (0, Vec::new());
    for case in cases {
        let name = format!("{case:?}");
        count += 1;
        if catch_unwind(AssertUnwindSafe(|| check(case))).is_err() {
            eprintln!("in case {name}");
            failed.push(name);
        }
    }
    assert!(count > 0 && failed.is_empty(), "{} of {count} cases failed: {failed:?}", failed.len());
}

/// Holds a family of random scenes to a law, over `count` seeds, or more under `SKERRY_FUZZ`.
#[track_caller]
pub fn family(count: u64, check: impl Fn(&mut Dice)) {
    each(seeds(count), |seed| check(&mut Dice::new(seed)));
}

/// Every way to take one from each list.
pub fn pairs<A: Copy, B: Copy>(a: impl IntoIterator<Item = A>, b: impl IntoIterator<Item = B>) -> Vec<(A, B)> {
    let b: Vec<B> = b.into_iter().collect();
    a.into_iter().flat_map(|a| b.iter().map(move |&b| (a, b))).collect()
}

/// The largest value. A NaN counts as infinite, so that it fails any limit.
pub fn highest<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> f64 {
    let values = values.into_iter().map(Into::into).map(|value| if value.is_nan() { f64::INFINITY } else { value });
    values.max_by(f64::total_cmp).expect("at least one value")
}

/// The unit vector at this angle.
pub fn heading(radians: f64) -> DVec2 {
    DVec2::new(libm::cos(radians), libm::sin(radians))
}

/// The test runner already has a thread on each core.
pub fn settings() -> Settings {
    Settings::default().threads(1)
}

pub fn world_with(settings: Settings) -> World {
    World::new(settings).unwrap()
}

pub fn world() -> World {
    world_with(settings())
}

pub fn sleepless() -> World {
    world_with(settings().sleep(false))
}

pub fn weightless() -> World {
    world_with(settings().gravity([0.0, 0.0]))
}

/// A world with [`ground`].
pub fn grounded() -> (World, BodyId) {
    let mut world = world();
    let ground = world.add(ground());
    (world, ground)
}

/// A floor whose top is at zero.
pub fn ground() -> Body {
    wall(0.0, -1.0, 200.0, 2.0)
}

pub fn wall(x: f64, y: f64, width: f32, height: f32) -> Body {
    fixed(x, y, Shape::rectangle(width, height))
}

pub fn fixed(x: f64, y: f64, shape: Shape) -> Body {
    Body::fixed().at([x, y]).shape(shape)
}

pub fn body(x: f64, y: f64, shape: Shape) -> Body {
    Body::dynamic().at([x, y]).shape(shape)
}

/// One metre a side, and so one kilogram.
pub fn square() -> Shape {
    Shape::rectangle(1.0, 1.0)
}

pub fn ngon(sides: u32, radius: f32) -> Shape {
    let corner = |k: u32| heading(std::f64::consts::TAU * f64::from(k) / f64::from(sides)) * f64::from(radius);
    Shape::polygon((0..sides).map(|k| ((corner(k) * 1e5).round() / 1e5).as_vec2()))
}

/// One of five shapes of about this radius.
pub fn mixed(k: u32, radius: f32) -> Shape {
    match k % 5 {
        0 => Shape::rectangle(1.6 * radius, 1.6 * radius),
        1 => Shape::circle(radius),
        2 => ngon(5, radius),
        3 => Shape::capsule([-radius / 2.0, 0.0], [radius / 2.0, 0.0], radius / 2.0),
        _ => ngon(3, radius),
    }
}

/// The walls of a hollow square.
pub fn drum(side: f32, thickness: f32) -> [Shape; 4] {
    let (upright, level) = (Shape::rectangle(thickness, side), Shape::rectangle(side, thickness));
    let arm = side / 2.0;
    [
        upright.clone().offset([arm, 0.0]),
        upright.offset([-arm, 0.0]),
        level.clone().offset([0.0, arm]),
        level.offset([0.0, -arm]),
    ]
}

/// A filter that collides with nothing.
pub fn ghostly() -> InteractionFilter {
    InteractionFilter::default().collision(1, 0)
}

/// Kinetic and potential, at a gravity of 10.
pub fn energy(world: &World) -> f64 {
    let own = |body: BodyRef| {
        let spin = body.mass_properties().inertia * body.angular_velocity() * body.angular_velocity();
        let kinetic = 0.5 * (body.mass() * body.velocity().length_squared() + spin);
        f64::from(kinetic) + 10.0 * f64::from(body.mass()) * body.center_of_mass().y
    };
    world.bodies().filter(|body| body.body_type() == BodyType::Dynamic).map(own).sum()
}

pub fn top_speed(world: &World) -> f64 {
    highest(world.bodies().map(|body| body.velocity().length()))
}

/// The largest error of any joint.
pub fn worst_joint(world: &World) -> f64 {
    highest(world.joints().map(|joint| joint.error()))
}

/// A bar of this mass from one point to another, an eighth as thick as it is long, which collides with nothing.
pub fn bar(from: DVec2, to: DVec2, mass: f32) -> Body {
    let (middle, half) = (from.midpoint(to), (0.5 * (to - from)).as_vec2());
    body(middle.x, middle.y, Shape::capsule(-half, half, half.length() / 8.0).filter(ghostly())).mass(mass)
}

/// Adds a bar between each two `points`, and joins each to the one before, or to `first`, at their common point.
pub fn bars(
    world: &mut World,
    first: BodyId,
    points: &[DVec2],
    mass: f32,
    joint: impl Fn(BodyId, BodyId) -> Joint,
) -> Vec<(BodyId, JointId)> {
    let mut previous = first;
    let add = |ends: &[DVec2]| {
        let link = world.add(bar(ends[0], ends[1], mass));
        (link, world.join(joint(std::mem::replace(&mut previous, link), link).at(ends[0])))
    };
    points.windows(2).map(add).collect()
}

/// The ends of `count` equal steps from a point.
pub fn line(from: DVec2, step: DVec2, count: u32) -> Vec<DVec2> {
    (0..=count).map(|k| from + step * f64::from(k)).collect()
}

/// The kinds of shape that have an area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    Box,
    Circle,
    Capsule,
    Hexagon,
    RoundedBox,
}

impl Solid {
    pub const ALL: [Self; 5] = [Self::Box, Self::Circle, Self::Capsule, Self::Hexagon, Self::RoundedBox];

    /// A shape that can lie flat, and reaches exactly `half` above and below its origin.
    pub fn shape(self, half: f32) -> Shape {
        match self {
            Self::Box => Shape::rectangle(2.0 * half, 2.0 * half),
            Self::Circle => Shape::circle(half),
            Self::Capsule => Shape::capsule([-half, 0.0], [half, 0.0], half),
            Self::Hexagon => {
                let corners = [[1.2, 0.0], [0.6, 1.0], [-0.6, 1.0], [-1.2, 0.0], [-0.6, -1.0], [0.6, -1.0]];
                Shape::polygon(corners.map(|corner| Vec2::from(corner) * half))
            }
            Self::RoundedBox => Shape::rectangle(1.5 * half, 1.5 * half).rounded(0.25 * half),
        }
    }
}

/// The world's methods, for calls that must succeed.
pub trait Expecting {
    fn add(&mut self, body: Body) -> BodyId;
    fn join(&mut self, joint: Joint) -> JointId;
    fn get(&self, body: BodyId) -> BodyRef<'_>;
    fn edit(&mut self, body: BodyId) -> BodyMut<'_>;
    fn link(&self, joint: JointId) -> JointRef<'_>;
    fn edit_link(&mut self, joint: JointId) -> JointMut<'_>;
    /// The body's first shape.
    fn shape_of(&self, body: BodyId) -> ShapeId;
    fn edit_shape_of(&mut self, body: BodyId) -> ShapeMut<'_>;
    fn at(&self, body: BodyId) -> DVec2;
    fn velocity(&self, body: BodyId) -> Vec2;
    /// Takes steps, and returns all their events.
    fn run(&mut self, steps: usize) -> Vec<Event>;
    /// Takes steps, and reads something after each.
    fn trace<T>(&mut self, steps: usize, read: impl FnMut(&World) -> T) -> Vec<T>;
    /// Adds a pyramid of squares from the bottom row up, and returns the top one.
    fn pyramid(&mut self, rows: u32, corner: [f64; 2], size: f32) -> BodyId;
}

impl Expecting for World {
    fn add(&mut self, body: Body) -> BodyId {
        self.add_body(body).unwrap()
    }

    fn join(&mut self, joint: Joint) -> JointId {
        self.add_joint(joint).unwrap()
    }

    fn get(&self, body: BodyId) -> BodyRef<'_> {
        self.body(body).unwrap()
    }

    fn edit(&mut self, body: BodyId) -> BodyMut<'_> {
        self.body_mut(body).unwrap()
    }

    fn link(&self, joint: JointId) -> JointRef<'_> {
        self.joint(joint).unwrap()
    }

    fn edit_link(&mut self, joint: JointId) -> JointMut<'_> {
        self.joint_mut(joint).unwrap()
    }

    fn shape_of(&self, body: BodyId) -> ShapeId {
        self.get(body).shapes().next().unwrap().id()
    }

    fn edit_shape_of(&mut self, body: BodyId) -> ShapeMut<'_> {
        self.shape_mut(self.shape_of(body)).unwrap()
    }

    fn at(&self, body: BodyId) -> DVec2 {
        self.get(body).precise_position()
    }

    fn velocity(&self, body: BodyId) -> Vec2 {
        self.get(body).velocity()
    }

    fn run(&mut self, steps: usize) -> Vec<Event> {
        self.trace(steps, |world| world.events().to_vec()).concat()
    }

    fn trace<T>(&mut self, steps: usize, mut read: impl FnMut(&World) -> T) -> Vec<T> {
        let step = |_| {
            self.step(step_time()).unwrap();
            read(self)
        };
        (0..steps.div_ceil(stride())).map(step).collect()
    }

    fn pyramid(&mut self, rows: u32, [left, floor]: [f64; 2], size: f32) -> BodyId {
        let places = (0..rows).flat_map(|row| (0..rows - row).map(move |k| (f64::from(row), f64::from(k))));
        let mut top = None;
        for (row, k) in places {
            let (x, y) = (left + f64::from(size) * (0.5 * (row + 1.0) + k), floor + f64::from(size) * (row + 0.5));
            top = Some(self.add(body(x, y, Shape::rectangle(size, size))));
        }
        top.unwrap()
    }
}

/// A `Begin` or an `End`, without its shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    Begin(InteractionKind),
    End(InteractionKind),
}

/// An interaction that began and ended.
pub fn visit(kind: InteractionKind) -> [Touch; 2] {
    [Touch::Begin(kind), Touch::End(kind)]
}

/// The `Begin` and `End` events between two bodies.
pub fn touches(events: &[Event], a: BodyId, b: BodyId) -> Vec<Touch> {
    let touch = |event: &Event| match event {
        Event::Begin(pair) if pair.other(a) == Some(b) => Some(Touch::Begin(pair.kind)),
        Event::End(pair) if pair.other(a) == Some(b) => Some(Touch::End(pair.kind)),
        _ => None,
    };
    events.iter().filter_map(touch).collect()
}
