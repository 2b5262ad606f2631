//! A player jumps up through a platform and lands on it, then drops back down with the help of the hook.

use skerry2d::prelude::*;

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default())?;
    world.add_body(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(20.0, 1.0)))?;
    let plank = Shape::rectangle(4.0, 0.2).one_way([0.0, 1.0]).pre_solve(true);
    world.add_body(Body::fixed().at([0.0, 1.9]).shape(plank))?;
    let figure = Shape::capsule([0.0, 0.3], [0.0, 1.2], 0.3);
    let player = world.add_body(Body::dynamic().fixed_rotation(true).can_sleep(false).shape(figure))?;

    println!("jump");
    world.body_mut(player)?.set_velocity([0.0, 7.5])?;
    for step in 1..=180 {
        let presses_down = step == 120;
        if presses_down {
            println!("drop");
        }
        world.step_with(1.0 / 60.0, |contact| {
            if presses_down {
                contact.ignore_until_parted();
            }
        })?;
        if step % 15 == 0 {
            println!("step {step:3}: feet at {:.2} m", world.body(player)?.position().y);
        }
    }
    Ok(())
}
