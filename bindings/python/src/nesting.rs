//! A limit on how deeply a user's code and the engine may call each other.
//!
//! A hook, a predicate or a generator may call the engine again. Each level keeps a step or a whole world on the stack,
//! which would overflow long before Python's own limit on recursion.

use pyo3::exceptions::PyRecursionError;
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
