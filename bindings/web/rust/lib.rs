//! The engine's public API as WebAssembly exports, for the TypeScript in `src` to call.
//!
//! A call takes its arguments as one list of numbers, the *request*, and gives its result as another, the *reply*.
//! TypeScript checks the types and lays the request out, and the engine checks the values. So no JavaScript object
//! is ever held or read here, no user's code runs in the middle of a call but through [`host`], and nothing but a
//! [`Simulation`] lives in the module's memory between calls.

#[macro_use]
mod calls;
mod descriptions;
mod failure;
mod fields;
mod filter;
mod host;
mod memory;
mod names;
mod reply;
mod reports;
mod request;

use failure::Failure;
use skerry2d::scene::{Scene, Script};
use skerry2d::{Settings, Snapshot, World};
use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// What JavaScript holds. A query only borrows it, so its predicate may read the world too.
#[wasm_bindgen]
pub struct Simulation(RefCell<Contents>);

/// A world with all that is freed with it.
struct Contents {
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
        Self(RefCell::new(Contents { world, scene, slots: BTreeMap::new() }))
    }

    fn read(&self) -> Result<Ref<'_, Contents>, Failure> {
        self.0.try_borrow().map_err(|_| Failure::new("busy", "a world cannot be called from inside its own hook"))
    }

    fn edit(&self) -> Result<RefMut<'_, Contents>, Failure> {
        let busy = |_| Failure::new("busy", "a world cannot be changed from inside its own hook or predicate");
        self.0.try_borrow_mut().map_err(busy)
    }
}

#[wasm_bindgen]
pub fn new_world(#[wasm_bindgen(unchecked_param_type = "number[]")] request: &[f64]) -> Result<Simulation, Failure> {
    let request = &mut request::Request::new(request);
    let settings = request.with(Settings::default(), Settings::rollback);
    Ok(Simulation::of(World::new(fields::settings_options(request, settings))?, None))
}

#[wasm_bindgen]
pub fn world_from_scene(bytes: &[u8], is_for_rollback: bool) -> Result<Simulation, Failure> {
    memory::require_for_file(bytes.len())?;
    let scene = Scene::from_bytes(bytes)?;
    let (world, script) = scene.build(Settings::default().rollback(is_for_rollback))?;
    let playbook = Playbook { script, dt: scene.dt(), steps: scene.steps() };
    Ok(Simulation::of(world, Some(Rc::new(playbook))))
}

#[wasm_bindgen]
pub fn copy_world(original: &Simulation) -> Result<Simulation, Failure> {
    let original = original.read()?;
    memory::require(original.world.memory_estimate())?;
    Ok(Simulation::of(original.world.clone(), original.scene.clone()))
}

#[wasm_bindgen]
pub fn simulation_version() -> u32 {
    skerry2d::SIMULATION_VERSION
}
