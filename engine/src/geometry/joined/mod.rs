//! The surface that a hull forms with those that lie flush with it, as a cast meets it.
//!
//! A cast tests one hull at a time, so at a seam it may meet a face or a corner that a neighbour covers. Such a hit
//! belongs to the open face that runs over the seam.
//!
//! ```text
//!     mover --> o
//!    -----------+-----------    the two tops are open, and level with each other
//!        A      |      B        the sides between A and B are covered
//! ```
//!
//! The mover meets the side or the corner of B. That hit is covered, so the top stands in for it, and since the mover
//! runs along the top, nothing is hit. This does for any shapes what ghost vertices do for Box2D's chains.

mod stand_in;

pub(crate) use stand_in::OpenFace;

use super::convex::{Convex, nearest_on_segment};
use super::distance::{Gap, gap};
use glam::DVec2;

/// Directions closer than this, in radians, count as one. Normals are good to single precision.
const PARALLEL: f64 = 1e-5;

/// The lengths by which a joined surface is judged, in world units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeamTolerances {
    /// Surfaces this close are flush.
    pub flush: f64,
    /// How far from an open face a mover may be, above or under it, and still be on it.
    pub on_face: f64,
    /// How far single precision may have shifted two hulls against each other.
    pub rounding: f64,
}

/// A convex part of a shape.
pub(crate) struct ShapePart {
    pub hull: Convex,
    /// The same for all the parts of one shape.
    pub shape: u32,
}

/// A part that was hit, and those that touch it.
pub(crate) struct Joined {
    /// The one that was hit comes first.
    parts: Vec<ShapePart>,
    /// Those that are near, but have no seam with the one that was hit.
    others: Vec<ShapePart>,
    tolerances: SeamTolerances,
}

/// A mover at the moment of a hit.
pub(crate) struct Approach<'a> {
    pub mover: &'a Convex,
    /// The unit direction of its motion, or zero.
    pub direction: DVec2,
    /// A point that tells which side of a segment the mover is on.
    pub viewpoint: DVec2,
}

impl Approach<'_> {
    fn heads_into(&self, normal: DVec2) -> bool {
        normal.dot(self.direction) < -PARALLEL
    }
}

impl Joined {
    /// Joins to `struck` those of `nearby` that touch its surface with a corner, or whose surface one of its corners
    /// touches, and rounded ones whose cores meet its own. Hulls that only cross each other have no seam.
    pub fn new(struck: ShapePart, nearby: impl Iterator<Item = ShapePart>, tolerances: SeamTolerances) -> Self {
        // Tiles that meet at a corner may be apart in both directions.
        let diagonal = 2.0 * tolerances.flush;
        let rests_on = |a: &Convex, b: &Convex| {
            faces(a).flat_map(|face| face.ends).any(|end| gap_to(b, end).distance.abs() <= diagonal)
        };
        let is_neighbor = |other: &ShapePart| {
            // In a valley of rounded ground, the faces of each hull may all end inside the other.
            let cores_meet = struck.hull.radius > 0.0 && abut(&struck.hull, &other.hull, tolerances.flush);
            cores_meet || rests_on(&struck.hull, &other.hull) || rests_on(&other.hull, &struck.hull)
        };
        let (mut parts, others): (Vec<_>, _) = nearby.partition(is_neighbor);
        parts.insert(0, struck);
        Self { parts, others, tolerances }
    }

    fn struck(&self) -> &Convex {
        &self.parts[0].hull
    }

    /// The hull that was hit, and then its neighbours.
    fn hulls(&self) -> impl Iterator<Item = &Convex> {
        self.parts.iter().map(|part| &part.hull)
    }

