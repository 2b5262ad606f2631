//! Joints that are open close without launching anything, and those that cannot close stay calm.

use crate::support::*;

#[test]
fn a_teleported_link_is_drawn_back_and_nothing_keeps_any_speed() {
    let kinds: [fn(BodyId, BodyId) -> Joint; 4] = [
        Joint::revolute,
        Joint::weld,
        |a, b| Joint::prismatic(a, b, [1.0, 0.0]).limits(0.0, 0.1),
        |a, b| Joint::revolute(a, b).limits(-0.3, 0.3),
    ];
    family(40, |dice| {
        let mut world = weightless();
        let first = world.add(if dice.chance(0.5) {
            Body::fixed()
        } else {
            body(-0.5, 0.0, square()).mass(dice.spread(0.1, 1000.0))
        });
        let links =
            bars(&mut world, first, &line(DVec2::ZERO, DVec2::X, 2 + dice.below(15) as u32), 1.0, dice.pick(&kinds));
        world.run(2);
        let (link, _) = dice.pick(&links);
        let place = world.at(link) + dice.vector(6.0).as_dvec2();
        world.edit(link).set_position(place).unwrap();
        world.edit(link).set_angle(dice.number(-1.0, 1.0)).unwrap();
        below!(highest(world.trace(420, top_speed)), 0.5);
        below!(worst_joint(&world), 0.01);
    });
}

#[test]
fn a_joint_that_cannot_close_pushes_calmly_and_stores_nothing() {
    family(10, |dice| {
        let mut world = sleepless();
        world.add(ground());
        let post = world.add(Body::fixed().at([-1.0, 0.5]));
        let barrier = world.add(wall(0.0, 2.0, 0.2, 4.0));
        let mass = dice.spread(0.1, 1000.0);
        let block = world.add(body(0.6, 0.5, square()).mass(mass));
        let rod = world.join(Joint::distance(post, block));
        world.run(2);
        world.edit(post).set_position([-f64::from(dice.spread(1.2, 10.0)), 0.5]).unwrap();
        below!(highest(world.trace(120, top_speed)), 0.1);
        near!(world.at(block).x, 0.6, 0.01);
        below!(world.link(rod).force().length() / mass, 2000.0);
        world.remove_body(barrier).unwrap();
        below!(highest(world.trace(240, top_speed)), 0.5);
        below!(world.link(rod).error(), 0.01);
    });
}

#[test]
fn a_machine_whose_joints_contradict_each_other_comes_to_rest() {
    family(30, |dice| {
        let mut world = world();
        let mut parts = vec![world.add(Body::fixed())];
        for k in 0..2 + dice.below(6) {
            parts.push(world.add(body(k as f64, 0.0, square().filter(ghostly())).mass(dice.spread(0.1, 100.0))));
            world.join(Joint::weld(parts[k], parts[k + 1]).at([k as f64 - 0.5, 0.0]));
        }
        for _ in 0..1 + dice.below(6) {
            let second = 1 + dice.below(parts.len() - 1);
            let (a, b) = (dice.pick(&parts[..second]), parts[second]);
            let kinds = [Joint::revolute(a, b), Joint::weld(a, b), Joint::distance(a, b).rest(dice.spread(0.5, 5.0))];
            world.join(dice.pick(&kinds).anchors(dice.vector(0.5), dice.vector(0.5)));
        }
        below!(highest(world.trace(300, top_speed)), 1.0);
        let places: Vec<_> = parts.iter().map(|&part| world.at(part)).collect();
        world.run(1);
        below!(highest(parts.iter().zip(places).map(|(&part, place)| world.at(part).distance(place))), 0.01);
    });
}

#[test]
fn a_winch_that_jams_its_load_shoots_nothing_off() {
    family(40, |dice| {
        let (mut world, _) = grounded();
        world.add(wall(0.0, 2.0, 0.5, 8.0).angle(dice.number(-0.4, 0.4)));
        let winch = world.add(Body::kinematic().at([-3.0, 0.5]).velocity([-dice.number(0.3, 3.0), 0.0]));
        let mut last = winch;
        for k in 0..1 + dice.below(3) {
            last = world
                .add(body(2.0 + 1.3 * k as f64, 0.5, dice.pick(&Solid::ALL).shape(0.5)).mass(dice.spread(0.5, 5.0)));
        }
        world.join(Joint::distance(winch, last));
        below!(highest(world.trace(300, top_speed)), 40.0);
    });
}

#[test]
fn switching_the_types_of_jointed_bodies_throws_nothing() {
    family(30, |dice| {
        let mut world = world();
        let hook = world.add(Body::fixed());
        let kind = dice.pick(&[Joint::revolute, Joint::weld]);
        let links = bars(&mut world, hook, &line(DVec2::ZERO, DVec2::X, 8), 1.0, kind);
        for _ in 0..40 {
            let mut link = world.edit(dice.pick(&links).0);
            match dice.below(5) {
                0 => link.set_body_type(BodyType::Static),
                1 => link.set_enabled(false),
                _ => {
                    link.set_enabled(true);
                    link.set_body_type(BodyType::Dynamic);
                }
            }
            let steps = 1 + dice.below(15);
            world.run(steps);
            // Nothing gains much more than a free fall from the start would give.
            below!(top_speed(&world), 40.0 + 10.0 * DT * world.step_count() as f32);
        }
    });
}

#[test]
fn a_slack_rope_lets_a_body_pass_its_anchor() {
    each(pairs([0.0, 0.001, 0.03], [1.0, 25.0]), |(aside, speed)| {
        let mut world = weightless();
        let anchor = world.add(Body::fixed());
        let ball = world.add(body(-0.31, aside, Shape::circle(0.1)).velocity([speed, 0.0]));
        world.join(Joint::distance(anchor, ball).limits(0.0, 50.0));
        world.run(40);
        assert_eq!(world.velocity(ball), Vec2::new(speed, 0.0));
    });
}
