//! Generational slots.

use skerry2d_broadphase::{Paged, clone_reusing_buffers};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Hands out the lowest free index, so that the next id depends on the generations alone.
#[derive(Debug, Default)]
pub(crate) struct Slots {
    /// Odd while the slot is in use.
    generations: Paged<u32>,
    free: BinaryHeap<Reverse<u32>>,
}

clone_reusing_buffers!(Slots { generations, free });

impl Slots {
    pub fn from_generations(generations: Vec<u32>) -> Self {
        let free = (0..).zip(&generations).filter(|(_, generation)| *generation % 2 == 0);
        Self { free: free.map(|(index, _)| Reverse(index)).collect(), generations: generations.into() }
    }

    pub fn generations(&self) -> &Paged<u32> {
        &self.generations
    }

    pub fn take(&mut self) -> u32 {
        let index = self.free.pop().map_or(self.generations.len() as u32, |Reverse(index)| index);
        let generation = self.generations.get(index as usize).map_or(1, |old| old + 1);
        self.generations.put(index, generation);
        index
    }

    pub fn release(&mut self, index: u32) {
        debug_assert!(self.is_used(index));
        let generation = &mut self.generations[index as usize];
        *generation = generation.wrapping_add(1);
        self.free.push(Reverse(index));
    }

    #[inline]
    pub fn generation(&self, index: u32) -> u32 {
        self.generations[index as usize]
    }

    #[inline]
    pub fn is_used(&self, index: u32) -> bool {
        self.generations.get(index as usize).is_some_and(|generation| generation % 2 == 1)
    }

    #[inline]
    pub fn holds(&self, index: u32, generation: u32) -> bool {
        generation % 2 == 1 && self.generations.get(index as usize) == Some(&generation)
    }

    pub fn count(&self) -> usize {
        self.generations.len() - self.free.len()
    }

    pub fn used(&self) -> impl Iterator<Item = u32> {
        (0..self.generations.len() as u32).filter(|&index| self.is_used(index))
    }
}
