//! Buoyancy and drag, applied in every substep.
//!
//! Buoyancy held constant over a step lags the motion and pumps energy into a floating body. So the overlap
//! comes with its derivatives, which are integrals over the waterline, and follows the bodies' deltas.

use crate::BodyState;
use crate::block::Context;
use crate::coloring::Link;
use crate::lanes::Float;
use crate::tables::PackBodies;
use glam::{Vec2, Vec3};

/// A shape's overlap with a fluid at the start of a step. Offsets are from the immersed body's centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Immersion {
    /// Whether the edge's second body holds the fluid.
    pub flipped: bool,
    /// The overlap's area.
    pub area: f32,
    /// The overlap's centroid.
    pub centroid: Vec2,
    /// The most that the area can grow to.
    pub full_area: f32,
    /// How the area and its first moment, as `(area, x, y)`, change as the immersed body moves along x, moves
    /// along y, and turns, relative to the fluid. The moment is taken in a frame that moves with the body.
    pub derivatives: [Vec3; 3],
    /// The buoyant force on each unit of area.
    pub lift: Vec2,
    /// The drag force at unit speed.
    pub linear_drag: f32,
    /// The drag torque at unit angular speed.
    pub angular_drag: f32,
}

/// A step's impulses on the immersed body, each as x, y and the moment about its centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FluidImpulses {
    /// From buoyancy.
    pub buoyancy: Vec3,
    /// From drag.
    pub drag: Vec3,
}

/// One of the two bodies, with its velocity as x, y and angular.
struct Side<'a> {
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
pub(crate) fn apply(links: &[Link], context: &Context, bodies: PackBodies, totals: &mut [FluidImpulses]) {
    let inputs = context.inputs;
    let h = context.substep.h;
    for (link, total) in links.iter().zip(totals) {
        let immersion = &inputs.immersions[link.item as usize];
        let order = if immersion.flipped { [1, 0] } else { [0, 1] };
        let local = order.map(|k| link.local[k]);
        let states = order.map(|k| context.start.at(link.local[k]));
        let [mut fluid, mut body] = [0, 1].map(|k| Side {
            state: states[k],
            velocity: Vec3::from_slice(&bodies.velocity(local[k])),
            offset: (states[1].center - states[k].center).as_vec2(),
        });
        let [fluid_delta, body_delta] = local.map(|body| Vec3::from_slice(&bodies.delta(body)));
        let buoyancy = immersion.buoyancy(body_delta - fluid.motion_at(fluid_delta, Vec2::ZERO), body_delta.z) * h;
        let drag = immersion.drag(&fluid, &body, h);
        fluid.push(-(buoyancy + drag));
        body.push(buoyancy + drag);
        total.buoyancy += buoyancy;
        total.drag += drag;
        for (index, side) in local.into_iter().zip([fluid, body]) {
            bodies.set_velocity(index, [side.velocity.x, side.velocity.y, side.velocity.z, 0.0]);
        }
    }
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
        (self.lift * (self.area + allowed)).extend((moment + moment.perp() * turn).perp_dot(self.lift))
    }

    /// An implicit step of the drag, which therefore never reverses the relative velocity.
    fn drag(&self, fluid: &Side, body: &Side, h: f32) -> Vec3 {
        let implicit = |coefficient: f32, response: f32| -coefficient * h / (1.0 + coefficient * h * response);
        let relative = body.motion_at(body.velocity, self.centroid) - fluid.motion_at(fluid.velocity, self.centroid);
        let linear = relative.truncate()
            * implicit(self.linear_drag, fluid.response_at(self.centroid) + body.response_at(self.centroid));
        let turned = |side: &Side| side.state.inverse_inertia * (side.offset + self.centroid).perp_dot(linear);
        let spin = relative.z + turned(body) + turned(fluid);
        let angular = spin * implicit(self.angular_drag, fluid.state.inverse_inertia + body.state.inverse_inertia);
        linear.extend(self.centroid.perp_dot(linear) + angular)
    }
}
