//! A set of indices that lists them in ascending order.

use skerry2d_broadphase::{Paged, clone_reusing_buffers};

#[derive(Debug, Default)]
pub(crate) struct BitSet {
    words: Paged<u64>,
    len: usize,
}

clone_reusing_buffers!(BitSet { words, len });

impl BitSet {
    /// Adds or removes `index`, and returns whether that changed the set.
    #[inline]
    pub fn set(&mut self, index: u32, present: bool) -> bool {
        let word = index as usize / 64;
        let bit = 1 << (index % 64);
        if present == self.contains(index) {
            return false;
        }
        self.words.grow(word + 1, 0);
        self.words[word] ^= bit;
        self.len = if present { self.len + 1 } else { self.len - 1 };
        true
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.words.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let words = if self.len == 0 { &[] } else { &self.words[..] };
        (0..).zip(words).flat_map(|(index, &word)| ones(index, word))
    }
}

/// The indices that the word at `index` of a set of bits stands for, ascending.
#[inline]
pub(crate) fn ones(index: u32, mut word: u64) -> impl ExactSizeIterator<Item = u32> {
    (0..word.count_ones()).map(move |_| {
        let bit = word.trailing_zeros();
        word &= word - 1;
        64 * index + bit
    })
}
