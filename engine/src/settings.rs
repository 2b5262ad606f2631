//! What is chosen for a whole world.

use crate::builders::Rules;
use crate::error::{Result, check};
use skerry2d_solver::lanes::SimdLevel;
use skerry2d_solver::{Rehearsal, Workers};

/// The settings of a new world, which [`World::new`](crate::World::new) checks. Lengths are in world units: see
/// [`units_per_meter`](Self::units_per_meter).
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings {
    pub(crate) rules: Rules,
    pub(crate) threads: Threads,
    pub(crate) simd: Simd,
    pub(crate) rollback: bool,
    pub(crate) parallel_collision: bool,
    /// The seed of the order in which work is started, if that is shuffled.
    pub(crate) shuffle: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            threads: Threads::default(),
            simd: Simd::default(),
            rollback: true,
            parallel_collision: false,
            shuffle: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Threads {
    #[default]
    All,
    Count(usize),
    Rehearsed(Rehearsal),
    #[cfg(feature = "parallel")]
    Pool(std::sync::Arc<rayon::ThreadPool>),
}

/// How wide the vector code is. It changes the speed, and never the results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// One lane.
    Scalar,
    /// The narrowest vectors of this processor: SSE2 or NEON.
    Baseline,
    /// The widest vectors of this processor.
    #[default]
    Best,
}

impl Settings {
    /// Whether a restore is safe for a game that reads events and moved bodies. It changes no result, and belongs to the
    /// world as its threads do. Default `true`. Without it, snapshots are a little smaller and restores a little quicker.
    ///
    /// - Snapshots hold the last step's events, and [`restore`](crate::World::restore) brings them back. So it does not
    ///   matter whether a game reads them after a step or before the next.
    /// - After a restore, [`moved_bodies`](crate::World::moved_bodies) also lists all that the restore or any step since
    ///   has moved, until the world is two steps past where it was. So no sprite stays in a future that did not happen.
    pub fn rollback(mut self, rollback: bool) -> Self {
        self.rollback = rollback;
        self
    }

    /// The threads that work on a step, the calling one included, from 1 to 1,024. The world starts a pool of its
    /// own for the others, and [`World::new`](crate::World::new) fails if they cannot start. Without the `parallel`
    /// feature there is one thread, whatever this says.
    ///
    /// By default a step asks rayon's current pool for help, which is the global one outside any other. It takes only
    /// the threads that are free: it never waits for another job in the pool, and never runs one. If the global pool
    /// cannot start, the step runs on the calling thread alone.
    ///
    /// The child of a `fork` has none of its parent's pools, so it steps alone too. A world that is made in the child
    /// with this setting has threads again.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Threads::Count(threads);
        self
    }

    /// Solves islands in a pool of yours, on as many threads as it has. The calling thread is one of them. A step takes
    /// only the threads that are free: it never waits for another job in the pool, and never runs one.
    #[cfg(feature = "parallel")]
    pub fn thread_pool(mut self, pool: std::sync::Arc<rayon::ThreadPool>) -> Self {
        self.threads = Threads::Pool(pool);
        self
    }

    /// Whether the workers take part in collision detection too: the pair search, the upkeep of boxes, SAT, the renewal of
    /// manifolds and the search for fast bodies that meet. Where many bodies churn, that is most of a step. Default `false`,
    /// which leaves it to the calling thread.
    ///
    /// Results, events and their order are the same either way, so a snapshot does not record it. The hook is always called
    /// on the calling thread.
    pub fn parallel_collision(mut self, parallel: bool) -> Self {
        self.parallel_collision = parallel;
        self
    }

    /// Has even a small world's work cut into pieces, which start in an order that `seed` decides. It is for checking
    /// determinism, and outside the compatibility promise.
    #[doc(hidden)]
    pub fn shuffled(mut self, seed: u64) -> Self {
        self.shuffle = Some(seed);
        self
    }

    /// Has the calling thread take each step in the pieces that so many threads would get, and project the time that they would
    /// take, given that of a cache line's `crossing` between cores. It is for `skerry bench`, and outside the compatibility promise.
    #[doc(hidden)]
    pub fn rehearsed(mut self, threads: usize, crossing: std::time::Duration) -> Self {
        self.threads = Threads::Rehearsed(Rehearsal::new(threads, crossing));
        self
    }

    /// The width of the broadphase, collision and solver kernels. Default [`Simd::Best`].
    pub fn simd(mut self, simd: Simd) -> Self {
        self.simd = simd;
        self
    }
}

impl Simd {
    pub(crate) fn level(self) -> SimdLevel {
        let narrower = match self {
            Self::Scalar => 0,
            Self::Baseline => 1,
            Self::Best => usize::MAX - 1,
        };
        SimdLevel::available().take(narrower + 1).last().unwrap_or(SimdLevel::SCALAR)
    }
}

impl Threads {
    pub fn start(self) -> Result<Workers> {
        if let Self::Count(threads) = self {
            check::that((1..=1024).contains(&threads), "threads", threads as f64, "from 1 to 1024")?;
        }
        Ok(match self {
            Self::Rehearsed(rehearsal) => Workers::Rehearsed(rehearsal),
            #[cfg(feature = "parallel")]
            Self::All => Workers::Current,
            #[cfg(feature = "parallel")]
            Self::Count(threads @ 2..) => {
                let builder =
                    rayon::ThreadPoolBuilder::new().num_threads(threads - 1).thread_name(|k| format!("skerry-{k}"));
                let pool = builder.build().map_err(|error| crate::Error::Threads(error.to_string()))?;
                Workers::in_pool(pool.into(), threads)
            }
            #[cfg(feature = "parallel")]
            Self::Pool(pool) => {
                let threads = pool.current_num_threads();
                Workers::in_pool(pool, threads)
            }
            _ => Workers::Inline,
        })
    }
}
