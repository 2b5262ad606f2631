//! Reads off a solved pack what its bodies bear.
//!
//! All are read once in a while. In between, the cost follows the few that cannot wait: those that have a remedy of their own,
//! which must end with its cause, and those that something is sinking into.

use super::forces::{driving_mass, heft};
use super::slenderness::LoadPaths;
use crate::state::State;
use crate::step::remedies::{OVERPOWERING, SMALL_ISLAND, thickness};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{IslandSet, NONE, Pack};

/// Every body is read once in this many steps.
pub(super) const PERIOD: u64 = 8;

/// What a body's loaded contacts show.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    pub place: usize,
    pub inverse_thickness: f32,
    /// Its own [`heft`], and the most among the bodies that press on it, or what drives it.
    heft: f32,
    pub pressing_mass: f32,
    /// The share of its inertia that was its own, and not ballast.
    pub share: f32,
    /// The sum of the loads, and the most that one has for each unit of thickness.
    pub load: f32,
    pub stress: f32,
    /// That of the deepest.
    pub strain: f32,
    /// The sum of each load times how far its contact closed in this step.
    work: f32,
}

impl Reading {
    /// The share of its thickness by which the body was squeezed further in this step, from both sides together.
    pub fn sinking(&self) -> f32 {
        2.0 * self.work * self.load.reciprocal_or_zero() * self.inverse_thickness
    }
}

#[derive(Debug, Default)]
pub(super) struct Readings {
    /// Ascending by place. A small island has all its bodies here, or none.
    pub due: Vec<Reading>,
    /// By place: the position in `due`, or [`NONE`].
    positions: Vec<u32>,
    pub paths: LoadPaths,
}

pub(super) fn is_periodic(state: &State) -> bool {
    state.step_count.is_multiple_of(PERIOD)
}

/// Whether a contact that is closing, and has `sunk` so far, cannot wait. `other` is `None` if it is not dynamic.
///
/// In a large island bodies of like mass stop each other soon enough, and there are too many such contacts to follow.
#[inline]
fn is_sinking_in(own: u32, other: Option<u32>, sunk: f32, state: &State, islands: &IslandSet) -> bool {
    let is_deep = |body: u32| sunk > state.rules.max_strain * thickness(body, state);
    let Some(other) = other else { return is_deep(own) };
    let outweighs = |a: u32, b: u32| heft(a, state) > OVERPOWERING * state.bodies.summaries[b as usize].mass;
    let is_small = |island: usize| islands.members_of(island..island + 1)[0].len() <= SMALL_ISLAND;
    let is_in_small_island = || islands.island_of(own).is_some_and(is_small);
    (is_deep(own) || is_deep(other)) && (outweighs(own, other) || outweighs(other, own) || is_in_small_island())
}

impl Readings {
    pub fn take(&mut self, pack: &Pack, state: &State, islands: &IslandSet) {
        self.due.clear();
        if state.rules.max_boost > 1 && !pack.islands().is_empty() && self.choose_bodies(pack, state, islands) {
            self.list_bodies(pack, state, islands);
            self.read_contacts(pack, state);
        }
    }

    /// Marks the bodies that are due, and returns whether there are any.
    fn choose_bodies(&mut self, pack: &Pack, state: &State, islands: &IslandSet) -> bool {
        let bodies = pack.bodies().0;
        let ballasted = pack.supports.iter().filter(|support| support.share < 1.0).map(|support| support.place);
        let mut remedied = ballasted.chain(pack.direct.iter().copied()).peekable();
        let mut has_any = is_periodic(state) || remedied.peek().is_some();
        let least_closing = state.rules.sleep_speed * state.rules.units_per_meter * state.dt;
        let is_closing = pack.furthest_closing() > least_closing && !is_periodic(state);
        if !has_any && !is_closing {
            return false;
        }
        self.positions.clear();
        self.positions.resize(bodies.len(), if is_periodic(state) { 0 } else { NONE });
        remedied.for_each(|place| self.positions[place as usize] = 0);
        for (ends, result) in pack.contact_places().take(if is_closing { usize::MAX } else { 0 }) {
            let sunk = -result.separation;
            // One test and not two, since neither can be predicted.
            if sunk.at_most(-result.opening - least_closing) > 0.0 {
                let [own, other] = [ends[0].min(ends[1]), ends[0].max(ends[1])];
                if is_sinking_in(bodies[own], bodies.get(other).copied(), sunk, state, islands) {
                    [own, other].into_iter().filter(|&end| end < bodies.len()).for_each(|end| self.positions[end] = 0);
                    has_any = true;
                }
            }
        }
        has_any
    }

