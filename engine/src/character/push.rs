//! What dynamic bodies feel of a character. To the solver it is immovable, so its mass counts only here.

use super::surroundings::Touch;
use super::tolerances::HEAVIEST_LOAD;
use super::walker::Walker;
use crate::error::check;
use crate::state::{Controller, State};
use glam::DVec2;
use skerry2d_solver::lanes::Float;

/// A character's run into a dynamic body.
pub(super) struct Shove {
    body: u32,
    /// From the body's centre of mass.
    arm: DVec2,
    /// The unit direction into the body.
    direction: DVec2,
}

impl Shove {
    /// The shove is as nearly in line with the centre of mass as the touch allows, so that a crate slides and does not tip.
    pub fn new(walker: &Walker, touch: &Touch) -> Self {
        let body = walker.obstacle(touch).body;
        let center = walker.around.state.bodies.states[body as usize].center - walker.around.origin;
        Self { body, arm: walker.shared_point(touch, center) - center, direction: -touch.normal }
    }

    /// Gives the body the impulse of a collision without bounce, with a character of this velocity and mass.
    ///
    /// An impulse `P` along `d` slows the character by `P / m`, and speeds the body's point up by `P K`, where
    /// `K = 1 / M + (r x d)² / I`. The two end at one speed if `P = approach / (1 / m + K)`.
    pub fn apply(&self, state: &mut State, velocity: DVec2, mass: f32) {
        let fastest = f64::from(state.rules.max_speed) * f64::from(state.rules.units_per_meter);
        let motion = &mut state.bodies.states[self.body as usize];
        let inverse_mass = f64::from(motion.inverse_mass);
        let inverse_inertia = f64::from(motion.inverse_inertia);
        let lever = self.arm.perp_dot(self.direction);
        let retreat = self.direction.dot(motion.velocity.into()) + lever * f64::from(motion.angular_velocity);
        let approach = (self.direction.dot(velocity) - retreat).clamp(0.0, fastest);
        let impulse = approach / (1.0 / f64::from(mass) + inverse_mass + lever * lever * inverse_inertia);
        let velocity = motion.velocity + (self.direction * (impulse * inverse_mass)).as_vec2();
        let spin = motion.angular_velocity + (impulse * lever * inverse_inertia) as f32;
        if impulse > 0.0 && velocity.is_finite() && spin.is_finite() {
            motion.velocity = velocity;
            motion.angular_velocity = spin;
            state.set_in_motion(self.body);
        }
    }
}

/// Puts a character's weight on dynamic ground for the next step. It wakes nothing, so that both can come to rest.
pub(super) fn weigh_on_ground(state: &mut State, own: &Controller) {
    let Some(ground) = own.ground else { return };
    let Ok(body) = state.bodies.index_of(ground.body) else { return };
    if !state.bodies.summaries[body as usize].yields {
        return;
    }
    let mass = own.options.mass.at_most(HEAVIEST_LOAD * state.moving_mass(body));
    let weight = state.rules.gravity * (mass * state.bodies.props[own.body as usize].gravity_scale);
    let torque = (ground.point - state.bodies.states[body as usize].center).as_vec2().perp_dot(weight);
    let pending = &state.bodies.props[body as usize];
    let is_in_range =
        check::vector("force", pending.force + weight).and(check::finite("torque", pending.torque + torque));
    if mass > 0.0 && is_in_range.is_ok() {
        state.add_load(body, weight, torque);
    }
}
