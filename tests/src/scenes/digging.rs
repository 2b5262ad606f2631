//! Hills from a field, which are carved and filled under dynamic characters and falling pieces.

use super::{Scene, tagged};
use crate::{DT, Dice};
use skerry2d::Result;
use skerry2d::prelude::*;
use skerry2d::terrain::{self, Grid};

const GROUND: u64 = 1;

pub const DIGGING: Scene = Scene { name: "digging", steps: 300, build, script };

fn build(world: &mut World) -> Result<()> {
    let depth = |cell: u16| 4.0 + libm::sinf(0.3 * f32::from(cell % 60)) - 0.5 * f32::from(cell / 60);
    let field = Vec::from_iter((0..60 * 12).map(depth));
    let hills = terrain::outlines_of_field(Grid::new(&field, 60, [0.5, 0.5])?, 0.0, 0.02)?;
    world.add_body(Body::fixed().user_data(GROUND).shape(Shape::outlines(hills)))?;
    let boulder = terrain::outlines_of(&Shape::circle(1.5), 0.02)?;
    let mut dice = Dice::new(0);
    for shard in terrain::fracture(&boulder, &Vec::from_iter((0..6).map(|_| dice.vector(1.0))))? {
        world.add_body(Body::dynamic().at([15.0, 8.0]).shape(Shape::outlines(shard)))?;
    }
    for (x, figure) in [(8.0, Shape::capsule([0.0, -0.5], [0.0, 0.5], 0.3)), (22.0, Shape::rectangle(0.6, 1.4))] {
        world.add_character(Body::dynamic().at([x, 6.0]).shape(figure), Character::default())?;
    }
    Ok(())
}

fn script(world: &mut World, step: u64) -> Result<()> {
    if step.is_multiple_of(5) {
        let mut dice = Dice::new(step);
        let ground = world.body(tagged(world, GROUND))?.shapes().next().expect("the ground has a shape").id();
        let shape = Shape::capsule([-1.5, 0.0], [1.5, 0.0], dice.number(0.1, 0.5));
        let brush = PlacedShape::new(&shape, [dice.number(3.0, 27.0), dice.number(3.0, 5.0)], dice.number(0.0, 3.0))?;
        if dice.chance(0.2) {
            world.fill(ground, &brush)?;
        } else {
            for piece in world.carve(ground, &brush, 9.0)?.loose {
                world.add_body(Body::dynamic().shape(Shape::outlines(piece)))?;
            }
        }
    }
    let characters: Vec<BodyId> = world.characters().map(|character| character.id()).collect();
    for (number, id) in (0..).zip(characters) {
        let mut dice = Dice::new((step / 20) << 8 | number);
        let jumps = dice.chance(0.2) && world.character(id)?.ground().is_some();
        world.move_character(id, Vec2::new(dice.number(-4.0, 4.0), if jumps { 4.0 } else { 0.0 }) * DT, DT)?;
    }
    Ok(())
}
