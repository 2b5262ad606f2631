//! Which dynamic parts come near each other's paths.
//!
//! The world's broadphase has the parts where the solver left them. A search of it grows by the furthest that a part
//! came, among those that came only a short way. The paths of the others are listed, as boxes of their own.

use super::impact::{Impact, Origin, Pace, may_pass_through};
use super::search::{Leg, grown, solved_leg};
use crate::InteractionKind;
use crate::collide::Path;
use crate::geometry::Placed;
use crate::state::storage::BitSet;
use crate::state::{State, tags};
use crate::tolerances::ROUNDING;
use glam::{DVec2, Vec2};
use skerry2d_broadphase::{Aabb, BoxSet, OwnedBox, PairKey, Share};
use skerry2d_solver::lanes::Float;

/// A search of the world's broadphase costs about as much as listing this many parts.
const SEARCH_COST: usize = 3;
/// A trace is larger than its part by this factor, which is more than rounding could take back.
const SPARE: f32 = 1.02;
/// Roughly the nanoseconds that it takes to trace a part, to find its overlaps with other traces, and to search the world around it.
const TRACING_COST: usize = 20;
const OVERLAPS_COST: usize = 60;
const QUERY_COST: usize = 200;

/// What the workers found of the dynamic bodies' travels.
#[derive(Debug, Default)]
pub(crate) struct Travellers {
    /// The bodies that are fast, or that came further than the usual size of a box.
    pub far: Vec<u32>,
    /// The furthest that any of the others came.
    pub reach: f32,
}

impl Travellers {
    pub fn clear(&mut self) {
        self.far.clear();
        self.reach = 0.0;
    }

    pub fn append(&mut self, later: &mut Self) {
        self.far.append(&mut later.far);
        self.reach = self.reach.at_least(later.reach);
    }
}

/// A part's first leg, as a disc on a straight path.
#[derive(Clone, Copy, Debug, Default)]
struct Trace {
    /// Where its hull's origin ends.
    end: DVec2,
    /// It holds the part at any time, however the body turns.
    radius: f32,
    pace: Pace,
    part: u32,
}

#[derive(Debug, Default)]
pub(super) struct Paths {
    set: BoxSet,
    /// For each of its boxes.
    traces: Vec<Trace>,
    /// The bodies whose legs are listed.
    listed: BitSet,
    /// The furthest that an awake body which is not listed came, if there is one.
    reach: Option<f32>,
    /// The mean shift of the listed parts. Their boxes are those of a frame that moves by this and ends with the world's, so
    /// that a crowd which flies together has small ones.
    drift: Vec2,
}

impl Paths {
    /// Lists the first legs of the bodies that came far. `awake` has all the dynamic bodies that the solver moved.
    pub fn start(&mut self, state: &State, travellers: &Travellers, awake: &[u32], share: &mut impl Share) {
        self.traces.iter().for_each(|trace| _ = self.listed.set(trace.pace.body, false));
        let lists_all = awake.len() <= (1 + SEARCH_COST) * travellers.far.len();
        self.reach = (!lists_all).then_some(travellers.reach);
        let bodies = if lists_all { awake } else { &travellers.far };
        let parts_of = |bodies: &[u32]| bodies.iter().map(|&body| state.shapes.of_body.len(body)).sum::<usize>();
        let count = parts_of(bodies);
        let shifts = bodies.iter().map(|&body| state.caches.travels[body as usize].shift);
        let drift = shifts.sum::<Vec2>() / bodies.len().max(1) as f32;
        self.drift = drift;
        self.traces.resize(count, Trace::default());
        self.set.boxes.resize(count, OwnedBox { aabb: Aabb::EMPTY, owner: 0, is_in_bulk: false });

        let cost = TRACING_COST * count;
        let mut rest = (&mut self.traces[..], &mut self.set.boxes[..]);
        let pieces = bodies.chunks(bodies.len().div_ceil(share.pieces(cost)).max(1)).map(|bodies| {
            let count = parts_of(bodies);
            let traces = rest.0.split_off_mut(..count).unwrap_or_default();
            (bodies, traces.iter_mut().zip(rest.1.split_off_mut(..count).unwrap_or_default()))
        });
        share.for_each(cost, pieces, &mut Vec::new(), |(bodies, mut entries), ()| {
            for &owner in bodies {
                let leg = solved_leg(state, owner);
                for (part, (trace, listed)) in state.shapes.of_body.iter(owner).zip(&mut entries) {
                    *trace = Trace::of(state, part, &leg);
                    *listed = OwnedBox { aabb: trace.bounds(drift), owner, is_in_bulk: state.shapes.is_bulky(owner) };
                }
            }
        });
        self.set.boxes.iter().for_each(|listed| _ = self.listed.set(listed.owner, true));
        self.set.index(share);
    }

    /// Lists a later leg. The boxes of earlier ones stay, which costs less than to remove them.
    pub fn add(&mut self, state: &State, leg: &Leg) {
        for part in state.shapes.of_body.iter(leg.body) {
            let aabb = self.in_frame(&Path::new(state, part, leg.motion).bounds(leg.from));
            self.listed.set(leg.body, true);
            self.set.insert(OwnedBox { aabb, owner: leg.body, is_in_bulk: false });
            self.traces.push(Trace::of(state, part, &solved_leg(state, leg.body)));
        }
    }

