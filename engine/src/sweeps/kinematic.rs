//! Fast kinematic bodies, which could pass through a body that is too slow to be swept for its own sake.
//!
//! It also finds the kinematic parts whose paths cross a box, for any sweep. The broadphase has them at one end of their
//! paths, so its search grows by the furthest that one goes, as long as that is no more than the usual size of a box. The
//! paths of those that go further are in a tree, so that they cost nothing where they are not.

use super::impact::{Impact, Origin};
use super::search::grown;
use crate::InteractionKind;
use crate::collide::Path;
use crate::state::{State, Status, tags};
use crate::tolerances::DEEPEST_SHARE;
use skerry2d_broadphase::{Aabb, Leaf, PairKey, Selection, Tree};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{IslandSet, NONE};
use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct FastKinematics {
    /// The kinematic bodies that go far in this step, ascending.
    far_goers: Vec<u32>,
    /// The boxes around their parts' paths.
    paths: Tree,
    leaves: Vec<Leaf>,
    /// The furthest that any of the others goes, if one moves.
    reach: Option<f32>,
    /// The kinematic bodies that could pass through something, ascending.
    pub(super) fast: Vec<u32>,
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
        self.far_goers.clear();
        self.fast.clear();
        self.threatened.clear();
        self.struck_sleepers.clear();
        let tolerances = state.rules.tolerances();
        for body in state.bodies.kinematic.iter() {
            let pose = &state.bodies.states[body as usize];
            let shift = pose.velocity.length() * state.dt;
            let travel = shift + pose.angular_velocity.abs() * pose.core_radius * state.dt;
            if travel > state.caches.broadphase.usual_size() {
                self.far_goers.push(body);
            } else {
                self.reach = Some(travel.at_least(self.reach.unwrap_or(0.0)));
            }
            // What comes no further than the margin has a contact before it touches.
            for part in state.shapes.of_body.iter(body).take_while(|_| travel > tolerances.margin) {
                let safe = (DEEPEST_SHARE * state.shapes.hull(part).inner_radius).at_most(tolerances.dent);
                if travel > safe {
                    self.look_ahead_of(state, part);
                    if self.fast.last() != Some(&body) {
                        self.fast.push(body);
                    }
                }
            }
        }
        let parts =
            self.far_goers.iter().flat_map(|&body| state.shapes.of_body.iter(body).map(move |part| (part, body)));
        self.paths.build(parts.map(|(part, body)| (part, body, around_path(state, part))), &mut self.leaves);
        self.struck_sleepers.sort_unstable();
        self.struck_sleepers.iter().for_each(|&body| state.wake(body));
    }

    fn look_ahead_of(&mut self, state: &State, part: u32) {
        let path = Path::ahead(state, part, state.dt);
        let bounds = path.bounds(0.0);
        let meet = |other: u32| {
            let body = state.shapes.body(other);
            let is_in_the_way = state.filter().kind(PairKey::new(part, other)) == Some(InteractionKind::Collision)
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
        state.caches.broadphase.query(&bounds, tags::DYNAMIC, meet);
    }

    /// Whether any kinematic body moves in this step.
    pub(super) fn any_moves(&self) -> bool {
        self.reach.is_some() || !self.far_goers.is_empty()
    }

    /// Visits at least the moving kinematic parts whose paths enter `bounds`, each once, with a box around its path.
    #[inline]
    pub(super) fn query(&self, state: &State, bounds: &Aabb, mut visit: impl FnMut(u32, &Aabb)) {
        self.paths.query_with_boxes(bounds, Selection::ALL, &mut visit);
        let Some(reach) = self.reach else { return };
        let broadphase = &state.caches.broadphase;
        broadphase.query_moving(&grown(bounds, reach), tags::KINEMATIC, |part| {
            if self.far_goers.binary_search(&state.shapes.body(part)).is_err() {
                visit(part, &grown(broadphase.aabb(part), reach));
            }
        });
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

/// A box around a kinematic part's path, with room for the rounding of the solver's motion.
fn around_path(state: &State, part: u32) -> Aabb {
    let path = Path::ahead(state, part, state.dt);
    let spare = state.rules.tolerances().margin + 0.01 * (path.shift().length() + path.swing());
    // Damping may end the path sooner, anywhere along it.
    grown(&path.bounds(0.0), spare)
}
