//! A contact that looks ahead must not deflect a body whose path clears the shape.

use crate::support::*;

#[test]
fn near_miss_is_a_miss() {
    let mut world = weightless();
    let rows = || (0..10).map(f64::from);
    rows().for_each(|row| _ = world.add(wall(-0.5, 5.0 * row - 0.5, 1.0, 1.0)));
    let ball = |row: f64| body(-1.105, 5.0 * row + 0.5 + 0.01 * row, Shape::circle(0.1)).velocity([0.0, -6.0]);
    let balls: Vec<_> = rows().map(|row| world.add(ball(row))).collect();
    world.run(20);
    below!(highest(balls.iter().map(|&id| world.velocity(id).x.abs())), 0.001);
}

/// The changes of velocity of 12 bodies that each pass over an obstacle, at another phase of the step.
fn kicks((mover, obstacle): (Solid, Solid), kind: BodyType, (half, speed, clearance): (f32, f32, f32)) -> Vec<f32> {
    let mut world = weightless();
    let passes: Vec<_> = (0..12)
        .map(|k| {
            let along = heading(0.5 * f64::from(k));
            let place = |kind, local: DVec2| {
                let origin = DVec2::new(0.0, 1000.0 * f64::from(k));
                Body::new(kind).at(origin + along.rotate(local)).angle(0.5 * f64::from(k))
            };
            world.add(place(kind, DVec2::ZERO).shape(obstacle.shape(0.5)));
            let start = Vec2::new(-1.1 - 2.0 * half - speed * DT * k as f32 / 12.0, 0.5 + half + clearance);
            let velocity = speed * along.as_vec2();
            let mover = place(BodyType::Dynamic, start.as_dvec2()).shape(mover.shape(half)).velocity(velocity);
            (world.add(mover.bullet(k % 2 == 0)), velocity)
        })
        .collect();
    world.run(((2.2 + 4.0 * half) / (speed * DT)) as usize + 3);
    passes.into_iter().map(|(id, velocity)| world.velocity(id).distance(velocity)).collect()
}

#[test]
fn every_shape_clears_every_other_by_five_millimetres() {
    each(pairs(pairs(Solid::ALL, Solid::ALL), [0.5, 2.0, 6.0, 20.0, 150.0]), |(solids, speed)| {
        below!(highest(kicks(solids, BodyType::Static, (0.1, speed, 0.005))), 0.001);
    });
}

#[test]
fn size_clearance_and_body_type_do_not_matter() {
    let passes = [(0.02, 6.0, 0.005), (1.0, 6.0, 0.005), (0.1, 6.0, 0.002), (0.1, 1.0, 0.002), (0.1, 6.0, 0.015)];
    let kinds = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];
    each(pairs(pairs([Solid::Circle, Solid::Box], kinds), passes), |((mover, kind), pass)| {
        below!(highest(kicks((mover, Solid::Box), kind, pass)), 0.001);
    });
}

#[test]
fn a_path_that_clips_the_corner_still_hits() {
    each(pairs([Solid::Circle, Solid::Box, Solid::Capsule], [0.5, 2.0, 6.0, 20.0, 150.0]), |(mover, speed)| {
        let kicks = kicks((mover, Solid::Box), BodyType::Static, (0.1, speed, -0.04));
        assert!(kicks.iter().all(|&kick| kick > 0.05 * speed), "{kicks:?}");
    });
}

#[test]
fn a_ball_drops_through_a_slot_that_barely_fits() {
    each([0.3, 1.0, 5.0], |height| {
        let mut world = world();
        [-0.605, 0.605].into_iter().for_each(|x| _ = world.add(wall(x, -0.5, 1.0, 1.0)));
        let ball = world.add(body(0.0, height, Shape::circle(0.1)));
        world.run(90);
        below!(world.velocity(ball).distance(Vec2::new(0.0, -15.0)), 0.001);
    });
}
