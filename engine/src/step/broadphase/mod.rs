//! Phase 1: finds the pairs whose fat boxes have come to overlap.

mod crowding;

use super::machine::Machine;
use super::sharing::Sharing;
use crate::error::Result;
use crate::state::{Filter, FlushBuffers, State};
use skerry2d_broadphase::{PairKey, PairSearch, Wanted};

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
    pub fn find_new_pairs(&mut self, state: &mut State, machine: &Machine, sharing: &mut Sharing) -> Result<()> {
        state.pairs.drop_outdated(&state.caches.broadphase);
        state.pairs.flush(&mut self.flush);
        self.boxes_moved = state.caches.broadphase.has_changes();

        // The number of fat boxes that overlap follows the world's history, so it may not decide whether a step is
        // refused. It is only the cue for an exact count, which is never higher.
        if !crowding::headroom(state).is_some_and(|limit| self.search(state, machine, sharing, limit)) {
            state.caches.broadphase.reindex(sharing);
            crowding::check(state)?;
            self.search(state, machine, sharing, usize::MAX);
        }
        state.pairs.report_parted(&mut self.new_pairs);
        Ok(())
    }

    /// Returns `false`, and leaves the search to be made again, if it finds more than `limit` pairs.
    fn search(&mut self, state: &mut State, machine: &Machine, sharing: &mut Sharing, limit: usize) -> bool {
        let State { bodies, shapes, joints, groups, characters, caches, .. } = state;
        let filter = Filter { bodies, shapes, joints, groups, characters };
        let wanted = Wanted { keep: &|keys| filter.keep_interacting(keys), limit };
        let level = machine.level.for_dispatch();
        self.search.new_pairs(&mut caches.broadphase, level, sharing, &wanted, &mut self.new_pairs).is_ok()
    }

    /// Gives back the room that a burst of pairs took.
    pub fn release_pairs(&mut self) {
        self.search = PairSearch::default();
        self.new_pairs = Vec::new();
    }
}
