//! Dynamic bodies do not pass through each other, though nobody has flagged them as bullets.

use crate::support::*;
use InteractionKind::{Fluid as InFluid, Sensor};

#[test]
fn a_thrown_body_hits_a_loose_plank_in_any_frame_and_they_keep_their_momentum() {
    family(24, |dice| {
        let speed = dice.spread(5.0, 400.0);
        let drift = dice.pick(&[Vec2::ZERO, Vec2::new(-speed, 0.0), Vec2::new(-0.5 * speed, 40.0)]);
        let [half, thickness] = [dice.spread(0.02, 0.2), dice.spread(0.02, 0.3)];
        let mut world = weightless();
        let mut throws = Vec::new();
        for y in (0..20).map(|k| 100.0 * f64::from(k)) {
            let plank = body(0.0, y, Shape::rectangle(thickness, 2.0)).mass(dice.spread(0.1, 10.0));
            let plank = plank.fixed_rotation(true).velocity(drift).asleep(dice.chance(0.5));
            let thrown = body(dice.number(-3.0, -2.0).into(), y, dice.pick(&Solid::ALL).shape(half)).mass(1.0);
            throws.push([plank, thrown.velocity(drift + Vec2::X * speed)].map(|body| world.add(body)));
        }
        world.run((3.0 / (speed * DT)) as usize + 5);
        for [plank, thrown] in throws {
            below!(world.at(thrown).x, world.at(plank).x);
            let momentum = (world.velocity(plank) - drift) * world.get(plank).mass() + world.velocity(thrown) - drift;
            below!(momentum.distance(Vec2::X * speed), 1e-3 * speed + 1e-3);
        }
    });
}

#[test]
fn a_motor_s_flipper_hits_a_ball_in_its_way_and_keeps_its_hinge() {
    family(40, |dice| {
        let [spin, length, radius] = [dice.spread(15.0, 60.0), dice.spread(0.8, 2.0), dice.spread(0.05, 0.2)];
        let mut world = weightless();
        let table = world.add(Body::fixed());
        let flipper = world.add(body((0.5 * length).into(), 0.0, Shape::rectangle(length, 0.1)).mass(5.0));
        let hinge = world.join(Joint::revolute(table, flipper).at([0.0, 0.0]).limits(0.0, 1.2).motor(spin, 5000.0));
        let place = f64::from(length * dice.number(0.6, 0.95)) * heading(dice.number(0.4, 0.9).into());
        let ball = body(place.x, place.y, Shape::circle(radius)).mass(0.2);
        let ball = world.add(ball.bullet(dice.chance(0.5)).asleep(dice.chance(0.5)));
        let opening = |world: &World| world.link(hinge).anchors()[1].length();
        below!(highest(world.trace(12, opening)), 0.02);
        below!(0.1 * spin * length, world.velocity(ball).dot(place.perp().normalize().as_vec2()));
    });
}

