//! Numbers, vectors and containers.

use super::{Export, Import, Object, Record, Scope, wrong_type};
use crate::failure::InvalidValueError;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString, PyTuple, PyType};
use skerry2d::{Aabb, DVec2, Vec2};

macro_rules! as_they_are {
    ($($plain:ty),+) => {$(
        impl Import for $plain {
            fn import(value: &Object<'_>, _: Scope<'_, '_>) -> PyResult<Self> {
                value.extract()
            }
        }

        impl Export for $plain {
            fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
                self.into_bound_py_any(scope.py)
            }
        }
    )+};
}
as_they_are!(bool, u8, u32, u64, usize, f32, f64, String);

impl Import for DVec2 {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        <[f64; 2]>::import(value, scope).map(Self::from)
    }
}

impl Import for Vec2 {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        DVec2::import(value, scope).map(|vector| vector.as_vec2())
    }
}

impl Export for DVec2 {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        // Vectors are read so often that it pays to skip the named tuple's own constructor, which is in Python.
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let class = CLASS.import(scope.py, "skerry2d.vectors", "Vec2")?;
        scope.py.get_type::<PyTuple>().call_method1(pyo3::intern!(scope.py, "__new__"), (class, (self.x, self.y)))
    }
}

impl Export for Vec2 {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        self.as_dvec2().export(scope)
    }
}

impl Export for Aabb {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        Record("Aabb", (self.min, self.max)).export(scope)
    }
}

impl<T: Import> Import for Option<T> {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        if value.is_none() { Ok(None) } else { T::import(value, scope).map(Some) }
    }
}

impl<T: Export> Export for Option<T> {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        self.map_or_else(|| Ok(scope.py.None().into_bound(scope.py)), |value| value.export(scope))
    }
}

impl<T: Import> Import for [T; 2] {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        match value.len() {
            Ok(2) => Ok([T::import(&value.get_item(0)?, scope)?, T::import(&value.get_item(1)?, scope)?]),
            Ok(length) => Err(InvalidValueError::new_err(format!("expected 2 items, but got {length}"))),
            Err(_) => Err(wrong_type("a pair", value)),
        }
    }
}

impl<T: Export> Export for [T; 2] {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        <(T, T)>::from(self).export(scope)
    }
}

impl<T: Import> Import for Vec<T> {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
        if value.is_instance_of::<PyString>() {
            return Err(wrong_type("a sequence", value));
        }
        // Python makes the copy, since it raises `MemoryError` for an absurd length where Rust would abort.
        let items = scope.py.get_type::<PyTuple>().call1((value,))?.cast_into::<PyTuple>()?;
        items.iter().map(|item| T::import(&item, scope)).collect()
    }
}

impl<T: Export> Export for Vec<T> {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        let list = PyList::empty(scope.py);
        self.into_iter().try_for_each(|item| list.append(item.export(scope)?))?;
        Ok(list.into_any())
    }
}

/// Exports tuples of every length up to that of the list.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Export, $($rest: Export),*> Export for ($first, $($rest,)*) {
            #[allow(non_snake_case, reason = "each item is named after its type")]
            fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
                let ($first, $($rest,)*) = self;
                Ok(PyTuple::new(scope.py, [$first.export(scope)?, $($rest.export(scope)?),*])?.into_any())
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K);
