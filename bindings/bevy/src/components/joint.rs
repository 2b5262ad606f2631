//! Joints.

use super::{JointOptions, SpawnOrder, Watched, to_engine};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use skerry2d::BodyId;

/// Links two bodies. It may be on any entity, and is removed from that when it breaks or a body is despawned.
///
/// Anchors are in units from each body's origin, whatever its scale. Once the joint is in the world, the anchors, the
/// rest value and the reference angle that follow from the bodies' poses are written into its options.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_skerry2d::prelude::*;
/// # fn hang(mut commands: Commands, frame: Entity, door: Entity) {
/// commands.spawn(Joint::revolute(frame, door).at(Vec2::new(0.0, 1.0)).limits(0.0, 1.5));
/// # }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[require(Watched, SpawnOrder)]
pub struct Joint {
    /// The entities of the bodies. A target joint or an axis lock has its one body twice.
    #[entities]
    pub bodies: [Entity; 2],
    /// What it holds.
    pub kind: JointKind,
    /// Its anchors, limits, motor, spring and the rest.
    pub options: JointOptions,
}

/// The kinds of [`Joint`]. Each is described at its constructor.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are the constructors, and the fields are their parameters")]
pub enum JointKind {
    Revolute,
    Prismatic { axis: Vec2 },
    Distance,
    Weld,
    Wheel { axis: Vec2 },
    Gear { ratio: f32 },
    Pulley { wheels: [Vec2; 2], ratio: f32 },
    LinearMotor { velocity: Vec2 },
    Target { point: Vec2 },
    AxisLock { axis: Vec2 },
}

impl Joint {
    fn new(kind: JointKind, a: Entity, b: Entity) -> Self {
        Self { bodies: [a, b], kind, options: JointOptions::default() }
    }

    /// A hinge that holds the anchors together. Its coordinate is the angle of `b` against `a`.
    pub fn revolute(a: Entity, b: Entity) -> Self {
        Self::new(JointKind::Revolute, a, b)
    }

    /// A slider along `axis`, in the frame of `a`. Its coordinate is how far it has slid.
    pub fn prismatic(a: Entity, b: Entity, axis: Vec2) -> Self {
        Self::new(JointKind::Prismatic { axis }, a, b)
    }

    /// A rod of the starting length. `limits(0.0, length)` makes it a rope, and [`spring`](Self::spring) a spring.
    pub fn distance(a: Entity, b: Entity) -> Self {
        Self::new(JointKind::Distance, a, b)
    }

    /// Holds the anchors together and keeps the angle.
    pub fn weld(a: Entity, b: Entity) -> Self {
        Self::new(JointKind::Weld, a, b)
    }

    /// Lets `wheel` turn, and slide on a spring along `axis` in the frame of `chassis`. The motor turns the wheel.
    pub fn wheel(chassis: Entity, wheel: Entity, axis: Vec2) -> Self {
        Self::new(JointKind::Wheel { axis }, chassis, wheel)
    }

    /// Makes `a` turn `ratio` times as far as `b`. Meshing teeth have a negative ratio.
    pub fn gear(a: Entity, b: Entity, ratio: f32) -> Self {
        Self::new(JointKind::Gear { ratio }, a, b)
    }

    /// A rope from each anchor to a wheel in the world. The first length plus `ratio` times the second cannot grow.
    pub fn pulley(a: Entity, b: Entity, wheels: [Vec2; 2], ratio: f32) -> Self {
        Self::new(JointKind::Pulley { wheels, ratio }, a, b)
    }

    /// Drives the second anchor at `velocity`, in units a second in the frame of `a`, with at most `max_force`.
    pub fn linear_motor(a: Entity, b: Entity, velocity: Vec2, max_force: f32) -> Self {
        Self::new(JointKind::LinearMotor { velocity }, a, b).max_force(max_force)
    }

    /// Grabs `body` at `point` in the world. To drag it, change the point in [`JointKind::Target`].
    pub fn target(body: Entity, point: Vec2) -> Self {
        Self::new(JointKind::Target { point }, body, body).at(point)
    }

    /// Keeps the centre of mass of `body` from moving along `axis`, in the world: `Vec2::X` locks x.
    pub fn axis_lock(body: Entity, axis: Vec2) -> Self {
        Self::new(JointKind::AxisLock { axis }, body, body)
    }

    pub(crate) fn to_engine(self, [a, b]: [BodyId; 2]) -> skerry2d::Joint {
        use skerry2d::Joint;
        self.options.describe(match self.kind {
            JointKind::Revolute => Joint::revolute(a, b),
            JointKind::Prismatic { axis } => Joint::prismatic(a, b, to_engine(axis)),
            JointKind::Distance => Joint::distance(a, b),
            JointKind::Weld => Joint::weld(a, b),
            JointKind::Wheel { axis } => Joint::wheel(a, b, to_engine(axis)),
            JointKind::Gear { ratio } => Joint::gear(a, b, ratio),
            JointKind::Pulley { wheels, ratio } => Joint::pulley(a, b, wheels.map(to_engine), ratio),
            JointKind::LinearMotor { velocity } => Joint::linear_motor(a, b, to_engine(velocity), 0.0),
            JointKind::Target { point } => Joint::target(b, to_engine(point)),
            JointKind::AxisLock { axis } => Joint::axis_lock(b, to_engine(axis)),
        })
    }
}
