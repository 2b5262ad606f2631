//! Adding, removing and reading joints.

use super::World;
use crate::error::Result;
use crate::state::State;
use crate::{BodyId, Joint, JointId, JointKind, JointMut};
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

    /// The number of joints.
    pub fn joint_count(&self) -> usize {
        self.state.joints.slots.count()
    }

    /// All joints, in the order of their ids.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.state.joints.slots.used().map(|index| JointRef { state: &self.state, index })
    }
}

/// A joint in a world.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    pub(super) state: &'a State,
    pub(super) index: u32,
}

impl JointRef<'_> {
    pub(super) fn spec(&self) -> &Joint {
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

    /// The two bodies. A target joint or an axis lock gives its one body twice.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.spec().bodies
    }

    /// The two anchors in the world. The first of a target joint is its target.
    pub fn anchors(&self) -> [DVec2; 2] {
        self.spec().world_anchors(&self.state.bodies)
    }

    /// The present value of the joint's coordinate, in radians or units. For a wheel joint that is the slide, for a
    /// weld or a linear motor the angle, and for a target joint the distance to the target.
    pub fn coordinate(&self) -> f32 {
        self.spec().coordinate(&self.state.bodies)
    }

    /// How fast the [`coordinate`](Self::coordinate) grows now, in radians or units a second.
    pub fn speed(&self) -> f32 {
        self.spec().speed(&self.state.bodies)
    }

    /// The mean force on the second body at its anchor in the last step, in kilograms times units a second squared.
    pub fn force(&self) -> Vec2 {
        self.state.joints.report(self.index).force
    }

    /// The mean torque on the second body in the last step, besides the moment of the [`force`](Self::force). It is
    /// counter-clockwise, in units times the unit of force.
    pub fn torque(&self) -> f32 {
        self.state.joints.report(self.index).torque
    }

    /// How far the joint was from holding after the last step: the largest of the gap between its anchors, the distance
    /// from its rail, and the overrun of a limit or a lock, in units or radians.
    pub fn error(&self) -> f32 {
        self.state.joints.report(self.index).error
    }

    /// The rail of a prismatic or wheel joint, as it was given in the first body's frame, or the axis of a lock.
    pub fn axis(&self) -> Option<Vec2> {
        matches!(self.kind(), JointKind::Prismatic | JointKind::Wheel | JointKind::AxisLock)
            .then_some(self.spec().vector)
    }

    /// The ratio of a gear or a pulley.
    pub fn ratio(&self) -> Option<f32> {
        matches!(self.kind(), JointKind::Gear | JointKind::Pulley).then_some(self.spec().ratio)
    }

    /// A pulley's wheels, in the world.
    pub fn wheels(&self) -> Option<[DVec2; 2]> {
        (self.kind() == JointKind::Pulley).then_some(self.spec().points)
    }

    /// A target joint's target, in the world.
    pub fn target(&self) -> Option<DVec2> {
        (self.kind() == JointKind::Target).then_some(self.spec().points[0])
    }

    /// The velocity that a linear motor aims at, in units a second.
    pub fn velocity(&self) -> Option<Vec2> {
        (self.kind() == JointKind::LinearMotor).then_some(self.spec().vector)
    }

    /// A description from which [`World::add_joint`] would make a joint like this one, with the same zero angle and
    /// rest length.
    pub fn description(&self) -> Joint {
        *self.spec()
    }
}
