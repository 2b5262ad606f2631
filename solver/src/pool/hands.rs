//! The threads that work on one pack: its owner, and a crew if the pack is giant.
//!
//! Every loop over the pack's bodies or constraints is cut into runs at the same shares of its length, and each thread starts
//! on its own share. So from loop to loop a body stays in one core's cache.

use super::rehearsal::Rehearsal;
use super::sharing::crew::{Cut, Owner};
use crate::lanes::MOST_LANES;
use crate::stopwatch::Stopwatch;
use std::time::Duration;

/// The fewest bodies or constraints that are worth handing to another thread.
const LEAST_RUN: usize = 128;
/// With two, a thread that is ahead can take some of the work of one that is behind. Each more costs a hand-over.
const RUNS_PER_THREAD: usize = 2;

/// Who works on a pack's loops. The default is its owner alone.
#[derive(Debug, Default)]
pub struct Hands<'a> {
    crew: Owner<'a>,
    /// The threads besides the owner.
    helpers: usize,
    /// The time that has gone on what a crew could share, if that is being measured.
    shareable_time: Option<Duration>,
    rehearsal: Option<&'a mut Rehearsal>,
}

impl<'a> Hands<'a> {
    /// `size` counts the owner.
    #[cfg(feature = "parallel")]
    pub(crate) fn of_crew(crew: Owner<'a>, size: usize) -> Self {
        Self { crew, helpers: size - 1, ..Self::default() }
    }

    /// The owner does each helper's part too.
    pub(crate) fn in_rehearsal(rehearsal: &'a mut Rehearsal) -> Self {
        Self { helpers: rehearsal.threads() - 1, rehearsal: Some(rehearsal), ..Self::default() }
    }

    pub(crate) fn is_alone(&self) -> bool {
        self.helpers == 0
    }

    /// No loop is cut into more runs than this.
    #[inline]
    pub fn most_runs(&self) -> usize {
        if self.helpers == 0 { 1 } else { (self.helpers + 1) * RUNS_PER_THREAD }
    }

    /// Into how many runs a loop over so many bodies or constraints is cut.
    #[inline]
    pub(crate) fn runs(&self, count: usize) -> usize {
        (count / LEAST_RUN).clamp(1, self.most_runs())
    }

    /// The length of each of those runs but the last. It is a whole number of vectors, and at least one.
    #[inline]
    pub fn run_length(&self, count: usize) -> usize {
        let length = if self.is_alone() { count } else { count.div_ceil(self.runs(count)) };
        length.max(1).next_multiple_of(MOST_LANES)
    }

    /// Calls `work` once on each piece, on any of the threads.
    #[inline]
    pub fn for_each<T: Send>(&mut self, pieces: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        // Only one copy of the work is compiled.
        let work: &(dyn Fn(T) + Sync) = &work;
        if self.is_alone() {
            return self.do_alone(|| pieces.for_each(work));
        }
        let mut pieces: Vec<_> = pieces.map(Some).collect();
        let cut = Cut { chunks: pieces.len(), stride: 1 };
        self.share(&mut pieces, cut, &|_, pieces| pieces.iter_mut().filter_map(Option::take).for_each(work));
    }

    /// Does what a crew would have shared.
    #[inline]
    pub(crate) fn do_alone(&mut self, work: impl FnOnce()) {
        let watch = self.shareable_time.map(|_| Stopwatch::start());
        work();
        if let (Some(total), Some(mut watch)) = (&mut self.shareable_time, watch) {
            *total += watch.lap();
        }
    }

    /// Calls `task(index of the first item, items)` on chunks that together make up `items`.
    pub(crate) fn share<T: Send>(&mut self, items: &mut [T], cut: Cut, task: &(dyn Fn(usize, &mut [T]) + Sync)) {
        let watch = (self.shareable_time.is_some() || self.rehearsal.is_some()).then(Stopwatch::start);
        self.crew.share(items, cut, task);
        let Some(time) = watch.map(|mut watch| watch.lap()) else { return };
        self.shareable_time.iter_mut().for_each(|total| *total += time);
        self.rehearsal.iter_mut().for_each(|rehearsal| rehearsal.share_evenly(time, cut.chunks));
    }

    /// Starts to measure the time that goes on what a crew could share, whether or not there is one.
    pub fn start_timing(&mut self) {
        self.shareable_time = Some(Duration::ZERO);
    }

    /// Ends that, and returns the time.
    pub fn shareable_time(&mut self) -> Duration {
        self.shareable_time.take().unwrap_or_default()
    }
}
