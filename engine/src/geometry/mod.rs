//! Geometry that needs no world.

mod boundary;
mod convex;
mod distance;
mod hull;
mod mass;
mod overlap;
mod pieces;
mod ring;
mod split;
#[cfg(test)]
mod tests;

pub(crate) use distance::{Separation, separation};
pub(crate) use hull::{Corner, Hull, MAX_VERTICES, Piece, Placed, rotation_of, unrotate};
pub(crate) use overlap::immersion;
