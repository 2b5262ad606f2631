//! Decides which jobs outside the solve go to the workers, and times those that could.

use super::machine::{Machine, PACK_SIZE, PackOrder};
use crate::sort;
use skerry2d_broadphase::{Alone, Share};
use skerry2d_solver::{Helpers, Shift, Stopwatch};
use std::time::Duration;

/// A job of fewer nanoseconds than this would lose more, as its data passes between caches, than a helper could save.
/// The first figure is for near helpers, and the second for far ones.
const WORTH_SHARING: [usize; 2] = [40_000, 400_000];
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

    /// The determinism suite makes packs tiny, and jobs then count for more, so that its small scenes are shared too.
    fn weight(&self, cost: usize) -> usize {
        cost.saturating_mul((PACK_SIZE / self.machine.pack_size).max(1) as usize)
    }

    fn is_worth_sharing(&self, cost: usize) -> bool {
        self.weight(cost) >= WORTH_SHARING[usize::from(self.shift.are_helpers_far())]
    }

    /// How many pieces a job is best cut into, if each thread is to have at most so many.
    fn cut(&self, cost: usize, per_thread: usize) -> usize {
        let is_shuffled = !matches!(self.machine.pack_order, PackOrder::LargestFirst);
        if self.is_worth_sharing(cost) && (is_shuffled || self.shift.threads() > 1) {
            (per_thread * self.shift.threads()).min(self.weight(cost) / LEAST_PIECE)
        } else {
            1
        }
    }

    /// The pieces for a job in which each looks through all the input for what falls into its range. So they are few.
    pub fn ranges(&self, cost: usize) -> usize {
        self.cut(cost, 1)
    }

    /// For the jobs that are no part of collision detection, and so are shared whatever the settings.
    pub fn always(&mut self) -> Always<'_, 'a> {
        Always(self)
    }

    fn deal<T: Send, S: Default + Send>(
        &mut self,
        cost: usize,
        pieces: impl Iterator<Item = T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        if !self.is_worth_sharing(cost) {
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

    /// A job of collision detection is shared only if the settings say so.
    fn collision_cost(&self, cost: usize) -> usize {
        if self.machine.parallel_collision { cost } else { 0 }
    }
}

impl Share for Sharing<'_> {
    fn pieces(&self, cost: usize) -> usize {
        self.cut(self.collision_cost(cost), PIECES_PER_THREAD)
    }

    fn for_each<T: Send, S: Default + Send>(
        &mut self,
        cost: usize,
        pieces: impl Iterator<Item = T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        self.deal(self.collision_cost(cost), pieces, scratch, work);
    }
}

pub(crate) struct Always<'s, 'a>(&'s mut Sharing<'a>);

impl Share for Always<'_, '_> {
    fn pieces(&self, cost: usize) -> usize {
        self.0.cut(cost, PIECES_PER_THREAD)
    }

    fn for_each<T: Send, S: Default + Send>(
        &mut self,
        cost: usize,
        pieces: impl Iterator<Item = T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        self.0.deal(cost, pieces, scratch, work);
    }
}
