//! Has the workers copy a wave's results, so that those stay in the caches of the cores that solved them.
//!
//! No two packs write the same record, so the order of the copies changes nothing. To prove that to the compiler, each
//! array is cut into one range for each thread's run of packs. That works where things that are near each other were made
//! one after another. A pack whose records lie outside its range is left to the calling thread.

use super::{Kind, Targets};
use crate::step::solve::Job;
use skerry2d_solver::Shift;

/// Copies what it can, and notes in each job's report which kinds of record it has copied.
pub(super) fn copy(jobs: &mut [Job], mut targets: Targets, shift: &mut Shift) {
    let threads = shift.threads();
    let count = jobs.len();
    let mut rest = jobs;
    let pieces = (0..threads).map(|thread| {
        // These are the runs that the solve dealt out.
        let run = rest.split_off_mut(..count * (thread + 1) / threads - count * thread / threads).unwrap_or_default();
        // The next run's records begin where those of its first pack that has any do.
        let next_start = |kind: Kind| rest.iter().map(|job| job.report.span(kind)).find(|span| !span.is_empty());
        (run, targets.split_before(Kind::ALL.map(|kind| next_start(kind).map_or(usize::MAX, |span| span.start))))
    });
    shift.for_each(pieces, &mut Vec::new(), |(run, mut targets), ()| {
        for job in run {
            for kind in Kind::ALL {
                if targets.holds(kind, job.report.span(kind)) {
                    targets.copy(kind, job);
                    job.report.is_copied[kind as usize] = true;
                }
            }
        }
    });
}
