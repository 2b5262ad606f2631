//! The surface that a query meets: that of the shapes which its filter sees.
//!
//! It is worked out for one hit at a time, and only for a hit that is near a seam.

use super::filter::QueryFilter;
use crate::World;
use crate::collide::{Joining, flush_of, solid};
use crate::geometry::{
    Convex, Entry, Gap, Impact, Mover, Solid, Surface, SurfaceBuilder, gap, heads_into, impact, shallowest,
};
use crate::tolerances::PARALLEL;
use glam::DVec2;
use skerry2d_broadphase::Aabb;

/// Hulls and points are measured from `origin`.
pub(super) struct Surfaces<'a> {
    world: &'a World,
    filter: &'a QueryFilter<'a>,
    origin: DVec2,
    slop: f64,
    builder: SurfaceBuilder,
}

impl<'a> Surfaces<'a> {
    #[inline]
    pub fn new(world: &'a World, filter: &'a QueryFilter<'a>, origin: DVec2) -> Self {
        let slop = world.state.rules.tolerances().slop.into();
        Self { world, filter, origin, slop, builder: SurfaceBuilder::default() }
    }

    fn joining(&self) -> Joining<'a, impl Fn(u32, u32) -> bool + use<'a>> {
        let Self { world, filter, .. } = *self;
        // The ground under a pool or a trigger is still its surface.
        let class = |part: u32| (world.state.shapes.props(part).sensor, world.state.shapes.props(part).fluid.is_some());
        let joins = move |part: u32, other: u32| class(other) == class(part) && filter.sees(world, other);
        Joining { state: &world.state, selection: filter.selection(), joins }
    }

    /// Calls `meet` with the part and its surface, unless no seam is near this point of it.
    fn near_seam<T>(
        &mut self,
        part: u32,
        hull: &Convex,
        point: DVec2,
        meet: impl FnOnce(&mut Self, &Solid) -> T,
    ) -> Option<T> {
        let joining = self.joining();
        if !joining.has_seam_near(part, self.origin + point, &mut self.builder) {
            return None;
        }
        let surface = joining.surface(part, &mut self.builder)?;
        Some(meet(self, &solid(joining.state, part, hull, &surface)))
    }

    /// The open spans that the mover touches, of the parts that abut the one whose surface was last found.
    fn crossings_of_neighbors(&mut self, own: &Solid, mover: &Mover) -> Vec<Gap> {
        let joining = self.joining();
        let mut crossings = Vec::new();
        for part in Vec::from_iter(self.builder.neighbors.iter().map(|neighbor| neighbor.part)) {
            let hull = Convex::new(&joining.state.placed(part), self.origin);
            let abuts = || (gap(&hull, own.hull).distance + hull.radius + own.hull.radius).abs() <= 2.0 * own.flush;
            if gap(&hull, mover.hull).distance <= mover.reach && abuts() {
                let surface = joining.surface(part, &mut self.builder).unwrap_or_else(|| Surface::whole(&hull));
                crossings.extend(solid(joining.state, part, &hull, &surface).crossings(mover));
            }
        }
        crossings
    }

    /// Whether a cast, before `fraction`, goes deeper than `flush` into a neighbour of the part whose surface was last found.
    fn goes_into_neighbor(&self, cast: &ShapeCast, fraction: f64, flush: f64) -> bool {
        self.builder.neighbors.iter().any(|neighbor| {
            let hull = Convex::new(&self.world.state.placed(neighbor.part), self.origin);
            let is_deep = |share: f64| gap(&hull, &cast.mover.moved(cast.translation * share)).distance < -2.0 * flush;
            let entry = impact(&hull, cast.mover, cast.translation * fraction, flush);
            entry.is_some_and(|entry| is_deep(entry.fraction.midpoint(1.0) * fraction))
        })
    }

