//! Geometry that needs no world: boxes, distances and overlaps of [`PlacedShape`]s, convex hulls, and cuts.

// A `Shape` is cut into convex `Piece`s, each a `Hull` with an origin (`pieces`, with `ring` and `split` for polygons).
// A hull with a pose is `Placed`. Exact geometry works on a `Convex`, which is that in double precision: `distance`,
// `cast`, `surface`, and by way of `boundary`, `mass`, `overlap` and `region`. The public API is `placed_shape`, `primitives`,
// `outline`, `convex_hull` and `cut`. `trace` leads from pieces back to outlines, on a `lattice`.

mod boundary;
mod cast;
mod convex;
mod convex_hull;
mod cut;
mod distance;
mod hull;
mod lattice;
mod mass;
mod outline;
mod overlap;
mod pieces;
mod placed_shape;
mod primitives;
mod region;
mod ring;
mod split;
mod surface;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use cast::{CRACK_SHARE, Entry, Impact, entry, impact};
pub(crate) use convex::Convex;
pub use convex_hull::convex_hull;
pub use cut::{Cut, cut_polygon};
pub(crate) use distance::{Gap, Separation, gap, separation};
pub(crate) use hull::{Hull, MAX_VERTICES, Piece, Placed, rotation_of, unrotate};
pub(crate) use lattice::reach_of;
pub(crate) use mass::HullMass;
pub use outline::Geometry;
pub use placed_shape::{Distance, PlacedShape};
pub use primitives::{Intersection, Penetration, body_aabb, distance, intersection, penetration};
pub(crate) use region::{Covering, Region};
pub(crate) use surface::{Mover, Neighbor, Solid, Surface, SurfaceBuilder, heads_into, shallowest};
pub(crate) use trace::outlines_of;
#[cfg(feature = "terrain")]
pub(crate) use {
    convex::nearest_on_segment,
    lattice::{Knot, Lattice, rings_of},
    pieces::{check_outlines, pieces_within},
    ring::sides,
    trace::{crack_within, trace},
};
