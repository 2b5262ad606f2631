//! Saving a world's state, and going back to it.

use super::World;
use crate::state::State;

/// Everything that a world's future depends on, at one moment. Ids keep their meaning in it.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) state: State,
}

impl Snapshot {
    /// The number of steps that the world had taken.
    pub fn step_count(&self) -> u64 {
        self.state.step_count
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.step_count()).finish_non_exhaustive()
    }
}

impl World {
    /// A copy of the state.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { state: self.state.clone() }
    }

    /// Overwrites an earlier snapshot with the present state, reusing its buffers.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.state.clone_from(&self.state);
    }

    /// Makes this world what the snapshot's was, settings included, but keeps its own threads and vector level.
    ///
    /// The last step's events and statistics are cleared. Forget any id that was made after the snapshot: it will be
    /// given out again.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.state.clone_from(&snapshot.state);
        self.events.clear();
        self.stats = Default::default();
        self.scratch.plan.is_valid = false;
        self.scratch.plan.islands.build([], [], []);
    }
}
