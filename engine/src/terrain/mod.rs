//! Outlines of terrain: made from grids, combined and broken up. [`World::carve`](crate::World::carve) and
//! [`World::fill`](crate::World::fill) change a shape that is in a world.
//!
//! ```
//! use skerry2d::prelude::*;
//! use skerry2d::terrain;
//!
//! let wall = terrain::outlines_of(&Shape::rectangle(8.0, 4.0), 0.01)?;
//! let window = terrain::outlines_of(&Shape::rectangle(2.0, 1.0), 0.01)?;
//! let pierced = terrain::difference(&wall, &window)?;
//! assert_eq!((pierced.len(), terrain::area(&pierced)?), (2, 30.0));
//!
//! let mut world = World::new(Settings::default())?;
//! world.add_body(Body::fixed().shape(Shape::outlines(pierced)))?;
//! # Ok::<(), Error>(())
//! ```
//!
//! Outlines are combined in whole numbers, by the `i_overlay` crate, so every machine gives the same bits. Corners move by up to
//! 1.2e-7 of the largest coordinate on the way.

mod brush;
mod carve;
mod combine;
mod fracture;
mod grid;
mod loose;
mod simplify;

pub use brush::outlines_of;
pub use carve::Carved;
pub use combine::{area, difference, intersection, islands, union};
pub use fracture::fracture;
pub use grid::{Grid, outlines_of_field, outlines_of_tiles};

/// Closed outlines, which stand for all that lies within an odd number of them. They are fit for
/// [`Shape::outlines`](crate::Shape::outlines) unless there are none.
///
/// Those that you give may have either winding, and may cross. Those that you get do not cross, and have the inside on their
/// left: they run counter-clockwise, and holes clockwise.
pub type Outlines = Vec<Vec<glam::Vec2>>;
