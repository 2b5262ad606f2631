//! Casts, overlaps and explosions.

use super::serve;
use crate::filter::Filter;
use crate::reply::Write;
use crate::{Simulation, host};
use skerry2d::geometry::PlacedShape;
use skerry2d::{CastHit, DVec2, Explosion, QueryFilter, World};
use wasm_bindgen::prelude::*;

type Placed = skerry2d::Result<PlacedShape>;

/// The numbers for each ray of a batch: the fraction, the point, the normal, and the indices of the shape and the body.
fn row(hit: Option<CastHit>) -> [f64; 7] {
    let miss = [f64::INFINITY, f64::NAN, f64::NAN, f64::NAN, f64::NAN, -1.0, -1.0];
    hit.map_or(miss, |CastHit { fraction, point, normal, shape, body, .. }| {
        [fraction, point.x, point.y, normal.x.into(), normal.y.into(), shape.index() as f64, body.index() as f64]
    })
}

reads! {
    simulation, world, request;
    cast_ray(origin: DVec2, translation: DVec2, filter: Filter) => world.cast_ray(origin, translation, filter.get())?;
    cast_ray_any(origin: DVec2, translation: DVec2, filter: Filter) => world.cast_ray_any(origin, translation, filter.get())?;
    cast_ray_all(origin: DVec2, translation: DVec2, filter: Filter) => world.cast_ray_all(origin, translation, filter.get())?;
    cast_rays(rays: Vec<(DVec2, DVec2)>, fills: bool, filter: Filter) => {
        let mut hits = Vec::new();
        world.cast_rays(&rays, filter.get(), &mut hits)?;
        host::deliver(hits.into_iter().flat_map(row).collect(), fills)
    };
    cast_shape(shape: Placed, translation: DVec2, skin: f32, filter: Filter) =>
        world.cast_shape_with_skin(&shape?, translation, skin, filter.get())?;
    cast_shape_all(shape: Placed, translation: DVec2, filter: Filter) =>
        world.cast_shape_all(&shape?, translation, filter.get())?;
    overlap_point(point: DVec2, filter: Filter) => world.overlap_point(point, filter.get())?;
    overlap_box(min: DVec2, max: DVec2, filter: Filter) => world.overlap_box(min, max, filter.get())?;
    overlap_shape(shape: Placed, filter: Filter) => world.overlap_shape(&shape?, filter.get());
    shape_contacts(shape: Placed, margin: f32, filter: Filter) => world.shape_contacts(&shape?, margin, filter.get())?;
    nearest_point(point: DVec2, reach: f64, filter: Filter) => world.nearest_point(point, reach, filter.get())?;
}

#[wasm_bindgen]
pub fn explode(
    simulation: &Simulation,
    #[wasm_bindgen(unchecked_param_type = "number[]")] numbers: &[f64],
) -> Result<Vec<f64>, JsValue> {
    serve(simulation, numbers, |simulation, request, reply| {
        let (center, [radius, impulse]): (DVec2, [f32; 2]) = request.read();
        let falloff = request.read::<Option<f32>>().unwrap_or(0.0);
        let rehearse = |world: &World, filter: QueryFilter| {
            // With room to spare, for the shapes that are flush with those within reach.
            let reach = f64::from(radius) + f64::from(falloff) + 0.01 * f64::from(world.units_per_meter());
            // If the numbers are bad, it is the explosion that says so.
            drop(world.overlap_box(center - reach, center + reach, filter));
        };
        let explosion = Explosion::new(center, radius, impulse).falloff(falloff);
        let filter: Filter = request.read();
        filter.change(simulation, rehearse, |world, filter| world.explode(explosion, filter).map(|it| it.write(reply)))
    })
}
