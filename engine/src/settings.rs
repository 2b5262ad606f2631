//! What is chosen for a whole world.

use crate::error::{Result, check};
use glam::Vec2;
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

/// The settings that results depend on. They are part of the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    pub gravity: Vec2,
    pub substeps: u32,
    pub sleep: bool,
    pub units_per_meter: f32,
    /// In metres a second.
    pub hit_speed: f32,
    /// In metres a second.
    pub max_speed: f32,
    pub max_boost: u32,
    pub base_pairs: u32,
    pub pairs_per_shape: u32,
    pub contact_hertz: f32,
    pub contact_damping: f32,
    pub joint_hertz: f32,
    pub joint_damping: f32,
    /// In metres a second.
    pub max_push_speed: f32,
    /// In metres a second.
    pub min_bounce_speed: f32,
    /// In metres a second.
    pub sleep_speed: f32,
    pub sleep_time: f32,
    pub max_strain: f32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            gravity: Vec2::new(0.0, -10.0),
            substeps: 4,
            sleep: true,
            units_per_meter: 1.0,
            hit_speed: 1.0,
            max_speed: 1000.0,
            max_boost: 32,
            base_pairs: 500_000,
            pairs_per_shape: 32,
            contact_hertz: 30.0,
            contact_damping: 10.0,
            joint_hertz: 60.0,
            joint_damping: 0.5,
            max_push_speed: 3.0,
            min_bounce_speed: 0.05,
            sleep_speed: 0.05,
            sleep_time: 0.5,
            max_strain: 0.02,
        }
    }
}

impl Rules {
    pub fn check(&self) -> Result<()> {
        check::vector("gravity", self.gravity)?;
        check::that((1..=256).contains(&self.substeps), "substeps", self.substeps, "from 1 to 256")?;
        check::that(
            (1e-6..=1e6).contains(&self.units_per_meter),
            "units_per_meter",
            self.units_per_meter,
            "from 1e-6 to 1e6",
        )?;
        check::non_negative("hit_speed", self.hit_speed)?;
        check::that(
            self.max_speed > 0.0 && self.max_speed <= 1e9,
            "max_speed",
            self.max_speed,
            "above zero and at most 1e9",
        )?;
        let within = |name, value: f32, low: f32, high: f32, range| {
            check::that((low..=high).contains(&value), name, value, range)
        };
        within("contact_hertz", self.contact_hertz, 0.01, 1e6, "from 0.01 to 1e6")?;
        within("contact_damping", self.contact_damping, 0.0, 1e3, "from 0 to 1000")?;
        within("joint_hertz", self.joint_hertz, 0.01, 1e6, "from 0.01 to 1e6")?;
        within("joint_damping", self.joint_damping, 0.0, 1e3, "from 0 to 1000")?;
        within("max_push_speed", self.max_push_speed, 0.0, 1e9, "from 0 to 1e9")?;
        within("min_bounce_speed", self.min_bounce_speed, 0.0, 1e9, "from 0 to 1e9")?;
        within("sleep_speed", self.sleep_speed, 0.0, 1e9, "from 0 to 1e9")?;
        within("sleep_time", self.sleep_time, 1e-6, 1e3, "from 1e-6 to 1000")?;
        within("max_strain", self.max_strain, 1e-6, 1.0, "from 1e-6 to 1")?;
        check_boost("max_boost", self.max_boost)
    }
}

