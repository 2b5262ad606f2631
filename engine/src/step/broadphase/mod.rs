//! Phase 1: finds the pairs whose fat boxes have come to overlap.

mod crowding;

use super::machine::Machine;
use crate::error::Result;
use crate::state::{Filter, FlushBuffers, State};
use crate::stats::StepStats;
use skerry2d_broadphase::{Aabb, Broadphase, PairKey, PairSearch};

#[derive(Debug, Default)]
pub(super) struct PairFinder {
    /// The pairs that the last search found, for phase 2 to take.
    pub new_pairs: Vec<PairKey>,
    /// Whether that search had any box to look at.
    pub boxes_moved: bool,
    pub flush: FlushBuffers,
    search: PairSearch,
}

impl PairFinder {
    /// Sets `new_pairs`. It changes only caches, and refuses a crowd.
    pub fn find_new_pairs(&mut self, state: &mut State, machine: &Machine) -> Result<()> {
        state.pairs.drop_outdated(&state.caches.broadphase);
        state.pairs.flush(&mut self.flush);
        self.boxes_moved = state.caches.broadphase.has_changes();

        // The number of fat boxes that overlap follows the world's history, so it may not decide whether a step is
        // refused. It is only the cue for an exact count, which is never higher.
        let budget = crowding::pair_budget(state);
        let headroom = budget.checked_sub(state.pairs.live_count());
        if !headroom.is_some_and(|limit| self.search(state, machine, limit)) {
            state.caches.broadphase.reindex();
            crowding::check(state, budget)?;
            self.search(state, machine, usize::MAX);
        }
        state.pairs.report_parted(&mut self.new_pairs);
        Ok(())
    }

    /// Returns `false`, and leaves the search to be made again, if it finds more than `limit` pairs.
    fn search(&mut self, state: &mut State, machine: &Machine, limit: usize) -> bool {
        let State { bodies, shapes, joints, groups, caches, .. } = state;
        let filter = Filter { bodies, shapes, joints, groups };
        let keep_wanted = |keys: &mut [PairKey]| filter.keep_interacting(keys);
        let level = machine.level.for_dispatch();
        self.search.new_pairs(&mut caches.broadphase, level, limit, &keep_wanted, &mut self.new_pairs).is_ok()
    }

    /// Gives back the room that a burst of pairs took.
    pub fn release_pairs(&mut self) {
        self.search = PairSearch::default();
        self.new_pairs = Vec::new();
    }
}

/// Gives the broadphase the boxes that the workers made. That is done after the solve, so that queries see them at once.
pub(super) fn move_boxes(broadphase: &mut Broadphase, relocations: &[(u32, Aabb)], stats: &mut StepStats) {
    stats.moved_boxes = relocations.len();
    broadphase.relocate_all(relocations);
    broadphase.reindex();
}
