//! The signed distance between two hulls.
//!
//! It is the widest gap between the cores along any axis, less the radii. That axis either joins the nearest two
//! vertices or is the normal of a face, so there is nothing to iterate and no case that fails to converge.

use super::convex::Convex;
use super::hull::{Placed, is_flat};
use crate::tolerances::ROUNDING;
use glam::{DVec2, Vec2};

/// Vertices nearer than the root of this give no direction.
const LEAST_SQUARED_DISTANCE: f64 = 1e-200;

/// How two hulls stand to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Separation {
    /// Minus the depth of penetration if they overlap.
    pub distance: f32,
    /// A unit vector in world axes, from the first hull to the second.
    pub normal: Vec2,
    /// The witness point on each surface, in world axes, from the first hull's position.
    pub points: [Vec2; 2],
}

/// A [`Separation`] in double precision, in the frame of the two [`Convex`]es.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub distance: f64,
    pub normal: DVec2,
    pub points: [DVec2; 2],
}

/// A face of one core, and the vertex of the other that is lowest over it.
#[derive(Clone, Copy, Debug)]
struct FaceGap {
    distance: f64,
    face: usize,
    vertex: usize,
}

/// The distance between two hulls, or how far the second must move along the normal to leave the first.
pub(crate) fn separation(a: &Placed, b: &Placed) -> Separation {
    let Gap { distance, normal, points } = gap(&Convex::new(a, a.position), &Convex::new(b, a.position));
    Separation { distance: distance as f32, normal: normal.as_vec2(), points: points.map(|point| point.as_vec2()) }
}

#[inline]
pub(crate) fn gap(a: &Convex, b: &Convex) -> Gap {
    let Gap { distance, normal, points } = between_vertices(a, b).unwrap_or_else(|| {
        let over_a = widest_face(a, b);
        let over_b = widest_face(b, a);
        // A circle has no face of its own.
        if b.count == 1 || (a.count > 1 && over_a.distance >= over_b.distance) {
            return over_face(a, b, over_a);
        }
        let Gap { distance, normal, points: [on_b, on_a] } = over_face(b, a, over_b);
        Gap { distance, normal: -normal, points: [on_a, on_b] }
    });
    let points = [points[0] + normal * a.radius, points[1] - normal * b.radius];
    Gap { distance: distance - (a.radius + b.radius), normal, points }
}

/// The gap between the cores' nearest vertices, if no other points are nearer.
#[inline]
fn between_vertices(a: &Convex, b: &Convex) -> Option<Gap> {
    let mut least = f64::INFINITY;
    let mut index_a = 0;
    let mut index_b = 0;
    for (i, on_a) in a.vertices().iter().enumerate() {
        for (j, on_b) in b.vertices().iter().enumerate() {
            let square = on_a.distance_squared(*on_b);
            if square < least {
                least = square;
                index_a = i;
                index_b = j;
            }
        }
    }
    let points = [a.vertices[index_a], b.vertices[index_b]];
    let axis = points[1] - points[0];
    // They are the nearest points if each is the furthest of its core toward the other. Convexity makes that local.
    let is_extreme = |core: &Convex, index: usize, axis: DVec2| {
        let trails = |other: usize| axis.dot(core.vertices[other] - core.vertices[index]) <= 0.0;
        trails(core.previous(index)) && trails(core.next(index))
    };
    (least > LEAST_SQUARED_DISTANCE && is_extreme(a, index_a, axis) && is_extreme(b, index_b, -axis)).then(|| {
        let distance = least.sqrt();
        Gap { distance, normal: axis / distance, points }
    })
}

/// How high the core of `other` is over one face of the core of `owner`.
#[inline]
fn face_gap(owner: &Convex, other: &Convex, face: usize) -> FaceGap {
    let mut lowest = FaceGap { distance: f64::INFINITY, face, vertex: 0 };
    for (vertex, &point) in other.vertices().iter().enumerate() {
        let distance = owner.normals[face].dot(point - owner.vertices[face]);
        if distance < lowest.distance {
            lowest = FaceGap { distance, face, vertex };
        }
    }
    lowest
}

/// The face of `owner` with the greatest separation.
#[inline]
fn widest_face(owner: &Convex, other: &Convex) -> FaceGap {
    let wider = |widest: FaceGap, next: FaceGap| if next.distance > widest.distance { next } else { widest };
    (1..owner.count).map(|face| face_gap(owner, other, face)).fold(face_gap(owner, other, 0), wider)
}

/// Faces that are nearly in line tie within the rounding of their normals, so the widest may be one that the other core
/// is not over. This goes on along them to the one that it is over.
#[inline]
fn under_lowest_vertex(owner: &Convex, other: &Convex, mut found: FaceGap) -> FaceGap {
    for _ in 2..owner.count {
        let face = found.face;
        let lowest = other.vertices[found.vertex];
        let [start, end] = [face, owner.next(face)].map(|index| owner.vertices[index]);
        let beside = match (end - start).dot(lowest - start) {
            along if along < 0.0 => owner.previous(face),
            along if along > start.distance_squared(end) => owner.next(face),
            _ => break,
        };
        if !is_flat(owner.normals[face].as_vec2(), owner.normals[beside].as_vec2()) {
            break;
        }
        let next = face_gap(owner, other, beside);
        let rounding = f64::from(ROUNDING) * (lowest - start).abs().element_sum();
        if next.distance < found.distance - rounding {
            break;
        }
        found = next;
    }
    found
}

/// Finds the witness points of the gap over a face.
#[inline]
fn over_face(owner: &Convex, other: &Convex, found: FaceGap) -> Gap {
    let FaceGap { distance, face, vertex } = under_lowest_vertex(owner, other, found);
    let normal = owner.normals[face];
    let start = owner.vertices[face];
    let edge = owner.vertices[owner.next(face)] - start;
    let lowest = other.vertices[vertex];
    let along = edge.dot(lowest - start);
    let end = edge.length_squared();
    if along > 0.0 && along < end {
        return Gap { distance, normal, points: [start + edge * (along / end), lowest] };
    }
    // The lowest vertex is past the face's end, so its edge is level with the face: follow that back.
    let is_before = along <= 0.0;
    let corner = if is_before { start } else { start + edge };
    let step = |vertex: usize| if is_before { other.previous(vertex) } else { other.next(vertex) };
    let mut on_other = lowest;
    let mut vertex = vertex;
    // It may be level for several edges.
    for _ in 1..other.count {
        vertex = step(vertex);
        let back = other.vertices[vertex] - on_other;
        let share = edge.dot(corner - on_other) / edge.dot(back);
        if share > 0.0 {
            on_other += back * share.clamp(0.0, 1.0);
        }
        if !(share > 1.0 && share.is_finite()) {
            break;
        }
    }
    Gap { distance, normal, points: [corner, on_other] }
}
