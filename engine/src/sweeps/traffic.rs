//! Where every body is at any time in the step, while flights turn some of them aside.
//!
//! The broadphase has the bodies where they ended. A search for what crossed a path grows by the furthest that a body
//! came, as long as that is no more than the usual size of a box. The paths of those that came further are in a tree.

use super::impact::Impact;
use super::kinematic::FastKinematics;
use super::search::{Leg, Scenery, grown};
use crate::collide::{Motion, Path};
use crate::state::storage::BitSet;
use crate::state::{State, tags};
use crate::tolerances::FREE_IMPACTS;
use skerry2d_broadphase::{Aabb, Leaf, Selection, Tags, Tree};
use skerry2d_solver::lanes::Float;

#[derive(Debug)]
pub(super) struct Flight {
    /// The present one.
    pub leg: Leg,
    /// Whether any of its impacts was with a static body, which it may then not be carried into.
    pub has_hit_static: bool,
}

/// The impact that ends a flight's leg, and the number of the obstacle's leg when that was found.
pub(super) type NextImpact = (Impact, u32);

/// Where all bodies go. The state has them at the end of the step, as the solver left them.
#[derive(Debug, Default)]
pub(super) struct Traffic {
    /// By body, ascending.
    pub flights: Vec<Flight>,
    in_flight: BitSet,
    has_bullets: bool,
    /// If there are bullets, the boxes around the legs of the flights' parts, and of the other dynamic parts that came far.
    legs: Tree,
    /// The furthest that any of the remaining dynamic bodies came, if one is awake.
    reach: Option<f32>,
    /// The bodies whose first legs are in the tree.
    listed: Vec<u32>,
    leaves: Vec<Leaf>,
    /// By flight: whether the box of its first leg overlaps another in the tree.
    has_company: Vec<bool>,
}

/// The traffic with the kinematic bodies, which is all that a flight can meet.
pub(super) struct Surroundings<'a> {
    pub traffic: &'a Traffic,
    pub kinematics: &'a FastKinematics,
}

impl Traffic {
    /// Starts the flights of `bodies` on the solver's motions. `awake` lists all the dynamic bodies that the solver moved.
    pub fn start(&mut self, state: &State, bodies: &[u32], awake: &[u32]) {
        self.flights.drain(..).for_each(|flight| _ = self.in_flight.set(flight.leg.body, false));
        bodies.iter().for_each(|&body| _ = self.in_flight.set(body, true));
        self.listed.clear();
        self.listed.extend_from_slice(bodies);
        self.listed.sort_unstable();
        self.flights
            .extend(self.listed.iter().map(|&body| Flight { leg: solved_leg(state, body), has_hit_static: false }));
        self.has_bullets = bodies.iter().any(|&body| is_bullet(state, body));
        self.legs.clear();
        if self.has_bullets {
            self.list_first_legs(state, awake);
        }
    }

    fn list_first_legs(&mut self, state: &State, awake: &[u32]) {
        let far = state.caches.broadphase.usual_size();
        self.reach = None;
        for &body in awake.iter().filter(|&&body| !self.in_flight.contains(body)) {
            let distance = state.caches.travels[body as usize].distance();
            if distance > far {
                self.listed.push(body);
            } else {
                self.reach = Some(distance.at_least(self.reach.unwrap_or(0.0)));
            }
        }
        let legs = self.listed.iter().flat_map(|&body| {
            let motion = solved_leg(state, body).motion;
            state.shapes.of_body.iter(body).map(move |part| (part, body, Path::new(state, part, motion).bounds(0.0)))
        });
        self.legs.build(legs, &mut self.leaves);

        let mut has_company = std::mem::take(&mut self.has_company);
        has_company.clear();
        has_company.resize(self.flights.len(), false);
        self.legs.for_each_overlap(|parts| {
            parts.iter().filter_map(|&part| self.index_of(state.shapes.body(part))).for_each(|k| has_company[k] = true);
        });
        self.has_company = has_company;
    }

