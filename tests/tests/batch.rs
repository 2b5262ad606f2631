//! A batch of worlds: the bits of each alone, resets, refusals and threads.

use skerry2d::Batch;
use skerry2d::prelude::*;
use skerry2d_tests::scenes::{self, Scene};
use skerry2d_tests::{DT, Dice, calls, seeds};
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

/// Small worlds of every kind of body and joint, which are edited at random. Some have a gravity of their own.
#[test]
fn worlds_that_share_a_pack_have_the_bits_and_the_events_that_they_have_alone() {
    for seed in seeds(6) {
        let mut dice = Dice::new(seed);
        let mut alone: Vec<World> = (0..40).map(|_| throw(dice.number(-3.0, 3.0))).collect();
        for world in &mut alone {
            (0..dice.below(60)).for_each(|_| drop(calls::edit(world, &mut dice)));
        }
        let mut batch = Batch::new(alone.clone());
        batch.set_threads(1 + seed as usize % 2).unwrap();
        for round in 0..60 {
            let (dt, steps) = (dice.pick(&[DT, DT, 1.0 / 30.0, 1e-3]), dice.pick(&[1, 1, 3]));
            for (own, twin) in alone.iter_mut().zip(batch.worlds_mut()) {
                let edit = dice.bits();
                assert_eq!(calls::edit(own, &mut Dice::new(edit)), calls::edit(twin, &mut Dice::new(edit)));
                own.step_many(dt, steps).unwrap();
            }
            batch.step_many(dt, steps).unwrap();
            for (index, (own, twin)) in alone.iter().zip(batch.worlds()).enumerate() {
                assert_eq!(own.snapshot().diff(&twin.snapshot()), [], "seed {seed}, round {round}, world {index}");
                assert_eq!((own.state_hash(), own.events()), (twin.state_hash(), twin.events()));
            }
        }
    }
}

#[test]
fn a_copy_that_is_brought_up_to_date_goes_on_as_the_world_does() {
    for seed in seeds(4) {
        let mut dice = Dice::new(seed);
        let mut world = throw(1.0);
        // With many sleeping contacts, the few that change are copied page by page.
        let resting = |k: u16| Body::dynamic().at([0.1 * f32::from(k) - 45.0, 0.04]).shape(Shape::circle(0.04));
        (0..350).for_each(|k| drop(world.add_body(resting(k))));
        world.step_many(DT, 60).unwrap();
        let mut copy = throw(2.0);
        for round in 0..150 {
            drop(calls::edit(&mut world, &mut dice));
            world.step_many(DT, dice.pick(&[1, 2])).unwrap();
            copy.clone_from(&world);
            assert_eq!((copy.snapshot().diff(&world.snapshot()), copy.events()), (vec![], world.events()));
            if dice.chance(0.3) {
                [&mut world, &mut copy].into_iter().for_each(|each| each.step(DT).unwrap());
                assert_eq!(copy.state_hash(), world.state_hash(), "seed {seed}, round {round}");
            }
        }
    }
}

#[test]
fn many_steps_in_one_call_are_a_loop_that_applies_the_forces_again_and_gathers_the_events() {
    let mut world = throw(0.0);
    let ball = world.bodies().last().unwrap().id();
    let drifter = world.add_body(Body::dynamic().at([0.0, 9.0]).gravity_scale(0.0).shape(Shape::circle(0.5))).unwrap();
    let sleeper = world.add_body(Body::dynamic().at([-9.0, 0.5]).asleep(true).shape(Shape::circle(0.5))).unwrap();
    let push = |world: &mut World| {
        world.body_mut(ball).unwrap().apply_torque(-0.5).unwrap();
        // It stays slower than the speed of sleep.
        world.body_mut(drifter).unwrap().apply_force([0.01, 0.0]).unwrap();
        world.body_mut(sleeper).unwrap().apply_force_without_waking([5.0, 0.0]).unwrap();
    };
    let mut looped = world.clone();
    let mut events = Vec::new();
    for _ in 0..90 {
        push(&mut looped);
        looped.step(DT).unwrap();
        events.extend_from_slice(looped.events());
    }
    push(&mut world);
    world.step_many(DT, 90).unwrap();
    assert_eq!((world.state_hash(), world.events()), (looped.state_hash(), &events[..]));
    assert!(events.iter().any(|event| matches!(event, Event::Hit(_))) && looped.events().is_empty());
    assert_eq!([ball, drifter].map(|body| world.body(body).unwrap().is_touching(None)), [true, false]);
    assert!(!world.body(ball).unwrap().is_touching(Some(drifter)));
    assert!(world.step_many(f32::NAN, 0).is_err());
}

#[test]
fn a_long_run_keeps_its_last_events() {
    let mut world = World::new(Settings::default().gravity([0.0, 0.0])).unwrap();
    // A bar that turns by a quarter in each step passes in and out of a thousand sensors in turn.
    let zones = (0..1000).map(|_| Shape::circle(0.1).offset([2.0, 0.0]).sensor(true));
    world.add_body(Body::fixed().shapes(zones)).unwrap();
    let bar = Body::dynamic().angular_velocity(std::f32::consts::FRAC_PI_2).shape(Shape::rectangle(5.0, 0.5));
    world.add_body(bar).unwrap();
    let mut looped = world.clone();
    world.step_many(1.0, 2400).unwrap();
    let mut total = 0;
    for _ in 0..2400 {
        looped.step(1.0).unwrap();
        total += looped.events().len();
    }
    assert!(total > 2 << 20 && (1 << 20..=2 << 20).contains(&world.events().len()), "{total}");
    assert!(world.events().ends_with(looped.events()));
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
