//! Where room runs out: under roofs and presses, at corners, and when a character changes its form.

use crate::level::*;

/// A box or a capsule of this height and the usual width, with its origin at this share of its height.
fn figure(level: &Level, height: f64, origin: f64) -> Shape {
    let local = |[x, y]: [f64; 2]| level.vector([x, y - origin * height]).as_vec2();
    match level.figure {
        Figure::Box => Shape::polygon(rect(-RADIUS, 0.0, RADIUS, height).map(local)),
        _ => Shape::capsule(local([0.0, RADIUS]), local([0.0, height - RADIUS]), level.length(RADIUS)),
    }
}

/// A floor or a roof from `left` to `right`: a chain, or a slab that is this thick below or above `height`.
fn slab(level: &mut Level, [left, right]: [f64; 2], height: f64, thickness: f64) {
    if thickness == 0.0 {
        level.chain(&[[left, height], [0.5 * (left + right), height], [right, height]]);
    } else {
        let [bottom, top] = if thickness < 0.0 { [height + thickness, height] } else { [height, height + thickness] };
        level.solid(&rect(left, bottom, right, top));
    }
}

fn crouch(level: &mut Level, origin: f64) {
    let body = Body::kinematic().at(level.point([0.0, 0.9 * origin + 0.02])).shape(figure(level, 0.9, origin));
    level.hero = level.world.add_character(body, level.walk()).unwrap();
    level.ticks(5, 0.0);
}

#[test]
fn one_that_is_made_too_tall_for_its_room_is_crushed_where_it_stands() {
    every_case(8, |mut level, dice| {
        slab(&mut level, [-9.0, 9.0], 0.0, dice.pick(&[0.0, -0.05, -0.5]));
        slab(&mut level, [-9.0, 9.0], between(dice, 1.0, 1.75), dice.pick(&[0.0, 0.05, 0.5]));
        crouch(&mut level, 0.0);
        let (own, tall) = (level.world.shape_of(level.hero), figure(&level, 1.8, 0.0));
        level.world.replace_shape(own, tall).unwrap();
        for _ in 0..10 {
            assert!(level.tick(0.0).is_crushed);
            near!(level.feet().y, 0.0, 0.05);
        }
    });
}

#[test]
fn a_press_that_goes_on_down_does_not_take_it_through_the_floor() {
    every_case(8, |mut level, dice| {
        slab(&mut level, [-9.0, 9.0], 0.0, dice.pick(&[0.0, -0.05, -0.3]));
        let speed = f64::from(dice.spread(0.5, 12.0));
        level.put(
            level.moving([0.0, -speed]),
            &rect(-3.0, 2.0, 3.0, 2.0 + dice.pick(&[0.05, 0.5, 2.0])),
            Shape::polygon,
        );
        level.land([0.0, 0.2]);
        let mut was_crushed = false;
        for _ in 0..(6.0 / speed / TICK) as usize {
            was_crushed |= level.tick(0.0).is_crushed || level.is_crushed();
            below!(0.0, level.feet().y + 0.5 * level.figure.height());
        }
        assert!(was_crushed);
    });
}

#[test]
fn a_resize_keeps_the_shape_and_its_sensors_or_says_that_there_is_no_room() {
    every_case(12, |mut level, dice| {
        slab(&mut level, [-9.0, 9.0], 0.0, dice.pick(&[0.0, -0.5]));
        // The roof may end right over its head.
        let roof = dice.pick(&[0.95, 1.5, 1.79, 1.83, 3.0]);
        slab(&mut level, [-9.0, dice.pick(&[0.1, 9.0])], roof, dice.pick(&[0.0, 0.5]));
        level.put(Body::fixed(), &rect(-1.0, 0.2, 1.0, 0.6), |points| Shape::polygon(points).sensor(true));
        let origin = dice.pick(&[0.0, 0.5]);
        crouch(&mut level, origin);
        let pack = level.world.add_shape(level.hero, Shape::circle(level.length(0.1))).unwrap();
        level.ticks(2, 0.0);
        let own = level.world.shape_of(level.hero);
        let before = level.world.snapshot().to_bytes();
        let has_room = level.world.resize_character(level.hero, &figure(&level, 1.8, origin)).unwrap();
        assert_eq!(has_room, roof > 1.8);
        assert!(has_room || level.world.snapshot().to_bytes() == before);
        skerry2d::testing::check_invariants(&level.world).unwrap();
        assert!(level.ground().is_some() && !level.tick(0.0).is_crushed);
        let is_of_own =
            |event: &Event| matches!(event, Event::Begin(pair) | Event::End(pair) if pair.shapes.contains(&own));
        assert!(!level.world.events().iter().any(is_of_own));
        below!(level.feet().distance(DVec2::Y * (SKIN + origin * if has_room { 1.8 } else { 0.9 })), 2.0 * FLUSH);
        assert!(level.world.get(level.hero).shapes().map(|shape| shape.id()).eq([own, pack]));
    });
}

