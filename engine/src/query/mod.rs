//! Questions about where shapes are. They take `&self`, so any number of threads may ask at once.
//!
//! The broadphase offers convex parts in no stated order, and exact geometry tests each in double precision, measured
//! from the query. Results are then put in an order of their own, with one for each shape.

mod contacts;
mod explode;
mod filter;
mod hits;
mod nearest;
mod one_way;
mod overlap;
mod ray;
mod rays;
mod surface;
mod sweep;

pub use contacts::ShapeContact;
pub use filter::QueryFilter;
pub use hits::CastHit;
pub use nearest::NearestPoint;

use crate::World;
use crate::geometry::CRACK_SHARE;

impl World {
    #[inline]
    fn leader(&self, part: u32) -> u32 {
        self.state.shapes.parts[part as usize].leader
    }

    /// How far single precision may have shifted a part's surface.
    #[inline]
    fn rounding(&self, part: u32) -> f64 {
        let shapes = &self.state.shapes;
        let index = part as usize;
        // The origin is rounded once. The offset from the centre of mass is rounded again as it is turned.
        let lever = shapes.offset(part).length() + 0.25 * shapes.origins[index].length();
        CRACK_SHARE * f64::from(shapes.hull(part).outer_radius + lever)
    }

    /// The widest crack that there may be between a part and the others of its shape. Zero if there are no others.
    #[inline]
    fn crack(&self, part: u32) -> f64 {
        if self.state.shapes.parts[part as usize].has_siblings { self.rounding(part) } else { 0.0 }
    }
}
