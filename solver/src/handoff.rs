//! How packs reach the workers and come back.

use crate::pool::workers::Workers;
use crate::substeps::{Scratch, Worker};
use std::marker::PhantomData;

/// The jobs of one [`Handoff::run`], by index.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// The jobs, in the order in which to start them.
    pub order: &'a [u32],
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
    helpers: parallel::Helpers<T>,
    jobs: PhantomData<T>,
}

impl<T: Default + Send> Handoff<T> {
    /// Calls `solve` once on each job of the batch, along with the job that its worker will do next, if that is known.
    ///
    /// It waits only for threads that are at work on the batch, so it ends however busy the pool is.
    ///
    /// # Panics
    /// If `solve` does, on any thread. Jobs of the batch may then have been replaced by default ones.
    pub fn run(
        &mut self,
        workers: &Workers,
        jobs: &mut [T],
        batch: Batch,
        solve: impl Fn(&mut T, Option<&mut T>, &mut Worker) + Sync,
    ) {
        #[cfg(feature = "parallel")]
        if (batch.order.len() > 1 || batch.first_is_giant)
            && let Some(team) = workers.team()
        {
            return self.helpers.run(&team, jobs, batch, &mut self.scratch, solve);
        }
        #[cfg(not(feature = "parallel"))]
        let _ = workers;

        let mut worker = Worker::alone(&mut self.scratch);
        for (position, &index) in batch.order.iter().enumerate() {
            let next = batch.order.get(position + 1).copied().or(batch.next);
            match next.and_then(|next| jobs.get_disjoint_mut([index as usize, next as usize]).ok()) {
                Some([job, next]) => solve(job, Some(next), &mut worker),
                None => solve(&mut jobs[index as usize], None, &mut worker),
            }
        }
    }
}

#[cfg(feature = "parallel")]
mod parallel {
    use super::{Batch, Scratch, Worker};
    use crate::pool::cores::HelperCores;
    use crate::pool::queue::Queue;
    use crate::pool::sharing::crew::{Crew, Owner};
    use crate::pool::sharing::gate::{Gate, Invitation};
    use crate::pool::workers::parallel::Team;
    use parking_lot::Mutex;

    /// What a run on several threads needs.
    #[derive(Debug)]
    pub(super) struct Helpers<T> {
        /// One for each seat at the gate.
        scratch: Vec<Mutex<Scratch>>,
        gate: Gate,
        queue: Queue<T>,
        crew: Crew,
        cores: HelperCores,
    }

    impl<T> Default for Helpers<T> {
        fn default() -> Self {
            Self {
                scratch: Vec::new(),
                gate: Gate::default(),
                queue: Queue::with_capacity(0),
                crew: Crew::default(),
                cores: HelperCores::default(),
            }
        }
    }

    impl<T: Default + Send> Helpers<T> {
        /// The calling thread takes the first job, and all threads take the rest from the queue. If the first is giant,
        /// a helper that finds the queue empty joins its crew.
        pub fn run(
            &mut self,
            team: &Team,
            jobs: &mut [T],
            batch: Batch,
            own_scratch: &mut Scratch,
            solve: impl Fn(&mut T, Option<&mut T>, &mut Worker) + Sync,
        ) {
            let Self { scratch, gate, queue, crew, cores } = self;
            let Some((&first, rest)) = batch.order.split_first() else { return };
            // A crew spins, so more members than cores would only take time from the owner.
            let crew_size = if batch.first_is_giant { team.threads.min(cores.with_caller()) } else { 1 };
            let threads = team.threads.min(batch.order.len()).max(crew_size);
            let seats = threads - 1;
            scratch.resize_with(seats.max(scratch.len()), Mutex::default);
            queue.submit(jobs, rest);

            let (owner, helper) = crew.open();
            let drain_queue = |scratch: &mut Scratch| {
                let mut worker = Worker::alone(scratch);
                queue.work(threads, |job, next| solve(job, next, &mut worker));
            };
            let help = |seat: usize| {
                drain_queue(&mut scratch[seat - 1].lock());
                if seat < crew_size {
                    cores.report();
                    helper.help(seat, crew_size);
                }
            };
            // This closure holds the `Owner`, so the crew is let go before the gate waits for it, also in a panic.
            let own_work = || {
                let crew = if crew_size > 1 { owner } else { Owner::default() };
                solve(&mut jobs[first as usize], None, &mut Worker { scratch: own_scratch, crew });
                drain_queue(own_scratch);
            };
            let send = |invitation: Invitation| team.spawn(|| invitation.answer());
            gate.run(seats, send, &help, own_work);
            queue.collect(jobs);
        }
    }
}

#[cfg(all(test, feature = "parallel", not(loom)))]
mod tests {
    use super::*;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    #[test]
    fn a_panic_in_any_job_reaches_the_caller_and_the_next_run_is_whole() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let workers = Workers::in_pool(pool.into(), 3);
        let batch = Batch { order: &[0, 1, 2, 3, 4, 5], first_is_giant: true, next: None };
        let mut handoff = Handoff::default();
        for failing in 0..6 {
            let fail = |job: &mut u32, _: Option<&mut u32>, _: &mut Worker| assert_ne!(*job, failing);
            let run = || handoff.run(&workers, &mut [0, 1, 2, 3, 4, 5], batch, fail);
            assert!(catch_unwind(AssertUnwindSafe(run)).is_err());

            let mut jobs = [10, 11, 12, 13, 14, 15];
            handoff.run(&workers, &mut jobs, batch, |job, _, _| *job *= 2);
            assert_eq!(jobs, [20, 22, 24, 26, 28, 30]);
        }
    }
}
