//! The readers of formats 1 and 2, which releases wrote. They are frozen: what the engine gains later has its default here.
//!
//! Those formats have no sections, and store every field of a description in a fixed order. Their other records are the ones
//! in `records`.

use super::Snapshot;
use super::codec::{Form, Reader, Sparse, bad};
use super::loader::{Loader, Read};
use super::records::SavedBody;
use super::tagged::Tagged;
use crate::builders::{BodyOptions, Rules, ShapeProps};
use crate::error::Result;
use crate::sort;
use crate::state::{Characters, Controller, Need, require};
use crate::{BodyId, BodyType, Character, Event, Fluid, InteractionFilter, Joint, JointKind, Material};
use std::collections::BTreeSet;

pub(super) fn read_format_1(contents: &[u8]) -> Result<Snapshot> {
    let input = &mut Reader(contents);
    let loader = read_state(input, settings_1, body_1, joint_1)?;
    finish(loader, input)
}

pub(super) fn read_format_2(contents: &[u8]) -> Result<Snapshot> {
    let input = &mut Reader(contents);
    let mut loader = read_state(input, settings_2, body_2, joint_2)?;
    let _has_stepped: bool = input.get()?;
    loader.state.characters = Characters::from_list(list(input, controller)?);
    loader.state.arriving.bodies = input.get()?;
    loader.state.removed = input.get()?;
    let (events, removed) = (list(input, event_2)?, input.get()?);
    let mut snapshot = finish(loader, input)?;
    snapshot.report.events = events;
    snapshot.report.removed = removed;
    Ok(snapshot)
}

fn read_state(
    input: &mut Reader,
    settings: Read<Rules>,
    body: Read<(BodyOptions, SavedBody, Need)>,
    joint: Read<Joint>,
) -> Result<Loader> {
    let mut loader = Loader::default();
    loader.state.rules = settings(input)?;
    loader.state.step_count = input.get()?;
    loader.state.dt = input.get()?;
    loader.slots(input)?;
    loader.groups(input)?;
    loader.compounds(input)?;
    loader.bodies(input, body, shape_props)?;
    loader.joints(input, joint)?;
    loader.arbiters(input)?;
    loader.state.unexamined = input.get()?;
    loader.state.events = list(input, event_1)?;
    Ok(loader)
}

/// These formats hold masses in which the parts of a rounded shape count twice where they overlap. Buoyancy no longer does,
/// so such a body would sink. It is weighed again.
fn finish(loader: Loader, input: &Reader) -> Result<Snapshot> {
    require(input.0.is_empty(), "there is more after the contents")?;
    let mut snapshot = loader.finish()?;
    let state = &mut snapshot.state;
    let rounded = state.shapes.sources.keys().filter(|&&leader| state.shapes.hull(leader).radius > 0.0);
    let bodies: BTreeSet<u32> = sort::inserted(rounded.map(|&leader| state.shapes.body(leader)));
    state.review(bodies.into_iter().filter(|&body| state.bodies.kind(body) == BodyType::Dynamic).collect());
    Ok(snapshot)
}

fn list<T>(input: &mut Reader, read: Read<T>) -> Result<Vec<T>> {
    (0..input.length()?).map(|_| read(input)).collect()
}

fn settings_1(input: &mut Reader) -> Result<Rules> {
    Ok(Rules {
        gravity: input.get()?,
        substeps: input.get()?,
        sleep: input.get()?,
        units_per_meter: input.get()?,
        hit_speed: input.get()?,
        max_speed: input.get()?,
        max_boost: input.get::<u32>()?.try_into().unwrap_or(u8::MAX),
        pair_budget: input.get()?,
        ..Rules::UNSTORED
    })
}

fn settings_2(input: &mut Reader) -> Result<Rules> {
    let base = settings_1(input)?;
    Ok(Rules {
        contact_hertz: input.get()?,
        contact_damping: input.get()?,
        joint_hertz: input.get()?,
        joint_damping: input.get()?,
        max_push_speed: input.get()?,
        min_bounce_speed: input.get()?,
        sleep_speed: input.get()?,
        sleep_time: input.get()?,
        max_strain: input.get()?,
        ..base
    })
}

