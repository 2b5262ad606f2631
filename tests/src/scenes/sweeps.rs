//! Impacts within a step, in each of the ways that they come about.

use super::{Scene, ball, floor, solid};
use crate::Dice;
use skerry2d::Result;
use skerry2d::prelude::*;

pub const IMPACTS: Scene = Scene { name: "impacts", steps: 100, build, script: |_, _| Ok(()) };

fn build(world: &mut World) -> Result<()> {
    floor(world, 400.0)?;
    let mut dice = Dice::new(3);

    // Bullets and other fast bodies in a cage.
    let corners = [[-3.0, 1.0], [3.0, 1.0], [3.0, 7.0], [-3.0, 7.0]];
    world.add_body(Body::fixed().at([-100.0, 0.0]).shape(Shape::closed_chain(corners)))?;
    for k in 0..12 {
        let place = [-102.0 + 1.3 * (k % 4) as f64, 2.0 + 1.5 * (k / 4) as f64];
        let body = Body::dynamic().at(place).shape(solid(k).restitution(0.9)).velocity(dice.vector(90.0));
        world.add_body(body.bullet(k % 3 > 0))?;
    }

    // A cart meets a ramp.
    world.add_body(Body::fixed().shape(Shape::polygon([[0.0, 0.0], [30.0, 0.0], [30.0, 10.0]])))?;
    let cart =
        world.add_body(Body::dynamic().at([-6.0, 0.9]).shape(Shape::rectangle(3.0, 0.4)).velocity([30.0, 0.0]))?;
    for x in [-7.0, -5.0] {
        let wheel = world.add_body(ball(x, 0.4).velocity([30.0, 0.0]))?;
        world.add_joint(Joint::revolute(cart, wheel).at([x, 0.4]))?;
    }

    // A paddle strikes sleepers, and a press comes down on a row of shapes.
    world.add_body(Body::kinematic().at([-30.0, 1.0]).shape(Shape::rectangle(0.1, 1.9)).velocity([-25.0, 0.0]))?;
    world.add_body(Body::kinematic().at([-20.0, 2.0]).shape(Shape::rectangle(9.0, 0.5)).velocity([0.0, -2.0]))?;
    for k in 0..4 {
        world.add_body(ball(-35.0 - 3.0 * k as f64, 0.4).asleep(true))?;
        world.add_body(Body::dynamic().at([-23.0 + 2.0 * k as f64, 0.5]).shape(solid(k)))?;
    }
    Ok(())
}
