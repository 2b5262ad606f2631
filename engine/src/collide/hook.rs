//! What the step and the user's pre-solve hook say to each other.

use crate::state::{ContactConstraint, Ignore, State};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::PairKey;

/// It is only ever called on the thread that called `step`.
pub(crate) type Hook<'a> = dyn FnMut(&State, &mut PendingContact) + 'a;

/// A collision that is about to be solved. The hook may change the last two fields.
#[derive(Clone, Copy)]
pub(crate) struct PendingContact {
    pub key: PairKey,
    /// The deepest point, in the world.
    pub point: DVec2,
    /// From the key's first part to its second.
    pub normal: Vec2,
    /// At that point. Negative if the shapes overlap.
    pub separation: f32,
    pub constraint: ContactConstraint,
    pub ignore: Ignore,
}
