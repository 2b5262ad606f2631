//! A world as outlines, which `skerry2d.drawing` turns into pictures.

use super::World;
use crate::convert::{Export, Object, Record, Scope, with};
use crate::failure::Outcome;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use skerry2d::DVec2;
use skerry2d::draw::{DrawOptions, Figure, Item, Subject};

#[pymethods]
impl World {
    /// The world as a list of `Outline`s for any renderer, from back to front.
    ///
    /// Args:
    ///     pixel: The size of a pixel in world units. Curves are right to a tenth of it.
    ///     view: `(min, max)`. Only what touches this box is listed.
    ///     coloring: What tells dynamic bodies apart: "island", which is the default, "sleep" or "body_type".
    ///     joints: Whether joints are listed.
    ///     contacts: Whether contact points are listed.
    #[pyo3(signature = (pixel, *, view=None, coloring=None, joints=true, contacts=false))]
    fn outlines<'py>(
        this: &Bound<'py, Self>,
        pixel: f64,
        view: Option<&Object<'_>>,
        coloring: Option<&Object<'_>>,
        joints: bool,
        contacts: bool,
    ) -> Outcome<Object<'py>> {
        let scope = Scope::of(this);
        let options = DrawOptions::default().joints(joints).contacts(contacts);
        let options = with(options, scope.optional(view, "view")?, |it, [min, max]: [DVec2; 2]| it.view(min, max));
        let options = with(options, scope.optional(coloring, "coloring")?, DrawOptions::coloring);
        Self::ask(this, |world| {
            let mut outlines = Vec::new();
            world.draw(&options, |item| outlines.push(outline(item, pixel)))?;
            Ok(outlines)
        })
    }

    /// The world as the text of an SVG picture. It takes the keywords of `skerry2d.drawing.to_svg`.
    #[pyo3(signature = (**options))]
    fn to_svg<'py>(this: &Bound<'py, Self>, options: Option<&Bound<'py, PyDict>>) -> PyResult<Object<'py>> {
        this.py().import("skerry2d.drawing")?.call_method("to_svg", (this,), options)
    }

    /// Draws the world onto matplotlib axes, and gives them back. It takes the keywords of `skerry2d.drawing.plot`.
    #[pyo3(signature = (ax=None, **options))]
    fn plot<'py>(
        this: &Bound<'py, Self>,
        ax: Option<&Object<'py>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        this.py().import("skerry2d.drawing")?.call_method("plot", (this, ax), options)
    }

    /// Draws the world onto a pygame surface, and gives its `Screen`. It takes the keywords of `skerry2d.drawing.blit`.
    #[pyo3(signature = (surface, **options))]
    fn blit<'py>(
        this: &Bound<'py, Self>,
        surface: &Object<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        this.py().import("skerry2d.drawing")?.call_method("blit", (this, surface), options)
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Self::to_svg(this, None)
    }
}

fn outline(item: Item<'_>, pixel: f64) -> impl Export + use<> {
    let mut strips = Vec::new();
    item.figure.outlines(pixel, |points| strips.push(Strip(points.to_vec())));
    let is_filled = match item.figure {
        Figure::Circle { center, radius, axis, .. } => {
            strips.push(Strip(vec![center, center + (radius * axis).as_dvec2()]));
            true
        }
        Figure::Polygon { .. } | Figure::Outlines { .. } => true,
        Figure::Line { radius, .. } => radius > 0.0,
        _ => false,
    };
    Record("Outline", (strips, is_filled, <(_, _, _, _)>::from(item.class.color()), item.subject))
}

struct Strip(Vec<DVec2>);

impl Export for Strip {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        let numbers = PyArray1::from_iter(scope.py, self.0.iter().flat_map(DVec2::to_array));
        Ok(numbers.reshape([self.0.len(), 2])?.into_any())
    }
}

impl Export for Subject {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        match self {
            Self::Shape(shape) => shape.export(scope),
            Self::Joint(joint) => joint.export(scope),
            _ => Ok(scope.py.None().into_bound(scope.py)),
        }
    }
}
