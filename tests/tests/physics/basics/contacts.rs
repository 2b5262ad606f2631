//! Every pair of shapes collides, with friction and restitution.

use crate::support::*;

/// The distance covered in 2 s down a slope, from rest.
fn slide(degrees: f64, shape: Shape) -> f64 {
    let (mut world, angle) = (world(), -degrees.to_radians());
    let start = 1.5 * heading(angle).perp();
    world.add(wall(0.0, 0.0, 100.0, 2.0).angle(angle));
    let slider = world.add(body(start.x, start.y, shape).angle(angle));
    world.run(120);
    world.at(slider).distance(start)
}

/// The height of the bounce from 10 m.
fn rebound(restitution: f32) -> f64 {
    let (mut world, _) = grounded();
    let ball = world.add(body(0.0, 10.5, Shape::circle(0.5).restitution(restitution)));
    let heights = world.trace(240, |world| world.at(ball).y - 0.5);
    highest(heights.windows(2).skip_while(|pair| pair[1] <= pair[0]).map(|pair| pair[1]))
}

#[test]
fn every_shape_rests_on_every_floor() {
    let floors = [
        Shape::rectangle(40.0, 1.0).offset([0.0, -0.5]),
        Shape::segment([-20.0, 0.0], [20.0, 0.0]),
        Shape::capsule([-20.0, -0.5], [20.0, -0.5], 0.5),
    ];
    each(floors, |floor| {
        let mut world = world();
        world.add(fixed(0.0, 0.0, floor));
        let capsule = Shape::capsule([-1.0, 0.0], [1.0, 0.0], 0.2);
        let shapes = [
            (-6.0, square(), 0.5),
            (-2.0, Shape::circle(0.3), 0.3),
            (2.0, capsule, 0.2),
            (6.0, ngon(6, 1.0), 0.75_f64.sqrt()),
        ];
        let dropped = shapes.map(|(x, shape, rest)| (world.add(body(x, 2.0, shape)), rest));
        world.run(180);
        for (id, rest) in dropped {
            near!(world.at(id).y, rest, 0.006);
        }
    });
}

#[test]
fn every_pair_of_kinds_collides_in_either_order() {
    // `None` is a segment.
    let kinds = || Solid::ALL.map(Some).into_iter().chain([None]);
    let shape = |kind: Option<Solid>| match kind {
        Some(solid) => (solid.shape(0.4), 0.4),
        None => (Shape::segment([-0.5, 0.0], [0.5, 0.0]), 0.0),
    };
    each(pairs(pairs(kinds(), kinds()), [false, true]), |((lower, upper), swapped)| {
        let (mut world, (lower, top), (upper, bottom)) = (world(), shape(lower), shape(upper));
        let mut bodies = [fixed(0.0, 0.0, lower), body(0.0, 1.2, upper)];
        bodies.rotate_left(usize::from(swapped));
        let dropped = bodies.map(|body| world.add(body))[usize::from(!swapped)];
        world.run(90);
        near!(world.at(dropped).y, top + bottom, 0.006);
        near!(world.at(dropped).x, 0.0, 0.006);
        assert!(world.get(dropped).is_asleep());
    });
}

#[test]
fn equal_masses_swap_velocities_in_an_elastic_collision() {
    each(pairs(Solid::ALL, Solid::ALL), |(lower, upper)| {
        let mut world = weightless();
        let a = world.add(body(0.0, 0.0, lower.shape(0.4).restitution(1.0)).mass(2.0).velocity([0.0, 3.0]));
        let b = world.add(body(0.0, 2.0, upper.shape(0.4)).mass(2.0).velocity([0.0, -1.0]));
        world.run(40);
        below!(world.velocity(a).distance(Vec2::new(0.0, -1.0)), 0.05);
        below!(world.velocity(b).distance(Vec2::new(0.0, 3.0)), 0.05);
    });
}

#[test]
fn friction_holds() {
    below!(slide(25.0, square()), 0.002);
}

#[test]
fn friction_slides() {
    let slope = heading(35_f64.to_radians());
    near!(slide(35.0, square()), 20.0 * (slope.y - 0.6 * slope.x), 0.03);
}

#[test]
fn disc_rolls() {
    near!(slide(20.0, Shape::circle(0.5)), 20.0 * 2.0 / 3.0 * heading(20_f64.to_radians()).y, 0.05);
}

#[test]
fn half_bounce() {
    near!(rebound(0.5), 2.5, 0.08);
}

#[test]
fn full_bounce() {
    near!(rebound(1.0), 10.0, 0.1);
}

#[test]
fn nothing_bounces_below_five_centimetres_a_second_or_what_gravity_adds_in_two_steps() {
    each([(0.0, 0.04), (10.0, 0.1)], |(gravity, speed)| {
        let mut world = world_with(settings().gravity([0.0, -gravity]));
        world.add(ground());
        let ball = world.add(body(0.0, 0.5, Shape::circle(0.5).restitution(1.0)).velocity([0.0, -speed]));
        below!(highest(world.trace(20, |world| world.velocity(ball).length())), 0.01);
    });
}

#[test]
fn momentum_is_kept() {
    let mut world = weightless();
    let a = world.add(body(-3.0, 0.3, square().density(3.0)).velocity([5.0, 0.0]));
    let b = world.add(body(0.0, 0.0, square()).angle(0.4));
    world.run(120);
    below!((3.0 * world.velocity(a) + world.velocity(b)).distance(Vec2::new(15.0, 0.0)), 0.001);
    let about_origin = |id: BodyId| {
        let body = world.get(id);
        body.mass() * body.position().perp_dot(body.velocity())
            + body.mass_properties().inertia * body.angular_velocity()
    };
    near!(about_origin(a) + about_origin(b), -4.5, 0.05);
}

#[test]
fn a_deep_overlap_is_pushed_out_gently() {
    each(Solid::ALL, |solid| {
        let (mut world, _) = grounded();
        let sunk = world.add(body(0.0, -0.2, solid.shape(0.5)).fixed_rotation(true));
        let heights = world.trace(120, |world| world.at(sunk).y);
        below!(highest(heights.windows(2).map(|pair| pair[1] - pair[0])), 3.05 * DT);
        near!(world.at(sunk).y, 0.5, 0.006);
    });
}

#[test]
fn bodies_added_at_one_point_separate() {
    each(Solid::ALL, |solid| {
        let mut world = weightless();
        let [a, b] = [0; 2].map(|_| world.add(body(0.0, 0.0, solid.shape(0.5))));
        world.run(180);
        below!(-world.distance(world.shape_of(a), world.shape_of(b)).unwrap().distance, 0.01);
    });
}

#[test]
fn a_plank_carries_more_contacts_than_there_are_colours() {
    let (mut world, _) = grounded();
    let plank = world.add(body(0.0, 0.25, Shape::rectangle(100.0, 0.5)));
    let load: Vec<_> =
        (0..150).map(|k| world.add(body(0.6 * f64::from(k) - 44.7, 0.75, Solid::Box.shape(0.25)))).collect();
    world.run(90);
    assert_eq!(world.get(plank).arbiters().count(), 151);
    below!(highest(load.iter().map(|&id| (world.at(id).y - 0.75).abs())), 0.006);
    assert!(world.get(plank).is_asleep());
}
