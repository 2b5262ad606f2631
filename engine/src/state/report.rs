//! What a step leaves to be read. No later step depends on it, but a game may, so snapshots hold it.

use super::Removed;
use crate::{Event, StepStats};
use skerry2d_broadphase::clone_reusing_buffers;
use std::sync::Arc;

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub events: Vec<Event>,
    /// What the edits before the step removed.
    pub removed: Removed,
    pub stats: StepStats,
    /// Reports that share this are of one run of steps, so the events of the earlier begin those of the later.
    pub run: Option<Arc<()>>,
}

/// A run of any length keeps at least so many of its last events, and at most twice as many but for its last step's.
const KEPT_EVENTS: usize = 1 << 20;

impl Clone for Report {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let is_same_run =
            self.run.as_ref().zip(source.run.as_ref()).is_some_and(|(own, other)| Arc::ptr_eq(own, other));
        self.events.truncate(if is_same_run { source.events.len() } else { 0 });
        self.events.extend_from_slice(&source.events[self.events.len()..]);
        self.removed.clone_from(&source.removed);
        self.stats = source.stats;
        self.run.clone_from(&source.run);
    }
}

impl Report {
    /// Takes the events of a step, and what was removed before it, in place of the last step's.
    pub fn replace(&mut self, events: &mut Vec<Event>, removed: &mut Removed) {
        // The buffer of a burst of events, such as a large scene's first, is not kept for ever.
        if self.events.len() > 50_000 + 8 * events.len() {
            self.events = Vec::new();
        }
        self.events.clear();
        std::mem::swap(&mut self.events, events);
        self.removed = std::mem::take(removed);
        self.run = None;
    }

    /// Adds them to those of the steps before it.
    pub fn extend(&mut self, events: &mut Vec<Event>, removed: &mut Removed) {
        if self.events.len() + events.len() > 2 * KEPT_EVENTS {
            self.events.drain(..self.events.len().saturating_sub(KEPT_EVENTS));
            self.run = None;
        }
        self.run.get_or_insert_default();
        self.events.append(events);
        self.removed.bodies.extend(std::mem::take(&mut removed.bodies));
        self.removed.shapes.extend(std::mem::take(&mut removed.shapes));
    }

    /// Becomes a copy of `source`, without the events unless `with_events`.
    pub fn copy_from(&mut self, source: &Self, with_events: bool) {
        if with_events {
            self.clone_from(source);
        } else {
            self.events.clear();
            self.removed = Removed::default();
            self.stats = source.stats;
            self.run = None;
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
