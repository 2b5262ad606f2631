//! The class `PlacedShape`.

use crate::convert::{Object, Reduced, Scope, ungrouped_shape};
use crate::failure::Outcome;
use pyo3::prelude::*;
use skerry2d::{DVec2, geometry};

/// The geometry of a shape, such as a `Circle`, at a position and an angle: to measure, or to query a world with.
///
/// It is checked and split once, when it is made. It belongs to no world, and never changes.
#[pyclass(frozen, module = "skerry2d")]
pub struct PlacedShape {
    pub placed: geometry::PlacedShape,
    /// The description that it was made from.
    #[pyo3(get)]
    pub shape: Py<PyAny>,
    pub position: DVec2,
    /// In radians, counter-clockwise.
    #[pyo3(get)]
    pub angle: f64,
}

#[pymethods]
impl PlacedShape {
    #[new]
    #[pyo3(signature = (shape, position, angle=0.0))]
    fn new(shape: &Object<'_>, position: &Object<'_>, angle: f64) -> Outcome<Self> {
        let scope = Scope::anywhere(shape.py());
        let position: DVec2 = scope.argument(position, "position")?;
        let placed = geometry::PlacedShape::new(&ungrouped_shape(shape, scope)?, position, angle)?;
        Ok(Self { placed, shape: shape.clone().unbind(), position, angle })
    }

    /// The same shape at another pose, without checking or splitting it again.
    #[pyo3(signature = (position, angle=0.0))]
    fn at(&self, position: &Object<'_>, angle: f64) -> Outcome<Self> {
        let py = position.py();
        let position: DVec2 = Scope::anywhere(py).argument(position, "position")?;
        let mut placed = self.placed.clone();
        placed.set_pose(position, angle)?;
        Ok(Self { placed, shape: self.shape.clone_ref(py), position, angle })
    }

    /// Where the origin of its frame is in the world.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        Scope::anywhere(py).give(self.position)
    }

    /// The tightest axis-aligned box around it.
    #[getter]
    fn aabb<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        Scope::anywhere(py).give(self.placed.aabb())
    }

    /// The signed `Distance` to another, with a witness point on each.
    fn distance<'py>(&self, py: Python<'py>, other: &Self) -> Outcome<Object<'py>> {
        Scope::anywhere(py).give(geometry::distance(&self.placed, &other.placed))
    }

    /// The exact `Intersection` with another, or None if it has no area.
    fn intersection<'py>(&self, py: Python<'py>, other: &Self) -> Outcome<Object<'py>> {
        Scope::anywhere(py).give(geometry::intersection(&self.placed, &other.placed)?)
    }

    /// The `Penetration` of two convex polygons that are not rounded, or None if they are apart.
    fn penetration<'py>(&self, py: Python<'py>, other: &Self) -> Outcome<Object<'py>> {
        Scope::anywhere(py).give(geometry::penetration(&self.placed, &other.placed)?)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let DVec2 { x, y } = self.position;
        Ok(format!("PlacedShape({}, ({x:?}, {y:?}), {:?})", self.shape.bind(py).repr()?, self.angle))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (&Py<PyAny>, Object<'py>, f64)> {
        Ok((py.get_type::<Self>().into_any(), (&self.shape, self.position(py)?, self.angle)))
    }
}
