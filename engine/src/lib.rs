//! A fast, deterministic 2D rigid-body physics engine for large scenes.
//!
//! ```
//! use skerry2d::prelude::*;
//!
//! let mut world = World::new(Settings::default())?;
//! world.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(200.0, 2.0)))?;
//! let ball = world.add_body(Body::dynamic().at([0.0, 5.0]).shape(Shape::circle(0.5)))?;
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!((world.body(ball)?.position().y - 0.5).abs() < 0.01);
//! # Ok::<(), Error>(())
//! ```
//!
//! Units are kilograms, seconds, radians, and the world's unit of length, which is a metre unless
//! [`Settings::units_per_meter`] says otherwise. The y axis points up. A call that returns an [`Error`] has
//! changed nothing.
//!
//! # Where things are
//!
//! | | Describe | Name | Read | Change |
//! |---|---|---|---|---|
//! | Bodies | [`Body`] | [`BodyId`] | [`BodyRef`] | [`BodyMut`] |
//! | Shapes | [`Shape`] | [`ShapeId`] | [`ShapeRef`] | [`ShapeMut`] |
//! | Joints | [`Joint`] | [`JointId`] | [`JointRef`] | [`JointMut`] |
//!
//! A [`World`] holds them all. After a step it has [`Event`]s and [`Arbiter`]s to read, and at any time it answers
//! queries such as [`World::cast_ray`] and gives [`Snapshot`]s. [`FixedStep`] fits its steps to your frames, and
//! [`draw`] describes it to a renderer. [`World::move_character`] walks a [`Character`] through it.
//!
//! A point in the world is taken in [either precision](Point), and given as a [`DVec2`], except by
//! [`BodyRef::position`]. Every other vector is a [`Vec2`].
//!
//! # Features
//!
//! - `parallel`, on by default, solves islands on rayon's threads.
//! - `terrain`, on by default, adds the module `terrain`, and carving and filling shapes.
//! - `serde` adds the module `scene`, which reads and writes scene files, and lets ids be serialised.
//! - `mint` lets every call take the vectors of the `mint` crate, which other libraries' vectors convert to.

#![forbid(unsafe_code)]

mod batch;
mod builders;
mod character;
mod collide;
pub mod draw;
mod error;
mod events;
mod fixed_step;
pub mod geometry;
mod ids;
mod point;
mod query;
#[cfg(feature = "serde")]
pub mod scene;
mod settings;
mod snapshot;
mod sort;
mod state;
mod stats;
mod step;
mod sweeps;
#[cfg(feature = "terrain")]
pub mod terrain;
mod tolerances;
mod world;

pub use batch::{Batch, BatchError};
pub use builders::{
    Body, BodyType, Character, Combine, Compound, Explosion, Fluid, InteractionFilter, InteractionGroup, Joint,
    JointKind, MassProperties, Material, Shape,
};
pub use character::{CharacterHit, Movement};
pub use error::{Error, Result};
pub use events::{Event, Hit, Interaction, InteractionKind};
pub use fixed_step::{FixedStep, Pose};
pub use glam::{self, DVec2, Vec2};
pub use ids::{BodyId, CompoundId, GroupId, JointId, ShapeId};
pub use point::Point;
pub use query::{CastHit, NearestPoint, QueryFilter, ShapeContact};
pub use settings::{Settings, Simd};
pub use skerry2d_broadphase::Aabb;
pub use skerry2d_solver::IslandSet;
pub use snapshot::{Difference, Snapshot, StatePart};
pub use state::Ground;
pub use stats::{PhaseTimes, StepStats};
#[cfg(feature = "testing")]
#[doc(hidden)]
pub use world::testing;
pub use world::{
    Arbiter, BodyMut, BodyRef, CharacterRef, Contact, FluidOverlap, Impulse, JointMut, JointRef, PreSolve, ShapeMut,
    ShapeRef, World,
};
#[doc(hidden)]
pub use world::{Frame, Group};

/// Equal calls give equal bits in all releases that have the same number here.
pub const SIMULATION_VERSION: u32 = 3;

/// What most programs need.
pub mod prelude {
    pub use crate::geometry::PlacedShape;
    pub use crate::{
        Aabb, Body, BodyId, BodyType, Character, Combine, Compound, CompoundId, DVec2, Error, Event, FixedStep, Fluid,
        GroupId, InteractionFilter, InteractionGroup, InteractionKind, Joint, JointId, Material, QueryFilter, Settings,
        Shape, ShapeId, Snapshot, Vec2, World,
    };
}
