//! How packs reach the workers and come back.

use crate::pool::hands::Hands;
use crate::pool::rehearsal::Rehearsal;
use crate::pool::shift::Shift;
use crate::stopwatch::Stopwatch;
use crate::substeps::{Scratch, Worker};
use std::marker::PhantomData;

/// The jobs of one [`Handoff::run`], by index.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// The jobs, in the order in which to start them.
    pub order: &'a [u32],
    /// How many of the first are so large that whoever is free should start them.
    pub large: usize,
    /// Whether workers that run out of jobs help with the first.
    pub first_is_giant: bool,
    /// The first job of the batch after this one.
    pub next: Option<u32>,
}

/// Hands jobs of type `T` to the workers and puts them back in index order. It keeps its buffers between runs.
#[derive(Debug, Default)]
pub struct Handoff<T> {
    /// The calling thread's.
    scratch: Scratch,
    #[cfg(feature = "parallel")]
    sharing: parallel::Sharing<T>,
    jobs: PhantomData<T>,
}

impl<T: Default + Send> Handoff<T> {
    /// Calls `solve` once on each job of the batch, along with the job that its worker will do next, if that is known.
    /// Without a `shift`, the calling thread does them all.
    ///
    /// It waits only for threads that are at work on the batch, so it ends however busy the pool is.
    ///
    /// # Panics
    /// If `solve` does, on any thread. Jobs of the batch may then have been replaced by default ones.
    pub fn run(
        &mut self,
        shift: Option<&mut Shift>,
        jobs: &mut [T],
        batch: Batch,
        solve: impl Fn(&mut T, Option<&mut T>, &mut Worker) + Sync,
    ) {
        let is_shared = batch.order.len() > 1 || batch.first_is_giant;
        match shift.filter(|shift| is_shared && shift.threads() > 1) {
            Some(Shift { rehearsal: Some(rehearsal), .. }) => {
                let mut with_crew = batch.first_is_giant.then(|| rehearsal.afresh());
                let mut times = Vec::new();
                let mut watch = Stopwatch::start();
                self.run_in_turn(jobs, batch, with_crew.as_mut(), &solve, &mut || times.push(watch.lap()));
                rehearsal.share(&times, with_crew);
            }
            #[cfg(feature = "parallel")]
            Some(shift) => self.sharing.run(shift, jobs, batch, &mut self.scratch, solve),
            _ => self.run_in_turn(jobs, batch, None, &solve, &mut || ()),
        }
    }

    /// Does each job on the calling thread, and calls `after_each`. The first may rehearse with a crew.
    fn run_in_turn(
        &mut self,
        jobs: &mut [T],
        batch: Batch,
        mut with_crew: Option<&mut Rehearsal>,
        solve: &dyn Fn(&mut T, Option<&mut T>, &mut Worker),
        after_each: &mut dyn FnMut(),
    ) {
        for (position, &index) in batch.order.iter().enumerate() {
            let hands = with_crew.take().map_or_else(Hands::default, Hands::in_rehearsal);
            let mut worker = Worker { scratch: &mut self.scratch, hands };
            let next = batch.order.get(position + 1).copied().or(batch.next);
            match next.and_then(|next| jobs.get_disjoint_mut([index as usize, next as usize]).ok()) {
                Some([job, next]) => solve(job, Some(next), &mut worker),
                None => solve(&mut jobs[index as usize], None, &mut worker),
            }
            after_each();
        }
    }
}

#[cfg(feature = "parallel")]
mod parallel {
    use super::{Batch, Hands, Scratch, Shift, Worker};
    use crate::pool::queue::Queue;
    use crate::pool::sharing::crew::Crew;
    use parking_lot::Mutex;

    /// What a run on several threads needs.
    #[derive(Debug)]
    pub(super) struct Sharing<T> {
        /// One for each seat at the gate.
        scratch: Vec<Mutex<Scratch>>,
        queue: Queue<T>,
        crew: Crew,
    }

    impl<T> Default for Sharing<T> {
        fn default() -> Self {
            Self { scratch: Vec::new(), queue: Queue::with_capacity(0), crew: Crew::default() }
        }
    }

    impl<T: Default + Send> Sharing<T> {
        /// All threads take jobs from the queue. But the calling thread begins with the first if that is giant, and a helper
        /// that finds the queue empty then joins its crew.
        pub fn run(
            &mut self,
            shift: &mut Shift,
            jobs: &mut [T],
            batch: Batch,
            own_scratch: &mut Scratch,
            solve: impl Fn(&mut T, Option<&mut T>, &mut Worker) + Sync,
        ) {
            let Self { scratch, queue, crew } = self;
            let (giant, rest) = batch.order.split_at(batch.first_is_giant.into());
            // A crew spins, so more members than cores would only take time from the owner.
            let crew_size = if batch.first_is_giant { shift.cores() } else { 1 };
            let threads = shift.threads().min(batch.order.len()).max(crew_size);
            let seats = threads - 1;
            scratch.resize_with(seats.max(scratch.len()), Mutex::default);
            queue.submit(jobs, rest, batch.large.saturating_sub(giant.len()), shift.threads());

            let (owner, helper) = crew.open();
            let drain_queue = |seat: usize, scratch: &mut Scratch| {
                let mut worker = Worker { scratch, hands: Hands::default() };
                queue.work(seat, |job, next| solve(job, next, &mut worker));
            };
            let help = |seat: usize| {
                drain_queue(seat, &mut scratch[seat - 1].lock());
                if seat < crew_size {
                    helper.help(seat, crew_size);
                }
            };
            // This closure holds the `Owner`, so the crew is let go before the gate waits for it, also in a panic.
            let own_work = || {
                let hands = Hands::of_crew(owner, crew_size);
                match giant {
                    &[giant] => solve(&mut jobs[giant as usize], None, &mut Worker { scratch: own_scratch, hands }),
                    _ => drop(hands),
                }
                drain_queue(0, own_scratch);
            };
            shift.run(seats, &help, own_work);
            queue.collect(jobs);
        }
    }
}

#[cfg(all(test, feature = "parallel", not(loom)))]
mod tests {
    use super::*;
    use crate::{Helpers, Workers};
    use std::panic::{AssertUnwindSafe, catch_unwind};

    #[test]
    fn a_panic_in_any_job_reaches_the_caller_and_the_next_run_is_whole() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let workers = Workers::in_pool(pool.into(), 3);
        let batch = Batch { order: &[0, 1, 2, 3, 4, 5], large: 2, first_is_giant: true, next: None };
        let mut handoff = Handoff::default();
        let mut helpers = Helpers::default();
        let mut shift = Shift::new(&workers, &mut helpers);
        for failing in 0..6 {
            let fail = |job: &mut u32, _: Option<&mut u32>, _: &mut Worker| assert_ne!(*job, failing);
            let run = || handoff.run(Some(&mut shift), &mut [0, 1, 2, 3, 4, 5], batch, fail);
            assert!(catch_unwind(AssertUnwindSafe(run)).is_err());

            let mut jobs = [10, 11, 12, 13, 14, 15];
            handoff.run(Some(&mut shift), &mut jobs, batch, |job, _, _| *job *= 2);
            assert_eq!(jobs, [20, 22, 24, 26, 28, 30]);
        }
    }
}
