//! Saving a world's state, and going back to it.

use super::World;
use crate::{SIMULATION_VERSION, Snapshot};

impl World {
    /// A copy of the state, and of what can be read about the last step.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::of(self.state.clone());
        self.save_report(&mut snapshot);
        snapshot
    }

    /// Overwrites an earlier snapshot with the present state, reusing its buffers.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.state.clone_from(&self.state);
        snapshot.simulation_version = SIMULATION_VERSION;
        self.save_report(snapshot);
    }

    fn save_report(&self, snapshot: &mut Snapshot) {
        snapshot.report.copy_from(&self.report, self.is_for_rollback);
        self.stepper.plan.save(&mut snapshot.moved);
    }

    /// Makes this world what the snapshot's was, with its settings and its last step's events and islands. It keeps its
    /// own threads, vector level and [`rollback`](crate::Settings::rollback) setting.
    ///
    /// Forget any id that was made after the snapshot: it will be given out again.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        // An empty world has left no sprite anywhere.
        if self.is_for_rollback && self.body_count() > 0 {
            self.displaced.note_restore(self.state.step_count, &self.state.bodies, &snapshot.state.bodies);
        }
        self.replace_with(snapshot);
    }

    /// As [`restore`](Self::restore), but nothing tells of the future that was abandoned.
    pub(crate) fn start_again(&mut self, snapshot: &Snapshot) {
        self.displaced.clear();
        self.replace_with(snapshot);
    }

    fn replace_with(&mut self, snapshot: &Snapshot) {
        self.state.clone_from(&snapshot.state);
        self.report.copy_from(&snapshot.report, self.is_for_rollback);
        self.stepper.plan.restore(&snapshot.moved);
    }

    /// Makes edits and takes a step. If either is refused, the edits are undone.
    #[cfg(feature = "serde")]
    pub(crate) fn undoing_on_error<E>(&mut self, attempt: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        let mut before = self.undo.take().unwrap_or_default();
        (*before).clone_from(&self.state);
        let outcome = attempt(self);
        if outcome.is_err() {
            self.state.clone_from(&before);
            self.stepper.plan.reset();
        }
        self.undo = Some(before);
        outcome
    }

    /// About the most bytes that a copy of this world takes once it has stepped. The bindings ask, since in Rust a
    /// failed allocation ends the process.
    #[doc(hidden)]
    pub fn memory_estimate(&self) -> usize {
        let state = &self.state;
        let counts =
            [&state.bodies.slots, &state.shapes.slots, &state.joints.slots].map(|slots| slots.generations().len());
        let [bodies, parts, joints] = counts;
        // Bytes for the world itself and for each thing in it, with room for arrays that have just doubled.
        let sizes = [(1, 40_000), (bodies, 450), (parts, 550), (joints, 2_500), (state.pairs.living().count(), 400)];
        sizes.into_iter().fold(0, |sum: usize, (count, bytes)| sum.saturating_add(count.saturating_mul(bytes)))
    }

    /// See [`Settings::rollback`](crate::Settings::rollback).
    pub fn is_for_rollback(&self) -> bool {
        self.is_for_rollback
    }
}
