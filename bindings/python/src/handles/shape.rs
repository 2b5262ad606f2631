//! The properties and methods of `Shape`.

use super::{Shape, properties};
use crate::convert::Object;
use crate::failure::Outcome;
use crate::placed_shape::PlacedShape;
use pyo3::prelude::*;
use skerry2d::{Combine, Fluid, GroupId, InteractionFilter, Material, ShapeMut, Vec2};

properties! { Shape, shape, value;
    /// The body that has the shape.
    body: shape.body().id();
    /// The tightest box around the shape where it is now.
    aabb: shape.aabb();
    /// In square units.
    area: shape.area();
    /// The number of convex parts: one, but for a polygon that was split and for a chain.
    part_count: shape.part_count();
    /// Kilograms to a square unit.
    density: shape.density(), set_density(f32): shape.set_density(value);
    /// The coefficient of friction.
    friction: shape.material().friction, set_friction(f32): resurface(shape, |it| it.friction = value);
    /// The share of the approach speed that a bounce gives back.
    restitution: shape.material().restitution, set_restitution(f32): resurface(shape, |it| it.restitution = value);
    /// The torque that resists rolling, as a share of the normal force times the radius.
    rolling_resistance: shape.material().rolling_resistance,
        set_rolling_resistance(f32): resurface(shape, |it| it.rolling_resistance = value);
    /// The speed at which the surface runs clockwise around the shape, in units a second.
    surface_speed: shape.material().surface_speed,
        set_surface_speed(f32): resurface(shape, |it| it.surface_speed = value);
    /// How friction combines, or None for the geometric mean.
    friction_rule: shape.material().friction_rule,
        set_friction_rule(Option<Combine>): resurface(shape, |it| it.friction_rule = value);
    /// How restitution combines, or None for the higher.
    restitution_rule: shape.material().restitution_rule,
        set_restitution_rule(Option<Combine>): resurface(shape, |it| it.restitution_rule = value);
    /// Which other shapes this one collides with, senses and floats.
    filter: shape.filter(), set_filter(InteractionFilter): shape.set_filter(value);
    /// Whether the shape reports overlaps instead of colliding.
    sensor: shape.is_sensor(), set_sensor(bool): shape.set_sensor(value);
    /// The shapes that are in this sensor, in the order of their ids.
    sensor_overlaps: shape.sensor_overlaps().collect::<Vec<_>>();
    /// The fluid that fills the shape.
    fluid: shape.fluid(), set_fluid(Option<Fluid>): shape.set_fluid(value);
    /// For a one-way platform, the direction from which it is solid, in the body's frame.
    one_way: shape.one_way(), set_one_way(Option<Vec2>): shape.set_one_way(value);
    /// Whether the shape's contacts go through the hook of `World.step`.
    pre_solve: shape.has_pre_solve(), set_pre_solve(bool): shape.set_pre_solve(value);
    /// The shape's own interaction group.
    group: shape.group(), set_group(Option<GroupId>): shape.set_group(value);
    /// A description with the shape's points in its body's frame, and no other option. A rectangle is a `Polygon`.
    geometry: shape.geometry();
}

#[pymethods]
impl Shape {
    /// The shape where it is now, as a `PlacedShape` to measure or to cast.
    #[getter]
    fn placed(this: &Bound<'_, Self>) -> Outcome<PlacedShape> {
        let shape = Self::geometry(this)?.unbind();
        this.get().read(|own| PlacedShape {
            placed: own.placed(),
            shape,
            position: own.body().precise_position(),
            angle: own.body().precise_angle(),
        })
    }

    /// Removes the shape from its body, and wakes what touched it.
    fn remove(&self) -> Outcome<()> {
        self.world.get().write(|world| Ok(world.remove_shape(self.id)?))
    }

    /// Puts a new shape in this one's place on the body, and gives its handle. This handle goes stale.
    fn replace<'py>(&self, shape: &Object<'py>) -> Outcome<Object<'py>> {
        let scope = self.scope(shape.py());
        let shape = scope.argument(shape, "shape")?;
        scope.give(self.world.get().write(|world| Ok(world.replace_shape(self.id, shape)?))?)
    }

    /// The signed distance to another shape of the world, with a witness point on each. Filters play no part.
    fn distance<'py>(&self, other: &Object<'py>) -> Outcome<Object<'py>> {
        let scope = self.scope(other.py());
        let other = scope.argument(other, "other")?;
        scope.give(self.world.get().read(|world| Ok(world.distance(self.id, other)?))?)
    }
}

impl Shape {
    pub(super) fn details(&self) -> Outcome<String> {
        self.read(|shape| format!("area {:.3} on {}", shape.area(), shape.body().id()))
    }
}

fn resurface(shape: &mut ShapeMut<'_>, change: impl FnOnce(&mut Material)) -> skerry2d::Result<()> {
    let mut material = shape.get().material();
    change(&mut material);
    shape.set_material(material)
}
