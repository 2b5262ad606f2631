//! One-way platforms, and platforms that move, turn, push and crush.

use crate::level::*;
use skerry2d::FixedStep;

/// A one-way ledge at this height from x = -6 to 6: one plank, tiles, or a chain that sags and rises.
pub fn ledge(level: &mut Level, height: f64, dice: &mut Dice) {
    let size = between(dice, 0.2, 1.0);
    let lefts = (-(6.0 / size) as i32..(6.0 / size) as i32).map(|k| size * f64::from(k));
    match dice.below(3) {
        0 => drop(level.one_way(Body::fixed(), &rect(-6.0, height - 0.1, 6.0, height), Shape::polygon)),
        1 => lefts.for_each(|x| {
            _ = level.one_way(Body::fixed(), &rect(x, height - size / 4.0, x + size, height), Shape::polygon)
        }),
        _ => {
            let points: Vec<_> = lefts.map(|x| [x, height - between(dice, 0.0, 0.1 * size)]).collect();
            level.one_way(Body::fixed(), &points, Shape::chain);
        }
    }
}

#[test]
fn it_jumps_up_through_a_ledge_walks_on_it_and_drops_through_on_request() {
    every_case(8, |mut level, dice| {
        let floor = level.floor();
        ledge(&mut level, 1.0, dice);
        ledge(&mut level, 2.0, dice);
        level.land([between(dice, -1.0, 1.0), 0.2]);
        assert!(!level.world.drop_character(level.hero).unwrap(), "the floor is solid");
        let speed = between(dice, -1.0, 1.0) * dice.pick(&[0.0, 1.0]);

        // A jump that does not clear a ledge is not caught by it.
        level.rise = (2.0 * GRAVITY * between(dice, 0.5, 0.85)).sqrt();
        level.ticks(45, speed);
        assert_eq!(level.stands_on(), Some(floor));

        level.rise = (2.0 * GRAVITY * 2.4).sqrt();
        level.ticks(50, speed);
        for _ in 0..40 {
            let moved = level.tick(-3.0 * speed);
            near!(level.in_metres(moved.translation).x, -3.0 * speed * TICK, 1e-5);
            assert!(level.ground().is_some());
            near!(level.feet().y, 1.97, 0.06);
        }
        for height in [0.97, 0.0] {
            assert!(level.world.drop_character(level.hero).unwrap());
            level.ticks(30, speed);
            assert!(level.ground().is_some());
            near!(level.feet().y, height, 0.06);
        }
    });
}

#[test]
fn it_drops_through_a_lift_whichever_way_that_goes() {
    every_case(4, |mut level, dice| {
        let speed = between(dice, -4.0, 4.0);
        let lift = level.one_way(level.moving([0.0, speed]), &rect(-2.0, -0.1, 2.0, 0.0), Shape::polygon);
        level.land([0.0, 0.5]);
        level.ticks(10, 0.0);
        assert_eq!(level.stands_on(), Some(lift));
        assert!(level.world.drop_character(level.hero).unwrap());
        level.ticks(60, 0.0);
        below!(level.feet().y, level.place_of(lift).y - 3.0);
    });
}

