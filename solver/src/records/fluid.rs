//! The records of a shape's overlap with a fluid.

use glam::{Vec2, Vec3};

/// A shape's overlap with a fluid at the start of a step. Offsets are from the immersed body's centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Immersion {
    /// Whether the edge's second body holds the fluid.
    pub flipped: bool,
    /// The overlap's area.
    pub area: f32,
    /// The overlap's centroid.
    pub centroid: Vec2,
    /// The most that the area can grow to.
    pub full_area: f32,
    /// How the area and its first moment, as `(area, x, y)`, change as the immersed body moves along x, moves
    /// along y, and turns, relative to the fluid. The moment is taken in a frame that moves with the body.
    pub derivatives: [Vec3; 3],
    /// The buoyant force on each unit of area.
    pub lift: Vec2,
    /// The drag force at unit speed.
    pub linear_drag: f32,
    /// The drag torque at unit angular speed.
    pub angular_drag: f32,
}

/// A step's impulses on the immersed body, each as x, y and the moment about its centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FluidImpulses {
    /// From buoyancy.
    pub buoyancy: Vec3,
    /// From drag.
    pub drag: Vec3,
}
