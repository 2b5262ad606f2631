//! Target poses, sleep on request, forces that do not wake, axis locks and explosions.

use crate::support::*;
use skerry2d::Explosion;
use skerry2d::scene::Scene;
use std::f64::consts::TAU;

#[test]
fn a_kinematic_body_reaches_its_target_the_short_way_and_stops() {
    family(20, |dice| {
        let mut world = world();
        let start = dice.number(-9.0, 9.0);
        let mover = world.add(Body::kinematic().at([1e5, 0.0]).angle(start).shape(square().offset([1.0, 0.0])));
        let target = world.at(mover) + dice.vector(3.0).as_dvec2();
        let turn = f64::from(dice.number(-3.0, 3.0));
        let dt = dice.spread(0.001, 0.1);
        world
            .edit(mover)
            .set_target_pose(target, f64::from(start) + turn + TAU * dice.pick(&[-2.0, 0.0, 1.0]), dt)
            .unwrap();
        world.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
        for _ in 0..3 {
            world.step(dt).unwrap();
            below!(world.at(mover).distance(target), 1e-5);
            near!(world.get(mover).precise_angle(), f64::from(start) + turn, 1e-5);
        }
    });
}

#[test]
fn a_body_that_is_driven_by_targets_carries_its_load_and_a_velocity_takes_the_target_away() {
    let mut world = world();
    let lift = world.add(Body::kinematic().shape(Shape::rectangle(4.0, 1.0)));
    let load = world.add(body(0.0, 1.0, square()).asleep(true));
    for step in 1..=120 {
        let time = f64::from(step) / 60.0;
        world.edit(lift).set_target_pose([0.5 * time * time, time], 0.0, DT).unwrap();
        world.run(1);
    }
    below!(world.at(load).distance(DVec2::new(2.0, 3.0)), 0.02);

    let before = world.snapshot();
    assert!(matches!(world.edit(load).set_target_pose([0.0, 0.0], 0.0, DT), Err(Error::NotApplicable(_))));
    for (x, angle, dt) in [(f64::NAN, 0.0, DT), (0.0, f64::NAN, DT), (0.0, 0.0, 0.0), (1e15, 0.0, DT)] {
        assert!(world.edit(lift).set_target_pose([x, 0.0], angle, dt).is_err());
    }
    assert_eq!(world.snapshot().diff(&before), []);
    world.edit(lift).set_target_pose([0.0, 0.0], 0.0, DT).unwrap();
    world.edit(lift).set_velocity([1.0, 0.0]).unwrap();
    world.run(60);
    near!(world.at(lift).x, 3.0, 1e-3);
}

#[test]
fn a_body_is_put_to_sleep_with_its_whole_island_and_no_other() {
    let (mut world, _) = grounded();
    let top = world.pyramid(3, [0.0, 0.0], 1.0);
    let kite = world.add(body(9.0, 9.0, square()));
    world.join(Joint::distance(top, kite).limits(0.0, 20.0));
    let stranger = world.add(body(-9.0, 9.0, square()));
    world.run(3);
    let place = world.at(kite);
    world.edit(top).sleep().unwrap();
    assert_eq!(world.run(30).iter().filter(|event| matches!(event, Event::Sleep(_))).count(), 7);
    assert!(world.at(kite) == place && world.velocity(kite) == Vec2::ZERO && !world.get(stranger).is_asleep());
    world.edit(kite).wake();
    assert!(world.bodies().all(|body| !body.is_asleep()));
}

#[test]
fn an_island_that_may_not_sleep_is_refused() {
    each(0..3, |cause| {
        let mut world = world_with(settings().sleep(cause != 0));
        world.add(Body::kinematic().velocity([f32::from(cause == 1), 0.0]).shape(Shape::rectangle(9.0, 1.0)));
        world.add(body(0.0, 1.0, square()).can_sleep(cause != 2));
        let top = world.add(body(0.0, 2.0, square()));
        world.run(2);
        let before = world.snapshot();
        assert!(matches!(world.edit(top).sleep(), Err(Error::NotApplicable(_))));
        assert_eq!(world.snapshot().diff(&before), []);
    });
}

#[test]
fn a_body_sleeps_under_a_planets_gravity_only_if_that_does_not_wake_it() {
    each([true, false], |wakes| {
        let mut world = weightless();
        world.add(fixed(0.0, 0.0, Shape::circle(5.0)));
        let block = world.add(body(7.0, 0.0, square()));
        for step in 0..200 {
            let pull = -10.0 * world.get(block).position().normalize();
            let mut body = world.edit(block);
            if wakes { body.apply_force(pull) } else { body.apply_force_without_waking(pull) }.unwrap();
            world.run(1);
            if step == 11 {
                near!(world.velocity(block).x, -2.0, 1e-4);
            }
        }
        near!(world.at(block).x, 5.5, 0.005);
        assert_eq!(world.get(block).is_asleep(), !wakes);
        assert!(world.edit(block).apply_force_without_waking([f32::NAN, 0.0]).is_err());
    });
}

