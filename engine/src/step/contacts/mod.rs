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
//! Each kind is taken a chunk at a time, in two halves. `detect` writes only its own chunk, and lists what else has
//! changed. `apply` makes those changes in key order: slots, events, waking and the hook. That changes no answer
//! of `detect` for a later chunk: waking leaves poses and velocities as they are, a sleeper's travel is zero already, and
//! cached seams are what would be worked out. So the size of the chunks cannot change a result, and neither can giving a
//! wave of them to the workers to detect, before any is applied.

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
use super::sharing::Sharing;
use crate::collide::{Collider, Hook};
use crate::state::Columns;
use crate::state::{Chunk, State};
use crate::stats::Meter;
use crate::sweeps::FastKinematics;
use apart::Pass;
use detect::{Changes, Scratch, View};
use skerry2d_broadphase::{PairKey, Share};

/// More new pairs than this in one step may be a burst, whose buffers are given back.
const BURST: usize = 50_000;
/// The pairs in a chunk of those that are apart: enough to fill the lanes with the few that are due, and few enough to stay
/// in the cache.
const CHUNK: usize = 4096;
/// Roughly the nanoseconds that `detect` takes for a pair that was apart, and for one that is sure to go through SAT.
const APART_COST: usize = 6;
const SAT_COST: usize = 60;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    by_thread: Vec<Scratch>,
    /// By chunk of a wave. All are empty between waves.
    changes: Vec<Changes>,
    round: Vec<Chunk>,
    /// The keys and slots of the arbiters to update.
    due: Vec<(PairKey, u32)>,
    stale: Vec<u32>,
    stale_marks: Vec<u64>,
    /// Empty, but while it holds the state's for the renewals.
    columns: Columns,
    /// The keys and slots of the arbiters whose shapes have parted.
    ended: Vec<(PairKey, u32)>,
    late_touches: Vec<LateTouch>,
}

impl Buffers {
    pub fn late_touches(&self) -> &[LateTouch] {
        &self.late_touches
    }
}

pub(super) struct Phase<'a, 'step, 'hook> {
    pub state: &'a mut State,
    pub machine: &'a Machine,
    pub sharing: &'a mut Sharing<'step>,
    pub hook: &'a mut Hook<'hook>,
    pub finder: &'a mut PairFinder,
    pub buffers: &'a mut Buffers,
    pub meter: &'a mut Meter,
}

impl Phase<'_, '_, '_> {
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

        self.begin_arbiters(Pass::First { boxes_moved: self.finder.boxes_moved });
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
            self.buffers.changes.clear();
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
        let found = self.finder.find_new_pairs(self.state, self.machine, self.sharing).is_ok();
        self.meter.charge(|times| &mut times.broadphase);
        found
    }

    /// Takes the new pairs in among those that are apart, and begins the arbiters of all that have met.
    fn begin_arbiters(&mut self, pass: Pass) {
        let Self { state, machine, sharing, finder, meter, .. } = self;
        let Buffers { by_thread, changes, round, ended, late_touches, .. } = self.buffers;
        let new = &mut finder.new_pairs;
        let old_count = state.pairs.apart_count();
        if old_count + new.len() == 0 {
            return;
        }
        // Both passes cut alike, so that the chunks need not be cut again for each.
        let cost_of_old = APART_COST * old_count;
        let pieces = sharing.pieces(cost_of_old + SAT_COST * new.len());
        let cost = SAT_COST * new.len() + if pass == Pass::AfterWaking { 0 } else { cost_of_old };
        let size = (old_count + new.len()).div_ceil(pieces).min(CHUNK);
        state.pairs.begin_round(new, size, round);
        for wave in round.chunks_mut(wave_length(pieces)) {
            let changes = lists_for(wave.len(), changes);
            let view = View::new(state, machine.level);
            sharing.for_each(cost, wave.iter_mut().zip(&mut *changes), by_thread, |(chunk, changes), scratch| {
                detect::apart_pairs(&view, pass, &mut chunk.pairs, &new[chunk.new.clone()], scratch, changes);
            });
            for (chunk, changes) in wave.iter_mut().zip(changes) {
                take_findings(changes, state, meter, ended);
                apply::begin_arbiters(state, pass, &mut chunk.pairs, changes, late_touches);
            }
        }
        state.pairs.end_round(round);
        meter.stats.apart_pairs = state.pairs.apart_count();
    }

    /// Updates each awake sensor, fluid and pre-solve arbiter that this step has not updated yet.
    fn update_every_step_arbiters(&mut self) {
        let Self { state, machine, sharing, hook, meter, .. } = self;
        let Buffers { by_thread, changes, due, ended, .. } = self.buffers;
        state.pairs.take_due_updates(state.now(), due);
        if due.is_empty() {
            return;
        }
        let cost = SAT_COST * due.len();
        let pieces = sharing.pieces(cost);
        let size = due.len().div_ceil(pieces).min(Collider::BATCH);
        for wave in due.chunks(size * wave_length(pieces)) {
            let changes = lists_for(wave.len().div_ceil(size), changes);
            let view = View::new(state, machine.level);
            sharing.for_each(cost, wave.chunks(size).zip(&mut *changes), by_thread, |(chunk, changes), scratch| {
                detect::updates(&view, chunk, scratch, changes);
            });
            for changes in changes {
                take_findings(changes, state, meter, ended);
                apply::update_arbiters(state, changes, hook);
            }
        }
    }

    /// Renewals of plain collisions do not bear on each other. So they go by slot, which is the order of memory, and each
    /// chunk writes its own run of slots.
    fn renew_stale_manifolds(&mut self) {
        let Self { state, machine, sharing, meter, .. } = self;
        let Buffers { by_thread, changes, stale, stale_marks, ended, columns, .. } = self.buffers;
        state.pairs.take_stale(stale, stale_marks);
        if stale.is_empty() {
            return;
        }
        let cost = SAT_COST * stale.len();
        let chunks = stale.chunks(stale.len().div_ceil(sharing.pieces(cost)));
        let changes = lists_for(chunks.len(), changes);
        state.pairs.swap_columns(columns);
        let mut rest = columns.run_to_write(stale);
        let chunks = chunks.map(|slots| (slots, rest.split_before(slots[slots.len() - 1] + 1)));
        let view = View::new(state, machine.level);
        sharing.for_each(cost, chunks.zip(&mut *changes), by_thread, |((slots, mut run), changes), scratch| {
            detect::stale_manifolds(&view, slots, &mut run, scratch, changes);
        });
        state.pairs.swap_columns(columns);
        for changes in changes {
            take_findings(changes, state, meter, ended);
            apply::renew_manifolds(state, changes);
        }
    }
}

/// How many chunks are detected before any is applied. A lone thread applies each while it is still in the cache.
fn wave_length(pieces: usize) -> usize {
    if pieces == 1 { 1 } else { 2 * pieces }
}

fn lists_for(chunks: usize, changes: &mut Vec<Changes>) -> &mut [Changes] {
    changes.resize_with(changes.len().max(chunks), Changes::default);
    &mut changes[..chunks]
}

/// Takes what every kind of chunk may have found.
fn take_findings(changes: &mut Changes, state: &mut State, meter: &mut Meter, ended: &mut Vec<(PairKey, u32)>) {
    changes.seams.store_in(&mut state.caches);
    meter.stats.tested_pairs += std::mem::take(&mut changes.tested);
    ended.append(&mut changes.ended);
}
