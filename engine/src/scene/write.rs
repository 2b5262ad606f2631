//! Writes a world as a scene, one item to a line, leaving out what is at its default.

use super::error::{Result, SceneError};
use super::fields::SettingsKeys;
use super::keys::{changed, written};
use super::numbering::Numbering;
use super::records::{BodyRecord, CompoundRecord, GroupRecord, JointRecord, SceneRecord};
use super::script::Names;
use super::values::Whole;
use super::version::VERSION;
use crate::{Settings, World};
use serde::Serialize;

pub fn write(world: &World, names: &Names, dt: f32, steps: u64) -> Result<Vec<u8>> {
    write_json(world, names, dt, steps).map_err(|error| SceneError::invalid(error.to_string()))
}

fn write_json(world: &World, names: &Names, dt: f32, steps: u64) -> serde_json::Result<Vec<u8>> {
    let numbering = Numbering::of(world);
    let groups = world.groups().map(|(_, group)| GroupRecord {
        parent: written(group.parent, &numbering),
        ignore: changed(group.ignore, false),
    });
    let compounds = world.compounds().map(|(_, compound)| CompoundRecord {
        parent: written(compound.parent, &numbering),
        group: written(compound.group, &numbering),
    });
    let bodies = world.bodies().map(|body| BodyRecord {
        name: names.as_ref().and_then(|names| names.get(&body.id())).cloned(),
        ..BodyRecord::of(world, body, dt, &numbering)
    });
    let mut options = SettingsKeys::of(&Settings { rules: world.state.rules, ..Settings::default() }, &numbering);
    // Whoever reads the file needs to know which way is down.
    options.gravity = Some(world.gravity().into());
    let (version, steps) = (Some(Whole(VERSION)), Some(Whole(steps)));
    let mut text =
        serde_json::to_vec(&SceneRecord { version, dt: Some(dt), steps, options, ..SceneRecord::default() })?;
    // The lists go inside the closing brace.
    text.pop();
    list(&mut text, "groups", groups)?;
    list(&mut text, "compounds", compounds)?;
    list(&mut text, "bodies", bodies)?;
    list(&mut text, "joints", world.joints().map(|joint| JointRecord::of(&joint.description(), &numbering)))?;
    text.extend(b"}\n");
    Ok(text)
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
