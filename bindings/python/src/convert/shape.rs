//! The dataclasses of `skerry2d.shapes`.

use super::{Export, Import, Keywords, Object, Record, Scope, class, is_a, no_class, require, wrong_type};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use skerry2d::geometry::Geometry;
use skerry2d::{Fluid, InteractionFilter, InteractionKind, Shape, Vec2};

impl Import for Shape {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        outline(value, scope)?.with_attributes(value, &[], scope)
    }
}

/// A shape without its group, which is all that ties it to one world.
pub fn ungrouped_shape(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Shape> {
    outline(value, scope)?.with_attributes(value, &["group"], scope)
}

fn outline(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Shape> {
    let number = |name| scope.field::<f32>(value, name);
    let point = |name| scope.field::<Vec2>(value, name);
    let points = || scope.field::<Vec<Vec2>>(value, "points");
    Ok(if is_a(value, "Circle")? {
        Shape::circle(number("radius")?)
    } else if is_a(value, "Rectangle")? {
        Shape::rectangle(number("width")?, number("height")?).rounded(number("radius")?)
    } else if is_a(value, "Capsule")? {
        Shape::capsule(point("start")?, point("end")?, number("radius")?)
    } else if is_a(value, "Segment")? {
        Shape::segment(point("start")?, point("end")?)
    } else if is_a(value, "Polygon")? {
        Shape::polygon(points()?).rounded(number("radius")?)
    } else if is_a(value, "Outlines")? {
        Shape::outlines(scope.field::<Vec<Vec<Vec2>>>(value, "outlines")?).rounded(number("radius")?)
    } else if is_a(value, "Chain")? {
        let chain =
            if scope.field(value, "closed")? { Shape::closed_chain(points()?) } else { Shape::chain(points()?) };
        chain.rounded(number("radius")?)
    } else {
        return Err(wrong_type("a Circle, Rectangle, Capsule, Segment, Polygon, Outlines or Chain", value));
    })
}

impl Export for Geometry {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        match self {
            Self::Circle { center, radius, .. } => {
                let keywords = [("offset", center.export(scope)?)].into_py_dict(scope.py)?;
                class(scope.py, "Circle")?.call((radius,), Some(&keywords))
            }
            Self::Capsule { ends: [start, end], radius, .. } => Record("Capsule", (start, end, radius)).export(scope),
            Self::Segment { ends, .. } => Record("Segment", ends).export(scope),
            Self::Polygon { points, radius, .. } => Record("Polygon", (points, radius)).export(scope),
            Self::Chain { points, closed, radius, .. } => Record("Chain", (points, radius, closed)).export(scope),
            Self::Outlines { outlines, radius, .. } => Record("Outlines", (outlines, radius)).export(scope),
            other => Err(no_class(other)),
        }
    }
}

impl Import for InteractionFilter {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        require(value, "Filter")?;
        let collision: [u32; 2] = scope.field(value, "collision")?;
        let sensor: [u32; 2] = scope.field(value, "sensor")?;
        let fluid: [u32; 2] = scope.field(value, "fluid")?;
        let filter = Self::default().sensor(sensor[0], sensor[1]).fluid(fluid[0], fluid[1]);
        let is_unset = value.getattr("collision")?.is_instance(&unset_collision(scope.py)?.get_type())?;
        Ok(if is_unset { filter } else { filter.collision(collision[0], collision[1]) })
    }
}

impl Export for InteractionFilter {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        use InteractionKind::*;
        let bits = |kind| self.group_and_mask(kind);
        let collision =
            if self.has_collision_filter() { bits(Collision).export(scope)? } else { unset_collision(scope.py)? };
        class(scope.py, "Filter")?.call1((collision, bits(Sensor).export(scope)?, bits(Fluid).export(scope)?))
    }
}

/// The default of `Filter.collision`, which has a type of its own.
fn unset_collision(py: Python<'_>) -> PyResult<Object<'_>> {
    class(py, "Filter")?.getattr("collision")
}

impl Import for Fluid {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        require(value, "Fluid")?;
        Self::default().with_attributes(value, &[], scope)
    }
}
