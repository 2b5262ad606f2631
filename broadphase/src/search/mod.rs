//! The search for pairs of boxes that have come to overlap.
//!
//! Each proxy remembers its box at the last search. A pair is new if its boxes overlap now and those did not, so no
//! set of pairs is kept, and only proxies that changed need to look. Each pair is found exactly once:
//!
//! | The proxies are in | Found by |
//! |---|---|
//! | The strips | `sweep` |
//! | The strips and a tree, and the one in the tree did not change | `search_trees_from_strip` |
//! | A tree and anywhere, and one in a tree changed | `search_from_trees` |

mod sweep;

use crate::aabb::Aabb;
use crate::broadphase::Broadphase;
use crate::compact::compact;
use crate::pair_key::PairKey;
use crate::proxies::{Home, Proxy};
use crate::share::Share;
use crate::strips::Strip;
use crate::tags::Selection;
use fearless_simd::{Level, dispatch};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use sweep::{Columns, sweep};

/// Overlaps are filtered this many at a time, so that their records are fetched from memory together.
const FILTER_BATCH: usize = 128;
/// Neighbours in a strip share one query of the trees: at most this many, within this many row heights of each other.
/// A larger batch saves descents, but each of its members is compared with all that the query finds.
const QUERY_BATCH: usize = 16;
const QUERY_BATCH_WIDTH: f32 = 2.0;
/// Roughly the nanoseconds that a search takes for each proxy that changed.
const CHANGE_COST: usize = 80;

/// A search was given up because it found more pairs than its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyPairs;

/// What a pair search is to report.
pub struct Wanted<'a> {
    /// Moves the pairs to report to the front of a batch, and counts them.
    pub keep: &'a (dyn Fn(&mut [PairKey]) -> usize + Sync),
    /// The most pairs that it may find.
    pub limit: usize,
}

/// Scratch space for pair searches. It holds nothing that a later search depends on.
#[derive(Debug, Default)]
pub struct PairSearch {
    by_thread: Vec<Scratch>,
}

// Threads write to theirs all the time, so each has cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Scratch {
    columns: Columns,
    /// What a query of the trees found.
    nearby: Vec<u32>,
    keys: Vec<PairKey>,
}

/// A share of a search.
struct Piece<'a> {
    strips: Range<usize>,
    /// Some of the proxies that changed, of which those in a tree are to look for their pairs.
    changed: &'a [u32],
}

impl PairSearch {
    /// Sets `keys` to the pairs that have formed since the last search, in key order.
    ///
    /// A pair is two overlapping proxies of different owners, at least one of them moving. All pairs of a newly
    /// inserted proxy count as new. The vector `level` and `share` change only the speed.
    ///
    /// # Errors
    /// If there are more than the limit. The changes then remain for the next search.
    pub fn new_pairs(
        &mut self,
        broadphase: &mut Broadphase,
        level: Level,
        share: &mut impl Share,
        wanted: &Wanted,
        keys: &mut Vec<PairKey>,
    ) -> Result<(), TooManyPairs> {
        keys.clear();
        if !broadphase.has_changes() {
            return Ok(());
        }
        broadphase.reindex(share);
        broadphase.resting.rebuild_if_degraded();
        broadphase.moving.rebuild_if_degraded();

        let total = AtomicUsize::new(0);
        let cost = CHANGE_COST * broadphase.proxies.changed.len();
        self.by_thread.iter_mut().for_each(|scratch| scratch.keys.clear());
        share.for_each(cost, pieces(broadphase, share.pieces(cost)), &mut self.by_thread, |piece, scratch| {
            // The total tells whether any piece gave up.
            let _ = scratch.search(&piece, broadphase, level, wanted, &total);
        });
        if total.into_inner() > wanted.limit {
            return Err(TooManyPairs);
        }
        broadphase.proxies.forget_changes();
        broadphase.strips.strips.iter_mut().for_each(|strip| strip.needs_search = false);

        std::mem::swap(keys, &mut self.by_thread[0].keys);
        self.by_thread[1..].iter().for_each(|scratch| keys.extend_from_slice(&scratch.keys));
        // Each piece has sorted its own, and this sort merges such runs.
        if !keys.is_sorted() {
            keys.sort();
        }
        debug_assert!(keys.is_sorted_by(|a, b| a < b), "a pair was found twice");
        Ok(())
    }
}

/// Cuts a search into `count` pieces of about equal work.
fn pieces(broadphase: &Broadphase, count: usize) -> impl Iterator<Item = Piece<'_>> {
    let strips = &broadphase.strips.strips;
    let size = |strip: &Strip| if strip.needs_search { strip.entries.len() } else { 0 };
    let total: usize = strips.iter().map(size).sum();
    let mut changed = broadphase.proxies.changed.chunks(broadphase.proxies.changed.len().div_ceil(count));
    let mut end = 0;
    let mut taken = 0;
    (1..=count).map(move |piece| {
        let start = end;
        while taken < total - total / count * (count - piece) {
            taken += size(&strips[end]);
            end += 1;
        }
        Piece { strips: start..end, changed: changed.next().unwrap_or_default() }
    })
}

