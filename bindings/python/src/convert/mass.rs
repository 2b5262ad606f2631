//! The named tuple `MassProperties`.

use super::{Export, Import, Object, Record, Scope, wrong_type};
use pyo3::prelude::*;
use skerry2d::{MassProperties, Vec2};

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
