//! Benchmarks whose figure is a ratio. The two sides take turns, so that a drifting machine slows both.

use criterion::{Criterion, SamplingMode};
use std::time::{Duration, Instant};

/// Runs `subject` as the benchmark `group/name`, and prints its time as a share of `reference`'s. Each closure does
/// its work once and gives the time that counts.
pub fn bench(
    criterion: &mut Criterion,
    [group, name]: [&str; 2],
    mut subject: impl FnMut() -> Duration,
    reference_name: &str,
    mut reference: impl FnMut() -> Duration,
) {
    let mut shares = Vec::new();
    criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
        // These build the worlds on first use, and warm the caches after the other side's turn.
        reference();
        subject();
        bencher.iter_custom(|iterations| {
            let start = Instant::now();
            let total: Duration = (0..iterations).map(|_| subject()).sum();
            let reference_mean = mean_over(start.elapsed(), &mut reference);
            shares.push((iterations, total.as_secs_f64() / iterations as f64 / reference_mean));
            total
        });
    });
    // None if the benchmark was filtered out. The warm-up's turns have other lengths than the samples.
    let Some(&(length, _)) = shares.last() else { return };
    let mut shares: Vec<f64> = shares.iter().filter(|turn| turn.0 == length).map(|turn| 100.0 * turn.1).collect();
    shares.sort_by(f64::total_cmp);
    let [low, median, high] = [1, 2, 3].map(|quarter| shares[shares.len() * quarter / 4]);
    println!("{group}/{name}: {median:.3}% of {reference_name} (quartiles {low:.3}% and {high:.3}%)\n");
}

/// The mean in seconds of as many calls as fit in `span`, and at least one.
fn mean_over(span: Duration, work: &mut impl FnMut() -> Duration) -> f64 {
    work();
    let start = Instant::now();
    let (mut total, mut calls) = (work(), 1);
    while start.elapsed() < span {
        total += work();
        calls += 1;
    }
    total.as_secs_f64() / f64::from(calls)
}
