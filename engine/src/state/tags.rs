//! The tags that parts have in the broadphase, by which a query skips whole branches of what it would not accept.
//!
//! The groups are those of the part's collision filter. The kinds have a bit for each body type, in each of four
//! classes: plain, sensor, fluid, and both.

use super::solids::Solids;
use crate::{BodyType, InteractionKind};
use skerry2d_broadphase::{Selection, Tags};

/// The bits between one class's kinds and the next's.
const CLASS: u16 = 4;
const SENSOR: u16 = CLASS;
const FLUID: u16 = 2 * CLASS;

/// Static and kinematic parts.
pub(crate) const WALLS: Selection = on_bodies(type_bit(BodyType::Static) | type_bit(BodyType::Kinematic));
pub(crate) const STATIC: Selection = on_bodies(type_bit(BodyType::Static));
pub(crate) const KINEMATIC: Selection = on_bodies(type_bit(BodyType::Kinematic));
pub(crate) const DYNAMIC: Selection = on_bodies(type_bit(BodyType::Dynamic));

pub(crate) const fn type_bit(kind: BodyType) -> u8 {
    1 << kind as u8
}

pub(crate) fn of_part(solids: Solids, part: u32) -> Tags {
    let props = solids.shapes.props(part);
    let class = SENSOR * u16::from(props.sensor) + FLUID * u16::from(props.fluid.is_some());
    let [groups, _] = props.filter.group_and_mask(InteractionKind::Collision);
    Tags { groups, kinds: u16::from(type_bit(solids.kind_of(part))) << class }
}

/// The kinds of the parts on bodies of these types, which have a [`type_bit`] each, with or without sensors and fluids.
#[inline]
pub(crate) const fn kinds(body_types: u8, sensors: bool, fluids: bool) -> u16 {
    let plain = body_types as u16 & ((1 << CLASS) - 1);
    let dry = if sensors { plain | plain << SENSOR } else { plain };
    if fluids { dry | dry << FLUID } else { dry }
}

const fn on_bodies(body_types: u8) -> Selection {
    Selection::of(Tags { groups: u32::MAX, kinds: kinds(body_types, true, true) })
}
