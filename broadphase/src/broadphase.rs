//! The boxes, where each is kept, and what changed since the last pair search.
//!
//! The trees follow an edit at once. The strips are sorted arrays, so they take edits in batches: a proxy that moves
//! is *unindexed* until the next `reindex`. Meanwhile queries skip its stale entries, and test its box directly.

use crate::aabb::Aabb;
use crate::clone_reusing_buffers;
use crate::pair_key::PairKey;
use crate::ray::BoxCast;
use crate::size_histogram::SizeHistogram;
use crate::strips::{Entry, Strips};
use crate::tree::{NONE, Tree};

/// Queries scan the unindexed proxies one by one, so edits index them once there are this many.
const MOST_UNINDEXED: usize = 256;
/// So many proxies are read ahead of their relocation: enough to overlap the fetches, and few enough to stay cached.
const PREFETCH_BATCH: usize = 128;

/// How a proxy takes part in the pair search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Pairs with moving proxies only, and costs nothing until one comes near.
    Resting,
    /// Pairs with every proxy of another owner.
    Moving,
    /// As `Moving`, for an owner of many proxies: they are never compared with each other.
    MovingInBulk,
}

/// The structure that holds a proxy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// It was removed, or never inserted.
    Nowhere,
    RestingTree,
    MovingTree,
    Strips,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub aabb: Aabb,
    /// The box at the last pair search. Empty if all of the proxy's pairs are to be reported again.
    pub old_aabb: Aabb,
    pub owner: u32,
    /// Its node, if its home is a tree.
    leaf: u32,
    pub home: Home,
    /// Whether it stays out of the strips, which would compare it with its owner's other proxies.
    in_bulk: bool,
}

impl Proxy {
    /// Whether it has been neither removed nor inserted since the last search.
    #[inline]
    fn keeps_its_pairs(&self) -> bool {
        let was_searched = self.old_aabb.min.x <= self.old_aabb.max.x;
        (self.home != Home::Nowhere) & was_searched
    }
}

/// The proxy's entries in the strips, if it has any, are out of date.
const UNINDEXED: u8 = 1;
/// The proxy changed since the last pair search.
pub(crate) const CHANGED: u8 = 2;

/// A set of boxes, called proxies, that the caller numbers densely from zero.
#[derive(Debug, Default)]
pub struct Broadphase {
    pub(crate) proxies: Vec<Proxy>,
    /// `UNINDEXED` and `CHANGED` for each proxy. They are apart from `proxies` so that many fit in a cache line.
    pub(crate) flags: Vec<u8>,
    /// The proxies that have each flag.
    pub(crate) changed: Vec<u32>,
    unindexed: Vec<u32>,
    pub(crate) strips: Strips,
    pub(crate) resting: Tree,
    pub(crate) moving: Tree,
    /// How many moving proxies have their longer side in each power of two.
    sizes: SizeHistogram,
}

clone_reusing_buffers!(Broadphase { proxies, flags, changed, unindexed, strips, resting, moving, sizes });

impl Broadphase {
    /// Adds or replaces a proxy. If it is moving, the next search reports all of its pairs.
    pub fn insert(&mut self, proxy: u32, owner: u32, aabb: Aabb, placement: Placement) {
        let unlinked = Proxy { aabb, old_aabb: Aabb::EMPTY, owner, leaf: NONE, home: Home::Nowhere, in_bulk: false };
        if proxy as usize >= self.proxies.len() {
            self.proxies.resize(proxy as usize + 1, unlinked);
            self.flags.resize(proxy as usize + 1, 0);
        }
        self.unlink(proxy);
        self.proxies[proxy as usize] = Proxy { in_bulk: placement == Placement::MovingInBulk, ..unlinked };
        if placement == Placement::Resting {
            let leaf = self.resting.insert(proxy, owner, aabb);
            let record = &mut self.proxies[proxy as usize];
            record.leaf = leaf;
            record.home = Home::RestingTree;
        } else {
            self.link_moving(proxy);
        }
        self.mark_changed(proxy);
    }

    /// Removes a proxy, if it is there.
    pub fn remove(&mut self, proxy: u32) {
        if (proxy as usize) < self.proxies.len() {
            self.unlink(proxy);
        }
    }

    /// Gives a moving proxy a new box. The next search reports the pairs that this adds.
    #[inline]
    pub fn relocate(&mut self, proxy: u32, aabb: Aabb) {
        debug_assert!(self.is_moving(proxy));
        self.unlink(proxy);
        self.proxies[proxy as usize].aabb = aabb;
        self.link_moving(proxy);
        self.mark_changed(proxy);
    }

