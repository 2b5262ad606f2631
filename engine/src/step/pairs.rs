//! Phase 2, for pairs that are apart: which might have met, and which have.
//!
//! Each pair keeps a separating axis and a bound on the gap along it. The bodies' travels wear the bound down, and
//! SAT runs only once it is inside the margin.

use super::Step;
use super::contacts::Candidate;
use super::stretch::Remaining;
use crate::InteractionKind;
use crate::collide::Collider;
use crate::state::storage::gallop;
use crate::state::{ApartPair, GONE, State, Status};
use skerry2d_broadphase::PairKey;

/// Pairs whose boxes have parted cost little, so they are dropped only this often, in steps.
const PRUNING_PERIOD: u64 = 4;

impl Step<'_> {
    /// Brings in `arriving`, and begins the interactions of the pairs that have met.
    ///
    /// Only the first round of a step follows the bodies' travel and wakes sleepers. Later ones give the bodies that
    /// it woke their own contacts, and leave it to the next step to pass the waking on.
    pub(super) fn meet_pairs(&mut self, is_first_round: bool) {
        self.drop_known_arrivals();
        let prunes = is_first_round && self.scratch.boxes_moved && self.state.step_count.is_multiple_of(PRUNING_PERIOD);
        // The allowance covers rounding, in the bound and in SAT.
        let due_gap = is_first_round.then_some(self.tolerances.margin + 0.5 * self.tolerances.slop);
        let arriving = std::mem::take(&mut self.scratch.arriving);
        let mut remaining = Remaining { old: self.state.apart.len(), new: &arriving };
        while remaining.old + remaining.new.len() > 0 {
            self.scratch.stretch.take(self.state, &mut remaining, due_gap);
            let begun = self.test_due_pairs(is_first_round);
            let stretch = &mut self.scratch.stretch;
            if prunes || 8 * begun > stretch.pairs().0.len() {
                stretch.prune(self.state);
            }
            stretch.put_back(&mut self.state.apart);
        }
        self.scratch.arriving = arriving;
        self.stats.apart_pairs = self.state.apart.len();
    }

    /// Returns how many of them began to interact.
    fn test_due_pairs(&mut self, is_first_round: bool) -> usize {
        let Self { state, scratch, .. } = self;
        let (stretch, due) = scratch.stretch.pairs();
        let mut begun = 0;
        for due in due.chunks(Collider::BATCH) {
            let keys = due.iter().map(|&index| stretch[index as usize].key);
            let collisions = scratch.collider.collide(self.machine.level, state, keys, &mut |_| {});
            for (&index, collision) in due.iter().zip(collisions) {
                let pair = &mut stretch[index as usize];
                pair.axis = collision.axis();
                pair.gap = collision.sure_gap();
                let ApartPair { key, bodies, .. } = *pair;
                if collision.count() == 0 && collision.gap() >= self.tolerances.slop {
                    continue;
                }
                let Some(kind) = state.filter().kind(key) else { continue };
                if !state.meets(Candidate { key, kind, is_loaded: false }, collision) {
                    continue;
                }
                let sleeper = bodies
                    .iter()
                    .position(|&body| state.bodies.status(body) == Status::Asleep)
                    .filter(|_| kind != InteractionKind::Sensor);
                if let Some(side) = sleeper.filter(|_| !is_first_round) {
                    scratch.nudged.push([bodies[1 - side], bodies[side]]);
                    continue;
                }
                pair.gap = GONE;
                begun = begun + 1;
                // A pair that an edit brought in may have a dormant arbiter, which `drop_known_arrivals` does not see.
                if kind == InteractionKind::Sensor && state.arbiters.find(key, bodies).is_some() {
                    continue;
                }
                let slot =
                    state.begin_interaction(key, kind, state.contact(key, collision), self.tolerances.slack(collision));
                if let Some(side) = sleeper.filter(|_| !state.arbiters.records[slot as usize].is_screened) {
                    state.wake(bodies[side]);
                }
            }
        }
        self.stats.tested_pairs += due.len();
        begun
    }

    /// Sorts `arriving`, and drops the pairs that have an arbiter.
    fn drop_known_arrivals(&mut self) {
        let arriving = &mut self.scratch.arriving;
        let mut known = &self.state.arbiters.keys[..];
        if !arriving.is_sorted() {
            arriving.sort_unstable();
        }
        arriving.dedup();
        arriving.retain(|key| {
            known = &known[gallop(known, |other| other < key)..];
            known.first() != Some(key)
        });
    }

    /// Lets the resting parts that were added or edited meet the other resting ones, which no search pairs them with.
    pub(super) fn examine_edits(&mut self) {
        let state = &mut *self.state;
        let mut parts = std::mem::take(&mut state.unexamined);
        parts.sort_unstable();
        parts.dedup();
        let status = |state: &State, part: u32| state.bodies.status(state.shapes.parts[part as usize].body);
        parts.retain(|&part| {
            state.shapes.slots.is_used(part) && matches!(status(state, part), Status::Stationary | Status::Asleep)
        });
        for &part in parts.iter().filter(|_| state.shapes.sensors > 0) {
            state.broadphase.query_resting(
                state.broadphase.aabb(part),
                state.shapes.parts[part as usize].body,
                |other| {
                    let key = PairKey::new(part, other);
                    if state.filter().kind(key) == Some(InteractionKind::Sensor) {
                        self.scratch.arriving.push(key);
                    }
                },
            );
        }
        // These pairs are tested once, and must be gone by the next step.
        state.apart_is_outdated |= state.shapes.sensors > 0;
        // A neighbour that only touches a sleeper, or was added with it, leaves it asleep.
        let deep = -2.0 * self.tolerances.slop;
        let intrudes = |other: u32, kind, distance: f32| {
            parts.binary_search(&other).is_err() && distance < if kind == InteractionKind::Fluid { 0.0 } else { deep }
        };
        let still: Vec<u32> = parts.iter().copied().filter(|&part| status(state, part) == Status::Stationary).collect();
        state.wake_near(&still, intrudes);
        parts.clear();
        state.unexamined = parts;
    }
}
