//! Writes a world as a scene, one item to a line, leaving out what is at its default.

use super::error::{Result, SceneError};
use super::numbering::Numbering;
use super::records::{BodyRecord, CompoundRecord, GroupRecord, JointRecord, SceneRecord};
use super::values::{Pair, Whole, changed};
use super::version::VERSION;
use crate::World;
use crate::settings::Rules;
use serde::Serialize;

pub fn write(world: &World, dt: f32, steps: u64) -> Result<Vec<u8>> {
    write_json(world, dt, steps).map_err(|error| SceneError::invalid(error.to_string()))
}

fn write_json(world: &World, dt: f32, steps: u64) -> serde_json::Result<Vec<u8>> {
    let numbering = Numbering::of(world);
    let groups = world
        .groups()
        .map(|(_, group)| GroupRecord { parent: numbering.group(group.parent), ignore: changed(group.ignore, false) });
    let compounds = world.compounds().map(|(_, compound)| CompoundRecord {
        parent: numbering.compound(compound.parent),
        group: numbering.group(compound.group),
    });
    let mut text = serde_json::to_vec(&settings(&world.state.rules, dt, steps))?;
    // The lists go inside the closing brace.
    text.pop();
    list(&mut text, "groups", groups)?;
    list(&mut text, "compounds", compounds)?;
    list(&mut text, "bodies", world.bodies().map(|body| BodyRecord::of(&body.description(), &numbering)))?;
    list(&mut text, "joints", world.joints().map(|joint| JointRecord::of(&joint.description(), &numbering)))?;
    text.extend(b"}\n");
    Ok(text)
}

fn settings(rules: &Rules, dt: f32, steps: u64) -> SceneRecord {
    let plain = Rules::default();
    let budget = |rules: &Rules| Pair([rules.base_pairs, rules.pairs_per_shape].map(Whole));
    SceneRecord {
        version: Some(Whole(VERSION)),
        gravity: Some(rules.gravity.into()),
        dt: Some(dt),
        steps: Some(Whole(steps)),
        substeps: changed(rules.substeps, plain.substeps).map(Whole),
        sleep: changed(rules.sleep, plain.sleep),
        units_per_meter: changed(rules.units_per_meter, plain.units_per_meter),
        hit_speed: changed(rules.hit_speed, plain.hit_speed),
        max_speed: changed(rules.max_speed, plain.max_speed),
        max_boost: changed(rules.max_boost, plain.max_boost).map(Whole),
        contact_hertz: changed(rules.contact_hertz, plain.contact_hertz),
        contact_damping: changed(rules.contact_damping, plain.contact_damping),
        joint_hertz: changed(rules.joint_hertz, plain.joint_hertz),
        joint_damping: changed(rules.joint_damping, plain.joint_damping),
        max_push_speed: changed(rules.max_push_speed, plain.max_push_speed),
        min_bounce_speed: changed(rules.min_bounce_speed, plain.min_bounce_speed),
        sleep_speed: changed(rules.sleep_speed, plain.sleep_speed),
        sleep_time: changed(rules.sleep_time, plain.sleep_time),
        max_strain: changed(rules.max_strain, plain.max_strain),
        pair_budget: changed(budget(rules), budget(&plain)),
        ..SceneRecord::default()
    }
}

fn list(text: &mut Vec<u8>, key: &str, items: impl Iterator<Item = impl Serialize>) -> serde_json::Result<()> {
    let mut items = items.peekable();
    if items.peek().is_some() {
        text.extend(format!(",\n\"{key}\":[\n").bytes());
    }
    while let Some(item) = items.next() {
        serde_json::to_writer(&mut *text, &item)?;
        text.extend(if items.peek().is_some() { b",\n" } else { b"\n]" });
    }
    Ok(())
}
