//! Islands, constraint kernels and the worker pool of the `skerry2d` engine.
//!
//! An [`IslandSet`] groups bodies and constraints. Consecutive islands form a pack, whose whole substep
//! loop runs on one of the workers. A pack only reads the world's arrays, and leaves its results in
//! buffers of its own for the caller to merge.
//!
//! Modules import only from their own layer and those above it, and never in a circle:
//!
//! | Layer | Modules |
//! |---|---|
//! | Ground | `tolerances`, `stopwatch`, `lanes`, `islands`, `coloring`, and `pool` but for its `family` |
//! | Data | `records`, `softness`, `step`, `tables` |
//! | Physics | `integrator`, `kernels` |
//! | A pack's plan, and loops over it | `pack`, `arrangement`, `lookahead`, `passes`, `pool::sharing::family`, `extra`, `warm_start`, `direct` |
//! | The whole solve | `substeps`, which is the place to start reading, and `handoff` |
//!
//! This crate is a part of `skerry2d`: depend on that. Only [`IslandSet`], which it re-exports, is promised to keep
//! working. Everything else here may change in any release.

mod arrangement;
mod coloring;
mod direct;
mod extra;
mod handoff;
mod integrator;
mod islands;
mod kernels;
#[doc(hidden)]
pub mod lanes;
mod lookahead;
mod pack;
mod passes;
mod pool;
mod pooled;
mod records;
mod softness;
mod step;
mod stopwatch;
mod substeps;
mod support;
mod tables;
mod tolerances;
mod warm_start;

#[doc(hidden)]
pub use extra::ExtraContacts;
#[doc(hidden)]
pub use handoff::{Batch, Handoff};
pub use islands::IslandSet;
#[doc(hidden)]
pub use islands::{EditedEdges, IslandUpdater, Renumbering, find_root};
#[doc(hidden)]
pub use pack::{Edge, Graph, Pack, PackResults};
#[doc(hidden)]
pub use pool::float_mode::has_default_float_mode;
#[doc(hidden)]
pub use pool::hands::Hands;
#[doc(hidden)]
pub use pool::rehearsal::Rehearsal;
#[doc(hidden)]
pub use pool::shift::{Helpers, Shift};
#[doc(hidden)]
pub use pool::workers::Workers;
#[doc(hidden)]
pub use pooled::{PooledPack, Seat};
#[doc(hidden)]
pub use records::body::{BodyProps, BodyState, Travel};
#[doc(hidden)]
pub use records::contact::{ContactImpulses, ContactResult, Manifold, Traction};
#[doc(hidden)]
pub use records::fluid::{FluidImpulses, Immersion};
#[doc(hidden)]
pub use records::joint::{AngleRow, Drive, Joint, JointOutline, LineKind, LineRow, PointRow, RowImpulses};
#[doc(hidden)]
pub use step::{StepInputs, Tuning};
#[doc(hidden)]
pub use stopwatch::Stopwatch;
#[doc(hidden)]
pub use substeps::Worker;
pub use support::Support;

/// The index that stands for no body, or no island.
#[doc(hidden)]
pub const NONE: u32 = u32::MAX;
