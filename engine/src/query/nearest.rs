//! The nearest point of the world's shapes to a point.

use super::filter::QueryFilter;
use crate::error::{Result, check};
use crate::geometry::{Convex, Gap, Placed, gap};
use crate::sort;
use crate::tolerances::ROUNDING;
use crate::{BodyId, Point, ShapeId, World};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::Aabb;

/// The point of a shape's surface that is nearest to a given point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestPoint {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The point on its surface, in the world.
    pub point: DVec2,
    /// The shape's outward unit normal there.
    pub normal: Vec2,
    /// In world units. From inside it is minus the depth in the convex part, whose own surface `point` is then on.
    pub distance: f64,
}

impl World {
    /// The nearest point to `point` on any shape within `max_distance`, in world units. Of shapes equally near, it is
    /// on the one with the lowest id.
    ///
    /// # Errors
    /// If `point` is not finite, or `max_distance` is negative or not a number. It may be infinite.
    pub fn nearest_point(
        &self,
        point: impl Into<Point>,
        max_distance: impl Into<f64>,
        filter: QueryFilter,
    ) -> Result<Option<NearestPoint>> {
        self.nearest_within(point.into().0, max_distance.into(), &filter)
    }

    fn nearest_within(&self, point: DVec2, limit: f64, filter: &QueryFilter) -> Result<Option<NearestPoint>> {
        check::point("point", point)?;
        check::that(limit >= 0.0, "max_distance", limit, "zero or more")?;
        // Whatever is found within a radius is the nearest of all, so a search that widens pays for what is close only.
        let mut radius = f64::from(self.state.rules.units_per_meter);
        loop {
            let is_last = radius >= limit || radius > f64::from(f32::MAX);
            let found = self.points_within(point, if is_last { limit } else { radius }, filter).into_iter();
            let nearest = found.map(|(_, near)| near).min_by(NearestPoint::order);
            if nearest.is_some() || is_last {
                return Ok(nearest);
            }
            radius *= 4.0;
        }
    }

    /// Each convex part within `radius` of `center`, ascending, with its nearest point.
    pub(super) fn points_within(&self, center: DVec2, radius: f64, filter: &QueryFilter) -> Vec<(u32, NearestPoint)> {
        let state = &self.state;
        let reach = radius * (1.0 + 2.0 * f64::from(ROUNDING));
        let mut found = Vec::new();
        state.caches.broadphase.query(
            &Aabb::rounded_outward(center - reach, center + reach),
            filter.selection(),
            |part| {
                if !filter.sees(self, part) {
                    return;
                }
                let between = gap_to_point(&state.placed(part), center);
                if between.distance <= radius {
                    let near = NearestPoint {
                        shape: state.shapes.id(part),
                        body: state.bodies.id(state.shapes.body(part)),
                        point: center + between.points[0],
                        normal: between.normal.as_vec2(),
                        distance: between.distance,
                    };
                    found.push((part, near));
                }
            },
        );
        sort::unstable_by_key(&mut found, |&(part, _)| part);
        found
    }
}

/// The gap from a part to `point`, which its witness points are measured from.
fn gap_to_point(part: &Placed, point: DVec2) -> Gap {
    let between = gap(&Convex::new(part, point), &Convex::of_point(DVec2::ZERO));
    // From so far off that rounding has flattened the part, `gap` measures over one of its faces, which is too little.
    let distance = between.points[0].length();
    let rounding = f64::from(ROUNDING) * (distance + f64::from(part.hull.outer_radius));
    if between.distance > 0.0 && distance - between.distance > rounding {
        return Gap { distance, normal: -between.points[0] / distance, ..between };
    }
    between
}

impl NearestPoint {
    pub(super) fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.distance.total_cmp(&other.distance).then(self.shape.cmp(&other.shape))
    }
}
