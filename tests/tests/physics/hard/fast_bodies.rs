//! Fast bodies do not pass through what they should hit, and trip the sensors on their way.

use crate::support::*;
use InteractionKind::Sensor;

fn shot(x: f64, y: f64) -> Body {
    body(x, y, Shape::circle(0.05)).velocity([300.0, 0.0])
}

/// How many of 50 shots, each at another phase of the step, end beyond their targets.
fn passes(bullet: bool, target: impl Fn(f64) -> Body) -> usize {
    let mut world = weightless();
    let rows = || (0..50).map(f64::from);
    let shots: Vec<_> = rows().map(|k| world.add(shot(-10.05 - 0.1 * k, 10.0 * k).bullet(bullet))).collect();
    let targets: Vec<_> = rows().map(|k| world.add(target(10.0 * k))).collect();
    world.run(10);
    shots.into_iter().zip(targets).filter(|&(shot, target)| world.at(shot).x > world.at(target).x).count()
}

#[test]
fn no_shot_passes_a_wall() {
    assert_eq!(passes(false, |y| wall(0.0, y, 0.05, 4.0)), 0);
}

#[test]
fn no_bullet_passes_a_loose_plank() {
    let plank = |y| body(0.0, y, Shape::rectangle(0.05, 4.0).density(10.0));
    assert_eq!(passes(true, plank), 0);
    assert_eq!(passes(true, |y| plank(y).asleep(true)), 0);
    assert_eq!(passes(true, |y| plank(y).at([10.0, y]).velocity([-100.0, 0.0])), 0);
}

#[test]
fn bullets_meet_head_on() {
    assert_eq!(passes(true, |y| shot(10.0, y).velocity([-200.0, 0.0]).bullet(true)), 0);
}

#[test]
fn fast_body_trips_a_thin_sensor() {
    each(pairs([true, false], [BodyType::Static, BodyType::Kinematic]), |(bullet, kind)| {
        let mut world = weightless();
        let gate = world.add(Body::new(kind).shape(Shape::rectangle(0.1, 4.0).sensor(true)));
        let ball = world.add(body(-10.8, 0.0, Shape::circle(0.1)).velocity([200.0, 0.0]).bullet(bullet));
        assert_eq!(touches(&world.run(20), gate, ball), visit(Sensor));
    });
}

#[test]
fn no_shape_passes_any_wall_at_any_speed_angle_or_spin() {
    let walls = [
        Shape::rectangle(0.01, 4000.0),
        Shape::segment([0.0, -2000.0], [0.0, 2000.0]),
        Shape::capsule([0.0, -2000.0], [0.0, 2000.0], 0.02),
        Shape::chain((-200..=200).map(|k| [0.0, 10.0 * k as f32])),
    ];
    each(
        pairs(pairs(0..walls.len(), Solid::ALL), pairs([0.02, 0.1, 1.0], seeds(1))),
        |((wall, solid), (half, seed))| {
            let (mut world, mut random) = (weightless(), fastrand::Rng::with_seed(1 + seed));
            world.add(fixed(0.0, 0.0, walls[wall].clone()));
            let apart = InteractionFilter::default().collision(2, 1);
            for (speed, spin) in pairs([5.0, 30.0, 200.0, 900.0], [0.0, 20.0, 200.0]).repeat(4) {
                let velocity = speed * heading(2.6 * random.f64() - 1.3);
                let start = body(-2.5 - random.f64(), 100.0 * random.f64(), solid.shape(half).filter(apart));
                world.add(start.angle(6.0 * random.f64()).velocity(velocity.as_vec2()).angular_velocity(spin));
            }
            let furthest = |world: &World| highest(world.bodies().skip(1).map(|body| body.center_of_mass().x));
            below!(highest(world.trace(60, furthest)), 0.0);
        },
    );
}

#[test]
fn a_segment_does_not_pass_a_segment() {
    each(pairs([2.0, 30.0, 300.0], [0.0, 0.001, 0.7]), |(speed, angle)| {
        let (mut world, upright) = (weightless(), |half: f32| Shape::segment([0.0, -half], [0.0, half]));
        world.add(fixed(0.0, 0.0, upright(500.0)));
        let needle = world.add(body(-1.0, 0.0, upright(0.5)).angle(angle).velocity([speed, 0.0]));
        below!(highest(world.trace(60, |world| world.at(needle).x)), 0.0);
    });
}

#[test]
fn nothing_escapes_a_closed_room() {
    let corners = [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]];
    let rooms = [drum(4.0, 0.02).to_vec(), vec![Shape::closed_chain(corners)]];
    each(pairs(pairs(0..2, Solid::ALL), pairs([0.0, 1.0], seeds(1))), |((room, solid), (restitution, seed))| {
        let (mut world, mut random) = (world(), fastrand::Rng::with_seed(2 + seed));
        world.add(Body::fixed().shapes(rooms[room].clone()));
        let shape = solid.shape(0.08).restitution(restitution).filter(InteractionFilter::default().collision(2, 1));
        for k in 0..16 {
            // Every other one is aimed at a corner.
            let angle = f64::from(k) * std::f64::consts::FRAC_PI_8;
            let velocity = heading(angle) * (50.0 + 400.0 * random.f64());
            world.add(body(0.0, 0.0, shape.clone()).velocity(velocity.as_vec2()).angular_velocity(50.0 * random.f32()));
        }
        let furthest = |world: &World| highest(world.bodies().map(|body| body.position().abs().max_element()));
        below!(highest(world.trace(120, furthest)), 2.0);
    });
}

