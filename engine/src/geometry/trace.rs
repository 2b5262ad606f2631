//! Finds the outlines of convex pieces that tile an area.
//!
//! An inner edge belongs to two pieces, which run along it in opposite directions. So the outlines are the edges that do not
//! cancel. But each piece has rounded its corners in its own way, and one piece's corner may be in the middle of another's edge.
//! So close corners are first made one, and edges are broken at the corners that lie on them.

use super::convex::nearest_on_segment;
use super::hull::Piece;
use super::lattice::{Knot, Lattice, cancel, rings_of};
use super::ring::sides;
use crate::sort;
use glam::{DVec2, Vec2};
use skerry2d_broadphase::work;
use std::collections::BTreeMap;

/// Rounding may have parted two copies of a corner by this many steps of [`Lattice::of_singles`]. In each piece the corner is
/// rounded by up to a step, its origin twice by half a step, and the two again onto a lattice.
const CRACK_STEPS: f64 = 4.0;

/// The widest crack that single precision leaves between pieces whose coordinates are at most `reach`.
pub(crate) fn crack_within(reach: f64) -> f64 {
    CRACK_STEPS * Lattice::of_singles(reach).spacing
}

impl Piece {
    /// The corners of its core, in its body's frame.
    pub fn corners(&self) -> impl Iterator<Item = DVec2> + use<> {
        let Self { hull, origin } = *self;
        (0..hull.count as usize).map(move |index| origin.as_dvec2() + hull.corners[index].vertex.as_dvec2())
    }
}

/// The outlines of sharp pieces whose coordinates are at most `reach`, each with the inside on its left.
pub(crate) fn outlines_of(pieces: &[Piece], reach: f64) -> Vec<Vec<Vec2>> {
    let lattice = Lattice::of_singles(reach);
    lattice.outlines(&trace(pieces, lattice, crack_within(reach)))
}

/// The outlines of sharp pieces on a lattice, each with the inside on its left. Cracks up to this wide are closed.
pub(crate) fn trace(pieces: &[Piece], lattice: Lattice, crack: f64) -> Vec<Vec<Knot>> {
    let mut welder = Welder { reach: (crack / lattice.spacing) as i32, by_cell: BTreeMap::new() };
    let mut edges = Vec::new();
    for piece in pieces {
        let corners = Vec::from_iter(piece.corners().map(|corner| welder.weld(lattice.knot(corner))));
        edges.extend(sides(&corners));
    }
    rings_of(cancel(broken_at_corners(&cancel(edges), welder.reach)))
}

/// Gives each knot the first one that came within `reach` of it.
struct Welder {
    reach: i32,
    /// A cell is `reach + 1` wide, so it has at most one such knot.
    by_cell: BTreeMap<Knot, Knot>,
}

impl Welder {
    fn weld(&mut self, knot: Knot) -> Knot {
        let [x, y] = knot.map(|coordinate| coordinate.div_euclid(self.reach + 1));
        let is_near = |other: &&Knot| [0, 1].iter().all(|&axis| (other[axis] - knot[axis]).abs() <= self.reach);
        let mut nearby = [x, x - 1, x + 1].into_iter().flat_map(|x| self.by_cell.range([x, y - 1]..=[x, y + 1]));
        let known = nearby.find_map(|(_, other)| Some(other).filter(is_near)).copied();
        known.unwrap_or_else(|| *self.by_cell.entry([x, y]).or_insert(knot))
    }
}

/// Breaks each edge at the corners that are within `reach` of it.
fn broken_at_corners(edges: &[[Knot; 2]], reach: i32) -> Vec<[Knot; 2]> {
    let by_axis = [0, 1].map(|axis| {
        let mut corners = Vec::from_iter(edges.iter().map(|edge| edge[0]));
        sort::by_key(&mut corners, |corner| [corner[axis], corner[1 - axis]]);
        corners.dedup();
        corners
    });
    let mut broken = Vec::new();
    let mut path = Vec::new();
    for &[start, end] in edges {
        let [along_x, along_y] = [0, 1].map(|axis| {
            let corners = &by_axis[axis];
            let low = corners.partition_point(|corner| corner[axis] < start[axis].min(end[axis]) - reach);
            let high = corners.partition_point(|corner| corner[axis] <= start[axis].max(end[axis]) + reach);
            &corners[low..high]
        });
        let candidates = if along_x.len() < along_y.len() { along_x } else { along_y };
        work::count(candidates.len());
        let point = |knot: Knot| DVec2::from(knot.map(f64::from));
        let [from, to] = [start, end].map(point);
        let is_on_edge = |&corner: &Knot| {
            let nearest = nearest_on_segment(point(corner), from, to);
            nearest != from && nearest != to && nearest.distance(point(corner)) <= reach.into()
        };
        path.clear();
        path.push(start);
        path.extend(candidates.iter().copied().filter(is_on_edge));
        sort::by(&mut path[1..], |&a, &b| (to - from).dot(point(a)).total_cmp(&(to - from).dot(point(b))));
        path.push(end);
        broken.extend(path.windows(2).map(|ends| [ends[0], ends[1]]));
    }
    broken
}
