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

use crate::aabb::Aabb;
use crate::broadphase::{Broadphase, CHANGED, Home, Proxy};
use crate::compact::compact;
use crate::pair_key::PairKey;
use crate::strips::{Entry, Strip};
use crate::tree::NONE;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Entries of padding at each end of the columns: the widest vector.
const PAD: usize = 16;
/// Overlaps are filtered this many at a time, so that their records are fetched from memory together.
const FILTER_BATCH: usize = 128;
/// Neighbours in a strip share one query of the trees: at most this many, within this many strip heights along x.
/// A larger batch saves descents, but each of its members is compared with all that the query finds.
const QUERY_BATCH: usize = 16;
const QUERY_BATCH_WIDTH: f32 = 2.0;

/// A search was given up because it found more pairs than its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyPairs;

/// Scratch space for pair searches. It holds nothing that a later search depends on.
#[derive(Debug, Default)]
pub struct PairSearch {
    columns: Columns,
    /// What a query of the trees found, or the leaves of a tree that is being rebuilt.
    nearby: Vec<u32>,
}

impl PairSearch {
    /// Sets `keys` to the pairs that have formed since the last search, in key order.
    ///
    /// A pair is two overlapping proxies of different owners, at least one of them moving. All pairs of a newly
    /// inserted proxy count as new. `keep_wanted` moves those to report to the front of a batch, and counts them.
    /// The vector `level` changes only the speed.
    ///
    /// # Errors
    /// If there are more than `limit`. The changes then remain for the next search.
    pub fn new_pairs(
        &mut self,
        broadphase: &mut Broadphase,
        level: Level,
        limit: usize,
        keep_wanted: &dyn Fn(&mut [PairKey]) -> usize,
        keys: &mut Vec<PairKey>,
    ) -> Result<(), TooManyPairs> {
        keys.clear();
        if !broadphase.has_changes() {
            return Ok(());
        }
        broadphase.reindex();
        broadphase.resting.rebuild_if_degraded(&mut self.nearby);
        broadphase.moving.rebuild_if_degraded(&mut self.nearby);
        let mut found = Found { broadphase, keys, accepted: 0, limit, keep_wanted };
        for strip in broadphase.strips.strips.iter().filter(|strip| strip.needs_search) {
            self.columns.fill(strip, broadphase);
            dispatch!(level, simd => sweep(simd, strip, &self.columns, &mut found))?;
            search_trees_from_strip(strip, &self.columns.changed, &mut self.nearby, &mut found)?;
        }
        search_from_trees(&mut found)?;
        found.filter()?;
        broadphase.finish_search();
        keys.sort_unstable();
        debug_assert!(keys.is_sorted_by(|a, b| a < b), "a pair was found twice");
        Ok(())
    }
}

/// Collects the overlaps that a search finds, and filters them down to the pairs to report.
struct Found<'a> {
    broadphase: &'a Broadphase,
    keys: &'a mut Vec<PairKey>,
    /// How many of `keys` have passed the filter. Those after them may yet be dropped.
    accepted: usize,
    limit: usize,
    keep_wanted: &'a dyn Fn(&mut [PairKey]) -> usize,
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
        let old_aabb = |proxy: u32| &self.broadphase.proxies[proxy as usize].old_aabb;
        let is_new = |key: &PairKey| {
            let [a, b] = key.proxies();
            !old_aabb(a).overlaps(old_aabb(b))
        };
        let batch = &mut self.keys[self.accepted..];
        let new = compact(batch, is_new);
        self.accepted += (self.keep_wanted)(&mut batch[..new]);
        self.keys.truncate(self.accepted);
        if self.accepted > self.limit { Err(TooManyPairs) } else { Ok(()) }
    }
}

/// One strip as a structure of arrays. Entry `k` is at `PAD + k`, between boxes that overlap nothing, so that a vector
/// may be loaded past either end.
#[derive(Debug, Default)]
struct Columns {
    min_x: Vec<f32>,
    min_y: Vec<f32>,
    max_y: Vec<f32>,
    /// `max.x` of the entries that did not change, and minus infinity for those that did.
    unchanged_max_x: Vec<f32>,
    /// The running maximum of `unchanged_max_x`, which tells a backward scan where to stop.
    running_max_x: Vec<f32>,
    /// The places in the strip of the entries that changed.
    changed: Vec<u32>,
    /// Their boxes at the last search.
    old_aabbs: Vec<Aabb>,
}

