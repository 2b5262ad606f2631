//! Characters among filters, sensors, dynamic bodies and each other, and as a part of the world's state.

use crate::level::*;

#[test]
fn it_obeys_filters_groups_and_joints() {
    each(0..7, |rule| {
        let (mut world, _) = grounded();
        let group = world.add_group(InteractionGroup::default().ignore(true)).unwrap();
        let tall = Shape::rectangle(1.0, 9.0);
        let unsensed = InteractionFilter::default().sensor(1, 0);
        let shape = match rule {
            0 => tall.filter(ghostly()),
            1 => tall.group(group),
            2 => tall.sensor(true),
            3 => tall.fluid(Fluid::new(1.0, 1.0)),
            4 => tall.sensor(true).filter(unsensed.collision(1, 1)),
            _ => tall,
        };
        let wall = world.add(fixed(2.0, 0.0, shape));
        let body = Body::kinematic().at([0.0, 0.51]).group(group).shape(Shape::circle(0.5));
        let hero = world.add_character(body, Character::default()).unwrap();
        if rule == 5 {
            world.join(Joint::distance(hero, wall).enabled(false));
        }
        let is_solid = rule == 4 || rule == 6;
        near!(world.move_character(hero, [4.0, 0.0], DT).unwrap().position.x, if is_solid { 0.99 } else { 4.0 }, 1e-6);
    });
}

#[test]
fn it_trips_a_sensor_once() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        level.floor();
        let zone = level.put(Body::fixed(), &rect(2.0, 0.0, 3.0, 1.0), |points| Shape::polygon(points).sensor(true));
        level.land([0.0, 0.5]);
        let mut events = Vec::new();
        for tick in 0..180 {
            level.tick(if (70..90).contains(&tick) { 0.0 } else { 2.0 });
            events.extend_from_slice(level.world.events());
        }
        assert_eq!(touches(&events, level.hero, zone), visit(InteractionKind::Sensor));
    });
}

#[test]
fn a_push_is_a_collision_without_bounce_between_the_two_masses() {
    every_case(3, |mut level, dice| {
        let [own, theirs] = [dice.spread(1.0, 100.0), dice.spread(1.0, 1000.0)];
        let block = level.put(Body::dynamic().mass(theirs), &rect(0.32, -0.2, 1.32, 0.8), Shape::polygon);
        level.spawn([0.0, 0.0], level.walk().mass(own));
        assert_eq!(level.shift([3.0 * TICK, 0.0]).hits[0].body, block);
        let velocity = level.in_metres(level.world.velocity(block));
        below!(velocity.distance(DVec2::X * f64::from(3.0 * own / (own + theirs))), 1e-3);
        near!(level.world.get(block).angular_velocity(), 0.0, 1e-2);
    });
}

#[test]
fn it_pushes_a_light_crate_along_and_is_stopped_by_a_heavy_one() {
    each(pairs(cases(), [(80.0, 10.0), (80.0, 1e5), (0.0, 10.0)]), |(case, (own, theirs))| {
        let mut level = Level::new(case);
        level.floor();
        let block = level.put(Body::dynamic().mass(theirs).asleep(true), &rect(0.32, 0.0, 1.32, 0.6), Shape::polygon);
        level.land_as([0.0, 0.2], level.walk().mass(own));
        for _ in 0..120 {
            level.tick(2.0);
            below!(-0.005, level.gap_to(block));
        }
        let pushed = level.place_of(block).x - 0.82;
        if own > theirs { near!(pushed, 3.7, 0.3) } else { near!(pushed, 0.0, 0.01) }
    });
}

#[test]
fn a_pebble_does_not_shield_a_crate_from_its_push() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        level.floor();
        level.put(Body::dynamic().mass(0.05), &rect(0.32, 0.0, 0.92, 0.6), Shape::polygon);
        let block = level.put(Body::dynamic().mass(20.0), &rect(0.92, 0.0, 1.92, 0.6), Shape::polygon);
        level.land_as([0.0, 0.2], level.walk().mass(80.0));
        level.ticks(120, 2.0);
        near!(level.place_of(block).x - 1.42, 3.6, 0.4);
    });
}

#[test]
fn it_weighs_on_what_it_stands_on_and_lets_that_sleep() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        let floor = level.floor();
        let block = level.put(Body::dynamic().mass(30.0), &rect(-1.0, 0.0, 1.0, 1.0), Shape::polygon);
        level.world.run(20);
        level.land_as([0.2, 1.02], level.walk().mass(70.0));
        level.ticks(120, 0.0);
        assert!(level.world.get(block).is_asleep());
        near!(level.gap_to(block), SKIN, FLUSH);
        let contact = level.world.get(floor).arbiters().next().unwrap();
        near!(level.in_metres(contact.total_impulse(block).linear).y / TICK, 100.0 * GRAVITY, 20.0);
    });
}

