//! Phase 2: keeps the arbiters true to where the shapes are.
//!
//! Three kinds of pair go through SAT:
//!
//! | Pairs | When | Outcome |
//! |---|---|---|
//! | Apart | When their bodies' travel may have closed the gap | An arbiter begins, or the gap is renewed |
//! | Sensors, fluids, and collisions that need pre-solve | In every step | The manifold is renewed, or the arbiter ends |
//! | Other collisions | When their shapes have used up the drift budget | The same |
//!
//! The last is Erin Catto's contact recycling: a manifold is kept in its bodies' frames, and stays valid while they move
//! together.
//!
//! Each kind is taken a chunk at a time, in two halves. `detect` only reads the state, and lists what has changed in the
//! chunk. `apply` makes those changes in key order: slots, events, waking and the hook. That changes no answer
//! of `detect` for a later chunk: waking leaves poses and velocities as they are, a sleeper's travel is zero already, and
//! cached seams are what would be worked out. So the size of the chunks cannot change a result.

mod apart;
mod apply;
#[cfg(feature = "testing")]
mod check_caches;
mod detect;
mod edits;
mod fluids;
mod pre_solve;

pub(super) use apply::LateTouch;

use super::broadphase::PairFinder;
use super::machine::Machine;
use crate::collide::{Collider, Hook};
use crate::state::State;
use crate::stats::Meter;
use crate::sweeps::FastKinematics;
use apart::Pass;
use detect::{Changes, View};
use skerry2d_broadphase::PairKey;

/// More new pairs than this in one step may be a burst, whose buffers are given back.
const BURST: usize = 50_000;
/// Pairs whose boxes have parted cost little, so they are dropped only this often, in steps.
const PRUNING_PERIOD: u64 = 4;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    collider: Collider,
    changes: Changes,
    /// The keys and slots of the arbiters to renew.
    due: Vec<(PairKey, u32)>,
    stale: Vec<u32>,
    /// The keys and slots of the arbiters whose shapes have parted.
    ended: Vec<(PairKey, u32)>,
    late_touches: Vec<LateTouch>,
}

impl Buffers {
    pub fn late_touches(&self) -> &[LateTouch] {
        &self.late_touches
    }
}

pub(super) struct Phase<'a, 'hook> {
    pub state: &'a mut State,
    pub machine: &'a Machine,
    pub hook: &'a mut Hook<'hook>,
    pub finder: &'a mut PairFinder,
    pub buffers: &'a mut Buffers,
    pub meter: &'a mut Meter,
}

impl Phase<'_, '_> {
    /// Returns whether the step is a burst: one with far more new pairs than later steps will need room for, as a large
    /// scene's first is.
    pub fn run(mut self, kinematics: &mut FastKinematics) -> bool {
        self.buffers.ended.clear();
        self.buffers.late_touches.clear();
        edits::examine(self.state, &mut self.finder.new_pairs);
        let new_pairs = self.finder.new_pairs.len();
        let is_burst = new_pairs > BURST.max(self.state.pairs.live_count());
        if is_burst {
            // Arrays that double their way up leave holes in the heap.
            self.state.pairs.reserve(new_pairs);
            self.state.events.reserve(new_pairs);
        }

        self.begin_arbiters(Pass::First);
        self.update_every_step_arbiters();
        // This wakes the sleepers that a fast kinematic body will strike in this step.
        kinematics.look_ahead(self.state);

        // Waking a body gives it new proxies, whose pairs it needs before it is solved. In these rounds only pre-solve
        // can wake more, and no body wakes twice, so they end. Each update takes only the arbiters that are yet to have one.
        while self.state.caches.broadphase.has_changes() && self.find_pairs_of_woken() {
            self.begin_arbiters(Pass::AfterWaking);
            self.update_every_step_arbiters();
        }
        // If the pair budget cut that short, some that woke have yet to be updated.
        self.update_every_step_arbiters();
        #[cfg(feature = "testing")]
        if self.machine.checks_caches {
            check_caches::check(self.state);
        }
        self.renew_stale_manifolds();
        // Ends come last, so that a contact that passes from one part of a shape to the next never lapses.
        apply::end_arbiters(self.state, &mut self.buffers.ended);

        if is_burst {
            self.finder.release_pairs();
        }
        self.state.pairs.flush(&mut self.finder.flush);
        if is_burst {
            self.finder.flush = Default::default();
            self.state.pairs.release_log();
        }
        is_burst
    }

    /// Returns `false` if they are over the pair budget. This step goes on without them, and the next is refused.
    fn find_pairs_of_woken(&mut self) -> bool {
        self.meter.charge(|times| &mut times.contacts);
        let found = self.finder.find_new_pairs(self.state, self.machine).is_ok();
        self.meter.charge(|times| &mut times.broadphase);
        found
    }

    /// Takes the new pairs in among those that are apart, and begins the arbiters of all that have met.
    fn begin_arbiters(&mut self, pass: Pass) {
        let Self { state, machine, finder, meter, .. } = self;
        let Buffers { collider, changes, late_touches, .. } = self.buffers;
        let prunes = pass == Pass::First && finder.boxes_moved && state.step_count.is_multiple_of(PRUNING_PERIOD);
        let mut round = state.pairs.begin_round(&mut finder.new_pairs);
        while let Some(chunk) = state.pairs.next_chunk(&round) {
            detect::apart_pairs(&View::new(state, machine.level), chunk, pass, collider, changes);
            meter.stats.tested_pairs += changes.tested;
            apply::begin_arbiters(state, changes, pass, late_touches);
            changes.apart.prune_if(prunes, changes.met.len(), &state.caches.broadphase);
            state.pairs.replace_chunk(&mut round, changes.apart.pairs());
        }
        meter.stats.apart_pairs = state.pairs.apart_count();
    }

    /// Updates each awake sensor, fluid and pre-solve arbiter that this step has not updated yet.
    fn update_every_step_arbiters(&mut self) {
        let Self { state, machine, hook, meter, .. } = self;
        let Buffers { collider, changes, due, ended, .. } = self.buffers;
        state.pairs.take_due_updates(state.now(), due);
        for chunk in due.chunks(Collider::BATCH) {
            detect::arbiters(&View::new(state, machine.level), chunk, &[], collider, changes);
            meter.stats.tested_pairs += changes.tested;
            apply::update_arbiters(state, changes, hook);
            ended.append(&mut changes.ended);
        }
    }

    /// Renewals of plain collisions do not bear on each other, so these need no order.
    fn renew_stale_manifolds(&mut self) {
        let Self { state, machine, meter, .. } = self;
        let Buffers { collider, changes, due, stale, ended, .. } = self.buffers;
        state.pairs.take_stale(stale);
        let mut rest = &stale[..];
        while !rest.is_empty() {
            let chunk;
            (chunk, rest) = rest.split_at(rest.len().min(Collider::BATCH));
            state.pairs.claim_stale(chunk, due);
            detect::arbiters(&View::new(state, machine.level), due, rest, collider, changes);
            meter.stats.tested_pairs += changes.tested;
            apply::renew_manifolds(state, changes);
            ended.append(&mut changes.ended);
        }
    }
}
