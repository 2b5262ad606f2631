//! The character controller, against closed forms and brute force. Every law is held for a capsule, a box and a circle,
//! in metres with y up, in pixels with y down, and tilted far from the origin.

#[macro_use]
#[allow(dead_code, reason = "the physics tests use the rest")]
#[path = "../physics/support.rs"]
mod support;

mod bodies;
mod dynamic;
mod level;
mod loads;
mod platforms;
mod random_levels;
mod squeezes;
mod walking;
