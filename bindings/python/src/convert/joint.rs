//! The dataclasses of `skerry2d.joints`.

use super::{Import, Object, Scope, is_a, with, wrong_type};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use skerry2d::{BodyId, DVec2, Joint, Vec2};

impl Import for Joint {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        let number = |name| scope.field::<Option<f32>>(value, name);
        let pair = |name| scope.field::<Option<[f32; 2]>>(value, name);
        let joint = anchored(of_its_kind(value, scope)?, value, scope)?;
        let joint = with(joint, pair("limits")?, |joint, [low, high]| joint.limits(low, high));
        let joint = with(joint, pair("motor")?, |joint, [speed, force]| joint.motor(speed, force));
        let joint = with(joint, pair("spring")?, |joint, [hertz, ratio]| joint.spring(hertz, ratio));
        let joint = with(joint, number("rest")?, Self::rest);
        let joint = with(joint, scope.field::<Option<f64>>(value, "reference_angle")?, Self::reference_angle);
        let joint = with(joint, number("break_force")?, Self::break_force);
        let joint = with(joint, number("break_torque")?, Self::break_torque);
        let joint = with(joint, number("break_error")?, Self::break_error);
        Ok(with(joint, scope.field(value, "compound")?, Self::compound)
            .interact(scope.field(value, "interact")?)
            .enabled(scope.field(value, "enabled")?)
            .user_data(scope.field(value, "user_data")?))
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

fn anchored(joint: Joint, value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Joint> {
    let at: Option<DVec2> = scope.field(value, "at")?;
    let anchors: Option<[Vec2; 2]> = scope.field(value, "anchors")?;
    match (at, anchors) {
        (None, None) => Ok(joint),
        (Some(point), None) => Ok(joint.at(point)),
        (None, Some([a, b])) => Ok(joint.anchors(a, b)),
        (Some(_), Some(_)) => Err(PyTypeError::new_err("give either at or anchors, and not both")),
    }
}
