//! Boosts that rise and fall with strain.

use super::{Scene, block, floor, tagged};
use skerry2d::Result;
use skerry2d::prelude::*;

pub const CRANE: Scene = Scene { name: "crane", steps: 300, build, script };

const TIP: u64 = 1;

fn build(world: &mut World) -> Result<()> {
    floor(world, 100.0)?;
    // The first load is too light to be forecast, so its boost comes from strain alone.
    for (x, mass, tags) in [(0.0, 25.0, 0), (5.0, 400.0, 4)] {
        let tip = world.add_body(Body::kinematic().at([x, 5.0]).user_data(TIP + tags))?;
        let hook = (0..20).map(|k| 5.0 - 0.2 * f64::from(k)).try_fold(tip, |above, y| {
            let link = world.add_body(Body::dynamic().at([x, y - 0.1]).shape(Shape::rectangle(0.04, 0.2)).mass(1.0))?;
            world.add_joint(Joint::revolute(above, link).at([x, y])).map(|_| link)
        })?;
        let load = world.add_body(block(x, 0.5).mass(mass).gravity_scale(4.0))?;
        world.add_joint(Joint::revolute(hook, load).at([x, 1.0]))?;
    }
    // A tower that would buckle without a boost.
    (0..20).try_for_each(|k| world.add_body(block(-10.0, 0.5 + f64::from(k)).gravity_scale(4.0)).map(drop))
}

/// Hoists the loads, and sets them down again. The tips then drift on, so that the boosts fall before anything sleeps.
fn script(world: &mut World, step: u64) -> Result<()> {
    let velocity = match step {
        10 => [0.0, 0.6],
        90 => [0.0, -0.9],
        170 => [0.05, 0.0],
        _ => return Ok(()),
    };
    [TIP, TIP + 4].into_iter().try_for_each(|tag| world.body_mut(tagged(world, tag))?.set_velocity(velocity))
}
