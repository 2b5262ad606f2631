//! The description of a joint.

use super::Joint;
use crate::error::{Error, Result, check};
use crate::ids::BodyId;
use crate::point::Point;
use glam::Vec2;

/// The kinds of joint. Each is described at its constructor on [`Joint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// A hinge.
    Revolute,
    /// A slider.
    Prismatic,
    /// A rod, rope or spring.
    Distance,
    /// Glue.
    Weld,
    /// An axle on a suspension.
    Wheel,
    /// A ratio between two angles.
    Gear,
    /// A rope over two wheels.
    Pulley,
    /// A drive for the relative velocity.
    LinearMotor,
    /// A spring to a point in the world.
    Target,
    /// A body that cannot move along one axis of the world.
    AxisLock,
}

impl JointKind {
    /// Whether it ties one body to the world.
    pub(crate) fn has_one_body(self) -> bool {
        matches!(self, Self::Target | Self::AxisLock)
    }
}

impl Joint {
    pub(crate) fn new(kind: JointKind, a: BodyId, b: BodyId) -> Self {
        Self { kind, bodies: [a, b], ..Self::DEFAULT }
    }

    /// A hinge that holds the anchors together. Its coordinate is the angle of `b` against `a`.
    pub fn revolute(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Revolute, a, b)
    }

    /// A slider along `axis`, in the frame of `a`, that does not turn. Its coordinate is how far the second anchor is
    /// along the axis from the first.
    pub fn prismatic(a: BodyId, b: BodyId, axis: impl Into<Vec2>) -> Self {
        Self { vector: axis.into(), ..Self::new(JointKind::Prismatic, a, b) }
    }

    /// A joint whose coordinate is the distance between the anchors. With nothing else set it is a rod of the
    /// starting length. `limits(0.0, length)` makes a rope, and [`spring`](Self::spring) a spring.
    pub fn distance(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Distance, a, b)
    }

    /// Holds the anchors together and keeps the angle. A [`spring`](Self::spring) makes both give.
    pub fn weld(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Weld, a, b)
    }

    /// Lets `wheel` turn, and slide along `axis` in the frame of `chassis`. The limits and the spring, by default
    /// 4 Hz with a damping ratio of 0.7, act on the slide. The motor turns the wheel.
    pub fn wheel(chassis: BodyId, wheel: BodyId, axis: impl Into<Vec2>) -> Self {
        Self { vector: axis.into(), ..Self::new(JointKind::Wheel, chassis, wheel) }.spring(4.0, 0.7)
    }

    /// A joint whose coordinate is `ratio * angle of b - angle of a`. With nothing else set it stays zero, so `a`
    /// turns `ratio` times as far as `b`. Meshing teeth have a negative ratio.
    pub fn gear(a: BodyId, b: BodyId, ratio: f32) -> Self {
        Self { ratio, ..Self::new(JointKind::Gear, a, b) }
    }

    /// A rope from each anchor to a wheel that is fixed in the world. Its coordinate is the first length plus `ratio`
    /// times the second. With nothing else set it may go slack, but not grow.
    pub fn pulley(a: BodyId, b: BodyId, wheels: [impl Into<Point>; 2], ratio: f32) -> Self {
        Self { points: wheels.map(|wheel| wheel.into().0), ratio, ..Self::new(JointKind::Pulley, a, b) }
    }

    /// Drives the second anchor at `velocity`, in units a second in the frame of `a`, with at most `max_force`.
    /// [`motor`](Self::motor) drives the angle, and a [`spring`](Self::spring) pulls the anchors and the angle together.
    /// At zero velocity it is top-down friction.
    pub fn linear_motor(a: BodyId, b: BodyId, velocity: impl Into<Vec2>, max_force: f32) -> Self {
        Self { vector: velocity.into(), ..Self::new(JointKind::LinearMotor, a, b) }.max_force(max_force)
    }

    /// Grabs `body` at `point` in the world, for dragging with [`JointMut::set_target`](crate::JointMut::set_target).
    /// Its spring is 5 Hz with a damping ratio of 0.7 by default.
    pub fn target(body: BodyId, point: impl Into<Point>) -> Self {
        let point = point.into().0;
        Self { points: [point; 2], ..Self::new(JointKind::Target, body, body) }.at(point).spring(5.0, 0.7)
    }

    /// Keeps the centre of mass of `body` from moving along `axis`, in the world: `[1.0, 0.0]` locks x. The body still
    /// turns, and moves across the axis. Its coordinate is the centre's place along the axis, and it is held at its
    /// [`rest`](Self::rest) value, which is where the body starts or was last teleported to. Anchors play no part.
    pub fn axis_lock(body: BodyId, axis: impl Into<Vec2>) -> Self {
        Self { vector: axis.into(), ..Self::new(JointKind::AxisLock, body, body) }
    }

    /// Checks everything but the ids.
    pub(crate) fn check(&self) -> Result<()> {
        self.check_kind().and(self.check_options())
    }

    fn check_kind(&self) -> Result<()> {
        use JointKind::*;
        let refuse_if = |wrong: bool, cause| if wrong { Err(Error::NotApplicable(cause)) } else { Ok(()) };
        if !self.kind.has_one_body() && self.bodies[0] == self.bodies[1] {
            return Err(Error::JointToSelf(self.bodies[0]));
        }
        refuse_if(
            self.limits.is_some() && matches!(self.kind, Weld | LinearMotor | Target),
            "weld, motor and target joints have no limits",
        )?;
        refuse_if(self.motor.is_some() && matches!(self.kind, Weld | Target), "weld and target joints have no motor")?;
        refuse_if(
            self.max_force.is_some() && !matches!(self.kind, LinearMotor | Target),
            "only motor and target joints have a max_force",
        )?;
        refuse_if(
            self.kind == AxisLock && (self.limits.is_some() || self.motor.is_some() || self.spring.is_some()),
            "an axis lock has no limits, motor or spring",
        )?;
        refuse_if(self.spring.is_none() && self.kind == Target, "a target joint needs a spring")?;
        refuse_if(self.max_force.is_none() && self.kind == LinearMotor, "a motor joint needs a max_force")?;
        self.points
            .iter()
            .try_for_each(|&point| check::point(if self.kind == Target { "target" } else { "pulley wheel" }, point))?;
        match self.kind {
            Prismatic | Wheel | AxisLock => check::direction("axis", self.vector),
            LinearMotor => check::vector("motor velocity", self.vector),
            Gear => check::that(
                (1e-6..=1e6).contains(&self.ratio.abs()),
                "gear ratio",
                self.ratio,
                "from 1e-6 to 1e6 in size",
            ),
            Pulley | Distance => {
                check::that((1e-6..=1e6).contains(&self.ratio), "pulley ratio", self.ratio, "from 1e-6 to 1e6")?;
                check::non_negative("length", self.limits.unwrap_or_default()[0])
            }
            Revolute | Weld | Target => Ok(()),
        }
    }
}

pub(super) fn check_limits([low, high]: [f32; 2]) -> Result<()> {
    check::finite("lower limit", low).and(check::finite("upper limit", high))?;
    check::that(low <= high, "lower limit", low, "at most the upper limit")
}

pub(crate) fn check_motor([speed, max_force]: [f32; 2]) -> Result<()> {
    check::finite("motor speed", speed)?;
    check::non_negative("motor max_force", max_force)
}

pub(super) fn check_spring([hertz, damping_ratio]: [f32; 2]) -> Result<()> {
    check::that(hertz > 0.0 && hertz <= 1e6, "spring hertz", hertz, "above zero and at most 1e6")?;
    check::that((0.0..=1e6).contains(&damping_ratio), "damping_ratio", damping_ratio, "from 0 to 1e6")
}
