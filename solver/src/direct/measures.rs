//! The sizes and speeds by which a joint's row is judged.

use super::sets::own_body;
use crate::coloring::Link;
use crate::kernels::block::Context;
use crate::lanes::{Float, Record};
use crate::pack::Pack;
use crate::records::joint::RowKind;

/// A limit may give this many times the angle that a weld may. Only a weld's give adds up along a beam as a rule.
const LIMIT_LENIENCY: f32 = 10.0;

/// The length that a joint's errors are measured against.
#[inline]
pub(super) fn size(link: Link, context: &Context) -> f32 {
    // A stand-in may be a whole level, so the other body counts twice.
    let radius = |body: u32| context.start.at(if body < context.first_stand_in { body } else { own_body(link) }).radius;
    (radius(link.local[0]) + radius(link.local[1])).at_least(context.inputs.tuning.least_size)
}

/// The length by which a row's error moves its bodies for each unit of it: their radius for an angle, and otherwise one.
#[inline]
pub(super) fn lever(kind: RowKind, link: Link, context: &Context) -> f32 {
    if kind == RowKind::Angle { 0.5 * size(link, context) } else { 1.0 }
}

/// The error that the lanes may leave in a row, in units or in radians.
#[inline]
pub(super) fn allowed_error(kind: RowKind, link: Link, context: &Context) -> f32 {
    let strain = context.inputs.tuning.max_joint_strain;
    if kind != RowKind::Angle {
        return strain * size(link, context);
    }
    let [low, high] = context.inputs.joints[link.item as usize].drive(kind).limits;
    if low == high { strain } else { LIMIT_LENIENCY * strain }
}

/// About the highest speed that a row's motor gives any point of its bodies.
pub(super) fn motor_speed(kind: RowKind, link: Link, context: &Context) -> f32 {
    let joint = &context.inputs.joints[link.item as usize];
    match joint.point {
        Some(point) if kind == RowKind::Point => point.velocity.length(),
        _ => joint.drive(kind).motor_speed.abs() * if kind == RowKind::Angle { size(link, context) } else { 1.0 },
    }
}

/// A body's velocity at the end of the step.
#[inline]
pub(super) fn last_velocity(body: u32, pack: &Pack, context: &Context) -> Record {
    pack.bodies().1.get(body as usize).unwrap_or(context.start.at(body)).motion()
}

/// A body's displacement and turn in the step. A stand-in keeps its velocity throughout.
#[inline]
pub(super) fn travel(body: u32, pack: &Pack, context: &Context) -> Record {
    match pack.bodies().2.get(body as usize) {
        Some(travel) => [travel.shift.x, travel.shift.y, travel.turn, 0.0],
        None => context.start.at(body).motion().map(|speed| speed * context.inputs.tuning.dt),
    }
}
