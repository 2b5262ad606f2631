//! What is chosen for a whole world.

use crate::error::{Result, check};
use glam::Vec2;
use skerry2d_solver::Workers;
use skerry2d_solver::lanes::SimdLevel;

/// The settings of a new world, which [`World::new`](crate::World::new) checks. Lengths are in world units: see
/// [`units_per_meter`](Self::units_per_meter).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Settings {
    pub(crate) rules: Rules,
    pub(crate) threads: Threads,
    pub(crate) simd: Simd,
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
            max_boost: 8,
            base_pairs: 500_000,
            pairs_per_shape: 32,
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

    /// The most that an island may multiply its substeps and stiffness by when light bodies carry a heavy one,
    /// from 1 to 64. One turns that off. Default 8.
    pub fn max_boost(mut self, factor: u8) -> Self {
        self.rules.max_boost = factor.into();
        self
    }

    /// Refuses a step in which more than `base + per_shape * shapes` pairs of shapes overlap, rather than run out
    /// of memory. Default 500,000 and 32.
    pub fn pair_budget(mut self, base: u32, per_shape: u32) -> Self {
        (self.rules.base_pairs, self.rules.pairs_per_shape) = (base, per_shape);
        self
    }

    /// The threads that work on a step, the calling one included, from 1 to 1,024. The world starts a pool of its
    /// own for the others. By default it uses rayon's global pool. Without the `parallel` feature there is one
    /// thread, whatever this says.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Threads::Count(threads);
        self
    }

    /// Solves islands in a pool of yours, on as many threads as it has. The calling thread is one of them.
    #[cfg(feature = "parallel")]
    pub fn thread_pool(mut self, pool: std::sync::Arc<rayon::ThreadPool>) -> Self {
        self.threads = Threads::Pool(pool);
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
        #[cfg(not(feature = "parallel"))]
        return Ok(Workers::Inline);
        #[cfg(feature = "parallel")]
        Ok(match self {
            Self::All => Workers::Current,
            Self::Count(1) => Workers::Inline,
            Self::Count(threads) => {
                let builder =
                    rayon::ThreadPoolBuilder::new().num_threads(threads - 1).thread_name(|k| format!("skerry-{k}"));
                Workers::Pool {
                    pool: builder.build().map_err(|error| crate::Error::Threads(error.to_string()))?.into(),
                    threads,
                }
            }
            Self::Pool(pool) => Workers::Pool { threads: pool.current_num_threads(), pool },
        })
    }
}
