//! Changing a body.

use crate::builders::BodyOptions;
use crate::error::{Error, Result, check};
use crate::state::{State, Status};
use crate::{Body, BodyId, BodyRef, BodyType, Point};
use glam::{DVec2, Vec2};
use skerry2d_solver::{BodyProps, BodyState};

/// A body in a world, to change. A change wakes the body, and whatever else it concerns.
///
/// Forces and impulses act on enabled dynamic bodies only, and the others ignore them.
///
/// # Errors
/// A method that returns a `Result` refuses a number that is not finite or out of its range, and a stale id.
pub struct BodyMut<'a> {
    pub(super) state: &'a mut State,
    pub(super) index: u32,
}

impl BodyMut<'_> {
    /// The body's id.
    pub fn id(&self) -> BodyId {
        self.state.bodies.id(self.index)
    }

    /// The body, to read.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef::new(self.state, self.index)
    }

    /// Teleports the body's origin. Nothing on the way is hit.
    pub fn set_position(&mut self, position: impl Into<Point>) -> Result<()> {
        self.set_pose(position, self.get().precise_angle())
    }

    /// Turns the body about its origin at once, to an angle in radians.
    pub fn set_angle(&mut self, radians: impl Into<f64>) -> Result<()> {
        self.set_pose(self.get().precise_position(), radians)
    }

    /// Teleports the body's origin, and sets its angle in radians.
    pub fn set_pose(&mut self, position: impl Into<Point>, radians: impl Into<f64>) -> Result<()> {
        let body = self.index;
        let position = position.into().0;
        let angle = radians.into();
        check::point("position", position)?;
        check::finite("angle", angle)?;
        self.state.edit_body(body, |state| {
            state.follow_wrapped_angle(body, angle - state.bodies.states[body as usize].angle);
            // A character that only turns, as on a planet, keeps its ground.
            if position != state.bodies.origin(body) {
                state.reset_character(body);
            }
            state.bodies.place(body, position, angle);
            state.follow_teleport(body);
        });
        Ok(())
    }

    /// Has a kinematic body reach a pose in the next step, which must last `dt` seconds, and stop there. On the way it
    /// carries and pushes what it touches, which a teleport would not. It turns the shorter way round, so the angle
    /// may wrap. Setting a velocity takes the target away.
    ///
    /// # Errors
    /// Also if the body is not kinematic, or `dt` is not from 1e-6 to 10.
    pub fn set_target_pose(&mut self, position: impl Into<Point>, radians: impl Into<f64>, dt: f32) -> Result<()> {
        let position = position.into().0;
        let angle = radians.into();
        check::point("position", position)?;
        check::finite("angle", angle)?;
        check::time_step("the time step", dt)?;
        if self.options().kind != BodyType::Kinematic {
            return Err(Error::NotApplicable("only a kinematic body takes a target pose"));
        }
        // A kinematic body's centre of mass is its origin.
        let shift = position - self.motion().center;
        let turn = libm::remainder(angle - self.motion().angle, std::f64::consts::TAU);
        self.set_motion((shift / f64::from(dt)).as_vec2(), (turn / f64::from(dt)) as f32)?;
        self.state.arriving.insert(self.index);
        Ok(())
    }

    /// Sets the velocity of the centre of mass, in units a second. A static body ignores it.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        self.set_motion(velocity.into(), self.motion().angular_velocity)
    }

    /// Sets the angular velocity, in radians a second. A static body ignores it.
    pub fn set_angular_velocity(&mut self, radians_per_second: f32) -> Result<()> {
        self.set_motion(self.motion().velocity, radians_per_second)
    }

    /// Pushes on the centre of mass throughout the next step, in kilograms times units a second squared.
    pub fn apply_force(&mut self, force: impl Into<Vec2>) -> Result<()> {
        self.add_load(force.into(), 0.0)
    }

    /// As [`apply_force`](Self::apply_force), but it neither wakes the body nor keeps it from falling asleep. It is for
    /// forces that never end, such as a planet's gravity.
    pub fn apply_force_without_waking(&mut self, force: impl Into<Vec2>) -> Result<()> {
        self.add_quiet_load(force.into(), 0.0).map(drop)
    }

    /// As [`apply_force`](Self::apply_force), at a point in the world.
    pub fn apply_force_at(&mut self, force: impl Into<Vec2>, point: impl Into<Point>) -> Result<()> {
        let force = force.into();
        self.add_load(force, self.arm(point.into().0)?.perp_dot(force))
    }

    /// Twists the body counter-clockwise throughout the next step, in units times the unit of force.
    pub fn apply_torque(&mut self, torque: f32) -> Result<()> {
        self.add_load(Vec2::ZERO, torque)
    }

    /// Changes the body's momentum at once, in kilograms times units a second.
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec2>) -> Result<()> {
        self.add_impulse(impulse.into(), 0.0)
    }

    /// As [`apply_impulse`](Self::apply_impulse), at a point in the world.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec2>, point: impl Into<Point>) -> Result<()> {
        let impulse = impulse.into();
        self.add_impulse(impulse, self.arm(point.into().0)?.perp_dot(impulse))
    }

    /// Changes the body's angular momentum at once, in kilograms times units squared a second.
    pub fn apply_angular_impulse(&mut self, impulse: f32) -> Result<()> {
        self.add_impulse(Vec2::ZERO, impulse)
    }

    /// Wakes the body's island.
    pub fn wake(&mut self) {
        self.state.wake(self.index);
    }

    /// Puts the body's island to sleep at once, which stops its bodies wherever they are. The island is what the contacts
    /// of the last step and the joints link it to. A body that is not dynamic, or is disabled, ignores it.
    ///
    /// # Errors
    /// [`Error::NotApplicable`] if the world or a body of the island may not sleep, or a moving kinematic body touches the
    /// island or is jointed to it.
    pub fn sleep(&mut self) -> Result<()> {
        if self.state.bodies.status(self.index) == Status::Awake { self.state.force_sleep(self.index) } else { Ok(()) }
    }

    /// See [`Body::bullet`](crate::Body::bullet). This alone wakes nothing.
    pub fn set_bullet(&mut self, bullet: bool) {
        self.state.bodies.edit_options(self.index, |options| options.bullet = bullet);
        self.state.bodies.summaries[self.index as usize].bullet = bullet;
    }

    /// Sets your own number. This alone wakes nothing.
    pub fn set_user_data(&mut self, data: u64) {
        self.state.bodies.user_data.set(self.index, data);
    }

    fn motion(&self) -> &BodyState {
        &self.state.bodies.states[self.index as usize]
    }

    fn feels_forces(&self) -> bool {
        matches!(self.state.bodies.status(self.index), Status::Awake | Status::Asleep)
    }

    fn arm(&self, point: DVec2) -> Result<Vec2> {
        check::point("point", point).map(|()| (point - self.motion().center).as_vec2())
    }

    pub(super) fn props(&self) -> &BodyProps {
        self.get().props()
    }

    pub(super) fn set_props(&mut self, props: BodyProps) -> Result<()> {
        Body { props, ..Body::fixed() }.check().map(|()| self.replace_props(props))
    }

    pub(super) fn replace_props(&mut self, props: BodyProps) {
        self.state.bodies.props[self.index as usize] = props;
        self.wake();
    }

    pub(super) fn options(&self) -> &BodyOptions {
        self.get().options()
    }

    pub(super) fn set_options(&mut self, options: BodyOptions) -> Result<()> {
        options.check()?;
        self.state.groups.check_group(options.group)?;
        self.state.groups.check_compound(options.compound)?;
        self.replace_options(options);
        Ok(())
    }

    pub(super) fn replace_options(&mut self, options: BodyOptions) {
        let body = self.index;
        if options != *self.options() {
            self.state.edit_body(body, |state| state.bodies.edit_options(body, |own| *own = options));
        }
    }

    pub(crate) fn set_motion(&mut self, velocity: Vec2, angular_velocity: f32) -> Result<()> {
        check::vector("velocity", velocity)?;
        check::finite("angular_velocity", angular_velocity)?;
        let state = &mut self.state.bodies.states[self.index as usize];
        state.velocity = velocity;
        state.angular_velocity = angular_velocity;
        self.state.arriving.remove(self.index);
        self.state.bodies.enforce_locks(self.index);
        self.state.set_in_motion(self.index);
        Ok(())
    }

    fn add_impulse(&mut self, linear: Vec2, angular: f32) -> Result<()> {
        check::vector("impulse", linear)?;
        check::finite("angular impulse", angular)?;
        if !self.feels_forces() || (linear == Vec2::ZERO && angular == 0.0) {
            return Ok(());
        }
        let state = self.motion();
        self.set_motion(
            state.velocity + linear * state.inverse_mass,
            state.angular_velocity + angular * state.inverse_inertia,
        )
    }

    pub(super) fn add_load(&mut self, force: Vec2, torque: f32) -> Result<()> {
        if self.add_quiet_load(force, torque)? {
            self.wake();
        }
        Ok(())
    }

    /// Returns whether the load acts on the body.
    pub(super) fn add_quiet_load(&mut self, force: Vec2, torque: f32) -> Result<bool> {
        check::vector("force", self.get().force() + force)?;
        check::finite("torque", self.get().torque() + torque)?;
        let acts = self.feels_forces() && (force != Vec2::ZERO || torque != 0.0);
        if acts {
            self.state.add_load(self.index, force, torque);
        }
        Ok(acts)
    }
}
