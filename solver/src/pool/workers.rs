//! Which threads a step may ask for help.

/// Where packs are solved.
#[derive(Clone, Debug)]
pub enum Workers {
    /// On the calling thread alone.
    Inline,
    /// On the calling thread alone, in the pieces that several would get.
    Rehearsed(super::rehearsal::Rehearsal),
    /// On the calling thread and in rayon's current pool, which is the global one outside any other.
    #[cfg(feature = "parallel")]
    Current,
    /// On the calling thread and in a given pool. See [`Workers::in_pool`].
    #[cfg(feature = "parallel")]
    Given(parallel::GivenPool),
}

impl Workers {
    /// The most threads that work at once, the calling one included.
    pub fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        if let Some(team) = self.team() {
            return team.threads;
        }
        1
    }
}

#[cfg(feature = "parallel")]
pub(crate) mod parallel {
    use super::Workers;
    use crate::pool::cores;
    use parking_lot::Mutex;
    use rayon::{ThreadPool, ThreadPoolBuilder};
    use std::error::Error;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    impl Workers {
        /// At most `threads` threads: the calling one, and others from `pool`.
        pub fn in_pool(pool: Arc<ThreadPool>, threads: usize) -> Self {
            Self::Given(GivenPool { pool, threads, process: process_id() })
        }

        /// The threads that a step on the calling thread may use, or `None` if it must work alone.
        pub(crate) fn team(&self) -> Option<Team> {
            let team = match self {
                Self::Inline | Self::Rehearsed(_) => None,
                Self::Current => default_team(),
                Self::Given(given) => given.team(),
            };
            team.filter(|team| team.threads > 1)
        }
    }

    /// A pool to ask for help.
    pub(crate) struct Team {
        /// `None` stands for rayon's current pool, to which there is no handle.
        pool: Option<Arc<ThreadPool>>,
        /// The most threads that work at once, the calling one included.
        pub threads: usize,
    }

    impl Team {
        fn current() -> Self {
            Self { pool: None, threads: rayon::current_num_threads() }
        }

        /// Queues a job, and neither waits for it nor runs any other.
        pub fn spawn(&self, job: impl FnOnce() + Send + 'static) {
            match &self.pool {
                Some(pool) => pool.spawn(job),
                None => rayon::spawn(job),
            }
        }
    }

    /// A pool that was chosen for a world.
    #[derive(Clone, Debug)]
    pub struct GivenPool {
        pool: Arc<ThreadPool>,
        threads: usize,
        /// The process in which the pool's threads run.
        process: u32,
    }

    impl GivenPool {
        fn team(&self) -> Option<Team> {
            (self.process == process_id()).then(|| Team { pool: Some(self.pool.clone()), threads: self.threads })
        }
    }

    impl Drop for GivenPool {
        fn drop(&mut self) {
            if self.process != process_id() {
                // Shutting the pool down would take its locks.
                std::mem::forget(self.pool.clone());
            }
        }
    }

    /// Tells the child of a `fork` from its parent. It is never zero.
    ///
    /// The child inherits pools without their threads, and any lock that one of those held stays held for ever. So it
    /// must not touch such a pool at all.
    fn process_id() -> u32 {
        if cfg!(unix) { std::process::id() } else { 1 }
    }

    /// The team of a world with default settings.
    fn default_team() -> Option<Team> {
        static FIRST_PROCESS: AtomicU32 = AtomicU32::new(0);
        static DEFAULT_POOL: Mutex<Option<DefaultPool>> = Mutex::new(None);

        // This comes before the lock, which a fork may also leave held.
        let process = process_id();
        if FIRST_PROCESS.compare_exchange(0, process, Relaxed, Relaxed).is_err_and(|first| first != process) {
            return None;
        }
        // On wasm, rayon falls back to the calling thread, but only if it starts the global pool itself.
        if cfg!(target_family = "wasm") || rayon::current_thread_index().is_some() {
            return Some(Team::current());
        }
        let cores = cores::of_this_thread();
        let mut default_pool = DEFAULT_POOL.lock();
        let default_pool = default_pool.get_or_insert_with(|| DefaultPool::start(cores));
        default_pool.widen_to(cores);
        match &default_pool.source {
            Source::Global => Some(Team::current()),
            Source::Replacement(pool) => Some(Team { pool: Some(pool.clone()), threads: pool.current_num_threads() }),
            Source::Failed => None,
        }
    }

    /// What default settings use when the caller is in no pool.
    struct DefaultPool {
        source: Source,
        /// The cores of the thread that started the pool, if a step did. The user's own choice is never replaced.
        starter_cores: Option<usize>,
    }

    enum Source {
        Global,
        /// Stands in for a global pool that a pinned thread started.
        Replacement(Arc<ThreadPool>),
        /// The threads could not start.
        Failed,
    }

    impl DefaultPool {
        /// Starts rayon's global pool as its first use would, except that this does not panic on failure.
        fn start(cores: usize) -> Self {
            let source = match ThreadPoolBuilder::new().build_global() {
                Ok(()) => return Self { source: Source::Global, starter_cores: Some(cores) },
                // Only an error of the system's has a source. The other one says that somebody was here first.
                Err(error) if error.source().is_some() => Source::Failed,
                // If that attempt failed, rayon tells of it only by a panic.
                Err(_) if std::panic::catch_unwind(rayon::current_num_threads).is_err() => Source::Failed,
                Err(_) => Source::Global,
            };
            Self { source, starter_cores: None }
        }

        /// A pool takes its size and its affinity from the thread that starts it, and the global one starts only once.
        /// So a caller with more cores than that thread had gets a new pool, sized by the same rule.
        fn widen_to(&mut self, cores: usize) {
            if self.starter_cores.is_some_and(|starter_cores| starter_cores < cores) {
                self.starter_cores = Some(cores);
                if let Ok(pool) = ThreadPoolBuilder::new().thread_name(|index| format!("skerry-{index}")).build() {
                    self.source = Source::Replacement(pool.into());
                }
            }
        }
    }
}
