//! Where every body is at any time in the step, while flights turn some of them aside.

use super::impact::Impact;
use super::kinematic::FastKinematics;
use super::search::{Leg, Scenery, grown};
use crate::builders::BodyType;
use crate::collide::{Motion, Path};
use crate::state::State;
use crate::tolerances::FREE_IMPACTS;
use skerry2d_broadphase::{Aabb, Tree};
use skerry2d_solver::lanes::Float;

#[derive(Debug)]
pub(super) struct Flight {
    /// The present one.
    pub leg: Leg,
    /// The impact that ends the leg, and the number of the obstacle's leg when that was found.
    pub next: Option<(Impact, u32)>,
    /// Whether any of its impacts was with a static body, which it may then not be carried into.
    pub has_hit_static: bool,
}

/// Where all bodies go. The state has them at the end of the step, as the solver left them.
#[derive(Debug, Default)]
pub(super) struct Traffic {
    /// By body, ascending.
    pub flights: Vec<Flight>,
    /// The boxes around their parts' legs, if any of them is a bullet.
    legs: Tree,
    has_bullets: bool,
    /// The furthest that any kinematic body went, if one moved.
    kinematic_reach: Option<f32>,
    /// The furthest that any body went that is not in flight.
    reach: f32,
}

impl Traffic {
    /// Starts the flights of `bodies` on the solver's motions. `moved` lists all that the solver moved.
    pub fn start(
        &mut self,
        state: &State,
        bodies: &[u32],
        moved: impl Iterator<Item = u32>,
        kinematics: &FastKinematics,
    ) {
        self.flights.clear();
        self.flights.extend(bodies.iter().map(|&body| Flight {
            leg: solved_leg(state, body),
            next: None,
            has_hit_static: false,
        }));
        self.flights.sort_unstable_by_key(|flight| flight.leg.body);
        self.kinematic_reach = kinematics.reach;
        self.has_bullets = bodies.iter().any(|&body| is_bullet(state, body));
        self.legs.clear();
        if self.has_bullets {
            let others = moved.filter(|&body| self.index_of(body).is_none());
            self.reach = others.fold(0.0, |most, body| state.caches.travels[body as usize].distance().at_least(most));
            (0..bodies.len()).for_each(|index| self.list_leg(state, index));
        }
    }

    /// Lets bullets find a flight's present leg. The boxes of earlier legs stay, which costs less than to remove them.
    pub fn list_leg(&mut self, state: &State, index: usize) {
        let Leg { body, motion, from, .. } = self.flights[index].leg;
        for part in state.shapes.of_body.iter(body).take_while(|_| self.has_bullets) {
            self.legs.insert(part, body, Path::new(state, part, motion).bounds(from));
        }
    }

    pub fn index_of(&self, body: u32) -> Option<usize> {
        self.flights.binary_search_by_key(&body, |flight| flight.leg.body).ok()
    }

    /// The body's flight, if it has one that others may still turn aside.
    pub fn free_flight(&self, body: u32) -> Option<usize> {
        self.index_of(body).filter(|&index| self.flights[index].leg.number < FREE_IMPACTS)
    }

    pub fn leg_number_of(&self, state: &State, part: u32) -> u32 {
        self.index_of(state.shapes.body(part)).map_or(0, |index| self.flights[index].leg.number)
    }
}

impl Scenery for Traffic {
    fn list(&self, state: &State, body: u32, bounds: &Aabb, parts: &mut Vec<u32>) {
        let owner = |part: u32| state.shapes.body(part);
        // A bullet is swept against everything, and any other body against walls and against bullets.
        let sees_all = is_bullet(state, body);
        let mut unless_in_flight = |part: u32| {
            let is_dynamic = state.bodies.kind(owner(part)) == BodyType::Dynamic;
            if !is_dynamic || (sees_all && self.index_of(owner(part)).is_none()) {
                parts.push(part);
            }
        };
        state.caches.broadphase.query_resting(bounds, body, &mut unless_in_flight);
        // The broadphase has the moving bodies where they ended, so the search grows by the furthest that one came.
        if sees_all {
            state.caches.broadphase.query_moving(&grown(bounds, self.reach), body, &mut unless_in_flight);
        } else if let Some(reach) = self.kinematic_reach {
            let is_kinematic = |body: u32| state.bodies.kinematic.contains(body);
            state.caches.broadphase.query_moving_of(&grown(bounds, reach), is_kinematic, &mut unless_in_flight);
        }
        self.legs.query(bounds, body, |part| parts.extend((sees_all || is_bullet(state, owner(part))).then_some(part)));
        parts.sort_unstable();
        parts.dedup();
    }

    fn leg_of(&self, state: &State, body: u32) -> Leg {
        self.index_of(body).map_or_else(|| solved_leg(state, body), |index| self.flights[index].leg)
    }
}

fn is_bullet(state: &State, body: u32) -> bool {
    state.bodies.summaries[body as usize].bullet
}

/// The body's first leg: its motion as the solver left it.
pub(super) fn solved_leg(state: &State, body: u32) -> Leg {
    Leg::first(body, Motion::taken(&state.bodies.states[body as usize], &state.caches.travels[body as usize]))
}
