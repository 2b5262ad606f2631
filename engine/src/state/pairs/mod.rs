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
mod columns;
mod pool;
mod record;
#[cfg(test)]
mod tests;
mod visitors;

pub(crate) use apart::{ApartPair, Chunk};
pub(crate) use awake::FlushBuffers;
pub(crate) use columns::{Columns, Previous, SlotRun};
pub(crate) use record::{ArbiterRecord, ContactConstraint, Ignore, Life, NewArbiter, Renewal};

use super::shapes::Shapes;
use super::solids::Solids;
use super::storage::{ChangeLog, Cursor, ones};
use crate::ShapeId;
use crate::events::{Event, InteractionKind};
use crate::sort;
use apart::ApartPairs;
use awake::AwakeList;
use pool::Pool;
use skerry2d_broadphase::{Broadphase, PairKey, clone_reusing_buffers, work};
use skerry2d_solver::{ContactImpulses, Edge, FluidImpulses, Immersion, Manifold, Pack, Renumbering, Traction};
use std::collections::{BTreeMap, BTreeSet};
use visitors::Visitors;

#[derive(Debug, Default)]
pub(crate) struct Pairs {
    pool: Pool,
    awake: AwakeList,
    apart: ApartPairs,
    /// Events are about shapes, and arbiters about parts. So for two shapes of which one has several parts, this counts
    /// their arbiters of each kind. The key holds the shapes' leaders.
    arbiter_counts: BTreeMap<(PairKey, InteractionKind), u32>,
    visitors: Visitors,
    /// The collisions that are ignored for longer than a step, under each of their bodies, with the reason and the slot.
    passing: BTreeSet<(u32, Ignore, u32)>,
    /// Slots whose manifolds may have used up their drift budget.
    stale: Vec<u32>,
}

