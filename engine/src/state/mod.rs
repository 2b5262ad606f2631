//! Everything that the next step depends on, and the caches that go with it.
//!
//! Each part of the state is a type of its own, which knows nothing of [`State`]. What must change several parts
//! together is a method of `State`: the edits in `edits`, `mass` and `loads`, and waking and sleeping in `sleep`.

mod arriving;
mod bodies;
mod caches;
mod characters;
mod edits;
mod filter;
mod groups;
mod joint_rows;
mod joints;
mod loads;
mod mass;
mod pairs;
mod removed;
mod report;
#[cfg(feature = "terrain")]
mod retile;
mod shapes;
mod sleep;
mod solids;
mod sources;
pub(crate) mod storage;
pub(crate) mod tags;
mod validate;

pub(crate) use arriving::Arriving;
pub(crate) use bodies::{Bodies, Details, Need, Status};
pub(crate) use caches::{Caches, Clearance, KnownSeams};
pub use characters::Ground;
pub(crate) use characters::{Characters, Controller, Trail};
pub(crate) use filter::Filter;
pub(crate) use groups::Groups;
pub(crate) use joints::Joints;
pub(crate) use pairs::{
    ApartPair, ArbiterRecord, Chunk, Columns, ContactConstraint, FlushBuffers, Ignore, Life, NewArbiter, Pairs,
    Previous, Renewal, SlotRun,
};
pub(crate) use removed::Removed;
pub(crate) use report::{Moved, Report};
pub(crate) use shapes::{Part, Shapes};
pub(crate) use solids::Solids;
pub(crate) use sources::Provenance;
pub(crate) use validate::require;

use crate::builders::Rules;
use crate::events::Event;
use crate::geometry::Placed;
use skerry2d_broadphase::clone_reusing_buffers;

/// What a snapshot in memory holds. The byte form leaves out whatever can be worked out again.
#[derive(Debug, Default)]
pub(crate) struct State {
    pub rules: Rules,
    pub step_count: u64,
    /// The length of the step that is being taken, or else of the last one.
    pub dt: f32,
    pub bodies: Bodies,
    pub shapes: Shapes,
    pub joints: Joints,
    pub groups: Groups,
    pub pairs: Pairs,
    pub characters: Characters,
    pub arriving: Arriving,
    /// What was removed since the last step ended.
    pub removed: Removed,
    /// The events since the last step ended.
    pub events: Vec<Event>,
    /// Resting parts that were added or edited since the last step, and have yet to meet the other resting ones.
    pub unexamined: Vec<u32>,
    pub caches: Caches,
}

clone_reusing_buffers!(State {
    rules,
    step_count,
    dt,
    bodies,
    shapes,
    joints,
    groups,
    pairs,
    characters,
    arriving,
    removed,
    events,
    unexamined,
    caches
});

impl State {
    #[inline]
    pub fn solids(&self) -> Solids<'_> {
        Solids { bodies: &self.bodies, shapes: &self.shapes }
    }

    #[inline]
    pub fn filter(&self) -> Filter<'_> {
        Filter {
            bodies: &self.bodies,
            shapes: &self.shapes,
            joints: &self.joints,
            groups: &self.groups,
            characters: &self.characters,
        }
    }

    /// A part where its body is now.
    #[inline]
    pub fn placed(&self, part: u32) -> Placed<'_> {
        self.solids().placed(part)
    }

    /// A body's arbiters. Their order follows the world's history.
    #[inline]
    pub fn arbiters_of(&self, body: u32) -> impl Iterator<Item = u32> {
        self.pairs.of_body(body, &self.shapes)
    }

    /// The low bits of the step count, by which arbiters tell their age.
    #[inline]
    pub fn now(&self) -> u32 {
        self.step_count as u32
    }

    /// Makes an arbiter with its `Begin`, and returns its slot.
    #[inline]
    pub fn begin_interaction(&mut self, new: &NewArbiter) -> u32 {
        let now = self.now();
        self.pairs.begin(new, now, Solids { bodies: &self.bodies, shapes: &self.shapes }, &mut self.events)
    }

    /// Destroys an arbiter, with its `End`.
    #[inline]
    pub fn end_interaction(&mut self, slot: u32) {
        self.pairs.end(slot, Solids { bodies: &self.bodies, shapes: &self.shapes }, &mut self.events);
    }
}