#[test]
fn it_neither_sinks_through_a_lift_nor_leaves_it() {
    every_case(8, |mut level, dice| {
        let thickness = f64::from(dice.spread(0.01, 0.5));
        let deck = rect(-2.0, -thickness, 2.0, 0.0);
        let lift = match dice.below(3) {
            0 => level.put(Body::kinematic(), &deck, Shape::polygon),
            1 => level.one_way(Body::kinematic(), &deck, Shape::polygon),
            _ => level.put(Body::kinematic(), &[[-2.0, 0.0], [-0.1, 0.0], [0.2, 0.0], [2.0, 0.0]], Shape::chain),
        };
        level.land([0.0, 0.5]);
        let offset = level.feet() - level.place_of(lift);
        let moves_first = dice.chance(0.5);
        let by_target = dice.chance(0.5);
        let mut velocity = DVec2::ZERO;
        for tick in 0..120 {
            if tick % 15 == 0 {
                velocity = level.vector(heading(between(dice, 0.0, 6.3)) * f64::from(dice.spread(0.01, 40.0)));
            }
            let target = level.world.at(lift) + velocity * TICK;
            let mut body = level.world.edit(lift);
            if by_target { body.set_target_pose(target, 0.0, DT) } else { body.set_velocity(velocity.as_vec2()) }
                .unwrap();
            if moves_first {
                level.tick(0.0);
            } else {
                level.world.step(DT).unwrap();
                level.run(0.0);
            }
            below!((level.feet() - level.place_of(lift)).distance(offset), 2e-4);
            below!(level.in_metres(level.ground().unwrap().velocity.as_dvec2() - velocity).length(), 1e-4);
        }
    });
}

#[test]
fn a_lift_catches_it_in_the_air() {
    every_case(4, |mut level, dice| {
        let body = level.moving([0.0, f64::from(dice.spread(0.5, 50.0))]);
        let deck = rect(-2.0, -0.02, 2.0, 0.0);
        let lift = if dice.chance(0.5) {
            level.put(body, &deck, Shape::polygon)
        } else {
            level.one_way(body, &deck, Shape::polygon)
        };
        level.spawn([0.0, between(dice, 0.1, 3.0)], level.walk());
        level.rise = between(dice, -20.0, 0.0);
        level.ticks(60, 0.0);
        assert_eq!(level.stands_on(), Some(lift));
        near!(level.gap_to(lift), SKIN, FLUSH);
    });
}

#[test]
fn it_walks_at_its_own_speed_on_a_platform_that_is_still_has_stopped_or_moves() {
    each(pairs(cases(), [[0.0, 0.0], [3.0, 0.0], [-1.0, 2.0], [0.0, -5.0]]), |(case, velocity)| {
        let mut level = Level::new(case);
        let platform = level.put(level.moving(velocity), &rect(-9.0, -0.5, 9.0, 0.0), Shape::polygon);
        level.land([0.0, 0.5]);
        level.ticks(60, 2.0);
        level.world.edit(platform).set_velocity(Vec2::ZERO).unwrap();
        level.ticks(60, 2.0);
        below!((level.feet() - level.place_of(platform)).distance(DVec2::new(4.0, 0.25 + SKIN)), 1e-3);
    });
}

#[test]
fn it_walks_onto_and_off_a_piece_of_floor_that_bobs() {
    every_case(3, |mut level, dice| {
        level.solid(&rect(-9.0, -1.0, 0.0, 0.0));
        level.solid(&rect(3.0, -1.0, 30.0, 0.0));
        let lift = level.put(Body::kinematic(), &rect(0.0, -1.0, 3.0, 0.0), Shape::polygon);
        let start = between(dice, -2.0, -1.0);
        level.land([start, 0.5]);
        let rate = between(dice, 1.0, 12.0);
        let speed = between(dice, 1.0, 5.0);
        for tick in 0..(7.0 / speed / TICK) as u32 {
            let target = level.point([1.5, 0.2 * libm::sin(rate * f64::from(tick) * TICK) - 0.5]);
            level.world.edit(lift).set_target_pose(target, 0.0, DT).unwrap();
            level.tick(speed);
            assert!(level.ground().is_some() && !level.is_crushed() && level.clearance() > 0.7 * SKIN);
        }
        near!(level.feet().x, start + 7.0, 0.5);
    });
}

