//! Cloning into existing buffers, which makes saving and restoring a world free of allocation.

/// A buffer that is no part of what holds it, and so is left out of a clone.
#[derive(Debug, Default)]
pub(crate) struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

/// Implements `Clone` with a `clone_from` that reuses each field's buffers, as the derive does not.
#[doc(hidden)]
#[macro_export]
macro_rules! clone_reusing_buffers {
    ($name:ident { $($field:ident),+ $(,)? }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}
