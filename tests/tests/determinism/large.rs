//! What only scenes of thousands of bodies reach: jobs that are shared at their real sizes, and arbiters that are moved to
//! other slots.

use skerry2d::prelude::*;
use skerry2d::{Result, testing};
use skerry2d_tests::{DT, Dice, seeds};
use std::time::Duration;

/// Bins of falling shapes, in an order that the seed decides. They have sensors, pools, one-way shelves, rolling resistance,
/// joints and the hook.
fn bins(settings: Settings, seed: u64) -> Result<World> {
    let mut world = World::new(settings)?;
    let mut dice = Dice::new(seed);
    for bin in 0..40 {
        let origin = DVec2::new(10.0 * f64::from(bin % 8), 20.0 * f64::from(bin / 8));
        let walls = Shape::chain([[-3.0, 9.0], [-3.0, 0.0], [3.0, 0.0], [3.0, 9.0]]);
        let inside = Shape::rectangle(5.0, 0.4).offset([0.0, 0.9]);
        let choices = [
            inside.clone().sensor(true),
            inside.clone().fluid(Fluid::new(1.5, 1.0)),
            inside.clone().one_way([0.0, -1.0]),
            inside.pre_solve(true),
        ];
        world.add_body(Body::fixed().at(origin).shapes([walls, choices[dice.below(4)].clone()]))?;
        let mut last = None;
        for k in 0..90 {
            let shapes = [Shape::circle(0.22).rolling_resistance(0.02), Shape::rectangle(0.4, 0.4)];
            let place = origin + DVec2::new(0.55 * f64::from(k % 10) - 2.5, 0.55 * f64::from(k / 10) + 1.5);
            let body = Body::dynamic().at(place).velocity(dice.vector(2.0) - Vec2::Y * 6.0);
            let body = world.add_body(body.shape(shapes[dice.below(2)].clone()))?;
            if let Some(last) = last.replace(body).filter(|_| k % 10 == 5) {
                world.add_joint(Joint::distance(last, body))?;
            }
        }
    }
    Ok(world)
}

#[test]
fn a_large_scene_goes_alike_with_parallel_collision_and_from_bytes() -> Result<()> {
    for seed in seeds(1) {
        let alone = || Settings::default().threads(1);
        let mut plain = bins(alone(), seed)?;
        let settings = [alone().threads(2), alone().threads(5), alone().rehearsed(16, Duration::ZERO)];
        let mut others = settings.map(|settings| bins(settings.parallel_collision(true), seed).unwrap());
        let mut reloaded = World::new(alone())?;
        let caller = std::thread::current().id();
        for step in 0..60 {
            if step % 12 == 0 {
                reloaded.restore(&Snapshot::from_bytes(&plain.snapshot().to_bytes())?);
                testing::check_invariants(&others[0]).unwrap();
            }
            let mut asked = Vec::new();
            plain.step_with(DT, |contact| asked.push(contact.shapes().map(|shape| shape.id())))?;
            for world in others.iter_mut().chain([&mut reloaded]) {
                let mut also_asked = Vec::new();
                world.step_with(DT, |contact| {
                    assert_eq!(std::thread::current().id(), caller);
                    also_asked.push(contact.shapes().map(|shape| shape.id()));
                })?;
                assert!(also_asked == asked && world.events() == plain.events(), "seed {seed}, step {step}");
                assert_eq!(world.state_hash(), plain.state_hash(), "seed {seed}, step {step}");
            }
        }
        // So many arbiters have been put in order at least once.
        assert!(plain.arbiters().count() > 5000);
        assert!(others[0].snapshot().to_bytes() == plain.snapshot().to_bytes());
    }
    Ok(())
}

