//! Chooses each island's boost: the factor on its substeps and on the frequency of its springs.
//!
//! A soft contact or joint gives by `load / (m w^2)`, so a boost of `b` divides the give by `b^2`. An island takes the
//! highest of three factors, each of which depends on that island alone:
//!
//! - the one that its bodies hold, which follows the `strain` that the solver measures;
//! - a `forecast` from its masses, since a heavy load can crush what carries it before any strain is seen;
//! - any that one of its bodies asks for.

mod forecast;
mod strain;

pub(super) use strain::Gauge;

use crate::state::State;
use forecast::{Forecast, STEEP};
use skerry2d_solver::IslandSet;
use skerry2d_solver::lanes::Float;

#[derive(Debug, Default)]
pub(super) struct Boosts {
    /// The islands whose masses differ steeply, or in which a body holds or asks for a boost.
    candidates: Vec<usize>,
    chosen: Vec<(usize, f32)>,
    previous: Vec<(usize, f32)>,
    forecast: Forecast,
}

/// How a choice differs from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    None,
    /// The same islands are boosted, and the same neighbours alike, so the packs can stay.
    Factors,
    Islands,
}

impl Boosts {
    /// The boosted islands, ascending, and their factors.
    pub fn chosen(&self) -> &[(usize, f32)] {
        &self.chosen
    }

    pub fn find_candidates(&mut self, state: &State, islands: &IslandSet) {
        self.candidates.clear();
        for (island, ends) in islands.body_start().windows(2).enumerate() {
            let mut lightest = f32::INFINITY;
            let mut heaviest = 0.0_f32;
            let mut has_boost = false;
            for &body in &islands.body_order()[ends[0] as usize..ends[1] as usize] {
                let summary = &state.bodies.summaries[body as usize];
                lightest = lightest.at_most(summary.mass);
                heaviest = heaviest.at_least(summary.mass);
                has_boost |= (summary.boost > 1) | (state.bodies.held_boosts[body as usize].factor > 0.0);
            }
            if has_boost | (heaviest >= STEEP * lightest) {
                self.candidates.push(island);
            }
        }
    }

    /// Follows a boost that an island's bodies have been given to hold.
    pub fn add_candidate(&mut self, island: usize) {
        if let Err(place) = self.candidates.binary_search(&island) {
            self.candidates.insert(place, island);
        }
    }

    /// Chooses again, as strains change and normals turn without any edge changing.
    pub fn update(&mut self, state: &State, islands: &IslandSet) -> Change {
        std::mem::swap(&mut self.chosen, &mut self.previous);
        self.chosen.clear();
        for &island in &self.candidates {
            let [bodies, ..] = islands.members_of(island..island + 1);
            let held =
                bodies.iter().fold(1.0, |most, &body| state.bodies.held_boosts[body as usize].factor.at_least(most));
            let asked = bodies.iter().map(|&body| state.bodies.summaries[body as usize].boost).max().unwrap_or(0);
            let automatic = held.at_least(self.forecast.boost(state, bodies)).at_most(state.rules.max_boost as f32);
            let boost = automatic.at_least(asked.into());
            self.chosen.extend((boost > 1.0).then_some((island, boost)));
        }
        let grouping = |choice: &[(usize, f32)], k: usize| (choice[k].0, k > 0 && choice[k - 1].1 == choice[k].1);
        let is_grouped_alike = self.chosen.len() == self.previous.len()
            && (0..self.chosen.len()).all(|k| grouping(&self.chosen, k) == grouping(&self.previous, k));
        match (self.chosen == self.previous, is_grouped_alike) {
            (true, _) => Change::None,
            (false, true) => Change::Factors,
            (false, false) => Change::Islands,
        }
    }

    /// The factor of an island.
    pub fn of(&self, island: usize) -> f32 {
        self.chosen.binary_search_by_key(&island, |&(own, _)| own).map_or(1.0, |place| self.chosen[place].1)
    }
}
