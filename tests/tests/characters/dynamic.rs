//! A character whose body is dynamic. It is driven by the same loop as a kinematic one.

use crate::level::*;
use crate::platforms::ledge;
use crate::walking::{slope, stairs, step};
use skerry2d::Explosion;

/// What the default grip gives on level ground.
const ACCELERATION: f64 = 4.0 * GRAVITY;

fn on_a_floor(mut level: Level) -> Level {
    level.floor();
    level.drop_dynamic([0.0, 0.0], level.walk());
    level
}

#[test]
fn it_gains_and_loses_speed_by_its_grip_and_then_sleeps() {
    every_case(1, |level, _| {
        let mut level = on_a_floor(level);
        for (frames, speed, reached) in [(3, 6.0, 3.0 * TICK * ACCELERATION), (30, 6.0, 6.0), (6, 0.0, 0.0)] {
            level.ticks(frames, speed);
            below!(level.velocity().distance(DVec2::X * reached), 0.05);
            assert!(level.ground().is_some());
        }
        level.ticks(60, 0.0);
        assert!(level.world.get(level.hero).is_asleep() && level.ground().is_some());
        level.ticks(10, -2.0);
        below!(level.velocity().distance(DVec2::X * -2.0), 0.05);
    });
}

#[test]
fn a_jump_has_its_height_even_while_it_runs_at_a_wall() {
    every_case(1, |level, _| {
        let mut level = on_a_floor(level);
        level.solid(&rect(RADIUS, 0.0, 2.0, 9.0));
        level.ticks(5, 4.0);
        level.rise = 8.0;
        let heights = Vec::from_iter((0..60).map(|_| (level.tick(4.0), level.feet().y).1));
        // Each frame takes gravity from its speed before it moves, as a kinematic character's does. Substeps take a
        // quarter as much again.
        below!((highest(heights) - 64.0 / (2.0 * GRAVITY) + 5.0 * TICK).abs(), 0.005);
        assert!(level.ground().is_some() && level.feet().y.abs() < SKIN);
    });
}

#[test]
fn it_stands_on_a_slope_and_walks_it_both_ways_at_its_own_speed() {
    every_case(3, |mut level, dice| {
        let degrees = between(dice, 5.0, 44.0);
        slope(&mut level, degrees, dice);
        level.drop_dynamic([-2.0, 0.0], level.walk());
        let speed = between(dice, 1.0, 4.0);
        for (speed, goal) in [(speed, 4.0), (0.0, 0.0), (-speed, -2.0)] {
            level.ticks(10, speed);
            let start = level.feet().x;
            let frames = if speed == 0.0 { 60.0 } else { ((goal - start) / speed / TICK).round() };
            for _ in 0..frames as usize {
                level.tick(speed);
                assert!(level.ground().is_some(), "it left the ground at {}, on {degrees} at {speed}", level.feet());
            }
            below!((level.feet().x - start - speed * frames * TICK).abs(), 0.002 + 0.03 * speed.abs());
        }
    });
}

#[test]
fn it_cannot_climb_a_slope_beyond_its_limit() {
    every_case(2, |mut level, dice| {
        slope(&mut level, between(dice, 48.0, 80.0), dice);
        level.drop_dynamic([-2.0, 0.0], level.walk());
        let heights = Vec::from_iter((0..240).map(|_| (level.tick(3.0), level.feet().y).1));
        // Its momentum takes it up for a moment.
        below!(highest(heights), 9.0 / (2.0 * GRAVITY));
        below!(level.feet().y, 0.03);
    });
}

#[test]
fn it_takes_a_step_up_to_its_height_and_no_higher() {
    every_case(6, |mut level, dice| {
        let is_low = dice.chance(0.7);
        let height = if is_low { between(dice, 0.02, STEP - 0.02) } else { between(dice, STEP + 0.02, 1.0) };
        level.floor();
        step(&mut level, height, dice);
        level.drop_dynamic([-1.0, 0.0], level.walk());
        let speed = f64::from(dice.spread(0.5, 8.0));
        for _ in 0..(2.5 / speed / TICK) as usize + 6 {
            level.tick(speed);
            below!(level.feet().y, height + 0.03);
        }
        assert_eq!(level.feet().x > 1.0, is_low, "at {}, for {height} at {speed}", level.feet());
    });
}

#[test]
fn it_walks_up_and_down_stairs_without_leaving_them_and_can_stop_anywhere() {
    every_case(3, |mut level, dice| {
        let [rise, tread] = stairs(&mut level, dice);
        let [end, top] = [1.0 + 7.0 * tread, 8.0 * rise];
        level.drop_dynamic([-1.0, 0.0], level.walk());
        let speed = between(dice, 1.0, 4.0);
        for (speed, height) in [(speed, top), (-speed, 0.0)] {
            let frames = ((end + 2.3) / speed.abs() / TICK) as usize;
            for frame in 0..frames {
                level.tick(speed);
                assert!(level.ground().is_some(), "it left the stairs at {}, at {speed}", level.feet());
                if frame == frames / 2 {
                    level.ticks(10, 0.0);
                    let rest = level.feet();
                    level.ticks(40, 0.0);
                    below!(level.feet().distance(rest), 0.01);
                }
            }
            assert!((level.feet().y - height).abs() < 0.02, "at {} for {end}, {top} at {speed}", level.feet());
        }
    });
}

