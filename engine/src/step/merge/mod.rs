//! Phase 5: copies the workers' results into the state, in island order whoever finished first.

use super::solve::{Job, Notices};
use crate::events::{Event, Hit};
use crate::state::{Caches, Clearance, State};
use crate::stats::StepStats;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::prefetch;
use skerry2d_solver::{BodyState, Pack};

/// How many bodies ahead a copy asks for its destination.
const PREFETCH: usize = 16;

/// What the waves so far have left for the end of the step.
#[derive(Debug, Default)]
pub(super) struct Merged {
    /// In island order.
    pub notices: Notices,
    hits: Vec<(PairKey, Hit)>,
}

impl Merged {
    pub fn clear(&mut self) {
        self.notices.clear();
        self.hits.clear();
    }

    /// Writes the bodies' poses and velocities with their caches, and the arbiters' and joints' impulses.
    pub fn merge_wave(&mut self, jobs: &mut [Job], state: &mut State, stats: &mut StepStats) {
        // Hits come first, because they are placed by the poses from before the step.
        let hits = jobs.iter().flat_map(|job| &job.report.hits);
        self.hits.extend(hits.map(|&(slot, speed)| hit_of(state, slot, speed)));
        for Job { pack, report, .. } in jobs {
            state.pairs.merge(pack, &report.stale);
            merge_bodies(pack, &report.clearances, &mut state.bodies.states, &mut state.caches);
            pack.merge_joints(&mut state.joints.impulses);
            self.notices.append(&mut report.notices);
            stats.swept_bodies += report.sweeps.swept.len();
        }
    }

    /// Appends the hits of all waves, in key order.
    pub fn report_hits(&mut self, events: &mut Vec<Event>) {
        self.hits.sort_unstable_by_key(|&(key, _)| key);
        events.extend(self.hits.drain(..).map(|(_, hit)| Event::Hit(hit)));
    }
}

fn merge_bodies(pack: &Pack, new_clearances: &[Clearance], poses: &mut [BodyState], caches: &mut Caches) {
    let (bodies, new_poses, new_travels) = pack.bodies();
    debug_assert_eq!(bodies.len(), new_clearances.len());
    let travels = &mut caches.travels[..];
    let clearances = &mut caches.clearances[..];
    let results = new_poses.iter().zip(new_travels).zip(new_clearances);
    for (place, (&body, ((pose, travel), clearance))) in bodies.iter().zip(results).enumerate() {
        prefetch(poses, bodies.get(place + PREFETCH).copied().unwrap_or(body));
        poses[body as usize] = *pose;
        travels[body as usize] = *travel;
        clearances[body as usize] = *clearance;
    }
}

fn hit_of(state: &State, slot: u32, speed: f32) -> (PairKey, Hit) {
    let record = state.pairs.record(slot);
    let poses = record.bodies.map(|body| &state.bodies.states[body as usize]);
    let (normal, [(first, _), (second, _)]) = state.pairs.manifold(slot).in_world(poses);
    let point = poses[0].center + first.midpoint(second).as_dvec2();
    (record.key, state.solids().hit(record.key, point, normal, speed))
}
