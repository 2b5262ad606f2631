//! A batch of worlds: the bits of each alone, resets, refusals and threads.

use skerry2d::Batch;
use skerry2d::prelude::*;
use skerry2d_tests::scenes::{self, Scene};
use skerry2d_tests::{DT, Dice, seeds};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;

/// A ball that is thrown along a floor.
fn throw(speed: f32) -> World {
    let mut world = World::new(Settings::default()).unwrap();
    world.add_body(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(100.0, 1.0))).unwrap();
    world.add_body(Body::dynamic().at([0.0, 1.0]).velocity([speed, 0.0]).shape(Shape::circle(0.5))).unwrap();
    world
}

fn build(scene: &Scene) -> World {
    let mut world = World::new(Settings::default()).unwrap();
    (scene.build)(&mut world).unwrap();
    world
}

fn hashes(worlds: &[World]) -> Vec<u64> {
    worlds.iter().map(World::state_hash).collect()
}

#[test]
fn every_scene_has_the_bits_that_it_has_alone() {
    const STEPS: usize = 40;
    let advance = |index: usize, world: &mut World| {
        scenes::ALL[index].edit(world);
        Scene::step(world);
        world.state_hash()
    };
    let starts: Vec<World> = scenes::ALL.iter().map(build).collect();
    let mut alone = starts.clone();
    let expected: Vec<Vec<u64>> =
        (0..STEPS).map(|_| alone.iter_mut().enumerate().map(|(k, world)| advance(k, world)).collect()).collect();
    for threads in [1, 2, 16] {
        let mut batch = Batch::new(starts.clone());
        batch.set_threads(threads).unwrap();
        for (step, expected) in expected.iter().enumerate() {
            assert_eq!(&batch.map_mut(advance), expected, "step {step} on {threads} threads");
        }
    }
}

/// A thread's worlds step with the same buffers, so each here follows one whose step was refused or broken off.
#[test]
fn a_failed_step_leaves_nothing_for_the_next_world() {
    let mut crowded = World::new(Settings::default().pair_budget(1, 0)).unwrap();
    let mut range = World::new(Settings::default().gravity([0.0, 0.0])).unwrap();
    for x in (0..20).map(|k| 20.0 * f64::from(k)) {
        crowded.add_body(Body::dynamic().shape(Shape::circle(0.5))).unwrap();
        range.add_body(Body::fixed().at([x, 0.0]).shape(Shape::rectangle(0.05, 4.0).pre_solve(true))).unwrap();
        range.add_body(Body::dynamic().at([x - 2.0, 0.0]).velocity([300.0, 0.0]).shape(Shape::circle(0.05))).unwrap();
    }
    let start = range.snapshot();
    let break_off_a_sweep = |world: &mut World| {
        world.restore(&start);
        let mut asked = 0;
        let hook = |contact: &mut skerry2d::PreSolve| {
            asked += 1;
            assert!(asked < 20, "the hook's own");
            contact.ignore_until_parted();
        };
        catch_unwind(AssertUnwindSafe(|| world.step_with(DT, hook))).is_err()
    };
    let mut alone = Vec::from_iter(scenes::ALL.iter().map(build).chain([range.clone()]));
    let mut batch = Batch::new(alone.iter().flat_map(|world| [range.clone(), crowded.clone(), world.clone()]));
    batch.set_threads(1).unwrap();
    for step in 0..10 {
        batch.map_mut(|index, world| match index % 3 {
            0 => assert!(break_off_a_sweep(world)),
            1 => assert!(world.step(DT).is_err()),
            _ => Scene::step(world),
        });
        for (own, in_batch) in alone.iter_mut().zip(batch.worlds().iter().skip(2).step_by(3)) {
            Scene::step(own);
            assert!(own.snapshot().to_bytes() == in_batch.snapshot().to_bytes(), "step {step}");
            assert_eq!(own.events(), in_batch.events(), "step {step}");
        }
    }
}

