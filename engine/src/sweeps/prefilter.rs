//! The workers' part of the sweeps: which of a pack's bodies need one, and which of those meet anything.

use super::kinematic::FastKinematics;
use super::retry::Retry;
use super::search::{Leg, Scenery, Search, grown};
use crate::BodyType;
use crate::collide::Motion;
use crate::state::State;
use crate::tolerances::PRESSED_SHARE;
use skerry2d_broadphase::{Aabb, PairKey};
use skerry2d_solver::{BodyState, IslandSet, NONE, Pack, Travel};

/// The most bodies that share a search for obstacles, and how far apart they may be, in their own radii.
const BATCH_SIZE: usize = 64;
const BATCH_SPAN: f32 = 40.0;

/// The share by which a box around a path is grown, to be more than rounding could take back.
const SPARE: f64 = 0.02;

/// Which solve of a pack has just ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attempt {
    First,
    /// The one with the contacts of `retry`. There is no third.
    Retry,
}

#[derive(Debug, Default)]
pub(crate) struct Prefilter {
    /// The places in the pack of the bodies to sweep.
    pub swept: Vec<usize>,
    pub retry: Retry,
    /// The parts around a batch of bodies, with boxes around their paths.
    obstacles: Vec<(Aabb, u32)>,
    near: Walls,
    search: Search,
    crossings: Vec<PairKey>,
}

/// The static and kinematic parts around one body. The state still has them where the step began.
#[derive(Debug, Default)]
struct Walls(Vec<(Aabb, u32)>);

impl Scenery for Walls {
    fn list(&self, _: &State, _: u32, bounds: &Aabb, parts: &mut Vec<u32>) {
        parts.extend(self.0.iter().filter(|(aabb, _)| aabb.overlaps(bounds)).map(|&(_, part)| part));
    }

    fn leg_of(&self, state: &State, body: u32) -> Leg {
        Leg::first(body, Motion::ahead(&state.bodies.states[body as usize], state.dt))
    }
}

impl Prefilter {
    /// Adds to the fast bodies in `swept` those that are pressed into a wall or in the way of a fast kinematic body, and have not `diverged`.
    ///
    /// `in_walls` has the place and the separation of at least each contact with a wall that is deep enough to count.
    pub fn add_slow_bodies(
        &mut self,
        pack: &Pack,
        state: &State,
        islands: &IslandSet,
        kinematics: &FastKinematics,
        in_walls: &[(usize, f32)],
        diverged: &[u32],
    ) {
        let (bodies, ..) = pack.bodies();
        let fast = self.swept.len();
        for &(place, separation) in in_walls {
            if separation < -PRESSED_SHARE * state.bodies.props[bodies[place] as usize].safe_travel {
                self.swept.push(place);
            }
        }
        let starts = islands.body_start();
        self.swept.extend(kinematics.threatened_among(starts[pack.islands().start]..starts[pack.islands().end]));
        if self.swept.len() > fast {
            self.swept.sort_unstable();
            self.swept.dedup();
            self.swept.retain(|&place| !diverged.contains(&bodies[place]));
        }
    }

    /// Appends to `flights` the bodies that the finish must sweep: bullets, and those that meet something. After
    /// the first attempt it also gives `retry` the impacts of jointed bodies.
    pub fn sweep(
        &mut self,
        pack: &Pack,
        state: &State,
        kinematics: &FastKinematics,
        attempt: Attempt,
        flights: &mut Vec<u32>,
    ) {
        let (bodies, states, travels) = pack.bodies();
        let margin = state.rules.tolerances().margin;
        let reach_of = |place: usize| reach_of(&states[place], &travels[place], margin);
        let mut rest = &self.swept[..];
        while !rest.is_empty() {
            let batch;
            let paths = rest.iter().map(|&place| (reach_of(place), states[place].radius));
            (batch, rest) = rest.split_at(list_obstacles(state, kinematics, paths, &mut self.obstacles));
            for &place in batch {
                let body = bodies[place];
                let mut flies = state.bodies.summaries[body as usize].bullet;
                self.near.0.clear();
                if !self.obstacles.is_empty() {
                    let reach = reach_of(place);
                    self.near.0.extend(self.obstacles.iter().filter(|(aabb, _)| aabb.overlaps(&reach)));
                }
                if !self.near.0.is_empty() {
                    let leg = Leg::first(body, Motion::taken(&states[place], &travels[place]));
                    let impact = self.search.first_impact(state, &self.near, &leg, |_| false);
                    if let Some(impact) =
                        impact.filter(|_| attempt == Attempt::First && state.joints.of_body.len(body) > 0)
                    {
                        self.retry.add(&mut self.search, state, &self.near, &leg, &impact, place);
                    }
                    self.crossings.clear();
                    self.search.crossings(state, &self.near, &leg, 1.0, &mut self.crossings);
                    flies |= impact.is_some() || !self.crossings.is_empty();
                }
                flights.extend(flies.then_some(body));
            }
        }
    }
}

/// Lists the obstacles around the first of these paths and as many after it as lie close by, and returns how many that
/// is. Each path comes as a box and its body's radius. Fast bodies tend to come in crowds, which then share one query.
fn list_obstacles(
    state: &State,
    kinematics: &FastKinematics,
    paths: impl ExactSizeIterator<Item = (Aabb, f32)>,
    obstacles: &mut Vec<(Aabb, u32)>,
) -> usize {
    obstacles.clear();
    if state.bodies.stationary == 0 && kinematics.reach.is_none() {
        return paths.len();
    }
    let mut region = Aabb::EMPTY;
    let mut count = 0;
    for (path, radius) in paths.take(BATCH_SIZE) {
        if count > 0 && region.union(&path).size().max_element() > BATCH_SPAN * radius {
            break;
        }
        region = region.union(&path);
        count += 1;
    }
    let mut list = |part: u32, reach: f32| {
        if state.solids().kind_of(part) != BodyType::Dynamic {
            obstacles.push((grown(state.caches.broadphase.aabb(part), reach), part));
        }
    };
    state.caches.broadphase.query_resting(&region, NONE, |part| list(part, 0.0));
    if let Some(reach) = kinematics.reach {
        let is_kinematic = |body: u32| state.bodies.kinematic.contains(body);
        state.caches.broadphase.query_moving_of(&grown(&region, reach), is_kinematic, |part| list(part, reach));
    }
    count
}

/// A box around a body's path, whatever its angle, with a margin.
fn reach_of(body: &BodyState, travel: &Travel, margin: f32) -> Aabb {
    let start = body.center - travel.shift.as_dvec2();
    let radius = (1.0 + SPARE) * f64::from(body.radius + margin);
    Aabb::rounded_outward(start.min(body.center) - radius, start.max(body.center) + radius)
}
