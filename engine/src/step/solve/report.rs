//! What a worker finds out about a pack while its results are still in that worker's cache.
//!
//! A *place* is a body's index in its pack, as against its index in the world.

use super::strain::StrainGauge;
use crate::settings::Rules;
use crate::state::{Clearance, Need, State};
use crate::sweeps::{Attempt, FastKinematics, ImpactRecord, Prefilter, Travellers, is_fast};
use crate::tolerances::{PRESSED_SHARE, is_sound, pose_rounding};
use glam::{Vec2, Vec3};
use skerry2d_broadphase::{Aabb, span_of};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, IslandSet, Pack, Travel};
use std::ops::Range;

/// How many bodies ahead a refit asks for its part and box.
const PREFETCH: usize = 8;

/// The kinds of record that a pack has results for, each with an index of its own in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Body,
    Contact,
    Joint,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Body, Self::Contact, Self::Joint];
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    /// By kind.
    spans: [Range<usize>; Kind::ALL.len()],
    /// By kind: whether a worker has copied the results to the state.
    pub is_copied: [bool; Kind::ALL.len()],
    /// By place.
    pub clearances: Vec<Clearance>,
    /// The slots of the contacts that have used up their drift budget.
    pub stale: Vec<u32>,
    /// The slots of the contacts that were hit hard, each with the speed of approach.
    pub hits: Vec<(u32, f32)>,
    pub sweeps: Prefilter,
    /// How many bodies were swept. One that a second solve has stopped at its wall was swept in the first.
    pub swept_count: usize,
    pub notices: Notices,
    pub(super) gauge: StrainGauge,
    /// The places of the bodies that have used up their clearance.
    to_refit: Vec<usize>,
    /// For each contact that may be pressed into a wall, the body's place and the separation.
    in_walls: Vec<(usize, f32)>,
}

/// What must wait until every pack is merged.
#[derive(Debug, Default)]
pub(crate) struct Notices {
    /// The parts that have left their fat boxes, each with its new one.
    pub relocations: Vec<(u32, Aabb)>,
    pub quiet_islands: Vec<usize>,
    /// The bodies that now need another boost, and that boost.
    pub needs: Vec<(u32, Need)>,
    /// The last restless bodies of their islands, and how far each has drifted.
    pub drifts: Vec<(u32, Vec3)>,
    /// The joints that are to count other steps of direct solving, and that count.
    pub direct_steps: Vec<(u32, u8)>,
    /// The bodies whose new pose or velocity was not finite.
    pub diverged: Vec<u32>,
    /// The contacts that jointed bodies made within the step.
    pub impacts: Vec<ImpactRecord>,
    /// The bodies whose paths meet a wall.
    pub flights: Vec<u32>,
    pub travellers: Travellers,
}

impl Notices {
    pub fn clear(&mut self) {
        self.relocations.clear();
        self.quiet_islands.clear();
        self.needs.clear();
        self.drifts.clear();
        self.direct_steps.clear();
        self.diverged.clear();
        self.impacts.clear();
        self.flights.clear();
        self.travellers.clear();
    }

    /// Moves all of `later`'s to the end of these.
    pub fn append(&mut self, later: &mut Self) {
        self.relocations.append(&mut later.relocations);
        self.quiet_islands.append(&mut later.quiet_islands);
        self.needs.append(&mut later.needs);
        self.drifts.append(&mut later.drifts);
        self.direct_steps.append(&mut later.direct_steps);
        self.diverged.append(&mut later.diverged);
        self.impacts.append(&mut later.impacts);
        self.flights.append(&mut later.flights);
        self.travellers.append(&mut later.travellers);
    }
}

impl Report {
    /// A range that holds the indices of the pack's records of a kind.
    pub fn span(&self, kind: Kind) -> Range<usize> {
        self.spans[kind as usize].clone()
    }

    /// Only workers that copy the results need tight spans for the contacts and joints.
    pub(super) fn measure_spans(&mut self, pack: &Pack, is_copied_by_workers: bool) {
        self.is_copied = Default::default();
        self.spans = [span_of(pack.bodies().0.iter().copied()), 0..usize::MAX, 0..usize::MAX];
        if is_copied_by_workers {
            self.spans[Kind::Contact as usize] = span_of(pack.contacts().map(|(slot, _)| slot));
            self.spans[Kind::Joint as usize] = span_of(pack.joint_items());
        }
    }

