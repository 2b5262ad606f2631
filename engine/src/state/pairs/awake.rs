//! The awake arbiters in key order, which is the order in which they are solved.
//!
//! To insert into a sorted list costs its whole length. So changes are logged, and a flush merges them all in at once.

use super::pool::Pool;
use super::record::{ArbiterRecord, Life};
use crate::state::storage::ChangeLog;
use skerry2d_broadphase::{PairKey, clone_reusing_buffers, gallop};
use skerry2d_solver::{Edge, NONE, Renumbering};
use std::ops::Range;

#[derive(Debug, Default)]
pub(super) struct AwakeList {
    /// Ascending, as of the last flush.
    pub keys: Vec<PairKey>,
    /// One for each key. That of a sensor or an ignored collision has no bodies, and is in no island.
    pub edges: Vec<Edge>,
    /// The keys and slots of those that update every step.
    every_step: Vec<(PairKey, u32)>,
    /// The keys and slots that changed since the last flush.
    log: Vec<(PairKey, u32)>,
    /// The slots in `log` that update every step.
    every_step_log: Vec<u32>,
    /// Where the edges went that the islands were built from.
    pub kept: Renumbering,
    /// The bodies of the edges that came or went since then.
    pub dirty_bodies: ChangeLog,
}

clone_reusing_buffers!(AwakeList { keys, edges, every_step, log, every_step_log, kept, dirty_bodies });

/// The buffers that a flush writes into.
#[derive(Debug, Default)]
pub(crate) struct FlushBuffers {
    keys: Vec<PairKey>,
    edges: Vec<Edge>,
    every_step: Vec<(PairKey, u32)>,
    kept: Renumbering,
    kept_before: Renumbering,
}

impl AwakeList {
    /// Has the next flush list the arbiter afresh, or drop it.
    #[inline]
    pub fn note_change(&mut self, slot: u32, record: &ArbiterRecord) {
        self.log.push((record.key, slot));
        if record.updates_every_step() {
            self.every_step_log.push(slot);
        }
    }

    pub fn is_flushed(&self) -> bool {
        self.log.is_empty()
    }

    /// Follows the arbiters to new slots, after a flush.
    pub fn renumber(&mut self, new_slot: impl Fn(u32) -> u32) {
        debug_assert!(self.is_flushed());
        let by_slot = self.edges.iter_mut().filter(|edge| edge.item & Edge::FLUID == 0);
        by_slot.for_each(|edge| edge.item = new_slot(edge.item));
        self.every_step.iter_mut().for_each(|(_, slot)| *slot = new_slot(*slot));
    }

    pub fn reserve(&mut self, changes: usize) {
        self.log.reserve(changes);
    }

    pub fn release_log(&mut self) {
        self.log.shrink_to_fit();
    }

    /// The slots that update every step, in no order, perhaps repeated, and with some that have ceased to. This needs no
    /// flush.
    pub fn every_step_candidates(&self) -> impl Iterator<Item = u32> {
        self.every_step.iter().map(|&(_, slot)| slot).chain(self.every_step_log.iter().copied())
    }

    /// Merges the log into the lists. Only the range between the first and the last changed key is written anew.
    pub fn flush(&mut self, pool: &Pool, buffers: &mut FlushBuffers) {
        self.log.sort_unstable_by_key(|&(key, _)| key);
        let (Some(&(first, _)), Some(&(last, _))) = (self.log.first(), self.log.last()) else { return };
        let mut rewritten =
            self.keys.partition_point(|&key| key < first)..self.keys.partition_point(|&key| key <= last);
        let is_whole = 2 * rewritten.len() >= self.keys.len();
        if is_whole {
            rewritten = 0..self.keys.len();
        }
        self.merge(rewritten.clone(), pool, buffers);
        if is_whole {
            std::mem::swap(&mut self.keys, &mut buffers.keys);
            std::mem::swap(&mut self.edges, &mut buffers.edges);
        } else {
            replace_range(&mut self.keys, rewritten.clone(), &buffers.keys);
            replace_range(&mut self.edges, rewritten, &buffers.edges);
        }
        std::mem::swap(&mut self.every_step, &mut buffers.every_step);
        std::mem::swap(&mut self.kept, &mut buffers.kept_before);
        self.kept.compose(&buffers.kept_before, &buffers.kept);
        self.log.clear();
        self.every_step_log.clear();
        debug_assert!(self.keys.len() == self.edges.len() && self.every_step.is_sorted_by(|a, b| a.0 < b.0));
    }

    /// Writes what takes the place of `range`, which spans all the logged keys.
    fn merge(&mut self, range: Range<usize>, pool: &Pool, buffers: &mut FlushBuffers) {
        let FlushBuffers { keys, edges, every_step, kept, .. } = buffers;
        keys.clear();
        edges.clear();
        every_step.clear();
        kept.clear();
        keys.reserve(range.len() + self.log.len());
        edges.reserve(range.len() + self.log.len());
        kept.keep(0..range.start, 0);
        let mut next = range.start;
        let mut old_every_step = &self.every_step[..];
        for changes in self.log.chunk_by(|a, b| a.0 == b.0) {
            let key = changes[0].0;

            // Copy what comes before the key, and drop its old entries.
            let unchanged = next..next + gallop(&self.keys[next..], |&other| other < key);
            next = unchanged.end;
            kept.keep(unchanged.clone(), range.start + keys.len());
            keys.extend_from_slice(&self.keys[unchanged.clone()]);
            edges.extend_from_slice(&self.edges[unchanged]);
            if self.keys.get(next) == Some(&key) {
                log_bodies(&self.edges[next], &mut self.dirty_bodies);
                next += 1;
            }
            while let Some(&entry) = old_every_step.first().filter(|entry| entry.0 <= key) {
                every_step.extend((entry.0 < key).then_some(entry));
                old_every_step = &old_every_step[1..];
            }

            // The pair may have ended and begun again in another slot, and its first slot may now hold another pair.
            let mut records = changes.iter().map(|&(_, slot)| (slot, &pool.columns.records[slot as usize]));
            if let Some((slot, record)) = records.find(|(_, record)| record.life == Life::Awake && record.key == key) {
                keys.push(key);
                let edge = pool.edge(slot);
                edges.push(edge);
                log_bodies(&edge, &mut self.dirty_bodies);
                every_step.extend(record.updates_every_step().then_some((key, slot)));
            }
        }
        kept.keep(next..self.keys.len(), range.start + keys.len());
        keys.extend_from_slice(&self.keys[next..range.end]);
        edges.extend_from_slice(&self.edges[next..range.end]);
        every_step.extend_from_slice(old_every_step);
    }
}

#[inline]
fn log_bodies(edge: &Edge, log: &mut ChangeLog) {
    edge.bodies.into_iter().filter(|&body| body != NONE).for_each(|body| log.push(body));
}

/// As `Vec::splice`, by block copies.
fn replace_range<T: Copy>(list: &mut Vec<T>, range: Range<usize>, items: &[T]) {
    let old_len = list.len();
    let new_end = range.start + items.len();
    // Any items will do to make room.
    list.extend_from_slice(&items[..items.len().saturating_sub(range.len())]);
    list.copy_within(range.end..old_len, new_end);
    list.truncate(old_len - range.len() + items.len());
    list[range.start..new_end].copy_from_slice(items);
}
