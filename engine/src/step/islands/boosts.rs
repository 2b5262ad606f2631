//! Chooses each island's boost: the factor on its substeps and on the frequency of its springs.
//!
//! A soft contact or joint gives by `load / (m w^2)`, so a boost of `b` divides the give by `b^2`. An island takes the
//! highest of three factors, each of which depends on that island alone:
//!
//! - the one that its bodies hold, which follows the strain that the last solve measured (`solve::strain`);
//! - a `forecast` from its masses, since a heavy load can crush what carries it before any strain is seen;
//! - any that one of its bodies asks for.

use super::forecast::{Forecast, STEEP};
use crate::state::{Bodies, State};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{IslandSet, Renumbering};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Boosted {
    island: usize,
    factor: f32,
}

#[derive(Debug, Default)]
pub(super) struct Boosts {
    /// Ascending: the islands whose masses differ steeply, or in which a body holds or asks for a boost. No other can be
    /// boosted, so no other is looked at in each step.
    candidates: Vec<u32>,
    /// Ascending.
    chosen: Vec<Boosted>,
    previous: Vec<Boosted>,
    forecast: Forecast,
}

impl Boosts {
    /// Keeps the candidates among the islands that were `kept`, and looks for more among the others.
    pub fn follow_islands(&mut self, state: &State, islands: &IslandSet, kept: &Renumbering) {
        self.candidates.retain_mut(|island| kept.get(*island).map(|new| *island = new).is_some());
        let starts = islands.body_start();
        kept.added(islands.count()).for_each(|island| {
            let places = starts[island as usize] as usize..starts[island as usize + 1] as usize;
            if is_candidate(&state.bodies, &islands.body_order()[places]) {
                self.candidates.push(island);
            }
        });
        self.candidates.sort_unstable();
    }

    pub fn add_candidate(&mut self, island: usize) {
        if let Err(place) = self.candidates.binary_search(&(island as u32)) {
            self.candidates.insert(place, island as u32);
        }
    }

    /// Chooses again, as strains change and normals turn without any edge changing. Returns whether the choice differs.
    pub fn choose(&mut self, state: &State, islands: &IslandSet) -> bool {
        std::mem::swap(&mut self.chosen, &mut self.previous);
        self.chosen.clear();
        for island in self.candidates.iter().map(|&island| island as usize) {
            let [bodies, ..] = islands.members_of(island..island + 1);
            let held =
                bodies.iter().fold(1.0, |most, &body| state.bodies.held_boosts[body as usize].factor.at_least(most));
            let asked = bodies.iter().map(|&body| state.bodies.summaries[body as usize].boost).max().unwrap_or(0);
            let automatic = held.at_least(self.forecast.boost(state, bodies)).at_most(state.rules.max_boost as f32);
            let factor = automatic.at_least(asked.into());
            if factor > 1.0 {
                self.chosen.push(Boosted { island, factor });
            }
        }
        self.chosen != self.previous
    }

    /// The number of boosted islands.
    pub fn count(&self) -> usize {
        self.chosen.len()
    }

    /// The boost of the first of these islands, and the end of the run among them that has the same.
    pub fn run_from(&self, islands: Range<usize>) -> (f32, usize) {
        let later = &self.chosen[self.chosen.partition_point(|boosted| boosted.island < islands.start)..];
        match later.first() {
            Some(&Boosted { island, factor }) if island == islands.start => {
                let alike =
                    later.iter().zip(islands.clone()).take_while(|&(&own, island)| own == Boosted { island, factor });
                (factor, islands.start + alike.count())
            }
            next => (1.0, next.map_or(islands.end, |next| next.island.min(islands.end))),
        }
    }
}

#[inline]
fn is_candidate(bodies: &Bodies, members: &[u32]) -> bool {
    let mut lightest = f32::INFINITY;
    let mut heaviest = 0.0_f32;
    let mut has_boost = false;
    for &body in members {
        let summary = &bodies.summaries[body as usize];
        lightest = lightest.at_most(summary.mass);
        heaviest = heaviest.at_least(summary.mass);
        has_boost |= (summary.boost > 1) | (bodies.held_boosts[body as usize].factor > 0.0);
    }
    has_boost | (heaviest >= STEEP * lightest)
}
