//! The records in which format 2 differs from format 1.

use super::codec::{Sparse, structs};
use super::format_1;

structs! {
    Settings {
        base: format_1::Settings, contact_hertz: f32, contact_damping: f32, joint_hertz: f32, joint_damping: f32,
        max_push_speed: f32, min_bounce_speed: f32, sleep_speed: f32, sleep_time: f32, max_strain: f32,
    }
    // The boost is its factor, and the factor that is wanted.
    Body { base: format_1::Body, held_boost: Sparse<2> }
}
