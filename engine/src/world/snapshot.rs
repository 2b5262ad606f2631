//! Saving a world's state, and going back to it.

use super::World;
use crate::{SIMULATION_VERSION, Snapshot};

impl World {
    /// A copy of the state.
    pub fn snapshot(&self) -> Snapshot {
        let report = if self.is_for_rollback { self.report.clone() } else { Default::default() };
        Snapshot { state: self.state.clone(), report, simulation_version: SIMULATION_VERSION }
    }

    /// Overwrites an earlier snapshot with the present state, reusing its buffers.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.state.clone_from(&self.state);
        snapshot.simulation_version = SIMULATION_VERSION;
        if self.is_for_rollback {
            snapshot.report.clone_from(&self.report);
        } else {
            snapshot.report.clear();
        }
    }

    /// Makes this world what the snapshot's was, settings included, but keeps its own threads, vector level and
    /// [`rollback`](crate::Settings::rollback) setting.
    ///
    /// The last step's events and statistics are cleared. **A game that rolls back should set
    /// [`Settings::rollback`](crate::Settings::rollback)**, which brings the events back as well. Forget any id that was
    /// made after the snapshot: it will be given out again.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if self.is_for_rollback {
            self.report.clone_from(&snapshot.report);
            self.displaced.note_restore(self.state.step_count, &self.state.bodies, &snapshot.state.bodies);
        } else {
            self.report.clear();
        }
        self.state.clone_from(&snapshot.state);
        self.stats = Default::default();
        self.stepper.plan.reset();
    }

    /// Whether the world was made with [`Settings::rollback`](crate::Settings::rollback).
    pub fn is_for_rollback(&self) -> bool {
        self.is_for_rollback
    }
}
