//! Buoyancy and drag, applied in every substep.
//!
//! **Buoyancy** is `lift A`, at the centroid of the immersed area `A`. Held constant over a step, it lags the motion and
//! pumps energy into a floating body. So `A` and its first moment come with their derivatives, which are integrals over
//! the waterline, and follow the bodies' deltas to first order.
//!
//! **Drag** is `-c u`, for the relative velocity `u` at the centroid. An impulse `p` changes `u` by at most `K p`, with
//! `K` the sum over both bodies of `1/m + |r|^2 / I`. An implicit step, `p = -c h (u + K p)`, gives
//! `p = -c h u / (1 + c h K)`. Angular drag is the same with `K = 1/I_a + 1/I_b`.

use crate::coloring::Link;
use crate::kernels::block::Context;
use crate::lanes::Float;
use crate::records::body::BodyState;
use crate::records::fluid::{FluidImpulses, Immersion};
use crate::tables::PackBodies;
use glam::{Vec2, Vec3};

/// One of the two bodies, with its velocity as x, y and angular.
struct Side<'a> {
    /// In the pack.
    place: u32,
    state: &'a BodyState,
    velocity: Vec3,
    /// From this body's centre to the immersed body's.
    offset: Vec2,
}

impl Side<'_> {
    /// The body's motion, seen at a point that is `arm` from the immersed body's centre.
    fn motion_at(&self, motion: Vec3, arm: Vec2) -> Vec3 {
        (motion.truncate() + (self.offset + arm).perp() * motion.z).extend(motion.z)
    }

    /// Applies an impulse whose moment is about the immersed body's centre.
    fn push(&mut self, impulse: Vec3) {
        let moment = impulse.z + self.offset.perp_dot(impulse.truncate());
        self.velocity += (impulse.truncate() * self.state.inverse_mass).extend(moment * self.state.inverse_inertia);
    }

    /// A bound on the speed that a unit impulse at `arm` gives that point, in any direction.
    fn response_at(&self, arm: Vec2) -> f32 {
        self.state.inverse_mass + self.state.inverse_inertia * (self.offset + arm).length_squared()
    }
}

/// Applies one substep's impulses, in order, and adds them to `totals`.
///
/// All the drags come first. Gravity has yet to answer a buoyancy, so a later part's drag would see that as motion, and a
/// body of many parts would float too low.
pub(crate) fn apply(links: &[Link], context: &Context, bodies: PackBodies, totals: &mut [FluidImpulses]) {
    debug_assert_eq!(links.len(), totals.len());
    let h = context.substep.h;
    for (link, total) in links.iter().zip(&mut *totals) {
        total.drag += exchange(link, context, bodies, |immersion, [fluid, body]| immersion.drag(fluid, body, h));
    }
    for (link, total) in links.iter().zip(totals) {
        total.buoyancy += exchange(link, context, bodies, |immersion, sides| {
            let [fluid_delta, body_delta] = sides.each_ref().map(|side| Vec3::from_slice(&bodies.delta(side.place)));
            let moved = body_delta - sides[0].motion_at(fluid_delta, Vec2::ZERO);
            immersion.buoyancy(moved, body_delta.z) * h
        });
    }
}

/// Gives an impulse to the immersed body and its opposite to the fluid's, which `find` is shown first. Returns it.
#[inline]
fn exchange(
    link: &Link,
    context: &Context,
    bodies: PackBodies,
    find: impl FnOnce(&Immersion, &[Side; 2]) -> Vec3,
) -> Vec3 {
    let immersion = &context.inputs.immersions[link.item as usize];
    let places = if immersion.flipped { [link.local[1], link.local[0]] } else { link.local };
    let center = context.start.at(places[1]).center;
    let sides = places.map(|place| {
        let state = context.start.at(place);
        Side {
            place,
            state,
            velocity: Vec3::from_slice(&bodies.velocity(place)),
            offset: (center - state.center).as_vec2(),
        }
    });
    let impulse = find(immersion, &sides);
    for (mut side, impulse) in sides.into_iter().zip([-impulse, impulse]) {
        side.push(impulse);
        bodies.set_velocity(side.place, side.velocity.extend(0.0).into());
    }
    impulse
}

