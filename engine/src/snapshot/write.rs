//! Writes the state: things with ids in the order of their ids, and arbiters in key order.

use super::Snapshot;
use super::codec::{Codec, Form, Sparse, write_all};
use super::records::{Drift, SavedArbiter, SavedBody};
use super::sections::{Section, SectionWriter};
use crate::InteractionKind;
use crate::state::{Life, State};
use std::collections::BTreeMap;

pub(super) fn snapshot(Snapshot { state, report, moved, .. }: &Snapshot, out: &mut Vec<u8>) {
    let State { groups, bodies, shapes, joints, pairs, .. } = state;
    let mut out = SectionWriter(out);
    out.add_with(Section::Settings, |out| state.rules.write(out));
    out.add(Section::StepCount, &state.step_count);
    out.add(Section::TimeStep, &state.dt);
    out.add_with(Section::Slots, |out| {
        write_all!(out; groups.group_slots, groups.compound_slots, bodies.slots, shapes.slots, joints.slots);
    });
    out.add_with(Section::Groups, |out| {
        groups.group_slots.used().for_each(|index| groups.groups[index as usize].write(out));
    });
    out.add_with(Section::Compounds, |out| {
        groups.compound_slots.used().for_each(|index| groups.compounds[index as usize].write(out));
    });
    let mut tables = Tables::default();
    out.add_with(Section::Bodies, |out| bodies.slots.used().for_each(|index| body(state, index, &mut tables, out)));
    out.add_with(Section::Joints, |out| {
        joints.slots.used().for_each(|index| write_all!(out; joints.specs[index as usize], joints.impulses_of(index)));
    });
    out.add_with(Section::Arbiters, |out| {
        let slots = pairs.sorted(pairs.living());
        slots.len().write(out);
        slots.into_iter().for_each(|slot| arbiter(state, slot, out));
    });
    out.add(Section::EditedParts, &unexamined_parts(state));
    out.add(Section::Events, &state.events);
    out.add_column(Section::Needs, bodies.slots.used().map(|body| bodies.needs[body as usize]));
    out.add_column(Section::Drifts, bodies.slots.used().map(|body| Drift { drift: bodies.drifts[body as usize] }));
    out.add_column(Section::DirectSteps, joints.slots.used().map(|joint| joints.direct_steps[joint as usize]));
    out.add(Section::Characters, &state.characters.iter().copied().collect::<Vec<_>>());
    out.add_column(Section::InheritedVelocities, state.characters.iter().map(|own| own.inherited));
    out.add_column(Section::Runs, state.characters.iter().map(|own| own.run));
    out.add(Section::Arriving, &state.arriving.bodies);
    out.add(Section::Removed, &state.removed);

    out.add(Section::LastEvents, &report.events);
    out.add(Section::LastRemoved, &report.removed);
    out.add(Section::Moved, moved);
    out.add(Section::Counts, &report.stats);
    let travels = active_bodies(state).into_iter().map(|body| state.caches.travels[body as usize]);
    out.add_column(Section::Travels, travels);
    out.add_column(Section::Trails, state.characters.iter().map(|own| own.trail));
}

/// The bodies whose last move is stored, for smooth poses. Any other's is zero.
pub(super) fn active_bodies(state: &State) -> Vec<u32> {
    state.bodies.awake.iter().chain(state.bodies.kinematic.iter()).collect()
}

/// The edited parts that rest. A step skips the others, and a part that comes to rest by an edit is listed again.
pub(super) fn unexamined_parts(state: &State) -> Vec<u32> {
    let rests = |&part: &u32| state.shapes.slots.is_used(part) && state.solids().status_of(part).is_resting();
    let mut parts: Vec<u32> = state.unexamined.iter().copied().filter(rests).collect();
    parts.sort_unstable();
    parts.dedup();
    parts
}

fn body(state: &State, index: u32, tables: &mut Tables, out: &mut Vec<u8>) {
    let State { bodies, shapes, .. } = state;
    let leaders = shapes.of_body.iter(index).filter(|&part| shapes.parts[part as usize].leader == part);
    write_all!(out; bodies.options(index), SavedBody::of(bodies, index), leaders.clone().count());
    leaders.for_each(|leader| shape(state, leader, tables, out));
}

fn shape(state: &State, leader: u32, tables: &mut Tables, out: &mut Vec<u8>) {
    let shapes = &state.shapes;
    let parts = shapes.parts_of(leader);
    tables.props.write(shapes.props(leader), out);
    write_all!(out; shapes.user_data[leader as usize], parts.clone().count());
    for part in parts {
        part.write(out);
        tables.hulls.write(shapes.hull(part), out);
        Sparse::write(&shapes.origins[part as usize], out);
    }
    if let Some(source) = shapes.sources.get(&leader) {
        source.provenance.write(out);
    }
}

fn arbiter(state: &State, slot: u32, out: &mut Vec<u8>) {
    let pairs = &state.pairs;
    let record = pairs.record(slot);
    let arbiter = SavedArbiter {
        parts: record.key.proxies(),
        kind: record.kind,
        is_awake: record.life == Life::Awake,
        ignore: record.ignore,
        age: (state.step_count as u32).wrapping_sub(record.renewed),
    };
    arbiter.write(out);
    match record.kind {
        InteractionKind::Collision => write_all!(out; pairs.manifold(slot), pairs.impulses(slot), pairs.traction(slot)),
        InteractionKind::Fluid => {
            let (immersion, impulses) = pairs.immersion(slot);
            write_all!(out; immersion, impulses);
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
