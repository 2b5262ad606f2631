//! Splits a polygon into convex parts.
//!
//! A constrained Delaunay triangulation, from `spade`, finds any self-crossing with exact predicates and gives the
//! fattest triangles there are. Diagonals are then removed while the parts stay convex, as Hertel and Mehlhorn do.

use super::hull::MAX_VERTICES;
use super::ring::{self, Node, turn};
use crate::error::{Error, Result};
use crate::sort;
use glam::{DVec2, Vec2};
use skerry2d_solver::find_root;
use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};
use std::collections::BTreeMap;

/// 2^32 over the golden ratio, the multiplier of Fibonacci hashing.
const SCRAMBLER: u32 = 0x9E37_79B9;

type Mesh = ConstrainedDelaunayTriangulation<Vertex>;

struct Vertex {
    point: DVec2,
    /// Its place among the outline's corners.
    corner: usize,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.point.x, self.point.y)
    }
}

/// Visits the counter-clockwise parts of the polygon with these `corners`, or none if it is refused. `points` are the
/// user's, by which an error names edges.
pub(super) fn split(points: &[Vec2], corners: &[Node], visit: impl FnMut(&[DVec2])) -> Result<()> {
    let (mesh, first_side) = triangulate(corners).map_err(|sides| ring::sides_meet(points, corners, sides))?;
    let inward = if ring::is_counter_clockwise(corners) { first_side } else { first_side.rev() };
    let mut parts = Parts::inside(&mesh, inward).ok_or(Error::DegenerateShape(ring::NO_AREA))?;
    parts.merge();
    parts.for_each(visit);
    Ok(())
}

/// The triangulation of the corners alone, and each one's vertex, or the sides that leave two equal corners.
fn insert_corners(corners: &[Node]) -> Result<(Mesh, BTreeMap<usize, FixedVertexHandle>), [usize; 2]> {
    let mut mesh = Mesh::new();
    let mut handles = BTreeMap::new();
    for corner in shuffled(corners.len()) {
        let vertex = Vertex { point: corners[corner].point, corner };
        let inserted = match handles.range(..corner).next_back() {
            Some((_, &nearby)) => mesh.insert_with_hint(vertex, nearby),
            None => mesh.insert(vertex),
        };
        if mesh.num_vertices() == handles.len() {
            let twin = handles.keys().find(|&&other: &&usize| corners[other].point == corners[corner].point);
            return Err([corner, twin.copied().unwrap_or(corner)]);
        }
        handles.insert(corner, inserted.expect("the points were checked"));
    }
    Ok((mesh, handles))
}

/// The order in which corners and sides go in. Outline order can take cubic time, and bulk loading leaves ties to an
/// unstable sort. The first three keep their places, because a mesh that is still one line is slow to search.
fn shuffled(count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    sort::by_key(&mut order[3..], |&index| {
        let spread = (index as u32).wrapping_mul(SCRAMBLER);
        (spread ^ spread >> 15).wrapping_mul(SCRAMBLER)
    });
    order
}

/// The triangulation and its edge along side 0, or two sides that meet.
fn triangulate(corners: &[Node]) -> Result<(Mesh, FixedDirectedEdgeHandle), [usize; 2]> {
    let count = corners.len();
    let (mut mesh, handles) = insert_corners(corners)?;
    let mut sides = Vec::with_capacity(count);
    for side in shuffled(count) {
        let from = handles[&side];
        let to = handles[&((side + 1) % count)];
        match mesh.try_add_constraint(from, to)[..] {
            [edge] => sides.push(edge),
            // The side runs through another corner.
            [edge, ..] => return Err([side, mesh.directed_edge(edge).to().data().corner]),
            [] => {
                let crossed = mesh.get_conflicting_edges_between_vertices(from, to).next();
                let [a, b] = crossed.map_or([side; 2], |edge| edge.vertices().map(|end| end.data().corner));
                return Err([side, if (a + 1) % count == b { a } else { b }]);
            }
        }
    }
    Ok((mesh, sides[0]))
}

/// One side of an edge, in the ring of the part on its left.
#[derive(Clone, Copy, Default)]
struct HalfEdge {
    start: DVec2,
    next: usize,
    previous: usize,
    /// The triangle that it began in.
    triangle: u32,
    /// Whether it bounds a part of the polygon.
    live: bool,
}

