//! The properties and methods of `Joint`.

use super::{Joint, properties};
use crate::convert::Object;
use crate::failure::Outcome;
use pyo3::prelude::*;
use skerry2d::{DVec2, Vec2};

properties! { Joint, joint, value;
    /// The kind, such as "revolute".
    kind: joint.kind();
    /// The two bodies. A target joint or an axis lock gives its one body twice.
    bodies: joint.bodies();
    /// The two anchors in the world. The first of a target joint is its target.
    world_anchors: joint.anchors();
    /// The present angle in radians, or length in units.
    coordinate: joint.coordinate();
    /// How fast the coordinate grows now, in radians or units a second.
    speed: joint.speed();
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