#[test]
fn it_keeps_its_place_on_a_turning_plank() {
    every_case(3, |mut level, dice| {
        let spin = between(dice, 0.1, 2.0) * dice.pick(&[-1.0, 1.0]);
        let plank =
            level.put(Body::kinematic().angular_velocity(spin as f32), &rect(-5.0, -0.1, 5.0, 0.1), Shape::polygon);
        level.land([between(dice, -4.0, 4.0), 0.5]);
        // A round foot's centre keeps its place, and so does the corner that a box comes to stand on.
        let rises_to_the_right = spin * f64::from(level.handedness()) > 0.0;
        let corner = [if rises_to_the_right { RADIUS } else { -RADIUS }, 0.0];
        let foot = level.vector(if level.figure == Figure::Box { corner } else { [0.0, RADIUS] });
        let place = |level: &Level| level.world.get(plank).local_point(level.world.at(level.hero) + foot);
        let start = place(&level);
        for _ in 0..(0.7 / spin.abs() / TICK) as usize {
            level.tick(0.0);
            assert_eq!(level.stands_on(), Some(plank));
            near!(level.gap_to(plank), SKIN, FLUSH);
        }
        below!(place(&level).distance(start), level.length(0.01));
    });
}

#[test]
fn a_conveyor_carries_it_clockwise() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        let speed = level.length(2.0);
        level.put(Body::fixed(), &rect(-9.0, -1.0, 9.0, 0.0), |points| Shape::polygon(points).surface_speed(speed));
        level.land([0.0, 0.5]);
        level.ticks(60, 0.0);
        near!(level.feet().x, 2.0 * level.handedness(), 1e-3);
    });
}

#[test]
fn a_platform_does_not_carry_it_through_a_wall() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        level.put(level.moving([5.0, 0.0]), &rect(-20.0, -0.5, 1.0, 0.0), Shape::polygon);
        level.chain(&[[2.0, 0.0], [2.0, 3.0]]);
        level.land([0.0, 0.5]);
        level.ticks(120, 0.0);
        near!(level.feet().x, 2.0 - RADIUS - SKIN, FLUSH);
        assert!(!level.is_crushed());
    });
}

#[test]
fn a_moving_wall_pushes_it_along_and_crushes_it_against_a_still_one() {
    every_case(4, |mut level, dice| {
        let speed = f64::from(dice.spread(0.5, 40.0));
        (-8..16).map(f64::from).for_each(|k| _ = level.solid(&rect(0.5 * k, -0.5, 0.5 * k + 0.5, 0.0)));
        level.solid(&rect(3.0, 0.0, 9.0, 9.0));
        let press = level.put(level.moving([speed, 0.0]), &rect(-1.1, 0.0, -1.0, 9.0), Shape::polygon);
        level.land([0.0, 0.5]);
        // It is never moved: the steps do it all.
        while !level.is_crushed() {
            let room = 3.0 - level.place_of(press).x - 0.05;
            assert!(room > 2.0 * RADIUS, "there are {room} m");
            below!(0.0, level.clearance());
            near!(level.feet().y, SKIN, FLUSH);
            level.world.step(DT).unwrap();
        }
        below!(3.0 - level.place_of(press).x - 0.05, 2.0 * RADIUS + SKIN);
        near!(level.feet().x, 3.0 - RADIUS, 0.1);

        level.world.remove_body(press).unwrap();
        assert!(!level.tick(0.0).is_crushed);
    });
}

#[test]
fn a_lift_crushes_it_against_a_roof_and_not_through_it() {
    each(cases(), |case| {
        let mut level = Level::new(case);
        let lift = level.put(level.moving([0.0, 1.0]), &rect(-4.0, -1.0, 4.0, 0.0), Shape::polygon);
        level.solid(&rect(-4.0, 2.0, 4.0, 2.2));
        level.land([0.0, 0.2]);
        for _ in 0..((2.15 - level.figure.height()) / TICK) as usize {
            level.tick(0.0);
            let spare = 2.0 - level.place_of(lift).y - 0.5 - level.figure.height();
            assert!(level.is_crushed() == (spare < 0.0) || (0.0..SKIN).contains(&spare.abs()), "{spare} m are spare");
            below!(level.feet().y + level.figure.height(), 2.0);
        }
        assert!(level.is_crushed());
    });
}

