//! What the last step cost.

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
    /// The workers' part, and the only parallel one.
    pub solve: Duration,
    /// Copying the workers' results.
    pub merge: Duration,
    /// The impacts of swept bodies, breaking joints and sleep.
    pub other: Duration,
}

/// The times and counts of the last step. They describe the work done, and are no part of the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepStats {
    /// The time of each phase.
    pub times: PhaseTimes,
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
    /// The islands that took extra substeps.
    pub boosted_islands: usize,
    /// The packs that the work was cut into.
    #[doc(hidden)]
    pub packs: usize,
    /// The shapes that left their broadphase box.
    #[doc(hidden)]
    pub moved_boxes: usize,
    /// The bodies that were swept: those that were fast, in the way of a fast kinematic body, or pressed into a wall.
    pub swept_bodies: usize,
}

/// Charges the time since its last lap to a phase.
pub(crate) struct Stopwatch {
    #[cfg(not(target_arch = "wasm32"))]
    last: std::time::Instant,
}

#[cfg(not(target_arch = "wasm32"))]
impl Stopwatch {
    pub fn start() -> Self {
        Self { last: std::time::Instant::now() }
    }

    pub fn lap(&mut self, phase: &mut Duration) {
        let now = std::time::Instant::now();
        *phase += now - std::mem::replace(&mut self.last, now);
    }
}

#[cfg(target_arch = "wasm32")]
impl Stopwatch {
    pub fn start() -> Self {
        Self {}
    }

    pub fn lap(&mut self, _: &mut Duration) {}
}
