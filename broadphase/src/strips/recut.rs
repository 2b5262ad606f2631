//! Splits crowded strips and joins sparse ones, so that both the entries of a strip and the number of strips stay small.
//!
//! The three sizes below are far enough apart that a strip which was just cut is not soon cut again.

use super::{Strip, Strips};
use crate::work;

/// A strip with more entries is split, unless it is one row high.
const CROWDED: usize = 128;
/// The most entries in each of its pieces that has several rows.
const PIECE: usize = 64;
/// Neighbours are joined if they have no more entries than this together.
const SPARSE: usize = 32;
/// So many strips are left alone whatever they hold, with their buffers, for whatever passes through next.
const FEW_STRIPS: usize = 16;

impl Strips {
    pub(super) fn recut_if_uneven(&mut self) {
        // Once joined, any two neighbours have more than `SPARSE` entries. This waits for twice the strips that allows.
        let are_too_many = self.strips.len() > FEW_STRIPS + 4 * self.entry_count / SPARSE;
        if !are_too_many && !(0..self.strips.len()).any(|index| self.is_crowded(index)) {
            return;
        }
        let mut recut = Self {
            strips: Vec::with_capacity(self.strips.len() + 2),
            edges: Vec::new(),
            orders: Default::default(),
            ..*self
        };
        for index in 0..self.strips.len() {
            let is_crowded = self.is_crowded(index);
            let strip = std::mem::take(&mut self.strips[index]);
            let band = [self.edges[index], self.edges[index + 1]];
            if is_crowded {
                recut.append_pieces(&strip, band);
            } else {
                recut.append_or_join(strip, band[0]);
            }
        }
        recut.edges.push(f32::INFINITY);
        self.strips = recut.strips;
        self.edges = recut.edges;
    }

    fn is_crowded(&self, index: usize) -> bool {
        self.strips[index].entries.len() > CROWDED && self.edges[index + 1] - self.edges[index] > self.height
    }

    fn append_or_join(&mut self, strip: Strip, bottom: f32) {
        match self.strips.last_mut() {
            Some(lower) if lower.entries.len() + strip.entries.len() <= SPARSE => {
                // A box that starts further down is in the lower strip already.
                lower.arriving.extend(strip.entries.iter().filter(|entry| entry.aabb.min.y >= bottom));
                lower.merge_arrivals(&mut Vec::new());
                lower.needs_search |= strip.needs_search;
                lower.tags = lower.tags.union(strip.tags);
            }
            _ => {
                self.strips.push(strip);
                self.edges.push(bottom);
            }
        }
    }

    fn append_pieces(&mut self, strip: &Strip, [bottom, top]: [f32; 2]) {
        work::count(strip.entries.len());
        let first = self.strips.len();
        self.edges.push(bottom);
        self.edges.extend(self.cuts(strip, [bottom, top]));
        let blank = || Strip { needs_search: strip.needs_search, tags: strip.tags, ..Strip::default() };
        self.strips.resize_with(self.edges.len(), blank);
        let cuts = &self.edges[first + 1..];
        for entry in &strip.entries {
            let [low, high] = [entry.aabb.min.y, entry.aabb.max.y].map(|y| cuts.partition_point(|&cut| cut <= y));
            self.strips[first + low..=first + high].iter_mut().for_each(|piece| piece.push(*entry));
        }
    }

    /// The edges between a crowded strip's pieces, ascending.
    fn cuts(&self, strip: &Strip, [bottom, top]: [f32; 2]) -> Vec<f32> {
        let edge = |row: i32| row as f32 * self.height;
        let crossed = strip.entries.iter().flat_map(|entry| self.row(entry.aabb.min.y)..=self.row(entry.aabb.max.y));
        let mut rows: Vec<i32> = crossed.filter(|&row| (bottom..top).contains(&edge(row))).collect();
        rows.sort_unstable();

        let mut cuts = Vec::new();
        let mut in_piece = 0;
        for run in rows.chunk_by(|a, b| a == b) {
            in_piece += run.len();
            if in_piece > PIECE {
                cuts.push(edge(run[0]));
                in_piece = run.len();
            }
            // A row that is too full by itself is a piece of its own.
            if in_piece > PIECE {
                cuts.push(edge(run[0] + 1));
                in_piece = 0;
            }
        }
        cuts.dedup();
        cuts.retain(|&cut| bottom < cut && cut < top);
        cuts
    }
}
