//! Casts that obey one-way platforms.

use super::filter::QueryFilter;
use crate::World;
use crate::collide::one_way::{ONE_WAY_CONE, solid_side};
use glam::DVec2;

impl QueryFilter<'_> {
    /// Whether casts pass through [one-way platforms](crate::Shape::one_way), as bodies do: they then hit one only on its
    /// solid side, and not if they start inside it. Other queries see them all the same. Default false.
    pub fn one_way(mut self, obeyed: bool) -> Self {
        self.obeys_one_way = obeyed;
        self
    }

    /// Whether a cast passes through the part, which it meets with this normal after starting `depth` inside it.
    #[inline]
    pub(super) fn lets_through(&self, world: &World, part: u32, normal: DVec2, depth: f64) -> bool {
        let state = &world.state;
        let is_open = |side: glam::Vec2| {
            side.dot(normal.as_vec2()) <= ONE_WAY_CONE || depth > f64::from(state.rules.tolerances().slop)
        };
        self.obeys_one_way && solid_side(state, part).is_some_and(is_open)
    }
}
