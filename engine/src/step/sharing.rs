//! Decides which jobs of collision detection go to the workers, and times those that could.

use super::machine::{Machine, PACK_SIZE, PackOrder};
use crate::sort;
use skerry2d_broadphase::{Alone, Share};
use skerry2d_solver::{Helpers, Shift, Stopwatch};
use std::time::Duration;

/// A job of fewer nanoseconds than this would lose more, as its data passes between caches, than a helper could save.
const WORTH_SHARING: usize = 40_000;
/// The fewest nanoseconds that make a piece worth handing over.
const LEAST_PIECE: usize = 10_000;
/// With several pieces each, the threads end together even if the estimates are off or a helper comes late.
const PIECES_PER_THREAD: usize = 4;

/// The threads of one step.
pub(crate) struct Sharing<'a> {
    pub shift: Shift<'a>,
    machine: &'a Machine,
    /// The wall time so far of the work that several threads could do, whether or not there were several.
    pub shareable_time: Duration,
}

impl<'a> Sharing<'a> {
    pub fn new(machine: &'a Machine, helpers: &'a mut Helpers) -> Self {
        Self { shift: Shift::new(&machine.workers, helpers), machine, shareable_time: Duration::ZERO }
    }

    /// Whether the workers copy the results of a wave that they have solved.
    pub fn shares_merge(&self) -> bool {
        self.machine.parallel_collision && self.shift.threads() > 1
    }

    /// The determinism suite makes packs tiny, and jobs then count for more, so that its small scenes are shared too.
    fn weight(&self, cost: usize) -> usize {
        cost.saturating_mul((PACK_SIZE / self.machine.pack_size).max(1) as usize)
    }

    fn is_shareable(&self, cost: usize) -> bool {
        self.machine.parallel_collision && self.weight(cost) >= WORTH_SHARING
    }
}

impl Share for Sharing<'_> {
    fn pieces(&self, cost: usize) -> usize {
        let is_shuffled = !matches!(self.machine.pack_order, PackOrder::LargestFirst);
        if self.is_shareable(cost) && (is_shuffled || self.shift.threads() > 1) {
            (PIECES_PER_THREAD * self.shift.threads()).min(self.weight(cost) / LEAST_PIECE)
        } else {
            1
        }
    }

    fn for_each<T: Send, S: Default + Send>(
        &mut self,
        cost: usize,
        pieces: impl Iterator<Item = T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        if !self.is_shareable(cost) {
            return Alone.for_each(cost, pieces, scratch, work);
        }
        let mut watch = Stopwatch::start();
        // Only one copy of the work is compiled for the threads.
        let work: &(dyn Fn(T, &mut S) + Sync) = &work;
        match self.machine.pack_order {
            PackOrder::LargestFirst => self.shift.for_each(pieces, scratch, work),
            order => {
                let mut numbered: Vec<_> = (0..).zip(pieces).collect();
                sort::by_key(&mut numbered, |&(index, _)| order.rank(index));
                self.shift.for_each(numbered.into_iter().map(|(_, piece)| piece), scratch, work);
            }
        }
        self.shareable_time += watch.lap();
    }
}
