//! Adding, removing, reading and changing joints.

use super::World;
use crate::error::{Error, Result};
use crate::state::State;
use crate::{BodyId, CompoundId, Joint, JointId, JointKind};
use glam::{DVec2, Vec2};

impl World {
    /// Adds a joint, and wakes its bodies.
    ///
    /// # Errors
    /// If an id is stale, both bodies are the same, a number is not finite or out of its range, or an option does not
    /// apply to the kind.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId> {
        self.state.check_joint(&joint)?;
        let index = self.state.add_joint(joint);
        Ok(self.state.joints.id(index))
    }

    /// Removes a joint, and wakes its bodies.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.state.joints.index_of(id).map(|index| self.state.remove_joint(index))
    }

    /// A joint, to read.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        Ok(JointRef { index: self.state.joints.index_of(id)?, state: &self.state })
    }

    /// A joint, to change.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>> {
        Ok(JointMut { index: self.state.joints.index_of(id)?, state: &mut self.state })
    }

    /// All joints, in the order of their ids.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.state.joints.slots.used().map(|index| JointRef { state: &self.state, index })
    }
}

impl State {
    pub(crate) fn check_joint(&self, joint: &Joint) -> Result<()> {
        joint.bodies.iter().try_for_each(|&id| self.bodies.index_of(id).map(drop))?;
        joint.check().and(self.groups.check_compound(joint.compound))
    }
}

/// A joint in a world.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    pub(super) state: &'a State,
    pub(super) index: u32,
}

impl JointRef<'_> {
    fn spec(&self) -> &Joint {
        &self.state.joints.specs[self.index as usize]
    }

    /// The joint's id.
    pub fn id(&self) -> JointId {
        self.state.joints.id(self.index)
    }

    /// The kind.
    pub fn kind(&self) -> JointKind {
        self.spec().kind
    }

    /// The two bodies. A target joint gives its one body twice.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.spec().bodies
    }

    /// The two anchors in the world. The first of a target joint is its target.
    pub fn anchors(&self) -> [DVec2; 2] {
        self.spec().world_anchors(&self.state.bodies)
    }

    /// The present value of the joint's coordinate, in radians or units. For a wheel joint that is the slide, for a
    /// weld or motor joint the angle, and for a target joint the distance to the target.
    pub fn coordinate(&self) -> f32 {
        self.spec().coordinate(&self.state.bodies)
    }

    /// The mean force on the second body at its anchor in the last step, in kilograms times units a second squared.
    pub fn force(&self) -> Vec2 {
        self.state.joints.report(self.index).0
    }

    /// The mean torque on the second body in the last step, besides the moment of the [`force`](Self::force).
    pub fn torque(&self) -> f32 {
        self.state.joints.report(self.index).1
    }

    /// How far the joint was from holding after the last step: the largest of the gap between its anchors, the distance
    /// from its rail, and the overrun of a limit or a lock, in units or radians.
    pub fn error(&self) -> f32 {
        self.state.joints.report(self.index).2
    }

    /// Whether the joint acts.
    pub fn is_enabled(&self) -> bool {
        self.spec().enabled
    }

    /// The compound that owns the joint.
    pub fn compound(&self) -> Option<CompoundId> {
        self.spec().compound
    }

    /// Your own number.
    pub fn user_data(&self) -> u64 {
        self.spec().user_data
    }

    /// A description from which [`World::add_joint`] would make a joint like this one, with the same zero angle and
    /// rest length.
    pub fn description(&self) -> Joint {
        *self.spec()
    }
}

/// A joint in a world, to change. Every change wakes the joint's island.
///
/// A method that returns a `Result` refuses what [`World::add_joint`] would.
pub struct JointMut<'a> {
    state: &'a mut State,
    index: u32,
}

impl JointMut<'_> {
    /// The joint's id.
    pub fn id(&self) -> JointId {
        self.state.joints.id(self.index)
    }

    /// The joint, to read.
    pub fn get(&self) -> JointRef<'_> {
        JointRef { state: self.state, index: self.index }
    }

    /// Changes any options, with the methods that describe a new joint: `joint.edit(|joint| joint.limits(0.0, 1.0))`.
    /// The kind and the bodies must stay.
    pub fn edit(&mut self, change: impl FnOnce(Joint) -> Joint) -> Result<()> {
        let old = self.get().description();
        let new = change(old);
        if (new.kind, new.bodies) != (old.kind, old.bodies) {
            return Err(Error::NotApplicable("a joint cannot change its kind or its bodies"));
        }
        self.state.check_joint(&new)?;
        self.replace(new.resolved(&self.state.bodies));
        Ok(())
    }

    /// See [`Joint::motor`].
    pub fn set_motor(&mut self, speed: f32, max_force: f32) -> Result<()> {
        self.edit(|joint| joint.motor(speed, max_force))
    }

    /// Moves a target joint's target, to a point in the world.
    pub fn set_target(&mut self, point: impl Into<DVec2>) -> Result<()> {
        self.require(JointKind::Target, "only a target joint has a target")?;
        self.edit(|joint| Joint { points: [point.into(); 2], ..joint })
    }

    /// Sets the velocity that a [motor joint](Joint::linear_motor) aims at, in units a second.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        self.require(JointKind::Motor, "only a motor joint has a velocity")?;
        self.edit(|joint| Joint { vector: velocity.into(), ..joint })
    }

    /// Takes the motor away.
    pub fn clear_motor(&mut self) {
        self.replace(Joint { motor: None, ..self.get().description() });
    }

    /// Takes the limits away.
    pub fn clear_limits(&mut self) {
        self.replace(Joint { limits: None, ..self.get().description() });
    }

    /// Takes the spring away, which a target joint refuses.
    pub fn clear_spring(&mut self) -> Result<()> {
        self.edit(|joint| Joint { spring: None, ..joint })
    }

    /// Makes the joint unbreakable.
    pub fn clear_breaking(&mut self) {
        self.replace(Joint { breaks: [None; 3], ..self.get().description() });
    }

    /// See [`Joint::enabled`].
    pub fn set_enabled(&mut self, enabled: bool) {
        self.replace(self.get().description().enabled(enabled));
    }

    /// See [`Joint::compound`].
    pub fn set_compound(&mut self, compound: Option<CompoundId>) -> Result<()> {
        self.edit(|joint| Joint { compound, ..joint })
    }

    fn require(&self, kind: JointKind, cause: &'static str) -> Result<()> {
        if self.get().kind() == kind { Ok(()) } else { Err(Error::NotApplicable(cause)) }
    }

    fn replace(&mut self, joint: Joint) {
        if joint != self.get().description() {
            self.state.edit_joint(self.index, joint);
        }
    }
}
