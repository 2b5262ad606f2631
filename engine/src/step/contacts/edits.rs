//! Resting parts that were added or edited meet the other resting ones here, since no pair search pairs two of them.

use crate::events::InteractionKind;
use crate::state::{State, Status};
use skerry2d_broadphase::{PairKey, Selection};

/// Appends the edited parts' sensor pairs to `new_pairs`, and wakes the sleepers that they intrude on.
pub(super) fn examine(state: &mut State, new_pairs: &mut Vec<PairKey>) {
    if state.unexamined.is_empty() {
        return;
    }
    let mut parts = std::mem::take(&mut state.unexamined);
    parts.sort_unstable();
    parts.dedup();
    parts.retain(|&part| state.shapes.slots.is_used(part) && state.solids().status_of(part).is_resting());

    if state.shapes.has_sensors_or_fluids() {
        parts.iter().for_each(|&part| list_sensor_pairs(state, part, new_pairs));
        // Those pairs are tested once. Neither part moves, so the next step must drop them.
        state.pairs.note_proxy_change();
    }

    // A neighbour that only touches a sleeper, or was added with it, leaves it asleep.
    let intrusion = state.rules.tolerances().intrusion;
    let intrudes = |[part, sleeping_part]: [u32; 2], kind: InteractionKind, distance: f32| {
        let least = if kind == InteractionKind::Fluid { 0.0 } else { -intrusion };
        // Nor is a part that has taken another's place in a carved shape news to what lay in that.
        let shapes = state.shapes.leaders(PairKey::new(part, sleeping_part));
        let is_known = |slot: u32| state.shapes.leaders(state.pairs.record(slot).key) == shapes;
        distance < least
            && parts.binary_search(&sleeping_part).is_err()
            && !state.pairs.of_part(sleeping_part).any(is_known)
    };
    let is_stationary = |part: &u32| state.solids().status_of(*part) == Status::Stationary;
    let mut sleepers = Vec::new();
    for part in parts.iter().copied().filter(is_stationary) {
        state.list_sleepers(part, &state.placed(part), &intrudes, &mut sleepers);
    }
    state.wake_in_order(sleepers);

    parts.clear();
    state.unexamined = parts;
}

fn list_sensor_pairs(state: &State, part: u32, pairs: &mut Vec<PairKey>) {
    let broadphase = &state.caches.broadphase;
    broadphase.query_resting(broadphase.aabb(part), Selection::ALL.without(state.shapes.body(part)), |other| {
        let key = PairKey::new(part, other);
        if state.filter().kind(key) == Some(InteractionKind::Sensor) {
            pairs.push(key);
        }
    });
}
