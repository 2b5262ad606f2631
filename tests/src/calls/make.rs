//! Random descriptions, and random ids.

use crate::Dice;
use skerry2d::prelude::*;
use skerry2d::{Combine, CompoundId, GroupId, MassProperties};

/// One of `living`, unless there is none or the dice ask for an id that is likely to be stale.
fn id<T: Copy>(dice: &mut Dice, living: impl Iterator<Item = T>, from_bits: fn(u64) -> T) -> T {
    let living: Vec<T> = living.collect();
    let odd = dice.bits() & dice.pick(&[0x3_0000_003f, u64::MAX]);
    if living.is_empty() || dice.is_odd() { from_bits(odd) } else { dice.pick(&living) }
}

pub fn body_id(world: &World, dice: &mut Dice) -> BodyId {
    id(dice, world.bodies().map(|body| body.id()), BodyId::from_bits)
}

pub fn character_id(world: &World, dice: &mut Dice) -> BodyId {
    id(dice, world.characters().map(|character| character.id()), BodyId::from_bits)
}

pub fn shape_id(world: &World, dice: &mut Dice) -> ShapeId {
    id(dice, world.bodies().flat_map(|body| body.shapes()).map(|shape| shape.id()), ShapeId::from_bits)
}

pub fn joint_id(world: &World, dice: &mut Dice) -> JointId {
    id(dice, world.joints().map(|joint| joint.id()), JointId::from_bits)
}

pub fn group_id(world: &World, dice: &mut Dice) -> GroupId {
    id(dice, world.groups().map(|(id, _)| id), GroupId::from_bits)
}

pub fn compound_id(world: &World, dice: &mut Dice) -> CompoundId {
    id(dice, world.compounds().map(|(id, _)| id), CompoundId::from_bits)
}

/// A point above the floor.
pub fn point(dice: &mut Dice) -> DVec2 {
    Vec2::new(dice.number(-5.0, 5.0), dice.number(0.0, 4.0)).as_dvec2()
}

pub fn body_type(dice: &mut Dice) -> BodyType {
    dice.pick(&[BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic, BodyType::Dynamic])
}

pub fn mass_properties(dice: &mut Dice) -> MassProperties {
    MassProperties::new(dice.number(0.1, 100.0), dice.vector(0.3), dice.number(0.1, 10.0))
}

pub fn filter(dice: &mut Dice) -> InteractionFilter {
    let [a, b, c, d] = [(); 4].map(|()| 1 + dice.below(3) as u32);
    let filter = InteractionFilter::default().sensor(c, d).fluid(b, c);
    if a == d { filter } else { filter.collision(a, b) }
}

pub fn fluid(dice: &mut Dice) -> Fluid {
    let fluid = Fluid::new(dice.number(0.0, 3.0), dice.number(0.0, 3.0));
    if dice.chance(0.3) { fluid.gravity(dice.vector(10.0)) } else { fluid }
}

pub fn material(dice: &mut Dice) -> Material {
    let rules = [None, Some(Combine::Average), Some(Combine::Min), Some(Combine::Multiply), Some(Combine::Max)];
    let mut material = Material::default();
    (material.friction, material.restitution) = (dice.number(0.0, 1.0), dice.number(0.0, 0.8));
    (material.rolling_resistance, material.surface_speed) = (dice.number(0.0, 0.2), dice.number(-1.0, 1.0));
    (material.friction_rule, material.restitution_rule) = (dice.pick(&rules), dice.pick(&rules));
    material
}

pub fn group(world: &World, dice: &mut Dice) -> InteractionGroup {
    let group = InteractionGroup::default().ignore(dice.chance(0.5));
    if dice.chance(0.5) { group.parent(group_id(world, dice)) } else { group }
}

pub fn compound(world: &World, dice: &mut Dice) -> Compound {
    match dice.below(3) {
        0 => Compound::default().parent(compound_id(world, dice)),
        1 => Compound::default().group(group_id(world, dice)),
        _ => Compound::default(),
    }
}

fn outline(dice: &mut Dice) -> Shape {
    let points = |dice: &mut Dice| (0..dice.below(6)).map(|_| dice.vector(1.0)).collect::<Vec<_>>();
    let spokes = [[1.0, 0.0], [0.5, 0.9], [-0.5, 0.9], [-1.0, 0.0], [-0.5, -0.9], [0.5, -0.9]];
    match dice.below(10) {
        0 | 1 => Shape::circle(dice.number(0.1, 0.7)),
        2 => Shape::capsule(dice.vector(0.6), dice.vector(0.6), dice.number(0.1, 0.3)),
        3 => Shape::segment(dice.vector(1.0), dice.vector(1.0)),
        4 => Shape::polygon(spokes.map(|spoke| Vec2::from(spoke) * dice.number(0.2, 0.9))),
        5 => Shape::polygon(points(dice)),
        6 if dice.chance(0.5) => Shape::chain(points(dice)),
        6 => Shape::closed_chain(points(dice)),
        _ => Shape::rectangle(dice.number(0.2, 1.5), dice.number(0.2, 1.5)),
    }
}

