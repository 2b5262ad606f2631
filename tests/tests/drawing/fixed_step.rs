//! Counting steps, and poses between them.

use crate::*;

/// A clock that is this far into a step.
fn clock_at(fraction: f64) -> FixedStep {
    let mut clock = FixedStep::new(DT).unwrap();
    assert_eq!(clock.advance(fraction * f64::from(DT)), Ok(0));
    clock
}

fn ball(at: [f64; 2]) -> Body {
    Body::dynamic().at(at).shape(Shape::circle(0.5))
}

#[test]
fn steps_and_the_fraction_add_up_to_the_time() {
    for mut dice in (1..=skerry2d_tests::effort()).map(fastrand::Rng::with_seed) {
        let mut clock = FixedStep::new(DT).unwrap();
        let mut time = 0.0;
        let mut steps = 0;
        for _ in 0..100_000 {
            let frame = 0.05 * dice.f64();
            time += frame;
            steps += clock.advance(frame).unwrap();
            assert!((f64::from(steps) + f64::from(clock.fraction()) - time / f64::from(DT)).abs() < 1e-6);
        }
    }
    let mut clock = FixedStep::new(DT).unwrap();
    assert!((0..10_000).all(|_| clock.advance(DT) == Ok(1)));
    for rate in [24_u8, 30, 50, 60, 120, 144] {
        let mut clock = FixedStep::new(1.0 / f32::from(rate)).unwrap();
        assert!((0..10_000).all(|_| clock.advance(1.0 / f64::from(rate)) == Ok(1)), "{rate}");
    }
}

#[test]
fn a_long_frame_is_capped_and_leaves_no_debt() {
    let mut clock = FixedStep::new(0.25).unwrap().max_steps(3);
    assert_eq!((clock.advance(100.125), clock.fraction()), (Ok(3), 0.5));
    assert_eq!([0.0, 0.125].map(|time| clock.advance(time)), [Ok(0), Ok(1)]);
    assert_eq!([f64::MAX, f64::MAX, 0.0].map(|time| clock.advance(time)), [Ok(3), Ok(3), Ok(0)]);
}

#[test]
fn a_negative_time_counts_as_zero() {
    let mut clock = clock_at(0.5);
    assert_eq!([-1e-9, -0.002, -9.0].map(|time| clock.advance(time)), [Ok(0), Ok(0), Ok(0)]);
    assert_eq!(clock, clock_at(0.5));
}

#[test]
fn bad_times_are_refused_and_change_nothing() {
    let mut clock = clock_at(0.5);
    for time in [f64::NEG_INFINITY, f64::NAN, f64::INFINITY] {
        assert!(clock.advance(time).unwrap_err().to_string().starts_with("the frame time must be finite"));
        assert_eq!(clock, clock_at(0.5));
    }
    assert!([0.0, -1.0, 11.0, f32::NAN].into_iter().all(|dt| FixedStep::new(dt).is_err()));
}

#[test]
fn steady_motion_is_drawn_exactly_one_step_late() {
    (2..2 + skerry2d_tests::effort()).map(fastrand::Rng::with_seed).for_each(check_steady_motion);
}

fn check_steady_motion(mut dice: fastrand::Rng) {
    let mut world = world();
    let far = DVec2::new(1e9, -1e9);
    // Its origin circles its centre of mass.
    let tumbling = Body::dynamic().gravity_scale(0.0).shape(Shape::circle(0.5).offset([2.0, 0.0]));
    let bodies = [(tumbling, 2.0), (Body::kinematic(), 0.0)]
        .map(|(body, arm)| (world.add_body(body.at(far).velocity([3.0, 1.0]).angular_velocity(20.0)).unwrap(), arm));
    let (mut clock, mut time) = (FixedStep::new(DT).unwrap(), -f64::from(DT));
    for frame in std::iter::once(0.02).chain((0..100).map(|_| 0.03 * dice.f64())) {
        run(&mut world, clock.advance(frame).unwrap());
        time += frame;
        let travelled = far + time * DVec2::new(3.0, 1.0);
        for (body, arm) in bodies {
            let pose = clock.pose(world.body(body).unwrap());
            assert_near(pose.precise_position(), travelled + arm * (DVec2::X - heading(20.0 * time)), 1e-4);
            assert_near(pose.rotation().as_dvec2(), heading(20.0 * time), 1e-4);
            assert!((pose.precise_angle() - 20.0 * time).abs() < 1e-4);
        }
        let circle = &drawn(&world, DrawOptions::default().interpolated(&clock))[0];
        assert_near(circle.points[0], travelled + 2.0 * DVec2::X, 1e-4);
    }
}

