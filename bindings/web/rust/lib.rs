//! The engine's public API as WebAssembly exports, for the TypeScript in `src` to call.
//!
//! A call takes its arguments as one list of numbers, the *request*, and gives its result as another, the *reply*.
//! TypeScript checks the types and lays the request out, and the engine checks the values. So no JavaScript object
//! is ever held or read here, no user's code runs in the middle of a call but through [`host`], and nothing but a
//! [`Simulation`] lives in the module's memory between calls.

mod calls;
mod descriptions;
mod failure;
mod host;
mod memory;
mod names;
mod reply;
mod reports;
mod request;

use failure::Failure;
use skerry2d::scene::{Scene, Script};
use skerry2d::{Settings, Snapshot, World};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// A world with all that is freed with it.
#[wasm_bindgen]
pub struct Simulation {
    world: World,
    /// Set if the world was built from a scene file.
    scene: Option<Rc<Playbook>>,
    /// States that were saved for rollback, by the user's number.
    slots: BTreeMap<u32, Snapshot>,
}

/// What a scene file says besides the world that it starts with.
struct Playbook {
    script: Script,
    dt: f32,
    steps: u64,
}

impl Simulation {
    fn of(world: World, scene: Option<Rc<Playbook>>) -> Self {
        Self { world, scene, slots: BTreeMap::new() }
    }
}

#[wasm_bindgen]
pub fn new_world(#[wasm_bindgen(unchecked_param_type = "number[]")] request: &[f64]) -> Result<Simulation, Failure> {
    let mut request = request::Request::new(request);
    let changes: calls::settings::Changes = request.read();
    let units_per_meter = request.read::<Option<f32>>().unwrap_or(1.0);
    let is_for_rollback = request.read::<Option<bool>>().unwrap_or(true);
    let settings = Settings::default().units_per_meter(units_per_meter).rollback(is_for_rollback);
    Ok(Simulation::of(World::new(changes.made_to(settings))?, None))
}

#[wasm_bindgen]
pub fn world_from_scene(text: &str, is_for_rollback: bool) -> Result<Simulation, Failure> {
    memory::require_for_file(text.len())?;
    let scene = Scene::from_text(text)?;
    let (world, script) = scene.build(Settings::default().rollback(is_for_rollback))?;
    let playbook = Playbook { script, dt: scene.dt(), steps: scene.steps() };
    Ok(Simulation::of(world, Some(Rc::new(playbook))))
}

#[wasm_bindgen]
pub fn copy_world(original: &Simulation) -> Result<Simulation, Failure> {
    memory::require(original.world.memory_estimate())?;
    Ok(Simulation::of(original.world.clone(), original.scene.clone()))
}

#[wasm_bindgen]
pub fn simulation_version() -> u32 {
    skerry2d::SIMULATION_VERSION
}
