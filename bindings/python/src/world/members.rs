//! Adding and finding bodies, shapes, joints, groups and compounds.

use super::World;
use crate::convert::{Keywords, Object, Scope, keywords, results};
use crate::failure::Outcome;
use crate::handles::properties;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use skerry2d::{Body, BodyId, Compound, InteractionGroup, Shape};

properties! { World, world, value;
    /// All bodies, in the order of their ids.
    bodies: world.bodies().map(|body| body.id()).collect::<Vec<_>>();
    /// The number of bodies.
    body_count: world.body_count();
    /// The bodies that the last step moved. A copy or a restored world lists none until it has stepped, but see `rollback`.
    moved_bodies: world.moved_bodies().map(|body| body.id()).collect::<Vec<_>>();
    /// All shapes, in the order of their ids.
    shapes: world.shapes().map(|shape| shape.id()).collect::<Vec<_>>();
    /// All joints, in the order of their ids.
    joints: world.joints().map(|joint| joint.id()).collect::<Vec<_>>();
    /// The number of joints.
    joint_count: world.joint_count();
    /// All interaction groups, in the order of their ids.
    groups: world.groups().map(|(id, _)| id).collect::<Vec<_>>();
    /// All compounds, in the order of their ids.
    compounds: world.compounds().map(|(id, _)| id).collect::<Vec<_>>();
    /// All pairs of shapes that interact, sleeping ones too.
    arbiters: world.arbiters().map(results::arbiter).collect::<Vec<_>>();
}

#[pymethods]
impl World {
    /// Adds a joint, such as `RevoluteJoint(a, b, at=(0, 1))`, and gives its handle.
    fn add_joint<'py>(this: &Bound<'py, Self>, joint: &Object<'_>) -> Outcome<Object<'py>> {
        let scope = Scope::of(this);
        let joint = scope.argument(joint, "joint")?;
        scope.give(this.get().write(|world| Ok(world.add_joint(joint)?))?)
    }

    /// Adds an interaction group. With `ignore`, the shapes whose groups meet in this one ignore each other.
    #[pyo3(signature = (*, ignore=false, parent=None))]
    fn add_group<'py>(this: &Bound<'py, Self>, ignore: bool, parent: Option<&Object<'_>>) -> Outcome<Object<'py>> {
        let scope = Scope::of(this);
        let mut group = InteractionGroup::default().ignore(ignore);
        group.parent = scope.optional(parent, "parent")?;
        scope.give(this.get().write(|world| Ok(world.add_group(group)?))?)
    }

    /// Adds an empty compound. Bodies and joints join it through their own `compound` keyword.
    #[pyo3(signature = (*, parent=None, group=None))]
    fn add_compound<'py>(
        this: &Bound<'py, Self>,
        parent: Option<&Object<'_>>,
        group: Option<&Object<'_>>,
    ) -> Outcome<Object<'py>> {
        let scope = Scope::of(this);
        let mut compound = Compound::default();
        compound.parent = scope.optional(parent, "parent")?;
        compound.group = scope.optional(group, "group")?;
        scope.give(this.get().write(|world| Ok(world.add_compound(compound)?))?)
    }

    /// The body with this id, or with this name in the world's scene. An unknown name is a `KeyError`.
    fn body<'py>(this: &Bound<'py, Self>, key: &Object<'_>) -> Outcome<Object<'py>> {
        let id = match key.cast::<PyString>() {
            Ok(name) => this.get().named(name.to_str()?)?,
            Err(_) => Scope::of(this).argument(key, "key")?,
        };
        Self::ask(this, |world| world.body(id).map(|_| id))
    }

    /// The shape with this id.
    fn shape<'py>(this: &Bound<'py, Self>, id: &Object<'_>) -> Outcome<Object<'py>> {
        let id = Scope::of(this).argument(id, "id")?;
        Self::ask(this, |world| world.shape(id).map(|_| id))
    }

    /// The joint with this id.
    fn joint<'py>(this: &Bound<'py, Self>, id: &Object<'_>) -> Outcome<Object<'py>> {
        let id = Scope::of(this).argument(id, "id")?;
        Self::ask(this, |world| world.joint(id).map(|_| id))
    }

    /// The interactions between two bodies.
    fn arbiters_between<'py>(this: &Bound<'py, Self>, a: &Object<'_>, b: &Object<'_>) -> Outcome<Object<'py>> {
        let a = Scope::of(this).argument(a, "a")?;
        let b = Scope::of(this).argument(b, "b")?;
        Self::ask(this, |world| Ok(world.arbiters_between(a, b)?.map(results::arbiter).collect::<Vec<_>>()))
    }
}

impl World {
    pub fn add_described_body<'py>(
        this: &Bound<'py, Self>,
        shapes: &Bound<'py, PyTuple>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Outcome<Object<'py>> {
        let scope = Scope::of(this);
        let shapes: Vec<Shape> = scope.argument(shapes, "shapes")?;
        let body = Body::dynamic().with_keywords(&keywords(options)?, scope)?.shapes(shapes);
        scope.give(this.get().write(|world| Ok(world.add_body(body)?))?)
    }

    fn named(&self, name: &str) -> Outcome<BodyId> {
        let origin = self.origin()?;
        let script = origin.scene().map(|scene| scene.script()).transpose()?;
        let unknown = || PyKeyError::new_err(format!("no body is named {name:?}"));
        Ok(script.and_then(|script| script.body(name)).ok_or_else(unknown)?)
    }
}
