//! What carving and filling do to the bodies on a shape.

use crate::{block, disc, rectangle, world_with};
use skerry2d::prelude::*;
use skerry2d::testing::check_invariants;
use skerry2d_tests::DT;

const ANY: f32 = f32::INFINITY;

/// Floors whose top is at zero from x = -500 to 500: one box, a polygon of many parts, and one with caves.
fn floors() -> [Shape; 3] {
    let teeth = (-100..=100_i8).map(|k| [5.0 * f32::from(k), -10.0 - f32::from(k.rem_euclid(2))]);
    let caves = (-9..=9_i8).map(|k| 50.0 * f32::from(k)).map(|x| rectangle([x, -8.0], [x + 20.0, -6.0]));
    let whole = rectangle([-500.0, -10.0], [500.0, 0.0]);
    [
        Shape::polygon(whole.clone()),
        Shape::polygon(teeth.chain([[500.0, 0.0], [-500.0, 0.0]])),
        Shape::outlines(caves.chain([whole])),
    ]
}

fn add_crates(world: &mut World) -> Vec<BodyId> {
    let crate_ = |k: i16| Body::dynamic().at([1.9 * f64::from(k), 0.5]).shape(Shape::rectangle(1.0, 1.0));
    (-250..250).map(|k| world.add_body(crate_(k)).unwrap()).collect()
}

/// The bodies that the events of some steps name, other than the ground.
fn run(world: &mut World, steps: usize) -> Vec<BodyId> {
    let mut named = Vec::new();
    for _ in 0..steps {
        world.step(DT).unwrap();
        for event in world.events() {
            match *event {
                Event::Begin(pair) | Event::End(pair) => named.extend(pair.bodies),
                Event::Wake(body) => named.push(body),
                _ => {}
            }
        }
    }
    check_invariants(world).unwrap();
    named.retain(|&body| world.body(body).unwrap().body_type() != BodyType::Static);
    named.sort_unstable();
    named.dedup();
    named
}

#[test]
fn of_500_sleeping_crates_only_the_one_over_a_crater_notices_it() -> Result<(), Error> {
    for floor in floors() {
        let (mut world, id) = world_with(Body::fixed(), floor);
        let crates = add_crates(&mut world);
        run(&mut world, 60);
        for k in [250, 10, 400, 252] {
            let x = world.body(crates[k])?.precise_position().x;
            world.carve(id, &disc([x, 0.0], 1.2), ANY)?;
            check_invariants(&world).unwrap();
            assert_eq!(run(&mut world, 90), [crates[k]]);
            assert!(world.body(crates[k])?.position().y < 0.0);
        }
        world.fill(id, &block([0.7 + 190.0, -1.0], [1.2 + 190.0, 3.0]))?;
        assert_eq!(run(&mut world, 5), []);
        assert!(crates.iter().all(|&body| world.body(body).unwrap().arbiters().next().is_some()));

        // Their contacts are as good as before.
        let places = Vec::from_iter(crates.iter().map(|&body| world.body(body).unwrap().position()));
        crates.iter().for_each(|&body| world.body_mut(body).unwrap().wake());
        world.step(DT)?;
        assert!(world.events().iter().all(|event| matches!(event, Event::Wake(_))), "{:?}", world.events());
        run(&mut world, 30);
        assert!(
            crates.iter().zip(places).all(|(&body, place)| world.body(body).unwrap().position().distance(place) < 2e-3)
        );
    }
    Ok(())
}

#[test]
fn a_crate_slides_on_unhindered_while_the_floor_is_carved_from_under_it() -> Result<(), Error> {
    for floor in floors() {
        let (mut world, id) = world_with(Body::fixed(), floor.friction(0.0));
        let sliding = Body::dynamic().at([0.0, 0.5]).velocity([7.0, 0.0]).shape(Shape::rectangle(1.0, 1.0));
        let crate_ = world.add_body(sliding)?;
        run(&mut world, 5);
        for _ in 0..40 {
            let x = world.body(crate_)?.precise_position().x;
            world.carve(id, &disc([x + 1.0, -1.0], 0.5), ANY)?;
            assert_eq!(run(&mut world, 3), []);
        }
        assert!(world.body(crate_)?.velocity().distance(Vec2::new(7.0, 0.0)) < 0.01);
    }
    Ok(())
}

#[test]
fn what_rested_on_a_loose_piece_falls_with_an_end() -> Result<(), Error> {
    let (mut world, id) = world_with(Body::fixed(), Shape::polygon(rectangle([-20.0, -1.0], [10.0, 0.0])));
    let crate_ = |x: f64| Body::dynamic().at([x, 0.5]).shape(Shape::rectangle(1.0, 1.0));
    let [_, dropped] = [world.add_body(crate_(-9.0))?, world.add_body(crate_(9.0))?];
    let added_asleep = world.add_body(crate_(5.0).asleep(true))?;
    run(&mut world, 60);
    world.carve(id, &block([0.0, -5.0], [1.0, 5.0]), ANY)?;
    assert_eq!(run(&mut world, 1), [dropped, added_asleep]);
    assert_eq!(world.events().iter().filter(|event| matches!(event, Event::End(_))).count(), 1);
    Ok(())
}

#[test]
fn a_sensor_or_a_fluid_that_is_carved_loses_only_what_was_in_the_hole() -> Result<(), Error> {
    let pool = Shape::rectangle(20.0, 4.0);
    for shape in [pool.clone().sensor(true), pool.fluid(Fluid::default())] {
        let (mut world, id) = world_with(Body::fixed(), shape);
        world.set_gravity([0.0, 0.0])?;
        let balls =
            [-5.0, 0.0, 5.0].map(|x| world.add_body(Body::dynamic().at([x, 0.0]).shape(Shape::circle(0.5))).unwrap());
        run(&mut world, 60);
        world.carve(id, &disc([0.0, 0.0], 1.0), ANY)?;
        assert_eq!(run(&mut world, 3), [balls[1]]);
        assert_eq!(world.arbiters().count(), 2);
        world.fill(id, &disc([0.0, 0.0], 1.5))?;
        assert_eq!(run(&mut world, 3), [balls[1]]);
    }
    Ok(())
}
