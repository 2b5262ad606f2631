//! The plugin in headless apps. It is one program, because each takes a while to link.

mod bad_input;
mod bodies;
mod characters;
mod determinism;
mod events;
mod hierarchy;
mod joints;
mod queries;
mod random_game;
mod reflection;
#[cfg(feature = "ggrs")]
mod rollback;
mod support;
mod time;
