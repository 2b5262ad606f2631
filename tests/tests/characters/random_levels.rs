//! Random levels, walked with random input.

use crate::level::*;
use std::cell::Cell;

/// Adds a stretch of ground from `start` that can be walked both ways, and returns its end.
fn stretch(level: &mut Level, start: DVec2, dice: &mut Dice) -> DVec2 {
    let size = between(dice, 0.25, 1.0);
    let count = 1 + (between(dice, 1.5, 3.0) / size) as usize;
    let kind = dice.below(6);
    let mut gradient = match kind {
        0 | 1 => 0.0,
        2 => dice.pick(&[-1.0, 1.0]),
        _ => between(dice, -0.9, 0.9),
    };
    let mut points = vec![start.to_array()];
    for _ in 0..count {
        gradient = if kind == 5 { between(dice, -0.9, 0.9) } else { gradient };
        points.push((DVec2::from(points[points.len() - 1]) + DVec2::new(size, size * gradient)).to_array());
    }
    let bottom = -highest(points.iter().map(|point| -point[1])) - 1.0;
    let end = points[count];
    match dice.below(3) {
        0 => drop(level.chain(&[&[[start.x, bottom]], &points[..], &[[end[0], bottom]]].concat())),
        1 => drop(level.solid(&[&[[start.x, bottom]], &points[..], &[[end[0], bottom]]].concat())),
        _ => points
            .windows(2)
            .for_each(|top| _ = level.solid(&[[top[0][0], bottom], [top[1][0], bottom], top[1], top[0]])),
    }
    let middle = DVec2::from(points[count / 2]);
    if kind == 0 {
        // A stone, or a kerb, to step over.
        let height = between(dice, 0.01, STEP - 0.02);
        let radius = level.length(height);
        let x = 0.5 * (start.x + end[0]);
        match dice.chance(0.5) {
            true => level.put(Body::fixed(), &[[x, start.y]], |_| Shape::circle(radius)),
            false => level.solid(&rect(x, start.y, x + between(dice, 0.01, 0.3), start.y + height)),
        };
    }
    overhead(level, middle, dice);
    end.into()
}

/// Perhaps adds a one-way platform over the ground, which may slide or bob.
fn overhead(level: &mut Level, ground: DVec2, dice: &mut Dice) {
    let top = ground.y + between(dice, 0.3, 2.5);
    let body = if dice.chance(0.5) {
        Body::fixed()
    } else {
        level.moving([between(dice, -1.0, 1.0), between(dice, -1.0, 1.0)])
    };
    if dice.chance(0.4) {
        level.one_way(body, &rect(ground.x - 1.0, top - 0.1, ground.x + 1.0, top), Shape::polygon);
    }
}

/// Plays random keys, and calls `check` after every move and every step. Kinematic bodies turn back every second.
fn play(level: &mut Level, ticks: usize, bias: f64, dice: &mut Dice, check: impl Fn(&Level)) {
    let mut speed = 0.0;
    for _ in 0..ticks {
        if dice.chance(0.06) {
            speed = f64::from(dice.spread(0.3, 15.0)) * dice.pick(&[-1.0, 0.0, 1.0, bias]);
        }
        if level.ground().is_some() && dice.chance(0.04) {
            level.rise = between(dice, 1.0, 11.0);
        } else if dice.chance(0.02) {
            level.world.drop_character(level.hero).unwrap();
        }
        frame(level, speed, &check);
    }
}

fn frame(level: &mut Level, speed: f64, check: &impl Fn(&Level)) {
    if level.world.step_count() % 60 == 59 {
        let movers =
            level.world.bodies().filter(|body| body.body_type() == BodyType::Kinematic && body.id() != level.hero);
        for (id, velocity) in movers.map(|body| (body.id(), body.velocity())).collect::<Vec<_>>() {
            level.world.edit(id).set_velocity(-velocity).unwrap();
        }
    }
    level.run(speed);
    check(level);
    level.world.step(DT).unwrap();
    check(level);
}

