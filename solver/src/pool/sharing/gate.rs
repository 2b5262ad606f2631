//! Lends a task to other threads, and waits only for those that came in time to take part.
//!
//! A rayon scope ends when all its jobs have run, so it waits behind whatever else fills the pool, and a caller that
//! is itself a worker runs other people's jobs meanwhile. A gate does neither.
//!
//! # Protocol
//!
//! The caller opens the gate with a task and some seats, and sends out [`Invitation`]s, which borrow nothing. A thread
//! that answers one while a seat is free enters and runs the task. The caller does its own work, closes the gate, and
//! waits until nobody is inside.
//!
//! A helper that finds no run to enter leaves, unless it was asked to stay *on call*. It then watches for the next run
//! for a while, outside the gate, where it holds nothing that is borrowed and nobody waits for it.
//!
//! An invitation serves every run until its helper has left, so there are never more than a run has had seats.
//!
//! # Why it is sound
//!
//! 1. **The task outlives its uses.** A helper takes the task and counts itself `inside` under one lock, and the caller
//!    withdraws the task under the same. So the caller then sees every helper that has it, and waits for them.
//! 2. **Nothing unwinds past that wait.** The caller's and the helpers' panics are caught, and resumed after it.
//! 3. **The helpers' work is ordered with the caller's:** by the lock on the way in, and by `inside` on the way out.
//! 4. **One run at a time.** `run` takes `&mut self`.

use crate::pool::sync::Ordering::{Acquire, Relaxed, Release};
use crate::pool::sync::{AtomicU32, Mutex, PATIENCE, PATIENCE_ON_CALL, Panics, Parking, pause};
use std::sync::Arc;

/// Takes the number of the helper's seat, from 1 up.
type Task<'a> = dyn Fn(usize) + Sync + 'a;

#[derive(Debug, Default)]
pub(crate) struct Gate(Arc<Shared>);

/// A job for another thread, which may run it at any time, or never.
pub(crate) struct Invitation(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    entrance: Mutex<Entrance>,
    /// Changes whenever the entrance does, so that helpers on call can watch it without the lock.
    news: AtomicU32,
    /// The helpers that have entered and not yet left.
    inside: AtomicU32,
    /// Where the caller sleeps until the last of them leaves.
    parking: Parking,
    panics: Panics,
}

#[derive(Debug, Default)]
struct Entrance {
    /// `None` while the gate is closed.
    task: Option<ErasedTask>,
    seats: usize,
    seats_taken: usize,
    /// The invitations whose helpers have yet to come, or to leave.
    invited: usize,
    /// Counts the runs, so that no helper enters one twice.
    run: u64,
    /// Whether helpers are to stay on call.
    stay: bool,
}

/// What a helper at the entrance does next.
enum Admission {
    Enter {
        task: ErasedTask,
        seat: usize,
    },
    /// Until the news is another.
    Wait {
        news: u32,
    },
    Leave,
}

