//! Where the engine's worlds live, and who may use them when.
//!
//! A step lets other Python threads run, and hooks and predicates run Python in the middle of a call. So every use takes
//! a lock. One that is taken raises `BusyError` and never waits: the holder may be this very thread.

use crate::failure::{BusyError, Outcome};
use crate::scene::Scene;
use crate::world::Machine;
use pyo3::prelude::*;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

/// One world or a batch. A `World` of a batch shares the batch's store.
pub struct Store(RwLock<Contents>);

pub struct Contents {
    pub kept: Kept,
    /// One for each world.
    pub origins: Vec<Origin>,
    /// Set while a world is out for a change that runs Python, and a copy stands in for it.
    is_lent: bool,
    /// The copy of the last loan. To bring it up to date costs only what has changed.
    spare: Option<skerry2d::World>,
}

pub enum Kept {
    One(Box<skerry2d::World>),
    Many(skerry2d::Batch),
}

/// What a world was made with, and the engine does not keep.
#[derive(Clone, Default)]
pub struct Origin {
    pub scene: Option<Arc<Py<Scene>>>,
    pub machine: Machine,
}

impl Store {
    pub fn new(kept: Kept, origins: Vec<Origin>) -> Arc<Self> {
        Arc::new(Self(RwLock::new(Contents { kept, origins, is_lent: false, spare: None })))
    }

    pub fn read(&self) -> Outcome<RwLockReadGuard<'_, Contents>> {
        let busy = || BusyError::new_err("the world cannot be read while another thread is stepping or changing it");
        Ok(if_free(self.0.try_read()).ok_or_else(busy)?)
    }

    pub fn write(&self) -> Outcome<RwLockWriteGuard<'_, Contents>> {
        let busy =
            || BusyError::new_err("the world cannot change in a hook or a predicate, or while another thread uses it");
        Ok(if_free(self.0.try_write()).filter(|contents| !contents.is_lent).ok_or_else(busy)?)
    }

    /// Takes a world out, and leaves a copy that can be read and not changed until [`take_back`](Self::take_back).
    pub fn lend(&self, index: usize) -> Outcome<(skerry2d::World, Origin)> {
        let mut contents = self.write()?;
        contents.is_lent = true;
        let spare = contents.spare.take();
        let world = &mut contents.kept.worlds_mut()[index];
        let copy = match spare {
            Some(mut spare) => {
                spare.clone_from(world);
                spare
            }
            None => world.clone(),
        };
        let lent = std::mem::replace(world, copy);
        Ok((lent, contents.origins[index].clone()))
    }

    /// Ends a loan. Without the world, its copy takes its place. It waits for readers, so call it without the GIL.
    pub fn take_back(&self, index: usize, world: Option<skerry2d::World>) {
        let mut contents = self.0.write().unwrap_or_else(PoisonError::into_inner);
        contents.is_lent = false;
        if let Some(world) = world {
            contents.spare = Some(std::mem::replace(&mut contents.kept.worlds_mut()[index], world));
        }
    }
}

/// A lock that a panic left behind counts as free, so that the world can still be restored.
fn if_free<Guard>(attempt: TryLockResult<Guard>) -> Option<Guard> {
    match attempt {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

impl Kept {
    pub fn worlds(&self) -> &[skerry2d::World] {
        match self {
            Self::One(world) => std::slice::from_ref(world),
            Self::Many(batch) => batch.worlds(),
        }
    }

    pub fn worlds_mut(&mut self) -> &mut [skerry2d::World] {
        match self {
            Self::One(world) => std::slice::from_mut(world),
            Self::Many(batch) => batch.worlds_mut(),
        }
    }

    /// The batch, in the store of a `Batch`.
    pub fn batch(&self) -> &skerry2d::Batch {
        let Self::Many(batch) = self else { unreachable!("a batch's store holds a batch") };
        batch
    }

    pub fn batch_mut(&mut self) -> &mut skerry2d::Batch {
        let Self::Many(batch) = self else { unreachable!("a batch's store holds a batch") };
        batch
    }
}

impl Origin {
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_deref().map(Py::get)
    }
}
