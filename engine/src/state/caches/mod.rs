//! What is kept from step to step only to save work.
//!
//! A cache may skip work whose answer is certain, and nothing else. So a world that builds these afresh, as one read from
//! bytes does, gives the same bits. The pairs that are apart are such a cache too, which `Pairs` owns.

mod boxes;
mod seams;

pub(crate) use boxes::{Clearance, least_box};
pub(crate) use seams::KnownSeams;

use super::storage::{ChangeLog, put};
use seams::SeamCache;
use skerry2d_broadphase::{Broadphase, clone_reusing_buffers};
use skerry2d_solver::Travel;

#[derive(Debug, Default)]
pub(crate) struct Caches {
    /// The parts' fat boxes. A part's index is its proxy.
    pub broadphase: Broadphase,
    /// By body: how far it may move before its boxes need a look.
    pub clearances: Vec<Clearance>,
    /// By body: how far it went in the last step, or zero if it is not active. This wears down clearances and gaps.
    pub travels: Vec<Travel>,
    pub seams: SeamCache,
    /// The bodies whose status or mass changed since the islands were built, and those jointed to one that woke or slept.
    pub changed_bodies: ChangeLog,
}

clone_reusing_buffers!(Caches { broadphase, clearances, travels, seams, changed_bodies });

impl Caches {
    /// Starts the entries of a new body.
    pub fn add_body(&mut self, body: u32) {
        put(&mut self.clearances, body, Clearance::NONE);
        put(&mut self.travels, body, Travel::default());
    }
}
