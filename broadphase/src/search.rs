//! The search for pairs of boxes that have come to overlap.

use crate::broadphase::{CHANGED, Home, Proxy};
use crate::strips::{Entry, Strip};
use crate::tree::NONE;
use crate::{Aabb, Broadphase, compact};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Entries of padding at each end of the columns: the widest vector.
const PAD: usize = 16;
/// Overlaps are sifted this many at a time, so that their records are fetched from memory together.
const SIFTING_BATCH: usize = 128;

/// Two proxies, the lower first. Keys sort by their first proxy, then their second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PairKey(u64);

impl PairKey {
    /// The key of two proxies, given in either order.
    #[inline]
    pub fn new(a: u32, b: u32) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    /// The two proxies, the lower first.
    #[inline]
    pub fn proxies(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}

/// A search was given up because it found more pairs than its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyPairs;

/// Scratch space for pair searches. It holds nothing that a later search depends on.
#[derive(Debug, Default)]
pub struct PairSearch {
    columns: Columns,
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
        broadphase.resting.rebuild_if_worn(&mut self.nearby);
        broadphase.moving.rebuild_if_worn(&mut self.nearby);
        let mut found = Found { broadphase, keys, sifted: 0, limit, keep_wanted };
        for strip in broadphase.strips.strips.iter().filter(|strip| strip.unsearched) {
            self.columns.fill(strip, broadphase);
            dispatch!(level, simd => sweep(simd, strip, &self.columns, &mut found))?;
            search_trees_from_strip(strip, &self.columns.changed, &mut self.nearby, &mut found)?;
        }
        search_from_trees(&mut found)?;
        found.sift()?;
        broadphase.finish_search();
        keys.sort_unstable();
        Ok(())
    }
}

impl Broadphase {
    fn finish_search(&mut self) {
        for proxy in self.changed.drain(..) {
            let record = &mut self.proxies[proxy as usize];
            record.searched = record.aabb;
            self.flags[proxy as usize] &= !CHANGED;
        }
        self.strips.strips.iter_mut().for_each(|strip| strip.unsearched = false);
    }

    fn is_changed(&self, proxy: u32) -> bool {
        self.flags[proxy as usize] & CHANGED != 0
    }
}

struct Found<'a> {
    broadphase: &'a Broadphase,
    keys: &'a mut Vec<PairKey>,
    /// The keys after these may yet be dropped.
    sifted: usize,
    limit: usize,
    keep_wanted: &'a dyn Fn(&mut [PairKey]) -> usize,
}

impl Found<'_> {
    #[inline(always)]
    fn overlap(&mut self, a: u32, b: u32) {
        self.keys.push(PairKey::new(a, b));
    }

    #[inline(always)]
    fn check_limit(&mut self) -> Result<(), TooManyPairs> {
        if self.keys.len() - self.sifted >= SIFTING_BATCH { self.sift() } else { Ok(()) }
    }

    /// Drops the pairs that overlapped at the last search too, and those that are not wanted.
    fn sift(&mut self) -> Result<(), TooManyPairs> {
        let searched = |proxy: u32| &self.broadphase.proxies[proxy as usize].searched;
        let batch = &mut self.keys[self.sifted..];
        let new = compact(batch, |key| !searched(key.proxies()[0]).overlaps(searched(key.proxies()[1])));
        self.sifted += (self.keep_wanted)(&mut batch[..new]);
        self.keys.truncate(self.sifted);
        if self.sifted > self.limit { Err(TooManyPairs) } else { Ok(()) }
    }
}

/// One strip, a field to a column, padded with boxes that overlap nothing.
#[derive(Debug, Default)]
struct Columns {
    min_x: Vec<f32>,
    min_y: Vec<f32>,
    max_y: Vec<f32>,
    /// `max.x` of the entries that did not change, and minus infinity for those that did.
    unchanged_max_x: Vec<f32>,
    /// The running maximum of `unchanged_max_x`, which tells a backward scan where to stop.
    reach: Vec<f32>,
    /// The entries that changed.
    changed: Vec<u32>,
    /// Their boxes at the last search.
    searched: Vec<Aabb>,
}

impl Columns {
    fn fill(&mut self, strip: &Strip, Broadphase { flags, proxies, .. }: &Broadphase) {
        let count = strip.entries.len();
        let [min_x, min_y, max_y, unchanged_max_x, reaches] =
            [&mut self.min_x, &mut self.min_y, &mut self.max_y, &mut self.unchanged_max_x, &mut self.reach].map(
                |column| {
                    column.resize(column.len().max(count + 2 * PAD), f32::NEG_INFINITY);
                    &mut column[PAD..][..count]
                },
            );
        self.changed.resize(count, 0);
        let mut reach = f32::NEG_INFINITY;
        let mut changed = 0;
        for (index, Entry { aabb, proxy, .. }) in strip.entries.iter().enumerate() {
            let is_changed = flags[*proxy as usize] & CHANGED != 0;
            min_x[index] = aabb.min.x;
            min_y[index] = aabb.min.y;
            max_y[index] = aabb.max.y;
            let max_x = [aabb.max.x, f32::NEG_INFINITY][usize::from(is_changed)];
            reach = if max_x > reach { max_x } else { reach };
            unchanged_max_x[index] = max_x;
            reaches[index] = reach;
            self.changed[changed] = index as u32;
            changed += usize::from(is_changed);
        }
        self.changed.truncate(changed);
        self.searched.clear();
        self.searched
            .extend(self.changed.iter().map(|&index| proxies[strip.entries[index as usize].proxy as usize].searched));
        self.min_x[PAD + count..][..PAD].fill(f32::INFINITY);
    }
}

