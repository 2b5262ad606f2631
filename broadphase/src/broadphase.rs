//! The edits of the boxes, and which structure each is kept in.
//!
//! The trees follow an edit at once. The strips are sorted arrays, so they take edits in batches: a proxy that moves
//! is *unindexed* until the next `reindex`. Meanwhile queries skip its stale entries, and test its box directly. If many
//! are waiting, but too few to be worth a `reindex`, they are *parked* in the moving tree.

use crate::aabb::Aabb;
use crate::clone_reusing_buffers;
use crate::pair_key::PairKey;
use crate::proxies::{Flags, Home, IN_BULK, INSERTED, Proxies, Proxy, UNINDEXED};
use crate::share::{Alone, Share};
use crate::size_histogram::SizeHistogram;
use crate::strips::{Entry, Strips};
use crate::tags::{Selection, Tags};
use crate::tree::Tree;

/// Queries scan the unindexed proxies one by one, so edits index or park them once there are this many.
const MOST_UNINDEXED: usize = 64;
/// Parking a proxy costs about as much as rewriting this many entries of the strips.
const PARKING_COST: usize = 128;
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

/// A set of boxes, called proxies, that the caller numbers densely from zero.
#[derive(Debug, Default)]
pub struct Broadphase {
    pub(crate) proxies: Proxies,
    /// The proxies that are `UNINDEXED`.
    unindexed: Vec<u32>,
    /// How many of them, from the first, have been parked.
    parked: usize,
    /// How many entries the last `reindex` rewrote, which the next one is expected to as well.
    reindex_cost: usize,
    pub(crate) strips: Strips,
    pub(crate) resting: Tree,
    pub(crate) moving: Tree,
    /// How many moving proxies have their longer side in each power of two.
    sizes: SizeHistogram,
}

clone_reusing_buffers!(Broadphase { proxies, unindexed, parked, reindex_cost, strips, resting, moving, sizes });

/// Edits.
impl Broadphase {
    /// Adds or replaces a proxy. If it is moving, the next search reports all of its pairs.
    pub fn insert(&mut self, proxy: u32, owner: u32, aabb: Aabb, placement: Placement, tags: Tags) {
        self.remove(proxy);
        self.proxies.insert(proxy, owner, aabb, tags);
        self.proxies.flags[proxy as usize].set(IN_BULK, placement == Placement::MovingInBulk);
        if placement == Placement::Resting {
            self.proxies.records[proxy as usize].leaf = self.resting.insert(proxy, owner, aabb, tags);
            self.proxies.flags[proxy as usize].set_home(Home::RestingTree);
        } else {
            self.link_moving(proxy);
        }
    }

    /// Removes a proxy, if it is there.
    pub fn remove(&mut self, proxy: u32) {
        let Some(&Proxy { aabb, leaf, .. }) = self.proxies.records.get(proxy as usize) else { return };
        let home = self.flags(proxy).home();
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
        self.proxies.flags[proxy as usize].set_home(Home::Nowhere);
    }

    /// Gives a moving proxy a new box. The next search reports the pairs that this adds.
    pub fn relocate(&mut self, proxy: u32, aabb: Aabb) {
        debug_assert!(self.is_moving(proxy));
        let stays_in_tree = self.flags(proxy).home() == Home::MovingTree && !self.suits_strips(proxy, &aabb);
        if stays_in_tree && self.moving.move_leaf(self.proxies.records[proxy as usize].leaf, aabb) {
            self.sizes.replace(&self.proxies.set_aabb(proxy, aabb), &aabb);
        } else {
            self.remove(proxy);
            self.proxies.set_aabb(proxy, aabb);
            self.link_moving(proxy);
        }
    }

