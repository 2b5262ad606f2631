//! The owner of every pair of parts, from the broadphase's first report to its `End` event.
//!
//! ```text
//!   broadphase reports it         parts touch: `begin`          both bodies rest
//!  -----------------------> APART --------------------> AWAKE -------------------> DORMANT
//!  <-----------------------       <-------------------- ARBITER <----------------- ARBITER
//!      fat boxes part             parts separate: `end`         one wakes or moves
//! ```
//!
//! The arbiters are state, and are saved. The pairs that are apart are a cache, and the awake list is an index.

mod apart;
mod awake;
mod pool;
mod record;
#[cfg(test)]
mod tests;

pub(crate) use apart::{ApartPair, Chunk, Round};
pub(crate) use awake::FlushBuffers;
pub(crate) use record::{ArbiterRecord, ContactConstraint, Ignore, Life, NewArbiter, Renewal};

use super::shapes::Shapes;
use super::solids::Solids;
use super::storage::{ChangeLog, gallop};
use crate::events::{Event, InteractionKind};
use apart::ApartPairs;
use awake::AwakeList;
use pool::Pool;
use skerry2d_broadphase::{Broadphase, PairKey, clone_reusing_buffers};
use skerry2d_solver::lanes::prefetch;
use skerry2d_solver::{ContactImpulses, Edge, FluidImpulses, Immersion, Manifold, Pack, Renumbering, Traction};
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub(crate) struct Pairs {
    pool: Pool,
    awake: AwakeList,
    apart: ApartPairs,
    /// Events are about shapes, and arbiters about parts. So for two shapes of which one has several parts, this counts
    /// their arbiters of each kind. The key holds the shapes' leaders.
    arbiter_counts: BTreeMap<(PairKey, InteractionKind), u32>,
    /// Slots whose manifolds may have used up their drift budget.
    stale: Vec<u32>,
}

clone_reusing_buffers!(Pairs { pool, awake, apart, arbiter_counts, stale });

/// The arrays that the solver reads, by the `item` of an edge.
pub(crate) struct SolverArrays<'a> {
    pub manifolds: &'a [Manifold],
    pub impulses: &'a [ContactImpulses],
    pub tractions: &'a [Traction],
    pub immersions: &'a [Immersion],
}

/// Reading arbiters.
impl Pairs {
    #[inline]
    pub fn record(&self, slot: u32) -> &ArbiterRecord {
        &self.pool.records[slot as usize]
    }

    #[inline]
    pub fn manifold(&self, slot: u32) -> &Manifold {
        &self.pool.manifolds[slot as usize]
    }

    #[inline]
    pub fn impulses(&self, slot: u32) -> &ContactImpulses {
        &self.pool.impulses[slot as usize]
    }

    #[inline]
    pub fn traction(&self, slot: u32) -> Traction {
        self.pool.tractions.get(slot as usize).copied().unwrap_or_default()
    }

    pub fn constraint(&self, slot: u32) -> ContactConstraint {
        ContactConstraint { manifold: *self.manifold(slot), traction: self.traction(slot) }
    }

    /// Whether the shapes pushed on each other at the end of the last solve.
    #[inline]
    pub fn is_loaded(&self, slot: u32) -> bool {
        let [first, second, _] = self.impulses(slot).forces;
        first + second > 0.0
    }

    /// A fluid arbiter's overlap, and what the solver made of it.
    pub fn immersion(&self, slot: u32) -> (&Immersion, &FluidImpulses) {
        let index = self.pool.immersion_of(slot);
        (&self.pool.immersions[index], &self.pool.fluid_impulses[index])
    }

    pub fn solver_arrays(&self) -> SolverArrays<'_> {
        let Pool { manifolds, impulses, tractions, immersions, .. } = &self.pool;
        SolverArrays { manifolds, impulses, tractions, immersions }
    }

    /// Asks for the memory that tells whether a manifold is stale.
    #[inline]
    pub fn prefetch_record(&self, slot: u32) {
        prefetch(&self.pool.records, slot);
        prefetch(&self.pool.impulses, slot);
    }

    /// Asks for the memory of a manifold, which may straddle two cache lines.
    #[inline]
    pub fn prefetch_manifold(&self, slot: u32) {
        prefetch(&self.pool.manifolds, slot);
        prefetch(&self.pool.manifolds, slot + 1);
    }

    pub fn find(&self, key: PairKey, shapes: &Shapes) -> Option<u32> {
        self.pool.of_body.edges_of_either(shapes.bodies_of(key)).find(|&slot| self.record(slot).key == key)
    }

    /// All arbiters. Here and in the next two, the order follows the world's history.
    pub fn living(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.pool.records).filter(|(_, record)| record.life != Life::Free).map(|(slot, _)| slot)
    }

    #[inline]
    pub fn of_body(&self, body: u32) -> impl Iterator<Item = u32> {
        self.pool.of_body.edges(body)
    }

    pub fn between(&self, a: u32, b: u32) -> impl Iterator<Item = u32> {
        self.pool
            .of_body
            .edges_of_either([a, b])
            .filter(move |&slot| [[a, b], [b, a]].contains(&self.record(slot).bodies))
    }

    /// Puts slots in key order.
    pub fn sorted(&self, slots: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut slots: Vec<u32> = slots.collect();
        slots.sort_unstable_by_key(|&slot| self.record(slot).key);
        slots
    }
}

