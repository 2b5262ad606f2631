//! Casts, overlaps and explosions.

use crate::host;
use crate::reply::{List, Raw};
use crate::request::{Read, Request};
use skerry2d::geometry::PlacedShape;
use skerry2d::{BodyId, BodyType, CastHit, DVec2, Explosion, QueryFilter, ShapeId};

type Placed = skerry2d::Result<PlacedShape>;
type Filter = QueryFilter<'static>;

impl Read for Filter {
    fn read(request: &mut Request) -> Self {
        let filter = request.with(Self::default(), |filter, (group, mask)| filter.collision(group, mask));
        let filter = request.with(filter, |filter, types: Vec<BodyType>| filter.body_types(&types));
        let filter = request.with(filter, Self::sensors);
        let filter = request.with(filter, Self::fluids);
        let filter = request.with(filter, Self::one_way);
        let filter = request.with(filter, Self::excluding);
        if request.read() { filter.predicate(&is_accepted) } else { filter }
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

calls! {
    simulation, world, request;
    cast_ray(origin: DVec2, translation: DVec2, filter: Filter) => world.cast_ray(origin, translation, filter)?;
    cast_ray_any(origin: DVec2, translation: DVec2, filter: Filter) => world.cast_ray_any(origin, translation, filter)?;
    cast_ray_all(origin: DVec2, translation: DVec2, filter: Filter) => world.cast_ray_all(origin, translation, filter)?;
    cast_rays(rays: Vec<(DVec2, DVec2)>, filter: Filter) => {
        let mut hits = Vec::new();
        world.cast_rays(&rays, filter, &mut hits)?;
        Raw(hits.into_iter().flat_map(row).collect())
    };
    cast_shape(shape: Placed, translation: DVec2, skin: f32, filter: Filter) =>
        world.cast_shape_with_skin(&shape?, translation, skin, filter)?;
    cast_shape_all(shape: Placed, translation: DVec2, filter: Filter) =>
        world.cast_shape_all(&shape?, translation, filter)?;
    overlap_point(point: DVec2, filter: Filter) => world.overlap_point(point, filter)?;
    overlap_box(min: DVec2, max: DVec2, filter: Filter) => world.overlap_box(min, max, filter)?;
    overlap_shape(shape: Placed, filter: Filter) => world.overlap_shape(&shape?, filter);
    shape_contacts(shape: Placed, margin: f32, filter: Filter) => world.shape_contacts(&shape?, margin, filter)?;
    nearest_point(point: DVec2, reach: f64, filter: Filter) => world.nearest_point(point, reach, filter)?;
    explode(center: DVec2, radius: f32, impulse: f32, falloff: Option<f32>, filter: Filter) => {
        let explosion = Explosion::new(center, radius, impulse).falloff(falloff.unwrap_or(0.0));
        List(world.explode(explosion, filter)?)
    };
}
