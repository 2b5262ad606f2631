//! What a step leaves to be read. No later step depends on it, but a game may, so snapshots hold it.

use super::Removed;
use crate::{Event, StepStats};
use skerry2d_broadphase::clone_reusing_buffers;

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub events: Vec<Event>,
    /// What the edits before the step removed.
    pub removed: Removed,
    pub stats: StepStats,
}

clone_reusing_buffers!(Report { events, removed, stats });

impl Report {
    /// Becomes a copy of `source`, without the events unless `with_events`.
    pub fn copy_from(&mut self, source: &Self, with_events: bool) {
        if with_events {
            self.clone_from(source);
        } else {
            self.events.clear();
            self.removed = Removed::default();
            self.stats = source.stats;
        }
    }
}

/// The bodies that a step moved, as a snapshot holds them. A world reads them from its plan.
#[derive(Debug)]
pub(crate) struct Moved {
    /// The order and the starts of the islands' bodies, of their contacts and of their joints, as in an `IslandSet`.
    pub islands: [[Vec<u32>; 2]; 3],
    /// Ascending.
    pub kinematic: Vec<u32>,
}

clone_reusing_buffers!(Moved { islands, kinematic });

impl Default for Moved {
    fn default() -> Self {
        Self { islands: std::array::from_fn(|_| [Vec::new(), vec![0]]), kinematic: Vec::new() }
    }
}

impl Moved {
    /// Whether the lists are those of an `IslandSet` whose bodies are below `body_slots`.
    pub fn is_sound(&self, body_slots: usize) -> bool {
        let [bodies, body_starts] = &self.islands[0];
        let is_grouping = |[order, starts]: &[Vec<u32>; 2]| {
            let spans_order = starts.first() == Some(&0) && starts.last() == Some(&(order.len() as u32));
            spans_order && starts.is_sorted() && starts.len() == body_starts.len()
        };
        self.islands.iter().all(is_grouping) && bodies.iter().all(|&body| (body as usize) < body_slots)
    }
}
