//! A raft is dropped on water, settles at the depth that Archimedes predicts, and falls asleep.

use skerry2d::prelude::*;

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default())?;
    let water = Shape::rectangle(40.0, 10.0).fluid(Fluid::new(1.0, 4.0));
    world.add_body(Body::fixed().at([0.0, -5.0]).shape(water))?;
    let planks = Shape::rectangle(3.0, 0.5).density(0.4);
    let raft = world.add_body(Body::dynamic().at([0.0, 1.0]).angle(0.4).shape(planks))?;

    for step in 1..=1200 {
        world.step(1.0 / 60.0)?;
        let body = world.body(raft)?;
        let immersed: f32 = body.arbiters().filter_map(|arbiter| arbiter.fluid()).map(|overlap| overlap.area).sum();
        if step % 30 == 0 || body.is_asleep() {
            let (height, tilt, share) = (body.position().y, body.angle(), 100.0 * immersed / 1.5);
            println!("step {step:4}: height {height:6.3} m, tilt {tilt:6.3} rad, {share:3.0}% under water");
        }
        if body.is_asleep() {
            println!("Asleep. At 0.4 times the water's density, 40% should be under.");
            break;
        }
    }
    Ok(())
}