#[test]
fn a_triangle_that_spins_faster_than_its_contacts_follow_stays_in_a_room() {
    let corners = [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]];
    let rooms = [drum(4.0, 0.02).to_vec(), vec![Shape::closed_chain(corners)]];
    // A third of a turn in a step shows the wall the same corner every time.
    each(pairs(pairs(0..2, [120.0, 125.7, 131.0, -251.0]), 0..12), |((room, spin), turn)| {
        let mut world = world();
        world.add(Body::fixed().shapes(rooms[room].clone()));
        let dart = Shape::polygon([[0.08, 0.0], [-0.04, 0.07], [-0.04, -0.07]]).friction(0.0);
        let dart = body(1.9, 0.0, dart).angle(0.17 * f64::from(turn)).angular_velocity(spin);
        world.add(dart.velocity([0.4, 0.0]).gravity_scale(0.0));
        let furthest = |world: &World| highest(world.bodies().map(|body| body.position().abs().max_element()));
        below!(highest(world.trace(90, furthest)), 2.0);
    });
}

#[test]
fn a_point_is_held_in_a_corner_where_thin_walls_overlap() {
    each(pairs([3.0, 60.0, 340.0], 0..12), |(speed, turn)| {
        let mut world = world();
        world.add(Body::fixed().shapes(drum(4.0, 0.02)));
        let dart = Shape::polygon([[0.08, 0.0], [-0.04, 0.07], [-0.04, -0.07]]);
        let aim = std::f64::consts::FRAC_PI_4 + 0.05 * f64::from(turn - 6);
        world.add(body(1.5, 1.5, dart).angle(aim).velocity([speed; 2]).gravity_scale(0.0));
        let furthest = |world: &World| highest(world.bodies().map(|body| body.position().abs().max_element()));
        below!(highest(world.trace(60, furthest)), 1.98);
    });
}

#[test]
fn a_thin_spinning_rod_does_not_pass_a_wall() {
    let rods = [Shape::rectangle(2.0, 0.04), Shape::capsule([-1.0, 0.0], [1.0, 0.0], 0.02)];
    each(pairs(pairs(0..2, [0.0, 3.0, 60.0]), [30.0, 120.0, 380.0]), |((rod, speed), spin)| {
        let mut world = weightless();
        world.add(fixed(0.0, 0.0, Shape::segment([0.0, -500.0], [0.0, 500.0])));
        let start = body(-0.7, 0.0, rods[rod].clone()).angle(1.5);
        let rod = world.add(start.velocity([speed, 0.0]).angular_velocity(spin));
        below!(highest(world.trace(60, |world| world.get(rod).aabb().unwrap().max.x)), 0.05);
    });
}

#[test]
fn a_spinning_blade_does_not_skip_a_post() {
    each([20.0, 90.0, 180.0, 370.0], |spin| {
        let mut world = weightless();
        world.add(fixed(0.0, 0.9, Shape::circle(0.03)));
        let blade = world.add(body(0.0, 0.0, Shape::rectangle(2.0, 0.04)).fixed_position(true).angular_velocity(spin));
        below!(highest(world.trace(30, |world| world.get(blade).angle())), std::f64::consts::FRAC_PI_2);
    });
}

#[test]
fn no_shot_passes_a_kinematic_wall() {
    each(pairs([0.0, -5.0, -150.0, 100.0], [false, true]), |(speed, bullet)| {
        let wall = |y| Body::kinematic().at([0.0, y]).shape(Shape::rectangle(0.05, 4.0)).velocity([speed, 0.0]);
        assert_eq!(passes(bullet, wall), 0);
    });
}

#[test]
fn a_swept_ball_bounces_as_a_slow_one_does() {
    each(pairs([20.0, 300.0], [0.0, 0.5, 1.0]), |(speed, restitution): (f32, f32)| {
        let mut world = weightless();
        world.add(wall(0.0, 0.0, 0.05, 4000.0));
        let shape = Shape::circle(0.05).restitution(restitution).friction(0.0);
        let ball = world.add(body(-3.1, 0.0, shape).velocity([speed, speed]));
        let events = world.run(20);
        below!(world.velocity(ball).distance(Vec2::new(-restitution, 1.0) * speed), 0.01 * speed);
        assert_eq!(events.iter().filter(|event| matches!(event, Event::Hit(_))).count(), 1);
    });
}

