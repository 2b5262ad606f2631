//! The arrays that a renewal reads and writes, which can be cut into runs of slots for several threads.

use super::record::{ArbiterRecord, Life, Renewal};
use skerry2d_broadphase::{Paged, clone_reusing_buffers};
use skerry2d_solver::lanes::prefetch;
use skerry2d_solver::{ContactImpulses, Manifold, Traction};

/// All are by slot.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub(super) records: Paged<ArbiterRecord>,
    pub(super) manifolds: Paged<Manifold>,
    pub(super) impulses: Paged<ContactImpulses>,
    /// Empty until the first that is not zero.
    pub(super) tractions: Paged<Traction>,
}

clone_reusing_buffers!(Columns { records, manifolds, impulses, tractions });

/// The same arrays for a run of consecutive slots.
#[derive(Default)]
pub(crate) struct SlotRun<'a> {
    first: u32,
    records: &'a mut [ArbiterRecord],
    manifolds: &'a mut [Manifold],
    impulses: &'a mut [ContactImpulses],
    tractions: &'a mut [Traction],
}

/// An arbiter as it was before its renewal.
#[derive(Clone, Copy)]
pub(crate) struct Previous<'a> {
    pub slot: u32,
    pub record: &'a ArbiterRecord,
    pub manifold: &'a Manifold,
    pub impulses: &'a ContactImpulses,
    pub traction: Traction,
}

impl Columns {
    /// The run of all slots, of which the caller may write only these.
    #[inline]
    pub fn run_to_write(&mut self, slots: &[u32]) -> SlotRun<'_> {
        fn column<'a, T>(items: &'a mut Paged<T>, slots: &[u32]) -> &'a mut [T] {
            // An empty column counts as written whole, so no slot is looked up in it.
            items.to_write_among(slots.len(), slots.iter().copied())
        }
        SlotRun {
            first: 0,
            records: column(&mut self.records, slots),
            manifolds: column(&mut self.manifolds, slots),
            impulses: column(&mut self.impulses, slots),
            tractions: column(&mut self.tractions, slots),
        }
    }
}

impl SlotRun<'_> {
    /// Takes the slots before `end` off the front of the run.
    pub fn split_before(&mut self, end: u32) -> Self {
        fn front<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            items.split_off_mut(..count).unwrap_or_default()
        }
        let count = (end - self.first) as usize;
        Self {
            first: std::mem::replace(&mut self.first, end),
            records: front(&mut self.records, count),
            manifolds: front(&mut self.manifolds, count),
            impulses: front(&mut self.impulses, count),
            tractions: front(&mut self.tractions, count),
        }
    }

    #[inline]
    pub fn previous(&self, slot: u32) -> Previous<'_> {
        let index = (slot - self.first) as usize;
        Previous {
            slot,
            record: &self.records[index],
            manifold: &self.manifolds[index],
            impulses: &self.impulses[index],
            traction: self.tractions.get(index).copied().unwrap_or_default(),
        }
    }

    /// Asks for the memory that tells whether a manifold is stale.
    #[inline]
    pub fn prefetch_record(&self, slot: u32) {
        prefetch(self.records, slot - self.first);
        prefetch(self.impulses, slot - self.first);
    }

    /// Asks for the memory of a manifold, which may straddle two cache lines.
    #[inline]
    pub fn prefetch_manifold(&self, slot: u32) {
        prefetch(self.manifolds, slot - self.first);
        prefetch(self.manifolds, slot - self.first + 1);
    }

    /// Returns `false` if the renewal has a traction and there is no array for those yet. All else is then written.
    #[inline]
    #[must_use]
    pub fn renew(&mut self, renewal: &Renewal, now: u32) -> bool {
        let index = (renewal.slot - self.first) as usize;
        debug_assert_eq!(self.records[index].life, Life::Awake);
        self.records[index].renewed = now;
        self.manifolds[index] = renewal.constraint.manifold;
        self.impulses[index].forces = renewal.forces;
        self.impulses[index].drift_budget = renewal.drift_budget;
        match self.tractions.get_mut(index) {
            Some(traction) => *traction = renewal.constraint.traction,
            None => return renewal.constraint.traction == Traction::default(),
        }
        true
    }
}

impl Previous<'_> {
    /// Whether it is a plain collision whose shapes have used up its drift budget.
    #[inline]
    pub fn is_stale(&self) -> bool {
        (self.record.life == Life::Awake) & !self.record.updates_every_step() & (self.impulses.drift_budget < 0.0)
    }

    /// Whether the shapes pushed on each other at the end of the last solve.
    #[inline]
    pub fn is_loaded(&self) -> bool {
        let [first, second, _] = self.impulses.forces;
        first + second > 0.0
    }
}