/// Convex parts that tile a polygon.
struct Parts {
    edges: Vec<HalfEdge>,
    /// The two halves of each inner edge.
    diagonals: Vec<[usize; 2]>,
    /// A union-find forest over the triangles.
    parents: Vec<u32>,
    /// For each root, how many corners its part has.
    corner_counts: Vec<usize>,
}

impl Parts {
    /// The triangles that can be reached from the left of `seed` without crossing the outline, if it encloses them.
    fn inside(mesh: &Mesh, seed: FixedDirectedEdgeHandle) -> Option<Self> {
        let mut edges = vec![HalfEdge::default(); mesh.num_directed_edges()];
        let mut diagonals = Vec::new();
        let mut triangle = 0;
        let mut pending = vec![mesh.directed_edge(seed)];
        // The triangles of a simple polygon form a tree, so each is reached once.
        while let Some(entry) = pending.pop() {
            if entry.is_outer_edge() || edges[entry.index()].live {
                return None;
            }
            for edge in [entry, entry.next(), entry.prev()] {
                let next = edge.next().index();
                let previous = edge.prev().index();
                edges[edge.index()] =
                    HalfEdge { start: edge.from().data().point, next, previous, triangle, live: true };
                if edge != entry && !edge.is_constraint_edge() {
                    diagonals.push([edge.index(), edge.rev().index()]);
                    pending.push(edge.rev());
                }
            }
            triangle += 1;
        }
        Some(Self { edges, diagonals, parents: (0..triangle).collect(), corner_counts: vec![3; triangle as usize] })
    }

    /// Removes the diagonals that can go. Those beside the thinnest triangles get the first chance.
    fn merge(&mut self) {
        // The height of the triangle on the left of an edge.
        let height = |edge: usize| {
            let [a, b, c] = [edge, self.edges[edge].next, self.edges[edge].previous].map(|edge| self.edges[edge].start);
            turn(a, b, c) / a.distance(b)
        };
        let thinner = |[a, b]: [f64; 2]| if a < b { a } else { b };
        let mut order: Vec<_> = self.diagonals.iter().map(|&halves| (thinner(halves.map(height)), halves)).collect();
        sort::by(&mut order, |a, b| a.0.total_cmp(&b.0));
        for (_, halves) in order {
            self.try_remove(halves);
        }
    }

    /// Merges the parts on the two sides of a diagonal, if the result is convex and fits in a hull.
    fn try_remove(&mut self, halves: [usize; 2]) {
        let [left, right] = halves.map(|edge| self.edges[edge]);
        // The edges that would follow one another, at each end of the diagonal.
        let joins = [[left.previous, right.next], [right.previous, left.next]];
        let turns = joins.map(|[into, out]| self.turn_between(into, out));
        let [a, b] = [left, right].map(|edge| find_root(&mut self.parents, edge.triangle) as usize);
        debug_assert_ne!(a, b, "the parts of a simple polygon form a tree");
        // The ends of the diagonal were corners of both parts, and one that becomes straight is a corner no more.
        let straights = turns.iter().filter(|&&turn| turn == 0.0).count();
        let corners = self.corner_counts[a] + self.corner_counts[b] - 2 - straights;
        if turns[0] < 0.0 || turns[1] < 0.0 || !(3..=MAX_VERTICES).contains(&corners) {
            return;
        }
        for [into, out] in joins {
            self.edges[into].next = out;
            self.edges[out].previous = into;
        }
        halves.into_iter().for_each(|edge| self.edges[edge].live = false);
        self.parents[b] = a as u32;
        self.corner_counts[a] = corners;
    }

    fn turn_between(&self, into: usize, out: usize) -> f64 {
        turn(self.edges[into].start, self.edges[out].start, self.edges[self.edges[out].next].start)
    }

    /// Visits the corners of each part. Walking a ring uses up its edges, so that it is walked once.
    fn for_each(mut self, mut visit: impl FnMut(&[DVec2])) {
        let mut vertices = Vec::new();
        for mut edge in 0..self.edges.len() {
            vertices.clear();
            while self.edges[edge].live {
                if self.turn_between(self.edges[edge].previous, edge) != 0.0 {
                    vertices.push(self.edges[edge].start);
                }
                self.edges[edge].live = false;
                edge = self.edges[edge].next;
            }
            if vertices.len() >= 3 {
                visit(&vertices);
            }
        }
    }
}
