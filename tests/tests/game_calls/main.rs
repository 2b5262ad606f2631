//! The calls that games reach for beyond the basics, against closed forms and brute force.

#[macro_use]
#[allow(dead_code, reason = "the physics tests use the rest")]
#[path = "../physics/support.rs"]
mod support;

mod bodies;
mod polygons;
mod queries;
mod rollback;
mod world;