#[test]
fn chairs_that_fall_on_each_other_never_end_up_crossed() {
    let table = [([-0.7, 0.35], [0.7, 0.35]), ([-0.6, -0.35], [-0.6, 0.35]), ([0.6, -0.35], [0.6, 0.35])];
    let chair = [([-0.25, 0.0], [0.25, 0.0]), ([-0.25, -0.5], [-0.25, 0.5]), ([0.25, -0.5], [0.25, 0.0])];
    family(24, |dice| {
        let (mut world, _) = grounded();
        [-2.5, 2.5].into_iter().for_each(|x| _ = world.add(wall(x, 20.0, 1.0, 40.0)));
        let thickness = dice.spread(0.03, 0.08);
        let rod = |(from, to): ([f32; 2], [f32; 2])| {
            let size = Vec2::from(to) - Vec2::from(from) + thickness;
            Shape::rectangle(size.x, size.y).offset(Vec2::from(from).midpoint(to.into()))
        };
        let mut rods = Vec::new();
        for level in 0..10 {
            let kind = dice.pick(&[table, chair]);
            let start = Body::dynamic().at([dice.number(-0.5, 0.5), 1.0 + 1.8 * level as f32]);
            let id = world.add(start.angle(dice.number(0.0, 6.3)).shapes(kind.map(rod)));
            rods.extend(kind.map(|(from, to)| (id, [from, to].map(|end| Vec2::from(end).as_dvec2()))));
        }
        world.run(400);
        let in_world = |&(id, ends): &(BodyId, [DVec2; 2])| {
            ends.map(|end| world.at(id) + heading(world.get(id).precise_angle()).rotate(end))
        };
        let straddles =
            |[p, q]: [DVec2; 2], [r, s]: [DVec2; 2]| (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) < 0.0;
        for (first, second) in pairs(&rods, &rods).into_iter().filter(|(a, b)| a.0 < b.0) {
            let [a, b] = [in_world(first), in_world(second)];
            assert!(!(straddles(a, b) && straddles(b, a)), "{a:?} crosses {b:?}");
        }
    });
}

#[test]
fn a_stack_of_boards_that_lands_at_speed_keeps_its_order() {
    family(24, |dice| {
        let (mut world, _) = grounded();
        let [thickness, speed] = [dice.spread(0.03, 0.3), dice.spread(5.0, 60.0)];
        let pitch = f64::from(thickness + dice.pick(&[0.0, 0.01, 0.1]));
        let board =
            |k: u8| body(0.0, 2.0 + pitch * f64::from(k), Shape::rectangle(2.0, thickness)).fixed_rotation(true);
        let boards: Vec<_> =
            (0..2 + dice.below(8) as u8).map(|k| world.add(board(k).velocity([0.0, -speed]))).collect();
        world.run(120);
        assert!(boards.is_sorted_by(|&a, &b| world.at(a).y < world.at(b).y));
    });
}

#[test]
fn one_chain_that_is_thrown_across_another_catches_on_it() {
    family(16, |dice| {
        let mut world = weightless();
        let mut chain = |x: f64, speed: f32| {
            let link = |k: i32| body(x, 0.5 * f64::from(k), Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.05));
            let links: Vec<_> = (-2..=2).map(|k| world.add(link(k).velocity([speed, 0.0]))).collect();
            for (k, pair) in (-2..).zip(links.windows(2)) {
                world.join(Joint::revolute(pair[0], pair[1]).at([x, 0.5 * f64::from(k) + 0.25]));
            }
            links[2]
        };
        let [thrown, struck] = [chain(dice.number(-3.0, -2.0).into(), dice.spread(10.0, 60.0)), chain(0.0, 0.0)];
        world.run(30);
        below!(world.at(thrown).x, world.at(struck).x);
    });
}

#[test]
fn a_fast_body_of_any_type_begins_and_ends_with_what_it_crosses() {
    let pane = || Shape::rectangle(0.05, 4.0);
    let types = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];
    let cases = pairs(pairs(&types[1..], types), pairs([Sensor, InFluid], [false, true]));
    each(cases, |((&fast, still), (kind, is_pane_fast))| {
        let mut world = weightless();
        let pane = if kind == Sensor { pane().sensor(true) } else { pane().fluid(Fluid::default()) };
        let [moving, resting] = if is_pane_fast { [pane, Shape::circle(0.1)] } else { [Shape::circle(0.1), pane] };
        let resting = world.add(Body::new(still).shape(resting).asleep(true));
        let moving = world.add(Body::new(fast).at([-10.8, 0.0]).shape(moving).velocity([200.0, 0.0]));
        // A fluid needs a body that it can act on.
        let interacts = kind == Sensor || [fast, still].contains(&BodyType::Dynamic);
        assert_eq!(touches(&world.run(20), resting, moving), if interacts { visit(kind).to_vec() } else { Vec::new() });
    });
}
