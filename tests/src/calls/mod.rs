//! Random calls of the public API. The dice decide how many of their arguments are invalid.

mod digging;
mod game;
mod make;

pub use digging::dig;
pub use game::ask;

use crate::Dice;
use skerry2d::prelude::*;
use skerry2d::{BodyMut, JointMut, Result, ShapeMut};

/// Gives a world a floor of tiles and a heap of random bodies.
///
/// # Errors
/// If the floor is refused.
pub fn populate(world: &mut World, dice: &mut Dice) -> Result<()> {
    for tile in -3..=3 {
        world.add_body(Body::fixed().at([f64::from(tile) * 4.0, -1.0]).shape(Shape::rectangle(4.0, 2.0)))?;
    }
    (0..40).for_each(|_| drop(world.add_body(make::body(world, dice))));
    Ok(())
}

/// Makes one call that changes the world, other than a step.
///
/// # Errors
/// Those of the call.
pub fn edit(world: &mut World, dice: &mut Dice) -> Result<()> {
    let (body, shape) = (make::body_id(world, dice), make::shape_id(world, dice));
    let (group, compound) = (make::group_id(world, dice), make::compound_id(world, dice));
    match dice.below(88) {
        64.. => game::edit(world, dice),
        0..8 => world.add_body(make::body(world, dice)).map(drop),
        8..11 => world.remove_body(body),
        11..13 => world.add_shape(body, make::shape(world, dice)).map(drop),
        13 => world.remove_shape(shape),
        14 => world.replace_shape(shape, make::shape(world, dice)).map(drop),
        15..19 => world.add_joint(make::joint(world, dice)).map(drop),
        19 => world.remove_joint(make::joint_id(world, dice)),
        20..30 => edit_tree(world, dice),
        30 if dice.chance(0.2) => world.set_gravity(dice.vector(2.0) - Vec2::Y * 10.0),
        30..48 => edit_body(&mut world.body_mut(body)?, dice),
        48..55 => edit_shape(&mut world.shape_mut(shape)?, dice),
        55..60 => edit_joint(&mut world.joint_mut(make::joint_id(world, dice))?, dice),
        60 => world.body_mut(body)?.set_group(dice.chance(0.8).then_some(group)),
        61 => world.shape_mut(shape)?.set_group(dice.chance(0.8).then_some(group)),
        62 => world.body_mut(body)?.set_compound(dice.chance(0.8).then_some(compound)),
        _ => world.joint_mut(make::joint_id(world, dice))?.set_compound(dice.chance(0.8).then_some(compound)),
    }
}

fn edit_tree(world: &mut World, dice: &mut Dice) -> Result<()> {
    let (group, compound) = (make::group_id(world, dice), make::compound_id(world, dice));
    match dice.below(10) {
        0 | 1 => world.add_group(make::group(world, dice)).map(drop),
        2 => world.set_group(group, make::group(world, dice)),
        3 => world.remove_group(group),
        4..7 => world.add_compound(make::compound(world, dice)).map(drop),
        7 => world.set_compound(compound, make::compound(world, dice)),
        8 => world.move_compound(compound, dice.vector(1.0), dice.number(-1.0, 1.0), make::point(dice)),
        _ => world.remove_compound(compound),
    }
}

fn edit_body(body: &mut BodyMut, dice: &mut Dice) -> Result<()> {
    match dice.below(22) {
        0 => body.set_pose(make::point(dice), dice.number(-7.0, 7.0))?,
        1 => body.set_position(make::point(dice))?,
        2 => body.set_angle(dice.number(-7.0, 7.0))?,
        3 => body.set_velocity(dice.vector(5.0))?,
        4 => body.set_velocity(Vec2::ZERO)?,
        5 => body.set_angular_velocity(dice.number(-5.0, 5.0))?,
        6 => body.apply_force_at(dice.vector(50.0), make::point(dice))?,
        7 => body.apply_torque(dice.number(-9.0, 9.0))?,
        8 => body.apply_impulse_at(dice.vector(3.0), make::point(dice))?,
        9 => body.wake(),
        10 => body.set_body_type(make::body_type(dice)),
        11 => body.set_enabled(dice.chance(0.6)),
        12 => body.set_fixed_rotation(dice.chance(0.5)),
        13 => body.set_fixed_position(dice.chance(0.3)),
        14 => body.set_bullet(dice.chance(0.5)),
        15 => body.set_boost(dice.pick(&[None, Some(0), Some(1), Some(3), Some(65)]))?,
        16 => body.set_mass(dice.chance(0.7).then(|| dice.number(0.1, 200.0)))?,
        17 => body.set_mass_properties(make::mass_properties(dice))?,
        18 => body.set_linear_damping(dice.number(0.0, 9.0))?,
        19 => body.set_angular_damping(dice.number(0.0, 9.0))?,
        20 => body.set_gravity_scale(dice.number(-0.5, 2.0))?,
        _ => body.set_can_sleep(dice.chance(0.7)),
    }
    Ok(())
}

fn edit_shape(shape: &mut ShapeMut, dice: &mut Dice) -> Result<()> {
    match dice.below(8) {
        0 => shape.set_density(dice.number(0.0, 20.0))?,
        1 => shape.set_material(make::material(dice))?,
        2 => shape.set_filter(make::filter(dice)),
        3 => shape.set_sensor(dice.chance(0.4)),
        4 => shape.set_fluid(dice.chance(0.4).then(|| make::fluid(dice)))?,
        5 => shape.set_one_way(dice.chance(0.4).then(|| dice.vector(1.0)))?,
        6 => shape.set_pre_solve(dice.chance(0.4)),
        _ => shape.set_user_data(dice.bits()),
    }
    Ok(())
}

fn edit_joint(joint: &mut JointMut, dice: &mut Dice) -> Result<()> {
    match dice.below(10) {
        0 => joint.set_target(make::point(dice))?,
        1 => joint.set_velocity(dice.vector(1.0))?,
        2 => joint.clear_motor(),
        3 => joint.clear_limits(),
        4 => joint.clear_spring()?,
        5 => joint.clear_breaking(),
        _ => joint.edit(|joint| make::joint_option(joint, dice))?,
    }
    Ok(())
}

/// Describes everything that the world's views show, so that two worlds can be compared through them.
pub fn describe(world: &World) -> String {
    let bodies = world.bodies().map(|body| format!("{:?}\n", (body.id(), body.description(), body.mass_properties())));
    let joints = world.joints().map(|joint| {
        let readings = (joint.force(), joint.torque(), joint.error(), joint.coordinate());
        format!("{:?}\n", (joint.id(), joint.description(), readings))
    });
    let arbiters = world.arbiters().map(|pair| {
        let readings = (pair.is_asleep(), pair.is_ignored(), pair.friction(), pair.total_impulse(pair.bodies()[0]));
        format!("{:?}\n", (pair, readings, pair.contacts().collect::<Vec<_>>(), pair.fluid()))
    });
    let trees = format!("{:?}", (world.groups().collect::<Vec<_>>(), world.compounds().collect::<Vec<_>>()));
    let characters =
        world.characters().map(|own| format!("{:?}\n", (own.id(), own.description(), own.ground(), own.is_crushed())));
    bodies.chain(characters).chain(joints).chain(arbiters).chain([trees]).collect()
}
