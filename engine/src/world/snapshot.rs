//! Saving a world's state, and going back to it.

use super::World;
use crate::{SIMULATION_VERSION, Snapshot};

impl World {
    /// A copy of the state.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { state: self.state.clone(), simulation_version: SIMULATION_VERSION }
    }

    /// Overwrites an earlier snapshot with the present state, reusing its buffers.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.state.clone_from(&self.state);
        snapshot.simulation_version = SIMULATION_VERSION;
    }

    /// Makes this world what the snapshot's was, settings included, but keeps its own threads and vector level.
    ///
    /// The last step's events and statistics are cleared. Forget any id that was made after the snapshot: it will be
    /// given out again.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.state.clone_from(&snapshot.state);
        self.events.clear();
        self.stats = Default::default();
        self.stepper.plan.reset();
    }
}
