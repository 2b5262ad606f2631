//! The points of all collisions, as columns.

use super::{Array, Worlds};
use crate::convert::{Object, class};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use skerry2d::{BodyId, ShapeId, World};

/// As the named tuple `Contacts`.
#[derive(Default)]
struct Columns {
    world: Vec<i64>,
    bodies: Vec<[u64; 2]>,
    shapes: Vec<[u64; 2]>,
    point: Vec<[f64; 2]>,
    normal: Vec<[f64; 2]>,
    penetration: Vec<f64>,
    normal_impulse: Vec<f64>,
    tangent_impulse: Vec<f64>,
}

impl Columns {
    fn add(&mut self, index: usize, world: &World) {
        for arbiter in world.arbiters().filter(|arbiter| !arbiter.is_ignored()) {
            let Some(normal) = arbiter.normal() else { continue };
            for contact in arbiter.contacts() {
                self.world.push(index as i64);
                self.bodies.push(arbiter.bodies().map(BodyId::to_bits));
                self.shapes.push(arbiter.shapes().map(ShapeId::to_bits));
                self.point.push(contact.point.into());
                self.normal.push(normal.as_dvec2().into());
                self.penetration.push(contact.penetration.into());
                self.normal_impulse.push(contact.normal_impulse.into());
                self.tangent_impulse.push(contact.tangent_impulse.into());
            }
        }
    }
}

impl<'py> Worlds<'_, 'py> {
    pub(super) fn contacts(&self) -> Array<'py> {
        let py = self.scope.py;
        let mut columns = Columns::default();
        let contents = self.store.read()?;
        for &index in &self.indices {
            columns.add(if self.is_batch() { index } else { 0 }, &contents.kept.worlds()[index]);
        }
        drop(contents);
        let arrays = (
            pairs(py, columns.bodies)?,
            pairs(py, columns.shapes)?,
            pairs(py, columns.point)?,
            pairs(py, columns.normal)?,
            PyArray1::from_vec(py, columns.penetration),
            PyArray1::from_vec(py, columns.normal_impulse),
            PyArray1::from_vec(py, columns.tangent_impulse),
            PyArray1::from_vec(py, columns.world),
        );
        Ok(class(py, "Contacts")?.call1(arrays)?)
    }
}

fn pairs<T: Element>(py: Python<'_>, rows: Vec<[T; 2]>) -> PyResult<Object<'_>> {
    let count = rows.len();
    Ok(PyArray1::from_vec(py, rows.into_flattened()).reshape([count, 2])?.into_any())
}