    /// A touch of a part, as one of the outline that its shape would have alone.
    fn on_own_outline(&self, part: u32, hull: &Convex, mover: &Mover, touch: Gap) -> Option<Gap> {
        let world = self.world;
        let joins = |part: u32, other: u32| world.leader(other) == world.leader(part);
        let siblings = Joining { state: &world.state, selection: self.filter.selection(), joins };
        let surface = self.has_siblings(part).then(|| siblings.surface(part, &mut SurfaceBuilder::default())).flatten();
        let Some(surface) = surface else { return Some(touch) };
        let solid = solid(&world.state, part, hull, &surface);
        if solid.is_open(mover, touch.normal, [touch.points[0]; 2]) {
            Some(touch)
        } else {
            shallowest(solid.crossings(mover))
        }
    }

    fn has_siblings(&self, part: u32) -> bool {
        self.world.state.shapes.parts[part as usize].has_siblings
    }

    /// Whether a hit from outside is so far from the part's corners that no seam can be there. The side between two parts
    /// of a polygon may pass through a corner of the outline anywhere.
    #[inline]
    fn is_plain(&self, part: u32, hull: &Convex, normal: DVec2, point: DVec2) -> bool {
        hull.is_mid_face(normal, point, self.slop) && !(hull.count > 2 && self.has_siblings(part))
    }

    /// Whether a point of a part's surface, with this normal, is on the outline.
    pub fn is_open(&mut self, part: u32, hull: &Convex, point: DVec2, normal: DVec2) -> bool {
        let probe = Convex::of_point(point);
        let is_open = |_: &mut Self, solid: &Solid| solid.is_open(&Mover::new(&probe, solid.flush), normal, [point; 2]);
        self.near_seam(part, hull, point, is_open).unwrap_or(true)
    }

    /// The gap from a part to a probe, as one from the outline. It is none if other parts are between.
    pub fn gap(&mut self, part: u32, hull: &Convex, probe: &Convex, alone: Gap) -> Option<Gap> {
        let meet = |_: &mut Self, solid: &Solid| solid.gap(&Mover::new(probe, solid.flush), alone);
        self.near_seam(part, hull, alone.points[0], meet).unwrap_or(Some(alone))
    }

    /// A shape's impact on a part, as one on the outline. It is none if the shape only slides along that.
    pub fn impact(&mut self, part: u32, hull: &Convex, cast: &ShapeCast, alone: Impact) -> Option<Impact> {
        let &ShapeCast { mover, translation, skin, passes_through } = cast;
        let is_outside = !passes_through && skin == 0.0 && alone.fraction > 0.0;
        if is_outside && self.is_plain(part, hull, alone.normal, alone.point) {
            return Some(alone);
        }
        let meet = |surfaces: &mut Self, solid: &Solid| {
            // Only what has stayed on the surface slides along it. What has gone through it hits all that it touches.
            let sunk = if passes_through && surfaces.goes_into_neighbor(cast, alone.fraction, solid.flush) {
                f64::NEG_INFINITY
            } else if skin > solid.flush || alone.depth > 0.0 {
                skin
            } else {
                solid.flush
            };
            solid.impact(mover, translation, alone, sunk, |mover, own| {
                // Each shape that the mover itself goes through is hit, however deep it lies.
                let own = (skin == 0.0).then(|| surfaces.on_own_outline(part, hull, mover, own))??;
                Some(shallowest(surfaces.crossings_of_neighbors(solid, mover).into_iter()).unwrap_or(own))
            })
        };
        self.near_seam(part, hull, alone.point, meet).unwrap_or(Some(alone))
    }

