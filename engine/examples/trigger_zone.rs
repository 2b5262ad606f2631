//! A zone that reports the player and ignores a crate, by its sensor filter.

use skerry2d::prelude::*;

const PLAYER: u32 = 0b10;

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default())?;
    world.add_body(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(100.0, 1.0).friction(0.0)))?;

    // Without the empty collision mask, the zone would be a wall to whatever it does not sense.
    let only_the_player = InteractionFilter::default().sensor(1, PLAYER).collision(1, 0);
    let area = Shape::rectangle(2.0, 4.0).sensor(true).filter(only_the_player);
    let zone = world.add_body(Body::fixed().at([5.0, 2.0]).shape(area))?;

    let sensed = InteractionFilter::default().sensor(PLAYER, u32::MAX);
    let sliding = |x: f64, shape: Shape| Body::dynamic().at([x, 0.5]).velocity([3.0, 0.0]).shape(shape);
    let player = world.add_body(sliding(0.0, Shape::circle(0.5).filter(sensed)))?;
    let cargo = world.add_body(sliding(2.0, Shape::rectangle(1.0, 1.0)))?;

    for step in 1..=180 {
        world.step(1.0 / 60.0)?;
        for event in world.events() {
            match event {
                Event::Begin(pair) if pair.other(zone) == Some(player) => println!("step {step}: the player enters"),
                Event::End(pair) if pair.other(zone) == Some(player) => println!("step {step}: the player leaves"),
                _ => {}
            }
        }
    }
    println!("The crate went through unnoticed, and is at x = {:.1}.", world.body(cargo)?.position().x);
    Ok(())
}
