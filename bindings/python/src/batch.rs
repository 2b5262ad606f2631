//! The class `Batch`. Its calls on arrays are in `arrays`.

use crate::arrays::{mask, selection};
use crate::convert::{Object, Reduced, wrong_type};
use crate::failure::{Failure, InvalidValueError, Outcome};
use crate::nesting::nested;
use crate::scene::Scene;
use crate::snapshot::Snapshot;
use crate::stepping::{advance, check, has_edits_due, in_slices};
use crate::store::{Contents, Kept, Origin, Store};
use crate::world::{World, revive};
use numpy::PyArray1;
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList};
use skerry2d::{Frame, Group};
use std::sync::{Arc, OnceLock};

/// A larger count is surely a slip, even where the system promises any amount of memory.
const MOST_COPIES: i64 = 1_000_000;

/// Worlds that step together on all cores, with arrays that have a leading axis for the world.
///
/// `Batch(world, count)` holds `count` copies of one world, and `Batch(worlds)` a copy of each of several. A world in it
/// has the bits that it would have alone, on any number of `threads`. By default there is one for each core.
///
/// Name bodies and joints by their ids, or by their handles in the world that was copied. `batch[i]` is a `World` that
/// stays in the batch, for all that arrays do not cover. Pickling it takes the whole batch along, and its `copy()` is free
/// of the batch.
#[pyclass(frozen, sequence, module = "skerry2d")]
pub struct Batch {
    pub store: Arc<Store>,
    pub count: usize,
    /// The number that was asked for, which a pickle carries to another machine.
    threads: Option<usize>,
}

