//! Characters that run and jump over steps, slopes, a lift, a turning plank, a one-way ledge and crates.

use super::{Scene, block, floor, tagged};
use crate::{DT, Dice};
use skerry2d::prelude::*;
use skerry2d::{Explosion, Result};

const LIFT: u64 = 1;

pub const CHARACTERS: Scene = Scene { name: "characters", steps: 300, build, script };

fn build(world: &mut World) -> Result<()> {
    floor(world, 60.0)?;
    let fixed = |x: f64, y: f64, shape: Shape| Body::fixed().at([x, y]).shape(shape);
    world.add_body(fixed(0.0, 0.0, Shape::chain([[-14.0, 5.0], [-12.0, 1.0], [-9.0, 1.5], [-6.0, 0.0]])))?;
    world.add_body(fixed(-2.0, 0.1, Shape::rectangle(2.0, 0.2).surface_speed(1.0)))?;
    world.add_body(fixed(1.0, 1.0, Shape::rectangle(3.0, 0.1).one_way([0.0, 1.0])))?;
    world.add_body(fixed(0.0, 1.0, Shape::circle(1.0).sensor(true)))?;
    world.add_body(Body::kinematic().at([6.0, 0.1]).user_data(LIFT).shape(Shape::rectangle(3.0, 0.2)))?;
    world.add_body(Body::kinematic().at([12.0, 1.0]).angular_velocity(0.4).shape(Shape::rectangle(4.0, 0.2)))?;
    for x in [-4.5, 3.0, 9.0] {
        let crate_ = world.add_body(block(x, 0.5))?;
        if x == 9.0 {
            world.add_joint(Joint::axis_lock(crate_, [1.0, 0.0]))?;
        }
    }
    let figures = [Shape::capsule([0.0, -0.5], [0.0, 0.5], 0.3), Shape::rectangle(0.6, 1.4), Shape::circle(0.5)];
    for (x, figure) in [-9.0, -4.5, -2.0, 1.0, 6.0, 12.0].into_iter().zip(figures.into_iter().cycle()) {
        world.add_character(Body::kinematic().at([x, 3.0]).shape(figure), Character::default().mass(3.0))?;
    }
    Ok(())
}

fn script(world: &mut World, step: u64) -> Result<()> {
    let height = 1.1 - libm::cos(step as f64 * 0.04);
    world.body_mut(tagged(world, LIFT))?.set_target_pose([6.0, height], 0.0, DT)?;
    if step == 200 {
        world.explode(Explosion::new([0.0, 0.0], 4.0, 3.0).falloff(4.0), QueryFilter::default())?;
    }
    let characters: Vec<BodyId> = world.characters().map(|character| character.id()).collect();
    for (number, id) in (0..).zip(characters) {
        // Each holds its keys for a third of a second.
        let mut dice = Dice::new((step / 20) << 8 | number);
        let wish = Vec2::new(dice.number(-4.0, 4.0), if dice.chance(0.25) { 4.0 } else { -4.0 });
        if dice.chance(0.3) {
            world.drop_character(id)?;
        }
        world.move_character(id, wish * DT, DT)?;
    }
    Ok(())
}
