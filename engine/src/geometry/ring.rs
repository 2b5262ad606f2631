//! A polygon's outline, reduced to its true corners.

use super::convex::nearest_on_segment;
use crate::error::{Error, Result};
use glam::{DVec2, Vec2};

pub(super) const NO_AREA: &str = "the polygon encloses no area";
/// A bend of fewer radians than this is taken for the rounding of a straight line.
const STRAIGHT: f64 = 4.0 * f32::EPSILON as f64;
/// Smaller coordinates than this are too small for the triangulation's exact predicates.
const LEAST_COORDINATE: f32 = 1e-30;

/// A point of an outline.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub point: DVec2,
    /// The user's number for the edge that leaves the point.
    pub edge: usize,
}

/// Positive if the path through the three points turns left.
#[inline]
pub(super) fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - b)
}

/// The outline without its repeated and collinear points, in `nodes`, which is as long as `points`.
pub(super) fn corners<'a>(points: &[Vec2], nodes: &'a mut [Node]) -> Result<&'a [Node]> {
    let mut count = 0;
    for edge in 0..points.len() {
        let [point, next] = ends(points, edge);
        if point != next {
            nodes[count] = Node { point, edge };
            count += 1;
        }
    }
    if count < 3 {
        return Err(Error::DegenerateShape("a polygon needs 3 distinct points"));
    }
    let nodes = &mut nodes[..count];
    if nodes.iter().all(|node| turn(nodes[0].point, nodes[1].point, node.point) == 0.0) {
        return Err(Error::DegenerateShape(NO_AREA));
    }
    // An edge that doubles back along the one before it overlaps it.
    let mut before = nodes[count - 1];
    for (index, &node) in nodes.iter().enumerate() {
        let a = before.point;
        let b = node.point;
        let c = nodes[if index + 1 == count { 0 } else { index + 1 }].point;
        if turn(a, b, c) == 0.0 && (b - a).dot(c - b) < 0.0 {
            return Err(self_crossing(before.edge, node.edge));
        }
        before = node;
    }
    Some(without_straights(nodes)).filter(|corners| corners.len() >= 3).ok_or(Error::DegenerateShape(NO_AREA))
}

/// Drops the points at which the outline goes straight on.
fn without_straights(nodes: &mut [Node]) -> &[Node] {
    let mut kept = 0;
    let mut before = nodes[nodes.len() - 1].point;
    let first = nodes[0].point;
    for index in 0..nodes.len() {
        let node = nodes[index];
        let after = nodes.get(index + 1).map_or(if kept > 0 { nodes[0].point } else { first }, |next| next.point);
        // The cross product over the dot product is the tangent of the bend.
        if turn(before, node.point, after).abs() > STRAIGHT * (node.point - before).dot(after - node.point) {
            nodes[kept] = node;
            before = node.point;
            kept += 1;
        }
    }
    &nodes[..kept]
}

/// Whether the outline always turns the same way, and goes round once.
pub(super) fn is_convex(corners: &[Node]) -> bool {
    let count = corners.len();
    let mut a = corners[count - 2].point;
    let mut b = corners[count - 1].point;
    // An outline that goes round once changes between rising and falling twice. A star does so more often.
    let rises = |edge: DVec2| edge.y > 0.0 || (edge.y == 0.0 && edge.x > 0.0);
    let mut lefts = 0;
    let mut rights = 0;
    let mut reversals = 0;
    for &Node { point: c, .. } in corners {
        lefts += usize::from(turn(a, b, c) > 0.0);
        rights += usize::from(turn(a, b, c) < 0.0);
        reversals += usize::from(rises(b - a) != rises(c - b));
        a = b;
        b = c;
    }
    (lefts == count || rights == count) && reversals == 2
}

pub(super) fn is_counter_clockwise(corners: &[Node]) -> bool {
    corners.windows(2).map(|pair| turn(corners[0].point, pair[0].point, pair[1].point)).sum::<f64>() > 0.0
}

/// The error for two sides that meet. Side `k` leaves `corners[k]`, and may be several of the user's edges.
pub(super) fn sides_meet(points: &[Vec2], corners: &[Node], sides: [usize; 2]) -> Error {
    let end_of = |side: usize| corners[(side + 1) % corners.len()];
    let nearest_edge = |side: usize, target: [DVec2; 2]| {
        let edges =
            (corners[side].edge..).map(|edge| edge % points.len()).take_while(|&edge| edge != end_of(side).edge);
        let edges = edges.filter(|&edge| ends(points, edge)[0] != ends(points, edge)[1]);
        let distance = |edge: &usize| distance_squared(ends(points, *edge), target);
        edges.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(corners[side].edge)
    };
    let first = nearest_edge(sides[0], [corners[sides[1]].point, end_of(sides[1]).point]);
    self_crossing(first, nearest_edge(sides[1], ends(points, first)))
}

pub(super) fn self_crossing(a: usize, b: usize) -> Error {
    Error::SelfCrossing { edges: [a.min(b), a.max(b)] }
}

/// The ends of one of the user's edges.
#[inline]
fn ends(points: &[Vec2], edge: usize) -> [DVec2; 2] {
    [widened(points[edge]), widened(*points.get(edge + 1).unwrap_or(&points[0]))]
}

/// A point in double precision. Coordinates under [`LEAST_COORDINATE`] become zero.
#[inline]
pub(super) fn widened(point: Vec2) -> DVec2 {
    Vec2::select(point.abs().cmplt(Vec2::splat(LEAST_COORDINATE)), Vec2::ZERO, point).as_dvec2()
}

/// Each corner of a closed outline, with the next.
pub(crate) fn sides<T: Copy>(outline: &[T]) -> impl Iterator<Item = [T; 2]> {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&start, &end)| [start, end])
}

/// Between two segments.
fn distance_squared(first: [DVec2; 2], second: [DVec2; 2]) -> f64 {
    let [a, b] = first;
    let [c, d] = second;
    if turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0 {
        return 0.0;
    }
    let from = |point: DVec2, start, end| point.distance_squared(nearest_on_segment(point, start, end));
    [from(a, c, d), from(b, c, d), from(c, a, b), from(d, a, b)].into_iter().min_by(f64::total_cmp).unwrap_or(0.0)
}
