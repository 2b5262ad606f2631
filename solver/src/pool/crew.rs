//! Lets idle workers help the owner of a giant island through each colour. This is the engine's only unsafe code.
//!
//! # Protocol
//!
//! The owner cuts a colour into at most 32 chunks, writes a pointer to its task, and sets one bit of `unclaimed`
//! for each chunk. Whoever clears a bit runs that chunk, and helpers then add to `finished`. The owner claims
//! chunks too, so it finishes alone if nobody comes. It returns only once every claimed chunk has finished.
//!
//! # Why it is sound
//!
//! 1. **The task outlives its uses.** A helper reads the pointer only while it holds a claim, and the owner
//!    neither returns, unwinds nor writes the pointer again while a claim is outstanding.
//! 2. **Chunks are ordered with the owner's other work.** A claim acquires the release that published the task,
//!    and the owner acquires each helper's release of `finished`. Every change of `unclaimed` in between is a
//!    read-modify-write, so none breaks the release sequence.
//! 3. **Chunks share no block.** Each bit is cleared once, and stands for its own range of blocks.
//! 4. **Chunks share no cell.** Callers pass the blocks of one colour, in which no body appears twice (see
//!    `coloring`), and a kernel touches only its own bodies' cells. Deltas are only read. Each block has a
//!    range of its own among the results.
//! 5. **There is one owner.** `Handoff` lends the crew to one job only.
//!
//! Point 4 also makes the result independent of who ran which chunk.

#![allow(unsafe_code)]
#![cfg_attr(not(feature = "parallel"), allow(dead_code))]

use super::sync::Ordering::{Acquire, Relaxed, Release, SeqCst};
use super::sync::{AtomicBool, AtomicU32, PATIENCE, Parking, UnsafeCell, fence, pause};
use crate::family::Results;
use crate::tables::PackBodies;

/// The fewest constraints that are worth a claim.
const CHUNK: usize = 128;

type Task<'a> = dyn Fn(usize) + 'a;

/// Cells of which each block of a colour touches only its own (point 4).
pub(crate) trait OwnCells: Copy {}
impl OwnCells for PackBodies<'_> {}
impl<T: Copy + Send> OwnCells for Results<'_, T> {}

#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Crew {
    task: UnsafeCell<Option<*const Task<'static>>>,
    unclaimed: AtomicU32,
    chunks: AtomicU32,
    finished: AtomicU32,
    parked: AtomicU32,
    is_open: AtomicBool,
    parking: Parking,
}

// SAFETY: `task` is the only field that is not `Sync`, and the protocol guards it.
unsafe impl Sync for Crew {}
// SAFETY: the pointer is never read outside the `run` that wrote it, during which the crew is borrowed.
unsafe impl Send for Crew {}

/// Helpers stay until this is dropped.
pub(super) struct Shift<'a>(&'a Crew);

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.dismiss();
    }
}

impl Crew {
    /// Calls `kernel(index of the first block, blocks, cells)` over all the blocks of one colour.
    pub fn share<B: Send, C: OwnCells>(
        crew: Option<&Self>,
        blocks: &mut [B],
        lanes: usize,
        cells: C,
        kernel: &(dyn Fn(usize, &mut [B], C) + Sync),
    ) {
        let count = blocks.len();
        let chunks = (blocks.len() * lanes / CHUNK).min(32);
        let Some(crew) = crew.filter(|_| chunks > 1) else { return kernel(0, blocks, cells) };
        let first = blocks.as_mut_ptr();
        let task = |chunk: usize| {
            let start = count * chunk / chunks;
            let end = count * (chunk + 1) / chunks;
            // SAFETY: the range is within `blocks`, and no other chunk's range overlaps it (point 3).
            kernel(start, unsafe { std::slice::from_raw_parts_mut(first.add(start), end - start) }, cells);
        };
        // SAFETY: points 3 to 5.
        unsafe { crew.run(chunks as u32, &task) }
    }

    /// Ends the shift early.
    pub fn dismiss(&self) {
        self.is_open.store(false, Relaxed);
        self.wake_parked();
    }

