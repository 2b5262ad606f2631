//! Writes the state: things with ids in the order of their ids, and arbiters in key order.

use super::codec::{Codec, Sparse, write_all};
use super::convert::SavedBody;
use super::extras::Extras;
use super::record::Record;
use super::{Snapshot, format_1, formats};
use crate::InteractionKind;
use crate::state::{Bodies, Life, State};
use std::collections::BTreeMap;

pub(super) fn snapshot(snapshot: &Snapshot, out: &mut Vec<u8>) {
    let state = &snapshot.state;
    let State { groups, bodies, shapes, joints, pairs, .. } = state;
    write_all!(out; formats::Settings::of(&state.rules), state.step_count, state.dt);
    for slots in [&groups.group_slots, &groups.compound_slots, &bodies.slots, &shapes.slots, &joints.slots] {
        format_1::Slots::of(slots).write(out);
    }
    for index in groups.group_slots.used() {
        format_1::Group::of(&groups.groups[index as usize]).write(out);
    }
    for index in groups.compound_slots.used() {
        format_1::Compound::of(&groups.compounds[index as usize]).write(out);
    }

    let mut tables = Tables::default();
    for index in bodies.slots.used() {
        formats::Body::of(&saved_body(bodies, index)).write(out);
        let leaders = shapes.of_body.iter(index).filter(|&part| shapes.parts[part as usize].leader == part);
        (leaders.clone().count() as u32).write(out);
        leaders.for_each(|leader| shape(state, leader, &mut tables, out));
    }
    for index in joints.slots.used() {
        formats::Joint::of(&joints.specs[index as usize]).write(out);
        <[format_1::RowImpulses; 3]>::of(&joints.impulses_of(index)).write(out);
    }
    let slots = pairs.sorted(pairs.living());
    (slots.len() as u32).write(out);
    slots.into_iter().for_each(|slot| arbiter(state, slot, out));
    write_all!(out; unexamined_parts(state), Vec::<format_1::Event>::of(&state.events));
    formats::Extras::of(&Extras::of(snapshot)).write(out);
}

/// The edited parts that rest. A step skips the others, and a part that comes to rest by an edit is listed again.
pub(super) fn unexamined_parts(state: &State) -> Vec<u32> {
    let rests = |&part: &u32| state.shapes.slots.is_used(part) && state.solids().status_of(part).is_resting();
    let mut parts: Vec<u32> = state.unexamined.iter().copied().filter(rests).collect();
    parts.sort_unstable();
    parts.dedup();
    parts
}

pub(super) fn saved_body(bodies: &Bodies, index: u32) -> SavedBody {
    let state = &bodies.states[index as usize];
    let details = &bodies.details[index as usize];
    SavedBody {
        options: *bodies.options(index),
        user_data: bodies.user_data[index as usize],
        props: bodies.props[index as usize],
        center: state.center,
        angle: state.angle,
        velocity: state.velocity,
        angular_velocity: state.angular_velocity,
        quiet_time: state.quiet_time,
        need: bodies.needs[index as usize],
        drift: bodies.drifts[index as usize],
        mass: details.mass,
        status: bodies.status(index),
        next_asleep: details.next_asleep,
    }
}

fn shape(state: &State, leader: u32, tables: &mut Tables, out: &mut Vec<u8>) {
    let shapes = &state.shapes;
    let parts = shapes.parts_of(leader);
    tables.props.write(&formats::ShapeProps::of(shapes.props(leader)), out);
    write_all!(out; shapes.user_data[leader as usize], parts.clone().count() as u32);
    for part in parts {
        part.write(out);
        let hull = shapes.hull(part);
        let vertices = hull.vertices().map(Into::into).collect();
        tables.hulls.write(&format_1::Hull { radius: hull.radius, vertices }, out);
        Sparse(shapes.origins[part as usize].to_array()).write(out);
    }
    if let Some(source) = shapes.sources.get(&leader) {
        format_1::Source::of(source).write(out);
    }
}

fn arbiter(state: &State, slot: u32, out: &mut Vec<u8>) {
    let pairs = &state.pairs;
    let record = pairs.record(slot);
    let arbiter = format_1::Arbiter {
        parts: record.key.proxies(),
        kind: Record::of(&record.kind),
        is_awake: record.life == Life::Awake,
        ignore: Record::of(&record.ignore),
        age: (state.step_count as u32).wrapping_sub(record.renewed),
    };
    arbiter.write(out);
    match record.kind {
        InteractionKind::Collision => {
            format_1::Manifold::of(pairs.manifold(slot)).write(out);
            format_1::ContactImpulses::of(pairs.impulses(slot)).write(out);
            format_1::Traction::of(&pairs.traction(slot)).write(out);
        }
        InteractionKind::Fluid => {
            let (immersion, impulses) = pairs.immersion(slot);
            format_1::Immersion::of(immersion).write(out);
            format_1::FluidImpulses::of(impulses).write(out);
        }
        InteractionKind::Sensor => {}
    }
}

#[derive(Default)]
struct Tables {
    props: Table,
    hulls: Table,
}

/// Numbers values as they first appear. Each use is written as that number, and the first use also as the value.
#[derive(Default)]
struct Table {
    numbers: BTreeMap<Vec<u8>, u32>,
    encoded: Vec<u8>,
}

impl Table {
    fn write(&mut self, value: &impl Codec, out: &mut Vec<u8>) {
        self.encoded.clear();
        value.write(&mut self.encoded);
        if let Some(number) = self.numbers.get(&self.encoded) {
            return number.write(out);
        }
        let number = self.numbers.len() as u32;
        number.write(out);
        out.extend_from_slice(&self.encoded);
        self.numbers.insert(self.encoded.clone(), number);
    }
}
