//! Which pairs that are apart may have met.
//!
//! Each keeps a separating axis, and a lower bound on the gap along it. The bodies' travel wears the bound down, and the
//! pair is due for SAT only once the bound is inside the contact margin.

use crate::state::{ApartPair, State};
use crate::tolerances::STEP_ROUNDING;
use glam::Vec2;
use skerry2d_broadphase::{Broadphase, PairKey, compact, gallop};
use skerry2d_solver::Travel;

/// How many new pairs ahead their parts are asked for.
const PREFETCH: usize = 4;
/// A chunk in which more than one pair in this many has begun is pruned at once, to give their room back.
const MANY_BEGUN: usize = 8;
/// A chunk's buffer may have room for this many pairs however few it holds.
const SPARE_ROOM: usize = 256;
/// Pairs whose boxes have parted cost little, so they are dropped only this often, in steps.
const PRUNING_PERIOD: u64 = 4;

/// Which of a step's rounds over the pairs this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// It follows the last step's travel, and wakes the sleepers that are touched.
    First { boxes_moved: bool },
    /// It gives the bodies that were just woken their contacts. The sleepers that those touch wake after the solve, or
    /// in the next step, so that one touch does not wake a whole level at once.
    AfterWaking,
}

/// Merges `new` keys into a chunk's `pairs`, but for those that have an awake arbiter, and returns the indices of the pairs
/// that are due. New pairs always are. The first pass wears the old pairs' gaps down, and those that may have closed are due.
///
/// An entry is always written, and kept by adding to a count, with no branch.
pub(super) fn merge<'a>(
    state: &State,
    pass: Pass,
    pairs: &mut Vec<ApartPair>,
    new: &[PairKey],
    due: &'a mut Vec<u32>,
) -> &'a [u32] {
    let blank = ApartPair { key: PairKey::new(0, 0), bodies: [0; 2], axis: Vec2::ZERO, gap: 0.0, has_begun: false };
    // The old pairs move up to leave room, so the merge writes only where it has already read.
    let old_count = pairs.len();
    let most = old_count + new.len();
    if most > pairs.capacity() {
        pairs.reserve_exact(new.len() + old_count / 8);
    }
    if !new.is_empty() {
        pairs.resize(most, blank);
        pairs.copy_within(..old_count, new.len());
    }
    due.resize(due.len().max(most), 0);
    let merged = &mut pairs[..];
    let due = &mut due[..most];
    let travels = &state.caches.travels[..];
    let mut known = state.pairs.awake_keys();
    let mut next_old = new.len();
    let mut pair_count = 0;
    let mut due_count = 0;

    let is_first = pass != Pass::AfterWaking;
    let wear = f32::from(is_first);
    let tolerances = state.rules.tolerances();
    // Half a slop covers rounding, in the bound and in SAT.
    let due_gap = if is_first { tolerances.margin + 0.5 * tolerances.slop } else { f32::NEG_INFINITY };
    // No pair has this key, so the old pairs after the last new one come before it.
    let end = PairKey::new(u32::MAX, u32::MAX);
    for (index, &key) in new.iter().chain([&end]).enumerate() {
        new.get(index + PREFETCH).inspect(|&&ahead| state.shapes.prefetch_pair(ahead));
        while let Some(&pair) = merged.get(next_old).filter(|pair| pair.key < key) {
            let [a, b] = pair.bodies;
            let gap = pair.gap + wear * least_change(&pair, &travels[a as usize], &travels[b as usize]);
            merged[pair_count] = ApartPair { gap, ..pair };
            due[due_count] = pair_count as u32;
            // Written so that a gap that is not a number is due.
            let is_clear = gap >= due_gap;
            due_count += usize::from(!is_clear & !pair.has_begun);
            pair_count += usize::from(!pair.has_begun);
            next_old += 1;
        }
        if key == end {
            break;
        }
        known = &known[gallop(known, |&other| other < key)..];
        if known.first() != Some(&key) {
            // A new pair replaces an old one with its key.
            next_old += usize::from(merged.get(next_old).is_some_and(|pair| pair.key == key));
            merged[pair_count] = ApartPair { key, bodies: state.shapes.bodies_of(key), ..blank };
            due[due_count] = pair_count as u32;
            pair_count += 1;
            due_count += 1;
        }
    }
    pairs.truncate(pair_count);
    &due[..due_count]
}

/// Drops the pairs that have begun and those whose boxes have parted, if it is time to or if many have `begun`.
pub(super) fn prune_if_due(state: &State, pass: Pass, pairs: &mut Vec<ApartPair>, begun: usize) {
    // After waking, a pair that has met may yet be left apart.
    let Pass::First { boxes_moved } = pass else { return };
    let is_time = boxes_moved && state.step_count.is_multiple_of(PRUNING_PERIOD);
    if is_time || MANY_BEGUN * begun > pairs.len() {
        let broadphase: &Broadphase = &state.caches.broadphase;
        let kept = compact(pairs, |pair| !pair.has_begun & broadphase.boxes_overlap(pair.key));
        pairs.truncate(kept);
        if pairs.capacity() > 2 * kept + SPARE_ROOM {
            pairs.shrink_to_fit();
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
