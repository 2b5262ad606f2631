//! The dataclasses of `skerry2d.joints`.

use super::{Import, Keywords, Object, Scope, is_a, with, wrong_type};
use pyo3::prelude::*;
use skerry2d::{BodyId, DVec2, Joint, Vec2};

impl Import for Joint {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        of_its_kind(value, scope)?.with_attributes(value, &[], scope)
    }
}

fn of_its_kind(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Joint> {
    let body = |name| scope.field::<BodyId>(value, name);
    let number = |name| scope.field::<f32>(value, name);
    let vector = |name| scope.field::<Vec2>(value, name);
    Ok(if is_a(value, "RevoluteJoint")? {
        Joint::revolute(body("a")?, body("b")?)
    } else if is_a(value, "PrismaticJoint")? {
        Joint::prismatic(body("a")?, body("b")?, vector("axis")?)
    } else if is_a(value, "DistanceJoint")? {
        Joint::distance(body("a")?, body("b")?)
    } else if is_a(value, "WeldJoint")? {
        Joint::weld(body("a")?, body("b")?)
    } else if is_a(value, "WheelJoint")? {
        Joint::wheel(body("a")?, body("b")?, vector("axis")?)
    } else if is_a(value, "GearJoint")? {
        Joint::gear(body("a")?, body("b")?, number("ratio")?)
    } else if is_a(value, "PulleyJoint")? {
        Joint::pulley(body("a")?, body("b")?, scope.field::<[DVec2; 2]>(value, "wheels")?, number("ratio")?)
    } else if is_a(value, "LinearMotorJoint")? {
        Joint::linear_motor(body("a")?, body("b")?, vector("velocity")?, number("max_force")?)
    } else if is_a(value, "TargetJoint")? {
        let joint = Joint::target(body("body")?, scope.field::<DVec2>(value, "target")?);
        with(joint, scope.field(value, "max_force")?, Joint::max_force)
    } else if is_a(value, "AxisLockJoint")? {
        Joint::axis_lock(body("body")?, vector("axis")?)
    } else {
        return Err(wrong_type("the description of a joint, such as a RevoluteJoint", value));
    })
}