#[test]
fn it_never_ends_inside_anything_and_can_always_walk_back() {
    every_case(4, |mut level, dice| {
        level.solid(&rect(-3.0, -1.0, 1.0, 0.0));
        level.chain(&[[-3.0, 0.0], [-3.0, 60.0]]);
        let mut end = DVec2::X;
        while end.x < 20.0 {
            // A step counts from the feet, so one that ends a slope has less than the full height.
            let step = between(dice, -0.5, 0.5) * STEP * dice.pick(&[0.0, 1.0]);
            end = stretch(&mut level, end + DVec2::Y * step, dice);
        }
        level.solid(&rect(end.x, end.y - 1.0, end.x + 1.0, 60.0));
        level.land([0.0, 0.5]);
        let check = |level: &Level| {
            assert!(!level.is_crushed());
            assert!(level.clearance() >= SKIN - 2.0 * FLUSH, "{} from a solid at {}", level.clearance(), level.feet());
        };
        play(&mut level, 400, 1.0, dice, check);

        // To the far wall and back, with a second to spare each way for platforms that carry it off.
        let speed = between(dice, 2.0, 8.0);
        for (goal, speed) in [(end.x - RADIUS, speed), (-3.0 + RADIUS, -speed)] {
            let ticks = (1.2 * (goal - level.feet().x).abs() / speed.abs() / TICK) as usize + 60;
            (0..ticks).for_each(|_| frame(&mut level, speed, &check));
            assert!((level.feet().x - goal).abs() < 0.3, "it is stuck at {} on its way to {goal}", level.feet());
        }
    });
}

/// Something of any shape, somewhere in the room.
fn junk(level: &mut Level, body: Body, dice: &mut Dice) {
    let center = DVec2::new(between(dice, -7.0, 7.0), between(dice, 0.0, 4.0));
    if center.distance(DVec2::new(0.0, 1.0)) < 3.0 {
        return;
    }
    let size = f64::from(dice.spread(0.1, 1.5));
    let start = between(dice, 0.0, 6.3);
    let count = 3 + dice.below(5);
    let corner = |k: usize| {
        center + heading(start + std::f64::consts::TAU * k as f64 / count as f64) * size * between(dice, 0.3, 1.0)
    };
    let points: Vec<[f64; 2]> = (0..count).map(corner).map(Into::into).collect();
    let radius = level.length(0.2 * size);
    let kind = dice.below(5);
    level.put(body, &points, |points| match kind {
        0 => Shape::circle(3.0 * radius),
        1 => Shape::capsule(points[0], points[1], radius),
        2 => Shape::chain(points),
        3 => Shape::polygon(points).rounded(radius),
        _ => Shape::polygon(points),
    });
}

fn room(level: &mut Level) {
    level.chain(&[[-8.0, 0.0], [8.0, 0.0], [8.0, 7.0], [-8.0, 7.0], [-8.0, 0.0]]);
}

fn is_in_room(level: &Level) -> bool {
    (level.feet() - DVec2::new(0.0, 3.4)).abs().cmplt(DVec2::new(8.0, 3.6)).all()
}

fn middle(level: &Level) -> DVec2 {
    level.point(level.feet() + DVec2::Y * 0.5 * level.figure.height())
}

fn still_junk(level: &mut Level, dice: &mut Dice) {
    room(level);
    (0..40).for_each(|_| junk(level, Body::fixed(), dice));
}

#[test]
fn with_any_options_it_keeps_its_skin_among_still_junk_and_never_hangs_in_the_air() {
    every_case(3, |mut level, dice| {
        still_junk(&mut level, dice);
        let skin = f64::from(dice.spread(0.001, 0.08));
        let walk =
            level.walk().skin(level.length(skin)).max_climb(dice.number(0.0, 1.5)).min_slide(dice.number(0.0, 1.5));
        let walk = walk.step_height(level.length(between(dice, 0.0, 0.9))).snap(level.length(between(dice, 0.0, 1.0)));
        level.land_as([0.0, 0.5], walk);
        let hanging = Cell::new((0.0, 0));
        play(&mut level, 500, 0.5, dice, |level| {
            assert!(!level.is_crushed() && is_in_room(level), "at {}", level.feet());
            assert!(level.clearance() >= 0.7 * skin, "{} of {skin} at {}", level.clearance(), level.feet());
            let (height, count) = hanging.get();
            let hangs = level.ground().is_none() && level.rise < -3.0 && (level.feet().y - height).abs() < 1e-4;
            hanging.set((level.feet().y, if hangs { count + 1 } else { 0 }));
            assert!(count < 12, "it hangs at {}", level.feet());
        });
    });
}

