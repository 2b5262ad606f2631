//! How a scene's items refer to each other: by their places in its lists, where a world has ids.

use super::error::{Result, SceneError};
use super::keys::given;
use super::records::{CompoundRecord, GroupRecord};
use super::values::{BodyKey, Index, Whole};
use crate::{BodyId, Compound, CompoundId, GroupId, InteractionGroup, World};
use std::collections::BTreeMap;

/// What a scene's joints and actions may call its bodies.
#[derive(Clone, Default)]
pub struct BodyNames {
    /// For each body, whether it is kinematic.
    pub kinematic: Vec<bool>,
    /// The place in `bodies` of each that has a name.
    pub names: BTreeMap<String, usize>,
}

impl BodyNames {
    pub fn index(&self, key: &BodyKey) -> Result<usize> {
        let count = self.kinematic.len();
        match key {
            BodyKey::Index(index) if *index < count as u64 => Ok(*index as usize),
            BodyKey::Index(index) => Err(format!("there is no body {index}: `bodies` has {count}, counted from 0")),
            BodyKey::Name(name) => self.names.get(name).copied().ok_or_else(|| format!("no body is named {name:?}")),
        }
        .map_err(SceneError::invalid)
    }
}

/// The id of each item of the scene's lists.
#[derive(Default)]
pub struct Ids {
    pub groups: Vec<GroupId>,
    pub compounds: Vec<CompoundId>,
    pub bodies: Vec<BodyId>,
}

impl Ids {
    /// Ids of no world, with which a scene can be checked.
    pub fn stand_ins(groups: usize, compounds: usize, bodies: usize) -> Self {
        Self {
            groups: (0..groups as u64).map(GroupId::from_bits).collect(),
            compounds: (0..compounds as u64).map(CompoundId::from_bits).collect(),
            bodies: (0..bodies as u64).map(BodyId::from_bits).collect(),
        }
    }

    pub fn group(&self, index: Index) -> Result<GroupId> {
        look_up(&self.groups, "group", index)
    }

    pub fn compound(&self, index: Index) -> Result<CompoundId> {
        look_up(&self.compounds, "compound", index)
    }
}

fn look_up<T: Copy>(ids: &[T], noun: &str, Whole(index): Index) -> Result<T> {
    let missing = || format!("there is no {noun} {index}: `{noun}s` has {}, counted from 0", ids.len());
    ids.get(index as usize).copied().ok_or_else(|| SceneError::invalid(missing()))
}

impl GroupRecord {
    pub fn to_group(&self, ids: &Ids) -> Result<InteractionGroup> {
        Ok(InteractionGroup { parent: given(&self.parent, "parent", ids)?, ignore: self.ignore.unwrap_or_default() })
    }
}

impl CompoundRecord {
    pub fn to_compound(&self, ids: &Ids) -> Result<Compound> {
        Ok(Compound { parent: given(&self.parent, "parent", ids)?, group: given(&self.group, "group", ids)? })
    }
}

/// The ids in the order in which they are written. A world's own indices have gaps where things were removed.
pub struct Numbering {
    groups: Vec<GroupId>,
    compounds: Vec<CompoundId>,
    bodies: Vec<BodyId>,
}

impl Numbering {
    pub fn of(world: &World) -> Self {
        Self {
            groups: world.groups().map(|(id, _)| id).collect(),
            compounds: world.compounds().map(|(id, _)| id).collect(),
            bodies: world.bodies().map(|body| body.id()).collect(),
        }
    }

    pub fn group(&self, id: GroupId) -> Index {
        Whole(self.groups.partition_point(|&other| other < id) as u32)
    }

    pub fn compound(&self, id: CompoundId) -> Index {
        Whole(self.compounds.partition_point(|&other| other < id) as u32)
    }

    pub fn body(&self, id: BodyId) -> BodyKey {
        BodyKey::Index(self.bodies.partition_point(|&other| other < id) as u64)
    }
}
