//! The seams of the parts that have been touched.

use crate::builders::BodyType;
use crate::geometry::Seams;
use crate::state::solids::Solids;
use crate::state::storage::{Optional, Shared};
use crate::state::tags;
use skerry2d_broadphase::{Aabb, Broadphase, clone_reusing_buffers};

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
    found: Shared<Seams>,
    /// Whether anything was ever stored. Until then, as while a level is loaded, a new part has no neighbour to tell.
    was_filled: bool,
}

clone_reusing_buffers!(SeamCache { entries, found, was_filled });

impl SeamCache {
    #[inline]
    pub fn get(&self, part: u32) -> KnownSeams<&Seams> {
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

    pub fn store(&mut self, part: u32, seams: Seams) {
        let entry = if seams == Seams::default() {
            KnownSeams::Seamless
        } else {
            KnownSeams::Found(self.found.add(seams, seams.digest()))
        };
        self.set(part, entry);
        self.was_filled = true;
    }

    pub fn remove(&mut self, part: u32) {
        self.set(part, KnownSeams::Seamless);
    }

    /// Has the seams of these parts of one body, and of the static parts near them, found again when they are next needed.
    pub fn forget(&mut self, parts: &[u32], solids: Solids, broadphase: &Broadphase) {
        let is_static = |part: u32| solids.kind_of(part) == BodyType::Static;
        for &part in parts {
            let may_have_seams = is_static(part) || solids.shapes.parts[part as usize].has_siblings;
            self.set(part, if may_have_seams { KnownSeams::Unknown } else { KnownSeams::Seamless });
        }
        if self.was_filled && parts.first().is_some_and(|&part| is_static(part)) {
            let around = parts.iter().fold(Aabb::EMPTY, |all, &part| all.union(&solids.placed(part).aabb()));
            broadphase.query_resting(&around, tags::STATIC, |near| self.set(near, KnownSeams::Unknown));
        }
    }

    fn set(&mut self, part: u32, entry: KnownSeams<u32>) {
        if let KnownSeams::Found(old) = self.entries[part as usize] {
            self.found.release(old);
        }
        self.entries.set(part, entry);
    }
}
