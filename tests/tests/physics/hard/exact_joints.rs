//! Joints that the lanes would let give are solved exactly: they hold any load, and report it.

use crate::support::*;
use std::f64::consts::TAU;

/// A level row of bars of 1 kg from a wall, with a small load welded to its end. Returns the load and the wall's joint.
fn boom(
    world: &mut World,
    count: u32,
    length: f64,
    load: f32,
    joint: impl Fn(BodyId, BodyId) -> Joint,
) -> (BodyId, JointId) {
    let wall = world.add(Body::fixed());
    let points = line(DVec2::ZERO, DVec2::X * length, count);
    let links = bars(world, wall, &points, 1.0, joint);
    let end = points[count as usize];
    let weight = world.add(body(end.x, end.y, Shape::circle(0.2 * length as f32).filter(ghostly())).mass(load));
    world.join(Joint::weld(links[links.len() - 1].0, weight).at(end));
    (weight, links[0].1)
}

#[test]
fn a_boom_of_any_rigid_kind_stays_level_and_reports_its_load() {
    let kinds: [fn(BodyId, BodyId) -> Joint; 6] = [
        Joint::weld,
        |a, b| Joint::revolute(a, b).motor(0.0, 1e8),
        |a, b| Joint::revolute(a, b).limits(0.0, 1.0),
        |a, b| Joint::prismatic(a, b, [0.0, 1.0]).motor(0.0, 1e8),
        |a, b| Joint::prismatic(a, b, [1.0, 0.0]),
        |a, b| Joint::linear_motor(a, b, [0.0, 0.0], 1e8).motor(0.0, 1e8),
    ];
    each(0..kinds.len(), |kind| {
        family(8, |dice| {
            let (count, length, load) = (2 + dice.below(20) as u32, dice.spread(0.2, 2.0), dice.spread(1.0, 2000.0));
            let mut world = world();
            let (weight, root) = boom(&mut world, count, length.into(), load, kinds[kind]);
            let (reach, own) = (count as f32 * length, count as f32);
            below!(highest(world.trace(240, |world| world.at(weight).y.abs())) / f64::from(reach), 0.01);
            near!(world.link(root).force().y / (10.0 * (own + load)), 1.0, 0.01);
            near!(world.link(root).torque() / (10.0 * reach * (0.5 * own + load)), 1.0, 0.01);
            assert!(world.get(weight).is_asleep());
        })
    });
}

#[test]
fn a_boom_breaks_at_its_true_load() {
    each([(0.95, true), (1.05, false)], |(share, breaks)| {
        let mut world = world();
        let (_, root) = boom(&mut world, 10, 1.0, 500.0, Joint::weld);
        world.edit_link(root).edit(|joint| joint.break_torque(share * 100.0 * 505.0)).unwrap();
        world.run(120);
        assert_eq!(world.joint(root).is_err(), breaks);
    });
}

#[test]
fn a_motor_that_is_too_weak_gives_way_at_its_full_torque() {
    let mut world = world();
    let (weight, root) = boom(&mut world, 6, 1.0, 200.0, |a, b| Joint::revolute(a, b).motor(0.0, 1e6));
    world.edit_link(root).set_motor(0.0, 11_000.0).unwrap();
    world.run(12);
    // The boom turns as one body about the wall.
    let inertia = 200.0 * (36.0 + 0.02) + 6.0 * 36.0 / 3.0;
    near!(world.get(weight).angular_velocity(), -0.2 * (60.0 * 203.0 - 11_000.0) / inertia, 1e-3);
    near!(world.link(root).torque(), 11_000.0, 1.0);
}

#[test]
fn joints_that_are_asked_to_be_soft_stay_soft() {
    each([5.0_f32, 20.0], |hertz| {
        let mut world = world_with(settings().joint_hertz(hertz).joint_damping(2.0).sleep(false));
        let hook = world.add(Body::fixed());
        let link = world.add(body(0.0, -1.0, square()));
        let rod = world.join(Joint::distance(hook, link));
        let load = world.add(body(0.0, -3.0, square()).mass(19.0));
        world.join(Joint::distance(link, load));
        world.run(600);
        let omega = std::f32::consts::TAU * hertz;
        near!(world.link(rod).error() / (200.0 / (omega * omega)), 1.0, 0.02);
    });
}

#[test]
fn a_spring_in_a_machine_gives_as_it_does_alone() {
    each([false, true], |is_target| {
        let mut world = sleepless();
        let hook = world.add(Body::fixed());
        let top = world.add(body(0.0, -1.0, square()).mass(100.0));
        let spring =
            if is_target { Joint::target(top, [0.0, -1.0]).max_force(1e6) } else { Joint::distance(hook, top) };
        world.join(spring.spring(3.0, 2.0));
        let links = bars(&mut world, top, &line(DVec2::NEG_Y, DVec2::NEG_Y * 0.2, 10), 0.01, Joint::revolute);
        let load = world.add(body(0.0, -3.0, square()).mass(299.9));
        world.join(Joint::revolute(links[9].0, load).at([0.0, -3.0]));
        world.run(600);
        near!(-1.0 - world.at(top).y, 40.0 / (3.0 * TAU * 3.0 * TAU), 1e-3);
        near!(world.at(top).y - world.at(load).y, 2.0, 1e-3);
    });
}

