//! How much memory a world takes, measured by an allocator that counts for each thread.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use skerry2d::prelude::*;
use skerry2d::{Result, Snapshot};
use skerry2d_tests::{DT, Dice, Way, scenes};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::VecDeque;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to the system's allocator unchanged, and the counters allocate nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        HELD.set(HELD.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(HELD.get()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn allocations_in(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// The most bytes that `work` holds at once.
fn peak_of(work: impl FnOnce()) -> isize {
    let before = HELD.get();
    PEAK.set(before);
    work();
    PEAK.get() - before
}

fn block(x: f64, y: f64) -> Body {
    Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0))
}

/// A pyramid, a motor, a sensor, a floating box and a one-way platform, all awake and settled.
fn steady_world() -> Result<World> {
    let mut world = World::new(Settings::default().threads(1).sleep(false))?;
    let ground = world.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(200.0, 2.0)))?;
    for (row, column) in (0..15).flat_map(|row| (row..15).map(move |column| (row, column))) {
        world.add_body(block(1.1 * (f64::from(column) - 0.5 * f64::from(row)), 0.5 + f64::from(row)))?;
    }
    let rotor = world.add_body(block(-10.0, 5.0))?;
    world.add_joint(Joint::revolute(ground, rotor).at([-10.0, 5.0]).motor(3.0, 100.0).break_force(1e6))?;
    let tank = || Shape::rectangle(4.0, 2.0);
    let places = [tank().sensor(true), tank().fluid(Fluid::new(2.0, 2.0)), tank().one_way([0.0, 1.0])];
    for (x, place) in [-20.0, -30.0, -40.0].into_iter().zip(places) {
        world.add_body(Body::fixed().at([x, 1.0]).shape(place)).and(world.add_body(block(x, 2.5)))?;
    }
    (0..300).try_for_each(|_| world.step(DT)).map(|()| world)
}

#[test]
fn a_steady_step_allocates_nothing() -> Result<()> {
    let mut world = steady_world()?;
    assert_eq!(allocations_in(|| (0..200).for_each(|_| world.step(DT).unwrap())), 0);
    assert_eq!(world.stats().awake_bodies, 124);
    Ok(())
}

#[test]
fn saving_and_restoring_reuse_their_buffers() -> Result<()> {
    let mut world = steady_world()?;
    let (mut saved, mut copy) = (world.snapshot(), world.snapshot());
    let mut roll_back = || {
        world.snapshot_into(&mut saved);
        copy.clone_from(&saved);
        (0..8).for_each(|_| world.step(DT).unwrap());
        world.restore(&copy);
    };
    (0..2).for_each(|_| roll_back());
    assert_eq!(allocations_in(roll_back), 0);
    Ok(())
}

/// `SKERRY_FUZZ=10` takes 100,000 steps.
#[test]
fn replacing_10_of_1000_bodies_every_step_keeps_memory_level() -> Result<()> {
    let steps = 10_000 * skerry2d_tests::effort();
    let (start, mut world, mut dice) = (HELD.get(), Way::PLAIN.world(), Dice::new(7));
    world.add_body(Body::fixed().at([1000.0, -1.0]).shape(Shape::rectangle(2100.0, 2.0)))?;
    let (mut bodies, mut early) = (VecDeque::with_capacity(1001), 0);
    for k in 0..1000 + 10 * steps {
        // No two shapes are alike, so nothing can be shared between them.
        let shape = Shape::rectangle(dice.number(0.5, 1.5), 1.0).friction(dice.number(0.1, 1.0));
        bodies.push_back(world.add_body(Body::dynamic().at([(k % 1009) as f64 * 2.0, 0.5]).shape(shape))?);
        if k >= 1000 {
            world.remove_body(bodies.pop_front().unwrap())?;
        }
        if k >= 1000 && k % 10 == 9 {
            world.step(DT)?;
            early = if world.step_count() == 1000 { HELD.get() - start } else { early };
        }
    }
    let late = HELD.get() - start;
    println!("{early} bytes after 1,000 steps, and {late} after {}", world.step_count());
    assert!(world.step_count() == steps && world.arbiters().count() == 1000 && late <= early + early / 10);
    Ok(())
}

#[test]
fn a_crowd_is_refused_in_little_memory() {
    for boxes in [2000, 20_000] {
        let peak = peak_of(|| {
            let mut world = Way::PLAIN.world();
            (0..boxes).for_each(|_| assert!(world.add_body(block(0.0, 0.0)).is_ok()));
            assert!(matches!(world.step(DT), Err(Error::Crowded { .. })));
        });
        println!("{boxes} boxes: {peak} bytes");
        assert!(peak < 100 << 20);
    }
}

#[test]
fn a_crowd_of_sensors_is_refused_in_little_memory_too() {
    for sensors in [2500, 20_000] {
        let peak = peak_of(|| {
            let mut world = Way::PLAIN.world();
            let sensor = Body::dynamic().shape(Shape::circle(8.0).sensor(true));
            (0..sensors).for_each(|_| assert!(world.add_body(sensor.clone()).is_ok()));
            assert!(matches!(world.step(DT), Err(Error::Crowded { .. })));
        });
        assert!(peak < 100 << 20, "{sensors} sensors: {peak} bytes");
    }
}

#[test]
fn reading_a_snapshot_takes_memory_in_proportion_to_its_length() -> Result<()> {
    // Free slots cost the fewest bytes, and a joint's takes the most memory.
    let mut sparse = Way::PLAIN.world();
    let (a, b) = (sparse.add_body(Body::fixed())?, sparse.add_body(Body::dynamic())?);
    let joints: Vec<JointId> = (0..5000).map(|_| sparse.add_joint(Joint::weld(a, b))).collect::<Result<_>>()?;
    joints[..4999].iter().try_for_each(|&joint| sparse.remove_joint(joint))?;
    for (world, most) in [(scenes::showcase(), 30), (sparse, 400)] {
        let bytes = world.snapshot().to_bytes();
        let ratio = peak_of(|| assert!(Snapshot::from_bytes(&bytes).is_ok())) as usize / bytes.len();
        println!("{ratio} bytes for each byte");
        assert!(ratio <= most);
    }
    Ok(())
}

/// The bindings refuse a batch or a copy by this estimate, so it must be enough, and not far too much.
#[test]
fn the_estimate_of_a_copys_memory_is_close_above_the_truth() -> Result<()> {
    let mut ball = Way::PLAIN.world();
    ball.add_body(block(0.0, 0.0))?;
    let mut worlds = vec![ball, steady_world()?];
    for scene in &scenes::ALL {
        let mut world = Way::PLAIN.world();
        (scene.build)(&mut world)?;
        (0..30).for_each(|_| scenes::Scene::step(&mut world));
        worlds.push(world);
    }
    for world in worlds {
        let copies = 20_000 / (world.body_count() + 20);
        let taken = peak_of(|| {
            let mut batch = skerry2d::Batch::copies(&world, copies);
            batch.set_threads(1).unwrap();
            batch.step(DT).unwrap();
        });
        let ratio = (copies * world.memory_estimate()) as f64 / taken as f64;
        assert!((1.0..3.0).contains(&ratio), "{world:?}: {ratio}");
    }
    Ok(())
}
