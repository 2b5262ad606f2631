//! The engine's errors, as Python's exceptions.

use pyo3::exceptions::PyOSError;
use pyo3::import_exception;
use pyo3::prelude::*;
use skerry2d::Error;
use skerry2d::scene::{self, SceneErrorKind};

import_exception!(skerry2d.errors, BusyError);
import_exception!(skerry2d.errors, CrowdedError);
import_exception!(skerry2d.errors, InvalidValueError);
import_exception!(skerry2d.errors, NotApplicableError);
import_exception!(skerry2d.errors, SceneError);
import_exception!(skerry2d.errors, SkerryError);
import_exception!(skerry2d.errors, SnapshotError);
import_exception!(skerry2d.errors, StaleError);

pub type Outcome<T> = Result<T, Failure>;

/// Why a call failed. It can be made without the interpreter, and becomes an exception on the way out.
pub enum Failure {
    Engine(Error),
    Scene(scene::SceneError),
    Python(PyErr),
    /// A failure of the batch's world with this index.
    InWorld(usize, Box<Failure>),
}

impl Failure {
    pub fn in_world(self, index: usize) -> Self {
        Self::InWorld(index, Box::new(self))
    }

    fn exception(self, prefix: &str) -> PyErr {
        match self {
            Self::Engine(error) => engine_exception(&error, format!("{prefix}{error}")),
            Self::Scene(error) => scene_exception(&error, format!("{prefix}{error}")),
            Self::Python(error) => error,
            Self::InWorld(index, failure) => failure.exception(&format!("world {index}: ")),
        }
    }
}

fn engine_exception(error: &Error, message: String) -> PyErr {
    use Error::*;
    match error {
        InvalidValue { .. } | DegenerateShape(_) | SelfCrossing { .. } | JointToSelf(_) | Cycle => {
            InvalidValueError::new_err(message)
        }
        StaleBody(_) | StaleShape(_) | StaleJoint(_) | StaleGroup(_) | StaleCompound(_) => StaleError::new_err(message),
        NotApplicable(_) => NotApplicableError::new_err(message),
        Crowded { .. } => CrowdedError::new_err(message),
        BadSnapshot(_) => SnapshotError::new_err(message),
        _ => SkerryError::new_err(message),
    }
}

fn scene_exception(error: &scene::SceneError, message: String) -> PyErr {
    match error.kind() {
        // Given a number, `OSError` picks its subclass, such as `FileNotFoundError`.
        SceneErrorKind::Io(cause) if cfg!(unix) && cause.raw_os_error().is_some() => {
            PyOSError::new_err((cause.raw_os_error(), message))
        }
        SceneErrorKind::Io(cause) => std::io::Error::new(cause.kind(), message).into(),
        _ => SceneError::new_err(message),
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.exception("")
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

impl From<scene::SceneError> for Failure {
    fn from(error: scene::SceneError) -> Self {
        Self::Scene(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

/// What an edit of the engine's gives: nothing, or a result.
pub trait Edited {
    fn outcome(self) -> Outcome<()>;
}

impl Edited for () {
    fn outcome(self) -> Outcome<()> {
        Ok(())
    }
}

impl Edited for skerry2d::Result<()> {
    fn outcome(self) -> Outcome<()> {
        Ok(self?)
    }
}

impl Edited for Outcome<()> {
    fn outcome(self) -> Self {
        self
    }
}
