//! Values that many shapes or bodies have in common, stored once so that they stay in cache.

use skerry2d_broadphase::Paged;
use skerry2d_solver::NONE;

/// The size of the table of recent values, a power of two.
const RECENT: usize = 64;

/// A pool of counted values. Equal values are usually shared, but nothing may depend on whether they are.
#[derive(Debug)]
pub(crate) struct Shared<T> {
    values: Paged<T>,
    uses: Paged<u32>,
    free: Vec<u32>,
    /// The value last added under each hash.
    recent: [u32; RECENT],
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self { values: Paged::default(), uses: Paged::default(), free: Vec::new(), recent: [NONE; RECENT] }
    }
}

impl<T: Clone> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), uses: self.uses.clone(), free: self.free.clone(), recent: self.recent }
    }

    fn clone_from(&mut self, Self { values, uses, free, recent }: &Self) {
        self.values.clone_from(values);
        self.uses.clone_from(uses);
        self.free.clone_from(free);
        self.recent = *recent;
    }
}

impl<T: Clone + PartialEq> Shared<T> {
    /// Adds a use of `value`. `traits` are some numbers that tend to differ between values.
    pub fn add(&mut self, value: T, traits: impl IntoIterator<Item = f32>) -> u32 {
        let hash = traits
            .into_iter()
            .fold(0_u32, |hash, number| (hash.rotate_left(9) ^ number.to_bits()).wrapping_mul(0x9e37_79b1));
        // A multiplicative hash is best in its high bits.
        let recent = &mut self.recent[(hash >> (u32::BITS - RECENT.ilog2())) as usize];
        if self.uses.get(*recent as usize).is_none_or(|&uses| uses == 0) || self.values[*recent as usize] != value {
            *recent = self.free.pop().unwrap_or(self.values.len() as u32);
            self.values.put(*recent, value);
            self.uses.put(*recent, 0);
        }
        self.uses[*recent as usize] += 1;
        *recent
    }

    pub fn release(&mut self, index: u32) {
        debug_assert!(self.uses[index as usize] > 0);
        self.uses[index as usize] -= 1;
        if self.uses[index as usize] == 0 {
            self.free.push(index);
        }
    }
}

impl<T> std::ops::Index<u32> for Shared<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.values[index as usize]
    }
}