/// Beginning and ending. Every arbiter is made and destroyed here, so each `Begin` gets one `End`.
impl Pairs {
    /// Makes an arbiter in step `now`, and returns its slot.
    #[inline]
    pub fn begin(&mut self, new: &NewArbiter, now: u32, solids: Solids, events: &mut Vec<Event>) -> u32 {
        let NewArbiter { key, kind, drift_budget, .. } = *new;
        let record = ArbiterRecord {
            key,
            bodies: solids.shapes.bodies_of(key),
            renewed: now,
            kind,
            life: Life::Awake,
            ignore: Ignore::No,
            needs_pre_solve: solids.shapes.needs_pre_solve(key, kind),
        };
        if self.count_arbiters(&record, 1, solids.shapes) == 1 {
            events.push(Event::Begin(solids.interaction(key, kind)));
        }
        let slot = self.pool.insert(record, &new.constraint, ContactImpulses { drift_budget, ..Default::default() });
        self.awake.note_change(slot, &record);
        slot
    }

    #[inline]
    pub fn end(&mut self, slot: u32, solids: Solids, events: &mut Vec<Event>) {
        let record = *self.record(slot);
        if self.count_arbiters(&record, -1, solids.shapes) == 0 {
            events.push(Event::End(solids.interaction(record.key, record.kind)));
        }
        self.awake.note_change(slot, &record);
        self.pool.remove(slot);
    }

    /// Changes the number of arbiters through which two shapes interact, and returns it.
    #[inline]
    fn count_arbiters(&mut self, record: &ArbiterRecord, change: i32, shapes: &Shapes) -> u32 {
        if !record.key.proxies().iter().any(|&part| shapes.parts[part as usize].has_siblings) {
            return u32::from(change > 0);
        }
        let entry = (shapes.leaders(record.key), record.kind);
        let before = self.arbiter_counts.remove(&entry).unwrap_or(0);
        debug_assert!(before > 0 || change > 0);
        let count = before.saturating_add_signed(change);
        if count > 0 {
            self.arbiter_counts.insert(entry, count);
        }
        count
    }

    /// Makes room for a burst of new arbiters.
    pub fn reserve(&mut self, count: usize) {
        self.pool.reserve(count);
        self.awake.reserve(count);
    }

    /// Gives back the room that a burst took.
    pub fn release_log(&mut self) {
        self.awake.release_log();
    }
}

/// Changing arbiters.
impl Pairs {
    #[inline]
    pub fn renew(&mut self, renewal: &Renewal, now: u32) {
        let slot = renewal.slot as usize;
        debug_assert_eq!(self.pool.records[slot].life, Life::Awake);
        self.pool.records[slot].renewed = now;
        self.pool.set_constraint(renewal.slot, &renewal.constraint);
        self.pool.impulses[slot].forces = renewal.forces;
        self.pool.impulses[slot].drift_budget = renewal.drift_budget;
    }

    pub fn set_constraint(&mut self, slot: u32, constraint: &ContactConstraint) {
        self.pool.set_constraint(slot, constraint);
    }

    pub fn impulses_mut(&mut self, slot: u32) -> &mut ContactImpulses {
        &mut self.pool.impulses[slot as usize]
    }

    pub fn immersion_mut(&mut self, slot: u32) -> (&mut Immersion, &mut FluidImpulses) {
        let index = self.pool.immersion_of(slot);
        (&mut self.pool.immersions[index], &mut self.pool.fluid_impulses[index])
    }

    /// Says that the manifold was made this many steps earlier than the arbiter began, for one that is read from bytes.
    pub fn backdate(&mut self, slot: u32, steps: u32) {
        let renewed = &mut self.pool.records[slot as usize].renewed;
        *renewed = renewed.wrapping_sub(steps);
    }

    pub fn set_ignore(&mut self, slot: u32, ignore: Ignore) {
        if std::mem::replace(&mut self.pool.records[slot as usize].ignore, ignore) != ignore {
            self.relist(slot);
        }
    }