#[test]
fn it_rides_a_dynamic_lift_and_a_crate_on_a_kinematic_one() {
    each(pairs(cases(), [true, false]), |(case, is_motor)| {
        let mut level = Level::new(case);
        let deck = level.put(Body::dynamic().mass(50.0), &rect(-1.0, -0.5, 1.0, 0.0), Shape::polygon);
        let base = level.put(Body::kinematic(), &rect(-2.0, -1.0, 2.0, -0.5), Shape::polygon);
        let rail = is_motor.then(|| level.world.join(Joint::prismatic(base, deck, level.up()).motor(0.0, 1e9)));
        level.land([0.0, 0.02]);
        for tick in 0..120 {
            let speed = level.length(f64::from(tick.min(60)) * 0.05);
            let velocity = level.up() * speed;
            match rail {
                Some(rail) => level.world.edit_link(rail).set_motor(speed, 1e9).unwrap(),
                None => level.world.edit(base).set_velocity(velocity).unwrap(),
            }
            level.tick(0.0);
            assert_eq!(level.stands_on(), Some(deck));
            near!(level.gap_to(deck), SKIN, FLUSH);
        }
        near!(level.feet().y, 4.5, 0.1);
    });
}

#[test]
fn it_does_not_ram_a_falling_crate_into_the_floor() {
    every_case(2, |mut level, dice| {
        level.floor();
        let height = between(dice, 0.5, 5.0);
        let block = level.put(Body::dynamic().mass(5.0), &rect(-1.0, height, 1.0, height + 0.5), Shape::polygon);
        level.land_as([0.0, height + 0.6], level.walk().mass(dice.spread(1.0, 100.0)));
        for _ in 0..90 {
            level.tick(0.0);
            assert_eq!(level.stands_on(), Some(block));
            // A free fall, and what one step of the heaviest load adds.
            let speed = level.in_metres(level.world.velocity(block)).length();
            below!(speed, (2.0 * GRAVITY * height).sqrt() + 11.0 * GRAVITY * TICK);
        }
        below!(level.place_of(block).distance(DVec2::new(0.0, 0.25)), 0.02);
    });
}

#[test]
fn a_body_that_leans_on_it_does_not_shove_it() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        level.floor();
        let ram = level.put(Body::dynamic().mass(100.0), &rect(0.5, 0.0, 1.5, 0.5), Shape::polygon);
        level.land([0.0, 0.2]);
        let start = level.feet();
        for _ in 0..90 {
            let force = level.vector([-2000.0, 0.0]).as_vec2();
            level.world.edit(ram).apply_force(force).unwrap();
            level.tick(0.0);
        }
        assert_eq!(level.feet(), start);
        near!(level.gap_to(ram), 0.0, 0.01);
    });
}

#[test]
fn two_characters_keep_apart_even_on_a_moving_platform() {
    each(pairs(cases(), [0.0, 6.0]), |(case, speed)| {
        let mut level = Level::new(case);
        let platform = level.put(level.moving([speed, 0.0]), &rect(-9.0, -0.5, 9.0, 0.0), Shape::polygon);
        let walk = level.walk().step_height(0.0);
        level.land_as([1.0, 0.2], walk);
        let other = level.hero;
        level.land_as([-1.0, 0.2], walk);
        level.ticks(90, 2.0);
        near!(level.gap_to(other), SKIN, FLUSH);
        near!((level.place_of(other) - level.place_of(platform)).x, 1.0, 2.0 * FLUSH);
    });
}

#[test]
fn its_state_rolls_back_with_the_world() {
    let mut level = Level::new((Figure::Capsule, Frame::Screen));
    let lift = level.one_way(level.moving([0.5, -3.0]), &rect(-2.0, -0.1, 2.0, 0.0), Shape::polygon);
    level.land([0.0, 0.5]);
    let standing = level.world.snapshot();
    assert!(level.world.drop_character(level.hero).unwrap());
    level.ticks(2, 0.0);
    let dropping = Snapshot::from_bytes(&level.world.snapshot().to_bytes()).unwrap();
    let rise = level.rise;
    level.ticks(40, 0.3);
    let end = level.world.snapshot();

    level.world.remove_body(level.hero).unwrap();
    assert_eq!(level.world.characters().count(), 0);
    level.world.restore(&standing);
    assert_eq!(level.stands_on(), Some(lift));
    level.world.restore(&dropping);
    level.rise = rise;
    level.ticks(40, 0.3);
    assert_eq!(level.world.snapshot().diff(&end), []);
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let (mut world, floor) = grounded();
    let figure = || Body::kinematic().at([0.0, 1.0]);
    let usual = Character::default();
    let hero = world.add_character(figure().shape(square()), usual).unwrap();
    let disabled = world.add_character(figure().shape(square()).enabled(false), usual).unwrap();
    let gone = world.add_character(figure().shape(square()), usual).unwrap();
    world.remove_body(gone).unwrap();
    let heir = world.add(figure().at([9.0, 9.0]).shape(square()));
    let before = world.snapshot();

    let ell = Shape::polygon([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]]);
    for shape in [ell, Shape::segment([0.0, 0.0], [1.0, 0.0]), square().sensor(true), Shape::circle(-1.0)] {
        assert!(world.add_character(figure().shape(shape), usual).is_err());
    }
    assert!(world.add_character(Body::fixed().shape(square()), usual).is_err());
    let nan = f32::NAN;
    let slopes = [usual.max_climb(1.6), usual.min_slide(-0.1)];
    let lengths = [usual.skin(0.0), usual.step_height(-1.0), usual.snap(nan), usual.up([0.0, nan]), usual.mass(nan)];
    for bad in slopes.into_iter().chain(lengths) {
        assert!(matches!(world.add_character(figure().shape(square()), bad), Err(Error::InvalidValue { .. })));
        assert!(world.set_character(hero, bad).is_err());
    }
    assert!(
        world.move_character(hero, [nan, 0.0], DT).is_err() && world.move_character(hero, [1.0, 0.0], 0.0).is_err()
    );
    for id in [floor, disabled, gone, heir] {
        assert!(world.move_character(id, [1.0, 0.0], DT).is_err() && world.drop_character(id).is_err());
    }
    assert_eq!(world.snapshot().diff(&before), []);
}

