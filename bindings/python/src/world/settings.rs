//! A new world, and the settings that no table of fields declares.

use super::World;
use crate::convert::{Keywords, Object, Scope, keywords, unexpected_keyword, with};
use crate::failure::Outcome;
use crate::handles::properties;
use crate::store::Origin;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use skerry2d::{Settings, Simd};

/// The settings that say how a world is stepped. No result depends on them, so no snapshot or scene holds them.
#[derive(Clone, Copy)]
pub struct Machine {
    threads: Option<usize>,
    simd: Simd,
    rollback: bool,
    parallel_collision: bool,
}

impl Default for Machine {
    fn default() -> Self {
        Self { threads: None, simd: Simd::default(), rollback: true, parallel_collision: false }
    }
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
        keywords.set_item("rollback", self.rollback)?;
        keywords.set_item("parallel_collision", self.parallel_collision)?;
        Ok(keywords)
    }

    pub fn apply_to(self, settings: Settings) -> Settings {
        let settings = settings.simd(self.simd).rollback(self.rollback).parallel_collision(self.parallel_collision);
        with(settings, self.threads, Settings::threads)
    }

    /// The same on one thread, for a world of a batch, which has the batch's threads.
    pub fn in_batch(self) -> Self {
        Self { threads: self.threads.map(|_| 1), ..self }
    }

    fn set(&mut self, name: &str, value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<()> {
        match name {
            "threads" => self.threads = scope.argument(value, name)?,
            "rollback" => self.rollback = scope.argument(value, name)?,
            "parallel_collision" => self.parallel_collision = scope.argument(value, name)?,
            "simd" => self.simd = scope.argument(value, name)?,
            _ => return Err(unexpected_keyword(name)),
        }
        Ok(())
    }
}

impl World {
    pub fn from_keywords(py: Python<'_>, given: Option<&Bound<'_, PyDict>>) -> Outcome<Self> {
        let scope = Scope::anywhere(py);
        let mut given = keywords(given)?;
        let settings = Settings::default().with_keywords(&Settings::take_keywords(&mut given), scope)?;
        let mut machine = Machine::default();
        given.iter().try_for_each(|(name, value)| machine.set(name, value, scope))?;
        Ok(Self::alone(skerry2d::World::new(machine.apply_to(settings))?, Origin { scene: None, machine }))
    }
}

properties! { World, world, value;
    /// Whether snapshots hold the last step's events, and `moved_bodies` stays true across a restore.
    rollback: world.is_for_rollback();
    /// Whether the threads take part in collision detection too.
    parallel_collision: world.has_parallel_collision();
}
