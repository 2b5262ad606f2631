//! Phase 5: copies the workers' results into the state, in island order whoever finished first.

mod shared;
mod targets;

use super::sharing::Sharing;
use super::solve::{Job, Kind, Notices};
use crate::events::{Event, Hit};
use crate::sort;
use crate::state::State;
use crate::stats::StepStats;
use skerry2d_broadphase::PairKey;
use targets::Targets;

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
    pub fn merge_wave(&mut self, jobs: &mut [Job], state: &mut State, sharing: &mut Sharing, stats: &mut StepStats) {
        // Hits come first, because they are placed by the poses from before the step.
        let hits = jobs.iter().flat_map(|job| &job.report.hits);
        self.hits.extend(hits.map(|&(slot, speed)| hit_of(state, slot, speed)));
        if jobs.len() > 1 && sharing.shares_merge() {
            let targets = Targets::new(state, jobs);
            shared::copy(jobs, targets, &mut sharing.shift);
        }
        let mut targets = Targets::new(state, jobs);
        for job in &*jobs {
            Kind::ALL
                .into_iter()
                .filter(|&kind| !job.report.is_copied[kind as usize])
                .for_each(|kind| targets.copy(kind, job));
        }
        for Job { pack, report, .. } in jobs {
            state.pairs.merge_rest(pack, &report.stale);
            self.notices.append(&mut report.notices);
            stats.swept_bodies += report.swept_count;
        }
    }

    /// Appends the hits of all waves, in key order.
    pub fn report_hits(&mut self, events: &mut Vec<Event>) {
        sort::unstable_by_key(&mut self.hits, |&(key, _)| key);
        events.extend(self.hits.drain(..).map(|(_, hit)| Event::Hit(hit)));
    }
}

fn hit_of(state: &State, slot: u32, speed: f32) -> (PairKey, Hit) {
    let record = state.pairs.record(slot);
    let poses = record.bodies.map(|body| &state.bodies.states[body as usize]);
    let (normal, [(first, _), (second, _)]) = state.pairs.manifold(slot).in_world(poses);
    let point = poses[0].center + first.midpoint(second).as_dvec2();
    (record.key, state.solids().hit(record.key, point, normal, speed))
}
