//! The deepest overlap of two shapes that should have collided.

use crate::scene::{BodyType, Geometry, Pose, Scene, Shape};
use std::collections::BTreeSet;

/// The side of the grid's cells, in metres: a few shapes across.
const CELL: f64 = 2.0;

type Vector = [f64; 2];

/// A shape in the world: all that is within `radius` of the convex hull of `core`.
struct Solid<'a> {
    body: usize,
    shape: &'a Shape,
    core: Vec<Vector>,
    radius: f64,
}

pub fn deepest(scene: &Scene, poses: &[Pose]) -> f64 {
    let mut solids = Vec::new();
    for (index, body) in scene.bodies.iter().enumerate() {
        solids.extend(body.shapes.iter().map(|shape| Solid::new(index, shape, &poses[index])));
    }
    let jointed: BTreeSet<_> = scene.joints.iter().flat_map(|joint| [[joint.a, joint.b], [joint.b, joint.a]]).collect();
    let collide = |a: &Solid, b: &Solid| {
        a.body != b.body
            && a.shape.group & b.shape.mask != 0
            && b.shape.group & a.shape.mask != 0
            && [a, b].iter().any(|solid| scene.bodies[solid.body].r#type == BodyType::Dynamic)
            && !jointed.contains(&[a.body, b.body])
    };
    let mut grid: Vec<_> = solids.iter().flat_map(|solid| solid.cells().map(move |cell| (cell, solid))).collect();
    grid.sort_unstable_by_key(|&(cell, _)| cell);
    let mut deepest = 0.0;
    for cell in grid.chunk_by(|a, b| a.0 == b.0) {
        for (place, &(_, a)) in cell.iter().enumerate() {
            for &(_, b) in cell[..place].iter().filter(|(_, b)| collide(a, b)) {
                deepest = depth_beyond(deepest, a, b).unwrap_or(deepest);
            }
        }
    }
    deepest
}

/// The shortest move that parts two solids, if it is longer than `floor`.
///
/// That move is along the normal of an edge, or along a line between two corners. Any other axis gives a longer one.
fn depth_beyond(floor: f64, a: &Solid, b: &Solid) -> Option<f64> {
    let between_corners = a.core.iter().flat_map(|p| b.core.iter().map(move |q| [q[0] - p[0], q[1] - p[1]]));
    // The first two part most pairs early, and are the only ones that concentric circles have.
    let mut axes = [[1.0, 0.0], [0.0, 1.0]].into_iter().chain(a.normals()).chain(b.normals()).chain(between_corners);
    axes.try_fold(f64::INFINITY, |shortest, [x, y]| {
        let length = libm::hypot(x, y);
        if length == 0.0 {
            return Some(shortest);
        }
        let [[a_low, a_high], [b_low, b_high]] = [a, b].map(|solid| solid.extent([x / length, y / length]));
        let depth = libm::fmin(a_high - b_low, b_high - a_low);
        (depth > floor).then(|| libm::fmin(shortest, depth))
    })
}

impl<'a> Solid<'a> {
    fn new(body: usize, shape: &'a Shape, pose: &Pose) -> Self {
        let (core, radius) = match shape.geometry {
            Geometry::Box { half: [x, y] } => (vec![[-x, -y], [x, -y], [x, y], [-x, y]], 0.0),
            Geometry::Circle { radius } => (vec![[0.0; 2]], radius),
            Geometry::Capsule { ends, radius } => (ends.to_vec(), radius),
            Geometry::Segment { ends } => (ends.to_vec(), 0.0),
            Geometry::Convex { ref corners } => (corners.clone(), 0.0),
        };
        let core = core.into_iter().map(|point| pose.world_point(shape.place(point))).collect();
        Self { body, shape, core, radius: radius.into() }
    }

    /// The ends of the solid's shadow on a unit axis.
    fn extent(&self, [x, y]: Vector) -> [f64; 2] {
        let shadows = self.core.iter().map(|point| point[0] * x + point[1] * y);
        let low = shadows.clone().fold(f64::INFINITY, libm::fmin);
        [low - self.radius, shadows.fold(f64::NEG_INFINITY, libm::fmax) + self.radius]
    }

    fn normals(&self) -> impl Iterator<Item = Vector> {
        self.core.iter().zip(self.core.iter().cycle().skip(1)).map(|(p, q)| [q[1] - p[1], p[0] - q[0]])
    }

    fn cells(&self) -> impl Iterator<Item = [i32; 2]> {
        let span = |axis| self.extent(axis).map(|end| (end / CELL).floor() as i32);
        let ([left, right], [bottom, top]) = (span([1.0, 0.0]), span([0.0, 1.0]));
        (left..=right).flat_map(move |x| (bottom..=top).map(move |y| [x, y]))
    }
}
