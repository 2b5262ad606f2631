//! Joints make no energy and no momentum, however many of them share a body.

use crate::support::*;
use skerry2d::{JointKind, MassProperties};
use std::f64::consts::TAU;

const KINDS: [JointKind; 9] = {
    use JointKind::*;
    [Revolute, Prismatic, Distance, Weld, Wheel, Gear, Pulley, LinearMotor, Target]
};

/// Joins `b` to `a` by a joint that starts at rest and drives nothing.
fn join(world: &mut World, dice: &mut Dice, kind: JointKind, [a, b]: [BodyId; 2]) {
    let [first, second] = [a, b].map(|id| world.at(id));
    let middle = first.midpoint(second);
    let axis = dice.pick(&[Vec2::X, Vec2::Y]);
    let swing = dice.pick(&[0.0, 0.1, 1.0]);
    let joint = match kind {
        JointKind::Revolute => Joint::revolute(a, b).at(middle).limits(-swing, swing),
        JointKind::Prismatic => Joint::prismatic(a, b, axis).at(middle).limits(-0.5, 0.5),
        JointKind::Distance => Joint::distance(a, b),
        JointKind::Weld => Joint::weld(a, b).at(middle),
        JointKind::Wheel => Joint::wheel(a, b, axis).at(middle).limits(-0.3, 0.3),
        JointKind::Gear => {
            world.join(Joint::revolute(a, b).at(middle));
            Joint::gear(a, b, dice.spread(0.3, 3.0) * dice.pick(&[-1.0, 1.0]))
        }
        JointKind::Pulley => Joint::pulley(a, b, [[first.x, 12.0], [second.x, 12.0]], dice.spread(0.5, 2.0)),
        JointKind::LinearMotor => Joint::linear_motor(a, b, [0.0, 0.0], dice.spread(1.0, 1000.0)).at(middle),
        _ => {
            world.join(Joint::weld(a, b).at(middle));
            Joint::target(b, second)
        }
    };
    world.join(joint);
}

/// Drops a tree of boxes whose centres of mass are away from their origins, and so from the anchors.
fn gains_no_energy(dice: &mut Dice, kinds: &[JointKind]) {
    let mut world = sleepless();
    world.add(ground());
    let mut parts = Vec::new();
    for k in 0..3 + dice.below(5) {
        let size = Vec2::new(dice.spread(0.2, 1.2), dice.spread(0.2, 1.2));
        let mass = size.x * size.y;
        let properties = MassProperties::new(mass, dice.vector(0.25) * size, mass * size.length_squared() / 12.0);
        let (x, y) = (1.5 * (k % 3) as f64, 4.0 + 1.5 * (k / 3) as f64 + f64::from(dice.number(-0.1, 0.1)));
        let part = world.add(body(x, y, Shape::rectangle(size.x, size.y)).mass_properties(properties));
        if k > 0 {
            let (kind, other) = (dice.pick(kinds), dice.pick(&parts));
            join(&mut world, dice, kind, [other, part]);
        }
        parts.push(part);
    }
    let first = energy(&world);
    below!(highest(world.trace(600, energy)) / first, 1.1);
}

#[test]
fn a_machine_of_one_kind_of_joint_gains_no_energy() {
    each(KINDS, |kind| family(8, |dice| gains_no_energy(dice, &[kind])));
}

#[test]
fn a_machine_of_every_kind_of_joint_gains_no_energy() {
    family(30, |dice| gains_no_energy(dice, &KINDS));
}

/// In these, light parts on long arms open their pins by decimetres, or are shaken by several motors.
#[test]
fn machines_that_strain_their_joints_gain_no_energy() {
    use JointKind::*;
    let cases: [(u64, &[JointKind]); 7] = [
        (251, &[Revolute]),
        (649, &[Revolute]),
        (235, &[Weld]),
        (65, &[LinearMotor]),
        (231, &[LinearMotor]),
        (2151, &KINDS),
        (2937, &KINDS),
    ];
    each(cases, |(seed, kinds)| gains_no_energy(&mut Dice::new(seed), kinds));
}

/// The top speed of discs held round a hub in empty space, `anchor` from its centre, after one is nudged at 0.1 m/s.
fn top_speed_on_a_hub(kind: JointKind, arms: usize, radius: f32, anchor: f64) -> f64 {
    let mut world = world_with(settings().gravity([0.0, 0.0]).sleep(false));
    let hub = world.add(body(0.0, 0.0, Shape::circle(radius)));
    for k in 0..arms {
        let spoke = heading(TAU * k as f64 / arms as f64 + 0.05);
        let disc = body(2.0 * spoke.x, 2.0 * spoke.y, Shape::circle(1.0).filter(ghostly()));
        let disc = world.add(disc.velocity([0.0, if k == 0 { 0.1 } else { 0.0 }]));
        let joint = match kind {
            JointKind::Weld => Joint::weld(hub, disc),
            JointKind::Prismatic => Joint::prismatic(hub, disc, spoke.as_vec2()).limits(-0.2, 0.2),
            _ => Joint::revolute(hub, disc),
        };
        world.join(joint.at(anchor * spoke));
    }
    let discs = |world: &World| highest(world.bodies().skip(1).map(|disc| disc.velocity().length()));
    highest(world.trace(600, discs))
}

#[test]
fn discs_on_a_light_hub_stay_calm() {
    below!(top_speed_on_a_hub(JointKind::Weld, 3, 0.5, 1.0), 0.2);
    below!(top_speed_on_a_hub(JointKind::Prismatic, 2, 0.5, 2.0), 0.2);
    family(60, |dice| {
        let (kind, arms) = (dice.pick(&KINDS[..4]), dice.pick(&[2, 3, 4, 5, 8, 12]));
        below!(top_speed_on_a_hub(kind, arms, dice.number(0.1, 0.8), dice.number(0.3, 2.0).into()), 0.2);
    });
}

#[test]
fn a_welded_beam_stays_straight() {
    let mut world = world();
    let wall = world.add(Body::fixed());
    let tip = (0..8).map(f64::from).fold(wall, |previous, x| {
        let link = world.add(body(x + 0.5, 0.0, Shape::rectangle(1.0, 0.25)));
        world.join(Joint::weld(previous, link).at([x, 0.0]));
        link
    });
    world.run(600);
    below!(-world.at(tip).y, 0.08);
}

#[test]
fn a_brake_between_two_bodies_keeps_their_angular_momentum() {
    family(10, |dice| {
        let mut world = weightless();
        let speed = dice.number(0.5, 2.0);
        let [a, b] =
            [-1.0, 1.0].map(|side: f32| world.add(body(side.into(), 0.0, square()).velocity([0.0, side * speed])));
        world.join(Joint::linear_motor(a, b, [0.0, 0.0], dice.spread(1.0, 100.0)).motor(0.0, dice.spread(1.0, 100.0)));
        world.run(60);
        let about_origin =
            |id| world.at(id).as_vec2().perp_dot(world.velocity(id)) + world.get(id).angular_velocity() / 6.0;
        near!((about_origin(a) + about_origin(b)) / speed, 2.0, 0.05);
    });
}
