//! How a world is stepped. No result depends on any of it.

use crate::Settings;
use crate::error::Result;
use skerry2d_solver::Workers;
use skerry2d_solver::lanes::SimdLevel;

/// The work, in contacts, that keeps the lanes full and still fits a core's cache.
pub(super) const PACK_SIZE: u32 = 1000;
/// Small enough that there is something to shuffle in a scene of a few dozen bodies.
const SHUFFLED_PACK_SIZE: u32 = 25;

#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub workers: Workers,
    pub level: SimdLevel,
    /// Whether the workers take part in collision detection.
    pub parallel_collision: bool,
    /// The work, in contacts, at which a pack is closed.
    pub pack_size: u32,
    pub pack_order: PackOrder,
    #[cfg(feature = "testing")]
    pub checks_caches: bool,
}

/// The order in which packs, and the pieces of collision detection, are started. All but the first are for checking
/// determinism.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PackOrder {
    LargestFirst,
    #[cfg_attr(not(feature = "testing"), allow(dead_code))]
    Reversed,
    Shuffled(u64),
}

impl PackOrder {
    /// What to sort things of equal size by.
    pub fn rank(self, index: u32) -> u64 {
        match self {
            Self::LargestFirst => index.into(),
            Self::Reversed => (!index).into(),
            Self::Shuffled(seed) => (u64::from(index) ^ seed).wrapping_mul(0x9e37_79b9_7f4a_7c15),
        }
    }
}

impl Machine {
    /// Starts the threads that `settings` ask for.
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self {
            workers: settings.threads.start()?,
            level: settings.simd.level(),
            parallel_collision: settings.parallel_collision,
            pack_size: if settings.shuffle.is_some() { SHUFFLED_PACK_SIZE } else { PACK_SIZE },
            pack_order: settings.shuffle.map_or(PackOrder::LargestFirst, PackOrder::Shuffled),
            #[cfg(feature = "testing")]
            checks_caches: false,
        })
    }
}
