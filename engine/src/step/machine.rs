//! How a world is stepped. No result depends on any of it.

use skerry2d_solver::Workers;
use skerry2d_solver::lanes::SimdLevel;

/// The work, in contacts, that keeps the lanes full and still fits a core's cache.
const PACK_SIZE: u32 = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub workers: Workers,
    pub level: SimdLevel,
    /// The work, in contacts, at which a pack is closed.
    pub pack_size: u32,
    pub pack_order: PackOrder,
    #[cfg(feature = "testing")]
    pub checks_caches: bool,
}

/// The order in which packs are started. All but the first are for the determinism suite.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "testing"), allow(dead_code))]
pub(crate) enum PackOrder {
    LargestFirst,
    Reversed,
    Shuffled(u64),
}

impl Machine {
    pub fn new(workers: Workers, level: SimdLevel) -> Self {
        Self {
            workers,
            level,
            pack_size: PACK_SIZE,
            pack_order: PackOrder::LargestFirst,
            #[cfg(feature = "testing")]
            checks_caches: false,
        }
    }
}