    /// Where the moving frame may see what is in a box of the world at any time in the step.
    fn in_frame(&self, aabb: &Aabb) -> Aabb {
        let [min, max, drift] = [aabb.min, aabb.max, SPARE * self.drift].map(DVec2::from);
        Aabb::rounded_outward(min.min(min + drift), max.max(max + drift))
    }

    /// Visits at least the parts of other bodies whose listed legs enter `bounds`, some perhaps twice.
    pub fn query_listed(&self, body: u32, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        self.set.query(&self.in_frame(bounds), body, |index| visit(self.traces[index as usize].part));
    }

    /// Visits at least the other dynamic parts whose paths enter `bounds`. `has_woken` is whether an impact may have woken some.
    pub fn query_rest(&self, state: &State, bounds: &Aabb, has_woken: bool, mut visit: impl FnMut(u32)) {
        let broadphase = &state.caches.broadphase;
        broadphase.query_resting(bounds, tags::DYNAMIC, &mut visit);
        if self.reach.is_some() || has_woken {
            broadphase.query_moving(&grown(bounds, self.reach.unwrap_or(0.0)), tags::DYNAMIC, |part| {
                if !self.listed.contains(state.shapes.body(part)) {
                    visit(part);
                }
            });
        }
    }

    /// Appends the pairs of dynamic bodies whose first legs meet to the lists, of which each thread has one. They have no order.
    pub fn find_meetings(&self, state: &State, share: &mut impl Share, by_thread: &mut Vec<Vec<[u32; 2]>>) {
        let has_others = self.reach.is_some() || state.caches.broadphase.has_resting(tags::DYNAMIC);
        let count = self.traces.len();
        let cost = count * (OVERLAPS_COST + if has_others { QUERY_COST } else { 0 });
        let pieces = share.pieces(cost);
        share.for_each(cost, 0..pieces, by_thread, |piece, meetings| {
            let mut try_pair = |pair: [&Trace; 2]| {
                if meet(state, pair) {
                    meetings.push(pair.map(|trace| trace.pace.body));
                }
            };
            let trace = |index: u32| &self.traces[index as usize];
            self.set.for_each_overlap(piece, pieces, |[a, b]| try_pair([trace(a), trace(b)]));
            let own = if has_others { &self.traces[count * piece / pieces..count * (piece + 1) / pieces] } else { &[] };
            for trace in own.iter().filter(|trace| trace.pace.is_fast) {
                self.query_rest(state, &trace.bounds(Vec2::ZERO), false, |part| {
                    try_pair([trace, &Trace::of(state, part, &solved_leg(state, state.shapes.body(part)))]);
                });
            }
        });
    }
}

impl Trace {
    /// `leg` is the body's first.
    #[inline(always)]
    fn of(state: &State, part: u32, leg: &Leg) -> Self {
        let pace = Pace::of(state, part, leg);
        let Placed { hull, position, .. } = state.placed(part);
        let radius = SPARE * (hull.outer_radius + pace.swing) + ROUNDING * pace.shift.abs().element_sum();
        Self { end: position, radius, pace, part }
    }

    #[inline(always)]
    fn bounds(&self, drift: Vec2) -> Aabb {
        let start = self.end - self.pace.shift.as_dvec2() + drift.as_dvec2();
        let radius = f64::from(self.radius);
        Aabb::rounded_outward(start.min(self.end) - radius, start.max(self.end) + radius)
    }
}

/// Whether two parts' first legs meet. Nearly all pairs are dismissed by their traces alone.
#[inline]
fn meet(state: &State, [a, b]: [&Trace; 2]) -> bool {
    may_pass_through([&a.pace, &b.pace]) && discs_meet(a, b) && paths_meet(state, [a.part, b.part])
}

#[inline]
fn discs_meet(a: &Trace, b: &Trace) -> bool {
    let apart: Vec2 = (b.end - a.end).as_vec2();
    let shift = b.pace.shift - a.pace.shift;
    // The share of the step, back from its end, at which they were nearest.
    let back = (apart.dot(shift) * shift.length_squared().reciprocal_or_zero()).at_least(0.0).at_most(1.0);
    let reach = a.radius + b.radius;
    (apart - shift * back).length_squared() <= reach * reach
}

fn paths_meet(state: &State, parts: [u32; 2]) -> bool {
    // The answer must not depend on which of them was found first.
    let key = PairKey::new(parts[0], parts[1]);
    let parts = key.proxies();
    let legs = parts.map(|part| solved_leg(state, state.shapes.body(part)));
    let paths = [0, 1].map(|side| Path::new(state, parts[side], legs[side].motion));
    match state.filter().kind(key).filter(|_| paths[0].bounds(0.0).overlaps(&paths[1].bounds(0.0))) {
        Some(InteractionKind::Collision) => {
            let origin = Origin::Solver([&legs[0].motion, &legs[1].motion]);
            Impact::find(state, parts, paths.each_ref(), 0.0, origin).is_some()
        }
        Some(_) => state.pairs.find(key).is_none() && paths[0].entry(&paths[1], 0.0, state).is_some(),
        None => false,
    }
}
