//! Times each job of `growth` at three sizes, which shows the costs that its test does not count.

use criterion::{BatchSize, BenchmarkId, Criterion};
use skerry2d_tests::growth::{self, Growth};
use std::cell::LazyCell;
use std::time::Duration;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    for case in growth::all() {
        for size in [400, 5000, 50_000] {
            let mut job = LazyCell::new(|| (case.prepare)(size));
            criterion.benchmark_group(case.name).bench_function(BenchmarkId::from_parameter(size), |bencher| {
                match case.growth {
                    Growth::Flat => bencher.iter(&mut *job),
                    // These jobs move their worlds on. Only new worlds give every size the same steps to time.
                    Growth::Linear => {
                        bencher.iter_batched_ref(|| (case.prepare)(size), |job| job(), BatchSize::PerIteration)
                    }
                }
            });
        }
    }
    criterion.final_summary();
}
