//! Ray casts.
//!
//! A ray hits a shape where it enters it. For a shape of several parts that is the first part that it enters, unless it
//! starts inside: then it must have left the others first.

use super::filter::QueryFilter;
use super::hits::{All, Any, CastHit, Collector, LEAST_SQUARED_LENGTH, Nearest, PartHit};
use super::surface::Surfaces;
use crate::error::{Result, check};
use crate::geometry::{Convex, Entry, entry};
use crate::{Point, World};
use glam::DVec2;
use skerry2d_broadphase::{Aabb, BoxCast, Selection};

/// A generous count of the roundings between a hit and the test of a ray that starts there.
const ROUNDING_STEPS: f64 = 16.0;
/// A ray that meets a face at a smaller angle than this is taken to meet it at this one, for those roundings.
const LEAST_SINE: f64 = 1e-9;

impl World {
    /// The first shape that the ray from `origin` to `origin + translation` enters. Of shapes equally near, it is the
    /// one with the lowest id. A ray that starts inside a shape does not hit it on the way out. The seams between
    /// flush shapes that the filter sees are not felt.
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// let mut world = World::new(Settings::default())?;
    /// let ball = world.add_body(Body::dynamic().at([5.0, 0.0]).shape(Shape::circle(1.0)))?;
    /// let hit = world.cast_ray([0.0, 0.0], [8.0, 0.0], QueryFilter::default())?.unwrap();
    /// assert_eq!((hit.body, hit.fraction), (ball, 0.5));
    /// # Ok::<(), skerry2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `origin` or `translation` is not finite.
    pub fn cast_ray(
        &self,
        origin: impl Into<Point>,
        translation: impl Into<Point>,
        filter: QueryFilter,
    ) -> Result<Option<CastHit>> {
        Ok(Ray::new(self, origin.into().0, translation.into().0)?.nearest(&filter))
    }

    /// Whether [`cast_ray`](Self::cast_ray) would hit anything. It stops at the first hit found, so it is faster.
    ///
    /// # Errors
    /// If `origin` or `translation` is not finite.
    pub fn cast_ray_any(
        &self,
        origin: impl Into<Point>,
        translation: impl Into<Point>,
        filter: QueryFilter,
    ) -> Result<bool> {
        Ok(Ray::new(self, origin.into().0, translation.into().0)?.any(&filter))
    }

    /// As [`cast_ray`](Self::cast_ray), but gives the first hit on every shape, by fraction and then by id.
    ///
    /// # Errors
    /// If `origin` or `translation` is not finite.
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Point>,
        translation: impl Into<Point>,
        filter: QueryFilter,
    ) -> Result<Vec<CastHit>> {
        Ok(Ray::new(self, origin.into().0, translation.into().0)?.all(&filter))
    }
}

pub(super) struct Ray<'a> {
    world: &'a World,
    origin: DVec2,
    translation: DVec2,
}

impl<'a> Ray<'a> {
    fn new(world: &'a World, origin: DVec2, translation: DVec2) -> Result<Self> {
        Self::check(origin, translation)?;
        Ok(Self::checked(world, origin, translation))
    }

    pub fn check(origin: DVec2, translation: DVec2) -> Result<()> {
        check::point("origin", origin)?;
        check::point("translation", translation)
    }

    /// A ray that has passed [`check`](Self::check).
    pub fn checked(world: &'a World, origin: DVec2, translation: DVec2) -> Self {
        Self { world, origin, translation }
    }

    // These three are not generic, so that the casts are compiled in this crate.
    pub fn nearest(self, filter: &QueryFilter) -> Option<CastHit> {
        let world = self.world;
        self.collect::<Nearest>(filter).finish(world)
    }

    fn any(self, filter: &QueryFilter) -> bool {
        self.collect::<Any>(filter).0
    }

    fn all(self, filter: &QueryFilter) -> Vec<CastHit> {
        let world = self.world;
        self.collect::<All>(filter).finish(world)
    }

