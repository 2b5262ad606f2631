//! Tells a motor that has stalled from one that is merely slow. Only the second keeps its island awake.

use super::geometry::{Geometry, widened, with_source};
use super::measures::{lever, travel};
use crate::coloring::Link;
use crate::kernels::block::Context;
use crate::lanes::Float;
use crate::pack::Pack;
use crate::records::joint::RowKind;
use glam::Vec2;

/// A motor that moves its load at less than this share of the speed of sleep has stalled, unless it was asked for about that.
const CREEP: f32 = 0.02;

/// Whether a row's motor moved it the way that it wants in this step.
pub(super) fn is_advancing(kind: RowKind, link: Link, pack: &Pack, context: &Context) -> bool {
    let joint = &context.inputs.joints[link.item as usize];
    let wanted = match joint.point {
        Some(point) if kind == RowKind::Point => context.start.at(link.local[0]).rotation.rotate(point.velocity),
        _ => Vec2::new(joint.drive(kind).motor_speed, 0.0),
    };
    let rows = with_source(link, context, |source| Geometry::load(kind, source)).measure([[0.0; 4]; 2]);
    let deltas = link.local.map(|body| widened(travel(body, pack, context)));
    let rate = Vec2::from(rows.map(|row| row.rate(deltas) as f32)) * context.substep.inverse_dt;
    let speed = wanted.length();
    let creep = CREEP * context.inputs.tuning.sleep_speed / lever(kind, link, context);
    rate.dot(wanted) > speed * creep.at_most(0.5 * speed)
}
