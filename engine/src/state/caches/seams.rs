//! The seams of the parts that have been touched.

use crate::builders::BodyType;
use crate::geometry::{CRACK_SHARE, Surface};
use crate::state::solids::Solids;
use crate::state::storage::{Optional, Shared};
use crate::state::tags;
use skerry2d_broadphase::{Aabb, Broadphase, Selection, clone_reusing_buffers};

/// What is known of a part's seams. The cache holds an index in place of the seams themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum KnownSeams<S> {
    /// It has none, or is of a kind that cannot have any.
    #[default]
    Seamless,
    /// It has not been touched since it, or a neighbour, changed.
    Unknown,
    Found(S),
}

#[derive(Debug, Default)]
pub(crate) struct SeamCache {
    /// By part.
    entries: Optional<KnownSeams<u32>>,
    found: Shared<Surface>,
    /// Whether anything was ever stored. Until then, as while a level is loaded, a new part has no neighbour to tell.
    was_filled: bool,
}

clone_reusing_buffers!(SeamCache { entries, found, was_filled });

impl Solids<'_> {
    /// Where to look for the parts that are joined to this one within `region`.
    ///
    /// A moving body's parts are joined in its own frame, but are looked for in the world, where each pose rounds their places
    /// differently. The search must allow for that, or a surface would depend on the pose in which it was first needed. Two parts
    /// that lie flush are up to three cracks apart, and rounding shifts each by up to two more.
    pub fn seam_region(&self, part: u32, region: Aabb) -> Aabb {
        let body = self.shapes.body(part) as usize;
        if self.kind_of(part) == BodyType::Static {
            return region;
        }
        // A part that is being added does not count in the body's radius yet.
        let own = self.shapes.hull(part).outer_radius + self.shapes.origins[part as usize].length();
        let lever = own + self.bodies.states[body].radius + self.bodies.details[body].mass.center.length();
        let slack = 8.0 * CRACK_SHARE as f32 * lever;
        Aabb { min: region.min - slack, max: region.max + slack }
    }
}

impl SeamCache {
    #[inline]
    pub fn get(&self, part: u32) -> KnownSeams<&Surface> {
        match self.entries[part as usize] {
            KnownSeams::Seamless => KnownSeams::Seamless,
            KnownSeams::Unknown => KnownSeams::Unknown,
            KnownSeams::Found(index) => KnownSeams::Found(&self.found[index]),
        }
    }

    #[inline]
    pub fn is_seamless(&self, part: u32) -> bool {
        self.entries[part as usize] == KnownSeams::Seamless
    }

    pub fn store(&mut self, part: u32, surface: Option<Surface>) {
        let entry = surface
            .map_or(KnownSeams::Seamless, |surface| KnownSeams::Found(self.found.add(surface, surface.digest())));
        self.set(part, entry);
        self.was_filled = true;
    }

    pub fn remove(&mut self, part: u32) {
        self.set(part, KnownSeams::Seamless);
    }

    /// Has the seams of these parts of one body, and of the parts that they may be joined to, found again when they are
    /// next needed.
    pub fn forget(&mut self, parts: &[u32], solids: Solids, broadphase: &Broadphase) {
        let Some(body) = parts.first().map(|&part| solids.shapes.body(part)) else { return };
        let is_static = solids.bodies.kind(body) == BodyType::Static;
        let part_count = solids.shapes.of_body.len(body);
        let entry = |part: u32| {
            let may_have_seams = (is_static || part_count > 1) && solids.shapes.hull(part).count > 1;
            if may_have_seams { KnownSeams::Unknown } else { KnownSeams::Seamless }
        };
        parts.iter().for_each(|&part| self.set(part, entry(part)));
        let region_of = |part: u32| solids.seam_region(part, solids.placed(part).aabb());
        let around = || parts.iter().fold(Aabb::EMPTY, |all, &part| all.union(&region_of(part)));
        if is_static && self.was_filled {
            broadphase.query_resting(&around(), tags::STATIC, |near| self.set(near, entry(near)));
        } else if !is_static && parts.len() < part_count {
            broadphase.query(&around(), Selection::ALL, |near| {
                if solids.shapes.body(near) == body {
                    self.set(near, entry(near));
                }
            });
        }
    }

    fn set(&mut self, part: u32, entry: KnownSeams<u32>) {
        if let KnownSeams::Found(old) = self.entries[part as usize] {
            self.found.release(old);
        }
        self.entries.set(part, entry);
    }
}
