//! Reads the state in the order in which it was written, checks it, and builds the caches.
//!
//! An index is checked here before it is first followed. All other checks are in `State::validate`.

use super::codec::{Reader, Sparse, bad};
use super::convert::SavedBody;
use super::extras::Extras;
use super::record::Record;
use super::{Snapshot, format_1};
use crate::builders::ShapeProps;
use crate::error::Result;
use crate::geometry::{Hull, MAX_VERTICES, Piece};
use crate::settings::Rules;
use crate::sort;
use crate::state::{ContactConstraint, NewArbiter, State, require};
use crate::{Body, BodyType, Compound, InteractionGroup, InteractionKind, Joint};
use glam::Vec2;
use skerry2d_broadphase::{Alone, PairKey};
use skerry2d_solver::NONE;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Reads what `write::snapshot` wrote, in a format whose settings, bodies, shapes, joints and extras have these records.
pub(super) fn with<S, B, P, J, X>(contents: &[u8]) -> Result<Snapshot>
where
    S: Record<Rules>,
    B: Record<SavedBody>,
    P: Record<ShapeProps>,
    J: Record<Joint>,
    X: Record<Extras>,
{
    let mut loader = Loader {
        input: Reader(contents),
        state: State::default(),
        props: Vec::new(),
        hulls: Vec::new(),
        unread_parts: Vec::new(),
    };
    loader.state.rules = loader.input.get::<S>()?.value();
    loader.clock_and_slots()?;
    for index in loader.state.bodies.slots.used().collect::<Vec<_>>() {
        let body = loader.input.get::<B>()?.value();
        loader.body(index, body)?;
        (0..loader.input.length()?).try_for_each(|_| loader.shape(index, |input| Ok(input.get::<P>()?.value())))?;
    }
    require(!loader.unread_parts.contains(&true), "a shape has no body")?;
    for index in loader.state.joints.slots.used().collect::<Vec<_>>() {
        let spec = loader.input.get::<J>()?.value();
        loader.joint(index, spec)?;
    }
    (0..loader.input.length()?).try_fold(PairKey::new(0, 0), |previous, _| loader.arbiter(previous))?;

    let Loader { mut input, mut state, .. } = loader;
    state.unexamined = input.get()?;
    state.events = input.get::<Vec<format_1::Event>>()?.value();
    let mut snapshot = input.get::<X>()?.value().added_to(state)?;
    let state = &mut snapshot.state;
    require(state.unexamined.iter().all(|&part| state.shapes.slots.is_used(part)), "an edit names a missing shape")?;
    require(input.0.is_empty(), "there is more after the contents")?;
    state.validate()?;
    build_caches(state);
    Ok(snapshot)
}

/// Formats 1 and 2 hold masses in which the parts of a rounded shape count twice where they overlap. Buoyancy no longer
/// does, so such a body would sink.
pub(super) fn weigh_rounded_shapes_again(mut snapshot: Snapshot) -> Snapshot {
    let state = &mut snapshot.state;
    let rounded = state.shapes.sources.keys().filter(|&&leader| state.shapes.hull(leader).radius > 0.0);
    let bodies: BTreeSet<u32> = sort::inserted(rounded.map(|&leader| state.shapes.body(leader)));
    state.review(bodies.into_iter().filter(|&body| state.bodies.kind(body) == BodyType::Dynamic).collect());
    snapshot
}

/// Every part enters the broadphase as new, so the next step finds all pairs again.
fn build_caches(state: &mut State) {
    for body in state.bodies.slots.used().collect::<Vec<_>>() {
        state.apply_mass(body);
        state.register_parts(body);
        state.forget_seams(&state.shapes.of_body.iter(body).collect::<Vec<_>>());
        let props = &state.bodies.props[body as usize];
        if props.force != Vec2::ZERO || props.torque != 0.0 {
            state.bodies.forced.push(body);
        }
    }
    state.caches.broadphase.reindex(&mut Alone);
}

struct Loader<'a> {
    input: Reader<'a>,
    state: State,
    /// The values that have appeared so far, by number.
    props: Vec<ShapeProps>,
    hulls: Vec<Hull>,
    /// For each slot, whether it is in use and no body has claimed it yet.
    unread_parts: Vec<bool>,
}

