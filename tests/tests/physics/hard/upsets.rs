//! The forces that warm start a step do not throw a resting scene when the step's length or the scene changes.

use crate::support::*;
use std::f64::consts::TAU;

fn top_speed(world: &World) -> f64 {
    highest(world.bodies().map(|body| body.velocity().length()))
}

/// Hangs a chain of half-metre links, and returns its links from the top.
fn hang(world: &mut World, from: BodyId, links: u32, adjust: impl Fn(Body) -> Body) -> Vec<BodyId> {
    let (top, mut chain) = (world.at(from), vec![from]);
    for y in (0..links).map(|k| top.y - 0.5 * f64::from(k)) {
        let link = world.add(adjust(body(top.x, y - 0.25, Shape::rectangle(0.1, 0.5))));
        world.join(Joint::revolute(chain[chain.len() - 1], link).at([top.x, y]));
        chain.push(link);
    }
    chain.split_off(1)
}

/// Takes steps of the given lengths in a pyramid, a chain and a loaded box, all at rest.
fn stays_at_rest(dice: &mut Dice, steps: impl FnOnce(&mut Dice) -> Vec<f32>) {
    let mut world = sleepless();
    world.add(ground());
    world.pyramid(3 + dice.below(10) as u32, [0.0, 0.0], dice.spread(0.3, 1.0));
    let hook = world.add(Body::fixed().at([-10.0, 20.0]));
    hang(&mut world, hook, 5 + dice.below(25) as u32, |link| link);
    world.add(body(-20.0, 0.5, square()));
    world.add(body(-20.0, 1.5, square().density(dice.spread(1.0, 500.0))));
    world.run(180);
    for dt in steps(dice) {
        world.step(dt).unwrap();
        below!(top_speed(&world), 1.0);
    }
}

#[test]
fn a_loop_that_uses_up_an_uneven_frame_leaves_a_scene_at_rest() {
    let frame = |dice: &mut Dice| {
        let length = DT * dice.number(0.98, 1.02);
        if length > DT + 1e-6 { vec![DT, length - DT] } else { vec![length] }
    };
    family(8, |dice| stays_at_rest(dice, |dice| (0..300).flat_map(|_| frame(dice)).collect()));
}

#[test]
fn steps_of_any_lengths_leave_a_scene_at_rest() {
    family(8, |dice| stays_at_rest(dice, |dice| (0..600).map(|_| dice.spread(1e-6, DT)).collect()));
    family(8, |dice| stays_at_rest(dice, |dice| (0..600).map(|_| dice.number(1e-6, DT)).collect()));
}

#[test]
fn runs_of_short_and_long_steps_leave_a_scene_at_rest() {
    let run = |dice: &mut Dice| {
        vec![if dice.chance(0.4) { DT } else { dice.spread(1e-6, DT) }; dice.spread(1.0, 200.0) as usize]
    };
    family(12, |dice| stays_at_rest(dice, |dice| (0..20).flat_map(|_| run(dice)).collect()));
}

#[test]
fn a_steady_high_rate_holds_a_pyramid() {
    each([120, 240, 1000], |hertz| {
        let mut world = sleepless();
        world.add(ground());
        let top = world.pyramid(12, [0.0, 0.0], 1.0);
        (0..2 * hertz).for_each(|_| world.step(1.0 / hertz as f32).unwrap());
        near!(world.at(top).y, 11.5, 0.03);
        below!(top_speed(&world), 0.01);
    });
}

#[test]
fn a_body_that_is_made_light_is_not_kicked() {
    family(12, |dice| {
        let mut world = sleepless();
        let floor = world.add(ground());
        let mass = dice.spread(10.0, 1000.0);
        let [welded, standing] = [(0.0, 5.0), (5.0, 0.5)].map(|(x, y)| world.add(body(x, y, square()).mass(mass)));
        world.join(Joint::weld(floor, welded).at(world.at(welded) + dice.vector(0.5).as_dvec2()));
        world.run(120);
        [welded, standing].into_iter().for_each(|id| world.edit(id).set_mass(Some(1.0)).unwrap());
        below!(highest(world.trace(30, top_speed)), 0.2);
    });
}

#[test]
fn a_chain_that_is_turned_with_gravity_is_not_jolted() {
    family(8, |dice| {
        let mut world = sleepless();
        let compound = world.add_compound(Compound::default()).unwrap();
        let hook = world.add(Body::fixed().compound(compound));
        hang(&mut world, hook, 5 + dice.below(10) as u32, |link| link.compound(compound));
        world.run(600);
        let angle = f64::from(dice.number(-3.0, 3.0));
        world.move_compound(compound, [0.0, 0.0], angle, [0.0, 0.0]).unwrap();
        world.set_gravity(heading(angle).as_vec2().rotate(Vec2::new(0.0, -10.0))).unwrap();
        below!(highest(world.trace(30, top_speed)), 0.01);
    });
}

#[test]
fn a_sprung_hinge_takes_the_wrap_of_its_bases_angle_calmly() {
    family(8, |dice| {
        let mut world = weightless();
        let (base, flap) = (world.add(Body::kinematic()), world.add(body(0.0, 0.0, square())));
        let [a, b] = dice.pick(&[[base, flap], [flap, base]]);
        world.join(Joint::revolute(a, b).spring(dice.spread(1.0, 10.0), 0.7));
        let rate = f64::from(dice.number(1.0, 3.0) * dice.pick(&[-1.0, 1.0]));
        for step in 0..600 {
            let aim = heading(rate * f64::from(step) / 60.0);
            world.edit(base).set_angle(libm::atan2(aim.y, aim.x)).unwrap();
            world.run(1);
            below!(world.get(flap).angular_velocity().abs(), 2.0 * rate.abs());
        }
        near!(world.get(flap).precise_angle(), 10.0 * rate, TAU / 4.0);
    });
}
