//! Between Python's objects and the engine's values.

mod joint;
mod mass;
mod names;
mod plain;
pub mod results;
mod shape;

pub use shape::ungrouped_shape;

use crate::failure::{InvalidValueError, Outcome, SkerryError};
use crate::nesting::nested;
use crate::world::World;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};

pub type Object<'py> = Bound<'py, PyAny>;

/// What `__reduce__` gives to pickle: a callable, and a tuple of its arguments.
pub type Reduced<'py, Arguments> = Outcome<(Object<'py>, Arguments)>;

/// The world that a conversion is for. With none, any world's handle is taken for its id, and an id goes out as a number.
#[derive(Clone, Copy)]
pub struct Scope<'a, 'py> {
    pub py: Python<'py>,
    pub world: Option<&'a Py<World>>,
}

/// A value of the engine's that can be read from an object.
pub trait Import: Sized {
    fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self>;
}

/// A value of the engine's that can be made into an object.
pub trait Export {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>>;
}

/// The name of one of the package's classes, and a tuple of the arguments to call it with.
pub struct Record<Fields>(pub &'static str, pub Fields);

impl<'a, 'py> Scope<'a, 'py> {
    pub fn of(world: &'a Bound<'py, World>) -> Self {
        Self { py: world.py(), world: Some(world.as_unbound()) }
    }

    pub fn anywhere(py: Python<'py>) -> Self {
        Self { py, world: None }
    }

    /// Reads an argument, and puts its name in front of any complaint about it.
    pub fn argument<T: Import>(self, value: &Object<'_>, name: &str) -> PyResult<T> {
        nested(|| T::import(value, self)).map_err(|error| {
            let message = format!("{name}: {}", error.value(self.py));
            if error.is_instance_of::<PyTypeError>(self.py) {
                PyTypeError::new_err(message)
            } else if error.is_instance_of::<PyOverflowError>(self.py)
                || error.is_instance_of::<InvalidValueError>(self.py)
            {
                InvalidValueError::new_err(message)
            } else {
                error
            }
        })
    }

    /// As [`argument`](Self::argument), for one that may be left out.
    pub fn optional<T: Import>(self, value: Option<&Object<'_>>, name: &str) -> PyResult<Option<T>> {
        value.map(|value| self.argument(value, name)).transpose()
    }

    /// Reads an attribute of a description.
    pub fn field<T: Import>(self, object: &Object<'_>, name: &str) -> PyResult<T> {
        self.argument(&object.getattr(name)?, name)
    }

    pub fn give(self, value: impl Export) -> Outcome<Object<'py>> {
        Ok(value.export(self)?)
    }
}

impl<Fields: Export> Export for Record<Fields> {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        class(scope.py, self.0)?.call1(self.1.export(scope)?.cast_into::<PyTuple>()?)
    }
}

/// One of the package's public names.
pub fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    static PACKAGE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    PACKAGE.get_or_try_init(py, || py.import("skerry2d").map(Bound::unbind))?.bind(py).getattr(name)
}

/// Whether `value` is of one of the package's classes.
pub fn is_a(value: &Object<'_>, name: &str) -> PyResult<bool> {
    value.is_instance(&class(value.py(), name)?)
}

/// Refuses a value that is not of one of the package's classes.
pub fn require(value: &Object<'_>, name: &str) -> PyResult<()> {
    if is_a(value, name)? { Ok(()) } else { Err(wrong_type(&format!("a {name}"), value)) }
}

pub fn wrong_type(wanted: &str, value: &Object<'_>) -> PyErr {
    match value.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("expected {wanted}, but got {name}")),
        Err(error) => error,
    }
}

/// For a variant that the engine has gained, and this package has not.
fn no_class(variant: impl std::fmt::Debug) -> PyErr {
    SkerryError::new_err(format!("{variant:?} has no counterpart in Python"))
}

/// Keywords with their values.
pub type Given<'py> = Vec<(String, Object<'py>)>;

/// The keyword arguments of a call.
pub fn keywords<'py>(given: Option<&Bound<'py, PyDict>>) -> PyResult<Given<'py>> {
    given.into_iter().flatten().map(|(name, value)| Ok((name.extract()?, value))).collect()
}

/// A description whose options a table of fields declares.
pub trait Keywords: Sized {
    const NAMES: &[&str];
    /// The pairs of options that say the same thing.
    const EXCLUSIVE: &[[&str; 2]];

    /// An optional value of `None` leaves the description as it is.
    fn with_keyword(self, name: &str, value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self>;

    fn with_keywords(self, given: &[(impl AsRef<str>, Object<'_>)], scope: Scope<'_, '_>) -> PyResult<Self> {
        let has = |wanted: &&str| given.iter().any(|(name, value)| name.as_ref() == *wanted && !value.is_none());
        if let Some([first, second]) = Self::EXCLUSIVE.iter().find(|pair| pair.iter().all(has)) {
            return Err(PyTypeError::new_err(format!("give either {first} or {second}, and not both")));
        }
        given.iter().try_fold(self, |it, (name, value)| it.with_keyword(name.as_ref(), value, scope))
    }

    /// Takes the attributes of a dataclass, but for those that are `skipped`.
    fn with_attributes(self, object: &Object<'_>, skipped: &[&str], scope: Scope<'_, '_>) -> PyResult<Self> {
        let names = Self::NAMES.iter().filter(|name| !skipped.contains(name));
        let given: Vec<_> = names.map(|&name| Ok((name, object.getattr(name)?))).collect::<PyResult<_>>()?;
        self.with_keywords(&given, scope)
    }

    /// Takes its own keywords out of those of a call.
    fn take_keywords<'py>(given: &mut Given<'py>) -> Given<'py> {
        given.extract_if(.., |(name, _)| Self::NAMES.contains(&name.as_str())).collect()
    }
}

pub fn unexpected_keyword(name: &str) -> PyErr {
    PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))
}

/// Calls a builder's method, if there is a value to call it with.
pub fn with<Builder, T>(builder: Builder, value: Option<T>, set: impl FnOnce(Builder, T) -> Builder) -> Builder {
    match value {
        Some(value) => set(builder, value),
        None => builder,
    }
}
