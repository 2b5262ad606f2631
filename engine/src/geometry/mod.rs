//! Geometry that needs no world: boxes, distances and overlaps of [`PlacedShape`]s.

// A `Shape` is cut into convex `Piece`s, each a `Hull` with an origin (`pieces`, with `ring` and `split` for polygons).
// A hull with a pose is `Placed`. Exact geometry works on a `Convex`, which is that in double precision: `distance`,
// `cast`, `joined`, and by way of `boundary`, `mass` and `overlap`. The public API is `placed_shape` and `primitives`.

mod boundary;
mod cast;
mod convex;
mod distance;
mod hull;
mod joined;
mod mass;
mod overlap;
mod pieces;
mod placed_shape;
mod primitives;
mod ring;
mod seams;
mod split;
#[cfg(test)]
mod tests;

pub(crate) use cast::{CRACK_SHARE, Entry, Feature, Impact, entry, impact, within_face};
pub(crate) use convex::Convex;
pub(crate) use distance::{Separation, gap, separation};
pub(crate) use hull::{Corner, Hull, MAX_VERTICES, Piece, Placed, rotation_of, unrotate};
pub(crate) use joined::{Approach, Joined, SeamTolerances, is_mid_face};
pub(crate) use overlap::immersion;
pub use placed_shape::{Distance, PlacedShape};
pub use primitives::{Intersection, Penetration, body_aabb, distance, intersection, penetration};
pub(crate) use seams::Seams;
