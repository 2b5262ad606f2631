//! Threads.
//!
//! | Module | Job |
//! |---|---|
//! | `workers` | Chooses the rayon pool to ask for help |
//! | `cores` | Counts the cores that a thread may run on |
//! | `float_mode` | Tells whether a thread's arithmetic is the standard one |
//! | `shift` | Keeps the helpers on call through one step, and deals out the pieces of a phase |
//! | `distance` | Tells near helpers from far ones |
//! | `hands` | Cuts the loops of one giant job for its crew |
//! | `rehearsal` | Projects a step onto more threads than there are |
//! | `queue` | Hands whole jobs to the threads that come |
//! | `sharing` | Lends borrowed work to those threads. It alone has unsafe code |
//! | `sync` | The primitives, and the stand-ins for them under loom |

#[cfg(feature = "parallel")]
pub(crate) mod cores;
#[cfg_attr(not(feature = "parallel"), allow(dead_code))]
mod distance;
pub(crate) mod float_mode;
pub(crate) mod hands;
#[cfg(feature = "parallel")]
pub(crate) mod queue;
pub(crate) mod rehearsal;
pub(crate) mod sharing;
pub(crate) mod shift;
mod sync;
pub(crate) mod workers;
