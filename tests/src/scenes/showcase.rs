//! A small world whose snapshot has every kind of record.

use super::joints::{VARIANTS, joint};
use super::{Scene, ball, block, floor, solid};
use crate::DT;
use skerry2d::prelude::*;
use skerry2d::{Combine, MassProperties, Result};

/// A world after 60 steps, with edits whose events and forces are still pending.
pub fn showcase() -> World {
    let settings = Settings::default().threads(1).substeps(5).gravity([0.0, -9.0]).max_strain(0.001);
    let settings = settings.contact_hertz(25.0).contact_damping(8.0).joint_hertz(50.0).joint_damping(0.6);
    let settings = settings.max_push_speed(2.0).min_bounce_speed(0.8).sleep_speed(0.06).sleep_time(0.4);
    let mut world = World::new(settings).unwrap();
    let [doomed, pushed] = build(&mut world).unwrap();
    (0..59).for_each(|_| Scene::step(&mut world));
    add_game(&mut world).unwrap();
    world.remove_body(doomed).unwrap();
    world.body_mut(pushed).unwrap().apply_force([5.0, 0.0]).unwrap();
    world.add_body(Body::fixed().at([-10.0, 1.0]).shape(Shape::circle(1.0).sensor(true))).unwrap();
    world
}

/// Adds a character and an axis lock, takes a step in which a joint breaks, and sets a target pose.
fn add_game(world: &mut World) -> Result<()> {
    let walker = Character::default().skin(0.015).max_climb(0.9).min_slide(0.7).step_height(0.3).snap(0.2).mass(70.0);
    let hero = world.add_character(Body::kinematic().at([-70.0, 1.0]).shape(Shape::circle(0.5)), walker)?;
    world.move_character(hero, [0.1, -1.0], DT)?;
    let locked = world.add_body(ball(-75.0, 3.0))?;
    world.add_joint(Joint::axis_lock(locked, [1.0, 0.0]))?;
    world.add_joint(Joint::axis_lock(locked, [0.0, 1.0]).break_force(0.1))?;
    let spent = world.add_body(ball(-80.0, 3.0).user_data(7))?;
    world.remove_body(spent)?;
    Scene::step(world);
    let lift = world.add_body(Body::kinematic().at([-85.0, 3.0]))?;
    world.body_mut(lift)?.set_target_pose([-85.0, 3.1], 0.1, DT)
}

/// Returns a body to remove and a body to push.
fn build(world: &mut World) -> Result<[BodyId; 2]> {
    floor(world, 400.0)?;
    let outer = world.add_group(InteractionGroup::default().ignore(true))?;
    let inner = world.add_group(InteractionGroup::default().parent(outer))?;
    let parent = world.add_compound(Compound::default().group(outer))?;
    let compound = world.add_compound(Compound::default().parent(parent))?;
    world.add_body(block(-10.0, 0.5).user_data(1).compound(compound).group(inner))?;
    world.add_body(block(-10.0, 1.5).user_data(u64::MAX).mass(2.0))?;
    let doomed = world.add_body(block(-14.0, 0.5))?;
    let pushed = world.add_body(block(-18.0, 0.5).mass_properties(MassProperties::new(2.0, [0.1, 0.0], 1.0)))?;
    world.add_body(ball(-22.0, 5.0).enabled(false).bullet(true).boost(2))?;
    world.add_body(Body::kinematic().at([-26.0, 9.0]).velocity([0.0, 1.0]).shape(Shape::circle(0.5)))?;

    let mut material = Material::default();
    (material.friction_rule, material.restitution_rule) = (Some(Combine::Min), Some(Combine::Average));
    let places = [
        Shape::rectangle(4.0, 3.0).fluid(Fluid::new(1.5, 2.0).gravity([0.0, -8.0])),
        Shape::circle(2.0).sensor(true).group(inner).filter(InteractionFilter::default().collision(1, u32::MAX)),
        Shape::rectangle(4.0, 0.3).one_way([0.0, 1.0]),
        Shape::chain([[-2.0, 0.0], [0.0, -0.2], [2.0, 0.0]]).material(material).surface_speed(0.2),
    ];
    for (k, place) in places.into_iter().enumerate() {
        let x = -35.0 - 6.0 * k as f64;
        world.add_body(Body::fixed().at([x, 0.9]).shape(place))?;
        world.add_body(Body::dynamic().at([x - 1.0, 0.5]).shape(solid(k)))?;
        world.add_body(Body::dynamic().at([x + 1.0, 2.0]).shape(solid(k + 4).rolling_resistance(0.1)))?;
    }
    for variant in 0..VARIANTS - 3 {
        let x = f64::from(variant) * 5.0;
        let bodies = [world.add_body(block(x, 4.0))?, world.add_body(ball(x + 1.5, 4.0))?];
        world.add_joint(joint(variant, bodies, x).break_force(1e9).compound(parent).user_data(variant.into()))?;
    }
    Ok([doomed, pushed])
}
