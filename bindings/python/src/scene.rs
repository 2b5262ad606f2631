//! The class `Scene`.

use crate::convert::Object;
use crate::failure::Outcome;
use crate::store::Origin;
use crate::world::{Machine, World};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use skerry2d::Settings;
use skerry2d::scene::Script;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The description of a world as JSON, with names for its bodies and edits to make as it runs.
///
/// `Scene(text)` reads the text of a scene file. One that is not a scene raises `SceneError`.
#[pyclass(frozen, module = "skerry2d")]
pub struct Scene {
    scene: skerry2d::scene::Scene,
    /// Every world of one scene has the same ids, so they share the script.
    script: OnceLock<Script>,
}

#[pymethods]
impl Scene {
    #[new]
    fn new(text: &str) -> Outcome<Self> {
        Ok(skerry2d::scene::Scene::from_bytes(text.as_bytes())?.into())
    }

    /// Reads a scene file. One that cannot be read raises `OSError`.
    #[staticmethod]
    pub fn load(py: Python<'_>, path: PathBuf) -> Outcome<Self> {
        Ok(py.detach(|| skerry2d::scene::Scene::load(path))?.into())
    }

    /// Describes a world as it is now, to be run for `steps` steps of `dt` seconds. Its bodies keep their names.
    ///
    /// A scene has no contact forces, so a world goes on exactly the same only from a snapshot.
    #[staticmethod]
    fn from_world(world: &World, dt: f32, steps: u64) -> Outcome<Self> {
        let origin = world.origin()?;
        let script = origin.scene().map(Self::script).transpose()?;
        world.read(|world| Ok(skerry2d::scene::Scene::from_world_and_script(world, script, dt, steps)?.into()))
    }

    /// Makes the world, as `World.from_scene` does.
    #[pyo3(signature = (**machine))]
    #[pyo3(text_signature = "($self, *, rollback=True, threads=None, parallel_collision=False, simd='best')")]
    pub fn build(this: &Bound<'_, Self>, machine: Option<&Bound<'_, PyDict>>) -> Outcome<World> {
        let machine = Machine::from_keywords(this.py(), machine)?;
        let own = this.get();
        let (world, script) = this.py().detach(|| own.scene.build(machine.apply_to(Settings::default())))?;
        own.script.get_or_init(|| script);
        Ok(World::alone(world, Origin { scene: Some(Arc::new(this.clone().unbind())), machine }))
    }

    /// The time step, in seconds.
    #[getter]
    fn dt(&self) -> f32 {
        self.scene.dt()
    }

    /// The number of steps that the scene asks to be run for.
    #[getter]
    fn steps(&self) -> u64 {
        self.scene.steps()
    }

    /// The scene as plain JSON, without any comments that it was read with.
    fn to_json(&self) -> &str {
        self.scene.as_json()
    }

    /// Writes the scene file. If that fails, a file that was already there is unchanged.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Outcome<()> {
        Ok(py.detach(|| self.scene.save(path))?)
    }

    fn __repr__(&self) -> String {
        format!("<Scene: {} steps of {} s>", self.steps(), self.dt())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Object<'py>, (&str,)) {
        (py.get_type::<Self>().into_any(), (self.to_json(),))
    }
}

impl Scene {
    /// The names and actions. A scene that came out of a pickle has to build a world to get them.
    pub fn script(&self) -> Outcome<&Script> {
        if let Some(script) = self.script.get() {
            return Ok(script);
        }
        let (_, script) = self.scene.build(Settings::default())?;
        Ok(self.script.get_or_init(|| script))
    }
}

impl From<skerry2d::scene::Scene> for Scene {
    fn from(scene: skerry2d::scene::Scene) -> Self {
        Self { scene, script: OnceLock::new() }
    }
}
