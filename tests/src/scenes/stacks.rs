//! Scenes of bodies that lie on each other.

use super::{Scene, ball, block, floor, solid, tagged};
use crate::Dice;
use skerry2d::Result;
use skerry2d::prelude::*;

/// Every shape and material, poured into a bowl and stirred.
pub const PILE: Scene = Scene { name: "pile", steps: 200, build: pile, script: |_, _| Ok(()) };

/// Many small islands that fall asleep, and each way of waking one.
pub const SLEEP: Scene = Scene { name: "sleep", steps: 250, build: towers, script: disturb };

/// An island large enough for helpers, with a net of joints and a body whose contacts overflow the colours.
pub const GIANT: Scene = Scene { name: "giant", steps: 30, build: giant, script: |_, _| Ok(()) };

fn pile(world: &mut World) -> Result<()> {
    let bowl = [[-8.0, 14.0], [-7.0, 2.0], [-4.0, 0.0], [0.0, 0.0], [4.0, 0.0], [7.0, 2.0], [8.0, 14.0]];
    world.add_body(Body::fixed().shape(Shape::chain(bowl)).shape(Shape::segment([-5.0, 3.5], [-3.0, 3.0])))?;
    world.add_body(Body::kinematic().at([0.0, 2.0]).angular_velocity(1.5).shape(Shape::rectangle(3.0, 0.3)))?;
    let mut dice = Dice::new(2);
    for k in 0..96 {
        let shape = match k % 5 {
            0 => solid(k).restitution(0.5),
            1 => solid(k).rolling_resistance(0.1),
            2 => solid(k).friction(0.0).density(3.0),
            _ => solid(k),
        };
        let body = Body::dynamic().at([(k % 11) as f64 * 1.2 - 6.0, 4.5 + (k / 11) as f64 * 1.2]).shape(shape);
        let body = body.angle(dice.number(-3.0, 3.0)).velocity(dice.vector(2.0)).fixed_rotation(k % 17 == 0);
        world.add_body(if k % 7 == 0 {
            body.linear_damping(0.3).angular_damping(1.0).gravity_scale(1.5)
        } else {
            body
        })?;
    }
    let hoop = Shape::closed_chain([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]);
    world.add_body(Body::dynamic().at([0.0, 16.0]).shape(hoop)).map(drop)
}

fn towers(world: &mut World) -> Result<()> {
    for tile in 0..40 {
        let body = Body::fixed().at([f64::from(tile) * 3.0, -0.5]).user_data(100 + tile as u64);
        world.add_body(body.shape(Shape::rectangle(3.0, 1.0)))?;
    }
    // Row by row, so that the islands' bodies interleave.
    for (row, tower) in (0..3).flat_map(|row| (0..30).map(move |tower| (row, tower))) {
        let body = block(f64::from(tower) * 3.0 + 0.02 * f64::from(row), 0.5 + f64::from(row)).asleep(tower % 5 == 4);
        let body = if row == 2 && tower % 7 == 6 { body.mass(300.0) } else { body };
        world.add_body(body.user_data(if row == 0 { 1 + tower as u64 } else { 0 }))?;
    }
    world.add_body(Body::kinematic().at([100.0, 1.0]).shape(Shape::rectangle(4.0, 0.5)).user_data(50))?;
    world.add_body(block(100.0, 1.75))?;
    world.add_body(ball(108.0, 0.4).velocity([2.0, 0.0]).angular_damping(2.0)).map(drop)
}

fn disturb(world: &mut World, step: u64) -> Result<()> {
    match step {
        80 => world.body_mut(tagged(world, 1))?.apply_impulse([3.0, 0.0]),
        85 => world.remove_body(tagged(world, 103)),
        90 => world.remove_body(tagged(world, 6)),
        95 => world.add_body(ball(25.5, 1.5).velocity([20.0, 0.0])).map(drop),
        100 => world.body_mut(tagged(world, 50))?.set_velocity([0.5, 0.5]),
        105 => world.add_body(Body::fixed().at([45.0, 1.0]).shape(Shape::circle(2.0).sensor(true))).map(drop),
        110 => world.add_body(Body::fixed().at([51.6, 0.5]).shape(Shape::circle(0.3))).map(drop),
        115 => world.add_body(ball(57.0, 5.0)).map(drop),
        120..130 => world.body_mut(tagged(world, 22))?.apply_force_at([30.0, 0.0], [63.0, 0.9]),
        140 => world.body_mut(tagged(world, 50))?.set_velocity([0.0, 0.0]),
        150 => world.body_mut(tagged(world, 124))?.set_position([72.0, -0.7]),
        _ => Ok(()),
    }
}

fn giant(world: &mut World) -> Result<()> {
    floor(world, 400.0)?;
    let mut top = None;
    for (row, column) in (0..40).flat_map(|row| (row..40).map(move |column| (row, column))) {
        top = Some(world.add_body(block(f64::from(column) - 0.5 * f64::from(row), 0.5 + f64::from(row)))?);
    }
    let mut net: Vec<BodyId> = Vec::new();
    for k in 0..600 {
        let knot = world.add_body(ball(45.0 + (k % 30) as f64, 40.0 - (k / 30) as f64))?;
        for other in [(k % 30 > 0).then(|| net[k - 1]), (k >= 30).then(|| net[k - 30])].into_iter().flatten() {
            world.add_joint(Joint::revolute(other, knot).at(world.body(knot)?.precise_position()))?;
        }
        net.push(knot);
    }
    world.add_joint(Joint::distance(top.expect("a pyramid"), net[0]).spring(0.5, 0.5))?;
    world.add_body(Body::dynamic().at([-60.0, 0.25]).shape(Shape::rectangle(100.0, 0.5)))?;
    (0..90).try_for_each(|k| world.add_body(ball(-105.0 + f64::from(k), 0.9)).map(drop))
}
