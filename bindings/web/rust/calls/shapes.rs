//! Shapes.

use crate::descriptions::changed_material;
use crate::reply::List;
use skerry2d::{BodyId, Fluid, GroupId, InteractionFilter, Shape, ShapeId, Vec2};

calls! {
    simulation, world, request;
    add_shape(body: BodyId, shape: Shape) => world.add_shape(body, shape)?;
    shapes() => List(world.shapes().map(|shape| shape.id()));
    shape_exists(id: ShapeId) => world.shape(id).is_ok();
    shape_remove(id: ShapeId) => world.remove_shape(id)?;
    shape_replace(id: ShapeId, shape: Shape) => world.replace_shape(id, shape)?;

    shape_body(id: ShapeId) => world.shape(id)?.body().id();
    shape_geometry(id: ShapeId) => world.shape(id)?.geometry();
    shape_aabb(id: ShapeId) => world.shape(id)?.aabb();
    shape_area(id: ShapeId) => world.shape(id)?.area();
    shape_density(id: ShapeId) => world.shape(id)?.density();
    shape_material(id: ShapeId) => world.shape(id)?.material();
    shape_filter(id: ShapeId) => world.shape(id)?.filter();
    shape_sensor(id: ShapeId) => world.shape(id)?.is_sensor();
    shape_sensor_overlaps(id: ShapeId) => List(world.shape(id)?.sensor_overlaps());
    shape_fluid(id: ShapeId) => world.shape(id)?.fluid();
    shape_one_way(id: ShapeId) => world.shape(id)?.one_way();
    shape_pre_solve(id: ShapeId) => world.shape(id)?.has_pre_solve();
    shape_group(id: ShapeId) => world.shape(id)?.group();
    shape_user_data(id: ShapeId) => world.shape_user_data(id)?;
    shape_distance(id: ShapeId, other: ShapeId) => world.distance(id, other)?;

    shape_set_density(id: ShapeId, density: f32) => world.shape_mut(id)?.set_density(density)?;
    shape_set_material(id: ShapeId) => {
        let material = changed_material(request, world.shape(id)?.material());
        world.shape_mut(id)?.set_material(material)?
    };
    shape_set_filter(id: ShapeId, filter: InteractionFilter) => world.shape_mut(id)?.set_filter(filter);
    shape_set_sensor(id: ShapeId, sensor: bool) => world.shape_mut(id)?.set_sensor(sensor);
    shape_set_fluid(id: ShapeId, fluid: Option<Fluid>) => world.shape_mut(id)?.set_fluid(fluid)?;
    shape_set_one_way(id: ShapeId, direction: Option<Vec2>) => world.shape_mut(id)?.set_one_way(direction)?;
    shape_set_pre_solve(id: ShapeId, wanted: bool) => world.shape_mut(id)?.set_pre_solve(wanted);
    shape_set_group(id: ShapeId, group: Option<GroupId>) => world.shape_mut(id)?.set_group(group)?;
    shape_set_user_data(id: ShapeId, data: u64) => world.shape_mut(id)?.set_user_data(data);
}
