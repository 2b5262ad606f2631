//! How a mover stands to one open span.
//!
//! The distance between convex shapes is their greatest separation along any axis. Here the axes are only those that the
//! outline has: the face's normal, and the cones at the span's two ends.
//!
//! ```text
//!                 ^ normal     ^   / limit: the normal of the next edge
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

/// The next edge's normal loses a tie by this share of the flush tolerance, since that edge holds a mover better than a
/// corner does.
const TIE_SHARE: f64 = 0.1;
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
}

/// A normal that the outline has at a span, and how far a mover is from the span along it.
#[derive(Clone, Copy)]
struct Axis {
    normal: DVec2,
    separation: f64,
    /// The end that has this normal, unless it is the face's.
    corner: Option<usize>,
}

impl Edge {
    #[inline]
    pub(super) fn new(&Solid { hull, flush, sinking, .. }: &Solid, span: &Span) -> Self {
        let face = usize::from(span.face);
        let normal = hull.normals[face];
        let (ends, onward, is_convex, is_thin) = Default::default();
        let mut edge = Self { face, normal, ends, onward, is_convex, is_thin, radius: hull.radius, flush, sinking };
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
    pub(super) fn has_normal(&self, normal: DVec2, points: [DVec2; 2]) -> bool {
        if normal.perp_dot(self.normal).abs() > PARALLEL {
            let is_at =
                |end: usize| points.iter().any(|&point| normal.perp_dot(point - self.ends[end]).abs() <= self.flush);
            return (0..2).any(|end| self.is_in_cone(end, normal) && is_at(end));
        }
        let is_past = |end: usize| {
            points.iter().all(|&point| self.along(end).dot(point - self.ends[end]) > NOISE_SHARE * self.flush)
        };
        normal.dot(self.normal) > 0.0 && !is_past(0) && !is_past(1)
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

    fn axis(&self, mover: &Convex, normal: DVec2, corner: Option<usize>) -> Axis {
        let separation = -mover.reach(-normal) - normal.dot(self.ends[corner.unwrap_or(0)]) - self.radius;
        Axis { normal, separation, corner }
    }

    /// The axis of greatest separation: the face's normal, or one at a corner that `is_wanted`.
    fn best_axis(&self, mover: &Convex, is_wanted: impl Fn(&Axis) -> bool) -> Axis {
        let mut best = self.axis(mover, self.normal, None);
        // A ray meets only faces.
        let is_ray = mover.count == 1 && mover.radius == 0.0;
        for end in (0..2).filter(|&end| self.is_convex[end] && !is_ray) {
            // Within a cone, the separation is greatest across a face of the mover or toward one of its vertices.
            let across_faces = mover.normals[..mover.face_count()].iter().map(|&normal| -normal);
            let to_vertices = mover.vertices().iter().filter_map(|&vertex| (vertex - self.ends[end]).try_normalize());
            let mut of_next = self.axis(mover, self.next_normal(end), Some(end));
            of_next.separation -= TIE_SHARE * self.flush;
            let is_between = |normal: &DVec2| {
                let leans_off = |face: DVec2| normal.perp_dot(face).abs() > PARALLEL;
                self.is_in_cone(end, *normal) && leans_off(self.normal) && leans_off(of_next.normal)
            };
            let in_cone = across_faces.chain(to_vertices).filter(is_between);
            for axis in in_cone.map(|normal| self.axis(mover, normal, Some(end))).chain([of_next]) {
                if axis.separation > best.separation && is_wanted(&axis) {
                    best = axis;
                }
            }
        }
        best
    }

    fn gap_from(&self, on_core: DVec2, normal: DVec2, distance: f64) -> Gap {
        let point = on_core + normal * self.radius;
        Gap { distance, normal, points: [point, point + normal * distance] }
    }

    /// The stretch of the span that has the axis's normal.
    fn stretch_of(&self, axis: &Axis) -> [DVec2; 2] {
        axis.corner.map_or(self.ends, |end| [self.ends[end]; 2])
    }

    /// The lowest and the highest point of the mover's core over that stretch, from its start.
    fn extremes_over(&self, axis: &Axis, mover: &Convex) -> Option<[DVec2; 2]> {
        let [start, end] = self.stretch_of(axis);
        // Spans reach over the cracks between them, so that nothing can slip through.
        let band = [-0.5 * self.flush, start.distance(end) + 0.5 * self.flush];
        extremes_in_band(mover, start, axis.normal.perp(), band, axis.normal)
    }

    /// How a mover meets this span or one of its corners, if it is over them. Unless it `is_inside` the part, it must be on
    /// their outer side.
    pub(super) fn meet(&self, mover: &Mover, is_inside: bool) -> Option<Meeting> {
        let hull = mover.hull;
        let axis = self.best_axis(hull, |axis| self.extremes_over(axis, hull).is_some());
        let Axis { normal, separation, .. } = axis;
        let [lowest, _] = self.extremes_over(&axis, hull)?;
        let ends = self.stretch_of(&axis);
        // The mover's own middle may be far away, as a floor's is. So the middle of what is over the span counts too.
        let is_outside = |axis: &Axis| {
            self.extremes_over(axis, hull).is_some_and(|[lowest, highest]| {
                let height = |point: DVec2| axis.normal.dot(point);
                let reaches_in = height(highest) >= 0.0 && height(mover.middle - self.stretch_of(axis)[0]) >= 0.0;
                reaches_in || height(lowest.midpoint(highest)) >= -self.sinking
            })
        };
        let of_face = self.axis(hull, self.normal, None);
        let on_core = nearest_on_segment(ends[0] + lowest, ends[0], ends[1]);
        let gap = self.gap_from(on_core, normal, normal.dot(lowest) - hull.radius - self.radius);
        let is_met = is_inside || ((is_outside(&axis) || is_outside(&of_face)) && !self.is_hidden(mover));
        is_met.then_some(Meeting { face: self.face, ends, separation, gap })
    }

    /// The gap to a mover that touches the span anywhere, with its middle on the outer side.
    pub(super) fn crossing(&self, mover: &Mover) -> Option<Gap> {
        let touch_of =
            |core: Convex| Some(gap(&core, mover.hull)).filter(|gap| gap.distance <= self.radius + mover.reach);
        let on_span =
            touch_of(Convex::of_segment(self.ends, self.normal)).filter(|_| !self.is_hidden(mover))?.points[0];
        let is_touched = |axis: &Axis| touch_of(Convex::of_point(self.stretch_of(axis)[0])).is_some();
        let Axis { normal, corner, .. } = self.best_axis(mover.hull, is_touched);
        let on_core = corner.map_or(on_span, |end| self.ends[end]);
        let distance = -mover.hull.reach(-normal) - normal.dot(on_core) - self.radius;
        let faces_middle = |normal: DVec2, point: DVec2| normal.dot(mover.middle - point) >= -self.sinking;
        let is_outside = faces_middle(normal, on_core) || faces_middle(self.normal, self.ends[0]);
        is_outside.then(|| self.gap_from(on_core, normal, distance))
    }
}

/// Where a mover is over an open span or one of its corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    /// The face of the hull that the span is on.
    pub face: usize,
    /// The span's ends on the core, or the corner twice.
    pub ends: [DVec2; 2],
    /// That of the whole mover along the normal.
    pub(super) separation: f64,
    /// To what is over the span or the corner.
    pub gap: Gap,
}