    /// Starts the report afresh, up to the bodies whose paths run into something.
    pub(super) fn check_results(
        &mut self,
        pack: &mut Pack,
        state: &State,
        islands: &IslandSet,
        kinematics: &FastKinematics,
        attempt: Attempt,
    ) {
        self.notices.clear();
        self.check_bodies(pack, state);
        self.check_contacts(pack, &state.rules);
        self.sweeps.add_slow_bodies(pack, state, islands, kinematics, &self.in_walls, &self.notices.diverged);
        let before = if attempt == Attempt::Retry { self.swept_count } else { 0 };
        self.swept_count = before.max(self.sweeps.swept.len());
        self.sweeps.sweep(pack, state, kinematics, attempt, &mut self.notices.flights);
    }

    /// Puts the bodies that diverged back where they were, and lists the fast ones.
    fn check_bodies(&mut self, pack: &mut Pack, state: &State) {
        self.sweeps.swept.clear();
        let far = state.rules.tolerances().far;
        let usual_size = state.caches.broadphase.usual_size();
        let is_dynamic = !pack.islands().is_empty();
        let mut reach = 0.0;
        let (bodies, poses, travels) = pack.bodies_mut();
        for (place, ((&body, pose), travel)) in bodies.iter().zip(poses).zip(travels).enumerate() {
            let distance = travel.distance();
            if !is_sound(pose, distance) {
                let old = state.bodies.states[body as usize];
                *pose = BodyState { velocity: Vec2::ZERO, angular_velocity: 0.0, quiet_time: 0.0, ..old };
                *travel = Travel::default();
                self.notices.diverged.push(body);
                continue;
            }
            if distance > state.bodies.props[body as usize].safe_travel {
                self.sweeps.swept.push(place);
            }
            if is_fast(state, body, distance) || (is_dynamic && distance > usual_size) {
                self.notices.travellers.far.push(body);
            } else {
                reach = distance.at_least(reach);
            }
            travel.swing += pose_rounding(pose, far);
        }
        self.notices.travellers.reach = reach.only(is_dynamic);
    }

    /// Lists the contacts that are stale, were hit hard or are deep in a wall, in one pass over their results.
    fn check_contacts(&mut self, pack: &Pack, rules: &Rules) {
        // No body's safe travel is less than the slop.
        let shallow = -PRESSED_SHARE * rules.tolerances().slop;
        let body_count = pack.bodies().0.len();
        self.in_walls.clear();
        self.hits.clear();
        // Each slot is written, and kept by adding to the count, since a branch on it would be hard to predict.
        self.stale.resize(pack.contacts().len(), 0);
        let stale = &mut self.stale[..];
        let mut count = 0;
        for ((slot, result), ([a, b], _)) in pack.contacts().zip(pack.contact_places()) {
            let impulses = result.impulses();
            stale[count] = slot;
            count += usize::from(impulses.drift_budget < 0.0);
            if rules.is_hit(impulses.impact_speed) {
                self.hits.push((slot, impulses.impact_speed));
            }
            // The places past the pack's own bodies are walls.
            if (a.max(b) >= body_count) & (result.separation < shallow) {
                self.in_walls.push((a.min(b), result.separation));
            }
        }
        self.stale.truncate(count);
    }

    /// Takes each body's travel from its clearance, and looks at the parts of those that have none left.
    pub(super) fn refit_boxes(&mut self, pack: &Pack, state: &State) {
        let (bodies, poses, travels) = pack.bodies();
        let caches = &state.caches;
        self.clearances.clear();
        self.to_refit.clear();
        self.clearances.extend(bodies.iter().zip(travels).enumerate().map(|(place, (&body, travel))| {
            caches.clearances[body as usize].after(travel).unwrap_or_else(|| {
                self.to_refit.push(place);
                Clearance::NONE
            })
        }));
        let tolerances = state.rules.tolerances();
        for (index, &place) in self.to_refit.iter().enumerate() {
            if let Some(&ahead) = self.to_refit.get(index + PREFETCH) {
                caches.prefetch_first_part(bodies[ahead], &state.shapes);
            }
            let relocate = |part, aabb| self.notices.relocations.push((part, aabb));
            self.clearances[place] =
                caches.refit(bodies[place], &poses[place], &travels[place], state.solids(), &tolerances, relocate);
        }
    }
}