    fn collect<C: Collector + Default>(self, filter: &QueryFilter) -> C {
        let world = self.world;
        let mut hits = C::default();
        if self.translation.length_squared() >= LEAST_SQUARED_LENGTH {
            let mut surfaces = Surfaces::new(world, filter, self.origin);
            let path = BoxCast::new(self.origin, self.translation, DVec2::ZERO);
            world.state.caches.broadphase.cast(&path, filter.selection(), |part, limit| {
                if filter.sees(world, part)
                    && let Some(hit) = self.hit(part, &mut surfaces)
                    && !filter.lets_through(world, hit.part, hit.normal, 0.0)
                {
                    hits.add(hit);
                    *limit = hits.limit();
                }
            });
        }
        hits
    }

    #[inline]
    fn hull(&self, part: u32) -> Convex {
        Convex::new(&self.world.state.placed(part), self.origin)
    }

    #[inline]
    fn hit(&self, part: u32, surfaces: &mut Surfaces) -> Option<PartHit> {
        let hull = self.hull(part);
        let direct = entry(&hull, hull.radius, DVec2::ZERO, self.translation);
        let direct = direct.filter(|found| found.time >= 0.0 || self.starts_on(part, &hull, found));
        let in_crack = surfaces.crack_entry(part, &hull, self.translation);
        let found = [direct, in_crack].into_iter().flatten().min_by(|a, b| a.time.total_cmp(&b.time))?;
        if found.time > 1.0 || self.is_within_shape(part, &hull, found, surfaces) {
            return None;
        }
        let normal = surfaces.ray_normal(part, &hull, self.translation, found)?;
        // A segment is solid from both sides. A ray that goes on from this hit must start on the side that this one came
        // from, however the point is rounded, and clear of the crack between two links.
        let mut time = found.time;
        if hull.is_segment() {
            let crack = if in_crack.is_some() { self.world.rounding(part) / self.translation.length() } else { 0.0 };
            time -= self.rounding_time(part, &found) + crack;
        }
        let fraction = if time > 0.0 { time } else { 0.0 };
        let point = self.origin + self.translation * fraction;
        Some(PartHit { fraction, leader: self.world.leader(part), depth: 0.0, part, cast_part: 0, point, normal })
    }

    /// The share of the ray in which it gets as far past a surface as double precision may misplace a point there.
    #[inline]
    fn rounding_time(&self, part: u32, found: &Entry) -> f64 {
        let size = f64::from(self.world.state.shapes.hull(part).outer_radius);
        let lengths = self.origin.abs().max_element() + (self.translation * found.time).abs().max_element() + size;
        let closing = found.normal.dot(self.translation).abs() + LEAST_SINE * self.translation.abs().max_element();
        ROUNDING_STEPS * f64::EPSILON * lengths / closing
    }

    /// Whether only rounding has put the origin inside a solid, as it may one that was a hit.
    #[inline]
    fn starts_on(&self, part: u32, hull: &Convex, found: &Entry) -> bool {
        !hull.is_segment() && -found.time <= self.rounding_time(part, found)
    }

    /// Whether the ray comes to a part from within another part of its shape.
    #[inline]
    fn is_within_shape(&self, part: u32, hull: &Convex, found: Entry, surfaces: &mut Surfaces) -> bool {
        let world = self.world;
        if hull.is_segment() || !world.state.shapes.parts[part as usize].has_siblings {
            return false;
        }
        let point = self.translation * found.time;
        let in_world = self.origin + point;
        let mut is_within = false;
        world.state.caches.broadphase.query(&Aabb::rounded_outward(in_world, in_world), Selection::ALL, |other| {
            if other != part && world.leader(other) == world.leader(part) && !is_within {
                let sibling = self.hull(other);
                let grown = Convex { radius: sibling.radius + world.crack(other) + world.crack(part), ..sibling };
                let earlier = entry(&sibling, sibling.radius, DVec2::ZERO, self.translation);
                let came_first = earlier.is_some_and(|earlier| earlier.time < found.time);
                is_within = grown.contains(point) && (came_first || grown.contains(DVec2::ZERO));
            }
        });
        // In an inner corner it may come from the surface of the other part. The faces of rounded parts overlap there.
        is_within && (hull.radius > 0.0 || !surfaces.is_open(part, hull, point, found.normal))
    }
}
