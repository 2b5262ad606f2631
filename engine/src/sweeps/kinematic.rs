//! Fast kinematic bodies, which could pass through a body that is too slow to be swept for its own sake.

use super::impact::{Impact, Origin};
use crate::collide::Path;
use crate::state::{State, Status};
use crate::tolerances::DEEPEST_SHARE;
use crate::{BodyType, InteractionKind};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{IslandSet, NONE};
use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct FastKinematics {
    /// The furthest that any kinematic body goes in this step, if one moves.
    pub(super) reach: Option<f32>,
    /// The dynamic bodies in the way of a fast one.
    threatened: Vec<u32>,
    /// The places of those that are awake in the islands' order of bodies, ascending.
    places: Vec<u32>,
    struck_sleepers: Vec<u32>,
}

impl FastKinematics {
    /// Lists the bodies in the way, and wakes those that will be hit.
    pub fn look_ahead(&mut self, state: &mut State) {
        self.reach = None;
        self.threatened.clear();
        self.struck_sleepers.clear();
        let tolerances = state.rules.tolerances();
        for body in state.bodies.kinematic.iter() {
            let pose = &state.bodies.states[body as usize];
            let shift = pose.velocity.length() * state.dt;
            let travel = shift + pose.angular_velocity.abs() * pose.core_radius * state.dt;
            self.reach = Some(self.reach.map_or(travel, |reach| reach.at_least(travel)));
            // What comes no further than the margin has a contact before it touches.
            for part in state.shapes.of_body.iter(body).take_while(|_| travel > tolerances.margin) {
                let safe = (DEEPEST_SHARE * state.shapes.hull(part).inner_radius).at_most(tolerances.dent);
                if travel > safe {
                    self.look_ahead_of(state, part);
                }
            }
        }
        self.struck_sleepers.sort_unstable();
        self.struck_sleepers.iter().for_each(|&body| state.wake(body));
    }

    fn look_ahead_of(&mut self, state: &State, part: u32) {
        let path = Path::ahead(state, part, state.dt);
        let bounds = path.bounds(0.0);
        let mut meet = |other: u32| {
            let body = state.shapes.body(other);
            let is_in_the_way = state.bodies.kind(body) == BodyType::Dynamic
                && state.filter().kind(PairKey::new(part, other)) == Some(InteractionKind::Collision)
                && state.placed(other).aabb().overlaps(&bounds);
            if !is_in_the_way {
                return;
            }
            self.threatened.push(body);
            let is_struck = || {
                Impact::find(state, [other, part], [&Path::ahead(state, other, 0.0), &path], 0.0, Origin::Other)
                    .is_some()
            };
            if state.bodies.status(body) == Status::Asleep && is_struck() {
                self.struck_sleepers.push(body);
            }
        };
        let owner = state.shapes.body(part);
        state.caches.broadphase.query_resting(&bounds, owner, &mut meet);
        state.caches.broadphase.query_moving(&bounds, owner, &mut meet);
    }

    /// Finds the threatened bodies in the islands, once those are built.
    pub fn locate(&mut self, islands: &IslandSet) {
        self.places.clear();
        self.places.extend(self.threatened.iter().map(|&body| islands.place_of(body)).filter(|&place| place != NONE));
        self.places.sort_unstable();
    }

    /// The threatened bodies among these places, each counted from the first.
    pub(super) fn threatened_among(&self, places: Range<u32>) -> impl Iterator<Item = usize> {
        let rest = &self.places[self.places.partition_point(|&place| place < places.start)..];
        rest.iter().take_while(move |&&place| place < places.end).map(move |&place| (place - places.start) as usize)
    }
}
