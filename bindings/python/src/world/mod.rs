//! The class `World`. Each file here adds the methods of one topic.

mod drawing;
mod members;
pub mod queries;
mod saving;
mod settings;
mod step;

pub use saving::revive;
pub use settings::Machine;

use crate::batch::Batch;
use crate::convert::{Export, Object, Scope};
use crate::failure::{Edited, Outcome};
use crate::handles::properties;
use crate::store::{Kept, Origin, Store};
use pyo3::prelude::*;
use std::sync::Arc;

/// A set of bodies and joints, and everything needed to take them through time.
///
/// Units are kilograms, seconds, radians, and metres unless `units_per_meter` says otherwise. The y axis points up.
/// `pickle` and `copy.deepcopy` give a world that goes on with the same bits.
///
/// The keywords are also properties, whose own documentation says what they mean. Those before `rollback` can be set, except
/// for `units_per_meter`.
///
/// Args:
///     rollback: Whether snapshots hold the last step's events, and `moved_bodies` stays true across a restore.
///     threads: From 1 to 1,024, or None for all cores. It never changes the results.
///     parallel_collision: Whether the threads take part in collision detection too. It never changes the results.
///     simd: "scalar", "baseline" or "best". It never changes the results. `simd_name` says which level is in use.
#[pyclass(frozen, weakref, module = "skerry2d")]
pub struct World {
    pub store: Arc<Store>,
    /// The world's place in its store.
    pub index: usize,
    /// The batch that it is a part of. A pickle or a deep copy takes that along.
    pub batch: Option<Py<Batch>>,
}

impl World {
    pub fn alone(world: skerry2d::World, origin: Origin) -> Self {
        Self { store: Store::new(Kept::One(Box::new(world)), vec![origin]), index: 0, batch: None }
    }

    pub fn read<T>(&self, read: impl FnOnce(&skerry2d::World) -> Outcome<T>) -> Outcome<T> {
        read(&self.store.read()?.kept.worlds()[self.index])
    }

    pub fn write<T>(&self, change: impl FnOnce(&mut skerry2d::World) -> Outcome<T>) -> Outcome<T> {
        change(&mut self.store.write()?.kept.worlds_mut()[self.index])
    }

    pub fn origin(&self) -> Outcome<Origin> {
        Ok(self.store.read()?.origins[self.index].clone())
    }

    /// Whether the two are one world. Indexing a batch twice gives two objects that are.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.store, &other.store) && self.index == other.index
    }

    /// Reads something that may be refused, and hands it to Python once the lock is released.
    pub fn ask<'py, T: Export>(
        this: &Bound<'py, Self>,
        read: impl FnOnce(&skerry2d::World) -> skerry2d::Result<T>,
    ) -> Outcome<Object<'py>> {
        Scope::of(this).give(this.get().read(|world| Ok(read(world)?))?)
    }

    /// Makes a change that runs Python in its middle, and holds the GIL only for that.
    ///
    /// The engine cannot stop halfway, and lends nothing of a world that it is changing. So a copy stays in the store for
    /// Python to read, and takes the world's place if the change fails.
    fn on_loan<T: Send>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut skerry2d::World, &Origin) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let (mut world, origin) = self.store.lend(self.index)?;
        py.detach(|| {
            let outcome = change(&mut world, &origin);
            self.store.take_back(self.index, outcome.is_ok().then_some(world));
            outcome
        })
    }

    pub fn get<'py, T: Export>(
        this: &Bound<'py, Self>,
        read: impl FnOnce(&skerry2d::World) -> T,
    ) -> Outcome<Object<'py>> {
        Self::ask(this, |world| Ok(read(world)))
    }

    pub fn set<T: Edited>(&self, change: impl FnOnce(&mut skerry2d::World) -> T) -> Outcome<()> {
        self.write(|world| change(world).outcome())
    }

    pub fn scope_of<'a, 'py>(this: &'a Bound<'py, Self>) -> Scope<'a, 'py> {
        Scope::of(this)
    }
}

properties! { World, world, value;
    /// The number of steps taken.
    step_count: world.step_count();
    /// What happened in the last call of `step`, after what the edits before it caused. Each call replaces them.
    events: world.events().to_vec();
    /// The times and counts of the last step.
    stats: *world.stats();
    /// The most threads that work on a step, the calling one included.
    threads: world.threads();
    /// The vector level in use, such as "avx2".
    simd_name: world.simd_name().to_owned();
}

#[pymethods]
impl World {
    /// A 64-bit hash of all that the future depends on, but not of user data. Worlds that differ in it have diverged.
    fn state_hash(&self) -> Outcome<u64> {
        self.read(|world| Ok(world.state_hash()))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.is(other)
    }

    fn __hash__(&self) -> usize {
        Arc::as_ptr(&self.store).addr().wrapping_add(self.index)
    }

    fn __repr__(&self) -> String {
        let counts = self.read(|world| {
            Ok(format!("{} bodies, {} joints, step {}", world.body_count(), world.joint_count(), world.step_count()))
        });
        format!("<World: {}>", counts.as_deref().unwrap_or("busy"))
    }
}
