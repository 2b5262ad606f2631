//! Takes the pairs that are apart through the cache a stretch at a time.
//!
//! They go once round their ring: off its front, through a stretch, in which the new pairs join them, and onto its
//! back.

use crate::state::{ApartPair, GONE, State};
use crate::tolerances::STEP_ROUNDING;
use glam::Vec2;
use skerry2d_broadphase::{PairKey, compact};
use skerry2d_solver::Travel;
use std::collections::VecDeque;

/// The most old pairs in a stretch, and the most new ones.
const LENGTH: usize = 8192;

/// What has yet to go through a stretch in this round.
pub(super) struct Remaining<'a> {
    /// The number of pairs at the front of the ring.
    pub old: usize,
    /// In key order.
    pub new: &'a [PairKey],
}

/// The buffers only grow, so that they are written without a branch.
#[derive(Debug, Default)]
pub(super) struct Stretch {
    pairs: Vec<ApartPair>,
    pair_count: usize,
    due: Vec<u32>,
    due_count: usize,
}

/// A lower bound on how a step's travels changed a pair's separation along its axis.
///
/// A gap is worn down over thousands of steps, and rounding may err the same way in each. So each step gives up more
/// than its own rounding could have gained.
#[inline(always)]
fn least_change(pair: &ApartPair, a: &Travel, b: &Travel) -> f32 {
    let shift = b.shift - a.shift;
    let swing = a.swing + b.swing;
    let rounding = STEP_ROUNDING * (pair.gap.abs() + shift.abs().element_sum() + swing);
    pair.axis.dot(shift) - (swing + rounding)
}

impl Stretch {
    /// Takes the next pairs. Given a `due_gap`, it wears the old ones' gaps down by their bodies' travel, and those
    /// that end below it are due. New pairs always are.
    pub fn take(&mut self, state: &mut State, remaining: &mut Remaining, due_gap: Option<f32>) {
        let front = state.apart.as_slices().0;
        let arriving = remaining.new;
        let old = &front[..front.len().min(remaining.old).min(LENGTH)];
        let new = &arriving[..arriving.len().min(LENGTH)];
        // The stretch ends before the first pair that is left out. No pair has the last key.
        let last = PairKey::new(u32::MAX, u32::MAX);
        let next_old = if old.len() < remaining.old { state.apart[old.len()].key } else { last };
        let end = next_old.min(arriving.get(new.len()).copied().unwrap_or(last));
        let old_count = old.partition_point(|pair| pair.key < end);
        let new_count = new.partition_point(|&key| key < end);
        self.merge(state, (&old[..old_count], &new[..new_count], end), due_gap);
        state.apart.drain(..old_count);
        *remaining = Remaining { old: remaining.old - old_count, new: &arriving[new_count..] };
    }

    fn merge(&mut self, state: &State, (mut old, new, end): (&[ApartPair], &[PairKey], PairKey), due_gap: Option<f32>) {
        let most = self.pairs.len().max(old.len() + new.len());
        self.pairs.resize(most, ApartPair { key: end, bodies: [0; 2], axis: Vec2::ZERO, gap: GONE });
        self.due.resize(most, 0);
        let merged = &mut self.pairs[..];
        let due = &mut self.due[..];
        let travels = &state.bodies.travels[..];
        let weight = f32::from(due_gap.is_some());
        let due_gap = due_gap.unwrap_or(f32::NEG_INFINITY);
        let mut kept = 0;
        let mut due_count = 0;
        for (index, &key) in new.iter().chain([&end]).enumerate() {
            new.get(index + 4).inspect(|&&ahead| state.shapes.prefetch_pair(ahead));
            let mut passed = 0;
            for pair in old.iter().take_while(|pair| pair.key < key) {
                let a = &travels[pair.bodies[0] as usize];
                let b = &travels[pair.bodies[1] as usize];
                let gap = pair.gap + weight * least_change(pair, a, b);
                merged[kept] = ApartPair { gap, ..*pair };
                due[due_count] = kept as u32;
                // A gap that is not a number bounds nothing.
                let is_clear = gap >= due_gap;
                due_count += usize::from(!is_clear & (pair.gap != GONE));
                kept += usize::from(pair.gap != GONE);
                passed += 1;
            }
            if key != end {
                old = &old[passed + usize::from(old.get(passed).is_some_and(|pair| pair.key == key))..];
                let arrival = ApartPair { key, bodies: state.bodies_of(key), axis: Vec2::ZERO, gap: 0.0 };
                merged[kept] = arrival;
                due[due_count] = kept as u32;
                kept = kept + 1;
                due_count = due_count + 1;
            }
        }
        self.pair_count = kept;
        self.due_count = due_count;
    }

    /// The pairs, in key order, and the places of those that are due.
    pub fn pairs(&mut self) -> (&mut [ApartPair], &[u32]) {
        (&mut self.pairs[..self.pair_count], &self.due[..self.due_count])
    }

    /// Drops the pairs that are gone, and those whose boxes have parted.
    pub fn prune(&mut self, state: &State) {
        let stands = |pair: &ApartPair| (pair.gap != GONE) & state.broadphase.boxes_overlap(pair.key);
        self.pair_count = compact(&mut self.pairs[..self.pair_count], stands);
    }

    pub fn put_back(&self, ring: &mut VecDeque<ApartPair>) {
        if ring.len() + self.pair_count > ring.capacity() {
            // In a nearly full ring, pairs are written where others were just read.
            ring.reserve_exact(self.pair_count + ring.len() / 8);
        }
        ring.extend(&self.pairs[..self.pair_count]);
    }
}
