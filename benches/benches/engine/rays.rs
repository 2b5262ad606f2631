//! 100,000 rays through `mixers`.

use crate::replay::Replay;
use criterion::{Criterion, SamplingMode, Throughput};
use skerry2d::prelude::*;
use std::cell::LazyCell;

const RAYS: u64 = 100_000;
/// In metres. It spans a few drums.
const LENGTH: f32 = 30.0;

pub fn bench(criterion: &mut Criterion) {
    let fixture = LazyCell::new(|| {
        let world = Replay::built_in("mixers", 1.0, 1).world;
        (scatter(&world), world)
    });
    let mut group = criterion.benchmark_group("rays");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).throughput(Throughput::Elements(RAYS));
    group.bench_function("mixers", |bencher| {
        let (rays, world) = &*fixture;
        let cast = |&(origin, translation)| world.cast_ray(origin, translation, QueryFilter::default()).unwrap();
        bencher.iter(|| rays.iter().filter_map(cast).map(std::hint::black_box).count());
    });
}

/// Rays from anywhere in the world, in any direction. One has nothing to do with the next, which is hardest on caches.
fn scatter(world: &World) -> Vec<(DVec2, Vec2)> {
    let bounds = world.bodies().filter_map(|body| body.aabb()).fold(Aabb::EMPTY, |all, one| all.union(&one));
    let mut random = fastrand::Rng::with_seed(1);
    let ray = |_| {
        let origin = bounds.min + bounds.size() * Vec2::new(random.f32(), random.f32());
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * random.f32());
        (origin.as_dvec2(), LENGTH * Vec2::new(cos, sin))
    };
    (0..RAYS).map(ray).collect()
}
