//! Makes a world from a scene.

use super::error::{Result, SceneError};
use super::records::{CompoundRecord, GroupRecord};
use super::values::{Index, Whole};
use super::{Scene, Script};
use crate::{Body, BodyId, Compound, CompoundId, Error, GroupId, InteractionGroup, Settings, World};

/// The id of each item of the scene's lists.
#[derive(Default)]
pub struct Ids {
    groups: Vec<GroupId>,
    compounds: Vec<CompoundId>,
    pub bodies: Vec<BodyId>,
}

impl Ids {
    /// Ids of no world, with which a scene can be checked.
    pub fn stand_ins(scene: &Scene) -> Self {
        Self {
            groups: (0..scene.groups.len() as u64).map(GroupId::from_bits).collect(),
            compounds: (0..scene.compounds.len() as u64).map(CompoundId::from_bits).collect(),
            bodies: (0..scene.bodies.len() as u64).map(BodyId::from_bits).collect(),
        }
    }

    pub fn group(&self, index: Option<Index>, key: &str) -> Result<Option<GroupId>> {
        look_up(&self.groups, "group", index).map_err(|error| error.within(key))
    }

    pub fn compound(&self, index: Option<Index>, key: &str) -> Result<Option<CompoundId>> {
        look_up(&self.compounds, "compound", index).map_err(|error| error.within(key))
    }
}

fn look_up<T: Copy>(ids: &[T], noun: &str, index: Option<Index>) -> Result<Option<T>> {
    let Some(Whole(index)) = index else { return Ok(None) };
    let missing = || format!("there is no {noun} {index}: `{noun}s` has {}, counted from 0", ids.len());
    ids.get(index as usize).map(|&id| Some(id)).ok_or_else(|| SceneError::invalid(missing()))
}

impl GroupRecord {
    pub fn to_group(&self, ids: &Ids) -> Result<InteractionGroup> {
        Ok(InteractionGroup { parent: ids.group(self.parent, "parent")?, ignore: self.ignore.unwrap_or_default() })
    }
}

impl CompoundRecord {
    pub fn to_compound(&self, ids: &Ids) -> Result<Compound> {
        Ok(Compound { parent: ids.compound(self.parent, "parent")?, group: ids.group(self.group, "group")? })
    }
}

pub fn build(scene: &Scene, settings: Settings) -> Result<(World, Script)> {
    let mut world = World::new(Settings { rules: scene.rules, ..settings }).map_err(SceneError::refused)?;
    let mut ids = add_trees(scene, &mut world)?;
    for index in 0..scene.bodies.len() {
        let record = scene.body_record(index)?;
        match world.add_body(record.to_body(&ids)?) {
            Ok(id) => ids.bodies.push(id),
            Err(error) => return Err(blame(error, record.to_body(&ids)?, &mut world).within_item("bodies", index)),
        }
    }
    for index in 0..scene.joints.len() {
        let joint = scene.joint_record(index)?.to_joint(scene, &ids)?;
        world.add_joint(joint).map_err(refused("joints", index))?;
    }
    Ok((world, Script::new(scene, ids.bodies)))
}

/// Adds all the groups and compounds before linking any, because a parent may come later in the file.
fn add_trees(scene: &Scene, world: &mut World) -> Result<Ids> {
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
