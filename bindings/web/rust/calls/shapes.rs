//! Shapes.

use crate::fields::material_options;
use crate::reply::List;
use skerry2d::geometry::PlacedShape;
use skerry2d::{BodyId, Result, Shape, ShapeId};

reads! {
    simulation, world, request;
    shapes() => List(world.shapes().map(|shape| shape.id()));
    shape_by_index(index: usize) => world.shape_by_index(index).map(|shape| shape.id());
    shape_exists(id: ShapeId) => world.shape(id).is_ok();
    shape_body(id: ShapeId) => world.shape(id)?.body().id();
    shape_geometry(id: ShapeId) => world.shape(id)?.geometry();
    shape_aabb(id: ShapeId) => world.shape(id)?.aabb();
    shape_area(id: ShapeId) => world.shape(id)?.area();
    shape_material(id: ShapeId) => world.shape(id)?.material();
    shape_sensor_overlaps(id: ShapeId) => List(world.shape(id)?.sensor_overlaps());
    shape_distance(id: ShapeId, other: ShapeId) => world.distance(id, other)?;
}

edits! {
    simulation, world, request;
    add_shape(body: BodyId, shape: Shape) => world.add_shape(body, shape)?;
    shape_remove(id: ShapeId) => world.remove_shape(id)?;
    shape_replace(id: ShapeId, shape: Shape) => world.replace_shape(id, shape)?;
    shape_carve(id: ShapeId, brush: Result<PlacedShape>, largest_loose: f32) => world.carve(id, &brush?, largest_loose)?;
    shape_fill(id: ShapeId, brush: Result<PlacedShape>) => world.fill(id, &brush?)?;
    shape_set_material(id: ShapeId) => {
        let material = material_options(request, world.shape(id)?.material());
        world.shape_mut(id)?.set_material(material)?
    };
}
