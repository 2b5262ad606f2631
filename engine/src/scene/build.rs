//! Makes a world from a scene.

use super::error::{Result, SceneError};
use super::numbering::Ids;
use super::read::Parsed;
use super::records::BodyRecord;
use super::script::Script;
use crate::{Body, BodyId, Compound, Error, InteractionGroup, Settings, World};
use std::path::PathBuf;

/// `file` is where the scene came from, for the script's errors.
pub fn build(scene: &Parsed, settings: Settings, file: Option<PathBuf>) -> Result<(World, Script)> {
    let mut world = World::new(Settings { rules: scene.rules, ..settings }).map_err(SceneError::refused)?;
    let mut ids = add_trees(scene, &mut world)?;
    for index in 0..scene.bodies.len() {
        let id = add_body(scene, &scene.body_record(index)?, &ids, &mut world);
        ids.bodies.push(id.map_err(|error| error.within_item("bodies", index))?);
    }
    for index in 0..scene.joints.len() {
        let joint = scene.joint_record(index)?.to_joint(&scene.keys, &ids)?;
        world.add_joint(joint).map_err(refused("joints", index))?;
    }
    let script = Script::new(ids.bodies, scene, file);
    world.names = script.names();
    Ok((world, script))
}

fn add_body(scene: &Parsed, record: &BodyRecord, ids: &Ids, world: &mut World) -> Result<BodyId> {
    let body = record.to_body(ids, scene.version)?;
    let added = match record.to_character(ids)? {
        Some(character) => world.add_character(body, character),
        None => world.add_body(body),
    };
    let id = added.or_else(|error| Err(blame(error, record.to_body(ids, scene.version)?, world)))?;
    if let Some(pose) = &record.target_pose {
        let aimed = world.body_mut(id).and_then(|body| pose.aim(body, scene.dt));
        aimed.map_err(|error| SceneError::refused(error).within("target_pose"))?;
    }
    Ok(id)
}

/// Adds all the groups and compounds before linking any, because a parent may come later in the file.
fn add_trees(scene: &Parsed, world: &mut World) -> Result<Ids> {
    let mut ids = Ids::default();
    for index in 0..scene.groups.len() {
        ids.groups.push(world.add_group(InteractionGroup::default()).map_err(refused("groups", index))?);
    }
    for index in 0..scene.compounds.len() {
        ids.compounds.push(world.add_compound(Compound::default()).map_err(refused("compounds", index))?);
    }
    for (index, group) in scene.groups.iter().enumerate() {
        world.set_group(ids.groups[index], group.to_group(&ids)?).map_err(refused("groups", index))?;
    }
    for (index, compound) in scene.compounds.iter().enumerate() {
        world.set_compound(ids.compounds[index], compound.to_compound(&ids)?).map_err(refused("compounds", index))?;
    }
    Ok(ids)
}

fn refused(list: &str, index: usize) -> impl FnOnce(Error) -> SceneError {
    move |error| SceneError::refused(error).within_item(list, index)
}

/// Finds which shape made the world refuse a body, if one did, by adding each alone. That spoils the world.
fn blame(error: Error, body: Body, world: &mut World) -> SceneError {
    if body.check().is_ok() {
        for (index, shape) in body.shapes.into_iter().enumerate() {
            if let Err(error) = world.add_body(Body::fixed().shape(shape)) {
                return refused("shapes", index)(error);
            }
        }
    }
    SceneError::refused(error)
}
