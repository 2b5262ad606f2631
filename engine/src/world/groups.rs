//! Interaction groups and compounds. Changing or removing one takes time in proportion to the whole world.

use super::World;
use crate::builders::ShapeProps;
use crate::error::{Error, Result, check};
use crate::geometry::rotation_of;
use crate::state::storage::put;
use crate::{BodyId, Compound, CompoundId, GroupId, InteractionGroup, Joint, JointKind, JointRef, Point};
use glam::DVec2;

impl World {
    /// Adds an interaction group.
    ///
    /// # Errors
    /// If its parent is stale.
    pub fn add_group(&mut self, group: InteractionGroup) -> Result<GroupId> {
        let groups = &mut self.state.groups;
        groups.check_group(group.parent)?;
        let index = groups.group_slots.take();
        put(&mut groups.groups, index, group);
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
    /// If an id is stale, or the group would become its own ancestor.
    pub fn set_group(&mut self, id: GroupId, group: InteractionGroup) -> Result<()> {
        let old = self.group(id)?;
        self.state.groups.check_group(group.parent)?;
        if self.state.groups.group_line(group.parent).any(|ancestor| ancestor == id) {
            return Err(Error::Cycle);
        }
        if group != old {
            self.state.groups.groups[id.index()] = group;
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
        let holders = groups
            .groups
            .iter_mut()
            .map(|group| &mut group.parent)
            .chain(groups.compounds.iter_mut().map(|compound| &mut compound.group));
        for holder in holders {
            *holder = if *holder == Some(id) { parent } else { *holder };
        }
        for body in
            state.bodies.slots.used().filter(|&body| state.bodies.options(body).group == Some(id)).collect::<Vec<_>>()
        {
            state.bodies.edit_options(body, |options| options.group = parent);
        }
        for part in
            state.shapes.slots.used().filter(|&part| state.shapes.props(part).group == Some(id)).collect::<Vec<_>>()
        {
            state.shapes.set_props(part, &ShapeProps { group: parent, ..*state.shapes.props(part) });
        }
        groups.group_slots.release(id.index);
        state.review(concerned);
        Ok(())
    }

    /// Adds an empty compound. Bodies and joints join it through their own `compound` option.
    ///
    /// # Errors
    /// If its parent or group is stale.
    pub fn add_compound(&mut self, compound: Compound) -> Result<CompoundId> {
        let groups = &mut self.state.groups;
        groups.check_compound(compound.parent).and(groups.check_group(compound.group))?;
        let index = groups.compound_slots.take();
        put(&mut groups.compounds, index, compound);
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
        self.compound(id)?;
        Ok(self
            .bodies()
            .filter(|body| self.state.groups.is_inside(body.compound(), id))
            .map(|body| body.id())
            .collect())
    }

    /// Changes a compound's parent or group, and wakes its bodies.
    ///
    /// # Errors
    /// If an id is stale, or the compound would become its own ancestor.
    pub fn set_compound(&mut self, id: CompoundId, compound: Compound) -> Result<()> {
        let members = self.compound_bodies(id)?;
        self.state.groups.check_compound(compound.parent).and(self.state.groups.check_group(compound.group))?;
        if self.state.groups.is_inside(compound.parent, id) {
            return Err(Error::Cycle);
        }
        if std::mem::replace(&mut self.state.groups.compounds[id.index()], compound) != compound {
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
        let joints: Vec<(u32, Joint)> = self.joints().filter_map(carried).collect();
        let is_member = |body: &BodyId| members.binary_search(body).is_ok();
        let turned: Vec<u32> =
            self.joints().filter(|joint| joint.bodies().iter().any(is_member)).map(|joint| joint.index).collect();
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
        let bodies = self.compound_bodies(id)?;
        let joints: Vec<u32> = self
            .joints()
            .filter(|joint| self.state.groups.is_inside(joint.compound(), id))
            .map(|joint| joint.index)
            .collect();
        let inner: Vec<_> =
            self.compounds().filter(|&(other, _)| self.state.groups.is_inside(Some(other), id)).collect();
        joints.into_iter().for_each(|joint| self.state.remove_joint(joint));
        bodies.into_iter().for_each(|body| self.state.discard_body(body.index));
        inner.into_iter().for_each(|(other, _)| self.state.groups.compound_slots.release(other.index));
        Ok(())
    }
}
