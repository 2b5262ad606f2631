//! Moving boxes, in horizontal strips that are each sorted by x.
//!
//! The strip of row `k` covers `k * height <= y < (k + 1) * height`, and a box has an entry in each strip that it
//! crosses. Sweep and prune over a whole world would compare all the boxes of a tall pile: strips bound that.
//!
//! Only strips that hold something exist, so clusters far apart cost nothing extra, and only strips in which
//! something moved are rewritten.

use crate::aabb::Aabb;
use crate::clone_reusing_buffers;
use crate::compact::compact;
use crate::ray::BoxCast;
use std::ops::Range;

/// A box wider or taller than this many strips would slow every sweep that it takes part in.
const LARGEST_BOX: f32 = 8.0;
/// Row numbers are exact in an `f32` below this.
const FURTHEST_ROW: f32 = 8e6;
/// The size of the table that saves most searches for a row. Rows this far apart share a slot.
const HINTS: usize = 1024;
/// So many empty strips are kept, with their buffers, for whatever passes through next, and more while they are
/// under half of all.
const SPARE_STRIPS: usize = 16;
/// It suits boxes of about one unit, until there are some to measure.
const FIRST_HEIGHT: f32 = 4.0;
/// Rounds a width up, so that `min.x + width` never falls short of `max.x`.
const WIDTH_ROUNDING: f32 = 1.0001;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub aabb: Aabb,
    pub proxy: u32,
    pub owner: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Strip {
    pub row: i32,
    /// In ascending `min.x`.
    pub entries: Vec<Entry>,
    /// Whether something moved here since the last pair search.
    pub needs_search: bool,
    /// The entries that the next commit will merge in.
    arriving: Vec<Entry>,
    /// Whether it has arrivals, or stale entries.
    needs_commit: bool,
    /// No entry is wider, so none that starts further than this to the left of a box can reach it.
    widest: f32,
}

clone_reusing_buffers!(Strip { row, entries, needs_search, arriving, needs_commit, widest });

#[derive(Debug)]
pub(crate) struct Strips {
    /// In ascending rows.
    pub strips: Vec<Strip>,
    /// A power of two, so that a strip's edges are exact.
    pub height: f32,
    inverse_height: f32,
    /// Where each row was last found, by its low bits. A hint may be wrong.
    hints: [u32; HINTS],
}

clone_reusing_buffers!(Strips { strips, height, inverse_height, hints });

impl Default for Strips {
    fn default() -> Self {
        Self::with_height(FIRST_HEIGHT)
    }
}

impl Strips {
    pub fn with_height(height: f32) -> Self {
        debug_assert!(height.is_normal() && height.to_bits().trailing_zeros() >= f32::MANTISSA_DIGITS - 1);
        Self { strips: Vec::new(), height, inverse_height: 1.0 / height, hints: [0; HINTS] }
    }

    #[inline]
    pub fn can_hold(&self, aabb: &Aabb) -> bool {
        aabb.size().max_element() <= LARGEST_BOX * self.height && aabb.min.y.abs() < FURTHEST_ROW * self.height
    }

    /// Queues `entry` for the next [`commit`](Self::commit).
    #[inline]
    pub fn add(&mut self, entry: Entry) {
        debug_assert!(self.can_hold(&entry.aabb));
        for row in self.rows(&entry.aabb) {
            let strip = self.strip_mut(row);
            strip.arriving.push(entry);
            strip.needs_commit = true;
        }
    }

    /// Notes that an entry with this box is to be dropped by the next [`commit`](Self::commit).
    #[inline]
    pub fn mark_stale(&mut self, aabb: &Aabb) {
        for row in self.rows(aabb) {
            self.strip_mut(row).needs_commit = true;
        }
    }

    /// Rewrites the strips that were added to or marked, without the old entries of the proxies that are stale.
    pub fn commit(&mut self, is_stale: impl Fn(u32) -> bool) {
        let mut empty = 0;
        for strip in &mut self.strips {
            if std::mem::take(&mut strip.needs_commit) {
                strip.drop_entries(&is_stale);
                strip.merge_arrivals();
            }
            empty += usize::from(strip.entries.is_empty());
        }
        if empty > SPARE_STRIPS + self.strips.len() / 2 {
            self.strips.retain(|strip| !strip.entries.is_empty());
        }
    }

    /// Visits each entry that overlaps `aabb`, once.
    #[inline]
    pub fn query(&self, aabb: &Aabb, mut visit: impl FnMut(&Entry)) {
        for strip in self.crossing(aabb) {
            let bottom = self.bottom(strip);
            // The two boxes may share several strips. Only the one in which the higher box starts reports the entry.
            let starts_here = aabb.min.y >= bottom;
            for entry in strip.near(aabb) {
                if entry.aabb.overlaps(aabb) & (starts_here | (entry.aabb.min.y >= bottom)) {
                    visit(entry);
                }
            }
        }
    }

