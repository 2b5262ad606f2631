//! The engine's benchmarks. `cargo bench -- FILTER` runs those whose names match, and builds only their worlds.

mod overheads;
mod phases;
mod ratio;
mod rays;
mod replay;
mod snapshots;

use criterion::Criterion;
use std::time::Duration;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(30)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(4))
        .configure_from_args();
    for bench in [phases::bench, rays::bench, snapshots::bench, overheads::bench] {
        bench(&mut criterion);
    }
    criterion.final_summary();
}
