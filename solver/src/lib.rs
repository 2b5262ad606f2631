//! Islands, constraint kernels and the worker pool of the `skerry2d` engine.
//!
//! An [`IslandSet`] groups bodies and constraints. Consecutive islands form a [`Pack`], whose whole substep
//! loop runs on one of the [`Workers`]. A pack only reads the world's arrays, and leaves its results in
//! buffers of its own for the caller to merge.
//!
//! This crate is a part of `skerry2d` and follows its needs. Depend on `skerry2d` for a stable API.

mod body;
mod coloring;
mod contact;
mod family;
mod fluid;
mod islands;
mod joint;
pub mod lanes;
mod pack;
mod pool;
mod step;
mod substeps;

pub use body::{BodyProps, BodyState, Travel};
pub use contact::{ContactImpulses, Manifold};
pub use fluid::{FluidImpulses, Immersion};
pub use islands::IslandSet;
pub use joint::{AngleRow, Drive, Joint, JointOutline, LineKind, LineRow, PointRow, RowImpulses};
pub use pack::{Edge, EdgeKind, Graph, Pack};
pub use pool::{Handoff, Worker, Workers};
pub use step::{StepInputs, Tuning};

/// The index that stands for no body, or no island.
pub const NONE: u32 = u32::MAX;