#[test]
fn it_is_listed_as_moved_and_drawn_between_its_poses() {
    each([true, false], |moves_first| {
        let mut level = Level::new((Figure::Capsule, Frame::Metres));
        let platform = level.put(level.moving([1.0, 0.0]), &rect(-9.0, -0.5, 9.0, 0.0), Shape::polygon);
        level.land([0.0, 0.5]);
        let mut clock = FixedStep::new(DT).unwrap();
        clock.advance(0.25 * DT).unwrap();
        let is_listed = |level: &Level| level.world.moved_bodies().filter(|body| body.id() == level.hero).count();
        for _ in 0..3 {
            level.world.step(DT).unwrap();
            level.run(2.0);
        }
        if moves_first {
            level.world.step(DT).unwrap();
        }
        let drawn = clock.pose(level.world.get(level.hero)).precise_position();
        near!(drawn.x, level.feet().x - 0.75 * 3.0 * TICK, 1e-6);
        assert_eq!(is_listed(&level), 1);

        level.world.edit(platform).set_velocity(Vec2::ZERO).unwrap();
        level.ticks(3, 0.0);
        assert_eq!(is_listed(&level), 0);
    });
}

#[test]
fn a_jump_from_a_platform_is_as_one_from_still_ground() {
    each(
        pairs(cases(), pairs([[0.0, -4.0], [0.0, 4.0], [30.0, 0.0]], [true, false])),
        |(case, (velocity, steps_first))| {
            let mut level = Level::new(case);
            let platform = level.put(level.moving(velocity), &rect(-2.0, -0.5, 2.0, 0.0), Shape::polygon);
            level.land([0.0, 0.1]);
            let above = |level: &Level| level.feet() - level.place_of(platform) - DVec2::Y * (0.25 + SKIN);
            let mut peak = 0.0;
            for tick in 0..40 {
                if steps_first {
                    level.world.step(DT).unwrap();
                }
                level.rise = if tick == 3 { 4.0 } else { level.rise };
                level.run(0.0);
                if !steps_first {
                    level.world.step(DT).unwrap();
                }
                peak = highest([above(&level).y, peak]);
            }
            near!(peak, 4.0 * 4.0 / (2.0 * GRAVITY), 4.0 * TICK);
            below!(above(&level).length(), 0.01);
        },
    );
}

#[test]
fn a_wall_takes_the_motion_that_it_has_inherited_and_a_snapshot_keeps_that() {
    each(pairs(cases(), [true, false]), |(case, inherits)| {
        let mut level = Level::new(case);
        level.put(level.moving([10.0, 0.0]), &rect(-0.5, -0.5, 0.5, 0.0), Shape::polygon);
        level.solid(&rect(2.0, 0.1, 3.0, 4.0));
        level.land_as([0.0, 0.1], level.walk().inherits_motion(inherits));
        level.rise = 18.0;
        level.ticks(5, 0.0);
        near!(level.feet().x, if inherits { 50.0 * TICK } else { 0.0 }, 1e-3);
        level.world.restore(&Snapshot::from_bytes(&level.world.snapshot().to_bytes()).unwrap());
        // By then it is above the wall, and would have gone on.
        level.ticks(40, 0.0);
        near!(level.feet().x, if inherits { 2.0 - RADIUS - SKIN } else { 0.0 }, FLUSH);
    });
}

#[test]
fn turning_it_leaves_it_its_ground_and_its_smooth_pose() {
    let mut level = Level::new((Figure::Circle, Frame::Metres));
    let floor = level.floor();
    level.land([0.0, 0.5]);
    level.ticks(3, 6.0);
    level.world.edit(level.hero).set_angle(0.001).unwrap();
    assert_eq!(level.stands_on(), Some(floor));
    let drawn = FixedStep::new(DT).unwrap().pose(level.world.get(level.hero)).precise_position();
    near!(drawn.x, level.feet().x - 6.0 * TICK, 1e-6);
}
