//! The checking mode: works out afresh whatever a cache let the step skip, and panics if the answer is another.

use super::detect::{Candidate, View};
use crate::collide::{FoundSeams, PosedPair, contact_surface};
use crate::geometry::Convex;
use crate::state::{KnownSeams, State, Status};
use glam::DVec2;
use skerry2d_broadphase::{Aabb, PairKey};
use skerry2d_solver::BodyState;
use skerry2d_solver::lanes::SimdLevel;

/// Checks the caches, once the step has begun all the interactions that it is going to.
pub(super) fn check(state: &State) {
    check_seams(state);
    check_gaps(state);
    // A crowd has cut the search short, and the next step will be refused.
    if !state.caches.broadphase.has_changes() {
        near_pairs(state).into_iter().for_each(|key| check_pair(state, key));
    }
}

fn check_seams(state: &State) {
    for part in state.shapes.slots.used().filter(|&part| state.solids().status_of(part) != Status::Disabled) {
        let cached = match state.caches.seams.get(part) {
            KnownSeams::Seamless => None,
            KnownSeams::Found(surface) => Some(*surface),
            KnownSeams::Unknown => continue,
        };
        assert_eq!(cached, contact_surface(state, part), "the cached seams of part {part} are wrong");
    }
}

fn check_gaps(state: &State) {
    for pair in state.pairs.apart() {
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
    let status = |part: u32| state.solids().status_of(part);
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

fn check_pair(state: &State, key: PairKey) {
    let bodies = state.shapes.bodies_of(key);
    let Some(kind) = state.filter().kind(key).filter(|_| state.pairs.find(key).is_none()) else {
        return;
    };
    // Waking passes on by one island a step.
    let waits = kind != crate::InteractionKind::Sensor
        && bodies.iter().any(|&body| state.bodies.status(body) == Status::Asleep)
        && state.pairs.is_listed_apart(key);
    let mut collision = PosedPair::present(state, key).collide();
    let meets = View::new(state, SimdLevel::SCALAR).interacts(
        Candidate { key, kind, is_loaded: false },
        &mut collision,
        &mut FoundSeams::default(),
    );
    assert!(waits || !meets, "{key:?} met at a gap of {}, and a cache hid it", collision.gap());
}
