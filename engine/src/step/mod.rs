//! One step, phase by phase. Each phase is a folder, and [`Phases`] has their order.
//!
//! Continuous collision has a part in three of the phases, and is in `crate::sweeps`.

mod broadphase;
mod contacts;
mod finish;
mod islands;
mod machine;
mod merge;
mod remedies;
mod sharing;
mod solve;
mod warm_up;

pub(crate) use islands::Plan;
pub(crate) use machine::Machine;
#[cfg(feature = "testing")]
pub(crate) use machine::PackOrder;
pub(crate) use warm_up::warm_up;

use crate::collide::Hook;
use crate::error::{Result, check};
use crate::state::State;
use crate::stats::{Meter, StepStats};
use crate::sweeps::Flights;
use sharing::Sharing;
use skerry2d_solver::lanes::SimdLevel;
use skerry2d_solver::{Helpers, PooledPack, Seat};

/// What takes a state through steps. Nothing in it is saved, and a new one gives the same results.
#[derive(Debug)]
pub(crate) struct Stepper {
    pub machine: Machine,
    /// A cache: the islands and packs of the last step, which follow the state's changes.
    pub plan: Plan,
    helpers: Helpers,
    scratch: Scratch,
    /// Set while a step may call the hook. If that panics, the buffers and the plan may hold anything.
    is_stepping: bool,
}

/// Buffers that are kept so that a steady step allocates nothing. Nothing in them is read by a later step, so they
/// serve any world. They are boxed so that to lend them is to move a pointer.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Box<Buffers>);

#[derive(Debug, Default)]
struct Buffers {
    finder: broadphase::PairFinder,
    contacts: contacts::Buffers,
    solver: solve::Solver,
    merged: merge::Merged,
    flights: Flights,
}

impl Stepper {
    pub fn new(machine: Machine) -> Self {
        Self {
            machine,
            plan: Plan::default(),
            helpers: Helpers::default(),
            scratch: Scratch::default(),
            is_stepping: false,
        }
    }

    /// Exchanges the buffers for others, unless a broken step has left them in disorder.
    pub fn trade_scratch(&mut self, other: &mut Scratch) {
        if !self.is_stepping {
            std::mem::swap(&mut self.scratch, other);
        }
    }

    pub fn step(&mut self, state: &mut State, dt: f32, hook: &mut Hook) -> Result<StepStats> {
        self.check(state, dt)?;
        let mut phases = self.phases();
        let progress = phases.prepare(state, dt, hook)?;
        Ok(phases.conclude(state, progress, None, hook))
    }

    /// Takes a step with no hook up to its solve, and has that join those of other worlds if it can.
    pub fn begin_pooled(&mut self, state: &mut State, dt: f32, pooled: &mut PooledPack) -> Result<PooledStep> {
        self.check(state, dt)?;
        let progress = self.phases().prepare(state, dt, &mut |_, _| {})?;
        Ok(PooledStep { progress, seat: self.plan.join(pooled, state) })
    }

    /// Takes the rest of that step, once `pooled` has been solved.
    pub fn end_pooled(&mut self, state: &mut State, step: PooledStep, pooled: &PooledPack) -> StepStats {
        let PooledStep { mut progress, seat } = step;
        progress.meter.skip();
        self.phases().conclude(state, progress, seat.map(|seat| (pooled, seat)), &mut |_, _| {})
    }

    pub fn level(&self) -> SimdLevel {
        self.machine.level
    }

    fn check(&mut self, state: &mut State, dt: f32) -> Result<()> {
        check::time_step("the time step", dt)?;
        check::float_mode()?;
        if self.is_stepping {
            *self = Self::new(self.machine.clone());
            // The broken step may have taken the bodies' travels from the gaps already, or may have moved them since.
            state.pairs.forget_gaps();
        }
        Ok(())
    }

    fn phases(&mut self) -> Phases<'_> {
        let Self { machine, plan, helpers, scratch, is_stepping } = self;
        Phases { machine, plan, sharing: Sharing::new(machine, helpers), buffers: &mut scratch.0, is_stepping }
    }
}

