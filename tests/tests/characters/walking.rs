//! Floors, walls, ceilings, slopes, steps and overlaps.

use crate::level::*;

/// Ground through the origin that rises to the right at this angle: one polygon, a chain, or tiles.
pub fn slope(level: &mut Level, degrees: f64, dice: &mut Dice) {
    let along = heading(degrees.to_radians());
    let size = between(dice, 0.2, 1.0);
    let count = (14.0 / size) as i32;
    let corner = |k: i32| (along * size * f64::from(k)).to_array();
    match dice.below(3) {
        0 => drop(level.solid(&[corner(-count), [corner(count)[0], corner(-count)[1] - 1.0], corner(count)])),
        1 => drop(level.chain(&(-count..=count).map(corner).collect::<Vec<_>>())),
        // Triangles, and under them the boxes whose corners reach the surface.
        _ => (-count..count).for_each(|k| {
            let [[left, low], [right, high]] = [k, k + 1].map(corner);
            level.solid(&[[left, low], [right, low], [right, high]]);
            level.solid(&rect(left, low - 0.5, right, low));
        }),
    }
}

#[test]
fn a_move_reports_where_it_got_to_what_it_stands_on_and_what_it_hit() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        let floor = level.floor();
        let wall = level.solid(&rect(2.0, 0.0, 3.0, 9.0));
        level.spawn([0.0, 1.0], level.walk());
        assert_eq!(level.ground(), None);

        let moved = level.shift([4.0, -4.0]);
        let end = DVec2::new(2.0 - RADIUS - SKIN, SKIN);
        below!(level.feet().distance(end), 1e-5);
        assert_eq!(moved.position, level.world.at(level.hero));
        below!(level.in_metres(moved.translation).distance(end - DVec2::Y), 1e-5);
        assert_eq!(moved.hits.iter().map(|hit| hit.body).collect::<Vec<_>>(), [floor, wall]);
        below!((level.in_metres(moved.hits[1].normal) * level.scale).distance(DVec2::NEG_X), 1e-6);
        let ground = moved.ground.unwrap();
        assert!(ground.body == floor && ground.is_firm && !moved.hit_ceiling && !moved.is_crushed);
        below!(ground.normal.distance(level.up()), 1e-6);
        assert_eq!(level.ground(), moved.ground);
    });
}

#[test]
fn it_keeps_its_skin_and_its_speed_over_uneven_seams() {
    every_case(4, |mut level, dice| {
        let size = between(dice, 0.1, 1.0);
        let unevenness = dice.pick(&[0.0, 0.0009]);
        for k in -2..(12.0 / size) as i32 {
            let left = size * f64::from(k);
            level.solid(&rect(left, -size, left + size - unevenness, -between(dice, 0.0, unevenness)));
        }
        // Without steps, nothing can hide a seam that stops it.
        level.land_as([0.0, 0.5], level.walk().step_height(0.0).snap(0.0));
        let speed = f64::from(dice.spread(0.05, 4.0));
        for _ in 0..150 {
            let moved = level.tick(speed);
            near!(level.in_metres(moved.translation).x, speed * TICK, 1e-6);
            near!(level.feet().y, SKIN, 2.0 * FLUSH);
            below!(moved.ground.unwrap().normal.distance(level.up()), 1e-5);
        }
    });
}

#[test]
fn it_slides_along_a_wall_of_tiles_without_stuttering() {
    every_case(3, |mut level, dice| {
        let size = between(dice, 0.1, 1.0);
        let unevenness = dice.pick(&[0.0, 0.0009]);
        for k in -(8.0 / size) as i32..(10.0 / size) as i32 {
            let bottom = size * f64::from(k);
            level.solid(&rect(1.0 + between(dice, 0.0, unevenness), bottom, 1.0 + size, bottom + size));
        }
        level.spawn([0.0, 0.0], level.walk());
        level.shift([2.0, 0.0]);
        let [press, along] = [between(dice, 0.001, 0.3), between(dice, 0.001, 0.07) * dice.pick(&[-1.0, 1.0])];
        for _ in 0..100 {
            let moved = level.shift([press, along]);
            near!(level.in_metres(moved.translation).y, along, 1e-6);
            near!(level.feet().x, 1.0 - RADIUS - SKIN, 2.0 * FLUSH);
            assert!(moved.ground.is_none() && !moved.hit_ceiling);
        }
    });
}

