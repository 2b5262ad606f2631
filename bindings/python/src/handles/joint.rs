//! The properties and methods of `Joint`.

use super::{Joint, properties};
use crate::convert::{Object, with};
use crate::failure::Outcome;
use pyo3::prelude::*;
use skerry2d::{CompoundId, DVec2, JointMut, Result, Vec2};

properties! { Joint, joint, value;
    /// The kind, such as "revolute".
    kind: joint.kind();
    /// The two bodies. A target joint or an axis lock gives its one body twice.
    bodies: joint.bodies();
    /// The two anchors in the world. The first of a target joint is its target.
    world_anchors: joint.anchors();
    /// The two anchors, each in its body's frame.
    anchors: joint.local_anchors(), set_anchors([Vec2; 2]): joint.edit(|it| it.anchors(value[0], value[1]));
    /// The present angle in radians, or length in units.
    coordinate: joint.coordinate();
    /// The mean force on the second body at its anchor in the last step.
    force: joint.force();
    /// The mean torque on the second body in the last step, besides the moment of the force.
    torque: joint.torque();
    /// How far the joint was from holding after the last step, in units or radians.
    error: joint.error();
    /// The rail of a prismatic or wheel joint, in the first body's frame, or the axis of a lock.
    axis: joint.axis();
    /// The ratio of a gear or a pulley.
    ratio: joint.ratio();
    /// A pulley's wheels, in the world.
    wheels: joint.wheels();
    /// A target joint's target, in the world.
    target: joint.target(), set_target(DVec2): joint.set_target(value);
    /// The velocity that a linear motor aims at.
    velocity: joint.velocity(), set_velocity(Vec2): joint.set_velocity(value);
    /// `(low, high)` for the coordinate, or None.
    limits: joint.limits(), set_limits(Option<[f32; 2]>): set_limits(joint, value);
    /// `(speed, max_force)`, or None.
    motor: joint.motor(), set_motor(Option<[f32; 2]>): set_motor(joint, value);
    /// `(hertz, damping_ratio)`, or None.
    spring: joint.spring(), set_spring(Option<[f32; 2]>): set_spring(joint, value);
    /// The coordinate at which the spring rests.
    rest: joint.rest(), set_rest(f32): joint.edit(|it| it.rest(value));
    /// The angle that counts as zero, in radians.
    reference_angle: joint.reference_angle(), set_reference_angle(f64): joint.edit(|it| it.reference_angle(value));
    /// The highest force of a target joint or a linear motor.
    max_force: joint.max_force(), set_max_force(f32): joint.edit(|it| it.max_force(value));
    /// The mean force over a step that breaks the joint, or None.
    break_force: joint.break_force(), set_break_force(Option<f32>): set_breaking(joint, |it| it.force = value);
    /// The mean torque over a step that breaks the joint, or None.
    break_torque: joint.break_torque(), set_break_torque(Option<f32>): set_breaking(joint, |it| it.torque = value);
    /// The error that breaks the joint, or None.
    break_error: joint.break_error(), set_break_error(Option<f32>): set_breaking(joint, |it| it.error = value);
    /// Whether the two bodies may still collide, sense and float each other.
    interact: joint.bodies_interact(), set_interact(bool): joint.edit(|it| it.interact(value));
    /// Whether the joint acts.
    enabled: joint.is_enabled(), set_enabled(bool): joint.set_enabled(value);
    /// The compound that owns the joint.
    compound: joint.compound(), set_compound(Option<CompoundId>): joint.set_compound(value);
    /// A number of your own, from 0 to 2**64 - 1.
    user_data: joint.user_data(), set_user_data(u64): joint.set_user_data(value);
}

#[pymethods]
impl Joint {
    /// Removes the joint, and wakes its bodies.
    fn remove(&self) -> Outcome<()> {
        self.world.get().write(|world| Ok(world.remove_joint(self.id)?))
    }
}

impl Joint {
    pub(super) fn details(&self) -> Outcome<String> {
        self.read(|joint| {
            let [a, b] = joint.bodies();
            format!("{:?} of {a} and {b}", joint.kind()).to_lowercase()
        })
    }
}

fn set_limits(joint: &mut JointMut<'_>, limits: Option<[f32; 2]>) -> Result<()> {
    match limits {
        Some([low, high]) => joint.set_limits(low, high)?,
        None => joint.clear_limits(),
    }
    Ok(())
}

fn set_motor(joint: &mut JointMut<'_>, motor: Option<[f32; 2]>) -> Result<()> {
    match motor {
        Some([speed, max_force]) => joint.set_motor(speed, max_force)?,
        None => joint.clear_motor(),
    }
    Ok(())
}

fn set_spring(joint: &mut JointMut<'_>, spring: Option<[f32; 2]>) -> Result<()> {
    match spring {
        Some([hertz, damping_ratio]) => joint.set_spring(hertz, damping_ratio),
        None => joint.clear_spring(),
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Breaking {
    force: Option<f32>,
    torque: Option<f32>,
    error: Option<f32>,
}

impl Breaking {
    fn of(joint: &JointMut<'_>) -> Self {
        let joint = joint.get();
        Self { force: joint.break_force(), torque: joint.break_torque(), error: joint.break_error() }
    }

    fn add_to(self, joint: skerry2d::Joint) -> skerry2d::Joint {
        let joint = with(joint, self.force, skerry2d::Joint::break_force);
        let joint = with(joint, self.torque, skerry2d::Joint::break_torque);
        with(joint, self.error, skerry2d::Joint::break_error)
    }
}

fn set_breaking(joint: &mut JointMut<'_>, change: impl FnOnce(&mut Breaking)) -> Result<()> {
    let mut wanted = Breaking::of(joint);
    change(&mut wanted);
    joint.edit(|joint| wanted.add_to(joint))?;
    // The engine takes the limits away only all at once.
    if Breaking::of(joint) != wanted {
        joint.clear_breaking();
        joint.edit(|joint| wanted.add_to(joint))?;
    }
    Ok(())
}
