//! Lets idle threads help the owner of a giant job through one slice after another.
//!
//! A slice takes about as long as waking a thread does, so the helpers stay and spin between slices.
//!
//! # Protocol
//!
//! The owner cuts a slice into at most 32 chunks, writes a pointer to its task, and sets one bit of `unclaimed`
//! for each chunk. Whoever clears a bit runs that chunk, and helpers then add to `finished`. The owner claims
//! chunks too, so it finishes alone if nobody comes. It returns only once every claimed chunk has finished.
//!
//! # Why it is sound
//!
//! 1. **The task outlives its uses.** A helper reads the pointer only while it holds a claim, and the owner
//!    neither returns nor writes the pointer again while a claim is outstanding.
//! 2. **Nothing unwinds past that wait.** A chunk's panic is caught, whoever ran it, and the owner resumes it after
//!    the wait. So when `share` returns, every chunk has run to its end.
//! 3. **Chunks are ordered with the owner's other work.** A claim acquires the release that published the task,
//!    and the owner acquires each helper's release of `finished`. Every change of `unclaimed` in between is a
//!    read-modify-write, so none breaks the release sequence.
//! 4. **Chunks share no item.** Each bit is cleared once, and stands for its own range. Whatever else the task touches
//!    is `Sync`.
//! 5. **There is one owner, with one slice at a time.** `Crew::open` and `Owner::share` take `&mut self`.

#![cfg_attr(not(feature = "parallel"), allow(dead_code))]

use crate::pool::sync::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::pool::sync::{AtomicBool, AtomicU32, PATIENCE, Panics, Parking, UnsafeCell, fence, pause};
use std::ops::Range;

/// One for each bit of `unclaimed`.
const MOST_CHUNKS: usize = u32::BITS as usize;

/// Takes the number of a chunk.
type Task<'a> = dyn Fn(usize) + 'a;

// Helpers poll these fields, so they get cache lines of their own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Crew {
    task: UnsafeCell<Option<*const Task<'static>>>,
    /// A bit for each chunk that nobody has taken.
    unclaimed: AtomicU32,
    /// How many chunks the slice has. It is only a hint of where to start.
    chunks: AtomicU32,
    /// The chunks that helpers have ever finished. It wraps.
    finished: AtomicU32,
    /// The helpers that are asleep, or about to be.
    parked: AtomicU32,
    is_open: AtomicBool,
    parking: Parking,
    panics: Panics,
}

// SAFETY: `task` is the only field that is not `Sync`, and the protocol guards it.
unsafe impl Sync for Crew {}
// SAFETY: the pointer is never read outside the `run` that wrote it, during which the crew is borrowed.
unsafe impl Send for Crew {}

/// The right to give a crew work. Its helpers stay until this is dropped. The default has no crew, and works alone.
#[derive(Debug, Default)]
pub(crate) struct Owner<'a>(Option<&'a Crew>);

/// The right to take work from a crew.
#[derive(Clone, Copy)]
pub(crate) struct Helper<'a>(&'a Crew);

/// How to cut a slice.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    /// Into how many chunks, at most.
    pub chunks: usize,
    /// Each chunk starts at a multiple of this many items.
    pub stride: usize,
}

impl Cut {
    /// The items of one chunk. Each range ends where the next starts, and none goes past `count`.
    fn range(self, chunk: usize, count: usize) -> Range<usize> {
        let strides = count.div_ceil(self.stride);
        let start_of = |chunk: usize| {
            // This is `strides * chunk / chunks`, in a form that cannot overflow.
            let before = strides / self.chunks * chunk + strides % self.chunks * chunk / self.chunks;
            before.saturating_mul(self.stride).min(count)
        };
        start_of(chunk)..start_of(chunk + 1)
    }
}

impl Owner<'_> {
    /// Calls `task(index of the first item, items)` on chunks that together make up `items`, perhaps on other threads.
    pub fn share<T: Send>(&mut self, items: &mut [T], cut: Cut, task: &(dyn Fn(usize, &mut [T]) + Sync)) {
        let Some(crew) = self.0.filter(|_| cut.chunks > 1) else { return task(0, items) };
        let cut = Cut { chunks: cut.chunks.min(MOST_CHUNKS), ..cut };
        let count = items.len();
        let first = items.as_mut_ptr();
        let run_chunk = |chunk: usize| {
            let range = cut.range(chunk, count);
            // SAFETY: the range is within `items`, and no other chunk's range overlaps it (point 4).
            task(range.start, unsafe { std::slice::from_raw_parts_mut(first.add(range.start), range.len()) });
        };
        // SAFETY: points 4 and 5.
        unsafe { crew.run(cut.chunks as u32, &run_chunk) }
    }
}

impl Drop for Owner<'_> {
    fn drop(&mut self) {
        if let Some(crew) = self.0 {
            crew.is_open.store(false, Relaxed);
            crew.wake_parked();
        }
    }
}

