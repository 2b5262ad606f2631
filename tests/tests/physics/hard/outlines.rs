//! Chains, concave polygons and bodies of many shapes.

use crate::support::*;
use std::f64::consts::{PI, TAU};

#[test]
fn a_chain_is_solid_from_both_sides_and_has_one_begin_and_end() {
    each(pairs(Solid::ALL, [1.0, -1.0]), |(solid, side): (Solid, f32)| {
        let mut world = world_with(settings().gravity([0.0, -10.0 * side]));
        let chain = world.add(fixed(0.0, 0.0, Shape::chain((0..=20_u8).map(|k| [0.5 * f32::from(k), 0.0]))));
        let slider = world.add(body(1.0, f64::from(0.3 * side), solid.shape(0.3).friction(0.0)).velocity([5.0, 0.0]));
        let mut events = world.run(90);
        below!(world.get(slider).position().distance(Vec2::new(8.5, 0.3 * side)), 0.006);
        events.extend(world.run(90));
        assert_eq!(touches(&events, chain, slider), visit(InteractionKind::Collision));
    });
}

#[test]
fn a_ball_loops_inside_a_closed_chain() {
    each([1.0, -1.0], |way: f32| {
        let mut world = weightless();
        let ring = (0..360).map(|k| (5.0 * heading(TAU * f64::from(k) / 360.0)).as_vec2());
        world.add(fixed(0.0, 0.0, Shape::closed_chain(ring)));
        let ball = world.add(body(0.0, -4.7, Shape::circle(0.3).friction(0.0)).velocity([5.0 * way, 0.0]));
        below!(highest(world.trace(360, |world| (world.at(ball).length() - 4.7).abs())), 0.02);
        // Each bend keeps only the speed along the next edge, and a lap has 360 of them.
        near!(world.velocity(ball).length(), 5.0 * libm::pow(libm::cos(TAU / 360.0), 360.0), 0.15);
    });
}

#[test]
fn a_slider_keeps_its_energy_over_a_chain_of_hills() {
    each(Solid::ALL, |solid| {
        let mut world = sleepless();
        let hills = (0..=400).map(|k| 0.1 * f64::from(k)).map(|x| [x as f32, -0.5 * libm::cos(x * PI / 5.0) as f32]);
        world.add(fixed(0.0, 0.0, Shape::chain(hills)));
        let slider = world.add(body(10.0, -0.29, solid.shape(0.2).friction(0.0)).velocity([5.5, 0.0]));
        world.run(300);
        let energy = 0.5 * world.velocity(slider).length_squared() + 10.0 * world.get(slider).position().y;
        near!(energy, 0.5 * 5.5 * 5.5 - 2.9, 1.5);
        assert!(world.at(slider).x > 25.0);
    });
}

#[test]
fn a_concave_cup_holds_what_falls_into_it() {
    let cup = [[-2.0, -0.5], [2.0, -0.5], [2.0, 3.0], [1.5, 3.0], [1.5, 0.0], [-1.5, 0.0], [-1.5, 3.0], [-2.0, 3.0]];
    each(pairs(Solid::ALL, [BodyType::Static, BodyType::Dynamic]), |(solid, kind)| {
        let mut world = world();
        world.add(wall(0.0, -1.0, 20.0, 1.0));
        world.add(Body::new(kind).shape(Shape::polygon(cup)));
        let dropped = world.add(body(0.2, 4.0, solid.shape(0.4)));
        world.run(150);
        below!(world.at(dropped).distance(DVec2::new(0.2, 0.4)), 0.02);
    });
}

/// A star with `tips` points, of which none is further than a metre from its origin.
fn star(tips: u32, random: &mut fastrand::Rng) -> Vec<Vec2> {
    let point = |k: u32| {
        let reach = if k.is_multiple_of(2) { 1.0 - 0.2 * random.f64() } else { 0.3 + 0.3 * random.f64() };
        (reach * heading(PI * f64::from(k) / f64::from(tips))).as_vec2()
    };
    (0..2 * tips).map(point).collect()
}

