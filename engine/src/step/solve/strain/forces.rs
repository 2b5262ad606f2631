//! The forces on an island as a whole, and how calm it is.

use crate::state::State;
use glam::Vec2;
use skerry2d_solver::BodyState;
use skerry2d_solver::lanes::Float;

/// About this many of an island's bodies tell how calm it is.
const SAMPLES: usize = 64;
/// The share of the mass that presses on a body which that hands on. So a heavy load is forgotten some tens of bodies away.
const HANDED_ON: f32 = 0.9;

/// The force that a body's contacts and joints have put on it together. `share` of its inertia was its own.
#[inline]
pub(super) fn net_force(body: u32, after: &BodyState, share: f32, state: &State) -> f32 {
    let props = &state.bodies.props[body as usize];
    let acceleration = (after.velocity - state.bodies.states[body as usize].velocity) / (share * state.dt);
    let mass = after.inverse_mass.reciprocal_or_zero();
    ((acceleration - state.rules.gravity * props.gravity_scale) * mass - props.force).length()
}

/// The greatest force of a body's joints, as of the last step.
#[inline]
fn strongest_pull(body: u32, state: &State) -> f32 {
    let pulls = state.joints.of_body.edges(body).map(|joint| state.joints.report(joint).force.length());
    pulls.fold(0.0, Float::at_least)
}

/// The mass that would weigh as much as the forces that drive a body.
#[inline]
pub(super) fn driving_mass(body: u32, state: &State) -> f32 {
    let force = strongest_pull(body, state) + state.bodies.props[body as usize].force.abs().element_sum();
    if force > 0.0 { force / state.rules.usual_acceleration() } else { 0.0 }
}

/// How heavy a body seems to those that it presses on. It also hands on most of what presses on it in turn.
#[inline]
pub(super) fn heft(body: u32, state: &State) -> f32 {
    let contrast = state.bodies.needs[body as usize].contrast;
    let handed_on = (HANDED_ON * contrast * contrast).at_least(1.0);
    state.bodies.summaries[body as usize].mass * handed_on + driving_mass(body, state)
}

/// The sum of all that could press an island's bodies together: their weight and inertia, and the pull of their joints. A body
/// that has a boost of its own does not count.
pub(super) struct DrivingForce<'a> {
    /// Those that are not in the sum yet. Most questions are answered by the first few.
    rest: std::iter::Zip<std::slice::Iter<'a, u32>, std::slice::Iter<'a, BodyState>>,
    sum: f32,
}

impl<'a> DrivingForce<'a> {
    pub fn of(bodies: &'a [u32], solved: &'a [BodyState]) -> Self {
        Self { rest: bodies.iter().zip(solved), sum: 0.0 }
    }

    /// The sum, or `force` if that is less.
    pub fn at_most(&mut self, force: f32, state: &State) -> f32 {
        while self.sum < force
            && let Some((&body, after)) = self.rest.next()
        {
            let own = net_force(body, after, 1.0, state) + strongest_pull(body, state);
            self.sum += own.only(state.bodies.summaries[body as usize].boost == 0);
        }
        self.sum.at_most(force)
    }
}

/// The share of the bodies that are at rest among the others. One that moves at `speed` counts half.
pub(super) fn calm_share(bodies: &[BodyState], speed: f32) -> f32 {
    // An odd stride does not keep to one column of a grid.
    let velocities = bodies.iter().step_by((bodies.len() / SAMPLES) | 1).map(|body| body.velocity);
    let count = velocities.len() as f32;
    let mean = velocities.clone().sum::<Vec2>() / count;
    velocities.map(|velocity| speed * speed / (speed * speed + velocity.distance_squared(mean))).sum::<f32>() / count
}
