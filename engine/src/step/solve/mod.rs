//! Phase 4: each pack's substeps, then every chore that concerns only its own bodies.
//!
//! A worker only reads the state. It leaves the solver's results in the pack, and all else in the job's report.

mod notices;
mod report;
mod section;
mod settling;
mod strain;

pub(super) use notices::Notices;
pub(super) use report::{Kind, Report};
pub(super) use settling::is_quiet;

use super::machine::Machine;
use super::sharing::Sharing;
use crate::state::State;
use crate::sweeps::{Attempt, FastKinematics};
use skerry2d_solver::{Batch, Graph, Handoff, Pack, PackResults, PooledPack, Seat, StepInputs, Stopwatch, Worker};
use std::ops::Range;
use std::time::Duration;

/// A world with no more work than this, in contacts, fills few lanes, and narrow vectors serve it sooner.
const TINY: u32 = 16;

/// A pack, as it is handed to a worker.
#[derive(Debug, Default)]
pub(super) struct Job {
    pub pack: Pack,
    /// An estimate of the cost, in contacts.
    pub work: u32,
    pub standing: Standing,
    /// If it is the largest, the part of its last solve that no other thread could have helped with.
    serial_time: Duration,
    /// Lent to the job from its solve until its merge.
    pub report: Report,
}

/// However many threads there are, a solve takes as long as its largest job does. So that one is timed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Standing {
    #[default]
    Ordinary,
    Largest,
    /// The largest, and large enough for a crew.
    Giant,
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
    ///
    /// `pooled` has the results of the world's one pack of islands, if that was solved with other worlds' packs.
    pub fn solve(
        &mut self,
        wave: Wave,
        state: &State,
        machine: &Machine,
        sharing: &mut Sharing,
        kinematics: &FastKinematics,
        pooled: Option<(&PooledPack, Seat)>,
    ) {
        let Wave { graph, jobs, range, batch, is_shared } = wave;
        // Between waves the jobs hold empty buffers, so this lends them the spare ones.
        self.swap_buffers(&mut jobs[range.clone()]);
        let inputs = inputs_of(state);
        let level = if matches!(jobs, [job] if job.work <= TINY) { machine.level.narrowed() } else { machine.level };
        let needs_spans = is_shared && sharing.shift.threads() > 1;
        let solve = |Job { pack, report, standing, .. }: &mut Job, next: Option<&mut Job>, worker: &mut Worker| {
            report.gauge.start(pack, state, graph.islands);
            match pooled.filter(|_| !pack.islands().is_empty()) {
                Some(pooled) => pack.take_pooled_solve(pooled, level, &graph, &inputs, worker),
                None => pack.solve(level, &graph, &inputs, next.map(|next| &mut next.pack), worker),
            }
            while report.gauge.measure(pack, state, graph.islands) {
                pack.solve_reinforced(level, graph.islands, &inputs, worker);
            }

            // If a jointed body's path runs into a wall, the pack is solved once more, with a contact there.
            report.check_results(pack, state, graph.islands, kinematics, Attempt::First, &mut worker.hands);
            if report.retry.is_needed() {
                pack.solve_again(level, &inputs, &mut report.retry.extra, worker);
                report.check_results(pack, state, graph.islands, kinematics, Attempt::Retry, &mut worker.hands);
                report.sections[0].notices.impacts.extend(report.retry.impacts());
            }

            skerry2d_broadphase::work::count_visits(pack.visits());
            pack.count_direct_steps(&inputs, |joint, steps| report.notices().direct_steps.push((joint, steps)));
            report.refit_boxes(pack, state, &mut worker.hands);
            report.measure_spans(pack, needs_spans && *standing != Standing::Giant);
            report.gauge.list_changes(pack, state, &mut report.sections[0].notices.needs);
            settling::settle(pack, state, graph.islands, report.notices());
        };
        if !is_shared {
            return self.handoff.run(None, jobs, batch, solve);
        }
        let mut watch = Stopwatch::start();
        self.handoff.run(Some(&mut sharing.shift), jobs, batch, |job, next, worker| timed(job, next, worker, solve));
        let serial_time = jobs[range].iter().map(|job| job.serial_time).sum();
        sharing.shareable_time += watch.lap().saturating_sub(serial_time);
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

/// Solves a job, and sets its `serial_time`.
fn timed(
    job: &mut Job,
    next: Option<&mut Job>,
    worker: &mut Worker,
    solve: impl Fn(&mut Job, Option<&mut Job>, &mut Worker),
) {
    job.serial_time = Duration::ZERO;
    if job.standing == Standing::Ordinary {
        return solve(job, next, worker);
    }
    let mut watch = Stopwatch::start();
    if job.standing == Standing::Giant {
        worker.hands.start_timing();
    }
    solve(job, next, worker);
    job.serial_time = watch.lap().saturating_sub(worker.hands.shareable_time());
}

pub(super) fn inputs_of(state: &State) -> StepInputs<'_> {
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
        direct_steps: state.joints.direct_steps.stored(),
        tuning: state.rules.tuning(state.dt),
    }
}
