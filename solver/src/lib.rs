//! Islands, constraint kernels and the worker pool of the `skerry2d` engine.
//!
//! An [`IslandSet`] groups bodies and constraints. Consecutive islands form a pack, whose whole substep
//! loop runs on one of the workers. A pack only reads the world's arrays, and leaves its results in
//! buffers of its own for the caller to merge.
//!
//! This crate is a part of `skerry2d`: depend on that. Only [`IslandSet`], which it re-exports, is promised to keep
//! working. Everything else here may change in any release.

mod block;
mod body;
mod bounce;
mod coloring;
mod contact;
mod extra;
mod family;
mod fluid;
mod handoff;
mod islands;
mod joint;
#[doc(hidden)]
pub mod lanes;
mod lookahead;
mod pack;
mod pair;
mod passes;
mod pool;
mod step;
mod substeps;
mod tables;
mod warm_start;

#[doc(hidden)]
pub use body::{BodyProps, BodyState, Travel};
#[doc(hidden)]
pub use contact::{ContactImpulses, ContactResult, Manifold, Traction};
#[doc(hidden)]
pub use extra::ExtraContacts;
#[doc(hidden)]
pub use fluid::{FluidImpulses, Immersion};
#[doc(hidden)]
pub use handoff::{Batch, Handoff};
pub use islands::IslandSet;
#[doc(hidden)]
pub use islands::{EditedEdges, IslandUpdater, Renumbering, find_root};
#[doc(hidden)]
pub use joint::{AngleRow, Drive, Joint, JointOutline, LineKind, LineRow, PointRow, RowImpulses};
#[doc(hidden)]
pub use pack::{Edge, Graph, JointError, Pack, PackResults};
#[doc(hidden)]
pub use pool::workers::Workers;
#[doc(hidden)]
pub use step::{StepInputs, Tuning};
#[doc(hidden)]
pub use substeps::Worker;

/// The index that stands for no body, or no island.
#[doc(hidden)]
pub const NONE: u32 = u32::MAX;
