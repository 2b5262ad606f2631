//! A placed hull in double precision, which is how exact geometry sees it.

use super::hull::{Hull, MAX_VERTICES, Placed};
use crate::tolerances::PARALLEL;
use glam::DVec2;

/// Keeps a division finite at a corner so sharp that its two normals cancel.
const NEEDLE: f64 = 1e-30;

/// A hull in world axes, measured from some point nearby so that a distant world costs no digits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    pub radius: f64,
    pub count: usize,
    pub vertices: [DVec2; MAX_VERTICES],
    /// The outward normal of the edge that starts at each vertex.
    pub normals: [DVec2; MAX_VERTICES],
}

impl Convex {
    /// The hull as seen from `origin`, with normals that are good to single precision.
    #[inline]
    pub fn new(placed: &Placed, origin: DVec2) -> Self {
        Self::posed(placed.hull, placed.position - origin, placed.rotation.as_dvec2())
    }

    /// The hull with its origin at `position`. `rotation` is the cosine and sine of its angle.
    #[inline]
    pub fn posed(hull: &Hull, position: DVec2, rotation: DVec2) -> Self {
        let mut vertices = [DVec2::ZERO; MAX_VERTICES];
        let mut normals = [DVec2::ZERO; MAX_VERTICES];
        for (index, corner) in hull.corners().iter().enumerate() {
            vertices[index] = position + rotation.rotate(corner.vertex.as_dvec2());
            normals[index] = rotation.rotate(corner.normal.as_dvec2());
        }
        Self { radius: hull.radius.into(), count: hull.count as usize, vertices, normals }
    }

    /// An axis-aligned box, which may have shrunk to a line or a point.
    pub fn of_box(min: DVec2, max: DVec2) -> Self {
        let mut vertices = [min; MAX_VERTICES];
        let mut normals = [DVec2::Y; MAX_VERTICES];
        let count = if min.cmplt(max).all() {
            vertices[1..4].copy_from_slice(&[DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]);
            normals[..4].copy_from_slice(&[DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X]);
            4
        } else if min != max {
            let normal = if min.x < max.x { DVec2::NEG_Y } else { DVec2::X };
            vertices[1] = max;
            normals[0] = normal;
            normals[1] = -normal;
            2
        } else {
            1
        };
        Self { radius: 0.0, count, vertices, normals }
    }

    pub fn of_point(point: DVec2) -> Self {
        Self::of_box(point, point)
    }

    /// The segment between two points, the first of whose faces has this unit normal.
    pub fn of_segment([start, end]: [DVec2; 2], normal: DVec2) -> Self {
        let mut segment = Self::of_point(start);
        segment.count = 2;
        segment.vertices[1] = end;
        segment.normals[..2].copy_from_slice(&[normal, -normal]);
        segment
    }

    /// Makes the normals good to double precision, so that neighbouring faces meet.
    #[inline]
    pub fn refined(mut self) -> Self {
        for index in 0..self.count {
            let edge = self.vertices[self.next(index)] - self.vertices[index];
            self.normals[index] = (-edge.perp()).normalize_or(self.normals[index]);
        }
        self
    }

    /// The hull with every face moved out by a tiny `growth`. Sharp corners stay sharp.
    pub fn grown(mut self, growth: f64) -> Self {
        if self.radius > 0.0 || self.count < 3 {
            self.radius += growth;
            return self;
        }
        for index in 0..self.count {
            // Moving by `2 b / |b|²` along the sum `b` of two unit normals moves by 1 along each of them.
            let bisector = self.normals[self.previous(index)] + self.normals[index];
            self.vertices[index] += bisector * (2.0 * growth / (bisector.length_squared() + NEEDLE));
        }
        self
    }

    #[inline]
    pub fn moved(&self, shift: DVec2) -> Self {
        Self { vertices: self.vertices.map(|vertex| vertex + shift), ..*self }
    }

    /// Whether it is a bare segment, which has no inside.
    #[inline]
    pub fn is_segment(&self) -> bool {
        self.count == 2 && self.radius == 0.0
    }

    #[inline]
    pub fn vertices(&self) -> &[DVec2] {
        &self.vertices[..self.count]
    }

    #[inline]
    pub fn next(&self, index: usize) -> usize {
        if index + 1 == self.count { 0 } else { index + 1 }
    }

    #[inline]
    pub fn previous(&self, index: usize) -> usize {
        if index == 0 { self.count - 1 } else { index - 1 }
    }

    /// A circle has none.
    #[inline]
    pub fn face_count(&self) -> usize {
        if self.count == 1 { 0 } else { self.count }
    }

    /// The vertex at the start (0) or the end (1) of a face, and the one after it round that corner.
    #[inline]
    pub fn corner_of(&self, face: usize, end: usize) -> [DVec2; 2] {
        let indices =
            if end == 0 { [face, self.previous(face)] } else { [self.next(face), self.next(self.next(face))] };
        indices.map(|index| self.vertices[index])
    }

    /// The mean of the vertices.
    #[inline]
    pub fn middle(&self) -> DVec2 {
        self.vertices().iter().sum::<DVec2>() / self.count as f64
    }

    /// The face that has this unit normal.
    #[inline]
    pub fn face_with(&self, normal: DVec2) -> Option<usize> {
        let has_normal = |own: &DVec2| own.perp_dot(normal).abs() < PARALLEL && own.dot(normal) > 0.0;
        self.normals[..self.face_count()].iter().position(has_normal)
    }

    /// Whether `point` lies over a face that has this normal, and `clearance` away from its ends.
    #[inline]
    pub fn is_mid_face(&self, normal: DVec2, point: DVec2, clearance: f64) -> bool {
        self.face_with(normal).is_some_and(|face| {
            let tangent = self.normals[face].perp();
            let [start, end] = [face, self.next(face)].map(|index| tangent.dot(self.vertices[index]));
            (start + clearance..end - clearance).contains(&tangent.dot(point))
        })
    }

    /// The support function: the greatest `axis · point` over the hull, for a unit `axis`.
    #[inline]
    pub fn reach(&self, axis: DVec2) -> f64 {
        let heights = self.vertices().iter().map(|vertex| axis.dot(*vertex));
        self.radius + heights.fold(f64::NEG_INFINITY, |most, height| if height > most { height } else { most })
    }

    /// Whether `point` is inside or on the surface.
    #[inline]
    pub fn contains(&self, point: DVec2) -> bool {
        let behind = |index: usize| self.normals[index].dot(point - self.vertices[index]) <= 0.0;
        let near = |index: usize| {
            let nearest = nearest_on_segment(point, self.vertices[index], self.vertices[self.next(index)]);
            nearest.distance_squared(point) <= self.radius * self.radius
        };
        let is_in_core = self.count >= 3 && (0..self.count).all(behind);
        is_in_core || (self.radius > 0.0 && (0..self.count).any(near))
    }
}

/// The point from `start` to `end` that is nearest to `point`.
#[inline]
pub(crate) fn nearest_on_segment(point: DVec2, start: DVec2, end: DVec2) -> DVec2 {
    let edge = end - start;
    let along = edge.dot(point - start);
    if along <= 0.0 {
        start
    } else if along >= edge.length_squared() {
        end
    } else {
        start + edge * (along / edge.length_squared())
    }
}
