//! Chooses the open face that takes over a covered hit.

use super::{Approach, Face, Joined, PARALLEL, SeamTolerances, ShapePart, abut, faces, gap_to, is_same_direction};
use crate::geometry::convex::Convex;
use crate::geometry::distance::gap;
use glam::DVec2;

/// An open face that takes a hit over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenFace {
    pub normal: DVec2,
    /// Where the hit is on the joined surface.
    pub point: DVec2,
    /// How far the mover must go along the normal to clear the hull that was hit, or in a valley this face.
    pub depth: f64,
    /// How far its own hull goes on behind it.
    pub thickness: f64,
    /// Whether the mover heads into it, rather than along it or away.
    pub blocks: bool,
}

impl Joined {
    /// The face that stands in for a hit at `point` with `normal`. There is none if the hit is on the joined surface
    /// as it is, or is too deep under it to belong to any face.
    pub fn stand_in(&self, point: DVec2, normal: DVec2, approach: &Approach) -> Option<OpenFace> {
        if !self.is_covered(point, normal, approach) {
            return None;
        }
        let mut candidates = self.level_faces(point, normal, approach);
        // The underside of thin ground is level too, if the mover is sunk right through it.
        if candidates.iter().all(|face| face.normal.dot(approach.viewpoint - face.point) < -self.tolerances.on_face) {
            candidates.extend(self.valley_faces(point, normal, approach));
        }
        // In an inner corner the mover is on two faces, and the one that it slides along must not hide the other.
        let least = candidates.iter().map(|face| face.depth).min_by(f64::total_cmp)?;
        let shallowest = candidates.into_iter().filter(|face| face.depth <= least + self.tolerances.flush);
        let likeness = |face: &OpenFace| face.normal.dot(normal);
        let preference = |a: &OpenFace, b: &OpenFace| a.blocks.cmp(&b.blocks).then(likeness(a).total_cmp(&likeness(b)));
        let best = shallowest.max_by(preference)?;
        (!is_same_direction(best.normal, normal)).then_some(best)
    }

    /// Every face, after the index of its part.
    fn owned_faces(&self) -> impl Iterator<Item = (usize, Face)> {
        self.hulls().enumerate().flat_map(|(owner, hull)| faces(hull).map(move |face| (owner, face)))
    }

    /// The open faces that run over a covered hit, level with the top of the hull that was hit.
    fn level_faces(&self, point: DVec2, normal: DVec2, approach: &Approach) -> Vec<OpenFace> {
        let SeamTolerances { flush, on_face, .. } = self.tolerances;
        // No open face is nearer to the hit than the hit is deep in any hull. A hull that only happens to touch the struck
        // one may bury it far below the faces that the mover reaches.
        let depths = self.hulls().map(|hull| -gap_to(hull, point).distance);
        let least_distance = depths.max_by(f64::total_cmp).unwrap_or_default() - on_face;
        let mut candidates = Vec::new();
        for (owner, face) in self.owned_faces() {
            let top = self.struck().reach(face.normal);
            let nearest = face.nearest(point);
            // At a real step, the hull rises above its neighbour's top, and above all that covers the hit.
            let is_level = (top - face.height()).abs() <= flush
                && (is_same_direction(face.normal, normal) || self.is_covered(nearest, normal, approach));
            // A round mover that is sunk past its middle meets the side of the next tile without reaching that tile's
            // top. So a face that goes on over a seam need not be reached itself. A lone face must be, or a hit that
            // happens to lie in a third shape would move round the corner of the hull that it struck.
            let is_lone_floor = || {
                let is_buried = self.is_buried(point, normal, nearest.distance(point), approach);
                self.is_reached(&face, approach.mover) && (!is_buried || self.is_straight_above(owner, &face, point))
            };
            if is_level
                && nearest.distance(point) >= least_distance
                && self.is_open(&face, point, approach)
                && (self.goes_on(&face) || is_lone_floor())
            {
                candidates.push(self.open_face(owner, &face, top, point, approach));
            }
        }
        candidates
    }