    /// Takes away the forces and impulses of a collision that is not solved.
    pub fn clear_impulses(&mut self, slot: u32) {
        let impulses = self.impulses_mut(slot);
        impulses.forces = [0.0; 3];
        impulses.totals = [0.0; 3];
        self.pool.set_traction(slot, Traction { torque: 0.0, total: 0.0, ..self.traction(slot) });
    }

    /// Follows an edit, in or before step `now`, to whether a shape is one-way or wants the hook.
    pub fn set_needs_pre_solve(&mut self, slot: u32, needs_pre_solve: bool, now: u32) {
        let record = &mut self.pool.records[slot as usize];
        if std::mem::replace(&mut record.needs_pre_solve, needs_pre_solve) != needs_pre_solve {
            record.ignore = Ignore::No;
            self.pool.begin_upkeep(slot, now);
            self.relist(slot);
        }
    }

    #[inline]
    pub fn set_awake(&mut self, slot: u32, is_awake: bool) {
        let life = if is_awake { Life::Awake } else { Life::Dormant };
        let old = std::mem::replace(&mut self.pool.records[slot as usize].life, life);
        debug_assert_ne!(old, Life::Free);
        if old != life {
            self.relist(slot);
        }
        if is_awake && self.impulses(slot).drift_budget < 0.0 {
            self.stale.push(slot);
        }
    }

    /// Has the arbiter's manifold made again in the next step.
    pub fn outdate(&mut self, slot: u32) {
        // Any budget below zero is used up.
        self.impulses_mut(slot).drift_budget = -1.0;
        self.set_awake(slot, true);
    }

    /// Has a body's manifolds made again, after it was moved behind the solver's back.
    pub fn outdate_all_of(&mut self, body: u32) {
        self.for_each_of(body, Self::outdate);
    }

    /// Calls `change` on each of a body's arbiters. It may not begin or end any.
    #[inline]
    pub fn for_each_of(&mut self, body: u32, mut change: impl FnMut(&mut Self, u32)) {
        let mut edges = self.pool.of_body.cursor(body);
        while let Some(slot) = edges.next_edge(&self.pool.of_body) {
            change(self, slot);
        }
    }

    /// Has the islands take the arbiter for a new edge.
    #[inline]
    pub fn relist(&mut self, slot: u32) {
        self.awake.note_change(slot, &self.pool.records[slot as usize]);
    }

    /// Copies a solved pack's impulses. `stale` are its contacts that have used up their drift budget.
    pub fn merge(&mut self, pack: &Pack, stale: &[u32]) {
        let impulses = &mut self.pool.impulses[..];
        pack.contacts().for_each(|(slot, solved)| impulses[slot as usize] = solved.impulses());
        if !self.pool.tractions.is_empty() {
            for (slot, solved) in pack.contacts() {
                let traction = &mut self.pool.tractions[slot as usize];
                [traction.torque, traction.total] = solved.rolling;
            }
        }
        pack.fluids().for_each(|(index, solved)| self.pool.fluid_impulses[index as usize] = *solved);
        self.stale.extend_from_slice(stale);
    }
}

/// Which arbiters a step must take through SAT.
impl Pairs {
    /// Sets `due` to the awake arbiters that update every step and that step `now` has yet to update, in key order. They
    /// then count as updated.
    pub fn take_due_updates(&mut self, now: u32, due: &mut Vec<(PairKey, u32)>) {
        due.clear();
        for slot in self.awake.every_step_candidates() {
            let record = &self.pool.records[slot as usize];
            if record.life == Life::Awake
                && record.updates_every_step()
                && std::mem::replace(&mut self.pool.upkeep[slot as usize].updated, now) != now
            {
                due.push((record.key, slot));
            }
        }
        due.sort_unstable();
    }

    /// Swaps the list of slots that may be stale, in no order and perhaps repeated, for an empty one.
    pub fn take_stale(&mut self, stale: &mut Vec<u32>) {
        stale.clear();
        std::mem::swap(&mut self.stale, stale);
    }

    /// Sets `due` to those of `slots` that are stale. Their budgets are put at zero, so that each is listed only once.
    pub fn claim_stale(&mut self, slots: &[u32], due: &mut Vec<(PairKey, u32)>) {
        due.clear();
        for &slot in slots {
            if self.is_stale(slot) {
                self.impulses_mut(slot).drift_budget = 0.0;
                due.push((self.record(slot).key, slot));
            }
        }
    }

    #[inline]
    fn is_stale(&self, slot: u32) -> bool {
        let record = self.record(slot);
        record.life == Life::Awake && !record.updates_every_step() && self.impulses(slot).drift_budget < 0.0
    }
}

