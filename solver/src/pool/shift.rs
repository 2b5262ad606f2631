//! The threads of one step, which stay on call from one parallel phase to the next.
//!
//! To wake a thread takes about as long as a short phase does. So a helper that has come once waits at the gate for the
//! next phase, until the shift ends or its patience does. The caller never waits for a helper that is only on call.

use super::distance::Distance;
use super::rehearsal::Rehearsal;
use super::workers::Workers;
use crate::stopwatch::Stopwatch;
use std::time::Duration;
#[cfg(feature = "parallel")]
use {
    super::cores::HelperCores,
    super::distance::LONGEST_ANSWER,
    super::float_mode::has_default_float_mode,
    super::sharing::gate::{Gate, Invitation},
    super::workers::parallel::Team,
    parking_lot::Mutex,
    std::cell::OnceCell,
    std::sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// What a caller keeps from one [`Shift`] to the next.
#[derive(Debug, Default)]
pub struct Helpers {
    #[cfg(feature = "parallel")]
    gate: Gate,
    #[cfg(feature = "parallel")]
    cores: HelperCores,
    /// The most helpers that a phase of the last shift had seats for.
    #[cfg(feature = "parallel")]
    most_seats: usize,
    distance: Distance,
}

/// The calling thread and its helpers, for as long as this lives. It touches no pool until there is work to share.
#[cfg_attr(not(feature = "parallel"), allow(dead_code))]
pub struct Shift<'a> {
    workers: &'a Workers,
    helpers: &'a mut Helpers,
    pub(crate) rehearsal: Option<Rehearsal>,
    #[cfg(feature = "parallel")]
    team: OnceCell<Option<Team>>,
}

impl<'a> Shift<'a> {
    /// Starts a shift. If the last one had helpers, they are called at once, and wake while the first serial phase runs.
    pub fn new(workers: &'a Workers, helpers: &'a mut Helpers) -> Self {
        #[cfg_attr(not(feature = "parallel"), allow(unused_mut))]
        let mut shift = Self {
            workers,
            helpers,
            rehearsal: if let Workers::Rehearsed(rehearsal) = workers { Some(*rehearsal) } else { None },
            #[cfg(feature = "parallel")]
            team: OnceCell::new(),
        };
        #[cfg(feature = "parallel")]
        shift.call_early();
        shift
    }

    /// The most threads that work at once, the calling one included.
    pub fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        if let Some(team) = self.team.get_or_init(|| self.workers.team()) {
            return team.threads;
        }
        self.rehearsal.as_ref().map_or(1, Rehearsal::threads)
    }

    /// Whether the helpers were last found to be so far away that only large jobs gain from them.
    pub fn are_helpers_far(&self) -> bool {
        self.rehearsal.map_or(self.helpers.distance.is_far, |rehearsal| rehearsal.is_far())
    }

    /// Says that there is work enough for near helpers. Once in some shifts, it then finds out how far they are.
    pub fn watch_distance(&mut self) {
        self.helpers.distance.is_wanted = true;
        #[cfg(feature = "parallel")]
        if self.helpers.distance.is_due
            && let Some(first) = self.time_answer()
            && let [Some(second), Some(third)] = [self.time_answer(), self.time_answer()]
        {
            self.helpers.distance.note_answers([first, second, third]);
        }
    }

    /// How long the shift would have taken with all its threads, given the `time` that it did take. Those differ in a rehearsal.
    pub fn projected(&self, time: Duration) -> Duration {
        self.rehearsal.map_or(time, |rehearsal| rehearsal.projected(time))
    }

    /// Calls `work` once on each piece, on any thread, with that thread's scratch space.
    ///
    /// # Panics
    /// If `work` does, on any thread.
    pub fn for_each<T: Send, S: Default + Send>(
        &mut self,
        pieces: impl Iterator<Item = T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        scratch.resize_with(scratch.len().max(1), S::default);
        #[cfg(feature = "parallel")]
        if self.rehearsal.is_none() && self.threads() > 1 {
            return self.deal(pieces.collect(), scratch, work);
        }
        let mut times = Vec::new();
        for piece in pieces {
            let watch = self.rehearsal.map(|_| Stopwatch::start());
            work(piece, &mut scratch[0]);
            times.extend(watch.map(|mut watch| watch.lap()));
        }
        self.rehearsal.iter_mut().for_each(|rehearsal| rehearsal.share(&times, None));
    }
}