    fn list_bodies(&mut self, pack: &Pack, state: &State, islands: &IslandSet) {
        let bodies = pack.bodies().0;
        for (_, places) in pack.island_places(islands) {
            let positions = &mut self.positions[places.clone()];
            // Nothing squeezes a body that is alone, and most islands are such.
            if positions.len() == 1 && state.bodies.needs[bodies[places.start] as usize].factor == 0.0 {
                positions[0] = NONE;
                continue;
            }
            if positions.len() <= SMALL_ISLAND && positions.contains(&0) {
                positions.fill(0);
            }
            for (place, position) in places.zip(positions).filter(|(_, position)| **position == 0) {
                *position = self.due.len() as u32;
                let inverse_thickness = thickness(bodies[place], state).reciprocal_or_zero();
                self.due.push(Reading {
                    place,
                    inverse_thickness,
                    heft: heft(bodies[place], state),
                    pressing_mass: driving_mass(bodies[place], state),
                    share: 1.0,
                    ..Reading::default()
                });
            }
        }
        for support in &pack.supports {
            if let Some(reading) = self.due.get_mut(self.positions[support.place as usize] as usize) {
                reading.share = support.share;
            }
        }
    }

    /// The inverse thickness and the heft of one end of a contact. `body` is `None` if that is not dynamic.
    #[inline(always)]
    fn traits(&self, position: u32, body: Option<&u32>, state: &State) -> [f32; 2] {
        match (self.due.get(position as usize), body) {
            (Some(reading), _) => [reading.inverse_thickness, reading.heft],
            (None, Some(&body)) => [thickness(body, state).reciprocal_or_zero(), heft(body, state)],
            (None, None) => [0.0; 2],
        }
    }

    fn read_contacts(&mut self, pack: &Pack, state: &State) {
        let bodies = pack.bodies().0;
        self.paths.start(self.due.len());
        skerry2d_broadphase::work::count(pack.contacts().len() + self.due.len());
        let inverse_dt = 1.0 / state.dt;
        for (ends, result) in pack.contact_places() {
            let positions = ends.map(|end| self.positions.get(end).copied().unwrap_or(NONE));
            if positions == [NONE; 2] {
                continue;
            }
            // A blow that is over has left a mean force and no last one.
            let impulses = result.impulses();
            let mean = (impulses.totals[0] + impulses.totals[1]) * inverse_dt;
            let load = mean.at_most(impulses.forces[0] + impulses.forces[1]);
            if load > 0.0 {
                self.paths.add(positions);
                let (a, b) = (
                    self.traits(positions[0], bodies.get(ends[0]), state),
                    self.traits(positions[1], bodies.get(ends[1]), state),
                );
                let thinner = a[0].at_least(b[0]);
                for (position, [_, other_heft]) in positions.into_iter().zip([b, a]) {
                    if let Some(reading) = self.due.get_mut(position as usize) {
                        reading.pressing_mass = reading.pressing_mass.at_least(other_heft);
                        reading.load += load;
                        reading.stress = reading.stress.at_least(load * thinner);
                        reading.strain = reading.strain.at_least(-result.separation * thinner);
                        reading.work -= load * result.opening;
                    }
                }
            }
        }
    }
}
