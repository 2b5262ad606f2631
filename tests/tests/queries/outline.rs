//! The outline of a union of figures, from its definition.

use crate::oracle::Figure;
use skerry2d::prelude::*;

/// What single-precision shapes a few metres across may be out by.
pub const CLOSE: f64 = 2e-5;
/// Shapes this close lie flush.
pub const FLUSH: f64 = 1e-3 + CLOSE;

/// Whether `point` is on the figure's outline, to within `close`, and `normal` leads straight off a side there.
///
/// A figure is the union of its sides, each an edge with its rounding, and of what they enclose. So the point must be on a
/// side, and in none of the rest.
pub fn is_on_outline(figure: &Figure, point: DVec2, normal: Vec2, close: f64) -> bool {
    const LIFT: f64 = 1e-3;
    let above = |height: f64| point + normal.as_dvec2() * height;
    let leads_off = |side: Figure| {
        let is_straight = side.distance_to(above(2.0 * LIFT)) - side.distance_to(above(LIFT)) > 0.99 * LIFT;
        side.distance_to(point).abs() < close && is_straight && side.faces_out_of(figure, normal)
    };
    figure.sides().any(leads_off) && figure.depth_of(point) < close
}

/// Whether two figures form one surface: they are equally rounded, and a corner of one core is on the other's outline.
pub fn are_joined(first: &Figure, second: &Figure) -> bool {
    let rests_on = |a: &Figure, b: &Figure| {
        a.points.iter().any(|&corner| b.sides().any(|side| side.distance_to(corner) + side.radius < 2.0 * FLUSH))
    };
    (first.radius - second.radius).abs() < FLUSH && (rests_on(first, second) || rests_on(second, first))
}
