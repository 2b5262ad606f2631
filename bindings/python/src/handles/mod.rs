//! Handles: a world and an id. Every use looks the id up, so one that outlives its subject raises `StaleError`.

mod body;
mod character;
mod joint;
mod shape;
mod trees;

pub use character::Movement;

use crate::convert::{Export, Import, Object, Scope, wrong_type};
use crate::failure::{Outcome, StaleError};
use crate::world::World;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use skerry2d::{BodyId, CompoundId, GroupId, JointId, ShapeId};

/// Declares a handle's class. `$find` is the method of the engine's world that looks its id up.
macro_rules! handles {
    ($($(#[$doc:meta])+ $class:ident($id:ident) $find:ident;)+) => {$(
        $(#[$doc])+
        #[pyclass(frozen, module = "skerry2d")]
        pub struct $class {
            world: Py<World>,
            id: $id,
        }

        #[pymethods]
        impl $class {
            /// The world that it is in, or was in.
            #[getter]
            fn world(&self, py: Python<'_>) -> Py<World> {
                self.world.clone_ref(py)
            }

            /// The number that names it in arrays, and in its world's copies and snapshots.
            #[getter]
            fn id(&self) -> u64 {
                self.id.to_bits()
            }

            /// Whether it is still in its world.
            #[getter]
            fn exists(&self) -> Outcome<bool> {
                self.world.get().read(|world| Ok(world.$find(self.id).is_ok()))
            }

            fn __eq__(&self, other: &Self) -> bool {
                self.id == other.id && self.world.get().is(other.world.get())
            }

            fn __hash__(&self) -> u64 {
                self.id.to_bits()
            }

            fn __repr__(&self) -> String {
                let details = match self.exists() {
                    Ok(true) => self.details().unwrap_or_else(|_| "busy".into()),
                    Ok(false) => "removed".into(),
                    Err(_) => "busy".into(),
                };
                format!("<{}: {details}>", self.id)
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (Py<World>, u64))> {
                Ok((py.get_type::<Self>().getattr("_revive")?, (self.world(py), self.id())))
            }

            #[staticmethod]
            fn _revive(world: Py<World>, id: u64) -> Self {
                Self { world, id: $id::from_bits(id) }
            }
        }

        impl $class {
            fn scope<'a, 'py>(&'a self, py: Python<'py>) -> Scope<'a, 'py> {
                Scope { py, world: Some(&self.world) }
            }

            pub fn scope_of<'a, 'py>(this: &'a Bound<'py, Self>) -> Scope<'a, 'py> {
                this.get().scope(this.py())
            }
        }
    )+};
}

/// Converts each id to its class of handle, and from such a handle or a number.
macro_rules! ids {
    ($($class:ident($id:ident)),+) => {$(
        impl Import for $id {
            fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
                let Ok(handle) = value.cast::<$class>() else {
                    let wanted = concat!("a ", stringify!($class), " or its id");
                    return value.extract().map(Self::from_bits).map_err(|_| wrong_type(wanted, value));
                };
                let $class { world, id } = handle.get();
                if scope.world.is_some_and(|own| !own.get().is(world.get())) {
                    let advice = "to name its twin in a copy, give its .id";
                    return Err(StaleError::new_err(format!("{id} belongs to another world: {advice}")));
                }
                Ok(*id)
            }
        }

        impl Export for $id {
            fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
                match scope.world {
                    Some(world) => $class { world: world.clone_ref(scope.py), id: self }.into_bound_py_any(scope.py),
                    None => self.to_bits().export(scope),
                }
            }
        }

        impl Id for $id {
            fn of_bits(bits: u64) -> Self {
                Self::from_bits(bits)
            }
        }
    )+};
}

/// An id that arrays can hold.
pub trait Id: Import {
    fn of_bits(bits: u64) -> Self;
}

