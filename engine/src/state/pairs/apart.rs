//! The pairs whose fat boxes overlap, but that do not interact. They are a cache: the broadphase would report them again.
//!
//! They are kept in a ring, in key order. In each round of contact generation they go round it once: a chunk is taken
//! from the front, the new pairs among its keys join it, and it is put on the back. So the list is updated while each
//! chunk is in the processor's cache, and needs no second copy.

use glam::Vec2;
use skerry2d_broadphase::{Broadphase, PairKey, clone_reusing_buffers};
use std::collections::VecDeque;

/// The most old pairs in a chunk, and the most new ones.
const CHUNK: usize = 8192;

/// Two parts that are near each other, at least one of them moving.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ApartPair {
    pub key: PairKey,
    pub bodies: [u32; 2],
    /// A direction in the world, from the first part to the second.
    pub axis: Vec2,
    /// A lower bound on their separation along `axis`.
    pub gap: f32,
    /// Whether the pair has become an arbiter. It is dropped when the ring next goes round.
    pub has_begun: bool,
}

/// What a round has yet to take.
pub(crate) struct Round<'a> {
    /// The number of pairs at the front of the ring.
    old: usize,
    new: &'a [PairKey],
}

/// The old and the new pairs in one range of keys. Both lists ascend, and a pair may be in both.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    pub old: &'a [ApartPair],
    pub new: &'a [PairKey],
}

#[derive(Debug, Default)]
pub(super) struct ApartPairs {
    pub ring: VecDeque<ApartPair>,
    /// The pairs whose arbiters ended in the last step. The broadphase does not report them again, since their boxes
    /// never parted, so they join its next report.
    pub parted: Vec<PairKey>,
    /// Whether the ring may hold a pair whose proxy was inserted anew or removed.
    pub is_outdated: bool,
}

clone_reusing_buffers!(ApartPairs { ring, parted, is_outdated });

impl ApartPairs {
    /// Drops the pairs that the broadphase no longer has, or is about to report afresh.
    pub fn drop_outdated(&mut self, broadphase: &Broadphase) {
        let still_paired = |key: PairKey| broadphase.still_paired(key.proxies()[0], key.proxies()[1]);
        if std::mem::take(&mut self.is_outdated) {
            self.ring.retain(|pair| still_paired(pair.key));
        }
        self.parted.retain(|&key| still_paired(key));
    }

    pub fn index_of(&self, key: PairKey) -> Option<usize> {
        self.ring.binary_search_by_key(&key, |pair| pair.key).ok()
    }

    pub fn begin_round<'a>(&self, new: &'a [PairKey]) -> Round<'a> {
        debug_assert!(new.is_sorted_by(|a, b| a < b));
        Round { old: self.ring.len(), new }
    }

    /// The round's next chunk, if it is not over.
    pub fn next_chunk<'a>(&'a self, round: &Round<'a>) -> Option<Chunk<'a>> {
        // A chunk also ends where the ring wraps round its buffer.
        let front = self.ring.as_slices().0;
        let mut old = &front[..front.len().min(round.old).min(CHUNK)];
        let mut new = &round.new[..round.new.len().min(CHUNK)];
        // Both lists stop before the first key that either leaves out.
        let next_old = (old.len() < round.old).then(|| self.ring[old.len()].key);
        if let Some(end) = next_old.into_iter().chain(round.new.get(new.len()).copied()).min() {
            old = &old[..old.partition_point(|pair| pair.key < end)];
            new = &new[..new.partition_point(|&key| key < end)];
        }
        (old.len() + new.len() > 0).then_some(Chunk { old, new })
    }

    /// Takes the round's next chunk off the front, and puts `updated` on the back.
    pub fn replace_chunk(&mut self, round: &mut Round, updated: &[ApartPair]) {
        let chunk = self.next_chunk(round).expect("the round has a chunk left");
        let old_count = chunk.old.len();
        let new_count = chunk.new.len();
        round.old -= old_count;
        round.new = &round.new[new_count..];
        self.ring.drain(..old_count);
        if self.ring.len() + updated.len() > self.ring.capacity() {
            // In a nearly full ring, pairs are written where others were just read.
            self.ring.reserve_exact(updated.len() + self.ring.len() / 8);
        }
        self.ring.extend(updated);
    }
}
