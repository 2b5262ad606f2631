//! Cloning into existing buffers, which makes saving and restoring a world free of allocation.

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
