//! What a body that bears too much is lent for one solve.

use crate::records::body::BodyState;

/// Inertia that stiffens a body's contacts, and a bound on how fast those then push.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// The body's place in its pack.
    pub place: u32,
    /// The share of its inertia that is its own, from above zero to one. The rest is ballast.
    pub share: f32,
    /// The highest speed at which its overlaps open. Unlike the world's, it leaves them any force to bear a load with.
    pub push_speed: f32,
}

impl Support {
    pub(crate) fn lend(&self, body: &mut BodyState) {
        body.inverse_mass *= self.share;
        body.inverse_inertia *= self.share;
    }
}
