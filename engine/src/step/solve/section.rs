//! What one thread finds out about a run of a pack's bodies and contacts.

use super::notices::Notices;
use crate::events::Hit;
use crate::state::{Clearance, State};
use crate::sweeps::{Prefilter, is_fast};
use crate::tolerances::{PRESSED_SHARE, is_sound, pose_rounding};
use glam::Vec2;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, Pack, Travel};
use std::ops::Range;

/// How many bodies ahead a refit asks for its part and box.
const PREFETCH: usize = 8;

/// Threads write to theirs all the time, so each has cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Section {
    pub notices: Notices,
    /// The slots of the contacts that have used up their drift budget.
    pub stale: Vec<u32>,
    /// The places of the bodies that went further than is safe.
    pub(super) fast: Vec<usize>,
    /// For each contact that may be pressed into a wall, the body's place and the separation.
    pub(super) in_walls: Vec<(usize, f32)>,
    pub(super) sweeps: Prefilter,
    /// Among the run's bodies, those that have used up their clearance.
    to_refit: Vec<usize>,
}

impl Section {
    pub(super) fn clear(&mut self) {
        self.notices.clear();
        self.stale.clear();
        self.in_walls.clear();
        self.sweeps.clear();
    }

    /// Puts the bodies that diverged back where they were, and lists the fast ones. The slices begin at the place `first`.
    pub(super) fn check_bodies(
        &mut self,
        first: usize,
        bodies: &[u32],
        (poses, travels): (&mut [BodyState], &mut [Travel]),
        is_dynamic: bool,
        state: &State,
    ) {
        let far = state.rules.tolerances().far;
        let usual_size = state.caches.broadphase.usual_size();
        let mut reach = 0.0;
        for (place, ((&body, pose), travel)) in (first..).zip(bodies.iter().zip(poses).zip(travels)) {
            let distance = travel.distance();
            if !is_sound(pose, distance) {
                let old = state.bodies.states[body as usize];
                *pose = BodyState { velocity: Vec2::ZERO, angular_velocity: 0.0, quiet_time: 0.0, ..old };
                *travel = Travel::default();
                self.notices.diverged.push(body);
                continue;
            }
            if distance > state.bodies.props[body as usize].safe_travel {
                self.fast.push(place);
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
    pub(super) fn check_contacts(&mut self, pack: &Pack, run: Range<usize>, state: &State) {
        let rules = state.rules;
        // No body's safe travel is less than the slop.
        let shallow = -PRESSED_SHARE * rules.tolerances().slop;
        let body_count = pack.bodies().0.len();
        // Each slot is written, and kept by adding to the count, since a branch on it would be hard to predict.
        self.stale.resize(run.len(), 0);
        let stale = &mut self.stale[..];
        let mut count = 0;
        for (slot, [a, b], result) in pack.contact_run(run) {
            let impulses = result.impulses();
            stale[count] = slot;
            count += usize::from(impulses.drift_budget < 0.0);
            if rules.is_hit(impulses.impact_speed) {
                self.notices.hits.push(hit_of(state, slot, impulses.impact_speed));
            }
            // The places past the pack's own bodies are walls.
            if (a.max(b) >= body_count) & (result.separation < shallow) {
                self.in_walls.push((a.min(b), result.separation));
            }
        }
        self.stale.truncate(count);
    }

    /// Sets the `clearances` of the bodies from the place `first` on, and lists the new boxes of those that had none left.
    pub(super) fn refit_boxes(&mut self, pack: &Pack, first: usize, clearances: &mut [Clearance], state: &State) {
        let (bodies, poses, travels) = pack.bodies();
        let (bodies, poses, travels) = (&bodies[first..], &poses[first..], &travels[first..]);
        let caches = &state.caches;
        self.to_refit.clear();
        for (index, (clearance, (&body, travel))) in clearances.iter_mut().zip(bodies.iter().zip(travels)).enumerate() {
            match caches.clearances[body as usize].after(travel) {
                Some(left) => *clearance = left,
                None => self.to_refit.push(index),
            }
        }
        let tolerances = state.rules.tolerances();
        for (turn, &index) in self.to_refit.iter().enumerate() {
            if let Some(&ahead) = self.to_refit.get(turn + PREFETCH) {
                caches.prefetch_first_part(bodies[ahead], &state.shapes);
            }
            let relocate = |part, aabb| self.notices.relocations.push((part, aabb));
            clearances[index] =
                caches.refit(bodies[index], &poses[index], &travels[index], state.solids(), &tolerances, relocate);
        }
    }
}

/// It is placed by the poses from before the step, which the state still has.
#[inline(never)]
fn hit_of(state: &State, slot: u32, speed: f32) -> (PairKey, Hit) {
    let record = state.pairs.record(slot);
    let poses = record.bodies.map(|body| &state.bodies.states[body as usize]);
    let (normal, [(first, _), (second, _)]) = state.pairs.manifold(slot).in_world(poses);
    let point = poses[0].center + first.midpoint(second).as_dvec2();
    (record.key, state.solids().hit(record.key, point, normal, speed))
}
