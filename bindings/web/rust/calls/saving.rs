//! Snapshots and scene files.

use crate::reply::reply;
use crate::{Failure, Simulation, memory};
use skerry2d::Snapshot;
use skerry2d::scene::Scene;
use wasm_bindgen::prelude::*;

reads! {
    simulation, world, request;
    scene() => simulation.scene.as_ref().map(|scene| (scene.dt, scene.steps));
}

edits! {
    simulation, world, request;
    save(slot: u32) => world.snapshot_into(simulation.slots.entry(slot).or_default());
    forget(slot: u32) => simulation.slots.remove(&slot).is_some();
    load(slot: u32) => {
        let empty = || Failure::new("invalid-value", format_args!("nothing is saved in slot {slot}"));
        world.restore(simulation.slots.get(&slot).ok_or_else(empty)?)
    };
}

#[wasm_bindgen]
pub fn snapshot(simulation: &Simulation) -> Result<Vec<u8>, Failure> {
    let simulation = simulation.read()?;
    memory::require(simulation.world.memory_estimate())?;
    Ok(simulation.world.snapshot().to_bytes())
}

#[wasm_bindgen]
pub fn restore(simulation: &Simulation, bytes: &[u8]) -> Result<(), Failure> {
    memory::require_for_file(bytes.len())?;
    simulation.edit()?.world.restore(&Snapshot::from_bytes(bytes)?);
    Ok(())
}

#[wasm_bindgen]
pub fn diff_snapshots(first: &[u8], second: &[u8]) -> Result<Vec<f64>, Failure> {
    memory::require_for_file(first.len() + second.len())?;
    Ok(reply(Snapshot::from_bytes(first)?.diff(&Snapshot::from_bytes(second)?)))
}

#[wasm_bindgen]
pub fn to_scene(simulation: &Simulation, dt: f32, steps: f64) -> Result<String, Failure> {
    let simulation = simulation.read()?;
    memory::require(simulation.world.memory_estimate())?;
    Ok(Scene::from_world(&simulation.world, dt, steps as u64)?.as_json().to_owned())
}