pub fn shape(world: &World, dice: &mut Dice) -> Shape {
    let shape = outline(dice).user_data(dice.bits());
    (0..dice.below(3)).fold(shape, |shape, _| match dice.below(10) {
        0 => shape.rounded(dice.number(0.02, 0.2)),
        1 => shape.offset(dice.vector(0.5)).angle(dice.number(-4.0, 4.0)),
        2 => shape.density(dice.number(0.0, 20.0)),
        3 => shape.material(material(dice)),
        4 => shape.filter(filter(dice)),
        5 => shape.sensor(true),
        6 => shape.fluid(fluid(dice)),
        7 => shape.one_way(dice.vector(1.0)),
        8 => shape.pre_solve(true),
        _ => shape.group(group_id(world, dice)),
    })
}

pub fn body(world: &World, dice: &mut Dice) -> Body {
    let body = Body::new(body_type(dice)).at(point(dice)).angle(dice.number(-7.0, 7.0));
    let body = body.shapes((0..dice.pick(&[0, 1, 1, 1, 1, 2])).map(|_| shape(world, dice)));
    (0..dice.below(3)).fold(body, |body, _| match dice.below(11) {
        0 => body.velocity(dice.vector(30.0)).bullet(dice.chance(0.5)),
        1 => body.angular_velocity(dice.number(-5.0, 5.0)),
        2 => body.linear_damping(dice.number(0.0, 9.0)).angular_damping(dice.number(0.0, 9.0)),
        3 => body.mass(dice.number(0.1, 200.0)),
        4 => body.mass_properties(mass_properties(dice)),
        5 => body.fixed_rotation(dice.chance(0.7)).fixed_position(dice.chance(0.3)),
        6 | 7 => body.asleep(true),
        8 => body.enabled(dice.chance(0.5)).boost(dice.below(4) as u8),
        9 => body.group(group_id(world, dice)),
        _ => body.compound(compound_id(world, dice)),
    })
}

pub fn character(dice: &mut Dice) -> Character {
    (0..dice.below(3)).fold(Character::default(), |character, _| match dice.below(6) {
        0 => character.up(dice.vector(1.0) * dice.pick(&[0.0, 1.0, 1.0])),
        1 => character.skin(dice.number(0.001, 0.1)),
        2 => character.max_climb(dice.number(0.0, 1.5)).min_slide(dice.number(0.0, 1.5)),
        3 => character.step_height(dice.number(0.0, 1.0)),
        4 => character.snap(dice.number(0.0, 1.0)),
        _ => character.mass(dice.number(0.0, 100.0)),
    })
}

pub fn joint(world: &World, dice: &mut Dice) -> Joint {
    let (a, b) = (body_id(world, dice), body_id(world, dice));
    let joint = match dice.below(10) {
        0 => Joint::revolute(a, b).at(point(dice)),
        1 => Joint::prismatic(a, b, dice.vector(1.0)),
        2 => Joint::distance(a, b),
        3 => Joint::weld(a, b).at(point(dice)),
        4 => Joint::wheel(a, b, dice.vector(1.0)).at(point(dice)),
        5 => Joint::gear(a, b, dice.number(-3.0, 3.0)),
        6 => Joint::pulley(a, b, [point(dice), point(dice)], dice.number(0.5, 2.0)),
        7 => Joint::linear_motor(a, b, dice.vector(1.0), dice.number(0.0, 20.0)),
        8 => Joint::axis_lock(a, dice.vector(1.0)),
        _ => Joint::target(a, point(dice)),
    };
    (0..dice.below(3)).fold(joint, |joint, _| joint_option(joint, dice))
}

pub fn joint_option(joint: Joint, dice: &mut Dice) -> Joint {
    match dice.below(9) {
        0 => joint.limits(dice.number(-0.5, 1.0), dice.number(0.8, 4.0)),
        1 => joint.motor(dice.number(-2.0, 2.0), dice.number(0.0, 30.0)),
        2 => joint.spring(dice.number(0.5, 8.0), dice.number(0.0, 1.0)),
        3 => joint.rest(dice.number(0.0, 2.0)).reference_angle(dice.number(-1.0, 1.0)),
        4 => joint.anchors(dice.vector(0.5), dice.vector(0.5)),
        5 => joint.max_force(dice.number(0.0, 100.0)),
        6 => joint.break_force(dice.number(0.0, 300.0)).break_error(dice.number(0.0, 2.0)),
        7 => joint.interact(dice.chance(0.5)),
        _ => joint.enabled(dice.chance(0.5)),
    }
}