    /// When the line through zero passes through a crack between a sharp corner of the first hull and a neighbour,
    /// and the normal of the face at that corner which it meets most squarely.
    pub fn crack_entry(&self, vertex: usize, direction: DVec2) -> Option<(f64, DVec2)> {
        let hull = self.struck();
        let corner = hull.vertices[vertex];
        let normals = [hull.previous(vertex), vertex].map(|face| hull.normals[face]);
        let normal = normals.into_iter().min_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))?;
        let SeamTolerances { flush, on_face, rounding } = self.tolerances;
        let unit = direction.normalize();
        let crossing = |neighbor: &Convex| {
            let Gap { distance, normal: outward, points: [across, _] } = gap_to(neighbor, corner);
            // A line along a floor may be just under its surface, and must still meet a wall that stands on it.
            let runs_along = outward.dot(unit).abs() < PARALLEL && is_mid_face(neighbor, outward, &[corner], on_face);
            let across = if runs_along { across - outward * flush } else { across };
            let least = if runs_along { -flush } else { -rounding };
            let is_crack = (least..=flush).contains(&distance);
            // The crack runs from `corner` to `across`. The line passes through it if they lie on opposite sides.
            let [near, far] = [corner, across].map(|end| direction.perp_dot(end));
            let share = if near == far { 0.0 } else { near / (near - far) };
            let time = direction.dot(corner.lerp(across, share)) / direction.length_squared();
            (is_crack && near * far <= 0.0).then_some(time)
        };
        let time = self.hulls().skip(1).filter_map(crossing).min_by(f64::total_cmp)?;
        (normal.dot(unit) < -PARALLEL).then_some((time, normal))
    }

    /// Whether the solid goes on from a point of some hull's surface, so that `normal` cannot leave it there.
    fn is_covered(&self, point: DVec2, normal: DVec2, approach: &Approach) -> bool {
        let SeamTolerances { flush, rounding, .. } = self.tolerances;
        let goes_on = |hull: &Convex| {
            let Gap { distance, normal: outward, points: [nearest, _] } = gap_to(hull, point);
            let on_core = nearest - outward * hull.radius;
            // A vertex close by is the same corner, however the two hulls are shifted against each other.
            let leads_on = |way: DVec2| way.dot(normal) > rounding && way.length() > 2.0 * flush;
            distance <= flush && hull.vertices().iter().any(|&vertex| leads_on(vertex - on_core))
        };
        self.hulls().any(goes_on) || self.is_behind_segment(point, normal, approach)
    }

    /// Whether a point of a face lies against a hull that is not merely level with the face.
    fn is_face_covered(&self, face: &Face, point: DVec2) -> bool {
        let SeamTolerances { flush, rounding, .. } = self.tolerances;
        let is_at_end = face.ends.iter().any(|end| end.distance(point) < 2.0 * flush);
        let mut taller = self.hulls().filter(|hull| hull.reach(face.normal) > face.height() + flush);
        taller.any(|hull| {
            let Gap { distance, normal: outward, .. } = gap_to(hull, point);
            // Near the tip of a thin wedge, what lies under the wedge is close to its upper face too.
            let is_behind = !is_at_end && distance > rounding && outward.dot(face.normal) > 0.0;
            distance <= flush && !is_behind
        })
    }

    /// Whether a point of a face is on an inner side of a solid, such as one between two parts of a polygon. The part
    /// across that side need not touch the hull that was hit.
    fn is_inner_side(&self, face: &Face, point: DVec2) -> bool {
        let on_core = point - face.normal * face.radius;
        let lies_against = |other: Face| {
            let [start, end] = other.core();
            is_same_direction(other.normal, -face.normal)
                && nearest_on_segment(on_core, start, end).distance(on_core) <= self.tolerances.flush
        };
        self.others.iter().map(|part| &part.hull).filter(|hull| hull.count > 2).flat_map(faces).any(lies_against)
    }

    /// Whether a segment is between a point of the surface and the mover. It has no inside, but hides what is behind it.
    fn is_behind_segment(&self, point: DVec2, normal: DVec2, approach: &Approach) -> bool {
        // The line of sight is lifted clear of the surface's own unevenness, and past the crack beside the segment.
        let sight = [point, approach.viewpoint].map(|end| end + normal * 1.5 * self.tolerances.flush);
        let mut segments = self.hulls().filter(|hull| hull.is_segment());
        segments.any(|segment| segments_cross(sight, [segment.vertices[0], segment.vertices[1]]))
    }

    /// Whether some of the face is uncovered, close to both the mover and the hull that it met at `hit`.
    fn is_open(&self, face: &Face, hit: DVec2, approach: &Approach) -> bool {
        let SeamTolerances { flush, on_face, .. } = self.tolerances;
        let extent = |hull: &Convex, axis: DVec2, extra: f64| [-hull.reach(-axis) - extra, hull.reach(axis) + extra];
        let [under, over] = extent(approach.mover, face.normal, on_face);
        if !(under..=over).contains(&face.height()) {
            return false;
        }
        // This reaches out of an inner corner, in which each face is covered by the other's hull.
        let aside = 3.0 * flush;
        let tangent = face.normal.perp();
        // The interval of the face that lies under both the mover and the hull that was hit.
        let own = face.ends.map(|end| tangent.dot(end));
        let shadows = [approach.mover, self.struck()].map(|hull| extent(hull, tangent, aside));
        let [from, to] = shadows.into_iter().fold(own, |[from, to], [low, high]| {
            [if low > from { low } else { from }, if high < to { high } else { to }]
        });
        let depth = face.height() - face.normal.dot(hit);
        let is_open_at = |along: f64| {
            let point = face.ends[0] + tangent * (along - own[0]);
            // Further from the hull that was hit, the face may be covered by one that is not among its neighbours.
            gap_to(self.struck(), point).distance <= on_face + depth
                && !self.is_face_covered(face, point)
                && !self.is_inner_side(face, point)
                && !self.is_behind_segment(point, face.normal, approach)
        };
        // Its ends, each side of the hit, and its middle, since a short slope may have a valley at each end.
        let samples = [from, to, tangent.dot(hit) - aside, tangent.dot(hit) + aside, from.midpoint(to)];
        samples.into_iter().filter(|along| (from..=to).contains(along)).any(is_open_at)
    }
}

