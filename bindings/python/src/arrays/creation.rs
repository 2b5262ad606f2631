//! Adding many bodies at once.

use super::writes::narrow;
use super::{Array, Worlds, length};
use crate::convert::{Keywords, Object, Scope, is_a, keywords, ungrouped_shape, with};
use crate::failure::{InvalidValueError, Outcome};
use crate::nesting::nested;
use crate::world::World;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use skerry2d::{Body, Settings, Shape};

#[pymethods]
impl World {
    /// Adds a body at each of `positions`, of shape `(n, 2)`, and gives their ids as an array of uint64.
    ///
    /// `shapes` is one description for all, or one for each. `angles` and `angular_velocities` have shape `(n,)`, and
    /// `velocities` has `(n, 2)`. The other keywords are those of `add_body`, and hold for all the bodies.
    #[pyo3(signature = (shapes, positions, *, angles=None, velocities=None, angular_velocities=None, **options))]
    fn add_bodies<'py>(
        this: &Bound<'py, Self>,
        shapes: &Object<'py>,
        positions: &Object<'py>,
        angles: Option<&Object<'_>>,
        velocities: Option<&Object<'_>>,
        angular_velocities: Option<&Object<'_>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> Array<'py> {
        let worlds = Worlds::one(this);
        let count = length(this.py(), &[("positions", positions)])?;
        let column = |value: Option<&Object<'_>>, name, item: &[usize]| {
            value.map(|value| worlds.floats(value, name, count, item)).transpose()
        };
        let positions = worlds.floats(positions, "positions", count, &[2])?;
        let angles = column(angles, "angles", &[])?;
        let velocities = column(velocities, "velocities", &[2])?;
        let spins = column(angular_velocities, "angular_velocities", &[])?;
        let options = keywords(options)?;
        if options.iter().any(|(name, _)| name == "position") {
            return Err(PyTypeError::new_err("add_bodies takes positions, and no position").into());
        }
        let template = skerry2d::Body::dynamic().with_keywords(&options, worlds.scope)?;
        let shapes = nested(|| shapes_for(shapes, count, worlds.scope))?;

        // The numbers and the shapes are good, and the rest is shared. So if the first body is taken, all are.
        let ids = this.get().write(|world| {
            let add = |(k, shape): (usize, &Shape)| {
                let body = template.clone().shape(shape.clone()).at([positions[2 * k], positions[2 * k + 1]]);
                let body = with(body, angles.as_ref().map(|all| all[k]), Body::angle);
                let body =
                    with(body, velocities.as_ref().map(|all| narrow(all[2 * k], all[2 * k + 1])), Body::velocity);
                let body = with(body, spins.as_ref().map(|all| all[k] as f32), Body::angular_velocity);
                Ok(world.add_body(body)?.to_bits())
            };
            (0..count).zip(shapes.iter().cycle()).map(add).collect()
        })?;
        Ok(worlds.array(ids, count, &[])?)
    }
}

/// One shape for all, or else `count` shapes that the world is known to accept.
fn shapes_for(shapes: &Object<'_>, count: usize, scope: Scope<'_, '_>) -> Outcome<Vec<Shape>> {
    if is_a(shapes, "ShapeDef")? {
        return Ok(vec![scope.argument(shapes, "shapes")?]);
    }
    let items = scope.py.get_type::<PyTuple>().call1((shapes,))?;
    let all: Vec<Shape> = scope.argument(&items, "shapes")?;
    if all.len() != count {
        let message = format!("shapes must be one description or a list of {count}, but is a list of {}", all.len());
        return Err(InvalidValueError::new_err(message).into());
    }
    // The engine checks a shape only as it adds it, so each is tried in a world of no consequence.
    let mut trial = skerry2d::World::new(Settings::default())?;
    for (index, item) in items.try_iter()?.enumerate() {
        let item = item?;
        let refused = |error| InvalidValueError::new_err(format!("shapes[{index}]: {error}"));
        let body =
            trial.add_body(Body::fixed().enabled(false).shape(ungrouped_shape(&item, scope)?)).map_err(refused)?;
        trial.remove_body(body)?;
        if let (Some(group), Some(world)) = (scope.field(&item, "group")?, scope.world) {
            world.get().read(|world| Ok(world.group(group)?))?;
        }
    }
    Ok(all)
}
