//! The weight of a kinematic character on dynamic ground.
//!
//! The ground feels a force, and not a mass. The force must not depend on which of two planks happens to touch the foot, or each
//! would sink in turn for ever. So it acts under the character's middle.

use super::is_pebble;
use super::tolerances::{FASTEST_SINKING, HEAVIEST_LOAD};
use crate::error::check;
use crate::geometry::{Convex, impact};
use crate::state::{Controller, Ground, State, tags};
use glam::DVec2;
use skerry2d_broadphase::BoxCast;
use skerry2d_solver::lanes::Float;

/// Puts the weight on for the next step. It wakes nothing, so that both can come to rest.
pub(super) fn weigh_on_ground(state: &mut State, own: &Controller, part: u32) {
    let gravity = state.rules.gravity * state.bodies.props[own.body as usize].gravity_scale;
    let (Some(ground), Some(down)) = (own.ground, gravity.try_normalize()) else { return };
    let Some((body, point)) = bearer(state, part, &ground, down.into()) else { return };
    let motion = &state.bodies.states[body as usize];
    let lever = if is_pebble(state, body, part) { 0.0 } else { (point - motion.center).as_vec2().perp_dot(down) };
    let full = gravity.length() * own.options.mass.at_most(HEAVIEST_LOAD * state.moving_mass(body));

    // The ground does not have to speed the character up too, so one that gives way must be relieved of its weight. That damps
    // it, unless the relief overshoots: the weight fades over no less speed than it gives that point in a step.
    let response = motion.inverse_mass + lever * lever * motion.inverse_inertia;
    let fastest = (FASTEST_SINKING * state.rules.units_per_meter).at_least(full * response * state.dt);
    let descent = motion.velocity.dot(down) + lever * motion.angular_velocity;
    let weight = full * (1.0 - descent / fastest).at_least(0.0).at_most(1.0);
    let (force, torque) = (down * weight, lever * weight);
    let pending = &state.bodies.props[body as usize];
    let is_in_range =
        check::vector("force", pending.force + force).and(check::finite("torque", pending.torque + torque));
    if full > 0.0 && is_in_range.is_ok() {
        state.add_load(body, force, torque);
    }
}

/// The dynamic body that takes the weight, and a point of the line on which it does.
fn bearer(state: &State, part: u32, ground: &Ground, down: DVec2) -> Option<(u32, DVec2)> {
    let yields = |body: &u32| state.bodies.summaries[*body as usize].yields;
    let stood_on = state.bodies.index_of(ground.body).ok().filter(yields)?;
    let placed = state.placed(part);
    // A plumb that is too thick for the gap between two planks, and reaches a little under the feet.
    let radius = 0.5 * f64::from(placed.hull.inner_radius);
    let plumb = Convex { radius, ..Convex::of_point(DVec2::ZERO) };
    let drop = down * (Convex::new(&placed, placed.position).reach(down) + radius);
    let is_jointed = |body: u32| state.joints.of_body.len(body) > 0;
    let mut first: Option<(f64, u32)> = None;
    state.caches.broadphase.cast(
        &BoxCast::new(placed.position, drop, DVec2::splat(radius)),
        tags::DYNAMIC,
        |other, _| {
            let body = state.shapes.body(other);
            // A loose body under an arch of the foot does not bear it.
            let may_bear = body == stood_on || (is_jointed(stood_on) && is_jointed(body) && yields(&body));
            if may_bear
                && state.filter().blocks(part, other)
                && let Some(hit) = impact(&Convex::new(&state.placed(other), placed.position), &plumb, drop, 0.0)
                && first.is_none_or(|first| (hit.fraction, body) < first)
            {
                first = Some((hit.fraction, body));
            }
        },
    );
    Some(first.map_or((stood_on, ground.point), |(_, body)| (body, placed.position)))
}
