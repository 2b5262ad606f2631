//! The seams of the parts that have been touched.

use crate::builders::BodyType;
use crate::geometry::Surface;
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
        let around = || parts.iter().fold(Aabb::EMPTY, |all, &part| all.union(&solids.placed(part).aabb()));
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
