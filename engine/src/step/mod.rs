//! One step, phase by phase.

mod boost;
mod broadphase;
#[cfg(feature = "testing")]
mod check_caches;
mod contacts;
mod finish;
mod fluids;
mod islands;
mod merge;
mod one_way;
mod pairs;
mod screen;
mod settling;
mod solve;
mod stretch;
mod sweeps;

pub use screen::PreSolve;

use crate::collide::Collider;
use crate::error::{Result, check};
use crate::state::{FlushBuffers, State};
use crate::stats::{StepStats, Stopwatch};
use crate::tolerances::Tolerances;
use skerry2d_broadphase::{PairKey, PairSearch};
use skerry2d_solver::lanes::SimdLevel;
use skerry2d_solver::{Handoff, PackResults, Workers};

/// How a world is stepped. No result depends on any of it.
#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub workers: Workers,
    pub level: SimdLevel,
    /// The work, in contacts, at which a pack is closed.
    pub pack_size: u32,
    pub pack_order: PackOrder,
    #[cfg(feature = "testing")]
    pub checks_caches: bool,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "testing"), allow(dead_code))]
pub(crate) enum PackOrder {
    LargestFirst,
    Reversed,
    Shuffled(u64),
}

/// Buffers that are kept so that a steady step allocates nothing. A step gives the same result without them.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    search: PairSearch,
    /// Whether the last search had any box to look at.
    boxes_moved: bool,
    /// The pairs that join `apart` in this round, in key order.
    arriving: Vec<PairKey>,
    stretch: stretch::Stretch,
    collider: Collider,
    /// Arbiters to look at.
    slots: Vec<(PairKey, u32)>,
    /// Arbiters whose shapes have parted.
    ended: Vec<(PairKey, u32)>,
    /// Awake bodies that touched a sleeper too late in the step to wake it, each with that sleeper.
    nudged: Vec<[u32; 2]>,
    flush: FlushBuffers,
    pub plan: islands::Plan,
    handoff: Handoff<solve::Job>,
    /// The buffers that the jobs of a wave borrow.
    spare: Vec<(PackResults, solve::Report)>,
    /// What all workers noticed, in island order.
    notices: solve::Notices,
    paddles: sweeps::Paddles,
    flights: sweeps::Flights,
    hits: Vec<(PairKey, crate::Hit)>,
    /// Set while a step may be calling the hook, whose panic would leave anything in the buffers.
    is_in_use: bool,
}

pub(crate) struct Step<'a> {
    state: &'a mut State,
    scratch: &'a mut Scratch,
    machine: &'a Machine,
    hook: &'a mut dyn FnMut(&mut PreSolve),
    dt: f32,
    tolerances: Tolerances,
    stats: StepStats,
    clock: Stopwatch,
    /// Whether this step found far more pairs than later ones will need room for, as a large scene's first does.
    is_burst: bool,
}

impl<'a> Step<'a> {
    pub fn new(
        state: &'a mut State,
        scratch: &'a mut Scratch,
        machine: &'a Machine,
        hook: &'a mut dyn FnMut(&mut PreSolve),
        dt: f32,
    ) -> Result<Self> {
        check::time_step("the time step", dt)?;
        let tolerances = state.rules.tolerances();
        Ok(Self {
            state,
            scratch,
            machine,
            hook,
            dt,
            tolerances,
            stats: StepStats::default(),
            clock: Stopwatch::start(),
            is_burst: false,
        })
    }

    pub fn run(mut self) -> Result<StepStats> {
        if self.scratch.is_in_use {
            *self.scratch = Scratch::default();
        }
        // Until this has passed, nothing but caches has changed.
        self.find_pairs()?;
        self.scratch.is_in_use = true;
        self.clock.lap(&mut self.stats.times.broadphase);
        self.update_contacts();
        self.clock.lap(&mut self.stats.times.contacts);
        self.build_islands();
        self.clock.lap(&mut self.stats.times.islands);
        self.solve_and_merge();
        self.move_boxes();
        self.clock.lap(&mut self.stats.times.broadphase);
        self.finish();
        self.scratch.is_in_use = false;
        self.clock.lap(&mut self.stats.times.other);
        Ok(self.stats)
    }

    /// No island reads another's bodies, so each wave of them is merged before the next is solved.
    fn solve_and_merge(&mut self) {
        self.scratch.paddles.locate(&self.scratch.plan.islands);
        self.scratch.notices.clear();
        for wave in 0..self.scratch.plan.wave_count() {
            self.solve(wave);
            self.clock.lap(&mut self.stats.times.solve);
            self.merge(wave);
            self.clock.lap(&mut self.stats.times.merge);
        }
        self.conclude_merge();
        self.clock.lap(&mut self.stats.times.merge);
    }
}
