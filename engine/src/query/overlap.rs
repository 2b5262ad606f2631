//! Which shapes are at a point, in a box or under a shape, and how far apart two are.

use super::filter::QueryFilter;
use crate::error::{Result, check};
use crate::geometry::{Convex, Distance, Placed, PlacedShape, gap};
use crate::sort;
use crate::{Point, ShapeId, World};
use glam::DVec2;
use skerry2d_broadphase::Aabb;

impl World {
    /// The shapes that `point` is in or on, by id. A chain has no inside, even if it is closed.
    ///
    /// # Errors
    /// If `point` is not finite.
    pub fn overlap_point(&self, point: impl Into<Point>, filter: QueryFilter) -> Result<Vec<ShapeId>> {
        let point = point.into().0;
        check::point("point", point)?;
        Ok(self.shapes_in_box(point, point, &filter))
    }

    /// The shapes that overlap or touch the axis-aligned box from `min` to `max`, by id. The shapes themselves are
    /// tested, not the boxes around them.
    ///
    /// # Errors
    /// If a corner is not finite, or `max` is below or left of `min`.
    pub fn overlap_box(
        &self,
        min: impl Into<Point>,
        max: impl Into<Point>,
        filter: QueryFilter,
    ) -> Result<Vec<ShapeId>> {
        let min = min.into().0;
        let max = max.into().0;
        check::point("min", min)?;
        check::point("max", max)?;
        check::that(max.x >= min.x, "max.x", max.x, "at least min.x")?;
        check::that(max.y >= min.y, "max.y", max.y, "at least min.y")?;
        Ok(self.shapes_in_box(min, max, &filter))
    }

    /// The shapes that overlap or touch `shape`, by id.
    pub fn overlap_shape(&self, shape: &PlacedShape, filter: QueryFilter) -> Vec<ShapeId> {
        let mut found = Vec::new();
        for probe in shape.parts() {
            self.find_touching(&probe.search_box(0.0), &filter, &mut found, |placed| {
                Convex::new(&probe, placed.position)
            });
        }
        in_order(found)
    }

    /// The signed distance between two shapes of the world, with a witness point on each. Filters play no part, and
    /// the bodies may be disabled.
    ///
    /// # Errors
    /// If either id is stale.
    pub fn distance(&self, a: ShapeId, b: ShapeId) -> Result<Distance> {
        let shapes = &self.state.shapes;
        let parts = |leader| shapes.parts_of(leader).map(|part| self.state.placed(part));
        Ok(Distance::between(parts(shapes.index_of(a)?), parts(shapes.index_of(b)?)))
    }

    fn shapes_in_box(&self, min: DVec2, max: DVec2, filter: &QueryFilter) -> Vec<ShapeId> {
        let mut found = Vec::new();
        self.find_touching(&Aabb::rounded_outward(min, max), filter, &mut found, |placed| {
            // A huge box is cut down to the part's surroundings, where its corners cost no digits.
            let reach = DVec2::splat(2.0 * f64::from(placed.hull.outer_radius));
            let min = min - placed.position;
            let max = max - placed.position;
            Convex::of_box((-reach).clamp(min, max), reach.clamp(min, max))
        });
        in_order(found)
    }

    /// Adds the shapes that touch a hull within `aabb`. `probe` gives that hull as seen from a part's position.
    fn find_touching(
        &self,
        aabb: &Aabb,
        filter: &QueryFilter,
        found: &mut Vec<ShapeId>,
        probe: impl Fn(&Placed) -> Convex,
    ) {
        self.state.caches.broadphase.query(aabb, filter.selection(), |part| {
            if filter.sees(self, part) {
                let placed = self.state.placed(part);
                if gap(&Convex::new(&placed, placed.position), &probe(&placed)).distance <= self.crack(part) {
                    found.push(self.state.shapes.id(part));
                }
            }
        });
    }
}

fn in_order(mut shapes: Vec<ShapeId>) -> Vec<ShapeId> {
    sort::unstable_by(&mut shapes, Ord::cmp);
    shapes.dedup();
    shapes
}
