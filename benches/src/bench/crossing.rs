//! Measures what a hand-over between two threads costs on this machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The times that the cache line goes there and back in one trial.
const RALLY: u32 = 200;
const TRIALS: usize = 9;
/// A trial counts only if no crossing took longer on average. A new thread may share its parent's core for a while.
const LONGEST: Duration = Duration::from_micros(1);
/// If no trial counts for this long, the machine has no second core to spare, and a usual time stands in.
const PATIENCE: Duration = Duration::from_millis(300);
const USUAL: Duration = Duration::from_nanos(100);
/// It is even, so that the helper does not answer it.
const STOP: u64 = u64::MAX - 1;

/// The time that a cache line takes from one core to another: the median of some trials in which two threads count in turn.
pub fn measure() -> Duration {
    let count = AtomicU64::new(0);
    let answer = || {
        while let seen @ ..STOP = count.load(Relaxed) {
            if seen % 2 == 1 {
                count.fetch_max(seen + 1, Relaxed);
            }
        }
    };
    let start = Instant::now();
    let mut turn = 0;
    let mut trial = || {
        let began = Instant::now();
        for _ in 0..RALLY {
            turn += 2;
            count.store(turn - 1, Relaxed);
            // The clock is read seldom, since that takes as long as a crossing.
            while !(0..10_000).any(|_| count.load(Relaxed) == turn) {
                (start.elapsed() < PATIENCE).then_some(())?;
            }
        }
        (start.elapsed() < PATIENCE).then(|| began.elapsed() / (2 * RALLY))
    };
    let mut times: Vec<Duration> = std::thread::scope(|scope| {
        scope.spawn(answer);
        let times = std::iter::from_fn(&mut trial).filter(|&time| time < LONGEST).take(TRIALS).collect();
        count.store(STOP, Relaxed);
        times
    });
    times.sort_unstable();
    times.get(times.len() / 2).copied().unwrap_or(USUAL)
}
