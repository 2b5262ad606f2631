//! The class `Snapshot`.

use crate::convert::{Object, Scope};
use crate::failure::Outcome;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::sync::Arc;

/// Everything that a world's future depends on, at one moment. It comes from `World.snapshot`, and never changes.
///
/// Two are equal if their states are.
#[pyclass(frozen, module = "skerry2d")]
pub struct Snapshot(pub Arc<skerry2d::Snapshot>);

#[pymethods]
impl Snapshot {
    /// The number of steps that the world had taken.
    #[getter]
    fn step_count(&self) -> u64 {
        self.0.step_count()
    }

    /// The `SIMULATION_VERSION` of the release that took it. In another, a restored world goes on with other bits.
    #[getter]
    fn simulation_version(&self) -> u32 {
        self.0.simulation_version()
    }

    /// The snapshot in a form that this release and every later one reads, in Python or Rust, on any platform.
    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The inverse of `to_bytes`. Bytes that are damaged or from a newer release raise `SnapshotError`.
    #[staticmethod]
    fn from_bytes(data: PyBackedBytes) -> Outcome<Self> {
        Ok(Self(Arc::new(skerry2d::Snapshot::from_bytes(&data)?)))
    }

    /// A `Difference` for every field in which this snapshot differs from `other`, to find the cause of a desync.
    fn diff<'py>(&self, py: Python<'py>, other: &Self) -> Outcome<Object<'py>> {
        Scope::anywhere(py).give(self.0.diff(&other.0))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }

    fn __repr__(&self) -> String {
        format!("<Snapshot: step {}>", self.step_count())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes(),)))
    }
}
