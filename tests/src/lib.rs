//! The determinism suite's scenes, the ways to run them, and their golden hashes.
//!
//! They are a library so that targets without a test runner, such as wasm32, can check them too.

pub mod calls;
mod dice;
pub mod goldens;
pub mod growth;
#[cfg(doctest)]
mod manual;
pub mod portrait;
pub mod scenes;
mod way;

pub use dice::Dice;
pub use way::{Order, Restores, Trace, Way};

/// The time step of every scene, in seconds.
pub const DT: f32 = 1.0 / 60.0;

/// The seeds of a random test that usually tries `count`.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * effort()
}

/// How many times the usual number of cases the random tests try: the variable `SKERRY_FUZZ`, or one.
pub fn effort() -> u64 {
    std::env::var("SKERRY_FUZZ").map_or(1, |factor| factor.parse().expect("SKERRY_FUZZ is a whole number"))
}