#[cfg(feature = "parallel")]
impl Shift<'_> {
    /// How many of the threads can run at the same time.
    pub(crate) fn cores(&self) -> usize {
        self.threads().min(self.helpers.cores.with_caller())
    }

    fn call_early(&mut self) {
        self.helpers.distance.start_shift();
        let seats = self.helpers.most_seats.max(self.helpers.distance.is_due.into());
        if seats > 0 && self.threads() > 1 && self.cores() == self.threads() {
            self.run(seats.min(self.threads() - 1), &|_| (), || ());
        } else {
            self.helpers.distance.is_due = false;
        }
        self.helpers.most_seats = 0;
    }

    /// How long a helper that is on call takes to answer, if there is one.
    fn time_answer(&mut self) -> Option<Duration> {
        let has_answered = AtomicBool::new(false);
        let mut watch = Stopwatch::start();
        let mut time = Duration::ZERO;
        let wait = || {
            while time < LONGEST_ANSWER && !has_answered.load(Relaxed) {
                time += watch.lap();
            }
            time += watch.lap();
        };
        let seats = self.helpers.most_seats;
        self.run(1, &|_| has_answered.store(true, Relaxed), wait);
        self.helpers.most_seats = seats;
        (time < LONGEST_ANSWER).then_some(time)
    }

    /// Calls `own_work`, while up to `seats` helpers each call `task` once with their seat's number, from 1 up. Perhaps
    /// none does.
    pub(crate) fn run(&mut self, seats: usize, task: &(dyn Fn(usize) + Sync), own_work: impl FnOnce()) {
        // A helper on call spins, so with more threads than cores it would take time from those at work.
        let stay = self.cores() == self.threads();
        let Some(Some(team)) = self.team.get() else { return own_work() };
        let Helpers { gate, cores, most_seats, .. } = self.helpers;
        *most_seats = seats.max(*most_seats);
        // A thread in another floating-point mode would give other bits, so it leaves the work to the others.
        let reply = |invitation: Invitation| {
            if has_default_float_mode() { invitation.answer() } else { invitation.decline() }
        };
        let send = |invitation: Invitation| team.spawn(move || reply(invitation));
        let task = |seat: usize| {
            cores.report();
            task(seat);
        };
        gate.run(seats, stay, send, &task, own_work);
    }

    /// Each thread takes from a hand of consecutive pieces, so that from phase to phase and from step to step the same
    /// data tends to meet the same core's cache. When its own hand is empty, it takes from the back of the others.
    fn deal<T: Send, S: Default + Send>(
        &mut self,
        pieces: Vec<T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        let count = pieces.len();
        let threads = self.threads().min(count).max(1);
        scratch.resize_with(scratch.len().max(threads), S::default);
        let mut pieces = pieces.into_iter();
        let mut hand = |seat: usize| {
            let size = count * (seat + 1) / threads - count * seat / threads;
            Mutex::new(Vec::from_iter(pieces.by_ref().take(size)).into_iter())
        };
        let seats: Vec<_> =
            (0..threads).zip(scratch).map(|(seat, scratch)| (hand(seat), Mutex::new(scratch))).collect();
        let task = |seat: usize| {
            let mut scratch = seats[seat].1.lock();
            for owner in (seat..threads).chain(0..seat) {
                let hand = &seats[owner].0;
                let take = || if owner == seat { hand.lock().next() } else { hand.lock().next_back() };
                std::iter::from_fn(take).for_each(|piece| work(piece, &mut scratch));
            }
        };
        if threads == 1 { task(0) } else { self.run(threads - 1, &task, || task(0)) }
    }
}

#[cfg(feature = "parallel")]
impl Drop for Shift<'_> {
    fn drop(&mut self) {
        if let Some(Some(_)) = self.team.get() {
            self.helpers.gate.dismiss();
        }
    }
}

#[cfg(all(test, feature = "parallel", not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn each_piece_is_done_once_in_every_phase_of_every_shift() {
        for threads in [2, 3, 9] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build().unwrap();
            let workers = Workers::in_pool(pool.into(), threads);
            let mut helpers = Helpers::default();
            for count in 0..40 {
                let mut shift = Shift::new(&workers, &mut helpers);
                let mut pieces = vec![0; count];
                let mut done_by_thread: Vec<usize> = Vec::new();
                for _ in 0..5 {
                    shift.for_each(pieces.iter_mut(), &mut done_by_thread, |piece, done| {
                        *piece += 1;
                        *done += 1;
                        std::thread::yield_now();
                    });
                }
                assert_eq!(pieces, vec![5; count]);
                assert_eq!(done_by_thread.iter().sum::<usize>(), 5 * count);
            }
        }
    }
}
