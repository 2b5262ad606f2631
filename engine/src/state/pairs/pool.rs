//! The slots that arbiters live in.
//!
//! Slot numbers follow the world's history, so no result may depend on them. Whatever visits several arbiters, and could
//! tell their order, goes by key.

use super::columns::Columns;
use super::record::{ArbiterRecord, ContactConstraint, Life};
use crate::events::InteractionKind;
use crate::sort;
use crate::state::storage::{Lists, put};
use skerry2d_broadphase::{Paged, clone_reusing_buffers};
use skerry2d_solver::{ContactImpulses, Edge, FluidImpulses, Immersion, Manifold, NONE, Traction};

/// Slots are handed out in runs of this many to a neighbourhood of bodies, so that an island's arbiters stay together in
/// memory however often they come and go.
const SLOT_RUN: usize = 16;
/// The bodies of consecutive index that make a neighbourhood.
const NEIGHBORHOOD: usize = 256;
/// The runs are put in order again once so many slots have been added, and a quarter as many as there were.
const LEAST_UNTIDY: usize = 4096;

/// What only an arbiter that updates every step needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Upkeep {
    /// The low bits of the last step that updated it.
    pub updated: u32,
    /// A fluid arbiter's record in `immersions`.
    pub immersion: u32,
}

#[derive(Debug, Default)]
pub(super) struct Pool {
    pub columns: Columns,
    /// By slot, and only as long as the last arbiter that updates every step needs.
    pub upkeep: Paged<Upkeep>,
    /// Each part's arbiters. Those of a body are those of its parts.
    pub of_part: Lists,
    pub immersions: Vec<Immersion>,
    pub fluid_impulses: Vec<FluidImpulses>,
    /// By neighbourhood.
    free_slots: Paged<Vec<u32>>,
    /// How many slots there were when they were last in order.
    tidy_slots: usize,
    free_immersions: Vec<u32>,
}

clone_reusing_buffers!(Pool {
    columns,
    upkeep,
    of_part,
    immersions,
    fluid_impulses,
    free_slots,
    tidy_slots,
    free_immersions
});

impl Pool {
    #[inline]
    pub fn insert(&mut self, record: ArbiterRecord, constraint: &ContactConstraint, impulses: ContactImpulses) -> u32 {
        let slot = self.take_slot(&record);
        debug_assert_eq!(self.columns.records[slot as usize].life, Life::Free);
        self.columns.records[slot as usize] = record;
        if record.updates_every_step() {
            self.begin_upkeep(slot, record.renewed);
        }
        self.columns.impulses[slot as usize] = impulses;
        self.set_constraint(slot, constraint);
        self.of_part.link_edge(record.key.proxies(), slot);
        slot
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        let record = &mut self.columns.records[slot as usize];
        debug_assert_ne!(record.life, Life::Free);
        record.life = Life::Free;
        self.of_part.unlink_edge(record.key.proxies(), slot);
        self.free_slots[neighborhood(record)].push(slot);
        if record.kind == InteractionKind::Fluid {
            self.free_immersions.push(self.upkeep[slot as usize].immersion);
        }
    }

    /// Makes the arbiter due for an update in step `now`.
    pub fn begin_upkeep(&mut self, slot: u32, now: u32) {
        let mut upkeep = Upkeep { updated: now.wrapping_sub(1), immersion: NONE };
        if self.columns.records[slot as usize].kind == InteractionKind::Fluid {
            upkeep.immersion = self.free_immersions.pop().unwrap_or(self.immersions.len() as u32);
            put(&mut self.immersions, upkeep.immersion, Immersion::default());
            put(&mut self.fluid_impulses, upkeep.immersion, FluidImpulses::default());
        }
        self.upkeep.put(slot, upkeep);
    }

    #[inline]
    pub fn set_constraint(&mut self, slot: u32, constraint: &ContactConstraint) {
        self.columns.manifolds[slot as usize] = constraint.manifold;
        self.set_traction(slot, constraint.traction);
    }

    /// No field may be a negative zero, which would read back differently while the array is empty.
    #[inline]
    pub fn set_traction(&mut self, slot: u32, traction: Traction) {
        if self.columns.tractions.is_empty() && traction != Traction::default() {
            self.columns.tractions.grow(self.columns.records.len(), Traction::default());
        }
        if !self.columns.tractions.is_empty() {
            self.columns.tractions[slot as usize] = traction;
        }
    }

