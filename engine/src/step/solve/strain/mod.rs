//! Measures the *need* of each body of a solved pack: how much stiffer its contacts must be. `remedies` meets those.
//!
//! `readings` sums up each body's contacts, and `rule` turns that into a need, with the help of `forces` and `slenderness`.

mod forces;
mod readings;
mod rule;
mod slenderness;

use crate::state::{Need, State};
use crate::step::remedies::{self, SEVERE, SMALL_ISLAND};
use readings::{Readings, is_periodic};
use rule::{Rule, Verdict};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{IslandSet, Pack};
use std::ops::Range;

/// The need that a crushed body is taken to have, until a direct solve has shown its load.
const CRUSHED: f32 = 1.25 * SEVERE;

/// Scratch space for the measuring of one pack.
#[derive(Debug, Default)]
pub(crate) struct StrainGauge {
    /// By place, the needs that the solve goes by. It may be empty instead of all zeros.
    met: Vec<Need>,
    readings: Readings,
    /// For each reading, what follows from it.
    verdicts: Vec<Verdict>,
}

impl StrainGauge {
    /// Gives a pack the remedies for its bodies' needs, before it is solved.
    pub fn start(&mut self, pack: &mut Pack, state: &State, islands: &IslandSet) {
        let [bodies, ..] = islands.members_of(pack.islands());
        self.met.clear();
        if !state.bodies.needs.stored().is_empty() {
            self.met.extend(bodies.iter().map(|&body| state.need_of(body)));
        }
        remedies::apply(pack, &self.met, islands, state);
    }

    /// Measures a solved pack. Returns whether an island was crushed, and the pack has other remedies to be solved again with.
    pub fn measure(&mut self, pack: &mut Pack, state: &State, islands: &IslandSet) -> bool {
        self.readings.take(pack, state, islands);
        self.verdicts.clear();
        let mut must_retry = false;
        for (_, places) in pack.island_places(islands) {
            let first = self.verdicts.len();
            if first == self.readings.due.len() {
                break;
            }
            let count = self.readings.due[first..].iter().take_while(|reading| reading.place < places.end).count();
            if count > 0 {
                self.judge(pack, state, places.clone(), first..first + count);
                must_retry |= self.relieve_crush(pack, state, places, first);
            }
        }
        if must_retry {
            remedies::apply(pack, &self.met, islands, state);
        }
        must_retry
    }

    /// Appends the bodies whose needs have changed, with the new ones.
    pub fn list_changes(&self, pack: &Pack, state: &State, changes: &mut Vec<(u32, Need)>) {
        let bodies = self.readings.due.iter().map(|reading| pack.bodies().0[reading.place]);
        let needs = bodies.zip(self.verdicts.iter().map(Verdict::lasting_need));
        changes.extend(needs.filter(|&(body, need)| need != state.need_of(body)));
    }

    /// Appends the verdicts on one island's readings.
    fn judge(&mut self, pack: &Pack, state: &State, places: Range<usize>, readings: Range<usize>) {
        let is_whole = is_periodic(state) || places.len() <= SMALL_ISLAND;
        let slenderness = if is_whole { self.readings.paths.slenderness(readings.clone()) } else { 1.0 };
        let mut rule = Rule::new(pack, state, places, slenderness);
        let held = |place: usize| self.met.get(place).map_or(0.0, |need| need.factor);
        self.verdicts.extend(self.readings.due[readings].iter().map(|own| rule.judge(own, held(own.place))));
    }

    /// Returns whether so much of an island is being crushed that it must be solved again, directly. Its verdicts are the last,
    /// from `first` on.
    fn relieve_crush(&mut self, pack: &Pack, state: &State, places: Range<usize>, first: usize) -> bool {
        let severe = CRUSHED.at_most(state.rules.max_boost.into());
        let verdicts = &self.verdicts[first..];
        let needs = verdicts.iter().map(|&Verdict { need, is_crushed }| Need {
            factor: need.factor.at_least(severe.only(is_crushed)),
            ..need
        });
        let is_crushed = places.len() <= SMALL_ISLAND && verdicts.iter().any(|verdict| verdict.is_crushed);
        let is_due = is_crushed && remedies::is_direct(places.len(), needs.clone(), &state.rules);
        if is_due {
            self.met.resize(pack.bodies().0.len(), Need::default());
            self.met[places].iter_mut().zip(needs).for_each(|(met, need)| *met = need);
        }
        is_due
    }
}
