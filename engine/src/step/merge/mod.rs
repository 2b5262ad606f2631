//! Phase 5: copies the workers' results into the state, in island order whoever finished first.
//!
//! No two packs write the same record, so those copies have no order, and the workers make them. To prove that to the compiler,
//! each array is cut into one range for each thread. The calling thread then appends the packs' lists.

mod targets;

use super::sharing::Sharing;
use super::solve::{Job, Kind, Notices};
use crate::events::Event;
use crate::sort;
use crate::state::State;
use crate::stats::StepStats;
use skerry2d_broadphase::Share;
use targets::Targets;

/// Roughly the nanoseconds that the copies take for each contact's worth of a job's work.
const COPY_COST: usize = 6;
/// The ranges are chosen from about this many records for each.
const SAMPLES: usize = 32;

/// What the waves so far have left for the end of the step.
#[derive(Debug, Default)]
pub(super) struct Merged {
    /// In island order.
    pub notices: Notices,
    /// By kind: the indices of some of a wave's records, ascending.
    samples: [Vec<u32>; Kind::ALL.len()],
}

impl Merged {
    pub fn clear(&mut self) {
        self.notices.clear();
    }

    /// Writes the bodies' poses and velocities with their caches, and the arbiters' and joints' impulses. `step_work` is that of
    /// all waves, if it is enough for several threads.
    pub fn merge_wave(
        &mut self,
        jobs: &mut [Job],
        step_work: Option<usize>,
        state: &mut State,
        sharing: &mut Sharing,
        stats: &mut StepStats,
    ) {
        let cost = COPY_COST * step_work.unwrap_or(0);
        let count = sharing.ranges(cost);
        self.sample(jobs, count);
        let mut rest = Targets::new(state, jobs, stats.constraints);
        let end = |samples: &Vec<u32>, range: usize| {
            samples.get(samples.len() * range / count).map_or(usize::MAX, |&index| index as usize)
        };
        let ranges = (1..=count).map(|range| rest.split_before(self.samples.each_ref().map(|own| end(own, range))));
        sharing
            .always()
            .for_each(cost, ranges, &mut Vec::new(), |mut targets, ()| jobs.iter().for_each(|job| targets.copy(job)));

        for Job { pack, report, .. } in jobs {
            state.pairs.merge_rest(pack);
            for section in &mut report.sections {
                state.pairs.note_stale(&section.stale);
                self.notices.append(&mut section.notices);
            }
            stats.swept_bodies += report.swept_count;
        }
    }

    /// Takes enough samples to cut the wave's records into so many equal ranges. Where things that are near each other were made one
    /// after another, a thread's range then holds the packs that it solved.
    fn sample(&mut self, jobs: &[Job], ranges: usize) {
        for (kind, samples) in Kind::ALL.into_iter().zip(&mut self.samples) {
            samples.clear();
            if ranges > 1 {
                let total: usize = jobs.iter().map(|job| kind.count(&job.pack)).sum();
                let stride = total.div_ceil(SAMPLES * ranges).max(1);
                let mut next = stride / 2;
                for Job { pack, .. } in jobs {
                    while next < kind.count(pack) {
                        samples.push(kind.index(pack, next));
                        next += stride;
                    }
                    next -= kind.count(pack);
                }
                samples.sort_unstable();
            }
        }
    }

    /// Appends the hits of all waves, in key order.
    pub fn report_hits(&mut self, events: &mut Vec<Event>) {
        sort::unstable_by_key(&mut self.notices.hits, |&(key, _)| key);
        events.extend(self.notices.hits.drain(..).map(|(_, hit)| Event::Hit(hit)));
    }
}