impl Scratch {
    /// Appends a piece's pairs to `keys`, in key order.
    fn search(
        &mut self,
        piece: &Piece,
        broadphase: &Broadphase,
        level: Level,
        wanted: &Wanted,
        total: &AtomicUsize,
    ) -> Result<(), TooManyPairs> {
        let Self { columns, nearby, keys } = self;
        let earlier = keys.len();
        let mut found = Found { broadphase, accepted: earlier, keys, wanted, total };
        for index in piece.strips.clone() {
            let strip = &broadphase.strips.strips[index];
            if strip.needs_search {
                let bottom = broadphase.strips.bottom(index);
                columns.fill(strip, &broadphase.proxies);
                dispatch!(level, simd => sweep(simd, strip, bottom, columns, &mut found))?;
                search_trees_from_strip(strip, bottom, &columns.changed, nearby, &mut found)?;
            }
        }
        search_from_trees(piece.changed, &mut found)?;
        found.filter()?;
        keys[earlier..].sort_unstable();
        Ok(())
    }
}

/// Collects the overlaps that a search finds, and filters them down to the pairs to report.
struct Found<'a> {
    broadphase: &'a Broadphase,
    keys: &'a mut Vec<PairKey>,
    /// How many of `keys` have passed the filter. Those after them may yet be dropped.
    accepted: usize,
    wanted: &'a Wanted<'a>,
    /// How many have passed it in all pieces.
    total: &'a AtomicUsize,
}

impl Found<'_> {
    #[inline(always)]
    fn push(&mut self, a: u32, b: u32) {
        self.keys.push(PairKey::new(a, b));
    }

    #[inline(always)]
    fn filter_if_due(&mut self) -> Result<(), TooManyPairs> {
        if self.keys.len() - self.accepted >= FILTER_BATCH { self.filter() } else { Ok(()) }
    }

    /// Drops the pairs that overlapped at the last search too, and those that are not wanted.
    fn filter(&mut self) -> Result<(), TooManyPairs> {
        let proxies = &self.broadphase.proxies;
        let is_new = |key: &PairKey| {
            let [a, b] = key.proxies();
            !proxies.searched_aabb(a).overlaps(proxies.searched_aabb(b))
        };
        let batch = &mut self.keys[self.accepted..];
        let new = compact(batch, is_new);
        let kept = (self.wanted.keep)(&mut batch[..new]);
        self.accepted += kept;
        self.keys.truncate(self.accepted);
        if self.total.fetch_add(kept, Relaxed) + kept > self.wanted.limit { Err(TooManyPairs) } else { Ok(()) }
    }
}

/// Finds the pairs between a strip's changed entries and the trees' unchanged proxies.
fn search_trees_from_strip(
    strip: &Strip,
    bottom: f32,
    changed: &[u32],
    nearby: &mut Vec<u32>,
    found: &mut Found,
) -> Result<(), TooManyPairs> {
    let broadphase = found.broadphase;
    if broadphase.resting.is_empty() && broadphase.moving.is_empty() {
        return Ok(());
    }
    let width = QUERY_BATCH_WIDTH * broadphase.strips.height;
    let entry = |index: &u32| &strip.entries[*index as usize];
    let mut rest = changed;
    while let Some(first) = rest.first().map(entry) {
        let is_near = |index: &&u32| (entry(index).aabb.min - first.aabb.min).abs().max_element() <= width;
        let count = rest.iter().take(QUERY_BATCH).take_while(is_near).count().max(1);
        let batch = &rest[..count];
        rest = &rest[count..];
        // A box that is in several strips looks from the lowest.
        let members = || batch.iter().map(entry).filter(|member| member.aabb.min.y >= bottom);
        let bounds = members().fold(Aabb::EMPTY, |all, member| all.union(&member.aabb));
        nearby.clear();
        for tree in [&broadphase.resting, &broadphase.moving] {
            tree.query(&bounds, Selection::ALL, |proxy| nearby.push(proxy));
        }
        for &proxy in nearby.iter().filter(|&&proxy| !broadphase.proxies.is_changed(proxy)) {
            let Proxy { aabb, owner, .. } = broadphase.proxies.records[proxy as usize];
            for member in members().filter(|member| member.aabb.overlaps(&aabb) & (member.owner != owner)) {
                found.push(member.proxy, proxy);
            }
        }
        found.filter_if_due()?;
    }
    Ok(())
}

/// Finds the pairs of those `changed` proxies that are in a tree.
fn search_from_trees(changed: &[u32], found: &mut Found) -> Result<(), TooManyPairs> {
    let broadphase = found.broadphase;
    for &proxy in changed {
        let home = broadphase.flags(proxy).home();
        if !matches!(home, Home::RestingTree | Home::MovingTree) {
            continue;
        }
        let Proxy { aabb, owner, .. } = broadphase.proxies.records[proxy as usize];
        let others = Selection::ALL.without(owner);
        broadphase.strips.query(&aabb, others, |entry| {
            if entry.owner != owner {
                found.push(proxy, entry.proxy);
            }
        });
        let mut in_tree = |other: u32| {
            // When both changed, both look: the lower one reports.
            if proxy < other || !broadphase.proxies.is_changed(other) {
                found.push(proxy, other);
            }
        };
        broadphase.moving.query(&aabb, others, &mut in_tree);
        if home == Home::MovingTree {
            broadphase.resting.query(&aabb, others, &mut in_tree);
        }
        found.filter_if_due()?;
    }
    Ok(())
}