#[test]
fn random_resets_match_worlds_that_are_made_again() {
    for seed in seeds(10) {
        let mut dice = Dice::new(seed);
        let count = 1 + dice.below(150);
        let fresh = |index: usize| throw(0.1 * index as f32);
        let mut alone: Vec<World> = (0..count).map(fresh).collect();
        let mut batch = Batch::new(alone.clone());
        batch.set_threads(1 + dice.below(4)).unwrap();
        for _ in 0..40 {
            let chosen: Vec<usize> = (0..count).filter(|_| dice.chance(0.03)).collect();
            batch.reset(&chosen).unwrap();
            chosen.iter().for_each(|&index| alone[index] = fresh(index));
            batch.step(DT).unwrap();
            alone.iter_mut().for_each(|world| world.step(DT).unwrap());
            assert_eq!(batch.map(|_, world| world.state_hash()), hashes(&alone), "seed {seed}");
        }
    }
}

#[test]
fn a_new_start_is_one_worlds_alone() {
    let mut batch = Batch::copies(&throw(1.0), 3);
    batch.set_start(1, throw(2.0).snapshot()).unwrap();
    assert_eq!(hashes(batch.worlds()), [throw(1.0).state_hash(); 3]);
    batch.step(DT).unwrap();
    batch.reset(&[0, 1, 2]).unwrap();
    assert_eq!(hashes(batch.worlds()), hashes(&[1.0, 2.0, 1.0].map(throw)));
    assert_eq!(batch.start(1).unwrap().to_bytes(), throw(2.0).snapshot().to_bytes());
}

#[test]
fn bad_input_changes_nothing() {
    let mut batch = Batch::copies(&throw(1.0), 3);
    batch.set_threads(2).unwrap();
    batch.step(DT).unwrap();
    let before = hashes(batch.worlds());
    assert_eq!(batch.step(f32::NAN).unwrap_err().world, 0);
    assert!(matches!(batch.reset(&[0, 3]), Err(Error::InvalidValue { value: 3.0, .. })));
    assert!(batch.start(3).is_err());
    assert!(batch.set_start(3, Snapshot::default()).is_err());
    assert!(batch.set_threads(0).is_err());
    assert_eq!(batch.threads(), 2);
    assert_eq!(hashes(batch.worlds()), before);
}

#[test]
fn a_crowded_world_is_named_and_holds_up_no_other() {
    let mut crowded = World::new(Settings::default().pair_budget(1, 0)).unwrap();
    for _ in 0..5 {
        crowded.add_body(Body::dynamic().shape(Shape::circle(0.5))).unwrap();
    }
    let mut batch = Batch::new([throw(1.0), crowded.clone(), throw(2.0), crowded]);
    let refusal = batch.step(DT).unwrap_err();
    assert!(matches!(refusal.error, Error::Crowded { budget: 1, .. }));
    assert!(refusal.to_string().starts_with("world 1: more than 1 pairs"));
    assert_eq!(batch.map(|_, world| world.step_count()), [1, 0, 1, 0]);
}

#[test]
fn an_empty_batch_steps() {
    let mut batch = Batch::new([]);
    assert_eq!(batch.step(DT), Ok(()));
    assert!(batch.map(|index, _| index).is_empty());
}

#[test]
fn all_the_threads_work_at_once() {
    let mut batch = Batch::copies(&throw(1.0), 3);
    batch.set_threads(3).unwrap();
    // No world gets past the barrier until three threads each hold one.
    let barrier = Barrier::new(3);
    let leaders = batch.map(|_, _| barrier.wait().is_leader());
    assert_eq!(leaders.into_iter().filter(|&leads| leads).count(), 1);
}

#[test]
fn a_panic_reaches_the_caller_and_leaves_the_threads_usable() {
    let mut batch = Batch::copies(&throw(1.0), 8);
    batch.set_threads(2).unwrap();
    let panics = AssertUnwindSafe(|| batch.map(|index, _| assert_ne!(index, 7)));
    assert!(catch_unwind(panics).is_err());
    assert_eq!(batch.map(|index, _| index), [0, 1, 2, 3, 4, 5, 6, 7]);
}