    pub(super) fn open(&self) -> Shift<'_> {
        self.is_open.store(true, Relaxed);
        Shift(self)
    }

    /// Runs chunks until the shift ends. Each of `crew_size` threads starts at a place of its own, so that a
    /// block tends to stay in one core's cache.
    pub(super) fn help(&self, index: usize, crew_size: usize) {
        let mut idle = 0;
        while self.is_open.load(Relaxed) {
            if let Some(chunk) = self.claim(self.chunks.load(Relaxed) * index as u32 / crew_size as u32) {
                let _finished = Finished(self);
                // SAFETY: this thread holds a claim (points 1 and 2).
                let task = self.task.with(|task| unsafe { (*task).map(|task| &*task) });
                task.expect("a claim follows a task")(chunk);
                idle = 0;
            } else if idle < PATIENCE {
                pause(idle);
                idle += 1;
            } else {
                self.park();
                idle = 0;
            }
        }
    }

    /// Calls `task` once for each of 1 to 32 chunks, perhaps on other threads.
    ///
    /// # Safety
    /// Calls for different chunks must be safe to make at once, and only one thread may be in `run`.
    unsafe fn run(&self, chunks: u32, task: &Task) {
        // SAFETY: only the lifetime changes, and `Outstanding` keeps this frame alive for as long as it is needed.
        let erased = unsafe { std::mem::transmute::<*const Task, *const Task<'static>>(task) };
        // SAFETY: no claim is outstanding, so nobody is reading.
        self.task.with_mut(|slot| unsafe { *slot = Some(erased) });
        self.chunks.store(chunks, Relaxed);
        let mut outstanding = Outstanding { crew: self, finished_at: self.finished.load(Relaxed).wrapping_add(chunks) };
        self.unclaimed.swap(u32::MAX >> (32 - chunks), Release);
        self.wake_parked();
        while let Some(chunk) = self.claim(0) {
            outstanding.finished_at = outstanding.finished_at.wrapping_sub(1);
            task(chunk);
        }
    }

    /// Claims the first unclaimed chunk at or after `home`, or failing that the last before it.
    fn claim(&self, home: u32) -> Option<usize> {
        let mut unclaimed = self.unclaimed.load(Relaxed);
        while unclaimed != 0 {
            let ahead = unclaimed >> home << home;
            let chunk = if ahead != 0 { ahead.trailing_zeros() } else { unclaimed.ilog2() };
            unclaimed = self.unclaimed.fetch_and(!(1 << chunk), Acquire);
            if unclaimed & (1 << chunk) != 0 {
                return Some(chunk as usize);
            }
        }
        None
    }

    fn park(&self) {
        self.parking.park_unless(|| {
            self.parked.fetch_add(1, Relaxed);
            // With the fence in `wake_parked`: either this sees the news, or the owner sees this thread parking.
            fence(SeqCst);
            self.unclaimed.load(Relaxed) != 0 || !self.is_open.load(Relaxed)
        });
        self.parked.fetch_sub(1, Relaxed);
    }

    fn wake_parked(&self) {
        fence(SeqCst);
        if self.parked.load(Relaxed) != 0 {
            self.parking.wake_all();
        }
    }
}

/// Counts a helper's chunk as finished, also if it panics.
struct Finished<'a>(&'a Crew);

impl Drop for Finished<'_> {
    fn drop(&mut self) {
        self.0.finished.fetch_add(1, Release);
    }
}

/// Waits for the helpers' chunks, also if the owner panics.
struct Outstanding<'a> {
    crew: &'a Crew,
    /// What `finished` will be when they are done.
    finished_at: u32,
}

impl Drop for Outstanding<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.finished_at = self.finished_at.wrapping_sub(self.crew.unclaimed.swap(0, Relaxed).count_ones());
        }
        let mut round = 0;
        while self.crew.finished.load(Acquire) != self.finished_at {
            pause(round);
            round = round.wrapping_add(1);
        }
    }
}

#[cfg(all(test, loom))]
mod tests {
    use super::*;
    use std::sync::Arc;

    /// Colours over the same two cells. loom fails on any unordered access to a cell or to the task, and on a helper
    /// that is never woken. Each further preemption costs about thirty times as much.
    fn check(helpers: usize, colors: usize, preemptions: usize) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(preemptions);
        model.check(move || {
            let crew = Arc::new(Crew::default());
            let shift = crew.open();
            let helper = |index: usize, crew: Arc<Crew>| loom::thread::spawn(move || crew.help(index, helpers + 1));
            let threads: Vec<_> = (1..=helpers).map(|index| helper(index, crew.clone())).collect();
            let cells = [UnsafeCell::new(1), UnsafeCell::new(2)];
            // SAFETY: each chunk has a cell to itself, and this thread is the only owner.
            unsafe {
                for color in 0..colors {
                    crew.run(2, &|chunk| cells[(chunk + color) % 2].with_mut(|cell| *cell += 10));
                }
                assert_eq!(cells.each_ref().map(|cell| cell.with(|cell| *cell - 10 * colors)), [1, 2]);
            }
            drop(shift);
            threads.into_iter().for_each(|thread| thread.join().unwrap());
        });
    }

    #[test]
    fn loom_one_helper() {
        check(1, 2, 2);
    }

    #[test]
    fn loom_two_helpers() {
        check(2, 1, 1);
    }
}
