//! What a body meets along one straight leg of its path.

use super::impact::{Impact, Origin, Pace, is_fast, may_pass_through};
use crate::collide::{Motion, Path};
use crate::geometry::{Hull, Placed, separation};
use crate::sort;
use crate::state::State;
use crate::{BodyType, InteractionKind};
use glam::Vec2;
use skerry2d_broadphase::{Aabb, PairKey};
use skerry2d_solver::lanes::Float;

/// A body's steady motion from time `from` to the end of the step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub body: u32,
    pub motion: Motion,
    pub from: f32,
    /// How many legs came before it in this step. The first is the solver's motion.
    pub number: u32,
    /// Whether it began at an impact of another body, and not at one of its own.
    pub was_turned_aside: bool,
}

impl Leg {
    pub fn first(body: u32, motion: Motion) -> Self {
        Self { body, motion, from: 0.0, number: 0, was_turned_aside: false }
    }

    #[inline]
    pub fn swing(&self, state: &State) -> f32 {
        self.motion.turn.abs() * state.bodies.states[self.body as usize].core_radius
    }

    /// Whether it is swept against dynamic bodies. One that an impact began always is.
    #[inline]
    pub fn is_fast(&self, state: &State) -> bool {
        self.number > 0 || is_fast(state, self.body, self.motion.shift.length() + self.swing(state))
    }
}

/// The body's first leg: its motion as the solver left it.
#[inline]
pub(super) fn solved_leg(state: &State, body: u32) -> Leg {
    Leg::first(body, Motion::taken(&state.bodies.states[body as usize], &state.caches.travels[body as usize]))
}

/// Whether a pair of parts needs a sweep on these legs.
fn is_swept(state: &State, parts: [u32; 2], legs: [&Leg; 2]) -> bool {
    legs.iter().any(|leg| state.bodies.kind(leg.body) != BodyType::Dynamic)
        || may_pass_through([0, 1].map(|side| Pace::of(state, parts[side], legs[side])).each_ref())
}

/// Where the other bodies go in this step.
pub(super) trait Scenery {
    /// Appends at least the parts that `body` is swept against and whose paths enter `bounds`, each once.
    fn list(&self, state: &State, body: u32, bounds: &Aabb, parts: &mut Vec<u32>);
    fn leg_of(&self, state: &State, body: u32) -> Leg;
}

/// Scratch space for searches. Threads write to theirs all the time, so each has cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Search {
    near: Vec<u32>,
    impacts: Vec<Impact>,
    /// Each part of the swept body that is buried, and a part that holds it.
    holders: Vec<[u32; 2]>,
}

/// A part on the searched leg, and another that it may meet.
pub(super) struct Encounter<'a> {
    pub parts: [u32; 2],
    pub key: PairKey,
    pub kind: InteractionKind,
    pub paths: [&'a Path<'a>; 2],
    /// The other part's leg.
    pub leg: Leg,
    /// When both legs have begun.
    pub from: f32,
}

impl Search {
    /// Visits, in no stated order, the pairs that could interact and whose paths' boxes come within `gap`.
    ///
    /// What the scenery lists depends on padded boxes. The exact test here keeps that from reaching any result.
    pub fn encounters(
        near: &mut Vec<u32>,
        state: &State,
        scenery: &impl Scenery,
        leg: &Leg,
        gap: f32,
        is_wanted: impl Fn([u32; 2], &Leg) -> bool,
        mut visit: impl FnMut(Encounter),
    ) {
        for part in state.shapes.of_body.iter(leg.body) {
            let path = Path::new(state, part, leg.motion);
            let bounds = grown(&path.bounds(leg.from), gap);
            near.clear();
            scenery.list(state, leg.body, &bounds, near);
            for &other in near.iter() {
                let key = PairKey::new(part, other);
                let their_leg = scenery.leg_of(state, state.shapes.body(other));
                let Some(kind) = is_wanted([part, other], &their_leg).then(|| state.filter().kind(key)).flatten()
                else {
                    continue;
                };
                let from = leg.from.at_least(their_leg.from);
                let their_path = Path::new(state, other, their_leg.motion);
                if bounds.overlaps(&their_path.bounds(from)) {
                    visit(Encounter {
                        parts: [part, other],
                        key,
                        kind,
                        paths: [&path, &their_path],
                        leg: their_leg,
                        from,
                    });
                }
            }
        }
    }

    /// As [`encounters`](Self::encounters), for what is within `gap` of the body's pose at `time`.
    pub fn around(
        &mut self,
        state: &State,
        scenery: &impl Scenery,
        leg: &Leg,
        time: f32,
        gap: f32,
        visit: impl FnMut(Encounter),
    ) {
        let pose = leg.motion.pose_at(time, &state.bodies.states[leg.body as usize]);
        let standing = Leg { motion: Motion::through(&pose, time, Vec2::ZERO, 0.0), from: time, ..*leg };
        Self::encounters(&mut self.near, state, scenery, &standing, gap, |_, _| true, visit);
    }