#[test]
fn a_truck_knocks_it_back_and_shares_its_momentum() {
    every_case(1, |level, _| {
        let mut level = on_a_floor(level);
        let body = Body::dynamic().mass(930.0).velocity(level.vector([10.0, 0.0]).as_vec2()).fixed_rotation(true);
        let truck = level.put(body, &rect(-4.0, 0.0, -1.0, 2.0), |points| Shape::polygon(points).friction(0.0));
        let fastest = highest((0..8).map(|_| (level.tick(0.0), level.velocity().x).1));
        below!((fastest - 9.3).abs(), 0.2);
        below!(level.in_metres(level.world.get(truck).velocity()).x, 9.3);
    });
}

#[test]
fn a_blast_throws_it_and_its_run_does_not_hold_it_down() {
    every_case(1, |level, _| {
        let mut level = on_a_floor(level);
        level.ticks(20, 1.0);
        let blast = Explosion::new(level.point(level.feet() - DVec2::ONE), level.length(5.0), 600.0);
        level.world.explode(blast, QueryFilter::default()).unwrap();
        let thrown = level.velocity();
        assert!(thrown.y > 2.0, "{thrown}");
        level.ticks(6, 1.0);
        below!(level.velocity().distance(thrown - DVec2::Y * GRAVITY * 6.0 * TICK), 0.01);
        assert!(level.ground().is_none());
    });
}

#[test]
fn a_rope_holds_it_back_and_lifts_it() {
    every_case(1, |level, _| {
        let mut level = on_a_floor(level);
        let post = level.world.add(Body::kinematic().at(level.point([0.0, 0.0])));
        let rope = Joint::distance(post, level.hero).anchors([0.0, 0.0], [0.0, 0.0]);
        level.world.add_joint(rope.limits(0.0, level.length(3.0))).unwrap();
        level.ticks(120, 5.0);
        below!(level.feet().distance(DVec2::new(3.0, 0.0)), 0.02);
        level.ticks(36, -5.0);
        level.ticks(10, 0.0);
        let lift = level.vector([0.0, 1.0]).as_vec2();
        level.world.edit(post).set_velocity(lift).unwrap();
        level.ticks(300, 0.0);
        assert!(level.ground().is_none() && (level.feet().y - 2.0).abs() < 0.1, "at {}", level.feet());
    });
}

#[test]
fn it_pulls_on_a_rope_that_is_tied_low_with_no_more_than_its_grip() {
    for depth in [0.5, 1.5, 2.5] {
        every_case(1, |level, _| {
            let mut level = on_a_floor(level);
            let stake = level.world.add(Body::fixed().at(level.point([0.0, -depth])));
            let rope = Joint::distance(stake, level.hero).limits(0.0, level.length(3.0));
            let rope = level.world.add_joint(rope).unwrap();
            level.ticks(120, 5.0);
            let limit = f64::from(level.world.get(level.hero).mass()) * ACCELERATION;
            for _ in 0..30 {
                level.tick(5.0);
                below!(level.feet().distance(DVec2::new((9.0 - depth * depth).sqrt(), 0.0)), 0.03);
                let pull = level.in_metres(level.world.joint(rope).unwrap().force()).x.abs();
                below!((pull / limit - 1.0).abs(), 0.1);
            }
        });
    }
}

#[test]
fn it_does_not_wedge_itself_under_a_roof_that_slopes_down() {
    every_case(2, |level, dice| {
        let mut level = on_a_floor(level);
        let drop = between(dice, 1.5, 6.0);
        let roof = level.solid(&[[0.0, drop + 1.0], [6.0, 0.2], [6.0, 9.0], [0.0, 9.0]]);
        level.ticks(180, 4.0);
        let limit = f64::from(level.world.get(level.hero).mass()) * ACCELERATION * TICK;
        for _ in 0..30 {
            level.tick(4.0);
            let arbiters = level.world.arbiters_between(level.hero, roof).unwrap();
            let push: Vec2 = arbiters.map(|arbiter| arbiter.total_impulse(roof).linear).sum();
            below!((level.in_metres(push).x / limit - 1.0).abs(), 0.1);
        }
    });
}

#[test]
fn it_floats_at_the_depth_that_bears_its_weight_and_can_swim() {
    each([Frame::Metres, Frame::Screen, Frame::Tilted], |frame| {
        let mut level = Level::new((Figure::Box, frame));
        level.water();
        level.drop_dynamic([0.0, -1.0], level.walk());
        level.world.set_character(level.hero, level.walk().mass(720.0)).unwrap();
        level.ticks(1800, 0.0);
        // It falls asleep while it still bobs by less than this.
        below!(level.feet().distance(DVec2::new(0.0, -0.72 / (2.0 * RADIUS))), 0.01);
        level.ticks(60, 1.0);
        below!(0.5, level.feet().x);
    });
}