/// The pairs that are apart.
impl Pairs {
    /// Says that a proxy was inserted anew or removed, so that its pairs must be dropped before the next search.
    #[inline]
    pub fn note_proxy_change(&mut self) {
        self.apart.is_outdated = true;
    }

    /// Drops the pairs that the broadphase no longer has, or is about to report afresh.
    pub fn drop_outdated(&mut self, broadphase: &Broadphase) {
        self.apart.drop_outdated(broadphase);
    }

    /// Has every pair that is apart go through SAT in the next step.
    pub fn forget_gaps(&mut self) {
        self.apart.ring.iter_mut().for_each(|pair| pair.gap = f32::MIN);
    }

    /// Follows the end of an arbiter whose parts are still near each other.
    pub fn note_parted(&mut self, key: PairKey) {
        self.apart.parted.push(key);
    }

    /// Moves the pairs that parted in the last step to the end of a broadphase report.
    pub fn report_parted(&mut self, new: &mut Vec<PairKey>) {
        new.append(&mut self.apart.parted);
    }

    /// Follows the beginning of an arbiter outside a round, when its pair may still be listed as apart.
    pub fn unlist_apart(&mut self, key: PairKey) {
        if let Some(index) = self.apart.index_of(key) {
            self.apart.ring[index].has_begun = true;
        }
    }

    /// Starts to take the pairs round their ring, with `new` ones. Those that have an awake arbiter are dropped.
    pub fn begin_round<'a>(&self, new: &'a mut Vec<PairKey>) -> Round<'a> {
        if !new.is_sorted() {
            new.sort_unstable();
        }
        new.dedup();
        let mut known = &self.awake.keys[..];
        new.retain(|key| {
            known = &known[gallop(known, |other| other < key)..];
            known.first() != Some(key)
        });
        self.apart.begin_round(new)
    }

    /// The round's next chunk, if it is not over.
    pub fn next_chunk<'a>(&'a self, round: &Round<'a>) -> Option<Chunk<'a>> {
        self.apart.next_chunk(round)
    }

    /// Puts `updated` in the place of the round's next chunk.
    pub fn replace_chunk(&mut self, round: &mut Round, updated: &[ApartPair]) {
        self.apart.replace_chunk(round, updated);
    }

    pub fn apart_count(&self) -> usize {
        self.apart.ring.len()
    }

    /// The pairs that a step may look at: those that are apart, and the awake arbiters.
    pub fn live_count(&self) -> usize {
        self.apart.ring.len() + self.apart.parted.len() + self.awake.keys.len()
    }
}

/// The edges that islands are built from.
impl Pairs {
    /// Brings the awake arbiters' list up to date.
    pub fn flush(&mut self, buffers: &mut FlushBuffers) {
        self.awake.flush(&self.pool, buffers);
    }

    /// The awake arbiters, in key order.
    pub fn edges(&self) -> &[Edge] {
        debug_assert!(self.awake.is_flushed());
        &self.awake.edges
    }

    /// Where the edges of the last build of the islands went.
    pub fn kept_edges(&self) -> &Renumbering {
        &self.awake.kept
    }

    /// The bodies of the edges that came or went since that build.
    pub fn dirty_bodies(&self) -> &ChangeLog {
        &self.awake.dirty_bodies
    }

    /// Whether any edge has come, gone or moved in a way that the islands must follow.
    pub fn have_edges_changed(&self) -> bool {
        let all = 0..self.awake.edges.len();
        let are_in_place = all.is_empty() || self.awake.kept.get_range(all.clone()) == Some(all);
        !(are_in_place && self.awake.dirty_bodies.is_empty())
    }

    /// Says that the islands have been built from the present edges.
    pub fn forget_edge_changes(&mut self) {
        self.awake.dirty_bodies.clear();
        self.awake.kept.clear();
        self.awake.kept.keep(0..self.awake.edges.len(), 0);
    }
}

/// For the checking modes.
#[cfg(feature = "testing")]
impl Pairs {
    pub fn apart(&self) -> impl Iterator<Item = &ApartPair> {
        self.apart.ring.iter().filter(|pair| !pair.has_begun)
    }

    pub fn is_listed_apart(&self, key: PairKey) -> bool {
        self.apart.index_of(key).is_some()
    }

    pub fn has_counts_of(&self, other: &Self) -> bool {
        self.arbiter_counts == other.arbiter_counts
    }

    /// Whether the manifold is stale, and no step would find that out.
    pub fn is_overlooked(&self, slot: u32) -> bool {
        self.is_stale(slot) && !self.stale.contains(&slot)
    }
}
