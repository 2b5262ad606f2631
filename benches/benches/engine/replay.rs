//! A stretch of a scene, played over and over, so that the work does not depend on how long a benchmark runs.

use skerry2d::{Settings, Snapshot, World};
use skerry2d_harness::scenes;
use std::time::{Duration, Instant};

pub const DT: f32 = 1.0 / 60.0;
/// Long enough for what starts in the air to have landed.
const LEAD_IN: u32 = 100;
const STRETCH: u64 = 30;

pub struct Replay {
    pub world: World,
    start: Snapshot,
}

impl Replay {
    /// Starts from where the world is now.
    pub fn new(world: World) -> Self {
        Self { start: world.snapshot(), world }
    }

    pub fn built_in(name: &str, scale: f64, threads: usize) -> Self {
        let scene = scenes::find(name).expect("the scene is built in").scene(scale).unwrap();
        let (mut world, _) = scene.build(Settings::default().threads(threads)).unwrap();
        advance(&mut world, LEAD_IN);
        Self::new(world)
    }

    /// Takes a step, and gives its wall time.
    pub fn step(&mut self) -> Duration {
        if self.world.step_count() > self.start.step_count() + STRETCH {
            self.world.restore(&self.start);
            // The first step after a restore rebuilds the caches, which a steady one does not.
            advance(&mut self.world, 1);
        }
        time(|| advance(&mut self.world, 1))
    }
}

pub fn advance(world: &mut World, steps: u32) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

/// Includes dropping the result.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}
