//! What the last step cost.

use skerry2d_solver::{Shift, Stopwatch};
use std::time::Duration;

/// The wall time of each phase of a step. All are zero on wasm32, which has no clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhaseTimes {
    /// Finding candidate pairs.
    pub broadphase: Duration,
    /// SAT, clipping, and the upkeep of arbiters.
    pub contacts: Duration,
    /// Building the islands and packs.
    pub islands: Duration,
    /// The islands' substeps, with their sweeps and boxes.
    pub solve: Duration,
    /// Copying the workers' results.
    pub merge: Duration,
    /// The impacts of swept bodies, breaking joints and sleep.
    pub other: Duration,
}

/// The times and counts of the last step. They describe the work done, and no later step depends on them.
///
/// A snapshot holds them. Its bytes hold the counts and not the times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepStats {
    /// The time of each phase.
    pub times: PhaseTimes,
    /// The part of the step's time that only one thread could have done, whatever the number of threads. It is less with
    /// [`Settings::parallel_collision`](crate::Settings::parallel_collision). No number of threads makes a step shorter
    /// than this.
    pub serial_time: Duration,
    /// The sum of the phases, or in a rehearsal what that would have been on its threads.
    #[doc(hidden)]
    pub projected_time: Duration,
    /// The dynamic bodies that were simulated.
    pub awake_bodies: usize,
    /// The pairs of shapes that were near each other without interacting.
    #[doc(hidden)]
    pub apart_pairs: usize,
    /// The pairs that went through SAT.
    #[doc(hidden)]
    pub tested_pairs: usize,
    /// The contacts and fluid overlaps that were solved.
    pub constraints: usize,
    /// The joints that were solved.
    pub joints: usize,
    /// The awake islands.
    pub islands: usize,
    /// The bodies in the largest of them.
    pub largest_island: usize,
    /// The islands that took extra substeps, or a direct solve of their contacts in place of those.
    pub boosted_islands: usize,
    /// The packs that the work was cut into.
    #[doc(hidden)]
    pub packs: usize,
    /// The packs that were cut, and so coloured, anew.
    #[doc(hidden)]
    pub new_packs: usize,
    /// The shapes that left their broadphase box.
    #[doc(hidden)]
    pub moved_boxes: usize,
    /// The bodies that were swept: those that were fast, in the way of a fast kinematic body, or pressed into a wall.
    pub swept_bodies: usize,
}

/// The statistics of a step that is being taken.
pub(crate) struct Meter {
    pub stats: StepStats,
    watch: Stopwatch,
}

impl Meter {
    pub fn start() -> Self {
        Self { stats: StepStats::default(), watch: Stopwatch::start() }
    }

    /// Adds the time since the last charge to a phase.
    #[inline]
    pub fn charge(&mut self, phase: fn(&mut PhaseTimes) -> &mut Duration) {
        *phase(&mut self.stats.times) += self.watch.lap();
    }

    /// Leaves out the time since the last charge, which went to other worlds.
    pub fn skip(&mut self) {
        self.watch.lap();
    }

    /// `shareable_time` is the part of the step that several threads could have done.
    pub fn finish(self, shareable_time: Duration, shift: &Shift) -> StepStats {
        let PhaseTimes { broadphase, contacts, islands, solve, merge, other } = self.stats.times;
        let total = broadphase + contacts + islands + solve + merge + other;
        StepStats {
            serial_time: total.saturating_sub(shareable_time),
            projected_time: shift.projected(total),
            ..self.stats
        }
    }
}
