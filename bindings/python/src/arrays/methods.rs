//! The calls on arrays, as methods of `World` and of `Batch`.

use super::{Array, Worlds};
use crate::batch::Batch;
use crate::convert::Object;
use crate::failure::Outcome;
use crate::world::World;
use pyo3::prelude::*;

/// Gives both classes the calls that read bodies.
macro_rules! reads {
    ($($(#[$doc:meta])+ $name:ident;)+) => {
        #[pymethods]
        impl World {$(
            $(#[$doc])+
            ///
            /// `bodies` are handles or ids. By default they are all, in the order of `body_ids`.
            #[pyo3(signature = (bodies=None))]
            fn $name<'py>(this: &Bound<'py, Self>, bodies: Option<&Object<'_>>) -> Array<'py> {
                Worlds::one(this).$name(bodies)
            }
        )+}

        #[pymethods]
        impl Batch {$(
            $(#[$doc])+
            ///
            /// The array has a leading axis for the world. By default the bodies are all those of the first world.
            #[pyo3(signature = (bodies=None))]
            fn $name<'py>(this: &Bound<'py, Self>, bodies: Option<&Object<'_>>) -> Array<'py> {
                Worlds::of(this, None)?.$name(bodies)
            }
        )+}
    };
}

reads! {
    /// Each body's x, y and angle, of shape `(n, 3)`.
    poses;
    /// Each body's velocity in x and y, and its angular velocity, of shape `(n, 3)`.
    velocities;
    /// The sum of the impulses that collisions gave each body in the last step that solved them, of shape `(n, 2)`.
    contact_impulses;
}

/// Gives both classes the calls that change bodies or joints.
macro_rules! writes {
    ($($(#[$doc:meta])+ $name:ident($($argument:ident),+);)+) => {
        #[pymethods]
        impl World {$(
            $(#[$doc])+
            ///
            /// A value without the axis `n` holds for all.
            fn $name(this: &Bound<'_, Self>, $($argument: &Object<'_>),+) -> Outcome<()> {
                Worlds::one(this).$name($($argument),+)
            }
        )+}

        #[pymethods]
        impl Batch {$(
            $(#[$doc])+
            ///
            /// Values have a leading axis for the world, or else hold for all. `worlds`, a mask or a list of indices,
            /// picks the worlds to change, and that axis then has one row for each that was picked.
            #[pyo3(signature = ($($argument),+, *, worlds=None))]
            fn $name(this: &Bound<'_, Self>, $($argument: &Object<'_>),+, worlds: Option<&Object<'_>>) -> Outcome<()> {
                Worlds::of(this, worlds)?.$name($($argument),+)
            }
        )+}
    };
}

writes! {
    /// Teleports bodies. `poses` has each one's x, y and angle, of shape `(n, 3)`.
    set_poses(bodies, poses);
    /// Sets each body's velocity in x and y, and its angular velocity, from an array of shape `(n, 3)`.
    set_velocities(bodies, velocities);
    /// Pushes on each body's centre of mass throughout the next step. `forces` has shape `(n, 2)`.
    apply_forces(bodies, forces);
    /// Twists each body counter-clockwise throughout the next step. `torques` has shape `(n,)`.
    apply_torques(bodies, torques);
    /// Changes each body's momentum at once. `impulses` has shape `(n, 2)`.
    apply_impulses(bodies, impulses);
    /// Sets each joint's motor. `speeds` and `max_forces` have shape `(n,)`.
    set_motors(joints, speeds, max_forces);
}

#[pymethods]
impl World {
    /// The ids of all bodies, as an array of uint64 in the order of `bodies`.
    fn body_ids<'py>(this: &Bound<'py, Self>) -> Array<'py> {
        Worlds::one(this).body_ids()
    }

    /// Each joint's angle or length, of shape `(n,)`.
    fn joint_coordinates<'py>(this: &Bound<'py, Self>, joints: &Object<'_>) -> Array<'py> {
        Worlds::one(this).joint_coordinates(joints)
    }

    /// The nearest hit of each ray, as `RayHits`. Other Python threads run meanwhile.
    ///
    /// `origins` and `translations` have shape `(n, 2)`. One of them may be a single vector that holds for all.
    #[pyo3(signature = (origins, translations, filter=None))]
    fn cast_rays<'py>(
        this: &Bound<'py, Self>,
        origins: &Object<'py>,
        translations: &Object<'py>,
        filter: Option<&Object<'_>>,
    ) -> Array<'py> {
        Worlds::one(this).cast_rays(origins, translations, filter)
    }
}

#[pymethods]
impl Batch {
    /// Each joint's angle or length, of shape `(worlds, n)`.
    fn joint_coordinates<'py>(this: &Bound<'py, Self>, joints: &Object<'_>) -> Array<'py> {
        Worlds::of(this, None)?.joint_coordinates(joints)
    }

    /// The nearest hit of each ray in each world, as `RayHits`, on all the batch's threads.
    ///
    /// `origins` and `translations` have shape `(worlds, n, 2)`, or `(n, 2)` for the same in every world. One of them
    /// may be a single vector.
    #[pyo3(signature = (origins, translations, filter=None))]
    fn cast_rays<'py>(
        this: &Bound<'py, Self>,
        origins: &Object<'py>,
        translations: &Object<'py>,
        filter: Option<&Object<'_>>,
    ) -> Array<'py> {
        Worlds::of(this, None)?.cast_rays(origins, translations, filter)
    }
}
