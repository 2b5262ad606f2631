//! Threads. Nothing in here knows about physics.
//!
//! | Module | Job |
//! |---|---|
//! | `workers` | Chooses the rayon pool to ask for help |
//! | `cores` | Counts the cores that a thread may run on |
//! | `gate` | Lends a task to the pool's threads, without waiting for those that do not come |
//! | `queue` | Hands whole jobs to the threads that came |
//! | `crew` | Lets idle threads help with the parts of one giant job |
//! | `sync` | The primitives, and the stand-ins for them under loom |
//!
//! `gate` and `crew` have unsafe code inside and a safe interface. Each gives its argument at its head.

#[cfg(feature = "parallel")]
pub(crate) mod cores;
pub(crate) mod crew;
#[cfg(feature = "parallel")]
pub(crate) mod gate;
#[cfg(feature = "parallel")]
pub(crate) mod queue;
mod sync;
pub(crate) mod workers;
