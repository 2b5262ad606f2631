//! How work that only reads, or that writes its own piece, may be given to other threads.

/// Runs the pieces of a job. The pieces do not bear on each other, so their number and their order change no result.
///
/// A job's `cost` is a rough estimate in nanoseconds, which decides whether it is worth sharing.
pub trait Share {
    /// How many pieces a job is best cut into.
    fn pieces(&self, cost: usize) -> usize;

    /// Calls `work` once on each piece, with a scratch space that no other call has at the same time.
    fn for_each<T: Send, S: Default + Send>(
        &mut self,
        cost: usize,
        pieces: impl Iterator<Item = T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    );
}

/// Does everything on the calling thread, in order.
#[derive(Clone, Copy, Debug)]
pub struct Alone;

impl Share for Alone {
    fn pieces(&self, _: usize) -> usize {
        1
    }

    fn for_each<T: Send, S: Default + Send>(
        &mut self,
        _: usize,
        pieces: impl Iterator<Item = T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        scratch.resize_with(scratch.len().max(1), S::default);
        pieces.for_each(|piece| work(piece, &mut scratch[0]));
    }
}
