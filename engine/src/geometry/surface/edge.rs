//! How a mover stands to one open span.
//!
//! The mover is first measured against the span alone. That gives a normal, which the outline may not have: it has only the
//! face's, and the cones at the span's two ends. So the normal is turned back to the nearest of those.
//!
//! ```text
//!                 ^ normal     ^   / the normal of the next edge
//!                 |            | /
//!       o----------------------o  ---> along
//!    ends[0]               ends[1] \
//!                                    \ onward
//! ```

use super::{Mover, Solid, Span, extremes_in_band};
use crate::geometry::convex::{Convex, nearest_on_segment};
use crate::geometry::distance::{Gap, gap};
use crate::tolerances::PARALLEL;
use glam::DVec2;

/// A corner loses a tie with a face by this share of the flush tolerance, since a face holds a mover better.
const TIE_SHARE: f64 = 0.1;
/// The cosine of the widest angle by which a normal may be turned back, and still tell which side the mover is on.
const AGREEMENT: f64 = 0.9;
/// Lengths under this share of it are taken for rounding.
const NOISE_SHARE: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    /// The face of the hull that it is on.
    face: usize,
    normal: DVec2,
    /// On the core.
    ends: [DVec2; 2],
    /// At each end, the outline's next edge, as [`End`](super::End) measures it.
    onward: [DVec2; 2],
    is_convex: [bool; 2],
    is_thin: [bool; 2],
    radius: f64,
    flush: f64,
    sinking: f64,
    thickness: f64,
}

/// A normal that the outline has at a span.
#[derive(Clone, Copy)]
struct Axis {
    normal: DVec2,
    /// The end that has it, unless it is the face's.
    corner: Option<usize>,
}

impl Edge {
    #[inline]
    pub(super) fn new(&Solid { hull, flush, sinking, thickness, .. }: &Solid, span: &Span) -> Self {
        let face = usize::from(span.face);
        let normal = hull.normals[face];
        let (ends, onward, is_convex, is_thin) = Default::default();
        let mut edge =
            Self { face, normal, ends, onward, is_convex, is_thin, radius: hull.radius, flush, sinking, thickness };
        for (end, record) in span.ends.iter().enumerate() {
            let along = edge.along(end);
            let [vertex, next] = hull.corner_of(face, end);
            let is_own = record.onward == glam::Vec2::ZERO;
            let own = DVec2::new(along.dot(next - vertex), normal.dot(next - vertex));
            let onward = if is_own { own } else { record.onward.as_dvec2() };
            edge.ends[end] = vertex - along * f64::from(record.inset);
            edge.onward[end] = onward;
            edge.is_convex[end] = is_own || onward.y < -PARALLEL * onward.x.abs();
            edge.is_thin[end] = record.is_thin;
        }
        edge
    }

    /// The unit direction in which the span runs out at an end.
    #[inline]
    fn along(&self, end: usize) -> DVec2 {
        if end == 0 { -self.normal.perp() } else { self.normal.perp() }
    }

    #[inline]
    fn next_edge(&self, end: usize) -> DVec2 {
        self.along(end) * self.onward[end].x + self.normal * self.onward[end].y
    }

    fn next_normal(&self, end: usize) -> DVec2 {
        (self.normal * self.onward[end].x - self.along(end) * self.onward[end].y).normalize_or(self.normal)
    }

    #[inline]
    fn is_in_cone(&self, end: usize, normal: DVec2) -> bool {
        let leans_over_next = normal.dot(self.next_edge(end)) > PARALLEL * self.onward[end].abs().max_element();
        self.is_convex[end] && normal.dot(self.along(end)) > 0.0 && !leans_over_next
    }

    /// The span with its rounding.
    pub(super) fn hull(&self) -> Convex {
        Convex { radius: self.radius, ..Convex::of_segment(self.ends, self.normal) }
    }

    /// Whether a touch of the part with this normal, at or between these points, is on the span or in one of its cones.
    #[inline]
    pub(super) fn has_normal(&self, mover: &Mover, normal: DVec2, points: [DVec2; 2]) -> bool {
        if normal.perp_dot(self.normal).abs() > PARALLEL {
            let is_at =
                |end: usize| points.iter().any(|&point| normal.perp_dot(point - self.ends[end]).abs() <= self.flush);
            let is_met = |end: usize| is_at(end) && !self.is_beyond(mover, normal, self.ends[end]);
            return (0..2).any(|end| self.is_in_cone(end, normal) && is_met(end));
        }
        let is_past = |end: usize| {
            points.iter().all(|&point| self.along(end).dot(point - self.ends[end]) > NOISE_SHARE * self.flush)
        };
        normal.dot(self.normal) > 0.0 && !is_past(0) && !is_past(1)
    }

    /// Whether the mover's middle is further behind a point than the part is thick. One that is sunk in the inner corner of
    /// thin walls reaches the outer corner so.
    #[inline]
    fn is_beyond(&self, mover: &Mover, normal: DVec2, point: DVec2) -> bool {
        normal.dot(mover.middle - point) < -self.thickness - self.flush
    }

