//! Casts, overlaps and explosions.

use super::World;
use crate::convert::{Export, Import, Object, Scope, require, with, wrong_type};
use crate::failure::Outcome;
use crate::nesting::call_back;
use crate::placed_shape::PlacedShape;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use skerry2d::{BodyId, DVec2, Explosion, QueryFilter, ShapeId};
use std::sync::OnceLock;

/// A Python `QueryFilter`.
#[derive(Default)]
pub struct Sight {
    /// All of it but these two.
    filter: QueryFilter<'static>,
    excluded: Vec<BodyId>,
    /// With the world whose handles it is shown.
    predicate: Option<(Py<PyAny>, Py<World>)>,
}

impl Import for Sight {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        require(value, "QueryFilter")?;
        let filter = QueryFilter::default()
            .sensors(scope.field(value, "sensors")?)
            .fluids(scope.field(value, "fluids")?)
            .one_way(scope.field(value, "one_way")?);
        let filter =
            with(filter, scope.field(value, "collision")?, |it, [group, mask]: [u32; 2]| it.collision(group, mask));
        let filter = with(filter, scope.field(value, "body_types")?, |it, types: Vec<_>| it.body_types(&types));
        let exclude = value.getattr("exclude")?;
        let is_list = exclude.try_iter().is_ok();
        let excluded = if is_list {
            scope.argument(&exclude, "exclude")?
        } else {
            Vec::from_iter(scope.argument::<Option<_>>(&exclude, "exclude")?)
        };
        let predicate = value.getattr("predicate")?;
        let predicate = match scope.world {
            _ if predicate.is_none() => None,
            _ if !predicate.is_callable() => return Err(wrong_type("a callable predicate", &predicate)),
            Some(world) => Some((predicate.unbind(), world.clone_ref(scope.py))),
            None => return Err(PyTypeError::new_err("a batch's filter cannot have a predicate")),
        };
        Ok(Self { filter, excluded, predicate })
    }
}

impl Sight {
    pub fn new(filter: Option<&Object<'_>>, scope: Scope<'_, '_>) -> PyResult<Self> {
        Ok(scope.optional(filter, "filter")?.unwrap_or_default())
    }

    /// The engine's filter, unless that would have to call Python.
    pub fn without_python(&self) -> Option<QueryFilter<'_>> {
        self.predicate.is_none().then_some(self.filter.excluding_all(&self.excluded))
    }

    /// Makes a change that asks this filter. Its predicate may read the world meanwhile, and if that raises, nothing is changed.
    pub fn change<T: Send>(
        &self,
        py: Python<'_>,
        world: &World,
        change: impl FnOnce(&mut skerry2d::World) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        if self.predicate.is_some() { world.on_loan(py, |world, _| change(world)) } else { world.write(change) }
    }

    /// Runs a query with the engine's filter. The first exception of the predicate takes the place of its answer.
    pub fn look<T>(&self, query: impl FnOnce(QueryFilter<'_>) -> skerry2d::Result<T>) -> Outcome<T> {
        let filter = self.filter.excluding_all(&self.excluded);
        let Some((predicate, world)) = &self.predicate else { return Ok(query(filter)?) };
        let raised = OnceLock::new();
        let ask = |py: Python<'_>, shape: ShapeId| {
            let verdict = shape
                .export(Scope::of(world.bind(py)))
                .and_then(|shape| call_back(predicate.bind(py), &shape, "a predicate"));
            verdict.and_then(|verdict| verdict.is_truthy()).map_err(|error| raised.set(error)).unwrap_or(false)
        };
        let accepts =
            |shape, _: BodyId| raised.get().is_none() && Python::try_attach(|py| ask(py, shape)) == Some(true);
        let answer = query(filter.predicate(&accepts));
        raised.into_inner().map_or(Ok(answer?), |error| Err(error.into()))
    }
}

impl World {
    fn query<'py, T: Export>(
        this: &Bound<'py, Self>,
        filter: Option<&Object<'_>>,
        query: impl FnOnce(&skerry2d::World, QueryFilter<'_>) -> skerry2d::Result<T>,
    ) -> Outcome<Object<'py>> {
        let scope = Scope::of(this);
        let sight = Sight::new(filter, scope)?;
        scope.give(this.get().read(|world| sight.look(|filter| query(world, filter)))?)
    }
}

fn point(value: &Object<'_>, name: &str) -> PyResult<DVec2> {
    Scope::anywhere(value.py()).argument(value, name)
}

