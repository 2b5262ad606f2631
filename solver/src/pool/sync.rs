//! The pool's primitives. Under `--cfg loom` they are swapped for loom's, so that it checks the protocols that ship.
//!
//! # What loom sees
//!
//! `gate`, `crew` and `queue` run under loom as they are, with the ranges of `share` and with panics. It sees these only
//! as stand-ins, and so says nothing about the real ones:
//!
//! | Real | Under loom |
//! |---|---|
//! | `parking_lot`'s mutex and condition variable | loom's own |
//! | `crossbeam-channel` | A queue under a mutex |
//! | rayon | A new thread for each invitation |
//! | Thousands of rounds of spinning | One |
//! | Blocks and bodies | Counters |
//!
//! It does not see `workers`, `cores`, `shift` or `handoff`, which are safe code, nor the argument in `family` that the blocks
//! of a colour share no body.

#![cfg_attr(not(feature = "parallel"), allow(dead_code, unused_imports))]

#[cfg(loom)]
pub(super) use checked::*;
#[cfg(not(loom))]
pub(super) use real::*;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Holds panics back while other threads may still use what unwinding would free.
#[derive(Debug, Default)]
pub(super) struct Panics {
    /// Spares `resume` the lock.
    has_any: AtomicBool,
    payloads: Mutex<Vec<Box<dyn Any + Send>>>,
}

impl Panics {
    /// Calls `work`, and never unwinds.
    pub fn catch(&self, work: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
            // All are kept, because dropping one could panic again.
            self.payloads.lock().push(payload);
            self.has_any.store(true, Ordering::Relaxed);
        }
    }

    /// Resumes the first panic, if there was one. Every `catch` must be ordered before this.
    pub fn resume(&self) {
        if self.has_any.load(Ordering::Relaxed) {
            self.has_any.store(false, Ordering::Relaxed);
            let first = std::mem::take(&mut *self.payloads.lock()).swap_remove(0);
            resume_unwind(first);
        }
    }
}

/// Where threads sleep until there is news.
#[derive(Debug, Default)]
pub(super) struct Parking {
    lock: Mutex<()>,
    news: Condvar,
}

impl Parking {
    /// Sleeps until the next `wake_all`, unless `ready`, which runs under the lock.
    pub fn park_unless(&self, ready: impl FnOnce() -> bool) {
        let guard = self.lock.lock();
        if !ready() {
            wait(&self.news, guard);
        }
    }

    pub fn wake_all(&self) {
        let _guard = self.lock.lock();
        self.news.notify_all();
    }
}

#[cfg(not(loom))]
mod real {
    #[cfg(feature = "parallel")]
    pub use crossbeam_channel::{Receiver, Sender, bounded};
    pub use parking_lot::{Condvar, Mutex};
    pub use std::sync::atomic::{AtomicBool, AtomicU32, Ordering, fence};

    /// How many times a waiting thread looks before it parks: some hundred microseconds' worth.
    pub const PATIENCE: u32 = 2000;

    /// How many times a helper that is on call looks for the next run before it goes back to its pool: a millisecond's
    /// worth or more, which outlasts the serial phases of all but steps so long that waking it again costs nothing.
    pub const PATIENCE_ON_CALL: u32 = 40_000;

    /// Lets a little time pass. Now and then it gives the core up, in case the awaited thread needs it.
    pub fn pause(round: u32) {
        if round % 64 == 63 { std::thread::yield_now() } else { std::hint::spin_loop() }
    }

    pub fn wait(condvar: &Condvar, mut guard: parking_lot::MutexGuard<()>) {
        condvar.wait(&mut guard);
    }

    /// loom's interface, over the standard cell.
    #[derive(Debug, Default)]
    pub struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

    impl<T> UnsafeCell<T> {
        pub fn with<R>(&self, read: impl FnOnce(*const T) -> R) -> R {
            read(self.0.get())
        }

        pub fn with_mut<R>(&self, write: impl FnOnce(*mut T) -> R) -> R {
            write(self.0.get())
        }
    }
}

#[cfg(loom)]
mod checked {
    pub use loom::cell::UnsafeCell;
    pub use loom::sync::Condvar;
    use loom::sync::MutexGuard;
    pub use loom::sync::atomic::{AtomicBool, AtomicU32, Ordering, fence};
    use std::collections::VecDeque;
    use std::sync::Arc;

    pub const PATIENCE: u32 = 1;
    pub const PATIENCE_ON_CALL: u32 = 1;

    pub fn pause(_round: u32) {
        loom::thread::yield_now();
    }

    /// `parking_lot`'s interface, over loom's mutex.
    #[derive(Debug, Default)]
    pub struct Mutex<T>(loom::sync::Mutex<T>);

    impl<T> Mutex<T> {
        pub fn lock(&self) -> MutexGuard<'_, T> {
            self.0.lock().unwrap()
        }
    }

    pub fn wait(condvar: &Condvar, guard: MutexGuard<()>) {
        drop(condvar.wait(guard));
    }

    /// Either end of a bounded channel with many senders and many receivers.
    #[derive(Debug)]
    pub struct Channel<T>(Arc<Mutex<VecDeque<T>>>, usize);
    pub type Sender<T> = Channel<T>;
    pub type Receiver<T> = Channel<T>;

    pub fn bounded<T>(capacity: usize) -> (Sender<T>, Receiver<T>) {
        let items = Arc::new(Mutex::default());
        (Channel(items.clone(), capacity), Channel(items, capacity))
    }

    impl<T> Channel<T> {
        pub fn try_send(&self, item: T) -> Result<(), T> {
            let mut items = self.0.lock();
            if items.len() < self.1 { Ok(items.push_back(item)) } else { Err(item) }
        }

        pub fn len(&self) -> usize {
            self.0.lock().len()
        }

        pub fn try_recv(&self) -> Result<T, ()> {
            self.0.lock().pop_front().ok_or(())
        }
    }
}

#[cfg(all(test, loom))]
pub(super) mod testing {
    use super::{AssertUnwindSafe, catch_unwind, resume_unwind};

    /// Runs `test` in every order of its threads that has at most this many preemptions.
    pub fn model(preemptions: usize, test: impl Fn() + Send + Sync + 'static) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(preemptions);
        model.check(test);
    }

    /// Plain memory, on which loom reports any two accesses that are not ordered.
    #[derive(Default)]
    pub struct Counter(loom::cell::Cell<usize>);

    // SAFETY: loom runs one thread at a time, and stops at a race before it makes the access.
    #[allow(unsafe_code)]
    unsafe impl Sync for Counter {}

    impl Counter {
        pub fn add(&self, amount: usize) {
            self.0.set(self.0.get() + amount);
        }

        pub fn take(&self) -> usize {
            self.0.take()
        }
    }

    struct Failure;

    /// Unwinds without a message.
    pub fn fail() {
        resume_unwind(Box::new(Failure));
    }

    /// Whether `work` unwinds from `fail`. Any other panic, such as one of loom's, goes on.
    pub fn has_failed(work: impl FnOnce()) -> bool {
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(()) => false,
            Err(payload) if payload.is::<Failure>() => true,
            Err(payload) => resume_unwind(payload),
        }
    }
}
