//! Chooses each island's boost: the factor on its substeps and on the frequency of its springs.
//!
//! It is the one that its bodies' needs call for (see `remedies`), or any higher one that a body asks for.

use crate::state::{Bodies, Need, State};
use crate::step::remedies;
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
    /// Ascending: the islands in which a body needs or asks for a boost. No other is looked at in each step.
    candidates: Vec<u32>,
    /// Ascending.
    chosen: Vec<Boosted>,
    previous: Vec<Boosted>,
    count: usize,
    needy: Vec<(u32, Need)>,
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

    /// Chooses again, as needs change without any edge changing. Returns whether the choice differs.
    pub fn choose(&mut self, state: &State, islands: &IslandSet) -> bool {
        std::mem::swap(&mut self.chosen, &mut self.previous);
        self.chosen.clear();
        self.count = 0;
        for island in self.candidates.iter().map(|&island| island as usize) {
            let [bodies, ..] = islands.members_of(island..island + 1);
            let asked = bodies.iter().map(|&body| state.bodies.summaries[body as usize].boost).max().unwrap_or(0);
            let automatic = remedies::boost(bodies, state, &mut self.needy);
            let factor = automatic.unwrap_or(1.0).at_least(asked.into());
            self.count += usize::from(factor > 1.0 || automatic.is_none());
            if factor > 1.0 {
                self.chosen.push(Boosted { island, factor });
            }
        }
        self.chosen != self.previous
    }

    /// The number of islands that are boosted, or solved directly instead.
    pub fn count(&self) -> usize {
        self.count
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
    members.iter().any(|&body| (bodies.summaries[body as usize].boost > 1) | (bodies.needs[body as usize].factor > 0.0))
}
