//! What format 1 has no place for: characters, target poses, the user data of what was removed, and the last step's report.

use super::record::{Record, convert_structs};
use super::{format_1, format_2};
use crate::sort;
use crate::state::{Arriving, Characters, Controller, Removed, Report, State};
use crate::{Character, Event, Ground};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Extras {
    has_stepped: bool,
    characters: Vec<Controller>,
    arriving: Vec<u32>,
    removed: Removed,
    last_events: Vec<Event>,
    last_removed: Removed,
}

impl Extras {
    pub fn of(state: &State, report: &Report) -> Self {
        Self {
            has_stepped: state.has_stepped,
            characters: state.characters.iter().copied().collect(),
            arriving: state.arriving.bodies.clone(),
            removed: state.removed.clone(),
            last_events: report.events.clone(),
            last_removed: report.removed.clone(),
        }
    }

    /// Gives the state its share, and returns the rest.
    pub fn put_into(self, state: &mut State) -> Report {
        state.has_stepped = self.has_stepped;
        state.characters = Characters::from_list(self.characters);
        state.arriving = Arriving { bodies: self.arriving };
        state.removed = self.removed;
        Report { events: self.last_events, removed: self.last_removed }
    }
}

impl Record<Extras> for () {
    fn of(_: &Extras) -> Self {}

    fn value(self) -> Extras {
        Extras::default()
    }
}

convert_structs! {
    Extras => format_2::Extras { has_stepped, characters, arriving, removed, last_events, last_removed };
    Controller => format_2::Controller { body, options, ground, is_crushed, dropped_from }
        without { trail: Default::default() };
    Character => format_2::Character { up, skin, max_climb, min_slide, step_height, snap, mass };
    Ground => format_2::Ground { shape, body, point, normal, velocity, is_firm };
    Removed => format_2::Removed { bodies, shapes };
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
