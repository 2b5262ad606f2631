//! The functions behind `skerry2d.terrain`, which gives grids their types.

use crate::convert::{Object, Scope, ungrouped_shape};
use crate::failure::Outcome;
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use skerry2d::Vec2;
use skerry2d::terrain::{self, Grid, Outlines};

fn outlines(value: &Object<'_>, name: &str) -> PyResult<Outlines> {
    Scope::anywhere(value.py()).argument(value, name)
}

macro_rules! of_two {
    ($($(#[$doc:meta])+ $name:ident;)+) => {$(
        $(#[$doc])+
        #[pyfunction]
        pub fn $name<'py>(first: &Object<'py>, second: &Object<'_>) -> Outcome<Object<'py>> {
            Scope::anywhere(first.py()).give(terrain::$name(&outlines(first, "first")?, &outlines(second, "second")?)?)
        }
    )+};
}

of_two! {
    /// The outlines of what is in either.
    union;
    /// The outlines of what is in the first, and not in the second.
    difference;
    /// The outlines of what is in both.
    intersection;
}

/// The pieces that are not joined, or only at points. Each is its outline, and then its holes.
#[pyfunction]
pub fn islands<'py>(outlines: &Object<'py>) -> Outcome<Object<'py>> {
    Scope::anywhere(outlines.py()).give(terrain::islands(&self::outlines(outlines, "outlines")?)?)
}

/// The area within the outlines.
#[pyfunction]
pub fn area(outlines: &Object<'_>) -> Outcome<f64> {
    Ok(terrain::area(&self::outlines(outlines, "outlines")?)?)
}

/// Breaks outlines into shards, each of which is what lies nearer to one of the `points` than to any other.
#[pyfunction]
pub fn fracture<'py>(outlines: &Object<'py>, points: &Object<'_>) -> Outcome<Object<'py>> {
    let scope = Scope::anywhere(outlines.py());
    let points: Vec<Vec2> = scope.argument(points, "points")?;
    scope.give(terrain::fracture(&self::outlines(outlines, "outlines")?, &points)?)
}

/// The outlines of a shape's description. An arc becomes chords that are within `tolerance` of it.
#[pyfunction]
pub fn outlines_of<'py>(shape: &Object<'py>, tolerance: f32) -> Outcome<Object<'py>> {
    let scope = Scope::anywhere(shape.py());
    scope.give(terrain::outlines_of(&ungrouped_shape(shape, scope)?, tolerance)?)
}

/// `skerry2d.terrain.outlines_of_tiles`, for an array of the right type.
#[pyfunction]
pub fn outlines_of_tiles<'py>(tiles: PyReadonlyArray2<'py, bool>, spacing: &Object<'_>) -> Outcome<Object<'py>> {
    let scope = Scope::anywhere(tiles.py());
    let values = Vec::from_iter(tiles.as_array().iter().copied());
    let grid = Grid::new(&values, tiles.shape()[1], scope.argument::<Vec2>(spacing, "spacing")?)?;
    scope.give(terrain::outlines_of_tiles(grid))
}

/// `skerry2d.terrain.outlines_of_field`, for an array of the right type.
#[pyfunction]
pub fn outlines_of_field<'py>(
    field: PyReadonlyArray2<'py, f64>,
    spacing: &Object<'_>,
    level: f64,
    tolerance: f32,
) -> Outcome<Object<'py>> {
    let scope = Scope::anywhere(field.py());
    let values = Vec::from_iter(field.as_array().iter().copied());
    let grid = Grid::new(&values, field.shape()[1], scope.argument::<Vec2>(spacing, "spacing")?)?;
    scope.give(terrain::outlines_of_field(grid, level, tolerance)?)
}
