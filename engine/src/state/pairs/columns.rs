//! The arrays that a renewal reads and writes, which can be cut into runs of slots for several threads.

use super::record::{ArbiterRecord, Life, Renewal};
use skerry2d_broadphase::clone_reusing_buffers;
use skerry2d_solver::lanes::prefetch;
use skerry2d_solver::{ContactImpulses, Manifold, Traction};

/// All are by slot.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub(super) records: Vec<ArbiterRecord>,
    pub(super) manifolds: Vec<Manifold>,
    pub(super) impulses: Vec<ContactImpulses>,
    /// Empty until the first that is not zero.
    pub(super) tractions: Vec<Traction>,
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
    #[inline]
    pub fn all(&mut self) -> SlotRun<'_> {
        let Self { records, manifolds, impulses, tractions } = self;
        SlotRun { first: 0, records, manifolds, impulses, tractions }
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
