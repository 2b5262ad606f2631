//! What is kept from step to step only to save work.
//!
//! A cache may skip work whose answer is certain, and nothing else. So a world that builds these afresh, as one read from
//! bytes does, gives the same bits. The pairs that are apart are such a cache too, which `Pairs` owns.

mod boxes;
mod moments;
mod seams;

pub(crate) use boxes::Clearance;
pub(super) use boxes::least_box;
pub(super) use moments::{Moments, Tally, WAYS};
pub(crate) use seams::KnownSeams;

use super::storage::ChangeLog;
use moments::Tallies;
use seams::SeamCache;
use skerry2d_broadphase::{Broadphase, Paged, clone_reusing_buffers};
use skerry2d_solver::Travel;

#[derive(Debug, Default)]
pub(crate) struct Caches {
    /// The parts' fat boxes. A part's index is its proxy.
    pub broadphase: Broadphase,
    /// By body: how far it may move before its boxes need a look.
    pub clearances: Paged<Clearance>,
    /// By body: how far it went in the last step, or zero if it is not active. This wears down clearances and gaps.
    pub travels: Paged<Travel>,
    /// How many times further than usual a new box is stretched ahead, less one.
    extra_lead: f32,
    pub seams: SeamCache,
    pub tallies: Tallies,
    /// The bodies whose status or mass changed since the islands were built, and those jointed to one that woke or slept.
    pub changed_bodies: ChangeLog,
}

clone_reusing_buffers!(Caches { broadphase, clearances, travels, extra_lead, seams, tallies, changed_bodies });

impl Caches {
    /// Starts the entries of a new body.
    pub fn add_body(&mut self, body: u32) {
        self.clearances.put(body, Clearance::NONE);
        self.travels.put(body, Travel::default());
    }
}
