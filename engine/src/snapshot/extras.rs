//! What format 1 has no place for: characters, target poses, the user data of what was removed, and all that can be read or
//! drawn of the last step.

use super::codec::Sparse;
use super::record::{Record, convert_structs};
use super::{Snapshot, format_1, format_2, format_3};
use crate::error::Result;
use crate::sort;
use crate::state::{Arriving, Characters, Controller, Moved, Removed, Report, State, Trail, require};
use crate::{Character, Event, Ground, StepStats};
use glam::Vec2;
use skerry2d_solver::Travel;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Extras {
    /// For each joint that exists.
    direct_steps: Vec<u8>,
    characters: Vec<Controller>,
    arriving: Vec<u32>,
    removed: Removed,
    last_events: Vec<Event>,
    last_removed: Removed,
    moved: Moved,
    counts: StepStats,
    /// Those of the active bodies, which smooth poses are drawn from. Any other body's is zero.
    travels: Vec<Travel>,
}

impl Extras {
    pub fn of(Snapshot { state, report, moved, .. }: &Snapshot) -> Self {
        Self {
            direct_steps: state.joints.slots.used().map(|joint| state.joints.direct_steps[joint as usize]).collect(),
            characters: state.characters.iter().copied().collect(),
            arriving: state.arriving.bodies.clone(),
            removed: state.removed.clone(),
            last_events: report.events.clone(),
            last_removed: report.removed.clone(),
            moved: moved.clone(),
            counts: report.stats,
            travels: active_bodies(state).into_iter().map(|body| state.caches.travels[body as usize]).collect(),
        }
    }

    /// Makes a snapshot of a state that lacks only these.
    pub fn added_to(self, mut state: State) -> Result<Snapshot> {
        require(self.moved.is_sound(state.bodies.slots.generations().len()), "the islands are not whole")?;
        let is_finite =
            |travel: &Travel| travel.shift.is_finite() && travel.turn.is_finite() && travel.swing.is_finite();
        require(self.travels.iter().all(is_finite), "a body's last move is out of range")?;
        for (body, travel) in active_bodies(&state).into_iter().zip(self.travels) {
            state.caches.travels[body as usize] = travel;
        }
        for (joint, steps) in state.joints.slots.used().zip(self.direct_steps) {
            state.joints.direct_steps.set(joint, steps);
        }
        state.characters = Characters::from_list(self.characters);
        state.arriving = Arriving { bodies: self.arriving };
        state.removed = self.removed;
        let report = Report { events: self.last_events, removed: self.last_removed, stats: self.counts };
        Ok(Snapshot { report, moved: self.moved, ..Snapshot::of(state) })
    }
}

fn active_bodies(state: &State) -> Vec<u32> {
    state.bodies.awake.iter().chain(state.bodies.kinematic.iter()).collect()
}

impl Record<Extras> for () {
    fn of(_: &Extras) -> Self {}

    fn value(self) -> Extras {
        Extras::default()
    }
}

convert_structs! {
    Extras => format_2::Extras { characters, arriving, removed, last_events, last_removed }
        without { direct_steps: Vec::new(), moved: Moved::default(), counts: StepStats::default(), travels: Vec::new() }
        ignoring { has_stepped };
    Extras => format_3::Extras {
        direct_steps, characters, arriving, removed, last_events, last_removed, moved, counts, travels
    };
    Moved => format_3::Moved { islands, kinematic };
    // The other numbers depend on the machine or on its caches.
    StepStats => format_3::Counts {
        awake_bodies, constraints, joints, islands, largest_island, boosted_islands, swept_bodies
    } without {
        times: Default::default(), serial_time: Default::default(), projected_time: Default::default(), apart_pairs: 0,
        tested_pairs: 0, packs: 0, new_packs: 0, moved_boxes: 0
    };
    Trail => format_3::Trail { walked, has_walked_since_step, carried };
    Controller => format_2::Controller { body, options, ground, is_crushed, dropped_from }
        without { trail: Default::default() };
    Character => format_2::Character { up, skin, max_climb, min_slide, step_height, snap, mass };
    Ground => format_2::Ground { shape, body, point, normal, velocity, is_firm };
    Removed => format_2::Removed { bodies, shapes };
}

impl Record<Controller> for format_3::Controller {
    fn of(controller: &Controller) -> Self {
        Self { base: Record::of(controller), trail: Record::of(&controller.trail) }
    }

    fn value(self) -> Controller {
        Controller { trail: self.trail.value(), ..self.base.value() }
    }
}

impl Record<Travel> for format_3::Travel {
    fn of(&Travel { shift, turn, swing }: &Travel) -> Self {
        Self { numbers: Sparse([shift.x, shift.y, turn, swing]) }
    }

    fn value(self) -> Travel {
        let Sparse([x, y, turn, swing]) = self.numbers;
        Travel { shift: Vec2::new(x, y), turn, swing }
    }
}

impl<Id: Ord> Record<BTreeMap<Id, u64>> for Vec<format_2::UserData>
where
    format_1::Id: Record<Id>,
{
    fn of(entries: &BTreeMap<Id, u64>) -> Self {
        entries.iter().map(|(id, &data)| format_2::UserData { id: Record::of(id), data }).collect()
    }

    fn value(self) -> BTreeMap<Id, u64> {
        sort::inserted(self.into_iter().map(|entry| (entry.id.value(), entry.data)))
    }
}

impl Record<Event> for format_2::Event {
    fn of(event: &Event) -> Self {
        let bodies = if let Event::JointBroke { bodies, .. } = event { Some(Record::of(bodies)) } else { None };
        Self { base: Record::of(event), bodies }
    }

    fn value(self) -> Event {
        match (self.base.value(), self.bodies) {
            (Event::JointBroke { joint, user_data, .. }, Some(bodies)) => {
                Event::JointBroke { joint, user_data, bodies: bodies.value() }
            }
            (event, _) => event,
        }
    }
}