clone_reusing_buffers!(Pairs { pool, awake, apart, arbiter_counts, visitors, passing, stale });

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
        &self.pool.columns.records[slot as usize]
    }

    #[inline]
    pub fn manifold(&self, slot: u32) -> &Manifold {
        &self.pool.columns.manifolds[slot as usize]
    }

    #[inline]
    pub fn impulses(&self, slot: u32) -> &ContactImpulses {
        &self.pool.columns.impulses[slot as usize]
    }

    #[inline]
    pub fn traction(&self, slot: u32) -> Traction {
        self.pool.columns.tractions.get(slot as usize).copied().unwrap_or_default()
    }

    pub fn constraint(&self, slot: u32) -> ContactConstraint {
        ContactConstraint { manifold: *self.manifold(slot), traction: self.traction(slot) }
    }

    /// Whether the shapes pushed on each other at the end of the last solve.
    #[inline]
    pub fn is_loaded(&self, slot: u32) -> bool {
        self.previous(slot).is_loaded()
    }

    #[inline]
    pub fn previous(&self, slot: u32) -> Previous<'_> {
        Previous {
            slot,
            record: self.record(slot),
            manifold: self.manifold(slot),
            impulses: self.impulses(slot),
            traction: self.traction(slot),
        }
    }

    /// A fluid arbiter's overlap, and what the solver made of it.
    pub fn immersion(&self, slot: u32) -> (&Immersion, &FluidImpulses) {
        let index = self.pool.immersion_of(slot);
        (&self.pool.immersions[index], &self.pool.fluid_impulses[index])
    }

    pub fn solver_arrays(&self) -> SolverArrays<'_> {
        let Columns { manifolds, impulses, tractions, .. } = &self.pool.columns;
        SolverArrays { manifolds, impulses, tractions, immersions: &self.pool.immersions }
    }

    pub fn find(&self, key: PairKey) -> Option<u32> {
        self.pool.of_part.edges_of_either(key.proxies()).find(|&slot| self.record(slot).key == key)
    }

    /// The shapes that are in a sensor, ascending.
    #[inline]
    pub fn visitors_of(&self, leader: u32) -> impl Iterator<Item = ShapeId> {
        self.visitors.of(leader)
    }

    /// All arbiters. Here and in the next four, the order follows the world's history.
    pub fn living(&self) -> impl Iterator<Item = u32> {
        (0..)
            .zip(self.pool.columns.records.iter())
            .filter(|(_, record)| record.life != Life::Free)
            .map(|(slot, _)| slot)
    }

    #[inline]
    pub fn of_part(&self, part: u32) -> impl Iterator<Item = u32> {
        self.pool.of_part.edges(part)
    }

    /// A place among a part's arbiters that borrows nothing, so that they can be changed on the way.
    pub fn cursor(&self, part: u32) -> Cursor {
        self.pool.of_part.cursor(part)
    }

    pub fn next_of_part(&self, cursor: &mut Cursor) -> Option<u32> {
        cursor.next_edge(&self.pool.of_part)
    }

    #[inline]
    pub fn of_body(&self, body: u32, shapes: &Shapes) -> impl Iterator<Item = u32> {
        shapes.of_body.iter(body).flat_map(|part| self.of_part(part))
    }

    /// Those of a body that are ignored until they part, or as they pass through.
    pub fn ignored_by(&self, body: u32, reason: Ignore) -> impl Iterator<Item = u32> {
        let entries = self.passing.range((body, reason, 0)..=(body, reason, u32::MAX));
        entries.inspect(|_| work::count(1)).map(|&(.., slot)| slot)
    }

    pub fn between(&self, [a, b]: [u32; 2], shapes: &Shapes) -> impl Iterator<Item = u32> {
        // Either body has them all, so this goes through the one that seems to have less.
        let of_first_part = |body: u32| shapes.of_body.first(body).map_or(0, |part| self.pool.of_part.len(part));
        let size = |body: u32| shapes.of_body.len(body).saturating_mul(1 + of_first_part(body));
        let body = if size(a) <= size(b) { a } else { b };
        self.of_body(body, shapes).filter(move |&slot| [[a, b], [b, a]].contains(&self.record(slot).bodies))
    }

    /// Puts slots in key order.
    pub fn sorted(&self, slots: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut slots: Vec<u32> = slots.collect();
        sort::unstable_by_key(&mut slots, |&slot| self.record(slot).key);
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
            self.list_visit(&record, solids.shapes, true);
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
            self.list_visit(&record, solids.shapes, false);
        }
        if record.ignore != Ignore::No {
            self.set_ignore(slot, Ignore::No);
        }
        self.awake.note_change(slot, &record);
        self.pool.remove(slot);
    }

    /// Follows a change to whether a shape is a sensor.
    pub fn relist_visitors(&mut self, leader: u32, shapes: &Shapes) {
        let slots: Vec<u32> = shapes.parts_of(leader).flat_map(|part| self.of_part(part)).collect();
        for slot in slots {
            let record = *self.record(slot);
            self.list_visit(&record, shapes, true);
        }
    }

    /// Lists each shape of a sensor interaction that `is_on` as a visitor of the other, if that is a sensor, and otherwise
    /// takes it off the list.
    #[inline]
    fn list_visit(&mut self, record: &ArbiterRecord, shapes: &Shapes, is_on: bool) {
        if record.kind == InteractionKind::Sensor {
            let [a, b] = shapes.leaders(record.key).proxies();
            for (host, visitor) in [(a, shapes.id(b)), (b, shapes.id(a))] {
                if is_on && shapes.props(host).sensor {
                    self.visitors.add(host, visitor);
                } else {
                    self.visitors.remove(host, visitor);
                }
            }
        }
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

    /// Puts the arbiters of each neighbourhood together in memory, if many slots have been added out of order. It returns
    /// whether it did, after which no slot or edge from before means anything. A burst's slots are nearly in order already.
    pub fn tidy_if_due(&mut self, is_burst: bool) -> bool {
        if !self.pool.is_untidy(is_burst) {
            return false;
        }
        let new_slot = self.pool.tidy();
        self.awake.renumber(&new_slot);
        self.stale.iter_mut().for_each(|slot| *slot = new_slot(*slot));
        self.passing = sort::inserted(self.passing.iter().map(|&(body, reason, slot)| (body, reason, new_slot(slot))));
        true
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
        if !self.pool.columns.run_to_write(&[renewal.slot]).renew(renewal, now) {
            self.pool.set_traction(renewal.slot, renewal.constraint.traction);
        }
    }

    /// Exchanges the arrays that renewals write for empty ones, so that they can be written while the rest of the state is read.
    /// Nothing may ask about an arbiter until they are exchanged again.
    pub fn swap_columns(&mut self, other: &mut Columns) {
        std::mem::swap(&mut self.pool.columns, other);
    }

    pub fn set_constraint(&mut self, slot: u32, constraint: &ContactConstraint) {
        self.pool.set_constraint(slot, constraint);
    }

    pub fn impulses_mut(&mut self, slot: u32) -> &mut ContactImpulses {
        &mut self.pool.columns.impulses[slot as usize]
    }

    pub fn immersion_mut(&mut self, slot: u32) -> (&mut Immersion, &mut FluidImpulses) {
        let index = self.pool.immersion_of(slot);
        (&mut self.pool.immersions[index], &mut self.pool.fluid_impulses[index])
    }

    /// Says that the manifold was made this many steps earlier than the arbiter began, for one that is read from bytes.
    pub fn backdate(&mut self, slot: u32, steps: u32) {
        let renewed = &mut self.pool.columns.records[slot as usize].renewed;
        *renewed = renewed.wrapping_sub(steps);
    }

    pub fn set_ignore(&mut self, slot: u32, ignore: Ignore) {
        let record = &mut self.pool.columns.records[slot as usize];
        let before = std::mem::replace(&mut record.ignore, ignore);
        if before == ignore {
            return;
        }
        for body in record.bodies {
            self.passing.remove(&(body, before, slot));
            if matches!(ignore, Ignore::UntilParted | Ignore::PassingThrough) {
                self.passing.insert((body, ignore, slot));
            }
        }
        self.relist(slot);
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
        let record = &mut self.pool.columns.records[slot as usize];
        if std::mem::replace(&mut record.needs_pre_solve, needs_pre_solve) != needs_pre_solve {
            self.set_ignore(slot, Ignore::No);
            self.pool.begin_upkeep(slot, now);
            self.relist(slot);
        }
    }

    #[inline]
    pub fn set_awake(&mut self, slot: u32, is_awake: bool) {
        let life = if is_awake { Life::Awake } else { Life::Dormant };
        let old = std::mem::replace(&mut self.pool.columns.records[slot as usize].life, life);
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
    pub fn outdate_all_of(&mut self, body: u32, shapes: &Shapes) {
        self.for_each_of(body, shapes, Self::outdate);
    }

    /// Calls `change` on each of a body's arbiters. It may not begin or end any.
    #[inline]
    pub fn for_each_of(&mut self, body: u32, shapes: &Shapes, mut change: impl FnMut(&mut Self, u32)) {
        for part in shapes.of_body.iter(body) {
            let mut edges = self.pool.of_part.cursor(part);
            while let Some(slot) = edges.next_edge(&self.pool.of_part) {
                change(self, slot);
            }
        }
    }

    /// Has the islands take the arbiter for a new edge.
    #[inline]
    pub fn relist(&mut self, slot: u32) {
        self.awake.note_change(slot, &self.pool.columns.records[slot as usize]);
    }

    /// By slot, of which the caller may write only `slots`. The whole step writes `count`.
    pub fn impulses_to_write(&mut self, count: usize, slots: impl Iterator<Item = u32>) -> &mut [ContactImpulses] {
        self.pool.columns.impulses.to_write_among(count, slots)
    }

    /// Copies a solved pack's results, but for its contacts' impulses.
    pub fn merge_rest(&mut self, pack: &Pack) {
        if !self.pool.columns.tractions.is_empty() {
            for (slot, solved) in pack.contacts() {
                let traction = &mut self.pool.columns.tractions[slot as usize];
                [traction.torque, traction.total] = solved.rolling;
            }
        }
        pack.fluids().for_each(|(index, solved)| self.pool.fluid_impulses[index as usize] = *solved);
    }

    /// Takes the slots of the contacts that a solve has left with no drift budget.
    pub fn note_stale(&mut self, slots: &[u32]) {
        self.stale.extend_from_slice(slots);
    }
}

/// Which arbiters a step must take through SAT.
impl Pairs {
    /// Sets `due` to the awake arbiters that update every step and that step `now` has yet to update, in key order. They
    /// then count as updated.
    pub fn take_due_updates(&mut self, now: u32, due: &mut Vec<(PairKey, u32)>) {
        due.clear();
        for slot in self.awake.every_step_candidates() {
            let record = &self.pool.columns.records[slot as usize];
            if record.life == Life::Awake
                && record.updates_every_step()
                && std::mem::replace(&mut self.pool.upkeep[slot as usize].updated, now) != now
            {
                due.push((record.key, slot));
            }
        }
        due.sort_unstable();
    }

    /// Sets `slots` to those that may be stale, ascending, and forgets them. `marks` is scratch space.
    pub fn take_stale(&mut self, slots: &mut Vec<u32>, marks: &mut Vec<u64>) {
        slots.clear();
        let words = self.pool.columns.records.len().div_ceil(64);
        if self.stale.len() < words {
            slots.append(&mut self.stale);
            slots.sort_unstable();
            return slots.dedup();
        }
        // With at least one slot to a word, a bit for each slot sorts them sooner.
        marks.clear();
        marks.resize(words, 0);
        self.stale.drain(..).for_each(|slot| marks[slot as usize / 64] |= 1 << (slot % 64));
        (0..).zip(&*marks).for_each(|(index, &word)| slots.extend(ones(index, word)));
    }
}

/// The pairs that are apart.
impl Pairs {
    /// Says that a proxy was inserted anew or removed, or that a resting part shifted within its box. Its pairs must then
    /// be dropped before the next search.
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
        self.apart.iter_mut().for_each(|pair| pair.gap = f32::MIN);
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
        if let Some(pair) = self.apart.find_mut(key) {
            pair.has_begun = true;
        }
    }

    /// Moves the pairs to `round`, in chunks of about `size` with the `new` ones among them. It sorts those.
    pub fn begin_round(&mut self, new: &mut Vec<PairKey>, size: usize, round: &mut Vec<Chunk>) {
        if !new.is_sorted() {
            sort_mostly_sorted(new);
        }
        new.dedup();
        self.apart.begin_round(new, size, round);
    }

    /// Takes the chunks back, once each has its new pairs.
    pub fn end_round(&mut self, round: &mut Vec<Chunk>) {
        self.apart.end_round(round);
    }

    pub fn apart_count(&self) -> usize {
        self.apart.count()
    }

    /// The pairs that a step may look at: those that are apart, and the awake arbiters.
    pub fn live_count(&self) -> usize {
        self.apart.count() + self.apart.parted.len() + self.awake.keys.len()
    }

    /// Their keys, some perhaps twice.
    pub fn live_keys(&self) -> impl Iterator<Item = PairKey> {
        self.apart.iter().map(|pair| pair.key).chain(self.apart.parted.iter().chain(&self.awake.keys).copied())
    }

    /// The keys of the arbiters that were awake at the last flush, ascending.
    pub fn awake_keys(&self) -> &[PairKey] {
        &self.awake.keys
    }
}

