//! Arrays that a step reads but seldom writes, which saving and restoring can therefore often skip.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The stamp of an array that was written since it was last copied. It equals no other.
const UNSTAMPED: u64 = 0;

/// A `Vec` whose `clone_from` does nothing if neither side was borrowed mutably since one was cloned from the other.
///
/// An array and its copies share a counter. A write takes the array's stamp away, and the next copy draws a new one from
/// that counter. So arrays with the same counter and the same stamp have equal items. Nothing else depends on a stamp.
#[derive(Debug)]
pub(crate) struct Cold<T> {
    items: Vec<T>,
    /// Atomic, because a world is copied through a shared reference.
    stamp: AtomicU64,
    last_stamp: Arc<AtomicU64>,
}

impl<T> Cold<T> {
    /// Two threads that copy at once may draw a stamp each. Both then stand for the same items, which is harmless.
    fn stamp(&self) -> u64 {
        let mut stamp = self.stamp.load(Relaxed);
        if stamp == UNSTAMPED {
            stamp = self.last_stamp.fetch_add(1, Relaxed) + 1;
            self.stamp.store(stamp, Relaxed);
        }
        stamp
    }
}

impl<T> Default for Cold<T> {
    fn default() -> Self {
        Self { items: Vec::new(), stamp: UNSTAMPED.into(), last_stamp: Arc::default() }
    }
}

impl<T: Clone> Clone for Cold<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), stamp: self.stamp().into(), last_stamp: self.last_stamp.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        let stamp = source.stamp();
        if *self.stamp.get_mut() != stamp || !Arc::ptr_eq(&self.last_stamp, &source.last_stamp) {
            self.items.clone_from(&source.items);
            self.stamp = stamp.into();
            self.last_stamp.clone_from(&source.last_stamp);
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
        *self.stamp.get_mut() = UNSTAMPED;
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

    #[test]
    fn unrelated_arrays_with_the_same_history_are_not_taken_for_copies() {
        let [first, mut second] = [1, 2].map(|item| {
            let mut array = Cold::default();
            array.push(item);
            array.clone()
        });
        second.clone_from(&first);
        assert_eq!(*second, [1]);
    }
}