#[test]
fn among_still_junk_it_goes_no_further_than_asked_and_comes_to_rest_without_jitter() {
    every_case(2, |mut level, dice| {
        still_junk(&mut level, dice);
        level.land([0.0, 0.5]);
        for _ in 0..3 {
            play(&mut level, 80, 0.5, dice, |_| {});
            let speed: f64 = dice.pick(&[0.0, 3.0, -3.0, 9.0]);
            for _ in 0..400 {
                let [run, rise] = [speed, level.rise - GRAVITY * TICK].map(|speed| speed.abs() * TICK);
                let moved = level.tick(speed);
                let went = level.in_metres(moved.translation);
                assert!(went.x.abs() < run + rise + 0.006 && went.y < run + rise + STEP + 0.006, "it went {went}");
            }
            let rest = level.feet();
            for _ in 0..6 {
                assert!(
                    level.tick(speed).ground.is_some() && level.feet().distance(rest) < 1e-4,
                    "it jitters at {rest}"
                );
            }
        }
    });
}

#[test]
fn it_ploughs_through_debris_and_launches_none_of_it() {
    every_case(1, |mut level, dice| {
        // Long enough that nothing rolls off its ends.
        level.solid(&rect(-200.0, -1.0, 200.0, 0.0));
        for k in 0..25 {
            let size = level.length(between(dice, 0.05, 0.35));
            // They start apart, so that none is thrown by an overlap.
            let place = [1.0 + f64::from(k % 5) + between(dice, -0.1, 0.1), 0.5 + 0.85 * f64::from(k / 5)];
            level.put(Body::dynamic().mass(dice.spread(0.1, 10.0)).angular_damping(1.0), &[place], |_| mixed(k, size));
        }
        level.world.run(180);
        level.land_as([-6.0, 1.0], level.walk().mass(80.0));
        for _ in 0..500 {
            assert!(!level.tick(3.0).is_crushed && level.feet().y > 0.0);
            below!(highest(level.world.bodies().map(|body| body.velocity().length())) / level.scale, 15.0);
        }
        // Unhindered, it would have gone 25 m.
        below!(10.0, level.feet().x);
    });
}

#[test]
fn a_crowd_keeps_apart_and_a_platform_does_not_crush_one_against_another() {
    every_case(1, |mut level, dice| {
        room(&mut level);
        let has_platform = dice.chance(0.5);
        if has_platform {
            level.put(level.moving([0.3, 0.1]), &rect(-3.0, -0.3, 1.0, 0.1), Shape::polygon);
        }
        let mut crowd = Vec::new();
        for k in 0..12 {
            level.spawn([f64::from(k) - 6.0, 1.0], level.walk());
            crowd.push((level.hero, 0.0, 0.0));
        }
        for _ in 0..300 {
            for (hero, rise, speed) in &mut crowd {
                level.hero = *hero;
                level.rise = if level.ground().is_some() && dice.chance(0.02) { 9.0 } else { *rise };
                *speed = if dice.chance(0.05) { between(dice, -6.0, 6.0) } else { *speed };
                assert!(!level.run(*speed).is_crushed && is_in_room(&level));
                assert!(has_platform || level.clearance() > SKIN - 2.0 * FLUSH, "at {}", level.feet());
                *rise = level.rise;
            }
            level.world.step(DT).unwrap();
        }
    });
}

#[test]
fn among_moving_junk_it_goes_through_no_wall_and_is_inside_nothing_unless_it_says_that_it_is_crushed() {
    every_case(4, |mut level, dice| {
        room(&mut level);
        for _ in 0..10 {
            let mover = level.moving([between(dice, -4.0, 4.0), between(dice, -3.0, 3.0)]);
            for body in [Body::fixed(), Body::dynamic().mass(5.0), mover.angular_velocity(dice.number(-2.0, 2.0))] {
                junk(&mut level, body, dice);
            }
        }
        level.land([0.0, 0.5]);
        let last = Cell::new(middle(&level));
        play(&mut level, 400, 0.5, dice, |level| {
            let [from, to] = [last.replace(middle(level)), middle(level)];
            let walls = QueryFilter::default().body_types(&[BodyType::Static]);
            assert_eq!(level.world.cast_ray(from, to - from, walls), Ok(None), "it went through, to {}", level.feet());
            assert!(level.clearance() > 0.0 || level.is_crushed(), "{} at {}", level.clearance(), level.feet());
        });
    });
}

