//! Moving boxes, in horizontal strips that are each sorted by x.
//!
//! Sweep and prune over a whole world would compare all the boxes of a tall pile: strips bound that. They cover the
//! whole y axis, and a box has an entry in each strip that it crosses. Only strips in which something moved are
//! rewritten.
//!
//! A strip is a whole number of *rows* high. A row suits the size of the boxes, and is all that a crowded strip has. Where
//! boxes are few, a strip takes as many rows as give it enough entries to be worth its overhead. `recut.rs` sees to that.

mod recut;
mod strip;

pub(crate) use strip::{Entry, Strip, sortable};

use crate::aabb::Aabb;
use crate::ray::BoxCast;
use crate::reuse::Scratch;
use crate::share::Share;
use crate::tags::{Selection, Tags};
use crate::{clone_reusing_buffers, work};
use std::ops::Range;
use strip::Order;

/// A box wider or taller than this many rows would slow every sweep that it takes part in.
const LARGEST_BOX: f32 = 8.0;
/// Row numbers are exact in an `f32` below this.
const FURTHEST_ROW: f32 = 8e6;
/// The size of the table that saves most searches for a strip. Rows this far apart share a slot.
const HINTS: usize = 512;
/// It suits boxes of about one unit, until there are some to measure.
const FIRST_HEIGHT: f32 = 4.0;
/// Roughly the nanoseconds that a commit takes for an entry that stays, and for one that arrives, and that it takes to
/// mark the strips of a stale one.
const STAYING_COST: usize = 2;
const ARRIVING_COST: usize = 25;
const MARKING_COST: usize = 16;

#[derive(Debug)]
pub(crate) struct Strips {
    /// From the lowest up. There is at least one.
    pub strips: Vec<Strip>,
    /// Strip `k` covers `edges[k] <= y < edges[k + 1]`. The first edge and the last are infinite.
    edges: Vec<f32>,
    /// The height of a row. It is a power of two, so that the edges are exact.
    pub height: f32,
    inverse_height: f32,
    /// The strip in which each row was last found, by the row's low bits. A hint may be wrong.
    hints: [u32; HINTS],
    /// The strip of the last entry added. Where rows far outnumber the hints, neighbours still tend to come in turn.
    last_hint: u32,
    /// The union of the strips' tags.
    tags: Tags,
    /// As of the last commit.
    entry_count: usize,
    /// By thread.
    orders: Scratch<Vec<Order>>,
}

clone_reusing_buffers!(Strips { strips, edges, height, inverse_height, hints, last_hint, tags, entry_count, orders });

impl Default for Strips {
    fn default() -> Self {
        Self::with_height(FIRST_HEIGHT)
    }
}

impl Strips {
    pub fn with_height(height: f32) -> Self {
        debug_assert!(height.is_normal() && height.to_bits().trailing_zeros() >= f32::MANTISSA_DIGITS - 1);
        Self {
            strips: vec![Strip::default()],
            edges: vec![f32::NEG_INFINITY, f32::INFINITY],
            height,
            inverse_height: 1.0 / height,
            hints: [0; HINTS],
            last_hint: 0,
            tags: Tags::default(),
            entry_count: 0,
            orders: Scratch::default(),
        }
    }

    #[inline]
    pub fn can_hold(&self, aabb: &Aabb) -> bool {
        aabb.size().max_element() <= LARGEST_BOX * self.height && aabb.min.y.abs() < FURTHEST_ROW * self.height
    }

    /// Queues `entry` for the next [`commit`](Self::commit).
    #[inline]
    pub fn add(&mut self, entry: Entry, tags: Tags) {
        debug_assert!(self.can_hold(&entry.aabb));
        let mut index = self.strip_at(entry.aabb.min.y);
        self.hints[self.hint_slot(entry.aabb.min.y)] = index as u32;
        self.last_hint = index as u32;
        loop {
            let strip = &mut self.strips[index];
            strip.arriving.push(entry);
            strip.tags = strip.tags.union(tags);
            strip.needs_commit = true;
            index += 1;
            if self.edges[index] > entry.aabb.max.y {
                return;
            }
        }
    }

    /// Notes that an entry with this box is to be dropped by the next [`commit`](Self::commit).
    #[inline]
    pub fn mark_stale(&mut self, aabb: &Aabb) {
        let crossing = self.crossing(aabb);
        self.strips[crossing].iter_mut().for_each(|strip| strip.needs_commit = true);
    }

    /// Marks every strip, and returns `true`, if that costs less than to find those of so many stale entries.
    pub fn mark_all_if_many(&mut self, stale: usize) -> bool {
        let are_many = MARKING_COST * stale >= STAYING_COST * self.entry_count;
        self.strips.iter_mut().take_while(|_| are_many).for_each(|strip| strip.needs_commit = true);
        are_many
    }