#[test]
fn a_concave_body_comes_to_rest_on_its_lowest_corners_without_gaining_energy() {
    each(seeds(60), |seed| {
        let ((mut world, _), mut random) = (grounded(), fastrand::Rng::with_seed(seed));
        let cup =
            [[-0.8, -0.5], [0.8, -0.5], [0.8, 0.5], [0.6, 0.5], [0.6, -0.3], [-0.6, -0.3], [-0.6, 0.5], [-0.8, 0.5]];
        let points = if seed % 2 == 0 { star(random.u32(3..7), &mut random) } else { cup.map(Vec2::from).to_vec() };
        let id = world.add(body(0.0, 1.5, Shape::polygon(points)).angle(TAU * random.f64()).mass(1.0));
        let energy = |world: &World| {
            let body = world.get(id);
            let spin = body.mass_properties().inertia * body.angular_velocity() * body.angular_velocity();
            0.5 * f64::from(body.velocity().length_squared() + spin) + 10.0 * body.center_of_mass().y
        };
        // Being pushed out of a hard landing lifts it by a few centimetres.
        below!(highest(world.trace(420, energy).windows(2).map(|pair| pair[1] - pair[0])), 0.3);
        assert!(world.get(id).is_asleep());
        near!(world.get(id).aabb().unwrap().min.y, 0.0, 0.003);
    });
}

#[test]
fn a_ball_never_sinks_into_a_concave_outline() {
    each(pairs(seeds(12), [Solid::Circle, Solid::Box]), |(seed, solid)| {
        let (mut world, mut random) = (weightless(), fastrand::Rng::with_seed(seed));
        let rock = world.add(fixed(0.0, 0.0, Shape::polygon(star(random.u32(3..9), &mut random))));
        let shape = solid.shape(0.1).filter(InteractionFilter::default().collision(2, 1));
        let balls: Vec<_> = (0..16)
            .map(|_| world.add(Body::dynamic().at(1.5 * heading(TAU * random.f64())).shape(shape.clone()).mass(1.0)))
            .collect();
        for _ in 0..180 {
            for &ball in &balls {
                let inward = -3.0 * world.get(ball).position().normalize();
                world.edit(ball).apply_force(inward).unwrap();
            }
            world.run(1);
            let depth = |&ball: &BodyId| -world.distance(world.shape_of(rock), world.shape_of(ball)).unwrap().distance;
            below!(highest(balls.iter().map(depth)), 0.05);
        }
    });
}

#[test]
fn a_ball_put_anywhere_inside_a_concave_outline_is_pushed_out() {
    let angle = [[0.0, 0.0], [1.0, 0.0], [1.0, 0.4], [0.4, 0.4], [0.4, 1.0], [0.0, 1.0]];
    each(pairs(pairs(0..8, 0..8), [0.05, 0.4]), |((x, y), radius)| {
        let mut world = weightless();
        let rock = world.add(fixed(0.0, 0.0, Shape::polygon(angle)));
        let ball = world.add(body(0.03 + 0.05 * f64::from(x), 0.035 + 0.05 * f64::from(y), Shape::circle(radius)));
        world.run(120);
        below!(-world.distance(world.shape_of(rock), world.shape_of(ball)).unwrap().distance, 0.005);
    });
}