#[test]
fn a_chain_swings_a_load_of_100_000_links_and_gains_no_energy() {
    each(pairs([0.3, 1.0, 0.25 * TAU], [100.0, 3000.0, 100_000.0]), |(tilt, load)| {
        let mut world = sleepless();
        let hook = world.add(Body::fixed());
        let points = line(DVec2::ZERO, heading(tilt - 0.25 * TAU), 30);
        let links = bars(&mut world, hook, &points, 1.0, Joint::revolute);
        let weight = world.add(body(points[30].x, points[30].y, Shape::circle(1.0)).mass(load));
        world.join(Joint::revolute(links[29].0, weight).at(points[30]));
        let first = energy(&world);
        let swing = 10.0 * f64::from(load) * (30.0 + points[30].y);
        let trace = world.trace(1200, |world| (worst_joint(world), (energy(world) - first) / swing));
        below!(highest(trace.iter().map(|step| step.0)), 0.01);
        // Symplectic Euler's energy ripples by `m g v h / 2`, and `v` is below that of a free fall through the swing.
        let ripple = 0.5 * f64::from(DT / 4.0) * (20.0 / (30.0 + points[30].y)).sqrt();
        below!(highest(trace.iter().map(|step| step.1)), ripple);
        // Nor is it held by damping.
        below!(-trace.last().unwrap().1, 0.1);
    });
}

#[test]
fn weights_on_a_light_link_keep_spinning_and_flying() {
    let kinds: [fn(_, _, [f64; 2]) -> Joint; 3] =
        [|a, b, at| Joint::weld(a, b).at(at), |a, b, at| Joint::revolute(a, b).at(at), |a, b, _| Joint::distance(a, b)];
    each(0..kinds.len(), |kind| {
        let mut world = weightless();
        let beads = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|x: f32| {
            let bead = body(x.into(), 0.0, Shape::circle(0.1)).mass(if x.abs() == 1.0 { 1000.0 } else { 0.1 });
            world.add(bead.velocity([30.0, 5.0 * x]).angular_velocity(5.0))
        });
        (0..4).for_each(|k| _ = world.join(kinds[kind](beads[k], beads[k + 1], [0.5 * k as f64 - 0.75, 0.0])));
        world.run(300);
        let [first, last] = [beads[0], beads[4]].map(|bead| world.velocity(bead));
        near!(first.distance(last) / 10.0, 0.975, 0.025);
        near!(first.midpoint(last).x, 30.0, 0.01);
    });
}

#[test]
fn a_swing_with_hangers_to_spare_swings_freely() {
    let mut world = sleepless();
    let hook = world.add(Body::fixed());
    let hanger = heading(-0.3);
    let seat = world.add(bar(hanger, hanger + 3.0 * DVec2::X, 500.0));
    for top in line(DVec2::ZERO, DVec2::X, 3) {
        let link = bars(&mut world, hook, &[top, top + hanger], 1.0, Joint::revolute)[0].0;
        world.join(Joint::revolute(link, seat).at(top + hanger));
    }
    let first = energy(&world);
    below!(highest(world.trace(600, |world| (energy(world) - first).abs())) / (5000.0 * (1.0 + hanger.y)), 0.05);
    below!(worst_joint(&world), 1e-4);
}

#[test]
fn a_rope_that_snaps_taut_holds_its_load() {
    family(10, |dice| {
        let mut world = sleepless();
        let hook = world.add(Body::fixed());
        let fold = f64::from(dice.number(0.05, 0.4));
        let points: Vec<_> = (0..=16).map(|k| DVec2::new(0.4 * f64::from(k % 2), -fold * f64::from(k))).collect();
        let links = bars(&mut world, hook, &points, 0.1, Joint::revolute);
        let weight = world.add(body(0.0, points[16].y, square()).mass(dice.spread(10.0, 1000.0)));
        world.join(Joint::revolute(links[15].0, weight).at(points[16]));
        let length = 16.0 * points[1].length();
        let first = energy(&world);
        let trace = world.trace(300, |world| (world.at(weight).length() - length, energy(world)));
        // It overshoots by less than the load falls in a step.
        below!(highest(trace.iter().map(|step| step.0)), (20.0 * length).sqrt() * f64::from(DT));
        below!(highest(trace.iter().map(|step| step.1)), first + 0.01 * first.abs());
    });
}

#[test]
fn a_truss_is_rigid_even_with_rods_to_spare() {
    each(pairs([8, 40], [false, true]), |(bays, is_crossed)| {
        let mut world = world();
        let mut previous: Option<[BodyId; 2]> = None;
        for bay in 0..=bays {
            let node = |y: f64| {
                if bay == 0 {
                    Body::fixed().at([0.0, y])
                } else {
                    body(f64::from(bay), y, Shape::circle(0.1)).mass(1.0)
                }
            };
            let post = [0.0, 1.0].map(|y| world.add(node(y)));
            if let Some(before) = previous.replace(post) {
                let rods =
                    [[before[0], post[0]], [before[1], post[1]], post, [before[0], post[1]], [before[1], post[0]]];
                rods[..4 + usize::from(is_crossed)].iter().for_each(|&[a, b]| _ = world.join(Joint::distance(a, b)));
            }
        }
        let tip = previous.unwrap()[0];
        below!(highest(world.trace(180, |world| world.at(tip).y.abs())) / f64::from(bays), 0.005);
        assert!(world.get(tip).is_asleep());
    });
}

#[test]
fn a_net_that_hangs_by_its_corners_keeps_its_knots() {
    let mut world = world();
    let side = 14_usize;
    let mut knots = Vec::new();
    for k in 0..side * side {
        let place = DVec2::new((k % side) as f64, -((k / side) as f64));
        let knot = body(place.x, place.y, Shape::circle(0.3).filter(ghostly()));
        knots.push(world.add(if k == 0 || k == side - 1 { Body::fixed().at(place) } else { knot }));
        let before = [(k % side > 0).then(|| k - 1), k.checked_sub(side)];
        for other in before.into_iter().flatten().map(|other| knots[other]) {
            world.join(Joint::revolute(other, knots[k]).at(world.at(other).midpoint(place)));
        }
    }
    below!(highest(world.trace(180, worst_joint)), 0.01);
}