    /// [Relocates](Self::relocate) each of these proxies, of which none is listed twice, and [reindexes](Self::reindex).
    pub fn relocate_all(&mut self, boxes: &[(u32, Aabb)], share: &mut impl Share) {
        self.reindex(share);
        if boxes.is_empty() {
            return;
        }
        let are_marked = self.strips.mark_all_if_many(boxes.len());
        for batch in boxes.chunks(PREFETCH_BATCH) {
            // Reading them all first has their cache lines fetched together.
            let records = batch.iter().map(|&(proxy, _)| &self.proxies.records[proxy as usize]);
            std::hint::black_box(records.fold(0, |sum, record| sum ^ record.aabb.min.x.to_bits() ^ record.owner));
            for &(proxy, aabb) in batch {
                if self.flags(proxy).home() == Home::Strips && self.strips.can_hold(&aabb) {
                    let before = self.proxies.set_aabb(proxy, aabb);
                    self.sizes.replace(&before, &aabb);
                    self.mark_unindexed(proxy);
                    if !are_marked {
                        self.strips.mark_stale(&before);
                    }
                } else {
                    self.relocate(proxy, aabb);
                }
                self.queue_entry(proxy);
            }
        }
        self.commit(share);
    }

    /// Keeps queries fast after an edit, without reindexing for each one.
    pub fn reindex_if_behind(&mut self) {
        if self.unindexed.len() < self.parked + MOST_UNINDEXED {
            return;
        }
        if PARKING_COST * self.unindexed.len() >= self.reindex_cost {
            return self.reindex(&mut Alone);
        }
        for index in self.parked..self.unindexed.len() {
            if self.flags(self.unindexed[index]).home() == Home::Strips {
                self.put_in_moving_tree(self.unindexed[index]);
            }
        }
        self.parked = self.unindexed.len();
    }

    /// Brings the strips up to date. Queries are right without this, but slower.
    pub fn reindex(&mut self, share: &mut impl Share) {
        if self.unindexed.is_empty() {
            return;
        }
        for index in 0..self.unindexed.len() {
            let proxy = self.unindexed[index];
            let record = &self.proxies.records[proxy as usize];
            if self.flags(proxy).home() == Home::MovingTree && self.suits_strips(proxy, &record.aabb) {
                self.moving.remove(record.leaf);
                self.proxies.flags[proxy as usize].set_home(Home::Strips);
            }
            self.queue_entry(proxy);
        }
        self.commit(share);
    }

    #[inline(always)]
    fn queue_entry(&mut self, proxy: u32) {
        if self.flags(proxy).home() == Home::Strips {
            let Proxy { aabb, owner, tags, .. } = self.proxies.records[proxy as usize];
            self.strips.add(Entry { aabb, proxy, owner, tags: tags.folded() }, tags);
        }
    }

    /// Ends a `reindex`, once each unindexed proxy has its entry queued.
    fn commit(&mut self, share: &mut impl Share) {
        let flags = &self.proxies.flags[..];
        self.reindex_cost = self.strips.commit(share, |proxy| flags[proxy as usize].has(UNINDEXED));
        self.parked = 0;
        let flags = self.proxies.flags.to_write_at(&self.unindexed);
        for proxy in self.unindexed.drain(..) {
            flags[proxy as usize].set(UNINDEXED, false);
        }
        if let Some(height) = self.sizes.better_height(self.strips.height) {
            self.change_row_height(height);
            self.reindex(share);
        }
    }

    /// Starts the strips afresh. Which boxes they can hold changes too, so every moving proxy gets a new home.
    fn change_row_height(&mut self, height: f32) {
        let mut moving = Vec::new();
        self.query_moving(&Aabb::new(glam::Vec2::MIN, glam::Vec2::MAX), Selection::ALL, |proxy| moving.push(proxy));
        moving.iter().for_each(|&proxy| self.remove(proxy));
        self.strips = Strips::with_height(height);
        moving.iter().for_each(|&proxy| self.link_moving(proxy));
    }

