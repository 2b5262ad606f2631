//! The native module of the Python package `skerry2d`. It converts and forwards, and holds no physics.
//!
//! What has identity is a class here: worlds, batches, and the handles of bodies, shapes and joints. Plain values, such
//! as descriptions and events, are dataclasses in `python/skerry2d`, which `convert` reads and makes.
//!
//! The doc comments of classes and methods are their docstrings. `_native.pyi` gives their types. The options of
//! descriptions are in `fields`, `_fields.py` and `_properties.pyi`, which are generated.

mod angles;
mod arrays;
mod batch;
mod clock;
mod convert;
mod failure;
mod fields;
mod handles;
mod nesting;
mod placed_shape;
mod polygons;
mod scene;
mod snapshot;
mod stepping;
mod store;
mod tasks;
mod terrain;
mod world;

use pyo3::prelude::*;

/// The native part of `skerry2d`. Import from the package instead.
#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        angles::{angle_of, direction_of},
        batch::Batch,
        clock::FixedStep,
        handles::{Body, Character, Compound, Group, Joint, Movement, Shape},
        placed_shape::PlacedShape,
        polygons::{convex_hull, cut_polygon},
        scene::Scene,
        snapshot::Snapshot,
        tasks::Task,
        terrain::{
            area, difference, fracture, intersection, islands, outlines_of, outlines_of_field, outlines_of_tiles, union,
        },
        world::World,
    };

    #[pymodule_export]
    const SIMULATION_VERSION: u32 = skerry2d::SIMULATION_VERSION;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
