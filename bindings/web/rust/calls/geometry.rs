//! Geometry that needs no world.

use crate::Failure;
use crate::reply::reply;
use crate::request::Request;
use skerry2d::geometry::{self, PlacedShape};
use skerry2d::terrain::{self, Grid, Outlines};
use skerry2d::{Shape, Vec2};
use wasm_bindgen::prelude::*;

type Placed = skerry2d::Result<PlacedShape>;

/// As `calls`, with no world.
macro_rules! functions {
    ($($name:ident($($argument:ident: $kind:ty),*) => $result:expr;)+) => {$(
        #[wasm_bindgen]
        pub fn $name(#[wasm_bindgen(unchecked_param_type = "number[]")] numbers: &[f64]) -> Result<Vec<f64>, Failure> {
            let mut request = Request::new(numbers);
            $(let $argument: $kind = request.read();)*
            Ok(reply($result))
        }
    )+};
}

functions! {
    distance(a: Placed, b: Placed) => geometry::distance(&a?, &b?);
    intersection(a: Placed, b: Placed) => geometry::intersection(&a?, &b?)?;
    penetration(a: Placed, b: Placed) => geometry::penetration(&a?, &b?)?;
    bounds(shape: Placed) => shape?.aabb();
    convex_hull(points: Vec<Vec2>) => geometry::convex_hull(points)?;
    cut_polygon(points: Vec<Vec2>, point: Vec2, direction: Vec2) => {
        let cut = geometry::cut_polygon(points, point, direction)?;
        (cut.left, cut.right)
    };
    outlines_union(first: Outlines, second: Outlines) => terrain::union(&first, &second)?;
    outlines_difference(first: Outlines, second: Outlines) => terrain::difference(&first, &second)?;
    outlines_intersection(first: Outlines, second: Outlines) => terrain::intersection(&first, &second)?;
    outlines_islands(outlines: Outlines) => terrain::islands(&outlines)?;
    outlines_area(outlines: Outlines) => terrain::area(&outlines)?;
    outlines_fracture(outlines: Outlines, points: Vec<Vec2>) => terrain::fracture(&outlines, &points)?;
    outlines_of(shape: Shape, tolerance: f32) => terrain::outlines_of(&shape, tolerance)?;
    outlines_of_tiles(tiles: Vec<bool>, columns: usize, spacing: Vec2) =>
        terrain::outlines_of_tiles(Grid::new(&tiles, columns, spacing)?);
    outlines_of_field(values: Vec<f64>, columns: usize, spacing: Vec2, level: f64, tolerance: f32) =>
        terrain::outlines_of_field(Grid::new(&values, columns, spacing)?, level, tolerance)?;
}