/// A world of a pickled batch: its state, its start, its scene and the keywords of its machine.
type Pickled = (Py<Snapshot>, Py<Snapshot>, Option<Py<Scene>>, Py<PyDict>);

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (worlds, count=None, *, threads=None))]
    fn new(worlds: &Object<'_>, count: Option<i64>, threads: Option<usize>) -> Outcome<Self> {
        let (batch, origins) = match (worlds.cast::<World>(), count) {
            (Ok(world), Some(count)) => copies(world.get(), count)?,
            (Err(_), None) => nested(|| clones(worlds))?,
            _ => return Err(PyTypeError::new_err("give one world and a count, or else several worlds").into()),
        };
        Self::of(batch, origins, threads)
    }

    /// Advances worlds by `dt` seconds, `steps` times: all of them, or those of a mask or of indices.
    ///
    /// Forces that were applied before the call act in all its steps, and each world's `events` are those of all of them.
    /// Other Python threads run meanwhile, and Ctrl-C ends a run with all worlds at the same step. If a world cannot
    /// take a step it stays there, the others take all of theirs, and the exception names the first that could not.
    #[pyo3(signature = (dt, steps=1, *, worlds=None))]
    fn step(&self, py: Python<'_>, dt: f32, steps: i64, worlds: Option<&Object<'_>>) -> Outcome<()> {
        let steps = check(dt, steps)?;
        let is_chosen = mask(worlds, self.count)?;
        let frames: Vec<OnceLock<Frame>> = vec![OnceLock::new(); self.count];
        let failures: Vec<OnceLock<Failure>> = (0..self.count).map(|_| OnceLock::new()).collect();
        in_slices(py, steps, |slice| {
            let Contents { kept, origins, .. } = &mut *self.store.write()?;
            let fail = |index: usize, failure: Failure| _ = failures[index].set(failure);
            let before = |index: usize, world: &mut skerry2d::World| {
                if !is_chosen[index] || failures[index].get().is_some() {
                    return None;
                }
                let frame = frames[index].get_or_init(|| Frame::new(world));
                if !has_edits_due(world, &origins[index]) {
                    return Some(frame);
                }
                // The edits are undone if the step is refused, so the two are one call.
                advance(world, &origins[index], frame, dt, 1).unwrap_or_else(|failure| fail(index, failure));
                None
            };
            let run = |group: &mut Group| {
                for _ in 0..slice {
                    group.step(dt, before, |index, outcome| _ = outcome.map_err(|error| fail(index, error.into())));
                }
            };
            py.detach(|| kept.batch_mut().map_groups(run));
            Ok(())
        })?;
        let first = failures.into_iter().enumerate().find_map(|(index, own)| Some(own.into_inner()?.in_world(index)));
        first.map_or(Ok(()), Err)
    }

    /// Takes worlds back to how they were when the batch was made: all of them, or those of a mask or of indices.
    #[pyo3(signature = (worlds=None))]
    fn reset(&self, py: Python<'_>, worlds: Option<&Object<'_>>) -> Outcome<()> {
        let chosen = selection(worlds, self.count)?;
        let contents = &mut *self.store.write()?;
        Ok(py.detach(|| contents.kept.batch_mut().reset(&chosen))?)
    }

    /// Sets the state to which `reset` takes worlds: all of them, or those of a mask or of indices.
    ///
    /// It is the snapshot, or else each world's present state. So call it once you have randomised them, to keep that.
    #[pyo3(signature = (snapshot=None, worlds=None))]
    fn set_start(&self, snapshot: Option<&Snapshot>, worlds: Option<&Object<'_>>) -> Outcome<()> {
        let chosen = selection(worlds, self.count)?;
        let mut contents = self.store.write()?;
        let batch = contents.kept.batch_mut();
        if snapshot.is_none() {
            require_memory(chosen.iter().map(|&index| batch.worlds()[index].memory_estimate()).sum())?;
        }
        for index in chosen {
            let start = snapshot.map_or_else(|| Arc::new(batch.worlds()[index].snapshot()), |given| given.0.clone());
            batch.set_start(index, start)?;
        }
        Ok(())
    }

    /// Each world's `state_hash`, as an array of uint64.
    fn state_hashes<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyArray1<u64>>> {
        let hashes = py.detach(|| self.store.read().map(|it| it.kept.batch().map(|_, world| world.state_hash())))?;
        Ok(PyArray1::from_vec(py, hashes))
    }

    /// The most threads that share out the worlds, the calling one included.
    #[getter]
    fn threads(&self) -> Outcome<usize> {
        Ok(self.store.read()?.kept.batch().threads())
    }

    /// A batch that goes on exactly as this one would, and resets to the same starts.
    fn copy(&self) -> Outcome<Self> {
        let contents = self.store.read()?;
        require_memory(contents.kept.worlds().iter().map(skerry2d::World::memory_estimate).sum())?;
        Self::of(contents.kept.batch().clone(), contents.origins.clone(), self.threads)
    }

    fn __len__(&self) -> usize {
        self.count
    }

    fn __getitem__(this: &Bound<'_, Self>, index: isize) -> PyResult<World> {
        let count = this.get().count;
        let place = if index < 0 { count.checked_add_signed(index) } else { Some(index.cast_unsigned()) };
        let missing = || PyIndexError::new_err(format!("there is no world {index} in a batch of {count}"));
        Ok(Self::world(this, place.filter(|&place| place < count).ok_or_else(missing)?))
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(this.py(), (0..this.get().count).map(|index| Self::world(this, index)))?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<Batch: {} worlds>", self.count)
    }

    fn __copy__(&self) -> Outcome<Self> {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Object<'_>) -> Outcome<Self> {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<Pickled>, Option<usize>)> {
        let contents = self.store.read()?;
        let batch = contents.kept.batch();
        require_memory(batch.worlds().iter().map(skerry2d::World::memory_estimate).sum())?;
        let mut pickled: Vec<Pickled> = Vec::new();
        for (index, world) in batch.worlds().iter().enumerate() {
            // Neighbours that share a start share its object, which pickle then writes once.
            let start = match pickled.last() {
                Some((_, start, ..)) if std::ptr::eq(batch.start(index - 1)?, batch.start(index)?) => {
                    start.clone_ref(py)
                }
                _ => Py::new(py, Snapshot(Arc::new(batch.start(index)?.clone())))?,
            };
            let scene = contents.origins[index].scene.as_ref().map(|scene| scene.clone_ref(py));
            let machine = contents.origins[index].machine.in_batch().to_keywords(py)?.unbind();
            pickled.push((Py::new(py, Snapshot(Arc::new(world.snapshot())))?, start, scene, machine));
        }
        Ok((py.get_type::<Self>().getattr("_revive")?, (pickled, self.threads)))
    }

    #[staticmethod]
    fn _revive(py: Python<'_>, pickled: Vec<Pickled>, threads: Option<usize>) -> Outcome<Self> {
        let mut worlds = Vec::new();
        let mut origins = Vec::new();
        let mut bytes: usize = 0;
        for (state, _, scene, machine) in &pickled {
            let scene = scene.as_ref().map(|scene| scene.clone_ref(py));
            let (world, origin) = revive(state.get(), scene, machine.bind(py))?;
            bytes = bytes.saturating_add(world.memory_estimate());
            require_memory(bytes)?;
            worlds.push(world);
            origins.push(origin);
        }
        let mut batch = skerry2d::Batch::new(worlds);
        for (index, (_, start, ..)) in pickled.iter().enumerate() {
            batch.set_start(index, start.get().0.clone())?;
        }
        Self::of(batch, origins, threads)
    }
}

