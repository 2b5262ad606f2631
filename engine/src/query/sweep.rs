//! Shape casts.

use super::filter::QueryFilter;
use super::hits::{All, CastHit, Collector, LEAST_SQUARED_LENGTH, Nearest, PartHit};
use super::surface::{ShapeCast, Surfaces};
use crate::error::{Result, check};
use crate::geometry::{CRACK_SHARE, Convex, Impact, PlacedShape, heads_into, impact};
use crate::{Point, World};
use glam::DVec2;
use skerry2d_broadphase::BoxCast;

impl World {
    /// The first shape that `shape` meets as it moves by `translation`, without turning. Of shapes equally near, it is
    /// the one with the lowest id.
    ///
    /// A shape that it overlaps from the start is hit at fraction 0, with the normal of least penetration. One that
    /// it only touches is hit only if it moves into it, so it can slide along a floor or leave it. The seams between
    /// flush shapes that the filter sees are not felt.
    ///
    /// # Errors
    /// If `translation` is not finite.
    pub fn cast_shape(
        &self,
        shape: &PlacedShape,
        translation: impl Into<Point>,
        filter: QueryFilter,
    ) -> Result<Option<CastHit>> {
        let mut hits = Nearest::default();
        self.sweep_shape(shape, translation.into().0, 0.0, &filter, &mut hits)?;
        Ok(hits.finish(self))
    }

    /// As [`cast_shape`](Self::cast_shape), but stops `skin` short of what it meets, in world units. A shape that starts
    /// nearer than that to a surface, without overlapping it, may still slide along it or leave it.
    ///
    /// # Errors
    /// If `translation` is not finite, or `skin` is negative or not finite.
    pub fn cast_shape_with_skin(
        &self,
        shape: &PlacedShape,
        translation: impl Into<Point>,
        skin: f32,
        filter: QueryFilter,
    ) -> Result<Option<CastHit>> {
        check::non_negative("skin", skin)?;
        let mut hits = Nearest::default();
        self.sweep_shape(shape, translation.into().0, skin.into(), &filter, &mut hits)?;
        Ok(hits.finish(self))
    }

    /// As [`cast_shape`](Self::cast_shape), but gives the first hit on every shape, by fraction and then by id.
    ///
    /// # Errors
    /// If `translation` is not finite.
    pub fn cast_shape_all(
        &self,
        shape: &PlacedShape,
        translation: impl Into<Point>,
        filter: QueryFilter,
    ) -> Result<Vec<CastHit>> {
        let mut hits = All::default();
        self.sweep_shape(shape, translation.into().0, 0.0, &filter, &mut hits)?;
        Ok(hits.finish(self))
    }

    fn sweep_shape(
        &self,
        shape: &PlacedShape,
        translation: DVec2,
        skin: f64,
        filter: &QueryFilter,
        hits: &mut dyn Collector,
    ) -> Result<()> {
        check::point("translation", translation)?;
        let translation = if translation.length_squared() < LEAST_SQUARED_LENGTH { DVec2::ZERO } else { translation };
        let passes_through = hits.passes_through();
        for (cast_part, placed) in (0..).zip(shape.parts()) {
            let origin = placed.position;
            let bounds = placed.hull.sure_bounds(placed.rotation);
            let half_size = 0.5 * bounds.size().as_dvec2() + skin;
            let path = BoxCast::new(origin + bounds.center().as_dvec2(), translation, half_size);
            let mut mover = Convex::new(&placed, origin);
            mover.radius += skin;
            let own_rounding = CRACK_SHARE * (f64::from(placed.hull.outer_radius) + origin.distance(shape.position));
            let cast = ShapeCast { mover: &mover, translation, skin, passes_through };
            let mut surfaces = Surfaces::new(self, filter, origin);
            self.state.caches.broadphase.cast(&path, filter.selection(), |part, limit| {
                if filter.sees(self, part) {
                    let target = Convex::new(&self.state.placed(part), origin);
                    if let Some(found) = impact(&target, &mover, translation, own_rounding + self.rounding(part))
                        && found.fraction <= hits.limit()
                        && let Some(on_surface) = surfaces.impact(part, &target, &cast, found)
                        && !only_brushes(&on_surface, translation, skin)
                        && !filter.lets_through(self, part, on_surface.normal, on_surface.depth - skin)
                    {
                        let Impact { fraction, point, normal, depth } = on_surface;
                        let leader = self.leader(part);
                        hits.add(PartHit { fraction, leader, depth, part, cast_part, point: origin + point, normal });
                    }
                }
                *limit = hits.limit();
            });
        }
        Ok(())
    }
}

/// Whether no more than the mover's skin is under the surface that it meets, and it does not head into that.
fn only_brushes(impact: &Impact, translation: DVec2, skin: f64) -> bool {
    skin > 0.0 && !heads_into(translation, impact.normal) && impact.depth <= skin
}
