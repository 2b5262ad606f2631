//! The checking mode: works out afresh whatever a cache let the step skip, and panics if the answer is another.

use super::contacts::Candidate;
use crate::collide::{PosedPair, Seams};
use crate::geometry::Convex;
use crate::state::{GONE, Part, State, Status};
use glam::DVec2;
use skerry2d_broadphase::{Aabb, PairKey};
use skerry2d_solver::BodyState;

/// Checks the caches, once the step has begun all the interactions that it is going to.
pub(super) fn check(state: &mut State) {
    check_seams(state);
    check_gaps(state);
    // A crowd has cut the search short, and the next step will be refused.
    if !state.broadphase.has_changes() {
        near_pairs(state).into_iter().for_each(|key| check_pair(state, key));
    }
}

fn check_seams(state: &State) {
    for part in state.shapes.slots.used() {
        let Part { body, seams, has_siblings, .. } = state.shapes.parts[part as usize];
        let can_have_seams = has_siblings || state.bodies.kind(body) == crate::BodyType::Static;
        if can_have_seams && seams != Part::SEAMS_UNKNOWN && state.bodies.status(body) != Status::Disabled {
            let cached = if seams == Part::SEAMLESS { Seams::default() } else { state.shapes.seams[seams] };
            assert_eq!(cached, state.seams_of(part), "the cached seams of part {part} are wrong");
        }
    }
}

fn check_gaps(state: &State) {
    for pair in state.apart.iter().filter(|pair| pair.gap != GONE) {
        let poses = pair.bodies.map(|body| state.bodies.states[body as usize]);
        let [a, b] = [0, 1].map(|side| {
            let pose = BodyState { center: poses[side].center - poses[0].center, ..poses[side] };
            Convex::new(&state.shapes.placed(pair.key.proxies()[side], &pose), DVec2::ZERO)
        });
        let axis = pair.axis.as_dvec2();
        let separation = -b.reach(-axis) - a.reach(axis);
        let is_too_high = f64::from(pair.gap) > separation;
        assert!(!is_too_high, "the cached gap of {pair:?} is above the true one, {separation}");
    }
}

/// The pairs with an active body whose boxes come within the margin, found without the broadphase.
fn near_pairs(state: &State) -> Vec<PairKey> {
    let margin = state.rules.tolerances().margin;
    let status = |part: u32| state.bodies.status(state.shapes.parts[part as usize].body);
    let around = |part: u32| {
        let Aabb { min, max } = state.placed(part).aabb();
        (Aabb { min: min - margin, max: max + margin }, part)
    };
    let mut boxes: Vec<_> =
        state.shapes.slots.used().filter(|&part| status(part) != Status::Disabled).map(around).collect();
    boxes.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    let mut keys = Vec::new();
    for (index, (aabb, part)) in boxes.iter().enumerate() {
        for (theirs, other) in boxes[index + 1..].iter().take_while(|(theirs, _)| theirs.min.x <= aabb.max.x) {
            if aabb.overlaps(theirs) && (status(*part).is_active() || status(*other).is_active()) {
                keys.push(PairKey::new(*part, *other));
            }
        }
    }
    keys
}

fn check_pair(state: &mut State, key: PairKey) {
    let bodies = state.bodies_of(key);
    let Some(kind) = state.filter().kind(key).filter(|_| state.arbiters.find(key, bodies).is_none()) else { return };
    // Waking passes on by one island a step.
    let waits = kind != crate::InteractionKind::Sensor
        && bodies.iter().any(|&body| state.bodies.status(body) == Status::Asleep)
        && state.apart.binary_search_by_key(&key, |pair| pair.key).is_ok();
    let mut collision = PosedPair::present(state, key).collide();
    let meets = state.meets(Candidate { key, kind, is_loaded: false }, &mut collision);
    assert!(waits || !meets, "{key:?} met at a gap of {}, and a cache hid it", collision.gap());
}
