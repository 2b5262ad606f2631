//! A car with sprung, driven wheels crosses hilly ground.

use skerry2d::prelude::*;

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default())?;
    let hills = (-20..400).map(|k| 0.5 * k as f32).map(|x| [x, 1.0 - libm::cosf(0.25 * x)]);
    world.add_body(Body::fixed().shape(Shape::chain(hills).friction(0.9)))?;

    let outline = [[-1.5, -0.2], [1.5, -0.2], [1.5, 0.1], [0.7, 0.2], [0.3, 0.7], [-1.0, 0.7], [-1.5, 0.1]];
    let chassis = world.add_body(Body::dynamic().at([0.0, 1.0]).shape(Shape::polygon(outline)).mass(200.0))?;
    let mut axles = Vec::new();
    for hub in [[-1.0, 0.5], [1.0, 0.5]] {
        let wheel = world.add_body(Body::dynamic().at(hub).shape(Shape::circle(0.4).friction(0.9)).mass(20.0))?;
        // Turning clockwise drives to the right, at 15 rad/s times 0.4 m.
        let axle = Joint::wheel(chassis, wheel, [0.0, 1.0]).at(hub).limits(-0.25, 0.25).motor(-15.0, 250.0);
        axles.push(world.add_joint(axle)?);
    }

    for second in 1..=15 {
        if second == 13 {
            println!("brake");
            axles.iter().try_for_each(|&axle| world.joint_mut(axle)?.set_motor(0.0, 300.0))?;
        }
        (0..60).try_for_each(|_| world.step(1.0 / 60.0))?;
        let (car, travel) = (world.body(chassis)?, world.joint(axles[0])?.coordinate());
        let (place, speed) = (car.position(), car.velocity().length());
        println!("{second:2} s: at {place:.1}, {speed:.1} m/s, rear spring pressed by {travel:.2} m");
    }
    Ok(())
}
