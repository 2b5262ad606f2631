//! Boxes that are indexed once, for the overlaps among them and a few queries, and then thrown away.
//!
//! With nothing to edit, one sort does what the strips need upkeep for. Each box belongs to the row in which it starts. A row
//! is higher than its boxes, so one overlaps only boxes of its own row and the two beside it. Larger boxes are in a tree.

use crate::aabb::Aabb;
use crate::share::Share;
use crate::strips::sortable;
use crate::tags::{Selection, Tags};
use crate::tree::{Leaf, Tree};
use crate::work;

/// The height of the rows is chosen from about this many of the boxes.
const SAMPLES: usize = 32;
/// It is this many times the size that three in four are within, but no more than so many times that of the smallest tenth.
const USUAL_SIZES: f32 = 1.5;
const SMALL_SIZES: f32 = 16.0;
/// Roughly the nanoseconds that it takes to sort a box.
const SORT_COST: usize = 20;
/// Overlaps are visited this many at a time, so that the search for them needs no branch.
const BATCH: usize = 128;

/// A box, as it is given to a [`BoxSet`].
#[derive(Clone, Copy, Debug)]
pub struct OwnedBox {
    /// The box.
    pub aabb: Aabb,
    /// Boxes of one owner never pair.
    pub owner: u32,
    /// Whether its owner has so many that they must never be compared with each other.
    pub is_in_bulk: bool,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    aabb: Aabb,
    row: i32,
    index: u32,
}

/// Boxes that are known by their places in the list that they came in.
#[derive(Debug, Default)]
pub struct BoxSet {
    /// The boxes. Those that are added after [`index`](Self::index) are added by [`insert`](Self::insert).
    pub boxes: Vec<OwnedBox>,
    /// By row, and then in ascending `min.x`.
    entries: Vec<Entry>,
    /// No entry is as wide or as high.
    height: f32,
    /// The indices of the boxes that were too large for the rows.
    large: Vec<u32>,
    tree: Tree,
    order: Vec<(u64, u32)>,
    leaves: Vec<Leaf>,
}

impl BoxSet {
    /// Indexes the `boxes` afresh.
    pub fn index(&mut self, share: &mut impl Share) {
        self.height = self.row_height();
        self.order.clear();
        self.large.clear();
        for (index, &OwnedBox { aabb, is_in_bulk, .. }) in (0..).zip(&self.boxes) {
            if aabb.size().max_element() < self.height && !is_in_bulk {
                let row = self.row(aabb.min.y).cast_unsigned() ^ (1 << 31);
                self.order.push((u64::from(row) << 32 | u64::from(sortable(aabb.min.x)), index));
            } else {
                self.large.push(index);
            }
        }
        work::count(self.boxes.len());
        let Self { boxes, entries, order, large, tree, leaves, .. } = self;
        entries.resize(order.len(), Entry { aabb: Aabb::EMPTY, row: 0, index: 0 });
        let cost = SORT_COST * order.len();
        // Each piece more costs a part of the sort that no thread can share.
        let length = order.len().div_ceil(share.pieces(cost).div_ceil(4)).max(1);
        partition(order, length);
        let pieces = order.chunks_mut(length).zip(entries.chunks_mut(length));
        share.for_each(cost, pieces, &mut Vec::new(), |(order, entries), ()| {
            order.sort_unstable_by_key(key_of);
            for (entry, &(key, index)) in entries.iter_mut().zip(&*order) {
                let row = ((key >> 32) as u32 ^ (1 << 31)).cast_signed();
                *entry = Entry { aabb: boxes[index as usize].aabb, row, index };
            }
        });
        tree.build(large.iter().map(|&index| (index, boxes[index as usize].owner, boxes[index as usize].aabb)), leaves);
    }

    fn row_height(&self) -> f32 {
        let mut sizes = [0.0_f32; SAMPLES];
        let count = self.boxes.len().min(SAMPLES);
        for (sample, size) in sizes[..count].iter_mut().enumerate() {
            // A scrambled pick, since a scene's boxes often come in a pattern that repeats.
            let index = if count < SAMPLES { sample } else { sample * 40_503 % self.boxes.len() };
            *size = self.boxes[index].aabb.size().max_element();
        }
        sizes[..count].sort_unstable_by(f32::total_cmp);
        let [usual, small] = [USUAL_SIZES * sizes[3 * count / 4], SMALL_SIZES * sizes[count / 10]];
        if usual < small { usual } else { small }
    }

    #[inline]
    fn row(&self, y: f32) -> i32 {
        // In double precision the quotient is as good as exact. `floor` is a library call on some targets.
        let rows = f64::from(y) / f64::from(self.height);
        let toward_zero = rows as i32;
        toward_zero.saturating_sub(i32::from(f64::from(toward_zero) > rows))
    }