/// A crew solves such a pile under other numbers.
#[test]
fn a_pile_whose_bodies_were_added_in_no_order_goes_alike_with_a_crew() -> Result<()> {
    for seed in seeds(2) {
        let mut dice = Dice::new(seed);
        let mut plain = World::new(Settings::default().threads(1))?;
        let walls = Shape::chain([[-0.3, 30.0], [-0.3, -0.3], [20.0, -0.3], [20.0, 30.0]]);
        let pool = Shape::rectangle(8.0, 3.0).offset([5.0, 1.0]).fluid(Fluid::new(1.5, 1.0));
        plain.add_body(Body::fixed().shapes([walls, pool]))?;
        let mut cells = Vec::from_iter(0..800_u32);
        fastrand::Rng::with_seed(seed).shuffle(&mut cells);
        let mut balls = [None; 800];
        for cell in cells {
            let place = [0.5 * f64::from(cell % 40), 0.5 * f64::from(cell / 40)];
            let shape = Shape::circle(0.25).restitution(dice.number(0.0, 0.9)).rolling_resistance(0.01);
            balls[cell as usize] =
                Some(plain.add_body(Body::dynamic().at(place).velocity(dice.vector(3.0)).shape(shape))?);
        }
        for pair in Vec::from_iter(balls.into_iter().flatten()).chunks(2).step_by(3) {
            plain.add_joint(Joint::distance(pair[0], pair[1]))?;
        }
        let mut shared = World::new(Settings::default().threads(2))?;
        testing::set_pack_size(&mut shared, 30);
        shared.restore(&plain.snapshot());
        for step in 0..30 {
            plain.step(DT).and(shared.step(DT))?;
            assert!(
                plain.events() == shared.events() && plain.state_hash() == shared.state_hash(),
                "seed {seed}, step {step}"
            );
        }
        assert!(plain.stats().largest_island > 400 && plain.snapshot().to_bytes() == shared.snapshot().to_bytes());
    }
    Ok(())
}

/// A wall of crates on a lift, with a chain through it, under a hail of shots. The lift is fast enough for all to be swept.
fn stormed_wall(settings: Settings, seed: u64) -> Result<World> {
    let mut world = World::new(settings.parallel_collision(true))?;
    let mut dice = Dice::new(seed);
    world.add_body(Body::fixed().shape(Shape::chain([[-1.0, 60.0], [-1.0, -2.0], [31.0, -2.0], [31.0, 60.0]])))?;
    world.add_body(Body::kinematic().at([15.0, -0.5]).velocity([0.0, 8.0]).shape(Shape::rectangle(31.0, 0.5)))?;
    let mut cells = Vec::from_iter(0..1500_u32);
    if dice.chance(0.5) {
        fastrand::Rng::with_seed(seed).shuffle(&mut cells);
    }
    let mut chain = Vec::new();
    for cell in cells {
        let place = [0.5 * f64::from(cell % 60), 0.5 * f64::from(cell / 60)];
        let shape = Shape::rectangle(0.5, 0.5).density(dice.spread(0.3, 10.0));
        let body = world.add_body(Body::dynamic().at(place).velocity([0.0, 8.0]).shape(shape))?;
        chain.extend((cell % 60 == 0).then_some((cell, body)));
    }
    chain.sort_unstable();
    for pair in chain.windows(2) {
        world.add_joint(Joint::distance(pair[0].1, pair[1].1))?;
    }
    for shot in 0..600 {
        let place = [0.5 * f64::from(shot % 60), 15.0 + 2.0 * f64::from(shot / 60)];
        let velocity = dice.vector(30.0) - Vec2::Y * 60.0;
        world.add_body(Body::dynamic().at(place).velocity(velocity).shape(Shape::circle(0.1).restitution(0.5)))?;
    }
    Ok(world)
}

/// A rehearsal cuts every job as so many threads would, on any machine.
#[test]
fn a_giant_island_under_fire_goes_alike_however_its_loops_are_cut() -> Result<()> {
    for seed in seeds(2) {
        let settings = Settings::default;
        let mut plain = stormed_wall(settings().threads(1), seed)?;
        let far = Duration::from_micros(1);
        let ways = [settings().threads(2), settings().rehearsed(3, far), settings().rehearsed(16, Duration::ZERO)];
        let mut others = ways.map(|settings| stormed_wall(settings, seed).unwrap());
        let mut most_swept = 0;
        for step in 0..24 {
            plain.step(DT)?;
            most_swept = most_swept.max(plain.stats().swept_bodies);
            for world in &mut others {
                world.step(DT)?;
                assert!(world.events() == plain.events(), "seed {seed}, step {step}");
                assert_eq!(world.state_hash(), plain.state_hash(), "seed {seed}, step {step}");
            }
        }
        assert!(plain.stats().largest_island > 1000 && most_swept > 1500);
        assert!(others.iter().all(|world| world.snapshot().to_bytes() == plain.snapshot().to_bytes()));
    }
    Ok(())
}

#[test]
fn a_restore_leaves_parallel_collision_as_it_is() -> Result<()> {
    let mut worlds = [false, true].map(|on| World::new(Settings::default().parallel_collision(on)).unwrap());
    let saved = [worlds[1].snapshot(), worlds[0].snapshot()];
    worlds.iter_mut().zip(&saved).for_each(|(world, saved)| world.restore(saved));
    assert_eq!(worlds.map(|world| world.clone().has_parallel_collision()), [false, true]);
    Ok(())
}