    /// Whether the mover reaches the span only through a segment that joins it, as it does the inner side of a chain's
    /// next link when it is sunk in this one.
    #[inline]
    pub(super) fn is_hidden(&self, mover: &Mover) -> bool {
        let turns_inward = |end: usize| self.onward[end].y > PARALLEL * self.onward[end].x.abs();
        (0..2).filter(|&end| self.is_thin[end] && turns_inward(end)).any(|end| {
            let is_beyond = self.next_normal(end).dot(mover.middle - self.ends[end]) < -self.flush;
            // What leans on the segment's far tip may have its middle beyond it too, and has not come through it.
            is_beyond && gap(&self.next_half(end), mover.hull).distance <= self.radius + mover.reach
        })
    }

    /// The nearer half of the next edge.
    fn next_half(&self, end: usize) -> Convex {
        let [near, far] = [self.ends[end], self.ends[end] + 0.5 * self.next_edge(end)];
        Convex::of_segment(if end == 0 { [far, near] } else { [near, far] }, self.next_normal(end))
    }

    /// The outline's normal that is nearest to the one that the span has alone.
    fn nearest_axis(&self, alone: DVec2) -> Axis {
        let end = usize::from(alone.dot(self.along(1)) > 0.0);
        if !self.is_convex[end] || alone.perp_dot(self.normal).abs() <= PARALLEL {
            return Axis { normal: self.normal, corner: None };
        }
        Axis { normal: if self.is_in_cone(end, alone) { alone } else { self.next_normal(end) }, corner: Some(end) }
    }

    /// The stretch of the span that has the axis's normal.
    fn stretch_of(&self, axis: Axis) -> [DVec2; 2] {
        axis.corner.map_or(self.ends, |end| [self.ends[end]; 2])
    }

    /// Whether the mover has come from the outer side. A floor's middle may be far away, and behind a face that leans a
    /// little. Its own way out tells then.
    fn is_outside(&self, mover: &Mover, axis: Axis, way_out: DVec2) -> bool {
        let faces_middle = |normal: DVec2, point: DVec2| normal.dot(mover.middle - point) >= -self.sinking;
        let agrees = !mover.is_ray() && way_out.dot(axis.normal) > AGREEMENT;
        let is_in_front =
            faces_middle(axis.normal, self.stretch_of(axis)[0]) || faces_middle(self.normal, self.ends[0]);
        (is_in_front || (agrees && !self.is_beyond(mover, way_out, self.stretch_of(axis)[0]))) && !self.is_hidden(mover)
    }

    /// The gap along an axis, from a point of the core to the lowest point of the mover's.
    fn gap_along(&self, normal: DVec2, on_core: DVec2, lowest: f64, mover: &Convex) -> Gap {
        let point = on_core + normal * self.radius;
        let distance = lowest - normal.dot(point) - mover.radius;
        Gap { distance, normal, points: [point, point + normal * distance] }
    }

    /// How a mover meets this span or one of its corners, if it is over them. Unless it `is_inside` the part, it must be on
    /// their outer side.
    pub(super) fn meet(&self, mover: &Mover, is_inside: bool) -> Option<Meeting> {
        let hull = mover.hull;
        let alone = gap(&Convex::of_segment(self.ends, self.normal), hull);
        let meeting = |axis: Axis| {
            let Axis { normal, corner } = axis;
            let ends @ [start, end] = self.stretch_of(axis);
            // Spans reach over the cracks between them, so that nothing can slip through.
            let band = [-0.5 * self.flush, start.distance(end) + 0.5 * self.flush];
            let lowest = start + extremes_in_band(hull, start, normal.perp(), band, normal)?[0];
            let gap = self.gap_along(normal, nearest_on_segment(lowest, start, end), normal.dot(lowest), hull);
            let tie = if corner.is_some() { TIE_SHARE * self.flush } else { 0.0 };
            let separation = -hull.reach(-normal) - normal.dot(start) - tie;
            // What is under the surface must have come through it, and what is through it must be sent back.
            let is_through = alone.distance < self.radius;
            let fits = (gap.distance < 0.0) == is_through || (alone.distance - self.radius).abs() <= self.flush;
            let is_met =
                if is_inside { gap.distance < 0.0 } else { fits && self.is_outside(mover, axis, alone.normal) };
            is_met.then_some(Meeting { face: self.face, ends, separation, gap })
        };
        meeting(self.nearest_axis(alone.normal)).or_else(|| meeting(self.nearest_axis(self.normal)))
    }

    /// The gap to a mover that touches the span anywhere, from the outer side.
    pub(super) fn crossing(&self, mover: &Mover) -> Option<Gap> {
        let hull = mover.hull;
        let alone = gap(&Convex::of_segment(self.ends, self.normal), hull);
        // A ray meets only faces.
        let axis = self.nearest_axis(if mover.is_ray() { self.normal } else { alone.normal });
        let on_core = axis.corner.map_or(alone.points[0], |end| self.ends[end]);
        let is_met = alone.distance <= self.radius + mover.reach && self.is_outside(mover, axis, alone.normal);
        is_met.then(|| self.gap_along(axis.normal, on_core, hull.radius - hull.reach(-axis.normal), hull))
    }
}

/// Where a mover is over an open span or one of its corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    /// The face of the hull that the span is on.
    pub face: usize,
    /// The span's ends on the core, or the corner twice.
    pub ends: [DVec2; 2],
    /// That of the whole mover from the core, along the normal.
    pub(super) separation: f64,
    /// To what is over the span or the corner.
    pub gap: Gap,
}
