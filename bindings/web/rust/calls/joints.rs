//! Joints.

use crate::descriptions::changed_joint;
use crate::reply::List;
use skerry2d::{CompoundId, DVec2, Joint, JointId, Vec2};

calls! {
    simulation, world, request;
    add_joint(joint: Joint) => world.add_joint(joint)?;
    joints() => List(world.joints().map(|joint| joint.id()));
    joint_count() => world.joint_count();
    joint_exists(id: JointId) => world.joint(id).is_ok();
    joint_remove(id: JointId) => world.remove_joint(id)?;

    joint_type(id: JointId) => world.joint(id)?.kind();
    joint_bodies(id: JointId) => world.joint(id)?.bodies();
    joint_anchors(id: JointId) => world.joint(id)?.local_anchors();
    joint_world_anchors(id: JointId) => world.joint(id)?.anchors();
    joint_coordinate(id: JointId) => world.joint(id)?.coordinate();
    joint_force(id: JointId) => world.joint(id)?.force();
    joint_torque(id: JointId) => world.joint(id)?.torque();
    joint_error(id: JointId) => world.joint(id)?.error();
    joint_axis(id: JointId) => world.joint(id)?.axis();
    joint_ratio(id: JointId) => world.joint(id)?.ratio();
    joint_wheels(id: JointId) => world.joint(id)?.wheels();
    joint_target(id: JointId) => world.joint(id)?.target();
    joint_velocity(id: JointId) => world.joint(id)?.velocity();
    joint_limits(id: JointId) => world.joint(id)?.limits();
    joint_motor(id: JointId) => world.joint(id)?.motor();
    joint_spring(id: JointId) => world.joint(id)?.spring();
    joint_rest(id: JointId) => world.joint(id)?.rest();
    joint_reference_angle(id: JointId) => world.joint(id)?.reference_angle();
    joint_max_force(id: JointId) => world.joint(id)?.max_force();
    joint_break_force(id: JointId) => world.joint(id)?.break_force();
    joint_break_torque(id: JointId) => world.joint(id)?.break_torque();
    joint_break_error(id: JointId) => world.joint(id)?.break_error();
    joint_interact(id: JointId) => world.joint(id)?.bodies_interact();
    joint_enabled(id: JointId) => world.joint(id)?.is_enabled();
    joint_compound(id: JointId) => world.joint(id)?.compound();
    joint_user_data(id: JointId) => world.joint(id)?.user_data();

    joint_edit(id: JointId) => world.joint_mut(id)?.edit(|joint| changed_joint(request, joint))?;
    joint_set_target(id: JointId, point: DVec2) => world.joint_mut(id)?.set_target(point)?;
    joint_set_velocity(id: JointId, velocity: Vec2) => world.joint_mut(id)?.set_velocity(velocity)?;
    joint_set_enabled(id: JointId, enabled: bool) => world.joint_mut(id)?.set_enabled(enabled);
    joint_set_compound(id: JointId, compound: Option<CompoundId>) => world.joint_mut(id)?.set_compound(compound)?;
    joint_set_user_data(id: JointId, data: u64) => world.joint_mut(id)?.set_user_data(data);
    joint_clear_limits(id: JointId) => world.joint_mut(id)?.clear_limits();
    joint_clear_motor(id: JointId) => world.joint_mut(id)?.clear_motor();
    joint_clear_spring(id: JointId) => world.joint_mut(id)?.clear_spring()?;
    joint_clear_breaking(id: JointId) => world.joint_mut(id)?.clear_breaking();
}
