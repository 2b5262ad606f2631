//! Works a part's surface out from its neighbours.

use super::{End, MOST_SPANS, Span, Surface, extremes_in_band};
use crate::geometry::convex::Convex;
use crate::geometry::distance::{Gap, gap};
use crate::sort;
use glam::{DVec2, Vec2};
use std::f64::consts::SQRT_2;

/// A part that may be joined to the one whose surface is wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbor {
    pub part: u32,
    /// Its shape, if that is another one of several parts.
    pub split_from: Option<u32>,
    /// Without its rounding, in the frame of that part's hull.
    pub core: Convex,
}

/// Scratch space for finding surfaces.
#[derive(Debug, Default)]
pub(crate) struct SurfaceBuilder {
    pub neighbors: Vec<Neighbor>,
    /// The intervals of one face that are covered, from its start, each with the index of the neighbour that covers it.
    stretches: Vec<([f64; 2], usize)>,
}

impl SurfaceBuilder {
    /// The surface of `hull` among the `neighbors`, unless they leave it as it is.
    pub fn build(&mut self, hull: &Convex, flush: f64) -> Option<Surface> {
        let mut surface = Surface::default();
        for face in 0..hull.count {
            let corners = [face, hull.next(face)].map(|vertex| hull.vertices[vertex]);
            let length = corners[0].distance(corners[1]);
            self.find_stretches(corners, hull.normals[face], flush);
            self.for_each_opening(corners, flush, |[from, to]| {
                let ends = [(0, from), (1, length - to)].map(|(end, inset)| match inset {
                    0.0 => self.way_on(hull, face, end, flush),
                    // What covers the face rises from it.
                    _ => End { inset: inset as f32, onward: Vec2::Y, is_thin: false },
                });
                // Room is left for a span on each later face.
                if surface.count + (hull.count - face) > MOST_SPANS {
                    surface.spans[surface.count - 1].ends[1] = ends[1];
                } else {
                    surface.spans[surface.count] = Span { face: face as u8, ends };
                    surface.count += 1;
                }
            });
        }
        let is_whole = surface.count == hull.count && surface.spans.iter().all(|span| span.ends == [End::default(); 2]);
        (!is_whole).then_some(surface)
    }

    fn find_stretches(&mut self, corners: [DVec2; 2], normal: DVec2, flush: f64) {
        self.stretches.clear();
        for index in 0..self.neighbors.len() {
            let stretch = self.covered_stretch(&self.neighbors[index], corners, normal, flush);
            self.stretches.extend(stretch.map(|stretch| (stretch, index)));
        }
        sort::unstable_by(&mut self.stretches, |a, b| a.0[0].total_cmp(&b.0[0]).then(a.1.cmp(&b.1)));
    }

    /// Visits the intervals of a face that the stretches leave. One that is flush with a neighbour beside it is only a crack,
    /// or a step too low to count.
    fn for_each_opening(&self, corners: [DVec2; 2], flush: f64, mut visit: impl FnMut([f64; 2])) {
        let length = corners[0].distance(corners[1]);
        let is_flush = |neighbor: Option<usize>, along: f64| {
            let point = corners[0].lerp(corners[1], along / length);
            neighbor.is_some_and(|index| flush_gap(&self.neighbors[index].core, point, flush).is_some())
        };
        let mut reached = 0.0;
        let mut before = None;
        let stretches = self.stretches.iter().map(|&(stretch, index)| (stretch, Some(index)));
        for ([from, to], after) in stretches.chain([([length; 2], None)]) {
            if from > reached && !is_flush(after, reached) && !is_flush(before, from) {
                visit([reached, from]);
            }
            if to > reached {
                reached = to;
                before = after;
            }
        }
    }