    /// Rewrites the strips that were added to or marked, without the old entries of the proxies that are stale. Returns
    /// how many entries and strips it went through.
    pub fn commit(&mut self, share: &mut impl Share, is_stale: impl Fn(u32) -> bool + Sync) -> usize {
        work::count(self.strips.len());
        let mut staying = 0;
        let mut arriving = 0;
        for strip in self.strips.iter().filter(|strip| strip.needs_commit) {
            staying += strip.entries.len();
            arriving += strip.arriving.len();
        }
        let cost = STAYING_COST * staying + ARRIVING_COST * arriving;
        let piece_size = self.strips.len().div_ceil(share.pieces(cost));
        share.for_each(cost, self.strips.chunks_mut(piece_size), &mut self.orders.0, |piece, shared_order| {
            // The threads' buffers are described side by side in memory, so each works on a copy of its description.
            let mut order = std::mem::take(shared_order);
            piece.iter_mut().filter(|strip| strip.needs_commit).for_each(|strip| strip.commit(&is_stale, &mut order));
            *shared_order = order;
        });
        self.tags = Tags::default();
        self.entry_count = 0;
        for strip in &mut self.strips {
            self.entry_count += strip.entries.len();
            if strip.entries.is_empty() {
                strip.tags = Tags::default();
            }
            self.tags = self.tags.union(strip.tags);
        }
        self.recut_if_uneven();
        staying + self.strips.len()
    }

    /// Visits each entry with selected tags that overlaps `aabb`, once.
    #[inline]
    pub fn query(&self, aabb: &Aabb, selection: Selection, mut visit: impl FnMut(&Entry)) {
        if !selection.admits(self.tags) {
            return;
        }
        for index in self.crossing(aabb).filter(|&index| selection.admits(self.strips[index].tags)) {
            let bottom = self.bottom(index);
            // The two boxes may share several strips. Only the one in which the higher box starts reports the entry.
            let starts_here = aabb.min.y >= bottom;
            let entries = self.strips[index].reaching(aabb.min.x);
            for entry in entries.iter().take_while(|entry| entry.aabb.min.x <= aabb.max.x) {
                work::count(1);
                if entry.aabb.overlaps(aabb)
                    & selection.admits_folded(entry.tags)
                    & (starts_here | (entry.aabb.min.y >= bottom))
                {
                    visit(entry);
                }
            }
        }
    }

    /// Visits the entries with selected tags whose boxes overlap the bounds of `cast`, nearer ones first, and perhaps
    /// twice. `visit` may lower `limit`.
    #[inline]
    pub fn cast(&self, cast: &BoxCast, selection: Selection, limit: &mut f64, mut visit: impl FnMut(&Entry, &mut f64)) {
        if !selection.admits(self.tags) {
            return;
        }
        let crossing = self.crossing(&cast.whole);
        for step in 0..crossing.len() {
            let index = if cast.translation.y < 0.0 { crossing.end - 1 - step } else { crossing.start + step };
            let strip = &self.strips[index];
            let [from, to] = cast.time_in_band(self.edges[index].into(), self.edges[index + 1].into());
            if from > *limit {
                return;
            }
            if !selection.admits(strip.tags) {
                continue;
            }
            // The box around the part of the cast that is in this strip. It shrinks as `visit` lowers the limit.
            let mut bounds = cast.bounds(from, to.clamp(from, *limit));
            let is_leftward = cast.translation.x < 0.0;
            let entries = if is_leftward { strip.starting_by(bounds.max.x) } else { strip.reaching(bounds.min.x) };
            for step in 0..entries.len() {
                work::count(1);
                let entry = &entries[if is_leftward { entries.len() - 1 - step } else { step }];
                if entry.aabb.overlaps(&bounds) & selection.admits_folded(entry.tags) {
                    let before = *limit;
                    visit(entry, limit);
                    if from > *limit {
                        return;
                    } else if *limit < before {
                        bounds = cast.bounds(from, to.clamp(from, *limit));
                    }
                } else if !strip.could_reach(entry, &bounds) {
                    break;
                }
            }
        }
    }

    #[inline]
    pub fn bottom(&self, strip: usize) -> f32 {
        self.edges[strip]
    }

    /// The strips that a box crosses.
    #[inline]
    fn crossing(&self, aabb: &Aabb) -> Range<usize> {
        let first = self.strip_at(aabb.min.y);
        let higher = self.edges[first + 1..self.strips.len()].iter().take_while(|&&edge| edge <= aabb.max.y);
        first..first + 1 + higher.count()
    }

    #[inline]
    fn strip_at(&self, y: f32) -> usize {
        let holds_y = |&guess: &usize| match self.edges.get(guess..guess + 2) {
            Some(&[bottom, top]) => (bottom <= y) & (y < top),
            _ => false,
        };
        let guesses = [self.hints[self.hint_slot(y)] as usize, self.last_hint as usize];
        let search = || self.edges[1..self.strips.len()].partition_point(|&edge| edge <= y);
        guesses.into_iter().find(holds_y).unwrap_or_else(search)
    }

    #[inline]
    fn hint_slot(&self, y: f32) -> usize {
        // Adding a large whole number of tables lets the conversion round down, but for rows too low to need a hint.
        (y * self.inverse_height + (8 * HINTS) as f32) as i32 as usize % HINTS
    }

    #[inline]
    fn row(&self, y: f32) -> i32 {
        // `floor`, which is a library call on some targets.
        let toward_zero = (y * self.inverse_height) as i32;
        toward_zero.saturating_sub(i32::from(toward_zero as f32 * self.height > y))
    }
}
