//! Many ray casts in one call.

use super::filter::QueryFilter;
use super::hits::CastHit;
use super::ray::Ray;
use crate::error::Result;
use crate::{Point, World};
use skerry2d_solver::{Helpers, Shift};

/// The rays that a thread takes at a time: some tens of microseconds' worth.
const PIECE: usize = 128;

impl World {
    /// Casts each ray, given as its origin and its translation, and sets `hits` to what [`cast_ray`](Self::cast_ray)
    /// gives for each, in their order. A batch of more than a few hundred is shared among the world's threads, which then
    /// call the filter's predicate too.
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// let mut world = World::new(Settings::default())?;
    /// let ball = world.add_body(Body::dynamic().at([5.0, 0.0]).shape(Shape::circle(1.0)))?;
    /// let rays = [([0.0, 0.0], [8.0, 0.0]), ([0.0, 0.0], [0.0, 8.0])];
    /// let mut hits = Vec::new();
    /// world.cast_rays(&rays, QueryFilter::default(), &mut hits)?;
    /// assert_eq!(hits[0].map(|hit| hit.body), Some(ball));
    /// assert_eq!(hits[1], None);
    /// # Ok::<(), skerry2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an origin or a translation is not finite. `hits` is then left as it was.
    pub fn cast_rays<P, T>(&self, rays: &[(P, T)], filter: QueryFilter, hits: &mut Vec<Option<CastHit>>) -> Result<()>
    where
        P: Into<Point> + Copy + Sync,
        T: Into<Point> + Copy + Sync,
    {
        let points = |&(origin, translation): &(P, T)| [origin.into().0, translation.into().0];
        rays.iter().map(points).try_for_each(|[origin, translation]| Ray::check(origin, translation))?;
        hits.clear();
        hits.resize(rays.len(), None);
        let cast = |(rays, hits): (&[(P, T)], &mut [Option<CastHit>]), _: &mut ()| {
            for ([origin, translation], hit) in rays.iter().map(points).zip(hits) {
                *hit = Ray::checked(self, origin, translation).nearest(&filter);
            }
        };
        if rays.len() > 2 * PIECE {
            let pieces = rays.chunks(PIECE).zip(hits.chunks_mut(PIECE));
            Shift::new(self.workers(), &mut Helpers::default()).for_each(pieces, &mut Vec::new(), cast);
        } else {
            cast((rays, hits), &mut ());
        }
        Ok(())
    }
}
