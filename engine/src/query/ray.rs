//! Ray casts.
//!
//! A ray hits a shape where it enters it. For a shape of several parts that is nearly always the first part that it
//! enters. The exceptions are a ray that starts inside the shape, and one aimed at a seam between parts: for those,
//! the parts are grown until they overlap and are taken together. The seams between shapes are dealt with after that.

use super::filter::QueryFilter;
use super::hits::{All, Any, CastHit, Collector, LEAST_SQUARED_LENGTH, Nearest, PartHit};
use super::seams::Seams;
use crate::error::{Result, check};
use crate::geometry::{Convex, Entry, Feature, entry, within_face};
use crate::sort;
use crate::state::least_box;
use crate::{Point, World};
use glam::DVec2;
use skerry2d_broadphase::{Aabb, BoxCast, Selection};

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
    /// The shapes of several parts that the ray starts in, once one has asked.
    enclosing: Option<Vec<u32>>,
    /// The shapes whose parts were taken together, with the hit that this found and how much the parts were grown.
    joined: Vec<(u32, Option<(PartHit, f64)>)>,
}

/// The times between which a ray's line is inside a part.
struct Span {
    enter: f64,
    leave: f64,
    part: u32,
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
        Self { world, origin, translation, enclosing: None, joined: Vec::new() }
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

    fn collect<C: Collector + Default>(mut self, filter: &QueryFilter) -> C {
        let world = self.world;
        let mut hits = C::default();
        if self.translation.length_squared() >= LEAST_SQUARED_LENGTH {
            let seams = Seams::new(world, filter, self.origin, self.translation);
            world.state.caches.broadphase.cast(&self.path(), filter.selection(), |part, limit| {
                if filter.sees(world, part)
                    && let Some(hit) = self.hit(part, &seams)
                    && !filter.lets_through(world, hit.part, hit.normal, 0.0)
                {
                    hits.add(hit);
                    *limit = hits.limit();
                }
            });
        }
        hits
    }

    fn path(&self) -> BoxCast {
        BoxCast::new(self.origin, self.translation, DVec2::ZERO)
    }

    /// Whether the broadphase must offer a part by the fraction `limit`, however the world's history has padded its box.
    fn surely_reaches(&self, part: u32, limit: f64) -> bool {
        let state = &self.world.state;
        self.path().touches(&least_box(part, state.solids(), &state.rules.tolerances()), limit)
    }

    #[inline]
    fn hull(&self, part: u32) -> Convex {
        Convex::new(&self.world.state.placed(part), self.origin)
    }

    fn hit(&mut self, part: u32, seams: &Seams) -> Option<PartHit> {
        let hull = self.hull(part);
        let direct = self.hit_on_shape(part, &hull);
        let in_crack = seams.crack_entry(part, &hull).and_then(|found| self.within_reach(part, found));
        let hit = [direct, in_crack].into_iter().flatten().min_by(|a, b| a.fraction.total_cmp(&b.fraction))?;
        // A hit on parts that were taken together may be on another of them.
        let struck = hit.part;
        let hull = if struck == part { &hull } else { &self.hull(struck) };
        Some(PartHit { normal: seams.ray_normal(struck, hull, hit.fraction, hit.normal)?, ..hit })
    }

    /// The hit that a part gives if its shape is alone in the world.
    #[inline]
    fn hit_on_shape(&mut self, part: u32, hull: &Convex) -> Option<PartHit> {
        let found = entry(hull, hull.radius, DVec2::ZERO, self.translation);
        let crack = self.world.crack(part);
        if crack == 0.0 {
            return self.within_reach(part, found?);
        }
        if hull.is_segment() {
            return self.within_reach(part, found.or_else(|| self.grown_entry(hull, crack))?);
        }
        let width = crack * self.translation.length();
        let at_seam = hull.vertices().iter().any(|vertex| self.translation.perp_dot(*vertex).abs() <= width);
        let leader = self.world.leader(part);
        if !at_seam && (found.is_none() || !self.starts_in(leader)) {
            return self.within_reach(part, found?);
        }
        // Only the parts at the hit report it, or it would depend on whether the cast came as far as this one.
        let (hit, crack) = self.joined_hit(leader)?;
        let grown = Convex { radius: hull.radius + 2.0 * crack, ..*hull };
        (grown.contains(self.translation * hit.fraction) && self.surely_reaches(part, hit.fraction)).then_some(hit)
    }

