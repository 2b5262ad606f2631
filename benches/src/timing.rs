//! The mean cost of a step, and of its phases.

use serde::{Deserialize, Serialize};
use skerry2d::StepStats;
use std::time::Duration;

/// Milliseconds in each phase.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Phases {
    pub broadphase: f64,
    pub contacts: f64,
    pub islands: f64,
    pub solve: f64,
    pub merge: f64,
    pub other: f64,
}

impl Phases {
    pub const NAMES: [&str; 6] = ["broadphase", "contacts", "islands", "solve", "merge", "other"];

    pub fn values(self) -> [f64; 6] {
        [self.broadphase, self.contacts, self.islands, self.solve, self.merge, self.other]
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// Sums every step but the first, which finds all the contacts and sizes all the buffers.
#[derive(Default)]
pub struct Timing {
    steps: u64,
    total: Duration,
    serial: Duration,
    phases: [Duration; 6],
}

impl Timing {
    pub fn add(&mut self, time: Duration, stats: &StepStats) {
        self.steps += 1;
        if self.steps > 1 {
            let times = stats.times;
            let phases = [times.broadphase, times.contacts, times.islands, times.solve, times.merge, times.other];
            self.phases.iter_mut().zip(phases).for_each(|(sum, time)| *sum += time);
            self.total += time;
            self.serial += stats.serial_time;
        }
    }

    pub fn ms_per_step(&self) -> f64 {
        self.mean(self.total)
    }

    /// The part of a step that only one thread could do.
    pub fn serial_ms(&self) -> f64 {
        self.mean(self.serial)
    }

    pub fn phases(&self) -> Phases {
        let [broadphase, contacts, islands, solve, merge, other] = self.phases.map(|sum| self.mean(sum));
        Phases { broadphase, contacts, islands, solve, merge, other }
    }

    fn mean(&self, sum: Duration) -> f64 {
        milliseconds(sum) / (self.steps.max(2) - 1) as f64
    }
}
