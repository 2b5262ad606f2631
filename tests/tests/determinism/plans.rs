//! The plan follows changes instead of being made again. It must stay what a fresh one would be, and cost what changed.

use skerry2d::Result;
use skerry2d::prelude::*;
use skerry2d_tests::{DT, Dice, Way, calls, seeds};

/// Enough small towers, some of them jointed, that an edit leaves most islands alone.
fn towers(world: &mut World, count: u32) -> Result<()> {
    world.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(1000.0, 2.0)))?;
    for tower in 0..count {
        let x = 2.0 * (f64::from(tower) - 10.0);
        let block = |y: f64| Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0)).can_sleep(tower % 4 == 3);
        let lower = world.add_body(block(0.5))?;
        let upper = world.add_body(block(1.5))?;
        if tower % 3 == 0 {
            world.add_joint(Joint::weld(lower, upper))?;
        }
    }
    Ok(())
}

#[test]
fn a_plan_that_follows_random_edits_gives_the_bits_of_a_fresh_one() -> Result<()> {
    for seed in seeds(6) {
        let mut dice = Dice::new(seed);
        let mut world = Way { checks_caches: true, pack_size: Some(dice.pick(&[1, 8, 30])), ..Way::PLAIN }.world();
        towers(&mut world, 40)?;
        for step in 0..150 {
            for _ in 0..dice.below(3) {
                // A refused call is no edit, which serves as well.
                let _ = calls::edit(&mut world, &mut dice);
            }
            let mut fresh = world.clone();
            assert_eq!(world.step(DT), fresh.step(DT));
            assert_eq!(world.state_hash(), fresh.state_hash(), "seed {seed}, step {step}");
            assert_eq!(world.events(), fresh.events(), "seed {seed}, step {step}");
            assert_eq!(world.stats().boosted_islands, fresh.stats().boosted_islands, "seed {seed}, step {step}");
        }
    }
    Ok(())
}

#[test]
fn churn_in_one_place_plans_only_the_packs_there() -> Result<()> {
    // Bouncing balls that come first, in the middle and last in the order of the bodies.
    for towers_before in [0, 100, 200] {
        let mut world = Way { pack_size: Some(20), ..Way::PLAIN }.world();
        for tower in 0..=200 {
            let x = 3.0 * f64::from(tower);
            let ground = world.add_body(Body::fixed().at([x, -0.5]).shape(Shape::rectangle(2.0, 1.0)))?;
            let on_ground = |y: f64, shape: Shape| Body::dynamic().at([x, y]).shape(shape).can_sleep(false);
            if tower == towers_before {
                for y in [0.4, 1.0, 1.7] {
                    world.add_body(on_ground(y, Shape::circle(0.2).restitution(1.0)))?;
                }
            } else {
                let block = world.add_body(on_ground(0.5, Shape::rectangle(1.0, 1.0)))?;
                world.add_body(on_ground(1.5, Shape::rectangle(1.0, 1.0)))?;
                world.add_joint(Joint::distance(ground, block).interact(true))?;
            }
        }
        (0..10).try_for_each(|_| world.step(DT))?;
        let mut plans = Vec::new();
        for _ in 0..200 {
            world.step(DT)?;
            plans.push(world.stats().new_packs);
        }
        assert!(world.stats().packs >= 40);
        assert!(plans.iter().filter(|&&count| count > 0).count() >= 10, "the balls made too few changes");
        assert!(plans.iter().all(|&count| count <= 3), "{plans:?}");
    }
    Ok(())
}