impl Columns {
    fn fill(&mut self, strip: &Strip, broadphase: &Broadphase) {
        let Broadphase { flags, proxies, .. } = broadphase;
        let count = strip.entries.len();
        let min_x = unpadded(&mut self.min_x, count);
        let min_y = unpadded(&mut self.min_y, count);
        let max_y = unpadded(&mut self.max_y, count);
        let unchanged_max_x = unpadded(&mut self.unchanged_max_x, count);
        let running_max_x = unpadded(&mut self.running_max_x, count);
        self.changed.resize(count, 0);
        let mut greatest = f32::NEG_INFINITY;
        let mut changed = 0;
        // Whether an entry changed is hard to predict, so this loop does not branch on it.
        for (index, Entry { aabb, proxy, .. }) in strip.entries.iter().enumerate() {
            let is_changed = flags[*proxy as usize] & CHANGED != 0;
            min_x[index] = aabb.min.x;
            min_y[index] = aabb.min.y;
            max_y[index] = aabb.max.y;
            let max_x = [aabb.max.x, f32::NEG_INFINITY][usize::from(is_changed)];
            greatest = if max_x > greatest { max_x } else { greatest };
            unchanged_max_x[index] = max_x;
            running_max_x[index] = greatest;
            self.changed[changed] = index as u32;
            changed += usize::from(is_changed);
        }
        self.changed.truncate(changed);
        let old_aabb = |&index: &u32| proxies[strip.entries[index as usize].proxy as usize].old_aabb;
        self.old_aabbs.clear();
        self.old_aabbs.extend(self.changed.iter().map(old_aabb));
        // This ends a forward scan, as the minus infinities before the first entry end a backward one.
        self.min_x[PAD + count..][..PAD].fill(f32::INFINITY);
    }
}

/// Makes room in a column for `count` entries, and gives their places.
#[inline]
fn unpadded(column: &mut Vec<f32>, count: usize) -> &mut [f32] {
    column.resize(column.len().max(count + 2 * PAD), f32::NEG_INFINITY);
    &mut column[PAD..][..count]
}

/// What an entry asks of the others along y.
#[derive(Clone, Copy)]
struct Band {
    /// They must overlap this interval.
    min_y: f32,
    max_y: f32,
    /// The pairs with those that start lower belong to another strip.
    lowest_start: f32,
}

/// Finds the pairs within a strip, by sweep and prune along x.
///
/// Each changed entry scans forward over all entries that start before it ends. An unchanged entry does not scan, so
/// each changed one also scans backward for the unchanged ones that reach it.
#[inline(always)]
fn sweep<S: Simd>(simd: S, strip: &Strip, columns: &Columns, found: &mut Found) -> Result<(), TooManyPairs> {
    let lanes = S::f32s::LEN;
    debug_assert!(lanes <= PAD);
    let bottom = found.broadphase.strips.bottom(strip);
    for (&index, old_aabb) in columns.changed.iter().zip(&columns.old_aabbs) {
        let entry = &strip.entries[index as usize];
        let Aabb { min, max } = entry.aabb;
        // Two boxes may share several strips. The pair belongs to the one in which the higher box starts.
        let lowest_start = if min.y >= bottom { f32::NEG_INFINITY } else { bottom };
        let band = Band { min_y: min.y, max_y: max.y, lowest_start };

        let mut start = PAD + index as usize + 1;
        while columns.min_x[start] <= max.x {
            let hits = load(simd, &columns.min_x, start).simd_le(max.x) & in_band(simd, columns, start, band);
            let new = hits & !was_paired(simd, columns, start, old_aabb);
            report(new.to_bitmask(), start, entry, strip, found);
            start += lanes;
        }

        let mut start = PAD + index as usize;
        while columns.running_max_x[start - 1] >= min.x {
            start -= lanes;
            let hits = load(simd, &columns.unchanged_max_x, start).simd_ge(min.x) & in_band(simd, columns, start, band);
            let new = hits & !was_paired(simd, columns, start, old_aabb);
            report(new.to_bitmask(), start, entry, strip, found);
        }
        found.filter_if_due()?;
    }
    Ok(())
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32], start: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[start..start + S::f32s::LEN])
}

