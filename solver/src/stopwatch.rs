//! Wall time for a step's statistics. It stands still on wasm32, which has no clock.

use std::time::Duration;

/// Measures the time from one moment to the next.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch {
    #[cfg(not(target_arch = "wasm32"))]
    started: std::time::Instant,
}

impl Stopwatch {
    /// Starts now.
    #[inline]
    pub fn start() -> Self {
        Self {
            #[cfg(not(target_arch = "wasm32"))]
            started: std::time::Instant::now(),
        }
    }

    /// The time since the start or the last lap.
    #[inline]
    pub fn lap(&mut self) -> Duration {
        #[cfg(target_arch = "wasm32")]
        return Duration::ZERO;
        #[cfg(not(target_arch = "wasm32"))]
        {
            let before = std::mem::replace(self, Self::start());
            self.started - before.started
        }
    }
}
