//! Many worlds that are stepped together, for experiments, planners and learning.
//!
//! A small world has too little work to share between threads, so a batch shares out whole worlds instead. No world
//! reads another, and each takes the very step that it would take alone, so the threads cannot change a bit. Each thread
//! takes a few worlds at a time, whose islands share a pack: see `world::pooled`.

use crate::error::{Error, Result, check};
use crate::step::Scratch;
use crate::world::GroupScratch;
use crate::{Frame, Group, Snapshot, World, settings};
use skerry2d_solver::{Helpers, Shift, Workers, has_default_float_mode};
use std::cell::OnceCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The worlds are cut into this many runs for each thread, so that one which is held up delays the rest by little.
const RUNS_PER_THREAD: usize = 32;
/// Few worlds are stepped in smaller groups, so that each thread has so many.
const GROUPS_PER_THREAD: usize = 2;

/// Worlds that step together on all cores, each of which can go back to where it started.
///
/// A world in a batch has the bits that it would have alone. Ids keep their meaning in copies of one world.
///
/// ```
/// use skerry2d::Batch;
/// use skerry2d::prelude::*;
///
/// let mut world = World::new(Settings::default())?;
/// let ball = world.add_body(Body::dynamic().shape(Shape::circle(0.5)))?;
/// let mut batch = Batch::copies(&world, 100);
/// for (index, world) in batch.worlds_mut().iter_mut().enumerate() {
///     world.body_mut(ball)?.set_velocity([index as f32, 0.0])?;
/// }
/// batch.step(1.0 / 60.0)?;
/// batch.reset(&[7])?;
/// assert!(batch.worlds()[6].body(ball)?.position().x > 0.0);
/// assert_eq!(batch.worlds()[7].state_hash(), world.state_hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Batch {
    worlds: Vec<World>,
    /// Where each world goes back to. Copies of one world share theirs.
    starts: Vec<Arc<Snapshot>>,
    threads: Threads,
    scratch: ScratchByThread,
}

/// A small world's step goes through more bytes of buffers than of state. So each thread lends one set, which stays in its
/// cache, to every world that it takes.
#[derive(Default)]
struct ScratchByThread(Vec<GroupScratch>);

impl Clone for ScratchByThread {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Why a world of a [`Batch`] did not take its step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BatchError {
    /// The index of the first world that refused.
    pub world: usize,
    /// Its reason.
    pub error: Error,
}

impl Batch {
    /// A batch of these worlds, each of which starts as it is now.
    pub fn new(worlds: impl IntoIterator<Item = World>) -> Self {
        let worlds: Vec<World> = worlds.into_iter().collect();
        let starts = worlds.iter().map(|world| Arc::new(world.snapshot())).collect();
        Self { worlds, starts, threads: Threads::of_all_cores(), scratch: ScratchByThread::default() }
    }

    /// A batch of `count` clones of one world.
    pub fn copies(world: &World, count: usize) -> Self {
        let start = Arc::new(world.snapshot());
        Self {
            worlds: vec![world.clone(); count],
            starts: vec![start; count],
            threads: Threads::of_all_cores(),
            scratch: ScratchByThread::default(),
        }
    }

    /// The worlds, in their order.
    pub fn worlds(&self) -> &[World] {
        &self.worlds
    }

    /// The worlds, to change.
    pub fn worlds_mut(&mut self) -> &mut [World] {
        &mut self.worlds
    }

    /// The most threads that share out the worlds, the calling one included. By default, one for each core.
    ///
    /// It is 1 without the `parallel` feature, and if the threads could not start. It is also 1 in the child of a `fork`
    /// for a batch whose threads had started in the parent, until [`set_threads`](Self::set_threads) asks for new ones.
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// Sets the number of threads, which start when they are first needed. A clone of the batch shares them.
    ///
    /// # Errors
    /// If it is not from 1 to 1,024.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        check::that((1..=1024).contains(&threads), "threads", threads as f64, "from 1 to 1024")?;
        self.threads = Threads::new(threads);
        Ok(())
    }

    /// Advances every world by `dt` seconds. The islands of small worlds share their vectors, which is faster than stepping each.
    ///
    /// # Errors
    /// If a world refuses its [step](World::step). That world is as it was, and those that did not refuse have stepped.
    pub fn step(&mut self, dt: f32) -> Result<(), BatchError> {
        self.step_many(dt, 1)
    }

    /// As [`step`](Self::step), with the steps of [`World::step_many`].
    ///
    /// # Errors
    /// If a world refuses a step. That world takes no more, and the others take all of theirs.
    pub fn step_many(&mut self, dt: f32, steps: u64) -> Result<(), BatchError> {
        let refusals = self.map_groups(|group| {
            let first = group.first;
            let frames = Vec::from_iter(group.worlds.iter().map(Frame::new));
            let errors = vec![OnceCell::new(); frames.len()];
            for _ in 0..steps {
                group.step(
                    dt,
                    |index, _| errors[index - first].get().is_none().then(|| &frames[index - first]),
                    |index, outcome| _ = outcome.map_err(|error| errors[index - first].set(error)),
                );
            }
            (first..).zip(errors).find_map(|(world, error)| Some(BatchError { world, error: error.into_inner()? }))
        });
        refusals.into_iter().flatten().next().map_or(Ok(()), Err)
    }

