//! The half of contact generation that the calling thread does: each function makes the changes that `detect` found in
//! one chunk.
//!
//! These take the whole state, because a touch can wake an island, and waking reaches its boxes, joints and arbiters.

use super::apart::Pass;
use super::detect::Changes;
use super::pre_solve;
use crate::collide::Hook;
use crate::events::InteractionKind;
use crate::state::{ApartPair, ArbiterRecord, State, Status};
use skerry2d_broadphase::PairKey;

/// A body that was woken in this step touches one that still sleeps. They get no arbiter yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LateTouch {
    pub woken: u32,
    pub sleeper: u32,
}

/// Begins the arbiters of the pairs that have met, and wakes the sleepers among them.
pub(super) fn begin_arbiters(
    state: &mut State,
    pass: Pass,
    pairs: &mut [ApartPair],
    changes: &mut Changes,
    late_touches: &mut Vec<LateTouch>,
) {
    for (new, bodies) in &changes.met {
        let is_sensor = new.kind == InteractionKind::Sensor;
        // This is asked here, and not in `detect`, since an earlier pair may have woken the body.
        let is_asleep = |body: &u32| state.bodies.status(*body) == Status::Asleep;
        let sleeping_side = bodies.iter().position(is_asleep).filter(|_| !is_sensor);
        if let (Some(side), Pass::AfterWaking) = (sleeping_side, pass) {
            late_touches.push(LateTouch { woken: bodies[1 - side], sleeper: bodies[side] });
            pairs[pairs.partition_point(|pair| pair.key < new.key)].has_begun = false;
            continue;
        }
        // An edit can bring in a pair of resting parts that has a dormant arbiter already.
        if is_sensor && state.pairs.find(new.key).is_some() {
            continue;
        }
        let slot = state.begin_interaction(new);
        // What a platform or the hook may yet let through wakes nobody until pre-solve has decided.
        if let Some(side) = sleeping_side.filter(|_| !state.pairs.record(slot).needs_pre_solve) {
            state.wake(bodies[side]);
        }
    }
    changes.met.clear();
}

/// Gives plain collisions the new manifolds that they could not get on the spot.
pub(super) fn renew_manifolds(state: &mut State, changes: &mut Changes) {
    let now = state.now();
    changes.renewals.drain(..).for_each(|renewal| state.pairs.renew(&renewal, now));
}

/// Renews arbiters that update every step, and takes the collisions among them through pre-solve.
pub(super) fn update_arbiters(state: &mut State, changes: &mut Changes, hook: &mut Hook) {
    let now = state.now();
    let mut immersions = changes.immersions.drain(..);
    for renewal in changes.renewals.drain(..) {
        let slot = renewal.slot;
        let ArbiterRecord { kind, bodies, renewed, .. } = *state.pairs.record(slot);
        state.pairs.renew(&renewal, now);
        match kind {
            InteractionKind::Collision => pre_solve::decide(state, slot, renewed == now, hook),
            InteractionKind::Fluid => {
                *state.pairs.immersion_mut(slot).0 = immersions.next().expect("each fluid arbiter was measured");
            }
            InteractionKind::Sensor => {}
        }
        // It was kept awake for this one look at where its bodies came to rest.
        if !bodies.iter().any(|&body| state.bodies.status(body).is_active()) {
            state.pairs.set_awake(slot, false);
        }
    }
}

/// Ends these arbiters, given by key and slot, in key order.
pub(super) fn end_arbiters(state: &mut State, ended: &mut [(PairKey, u32)]) {
    ended.sort_unstable();
    debug_assert!(ended.is_sorted_by(|a, b| a.0 < b.0), "a step looks at each arbiter once");
    for &(key, slot) in &*ended {
        state.end_interaction(slot);
        state.pairs.note_parted(key);
    }
}
