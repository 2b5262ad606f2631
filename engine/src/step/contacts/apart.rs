//! Which pairs that are apart may have met.
//!
//! Each keeps a separating axis, and a lower bound on the gap along it. The bodies' travel wears the bound down, and the
//! pair is due for SAT only once the bound is inside the contact margin.

use crate::state::{ApartPair, Chunk, Shapes};
use crate::tolerances::{STEP_ROUNDING, Tolerances};
use glam::Vec2;
use skerry2d_broadphase::{Broadphase, PairKey, compact};
use skerry2d_solver::Travel;

/// How many new pairs ahead their parts are asked for.
const PREFETCH: usize = 4;
/// A chunk in which more than one pair in this many has begun is pruned at once, to give their room back.
const MANY_BEGUN: usize = 8;

/// Which of a step's rounds over the pairs this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// It follows the last step's travel, and wakes the sleepers that are touched.
    First,
    /// It gives the bodies that were just woken their contacts. The sleepers that those touch wake after the solve, or
    /// in the next step, so that one touch does not wake a whole level at once.
    AfterWaking,
}

/// A chunk's old and new pairs in one list, in key order.
///
/// The buffers only grow, and have counts beside them. So an entry is always written, and kept by adding to the count,
/// with no branch.
#[derive(Debug, Default)]
pub(super) struct MergedChunk {
    pairs: Vec<ApartPair>,
    pair_count: usize,
    /// Indices in `pairs`.
    due: Vec<u32>,
    due_count: usize,
}

impl MergedChunk {
    /// Merges a chunk. In the first pass it wears the old pairs' gaps down, and those that may have closed are due. New
    /// pairs always are.
    pub fn merge(&mut self, chunk: Chunk, pass: Pass, shapes: &Shapes, travels: &[Travel], tolerances: &Tolerances) {
        let Chunk { mut old, new } = chunk;
        let blank = ApartPair { key: PairKey::new(0, 0), bodies: [0; 2], axis: Vec2::ZERO, gap: 0.0, has_begun: false };
        let most = self.pairs.len().max(old.len() + new.len());
        self.pairs.resize(most, blank);
        self.due.resize(most, 0);
        let merged = &mut self.pairs[..];
        let due = &mut self.due[..];
        let mut pair_count = 0;
        let mut due_count = 0;

        let wear = f32::from(pass == Pass::First);
        // Half a slop covers rounding, in the bound and in SAT.
        let due_gap = if pass == Pass::First { tolerances.margin + 0.5 * tolerances.slop } else { f32::NEG_INFINITY };
        // No pair has this key, so the old pairs after the last new one come before it.
        let end = PairKey::new(u32::MAX, u32::MAX);
        for (index, &key) in new.iter().chain([&end]).enumerate() {
            new.get(index + PREFETCH).inspect(|&&ahead| shapes.prefetch_pair(ahead));
            let mut passed = 0;
            for pair in old.iter().take_while(|pair| pair.key < key) {
                let [a, b] = pair.bodies;
                let gap = pair.gap + wear * least_change(pair, &travels[a as usize], &travels[b as usize]);
                merged[pair_count] = ApartPair { gap, ..*pair };
                due[due_count] = pair_count as u32;
                // Written so that a gap that is not a number is due.
                let is_clear = gap >= due_gap;
                due_count += usize::from(!is_clear & !pair.has_begun);
                pair_count += usize::from(!pair.has_begun);
                passed += 1;
            }
            if key != end {
                // A new pair replaces an old one with its key.
                old = &old[passed + usize::from(old.get(passed).is_some_and(|pair| pair.key == key))..];
                merged[pair_count] = ApartPair { key, bodies: shapes.bodies_of(key), ..blank };
                due[due_count] = pair_count as u32;
                pair_count += 1;
                due_count += 1;
            }
        }
        self.pair_count = pair_count;
        self.due_count = due_count;
    }

    pub fn pairs(&self) -> &[ApartPair] {
        &self.pairs[..self.pair_count]
    }

    /// The pairs, and the indices of those that are due.
    pub fn pairs_and_due(&mut self) -> (&mut [ApartPair], &[u32]) {
        (&mut self.pairs[..self.pair_count], &self.due[..self.due_count])
    }

    /// Drops the pairs that have begun and those whose boxes have parted, if it `is_time` or many have `begun`.
    pub fn prune_if(&mut self, is_time: bool, begun: usize, broadphase: &Broadphase) {
        if is_time || MANY_BEGUN * begun > self.pair_count {
            let stays = |pair: &ApartPair| !pair.has_begun & broadphase.boxes_overlap(pair.key);
            self.pair_count = compact(&mut self.pairs[..self.pair_count], stays);
        }
    }
}

/// A lower bound on how a step's travels changed a pair's separation along its axis.
///
/// The shifts change it by their difference along the axis, and each turn by no more than its swing. A gap is worn down
/// over thousands of steps, and rounding may err the same way in each. So each step also gives up more than its own
/// rounding could have gained.
#[inline(always)]
fn least_change(pair: &ApartPair, a: &Travel, b: &Travel) -> f32 {
    let shift = b.shift - a.shift;
    let swing = a.swing + b.swing;
    let rounding = STEP_ROUNDING * (pair.gap.abs() + shift.abs().element_sum() + swing);
    pair.axis.dot(shift) - (swing + rounding)
}
