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
    let intrudes = |sleeping_part: u32, kind: InteractionKind, distance: f32| {
        let least = if kind == InteractionKind::Fluid { 0.0 } else { -intrusion };
        parts.binary_search(&sleeping_part).is_err() && distance < least
    };
    let is_stationary = |part: &u32| state.solids().status_of(*part) == Status::Stationary;
    let stationary: Vec<u32> = parts.iter().copied().filter(is_stationary).collect();
    state.wake_near(&stationary, intrudes);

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