/// A stepper at work, with its threads.
struct Phases<'a> {
    machine: &'a Machine,
    plan: &'a mut Plan,
    sharing: Sharing<'a>,
    buffers: &'a mut Buffers,
    is_stepping: &'a mut bool,
}

/// What the first half of a step leaves to the second, besides the plan and the buffers.
struct Progress {
    meter: Meter,
    new_pairs: usize,
}

/// A step that waits for a [`PooledPack`].
pub(crate) struct PooledStep {
    progress: Progress,
    seat: Option<Seat>,
}

impl Phases<'_> {
    /// Finds what is to be solved.
    fn prepare(&mut self, state: &mut State, dt: f32, hook: &mut Hook) -> Result<Progress> {
        let Self { machine, plan, sharing, buffers, is_stepping } = self;
        let Buffers { finder, contacts, flights, .. } = buffers;
        let mut meter = Meter::start();
        state.measure_edited_bodies();

        // 1. Broadphase. It is the only phase that can fail, and it changes nothing but caches.
        finder.find_new_pairs(state, machine, sharing)?;
        let new_pairs = finder.new_pairs.len();
        meter.charge(|times| &mut times.broadphase);
        **is_stepping = true;
        state.step_count += 1;
        state.bodies.are_timers_reset = false;
        state.dt = dt;

        // 2. Contacts.
        let phase = contacts::Phase { state, machine, sharing, hook, finder, buffers: contacts, meter: &mut meter };
        let is_burst = phase.run(&mut flights.kinematics);
        crate::character::grip_contacts(state);
        meter.charge(|times| &mut times.contacts);

        // 3. Islands.
        if state.pairs.tidy_if_due(is_burst) {
            plan.reset();
        }
        plan.update(state, machine, sharing, &mut meter.stats);
        if is_burst {
            plan.release_scratch();
        }
        flights.kinematics.locate(plan.islands());
        meter.charge(|times| &mut times.islands);
        Ok(Progress { meter, new_pairs })
    }

    /// Solves it, and moves the bodies.
    fn conclude(
        &mut self,
        state: &mut State,
        Progress { mut meter, new_pairs }: Progress,
        pooled: Option<(&PooledPack, Seat)>,
        hook: &mut Hook,
    ) -> StepStats {
        let Self { machine, plan, sharing, buffers, is_stepping } = self;
        let Buffers { contacts, solver, merged, flights, .. } = buffers;

        // 4 and 5. Solve and merge. No island reads another's bodies, so each wave is merged before the next is solved.
        merged.clear();
        let shared_work = plan.shared_work();
        for wave in 0..plan.wave_count() {
            solver.solve(plan.wave(wave, &state.pairs), state, machine, sharing, &flights.kinematics, pooled);
            meter.charge(|times| &mut times.solve);
            merged.merge_wave(plan.jobs_of_wave(wave), shared_work, state, sharing, &mut meter.stats);
            solver.reclaim_buffers(plan.jobs_of_wave(wave));
            meter.charge(|times| &mut times.merge);
        }

        // The broadphase's upkeep: it takes the new boxes that the workers made.
        meter.stats.moved_boxes = merged.notices.relocations.len();
        state.caches.broadphase.relocate_all(&merged.notices.relocations, sharing);
        state.caches.tune_lead(meter.stats.moved_boxes, new_pairs);
        meter.charge(|times| &mut times.broadphase);

        // 6. Finish.
        merged.report_hits(&mut state.events);
        finish::hold_needs(&mut state.bodies, plan, &merged.notices.needs);
        merged.notices.drifts.iter().for_each(|&(body, drift)| state.bodies.drifts.set(body, drift));
        merged.notices.direct_steps.iter().for_each(|&(joint, steps)| state.joints.direct_steps.set(joint, steps));
        finish::resolve_impacts(state, flights, &merged.notices, plan, hook, sharing);
        finish::conclude(state, plan, &merged.notices, contacts.late_touches());
        // The next search would have to index what the finish has moved, and until then queries would pay for it.
        state.caches.broadphase.reindex(sharing);
        plan.watch_distance(sharing);
        meter.charge(|times| &mut times.other);

        **is_stepping = false;
        meter.finish(sharing.shareable_time, &sharing.shift)
    }
}