    /// A fluid arbiter's index in `immersions` and `fluid_impulses`.
    pub fn immersion_of(&self, slot: u32) -> usize {
        debug_assert_eq!(self.columns.records[slot as usize].kind, InteractionKind::Fluid);
        self.upkeep[slot as usize].immersion as usize
    }

    /// The arbiter as the islands and the solver see it.
    #[inline]
    pub fn edge(&self, slot: u32) -> Edge {
        let record = &self.columns.records[slot as usize];
        let bodies = if record.is_constraint() { record.bodies } else { [NONE; 2] };
        match record.kind {
            InteractionKind::Fluid => Edge { bodies, item: self.immersion_of(slot) as u32 | Edge::FLUID },
            _ => Edge { bodies, item: slot },
        }
    }

    pub fn reserve(&mut self, count: usize) {
        // Each neighbourhood has a run of slots that is only partly used.
        let slots = count + count / 32;
        self.columns.records.reserve(slots);
        self.columns.manifolds.reserve(slots);
        self.columns.impulses.reserve(slots);
        self.of_part.reserve(2 * slots);
    }

    pub fn is_untidy(&mut self, is_burst: bool) -> bool {
        let slots = self.columns.records.len();
        if is_burst {
            self.tidy_slots = slots;
        }
        slots > self.tidy_slots + self.tidy_slots / 4 + LEAST_UNTIDY
    }

    /// Sorts the runs of slots by neighbourhood, and returns what gives a slot's new number.
    pub fn tidy(&mut self) -> impl Fn(u32) -> u32 + use<> {
        let Columns { records, manifolds, impulses, tractions } = &mut self.columns;
        self.tidy_slots = records.len();
        let mut runs = Vec::from_iter(0..records.len() / SLOT_RUN);
        // Even a free slot names bodies of its neighbourhood.
        sort::by_key(&mut runs, |&run| neighborhood(&records[run * SLOT_RUN]));
        let mut new_run = vec![0; runs.len()];
        runs.iter().enumerate().for_each(|(new, &old)| new_run[old] = new);

        if !self.upkeep.is_empty() {
            let filler = self.upkeep[0];
            self.upkeep.grow(records.len(), filler);
        }
        move_runs(records, &new_run);
        move_runs(manifolds, &new_run);
        move_runs(impulses, &new_run);
        move_runs(tractions, &new_run);
        move_runs(&mut self.upkeep, &new_run);
        let new_slot =
            move |slot: u32| (new_run[slot as usize / SLOT_RUN] * SLOT_RUN + slot as usize % SLOT_RUN) as u32;
        for home in 0..self.free_slots.len() {
            self.free_slots[home].iter_mut().for_each(|slot| *slot = new_slot(*slot));
        }
        self.of_part.clear();
        for (slot, record) in (0..).zip(records.iter()).filter(|(_, record)| record.life != Life::Free) {
            self.of_part.link_edge(record.key.proxies(), slot);
        }
        new_slot
    }

    #[inline]
    fn take_slot(&mut self, record: &ArbiterRecord) -> u32 {
        let home = neighborhood(record);
        self.free_slots.grow(home + 1, Vec::new());
        if let Some(slot) = self.free_slots[home].pop() {
            return slot;
        }
        let start = self.columns.records.len();
        let end = start + SLOT_RUN;
        self.columns.records.grow(end, ArbiterRecord { life: Life::Free, ..*record });
        self.columns.manifolds.grow(end, Manifold::default());
        self.columns.impulses.grow(end, ContactImpulses::default());
        if !self.columns.tractions.is_empty() {
            self.columns.tractions.grow(end, Traction::default());
        }
        self.free_slots[home].extend((start as u32 + 1..end as u32).rev());
        start as u32
    }
}

/// Moves each run of slots to its new place, if the array is in use, without a second copy of it.
fn move_runs<T>(items: &mut Paged<T>, new_run: &[usize]) {
    let (runs, _) = items.to_write_all().as_chunks_mut::<SLOT_RUN>();
    let mut goals = new_run.to_vec();
    for run in 0..runs.len() {
        // Each swap puts one run where it belongs.
        while goals[run] != run {
            let goal = goals[run];
            runs.swap(run, goal);
            goals.swap(run, goal);
        }
    }
}

#[inline]
fn neighborhood(record: &ArbiterRecord) -> usize {
    // Level geometry tends to come first, and touches bodies all over the world.
    record.bodies[0].max(record.bodies[1]) as usize / NEIGHBORHOOD
}
