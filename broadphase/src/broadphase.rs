//! The boxes, where each is kept, and what changed since the last pair search.

use crate::strips::{Entry, Strips};
use crate::tree::{NONE, Tree};
use crate::{Aabb, BoxCast, PairKey, clone_reusing_buffers};

/// Queries scan the unindexed proxies one by one, so edits index them once there are this many.
const MOST_UNINDEXED: usize = 256;
/// The height of a strip, in sides of the median box rounded down to a power of two.
const STRIP_HEIGHT: f32 = 4.0;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Absent,
    RestingTree,
    MovingTree,
    Strips,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub aabb: Aabb,
    /// The box at the last pair search. Empty if all of the proxy's pairs are to be reported again.
    pub searched: Aabb,
    pub owner: u32,
    leaf: u32,
    pub home: Home,
    in_bulk: bool,
}

/// The proxy's entries in the strips, if it has any, are out of date.
const UNINDEXED: u8 = 1;
/// The proxy changed since the last pair search.
pub(crate) const CHANGED: u8 = 2;

/// A set of boxes, called proxies, that the caller numbers densely from zero.
#[derive(Debug, Default)]
pub struct Broadphase {
    pub(crate) proxies: Vec<Proxy>,
    pub(crate) flags: Vec<u8>,
    pub(crate) changed: Vec<u32>,
    unindexed: Vec<u32>,
    pub(crate) strips: Strips,
    pub(crate) resting: Tree,
    pub(crate) moving: Tree,
    /// How many moving proxies have their longer side in each power of two.
    sizes: SizeCensus,
}

clone_reusing_buffers!(Broadphase { proxies, flags, changed, unindexed, strips, resting, moving, sizes });

impl Broadphase {
    /// Adds or replaces a proxy. If it is moving, the next search reports all of its pairs.
    pub fn insert(&mut self, proxy: u32, owner: u32, aabb: Aabb, placement: Placement) {
        let absent = Proxy { aabb, searched: Aabb::EMPTY, owner, leaf: NONE, home: Home::Absent, in_bulk: false };
        if proxy as usize >= self.proxies.len() {
            self.proxies.resize(proxy as usize + 1, absent);
            self.flags.resize(proxy as usize + 1, 0);
        }
        self.evict(proxy);
        self.proxies[proxy as usize] = Proxy { in_bulk: placement == Placement::MovingInBulk, ..absent };
        if placement == Placement::Resting {
            let leaf = self.resting.insert(proxy, owner, aabb);
            let record = &mut self.proxies[proxy as usize];
            record.leaf = leaf;
            record.home = Home::RestingTree;
        } else {
            self.house_moving(proxy);
        }
        self.mark_changed(proxy);
    }

    /// Removes a proxy, if it is there.
    pub fn remove(&mut self, proxy: u32) {
        if (proxy as usize) < self.proxies.len() {
            self.evict(proxy);
        }
    }

    /// Gives a moving proxy a new box. The next search reports the pairs that this adds.
    #[inline]
    pub fn relocate(&mut self, proxy: u32, aabb: Aabb) {
        debug_assert!(self.is_moving(proxy));
        self.evict(proxy);
        self.proxies[proxy as usize].aabb = aabb;
        self.house_moving(proxy);
        self.mark_changed(proxy);
    }

    /// [Relocates](Self::relocate) each of these proxies.
    pub fn relocate_all(&mut self, boxes: &[(u32, Aabb)]) {
        for boxes in boxes.chunks(128) {
            // Reading them all first has their cache lines fetched together.
            let records = boxes.iter().map(|&(proxy, _)| &self.proxies[proxy as usize]);
            std::hint::black_box(records.fold(0, |sum, record| sum ^ record.aabb.min.x.to_bits() ^ record.home as u32));
            boxes.iter().for_each(|&(proxy, aabb)| self.relocate(proxy, aabb));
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
        let kept = |proxy: &Proxy| (proxy.home != Home::Absent) & (proxy.searched.min.x <= proxy.searched.max.x);
        first.aabb.overlaps(&second.aabb) & kept(first) & kept(second) & (self.is_moving(a) | self.is_moving(b))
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
        self.strips.settle(|proxy| self.flags[proxy as usize] & UNINDEXED != 0);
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

    fn waiting_for_strips(&self) -> impl Iterator<Item = (u32, &Proxy)> {
        let records = self.unindexed.iter().map(|&proxy| (proxy, &self.proxies[proxy as usize]));
        records.filter(|(_, record)| record.home == Home::Strips)
    }

    #[inline]
    fn evict(&mut self, proxy: u32) {
        let Proxy { aabb, leaf, home, .. } = self.proxies[proxy as usize];
        match home {
            Home::Absent => return,
            Home::RestingTree => self.resting.remove(leaf),
            Home::MovingTree => self.moving.remove(leaf),
            Home::Strips => {
                if self.mark_unindexed(proxy) {
                    self.strips.vacate(&aabb);
                }
            }
        }
        if home != Home::RestingTree {
            *self.sizes.count_mut(&aabb) -= 1;
        }
        self.proxies[proxy as usize].home = Home::Absent;
    }

    #[inline]
    fn house_moving(&mut self, proxy: u32) {
        let record = &mut self.proxies[proxy as usize];
        *self.sizes.count_mut(&record.aabb) += 1;
        if !record.in_bulk && self.strips.can_hold(&record.aabb) {
            record.home = Home::Strips;
        } else {
            record.home = Home::MovingTree;
            record.leaf = self.moving.insert(proxy, record.owner, record.aabb);
        }
        self.mark_unindexed(proxy);
    }

    fn change_strip_height(&mut self, height: f32) {
        let mut moving = Vec::new();
        self.query_moving(&Aabb::new(glam::Vec2::MIN, glam::Vec2::MAX), NONE, |proxy| moving.push(proxy));
        moving.iter().for_each(|&proxy| self.evict(proxy));
        self.strips = Strips::with_height(height);
        moving.iter().for_each(|&proxy| self.house_moving(proxy));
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

#[inline]
fn mark(flags: &mut [u8], flag: u8, marked: &mut Vec<u32>, proxy: u32) -> bool {
    let is_new = flags[proxy as usize] & flag == 0;
    if is_new {
        flags[proxy as usize] |= flag;
        marked.push(proxy);
    }
    is_new
}

/// Counts boxes by the exponent of their longer side.
#[derive(Clone, Debug)]
struct SizeCensus([u32; 256]);

impl Default for SizeCensus {
    fn default() -> Self {
        Self([0; 256])
    }
}

impl SizeCensus {
    #[inline]
    fn count_mut(&mut self, aabb: &Aabb) -> &mut u32 {
        &mut self.0[usize::from((aabb.size().max_element().to_bits() >> 23) as u8)]
    }

    /// The strip height that suits the median box, if `current` is more than a factor of two from it.
    fn better_height(&self, current: f32) -> Option<f32> {
        let half = self.0.iter().sum::<u32>() / 2;
        let mut seen = 0;
        let exponent = self.0.iter().position(|count| {
            seen += count;
            seen > half
        })?;
        let typical = f32::from_bits((exponent.clamp(100, 200) as u32) << 23);
        let height = typical * STRIP_HEIGHT;
        (height > 2.0 * current || 2.0 * height < current).then_some(height)
    }
}
