//! Adds the two shapes' materials to what SAT found.

use super::collision::Collision;
use crate::state::{ContactConstraint, Shapes};
use crate::tolerances::Tolerances;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{Manifold, Traction};

#[inline(always)]
pub(crate) fn contact_constraint(
    shapes: &Shapes,
    key: PairKey,
    collision: &Collision,
    tolerances: &Tolerances,
) -> ContactConstraint {
    let a = &shapes.props(key.proxies()[0]).material;
    let b = &shapes.props(key.proxies()[1]).material;
    let [friction, restitution] = a.combined(b);
    let mut manifold = Manifold { friction, restitution, ..collision.manifold() };
    // Two segments have no inside to be pushed out of, so they keep a little apart.
    let is_segment = |part: u32| shapes.parts[part as usize].vertices == 2;
    if collision.is_sharp() && key.proxies().into_iter().all(is_segment) {
        manifold.plane += tolerances.slop;
    }
    let mut traction = Traction { surface_speed: a.surface_speed + b.surface_speed, ..Traction::default() };
    let resistance = a.rolling_resistance.at_least(b.rolling_resistance);
    if resistance > 0.0 {
        // The coefficient is a share of the radius on which the shapes roll.
        let [first, second] = key.proxies().map(|part| shapes.hull(part).radius);
        traction.resistance = resistance * first.at_least(second);
    }
    ContactConstraint { manifold, traction }
}
