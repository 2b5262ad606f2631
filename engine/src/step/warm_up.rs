//! Fetches a small world that has left the cache, as each of a large batch has by its next turn.
//!
//! Its step reads a line or two from each of many arrays. One after another, those misses take longer than the step does.
//! Asked for together, they overlap.

use super::Plan;
use crate::state::State;
use skerry2d_solver::lanes::prefetch_front;

/// Enough for the arrays of a dozen bodies or so. In longer ones the processor looks ahead by itself.
const MOST_BYTES: usize = 1024;

pub(crate) fn warm_up(state: &State, plan: &Plan) {
    let State { bodies, joints, pairs, caches, .. } = state;
    plan.prefetch();
    prefetch_front(&bodies.states, MOST_BYTES);
    prefetch_front(&bodies.props, MOST_BYTES);
    prefetch_front(&bodies.summaries, MOST_BYTES);
    prefetch_front(&joints.rows, MOST_BYTES);
    joints.impulses.iter().for_each(|impulses| prefetch_front(impulses, MOST_BYTES));
    let arbiters = pairs.solver_arrays();
    prefetch_front(arbiters.manifolds, MOST_BYTES);
    prefetch_front(arbiters.impulses, MOST_BYTES);
    prefetch_front(&caches.travels, MOST_BYTES);
    prefetch_front(&caches.clearances, MOST_BYTES);
    // This comes last, since it must wait for the pack to learn where the pack's lists are.
    plan.first_pack().inspect(|pack| pack.prefetch(MOST_BYTES));
}
