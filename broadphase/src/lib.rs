//! Candidate pairs and spatial queries over axis-aligned boxes, for the `skerry2d` engine.
//!
//! As in Box2D, a *proxy* is a box with a number, and only proxies that changed look for pairs. Its *owner* is its
//! body: proxies of one owner never pair. Moving boxes live in horizontal strips, where sweep and prune finds their
//! pairs with vector compares. Resting boxes (static or asleep), and moving ones too large for the strips, live in
//! balanced trees. The pairs reported depend on the boxes alone, never on where they are kept.
//!
//! `broadphase.rs` keeps the proxies, in `strips` and `tree`, and `search` finds the new pairs.
//!
//! This crate is a part of `skerry2d`: depend on that. Only [`Aabb`], which it re-exports, is promised to keep
//! working. Everything else here may change in any release.

#![forbid(unsafe_code)]

mod aabb;
mod box_set;
mod broadphase;
mod compact;
mod gallop;
mod paged;
mod pair_key;
mod proxies;
mod queries;
mod ray;
mod reuse;
mod search;
mod share;
mod size_histogram;
mod strips;
mod tags;
mod tree;
#[doc(hidden)]
pub mod work;

pub use aabb::Aabb;
#[doc(hidden)]
pub use box_set::{BoxSet, OwnedBox};
#[doc(hidden)]
pub use broadphase::{Broadphase, Placement};
#[doc(hidden)]
pub use compact::compact;
#[doc(hidden)]
pub use gallop::gallop;
#[doc(hidden)]
pub use paged::{PAGE, Paged, Stamps, span_of};
#[doc(hidden)]
pub use pair_key::PairKey;
#[doc(hidden)]
pub use ray::BoxCast;
#[doc(hidden)]
pub use search::{PairSearch, TooManyPairs, Wanted};
#[doc(hidden)]
pub use share::{Alone, Share};
#[doc(hidden)]
pub use tags::{Selection, Tags};
#[doc(hidden)]
pub use tree::{Leaf, Tree};