    /// Lets bullets find a flight's present leg. The boxes of earlier legs stay, which costs less than to remove them.
    pub fn list_leg(&mut self, state: &State, index: usize) {
        let Leg { body, motion, from, .. } = self.flights[index].leg;
        for part in state.shapes.of_body.iter(body).take_while(|_| self.has_bullets) {
            self.legs.insert(part, body, Path::new(state, part, motion).bounds(from), Tags::ALL);
        }
    }

    #[inline]
    pub fn index_of(&self, body: u32) -> Option<usize> {
        let search = || self.flights.partition_point(|flight| flight.leg.body < body);
        self.in_flight.contains(body).then(search)
    }

    /// The body's flight, if it has one that others may still turn aside.
    pub fn free_flight(&self, body: u32) -> Option<usize> {
        self.index_of(body).filter(|&index| self.flights[index].leg.number < FREE_IMPACTS)
    }

    pub fn leg_number_of(&self, state: &State, part: u32) -> u32 {
        self.index_of(state.shapes.body(part)).map_or(0, |index| self.flights[index].leg.number)
    }

    pub fn leg_of(&self, state: &State, body: u32) -> Leg {
        self.index_of(body).map_or_else(|| solved_leg(state, body), |index| self.flights[index].leg)
    }
}

impl Surroundings<'_> {
    /// Whether a flight's first leg may meet anything, asked before any impact. Most bullets in most steps do not, and
    /// this tells at far less than the cost of a search.
    pub fn may_meet_anything(&self, state: &State, index: usize) -> bool {
        let Traffic { flights, has_company, reach, .. } = self.traffic;
        let Leg { body, motion, .. } = flights[index].leg;
        if !is_bullet(state, body) || has_company[index] {
            return true;
        }
        let mut has_any = false;
        let has_bystanders = reach.is_some() || state.bodies.has_any_not_awake();
        for part in state.shapes.of_body.iter(body).take_while(|_| has_bystanders) {
            let bounds = Path::new(state, part, motion).bounds(0.0);
            self.bystanders(state, body, &bounds, reach.is_some(), |_| has_any = true);
        }
        has_any
    }

    /// Visits what `body` is swept against near `bounds`, apart from what is in the tree.
    fn bystanders(&self, state: &State, body: u32, bounds: &Aabb, any_awake: bool, mut visit: impl FnMut(u32)) {
        let broadphase = &state.caches.broadphase;
        let sees_all = is_bullet(state, body);
        broadphase.query_resting(bounds, if sees_all { Selection::ALL } else { tags::WALLS }, &mut visit);
        self.kinematics.query(state, bounds, |part, _| visit(part));
        if sees_all && any_awake {
            broadphase.query_moving(
                &grown(bounds, self.traffic.reach.unwrap_or(0.0)),
                tags::DYNAMIC.without(body),
                |part| {
                    if !self.traffic.in_flight.contains(state.shapes.body(part)) {
                        visit(part);
                    }
                },
            );
        }
    }
}

impl Scenery for Surroundings<'_> {
    /// A bullet is swept against everything, and any other body against walls and against bullets in flight.
    fn list(&self, state: &State, body: u32, bounds: &Aabb, parts: &mut Vec<u32>) {
        // An impact may have woken something.
        self.bystanders(state, body, bounds, true, |part| parts.push(part));
        let is_seen =
            |other: u32| is_bullet(state, body) || (is_bullet(state, other) && self.traffic.in_flight.contains(other));
        self.traffic.legs.query(bounds, Selection::ALL.without(body), |part| {
            parts.extend(is_seen(state.shapes.body(part)).then_some(part));
        });
        parts.sort_unstable();
        parts.dedup();
    }

    fn leg_of(&self, state: &State, body: u32) -> Leg {
        self.traffic.leg_of(state, body)
    }
}

fn is_bullet(state: &State, body: u32) -> bool {
    state.bodies.summaries[body as usize].bullet
}

/// The body's first leg: its motion as the solver left it.
#[inline]
pub(super) fn solved_leg(state: &State, body: u32) -> Leg {
    Leg::first(body, Motion::taken(&state.bodies.states[body as usize], &state.caches.travels[body as usize]))
}
