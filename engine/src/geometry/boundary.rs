//! A hull's boundary as lines and arcs, and the integrals along them that Green's theorem turns into areas.
//!
//! The moments of a region are a sum over the curves of its boundary. Each adds the signed triangle from the origin to
//! its ends, and an arc also adds its *bulge*, the circular segment between it and its chord.

use super::convex::{Convex, nearest_on_segment};
use glam::DVec2;
use std::ops::AddAssign;

/// One curve of a counter-clockwise boundary: a line, or an arc of at most half a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Curve {
    pub start: DVec2,
    pub end: DVec2,
    /// The centre of an arc.
    pub center: DVec2,
    /// Zero for a line.
    pub radius: f64,
}

/// The integrals of 1, `r` and `r²` over a region.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub area: f64,
    pub first: DVec2,
    pub second: f64,
}

impl Moments {
    /// Of the triangle from the origin to `start` and `end`. Negative if that runs clockwise.
    #[inline]
    pub fn triangle(start: DVec2, end: DVec2) -> Self {
        let area = 0.5 * start.perp_dot(end);
        let squares = start.length_squared() + start.dot(end) + end.length_squared();
        Self { area, first: (start + end) * (area * (1.0 / 3.0)), second: squares * (area * (1.0 / 6.0)) }
    }
}

impl AddAssign for Moments {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.area += other.area;
        self.first += other.first;
        self.second += other.second;
    }
}

impl Convex {
    /// Visits the whole boundary in order. The normals must be [`refined`](Self::refined).
    #[inline]
    pub(super) fn trace(&self, mut visit: impl FnMut(Curve)) {
        let radius = self.radius;
        for index in 0..self.count {
            let center = self.vertices[index];
            let after = self.normals[index] * radius;
            if self.count == 1 {
                visit(Curve { start: center - after, end: center + after, center, radius });
                visit(Curve { start: center + after, end: center - after, center, radius });
                return;
            }
            if radius > 0.0 {
                let before = self.normals[self.previous(index)] * radius;
                visit(Curve { start: center + before, end: center + after, center, radius });
            }
            visit(Curve { start: center + after, end: self.vertices[self.next(index)] + after, center, radius: 0.0 });
        }
    }
}

impl Curve {
    #[inline]
    pub fn is_arc(&self) -> bool {
        self.radius > 0.0
    }

    /// The moments of the region between the curve and its chord.
    #[inline]
    pub fn bulge(&self) -> Moments {
        if !self.is_arc() {
            return Moments::default();
        }
        let from = self.start - self.center;
        let to = self.end - self.center;
        let chord = self.end - self.start;
        let square = self.radius * self.radius;
        let sine = from.perp_dot(to).abs();
        let cosine = from.dot(to);
        // A sector less a triangle, about the centre. For an angle θ and a chord c, the moments are
        //   r² (θ - sin θ) / 2,    |c|³ / 12 toward the arc,    r⁴ θ / 4 - r⁴ sin θ (2 + cos θ) / 12.
        // `sine`, `cosine` and `sector` carry a factor of r².
        let sector = square * libm::atan2(sine, cosine);
        let area = 0.5 * (sector - sine);
        let first = chord.perp() * (chord.length_squared() / -12.0);
        let second = 0.25 * square * sector - sine * (2.0 * square + cosine) / 12.0;
        // The parallel axis theorem moves them to the origin.
        let shift = 2.0 * self.center.dot(first) + self.center.length_squared() * area;
        Moments { area, first: first + self.center * area, second: second + shift }
    }

    /// The point halfway along.
    #[inline]
    pub fn middle(&self) -> DVec2 {
        if !self.is_arc() {
            return 0.5 * (self.start + self.end);
        }
        // Both terms point at the middle. The first vanishes for half a turn, and the second for none.
        let outward = (self.start + self.end - 2.0 * self.center) - (self.end - self.start).perp();
        self.center + outward.normalize_or_zero() * self.radius
    }

    /// For a point on the curve's line or circle, a number that grows from zero at `start`, and is negative before.
    #[inline]
    pub fn progress(&self, point: DVec2) -> f64 {
        if !self.is_arc() {
            return (self.end - self.start).dot(point - self.start);
        }
        let from = self.start - self.center;
        let to = point - self.center;
        let sine = from.perp_dot(to);
        let cosine = from.dot(to);
        // It sorts as the angle does, and needs no arctangent.
        (1.0 - cosine / (cosine.abs() + sine.abs())).copysign(sine)
    }

    /// The [`progress`](Self::progress) of a point that lies strictly between the curve's ends.
    #[inline]
    pub fn progress_within(&self, point: DVec2) -> Option<f64> {
        // The end of half a turn may round to either side of it.
        Some(self.progress(point)).filter(|&progress| progress > 0.0 && progress < self.progress(self.end).abs())
    }

    /// Whether the curve may come within `distance` of the origin.
    #[inline]
    pub fn may_pass_within(&self, distance: f64) -> bool {
        if self.is_arc() {
            (self.center.length() - self.radius).abs() <= distance
        } else {
            nearest_on_segment(DVec2::ZERO, self.start, self.end).length_squared() <= distance * distance
        }
    }

    /// Visits the points where the two curves' whole lines or circles cross.
    #[inline]
    pub fn crossings(&self, other: &Self, mut visit: impl FnMut(DVec2)) {
        match (self.is_arc(), other.is_arc()) {
            (false, false) => {
                let along = self.end - self.start;
                let across = other.end - other.start;
                let turn = along.perp_dot(across);
                if turn != 0.0 {
                    visit(other.start + across * (along.perp_dot(self.start - other.start) / turn));
                }
            }
            (false, true) => other.crossings_with_line(self.start, self.end - self.start, visit),
            (true, false) => self.crossings_with_line(other.start, other.end - other.start, visit),
            (true, true) => {
                // Two circles cross on their radical axis. The smaller one places the points better.
                let (small, large) = if self.radius < other.radius { (self, other) } else { (other, self) };
                let apart = large.center - small.center;
                if apart.length_squared() > 0.0 {
                    let squares = (small.radius - large.radius) * (small.radius + large.radius);
                    let foot = small.center + apart * (0.5 + 0.5 * squares / apart.length_squared());
                    small.crossings_with_line(foot, apart.perp(), visit);
                }
            }
        }
    }

    #[inline]
    fn crossings_with_line(&self, point: DVec2, direction: DVec2, mut visit: impl FnMut(DVec2)) {
        let direction = direction.normalize_or_zero();
        let height = direction.perp_dot(point - self.center);
        let half_chord_squared = (self.radius - height) * (self.radius + height);
        if half_chord_squared >= 0.0 && direction != DVec2::ZERO {
            let foot = self.center + direction.perp() * height;
            let half_chord = direction * half_chord_squared.sqrt();
            visit(foot - half_chord);
            visit(foot + half_chord);
        }
    }
}
