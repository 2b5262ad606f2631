//! The workers, and how packs reach them and come back.

mod crew;
#[cfg(feature = "parallel")]
mod queue;
mod sync;

pub(crate) use crew::Crew;

use crate::substeps::Scratch;
use parking_lot::Mutex;

/// Where packs are solved.
#[derive(Clone, Debug)]
pub enum Workers {
    /// On the calling thread alone.
    Inline,
    /// On the calling thread and in rayon's current pool, which is the global one outside any other.
    #[cfg(feature = "parallel")]
    Current,
    /// On the calling thread and in a given pool.
    #[cfg(feature = "parallel")]
    Pool {
        /// The pool.
        pool: std::sync::Arc<rayon::ThreadPool>,
        /// The most threads that work at once, the calling one included.
        threads: usize,
    },
}

impl Workers {
    /// The most threads that work at once, the calling one included.
    pub fn threads(&self) -> usize {
        match self {
            Self::Inline => 1,
            #[cfg(feature = "parallel")]
            Self::Current => rayon::current_num_threads(),
            #[cfg(feature = "parallel")]
            Self::Pool { threads, .. } => *threads,
        }
    }
}

/// What a thread brings to the solving of a pack.
#[derive(Debug)]
pub struct Worker<'a> {
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) crew: Option<&'a Crew>,
}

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
#[derive(Debug)]
pub struct Handoff<T> {
    scratch: Vec<Mutex<Scratch>>,
    #[cfg(feature = "parallel")]
    queue: queue::Queue<T>,
    #[cfg(feature = "parallel")]
    crew: Crew,
    jobs: std::marker::PhantomData<T>,
}

impl<T> Default for Handoff<T> {
    fn default() -> Self {
        Self {
            scratch: vec![Mutex::default()],
            #[cfg(feature = "parallel")]
            queue: queue::Queue::with_capacity(0),
            #[cfg(feature = "parallel")]
            crew: Crew::default(),
            jobs: std::marker::PhantomData,
        }
    }
}

impl<T: Default + Send> Handoff<T> {
    /// Calls `solve` once on each job of the batch, along with the job that its worker will do next, if that is known.
    pub fn run(
        &mut self,
        workers: &Workers,
        jobs: &mut [T],
        Batch { order, first_is_giant, next }: Batch,
        solve: impl Fn(&mut T, Option<&mut T>, &mut Worker) + Sync,
    ) {
        #[cfg(feature = "parallel")]
        if (order.len() > 1 || first_is_giant) && workers.threads() > 1 {
            return self.run_in_parallel(workers, jobs, order, first_is_giant, solve);
        }
        let _ = (workers, first_is_giant);
        let mut worker = Worker { scratch: self.scratch[0].get_mut(), crew: None };
        for (position, &index) in order.iter().enumerate() {
            let next = order.get(position + 1).copied().or(next).map_or(usize::MAX, |next| next as usize);
            match jobs.get_disjoint_mut([index as usize, next]) {
                Ok([job, next]) => solve(job, Some(next), &mut worker),
                Err(_) => solve(&mut jobs[index as usize], None, &mut worker),
            }
        }
    }

    #[cfg(feature = "parallel")]
    fn run_in_parallel(
        &mut self,
        workers: &Workers,
        jobs: &mut [T],
        order: &[u32],
        first_is_giant: bool,
        solve: impl Fn(&mut T, Option<&mut T>, &mut Worker) + Sync,
    ) {
        // Helpers spin, so more of them than cores would only take time from the owner.
        let crew_size = if first_is_giant { workers.threads().min(sync::cores()) } else { 0 };
        let threads = workers.threads().min(order.len()).max(crew_size);
        self.scratch.resize_with(threads.max(self.scratch.len()), Mutex::default);
        self.queue.submit(jobs, &order[1..]);
        let queue = &self.queue;
        let crew = &self.crew;
        let scratch = &self.scratch;
        let first = &mut jobs[order[0] as usize];
        let drain = |scratch: &mut Scratch| {
            queue.work(threads, |job, next| solve(job, next, &mut Worker { scratch, crew: None }))
        };
        let shift = crew.open();
        let other = |index: usize| {
            drain(&mut scratch[index].lock());
            if index < crew_size {
                crew.help(index, crew_size);
            }
        };
        in_scope(workers, |scope| {
            (1..threads).for_each(|index| scope.spawn(move |_| other(index)));
            let scratch = &mut scratch[0].lock();
            solve(first, None, &mut Worker { scratch, crew: (crew_size > 1).then_some(crew) });
            drop(shift);
            drain(scratch);
        });
        self.queue.collect(jobs);
    }
}

#[cfg(feature = "parallel")]
fn in_scope<'scope>(workers: &Workers, work: impl FnOnce(&rayon::Scope<'scope>)) {
    match workers {
        Workers::Pool { pool, .. } => pool.in_place_scope(work),
        _ => rayon::in_place_scope(work),
    }
}