#[test]
fn a_ceiling_ends_a_jump_and_keeps_the_run() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        (-4..20).map(f64::from).for_each(|k| _ = level.solid(&rect(0.5 * k, 3.0, 0.5 * k + 0.5, 3.5)));
        level.spawn([0.0, 0.0], level.walk());
        let moved = level.shift([5.0, 5.0]);
        below!(level.feet().distance(DVec2::new(5.0, 3.0 - level.figure.height() - SKIN)), 1e-5);
        assert!(moved.hit_ceiling && moved.ground.is_none());
        let left = moved.remaining_velocity(level.vector([3.0, 4.0]).as_vec2());
        below!(level.in_metres(left).distance(DVec2::new(3.0, 0.0)), 1e-5);
    });
}

#[test]
fn it_does_not_creep_down_a_slope_and_walks_it_both_ways_at_its_own_speed() {
    every_case(6, |mut level, dice| {
        let degrees = if dice.chance(0.3) { 45.0 } else { between(dice, 2.0, 45.0) };
        slope(&mut level, degrees, dice);
        level.land([0.0, 1.0]);
        let start = level.world.at(level.hero);
        level.ticks(60, 0.0);
        assert_eq!(level.world.at(level.hero), start);

        let speed = f64::from(dice.spread(0.1, 8.0));
        for speed in [speed; 40].into_iter().chain([-speed; 80]) {
            let moved = level.tick(speed);
            near!(level.in_metres(moved.translation).x, speed * TICK, 1e-5);
            near!(level.clearance(), SKIN, FLUSH + 1e-5);
            assert!(moved.ground.unwrap().is_firm);
        }
    });
}

#[test]
fn the_ground_has_the_normal_of_the_slope_at_its_seams_too() {
    every_case(6, |mut level, dice| {
        let degrees = f64::from(dice.spread(1.0, 45.0));
        slope(&mut level, degrees, dice);
        level.land([0.5, 2.0]);
        let normal = heading(degrees.to_radians()).perp();
        // The strides are shorter than the stretch over which a foot feels a seam.
        for run in [-0.004; 300].into_iter().chain([0.004; 300]) {
            let ground = level.shift([run, -0.005]).ground.unwrap();
            below!((level.in_metres(ground.normal) * level.scale).distance(normal), 1e-4);
        }
    });
}

#[test]
fn it_cannot_climb_a_slope_beyond_its_limit_and_slides_down_it() {
    every_case(6, |mut level, dice| {
        let limit = between(dice, 20.0, 60.0);
        let degrees = between(dice, limit + 2.0, 85.0);
        level.floor();
        slope(&mut level, degrees, dice);
        let walk = level.walk().max_climb(limit.to_radians() as f32).min_slide(limit.to_radians() as f32);
        level.land_as([-2.0, 1.0], walk);
        let speed = f64::from(dice.spread(1.0, 20.0));
        for _ in 0..150 {
            level.tick(speed);
            near!(level.feet().y, SKIN, FLUSH);
        }
        below!(-0.7, level.feet().x);

        // A jump gains nothing from the slope, and pressing on does not hold it up there.
        level.rise = 8.0;
        let heights: Vec<f64> = (0..200).map(|_| (level.tick(speed), level.feet().y).1).collect();
        below!(highest(heights), SKIN + 8.0 * 8.0 / (2.0 * GRAVITY));
        near!(level.feet().y, SKIN, FLUSH);
    });
}

