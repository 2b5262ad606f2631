//! Builds a state from the lists that every format has, checks it, and builds the caches.
//!
//! An index is checked here before it is first followed. All other checks are in `State::validate`.

use super::Snapshot;
use super::codec::{Codec, Form, Reader, Sparse, bad};
use super::records::{SavedArbiter, SavedBody};
use crate::builders::{BodyOptions, ShapeProps};
use crate::error::Result;
use crate::geometry::{Hull, Piece};
use crate::state::{ContactConstraint, Need, NewArbiter, State, require};
use crate::{Body, Compound, InteractionGroup, InteractionKind, Joint};
use glam::Vec2;
use skerry2d_broadphase::{Alone, PairKey};

/// Reads a record in which formats differ.
pub(super) type Read<T> = fn(&mut Reader) -> Result<T>;

/// Its methods are called in the order in which they are written.
#[derive(Default)]
pub(super) struct Loader {
    pub state: State,
    /// The values that have appeared so far, by number.
    props: Vec<ShapeProps>,
    hulls: Vec<Hull>,
    /// For each slot, whether it is in use and no body has claimed it yet.
    unread_parts: Vec<bool>,
}

impl Loader {
    pub fn slots(&mut self, input: &mut Reader) -> Result<()> {
        let State { groups, bodies, shapes, joints, .. } = &mut self.state;
        [groups.group_slots, groups.compound_slots, bodies.slots, shapes.slots, joints.slots] = input.get()?;
        self.unread_parts =
            (0..shapes.slots.generations().len() as u32).map(|part| shapes.slots.is_used(part)).collect();
        Ok(())
    }

    // A group or a compound is checked before anything is listed under it, since its index sizes an array.
    pub fn groups(&mut self, input: &mut Reader) -> Result<()> {
        let groups = &mut self.state.groups;
        for index in groups.group_slots.used().collect::<Vec<_>>() {
            let group: InteractionGroup = input.get()?;
            groups.check_group(group.parent)?;
            groups.write_group(index, group);
        }
        Ok(())
    }

    pub fn compounds(&mut self, input: &mut Reader) -> Result<()> {
        let groups = &mut self.state.groups;
        for index in groups.compound_slots.used().collect::<Vec<_>>() {
            let compound: Compound = input.get()?;
            groups.check_compound(compound.parent).and(groups.check_group(compound.group))?;
            groups.write_compound(index, compound);
        }
        Ok(())
    }

    pub fn bodies(
        &mut self,
        input: &mut Reader,
        read_body: Read<(BodyOptions, SavedBody, Need)>,
        read_props: Read<ShapeProps>,
    ) -> Result<()> {
        for index in self.state.bodies.slots.used().collect::<Vec<_>>() {
            let (options, saved, need) = read_body(input)?;
            self.body(index, options, saved)?;
            self.state.bodies.needs.set(index, need);
            (0..input.length()?).try_for_each(|_| self.shape(index, input, read_props))?;
        }
        require(!self.unread_parts.contains(&true), "a shape has no body")
    }

    fn body(&mut self, index: u32, options: BodyOptions, saved: SavedBody) -> Result<()> {
        let SavedBody { user_data, props, center: position, angle, motion, mass, rest } = saved;
        let [x, y, angular_velocity, quiet_time] = motion;
        let velocity = Vec2::new(x, y);
        let body = Body { options, user_data, props, position, angle, velocity, angular_velocity, ..Body::fixed() };
        self.state.groups.check_group(options.group).and(self.state.groups.check_compound(options.compound))?;
        self.state.caches.add_body(index);
        let bodies = &mut self.state.bodies;
        bodies.write(index, &body);
        bodies.states[index as usize].quiet_time = quiet_time;
        bodies.details[index as usize].mass = mass;
        bodies.details[index as usize].next_asleep = rest.next_asleep;
        bodies.set_status(index, rest.status);
        Ok(())
    }

