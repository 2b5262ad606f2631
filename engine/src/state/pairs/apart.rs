//! The pairs whose fat boxes overlap, but that do not interact. They are a cache: the broadphase would report them again.
//!
//! They are kept in key order, in chunks that each have a buffer of their own. In a *round* of contact generation, each
//! chunk takes in the new pairs among its keys, and is updated in place, whatever happens to the others meanwhile.

use glam::Vec2;
use skerry2d_broadphase::{Broadphase, PairKey, clone_reusing_buffers};
use std::ops::Range;

/// Two parts that are near each other, at least one of them moving.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ApartPair {
    pub key: PairKey,
    pub bodies: [u32; 2],
    /// A direction in the world, from the first part to the second.
    pub axis: Vec2,
    /// A lower bound on their separation along `axis`.
    pub gap: f32,
    /// Whether the pair has become an arbiter. The next round drops it.
    pub has_begun: bool,
}

/// The old and the new pairs in one range of keys. Both lists ascend, and a pair may be in both.
#[derive(Debug, Default)]
pub(crate) struct Chunk {
    pub pairs: Vec<ApartPair>,
    /// Indices in the round's new pairs.
    pub new: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct ApartPairs {
    /// None is empty, unless it is the only one.
    chunks: Vec<Vec<ApartPair>>,
    /// The pairs whose arbiters ended in the last step. The broadphase does not report them again, since their boxes
    /// never parted, so they join its next report.
    pub parted: Vec<PairKey>,
    /// Whether a chunk may hold a pair whose proxy was inserted anew or removed, or whose resting part has shifted.
    pub is_outdated: bool,
}

clone_reusing_buffers!(ApartPairs { chunks, parted, is_outdated });

impl ApartPairs {
    pub fn count(&self) -> usize {
        self.chunks.iter().map(Vec::len).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = &ApartPair> {
        self.chunks.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut ApartPair> {
        self.chunks.iter_mut().flatten()
    }

    /// Drops the pairs that the broadphase no longer has, or is about to report afresh.
    pub fn drop_outdated(&mut self, broadphase: &Broadphase) {
        let stands = |key| broadphase.keeps_pair(key) & broadphase.boxes_overlap(key);
        if std::mem::take(&mut self.is_outdated) {
            self.chunks.iter_mut().for_each(|pairs| pairs.retain(|pair| stands(pair.key)));
            self.drop_empty_chunks();
        }
        self.parted.retain(|&key| stands(key));
    }

    pub fn find_mut(&mut self, key: PairKey) -> Option<&mut ApartPair> {
        let chunk = self.chunks.partition_point(|pairs| pairs.last().is_some_and(|last| last.key < key));
        let pairs = self.chunks.get_mut(chunk)?;
        pairs.binary_search_by_key(&key, |pair| pair.key).ok().map(|index| &mut pairs[index])
    }

    /// Moves all pairs to `round`, in chunks of about `size` old and `new` pairs. The cuts stay where they are while
    /// they are good enough.
    pub fn begin_round(&mut self, new: &[PairKey], size: usize, round: &mut Vec<Chunk>) {
        debug_assert!(new.is_sorted_by(|a, b| a < b) && size > 0);
        round.clear();
        if self.chunks.is_empty() {
            self.chunks.push(Vec::new());
        }
        let mut chunks = self.chunks.drain(..).peekable();
        let mut start = 0;
        while let Some(pairs) = chunks.next() {
            let end = chunks.peek().map_or(new.len(), |next| new.partition_point(|&key| key < next[0].key));
            let mut chunk = Chunk { pairs, new: start..end };
            start = end;
            if let Some(last) = round.last_mut().filter(|last| last.len() + chunk.len() <= size) {
                last.pairs.append(&mut chunk.pairs);
                last.new.end = end;
            } else if chunk.len() > 2 * size {
                chunk.split_into(round, new, size);
            } else {
                round.push(chunk);
            }
        }
    }

    /// Takes the chunks of a round back.
    pub fn end_round(&mut self, round: &mut Vec<Chunk>) {
        self.chunks.extend(round.drain(..).map(|chunk| chunk.pairs));
        self.drop_empty_chunks();
    }

    /// A lone one stays, for its buffer.
    fn drop_empty_chunks(&mut self) {
        if self.chunks.len() > 1 {
            self.chunks.retain(|pairs| !pairs.is_empty());
        }
    }
}

impl Chunk {
    fn len(&self) -> usize {
        self.pairs.len() + self.new.len()
    }

    /// Appends pieces that each have at most `size` old pairs, and as many new ones.
    fn split_into(self, round: &mut Vec<Self>, all_new: &[PairKey], size: usize) {
        let mut old = &self.pairs[..];
        let mut new = self.new;
        while old.len() + new.len() > 0 {
            // Both lists stop before the first key that either leaves out.
            let keys = &all_new[new.clone()];
            let end = old.get(size).map(|pair| pair.key).into_iter().chain(keys.get(size).copied()).min();
            let is_before = |key: PairKey| end.is_none_or(|end| key < end);
            let own;
            (own, old) = old.split_at(old.partition_point(|pair| is_before(pair.key)));
            let own_new = new.start..new.start + keys.partition_point(|&key| is_before(key));
            new.start = own_new.end;
            round.push(Self { pairs: own.to_vec(), new: own_new });
        }
    }
}
