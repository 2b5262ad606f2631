//! How many threads can run at once.
//!
//! The system answers for the thread that asks: one that is pinned to a core is told 1, whatever the others may use.
//! So no thread's answer is kept for the whole process.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Asking the system costs as much as a small step, so a thread uses each answer this many times.
const USES_OF_A_COUNT: u32 = 256;

/// The cores that the calling thread may run on.
pub(crate) fn of_this_thread() -> usize {
    thread_local! {
        static CORES: Cell<usize> = const { Cell::new(1) };
        static USES: Cell<u32> = const { Cell::new(0) };
    }
    if USES.get() == 0 {
        CORES.set(std::thread::available_parallelism().map_or(1, usize::from));
    }
    USES.set((USES.get() + 1) % USES_OF_A_COUNT);
    CORES.get()
}

/// The most cores that any of a caller's helpers could run on. Zero until one has come.
#[derive(Debug, Default)]
pub(crate) struct HelperCores(AtomicUsize);

impl HelperCores {
    /// Counts the calling thread as a helper.
    pub fn report(&self) {
        self.0.fetch_max(of_this_thread(), Relaxed);
    }

    /// How many of the calling thread and its helpers can run at once.
    pub fn with_caller(&self) -> usize {
        match self.0.load(Relaxed) {
            // Even a pinned caller must invite one helper, to learn whether that one is pinned too.
            0 => of_this_thread().max(2),
            cores => of_this_thread().max(cores),
        }
    }
}
