//! The workers' part of the sweeps: which of a pack's bodies need one, and which of those meet anything.

use super::kinematic::FastKinematics;
use super::retry::Retry;
use super::search::{Leg, Scenery, Search};
use crate::collide::Motion;
use crate::state::{State, tags};
use crate::tolerances::PRESSED_SHARE;
use skerry2d_broadphase::{Aabb, PairKey};
use skerry2d_solver::{BodyState, IslandSet, Pack, Travel};

/// The most bodies that share a search for obstacles, and how far apart they may be, in their own radii.
const BATCH_SIZE: usize = 64;
const BATCH_SPAN: f32 = 40.0;
/// The most that the box around a batch may cover, in areas of its members' own boxes.
const BATCH_COVER: f32 = 16.0;
/// A body with more parts than this searches for each of them, since each is near few of the walls around the whole.
const FEW_PARTS: usize = 8;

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
    near: Vec<(Aabb, u32)>,
    search: Search,
    crossings: Vec<PairKey>,
}

/// The static and kinematic parts. The state still has them where the step began.
enum Walls<'a> {
    /// Those around one body, with boxes around their paths.
    Near(&'a [(Aabb, u32)]),
    All(&'a FastKinematics),
}

impl Scenery for Walls<'_> {
    fn list(&self, state: &State, _: u32, bounds: &Aabb, parts: &mut Vec<u32>) {
        match self {
            Self::Near(near) => {
                parts.extend(near.iter().filter(|(aabb, _)| aabb.overlaps(bounds)).map(|&(_, part)| part))
            }
            Self::All(kinematics) => query_walls(state, kinematics, bounds, |part, _| parts.push(part)),
        }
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
            // Both lists are in the order of the pack.
            let mut diverged = diverged
                .iter()
                .map(|&body| (islands.place_of(body) - starts[pack.islands().start]) as usize)
                .peekable();
            self.swept.retain(|&place| {
                while diverged.next_if(|&other| other < place).is_some() {}
                diverged.peek() != Some(&place)
            });
        }
    }

    /// Appends to `flights` the bodies that meet a wall, which the finish must sweep. After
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
        if state.bodies.stationary == 0 && !kinematics.any_moves() {
            return;
        }
        let has_few_parts = |place: usize| state.shapes.of_body.len(bodies[place]) <= FEW_PARTS;
        let reach_of = |place: usize| reach_of(&states[place], &travels[place], margin);
        let mut rest = &self.swept[..];
        while !rest.is_empty() {
            let batch;
            let simple = rest.iter().take_while(|&&place| has_few_parts(place));
            let paths = simple.map(|&place| (reach_of(place), states[place].radius));
            let count = list_obstacles(state, kinematics, paths, &mut self.obstacles);
            (batch, rest) = rest.split_at(count.max(1));
            for &place in batch {
                let body = bodies[place];
                self.near.clear();
                if !self.obstacles.is_empty() {
                    let reach = reach_of(place);
                    self.near.extend(self.obstacles.iter().filter(|(aabb, _)| aabb.overlaps(&reach)));
                }
                if count == 0 || !self.near.is_empty() {
                    let walls = if count == 0 { Walls::All(kinematics) } else { Walls::Near(&self.near) };
                    let leg = Leg::first(body, Motion::taken(&states[place], &travels[place]));
                    let impact = self.search.first_impact(state, &walls, &leg, |_| false);
                    if let Some(impact) =
                        impact.filter(|_| attempt == Attempt::First && state.joints.of_body.len(body) > 0)
                    {
                        self.retry.add(&mut self.search, state, &walls, &leg, &impact, place);
                    }
                    self.crossings.clear();
                    self.search.crossings(state, &walls, &leg, 1.0, &mut self.crossings);
                    if impact.is_some() || !self.crossings.is_empty() {
                        flights.push(body);
                    }
                }
            }
        }
    }
}

/// Lists the obstacles around the first of these paths and as many after it as lie close by, and returns how many that
/// is. Each path comes as a box and its body's radius. Fast bodies tend to come in crowds, which then share one query.
fn list_obstacles(
    state: &State,
    kinematics: &FastKinematics,
    paths: impl Iterator<Item = (Aabb, f32)>,
    obstacles: &mut Vec<(Aabb, u32)>,
) -> usize {
    obstacles.clear();
    let area = |aabb: &Aabb| aabb.size().element_product();
    let mut region = Aabb::EMPTY;
    let mut covered = 0.0;
    let mut count = 0;
    for (path, radius) in paths.take(BATCH_SIZE) {
        let larger = region.union(&path);
        covered += area(&path);
        if count > 0 && (larger.size().max_element() > BATCH_SPAN * radius || area(&larger) > BATCH_COVER * covered) {
            break;
        }
        region = larger;
        count += 1;
    }
    if count > 0 {
        query_walls(state, kinematics, &region, |part, aabb| obstacles.push((*aabb, part)));
    }
    count
}

/// Visits at least the walls whose paths enter `bounds`, each once, with a box around its path.
#[inline]
fn query_walls(state: &State, kinematics: &FastKinematics, bounds: &Aabb, mut visit: impl FnMut(u32, &Aabb)) {
    let broadphase = &state.caches.broadphase;
    broadphase.query_resting(bounds, tags::WALLS, |part| visit(part, broadphase.aabb(part)));
    kinematics.query(state, bounds, visit);
}

/// A box around a body's path, whatever its angle, with a margin.
fn reach_of(body: &BodyState, travel: &Travel, margin: f32) -> Aabb {
    let start = body.center - travel.shift.as_dvec2();
    let radius = (1.0 + SPARE) * f64::from(body.radius + margin);
    Aabb::rounded_outward(start.min(body.center) - radius, start.max(body.center) + radius)
}
