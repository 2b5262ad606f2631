//! The argument that takes a place in the world in either precision.

use glam::{DVec2, Vec2};

/// A point or a translation in the world, as an argument. You need never name it: an `impl Into<Point>` takes a
/// [`Vec2`], a [`DVec2`], or an array or a tuple of two `f32` or two `f64`. With the `mint` feature, it
/// takes that crate's `Vector2` and `Point2` too.
///
/// ```
/// # use skerry2d::prelude::*;
/// let x = 1.5_f32;
/// assert_eq!(Body::dynamic().at([x, 2.0]), Body::dynamic().at(DVec2::new(1.5, 2.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(pub(crate) DVec2);

macro_rules! conversions {
    ($($vector:ident: $($from:ty),+;)+) => {$($(
        impl From<$from> for Point {
            #[inline]
            fn from(point: $from) -> Self {
                Self($vector::from(point).into())
            }
        }
    )+)+};
}

conversions! {
    Vec2: Vec2, [f32; 2], (f32, f32);
    DVec2: DVec2, [f64; 2], (f64, f64);
}

#[cfg(feature = "mint")]
conversions! {
    Vec2: mint::Vector2<f32>, mint::Point2<f32>;
    DVec2: mint::Vector2<f64>, mint::Point2<f64>;
}

impl From<Point> for DVec2 {
    #[inline]
    fn from(point: Point) -> Self {
        point.0
    }
}
