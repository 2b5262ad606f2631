//! Functions on lists of points.

use crate::convert::{Object, Scope};
use crate::failure::Outcome;
use pyo3::prelude::*;
use skerry2d::{Vec2, geometry};

/// The corners of the smallest convex polygon around `points`, counter-clockwise from the leftmost.
#[pyfunction]
pub fn convex_hull<'py>(points: &Object<'py>) -> Outcome<Object<'py>> {
    let scope = Scope::anywhere(points.py());
    scope.give(geometry::convex_hull(scope.argument::<Vec<Vec2>>(points, "points")?)?)
}

/// Cuts a polygon along the whole line through `point` with this `direction`.
///
/// It gives the pieces on the line's left and those on its right, each as points that `Polygon` takes.
#[pyfunction]
pub fn cut_polygon<'py>(points: &Object<'py>, point: &Object<'_>, direction: &Object<'_>) -> Outcome<Object<'py>> {
    let scope = Scope::anywhere(points.py());
    let points: Vec<Vec2> = scope.argument(points, "points")?;
    let point: Vec2 = scope.argument(point, "point")?;
    let direction: Vec2 = scope.argument(direction, "direction")?;
    let cut = geometry::cut_polygon(points, point, direction)?;
    scope.give((cut.left, cut.right))
}
