//! Snapshots, copies, pickles and scene files.

use super::{Machine, World};
use crate::convert::Object;
use crate::failure::Outcome;
use crate::scene::Scene;
use crate::snapshot::Snapshot;
use crate::store::Origin;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use skerry2d::Settings;
use std::path::PathBuf;
use std::sync::Arc;

#[pymethods]
impl World {
    /// The world of a scene file. Its steps make the scene's edits, so it has the hashes of `skerry run`.
    ///
    /// The file gives every setting but `rollback`, `threads`, `parallel_collision` and `simd`.
    #[staticmethod]
    #[pyo3(signature = (path, **machine))]
    #[pyo3(text_signature = "(path, *, rollback=True, threads=None, parallel_collision=False, simd='best')")]
    fn from_scene(py: Python<'_>, path: PathBuf, machine: Option<&Bound<'_, PyDict>>) -> Outcome<Self> {
        Scene::build(&Bound::new(py, Scene::load(py, path)?)?, machine)
    }

    /// The scene that the world was built from, which has its `dt` and `steps`, or None.
    #[getter]
    fn scene(&self, py: Python<'_>) -> Outcome<Option<Py<Scene>>> {
        Ok(self.origin()?.scene.map(|scene| scene.clone_ref(py)))
    }

    /// Drops the scene's names, and the edits that it has yet to make.
    fn forget_scene(&self) -> Outcome<()> {
        self.store.write()?.origins[self.index].scene = None;
        Ok(())
    }

    /// A copy of everything that the world's future depends on.
    fn snapshot(&self) -> Outcome<Snapshot> {
        self.read(|world| Ok(Snapshot(Arc::new(world.snapshot()))))
    }

    /// Makes this world what the snapshot's was, settings included. It keeps its own threads and scene.
    ///
    /// Handles from before the snapshot stay good. Forget those made after it: their ids will be given out again.
    fn restore(&self, snapshot: &Snapshot) -> Outcome<()> {
        self.set(|world| world.restore(&snapshot.0))
    }

    /// A world that goes on exactly as this one would. `copy.body(body.id)` finds a body's twin in it.
    fn copy(&self) -> Outcome<Self> {
        Ok(Self::alone(self.read(|world| Ok(world.clone()))?, self.origin()?))
    }

    fn __copy__(&self) -> Outcome<Self> {
        self.copy()
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__<'py>(&self, memo: &Object<'py>) -> Outcome<Object<'py>> {
        let py = memo.py();
        Ok(match &self.batch {
            Some(batch) => py.import("copy")?.call_method1("deepcopy", (batch, memo))?.get_item(self.index)?,
            None => Bound::new(py, self.copy()?)?.into_any(),
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Outcome<(Object<'py>, Bound<'py, PyTuple>)> {
        if let Some(batch) = &self.batch {
            return Ok((py.import("operator")?.getattr("getitem")?, (batch, self.index).into_pyobject(py)?));
        }
        let machine = self.origin()?.machine.to_keywords(py)?;
        let arguments = (self.snapshot()?, self.scene(py)?, machine).into_pyobject(py)?;
        Ok((py.get_type::<Self>().getattr("_revive")?, arguments))
    }

    #[staticmethod]
    fn _revive(snapshot: &Snapshot, scene: Option<Py<Scene>>, machine: &Bound<'_, PyDict>) -> Outcome<Self> {
        revive(snapshot, scene, machine).map(|(world, origin)| Self::alone(world, origin))
    }
}

/// Makes a world from what its pickle holds.
pub fn revive(
    state: &Snapshot,
    scene: Option<Py<Scene>>,
    machine: &Bound<'_, PyDict>,
) -> Outcome<(skerry2d::World, Origin)> {
    let machine = Machine::from_keywords(machine.py(), Some(machine))?;
    let mut world = skerry2d::World::new(machine.apply_to(Settings::default()))?;
    world.restore(&state.0);
    Ok((world, Origin { scene: scene.map(Arc::new), machine }))
}