    fn shape(&mut self, body: u32, input: &mut Reader, read_props: Read<ShapeProps>) -> Result<()> {
        let shapes = &mut self.state.shapes;
        let props = from_table(&mut self.props, input, read_props)?;
        self.state.groups.check_group(props.group)?;
        let user_data: u64 = input.get()?;
        let count = input.length()?;
        require(count > 0, "a shape has no parts")?;
        let mut first = None;
        for _ in 0..count {
            let part: u32 = input.get()?;
            let is_unread = self.unread_parts.get_mut(part as usize).is_some_and(std::mem::take);
            require(is_unread, "a shape's parts are missing or repeated")?;
            let leader = *first.get_or_insert(part);
            let hull = from_table(&mut self.hulls, input, Codec::read)?;
            shapes.write(part, body, leader, &Piece { hull, origin: Sparse::read(input)? }, &props, count > 1);
            shapes.user_data.set(part, user_data);
        }
        if let Some(leader) = first.filter(|_| count > 1) {
            shapes.set_source(leader, input.get()?);
        }
        Ok(())
    }

    pub fn joints(&mut self, input: &mut Reader, read_joint: Read<Joint>) -> Result<()> {
        let State { joints, bodies, groups, .. } = &mut self.state;
        for index in joints.slots.used().collect::<Vec<_>>() {
            let spec = read_joint(input)?;
            spec.bodies.iter().try_for_each(|&id| bodies.index_of(id).map(drop))?;
            groups.check_compound(spec.compound)?;
            joints.write(index, spec, bodies);
            joints.set_impulses(index, input.get()?);
        }
        Ok(())
    }

    pub fn arbiters(&mut self, input: &mut Reader) -> Result<()> {
        (0..input.length()?).try_fold(PairKey::new(0, 0), |previous, _| self.arbiter(input, previous)).map(drop)
    }

    /// Returns the arbiter's key, which must come after the previous one's.
    fn arbiter(&mut self, input: &mut Reader, previous: PairKey) -> Result<PairKey> {
        let state = &mut self.state;
        let SavedArbiter { parts: [a, b], kind, is_awake, ignore, age } = input.get()?;
        let key = PairKey::new(a, b);
        require(a < b && previous < key, "the arbiters are out of order")?;
        require(state.shapes.slots.is_used(a) && state.shapes.slots.is_used(b), "an arbiter names a missing shape")?;
        let slot =
            state.begin_interaction(&NewArbiter { key, kind, constraint: Default::default(), drift_budget: 0.0 });
        // It began long ago.
        state.events.clear();
        let pairs = &mut state.pairs;
        pairs.set_ignore(slot, ignore);
        pairs.backdate(slot, age);
        match kind {
            InteractionKind::Collision => {
                let manifold = input.get()?;
                *pairs.impulses_mut(slot) = input.get()?;
                pairs.set_constraint(slot, &ContactConstraint { manifold, traction: input.get()? });
            }
            InteractionKind::Fluid => {
                let (immersion, impulses) = pairs.immersion_mut(slot);
                *immersion = input.get()?;
                *impulses = input.get()?;
            }
            InteractionKind::Sensor => {}
        }
        pairs.set_awake(slot, is_awake);
        Ok(key)
    }

    /// Gives a snapshot that has nothing yet to tell of the last step.
    pub fn finish(self) -> Result<Snapshot> {
        let mut state = self.state;
        require(
            state.unexamined.iter().all(|&part| state.shapes.slots.is_used(part)),
            "an edit names a missing shape",
        )?;
        state.validate()?;
        build_caches(&mut state);
        Ok(Snapshot::of(state))
    }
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

/// Reads a value's number, and the value too if this is its first use.
fn from_table<T: Copy>(table: &mut Vec<T>, input: &mut Reader, read: Read<T>) -> Result<T> {
    let number = input.get::<u32>()? as usize;
    if number == table.len() {
        table.push(read(input)?);
    }
    table.get(number).copied().ok_or_else(|| bad("a shape names a missing outline or material"))
}
