//! Reads the sections of format 3.

use super::Snapshot;
use super::codec::Codec;
use super::loader::Loader;
use super::records::Drift;
use super::sections::{Section, Sections};
use super::write::active_bodies;
use crate::error::Result;
use crate::state::{Characters, Controller, Moved, Report, State, require};
use skerry2d_solver::Travel;

pub(super) fn snapshot(contents: &[u8]) -> Result<Snapshot> {
    let sections = Sections::of(contents)?;
    let mut loader = Loader::default();
    loader.state.rules = sections.read(Section::Settings, Codec::read)?;
    loader.state.step_count = sections.get(Section::StepCount)?;
    loader.state.dt = sections.get(Section::TimeStep)?;
    sections.read(Section::Slots, |input| loader.slots(input))?;
    sections.read(Section::Groups, |input| loader.groups(input))?;
    sections.read(Section::Compounds, |input| loader.compounds(input))?;
    sections.read(Section::Bodies, |input| {
        loader.bodies(input, |input| Ok((input.get()?, input.get()?, Default::default())), Codec::read)
    })?;
    sections.read(Section::Joints, |input| loader.joints(input, Codec::read))?;
    sections.read(Section::Arbiters, |input| loader.arbiters(input))?;

    let state = &mut loader.state;
    state.unexamined = sections.get(Section::EditedParts)?;
    state.events = sections.get(Section::Events)?;
    state.arriving.bodies = sections.get(Section::Arriving)?;
    state.removed = sections.get(Section::Removed)?;
    state.characters = characters(&sections)?;
    read_columns(&sections, state)?;

    let moved: Moved = sections.get(Section::Moved)?;
    require(moved.is_sound(state.bodies.slots.generations().len()), "the islands are not whole")?;
    let report = Report {
        run: None,
        events: sections.get(Section::LastEvents)?,
        removed: sections.get(Section::LastRemoved)?,
        stats: sections.get(Section::Counts)?,
    };
    Ok(Snapshot { report, moved, ..loader.finish()? })
}

fn characters(sections: &Sections) -> Result<Characters> {
    let mut list: Vec<Controller> = sections.get(Section::Characters)?;
    let places: Vec<u32> = (0..list.len() as u32).collect();
    for (place, trail) in sections.column(Section::Trails, &places)? {
        list[place as usize].trail = trail;
    }
    for (place, velocity) in sections.column(Section::InheritedVelocities, &places)? {
        list[place as usize].inherited = velocity;
    }
    for (place, run) in sections.column(Section::Runs, &places)? {
        list[place as usize].run = run;
    }
    Ok(Characters::from_list(list))
}

fn read_columns(sections: &Sections, state: &mut State) -> Result<()> {
    let bodies: Vec<u32> = state.bodies.slots.used().collect();
    for (body, need) in sections.column(Section::Needs, &bodies)? {
        state.bodies.needs.set(body, need);
    }
    for (body, Drift { drift }) in sections.column(Section::Drifts, &bodies)? {
        state.bodies.drifts.set(body, drift);
    }
    for (joint, steps) in sections.column(Section::DirectSteps, &state.joints.slots.used().collect::<Vec<_>>())? {
        state.joints.direct_steps.set(joint, steps);
    }
    for (body, travel) in sections.column::<Travel>(Section::Travels, &active_bodies(state))? {
        let is_finite = travel.shift.is_finite() && travel.turn.is_finite() && travel.swing.is_finite();
        require(is_finite, "a body's last move is out of range")?;
        state.caches.travels[body as usize] = travel;
    }
    Ok(())
}
