//! The properties and methods of `Group` and `Compound`.

use super::{Compound, Group, properties};
use crate::convert::{Export, Object};
use crate::failure::Outcome;
use pyo3::prelude::*;
use skerry2d::{CompoundId, DVec2, GroupId, InteractionGroup};

/// Gives handles the `get` and `set` of `properties`, for a record that the engine reads and replaces whole.
macro_rules! nodes {
    ($($class:ident: $record:ty, $find:ident, $replace:ident;)+) => {$(
        impl $class {
            fn record(&self) -> Outcome<$record> {
                self.world.get().read(|world| Ok(world.$find(self.id)?))
            }

            fn get<'py, T: Export>(this: &Bound<'py, Self>, read: impl FnOnce($record) -> T) -> Outcome<Object<'py>> {
                Self::scope_of(this).give(read(this.get().record()?))
            }

            fn set(&self, change: impl FnOnce(&mut $record)) -> Outcome<()> {
                let mut record = self.record()?;
                change(&mut record);
                self.world.get().write(|world| Ok(world.$replace(self.id, record)?))
            }
        }
    )+};
}

nodes! {
    Group: InteractionGroup, group, set_group;
    Compound: skerry2d::Compound, compound, set_compound;
}

properties! { Group, group, value;
    /// The group above this one.
    parent: group.parent, set_parent(Option<GroupId>): group.parent = value;
    /// Whether shapes whose groups meet here ignore each other. A group is its own ancestor.
    ignore: group.ignore, set_ignore(bool): group.ignore = value;
}

#[pymethods]
impl Group {
    /// Removes the group. Whatever was in it, or directly under it, passes to its parent.
    fn remove(&self) -> Outcome<()> {
        self.world.get().write(|world| Ok(world.remove_group(self.id)?))
    }
}

impl Group {
    pub(super) fn details(&self) -> Outcome<String> {
        Ok(if self.record()?.ignore { "members ignore each other" } else { "members interact" }.into())
    }
}

properties! { Compound, compound, value;
    /// The compound that owns this one.
    parent: compound.parent, set_parent(Option<CompoundId>): compound.parent = value;
    /// The interaction group of the members that have none of their own.
    group: compound.group, set_group(Option<GroupId>): compound.group = value;
}

#[pymethods]
impl Compound {
    /// The bodies of the compound and of the compounds inside it, in the order of their ids.
    #[getter]
    fn bodies<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        self.scope(py).give(self.world.get().read(|world| Ok(world.compound_bodies(self.id)?))?)
    }

    /// Teleports the compound as one: turns it by `angle` radians about `pivot`, then moves it by `translation`.
    ///
    /// The pivot is the world's origin unless given.
    #[pyo3(signature = (translation, angle=0.0, pivot=None))]
    fn r#move(&self, translation: &Object<'_>, angle: f64, pivot: Option<&Object<'_>>) -> Outcome<()> {
        let scope = self.scope(translation.py());
        let translation: DVec2 = scope.argument(translation, "translation")?;
        let pivot: DVec2 = scope.optional(pivot, "pivot")?.unwrap_or_default();
        self.world.get().write(|world| Ok(world.move_compound(self.id, translation, angle, pivot)?))
    }

    /// Removes the compound with all its bodies, joints and compounds.
    fn remove(&self) -> Outcome<()> {
        self.world.get().write(|world| Ok(world.remove_compound(self.id)?))
    }
}

impl Compound {
    pub(super) fn details(&self) -> Outcome<String> {
        self.world.get().read(|world| Ok(format!("{} bodies", world.compound_bodies(self.id)?.len())))
    }
}