#[test]
fn between_the_two_limits_it_slides_but_can_climb_or_stands_but_cannot() {
    every_case(2, |mut level, dice| {
        let degrees = between(dice, 25.0, 40.0);
        slope(&mut level, degrees, dice);
        level.land([0.0, 1.0]);
        level.world.set_character(level.hero, level.walk().min_slide(0.3)).unwrap();
        // Of a fall, the part along the slope is left.
        let moved = level.shift([0.0, -0.1]);
        near!(level.in_metres(moved.translation).length(), 0.1 * heading(degrees.to_radians()).y, 1e-5);
        assert!(!moved.ground.unwrap().is_firm);
        let moved = level.shift([0.1, 0.0]);
        near!(level.in_metres(moved.translation).x, 0.1, 1e-5);

        level.world.set_character(level.hero, level.walk().max_climb(0.3)).unwrap();
        let moved = level.shift([0.1, -0.1]);
        below!(level.in_metres(moved.translation).length(), 1e-5);
        assert!(moved.ground.unwrap().is_firm);
        let moved = level.shift([-0.1, -0.1]);
        near!(level.in_metres(moved.translation).x, -0.1, 1e-5);
    });
}

#[test]
fn without_snapping_it_leaves_ground_that_falls_away() {
    every_case(1, |mut level, dice| {
        slope(&mut level, 30.0, dice);
        level.land_as([0.0, 1.0], level.walk().snap(0.0));
        let moved = level.shift([-0.2, -0.01]);
        assert!(moved.ground.is_none());
        below!(level.in_metres(moved.translation).distance(DVec2::new(-0.2, -0.01)), 1e-6);
    });
}

/// A step at x = 1 with a square, bevelled or rounded edge, or built of tiles or as a chain.
pub fn step(level: &mut Level, height: f64, dice: &mut Dice) {
    match dice.below(5) {
        0 => drop(level.solid(&rect(1.0, 0.0, 60.0, height))),
        1 => drop(level.solid(&[[1.0, 0.0], [60.0, 0.0], [60.0, height], [1.0 + 0.5 * height, height]])),
        2 => drop(level.chain(&[[1.0, 0.0], [1.0, height], [60.0, height]])),
        3 => {
            let radius = level.length(0.02);
            level.put(Body::fixed(), &rect(1.02, -0.5, 60.0, height - 0.02), |core| {
                Shape::polygon(core).rounded(radius)
            });
        }
        _ => (0..3)
            .map(f64::from)
            .for_each(|k| _ = level.solid(&rect(1.0, height * k / 3.0, 60.0, height * (k + 1.0) / 3.0))),
    }
}

#[test]
fn it_takes_a_step_up_to_its_height_at_any_speed_and_no_higher() {
    every_case(10, |mut level, dice| {
        let is_low = dice.chance(0.7);
        let height = if is_low { f64::from(dice.spread(0.003, STEP as f32)) } else { between(dice, STEP + 0.02, 0.6) };
        let height = if is_low && dice.chance(0.2) { STEP } else { height };
        level.floor();
        step(&mut level, height, dice);
        level.land([0.6, 0.5]);
        let speed = f64::from(dice.spread(0.1, 15.0));
        let ticks = (1.2 / (speed * TICK)) as usize + 2;
        for _ in 0..ticks {
            assert!(level.tick(speed).ground.is_some());
            below!(SKIN - 2.0 * FLUSH, level.clearance());
        }
        near!(level.feet().y, SKIN + if is_low { height } else { 0.0 }, 2.0 * FLUSH);
        if is_low {
            near!(level.feet().x, 0.6 + speed * TICK * ticks as f64, 0.02 + 0.25 * f64::from(speed < 0.2));
        }
    });
}