impl Immersion {
    /// The force and its moment after the body has moved by `relative` against the fluid, and turned by `turn`.
    fn buoyancy(&self, relative: Vec3, turn: f32) -> Vec3 {
        let [x, y, angular] = self.derivatives;
        let change = x * relative.x + y * relative.y + angular * relative.z;
        // Once the body is out or under, the waterline is gone, and the moment stops changing with the area.
        let allowed = change.x.at_least(-self.area).at_most((self.full_area - self.area).at_least(0.0));
        let share = if allowed == change.x { 1.0 } else { allowed / change.x };
        let moment = self.centroid * self.area + Vec2::new(change.y, change.z) * share;
        // The moment is in a frame that turns with the body.
        let turned_moment = moment + moment.perp() * turn;
        (self.lift * (self.area + allowed)).extend(turned_moment.perp_dot(self.lift))
    }

    /// An implicit step of the drag, which therefore never reverses the relative velocity.
    fn drag(&self, fluid: &Side, body: &Side, h: f32) -> Vec3 {
        let implicit = |coefficient: f32, response: f32| -coefficient * h / (1.0 + coefficient * h * response);
        let relative = body.motion_at(body.velocity, self.centroid) - fluid.motion_at(fluid.velocity, self.centroid);
        let linear = relative.truncate()
            * implicit(self.linear_drag, fluid.response_at(self.centroid) + body.response_at(self.centroid));
        // The linear impulse acts off centre, so it has changed the spin that angular drag sees.
        let turned = |side: &Side| side.state.inverse_inertia * (side.offset + self.centroid).perp_dot(linear);
        let spin = relative.z + turned(body) + turned(fluid);
        let angular = spin * implicit(self.angular_drag, fluid.state.inverse_inertia + body.state.inverse_inertia);
        linear.extend(self.centroid.perp_dot(linear) + angular)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::rig::{H, INERTIA, LINK, MASS, Rig, assert_near};

    /// The second body's velocity after one substep, when it has already risen by `rise`.
    fn immersed(rig: &Rig, rise: f32) -> [f32; 3] {
        let mut velocities = rig.bodies.map(|body| body.motion());
        let deltas = [[0.0; 4], [0.0, rise, 0.0, 0.0]];
        let bodies = PackBodies::new(&mut velocities, &deltas);
        rig.with_context(|context| apply(&[LINK], context, bodies, &mut [FluidImpulses::default()]));
        let [x, y, angular, _] = velocities[1];
        [x, y, angular]
    }

    fn half_immersed_box(velocity: [f32; 3]) -> Rig {
        let derivatives = [Vec3::ZERO, Vec3::NEG_X, Vec3::ZERO];
        let immersion = Immersion { area: 0.5, full_area: 1.0, derivatives, ..Immersion::default() };
        Rig { immersion, ..Rig::new([0.0; 2], velocity) }
    }

    #[test]
    fn buoyancy_is_the_displaced_weight_at_the_centroid() {
        let mut rig = half_immersed_box([0.0; 3]);
        rig.immersion.lift = Vec2::new(0.0, 100.0);
        rig.immersion.centroid = Vec2::new(0.2, -0.25);
        assert_near(immersed(&rig, 0.0), [0.0, 50.0 * H / MASS, 0.2 * 50.0 * H / INERTIA]);
    }

    #[test]
    fn buoyancy_follows_the_waterline_until_the_body_is_out_or_under() {
        let mut rig = half_immersed_box([0.0; 3]);
        rig.immersion.lift = Vec2::new(0.0, 100.0);
        for (rise, area) in [(0.1, 0.4), (5.0, 0.0), (-5.0, 1.0)] {
            assert_near(immersed(&rig, rise), [0.0, 100.0 * area * H / MASS, 0.0]);
        }
    }

    #[test]
    fn drag_takes_an_implicit_step_and_so_never_reverses_a_velocity() {
        for drag in [10.0, 1e6] {
            let mut rig = half_immersed_box([3.0, 0.0, 2.0]);
            rig.immersion.linear_drag = drag;
            rig.immersion.angular_drag = drag;
            assert_near(immersed(&rig, 0.0), [3.0 / (1.0 + drag * H / MASS), 0.0, 2.0 / (1.0 + drag * H / INERTIA)]);
        }
    }
}