#[pymethods]
impl World {
    /// The `CastHit` on the first shape that the ray from `origin` to `origin + translation` enters, or None.
    ///
    /// A ray that starts inside a shape does not hit it on the way out.
    #[pyo3(signature = (origin, translation, filter=None))]
    fn cast_ray<'py>(
        this: &Bound<'py, Self>,
        origin: &Object<'_>,
        translation: &Object<'_>,
        filter: Option<&Object<'_>>,
    ) -> Outcome<Object<'py>> {
        let origin = point(origin, "origin")?;
        let translation = point(translation, "translation")?;
        Self::query(this, filter, |world, filter| world.cast_ray(origin, translation, filter))
    }

    /// Whether `cast_ray` would hit anything. It is faster.
    #[pyo3(signature = (origin, translation, filter=None))]
    fn cast_ray_any<'py>(
        this: &Bound<'py, Self>,
        origin: &Object<'_>,
        translation: &Object<'_>,
        filter: Option<&Object<'_>>,
    ) -> Outcome<Object<'py>> {
        let origin = point(origin, "origin")?;
        let translation = point(translation, "translation")?;
        Self::query(this, filter, |world, filter| world.cast_ray_any(origin, translation, filter))
    }

    /// As `cast_ray`, but lists the first hit on every shape, nearest first.
    #[pyo3(signature = (origin, translation, filter=None))]
    fn cast_ray_all<'py>(
        this: &Bound<'py, Self>,
        origin: &Object<'_>,
        translation: &Object<'_>,
        filter: Option<&Object<'_>>,
    ) -> Outcome<Object<'py>> {
        let origin = point(origin, "origin")?;
        let translation = point(translation, "translation")?;
        Self::query(this, filter, |world, filter| world.cast_ray_all(origin, translation, filter))
    }

    /// The `CastHit` on the first shape that a `PlacedShape` meets as it moves by `translation`, or None.
    ///
    /// A shape that it overlaps from the start is hit at fraction 0. With a `skin` it stops that far short.
    #[pyo3(signature = (shape, translation, filter=None, *, skin=0.0))]
    fn cast_shape<'py>(
        this: &Bound<'py, Self>,
        shape: &PlacedShape,
        translation: &Object<'_>,
        filter: Option<&Object<'_>>,
        skin: f32,
    ) -> Outcome<Object<'py>> {
        let translation = point(translation, "translation")?;
        Self::query(this, filter, |world, filter| world.cast_shape_with_skin(&shape.placed, translation, skin, filter))
    }

    /// As `cast_shape`, but lists the first hit on every shape, nearest first.
    #[pyo3(signature = (shape, translation, filter=None))]
    fn cast_shape_all<'py>(
        this: &Bound<'py, Self>,
        shape: &PlacedShape,
        translation: &Object<'_>,
        filter: Option<&Object<'_>>,
    ) -> Outcome<Object<'py>> {
        let translation = point(translation, "translation")?;
        Self::query(this, filter, |world, filter| world.cast_shape_all(&shape.placed, translation, filter))
    }

    /// The shapes that a point is in or on. A chain has no inside.
    #[pyo3(signature = (point, filter=None))]
    fn overlap_point<'py>(
        this: &Bound<'py, Self>,
        point: &Object<'_>,
        filter: Option<&Object<'_>>,
    ) -> Outcome<Object<'py>> {
        let point = self::point(point, "point")?;
        Self::query(this, filter, |world, filter| world.overlap_point(point, filter))
    }

    /// The shapes that overlap or touch the axis-aligned box from `min` to `max`.
    #[pyo3(signature = (min, max, filter=None))]
    fn overlap_box<'py>(
        this: &Bound<'py, Self>,
        min: &Object<'_>,
        max: &Object<'_>,
        filter: Option<&Object<'_>>,
    ) -> Outcome<Object<'py>> {
        let min = point(min, "min")?;
        let max = point(max, "max")?;
        Self::query(this, filter, |world, filter| world.overlap_box(min, max, filter))
    }

    /// The shapes that overlap or touch a `PlacedShape`.
    #[pyo3(signature = (shape, filter=None))]
    fn overlap_shape<'py>(
        this: &Bound<'py, Self>,
        shape: &PlacedShape,
        filter: Option<&Object<'_>>,
    ) -> Outcome<Object<'py>> {
        Self::query(this, filter, |world, filter| Ok(world.overlap_shape(&shape.placed, filter)))
    }

    /// A `ShapeContact` for each place where a `PlacedShape` overlaps the world's shapes, or is within `margin` of them.
    #[pyo3(signature = (shape, filter=None, *, margin=0.0))]
    fn shape_contacts<'py>(
        this: &Bound<'py, Self>,
        shape: &PlacedShape,
        filter: Option<&Object<'_>>,
        margin: f32,
    ) -> Outcome<Object<'py>> {
        Self::query(this, filter, |world, filter| world.shape_contacts(&shape.placed, margin, filter))
    }

    /// The `NearestPoint` to `point` on any shape, or None if there is none within `max_distance`.
    #[pyo3(signature = (point, filter=None, *, max_distance=None))]
    fn nearest_point<'py>(
        this: &Bound<'py, Self>,
        point: &Object<'_>,
        filter: Option<&Object<'_>>,
        max_distance: Option<f64>,
    ) -> Outcome<Object<'py>> {
        let point = self::point(point, "point")?;
        Self::query(this, filter, |world, filter| {
            world.nearest_point(point, max_distance.unwrap_or(f64::INFINITY), filter)
        })
    }

    /// Throws the dynamic bodies within `radius` of `center`, and lists them.
    ///
    /// Each gets `impulse` for each unit of the width that it shows to the centre. A negative one pulls. Over the
    /// distance `falloff` beyond the radius, it falls evenly to nothing.
    #[pyo3(signature = (center, radius, impulse, filter=None, *, falloff=0.0))]
    fn explode<'py>(
        this: &Bound<'py, Self>,
        center: &Object<'_>,
        radius: f32,
        impulse: f32,
        filter: Option<&Object<'_>>,
        falloff: f32,
    ) -> Outcome<Object<'py>> {
        let scope = Scope::of(this);
        let explosion = Explosion::new(point(center, "center")?, radius, impulse).falloff(falloff);
        let sight = Sight::new(filter, scope)?;
        let explode = |world: &mut skerry2d::World| sight.look(|filter| world.explode(explosion, filter));
        scope.give(sight.change(scope.py, this.get(), explode)?)
    }
}
