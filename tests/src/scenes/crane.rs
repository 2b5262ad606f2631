//! Machines that go to the direct solve and back, and a tower that takes a boost.

use super::{Scene, block, floor, tagged};
use skerry2d::Result;
use skerry2d::prelude::*;

pub const CRANE: Scene = Scene { name: "crane", steps: 300, build, script };

const TIP: u64 = 1;
const STOREY: u64 = 2;
const BOB: u64 = 3;

fn build(world: &mut World) -> Result<()> {
    floor(world, 100.0)?;
    for (x, mass, tags) in [(0.0, 25.0, 0), (5.0, 400.0, 4)] {
        let tip = world.add_body(Body::kinematic().at([x, 5.0]).user_data(TIP + tags))?;
        let hook = (0..20).map(|k| 5.0 - 0.2 * f64::from(k)).try_fold(tip, |above, y| {
            let link = world.add_body(Body::dynamic().at([x, y - 0.1]).shape(Shape::rectangle(0.04, 0.2)).mass(1.0))?;
            world.add_joint(Joint::revolute(above, link).at([x, y])).map(|_| link)
        })?;
        let load = world.add_body(block(x, 0.5).mass(mass).gravity_scale(4.0))?;
        world.add_joint(Joint::revolute(hook, load).at([x, 1.0]))?;
    }
    // A double pendulum, whose bob is heavy for a while.
    let pendulum = [Body::fixed().at([12.0, 8.0]), block(13.0, 6.0), block(14.0, 4.0).user_data(BOB)];
    let [hook, middle, bob] = pendulum.map(|body| world.add_body(body));
    let middle = middle?;
    world.add_joint(Joint::distance(hook?, middle))?;
    world.add_joint(Joint::distance(middle, bob?))?;
    // A tower that would buckle without a boost.
    (0..20).try_for_each(|k| {
        world
            .add_body(block(-10.0, 0.5 + f64::from(k)).gravity_scale(4.0).user_data(if k < 3 { 0 } else { STOREY }))
            .map(drop)
    })
}

/// Hoists the loads, and sets them down again. The tips then drift on, so that nothing sleeps.
fn script(world: &mut World, step: u64) -> Result<()> {
    if step % 100 == 30 {
        world.body_mut(tagged(world, BOB))?.set_mass((step == 30).then_some(2000.0))?;
    }
    if step == 40 {
        // What is left of the tower needs no boost, and is kept awake to lose it.
        let storeys: Vec<_> = world.bodies().filter(|body| body.user_data() == STOREY).map(|body| body.id()).collect();
        storeys[1..].iter().try_for_each(|&storey| world.remove_body(storey))?;
        world.body_mut(storeys[0])?.set_can_sleep(false);
    }
    let velocity = match step {
        10 => [0.0, 0.6],
        90 => [0.0, -0.9],
        170 => [0.05, 0.0],
        _ => return Ok(()),
    };
    [TIP, TIP + 4].into_iter().try_for_each(|tag| world.body_mut(tagged(world, tag))?.set_velocity(velocity))
}
