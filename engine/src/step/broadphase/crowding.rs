//! The budget that keeps a crowd of overlapping shapes, whose pairs grow as its square, from exhausting memory.

use crate::error::{Error, Result};
use crate::state::State;
use skerry2d_broadphase::{Aabb, PairKey};

pub(super) fn pair_budget(state: &State) -> usize {
    let for_shapes = (state.rules.pairs_per_shape as usize).saturating_mul(state.shapes.slots.count());
    for_shapes.saturating_add(state.rules.base_pairs as usize)
}

/// Counts the pairs that could interact and whose tight boxes come within the margin, and fails as soon as they are
/// over the budget.
pub(super) fn check(state: &State, budget: usize) -> Result<()> {
    let State { bodies, shapes, caches, .. } = state;
    let reach = 0.5 * state.rules.tolerances().margin;
    let tight_box = |part: u32| {
        let Aabb { min, max } = state.placed(part).aabb();
        Aabb { min: min - reach, max: max + reach }
    };
    let boxes: Vec<Aabb> = (0..shapes.parts.len() as u32)
        .map(|part| if shapes.slots.is_used(part) { tight_box(part) } else { Aabb::EMPTY })
        .collect();

    let mut total = 0;
    // The highest count of one part, and that part: the error tells the user where to look.
    let mut densest = (0, 0);
    for body in bodies.awake.iter().chain(bodies.kinematic.iter()) {
        for part in shapes.of_body.iter(body) {
            let own = &boxes[part as usize];
            let is_pair = |other: u32| {
                own.overlaps(&boxes[other as usize]) && state.filter().kind(PairKey::new(part, other)).is_some()
            };
            let mut count = 0;
            caches.broadphase.query_resting(own, body, |other| count += usize::from(is_pair(other)));
            // Two moving parts each find the other, so only the lower one counts the pair.
            caches.broadphase.query_moving(own, body, |other| count += usize::from(other > part && is_pair(other)));
            total += count;
            densest = densest.max((count, part));
            if total > budget {
                return Err(Error::Crowded { position: state.placed(densest.1).position, budget });
            }
        }
    }
    Ok(())
}
