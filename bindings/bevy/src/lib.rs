//! The [Skerry](skerry2d) 2D physics engine as a Bevy plugin. It gives the same bits on any processor, on any number of
//! threads, and whatever order Bevy visits entities in.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_skerry2d::prelude::*;
//!
//! fn setup(mut commands: Commands) {
//!     commands.spawn((Collider::rectangle(800.0, 20.0), Transform::from_xyz(0.0, -200.0, 0.0)));
//!     commands.spawn((RigidBody::Dynamic, Collider::circle(20.0), Restitution(0.7)));
//! }
//!
//! App::new()
//!     .add_plugins((MinimalPlugins, SkerryPlugin::default().with_pixels_per_meter(50.0)))
//!     .add_systems(Startup, setup)
//!     .update();
//! ```
//!
//! Lengths are in the units of `Transform`, and the rest in kilograms, seconds and radians. Bad input is logged once, with
//! its entity, and the engine keeps what it had.
//!
//! # Features
//!
//! - `gizmos`, on by default, adds `SkerryDebugPlugin`.
//! - `parallel` and `terrain`, on by default, are the engine's.
//! - `ggrs` adds `SkerryPlugin::with_rollback`, for bevy_ggrs.

mod components;
#[cfg(feature = "gizmos")]
mod debug;
mod events;
mod frame;
mod hook;
mod interpolation;
mod links;
mod physics;
mod plugin;
mod query;
mod refusals;
#[cfg(feature = "ggrs")]
mod rollback;
mod step;
mod sync;
mod writeback;

pub use prelude::*;
pub use skerry2d;

/// Everything in this crate.
pub mod prelude {
    pub use crate::components::*;
    #[cfg(feature = "gizmos")]
    pub use crate::debug::{PhysicsGizmos, SkerryDebugPlugin};
    pub use crate::events::{CollisionEnd, CollisionHit, CollisionStart, JointBreak};
    pub use crate::hook::{ContactHookApp, ContactResponse, PendingContact};
    pub use crate::physics::Physics;
    pub use crate::plugin::{PhysicsSystems, SkerryPlugin};
    pub use crate::query::{SpatialFilter, SpatialHit, SpatialQuery};
    pub use crate::step::PhysicsTime;
    pub use skerry2d::InteractionKind;
}

/// The manual's page, so that its code is compiled.
#[cfg(all(doctest, feature = "ggrs"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