#[test]
fn it_pushes_a_crate_with_its_grip_and_no_more() {
    every_case(1, |level, _| {
        let level = on_a_floor(level);
        // Against a friction of 0.6, four times its 70 kg move up to 467 kg.
        for (mass, is_moved) in [(300.0, true), (600.0, false)] {
            let mut level = Level { world: level.world.clone(), ..level };
            let crate_ = level.block(rect(RADIUS + 0.02, 0.0, 3.0, 1.0), mass);
            level.ticks(120, 1.0);
            assert_eq!(level.place_of(crate_).x > 2.5, is_moved, "at {}", level.place_of(crate_));
        }
    });
}

#[test]
fn it_jumps_up_through_a_ledge_walks_on_it_and_drops_through_on_request() {
    every_case(2, |level, dice| {
        let mut level = on_a_floor(level);
        assert!(!level.world.drop_character(level.hero).unwrap());
        ledge(&mut level, 2.0, dice);
        level.rise = 10.0;
        level.ticks(60, 0.0);
        for _ in 0..30 {
            level.tick(2.0);
            assert!(level.ground().is_some() && (1.89..2.01).contains(&level.feet().y), "at {}", level.feet());
        }
        level.ticks(60, 0.0);
        assert!(level.world.drop_character(level.hero).unwrap());
        level.ticks(60, 0.0);
        assert!(level.ground().is_some() && level.feet().y.abs() < 0.01, "at {}", level.feet());
    });
}

#[test]
fn a_jump_from_a_train_lands_where_it_began() {
    every_case(1, |mut level, _| {
        let train = level.put(level.moving([20.0, -3.0]), &rect(-20.0, -1.0, 20.0, 0.0), Shape::polygon);
        level.drop_dynamic([0.0, 0.0], level.walk());
        level.ticks(30, 0.0);
        let seat = level.feet() - level.place_of(train);
        level.rise = 6.0;
        let heights =
            Vec::from_iter((0..50).map(|_| (level.tick(0.0), level.feet() - level.place_of(train) - seat).1.y));
        below!((highest(heights) - 36.0 / (2.0 * GRAVITY)).abs(), 6.0 * TICK);
        below!((level.feet() - level.place_of(train)).distance(seat), 0.01);
    });
}

#[test]
fn it_crosses_a_bridge_and_rests_on_it() {
    every_case(1, |mut level, _| {
        level.solid(&rect(-9.0, -1.0, -4.05, 0.0));
        level.solid(&rect(4.05, -1.0, 9.0, 0.0));
        level.bridge([-4.0, 4.0], 0.0, 12, 10.0);
        level.drop_dynamic([-5.0, 0.0], level.walk());
        level.ticks(100, 3.0);
        level.ticks(300, 0.0);
        let rest = level.feet();
        below!(highest((0..60).map(|_| (level.tick(0.0), level.feet().distance(rest)).1)), 1e-3);
        level.ticks(120, 3.0);
        assert!(level.feet().x > 5.0 && level.feet().y.abs() < 0.01, "at {}", level.feet());
    });
}

#[test]
fn seen_from_above_it_steers_and_stops_alike_in_all_directions() {
    every_case(1, |mut level, dice| {
        level.world.set_gravity([0.0, 0.0]).unwrap();
        level.drop_dynamic([0.0, 0.0], level.walk().up([0.0, 0.0]));
        let wish = 4.0 * heading(between(dice, 0.0, 6.3));
        level.world.edit(level.hero).set_velocity([0.0, 0.0]).unwrap();
        for (frames, wish, reached) in [(6, wish, 0.5 * wish), (20, wish, wish), (13, DVec2::ZERO, DVec2::ZERO)] {
            for _ in 0..frames {
                level.shift((wish * TICK).into());
                level.world.step(DT).unwrap();
            }
            below!(level.velocity().distance(reached), 1e-3);
        }
    });
}

#[test]
fn a_move_that_waits_for_its_step_is_in_a_snapshot_and_a_filter_that_would_hide_its_way_is_refused() {
    let mut level = on_a_floor(Level::new((Figure::Capsule, Frame::Metres)));
    level.run(3.0);
    let bytes = level.world.snapshot().to_bytes();
    let nothing = QueryFilter::default().body_types(&[]);
    assert!(level.world.move_character_with(level.hero, [1.0, 0.0], DT, nothing).is_err());
    assert_eq!(level.world.snapshot().to_bytes(), bytes);
    let mut twin = world_with(settings());
    twin.restore(&Snapshot::from_bytes(&bytes).unwrap());
    [&mut twin, &mut level.world].into_iter().for_each(|world| world.step(DT).unwrap());
    assert!(twin.state_hash() == level.world.state_hash() && level.velocity().x > 1.0);
}
