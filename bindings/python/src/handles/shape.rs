//! The properties and methods of `Shape`.

use super::{Shape, properties};
use crate::convert::Object;
use crate::failure::Outcome;
use crate::placed_shape::PlacedShape;
use pyo3::prelude::*;

properties! { Shape, shape, value;
    /// The body that has the shape.
    body: shape.body().id();
    /// The tightest box around the shape where it is now.
    aabb: shape.aabb();
    /// In square units.
    area: shape.area();
    /// The number of convex parts: one, but for a polygon that was split and for a chain.
    part_count: shape.part_count();
    /// The shapes that are in this sensor, in the order of their ids.
    sensor_overlaps: shape.sensor_overlaps().collect::<Vec<_>>();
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

    /// Takes away what the `PlacedShape` `brush` covers, and gives what was `Carved`.
    ///
    /// Where that cuts a piece in two, all but the largest come loose, unless their area is above `largest_loose`. The shape
    /// keeps its handle. Only what touches the hole or a loose piece is woken.
    #[pyo3(signature = (brush, largest_loose=f32::INFINITY))]
    fn carve<'py>(&self, py: Python<'py>, brush: &PlacedShape, largest_loose: f32) -> Outcome<Object<'py>> {
        self.scope(py).give(self.world.get().write(|world| Ok(world.carve(self.id, &brush.placed, largest_loose)?))?)
    }

    /// Adds what the `PlacedShape` `brush` covers, and gives the area that was gained.
    fn fill(&self, brush: &PlacedShape) -> Outcome<f64> {
        self.world.get().write(|world| Ok(world.fill(self.id, &brush.placed)?))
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
