//! Arrays of values that many worlds never set.

use skerry2d_broadphase::Paged;

/// An array that is all defaults past the last value that was set to something else, and stores nothing there.
#[derive(Debug, Default)]
pub(crate) struct Optional<T> {
    items: Paged<T>,
    default: T,
}

impl<T: Copy> Clone for Optional<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), default: self.default }
    }

    fn clone_from(&mut self, source: &Self) {
        self.items.clone_from(&source.items);
    }
}

impl<T: Copy + PartialEq> Optional<T> {
    /// The values up to the last that was set.
    pub fn stored(&self) -> &Paged<T> {
        &self.items
    }

    /// A value that equals the default, such as a negative zero, reads back as the default.
    pub fn set(&mut self, index: u32, value: T) {
        let index = index as usize;
        let is_default = value == self.default;
        if index >= self.items.len() && !is_default {
            self.items.grow(index + 1, self.default);
        }
        if self.items.get(index).is_some_and(|&old| !(is_default && old == value)) {
            self.items[index] = if is_default { self.default } else { value };
        }
    }
}

impl<T> std::ops::Index<usize> for Optional<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        self.items.get(index).unwrap_or(&self.default)
    }
}
