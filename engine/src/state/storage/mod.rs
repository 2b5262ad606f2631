//! The containers that the state is made of: plain arrays, linked by index.

mod bit_set;
mod change_log;
mod lists;
mod optional;
mod shared;
mod slots;

pub(crate) use bit_set::{BitSet, ones};
pub(crate) use change_log::ChangeLog;
pub(crate) use lists::{Cursor, Lists};
pub(crate) use optional::Optional;
pub(crate) use shared::Shared;
pub(crate) use slots::Slots;

/// Stores `value` at `index`, which is in the array or just past it.
#[inline]
pub(crate) fn put<T: Clone>(array: &mut Vec<T>, index: u32, value: T) {
    match array.get_mut(index as usize) {
        Some(slot) => *slot = value,
        None => array.resize(index as usize + 1, value),
    }
}
