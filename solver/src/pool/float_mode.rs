//! Whether a thread computes as IEEE 754 does by default.
//!
//! A library can change that for a thread, as `torch.set_flush_denormal` does, and new threads inherit the change. Rust
//! cannot set the mode back, so such a thread must not step.

use std::hint::black_box;

/// Whether the calling thread keeps subnormal numbers, and rounds to nearest.
pub fn has_default_float_mode() -> bool {
    let least_normal = black_box(f32::MIN_POSITIVE);
    let subnormal = black_box(1.5 * f32::MIN_POSITIVE) - least_normal;
    // It is lost where results are flushed to zero, and where inputs are read as zero.
    let keeps_subnormals = black_box(subnormal) + least_normal > least_normal;
    let one = black_box(1.0_f32);
    let rounds_to_nearest = one + 0.25 * f32::EPSILON == one && one + 0.75 * f32::EPSILON > one;
    keeps_subnormals && rounds_to_nearest
}
