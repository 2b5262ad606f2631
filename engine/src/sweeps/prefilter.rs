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
    /// The places of the jointed bodies that meet a wall.
    jointed: Vec<usize>,
    batches: Batches,
    search: Search,
    crossings: Vec<PairKey>,
}

#[derive(Debug, Default)]
struct Batches {
    /// The parts around a batch of bodies, with boxes around their paths.
    obstacles: Vec<(Aabb, u32)>,
    /// Those around one of them.
    near: Vec<(Aabb, u32)>,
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

/// Adds to the places of the fast bodies in `swept` those that are pressed into a wall or in the way of a fast kinematic body, and
/// have not `diverged`.
///
/// `in_walls` has the place and the separation of at least each contact with a wall that is deep enough to count.
pub(crate) fn add_slow_bodies(
    swept: &mut Vec<usize>,
    pack: &Pack,
    state: &State,
    islands: &IslandSet,
    kinematics: &FastKinematics,
    in_walls: impl Iterator<Item = (usize, f32)>,
    diverged: impl Iterator<Item = u32>,
) {
    let (bodies, ..) = pack.bodies();
    let fast = swept.len();
    for (place, separation) in in_walls {
        if separation < -PRESSED_SHARE * state.bodies.props[bodies[place] as usize].safe_travel {
            swept.push(place);
        }
    }
    let starts = islands.body_start();
    swept.extend(kinematics.threatened_among(starts[pack.islands().start]..starts[pack.islands().end]));
    if swept.len() > fast {
        swept.sort_unstable();
        swept.dedup();
        // Both lists are in the order of the pack.
        let mut diverged =
            diverged.map(|body| (islands.place_of(body) - starts[pack.islands().start]) as usize).peekable();
        swept.retain(|&place| {
            while diverged.next_if(|&other| other < place).is_some() {}
            diverged.peek() != Some(&place)
        });
    }
}

impl Prefilter {
    pub fn clear(&mut self) {
        self.jointed.clear();
    }

    /// Appends to `flights` the bodies at these places that meet a wall, which the finish must sweep.
    pub fn sweep(
        &mut self,
        places: &[usize],
        pack: &Pack,
        state: &State,
        kinematics: &FastKinematics,
        flights: &mut Vec<u32>,
    ) {
        let Self { jointed, batches, search, crossings } = self;
        batches.for_each_leg(places, pack, state, kinematics, &mut |place, leg, walls| {
            let meets_wall = search.first_impact(state, walls, leg, |_| false).is_some();
            if meets_wall && state.joints.of_body.len(leg.body) > 0 {
                jointed.push(place);
            }
            crossings.clear();
            search.crossings(state, walls, leg, 1.0, crossings);
            if meets_wall || !crossings.is_empty() {
                flights.push(leg.body);
            }
        });
    }

    /// Gives `retry` the impacts of the jointed bodies in the last sweep. They are few, and are found again, since it has an order.
    pub fn prepare_retry(&mut self, pack: &Pack, state: &State, kinematics: &FastKinematics, retry: &mut Retry) {
        let Self { jointed, batches, search, .. } = self;
        batches.for_each_leg(jointed, pack, state, kinematics, &mut |place, leg, walls| {
            if let Some(impact) = search.first_impact(state, walls, leg, |_| false) {
                retry.add(search, state, walls, leg, &impact, place);
            }
        });
    }
}

impl Batches {
    /// Visits those of the `places` that may have a wall near their paths, each with its leg and those walls.
    fn for_each_leg(
        &mut self,
        places: &[usize],
        pack: &Pack,
        state: &State,
        kinematics: &FastKinematics,
        visit: &mut dyn FnMut(usize, &Leg, &Walls),
    ) {
        let (bodies, states, travels) = pack.bodies();
        let margin = state.rules.tolerances().margin;
        if state.bodies.stationary == 0 && !kinematics.any_moves() {
            return;
        }
        let has_few_parts = |place: usize| state.shapes.of_body.len(bodies[place]) <= FEW_PARTS;
        let reach_of = |place: usize| reach_of(&states[place], &travels[place], margin);
        let mut rest = places;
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
                    visit(place, &Leg::first(body, Motion::taken(&states[place], &travels[place])), &walls);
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
