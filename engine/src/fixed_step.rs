//! Steps of one length under frames of any length, and poses between two steps.
//!
//! The world knows how far each body went in its last step, so nothing here keeps poses, and nothing can go stale.

use crate::BodyRef;
use crate::error::{Result, check};
use crate::geometry::rotation_of;
use glam::{DVec2, Vec2};

/// Turns the lengths of frames into a number of steps, and gives smooth poses to draw.
///
/// It reads no clock and holds no world: you give it each frame's time, and take the steps yourself.
///
/// ```
/// # use skerry2d::prelude::*;
/// # let mut world = World::new(Settings::default())?;
/// # let ball = world.add_body(Body::dynamic().shape(Shape::circle(0.5)))?;
/// let mut clock = FixedStep::new(1.0 / 60.0)?;
/// // Once a frame:
/// for _ in 0..clock.advance(0.025)? {
///     world.body_mut(ball)?.apply_force([1.0, 0.0])?;
///     world.step(clock.dt())?;
///     world.events().iter().for_each(|event| println!("{event:?}"));
/// }
/// println!("draw the ball at {}", clock.pose(world.body(ball)?).position());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct FixedStep {
    dt: f32,
    max_steps: u32,
    /// The seconds that no step has covered yet. Less than `dt`.
    remainder: f64,
}

impl FixedStep {
    /// For steps of `dt` seconds, such as 1/60.
    ///
    /// # Errors
    /// If `dt` is not from 1e-6 to 10.
    pub fn new(dt: f32) -> Result<Self> {
        check::time_step("the time step", dt).map(|()| Self { dt, max_steps: 4, remainder: 0.0 })
    }

    /// The most steps in one frame. Time beyond them is dropped, so a machine that cannot keep up shows slow motion
    /// and does not fall ever further behind. Default 4. With zero it takes no steps at all.
    pub fn max_steps(self, steps: u32) -> Self {
        Self { max_steps: steps, ..self }
    }

    /// Adds a frame's time in seconds, and gives the number of steps to take now. A negative time counts as zero: a
    /// browser's first frame is stamped a little before the moment at which it was asked for.
    ///
    /// # Errors
    /// If the time is not finite.
    pub fn advance(&mut self, seconds: impl Into<f64>) -> Result<u32> {
        let seconds = seconds.into();
        let dt = f64::from(self.dt);
        check::that(seconds.is_finite(), "the frame time", seconds, "finite")?;
        let total = self.remainder + if seconds > 0.0 { seconds } else { 0.0 };
        // 1/60 in double precision is a hair short of 1/60 in single, and must still make a step.
        self.remainder = Some(total % dt).filter(|left| dt - left > dt * f64::from(f32::EPSILON)).unwrap_or(0.0);
        Ok((((total - self.remainder) / dt).round() as u32).min(self.max_steps))
    }

    /// The length of a step, in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The time left over, as a part of a step from 0 to 1. Use it to blend state of your own.
    pub fn fraction(&self) -> f32 {
        (self.remainder / f64::from(self.dt)) as f32
    }

    /// Where to draw a body: [`fraction`](Self::fraction) of the way through the world's last step, which is one
    /// step behind the frames' time. The centre of mass moves straight, and the angle evenly.
    ///
    /// A body that sleeps, or that was added or teleported after that step, is given where it is now.
    pub fn pose(&self, body: BodyRef<'_>) -> Pose {
        Pose::within_step(body, self.fraction())
    }
}

/// A body's position and angle, for drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    position: DVec2,
    angle: f64,
    rotation: Vec2,
}

impl Pose {
    pub(crate) fn within_step(body: BodyRef, fraction: f32) -> Self {
        let (shift, turn) = body.last_move();
        let back = f64::from(1.0 - fraction);
        let turn = f64::from(turn);
        let mut pose =
            Self { position: body.precise_position(), angle: body.precise_angle(), rotation: body.rotation() };
        if back * turn != 0.0 {
            pose.angle -= back * turn;
            pose.rotation = rotation_of(pose.angle);
            pose.position = body.center_of_mass() - pose.rotation.rotate(body.mass_properties().center).as_dvec2();
        }
        pose.position -= back * shift.as_dvec2();
        pose
    }

    /// The position of the body's origin, rounded to single precision.
    pub fn position(&self) -> Vec2 {
        self.position.as_vec2()
    }

    /// The position of the body's origin.
    pub fn precise_position(&self) -> DVec2 {
        self.position
    }

    /// The angle in radians, counter-clockwise, with whole turns kept, rounded to single precision.
    pub fn angle(&self) -> f32 {
        self.angle as f32
    }

    /// The angle in radians, counter-clockwise, with whole turns kept.
    pub fn precise_angle(&self) -> f64 {
        self.angle
    }

    /// The cosine and sine of the angle, for [`Vec2::rotate`].
    pub fn rotation(&self) -> Vec2 {
        self.rotation
    }

    pub(crate) fn place(&self, local: DVec2) -> DVec2 {
        self.position + self.rotation.as_dvec2().rotate(local)
    }
}
