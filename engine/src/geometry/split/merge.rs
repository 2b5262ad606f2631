//! Merges triangles into convex parts. Diagonals are removed while the parts stay convex, as Hertel and Mehlhorn do.

use super::Mesh;
use crate::geometry::hull::MAX_VERTICES;
use crate::geometry::ring::turn;
use crate::sort;
use glam::DVec2;
use skerry2d_solver::find_root;
use spade::Triangulation;
use spade::handles::FixedDirectedEdgeHandle;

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
pub(super) struct Parts {
    edges: Vec<HalfEdge>,
    /// The two halves of each inner edge.
    diagonals: Vec<[usize; 2]>,
    /// A union-find forest over the triangles.
    parents: Vec<u32>,
    /// For each root, how many corners its part has.
    corner_counts: Vec<usize>,
}

impl Parts {
    /// The triangles that can be reached from the left of the `seeds` without crossing an edge that `is_side`, if such edges
    /// enclose them.
    pub fn inside(mesh: &Mesh, seeds: &[FixedDirectedEdgeHandle], is_side: &[bool]) -> Option<Self> {
        let mut edges = vec![HalfEdge::default(); mesh.num_directed_edges()];
        let mut diagonals = Vec::new();
        let mut triangle = 0;
        let mut pending = Vec::from_iter(seeds.iter().map(|&seed| mesh.directed_edge(seed)));
        while let Some(entry) = pending.pop() {
            if entry.is_outer_edge() {
                return None;
            }
            if edges[entry.index()].live {
                continue;
            }
            for edge in [entry, entry.next(), entry.prev()] {
                let next = edge.next().index();
                let previous = edge.prev().index();
                edges[edge.index()] =
                    HalfEdge { start: edge.from().data().point, next, previous, triangle, live: true };
                if !is_side[edge.as_undirected().index()] && !edges[edge.rev().index()].live {
                    diagonals.push([edge.index(), edge.rev().index()]);
                    pending.push(edge.rev());
                }
            }
            triangle += 1;
        }
        Some(Self { edges, diagonals, parents: (0..triangle).collect(), corner_counts: vec![3; triangle as usize] })
    }

    /// Removes the diagonals that can go. Those beside the thinnest triangles get the first chance.
    pub fn merge(&mut self) {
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
        debug_assert_ne!(a, b, "a convex part cannot lie on both sides of an edge");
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
    pub fn for_each(mut self, mut visit: impl FnMut(&[DVec2])) {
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
