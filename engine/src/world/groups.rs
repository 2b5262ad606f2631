//! Interaction groups and compounds.

use super::World;
use crate::builders::ShapeProps;
use crate::error::{Result, check};
use crate::geometry::rotation_of;
use crate::sort;
use crate::{BodyId, Compound, CompoundId, GroupId, InteractionGroup, Joint, JointKind, JointRef, Point};
use glam::DVec2;
use std::collections::BTreeSet;

impl World {
    /// Adds an interaction group.
    ///
    /// # Errors
    /// If its parent is stale, or its tree would have more than 256 levels.
    pub fn add_group(&mut self, group: InteractionGroup) -> Result<GroupId> {
        let groups = &mut self.state.groups;
        groups.check_group_parent(None, group.parent)?;
        let index = groups.group_slots.take();
        groups.write_group(index, group);
        Ok(GroupId { index, generation: groups.group_slots.generation(index) })
    }

    /// A group's parent and flag.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn group(&self, id: GroupId) -> Result<InteractionGroup> {
        self.state.groups.check_group(Some(id)).map(|()| self.state.groups.groups[id.index()])
    }

    /// All groups, in the order of their ids.
    pub fn groups(&self) -> impl Iterator<Item = (GroupId, InteractionGroup)> {
        let groups = &self.state.groups;
        groups.group_slots.used().map(|index| {
            (GroupId { index, generation: groups.group_slots.generation(index) }, groups.groups[index as usize])
        })
    }

    /// Changes a group's parent or flag, and wakes the bodies under it.
    ///
    /// # Errors
    /// If an id is stale, the group would become its own ancestor, or its tree would have more than 256 levels.
    pub fn set_group(&mut self, id: GroupId, group: InteractionGroup) -> Result<()> {
        let old = self.group(id)?;
        self.state.groups.check_group_parent(Some(id), group.parent)?;
        if group != old {
            self.state.groups.replace_group(id.index, group);
            self.state.review(self.state.filter().bodies_under(id));
        }
        Ok(())
    }

    /// Removes a group. Whatever was in it, or directly under it, passes to its parent.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_group(&mut self, id: GroupId) -> Result<()> {
        let parent = self.group(id)?.parent;
        let state = &mut self.state;
        let concerned = state.filter().bodies_under(id);
        let groups = &mut state.groups;
        for child in groups.subgroups.sorted(&[id.index]) {
            groups.replace_group(child, InteractionGroup { parent, ..groups.groups[child as usize] });
        }
        for compound in groups.compounds_of_group.sorted(&[id.index]) {
            groups.replace_compound(compound, Compound { group: parent, ..groups.compounds[compound as usize] });
        }
        for body in state.bodies.of_group.sorted(&[id.index]) {
            state.bodies.edit_options(body, |options| options.group = parent);
        }
        for part in state.shapes.of_group.sorted(&[id.index]) {
            state.shapes.set_props(part, &ShapeProps { group: parent, ..*state.shapes.props(part) });
        }
        groups.remove_group(id.index);
        state.review(concerned);
        Ok(())
    }

    /// Adds an empty compound. Bodies and joints join it through their own `compound` option.
    ///
    /// # Errors
    /// If its parent or group is stale, or its tree would have more than 256 levels.
    pub fn add_compound(&mut self, compound: Compound) -> Result<CompoundId> {
        let groups = &mut self.state.groups;
        groups.check_compound_parent(None, compound.parent).and(groups.check_group(compound.group))?;
        let index = groups.compound_slots.take();
        groups.write_compound(index, compound);
        Ok(CompoundId { index, generation: groups.compound_slots.generation(index) })
    }

    /// A compound's parent and group.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn compound(&self, id: CompoundId) -> Result<Compound> {
        self.state.groups.check_compound(Some(id)).map(|()| self.state.groups.compounds[id.index()])
    }

    /// All compounds, in the order of their ids.
    pub fn compounds(&self) -> impl Iterator<Item = (CompoundId, Compound)> {
        let slots = &self.state.groups.compound_slots;
        let compounds = &self.state.groups.compounds;
        slots.used().map(|index| (CompoundId { index, generation: slots.generation(index) }, compounds[index as usize]))
    }

    /// The bodies of a compound and of the compounds inside it, in the order of their ids.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn compound_bodies(&self, id: CompoundId) -> Result<Vec<BodyId>> {
        let bodies = &self.state.bodies;
        Ok(bodies.of_compound.sorted(&self.compound_tree(id)?).into_iter().map(|body| bodies.id(body)).collect())
    }

    /// The indices of a compound and of the compounds inside it.
    fn compound_tree(&self, id: CompoundId) -> Result<Vec<u32>> {
        self.compound(id).map(|_| self.state.groups.subcompounds.subtrees(vec![id.index]))
    }

    /// Changes a compound's parent or group, and wakes its bodies.
    ///
    /// # Errors
    /// If an id is stale, the compound would become its own ancestor, or its tree would have more than 256 levels.
    pub fn set_compound(&mut self, id: CompoundId, compound: Compound) -> Result<()> {
        let members = self.compound_bodies(id)?;
        let groups = &self.state.groups;
        groups.check_compound_parent(Some(id), compound.parent).and(groups.check_group(compound.group))?;
        if self.compound(id)? != compound {
            self.state.groups.replace_compound(id.index, compound);
            self.state.review(members.into_iter().map(|body| body.index).collect());
        }
        Ok(())
    }

    /// Teleports a compound as one: turns it by `radians` about `pivot` in the world, then moves it by `translation`.
    /// Its bodies' velocities turn with it, its pulleys' wheels and its targets go along, and the gears between its
    /// bodies stay in mesh.
    ///
    /// # Errors
    /// If the id is stale, or a number or a new position is not finite.
    pub fn move_compound(
        &mut self,
        id: CompoundId,
        translation: impl Into<Point>,
        radians: impl Into<f64>,
        pivot: impl Into<Point>,
    ) -> Result<()> {
        let translation = translation.into().0;
        let radians = radians.into();
        let pivot = pivot.into().0;
        let members = self.compound_bodies(id)?;
        check::point("translation", translation)?;
        check::finite("angle", radians)?;
        check::point("pivot", pivot)?;
        let (sine, cosine) = libm::sincos(radians);
        let moved = |point: DVec2| point + translation + DVec2::new(cosine - 1.0, sine).rotate(point - pivot);
        let carried = |joint: JointRef| {
            let mut spec = joint.description();
            match spec.kind {
                JointKind::Pulley | JointKind::Target if self.state.groups.is_inside(spec.compound, id) => {
                    spec.points = spec.points.map(moved);
                }
                // A gear compares its bodies' angles in the world, which both gain the turn.
                JointKind::Gear if spec.bodies.iter().all(|body| members.binary_search(body).is_ok()) => {
                    spec = spec.reference_angle(joint.reference_angle() + (f64::from(spec.ratio) - 1.0) * radians);
                }
                _ => return None,
            }
            Some((joint.index, spec))
        };
        let all = &self.state.joints;
        let turned: BTreeSet<u32> = sort::inserted(members.iter().flat_map(|body| all.of_body.edges(body.index)));
        let own: BTreeSet<u32> = sort::inserted(all.of_compound.sorted(&self.compound_tree(id)?));
        let joints: Vec<(u32, Joint)> =
            own.union(&turned).filter_map(|&index| carried(JointRef { state: &self.state, index })).collect();
        let state = &mut self.state;
        joints.iter().try_for_each(|(_, joint)| joint.check())?;
        for body in &members {
            check::point("position", moved(state.bodies.origin(body.index)))?;
        }
        for body in members.into_iter().map(|body| body.index) {
            state.edit_body(body, |state| {
                state.bodies.place(
                    body,
                    moved(state.bodies.origin(body)),
                    state.bodies.states[body as usize].angle + radians,
                );
                let velocity = &mut state.bodies.states[body as usize].velocity;
                *velocity = rotation_of(radians).rotate(*velocity);
                state.reset_character(body);
                state.follow_teleport(body);
            });
        }
        joints.into_iter().for_each(|(index, joint)| state.edit_joint(index, joint));
        turned.into_iter().for_each(|joint| state.turn_joint_force(joint, rotation_of(radians)));
        Ok(())
    }

    /// Removes a compound with all its bodies, joints and compounds.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_compound(&mut self, id: CompoundId) -> Result<()> {
        let compounds = self.compound_tree(id)?;
        let state = &mut self.state;
        state.joints.of_compound.sorted(&compounds).into_iter().for_each(|joint| state.remove_joint(joint));
        state.bodies.of_compound.sorted(&compounds).into_iter().for_each(|body| state.discard_body(body));
        compounds.into_iter().for_each(|compound| state.groups.remove_compound(compound));
        Ok(())
    }
}
