//! The step and its phases, on one thread.

use crate::replay::Replay;
use criterion::{Bencher, Criterion, SamplingMode};
use skerry2d::{BodyId, BodyType, IslandSet, PhaseTimes, World};
use std::cell::LazyCell;
use std::time::Duration;

/// Islands at rest, one large island, churning contacts, and joints.
const SCENES: [&str; 4] = ["many_pyramids", "large_pyramid", "mixers", "ragdolls"];

type Phase = fn(&PhaseTimes) -> Duration;

const PHASES: [(&str, Phase); 3] =
    [("broadphase", |times| times.broadphase), ("sat", |times| times.contacts), ("solver", |times| times.solve)];

pub fn bench(criterion: &mut Criterion) {
    for scene in SCENES {
        let mut replay = LazyCell::new(|| Replay::built_in(scene, 1.0, 1));
        let mut group = criterion.benchmark_group(scene);
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function("island_set", |bencher| build_islands(bencher, &replay.world));
        for (name, phase) in PHASES {
            group.bench_function(name, |bencher| time_phase(bencher, &mut replay, phase));
        }
        group.bench_function("step", |bencher| {
            let replay = &mut *replay;
            bencher.iter_custom(|steps| (0..steps).map(|_| replay.step()).sum());
        });
    }
}

fn time_phase(bencher: &mut Bencher, replay: &mut Replay, phase: Phase) {
    let mut step = || {
        replay.step();
        phase(&replay.world.stats().times)
    };
    bencher.iter_custom(|steps| (0..steps).map(|_| step()).sum());
}

/// Calls the build itself, because a step skips it while no contact begins or ends.
fn build_islands(bencher: &mut Bencher, world: &World) {
    let index = |body: BodyId| body.index() as u32;
    let dynamic = world.bodies().filter(|body| body.body_type() == BodyType::Dynamic);
    let bodies: Vec<_> = dynamic.map(|body| index(body.id())).collect();
    let contacts: Vec<_> = world.arbiters().map(|arbiter| arbiter.bodies().map(index)).collect();
    let joints: Vec<_> = world.joints().map(|joint| joint.bodies().map(index)).collect();
    let mut islands = IslandSet::default();
    bencher.iter(|| islands.build(bodies.iter().copied(), contacts.iter().copied(), joints.iter().copied()));
}