handles! {
    /// A body in a world, from `World.add_body`. A change wakes it, and whatever else that concerns.
    ///
    /// Two handles of one body are equal, so they serve as keys for data of your own.
    Body(BodyId) body;
    /// A shape on a body, from `Body.shapes` or `Body.add_shape`. A change takes effect at the next step.
    Shape(ShapeId) shape;
    /// A joint in a world, from `World.add_joint`. `JointDef` explains its options. A change wakes its bodies.
    Joint(JointId) joint;
    /// A node in a tree of interaction groups, from `World.add_group`.
    ///
    /// Two shapes ignore each other when the deepest common ancestor of their groups says so.
    Group(GroupId) group;
    /// A node in a tree that owns bodies, joints and other compounds, to move, remove or group them as one.
    Compound(CompoundId) compound;
    /// A body that walks, from `World.add_character`. Its state is part of the world's, and its id its body's.
    Character(BodyId) character;
}

ids!(Body(BodyId), Shape(ShapeId), Joint(JointId), Group(GroupId), Compound(CompoundId));

/// Declares properties of a class that has `get` and `set`, each as `name: read` or `name: read, set_name(Type): write`.
///
/// In both expressions `$it` is what those methods lend. In the second, `$value` is the new value.
macro_rules! properties {
    ($class:ident, $it:ident, $value:ident;
        $($(#[$doc:meta])+ $name:ident: $read:expr $(, $setter:ident($kind:ty): $write:expr)?;)+
    ) => {
        #[pymethods]
        impl $class {$(
            $(#[$doc])+
            #[getter]
            fn $name<'py>(this: &Bound<'py, Self>) -> Outcome<Object<'py>> {
                Self::get(this, |$it| $read)
            }

            $(
                #[setter]
                fn $setter(this: &Bound<'_, Self>, value: &Object<'_>) -> Outcome<()> {
                    let name = stringify!($name).trim_start_matches("r#");
                    let $value: $kind = Self::scope_of(this).argument(value, name)?;
                    this.get().set(|$it| $write)
                }
            )?
        )+}
    };
}
pub(crate) use properties;

/// Gives handles the `get` and `set` of [`properties`], through the engine's views to read and to change.
macro_rules! views {
    ($($class:ident: $find:ident $view:ident, $find_mut:ident $view_mut:ident;)+) => {$(
        impl $class {
            pub fn read<T>(&self, read: impl FnOnce(skerry2d::$view<'_>) -> T) -> Outcome<T> {
                self.world.get().read(|world| Ok(read(world.$find(self.id)?)))
            }

            pub fn get<'py, T: Export>(
                this: &Bound<'py, Self>,
                read: impl FnOnce(skerry2d::$view<'_>) -> T,
            ) -> Outcome<Object<'py>> {
                Self::scope_of(this).give(this.get().read(read)?)
            }

            pub fn set<T: crate::failure::Edited>(&self, change: impl FnOnce(&mut skerry2d::$view_mut<'_>) -> T) -> Outcome<()> {
                self.world.get().write(|world| change(&mut world.$find_mut(self.id)?).outcome())
            }
        }
    )+};
}

views! {
    Body: body BodyRef, body_mut BodyMut;
    Shape: shape ShapeRef, shape_mut ShapeMut;
    Joint: joint JointRef, joint_mut JointMut;
}

/// Gives handles a `user_data` that can still be read while an event may name what was removed.
macro_rules! lasting_user_data {
    ($($class:ident: $find:ident),+) => {$(
        #[pymethods]
        impl $class {
            /// A number of your own, from 0 to 2**64 - 1. After a removal it can be read until the `End` has gone by.
            #[getter]
            fn user_data(&self) -> Outcome<u64> {
                self.world.get().read(|world| Ok(world.$find(self.id)?))
            }

            #[setter]
            fn set_user_data(&self, value: &Object<'_>) -> Outcome<()> {
                let data = self.scope(value.py()).argument(value, "user_data")?;
                self.set(|it| it.set_user_data(data))
            }
        }
    )+};
}

lasting_user_data!(Body: body_user_data, Shape: shape_user_data);