impl Helper<'_> {
    /// Runs chunks until the owner lets go. Each of `crew_size` threads starts at a place of its own, given by its
    /// `seat`, so that an item tends to stay in one core's cache.
    pub fn help(self, seat: usize, crew_size: usize) {
        debug_assert!(seat < crew_size);
        let crew = self.0;
        let mut idle_rounds = 0;
        while crew.is_open.load(Relaxed) {
            let home = crew.chunks.load(Relaxed) * seat as u32 / crew_size as u32;
            if let Some(chunk) = crew.claim(home) {
                crew.panics.catch(|| {
                    // SAFETY: this thread holds a claim (points 1 and 3).
                    let task = crew.task.with(|task| unsafe { (*task).map(|task| &*task) });
                    task.expect("a claim follows a task")(chunk);
                });
                crew.finished.fetch_add(1, Release);
                idle_rounds = 0;
            } else if idle_rounds < PATIENCE {
                pause(idle_rounds);
                idle_rounds += 1;
            } else {
                crew.park();
                idle_rounds = 0;
            }
        }
    }
}

impl Crew {
    pub fn open(&mut self) -> (Owner<'_>, Helper<'_>) {
        self.is_open.store(true, Relaxed);
        (Owner(Some(self)), Helper(self))
    }

    /// Calls `task` once for each of 1 to 32 chunks, perhaps on other threads.
    ///
    /// # Safety
    /// Calls for different chunks must be safe to make at once, and only one thread may be in `run`.
    unsafe fn run(&self, chunks: u32, task: &Task) {
        // SAFETY: only the lifetime changes, and this function outlasts every use (points 1 and 2).
        let erased = unsafe { std::mem::transmute::<*const Task, *const Task<'static>>(task) };
        // SAFETY: no claim is outstanding, so nobody is reading.
        self.task.with_mut(|slot| unsafe { *slot = Some(erased) });
        self.chunks.store(chunks, Relaxed);
        let finished_before = self.finished.load(Relaxed);
        self.unclaimed.swap(u32::MAX >> (u32::BITS - chunks), Release);
        self.wake_parked();

        let mut left_to_helpers = chunks;
        while let Some(chunk) = self.claim(0) {
            left_to_helpers -= 1;
            self.panics.catch(|| task(chunk));
        }
        let mut round = 0;
        while self.finished.load(Acquire).wrapping_sub(finished_before) != left_to_helpers {
            pause(round);
            round = round.wrapping_add(1);
        }
        self.panics.resume();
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

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn the_chunks_of_any_cut_tile_the_slice() {
        for count in (0..100).chain([usize::MAX]) {
            for stride in [1, 4, 16] {
                for chunks in 1..=MOST_CHUNKS {
                    let mut covered = 0;
                    for range in (0..chunks).map(|chunk| Cut { chunks, stride }.range(chunk, count)) {
                        assert!(range.start == covered && range.start <= range.end);
                        assert!(range.start % stride == 0 || range.is_empty());
                        covered = range.end;
                    }
                    assert_eq!(covered, count);
                }
            }
        }
    }
}

#[cfg(all(test, loom))]
mod tests {
    use super::*;
    use crate::pool::sync::testing::{Counter, fail, has_failed, model};

    /// Runs `work` with a crew and five items. loom fails on any unordered access to an item or to the task, and on a
    /// helper that is never woken. Each further preemption costs about thirty times as much.
    fn check(helpers: usize, preemptions: usize, work: fn(&mut Owner, &mut [Counter; 5])) {
        model(preemptions, move || {
            // loom's threads cannot borrow.
            let crew = Box::into_raw(Box::<Crew>::default());
            // SAFETY: the crew is freed only below.
            let (mut owner, helper) = unsafe { (*crew).open() };
            let spawn = |seat| loom::thread::spawn(move || helper.help(seat, helpers + 1));
            let threads: Vec<_> = (1..=helpers).map(spawn).collect();
            let mut items = Default::default();
            work(&mut owner, &mut items);
            drop(owner);
            threads.into_iter().for_each(|thread| thread.join().unwrap());
            // SAFETY: the owner and the helpers are gone.
            drop(unsafe { Box::from_raw(crew) });
        });
    }

    /// Adds to each item its place in the slice, counting from 1.
    fn number(first: usize, items: &mut [Counter]) {
        items.iter().zip(first + 1..).for_each(|(item, place)| item.add(place));
    }

    #[test]
    fn loom_items_pass_between_threads_from_one_slice_to_the_next() {
        check(1, 2, |owner, items| {
            owner.share(items, Cut { chunks: 2, stride: 1 }, &number);
            owner.share(&mut items[2..], Cut { chunks: 2, stride: 2 }, &number);
            assert_eq!(items.each_ref().map(Counter::take), [1, 2, 4, 6, 8]);
        });
    }

    #[test]
    fn loom_two_helpers_share_no_item() {
        check(2, 1, |owner, items| {
            owner.share(items, Cut { chunks: 2, stride: 2 }, &number);
            assert_eq!(items.each_ref().map(Counter::take), [1, 2, 3, 4, 5]);
        });
    }

    #[test]
    fn loom_a_chunks_panic_reaches_the_owner_after_every_chunk_has_ended() {
        fn fail_in<const FIRST: usize>(owner: &mut Owner, items: &mut [Counter; 5]) {
            let task = |first: usize, items: &mut [Counter]| {
                number(first, items);
                if first == FIRST {
                    fail();
                }
            };
            assert!(has_failed(|| owner.share(items, Cut { chunks: 2, stride: 1 }, &task)));
            assert_eq!(items.each_ref().map(Counter::take), [1, 2, 3, 4, 5]);
        }
        check(1, 3, fail_in::<0>);
        check(1, 3, fail_in::<2>);
    }
}