impl Batch {
    fn of(mut batch: skerry2d::Batch, origins: Vec<Origin>, threads: Option<usize>) -> Outcome<Self> {
        if origins.is_empty() {
            return Err(InvalidValueError::new_err("a batch needs at least one world").into());
        }
        threads.map_or(Ok(()), |threads| batch.set_threads(threads))?;
        Ok(Self { count: origins.len(), store: Store::new(Kept::Many(batch), origins), threads })
    }

    fn world(this: &Bound<'_, Self>, index: usize) -> World {
        World { store: this.get().store.clone(), index, batch: Some(this.clone().unbind()) }
    }
}

/// Raises `MemoryError` unless the system would give so many bytes. Once the engine is allocating, a refusal would end
/// the process.
fn require_memory(bytes: usize) -> PyResult<()> {
    let mut room = Vec::<u8>::new();
    let refused = |_| PyMemoryError::new_err(format!("this batch needs about {} MB", bytes / 1_000_000));
    room.try_reserve_exact(bytes).map_err(refused)?;
    // Otherwise the compiler may leave the allocation out.
    std::hint::black_box(&room);
    Ok(())
}

fn copies(world: &World, count: i64) -> Outcome<(skerry2d::Batch, Vec<Origin>)> {
    if !(1..=MOST_COPIES).contains(&count) {
        return Err(InvalidValueError::new_err(format!("count must be from 1 to {MOST_COPIES}, but is {count}")).into());
    }
    let batch = world.read(|world| {
        require_memory(world.memory_estimate().saturating_mul(count as usize))?;
        Ok(skerry2d::Batch::copies(world, count as usize))
    })?;
    Ok((batch, vec![world.origin()?; count as usize]))
}

fn clones(worlds: &Object<'_>) -> Outcome<(skerry2d::Batch, Vec<Origin>)> {
    let mut clones = Vec::new();
    let mut origins = Vec::new();
    let mut bytes: usize = 0;
    for item in worlds.try_iter()? {
        let item = item?;
        let world = item.cast::<World>().map_err(|_| wrong_type("a World", &item))?.get();
        clones.push(world.read(|world| {
            // The worlds so far will each need as much again, for their starts.
            bytes = bytes.saturating_add(world.memory_estimate());
            require_memory(bytes)?;
            Ok(world.clone())
        })?);
        origins.push(world.origin()?);
    }
    Ok((skerry2d::Batch::new(clones), origins))
}
