//! Points with whole coordinates, on which outlines can be compared and joined exactly.

use crate::sort;
use glam::{DVec2, Vec2};

/// A point of a lattice.
pub(crate) type Knot = [i32; 2];

/// The multiples of a power of two. Scaling by that is exact, so a point of the lattice comes back as it went in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub spacing: f64,
}

impl Lattice {
    /// The finest lattice whose points up to `reach` from zero, along each axis, single precision can hold.
    pub fn of_singles(reach: f64) -> Self {
        // Finer steps than this lattice's are beyond the triangulation's exact predicates.
        const LEAST_REACH: f64 = 1e-18;
        let exponent = libm::frexp(reach.clamp(LEAST_REACH, f64::MAX)).1;
        Self { spacing: libm::ldexp(1.0, exponent - f32::MANTISSA_DIGITS as i32) }
    }

    /// The nearest point of the lattice.
    pub fn knot(self, point: DVec2) -> Knot {
        (point / self.spacing).to_array().map(|coordinate| libm::round(coordinate) as i32)
    }

    pub fn point(self, knot: Knot) -> DVec2 {
        DVec2::from(knot.map(f64::from)) * self.spacing
    }

    pub fn outlines(self, rings: &[Vec<Knot>]) -> Vec<Vec<Vec2>> {
        rings.iter().map(|ring| ring.iter().map(|&knot| self.point(knot).as_vec2()).collect()).collect()
    }
}

/// The greatest coordinate of the points, in either direction.
pub(crate) fn reach_of(points: &mut dyn Iterator<Item = DVec2>) -> f64 {
    points.fold(DVec2::ZERO, |most, point| most.max(point.abs())).max_element()
}

/// Leaves out each two edges that are the same but for their direction, and those that have no length.
pub(super) fn cancel(mut edges: Vec<[Knot; 2]>) -> Vec<[Knot; 2]> {
    edges.retain(|[start, end]| start != end);
    sort::by_key(&mut edges, |&[start, end]| [start.min(end), start.max(end)]);
    let mut left: Vec<[Knot; 2]> = Vec::new();
    for [start, end] in edges {
        if left.pop_if(|last| *last == [end, start]).is_none() {
            left.push([start, end]);
        }
    }
    left
}

/// Joins edges into closed rings, without the knots at which a ring runs straight on. As many edges must end at each knot as
/// start there.
pub(crate) fn rings_of(mut edges: Vec<[Knot; 2]>) -> Vec<Vec<Knot>> {
    sort::by_key(&mut edges, |&edge| edge);
    let mut is_used = vec![false; edges.len()];
    let mut rings = Vec::new();
    for first in 0..edges.len() {
        let mut ring = Vec::new();
        let mut next = Some(first).filter(|&first| !is_used[first]);
        while let Some(edge) = next {
            is_used[edge] = true;
            let [start, end] = edges[edge];
            ring.push(start);
            let onward = edges.partition_point(|other| other[0] < end)..edges.len();
            let mut onward = onward.take_while(|&other| edges[other][0] == end && end != ring[0]);
            next = onward.find(|&other| !is_used[other]);
        }
        let at = |index: usize| ring[index % ring.len()];
        let bends = (0..ring.len()).filter(|&index| turn(at(index + ring.len() - 1), at(index), at(index + 1)) != 0);
        let corners = Vec::from_iter(bends.map(at));
        if corners.len() >= 3 {
            rings.push(corners);
        }
    }
    rings
}

/// Positive if the path through the three knots turns left.
fn turn(a: Knot, b: Knot, c: Knot) -> i64 {
    let step = |from: Knot, to: Knot| [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]));
    let [first, second] = [step(a, b), step(b, c)];
    first[0] * second[1] - first[1] * second[0]
}