pub(crate) fn check_boost(name: &'static str, boost: u32) -> Result<()> {
    check::that((1..=64).contains(&boost), name, boost, "from 1 to 64")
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
    /// The acceleration of gravity, in units a second squared. Default `[0, -10]`.
    pub fn gravity(mut self, gravity: impl Into<Vec2>) -> Self {
        self.rules.gravity = gravity.into();
        self
    }

    /// The substeps in each step, from 1 to 256. More cost time and make stacks and chains stiffer. Default 4.
    ///
    /// A step of over 1/60 s takes more in proportion, up to four times as many, as far as the springs need them.
    pub fn substeps(mut self, substeps: u32) -> Self {
        self.rules.substeps = substeps;
        self
    }

    /// Whether islands that have come to rest stop being simulated. Default `true`.
    pub fn sleep(mut self, sleep: bool) -> Self {
        self.rules.sleep = sleep;
        self
    }

    /// How many world units make a metre, such as 50 for pixels. It scales the engine's tolerances, and none of
    /// your own numbers, gravity included. It may be from 1e-6 to 1e6. Default 1.
    pub fn units_per_meter(mut self, units: f32) -> Self {
        self.rules.units_per_meter = units;
        self
    }

    /// The approach speed, in metres a second, above which a collision gives an [`Event::Hit`](crate::Event::Hit).
    /// Default 1.
    pub fn hit_speed(mut self, meters_per_second: f32) -> Self {
        self.rules.hit_speed = meters_per_second;
        self
    }

    /// The speed, in metres a second, that no dynamic body keeps beyond one step. Default 1,000.
    pub fn max_speed(mut self, meters_per_second: f32) -> Self {
        self.rules.max_speed = meters_per_second;
        self
    }

    /// The most that the frequency of contacts under strain may be multiplied by, from 1 to 64, and with it an island's
    /// substeps. One turns all stiffening off. Default 32.
    pub fn max_boost(mut self, factor: u8) -> Self {
        self.rules.max_boost = factor.into();
        self
    }

    /// The overlap, as a share of the thinner shape's thickness, above which contacts are stiffened. Joints and towers
    /// are held in proportion. Less is firmer and costs more time. From 1e-6 to 1. Default 0.02.
    pub fn max_strain(mut self, share: f32) -> Self {
        self.rules.max_strain = share;
        self
    }

    /// The frequency of the spring that pushes an overlap out, in hertz, from 0.01 to 1e6. It is held to an eighth of the
    /// rate of substeps, so to go above the default, raise [`substeps`](Self::substeps) too. Default 30.
    pub fn contact_hertz(mut self, hertz: f32) -> Self {
        self.rules.contact_hertz = hertz;
        self
    }

    /// The damping ratio of that spring, from 0 to 1,000. Default 10.
    pub fn contact_damping(mut self, ratio: f32) -> Self {
        self.rules.contact_damping = ratio;
        self
    }

    /// The frequency of the springs that stand for rigid joints and limits, in hertz, from 0.01 to 1e6. It is held to a
    /// quarter of the rate of substeps. From the default of 60 up, joints that would give too much are solved exactly. Below it
    /// they stay soft.
    pub fn joint_hertz(mut self, hertz: f32) -> Self {
        self.rules.joint_hertz = hertz;
        self
    }

    /// The damping ratio of those springs, from 0 to 1,000. A higher one mends errors more slowly, and at the highest
    /// frequency can make a machine of many joints shake. Default 0.5.
    pub fn joint_damping(mut self, ratio: f32) -> Self {
        self.rules.joint_damping = ratio;
        self
    }

    /// The highest speed at which an overlap is pushed out, in metres a second, from 0 to 1e9. Default 3.
    pub fn max_push_speed(mut self, meters_per_second: f32) -> Self {
        self.rules.max_push_speed = meters_per_second;
        self
    }

    /// The approach speed below which nothing bounces, in metres a second, from 0 to 1e9. Nor does anything bounce at a
    /// speed that gravity, or the load on it, adds in two steps. Default 0.05.
    pub fn min_bounce_speed(mut self, meters_per_second: f32) -> Self {
        self.rules.min_bounce_speed = meters_per_second;
        self
    }

    /// The speed of a body's fastest point below which it counts as quiet, in metres a second, from 0 to 1e9. Default 0.05.
    pub fn sleep_speed(mut self, meters_per_second: f32) -> Self {
        self.rules.sleep_speed = meters_per_second;
        self
    }

    /// How long all of an island's bodies must be quiet before it sleeps, in seconds, from 1e-6 to 1,000. Default 0.5.
    pub fn sleep_time(mut self, seconds: f32) -> Self {
        self.rules.sleep_time = seconds;
        self
    }

    /// Refuses a step in which more than `base + per_shape * shapes` pairs of shapes overlap, rather than run out
    /// of memory. Each sensor's first `32 * per_shape` pairs do not count. Default 500,000 and 32.
    pub fn pair_budget(mut self, base: u32, per_shape: u32) -> Self {
        self.rules.base_pairs = base;
        self.rules.pairs_per_shape = per_shape;
        self
    }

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