    /// The slopes of a valley, for a covered hit that no level face takes over.
    ///
    /// A mover that is sunk in the near slope meets the buried end of the far one before it reaches that one's face.
    /// And the near slope is not level with the hull that was hit, which rises above it further on.
    fn valley_faces(&self, point: DVec2, normal: DVec2, approach: &Approach) -> Vec<OpenFace> {
        let SeamTolerances { flush, on_face, .. } = self.tolerances;
        let struck = self.struck();
        let on_core = point - normal * struck.radius;
        let is_at_rest = approach.direction == DVec2::ZERO;
        let is_near_slope = |(owner, face): &(usize, Face)| {
            let is_on_core = |end: &DVec2| gap_to(struck, *end).distance + struck.radius <= 2.0 * flush;
            // At a real step, the hull rises above its neighbour right where it is hit.
            let is_step = face.normal.dot(on_core) + struck.radius > face.height() + flush;
            let part = &self.parts[*owner];
            // A slope of another shape that does not run into the hull is near it only by chance. Within one polygon, a
            // resting mover also reaches inner sides that pass under whole slopes.
            let is_over_inner_side = is_at_rest && part.shape == self.parts[0].shape;
            *owner != 0
                && !is_step
                && (is_over_inner_side || face.core().iter().any(is_on_core))
                && abut(struck, &part.hull, flush)
                && self.is_reached(face, approach.mover)
                && self.is_open(face, point, approach)
        };
        let mut slopes = Vec::from_iter(self.owned_faces().filter(is_near_slope));
        if slopes.is_empty() {
            return Vec::new();
        }
        // A cast meets each hull once. If it slid along the near slope here, it would go on into the far one.
        slopes.retain(|(_, face)| is_at_rest || approach.heads_into(face.normal));

        // A rounded end reaches one radius back from the far slope's face. In a valley of up to a right angle, at most
        // another radius of that face is under the near slope.
        let mut wider = *approach.mover;
        wider.radius += 2.0 * struck.radius;
        let distance_to = |face: &Face| face.nearest(point).distance(point);
        let is_far_slope = |face: &Face| {
            let mover = if distance_to(face) <= 2.0 * struck.radius + on_face { &wider } else { approach.mover };
            self.is_open(face, point, &Approach { mover, ..*approach })
        };
        slopes.extend(faces(struck).filter(is_far_slope).map(|face| (0, face)));
        // A slope faces the way that the hit does. But a mover that is sunk past a rounded core meets that from the side.
        let least_cosine = if struck.radius > 0.0 { -0.5 } else { PARALLEL };
        slopes.retain(|(_, face)| {
            face.normal.dot(normal) > least_cosine && !self.is_buried(point, normal, distance_to(face), approach)
        });
        slopes.iter().map(|(owner, face)| self.open_face(*owner, face, face.height(), point, approach)).collect()
    }

    /// A face of the part `owner` as it takes over a hit. The mover must clear the height `top` along its normal.
    fn open_face(&self, owner: usize, face: &Face, top: f64, hit: DVec2, approach: &Approach) -> OpenFace {
        let SeamTolerances { flush, on_face, .. } = self.tolerances;
        let nearest = face.nearest(hit);
        // A face that is all but in line with the struck one may begin far away, and the hit is on the surface where it is.
        let is_in_line = face.normal.dot(nearest - hit).abs() <= flush;
        OpenFace {
            normal: face.normal,
            point: if is_in_line && nearest.distance(hit) > on_face { hit } else { nearest },
            depth: top + approach.mover.reach(-face.normal),
            thickness: face.height() + self.parts[owner].hull.reach(-face.normal),
            blocks: approach.heads_into(face.normal),
        }
    }

    /// Whether the face goes on over a seam, in a level face of another hull.
    fn goes_on(&self, face: &Face) -> bool {
        let is_level = |other: &Face| {
            other.normal.dot(face.normal) > 0.0
                && other.ends.iter().all(|end| (face.normal.dot(*end) - face.height()).abs() <= self.tolerances.flush)
        };
        // The face is level with itself.
        self.hulls().filter(|hull| faces(hull).any(|other| is_level(&other))).count() > 1
    }

    fn is_reached(&self, face: &Face, mover: &Convex) -> bool {
        gap(&Convex::of_segment(face.ends, face.normal), mover).distance <= self.tolerances.on_face
    }

    /// Whether a hit, which is `distance` from an open face, is deep in a neighbour that crosses the hull that was hit.
    fn is_buried(&self, hit: DVec2, normal: DVec2, distance: f64, approach: &Approach) -> bool {
        let SeamTolerances { flush, on_face, .. } = self.tolerances;
        let is_inside = |hull: &Convex| gap_to(hull, hit).distance < -on_face && !abut(self.struck(), hull, flush);
        // A segment has no inside, so what is far behind one counts as deep in it.
        self.hulls().skip(1).any(is_inside) || (distance > on_face && self.is_behind_segment(hit, normal, approach))
    }

    /// Whether a face of the part `owner` is another shape's surface, straight above a buried hit.
    ///
    /// Hulls that overlap so far may touch only by chance, and their other faces then have nothing to do with the hit.
    fn is_straight_above(&self, owner: usize, face: &Face, hit: DVec2) -> bool {
        let rounding = self.tolerances.rounding;
        let shape = self.parts[owner].shape;
        let nearest = face.nearest(hit);
        // The parts of a rounded shape overlap, so one may hide another's face.
        let hides = |part: &ShapePart| part.shape == shape && gap_to(&part.hull, nearest).distance < -rounding;
        shape != self.parts[0].shape
            && face.normal.perp_dot(nearest - hit).abs() <= rounding
            && !self.parts.iter().chain(&self.others).any(hides)
    }
}
