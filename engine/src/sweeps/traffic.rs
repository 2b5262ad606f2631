//! Where every body is at any time in the step, while flights turn some of them aside.

use super::contact::Contact;
use super::impact::Impact;
use super::kinematic::FastKinematics;
use super::paths::Paths;
use super::search::{Leg, Scenery, solved_leg};
use crate::state::{State, tags};
use crate::tolerances::FREE_IMPACTS;
use glam::Vec2;
use skerry2d_broadphase::Aabb;
use skerry2d_solver::NONE;

/// The cosine of the widest angle between a blow and a support that bears it. A wider one would slide the body along.
const BACKING_CONE: f32 = 0.9;

#[derive(Debug)]
pub(super) struct Flight {
    /// The present one.
    pub leg: Leg,
    /// The impact that ends it, and the number of the obstacle's leg when that was found.
    pub next: Option<(Impact, u32)>,
    /// Whether any of its impacts was with a static body, which it may then not be carried into.
    pub has_hit_static: bool,
    /// The normal of the wall that it has stopped on, or of a body that has stopped on one in turn.
    pub support: Option<Vec2>,
}

/// Where all bodies go. The state has them at the end of the step, as the solver left them.
#[derive(Debug, Default)]
pub(super) struct Traffic {
    pub flights: Vec<Flight>,
    /// By body, the index of its flight.
    indices: Vec<u32>,
    pub paths: Paths,
}

impl Traffic {
    pub fn clear(&mut self) {
        self.flights.drain(..).for_each(|flight| self.indices[flight.leg.body as usize] = NONE);
    }

    /// The body's flight, which it begins on the solver's motion if it has none.
    pub fn flight_for(&mut self, state: &State, body: u32) -> usize {
        self.index_of(body).unwrap_or_else(|| {
            self.indices.resize(self.indices.len().max(body as usize + 1), NONE);
            self.indices[body as usize] = self.flights.len() as u32;
            self.flights.push(Flight {
                leg: solved_leg(state, body),
                next: None,
                has_hit_static: false,
                support: None,
            });
            self.flights.len() - 1
        })
    }

    #[inline]
    pub fn index_of(&self, body: u32) -> Option<usize> {
        self.indices.get(body as usize).filter(|&&index| index != NONE).map(|&index| index as usize)
    }

    /// Whether the obstacle of a contact has stopped on something that bears this blow too. It then acts as a wall, so that a
    /// pile which lands stops layer by layer, in place of rattling on.
    pub fn is_backed(&self, state: &State, contact: &Contact) -> bool {
        let support = self.index_of(state.shapes.body(contact.parts[1])).and_then(|index| self.flights[index].support);
        support.is_some_and(|support| support.dot(contact.normal) > BACKING_CONE)
    }

    /// Whether the obstacle of a contact may be given a new leg. A jointed one's joints would open by as much as its path changed.
    pub fn gives_way(&self, state: &State, contact: &Contact) -> bool {
        let body = state.shapes.body(contact.parts[1]);
        state.bodies.summaries[body as usize].yields
            && state.joints.of_body.len(body) == 0
            && self.leg_number_of(body) < FREE_IMPACTS
            && !self.is_backed(state, contact)
    }

    pub fn leg_number_of(&self, body: u32) -> u32 {
        self.index_of(body).map_or(0, |index| self.flights[index].leg.number)
    }

    pub fn leg_of(&self, state: &State, body: u32) -> Leg {
        self.index_of(body).map_or_else(|| solved_leg(state, body), |index| self.flights[index].leg)
    }
}

/// Which of the dynamic bodies a search looks for, besides the walls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    None,
    /// At least the fast ones.
    Fast,
    All,
}

/// The traffic with the kinematic bodies, which is all that a flight can meet.
pub(super) struct Surroundings<'a> {
    pub traffic: &'a Traffic,
    pub kinematics: &'a FastKinematics,
    pub sight: Sight,
}

impl Scenery for Surroundings<'_> {
    fn list(&self, state: &State, body: u32, bounds: &Aabb, parts: &mut Vec<u32>) {
        state.caches.broadphase.query_resting(bounds, tags::WALLS, |part| parts.push(part));
        self.kinematics.query(state, bounds, |part, _| parts.push(part));
        if self.sight >= Sight::Fast {
            self.traffic.paths.query_listed(body, bounds, |part| parts.push(part));
        }
        if self.sight == Sight::All {
            self.traffic.paths.query_rest(state, bounds, true, |part| parts.push(part));
        }
        parts.sort_unstable();
        parts.dedup();
    }

    fn leg_of(&self, state: &State, body: u32) -> Leg {
        self.traffic.leg_of(state, body)
    }
}