    /// The outline's normal where a ray enters a part, or none if the ray only runs along the outline.
    ///
    /// A ray touches what is within the slop of it. Deeper under the surface, it meets the part as if that were alone.
    #[inline]
    pub fn ray_normal(&mut self, part: u32, hull: &Convex, translation: DVec2, entry: Entry) -> Option<DVec2> {
        let point = translation * entry.time;
        if self.is_plain(part, hull, entry.normal, point) {
            return Some(entry.normal);
        }
        let meet = |surfaces: &mut Self, solid: &Solid| {
            let tip = Mover { hull: &Convex::of_point(point), middle: DVec2::ZERO, reach: surfaces.slop };
            if solid.is_open(&tip, entry.normal, [point; 2]) {
                return Some(entry.normal);
            }
            let mut crossings = surfaces.crossings_of_neighbors(solid, &tip);
            crossings.extend(solid.crossings(&tip));
            let is_over_part = |over: &Gap| hull.reach(over.normal) <= over.normal.dot(over.points[0]) + solid.flush;
            let runs_along = crossings.iter().any(is_over_part);
            let ahead = crossings.iter().map(|ahead| ahead.normal).filter(|&normal| heads_into(translation, normal));
            let most_alike = ahead.max_by(|a, b| a.dot(entry.normal).total_cmp(&b.dot(entry.normal)));
            most_alike.or((!runs_along).then_some(entry.normal))
        };
        self.near_seam(part, hull, point, meet).unwrap_or(Some(entry.normal))
    }

    /// Where a ray first passes between a corner of a part and a neighbour that lies flush with that.
    #[inline]
    pub fn crack_entry(&mut self, part: u32, hull: &Convex, translation: DVec2) -> Option<Entry> {
        // Whether a vertex is within the slop of the line. Both sides are squared, and scaled by its length.
        let limit = self.slop * self.slop * translation.length_squared();
        let is_near = |&vertex: &usize| {
            let height = translation.perp_dot(hull.vertices[vertex]);
            height * height <= limit
        };
        // Rounded parts overlap where their cores meet.
        let corners = (0..if hull.radius == 0.0 { hull.count } else { 0 }).filter(is_near);
        let entries = corners.filter_map(|vertex| self.crack_entry_at(part, hull, vertex, translation));
        entries.min_by(|a, b| a.time.total_cmp(&b.time))
    }

    fn crack_entry_at(&mut self, part: u32, hull: &Convex, vertex: usize, translation: DVec2) -> Option<Entry> {
        let state = &self.world.state;
        let corner = hull.vertices[vertex];
        // The ray is given the normal of the face that it meets most squarely.
        let normals = [hull.previous(vertex), vertex].map(|face| hull.normals[face]);
        let normal = normals.into_iter().min_by(|a, b| a.dot(translation).total_cmp(&b.dot(translation)))?;
        if !heads_into(translation, normal) {
            return None;
        }
        let in_world = self.origin + corner;
        self.joining().gather(part, Aabb::rounded_outward(in_world, in_world), &mut self.builder);
        let flush = flush_of(state, part);
        let times = self.builder.neighbors.iter().filter_map(|neighbor| {
            let other = Convex::new(&state.placed(neighbor.part), self.origin);
            let Gap { distance, normal: outward, points: [nearest, _] } = gap(&other, &Convex::of_point(corner));
            // A ray along a floor may be just under its surface, and must still meet a wall that stands on it.
            let runs_along = outward.dot(translation).abs() < PARALLEL * translation.length()
                && other.is_mid_face(outward, corner, self.slop);
            let across = if runs_along { nearest - outward * flush } else { nearest };
            // The crack runs from `corner` to `across`. The line passes through it if they lie on opposite sides.
            let [near, far] = [corner, across].map(|end| translation.perp_dot(end));
            let share = if near == far { 0.0 } else { near / (near - far) };
            let time = translation.dot(corner.lerp(across, share)) / translation.length_squared();
            (distance.abs() <= flush && near * far <= 0.0 && time >= 0.0).then_some(time)
        });
        times.min_by(f64::total_cmp).map(|time| Entry { time, normal })
    }
}

/// One part of a shape that is cast.
pub(super) struct ShapeCast<'a> {
    /// Grown by the skin.
    pub mover: &'a Convex,
    pub translation: DVec2,
    pub skin: f64,
    /// Whether the cast goes on through what it hits.
    pub passes_through: bool,
}