impl Loader<'_> {
    fn clock_and_slots(&mut self) -> Result<()> {
        let Self { input, state, .. } = self;
        state.step_count = input.get()?;
        state.dt = input.get()?;
        let groups = &mut state.groups;
        [groups.group_slots, groups.compound_slots, state.bodies.slots, state.shapes.slots, state.joints.slots] =
            input.get::<[format_1::Slots; 5]>()?.value();
        // A group or a compound is checked before anything is listed under it, since its index sizes an array.
        for index in groups.group_slots.used().collect::<Vec<_>>() {
            let group: InteractionGroup = input.get::<format_1::Group>()?.value();
            groups.check_group(group.parent)?;
            groups.write_group(index, group);
        }
        for index in groups.compound_slots.used().collect::<Vec<_>>() {
            let compound: Compound = input.get::<format_1::Compound>()?.value();
            groups.check_compound(compound.parent).and(groups.check_group(compound.group))?;
            groups.write_compound(index, compound);
        }
        let slots = &state.shapes.slots;
        self.unread_parts = (0..slots.generations().len() as u32).map(|part| slots.is_used(part)).collect();
        Ok(())
    }

    fn body(&mut self, index: u32, saved: SavedBody) -> Result<()> {
        let SavedBody { options, user_data, props, center: position, angle, velocity, angular_velocity, .. } = saved;
        let body = Body { options, user_data, props, position, angle, velocity, angular_velocity, ..Body::fixed() };
        self.state.groups.check_group(options.group).and(self.state.groups.check_compound(options.compound))?;
        self.state.caches.add_body(index);
        let bodies = &mut self.state.bodies;
        bodies.write(index, &body);
        bodies.states[index as usize].quiet_time = saved.quiet_time;
        bodies.details[index as usize].mass = saved.mass;
        bodies.details[index as usize].next_asleep = saved.next_asleep;
        bodies.needs.set(index, saved.need);
        bodies.drifts.set(index, saved.drift);
        bodies.set_status(index, saved.status);
        Ok(())
    }

    fn shape(&mut self, body: u32, read_props: fn(&mut Reader) -> Result<ShapeProps>) -> Result<()> {
        let input = &mut self.input;
        let shapes = &mut self.state.shapes;
        let props = from_table(&mut self.props, input, read_props)?;
        self.state.groups.check_group(props.group)?;
        let user_data: u64 = input.get()?;
        let count = input.length()?;
        require(count > 0, "a shape has no parts")?;
        let mut leader = NONE;
        let mut previous = None;
        for _ in 0..count {
            let part: u32 = input.get()?;
            let is_unread = self.unread_parts.get_mut(part as usize).is_some_and(std::mem::take);
            require(is_unread && previous < Some(part), "a shape's parts are missing, repeated or out of order")?;
            leader = leader.min(part);
            previous = Some(part);
            let hull = from_table(&mut self.hulls, input, hull)?;
            let Sparse(origin) = input.get()?;
            shapes.write(part, body, leader, &Piece { hull, origin: Vec2::from_array(origin) }, &props, count > 1);
            shapes.user_data.set(part, user_data);
        }
        if count > 1 {
            Arc::make_mut(&mut shapes.sources).insert(leader, Arc::new(input.get::<format_1::Source>()?.value()));
        }
        Ok(())
    }

    fn joint(&mut self, index: u32, spec: Joint) -> Result<()> {
        let State { joints, bodies, groups, .. } = &mut self.state;
        spec.bodies.iter().try_for_each(|&id| bodies.index_of(id).map(drop))?;
        groups.check_compound(spec.compound)?;
        joints.write(index, spec, bodies);
        joints.set_impulses(index, self.input.get::<[format_1::RowImpulses; 3]>()?.value());
        Ok(())
    }

    /// Returns the arbiter's key, which must come after the previous one's.
    fn arbiter(&mut self, previous: PairKey) -> Result<PairKey> {
        let Self { input, state, .. } = self;
        let format_1::Arbiter { parts: [a, b], kind, is_awake, ignore, age } = input.get()?;
        let key = PairKey::new(a, b);
        require(a < b && previous < key, "the arbiters are out of order")?;
        require(state.shapes.slots.is_used(a) && state.shapes.slots.is_used(b), "an arbiter names a missing shape")?;
        let kind = kind.value();
        let slot =
            state.begin_interaction(&NewArbiter { key, kind, constraint: Default::default(), drift_budget: 0.0 });
        // It began long ago.
        state.events.clear();
        let pairs = &mut state.pairs;
        pairs.set_ignore(slot, ignore.value());
        pairs.backdate(slot, age);
        match kind {
            InteractionKind::Collision => {
                let manifold = input.get::<format_1::Manifold>()?.value();
                *pairs.impulses_mut(slot) = input.get::<format_1::ContactImpulses>()?.value();
                let traction = input.get::<format_1::Traction>()?.value();
                pairs.set_constraint(slot, &ContactConstraint { manifold, traction });
            }
            InteractionKind::Fluid => {
                let (immersion, impulses) = pairs.immersion_mut(slot);
                *immersion = input.get::<format_1::Immersion>()?.value();
                *impulses = input.get::<format_1::FluidImpulses>()?.value();
            }
            InteractionKind::Sensor => {}
        }
        pairs.set_awake(slot, is_awake);
        Ok(key)
    }
}

fn hull(input: &mut Reader) -> Result<Hull> {
    let format_1::Hull { radius, vertices } = input.get()?;
    let vertices: Vec<Vec2> = vertices.value();
    require((1..=MAX_VERTICES).contains(&vertices.len()), "a convex part has no vertex, or too many")?;
    Ok(Hull::new(&vertices, radius))
}

/// Reads a value's number, and the value too if this is its first use.
fn from_table<T: Copy>(table: &mut Vec<T>, input: &mut Reader, read: fn(&mut Reader) -> Result<T>) -> Result<T> {
    let number = input.get::<u32>()? as usize;
    if number == table.len() {
        table.push(read(input)?);
    }
    table.get(number).copied().ok_or_else(|| bad("a shape names a missing outline or material"))
}
