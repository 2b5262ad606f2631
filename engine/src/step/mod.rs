//! One step, phase by phase. Each phase is a folder, and [`Stepper::step`] is their order.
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
use skerry2d_solver::Helpers;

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
        check::time_step("the time step", dt)?;
        check::float_mode()?;
        if self.is_stepping {
            *self = Self::new(self.machine.clone());
            // The broken step may have taken the bodies' travels from the gaps already, or may have moved them since.
            state.pairs.forget_gaps();
        }
        let Self { machine, plan, helpers, scratch, is_stepping } = self;
        let Buffers { finder, contacts, solver, merged, flights } = &mut *scratch.0;
        let mut meter = Meter::start();
        let mut sharing = Sharing::new(machine, helpers);
        state.measure_edited_bodies();

        // 1. Broadphase. It is the only phase that can fail, and it changes nothing but caches.
        finder.find_new_pairs(state, machine, &mut sharing)?;
        let new_pairs = finder.new_pairs.len();
        meter.charge(|times| &mut times.broadphase);
        *is_stepping = true;
        state.step_count += 1;
        state.bodies.are_timers_reset = false;
        state.dt = dt;

        // 2. Contacts.
        let phase = contacts::Phase {
            state,
            machine,
            sharing: &mut sharing,
            hook,
            finder,
            buffers: contacts,
            meter: &mut meter,
        };
        let is_burst = phase.run(&mut flights.kinematics);
        crate::character::grip_contacts(state);
        meter.charge(|times| &mut times.contacts);

        // 3. Islands.
        if state.pairs.tidy_if_due(is_burst) {
            plan.reset();
        }
        plan.update(state, machine, &mut sharing, &mut meter.stats);
        if is_burst {
            plan.release_scratch();
        }
        flights.kinematics.locate(plan.islands());
        meter.charge(|times| &mut times.islands);

        // 4 and 5. Solve and merge. No island reads another's bodies, so each wave is merged before the next is solved.
        merged.clear();
        let shared_work = plan.shared_work();
        for wave in 0..plan.wave_count() {
            solver.solve(plan.wave(wave, &state.pairs), state, machine, &mut sharing, &flights.kinematics);
            meter.charge(|times| &mut times.solve);
            merged.merge_wave(plan.jobs_of_wave(wave), shared_work, state, &mut sharing, &mut meter.stats);
            solver.reclaim_buffers(plan.jobs_of_wave(wave));
            meter.charge(|times| &mut times.merge);
        }

        // The broadphase's upkeep: it takes the new boxes that the workers made.
        meter.stats.moved_boxes = merged.notices.relocations.len();
        state.caches.broadphase.relocate_all(&merged.notices.relocations, &mut sharing);
        state.caches.tune_lead(meter.stats.moved_boxes, new_pairs);
        meter.charge(|times| &mut times.broadphase);

        // 6. Finish.
        merged.report_hits(&mut state.events);
        finish::hold_needs(&mut state.bodies, plan, &merged.notices.needs);
        merged.notices.drifts.iter().for_each(|&(body, drift)| state.bodies.drifts.set(body, drift));
        merged.notices.direct_steps.iter().for_each(|&(joint, steps)| state.joints.direct_steps.set(joint, steps));
        finish::resolve_impacts(state, flights, &merged.notices, plan, hook, &mut sharing);
        finish::conclude(state, plan, &merged.notices, contacts.late_touches());
        // The next search would have to index what the finish has moved, and until then queries would pay for it.
        state.caches.broadphase.reindex(&mut sharing);
        plan.watch_distance(&mut sharing);
        meter.charge(|times| &mut times.other);

        *is_stepping = false;
        Ok(meter.finish(sharing.shareable_time, &sharing.shift))
    }
}
