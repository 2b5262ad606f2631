//! A world as a stream of figures, for any renderer.
//!
//! [`World::draw`] hands over one [`Item`] at a time. Match on its [`Figure`] to fill shapes, or let
//! [`Figure::outlines`] turn everything into lines:
//!
//! ```
//! use skerry2d::draw::DrawOptions;
//! use skerry2d::prelude::*;
//!
//! # fn line_strip(_: impl Iterator<Item = Vec2>, _: [u8; 4]) {}
//! let mut world = World::new(Settings::default())?;
//! world.add_body(Body::dynamic().shape(Shape::circle(0.5)))?;
//! let (camera, pixel) = (DVec2::ZERO, 0.02);
//! world.draw(&DrawOptions::default(), |item| {
//!     item.figure.outlines(pixel, |points| {
//!         line_strip(points.iter().map(|&point| (point - camera).as_vec2()), item.class.color());
//!     });
//! })?;
//! # Ok::<(), Error>(())
//! ```
//!
//! Points are in the world, in double precision. Subtract the camera's position before rounding them.

mod class;
mod figure;
mod item;
mod options;
mod painter;
mod shapes;

pub use class::{Class, Coloring};
pub use figure::Figure;
pub use item::{Item, Subject};
pub use options::DrawOptions;

use crate::{Result, World};

impl World {
    /// Calls `paint` for each thing to draw, from back to front: solid shapes, fluids, sensors, joints and contacts.
    /// Disabled bodies and joints, and contacts that are ignored, are left out.
    ///
    /// # Errors
    /// If a corner of the [view](DrawOptions::view) is not finite, or its `max` is below or left of its `min`.
    pub fn draw(&self, options: &DrawOptions, mut paint: impl FnMut(Item<'_>)) -> Result<()> {
        painter::Painter::new(self, options, &mut paint).run()
    }
}
