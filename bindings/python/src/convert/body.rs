//! The keywords of a new body.

use super::{Export, Import, Object, Record, Scope, keywords, unexpected_keyword, with, wrong_type};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use skerry2d::{Body, BodyType, DVec2, MassProperties, Vec2};

/// The keywords that were given to `add_body`.
pub struct BodyOptions<'py>(Vec<(String, Object<'py>)>);

impl<'py> BodyOptions<'py> {
    pub fn new(given: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        keywords(given).map(Self)
    }

    /// The value of a keyword, unless it is missing or `None`.
    pub fn get(&self, wanted: &str) -> Option<&Object<'py>> {
        self.0.iter().find(|(name, value)| name == wanted && !value.is_none()).map(|(_, value)| value)
    }

    /// Takes out a keyword that is not the body's.
    pub fn take<T: Import>(&mut self, wanted: &str, scope: Scope<'_, '_>) -> PyResult<Option<T>> {
        let value = scope.optional(self.get(wanted), wanted);
        self.0.retain(|(name, _)| name != wanted);
        value
    }

    /// A body with no shapes yet, of the `usual` type unless a keyword says otherwise.
    pub fn describe(&self, usual: BodyType, scope: Scope<'_, '_>) -> PyResult<Body> {
        if self.get("mass").is_some() && self.get("mass_properties").is_some() {
            return Err(PyTypeError::new_err("give either mass or mass_properties, and not both"));
        }
        let kind = scope.optional(self.get("type"), "type")?.unwrap_or(usual);
        self.0.iter().try_fold(Body::new(kind), |body, (name, value)| set(body, name, value, scope))
    }
}

fn set(body: Body, name: &str, value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Body> {
    Ok(match name {
        "type" => body,
        "position" => body.at(scope.argument::<DVec2>(value, name)?),
        "angle" => body.angle(scope.argument::<f64>(value, name)?),
        "velocity" => body.velocity(scope.argument::<Vec2>(value, name)?),
        "angular_velocity" => body.angular_velocity(scope.argument(value, name)?),
        "linear_damping" => body.linear_damping(scope.argument(value, name)?),
        "angular_damping" => body.angular_damping(scope.argument(value, name)?),
        "gravity_scale" => body.gravity_scale(scope.argument(value, name)?),
        "mass" => with(body, scope.argument(value, name)?, Body::mass),
        "mass_properties" => with(body, scope.argument(value, name)?, Body::mass_properties),
        "fixed_rotation" => body.fixed_rotation(scope.argument(value, name)?),
        "fixed_position" => body.fixed_position(scope.argument(value, name)?),
        "bullet" => body.bullet(scope.argument(value, name)?),
        "asleep" => body.asleep(scope.argument(value, name)?),
        "can_sleep" => body.can_sleep(scope.argument(value, name)?),
        "enabled" => body.enabled(scope.argument(value, name)?),
        "boost" => with(body, scope.argument(value, name)?, Body::boost),
        "group" => with(body, scope.argument(value, name)?, Body::group),
        "compound" => with(body, scope.argument(value, name)?, Body::compound),
        "user_data" => body.user_data(scope.argument(value, name)?),
        _ => return Err(unexpected_keyword(name)),
    })
}

impl Import for MassProperties {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        if value.len().ok() != Some(3) {
            return Err(wrong_type("(mass, center, inertia)", value));
        }
        let mass = scope.argument(&value.get_item(0)?, "mass")?;
        let center: Vec2 = scope.argument(&value.get_item(1)?, "center")?;
        let inertia = scope.argument(&value.get_item(2)?, "inertia")?;
        Ok(Self::new(mass, center, inertia))
    }
}

impl Export for MassProperties {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        Record("MassProperties", (self.mass, self.center, self.inertia)).export(scope)
    }
}
