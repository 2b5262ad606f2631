//! Splits a polygon, or outlines with holes, into convex parts.
//!
//! A constrained Delaunay triangulation, from `spade`, finds any self-crossing with exact predicates and gives the
//! fattest triangles there are. `merge` then joins them.

mod merge;

use super::ring::{self, Node};
use crate::error::{Error, Result};
use crate::sort;
use glam::{DVec2, Vec2};
use merge::Parts;
use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};
use std::collections::BTreeMap;

/// 2^32 over the golden ratio, the multiplier of Fibonacci hashing.
const SCRAMBLER: u32 = 0x9E37_79B9;
/// A side is halved until it is at most this many times as long as the mean side. The long, flat bottom of a level would
/// otherwise have slivers run the level's length to its two ends, and their boxes would cover all of it. No side of an outline
/// with up to twice as many corners is so long.
const LONGEST_SIDE: f64 = 64.0;

type Mesh = ConstrainedDelaunayTriangulation<Vertex>;

/// A corner, or a point that halves a side.
#[derive(Clone, Copy)]
struct Vertex {
    point: DVec2,
    /// The side that leaves it, or that it is on.
    side: usize,
    /// The place of the next vertex along its outline.
    next: usize,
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
    let outline = corners.iter().map(|corner| corner.point).collect();
    let parts = parts_within(&[outline], false).map_err(|sides| ring::sides_meet(points, corners, sides))?;
    parts.ok_or(Error::DegenerateShape(ring::NO_AREA)).map(|parts| parts.for_each(visit))
}

/// Visits the counter-clockwise parts of what lies within an odd number of the outlines, which may touch. An error numbers the
/// edges through all of them.
pub(super) fn split_outlines(outlines: &[Vec<DVec2>], visit: impl FnMut(&[DVec2])) -> Result<()> {
    let parts = parts_within(outlines, true).map_err(|[a, b]| ring::self_crossing(a, b))?;
    parts.ok_or(Error::DegenerateShape(ring::NO_AREA)).map(|parts| parts.for_each(visit))
}

/// The parts, unless the outlines have fewer than three points. An error is two sides that meet.
fn parts_within(outlines: &[Vec<DVec2>], may_touch: bool) -> Result<Option<Parts>, [usize; 2]> {
    let vertices = vertices_of(outlines);
    if vertices.len() < 3 {
        return Ok(None);
    }
    let (mut mesh, handles) = insert_vertices(&vertices);
    // Of two vertices at one point, the mesh keeps the later.
    let kept = |place: usize| *mesh.vertex(handles[place]).data();
    if let Some(place) = (0..vertices.len()).find(|&place| !may_touch && kept(place).next != vertices[place].next) {
        return Err([vertices[place].side, kept(place).side]);
    }
    // Two sides that lie on each other cancel.
    let mut is_side = vec![false; mesh.num_undirected_edges()];
    for place in shuffled(vertices.len()) {
        let Vertex { side, next, .. } = vertices[place];
        let [from, to] = [handles[place], handles[next]];
        if from == to {
            continue;
        }
        let edges = mesh.try_add_constraint(from, to);
        match edges[..] {
            [] => return Err([side, crossed_side(&mesh, &vertices, &handles, [from, to]).unwrap_or(side)]),
            // The side runs through another vertex.
            [edge, _, ..] if !may_touch => return Err([side, mesh.directed_edge(edge).to().data().side]),
            _ => edges.iter().for_each(|edge| is_side[edge.as_undirected().index()] ^= true),
        }
    }
    let mut parts = Parts::inside(&mesh, &inward_sides(&mesh, &is_side), &is_side);
    parts.iter_mut().for_each(Parts::merge);
    Ok(parts)
}

fn vertices_of(outlines: &[Vec<DVec2>]) -> Vec<Vertex> {
    let lengths = outlines.iter().flat_map(|outline| ring::sides(outline)).map(|[start, end]| start.distance(end));
    let longest = LONGEST_SIDE * lengths.sum::<f64>() / outlines.iter().map(Vec::len).sum::<usize>() as f64;
    let mut vertices: Vec<Vertex> = Vec::new();
    let mut side = 0;
    for outline in outlines.iter().filter(|outline| !outline.is_empty()) {
        let first = vertices.len();
        for [start, end] in ring::sides(outline) {
            // With a power of two, the new points are exactly on a side whose ends are in single precision.
            let count =
                if longest > 0.0 { ((start.distance(end) / longest).ceil() as u32).next_power_of_two() } else { 1 };
            for step in 0..count {
                let point = start + (end - start) * (f64::from(step) / f64::from(count));
                vertices.push(Vertex { point, side, next: vertices.len() + 1 });
            }
            side += 1;
        }
        vertices.last_mut().expect("the outline has a point").next = first;
    }
    vertices
}

/// The triangulation of the vertices alone, and each one's handle.
fn insert_vertices(vertices: &[Vertex]) -> (Mesh, Vec<FixedVertexHandle>) {
    let mut mesh = Mesh::new();
    let mut handles = BTreeMap::new();
    for place in shuffled(vertices.len()) {
        let inserted = match handles.range(..place).next_back() {
            Some((_, &nearby)) => mesh.insert_with_hint(vertices[place], nearby),
            None => mesh.insert(vertices[place]),
        };
        handles.insert(place, inserted.expect("the points were checked"));
    }
    (mesh, handles.into_values().collect())
}

/// The order in which vertices and sides go in. Outline order can take cubic time, and bulk loading leaves ties to an
/// unstable sort. The first three keep their places, because a mesh that is still one line is slow to search.
fn shuffled(count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    sort::by_key(&mut order[3..], |&index| {
        let spread = (index as u32).wrapping_mul(SCRAMBLER);
        (spread ^ spread >> 15).wrapping_mul(SCRAMBLER)
    });
    order
}

/// A side that is in the mesh already, and crosses the line between two vertices.
fn crossed_side(
    mesh: &Mesh,
    vertices: &[Vertex],
    handles: &[FixedVertexHandle],
    [from, to]: [FixedVertexHandle; 2],
) -> Option<usize> {
    let [a, b] = mesh.get_conflicting_edges_between_vertices(from, to).next()?.vertices();
    let runs_between = |&(place, vertex): &(usize, &Vertex)| {
        [[a.fix(), b.fix()], [b.fix(), a.fix()]].contains(&[handles[place], handles[vertex.next]])
    };
    Some(vertices.iter().enumerate().find(runs_between).map_or(a.data().side, |(_, vertex)| vertex.side))
}

/// The sides that have the inside on their left. From the outside of the mesh, each side that is crossed leads in or out.
fn inward_sides(mesh: &Mesh, is_side: &[bool]) -> Vec<FixedDirectedEdgeHandle> {
    let mut inward = Vec::new();
    let mut is_reached = vec![false; mesh.num_all_faces()];
    let mut pending = Vec::from_iter(mesh.convex_hull().map(|edge| (edge.rev(), false)));
    while let Some((entry, comes_from_inside)) = pending.pop() {
        if entry.is_outer_edge() || std::mem::replace(&mut is_reached[entry.face().index()], true) {
            continue;
        }
        let crosses_side = is_side[entry.as_undirected().index()];
        let is_inside = comes_from_inside != crosses_side;
        if is_inside && crosses_side {
            inward.push(entry.fix());
        }
        pending.extend([entry.next(), entry.prev()].map(|edge| (edge.rev(), is_inside)));
    }
    inward
}
