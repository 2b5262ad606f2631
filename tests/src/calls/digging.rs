//! Random calls of a game in which dynamic characters dig.

use super::make;
use crate::{DT, Dice};
use skerry2d::prelude::*;
use skerry2d::{Result, terrain};

/// Makes one such call.
///
/// # Errors
/// Those of the call.
pub fn dig(world: &mut World, dice: &mut Dice) -> Result<()> {
    let shape = make::shape_id(world, dice);
    let near = world.shape(shape)?.body().precise_position() + dice.vector(1.0).as_dvec2();
    let description = make::shape(world, dice);
    let brush = |dice: &mut Dice| PlacedShape::new(&description, near, dice.number(-3.0, 3.0));
    match dice.below(10) {
        0..3 => {
            let largest_loose = if dice.chance(0.5) { f32::INFINITY } else { dice.number(0.0, 1.0) };
            for piece in world.carve(shape, &brush(dice)?, largest_loose)?.loose {
                world.add_body(Body::dynamic().at(near).shape(Shape::outlines(piece))).expect("a piece is fit");
            }
            Ok(())
        }
        3 | 4 => world.fill(shape, &brush(dice)?).map(drop),
        5 => {
            let whole = terrain::outlines_of(&description, dice.number(0.01, 0.1))?;
            let scribble = Vec::from_iter((0..dice.below(9)).map(|_| dice.vector(1.0)));
            let rest = terrain::difference(&whole, std::slice::from_ref(&scribble))?;
            let shards = terrain::fracture(&rest, &scribble)?;
            let body = make::body_id(world, dice);
            world.add_shape(body, Shape::outlines(shards.into_iter().next().unwrap_or(rest))).map(drop)
        }
        6 => world.add_character(Body::dynamic().at(near).shape(description), make::character(dice)).map(drop),
        _ => world.move_character(make::character_id(world, dice), dice.vector(0.1), DT).map(drop),
    }
}
