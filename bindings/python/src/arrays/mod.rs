//! NumPy arrays in and out, for one world or for a batch.
//!
//! `reads`, `writes`, `variation`, `contacts` and `rays` say once what each call does to one world. `methods` gives them to both classes.
//! Shapes and types are checked in `skerry2d._arrays`, which always hands over a fresh flat array.

mod contacts;
mod creation;
mod methods;
mod rays;
mod reads;
mod variation;
mod writes;

use crate::batch::Batch;
use crate::convert::{Object, Scope};
use crate::failure::{Failure, Outcome};
use crate::handles::Id;
use crate::nesting::nested;
use crate::store::Store;
use crate::world::World;
use numpy::{Element, PyArray1, PyArrayMethods, PyUntypedArray};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// The worlds that a call is about.
pub struct Worlds<'a, 'py> {
    store: &'a Store,
    /// Their places in the store.
    indices: Vec<usize>,
    scope: Scope<'a, 'py>,
}

impl<'a, 'py> Worlds<'a, 'py> {
    fn one(world: &'a Bound<'py, World>) -> Self {
        Self { store: &world.get().store, indices: vec![world.get().index], scope: Scope::of(world) }
    }

    fn of(batch: &'a Bound<'py, Batch>, chosen: Option<&Object<'_>>) -> PyResult<Self> {
        let Batch { store, count, .. } = batch.get();
        Ok(Self { store, indices: selection(chosen, *count)?, scope: Scope::anywhere(batch.py()) })
    }

    fn is_batch(&self) -> bool {
        self.scope.world.is_none()
    }

    /// The leading axes of an array that has `count` items for each world.
    fn axes(&self, count: usize) -> Vec<usize> {
        if self.is_batch() { vec![self.indices.len(), count] } else { vec![count] }
    }

    /// Says which of a batch's worlds failed.
    fn blame(&self, index: usize, failure: impl Into<Failure>) -> Failure {
        if self.is_batch() { failure.into().in_world(index) } else { failure.into() }
    }

    /// Reads an array of ids, or any collection of handles and ids.
    fn ids<T: Id>(&self, value: &Object<'_>, name: &str) -> PyResult<Vec<T>> {
        if !value.is_instance_of::<PyUntypedArray>() {
            return self.scope.argument(value, name);
        }
        let bits: Vec<u64> = elements(helper(value.py(), "ids", (value, name))?)?;
        Ok(bits.into_iter().map(T::of_bits).collect())
    }

    /// Reads `count` items of shape `item` for each world, all in one row.
    fn floats(&self, value: &Object<'_>, name: &str, count: usize, item: &[usize]) -> PyResult<Vec<f64>> {
        elements(helper(value.py(), "floats", (value, name, self.axes(count), item))?)
    }

    /// Makes an array that has `count` items of shape `item` for each world.
    fn array<T: Element>(&self, numbers: Vec<T>, count: usize, item: &[usize]) -> PyResult<Object<'py>> {
        let shape = [&self.axes(count), item].concat();
        Ok(PyArray1::from_vec(self.scope.py, numbers).reshape(shape)?.into_any())
    }
}

/// The indices that a mask or a list picks from `count` worlds. With neither, it is all of them.
pub fn selection(chosen: Option<&Object<'_>>, count: usize) -> PyResult<Vec<usize>> {
    match chosen {
        Some(chosen) => helper(chosen.py(), "selection", (chosen, count))?.extract(),
        None => Ok((0..count).collect()),
    }
}

/// As [`selection`], with a flag for each world.
pub fn mask(chosen: Option<&Object<'_>>, count: usize) -> PyResult<Vec<bool>> {
    let mut is_chosen = vec![false; count];
    selection(chosen, count)?.into_iter().for_each(|index| is_chosen[index] = true);
    Ok(is_chosen)
}

/// The shape of a row of `N` numbers. A single number has none.
fn item<const N: usize>() -> &'static [usize] {
    if N == 1 { &[] } else { const { &[N] } }
}

/// The length to which these named lists of vectors broadcast.
fn length<'py>(py: Python<'py>, named: &[(&str, &Object<'py>)]) -> PyResult<usize> {
    helper(py, "length", (named.to_vec(),))?.extract()
}

/// Calls a function of `skerry2d._arrays`.
fn helper<'py>(py: Python<'py>, name: &str, arguments: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    static HELPERS: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let helpers = HELPERS.get_or_try_init(py, || py.import("skerry2d._arrays").map(Bound::unbind))?;
    nested(|| helpers.bind(py).call_method1(name, arguments))
}

fn elements<T: Element>(array: Object<'_>) -> PyResult<Vec<T>> {
    Ok(array.cast_into::<PyArray1<T>>()?.to_vec()?)
}

type Array<'py> = Outcome<Object<'py>>;