#[test]
fn a_gable_ends_a_jump() {
    every_case(6, |mut level, dice| {
        // From 47 to 75 degrees.
        let gradient = between(dice, 1.07, 3.7);
        let apex = level.figure.height() + RADIUS * gradient + 0.5;
        level.floor();
        let far = dice.pick(&[[2.0, apex - 2.0 * gradient], [RADIUS + 0.02, -1.0]]);
        let ridge = if far[0] < 1.0 { [far[0], apex + far[0] * gradient] } else { [0.0, apex] };
        level.chain(&[[-2.0, apex - 2.0 * gradient], ridge, far]);
        level.land([0.0, 0.1]);
        level.rise = 14.0;
        let mut still = 0;
        for _ in 0..60 {
            let moved = level.tick(0.0);
            still += usize::from(moved.ground.is_none() && level.in_metres(moved.translation).length() < 1e-4);
        }
        assert!(still < 3, "it hung for {still} frames");
        assert!(level.ground().is_some());
    });
}

#[test]
fn it_never_hangs_on_the_corner_of_a_chain() {
    every_case(40, |mut level, dice| {
        let height = between(dice, 0.5, 2.0);
        let [foot, rise] = [dice.pick(&[0.0, -0.3, 0.3, 1.0]), dice.pick(&[0.0, 0.0, -0.5, 0.5])];
        level.chain(&[[-30.0, 0.0], [-foot, 0.0], [0.0, height], [3.0, height + rise], [3.0, 0.0], [30.0, 0.0]]);
        level.land([-3.0, 0.5]);
        for _ in 0..30 {
            let toward = dice.pick(&[0.0, 3.0]) - level.feet().x;
            let speed = between(dice, 0.5, 8.0).copysign(toward);
            level.rise = between(dice, 4.0, 10.0);
            let release = dice.below(90);
            let has_landed = (0..200)
                .any(|tick| level.run(if tick < release { speed } else { 0.0 }).ground.is_some() && level.rise < 1e-3);
            assert!(has_landed, "it hangs at {} by {foot}, {height}, {rise}: {:?}", level.feet(), level.run(0.0));
        }
    });
}

#[test]
fn a_load_on_its_head_takes_its_share_of_a_jump() {
    each(pairs(cases(), [(0.01, 9.0), (70.0, 9.0), (0.01, 0.0)]), |(case, (mass, headroom))| {
        let mut level = Level::new(case);
        level.floor();
        let top = level.figure.height() + SKIN;
        level.solid(&rect(-2.0, top + 0.11 + headroom, 2.0, top + 10.0));
        level.land_as([0.0, 0.05], level.walk().mass(70.0));
        level.put(
            Body::dynamic().mass(mass as f32).fixed_rotation(true),
            &rect(-0.2, top, 0.2, top + 0.1),
            Shape::polygon,
        );
        level.ticks(10, 0.0);
        level.rise = 7.0;
        let mut peak = 0.0;
        for _ in 0..if headroom == 0.0 { 2 } else { 40 } {
            level.tick(0.0);
            peak = highest([level.feet().y, peak]);
        }
        // The two leave at the speed that keeps their momentum. The first frame goes to setting the load in motion.
        let speed = if headroom == 0.0 { 0.0 } else { (7.0 - GRAVITY * TICK) * 70.0 / (70.0 + mass) };
        near!(peak, speed * speed / (2.0 * GRAVITY), speed * TICK + 2.0 * SKIN);
        assert!(level.rise <= 0.0);
    });
}

#[test]
fn a_piston_pushes_a_crate_with_it_and_crushes_it_once_that_is_stopped() {
    every_case(6, |mut level, dice| {
        level.floor();
        level.solid(&rect(6.0, 0.0, 9.0, 9.0));
        let speed = f64::from(dice.spread(0.5, 8.0));
        level.put(level.moving([speed, 0.0]), &rect(-2.0, 0.0, -1.0, 9.0), Shape::polygon);
        let load = Body::dynamic().mass(dice.spread(1.0, 500.0)).fixed_rotation(true);
        let load = level.put(load, &rect(1.0, 0.0, 2.0, 2.0), Shape::polygon);
        level.land_as([0.0, 0.2], level.walk().mass(70.0));
        // It may sink in by a quarter of its radius, and by what it comes in a step.
        let give = 0.25 * RADIUS + speed * TICK + 2.0 * SKIN;
        while !level.is_crushed() {
            below!(-level.gap_to(load), give);
            level.tick(0.0);
        }
        // The solver shares the squeeze between the two sides of the crate.
        near!(level.place_of(load).x, 5.5, give);
    });
}

#[test]
fn it_takes_a_rider_along_whichever_way_it_walks() {
    every_case(6, |mut level, dice| {
        level.floor();
        level.land([0.0, 0.2]);
        let carrier = level.hero;
        level.land([between(dice, -0.2, 0.2), 3.0]);
        assert_eq!(level.stands_on(), Some(carrier));
        let (rider, seat) = (level.hero, level.feet());
        let speed = dice.pick(&[-3.0, 3.0]);
        for _ in 0..6 {
            level.hero = rider;
            assert!(!level.run(0.0).is_crushed);
            level.hero = carrier;
            level.rise = 0.0;
            level.tick(speed);
        }
        near!(level.feet().x, 6.0 * speed * TICK, 1e-3);
        near!(level.place_of(rider).x - level.feet().x, seat.x, 1e-3);
    });
}
