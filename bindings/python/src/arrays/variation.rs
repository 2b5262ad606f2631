//! What makes a batch's worlds differ: masses, frictions, gravity and terrain.

use super::writes::{narrow, require_not_negative};
use super::{Array, Worlds, elements, helper, length};
use crate::convert::Object;
use crate::failure::Outcome;
use numpy::{PyArray1, PyArrayMethods};
use skerry2d::{Body, BodyId, Result, Shape, ShapeId, Vec2, World};

/// The engine takes any mass in this range, in kilograms.
const PLAIN_MASSES: std::ops::Range<f64> = 1e-9..1e9;

impl<'py> Worlds<'_, 'py> {
    pub(super) fn set_masses(&self, bodies: &Object<'_>, masses: &Object<'_>) -> Outcome<()> {
        let bodies: Vec<BodyId> = self.ids(bodies, "bodies")?;
        let masses = self.floats(masses, "masses", bodies.len(), &[])?;
        let is_plain = |world: &World, body, mass: &f64| world.body(body).map(|_| PLAIN_MASSES.contains(mass));
        self.scatter(&bodies, &masses, is_plain, |world, ids, masses| {
            ids.iter().zip(masses).try_for_each(|(&id, &mass)| world.body_mut(id)?.set_mass(Some(mass as f32)))
        })
    }

    pub(super) fn set_frictions(&self, shapes: &Object<'_>, frictions: &Object<'_>) -> Outcome<()> {
        let shapes: Vec<ShapeId> = self.ids(shapes, "shapes")?;
        let frictions = self.floats(frictions, "frictions", shapes.len(), &[])?;
        require_not_negative(&frictions, "frictions")?;
        let exists = |world: &World, shape, _: &_| world.shape(shape).map(|_| true);
        self.scatter(&shapes, &frictions, exists, |world, ids, frictions| {
            ids.iter()
                .zip(frictions)
                .try_for_each(|(&id, &friction)| world.shape_mut(id)?.set_friction(friction as f32))
        })
    }

    pub(super) fn gravities(&self) -> Array<'py> {
        let contents = self.store.read()?;
        let gravity = |&index: &usize| contents.kept.worlds()[index].gravity().as_dvec2().to_array();
        let numbers: Vec<f64> = self.indices.iter().flat_map(gravity).collect();
        drop(contents);
        Ok(PyArray1::from_vec(self.scope.py, numbers).reshape([self.indices.len(), 2])?.into_any())
    }

    pub(super) fn set_gravities(&self, gravities: &Object<'_>) -> Outcome<()> {
        let arguments = (gravities, "gravities", [self.indices.len()], [2]);
        let numbers: Vec<f64> = elements(helper(self.scope.py, "floats", arguments)?)?;
        // The array's numbers are all in the engine's range.
        self.scatter(&[()], &vectors(&numbers), |_, (), _| Ok(true), |world, _, own| world.set_gravity(own[0]))
    }

    pub(super) fn set_terrain(&self, body: &Object<'_>, points: &Object<'_>) -> Outcome<()> {
        let body: BodyId = self.scope.argument(body, "body")?;
        let count = length(self.scope.py, &[("points", points)])?;
        let points = vectors(&self.floats(points, "points", count, &[2])?);
        let chain = |place: usize| Shape::chain(points[place * count..][..count].iter().copied());
        let chains = Vec::from_iter((0..self.indices.len()).map(chain));
        // A description is checked by measuring it.
        let is_fit = |world: &World, body, chain: &Shape| {
            world.body(body)?;
            skerry2d::geometry::body_aabb(&Body::fixed().shape(chain.clone())).map(|_| true)
        };
        self.scatter(&[body], &chains, is_fit, |world, _, own| replace_shapes(world, body, own[0].clone()))
    }
}

fn replace_shapes(world: &mut World, body: BodyId, mut chain: Shape) -> Result<()> {
    let old: Vec<ShapeId> = world.body(body)?.shapes().map(|shape| shape.id()).collect();
    if let Some(&first) = old.first() {
        let first = world.shape(first)?;
        chain = chain.material(first.material()).filter(first.filter()).user_data(first.user_data());
        chain = first.group().into_iter().fold(chain, Shape::group);
    }
    old.into_iter().try_for_each(|shape| world.remove_shape(shape))?;
    world.add_shape(body, chain).map(drop)
}

fn vectors(numbers: &[f64]) -> Vec<Vec2> {
    numbers.as_chunks().0.iter().map(|&[x, y]| narrow(x, y)).collect()
}