    /// Gives a moving proxy a home.
    fn link_moving(&mut self, proxy: u32) {
        debug_assert_eq!(self.flags(proxy).home(), Home::Nowhere);
        let aabb = *self.aabb(proxy);
        self.sizes.add(&aabb);
        // Also for the tree, so that `reindex` gets to choose a height at which the strips can hold such boxes.
        let may_be_parked = self.parked > 0 && self.flags(proxy).has(UNINDEXED);
        self.mark_unindexed(proxy);
        if self.suits_strips(proxy, &aabb) && !may_be_parked {
            self.proxies.flags[proxy as usize].set_home(Home::Strips);
        } else {
            self.put_in_moving_tree(proxy);
        }
    }

    fn put_in_moving_tree(&mut self, proxy: u32) {
        let record = &mut self.proxies.records[proxy as usize];
        record.leaf = self.moving.insert(proxy, record.owner, record.aabb, record.tags);
        self.proxies.flags[proxy as usize].set_home(Home::MovingTree);
    }

    #[inline]
    fn suits_strips(&self, proxy: u32, aabb: &Aabb) -> bool {
        !self.flags(proxy).has(IN_BULK) && self.strips.can_hold(aabb)
    }

    /// Returns whether the proxy was indexed until now.
    #[inline(always)]
    fn mark_unindexed(&mut self, proxy: u32) -> bool {
        let was_indexed = !self.proxies.flags[proxy as usize].set(UNINDEXED, true);
        if was_indexed {
            self.unindexed.push(proxy);
        }
        was_indexed
    }
}

/// Reading.
impl Broadphase {
    /// The proxy's box.
    #[inline]
    pub fn aabb(&self, proxy: u32) -> &Aabb {
        &self.proxies.records[proxy as usize].aabb
    }

    /// The proxy's tags.
    pub fn tags(&self, proxy: u32) -> Tags {
        self.proxies.records[proxy as usize].tags
    }

    /// Whether the boxes of a pair overlap.
    #[inline]
    pub fn boxes_overlap(&self, key: PairKey) -> bool {
        let [a, b] = key.proxies();
        self.aabb(a).overlaps(self.aabb(b))
    }

    /// Whether the proxy is present and not resting.
    #[inline]
    pub fn is_moving(&self, proxy: u32) -> bool {
        self.flags(proxy).is_moving()
    }

    /// Whether a pair that was reported earlier stands for as long as its boxes overlap: one of its proxies moves, and
    /// neither has been inserted again or removed since the last search.
    #[inline]
    pub fn keeps_pair(&self, key: PairKey) -> bool {
        let [a, b] = key.proxies().map(|proxy| self.flags(proxy));
        let is_same = |flags: Flags| (flags.home() != Home::Nowhere) & !flags.has(INSERTED);
        is_same(a) & is_same(b) & (a.is_moving() | b.is_moving())
    }

    /// Whether any resting proxy may be selected.
    pub fn has_resting(&self, selection: Selection) -> bool {
        self.resting.may_hold(selection)
    }

    /// Whether any proxy was inserted or relocated since the last search.
    pub fn has_changes(&self) -> bool {
        !self.proxies.changed.is_empty()
    }

    /// About the longer side of the median moving box.
    pub fn usual_size(&self) -> f32 {
        SizeHistogram::side_of(self.strips.height)
    }

    /// The proxies that the next `reindex` will put in the strips, and that are in no tree meanwhile.
    pub(crate) fn waiting_for_strips(&self) -> impl Iterator<Item = (u32, &Proxy)> {
        crate::work::count(self.unindexed.len() - self.parked);
        let waiting = self.unindexed[self.parked..].iter().filter(|&&proxy| self.flags(proxy).home() == Home::Strips);
        waiting.map(|&proxy| (proxy, &self.proxies.records[proxy as usize]))
    }

    #[inline(always)]
    pub(crate) fn flags(&self, proxy: u32) -> Flags {
        self.proxies.flags[proxy as usize]
    }
}