    /// Calls `work` with groups of consecutive worlds on the batch's threads, and gives the results in their order.
    #[doc(hidden)]
    pub fn map_groups<T: Send>(&mut self, work: impl Fn(&mut Group) -> T + Sync) -> Vec<T> {
        let size = self.worlds.len().div_ceil(GROUPS_PER_THREAD * self.threads.count).clamp(1, Group::MOST_WORLDS);
        self.threads.map(self.worlds.chunks_mut(size), &mut self.scratch.0, |number, worlds, scratch| {
            work(&mut Group::new(number * size, worlds, scratch))
        })
    }

    /// Calls `read` with each world and its index on the batch's threads, and gives the results in the worlds' order.
    pub fn map<T: Send>(&self, read: impl Fn(usize, &World) -> T + Sync) -> Vec<T> {
        self.threads.map(self.worlds.iter(), &mut Vec::new(), |index, world, ()| read(index, world))
    }

    /// Calls `work` with each number below `count` on the batch's threads, for jobs that are not one to a world.
    #[doc(hidden)]
    pub fn map_range<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        self.threads.map(0..count, &mut Vec::new(), |index, _, ()| work(index))
    }

    /// As [`map`](Self::map), for changing the worlds. To apply a world's controls, step it several times and observe it
    /// in one call is faster than in several, since the world stays in the processor's cache.
    pub fn map_mut<T: Send>(&mut self, change: impl Fn(usize, &mut World) -> T + Sync) -> Vec<T> {
        self.threads.map(self.worlds.iter_mut(), &mut self.scratch.0, |index, world, scratch| {
            scratch.by_world.resize_with(scratch.by_world.len().max(1), Scratch::default);
            world.take_turn(&mut scratch.by_world[0], |world| change(index, world))
        })
    }

    /// [Restores](World::restore) the worlds with these indices to their starts. Each then reads as it did there, its
    /// [moved bodies](World::moved_bodies) included.
    ///
    /// # Errors
    /// If the batch has no world with one of the indices. None is then reset.
    pub fn reset(&mut self, indices: &[usize]) -> Result<()> {
        indices.iter().try_for_each(|&index| self.check_index(index))?;
        for &index in indices {
            self.worlds[index].start_again(&self.starts[index]);
        }
        Ok(())
    }

    /// The state to which [`reset`](Self::reset) takes a world.
    ///
    /// # Errors
    /// If the batch has no world with this index.
    pub fn start(&self, index: usize) -> Result<&Snapshot> {
        self.check_index(index).map(|()| &*self.starts[index])
    }

    /// Changes the state to which [`reset`](Self::reset) takes a world. The world itself stays as it is.
    ///
    /// # Errors
    /// If the batch has no world with this index.
    pub fn set_start(&mut self, index: usize, start: impl Into<Arc<Snapshot>>) -> Result<()> {
        self.check_index(index).map(|()| self.starts[index] = start.into())
    }

    fn check_index(&self, index: usize) -> Result<()> {
        check::that(index < self.worlds.len(), "a world's index", index as f64, "below the number of worlds")
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Batch").field("worlds", &self.worlds.len()).finish_non_exhaustive()
    }
}

impl fmt::Display for BatchError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "world {}: {}", self.world, self.error)
    }
}

impl std::error::Error for BatchError {}

/// The threads of a batch.
///
/// They are shared out as a step's are, so the caller never waits for another job of any pool, and never runs one.
#[derive(Clone)]
struct Threads {
    count: usize,
    /// A pool of the batch's own, which starts when it is first needed. The calling thread works alone if it cannot.
    workers: Arc<OnceLock<Workers>>,
}

impl Threads {
    fn new(count: usize) -> Self {
        Self { count: if cfg!(feature = "parallel") { count } else { 1 }, workers: Arc::default() }
    }

    fn of_all_cores() -> Self {
        Self::new(std::thread::available_parallelism().map_or(1, usize::from))
    }

    fn count(&self) -> usize {
        self.workers.get().map_or(self.count, Workers::threads)
    }

    /// Calls `work` with each item, its index, and the one of `by_thread` that belongs to the thread at work.
    fn map<I: Send, S: Default + Send, T: Send>(
        &self,
        items: impl Iterator<Item = I>,
        by_thread: &mut Vec<S>,
        work: impl Fn(usize, I, &mut S) -> T + Sync,
    ) -> Vec<T> {
        let mut jobs: Vec<_> = items.enumerate().map(|numbered| (Some(numbered), None)).collect();
        // In another floating-point mode the caller works alone. Every world then refuses its step, and not only those
        // that the caller happened to take. Nor does a new pool inherit the mode.
        let workers = if jobs.len() > 1 && has_default_float_mode() {
            self.workers.get_or_init(|| settings::Threads::Count(self.count).start().unwrap_or(Workers::Inline))
        } else {
            &Workers::Inline
        };
        let run_length = jobs.len().div_ceil(self.count * RUNS_PER_THREAD).max(1);
        Shift::new(workers, &mut Helpers::default()).for_each(jobs.chunks_mut(run_length), by_thread, |run, own| {
            for (item, result) in run {
                *result = item.take().map(|(index, item)| work(index, item, own));
            }
        });
        jobs.into_iter().map(|(_, result)| result.expect("every run was taken")).collect()
    }
}
