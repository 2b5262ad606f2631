//! One strip: the moving boxes that cross a horizontal band, sorted by x.

use crate::aabb::Aabb;
use crate::compact::compact;
use crate::tags::{FoldedTags, Tags};
use crate::{clone_reusing_buffers, work};

/// Rounds a width up, so that `min.x + width` never falls short of `max.x`.
const WIDTH_ROUNDING: f32 = 1.0001;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub aabb: Aabb,
    pub proxy: u32,
    pub owner: u32,
    pub tags: FoldedTags,
}

/// Scratch space for sorting a strip's arrivals: each one's position in the high half, and its index in the low half.
pub(super) type Order = Vec<u64>;

#[derive(Debug, Default)]
pub(crate) struct Strip {
    /// In ascending `min.x`.
    pub entries: Vec<Entry>,
    /// Whether something moved here since the last pair search.
    pub needs_search: bool,
    /// The entries that the next commit will merge in.
    pub(super) arriving: Vec<Entry>,
    /// Whether it has arrivals, or stale entries.
    pub(super) needs_commit: bool,
    /// No entry is wider, so none that starts further than this to the left of a box can reach it.
    pub(super) widest: f32,
    /// At least those of the entries.
    pub(super) tags: Tags,
}

clone_reusing_buffers!(Strip { entries, needs_search, arriving, needs_commit, widest, tags });

impl Strip {
    /// The entries from the first that could reach `x` from the left.
    #[inline]
    pub(super) fn reaching(&self, x: f32) -> &[Entry] {
        &self.entries[self.entries.partition_point(|entry| entry.aabb.min.x + self.widest < x)..]
    }

    /// The entries that start at `x` or before it.
    #[inline]
    pub(super) fn starting_by(&self, x: f32) -> &[Entry] {
        &self.entries[..self.entries.partition_point(|entry| entry.aabb.min.x <= x)]
    }

    /// Whether `entry` starts near enough along x to overlap the box.
    #[inline]
    pub(super) fn could_reach(&self, entry: &Entry, aabb: &Aabb) -> bool {
        (entry.aabb.min.x <= aabb.max.x) & (entry.aabb.min.x + self.widest >= aabb.min.x)
    }

    /// Drops the entries of the proxies that are stale, and merges the arrivals in.
    pub(super) fn commit(&mut self, is_stale: impl Fn(u32) -> bool, order: &mut Order) {
        work::count(self.entries.len() + self.arriving.len());
        let kept = compact(&mut self.entries, |entry| !is_stale(entry.proxy));
        self.entries.truncate(kept);
        if kept == 0 {
            self.widest = 0.0;
        }
        self.needs_commit = false;
        self.needs_search |= !self.arriving.is_empty();
        self.merge_arrivals(order);
    }

    /// Merges two sorted lists in place, from the back, so that no entry moves twice.
    pub(super) fn merge_arrivals(&mut self, order: &mut Order) {
        // Plain integers sort in half the time that entries do.
        order.clear();
        let keys = self.arriving.iter().map(|entry| u64::from(sortable(entry.aabb.min.x)) << 32);
        order.extend(keys.zip(0..).map(|(key, index)| key | index));
        order.sort_unstable();
        let mut unplaced = self.entries.len();
        self.entries.extend_from_slice(&self.arriving);
        let entries = &mut self.entries[..];
        for (earlier_arrivals, &key) in order.iter().enumerate().rev() {
            let entry = &self.arriving[key as u32 as usize];
            while unplaced > 0 && entries[unplaced - 1].aabb.min.x > entry.aabb.min.x {
                entries[unplaced + earlier_arrivals] = entries[unplaced - 1];
                unplaced -= 1;
            }
            entries[unplaced + earlier_arrivals] = *entry;
            self.widest = widened(self.widest, entry);
        }
        self.arriving.clear();
    }

    /// Appends an entry that starts no further left than the others.
    pub(super) fn push(&mut self, entry: Entry) {
        self.widest = widened(self.widest, &entry);
        self.entries.push(entry);
    }
}

#[inline]
fn widened(widest: f32, entry: &Entry) -> f32 {
    let width = entry.aabb.size().x * WIDTH_ROUNDING;
    if width > widest { width } else { widest }
}

/// An integer that sorts as `value` does.
#[inline]
pub(crate) fn sortable(value: f32) -> u32 {
    let bits = value.to_bits() as i32;
    (bits ^ (bits >> 31 | i32::MIN)) as u32
}
