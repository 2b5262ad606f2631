//! Changing a joint.

use crate::builders::check_motor;
use crate::error::{Error, Result};
use crate::state::State;
use crate::{Joint, JointId, JointKind, JointRef, Point};
use glam::Vec2;

/// A joint in a world, to change. A change wakes the joint's island.
///
/// # Errors
/// A method that returns a `Result` refuses what [`World::add_joint`](crate::World::add_joint) would.
pub struct JointMut<'a> {
    pub(super) state: &'a mut State,
    pub(super) index: u32,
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
    /// The kind and the bodies must stay, or it is [`Error::NotApplicable`].
    pub fn edit(&mut self, change: impl FnOnce(Joint) -> Joint) -> Result<()> {
        let old = self.get().description();
        let new = change(old);
        if (new.kind, new.bodies) != (old.kind, old.bodies) {
            return Err(Error::NotApplicable("a joint cannot change its kind or its bodies"));
        }
        self.set_spec(new)
    }

    /// See [`Joint::motor`].
    pub fn set_motor(&mut self, speed: f32, max_force: f32) -> Result<()> {
        // Games set a motor's speed in every frame, and a joint that has a motor may have any other.
        match self.spec().motor {
            Some(motor) if motor == [speed, max_force] => Ok(()),
            Some(_) => {
                check_motor([speed, max_force]).map(|()| self.state.change_motor(self.index, [speed, max_force]))
            }
            None => self.edit(|joint| joint.motor(speed, max_force)),
        }
    }

    /// Moves a target joint's target, to a point in the world. Other kinds refuse.
    pub fn set_target(&mut self, point: impl Into<Point>) -> Result<()> {
        self.require(JointKind::Target, "only a target joint has a target")?;
        self.edit(|joint| Joint { points: [point.into().0; 2], ..joint })
    }

    /// Sets the velocity that a [linear motor](Joint::linear_motor) aims at, in units a second. Other kinds refuse.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        self.require(JointKind::LinearMotor, "only a linear motor has a velocity")?;
        self.edit(|joint| Joint { vector: velocity.into(), ..joint })
    }

    /// Takes the motor away.
    pub fn clear_motor(&mut self) {
        self.replace_spec(Joint { motor: None, ..*self.spec() });
    }

    /// Takes the limits away.
    pub fn clear_limits(&mut self) {
        self.replace_spec(Joint { limits: None, ..*self.spec() });
    }

    /// Takes the spring away, which a target joint refuses.
    pub fn clear_spring(&mut self) -> Result<()> {
        self.edit(|joint| Joint { spring: None, ..joint })
    }

    /// Makes the joint unbreakable.
    pub fn clear_breaking(&mut self) {
        self.replace_spec(Joint { break_force: None, break_torque: None, break_error: None, ..*self.spec() });
    }

    /// Sets your own number. This alone wakes nothing.
    pub fn set_user_data(&mut self, data: u64) {
        self.state.joints.specs[self.index as usize].user_data = data;
    }

    fn require(&self, kind: JointKind, cause: &'static str) -> Result<()> {
        if self.get().kind() == kind { Ok(()) } else { Err(Error::NotApplicable(cause)) }
    }

    pub(super) fn spec(&self) -> &Joint {
        &self.state.joints.specs[self.index as usize]
    }

    pub(super) fn set_spec(&mut self, joint: Joint) -> Result<()> {
        self.state.check_joint(&joint)?;
        self.replace_spec(joint.resolved(&self.state.bodies));
        Ok(())
    }

    pub(super) fn replace_spec(&mut self, joint: Joint) {
        if joint != *self.spec() {
            self.state.edit_joint(self.index, joint);
        }
    }
}