/// Finds the pairs within a strip. Each changed entry looks ahead at all entries, and back at unchanged ones.
#[inline(always)]
fn sweep<S: Simd>(simd: S, strip: &Strip, columns: &Columns, found: &mut Found) -> Result<(), TooManyPairs> {
    let lanes = S::f32s::LEN;
    let bottom = found.broadphase.strips.bottom(strip);
    for (&index, before) in columns.changed.iter().zip(&columns.searched) {
        let entry = &strip.entries[index as usize];
        let Aabb { min, max } = entry.aabb;
        // Two boxes may share several strips. The pair belongs to the one in which the higher box starts.
        let lowest_start = if min.y >= bottom { f32::NEG_INFINITY } else { bottom };
        let band = [min.y, max.y, lowest_start];
        let mut start = PAD + index as usize + 1;
        while columns.min_x[start] <= max.x {
            let hits = load(simd, &columns.min_x, start).simd_le(max.x) & in_band(simd, columns, start, band);
            report((hits & !was_paired(simd, columns, start, before)).to_bitmask(), start, entry, strip, found);
            start += lanes;
        }
        let mut end = PAD + index as usize;
        while columns.reach[end - 1] >= min.x {
            end -= lanes;
            let hits = load(simd, &columns.unchanged_max_x, end).simd_ge(min.x) & in_band(simd, columns, end, band);
            report((hits & !was_paired(simd, columns, end, before)).to_bitmask(), end, entry, strip, found);
        }
        found.check_limit()?;
    }
    Ok(())
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32], start: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[start..start + S::f32s::LEN])
}

#[inline(always)]
fn in_band<S: Simd>(simd: S, columns: &Columns, start: usize, [low, high, lowest_start]: [f32; 3]) -> S::mask32s {
    let min_y = load(simd, &columns.min_y, start);
    min_y.simd_le(high) & min_y.simd_ge(lowest_start) & load(simd, &columns.max_y, start).simd_ge(low)
}

/// The entries that have not changed, and that overlapped `before` too.
#[inline(always)]
fn was_paired<S: Simd>(simd: S, columns: &Columns, start: usize, before: &Aabb) -> S::mask32s {
    load(simd, &columns.min_x, start).simd_le(before.max.x)
        & load(simd, &columns.unchanged_max_x, start).simd_ge(before.min.x)
        & load(simd, &columns.min_y, start).simd_le(before.max.y)
        & load(simd, &columns.max_y, start).simd_ge(before.min.y)
}

#[inline(always)]
fn report(mut hits: u64, start: usize, entry: &Entry, strip: &Strip, found: &mut Found) {
    while hits != 0 {
        let other = &strip.entries[start + hits.trailing_zeros() as usize - PAD];
        if other.owner != entry.owner {
            found.overlap(entry.proxy, other.proxy);
        }
        hits &= hits - 1;
    }
}

/// Finds the pairs between a strip's changed entries and the trees' unchanged proxies.
/// Neighbours in the strip share one descent.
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
    let span = 2.0 * broadphase.strips.height;
    let entry = |index: &u32| &strip.entries[*index as usize];
    let mut rest = changed;
    while let Some(first) = rest.first().map(entry) {
        let count = rest.iter().take(16).take_while(|index| entry(index).aabb.min.x <= first.aabb.min.x + span).count();
        let group;
        (group, rest) = rest.split_at(count.max(1));
        let members = || group.iter().map(entry).filter(|member| member.aabb.min.y >= bottom);
        let bounds = members().fold(Aabb::EMPTY, |all, member| all.union(&member.aabb));
        nearby.clear();
        for tree in [&broadphase.resting, &broadphase.moving] {
            tree.query(&bounds, NONE, |proxy| nearby.push(proxy));
        }
        for &proxy in nearby.iter().filter(|&&proxy| !broadphase.is_changed(proxy)) {
            let Proxy { aabb, owner, .. } = broadphase.proxies[proxy as usize];
            for member in members().filter(|member| member.aabb.overlaps(&aabb) & (member.owner != owner)) {
                found.overlap(member.proxy, proxy);
            }
        }
        found.check_limit()?;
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
                found.overlap(proxy, entry.proxy);
            }
        });
        let mut in_tree = |other: u32| {
            // When both changed, both look: the lower one reports.
            if proxy < other || !broadphase.is_changed(other) {
                found.overlap(proxy, other);
            }
        };
        broadphase.moving.query(&aabb, owner, &mut in_tree);
        if home == Home::MovingTree {
            broadphase.resting.query(&aabb, owner, &mut in_tree);
        }
        found.check_limit()?;
    }
    Ok(())
}
