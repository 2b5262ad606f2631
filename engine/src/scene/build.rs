//! Makes a world from a scene.

use super::error::{Result, SceneError};
use super::numbering::Ids;
use super::read::Parsed;
use super::script::Script;
use crate::{Body, Compound, Error, InteractionGroup, Settings, World};
use std::path::PathBuf;

/// `file` is where the scene came from, for the script's errors.
pub fn build(scene: &Parsed, settings: Settings, file: Option<PathBuf>) -> Result<(World, Script)> {
    let mut world = World::new(Settings { rules: scene.rules, ..settings }).map_err(SceneError::refused)?;
    let mut ids = add_trees(scene, &mut world)?;
    for index in 0..scene.bodies.len() {
        let record = scene.body_record(index)?;
        match world.add_body(record.to_body(&ids, scene.version)?) {
            Ok(id) => ids.bodies.push(id),
            Err(error) => {
                return Err(blame(error, record.to_body(&ids, scene.version)?, &mut world).within_item("bodies", index));
            }
        }
    }
    for index in 0..scene.joints.len() {
        let joint = scene.joint_record(index)?.to_joint(&scene.keys, &ids)?;
        world.add_joint(joint).map_err(refused("joints", index))?;
    }
    Ok((world, Script::new(ids.bodies, &scene.keys, scene.actions.clone(), file)))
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