/// A floor and eight steps from x = 1. Returns their rise and their tread.
pub fn stairs(level: &mut Level, dice: &mut Dice) -> [f64; 2] {
    let rise = between(dice, 0.1, STEP - 0.02);
    let tread = between(dice, 0.2, 0.6);
    level.floor();
    (0..8).map(f64::from).for_each(|k| _ = level.solid(&rect(1.0 + tread * k, rise * k, 60.0, rise * (k + 1.0))));
    [rise, tread]
}

#[test]
fn it_walks_up_and_down_stairs_without_leaving_them_and_can_stop_anywhere() {
    every_case(4, |mut level, dice| {
        let [rise, tread] = stairs(&mut level, dice);
        level.land([0.0, 0.5]);
        let speed = between(dice, 0.5, 5.0);
        let ticks = ((2.0 + 8.0 * tread) / (speed * TICK)) as usize;
        for (speed, height) in [(speed, 8.0 * rise), (-speed, 0.0)] {
            for _ in 0..ticks {
                assert!(level.tick(speed).ground.is_some());
                if dice.chance(0.05) {
                    let moved = level.tick(0.0);
                    below!(level.in_metres(moved.translation).length(), 2.0 * FLUSH);
                }
            }
            near!(level.feet().y, SKIN + height, 2.0 * FLUSH);
        }
        near!(level.feet().x, 0.0, 0.05);
    });
}

#[test]
fn a_move_on_stairs_leaves_it_no_way_to_sink() {
    every_case(4, |mut level, dice| {
        let [_, tread] = stairs(&mut level, dice);
        level.land([1.0 + 4.0 * tread, 4.0]);
        for _ in 0..400 {
            level.shift([between(dice, -0.1, 0.1), -0.005]);
            let sunk = level.shift([0.0, -0.005]).translation;
            below!(level.in_metres(sunk).length(), FLUSH + 1e-5);
        }
    });
}

#[test]
fn it_crosses_a_round_hill_only_if_the_steep_part_is_lower_than_a_step() {
    every_case(4, |mut level, dice| {
        level.floor();
        let radius = f64::from(dice.spread(0.4, 6.0));
        // The height at which the hill's slope is down to 45 degrees.
        let is_low = dice.chance(0.5);
        let crest = if is_low { between(dice, -0.1, STEP - 0.1) } else { STEP + between(dice, 0.15, 0.3) };
        let center = DVec2::new(radius + 1.0, crest - radius * std::f64::consts::FRAC_1_SQRT_2);
        let arc: Vec<[f64; 2]> = (-40..=190).map(|k| (center + heading(0.02 * f64::from(k)) * radius).into()).collect();
        let size = level.length(radius);
        match dice.below(3) {
            0 => level.chain(&arc),
            1 => level.solid(&arc),
            _ => level.put(Body::fixed(), &[center.into()], |_| Shape::circle(size)),
        };
        level.land([0.0, 0.5]);
        let speed = between(dice, 2.0, 8.0);
        level.ticks(((2.0 * radius + 3.0) / speed / TICK) as usize, speed);
        assert_eq!(level.feet().x > center.x, is_low, "it is at {}", level.feet());
    });
}

#[test]
fn it_steps_into_a_doorway_that_just_fits_and_not_into_one_that_does_not() {
    each(pairs(cases(), [0.03, -0.03]), |(case, spare)| {
        let mut level = Level::new(case);
        level.floor();
        level.solid(&rect(1.0, 0.0, 9.0, 0.1));
        level.solid(&rect(1.0, 0.1 + level.figure.height() + 2.0 * SKIN + spare, 9.0, 9.0));
        level.land([0.0, 0.2]);
        level.ticks(60, 3.0);
        assert_eq!(level.feet().x > 2.9, spare > 0.0, "it is at {}", level.feet());
        assert!(!level.is_crushed());
    });
}