    /// The hit that an entry makes, if it is between the ray's ends.
    #[inline]
    fn within_reach(&self, part: u32, found: Entry) -> Option<PartHit> {
        let Entry { time, normal, .. } = found;
        // Adding zero turns -0, which would sort first, into +0.
        (0.0..=1.0).contains(&time).then(|| PartHit {
            fraction: time + 0.0,
            leader: self.world.leader(part),
            depth: 0.0,
            part,
            cast_part: 0,
            point: self.origin + self.translation * time,
            normal,
        })
    }

    fn starts_in(&mut self, leader: u32) -> bool {
        let world = self.world;
        let origin = self.origin;
        let enclosing = self.enclosing.get_or_insert_with(|| {
            let mut leaders = Vec::new();
            world.state.caches.broadphase.query(&Aabb::rounded_outward(origin, origin), Selection::ALL, |part| {
                let hull = Convex::new(&world.state.placed(part), origin);
                let crack = world.crack(part);
                if crack > 0.0 && (Convex { radius: hull.radius + crack, ..hull }).contains(DVec2::ZERO) {
                    leaders.push(world.leader(part));
                }
            });
            leaders
        });
        enclosing.contains(&leader)
    }

    fn joined_hit(&mut self, leader: u32) -> Option<(PartHit, f64)> {
        let slot = self.joined.binary_search_by_key(&leader, |known| known.0).unwrap_or_else(|slot| {
            let found = self.join_parts(leader);
            self.joined.insert(slot, (leader, found));
            slot
        });
        self.joined[slot].1
    }

    /// The first entry into the union of a shape's parts, and how much they were grown.
    fn join_parts(&self, leader: u32) -> Option<(PartHit, f64)> {
        let mut parts = Vec::new();
        self.world.state.caches.broadphase.cast(&self.path(), Selection::ALL, |part, _| {
            if self.world.leader(part) == leader && self.surely_reaches(part, 1.0) {
                parts.push(part);
            }
        });
        let crack = parts.iter().map(|&part| self.world.crack(part)).max_by(f64::total_cmp)?;
        let span = |&part: &u32| {
            let hull = self.hull(part);
            let [enter, leave] =
                [1.0, -1.0].map(|sign| entry(&hull, hull.radius + crack, DVec2::ZERO, self.translation * sign));
            Some(Span { enter: enter?.time, leave: -leave?.time, part })
        };
        let mut spans: Vec<_> = parts.iter().filter_map(span).collect();
        sort::by(&mut spans, |a, b| a.enter.total_cmp(&b.enter).then(a.part.cmp(&b.part)));

        let mut inside_until = f64::NEG_INFINITY;
        for Span { enter, leave, part } in spans {
            if enter > inside_until
                && let Some(hit) =
                    self.grown_entry(&self.hull(part), crack).and_then(|found| self.within_reach(part, found))
            {
                return Some((hit, crack));
            }
            inside_until = if leave > inside_until { leave } else { inside_until };
        }
        None
    }

    /// Where the ray enters a hull grown by `crack`, moved on to the true surface.
    fn grown_entry(&self, hull: &Convex, crack: f64) -> Option<Entry> {
        let direction = self.translation;
        let grown = entry(hull, hull.radius + crack, DVec2::ZERO, direction)?;
        if hull.radius > 0.0 {
            return entry(hull, hull.radius, DVec2::ZERO, direction).or(Some(grown));
        }
        Some(match grown.feature {
            Feature::Face(face) => {
                let [start, end] = [face, hull.next(face)].map(|index| hull.vertices[index]);
                let time = start.perp_dot(end - start) / direction.perp_dot(end - start);
                Entry { time: within_face(time, [start, end], direction), ..grown }
            }
            Feature::Vertex(vertex) => {
                let time = direction.dot(hull.vertices[vertex]) / direction.length_squared();
                // A segment has only the normals of its two sides, and a ray along it meets neither.
                let side = hull.normals[..2].iter().find(|normal| normal.dot(direction) < 0.0);
                Entry { time, normal: if hull.count == 2 { *side? } else { grown.normal }, ..grown }
            }
        })
    }
}
