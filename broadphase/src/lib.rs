//! Candidate pairs and spatial queries over axis-aligned boxes, for the `skerry2d` engine.
//!
//! Moving boxes live in horizontal strips, sorted by x and swept with vector compares. Resting boxes, and
//! moving ones too large for the strips, live in balanced trees. The pairs reported depend on the boxes
//! alone, never on where they are kept.
//!
//! This crate is a part of `skerry2d`: depend on that. Only [`Aabb`], which it re-exports, is promised to keep
//! working. Everything else here may change in any release.

#![forbid(unsafe_code)]

mod aabb;
mod broadphase;
mod compact;
mod ray;
mod reuse;
mod search;
mod strips;
mod tree;

pub use aabb::Aabb;
#[doc(hidden)]
pub use broadphase::{Broadphase, Placement};
#[doc(hidden)]
pub use compact::compact;
#[doc(hidden)]
pub use ray::BoxCast;
#[doc(hidden)]
pub use search::{PairKey, PairSearch, TooManyPairs};
#[doc(hidden)]
pub use tree::Tree;
