//! The engine's only unsafe code: what lets threads share work that is borrowed.
//!
//! Each file has a safe interface, and gives its argument at its head.
//!
//! | Module | What it shares |
//! |---|---|
//! | `gate` | A task, with the pool's threads, without waiting for those that do not come |
//! | `crew` | A slice, in ranges, with idle threads |
//! | `family` | A table of velocities, between the ranges of one colour |

#![allow(unsafe_code)]

pub(crate) mod crew;
pub(crate) mod family;
#[cfg(feature = "parallel")]
pub(crate) mod gate;
