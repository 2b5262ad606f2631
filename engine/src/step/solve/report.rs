//! What a worker finds out about a pack while its results are still in that worker's cache.
//!
//! A *place* is a body's index in its pack, as against its index in the world. A giant pack's crew looks at it in *sections*.

use super::notices::Notices;
use super::section::Section;
use super::strain::StrainGauge;
use crate::state::{Clearance, State};
use crate::sweeps::{Attempt, FastKinematics, Retry, add_slow_bodies};
use skerry2d_broadphase::span_of;
use skerry2d_solver::{Hands, IslandSet, Pack};
use std::ops::Range;

/// A sweep costs about as much as this many bodies do in another loop.
const SWEEP_COST: usize = 4;

/// The kinds of record that a pack has results for, each with an index of its own in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Body,
    Contact,
    Joint,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Body, Self::Contact, Self::Joint];

    /// How many of them a pack has. A joint counts once for each of its rows.
    pub fn count(self, pack: &Pack) -> usize {
        match self {
            Self::Body => pack.bodies().0.len(),
            Self::Contact => pack.contacts().len(),
            Self::Joint => pack.joint_row_count(),
        }
    }

    /// The index in the world of one of those.
    pub fn index(self, pack: &Pack, position: usize) -> u32 {
        let index = match self {
            Self::Body => pack.bodies().0.get(position).copied(),
            Self::Contact => pack.contact_run(position..position + 1).next().map(|(slot, ..)| slot),
            Self::Joint => pack.joint_item(position),
        };
        index.expect("the position is below the count")
    }
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    /// By kind.
    spans: [Range<usize>; Kind::ALL.len()],
    /// By place.
    pub clearances: Vec<Clearance>,
    /// What is found in the pack is in their lists, one after another. There is at least one once the results are checked.
    pub sections: Vec<Section>,
    /// The places of the bodies to sweep, ascending.
    swept: Vec<usize>,
    /// How many bodies were swept. One that a second solve has stopped at its wall was swept in the first.
    pub swept_count: usize,
    pub retry: Retry,
    pub(super) gauge: StrainGauge,
}

impl Report {
    /// A range that holds the indices of the pack's records of a kind.
    pub fn span(&self, kind: Kind) -> Range<usize> {
        self.spans[kind as usize].clone()
    }

    /// Spans of the contacts and joints serve only to tell which threads of a merge need look at the pack.
    pub(super) fn measure_spans(&mut self, pack: &Pack, is_tight: bool) {
        self.spans = [span_of(pack.bodies().0.iter().copied()), 0..usize::MAX, 0..usize::MAX];
        if is_tight {
            self.spans[Kind::Contact as usize] = span_of(pack.contacts().map(|(slot, _)| slot));
            self.spans[Kind::Joint as usize] = span_of(pack.joint_items());
        }
    }

    /// Where to put what is found in the pack as a whole.
    pub(super) fn notices(&mut self) -> &mut Notices {
        &mut self.sections[0].notices
    }

    /// Starts the report afresh, up to the bodies whose paths run into something.
    pub(super) fn check_results(
        &mut self,
        pack: &mut Pack,
        state: &State,
        islands: &IslandSet,
        kinematics: &FastKinematics,
        attempt: Attempt,
        hands: &mut Hands,
    ) {
        self.sections.resize_with(self.sections.len().max(hands.most_runs()), Section::default);
        self.sections.iter_mut().for_each(Section::clear);
        let is_dynamic = !pack.islands().is_empty();
        let (bodies, poses, travels) = pack.bodies_mut();
        let body_count = bodies.len();
        let length = hands.run_length(body_count);
        let runs = (0..).step_by(length).zip(poses.chunks_mut(length).zip(travels.chunks_mut(length)));
        hands.for_each(runs.zip(&mut self.sections), |((first, results), section)| {
            section.check_bodies(first, &bodies[first..], results, is_dynamic, state);
        });

        let pack = &*pack;
        let count = pack.contacts().len();
        let length = hands.run_length(count);
        hands.for_each((0..count).step_by(length).zip(&mut self.sections), |(first, section)| {
            section.check_contacts(pack, first..count.min(first + length), state);
        });

        self.swept.clear();
        self.sections.iter_mut().for_each(|section| self.swept.append(&mut section.fast));
        let in_walls = self.sections.iter().flat_map(|section| &section.in_walls).copied();
        let diverged = self.sections.iter().flat_map(|section| &section.notices.diverged).copied();
        add_slow_bodies(&mut self.swept, pack, state, islands, kinematics, in_walls, diverged);
        let before = if attempt == Attempt::Retry { self.swept_count } else { 0 };
        self.swept_count = before.max(self.swept.len());
        self.sweep(pack, state, kinematics, attempt, hands);
    }

    /// Lists the bodies that meet a wall. After the first attempt it also gives `retry` the impacts of jointed bodies.
    fn sweep(&mut self, pack: &Pack, state: &State, kinematics: &FastKinematics, attempt: Attempt, hands: &mut Hands) {
        let length = hands.run_length(SWEEP_COST * self.swept.len()) / SWEEP_COST;
        hands.for_each(self.swept.chunks(length).zip(&mut self.sections), |(places, section)| {
            section.sweeps.sweep(places, pack, state, kinematics, &mut section.notices.flights);
        });
        if attempt == Attempt::First {
            self.retry.clear();
            for section in &mut self.sections {
                section.sweeps.prepare_retry(pack, state, kinematics, &mut self.retry);
            }
        }
    }

    /// Takes each body's travel from its clearance, and looks at the parts of those that have none left.
    pub(super) fn refit_boxes(&mut self, pack: &Pack, state: &State, hands: &mut Hands) {
        let count = pack.bodies().0.len();
        self.clearances.resize(count, Clearance::NONE);
        let length = hands.run_length(count);
        let runs = (0..).step_by(length).zip(self.clearances.chunks_mut(length));
        hands.for_each(runs.zip(&mut self.sections), |((first, clearances), section)| {
            section.refit_boxes(pack, first, clearances, state);
        });
    }
}