    /// [Relocates](Self::relocate) each of these proxies.
    pub fn relocate_all(&mut self, boxes: &[(u32, Aabb)]) {
        for batch in boxes.chunks(PREFETCH_BATCH) {
            // Reading them all first has their cache lines fetched together.
            let records = batch.iter().map(|&(proxy, _)| &self.proxies[proxy as usize]);
            std::hint::black_box(records.fold(0, |sum, record| sum ^ record.aabb.min.x.to_bits() ^ record.home as u32));
            batch.iter().for_each(|&(proxy, aabb)| self.relocate(proxy, aabb));
        }
    }

    /// Whether the boxes of a pair overlap.
    #[inline]
    pub fn boxes_overlap(&self, key: PairKey) -> bool {
        let [a, b] = key.proxies();
        self.aabb(a).overlaps(self.aabb(b))
    }

    /// The proxy's box.
    #[inline]
    pub fn aabb(&self, proxy: u32) -> &Aabb {
        &self.proxies[proxy as usize].aabb
    }

    /// Whether the proxy is present and not resting.
    #[inline]
    pub fn is_moving(&self, proxy: u32) -> bool {
        matches!(self.proxies[proxy as usize].home, Home::Strips | Home::MovingTree)
    }

    /// Whether a pair reported earlier still stands: its boxes overlap, one of them moves, and neither has
    /// been inserted again or removed since the last search.
    #[inline]
    pub fn still_paired(&self, a: u32, b: u32) -> bool {
        let first = &self.proxies[a as usize];
        let second = &self.proxies[b as usize];
        let either_moves = self.is_moving(a) | self.is_moving(b);
        first.aabb.overlaps(&second.aabb) & first.keeps_its_pairs() & second.keeps_its_pairs() & either_moves
    }

    /// Whether any proxy was inserted or relocated since the last search.
    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Keeps queries fast after an edit, without reindexing for each one.
    pub fn reindex_if_behind(&mut self) {
        if self.unindexed.len() >= MOST_UNINDEXED {
            self.reindex();
        }
    }

    /// Brings the strips up to date. Queries are right without this, but slower.
    pub fn reindex(&mut self) {
        if self.unindexed.is_empty() {
            return;
        }
        if let Some(height) = self.sizes.better_height(self.strips.height) {
            self.change_strip_height(height);
        }
        for &proxy in &self.unindexed {
            let Proxy { aabb, owner, home, .. } = self.proxies[proxy as usize];
            if home == Home::Strips {
                self.strips.add(Entry { aabb, proxy, owner });
            }
        }
        self.strips.commit(|proxy| self.flags[proxy as usize] & UNINDEXED != 0);
        for proxy in self.unindexed.drain(..) {
            self.flags[proxy as usize] &= !UNINDEXED;
        }
    }

    /// Visits each proxy whose box overlaps `aabb`, once, in no stated order.
    pub fn query(&self, aabb: &Aabb, mut visit: impl FnMut(u32)) {
        self.query_resting(aabb, NONE, &mut visit);
        self.query_moving(aabb, NONE, &mut visit);
    }

    /// As [`query`](Self::query), for resting proxies of any owner but one.
    #[inline]
    pub fn query_resting(&self, aabb: &Aabb, skipped_owner: u32, visit: impl FnMut(u32)) {
        self.resting.query(aabb, skipped_owner, visit);
    }

    /// As [`query`](Self::query), for moving proxies of any owner but one.
    pub fn query_moving(&self, aabb: &Aabb, skipped_owner: u32, mut visit: impl FnMut(u32)) {
        self.moving.query(aabb, skipped_owner, &mut visit);
        self.query_strips(aabb, |owner| owner != skipped_owner, visit);
    }

    /// As [`query`](Self::query), for moving proxies whose owner is `wanted`.
    pub fn query_moving_of(&self, aabb: &Aabb, wanted: impl Fn(u32) -> bool, mut visit: impl FnMut(u32)) {
        self.moving.query(aabb, NONE, |proxy| {
            if wanted(self.proxies[proxy as usize].owner) {
                visit(proxy);
            }
        });
        self.query_strips(aabb, wanted, visit);
    }

    /// Makes the present boxes those that the next search compares with.
    pub(crate) fn finish_search(&mut self) {
        debug_assert!(self.unindexed.is_empty(), "the search saw stale strips");
        for proxy in self.changed.drain(..) {
            let record = &mut self.proxies[proxy as usize];
            record.old_aabb = record.aabb;
            self.flags[proxy as usize] &= !CHANGED;
        }
        self.strips.strips.iter_mut().for_each(|strip| strip.needs_search = false);
    }

