//! Keeps casts from feeling the seams between the shapes that they see.
//!
//! Contacts keep each part's seams, but those of a query depend on its filter. So they are found for one hit at a
//! time, and only for a hit that could be on one.

use super::filter::QueryFilter;
use crate::World;
use crate::geometry::{
    Approach, Convex, Entry, Feature, Impact, Joined, OpenFace, SeamTolerances, ShapePart, is_mid_face,
};
use glam::DVec2;
use skerry2d_broadphase::Aabb;

/// Surfaces are flush within this share of the slop, as they are for contacts.
const FLUSH: f64 = 0.2;

/// The seams that one cast sees. Hulls and points are measured from its `origin`.
#[derive(Clone, Copy)]
pub(super) struct Seams<'a> {
    world: &'a World,
    filter: &'a QueryFilter<'a>,
    origin: DVec2,
    translation: DVec2,
    slop: f64,
}

impl<'a> Seams<'a> {
    #[inline]
    pub fn new(world: &'a World, filter: &'a QueryFilter<'a>, origin: DVec2, translation: DVec2) -> Self {
        Self { world, filter, origin, translation, slop: world.state.rules.tolerances().slop.into() }
    }

    /// The normal of the joined surface where a ray hits a part, or none if the ray only runs along that surface.
    #[inline]
    pub fn ray_normal(&self, part: u32, hull: &Convex, time: f64, normal: DVec2) -> Option<DVec2> {
        let point = self.translation * time;
        if hull.count == 1 || is_mid_face(hull, normal, &[point], self.slop) {
            return Some(normal);
        }
        let direction = self.translation.normalize();
        // The ray has not been behind its origin.
        let viewpoint =
            if point.length() > 2.0 * self.slop { point - direction * 2.0 * self.slop } else { DVec2::ZERO };
        let approach = Approach { mover: &Convex::of_box(point, point), direction, viewpoint };
        match self.joined(part, hull, self.nearby(part, hull, point, 0.0)).stand_in(point, normal, &approach) {
            Some(face) if face.blocks => Some(face.normal),
            Some(face) if !self.starts_behind(part, &face) => None,
            _ => Some(normal),
        }
    }

    /// Whether a ray comes up from behind a face, rather than along it. So does one that leaves a pen by a corner.
    fn starts_behind(&self, part: u32, face: &OpenFace) -> bool {
        let SeamTolerances { flush, on_face, .. } = self.tolerances(part);
        // Behind a segment or a thin plate is open space, where a ray must find the walls.
        face.normal.dot(face.point) > face.thickness.clamp(flush, on_face)
    }

    /// Where a ray first passes between a corner of a part and another shape that lies flush with it.
    #[inline]
    pub fn crack_entry(&self, part: u32, hull: &Convex) -> Option<Entry> {
        // Whether a vertex is within the slop of the line. Both sides are squared, and scaled by its length.
        let limit = self.slop * self.slop * self.translation.length_squared();
        let is_near = |&vertex: &usize| {
            let height = self.translation.perp_dot(hull.vertices[vertex]);
            height * height <= limit
        };
        // Rounded shapes that only touch have a real notch between them.
        let corners = (0..if hull.radius == 0.0 { hull.count } else { 0 }).filter(is_near);
        let entries = corners.filter_map(|vertex| {
            let mut others = self.nearby(part, hull, hull.vertices[vertex], 0.0);
            // The ray closes the cracks within a shape itself, as only it knows whether it started inside.
            others.retain(|&other| self.world.leader(other) != self.world.leader(part));
            let joined = self.joined(part, hull, others);
            let (time, normal) = joined.crack_entry(vertex, self.translation)?;
            (time >= 0.0).then_some(Entry { time, normal, feature: Feature::Vertex(vertex) })
        });
        entries.min_by(|a, b| a.time.total_cmp(&b.time))
    }

    /// A shape's impact on a part, as one on the joined surface. It is none if the shape only slides along that.
    ///
    /// `passes_through` says that the mover may have met other parts before.
    #[inline]
    pub fn shape_impact(
        &self,
        part: u32,
        hull: &Convex,
        mover: &Convex,
        impact: Impact,
        passes_through: bool,
    ) -> Option<Impact> {
        let mover = mover.moved(self.translation * impact.fraction);
        // A mover that is sunk into other parts can meet the middle of a covered face.
        let is_ordinary = if passes_through || impact.fraction == 0.0 {
            // A side between two parts of a polygon can run just under its surface for any length.
            let may_be_inner_side = hull.count > 2 && self.world.state.shapes.parts[part as usize].has_siblings;
            !may_be_inner_side && is_mid_face(hull, impact.normal, mover.vertices(), mover.radius + self.slop)
        } else {
            is_mid_face(hull, impact.normal, &[impact.point], self.slop)
        };
        if hull.count == 1 || is_ordinary {
            return Some(impact);
        }
        let center = mover.vertices().iter().sum::<DVec2>() / mover.count as f64;
        let core_radius = mover.vertices().iter().map(|vertex| vertex.distance(center)).max_by(f64::total_cmp)?;
        // A face is looked at as far as the corners of a square around the mover, which may be turned any way.
        let radius = std::f64::consts::SQRT_2 * (core_radius + mover.radius);
        let joined = self.joined(part, hull, self.nearby(part, hull, center, radius));
        let approach = Approach { mover: &mover, direction: self.translation.normalize_or_zero(), viewpoint: center };
        let Some(face) = joined.stand_in(impact.point, impact.normal, &approach) else { return Some(impact) };

        let overlaps = impact.depth > 0.0;
        let is_hit = overlaps || face.blocks || face.depth > self.tolerances(part).flush;
        let depth = if overlaps { face.depth } else { 0.0 };
        is_hit.then_some(Impact { point: face.point, normal: face.normal, depth, ..impact })
    }

    fn tolerances(&self, part: u32) -> SeamTolerances {
        let rounding = 2.0 * self.world.rounding(part);
        let flush = FLUSH * self.slop + rounding;
        SeamTolerances { flush, on_face: flush / FLUSH, rounding }
    }

    /// The visible parts that may touch a part, as far as `radius` from `center` and a little more.
    fn nearby(&self, part: u32, hull: &Convex, center: DVec2, radius: f64) -> Vec<u32> {
        let state = &self.world.state;
        let extra = 2.0 * self.tolerances(part).on_face;
        let low = -DVec2::new(hull.reach(DVec2::NEG_X), hull.reach(DVec2::NEG_Y));
        let high = DVec2::new(hull.reach(DVec2::X), hull.reach(DVec2::Y));
        let min = low.max(center - radius) - extra;
        let max = high.min(center + radius) + extra;
        let region = Aabb::rounded_outward(self.origin + min, self.origin + max);
        let mut others = Vec::new();
        state.caches.broadphase.query(&region, self.filter.selection(), |other| {
            // The broadphase's padded boxes depend on the world's history, and no result may.
            if other != part && state.placed(other).aabb().overlaps(&region) && self.filter.sees(self.world, other) {
                others.push(other);
            }
        });
        others.sort_unstable();
        others
    }

    fn joined(&self, part: u32, hull: &Convex, others: Vec<u32>) -> Joined {
        let struck = ShapePart { hull: *hull, shape: self.world.leader(part) };
        let others = others.into_iter().map(|other| ShapePart {
            hull: Convex::new(&self.world.state.placed(other), self.origin),
            shape: self.world.leader(other),
        });
        Joined::new(struck, others, self.tolerances(part))
    }
}
