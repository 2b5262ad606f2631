//! Saving and restoring a pile of 2,000 bodies, against its step.

use crate::ratio;
use crate::replay::{Replay, advance, time};
use criterion::Criterion;
use skerry2d::{Snapshot, prelude::*};
use std::cell::LazyCell;
use std::time::Duration;

const BODIES: u32 = 2000;
const COLUMNS: u32 = 50;

struct Saved {
    replay: Replay,
    snapshot: Snapshot,
    bytes: Vec<u8>,
}

type Operation = fn(&mut Saved) -> Duration;

/// A save or restore follows a step, as in rollback, so that it finds the caches and the state as a step leaves them.
const OPERATIONS: [(&str, Operation); 4] = [
    ("snapshot_into", |saved| {
        saved.replay.step();
        time(|| saved.replay.world.snapshot_into(&mut saved.snapshot))
    }),
    ("restore", |saved| {
        advance(&mut saved.replay.world, 1);
        time(|| saved.replay.world.restore(&saved.snapshot))
    }),
    ("to_bytes", |saved| time(|| saved.snapshot.to_bytes())),
    ("from_bytes", |saved| time(|| Snapshot::from_bytes(&saved.bytes).unwrap())),
];

pub fn bench(criterion: &mut Criterion) {
    let world = LazyCell::new(pile);
    let mut reference = LazyCell::new(|| Replay::new(world.clone()));
    let mut saved = LazyCell::new(|| {
        let snapshot = world.snapshot();
        Saved { replay: Replay::new(world.clone()), bytes: snapshot.to_bytes(), snapshot }
    });
    criterion.benchmark_group("pile").bench_function("step", |bencher| {
        let replay = &mut *reference;
        bencher.iter_custom(|steps| (0..steps).map(|_| replay.step()).sum());
    });
    for (name, operation) in OPERATIONS {
        ratio::bench(criterion, ["pile", name], || operation(&mut saved), "a step", || reference.step());
    }
    if let Some(Saved { bytes, .. }) = LazyCell::get(&saved) {
        let (size, contacts) = (bytes.len() as f64 / f64::from(BODIES), world.stats().constraints);
        println!("pile: {size:.0} bytes a body, with {BODIES} bodies and {contacts} contacts\n");
    }
}

/// Mixed shapes that have tumbled into a bin and settled. Sleep is off, so a step still solves them all.
fn pile() -> World {
    let mut world = World::new(Settings::default().threads(1).sleep(false)).unwrap();
    let wall = |x: f32| Shape::rectangle(1.0, 80.0).offset([x, 40.0]);
    world.add_body(Body::fixed().shapes([Shape::rectangle(36.0, 1.0), wall(-17.0), wall(17.0)])).unwrap();
    let shapes = [
        Shape::rectangle(0.4, 0.4),
        Shape::circle(0.25),
        Shape::capsule([-0.12, 0.0], [0.12, 0.0], 0.15),
        Shape::polygon([[-0.24, -0.14], [0.24, -0.14], [0.0, 0.28]]),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for k in 0..BODIES {
        let place = [0.6 * f64::from(k % COLUMNS) - 14.7, 0.6 * f64::from(k / COLUMNS) + 1.0];
        let body = Body::dynamic().at(place).angle(6.0 * random.f64()).velocity([4.0 * random.f32() - 2.0, 0.0]);
        world.add_body(body.shape(shapes[usize::from(random.u8(..4))].clone())).unwrap();
    }
    advance(&mut world, 600);
    world
}