/// A room with a pit that a bridge spans, crates, low roofs, and presses that come down to the floor or across to a wall.
fn works(level: &mut Level, dice: &mut Dice) {
    level.chain(&[[-14.0, 0.0], [3.0, 0.0], [3.0, -3.0], [8.0, -3.0], [8.0, 0.0], [14.0, 0.0], [14.0, 7.0]]);
    level.chain(&[[14.0, 7.0], [-14.0, 7.0], [-14.0, 0.0]]);
    level.bridge([3.05, 7.95], 0.0, dice.pick(&[5, 8, 12]), dice.spread(3.0, 30.0));
    let anywhere = |dice: &mut Dice| dice.pick(&[-1.0, 1.0]) * between(dice, 2.0, 12.0);
    for row in 0..6 {
        let [x, size] = [anywhere(dice), between(dice, 0.2, 0.8)];
        level.block(rect(x, f64::from(row), x + size, f64::from(row) + size), dice.spread(1.0, 100.0));
    }
    let x = anywhere(dice);
    level.chain(&[[x, 1.0], [x + 1.0, between(dice, 0.9, 1.4)]]);
    // Each goes for a second, and comes back.
    let [x, speed] = [-between(dice, 3.5, 11.0), between(dice, 2.0, 5.0)];
    let thickness = dice.pick(&[0.02, 0.5]);
    level.put(level.moving([0.0, -speed]), &rect(x, speed - 0.2, x + 1.5, speed - 0.2 + thickness), Shape::polygon);
    level.put(level.moving([speed, 0.0]), &rect(13.6 - speed, 0.1, 14.1 - speed, 2.0), Shape::polygon);
}

fn remove_presses(level: &mut Level) {
    let presses =
        level.world.bodies().filter(|body| body.body_type() == BodyType::Kinematic && body.id() != level.hero);
    presses.map(|body| body.id()).collect::<Vec<_>>().into_iter().for_each(|id| level.world.remove_body(id).unwrap());
}

#[test]
fn among_presses_crates_and_bridges_it_goes_through_no_solid_never_hangs_and_comes_to_rest() {
    for is_dynamic in [false, true] {
        every_case(2, |mut level, dice| {
            works(&mut level, dice);
            match is_dynamic {
                true => level.drop_dynamic([0.0, 0.0], level.walk()),
                false => level.land_as([0.0, 0.5], level.walk().mass(70.0)),
            }
            let height = Cell::new(level.figure.height());
            let middle = |level: &Level| level.point(level.feet() + DVec2::Y * 0.5 * height.get());
            let last = Cell::new(middle(&level));
            let hanging = Cell::new((0.0, 0));
            let check = |level: &Level| {
                let [from, to] = [last.replace(middle(level)), middle(level)];
                let walls = QueryFilter::default().body_types(&[BodyType::Static]);
                assert_eq!(
                    level.world.cast_ray(from, to - from, walls),
                    Ok(None),
                    "it went through, to {}",
                    level.feet()
                );
                let (height, count) = hanging.get();
                let is_still = level.rise < -3.0 && (level.feet().y - height).abs() < 1e-4;
                let hangs = is_still && level.ground().is_none() && !level.is_crushed();
                hanging.set((level.feet().y, if hangs { count + 1 } else { 0 }));
                assert!(count < 30, "it hangs at {}, dynamic: {is_dynamic}", level.feet());
            };
            let standing = level.shape();
            let crouching = Shape::circle(level.length(RADIUS)).offset(level.vector([0.0, RADIUS]).as_vec2());
            for _ in 0..12 {
                let bias = dice.pick(&[-1.0, 1.0]);
                play(&mut level, 50, bias, dice, check);
                let (shape, new_height) = dice.pick(&[(&crouching, 2.0 * RADIUS), (&standing, level.figure.height())]);
                if level.world.resize_character(level.hero, shape).unwrap() {
                    height.set(new_height);
                }
                check(&level);
            }
            remove_presses(&mut level);
            (0..600).for_each(|_| frame(&mut level, 0.0, &check));
            let rest = level.feet();
            for _ in 0..30 {
                level.tick(0.0);
                assert!(
                    level.feet().distance(rest) < 2e-3,
                    "it moves on from {rest} to {}, dynamic: {is_dynamic}",
                    level.feet()
                );
            }
        });
    }
}
