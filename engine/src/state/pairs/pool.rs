//! The slots that arbiters live in.
//!
//! Slot numbers follow the world's history, so no result may depend on them. Whatever visits several arbiters, and could
//! tell their order, goes by key.

use super::record::{ArbiterRecord, ContactConstraint, Life};
use crate::events::InteractionKind;
use crate::state::storage::{Lists, put};
use skerry2d_broadphase::clone_reusing_buffers;
use skerry2d_solver::{ContactImpulses, Edge, FluidImpulses, Immersion, Manifold, NONE, Traction};

/// Slots are handed out in runs of this many to a neighbourhood of bodies, so that an island's arbiters stay together in
/// memory however often they come and go.
const SLOT_RUN: usize = 16;
/// The bodies of consecutive index that make a neighbourhood.
const NEIGHBORHOOD: usize = 256;

/// What only an arbiter that updates every step needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Upkeep {
    /// The low bits of the last step that updated it.
    pub updated: u32,
    /// A fluid arbiter's record in `immersions`.
    pub immersion: u32,
}

/// The first five arrays are by slot.
#[derive(Debug, Default)]
pub(super) struct Pool {
    pub records: Vec<ArbiterRecord>,
    pub manifolds: Vec<Manifold>,
    pub impulses: Vec<ContactImpulses>,
    /// Empty until the first that is not zero.
    pub tractions: Vec<Traction>,
    /// Only as long as the last arbiter that updates every step needs.
    pub upkeep: Vec<Upkeep>,
    /// Each body's arbiters.
    pub of_body: Lists,
    pub immersions: Vec<Immersion>,
    pub fluid_impulses: Vec<FluidImpulses>,
    /// By neighbourhood.
    free_slots: Vec<Vec<u32>>,
    free_immersions: Vec<u32>,
}

clone_reusing_buffers!(Pool {
    records,
    manifolds,
    impulses,
    tractions,
    upkeep,
    of_body,
    immersions,
    fluid_impulses,
    free_slots,
    free_immersions
});

impl Pool {
    #[inline]
    pub fn insert(&mut self, record: ArbiterRecord, constraint: &ContactConstraint, impulses: ContactImpulses) -> u32 {
        let slot = self.take_slot(&record);
        debug_assert_eq!(self.records[slot as usize].life, Life::Free);
        self.records[slot as usize] = record;
        if record.updates_every_step() {
            self.begin_upkeep(slot, record.renewed);
        }
        self.impulses[slot as usize] = impulses;
        self.set_constraint(slot, constraint);
        self.of_body.link_edge(record.bodies, slot);
        slot
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        let record = &mut self.records[slot as usize];
        debug_assert_ne!(record.life, Life::Free);
        record.life = Life::Free;
        self.of_body.unlink_edge(record.bodies, slot);
        self.free_slots[neighborhood(record)].push(slot);
        if record.kind == InteractionKind::Fluid {
            self.free_immersions.push(self.upkeep[slot as usize].immersion);
        }
    }

    /// Makes the arbiter due for an update in step `now`.
    pub fn begin_upkeep(&mut self, slot: u32, now: u32) {
        let mut upkeep = Upkeep { updated: now.wrapping_sub(1), immersion: NONE };
        if self.records[slot as usize].kind == InteractionKind::Fluid {
            upkeep.immersion = self.free_immersions.pop().unwrap_or(self.immersions.len() as u32);
            put(&mut self.immersions, upkeep.immersion, Immersion::default());
            put(&mut self.fluid_impulses, upkeep.immersion, FluidImpulses::default());
        }
        put(&mut self.upkeep, slot, upkeep);
    }

    #[inline]
    pub fn set_constraint(&mut self, slot: u32, constraint: &ContactConstraint) {
        self.manifolds[slot as usize] = constraint.manifold;
        self.set_traction(slot, constraint.traction);
    }

    /// No field may be a negative zero, which would read back differently while the array is empty.
    #[inline]
    pub fn set_traction(&mut self, slot: u32, traction: Traction) {
        if self.tractions.is_empty() && traction != Traction::default() {
            self.tractions.resize(self.records.len(), Traction::default());
        }
        if let Some(own) = self.tractions.get_mut(slot as usize) {
            *own = traction;
        }
    }

    /// A fluid arbiter's index in `immersions` and `fluid_impulses`.
    pub fn immersion_of(&self, slot: u32) -> usize {
        debug_assert_eq!(self.records[slot as usize].kind, InteractionKind::Fluid);
        self.upkeep[slot as usize].immersion as usize
    }

    /// The arbiter as the islands and the solver see it.
    #[inline]
    pub fn edge(&self, slot: u32) -> Edge {
        let record = &self.records[slot as usize];
        let bodies = if record.is_constraint() { record.bodies } else { [NONE; 2] };
        match record.kind {
            InteractionKind::Fluid => Edge { bodies, item: self.immersion_of(slot) as u32 | Edge::FLUID },
            _ => Edge { bodies, item: slot },
        }
    }

    pub fn reserve(&mut self, count: usize) {
        // Each neighbourhood has a run of slots that is only partly used.
        let slots = count + count / 32;
        self.records.reserve(slots);
        self.manifolds.reserve(slots);
        self.impulses.reserve(slots);
        self.of_body.reserve(2 * slots);
    }

    #[inline]
    fn take_slot(&mut self, record: &ArbiterRecord) -> u32 {
        let home = neighborhood(record);
        self.free_slots.resize_with(self.free_slots.len().max(home + 1), Vec::new);
        if let Some(slot) = self.free_slots[home].pop() {
            return slot;
        }
        let start = self.records.len();
        let end = start + SLOT_RUN;
        self.records.resize(end, ArbiterRecord { life: Life::Free, ..*record });
        self.manifolds.resize(end, Manifold::default());
        self.impulses.resize(end, ContactImpulses::default());
        if !self.tractions.is_empty() {
            self.tractions.resize(end, Traction::default());
        }
        self.free_slots[home].extend((start as u32 + 1..end as u32).rev());
        start as u32
    }
}

#[inline]
fn neighborhood(record: &ArbiterRecord) -> usize {
    // Level geometry tends to come first, and touches bodies all over the world.
    record.bodies[0].max(record.bodies[1]) as usize / NEIGHBORHOOD
}
