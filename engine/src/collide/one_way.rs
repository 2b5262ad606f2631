//! One-way platforms, which may be made of many tiles or links that must act as one.

use super::sweep::Path;
use crate::geometry::unrotate;
use crate::state::{ArbiterRecord, Ignore, State};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::Float;

/// The cosine of the widest angle between a contact's normal and a one-way platform's solid side.
pub(crate) const ONE_WAY_CONE: f32 = 0.5;
/// The slope at which a platform's surface may bend down past the end of one part, and still be the same surface.
pub(crate) const STEEPEST_BEND: f32 = 0.5;

/// Whether a normal from the first part to the second leaves each one-way platform by its solid side.
pub(crate) fn faces_solid_side(state: &State, key: PairKey, normal: Vec2) -> bool {
    let mut sides = key.proxies().into_iter().zip([normal, -normal]);
    sides.all(|(part, outward)| solid_side(state, part).is_none_or(|side| side.dot(outward) > ONE_WAY_CONE))
}

/// The unit direction, in the world, from which a part is solid, if it is a one-way platform.
#[inline]
pub(crate) fn solid_side(state: &State, part: u32) -> Option<Vec2> {
    let side = state.shapes.props(part).one_way?;
    Some(state.bodies.states[state.shapes.body(part) as usize].rotation.rotate(side.normalize()))
}

/// Whether a new contact is too deep for the shape to have come down on the platform in the last step.
pub(crate) fn is_too_deep_to_have_landed(state: &State, key: PairKey, normal: Vec2, separation: f32) -> bool {
    // The last step's travels are a cache that a snapshot does not keep, so this goes by the velocities.
    let [a, b] = key.proxies().map(|part| Path::ahead(state, part, state.dt));
    -separation > normal.dot(a.shift() - b.shift()) + a.swing() + b.swing()
}

/// Whether a contact with a one-way platform is on a surface that the shape's body already ignores for this reason.
/// That is how the next tile, or the next link of a chain, meets it. `points` are on each of the key's parts.
pub(crate) fn is_on_ignored_surface(state: &State, key: PairKey, points: [DVec2; 2], reason: Ignore) -> bool {
    let on_platform = points[usize::from(state.shapes.props(key.proxies()[0]).one_way.is_none())];
    platforms_ignored(state, key, reason).any(|platform| is_level_with(state, platform, on_platform))
}

/// If one of the pair is a one-way platform, the one-way parts that the other's body ignores for this reason.
fn platforms_ignored(state: &State, key: PairKey, reason: Ignore) -> impl Iterator<Item = u32> {
    let is_one_way = |part: u32| state.shapes.props(part).one_way.is_some();
    let [a, b] = key.proxies();
    let visitors = [(a, b), (b, a)].into_iter().filter(move |&(_, platform)| is_one_way(platform));
    visitors.flat_map(move |(visitor, _)| {
        let body = state.shapes.body(visitor);
        let records = state.pairs.ignored_by(body, reason).map(|slot| state.pairs.record(slot));
        let other_part = move |record: &ArbiterRecord| record.key.proxies()[usize::from(record.bodies[0] == body)];
        records.map(other_part).filter(move |&part| is_one_way(part))
    })
}

/// Whether a point is no lower than where a one-way part's surface could lead on to.
fn is_level_with(state: &State, platform: u32, point: DVec2) -> bool {
    let placed = state.placed(platform);
    let hull = placed.hull;
    let up = state.shapes.props(platform).one_way.unwrap_or(Vec2::Y).normalize();
    let point = unrotate(placed.rotation, (point - placed.position).as_vec2());
    let margin = state.rules.tolerances().margin;
    hull.corners().iter().enumerate().any(|(face, corner)| {
        // A circle has no face of its own.
        let normal = if hull.count == 1 { up } else { corner.normal };
        let [start, end] = hull.edge(face);
        let past_the_ends = normal.perp().dot(start - point).at_least(normal.perp().dot(point - end)).at_least(0.0);
        let depth = normal.dot(start - point) + hull.radius;
        normal.dot(up) > ONE_WAY_CONE && depth < margin + STEEPEST_BEND * past_the_ends
    })
}
