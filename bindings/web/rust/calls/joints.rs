//! Joints.

use crate::fields::joint_options;
use crate::reply::List;
use skerry2d::{DVec2, Joint, JointId, Vec2};

reads! {
    simulation, world, request;
    joints() => List(world.joints().map(|joint| joint.id()));
    joint_count() => world.joint_count();
    joint_exists(id: JointId) => world.joint(id).is_ok();
    joint_type(id: JointId) => world.joint(id)?.kind();
    joint_bodies(id: JointId) => world.joint(id)?.bodies();
    joint_world_anchors(id: JointId) => world.joint(id)?.anchors();
    joint_coordinate(id: JointId) => world.joint(id)?.coordinate();
    joint_speed(id: JointId) => world.joint(id)?.speed();
    joint_force(id: JointId) => world.joint(id)?.force();
    joint_torque(id: JointId) => world.joint(id)?.torque();
    joint_error(id: JointId) => world.joint(id)?.error();
    joint_axis(id: JointId) => world.joint(id)?.axis();
    joint_ratio(id: JointId) => world.joint(id)?.ratio();
    joint_wheels(id: JointId) => world.joint(id)?.wheels();
    joint_target(id: JointId) => world.joint(id)?.target();
    joint_velocity(id: JointId) => world.joint(id)?.velocity();
}

edits! {
    simulation, world, request;
    add_joint(joint: Joint) => world.add_joint(joint)?;
    joint_remove(id: JointId) => world.remove_joint(id)?;
    joint_edit(id: JointId) => world.joint_mut(id)?.edit(|joint| joint_options(request, joint))?;
    joint_set_target(id: JointId, point: DVec2) => world.joint_mut(id)?.set_target(point)?;
    joint_set_velocity(id: JointId, velocity: Vec2) => world.joint_mut(id)?.set_velocity(velocity)?;
    joint_clear_breaking(id: JointId) => world.joint_mut(id)?.clear_breaking();
}
