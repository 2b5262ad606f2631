//! The calls on arrays, as methods of `World` and of `Batch`.

use super::{Array, Worlds};
use crate::batch::Batch;
use crate::convert::Object;
use crate::failure::Outcome;
use crate::world::World;
use pyo3::prelude::*;

/// Gives both classes the calls that read. The arguments after a `;` may be left out.
macro_rules! reads {
    ($($(#[$doc:meta])+ $name:ident($($needed:ident),*; $($optional:ident),*);)+) => {
        #[pymethods]
        impl World {$(
            $(#[$doc])+
            #[pyo3(signature = ($($needed,)* $($optional=None),*))]
            fn $name<'py>(
                this: &Bound<'py, Self>,
                $($needed: &Object<'py>,)*
                $($optional: Option<&Object<'py>>),*
            ) -> Array<'py> {
                Worlds::one(this).$name($($needed,)* $($optional),*)
            }
        )+}

        #[pymethods]
        impl Batch {$(
            $(#[$doc])+
            ///
            /// Arrays have a leading axis for the world. `worlds`, a mask or a list of indices, picks the worlds to read.
            #[pyo3(signature = ($($needed,)* $($optional=None,)* *, worlds=None))]
            fn $name<'py>(
                this: &Bound<'py, Self>,
                $($needed: &Object<'py>,)*
                $($optional: Option<&Object<'py>>,)*
                worlds: Option<&Object<'_>>,
            ) -> Array<'py> {
                Worlds::of(this, worlds)?.$name($($needed,)* $($optional),*)
            }
        )+}
    };
}

reads! {
    /// Each body's x, y and angle, of shape `(n, 3)`. `bodies` are handles or ids, and by default those of `body_ids`.
    poses(; bodies);
    /// Each body's velocity in x and y, and its angular velocity, of shape `(n, 3)`.
    velocities(; bodies);
    /// The sum of the impulses that collisions gave each body in the last step that solved them, of shape `(n, 2)`.
    contact_impulses(; bodies);
    /// Whether each body is asleep, of shape `(n,)`.
    asleep(; bodies);
    /// Each body's mass, of shape `(n,)`.
    masses(; bodies);
    /// Each shape's coefficient of friction, of shape `(n,)`.
    frictions(shapes;);
    /// Whether each body has a collision, of shape `(n,)`. Or else with each of `others`, of shape `(n, m)`.
    ///
    /// As for events, a collision begins within 20 mm of touching. One that is ignored does not count.
    touching(; bodies, others);
    /// Each joint's angle or length, of shape `(n,)`.
    joint_coordinates(joints;);
    /// How fast each joint's angle or length grows, of shape `(n,)`.
    joint_speeds(joints;);
    /// Each joint's mean force in x and y, and its torque, on its second body in the last step, of shape `(n, 3)`.
    joint_forces(joints;);
    /// The nearest hit of each ray, as `RayHits` in the world's frame. Other Python threads run meanwhile.
    ///
    /// `origins` and `translations` broadcast to shape `(n, 2)`. With `frame`, which is a body, they are in its frame.
    cast_rays(origins, translations; filter, frame);
}

/// Gives both classes the calls that change something. The arguments after a `;` may be left out.
macro_rules! writes {
    ($($(#[$doc:meta])+ $name:ident($($needed:ident),+ $(; $optional:ident)?);)+) => {
        #[pymethods]
        impl World {$(
            $(#[$doc])+
            ///
            /// Values broadcast, so one without the axis `n` holds for all.
            #[pyo3(signature = ($($needed,)+ $($optional=None)?))]
            fn $name(
                this: &Bound<'_, Self>,
                $($needed: &Object<'_>,)+
                $($optional: Option<&Object<'_>>)?
            ) -> Outcome<()> {
                Worlds::one(this).$name($($needed,)+ $($optional)?)
            }
        )+}

        #[pymethods]
        impl Batch {$(
            $(#[$doc])+
            ///
            /// Values have a leading axis for the world, or else hold for all. `worlds`, a mask or a list of indices,
            /// picks the worlds to change, and that axis then has one row for each that was picked.
            #[pyo3(signature = ($($needed,)+ $($optional=None,)? *, worlds=None))]
            fn $name(
                this: &Bound<'_, Self>,
                $($needed: &Object<'_>,)+
                $($optional: Option<&Object<'_>>,)?
                worlds: Option<&Object<'_>>,
            ) -> Outcome<()> {
                Worlds::of(this, worlds)?.$name($($needed,)+ $($optional)?)
            }
        )+}
    };
}

writes! {
    /// Teleports bodies. `poses` has each one's x, y and angle, of shape `(n, 3)`.
    set_poses(bodies, poses);
    /// Sets each body's velocity in x and y, and its angular velocity, from an array of shape `(n, 3)`.
    set_velocities(bodies, velocities);
    /// Pushes on each body's centre of mass throughout the next call of `step`. `forces` has shape `(n, 2)`.
    apply_forces(bodies, forces);
    /// Twists each body counter-clockwise throughout the next call of `step`. `torques` has shape `(n,)`.
    apply_torques(bodies, torques);
    /// Changes each body's momentum at once. `impulses` has shape `(n, 2)`, and so have the points in the world `at` which
    /// they act. By default those are the centres of mass.
    apply_impulses(bodies, impulses; at);
    /// Changes each body's angular momentum at once. `impulses` has shape `(n,)`.
    apply_angular_impulses(bodies, impulses);
    /// Sets each joint's motor. `speeds` and `max_forces` have shape `(n,)`.
    set_motors(joints, speeds, max_forces);
    /// Sets each body's `mass`, from an array of shape `(n,)`. Its shapes then give its inertia.
    set_masses(bodies, masses);
    /// Sets each shape's coefficient of friction, from an array of shape `(n,)`.
    set_frictions(shapes, frictions);
    /// Replaces the shapes of one body by a chain through `points`, of shape `(n, 2)` in the body's frame.
    ///
    /// The chain has the material, the filter, the group and the user data of the body's first shape.
    set_terrain(body, points);
}

#[pymethods]
impl World {
    /// The ids of all bodies, as an array of uint64 in the order of `bodies`.
    fn body_ids<'py>(this: &Bound<'py, Self>) -> Array<'py> {
        Worlds::one(this).body_ids()
    }

    /// The points of all collisions, sleeping ones too, as `Contacts`.
    fn contacts<'py>(this: &Bound<'py, Self>) -> Array<'py> {
        Worlds::one(this).contacts()
    }
}

#[pymethods]
impl Batch {
    /// The points of all collisions in all worlds, or in those of a mask or of indices, as one `Contacts`.
    #[pyo3(signature = (*, worlds=None))]
    fn contacts<'py>(this: &Bound<'py, Self>, worlds: Option<&Object<'_>>) -> Array<'py> {
        Worlds::of(this, worlds)?.contacts()
    }

    /// Each world's gravity, of shape `(worlds, 2)`.
    #[pyo3(signature = (*, worlds=None))]
    fn gravities<'py>(this: &Bound<'py, Self>, worlds: Option<&Object<'_>>) -> Array<'py> {
        Worlds::of(this, worlds)?.gravities()
    }

    /// Sets each world's gravity, from an array that broadcasts to shape `(worlds, 2)`.
    #[pyo3(signature = (gravities, *, worlds=None))]
    fn set_gravities(this: &Bound<'_, Self>, gravities: &Object<'_>, worlds: Option<&Object<'_>>) -> Outcome<()> {
        Worlds::of(this, worlds)?.set_gravities(gravities)
    }
}
