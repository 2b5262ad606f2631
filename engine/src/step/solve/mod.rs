//! Phase 4, the parallel one: each pack's substeps, then every chore that concerns only its own bodies.
//!
//! A worker only reads the state. It leaves the solver's results in the pack, and all else in the job's report.

mod report;
mod settling;
mod strain;

pub(super) use report::{Notices, Report};
pub(super) use settling::is_quiet;

use super::machine::Machine;
use crate::state::State;
use crate::sweeps::{Attempt, FastKinematics};
use skerry2d_solver::{Batch, Graph, Handoff, Pack, PackResults, StepInputs, Workers};
use std::ops::Range;

/// A pack, as it is handed to a worker.
#[derive(Debug, Default)]
pub(super) struct Job {
    pub pack: Pack,
    /// An estimate of the cost, in contacts.
    pub work: u32,
    /// Lent to the job from its solve until its merge.
    pub report: Report,
}

/// Consecutive jobs that are solved together.
pub(super) struct Wave<'a> {
    pub graph: Graph<'a>,
    /// The jobs of all waves, since a worker looks ahead into the next.
    pub jobs: &'a mut [Job],
    /// Which of them are this wave's.
    pub range: Range<usize>,
    pub batch: Batch<'a>,
    /// Whether there is enough work for several threads.
    pub is_shared: bool,
}

#[derive(Debug, Default)]
pub(super) struct Solver {
    handoff: Handoff<Job>,
    /// The buffers that the jobs of a wave borrow.
    spare: Vec<(PackResults, Report)>,
}

impl Solver {
    /// Solves a wave. Its jobs keep the buffers that they borrow until [`reclaim_buffers`](Self::reclaim_buffers).
    pub fn solve(&mut self, wave: Wave, state: &State, machine: &Machine, kinematics: &FastKinematics) {
        let Wave { graph, jobs, range, batch, is_shared } = wave;
        // Between waves the jobs hold empty buffers, so this lends them the spare ones.
        self.swap_buffers(&mut jobs[range]);
        let inputs = inputs_of(state);
        let workers = if is_shared { &machine.workers } else { &Workers::Inline };
        self.handoff.run(workers, jobs, batch, |Job { pack, report, .. }, next, worker| {
            pack.solve(machine.level, &graph, &inputs, next.map(|next| &mut next.pack), worker);

            // If a jointed body's path runs into a wall, the pack is solved once more, with a contact there.
            report.sweeps.retry.clear();
            report.check_results(pack, state, graph.islands, kinematics, Attempt::First);
            if report.sweeps.retry.is_needed() {
                pack.solve_again(machine.level, &inputs, &mut report.sweeps.retry.extra, worker);
                report.check_results(pack, state, graph.islands, kinematics, Attempt::Retry);
                report.notices.impacts.extend(report.sweeps.retry.impacts());
            }

            report.refit_boxes(pack, state);
            report.gauge.measure(pack, state, graph.islands, &mut report.notices.boosts);
            settling::settle(pack, state, graph.islands, &mut report.notices.quiet_islands);
        });
    }

    /// Takes the buffers back from a wave that has been merged.
    pub fn reclaim_buffers(&mut self, jobs: &mut [Job]) {
        self.swap_buffers(jobs);
    }

    fn swap_buffers(&mut self, jobs: &mut [Job]) {
        self.spare.resize_with(self.spare.len().max(jobs.len()), Default::default);
        for (job, (results, report)) in jobs.iter_mut().zip(&mut self.spare) {
            std::mem::swap(&mut job.pack.results, results);
            std::mem::swap(&mut job.report, report);
        }
    }
}

fn inputs_of(state: &State) -> StepInputs<'_> {
    let arbiters = state.pairs.solver_arrays();
    StepInputs {
        bodies: &state.bodies.states,
        props: &state.bodies.props,
        manifolds: arbiters.manifolds,
        impulses: arbiters.impulses,
        tractions: arbiters.tractions,
        immersions: arbiters.immersions,
        joints: &state.joints.rows,
        row_impulses: &state.joints.impulses,
        tuning: state.rules.tuning(state.dt),
    }
}
