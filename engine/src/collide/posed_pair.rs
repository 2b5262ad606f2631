//! A pair of parts at given poses.

use crate::geometry::Placed;
use crate::state::State;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::BodyState;

/// Two parts, with their bodies at poses that need not be the present ones.
#[derive(Clone, Copy)]
pub(crate) struct PosedPair<'a> {
    pub state: &'a State,
    pub key: PairKey,
    /// In the order of the key.
    pub poses: [&'a BodyState; 2],
}

impl<'a> PosedPair<'a> {
    /// The pair where it is now.
    pub fn present(state: &'a State, key: PairKey) -> Self {
        Self { state, key, poses: state.shapes.bodies_of(key).map(|body| &state.bodies.states[body as usize]) }
    }

    pub(super) fn placed(&self, side: usize) -> Placed<'a> {
        self.state.shapes.placed(self.key.proxies()[side], self.poses[side])
    }
}
