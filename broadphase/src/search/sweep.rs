//! Sweep and prune within one strip, with vector compares.

use super::{Found, TooManyPairs};
use crate::aabb::Aabb;
use crate::proxies::{CHANGED, Proxies};
use crate::strips::{Entry, Strip};
use crate::work;
use fearless_simd::prelude::*;

/// Entries of padding at each end of the columns: the widest vector.
const PAD: usize = 16;

/// One strip as a structure of arrays. Entry `k` is at `PAD + k`, between boxes that overlap nothing, so that a vector
/// may be loaded past either end.
#[derive(Debug, Default)]
pub(super) struct Columns {
    min_x: Vec<f32>,
    min_y: Vec<f32>,
    max_y: Vec<f32>,
    /// `max.x` of the entries that did not change, and minus infinity for those that did.
    unchanged_max_x: Vec<f32>,
    /// The running maximum of `unchanged_max_x`, which tells a backward scan where to stop.
    running_max_x: Vec<f32>,
    /// The places in the strip of the entries that changed.
    pub changed: Vec<u32>,
    /// Their boxes at the last search.
    old_aabbs: Vec<Aabb>,
}

impl Columns {
    pub fn fill(&mut self, strip: &Strip, proxies: &Proxies) {
        let flags = &proxies.flags[..];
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
            let is_changed = flags[*proxy as usize].has(CHANGED);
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
        let old_aabb = |&index: &u32| proxies.records[strip.entries[index as usize].proxy as usize].old_aabb;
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
pub(super) fn sweep<S: Simd>(
    simd: S,
    strip: &Strip,
    bottom: f32,
    columns: &Columns,
    found: &mut Found,
) -> Result<(), TooManyPairs> {
    let lanes = S::f32s::LEN;
    debug_assert!(lanes <= PAD);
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
            work::count(1);
            start += lanes;
        }

        let mut start = PAD + index as usize;
        while columns.running_max_x[start - 1] >= min.x {
            work::count(1);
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
