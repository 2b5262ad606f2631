//! Geometry that needs no world.

use crate::Failure;
use crate::reply::reply;
use crate::request::Request;
use skerry2d::Vec2;
use skerry2d::geometry::{self, PlacedShape};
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
}
