//! A body's records in the world.

use crate::lanes::{Record, Vec2Wide, rotation};
use glam::{DVec2, Vec2};

/// What a step changes about a body, with what the kernels need beside it, in one cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct BodyState {
    /// The centre of mass.
    pub center: DVec2,
    /// The cosine and sine of `angle`.
    pub rotation: Vec2,
    /// Zero unless a force can move the body.
    pub inverse_mass: f32,
    /// Zero unless a torque can turn the body.
    pub inverse_inertia: f32,
    /// The velocity of the centre of mass.
    pub velocity: Vec2,
    /// In radians a second, counter-clockwise.
    pub angular_velocity: f32,
    /// For how many seconds the body has been slow enough to sleep.
    pub quiet_time: f32,
    /// In radians, with whole turns kept.
    pub angle: f64,
    /// The distance from the centre of mass to the body's furthest point.
    pub radius: f32,
    /// The same for the shapes' cores, without their rounding: how far a turn of one radian can move the outline.
    pub core_radius: f32,
}

impl BodyState {
    /// An immovable body at the origin, which stands in for [`NONE`](crate::NONE).
    pub const WORLD: Self = Self {
        center: DVec2::ZERO,
        rotation: Vec2::X,
        inverse_mass: 0.0,
        inverse_inertia: 0.0,
        velocity: Vec2::ZERO,
        angular_velocity: 0.0,
        quiet_time: 0.0,
        angle: 0.0,
        radius: 0.0,
        core_radius: 0.0,
    };

    /// Sets the angle and its rotation.
    #[inline]
    pub fn set_angle(&mut self, angle: f64) {
        let Vec2Wide { x, y } = rotation(wrapped(angle) as f32);
        self.angle = angle;
        self.rotation = Vec2::new(x, y);
    }

    /// The rotation and the inverse masses.
    #[inline(always)]
    pub fn frame(&self) -> Record {
        [self.rotation.x, self.rotation.y, self.inverse_mass, self.inverse_inertia]
    }

    /// The velocities. The last field only fills the record, so that it is one load.
    #[inline(always)]
    pub(crate) fn motion(&self) -> Record {
        [self.velocity.x, self.velocity.y, self.angular_velocity, self.quiet_time]
    }

    /// Whether the body has any velocity.
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.velocity != Vec2::ZERO || self.angular_velocity != 0.0
    }
}

/// `angle` less its whole turns.
#[inline(always)]
pub(crate) fn wrapped(angle: f64) -> f64 {
    // Adding 1.5 * 2^52 pushes the fraction out of the mantissa, which rounds to the nearest integer.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let turns = angle * (1.0 / std::f64::consts::TAU) + ROUNDER - ROUNDER;
    angle - turns * std::f64::consts::TAU
}

/// What acts on a body in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct BodyProps {
    /// The applied force.
    pub force: Vec2,
    /// The applied torque.
    pub torque: f32,
    /// The multiple of gravity that the body feels.
    pub gravity_scale: f32,
    /// The rate at which velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which angular velocity decays, per second.
    pub angular_damping: f32,
    /// One if quiet time counts, zero if the body may not sleep.
    pub sleepiness: f32,
    /// The travel in one step above which the body might pass through something.
    pub safe_travel: f32,
}

/// How far a body went in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub struct Travel {
    /// The centre's displacement.
    pub shift: Vec2,
    /// The change of angle.
    pub turn: f32,
    /// A bound on how far the turn moved the outline.
    pub swing: f32,
}

impl Travel {
    /// A bound on how far any point of the outline went.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.shift.length() + self.swing
    }
}

impl BodyProps {
    #[inline(always)]
    pub(crate) fn load_record(&self) -> Record {
        [self.force.x, self.force.y, self.torque, self.gravity_scale]
    }

    #[inline(always)]
    pub(crate) fn damping_record(&self) -> Record {
        [self.linear_damping, self.angular_damping, self.sleepiness, self.safe_travel]
    }
}