    /// Visits the entries along `cast`, nearer ones first, and perhaps twice. `visit` may lower `limit`.
    pub fn cast(&self, cast: &BoxCast, limit: &mut f64, visit: &mut impl FnMut(u32, &mut f64)) {
        let strips = self.crossing(&cast.bounds(0.0, *limit));
        for strip in in_direction(strips, cast.translation.y) {
            let bottom = f64::from(self.bottom(strip));
            let [from, to] = cast.time_in_band(bottom, bottom + f64::from(self.height), 1.0);
            if from > *limit {
                return;
            }
            // The box around the part of the cast that is in this strip. It shrinks as `visit` lowers the limit.
            let mut bounds = cast.bounds(from, to.clamp(from, *limit));
            for entry in in_direction(strip.near(&bounds), cast.translation.x) {
                if entry.aabb.overlaps(&bounds) && cast.entry(&entry.aabb, *limit).is_some() {
                    visit(entry.proxy, limit);
                    if from > *limit {
                        return;
                    }
                    bounds = cast.bounds(from, to.clamp(from, *limit));
                } else if !strip.could_reach(entry, &bounds) {
                    break;
                }
            }
        }
    }

    #[inline]
    pub fn bottom(&self, strip: &Strip) -> f32 {
        strip.row as f32 * self.height
    }

    /// The rows that a box crosses.
    #[inline]
    fn rows(&self, aabb: &Aabb) -> Range<i32> {
        // `floor`, which is a library call on some targets.
        let row = |y: f32| {
            let toward_zero = (y * self.inverse_height) as i32;
            toward_zero.saturating_sub(i32::from(toward_zero as f32 * self.height > y))
        };
        row(aabb.min.y)..row(aabb.max.y).saturating_add(1)
    }

    /// The strips that exist in those rows.
    #[inline]
    fn crossing(&self, aabb: &Aabb) -> &[Strip] {
        let rows = self.rows(aabb);
        let above = &self.strips[self.first_at_or_above(rows.start)..];
        &above[..above.partition_point(|strip| strip.row < rows.end)]
    }

    #[inline]
    fn first_at_or_above(&self, row: i32) -> usize {
        let guess = self.hints[row as usize % HINTS] as usize;
        match self.strips.get(guess) {
            Some(strip) if strip.row == row => guess,
            _ => self.strips.partition_point(|strip| strip.row < row),
        }
    }

    #[inline]
    fn strip_mut(&mut self, row: i32) -> &mut Strip {
        let index = self.first_at_or_above(row);
        if self.strips.get(index).is_none_or(|strip| strip.row != row) {
            self.open_strip(index, row);
        }
        self.hints[row as usize % HINTS] = index as u32;
        &mut self.strips[index]
    }

    #[cold]
    fn open_strip(&mut self, index: usize, row: i32) {
        self.strips.insert(index, Strip { row, ..Strip::default() });
    }
}

impl Strip {
    /// The entries that start near enough along x to overlap `aabb`.
    #[inline]
    fn near(&self, aabb: &Aabb) -> &[Entry] {
        let first = self.entries.partition_point(|entry| entry.aabb.min.x + self.widest < aabb.min.x);
        let rest = &self.entries[first..];
        &rest[..rest.partition_point(|entry| entry.aabb.min.x <= aabb.max.x)]
    }

    /// Whether `entry` is among those that are [`near`](Self::near) the box.
    fn could_reach(&self, entry: &Entry, aabb: &Aabb) -> bool {
        entry.aabb.min.x <= aabb.max.x && entry.aabb.min.x + self.widest >= aabb.min.x
    }

    fn drop_entries(&mut self, is_stale: impl Fn(u32) -> bool) {
        let kept = compact(&mut self.entries, |entry| !is_stale(entry.proxy));
        self.entries.truncate(kept);
        if kept == 0 {
            self.widest = 0.0;
        }
    }

    /// Merges two sorted lists in place, from the back, so that no entry moves twice.
    fn merge_arrivals(&mut self) {
        self.needs_search |= !self.arriving.is_empty();
        self.arriving.sort_unstable_by_key(|entry| sortable(entry.aabb.min.x));
        let mut unplaced = self.entries.len();
        self.entries.extend_from_slice(&self.arriving);
        let entries = &mut self.entries[..];
        for (earlier_arrivals, entry) in self.arriving.iter().enumerate().rev() {
            while unplaced > 0 && entries[unplaced - 1].aabb.min.x > entry.aabb.min.x {
                entries[unplaced + earlier_arrivals] = entries[unplaced - 1];
                unplaced -= 1;
            }
            entries[unplaced + earlier_arrivals] = *entry;
            let width = entry.aabb.size().x * WIDTH_ROUNDING;
            self.widest = if width > self.widest { width } else { self.widest };
        }
        self.arriving.clear();
    }
}

/// An integer that sorts as `value` does.
#[inline]
fn sortable(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}

/// The items in order, or in reverse if `direction` is negative.
fn in_direction<T>(items: &[T], direction: f64) -> impl Iterator<Item = &T> {
    (0..items.len()).map(move |index| &items[if direction < 0.0 { items.len() - 1 - index } else { index }])
}
