//! A limit on how deeply a user's code and the engine may call each other.
//!
//! A hook, a predicate or a generator may call the engine again. Each level keeps a step or a whole world on the stack,
//! which would overflow long before Python's own limit on recursion.

use crate::convert::Object;
use pyo3::exceptions::{PyRecursionError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use std::cell::Cell;

const DEEPEST: u32 = 32;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Does work that may run a user's code, one level deeper.
pub fn nested<T, E: From<PyErr>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    let depth = DEPTH.get();
    if depth == DEEPEST {
        return Err(PyRecursionError::new_err(format!("calls into the engine cannot nest {DEEPEST} deep")).into());
    }
    DEPTH.set(depth + 1);
    let outcome = work();
    DEPTH.set(depth);
    outcome
}

/// Calls a hook or a predicate. An `async` function or a generator would return before its body had run, so it is refused.
pub fn call_back<'py>(function: &Object<'py>, argument: &Object<'py>, name: &str) -> PyResult<Object<'py>> {
    let py = function.py();
    let result = nested(|| function.call1((argument,)))?;
    let has = |method| result.get_type().hasattr(method);
    let is_plain = result.is_none() || result.is_instance_of::<pyo3::types::PyBool>();
    if is_plain || !(has(intern!(py, "__await__"))? || has(intern!(py, "throw"))? || has(intern!(py, "athrow"))?) {
        return Ok(result);
    }
    // Closing a coroutine spares the user a warning that it was never awaited.
    if has(intern!(py, "close"))? {
        result.call_method0("close")?;
    }
    Err(PyTypeError::new_err(format!("{name} may not be async, or a generator")))
}