#[test]
fn it_trips_each_sensor_and_fluid_on_its_way_once_however_long_its_moves_are() {
    every_case(6, |mut level, dice| {
        level.floor();
        let sensor = |points| Shape::polygon(points).sensor(true);
        let pool = |points| Shape::polygon(points).fluid(Fluid::default());
        let kinds: [fn(Vec<Vec2>) -> Shape; 2] = [sensor, pool];
        let make = dice.pick(&kinds);
        let wires = [3.0, 5.0, 7.0].map(|x| level.put(Body::fixed(), &rect(x, 0.0, x + 0.05, 0.5), make));
        // The straight line from its first move's start to its end may pass through this one, but it does not.
        level.put(Body::fixed(), &rect(2.0, 2.0, 9.0, 2.5), sensor);
        level.spawn([0.0, 4.0], level.walk());
        let stride = f64::from(dice.spread(0.2, 12.0));
        let mut told = Vec::new();
        while level.feet().x < 12.0 {
            level.shift([stride, -30.0 * stride]);
            level.world.step(DT).unwrap();
            told.extend(level.world.events().iter().filter_map(|event| match event {
                Event::Begin(pair) => Some((pair.bodies[0], true)),
                Event::End(pair) => Some((pair.bodies[0], false)),
                _ => None,
            }));
        }
        told.sort_by_key(|&(body, _)| body);
        assert_eq!(told, pairs(wires, [true, false]));
    });
}

#[test]
fn a_trial_move_changes_nothing_and_a_filter_holds_for_one_move() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        level.floor();
        let wall = level.solid(&rect(1.0, 0.0, 2.0, 3.0));
        level.put(Body::dynamic(), &rect(4.0, 0.0, 5.0, 1.0), Shape::polygon);
        level.land([0.0, 0.5]);
        let (hero, ahead) = (level.hero, level.vector([9.0, -0.1]));
        let ghostly = QueryFilter::default().excluding(wall);
        let before = level.world.snapshot().to_bytes();
        let [stopped, through] = [QueryFilter::default(), ghostly]
            .map(|filter| level.world.try_character_move(hero, ahead, DT, filter).unwrap());
        assert!(level.world.snapshot().to_bytes() == before);
        assert_eq!(level.world.clone().move_character(hero, ahead, DT), Ok(stopped));
        assert_eq!(level.world.move_character_with(hero, ahead, DT, ghostly), Ok(through));
        near!(level.feet().x, 4.0 - RADIUS - SKIN, FLUSH);
        level.shift([-9.0, -0.1]);
        near!(level.feet().x, 2.0 + RADIUS + SKIN, FLUSH);
    });
}

#[test]
fn seen_from_above_it_has_no_ground_and_slides_and_pushes_alike_in_all_directions() {
    each(0..24, |turn| {
        let [ahead, aside] = [heading(0.27 * f64::from(turn)), heading(0.27 * f64::from(turn)).perp()];
        let mut world = world_with(settings().gravity(Vec2::ZERO));
        let wall = Body::fixed().at(ahead * 2.0).angle(0.27 * f64::from(turn));
        world.add(wall.shape(Shape::rectangle(2.0, 20.0)));
        let ball = world.add(Body::dynamic().at(ahead * -1.0 + aside * 3.0).mass(1.0).shape(Shape::circle(0.5)));
        let body = Body::kinematic().at(ahead * 1.2).shape(Shape::circle(0.5));
        let hero = world.add_character(body, Character::default().up(Vec2::ZERO)).unwrap();
        let moved = world.move_character(hero, (ahead + aside) * 3.0, DT).unwrap();
        below!(moved.position.distance(ahead * (0.5 - SKIN) + aside * 3.0), FLUSH);
        assert!(moved.ground.is_none() && !moved.hit_ceiling && !moved.is_crushed);
        world.move_character(hero, ahead * -2.0, 1.0).unwrap();
        below!(world.get(ball).velocity().as_dvec2().distance(-ahead), 1e-3);
    });
}