/// Whether all of `contact` lies over one face of the hull, which has this normal, and `clearance` away from its ends.
#[inline]
pub(crate) fn is_mid_face(hull: &Convex, normal: DVec2, contact: &[DVec2], clearance: f64) -> bool {
    (0..hull.count).find(|&face| is_same_direction(hull.normals[face], normal)).is_some_and(|face| {
        let tangent = hull.normals[face].perp();
        let [start, end] = [face, hull.next(face)].map(|index| tangent.dot(hull.vertices[index]));
        contact.iter().all(|point| (start + clearance..end - clearance).contains(&tangent.dot(*point)))
    })
}

/// The flat part of a hull's surface over one edge of its core.
struct Face {
    ends: [DVec2; 2],
    normal: DVec2,
    /// How far it is from the core.
    radius: f64,
}

impl Face {
    fn height(&self) -> f64 {
        self.normal.dot(self.ends[0])
    }

    fn nearest(&self, point: DVec2) -> DVec2 {
        nearest_on_segment(point, self.ends[0], self.ends[1])
    }

    /// The ends of its edge of the core.
    fn core(&self) -> [DVec2; 2] {
        self.ends.map(|end| end - self.normal * self.radius)
    }
}

/// A circle has none.
fn faces(hull: &Convex) -> impl Iterator<Item = Face> {
    let count = if hull.count == 1 { 0 } else { hull.count };
    (0..count).map(|face| {
        let normal = hull.normals[face];
        let ends = [face, hull.next(face)].map(|index| hull.vertices[index] + normal * hull.radius);
        Face { ends, normal, radius: hull.radius }
    })
}

/// Whether two hulls meet without crossing. Rounded hulls overlap at every seam, but their cores only meet.
fn abut(a: &Convex, b: &Convex, flush: f64) -> bool {
    (a.radius - b.radius).abs() <= flush && (gap(a, b).distance + a.radius + b.radius).abs() <= 2.0 * flush
}

fn gap_to(hull: &Convex, point: DVec2) -> Gap {
    gap(hull, &Convex::of_box(point, point))
}

#[inline]
fn is_same_direction(a: DVec2, b: DVec2) -> bool {
    a.perp_dot(b).abs() < PARALLEL && a.dot(b) > 0.0
}

/// Whether each segment has its ends on both sides of the other.
fn segments_cross(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    let straddles = |[start, end]: [DVec2; 2], [a, b]: [DVec2; 2]| {
        (end - start).perp_dot(a - start) * (end - start).perp_dot(b - start) < 0.0
    };
    straddles(first, second) && straddles(second, first)
}