    pub(crate) fn is_changed(&self, proxy: u32) -> bool {
        self.flags[proxy as usize] & CHANGED != 0
    }

    fn query_strips(&self, aabb: &Aabb, wanted: impl Fn(u32) -> bool, mut visit: impl FnMut(u32)) {
        self.strips.query(aabb, |entry| {
            if wanted(entry.owner) && self.flags[entry.proxy as usize] & UNINDEXED == 0 {
                visit(entry.proxy);
            }
        });
        for (proxy, record) in self.waiting_for_strips() {
            if wanted(record.owner) && record.aabb.overlaps(aabb) {
                visit(proxy);
            }
        }
    }

    /// Visits the proxies that `cast` touches, some perhaps twice, in no stated order.
    ///
    /// `visit` gets the fraction of the cast still of interest, 1 at first, and may lower it. A negative
    /// fraction ends the cast.
    pub fn cast(&self, cast: &BoxCast, mut visit: impl FnMut(u32, &mut f64)) {
        let mut limit = 1.0;
        self.strips.cast(cast, &mut limit, &mut |proxy, limit| {
            if self.flags[proxy as usize] & UNINDEXED == 0 {
                visit(proxy, limit);
            }
        });
        self.resting.cast(cast, &mut limit, &mut visit);
        self.moving.cast(cast, &mut limit, &mut visit);
        for (proxy, record) in self.waiting_for_strips() {
            if cast.entry(&record.aabb, limit).is_some() {
                visit(proxy, &mut limit);
            }
        }
    }

    /// The proxies that the next `reindex` will put in the strips.
    fn waiting_for_strips(&self) -> impl Iterator<Item = (u32, &Proxy)> {
        let records = self.unindexed.iter().map(|&proxy| (proxy, &self.proxies[proxy as usize]));
        records.filter(|(_, record)| record.home == Home::Strips)
    }

    /// Takes a proxy out of its home, if it has one.
    #[inline]
    fn unlink(&mut self, proxy: u32) {
        let Proxy { aabb, leaf, home, .. } = self.proxies[proxy as usize];
        match home {
            Home::Nowhere => return,
            Home::RestingTree => self.resting.remove(leaf),
            Home::MovingTree => self.moving.remove(leaf),
            Home::Strips => {
                // If it was unindexed already, this box never reached the strips.
                if self.mark_unindexed(proxy) {
                    self.strips.mark_stale(&aabb);
                }
            }
        }
        if home != Home::RestingTree {
            self.sizes.remove(&aabb);
        }
        self.proxies[proxy as usize].home = Home::Nowhere;
    }

    /// Gives a moving proxy a home.
    #[inline]
    fn link_moving(&mut self, proxy: u32) {
        let record = &mut self.proxies[proxy as usize];
        debug_assert_eq!(record.home, Home::Nowhere);
        self.sizes.add(&record.aabb);
        if !record.in_bulk && self.strips.can_hold(&record.aabb) {
            record.home = Home::Strips;
        } else {
            record.home = Home::MovingTree;
            record.leaf = self.moving.insert(proxy, record.owner, record.aabb);
        }
        // Also for the tree, so that `reindex` gets to choose a height at which the strips can hold such boxes.
        self.mark_unindexed(proxy);
    }

    /// Starts the strips afresh. Which boxes they can hold changes too, so every moving proxy gets a new home.
    fn change_strip_height(&mut self, height: f32) {
        let mut moving = Vec::new();
        self.query_moving(&Aabb::new(glam::Vec2::MIN, glam::Vec2::MAX), NONE, |proxy| moving.push(proxy));
        moving.iter().for_each(|&proxy| self.unlink(proxy));
        self.strips = Strips::with_height(height);
        moving.iter().for_each(|&proxy| self.link_moving(proxy));
    }

    /// Returns whether the proxy was indexed until now.
    #[inline]
    fn mark_unindexed(&mut self, proxy: u32) -> bool {
        mark(&mut self.flags, UNINDEXED, &mut self.unindexed, proxy)
    }

    #[inline]
    fn mark_changed(&mut self, proxy: u32) {
        mark(&mut self.flags, CHANGED, &mut self.changed, proxy);
    }
}

/// Sets a flag, and lists the proxy unless it had that flag. Returns whether it listed it.
#[inline]
fn mark(flags: &mut [u8], flag: u8, marked: &mut Vec<u32>, proxy: u32) -> bool {
    let is_new = flags[proxy as usize] & flag == 0;
    if is_new {
        flags[proxy as usize] |= flag;
        marked.push(proxy);
    }
    is_new
}