fn body_1(input: &mut Reader) -> Result<(BodyOptions, SavedBody, Need)> {
    let mut options = BodyOptions::UNSTORED;
    options.kind = input.get()?;
    [options.enabled, options.bullet, options.fixed_rotation, options.fixed_position] = input.get()?;
    options.boost = input.get()?;
    match input.get::<u8>()? {
        0 => {}
        1 => options.mass = Some(input.get()?),
        2 => options.mass_properties = Some(input.get()?),
        _ => return Err(bad("there is no such source of a mass")),
    }
    options.group = input.get()?;
    options.compound = input.get()?;
    Ok((options, input.get()?, Need::default()))
}

fn body_2(input: &mut Reader) -> Result<(BodyOptions, SavedBody, Need)> {
    let (options, saved, need) = body_1(input)?;
    let [factor, _wanted_factor] = Sparse::read(input)?;
    Ok((options, saved, Need { factor, ..need }))
}

fn shape_props(input: &mut Reader) -> Result<ShapeProps> {
    let mut material = Material::UNSTORED;
    [material.friction, material.restitution, material.rolling_resistance, material.surface_speed] = input.get()?;
    [material.friction_rule, material.restitution_rule] = input.get()?;
    let mut props = ShapeProps { material, ..ShapeProps::UNSTORED };
    props.filter = InteractionFilter { bits: input.get()?, has_collision_filter: false };
    props.density = input.get()?;
    [props.sensor, props.pre_solve] = input.get()?;
    props.group = input.get()?;
    if input.get()? {
        let mut fluid = Fluid::UNSTORED;
        [fluid.density, fluid.viscosity] = input.get()?;
        fluid.gravity = input.get()?;
        props.fluid = Some(fluid);
    }
    props.one_way = input.get()?;
    Ok(props.with_implied_collision_filter())
}

fn joint_1(input: &mut Reader) -> Result<Joint> {
    let mut joint = Joint { kind: input.get()?, bodies: input.get()?, ..Joint::UNSTORED };
    require(input.get::<u8>()? == 0, "a joint's anchors are not in its bodies' frames")?;
    joint.anchors = Some(input.get()?);
    joint.vector = input.get()?;
    joint.points = input.get()?;
    joint.ratio = input.get()?;
    [joint.limits, joint.motor, joint.spring] = input.get()?;
    joint.rest = input.get()?;
    joint.reference_angle = input.get()?;
    [joint.max_force, joint.break_force, joint.break_torque, joint.break_error] = input.get()?;
    [joint.interact, joint.enabled] = input.get()?;
    joint.compound = input.get()?;
    joint.user_data = input.get()?;
    Ok(joint)
}

/// An axis lock is a prismatic joint with a flag.
fn joint_2(input: &mut Reader) -> Result<Joint> {
    let joint = joint_1(input)?;
    Ok(if input.get()? { Joint { kind: JointKind::AxisLock, ..joint } } else { joint })
}

fn controller(input: &mut Reader) -> Result<Controller> {
    let mut own = Controller::new(input.get()?, Character::UNSTORED);
    let options = &mut own.options;
    options.up = input.get()?;
    options.skin = input.get()?;
    [options.max_climb, options.min_slide] = input.get()?;
    [options.step_height, options.snap] = input.get()?;
    options.mass = input.get()?;
    Ok(Controller { ground: input.get()?, is_crushed: input.get()?, dropped_from: input.get()?, ..own })
}

/// A joint that broke does not name its bodies.
fn event_1(input: &mut Reader) -> Result<Event> {
    const JOINT_BROKE: u8 = 5;
    let Some(rest) = input.0.strip_prefix(&[JOINT_BROKE]) else { return input.get() };
    input.0 = rest;
    Ok(Event::JointBroke { joint: input.get()?, user_data: input.get()?, bodies: [BodyId::from_bits(0); 2] })
}

fn event_2(input: &mut Reader) -> Result<Event> {
    Ok(match (event_1(input)?, input.get()?) {
        (Event::JointBroke { joint, user_data, .. }, Some(bodies)) => Event::JointBroke { joint, user_data, bodies },
        (event, _) => event,
    })
}