    /// The leg's first impact, among the pairs that are not `passed`.
    pub fn first_impact(
        &mut self,
        state: &State,
        scenery: &impl Scenery,
        leg: &Leg,
        passed: impl Fn(PairKey) -> bool,
    ) -> Option<Impact> {
        let mut impacts = std::mem::take(&mut self.impacts);
        impacts.clear();
        let is_wanted = |parts: [u32; 2], theirs: &Leg| {
            is_swept(state, parts, [leg, theirs]) && !is_left_to(state, theirs.body, leg.body)
        };
        Self::encounters(&mut self.near, state, scenery, leg, 0.0, is_wanted, |encounter| {
            if encounter.kind == InteractionKind::Collision && !passed(encounter.key) {
                let origin = match (leg.number, encounter.leg.number) {
                    (0, 0) => Origin::Solver([&leg.motion, &encounter.leg.motion]),
                    _ if leg.was_turned_aside => Origin::TurnedAside,
                    _ => Origin::Other,
                };
                impacts.extend(Impact::find(state, encounter.parts, encounter.paths, encounter.from, origin));
            }
        });
        sort::unstable_by(&mut impacts, |a, b| a.moment.time.total_cmp(&b.moment.time).then(a.parts.cmp(&b.parts)));
        // Nothing is inside a lone convex body that it has yet to touch.
        let may_be_buried = |impact: &Impact| {
            let body = state.shapes.body(impact.parts[1]);
            !impact.is_arrival || state.bodies.kind(body) == BodyType::Static || state.shapes.of_body.len(body) > 1
        };
        self.holders.clear();
        if impacts.first().is_some_and(may_be_buried) {
            self.find_holders(state, scenery, leg);
        }
        let first = impacts.iter().find(|impact| !self.is_buried(state, impact.parts)).copied();
        self.impacts = impacts;
        first
    }

    /// Appends the pairs with a sensor or a fluid that the leg enters by time `until`, in key order.
    pub fn crossings(&mut self, state: &State, scenery: &impl Scenery, leg: &Leg, until: f32, keys: &mut Vec<PairKey>) {
        if !state.shapes.has_sensors_or_fluids() {
            return;
        }
        let known = keys.len();
        let is_wanted = |parts: [u32; 2], theirs: &Leg| is_swept(state, parts, [leg, theirs]);
        Self::encounters(&mut self.near, state, scenery, leg, 0.0, is_wanted, |encounter| {
            let Encounter { key, kind, paths, from, .. } = encounter;
            let enters = || paths[0].entry(paths[1], from, state).is_some_and(|time| time <= until);
            // The next step finds what a body has stopped in. Only a dynamic body trips a sensor sooner.
            let trips = kind == InteractionKind::Sensor && state.bodies.kind(leg.body) == BodyType::Dynamic;
            let is_missed = || trips || until < 1.0 || paths[0].moment(paths[1], 1.0).separation.distance >= 0.0;
            if kind != InteractionKind::Collision && state.pairs.find(key).is_none() && is_missed() && enters() {
                keys.push(key);
            }
        });
        keys[known..].sort_unstable();
    }

    /// Lists the solids that a part of the body begins with its middle inside.
    fn find_holders(&mut self, state: &State, scenery: &impl Scenery, leg: &Leg) {
        let intrusion = state.rules.tolerances().intrusion;
        let point = Hull::new(&[Vec2::ZERO], 0.0);
        let mut holders = std::mem::take(&mut self.holders);
        self.around(state, scenery, leg, leg.from, 0.0, |Encounter { parts, kind, paths, from, .. }| {
            let [placed, holding] = paths.map(|path| path.at(from));
            let holds_middle = || separation(&Placed { hull: &point, ..placed }, &holding).distance <= 0.0;
            let is_deep = || separation(&placed, &holding).distance < -placed.hull.inner_radius.at_least(intrusion);
            if kind == InteractionKind::Collision && holds_middle() && is_deep() {
                holders.push(parts);
            }
        });
        self.holders = holders;
    }

    /// Whether the part begins inside the solid that the obstacle belongs to. It was put there, and its way out may lead
    /// through the solid's other parts.
    fn is_buried(&self, state: &State, [part, obstacle]: [u32; 2]) -> bool {
        let body_of = |part: u32| state.shapes.body(part);
        let is_static = |part: u32| state.bodies.kind(body_of(part)) == BodyType::Static;
        self.holders.iter().any(|&[own, holder]| {
            let are_joined = body_of(holder) == body_of(obstacle) || (is_static(holder) && is_static(obstacle));
            let adjoins =
                || separation(&state.placed(holder), &state.placed(obstacle)).distance < state.rules.tolerances().slop;
            own == part && are_joined && adjoins()
        })
    }
}

/// Whether it falls to a body alone to keep out of another: a loose one does so for one that is jointed.
pub(super) fn is_left_to(state: &State, body: u32, other: u32) -> bool {
    let is_jointed = |body: u32| state.joints.of_body.len(body) > 0;
    is_jointed(other) && state.bodies.summaries[body as usize].yields && !is_jointed(body)
}

/// A box grown by `reach`, and by more than rounding could take back.
pub(super) fn grown(aabb: &Aabb, reach: f32) -> Aabb {
    let reach = 1.01 * f64::from(reach);
    Aabb::rounded_outward(aabb.min.as_dvec2() - reach, aabb.max.as_dvec2() + reach)
}