#[test]
fn bullets_of_any_shape_meet_and_keep_their_momentum() {
    each(pairs(pairs(Solid::ALL, Solid::ALL), [-400.0, -30.0, 0.0, 100.0]), |((first, second), speed)| {
        let mut world = weightless();
        let bullet = |y, shape| body(0.0, y, shape).mass(1.0).bullet(true).fixed_rotation(true);
        let a = world.add(bullet(-7.3, first.shape(0.05)).velocity([0.0, 250.0]));
        let b = world.add(bullet(0.0, second.shape(0.1)).velocity([0.0, speed]));
        world.run(10);
        below!(world.at(a).y, world.at(b).y);
        near!(world.velocity(a).y, 0.5 * (250.0 + speed), 1.0);
        near!(world.velocity(b).y, 0.5 * (250.0 + speed), 1.0);
    });
}

#[test]
fn bullets_whose_paths_cross_meet_only_if_they_are_there_together() {
    each([(-7.0, true), (-7.5, false)], |(y, meet)| {
        let mut world = weightless();
        let a = world.add(shot(-7.0, 0.0).bullet(true));
        let b = world.add(shot(0.0, y).velocity([0.0, 300.0]).bullet(true));
        assert_eq!(!touches(&world.run(5), a, b).is_empty(), meet);
        assert_eq!(world.velocity(a) != Vec2::new(300.0, 0.0), meet);
    });
}

#[test]
fn a_sweep_fires_the_sensors_before_its_impact_and_none_beyond() {
    each(pairs(Solid::ALL, [false, true]), |(solid, bullet)| {
        let mut world = weightless();
        let [before, also_before, beyond] =
            [-2.0, -1.0, 0.5].map(|x| world.add(fixed(x, 0.0, Shape::rectangle(0.02, 4.0).sensor(true))));
        world.add(wall(0.0, 0.0, 0.05, 4.0));
        let ball = world.add(body(-3.0, 0.0, solid.shape(0.05)).velocity([300.0, 0.0]).bullet(bullet));
        let events = world.run(5);
        assert_eq!(touches(&events, before, ball), visit(Sensor));
        assert_eq!(touches(&events, also_before, ball), visit(Sensor));
        assert_eq!(touches(&events, beyond, ball), []);
    });
}

#[test]
fn a_fast_sensor_reports_what_it_crosses() {
    let mut world = weightless();
    let post = world.add(wall(0.0, 0.0, 0.05, 4.0));
    let probe = world.add(body(-7.0, 0.0, Shape::circle(0.05).sensor(true)).velocity([300.0, 0.0]));
    assert_eq!(touches(&world.run(5), post, probe), visit(Sensor));
}

#[test]
fn a_sweep_obeys_the_hook() {
    each(pairs([false, true], [-7.0, -5.06, -4.99]), |(bullet, start)| {
        let mut world = weightless();
        let [glass, steel] = [0.0, 1.0].map(|x| world.add(fixed(x, 0.0, Shape::rectangle(0.05, 4.0).pre_solve(true))));
        let ball = world.add(shot(start, 0.0).bullet(bullet));
        let mut asked = Vec::new();
        for _ in 0..6 {
            let hook = |contact: &mut skerry2d::PreSolve| {
                asked.push(contact.bodies()[0].id());
                if contact.bodies()[0].id() == glass {
                    contact.ignore();
                }
            };
            world.step_with(DT, hook).unwrap();
        }
        asked.dedup();
        assert_eq!(asked, [glass, steel]);
        near!(world.at(ball).x, 0.925, 0.01);
    });
}

#[test]
fn a_sweep_obeys_filters_fluids_and_one_way_platforms() {
    let pane = || Shape::rectangle(0.05, 4.0);
    each([false, true], |bullet| {
        assert_eq!(passes(bullet, |y| fixed(0.0, y, pane().filter(ghostly()))), 50);
        assert_eq!(passes(bullet, |y| fixed(0.0, y, pane().fluid(Fluid::default()))), 50);
        assert_eq!(passes(bullet, |y| fixed(0.0, y, pane().one_way([1.0, 0.0]))), 50);
        assert_eq!(passes(bullet, |y| fixed(0.0, y, pane().one_way([-1.0, 0.0]))), 0);
    });
}

#[test]
fn a_fast_slide_loses_no_distance() {
    each(pairs(Solid::ALL, [20.0, 300.0]), |(solid, speed)| {
        let mut world = world();
        world.add(wall(0.0, -1.0, 1000.0, 2.0));
        let slider = world.add(body(0.0, 0.1, solid.shape(0.1).friction(0.0)).velocity([speed, 0.0]));
        world.run(60);
        near!(world.at(slider).x, speed, 0.01);
        assert_eq!(world.stats().swept_bodies, 1);
    });
}

#[test]
fn walls_hold_far_from_the_origin_and_in_pixels() {
    each([(1e5, 1.0), (0.0, 50.0)], |(origin, units): (f64, f32)| {
        let mut world = world_with(settings().gravity([0.0, 0.0]).units_per_meter(units));
        world.add(wall(origin, origin, 0.05 * units, 4.0 * units));
        let start = body(origin - 7.0 * f64::from(units), origin, Shape::circle(0.05 * units));
        let ball = world.add(start.velocity([300.0 * units, 0.0]));
        world.run(10);
        near!(world.at(ball).x - origin, -0.075 * units, 0.01 * units);
    });
}
