//! Counts the turns of the loops that could nest, so that tests can tell how a cost grows without a clock.
//!
//! Without the `counting` feature it compiles to nothing.

#[cfg(feature = "counting")]
thread_local! {
    static DONE: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
    static VISITS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

/// Notes that this thread has looked at, or moved, so many items.
#[inline(always)]
pub fn count(_items: usize) {
    #[cfg(feature = "counting")]
    DONE.set(DONE.get() + _items as u64);
}

/// All that this thread has counted.
#[cfg(feature = "counting")]
pub fn done() -> u64 {
    DONE.get()
}

/// Notes that this thread's solver has visited so many constraints. How often it must follows the loads, and not only the size.
#[inline(always)]
pub fn count_visits(_constraints: usize) {
    #[cfg(feature = "counting")]
    VISITS.set(VISITS.get() + _constraints as u64);
}

/// All the visits that this thread has counted.
#[cfg(feature = "counting")]
pub fn visits() -> u64 {
    VISITS.get()
}