    /// How the outline goes on from a face's uncovered corner: along the edge there that rises most from the face.
    fn way_on(&self, hull: &Convex, face: usize, end: usize, flush: f64) -> End {
        let normal = hull.normals[face];
        let along = if end == 0 { -normal.perp() } else { normal.perp() };
        let [vertex, next] = hull.corner_of(face, end);
        let in_face_frame = |way: DVec2| DVec2::new(along.dot(way), normal.dot(way));
        // From -2 to 2, as the angle goes from -pi to pi. It needs no arctangent.
        let rise = |way: DVec2| (1.0 - way.x / way.abs().element_sum()).copysign(way.y);
        let mut highest = if hull.count == 2 { -2.0 } else { rise(in_face_frame(next - vertex)) };
        let mut found = End::default();
        for neighbor @ Neighbor { core, .. } in &self.neighbors {
            // Measured from the neighbour's own point, a step or a crack does not tilt its edges.
            let Some(nearest) = self.joint(neighbor, vertex, flush) else { continue };
            for way in core.vertices().iter().map(|&other| in_face_frame(other - nearest)) {
                // A corner close by is this same one, and an edge that runs back along the face is this same face.
                let is_same = way.y.abs() <= 2.0 * flush && way.x <= 2.0 * flush;
                if !is_same && rise(way) > highest {
                    highest = rise(way);
                    found = End { inset: 0.0, onward: way.as_vec2() + 0.0, is_thin: core.count == 2 };
                }
            }
        }
        found
    }

    /// The point of a neighbour's outline that a corner lies on, if it does. The sides between the parts of another shape
    /// are not that shape's outline.
    fn joint(&self, neighbor: &Neighbor, corner: DVec2, flush: f64) -> Option<DVec2> {
        let Gap { normal, points: [nearest, _], .. } = flush_gap(&neighbor.core, corner, flush)?;
        let lies_across = |other: &Neighbor| {
            other.split_from == neighbor.split_from
                && flush_gap(&other.core, nearest, flush).is_some_and(|theirs| theirs.normal.dot(normal) < 0.0)
        };
        let is_inner_side = neighbor.split_from.is_some()
            && neighbor.core.count > 2
            && neighbor.core.is_mid_face(normal, nearest, 2.0 * flush)
            && self.neighbors.iter().any(lies_across);
        (!is_inner_side).then_some(nearest)
    }

    /// The interval of a face, from its first corner, that lies in or against a neighbour which is joined to it.
    fn covered_stretch(&self, neighbor: &Neighbor, corners: [DVec2; 2], normal: DVec2, flush: f64) -> Option<[f64; 2]> {
        let core = &neighbor.core;
        let start = corners[0];
        // One that is only level with the face leaves it open, or each would cover the other.
        let stands_out = core.reach(normal) - normal.dot(start) > flush || normal.dot(core.middle() - start) > 0.0;
        if core.count < 3 || !stands_out {
            return None;
        }
        let along = normal.perp();
        let length = along.dot(corners[1] - start);
        let [from, to] = extremes_in_band(core, start, normal, [0.0, flush], along)?.map(|point| along.dot(point));
        // Parts are joined where a corner of one lies on the other. Those that merely cross each other are not.
        let is_on_face = |&vertex: &DVec2| {
            normal.dot(vertex - start).abs() <= flush && (-flush..=length + flush).contains(&along.dot(vertex - start))
        };
        let is_joined = || {
            core.vertices().iter().any(is_on_face)
                || corners.iter().any(|&own| self.joint(neighbor, own, flush).is_some())
        };
        (to > 0.0 && from < length && is_joined()).then_some([from, to])
    }
}

/// The gap from a core's outline to a point, if that is within `flush` of it, outside or in.
fn flush_gap(core: &Convex, point: DVec2, flush: f64) -> Option<Gap> {
    if (0..core.count).any(|face| core.normals[face].dot(point - core.vertices[face]) > flush) {
        return None;
    }
    // Tiles that meet at a corner may be apart in both directions.
    Some(gap(core, &Convex::of_point(point))).filter(|between| (-flush..=SQRT_2 * flush).contains(&between.distance))
}
