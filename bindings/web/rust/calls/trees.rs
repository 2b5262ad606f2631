//! Interaction groups and compounds.

use crate::reply::List;
use skerry2d::{Compound, CompoundId, DVec2, GroupId, InteractionGroup};

reads! {
    simulation, world, request;
    groups() => List(world.groups().map(|(id, _)| id));
    group_exists(id: GroupId) => world.group(id).is_ok();
    group_parent(id: GroupId) => world.group(id)?.parent;
    group_ignore(id: GroupId) => world.group(id)?.ignore;
    compounds() => List(world.compounds().map(|(id, _)| id));
    compound_exists(id: CompoundId) => world.compound(id).is_ok();
    compound_parent(id: CompoundId) => world.compound(id)?.parent;
    compound_group(id: CompoundId) => world.compound(id)?.group;
    compound_bodies(id: CompoundId) => world.compound_bodies(id)?;
}

edits! {
    simulation, world, request;
    add_group(group: InteractionGroup) => world.add_group(group)?;
    group_remove(id: GroupId) => world.remove_group(id)?;
    group_set(id: GroupId, group: InteractionGroup) => world.set_group(id, group)?;
    add_compound(compound: Compound) => world.add_compound(compound)?;
    compound_remove(id: CompoundId) => world.remove_compound(id)?;
    compound_set(id: CompoundId, compound: Compound) => world.set_compound(id, compound)?;
    compound_move(id: CompoundId, translation: DVec2, angle: f64, pivot: DVec2) =>
        world.move_compound(id, translation, angle, pivot)?;
}