/// Sorts a list of which only a short end is out of order.
fn sort_mostly_sorted(keys: &mut Vec<PairKey>) {
    let total = keys.len();
    let mut unplaced = keys.windows(2).take_while(|pair| pair[0] <= pair[1]).count() + 1;
    keys[unplaced..].sort_unstable();
    // The end is copied past the list, and merged in from the back.
    keys.extend_from_within(unplaced..);
    for earlier in (0..total - unplaced).rev() {
        let key = keys[total + earlier];
        while unplaced > 0 && keys[unplaced - 1] > key {
            keys[unplaced + earlier] = keys[unplaced - 1];
            unplaced -= 1;
        }
        keys[unplaced + earlier] = key;
    }
    keys.truncate(total);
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
        self.apart.iter().filter(|pair| !pair.has_begun)
    }

    pub fn is_listed_apart(&self, key: PairKey) -> bool {
        self.apart.iter().any(|pair| pair.key == key)
    }

    pub fn has_counts_of(&self, other: &Self) -> bool {
        self.arbiter_counts == other.arbiter_counts
    }

    /// Whether the manifold is stale, and no step would find that out.
    pub fn is_overlooked(&self, slot: u32) -> bool {
        self.previous(slot).is_stale() && !self.stale.contains(&slot)
    }
}
