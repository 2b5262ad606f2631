//! Arrays that a step reads but seldom writes, which saving and restoring can therefore often skip.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};

/// A `Vec` whose `clone_from` does nothing if neither side was borrowed mutably since one was cloned from the other.
#[derive(Debug)]
pub(crate) struct Cold<T> {
    items: Vec<T>,
    /// Arrays with equal stamps have equal items. Nothing else depends on it.
    stamp: u64,
}

impl<T> Default for Cold<T> {
    fn default() -> Self {
        Self { items: Vec::new(), stamp: 0 }
    }
}

impl<T: Clone> Clone for Cold<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), stamp: self.stamp }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.stamp != source.stamp {
            self.items.clone_from(&source.items);
            self.stamp = source.stamp;
        }
    }
}

impl<T> Deref for Cold<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Cold<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        // One counter for all worlds, because a snapshot can be restored into any of them.
        static NEXT_STAMP: AtomicU64 = AtomicU64::new(1);
        self.stamp = NEXT_STAMP.fetch_add(1, Ordering::Relaxed);
        &mut self.items
    }
}

#[cfg(test)]
mod tests {
    use super::Cold;

    #[test]
    fn a_change_to_either_side_is_copied_over() {
        let mut world = Cold::default();
        let mut saved = Cold::default();
        world.push(1);
        saved.clone_from(&world);
        world[0] = 2;
        world.clone_from(&saved);
        assert_eq!(*world, [1]);
        saved.push(3);
        world.push(4);
        world.clone_from(&saved);
        assert_eq!(*world, [1, 3]);
    }
}