#[inline(always)]
fn in_band<S: Simd>(simd: S, columns: &Columns, start: usize, band: Band) -> S::mask32s {
    let min_y = load(simd, &columns.min_y, start);
    let max_y = load(simd, &columns.max_y, start);
    min_y.simd_le(band.max_y) & min_y.simd_ge(band.lowest_start) & max_y.simd_ge(band.min_y)
}

/// The entries that have not changed, and that overlapped `old_aabb` too. The filter would drop them, but from here
/// it takes no trip to memory.
#[inline(always)]
fn was_paired<S: Simd>(simd: S, columns: &Columns, start: usize, old_aabb: &Aabb) -> S::mask32s {
    load(simd, &columns.min_x, start).simd_le(old_aabb.max.x)
        & load(simd, &columns.unchanged_max_x, start).simd_ge(old_aabb.min.x)
        & load(simd, &columns.min_y, start).simd_le(old_aabb.max.y)
        & load(simd, &columns.max_y, start).simd_ge(old_aabb.min.y)
}

/// Pairs `entry` with the entry at `start + k` in the columns, for each bit `k` of `hits`.
#[inline(always)]
fn report(mut hits: u64, start: usize, entry: &Entry, strip: &Strip, found: &mut Found) {
    while hits != 0 {
        let other = &strip.entries[start + hits.trailing_zeros() as usize - PAD];
        if other.owner != entry.owner {
            found.push(entry.proxy, other.proxy);
        }
        hits &= hits - 1;
    }
}

/// Finds the pairs between a strip's changed entries and the trees' unchanged proxies.
fn search_trees_from_strip(
    strip: &Strip,
    changed: &[u32],
    nearby: &mut Vec<u32>,
    found: &mut Found,
) -> Result<(), TooManyPairs> {
    let broadphase = found.broadphase;
    if broadphase.resting.is_empty() && broadphase.moving.is_empty() {
        return Ok(());
    }
    let bottom = broadphase.strips.bottom(strip);
    let width = QUERY_BATCH_WIDTH * broadphase.strips.height;
    let entry = |index: &u32| &strip.entries[*index as usize];
    let mut rest = changed;
    while let Some(first) = rest.first().map(entry) {
        let is_near = |index: &&u32| entry(index).aabb.min.x <= first.aabb.min.x + width;
        let count = rest.iter().take(QUERY_BATCH).take_while(is_near).count().max(1);
        let batch = &rest[..count];
        rest = &rest[count..];
        // A box that is in several strips looks from the lowest.
        let members = || batch.iter().map(entry).filter(|member| member.aabb.min.y >= bottom);
        let bounds = members().fold(Aabb::EMPTY, |all, member| all.union(&member.aabb));
        nearby.clear();
        for tree in [&broadphase.resting, &broadphase.moving] {
            tree.query(&bounds, NONE, |proxy| nearby.push(proxy));
        }
        for &proxy in nearby.iter().filter(|&&proxy| !broadphase.is_changed(proxy)) {
            let Proxy { aabb, owner, .. } = broadphase.proxies[proxy as usize];
            for member in members().filter(|member| member.aabb.overlaps(&aabb) & (member.owner != owner)) {
                found.push(member.proxy, proxy);
            }
        }
        found.filter_if_due()?;
    }
    Ok(())
}

/// Finds the pairs of the changed proxies that are in a tree.
fn search_from_trees(found: &mut Found) -> Result<(), TooManyPairs> {
    let broadphase = found.broadphase;
    for &proxy in &broadphase.changed {
        let Proxy { aabb, owner, home, .. } = broadphase.proxies[proxy as usize];
        if !matches!(home, Home::RestingTree | Home::MovingTree) {
            continue;
        }
        broadphase.strips.query(&aabb, |entry| {
            if entry.owner != owner {
                found.push(proxy, entry.proxy);
            }
        });
        let mut in_tree = |other: u32| {
            // When both changed, both look: the lower one reports.
            if proxy < other || !broadphase.is_changed(other) {
                found.push(proxy, other);
            }
        };
        broadphase.moving.query(&aabb, owner, &mut in_tree);
        if home == Home::MovingTree {
            broadphase.resting.query(&aabb, owner, &mut in_tree);
        }
        found.filter_if_due()?;
    }
    Ok(())
}
