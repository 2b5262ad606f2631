//! The caches over scenes that are upright, grid-aligned and long, as games are. Random angles almost never give the
//! parallel edges and the thousands of equal steps in which a bound can go wrong.

use skerry2d::Result;
use skerry2d::prelude::*;
use skerry2d_tests::{DT, Dice, Way, seeds};

fn checked_world() -> World {
    Way { checks_caches: true, ..Way::PLAIN }.world()
}

/// Steps a world beside a twin that is made anew from its bytes every `period` steps.
fn assert_restores_exactly(world: &mut World, steps: u64, period: u64, seed: u64) -> Result<()> {
    let mut twin = Way::PLAIN.world();
    for step in 0..steps {
        if step % period == 0 {
            twin.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes())?);
        }
        world.step(DT).and(twin.step(DT))?;
        assert!(world.state_hash() == twin.state_hash() && world.events() == twin.events(), "seed {seed}, step {step}");
    }
    Ok(())
}

#[test]
fn upright_rounded_shapes_over_tiles_restore_exactly() -> Result<()> {
    for seed in seeds(8) {
        let mut dice = Dice::new(seed);
        let size: f32 = dice.pick(&[0.5, 1.0, 2.0]);
        let radius = dice.pick(&[0.05, 0.1, 0.25]);
        let tile =
            |x: i8, y: i8| Shape::rectangle(size, size).offset([size * f32::from(x), size * (f32::from(y) + 0.5)]);
        let pillars = (-3..=3).flat_map(|x| (0..6).map(move |y| tile(10 * x, y)));
        let mut world = checked_world();
        world.add_body(Body::fixed().shapes((-30..=30).map(|x| tile(x, -1)).chain(pillars)))?;
        let kinds = [
            Shape::rectangle(0.6, 0.8).rounded(radius),
            Shape::capsule([0.0, -0.5], [0.0, 0.5], radius + 0.1),
            Shape::capsule([-0.7, 0.0], [0.7, 0.0], radius),
            Shape::polygon([[0.4, 0.0], [0.0, 0.4], [-0.4, 0.0], [0.0, -0.4]]).rounded(radius),
            Shape::circle(0.3),
        ];
        for _ in 0..60 {
            let place = [size * (10.0 * (dice.below(6) as f32 - 3.0) + dice.number(3.0, 7.0)), dice.number(1.0, 4.0)];
            let shape = kinds[dice.below(kinds.len())].clone().friction(0.0).restitution(0.7);
            let shape = shape.filter(InteractionFilter::default().collision(2, 1));
            let velocity = [dice.number(-7.0, 7.0), dice.number(-3.0, 5.0)];
            world
                .add_body(Body::dynamic().at(Vec2::from(place)).shape(shape).fixed_rotation(true).velocity(velocity))?;
        }
        assert_restores_exactly(&mut world, 200, 25, seed)?;
    }
    Ok(())
}

#[test]
fn a_ball_that_drifts_for_minutes_meets_a_slope_on_time() -> Result<()> {
    for seed in seeds(8) {
        let mut dice = Dice::new(seed);
        let far = dice.spread(100.0, 600.0);
        let speed = dice.spread(0.2, 3.0);
        let mut world = checked_world();
        world.set_gravity([0.0, 0.0])?;
        world.add_body(Body::fixed().shape(Shape::segment([-900.0, -900.0], [900.0, 900.0])))?;
        let ball = world.add_body(Body::dynamic().at([0.0, far]).shape(Shape::circle(0.5)).velocity([0.0, -speed]))?;
        assert_restores_exactly(&mut world, (60.0 * (far - 0.557) / speed) as u64 + 2, 5000, seed)?;
        let end = world.body(ball)?.position();
        let distance = (end.y - end.x) / std::f32::consts::SQRT_2 - 0.5;
        assert!(distance.abs() < 0.02 && end.x < -0.01, "seed {seed}: ends {distance} from the slope, at {end}");
    }
    Ok(())
}

#[test]
fn a_level_capsule_meets_a_corner() -> Result<()> {
    let mut world = checked_world();
    world.set_gravity([0.0, 0.0])?;
    world.add_body(Body::fixed().shape(Shape::rectangle(2.0, 2.0)))?;
    let log = Shape::capsule([-2.0, 0.0], [2.0, 0.0], 0.1);
    world.add_body(Body::dynamic().at([-0.99, 1.22]).shape(log).velocity([2.0, -0.1]))?;
    // It comes within the margin of the top after a second.
    (0..65).try_for_each(|_| world.step(DT))?;
    assert_eq!(world.arbiters().count(), 1);
    Ok(())
}

/// A pair stays listed for some steps after its boxes have parted, and a character may move within its box meanwhile.
#[test]
fn a_character_that_follows_a_passing_ball_leaves_no_stale_gap() -> Result<()> {
    for seed in seeds(40) {
        let mut dice = Dice::new(seed);
        let mut world = checked_world();
        let hero = world.add_character(Body::kinematic().shape(Shape::circle(0.5)), Character::default())?;
        let ball = Body::dynamic().at([0.9, 0.9]).velocity([dice.number(5.0, 20.0), 0.0]).gravity_scale(0.0);
        world.add_body(ball.shape(Shape::circle(0.5)))?;
        for _ in 0..12 {
            world.move_character(hero, [dice.number(0.0, 0.05), 0.0], DT)?;
            world.step(DT)?;
            assert_eq!(world.arbiters().count(), 0, "seed {seed}");
        }
    }
    Ok(())
}
