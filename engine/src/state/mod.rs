//! Everything that the next step depends on, and the caches that go with it.
//!
//! The broadphase, the pairs that are apart, the seams and each body's room are caches: they only ever skip work
//! whose answer is certain, so a world that builds them afresh gives the same bits.

mod arbiters;
mod bodies;
mod boxes;
mod edits;
mod filter;
mod groups;
mod hash;
mod joints;
mod loads;
mod mass;
mod shapes;
mod sleep;
pub(crate) mod storage;
mod touch;
mod validate;

pub(crate) use arbiters::{ArbiterRecord, Arbiters, FlushBuffers, Ignore, Life};
pub(crate) use bodies::{Bodies, Details, HeldBoost, Status};
pub(crate) use boxes::Room;
pub(crate) use filter::Filter;
pub(crate) use groups::Groups;
pub(crate) use joints::Joints;
pub(crate) use shapes::{Part, Shapes, Source};
pub(crate) use validate::require;

use crate::Event;
use crate::geometry::Placed;
use crate::settings::Rules;
use glam::Vec2;
use skerry2d_broadphase::{Broadphase, PairKey, clone_reusing_buffers};
use std::collections::VecDeque;

#[derive(Debug, Default)]
pub(crate) struct State {
    pub rules: Rules,
    pub step_count: u64,
    /// The length of the last step.
    pub dt: f32,
    pub bodies: Bodies,
    pub shapes: Shapes,
    pub joints: Joints,
    pub groups: Groups,
    pub arbiters: Arbiters,
    /// The events since the last step ended.
    pub events: Vec<Event>,
    /// Resting parts that were added or edited since the last step, and have yet to meet the other resting ones.
    pub unexamined: Vec<u32>,

    pub broadphase: Broadphase,
    /// In key order.
    pub apart: VecDeque<ApartPair>,
    /// The pairs whose arbiters ended in the last step, and that have yet to join `apart`.
    pub parted: Vec<PairKey>,
    /// Whether a proxy was inserted or removed since `apart` was last pruned.
    pub apart_is_outdated: bool,
    /// Whether the awake bodies or their edges changed since the islands were built.
    pub graph_changed: bool,
}

clone_reusing_buffers!(State {
    rules,
    step_count,
    dt,
    bodies,
    shapes,
    joints,
    groups,
    arbiters,
    events,
    unexamined,
    broadphase,
    apart,
    parted,
    apart_is_outdated,
    graph_changed
});

/// The gap of a pair that has become an arbiter, and is to be dropped.
pub(crate) const GONE: f32 = f32::INFINITY;

/// Two parts that are near each other, at least one of them moving, and that do not interact yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ApartPair {
    pub key: PairKey,
    pub bodies: [u32; 2],
    /// A direction in the world, from the first part to the second.
    pub axis: Vec2,
    /// A lower bound on their separation along `axis`.
    pub gap: f32,
}

impl State {
    #[inline]
    pub fn placed(&self, part: u32) -> Placed<'_> {
        self.shapes.placed(part, &self.bodies.states[self.shapes.parts[part as usize].body as usize])
    }

    #[inline]
    pub fn filter(&self) -> Filter<'_> {
        Filter { bodies: &self.bodies, shapes: &self.shapes, joints: &self.joints, groups: &self.groups }
    }

    /// The bodies of a pair of parts.
    #[inline]
    pub fn bodies_of(&self, key: PairKey) -> [u32; 2] {
        let [a, b] = key.proxies();
        [self.shapes.parts[a as usize].body, self.shapes.parts[b as usize].body]
    }
}