#[test]
fn poses_start_where_the_step_did_through_waking_bouncing_and_sweeping() {
    let mut world = world();
    world.add_body(Body::fixed().shape(Shape::chain([[-9.0, 9.0], [-9.0, 0.0], [9.0, 0.0], [9.0, 9.0]]))).unwrap();
    for k in 0..6 {
        world.add_body(ball([f64::from(k), 0.5]).asleep(true)).unwrap();
    }
    world.add_body(ball([-8.0, 0.7]).velocity([200.0, 0.0]).bullet(true)).unwrap();
    world.add_body(ball([-4.0, 8.0]).velocity([0.0, -300.0]).angular_velocity(30.0)).unwrap();
    let (clock, mut woken) = (clock_at(0.0), 0);
    for _ in 0..60 {
        let before: Vec<_> = world.bodies().map(|body| (body.precise_position(), body.precise_angle())).collect();
        run(&mut world, 1);
        woken += world.events().iter().filter(|event| matches!(event, Event::Wake(_))).count();
        for (body, (position, angle)) in world.bodies().zip(before).filter(|(body, _)| !body.is_asleep()) {
            assert_near(clock.pose(body).precise_position(), position, 1e-5);
            assert!((clock.pose(body).precise_angle() - angle).abs() < 1e-5);
        }
    }
    assert!(woken >= 6);
}

#[test]
fn edits_and_rollbacks_leave_no_streak() {
    let (mut world, clock) = (world(), clock_at(0.25));
    let moving = |at| ball(at).gravity_scale(0.0).velocity([60.0, 0.0]);
    let shown = |world: &World, body| clock.pose(world.body(body).unwrap()).precise_position();
    let [kept, removed] = [0.0, 5.0].map(|y| world.add_body(moving([0.0, y])).unwrap());
    run(&mut world, 2);
    let saved = world.snapshot();
    assert_near(shown(&world, kept), [1.25, 0.0], 1e-5);

    world.body_mut(kept).unwrap().set_position([100.0, 0.0]).unwrap();
    world.remove_body(removed).unwrap();
    let added = world.add_body(moving([-50.0, 0.0])).unwrap();
    assert_eq!(added.index(), removed.index());
    assert_eq!([shown(&world, kept), shown(&world, added)], [DVec2::new(100.0, 0.0), DVec2::new(-50.0, 0.0)]);
    run(&mut world, 1);
    assert_near(shown(&world, kept), [100.25, 0.0], 1e-5);
    assert_near(shown(&world, added), [-49.75, 0.0], 1e-5);

    world.restore(&saved);
    assert_near(shown(&world, kept), [1.25, 0.0], 1e-5);
    assert_near(shown(&world, removed), [1.25, 5.0], 1e-5);
    world.restore(&skerry2d::Snapshot::from_bytes(&saved.to_bytes()).unwrap());
    assert_near(shown(&world, kept), [1.25, 0.0], 1e-5);

    let lift = world.add_body(Body::kinematic().velocity([0.0, 60.0])).unwrap();
    run(&mut world, 1);
    world.body_mut(lift).unwrap().set_velocity([0.0, 0.0]).unwrap();
    run(&mut world, 2);
    assert_near(shown(&world, lift), [0.0, 1.0], 1e-5);
}