/// A task without its lifetime.
#[derive(Clone, Copy, Debug)]
struct ErasedTask(*const Task<'static>);

// SAFETY: it stands for a shared reference to something that is `Sync`.
unsafe impl Send for ErasedTask {}

impl Gate {
    /// Calls `own_work`, while up to `seats` other threads each call `task` once. Perhaps none does, so `own_work` must
    /// be able to do everything. `send` passes an invitation to another thread. If the helpers are to `stay`, they
    /// are on call for later runs until [`dismiss`](Self::dismiss).
    pub fn run(&mut self, seats: usize, stay: bool, send: impl Fn(Invitation), task: &Task, own_work: impl FnOnce()) {
        let shared = &self.0;
        // SAFETY: only the lifetime changes, and this function outlasts every use (points 1 and 2).
        let task = ErasedTask(unsafe { std::mem::transmute::<*const Task, *const Task<'static>>(task) });
        let invitations = shared.open(task, seats, stay);
        shared.panics.catch(|| {
            (0..invitations).for_each(|_| send(Invitation(shared.clone())));
            own_work();
        });
        shared.entrance.lock().task = None;
        shared.wait_until_empty();
        shared.panics.resume();
    }

    /// Lets the helpers that are on call go, and does not wait for them.
    pub fn dismiss(&mut self) {
        self.0.entrance.lock().stay = false;
        self.0.news.fetch_add(1, Relaxed);
    }
}

impl Invitation {
    /// Leaves without entering, so that the next run sends another invitation.
    pub fn decline(self) {
        self.0.entrance.lock().invited -= 1;
    }

    pub fn answer(self) {
        let shared = &self.0;
        let mut last_run = 0;
        let mut is_patient = true;
        loop {
            match shared.admit(&mut last_run, is_patient) {
                Admission::Enter { task, seat } => {
                    // SAFETY: this thread is counted as inside (point 1).
                    shared.panics.catch(|| unsafe { (*task.0)(seat) });
                    if shared.inside.fetch_sub(1, Release) == 1 {
                        shared.parking.wake_all();
                    }
                    is_patient = true;
                }
                Admission::Wait { news } => is_patient = shared.wait_for_other_news(news),
                Admission::Leave => return,
            }
        }
    }
}

impl Shared {
    /// Returns how many new invitations are to be sent.
    fn open(&self, task: ErasedTask, seats: usize, stay: bool) -> usize {
        let mut entrance = self.entrance.lock();
        entrance.task = Some(task);
        entrance.seats = seats;
        entrance.seats_taken = 0;
        entrance.run += 1;
        entrance.stay = stay;
        let invitations = seats.saturating_sub(entrance.invited);
        entrance.invited += invitations;
        // The news comes after the lock is free, or the helpers would all run into it.
        drop(entrance);
        self.news.fetch_add(1, Relaxed);
        invitations
    }

    /// Seats a helper if the gate is open, has a seat, and is not still in the helper's `last_run`.
    fn admit(&self, last_run: &mut u64, is_patient: bool) -> Admission {
        let mut entrance = self.entrance.lock();
        let is_new = std::mem::replace(last_run, entrance.run) != entrance.run;
        if let Some(task) = entrance.task.filter(|_| is_new && entrance.seats_taken < entrance.seats) {
            entrance.seats_taken += 1;
            self.inside.fetch_add(1, Relaxed);
            Admission::Enter { task, seat: entrance.seats_taken }
        } else if entrance.stay && is_patient {
            Admission::Wait { news: self.news.load(Relaxed) }
        } else {
            entrance.invited -= 1;
            Admission::Leave
        }
    }

    /// Returns whether any came in time. The news is only a cue to look at the entrance again, under its lock.
    fn wait_for_other_news(&self, news: u32) -> bool {
        (0..PATIENCE_ON_CALL).any(|round| {
            pause(round);
            self.news.load(Relaxed) != news
        })
    }

    /// The last helper is usually within one job of its end, so this spins before it sleeps.
    fn wait_until_empty(&self) {
        let is_empty = || self.inside.load(Acquire) == 0;
        let mut round = 0;
        while !is_empty() {
            if round < PATIENCE {
                pause(round);
                round += 1;
            } else {
                self.parking.park_unless(is_empty);
            }
        }
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;
    use std::cell::RefCell;

    #[test]
    fn a_pool_that_never_answers_holds_no_more_invitations_than_seats() {
        let mut gate = Gate::default();
        let queued = RefCell::new(Vec::new());
        for seats in [2, 3, 1, 3, 3] {
            gate.run(seats, false, |invitation| queued.borrow_mut().push(invitation), &|_| unreachable!(), || ());
        }
        assert_eq!(queued.borrow().len(), 3);

        // Old invitations serve a later run, as far as its seats go.
        let seated = Mutex::new(Vec::new());
        let answer_all = || queued.take().into_iter().for_each(Invitation::answer);
        gate.run(2, false, |_| unreachable!(), &|seat| seated.lock().push(seat), answer_all);
        assert_eq!(*seated.lock(), [1, 2]);
    }
}

#[cfg(all(test, loom))]
mod tests {
    use super::*;
    use crate::pool::sync::testing::{Counter, fail, has_failed, model};
    use std::cell::RefCell;

    /// Stands in for rayon: a thread for each invitation.
    #[derive(Default)]
    struct Threads(RefCell<Vec<loom::thread::JoinHandle<()>>>);

    impl Threads {
        fn send(&self, invitation: Invitation) {
            self.0.borrow_mut().push(loom::thread::spawn(|| invitation.answer()));
        }

        fn join(self) {
            self.0.take().into_iter().for_each(|thread| thread.join().unwrap());
        }
    }

    /// The caller writes the seats' counters before and after each run, which stands for freeing the task. loom fails
    /// if a helper's write is not ordered between the two.
    fn check_runs(seats_by_run: &'static [usize], stay: bool, preemptions: usize) {
        model(preemptions, move || {
            let mut gate = Gate::default();
            let threads = Threads::default();
            let counters = Arc::new([Counter::default(), Counter::default()]);
            for &seats in seats_by_run {
                let task = |seat: usize| counters[..seats][seat - 1].add(1);
                gate.run(seats, stay, |invitation| threads.send(invitation), &task, || ());
                assert!(counters.iter().all(|counter| counter.take() <= 1));
            }
            gate.dismiss();
            threads.join();
        });
    }

    #[test]
    fn loom_a_late_helper_serves_the_next_run_or_none() {
        check_runs(&[1, 1], false, 3);
    }

    #[test]
    fn loom_a_helper_on_call_enters_each_run_at_most_once_and_leaves_when_dismissed() {
        check_runs(&[1, 1], true, 3);
    }

    #[test]
    fn loom_two_helpers_get_a_seat_each_and_no_more_than_there_are() {
        check_runs(&[2, 1], false, 2);
    }

    #[test]
    fn loom_a_panic_reaches_the_caller_after_the_helper_has_left() {
        for caller_fails in [false, true] {
            model(3, move || {
                let mut gate = Gate::default();
                let threads = Threads::default();
                let entries = Counter::default();
                let task = |_| {
                    entries.add(1);
                    fail();
                };
                let own_work = || if caller_fails { fail() } else { loom::thread::yield_now() };
                let failed = has_failed(|| gate.run(1, false, |invitation| threads.send(invitation), &task, own_work));
                assert_eq!(failed, entries.take() == 1 || caller_fails);
                assert!(!has_failed(|| gate.run(0, false, |_| (), &|_| (), || ())));
                threads.join();
            });
        }
    }
}