    /// Adds a box that queries will find, but not [`for_each_overlap`](Self::for_each_overlap).
    pub fn insert(&mut self, new: OwnedBox) {
        self.tree.insert(self.boxes.len() as u32, new.owner, new.aabb, Tags::ALL);
        self.boxes.push(new);
    }

    /// Visits each box that overlaps `aabb` and is not of this `owner`, once.
    pub fn query(&self, aabb: &Aabb, owner: u32, mut visit: impl FnMut(u32)) {
        self.tree.query(aabb, Selection::ALL.without(owner), &mut visit);
        self.query_rows(aabb, owner, visit);
    }

    fn query_rows(&self, aabb: &Aabb, owner: u32, mut visit: impl FnMut(u32)) {
        let leftmost = (aabb.min.x - self.height).next_down();
        let last_row = self.row(aabb.max.y);
        let mut row = self.row(aabb.min.y).saturating_sub(1);
        let mut rest = &self.entries[..];
        loop {
            rest = &rest[rest.partition_point(|entry| (entry.row, entry.aabb.min.x) < (row, leftmost))..];
            let Some(first) = rest.first().filter(|first| first.row <= last_row) else { return };
            // Rows that hold nothing are skipped.
            if std::mem::replace(&mut row, first.row) != first.row {
                continue;
            }
            for entry in rest.iter().take_while(|entry| entry.row == row && entry.aabb.min.x <= aabb.max.x) {
                work::count(1);
                if entry.aabb.overlaps(aabb) && self.boxes[entry.index as usize].owner != owner {
                    visit(entry.index);
                }
            }
            if row == last_row {
                return;
            }
            row += 1;
        }
    }

    /// Visits some of the pairs of boxes of different owners that overlap. Over all the `pieces`, each is visited once. It must come
    /// before any `insert`.
    pub fn for_each_overlap(&self, piece: usize, pieces: usize, mut visit: impl FnMut([u32; 2])) {
        let share_of = |count: usize| count * piece / pieces..count * (piece + 1) / pieces;
        let mut flush = |found: &[[u32; 2]]| {
            let owner = |index: u32| self.boxes[index as usize].owner;
            found.iter().filter(|&&[a, b]| owner(a) != owner(b)).for_each(|&pair| visit(pair));
        };
        let mut found = [[0; 2]; BATCH];
        let mut count = 0;
        // Sweep and prune: each box is compared with those that start within it along x.
        let mut scan = |entry: &Entry, later: &[Entry]| {
            for other in later.iter().take_while(|other| other.aabb.min.x <= entry.aabb.max.x) {
                work::count(1);
                found[count % BATCH] = [entry.index, other.index];
                count += usize::from((other.aabb.min.y <= entry.aabb.max.y) & (other.aabb.max.y >= entry.aabb.min.y));
                if count == BATCH {
                    flush(&found);
                    count = 0;
                }
            }
        };
        // A piece takes whole rows.
        let start_of_row = |place: usize| match self.entries.get(place) {
            Some(own) => self.entries[..place].partition_point(|entry| entry.row < own.row),
            None => place,
        };
        let own = share_of(self.entries.len());
        let own = start_of_row(own.start)..start_of_row(own.end);
        let mut below = &self.entries[start_of_row(own.start.saturating_sub(1))..own.start];
        for row in self.entries[own].chunk_by(|a, b| a.row == b.row) {
            row.iter().enumerate().for_each(|(place, entry)| scan(entry, &row[place + 1..]));
            let mut rows = [std::mem::replace(&mut below, row), row];
            while let [[lower, ..], [upper, ..]] = rows
                && lower.row + 1 == upper.row
            {
                let first = usize::from(upper.aabb.min.x < lower.aabb.min.x);
                scan(&rows[first][0], rows[1 - first]);
                rows[first] = &rows[first][1..];
            }
        }
        flush(&found[..count]);
        for &index in &self.large[share_of(self.large.len())] {
            let OwnedBox { aabb, owner, .. } = self.boxes[index as usize];
            self.query_rows(&aabb, owner, |other| visit([index, other]));
            self.tree.query(&aabb, Selection::ALL.without(owner), |other| {
                if other > index {
                    visit([index, other]);
                }
            });
        }
    }
}

fn key_of(&(key, _): &(u64, u32)) -> u64 {
    key
}

/// Orders the items so far that each run of `length` has those that it will have once they are sorted.
fn partition(order: &mut [(u64, u32)], length: usize) {
    if order.len() > length {
        let middle = order.len().div_ceil(length) / 2 * length;
        order.select_nth_unstable_by_key(middle, key_of);
        let (low, high) = order.split_at_mut(middle);
        partition(low, length);
        partition(high, length);
    }
}
