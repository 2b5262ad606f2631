//! Making a world from keywords.

use super::World;
use crate::convert::{Object, Scope, keywords, unexpected_keyword, with};
use crate::failure::Outcome;
use crate::store::Origin;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use skerry2d::{Settings, Simd, Vec2};

/// The settings that say how a world is stepped. No result depends on them, so no snapshot or scene holds them.
#[derive(Clone, Copy, Default)]
pub struct Machine {
    threads: Option<usize>,
    simd: Simd,
}

impl Machine {
    pub fn from_keywords(py: Python<'_>, given: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let mut machine = Self::default();
        for (name, value) in keywords(given)? {
            machine.set(&name, &value, Scope::anywhere(py))?;
        }
        Ok(machine)
    }

    pub fn to_keywords(self, py: Python<'_>) -> Outcome<Bound<'_, PyDict>> {
        let keywords = PyDict::new(py);
        keywords.set_item("threads", self.threads)?;
        keywords.set_item("simd", Scope::anywhere(py).give(self.simd)?)?;
        Ok(keywords)
    }

    pub fn apply_to(self, settings: Settings) -> Settings {
        with(settings.simd(self.simd), self.threads, Settings::threads)
    }

    fn set(&mut self, name: &str, value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<()> {
        match name {
            "threads" => self.threads = scope.argument(value, name)?,
            "simd" => self.simd = scope.argument(value, name)?,
            _ => return Err(unexpected_keyword(name)),
        }
        Ok(())
    }
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (**given))]
    #[pyo3(text_signature = "(*, gravity=(0.0, -10.0), substeps=4, sleep=True, units_per_meter=1.0, hit_speed=1.0, \
        max_speed=1000.0, max_boost=32, max_strain=0.02, contact_hertz=30.0, contact_damping=10.0, joint_hertz=60.0, \
        joint_damping=0.5, max_push_speed=3.0, min_bounce_speed=1.0, sleep_speed=0.05, sleep_time=0.5, \
        pair_budget=(500000, 32), threads=None, simd='best')")]
    fn new(py: Python<'_>, given: Option<&Bound<'_, PyDict>>) -> Outcome<Self> {
        let scope = Scope::anywhere(py);
        let mut settings = Settings::default();
        let mut machine = Machine::default();
        for (name, value) in &keywords(given)? {
            settings = match name.as_str() {
                "gravity" => settings.gravity(scope.argument::<Vec2>(value, name)?),
                "substeps" => settings.substeps(scope.argument(value, name)?),
                "sleep" => settings.sleep(scope.argument(value, name)?),
                "units_per_meter" => settings.units_per_meter(scope.argument(value, name)?),
                "hit_speed" => settings.hit_speed(scope.argument(value, name)?),
                "max_speed" => settings.max_speed(scope.argument(value, name)?),
                "max_boost" => settings.max_boost(scope.argument(value, name)?),
                "max_strain" => settings.max_strain(scope.argument(value, name)?),
                "contact_hertz" => settings.contact_hertz(scope.argument(value, name)?),
                "contact_damping" => settings.contact_damping(scope.argument(value, name)?),
                "joint_hertz" => settings.joint_hertz(scope.argument(value, name)?),
                "joint_damping" => settings.joint_damping(scope.argument(value, name)?),
                "max_push_speed" => settings.max_push_speed(scope.argument(value, name)?),
                "min_bounce_speed" => settings.min_bounce_speed(scope.argument(value, name)?),
                "sleep_speed" => settings.sleep_speed(scope.argument(value, name)?),
                "sleep_time" => settings.sleep_time(scope.argument(value, name)?),
                "pair_budget" => {
                    let [base, per_shape] = scope.argument(value, name)?;
                    settings.pair_budget(base, per_shape)
                }
                _ => machine.set(name, value, scope).map(|()| settings)?,
            };
        }
        Ok(Self::alone(skerry2d::World::new(machine.apply_to(settings))?, Origin { scene: None, machine }))
    }
}