#[test]
fn whatever_overlaps_a_concave_outline_has_a_contact_with_it() {
    family(40, |dice| {
        let mut random = fastrand::Rng::with_seed(dice.bits());
        let ell = Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 0.4], [0.4, 0.4], [0.4, 1.0], [0.0, 1.0]]);
        let outlines = [ell, Shape::polygon(star(random.u32(3..12), &mut random)), ngon(40, 1.0)];
        let outline = outlines[dice.below(3)].clone();
        let outline = if dice.chance(0.2) { outline.rounded(0.05) } else { outline };
        let mut world = weightless();
        let mut overlapping = Vec::new();
        for x in (0..300).map(|k| 10.0 * f64::from(k)) {
            let kind = dice.pick(&[BodyType::Static, BodyType::Dynamic]);
            let rock = world.add(Body::new(kind).at([x, 0.0]).shape(outline.clone()));
            let half = dice.spread(0.02, 0.8);
            let shapes = [dice.pick(&Solid::ALL).shape(half), ngon(3, half), outlines[0].clone()];
            let place = DVec2::new(x, 0.0) + dice.vector(1.0).as_dvec2();
            let angle = dice.pick(&[0.0, dice.clone().number(0.0, 6.3)]);
            let other = world.add(body(place.x, place.y, shapes[dice.below(3)].clone()).angle(angle));
            let measure = |world: &World| world.distance(world.shape_of(rock), world.shape_of(other)).unwrap();
            // Most are moved until they only just overlap.
            let depth = dice.spread(1.1e-3, 0.02);
            for _ in 0..dice.pick(&[0, 4, 4]) {
                let found = measure(&world);
                let place = world.at(other) - (found.normal * (found.distance + depth)).as_dvec2();
                world.edit(other).set_position(place).unwrap();
            }
            // Corners that lie flush to within a millimetre pass each other.
            overlapping.extend(Some((rock, other, measure(&world).distance)).filter(|found| found.2 < -1e-3));
        }
        world.step(1e-4).unwrap();
        overlapping.retain(|&(rock, other, _)| world.arbiters_between(rock, other).unwrap().count() == 0);
        assert_eq!(overlapping, []);
    });
}

#[test]
fn a_slope_whose_points_are_in_line_but_for_rounding_bears_what_lies_anywhere_on_it() {
    family(40, |dice| {
        let along = heading(dice.number(-0.4, 0.4).into()).as_vec2();
        let length = dice.spread(8.0, 200.0);
        let top = [1.0, dice.number(0.55, 0.9), dice.number(0.1, 0.45), 0.0].map(|share| along * (share * length));
        let below = [0.0, length].map(|distance| along * distance - 3.0 * along.perp());
        let mut world = world_with(settings().gravity(-10.0 * along.perp()));
        world.add(fixed(0.0, 0.0, Shape::polygon(top.into_iter().chain(below))));
        let apart = InteractionFilter::default().collision(2, 1);
        for _ in 0..20 {
            let foot = dice.pick(&top[1..3]) + along * dice.number(-0.6, 0.6);
            let resting = Body::dynamic().at(foot + 0.2 * along.perp()).angle(libm::atan2f(along.y, along.x));
            world.add(resting.shape(dice.pick(&Solid::ALL).shape(0.2).filter(apart)));
        }
        world.run(90);
        for body in world.bodies().skip(1) {
            near!(body.position().dot(along.perp()), 0.2, 0.002);
            assert!(body.is_asleep());
        }
    });
}

#[test]
fn the_cuts_in_a_concave_polygon_are_not_felt() {
    // A comb with a flat back, which the cuts between its teeth must cross or end on.
    let teeth = (0..=30_u8).map(|k| [f32::from(k), if k % 2 == 0 { -0.2 } else { -2.0 }]);
    let comb = Shape::polygon(teeth.chain([[30.0, 0.0], [0.0, 0.0]]));
    each(pairs(Solid::ALL, [BodyType::Static, BodyType::Kinematic]), |(solid, kind)| {
        let mut world = world();
        world.add(Body::new(kind).shape(comb.clone()));
        let slider = world.add(body(1.0, 0.3, solid.shape(0.3).friction(0.0)).velocity([5.0, 0.0]));
        world.run(300);
        near!(world.velocity(slider).x, 5.0, 0.01);
    });
}

#[test]
fn a_body_of_2000_overlapping_shapes_makes_no_pairs_with_itself() {
    // With no pairs allowed beyond those with the ground, a search within the body would refuse the step.
    let mut world = world_with(settings().pair_budget(2000, 0));
    let shapes = (0..2000).map(|k| Shape::circle(0.5).offset((0.3 * heading(TAU * f64::from(k) / 2000.0)).as_vec2()));
    let lump = world.add(Body::dynamic().at([0.0, 3.0]).shapes(shapes).angular_velocity(1.0));
    let work = |world: &World| world.stats().apart_pairs + world.stats().tested_pairs + world.arbiters().count();
    assert_eq!(world.trace(20, work), vec![0; 20 / stride()]);
    world.add(ground());
    below!(highest(world.trace(100, |world| world.stats().tested_pairs as f64)), 4000.0);
    near!(world.at(lump).y, 0.8, 0.01);
}
