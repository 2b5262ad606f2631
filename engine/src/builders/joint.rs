//! The description of a joint.

use crate::error::{Error, Result, check};
use crate::ids::{BodyId, CompoundId};
use crate::point::Point;
use glam::{DVec2, Vec2};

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchoring {
    /// From each body's origin. A joint in a world always has these.
    Local([Vec2; 2]),
    World(DVec2),
}

/// A joint to be added with [`World::add_joint`](crate::World::add_joint).
///
/// Most kinds have one *coordinate*, an angle in radians or a length in world units, on which
/// [`limits`](Self::limits), [`motor`](Self::motor) and [`spring`](Self::spring) act. Angles count from the pose in
/// which the joint was added. The anchors are the bodies' origins unless set. Forces are in kilograms times units a
/// second squared, which are newtons in a world of metres. Everything is checked when the joint is added.
///
/// ```
/// # use skerry2d::prelude::*;
/// # let mut world = World::new(Settings::default())?;
/// # let (frame, door) = (world.add_body(Body::fixed())?, world.add_body(Body::dynamic())?);
/// world.add_joint(Joint::revolute(frame, door).at([0.0, 1.0]).limits(0.0, 1.5).spring(1.0, 0.7))?;
/// # Ok::<(), skerry2d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    pub(crate) kind: JointKind,
    /// A target joint or an axis lock has its one body twice.
    pub(crate) bodies: [BodyId; 2],
    pub(crate) anchors: Anchoring,
    /// The rail of a prismatic or wheel joint, the velocity of a motor joint, or the axis that is locked.
    pub(crate) vector: Vec2,
    /// A pulley's wheels, or a target joint's target twice.
    pub(crate) points: [DVec2; 2],
    pub(crate) ratio: f32,
    pub(crate) limits: Option<[f32; 2]>,
    /// Speed and highest force.
    pub(crate) motor: Option<[f32; 2]>,
    /// Hertz and damping ratio.
    pub(crate) spring: Option<[f32; 2]>,
    /// Set when the joint is added, if not before.
    pub(crate) rest: Option<f32>,
    /// Set when the joint is added, if not before.
    pub(crate) reference_angle: Option<f64>,
    pub(crate) max_force: Option<f32>,
    /// The force, torque and error at which the joint breaks.
    pub(crate) breaks: [Option<f32>; 3],
    pub(crate) interact: bool,
    pub(crate) enabled: bool,
    pub(crate) compound: Option<CompoundId>,
    pub(crate) user_data: u64,
}

impl Joint {
    pub(crate) fn new(kind: JointKind, a: BodyId, b: BodyId) -> Self {
        Self {
            kind,
            bodies: [a, b],
            anchors: Anchoring::Local([Vec2::ZERO; 2]),
            vector: Vec2::ZERO,
            points: [DVec2::ZERO; 2],
            ratio: 1.0,
            limits: None,
            motor: None,
            spring: None,
            rest: None,
            reference_angle: None,
            max_force: None,
            breaks: [None; 3],
            interact: false,
            enabled: true,
            compound: None,
            user_data: 0,
        }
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

    /// Puts both anchors at one point in the world, as the bodies stand when the joint is added.
    pub fn at(mut self, point: impl Into<Point>) -> Self {
        self.anchors = Anchoring::World(point.into().0);
        self
    }

    /// Sets each anchor in its body's frame, from its origin. A target joint uses the second.
    pub fn anchors(mut self, a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        self.anchors = Anchoring::Local([a.into(), b.into()]);
        self
    }

    /// Keeps the coordinate from `low` to `high`.
    pub fn limits(mut self, low: f32, high: f32) -> Self {
        self.limits = Some([low, high]);
        self
    }

    /// Drives the coordinate at `speed` a second, with at most `max_force`, which for an angle is a torque. At zero
    /// speed it is friction.
    pub fn motor(mut self, speed: f32, max_force: f32) -> Self {
        self.motor = Some([speed, max_force]);
        self
    }

    /// Pulls the coordinate toward its [`rest`](Self::rest) value. `hertz` is the frequency at which the two bodies
    /// would swing on this spring alone, and a `damping_ratio` of 1 just stops them overshooting.
    pub fn spring(mut self, hertz: f32, damping_ratio: f32) -> Self {
        self.spring = Some([hertz, damping_ratio]);
        self
    }

    /// The coordinate at which the spring rests. By default the starting length of a distance or pulley joint, the
    /// starting place of an axis lock, and otherwise zero.
    pub fn rest(mut self, value: f32) -> Self {
        self.rest = Some(value);
        self
    }

    /// The angle of `b` against `a` that counts as zero, in radians, in place of the starting pose's.
    pub fn reference_angle(mut self, radians: impl Into<f64>) -> Self {
        self.reference_angle = Some(radians.into());
        self
    }

    /// The highest force of a target joint or a linear motor, in kilograms times units a second squared.
    pub fn max_force(mut self, force: f32) -> Self {
        self.max_force = Some(force);
        self
    }

    /// Breaks the joint when its mean force over a step is above this, in kilograms times units a second squared.
    pub fn break_force(mut self, force: f32) -> Self {
        self.breaks[0] = Some(force);
        self
    }

    /// Breaks the joint when its mean torque over a step is above this, in units times the unit of force.
    pub fn break_torque(mut self, torque: f32) -> Self {
        self.breaks[1] = Some(torque);
        self
    }

    /// Breaks the joint when its [`error`](crate::JointRef::error) is above this, in units or radians.
    pub fn break_error(mut self, error: f32) -> Self {
        self.breaks[2] = Some(error);
        self
    }

    /// Whether the two bodies may still interact. If not, that holds even while the joint is disabled. Default `false`.
    pub fn interact(mut self, interact: bool) -> Self {
        self.interact = interact;
        self
    }

    /// Whether the joint acts. Default `true`.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self
    }

    /// The compound that owns the joint.
    pub fn compound(mut self, compound: CompoundId) -> Self {
        self.compound = Some(compound);
        self
    }

    /// A number of your own. Default 0.
    pub fn user_data(mut self, data: u64) -> Self {
        self.user_data = data;
        self
    }

    /// Checks everything but the ids.
    pub(crate) fn check(&self) -> Result<()> {
        self.check_kind()?;
        match self.anchors {
            Anchoring::Local([a, b]) => check::vector("anchor", a).and(check::vector("anchor", b))?,
            Anchoring::World(point) => check::point("anchor", point)?,
        }
        if let Some([low, high]) = self.limits {
            check::finite("lower limit", low).and(check::finite("upper limit", high))?;
            check::that(low <= high, "lower limit", low, "at most the upper limit")?;
        }
        if let Some([speed, max_force]) = self.motor {
            check::finite("motor speed", speed).and(check::non_negative("motor max_force", max_force))?;
        }
        if let Some([hertz, damping_ratio]) = self.spring {
            check::that(hertz > 0.0 && hertz <= 1e6, "spring hertz", hertz, "above zero and at most 1e6")?;
            check::that((0.0..=1e6).contains(&damping_ratio), "damping_ratio", damping_ratio, "from 0 to 1e6")?;
        }
        check::finite("rest", self.rest.unwrap_or_default())?;
        check::finite("reference_angle", self.reference_angle.unwrap_or_default())?;
        check::non_negative("max_force", self.max_force.unwrap_or_default())?;
        self.breaks.iter().flatten().try_for_each(|&limit| check::non_negative("breaking limit", limit))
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