#[test]
fn it_can_jump_out_of_a_notch_between_steep_slopes() {
    every_case(2, |mut level, dice| {
        level.chain(&[[-between(dice, 0.5, 3.0), 4.0], [0.0, 0.0], [between(dice, 0.5, 3.0), 4.0]]);
        level.spawn([0.1, 3.5], level.walk());
        level.ticks(90, 0.0);
        assert!(level.ground().unwrap().is_firm && !level.is_crushed());
        near!(level.rise, 0.0, 1e-5);
        let moved = level.shift([0.0, 0.5]);
        near!(level.in_metres(moved.translation).y, 0.5, 1e-5);
    });
}

#[test]
fn no_speed_takes_it_through_a_segment() {
    every_case(3, |mut level, dice| {
        level.chain(&[[-3.0, 0.0], [3.0, 1.0], [2.0, 6.0], [-4.0, 5.0], [-3.0, 0.0]]);
        level.spawn([0.0, 2.0], level.walk());
        for _ in 0..40 {
            level.shift((heading(between(dice, 0.0, 6.3)) * f64::from(dice.spread(0.1, 1e4))).to_array());
            below!(level.feet().distance(DVec2::new(-0.5, 3.0)), 4.5);
            below!(SKIN - 2.0 * FLUSH, level.clearance());
        }
    });
}

#[test]
fn it_gets_out_of_a_floor_that_it_was_put_into() {
    every_case(6, |mut level, dice| {
        let size = between(dice, 0.2, 1.5);
        for (column, row) in pairs(-15..15, 0..12) {
            let [left, top] = [f64::from(column) * size, -f64::from(row) * size];
            level.solid(&rect(left, top - size, left + size, top));
        }
        let x = between(dice, -0.5, 0.5);
        level.spawn([x, -between(dice, 0.0, level.figure.height())], level.walk());
        let moved = level.shift([0.0, 0.0]);
        assert!(!moved.is_crushed && moved.ground.is_some());
        near!(level.feet().y, SKIN, 2.0 * FLUSH);
        near!(level.feet().x, x, 2.0 * RADIUS);
    });
}

#[test]
fn it_gives_up_some_skin_in_a_tight_corridor_and_is_crushed_in_a_tighter_one() {
    each(pairs(cases(), [0.012, -0.05]), |(case, spare)| {
        let mut level = Level::new(case);
        level.solid(&rect(-30.0, -30.0, 30.0, 0.0));
        let roof = level.figure.height() + spare;
        (-9..9).map(f64::from).for_each(|k| _ = level.solid(&rect(k, roof, k + 1.0, 30.0)));
        level.spawn([0.0, 0.004], level.walk());
        level.ticks(60, 2.0);
        assert_eq!(level.is_crushed(), spare < 0.0);
        if spare > 0.0 {
            near!(level.feet().x, 2.0, 1e-3);
            below!(0.003, level.clearance());
        }
    });
}

#[test]
fn it_walks_round_a_planet_whose_up_turns() {
    let mut world = weightless();
    world.add(fixed(0.0, 0.0, Shape::circle(5.0)));
    let body = Body::kinematic().at([0.0, 6.0]).shape(Shape::capsule([0.0, 0.3], [0.0, 1.0], 0.3));
    let hero = world.add_character(body, Character::default()).unwrap();
    let mut angle = 0.0;
    for _ in 0..700 {
        let up = world.at(hero).normalize();
        world.edit(hero).set_angle(libm::atan2(-up.x, up.y)).unwrap();
        world.set_character(hero, Character::default().up(up.as_vec2())).unwrap();
        let moved = world.move_character(hero, up.perp() * 0.05 - up * 0.1, DT).unwrap();
        world.step(DT).unwrap();
        angle += up.perp_dot(moved.position.normalize());
        assert!(moved.ground.is_some() || world.step_count() < 11);
    }
    near!(angle, 700.0 * 0.05 / 5.01, 0.03);
    near!(world.at(hero).length(), 5.01, 2.0 * FLUSH);
}
