//! Casts, overlaps and explosions.

use super::serve;
use crate::reply::{List, Write};
use crate::request::{Read, Request};
use crate::{Simulation, host};
use skerry2d::geometry::PlacedShape;
use skerry2d::{BodyId, BodyType, CastHit, DVec2, Explosion, QueryFilter, ShapeId};
use wasm_bindgen::prelude::*;

type Placed = skerry2d::Result<PlacedShape>;

/// A query's filter, with what the engine's would only borrow.
struct Filter {
    plain: QueryFilter<'static>,
    excluded: Vec<BodyId>,
    has_predicate: bool,
}

impl Read for Filter {
    fn read(request: &mut Request) -> Self {
        let filter = request.with(QueryFilter::default(), |filter, (group, mask)| filter.collision(group, mask));
        let filter = request.with(filter, |filter, types: Vec<BodyType>| filter.body_types(&types));
        let filter = request.with(filter, QueryFilter::sensors);
        let filter = request.with(filter, QueryFilter::fluids);
        let plain = request.with(filter, QueryFilter::one_way);
        Self { plain, excluded: request.read::<Option<_>>().unwrap_or_default(), has_predicate: request.read() }
    }
}

impl Filter {
    fn get(&self) -> QueryFilter<'_> {
        let filter = self.plain.excluding_all(&self.excluded);
        if self.has_predicate { filter.predicate(&is_accepted) } else { filter }
    }
}

fn is_accepted(shape: ShapeId, body: BodyId) -> bool {
    Request::new(&host::ask((shape, body))).read()
}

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

/// The predicate is asked about all that is near before the world is borrowed for the change, so that it may read the world.
#[wasm_bindgen]
pub fn explode(
    simulation: &Simulation,
    #[wasm_bindgen(unchecked_param_type = "number[]")] numbers: &[f64],
) -> Result<Vec<f64>, JsValue> {
    serve(simulation, numbers, |simulation, request, reply| {
        let (center, [radius, impulse]): (DVec2, [f32; 2]) = request.read();
        let falloff = request.read::<Option<f32>>().unwrap_or(0.0);
        let filter: Filter = request.read();
        let mut accepted = Vec::new();
        if filter.has_predicate {
            let world = &simulation.read()?.world;
            // With room to spare, for the shapes that are flush with those within reach.
            let reach = f64::from(radius) + f64::from(falloff) + 0.01 * f64::from(world.units_per_meter());
            // If the numbers are bad, it is the explosion that says so.
            accepted = world.overlap_box(center - reach, center + reach, filter.get()).unwrap_or_default();
        }
        let was_accepted = |shape: ShapeId, _| accepted.binary_search(&shape).is_ok();
        let filter = if filter.has_predicate { filter.plain.predicate(&was_accepted) } else { filter.get() };
        let explosion = Explosion::new(center, radius, impulse).falloff(falloff);
        List(simulation.edit()?.world.explode(explosion, filter)?).write(reply);
        Ok(())
    })
}
