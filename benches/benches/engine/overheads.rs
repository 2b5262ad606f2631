//! What should cost next to nothing: bodies that sleep, and threads that a small scene has no use for.

use crate::ratio;
use crate::replay::{Replay, advance, time};
use criterion::Criterion;
use skerry2d::prelude::*;
use std::cell::LazyCell;

pub fn bench(criterion: &mut Criterion) {
    asleep(criterion);
    // Both have 100 bodies: in one drum, and in ten islands.
    for (scene, scale) in [("mixers", 0.005), ("ragdolls", 0.01)] {
        let [mut one, mut two] = [1, 2].map(|threads| LazyCell::new(move || Replay::built_in(scene, scale, threads)));
        ratio::bench(criterion, ["two_threads_100_bodies", scene], || two.step(), "one thread's step", || one.step());
    }
}

fn asleep(criterion: &mut Criterion) {
    let mut world = LazyCell::new(sleepers);
    let mut pyramids = LazyCell::new(|| Replay::built_in("many_pyramids", 1.0, 1));
    for (name, work) in [("step", idle as fn(&mut World)), ("add_step_remove", visit)] {
        let subject = || {
            let world = &mut *world;
            time(|| work(world))
        };
        ratio::bench(criterion, ["asleep", name], subject, "a many_pyramids step", || pyramids.step());
    }
}

fn idle(world: &mut World) {
    advance(world, 1);
    assert_eq!(world.stats().awake_bodies, 0);
}

/// A body comes and goes in the midst of the sleepers, between two shelves.
fn visit(world: &mut World) {
    let visitor = world.add_body(Body::dynamic().at([750.0, 302.0]).shape(Shape::circle(0.25))).unwrap();
    advance(world, 1);
    world.remove_body(visitor).unwrap();
    assert_eq!(world.stats().awake_bodies, 1);
}

/// 200,000 boxes asleep on 200 shelves.
fn sleepers() -> World {
    let mut world = World::new(Settings::default().threads(1)).unwrap();
    for height in (0..200).map(|shelf| 3.0 * f64::from(shelf)) {
        world.add_body(Body::fixed().at([750.0, height - 0.25]).shape(Shape::rectangle(1510.0, 0.5))).unwrap();
        for place in (0..1000).map(|column| [1.5 * f64::from(column), height + 0.5]) {
            world.add_body(Body::dynamic().at(place).asleep(true).shape(Shape::rectangle(1.0, 1.0))).unwrap();
        }
    }
    advance(&mut world, 2);
    world
}