#[test]
fn an_axis_lock_leaves_the_motion_across_it_and_the_spin() {
    family(20, |dice| {
        let mut world = world();
        let axis =
            if dice.chance(0.5) { dice.pick(&[DVec2::X, DVec2::Y]) } else { heading(dice.number(0.0, 6.3).into()) };
        let shape = square().offset(dice.vector(1.0)).density(dice.spread(0.01, 100.0));
        let block = world.add(Body::dynamic().at(dice.vector(100.0)).angular_velocity(2.0).shape(shape));
        world.join(Joint::axis_lock(block, axis.as_vec2() * 3.0));
        if dice.chance(0.5) {
            world.edit(block).set_position(dice.vector(100.0)).unwrap();
        }
        match dice.below(3) {
            0 => world.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap()),
            1 => world = Scene::from_world(&world, DT, 1).unwrap().build(settings()).unwrap().0,
            _ => {}
        }
        let start = world.get(block).center_of_mass();
        let kick = dice.vector(5.0);
        world.edit(block).set_velocity(kick).unwrap();
        world.run(60);
        near!(axis.dot(world.get(block).center_of_mass() - start), 0.0, 1e-3);
        near!(axis.perp_dot(world.velocity(block).into()), axis.perp_dot((kick + world.gravity()).into()), 1e-3);
        near!(world.get(block).angular_velocity(), 2.0, 1e-4);
    });
}

#[test]
fn a_locked_axis_is_a_wall_to_what_hits_it() {
    let mut world = weightless();
    let paddle = world.add(body(0.0, 0.0, Shape::rectangle(1.0, 4.0)).fixed_rotation(true));
    let lock = world.join(Joint::axis_lock(paddle, [1.0, 0.0]));
    let ram = world.add(body(2.0, 0.0, square()).mass(5.0));
    for _ in 0..120 {
        world.edit(ram).apply_force([-50.0, 0.0]).unwrap();
        world.run(1);
        near!(world.at(paddle).x, 0.0, 0.02);
    }
    near!(world.link(lock).force().x, 50.0, 0.5);
    let lock = Joint::axis_lock(paddle, [1.0, 0.0]);
    for bad in
        [Joint::axis_lock(paddle, [0.0, 0.0]), lock.limits(0.0, 1.0), lock.motor(1.0, 1.0), lock.spring(1.0, 1.0)]
    {
        assert!(world.add_joint(bad).is_err());
    }
}

#[test]
fn an_explosion_throws_each_body_by_its_width_and_its_distance() {
    family(20, |dice| {
        let mut world = weightless();
        let center = dice.vector(1e4).as_dvec2();
        let away = heading(dice.number(0.0, 6.3).into());
        let [radius, mass, gap] = [dice.number(0.1, 1.0), dice.spread(0.1, 10.0), dice.number(0.0, 6.0)];
        let ball = Body::dynamic().at(center + away * f64::from(gap + radius)).mass(mass).asleep(true);
        let ball = world.add(ball.shape(Shape::circle(radius)));
        world.add(Body::fixed().at(center).shape(square()));
        let thrown = world.explode(Explosion::new(center, 2.0, 7.0).falloff(3.0), QueryFilter::default()).unwrap();

        let share = ((5.0 - gap) / 3.0).clamp(0.0, 1.0);
        below!(world.velocity(ball).distance(away.as_vec2() * 7.0 * 2.0 * radius * share / mass), 1e-3);
        assert_eq!((thrown == [ball], world.get(ball).is_asleep()), (gap < 5.0, gap > 5.0));
    });
}

#[test]
fn an_explosion_spins_what_it_hits_off_centre_however_that_is_built_and_obeys_its_filter() {
    let halves = [-1.0, 1.0].map(|y| Shape::rectangle(1.0, 2.0).offset([0.0, y]));
    each([vec![Shape::rectangle(1.0, 4.0)], halves.to_vec()], |shapes| {
        let mut world = weightless();
        let plank = world.add(Body::dynamic().at([2.0, 1.0]).shapes(shapes));
        let sheltered = world.add(body(-2.0, 0.0, square()));
        let before = world.snapshot();
        let blast = |impulse: f32| Explosion::new([0.0, 0.0], 5.0, impulse);
        for bad in
            [blast(f32::NAN), blast(1.0).falloff(-1.0), Explosion::new([0.0, 0.0], -1.0, 1.0), blast(1e15).falloff(1.0)]
        {
            world.edit(sheltered).set_mass(Some(0.01)).unwrap();
            assert!(world.explode(bad, QueryFilter::default()).is_err() && world.velocity(plank) == Vec2::ZERO);
        }
        world.restore(&before);

        assert_eq!(world.explode(blast(3.0), QueryFilter::default().excluding(sheltered)).unwrap(), [plank]);
        // An impulse of 3 * 4 meets 4 kg, a metre under the centre of mass.
        below!(world.velocity(plank).distance(Vec2::new(3.0, 0.0)), 1e-5);
        near!(world.get(plank).angular_velocity(), 12.0 / (4.0 * 17.0 / 12.0), 1e-5);
    });
}

#[test]
fn a_body_that_is_put_to_sleep_inside_a_sensor_is_sensed() -> Result<(), Error> {
    let mut world = World::new(Settings::default())?;
    world.add_body(Body::fixed().shape(Shape::circle(2.0).sensor(true)))?;
    let ball = world.add_body(Body::dynamic().shape(Shape::circle(0.5)))?;
    world.body_mut(ball)?.sleep()?;
    world.step(DT)?;
    assert!(world.body(ball)?.is_asleep());
    assert!(world.events().iter().any(|event| matches!(event, Event::Begin(pair) if pair.other(ball).is_some())));
    Ok(())
}
