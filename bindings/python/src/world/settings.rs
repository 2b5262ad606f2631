//! A world's settings, as keywords and as properties.

use super::World;
use crate::convert::{Object, Scope, keywords, unexpected_keyword, with};
use crate::failure::Outcome;
use crate::handles::properties;
use crate::store::Origin;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use skerry2d::{Settings, Simd, Vec2};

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

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (**given))]
    #[pyo3(text_signature = "(*, gravity=(0.0, -10.0), substeps=4, sleep=True, units_per_meter=1.0, hit_speed=1.0, \
        max_speed=1000.0, max_boost=32, max_strain=0.02, contact_hertz=30.0, contact_damping=10.0, joint_hertz=60.0, \
        joint_damping=0.5, max_push_speed=3.0, min_bounce_speed=0.05, sleep_speed=0.05, sleep_time=0.5, \
        pair_budget=(500000, 32), rollback=True, threads=None, parallel_collision=False, simd='best')")]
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

properties! { World, world, value;
    /// The acceleration of gravity, in units a second squared. A change wakes every body.
    gravity: world.gravity(), set_gravity(Vec2): world.set_gravity(value);
    /// Whether islands that have come to rest stop being simulated.
    sleep: world.allows_sleep(), set_sleep(bool): world.set_allows_sleep(value);
    /// How many world units make a metre.
    units_per_meter: world.units_per_meter();
    /// The substeps in each step.
    substeps: world.substeps(), set_substeps(u32): world.set_substeps(value);
    /// The approach speed, in metres a second, above which a collision gives a `Hit`.
    hit_speed: world.hit_speed(), set_hit_speed(f32): world.set_hit_speed(value);
    /// The speed, in metres a second, that no dynamic body keeps beyond one step.
    max_speed: world.max_speed(), set_max_speed(f32): world.set_max_speed(value);
    /// The most that an island under strain may multiply its substeps and stiffness by.
    max_boost: world.max_boost(), set_max_boost(u8): world.set_max_boost(value);
    /// The overlap, as a share of the shapes' thickness, above which contacts are stiffened.
    max_strain: world.max_strain(), set_max_strain(f32): world.set_max_strain(value);
    /// The frequency of the spring that pushes an overlap out.
    contact_hertz: world.contact_hertz(), set_contact_hertz(f32): world.set_contact_hertz(value);
    /// The damping ratio of the spring that pushes an overlap out.
    contact_damping: world.contact_damping(), set_contact_damping(f32): world.set_contact_damping(value);
    /// The frequency of the springs that stand for rigid joints and limits.
    joint_hertz: world.joint_hertz(), set_joint_hertz(f32): world.set_joint_hertz(value);
    /// The damping ratio of the springs that stand for rigid joints and limits.
    joint_damping: world.joint_damping(), set_joint_damping(f32): world.set_joint_damping(value);
    /// The highest speed at which an overlap is pushed out, in metres a second.
    max_push_speed: world.max_push_speed(), set_max_push_speed(f32): world.set_max_push_speed(value);
    /// The approach speed below which nothing bounces, in metres a second.
    min_bounce_speed: world.min_bounce_speed(), set_min_bounce_speed(f32): world.set_min_bounce_speed(value);
    /// The speed below which a body counts as quiet, in metres a second.
    sleep_speed: world.sleep_speed(), set_sleep_speed(f32): world.set_sleep_speed(value);
    /// How long an island must be quiet before it sleeps, in seconds.
    sleep_time: world.sleep_time(), set_sleep_time(f32): world.set_sleep_time(value);
    /// `(base, per_shape)`: how many pairs of shapes may overlap before a step raises `CrowdedError`.
    pair_budget: world.pair_budget(), set_pair_budget([u32; 2]): world.set_pair_budget(value[0], value[1]);
    /// Whether snapshots hold the last step's events, and `moved_bodies` stays true across a restore.
    rollback: world.is_for_rollback();
    /// Whether the threads take part in collision detection too.
    parallel_collision: world.has_parallel_collision();
}
