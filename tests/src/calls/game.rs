//! Random calls of what games reach for: characters, settings, slices, targets, sleep and explosions.

use super::make;
use crate::{DT, Dice};
use skerry2d::prelude::*;
use skerry2d::{Explosion, Result};

/// Makes one such call.
pub fn edit(world: &mut World, dice: &mut Dice) -> Result<()> {
    let body = make::body_id(world, dice);
    let character = make::character_id(world, dice);
    let dt = if dice.chance(0.8) { DT } else { dice.number(0.01, 0.2) };
    match dice.below(24) {
        0..3 => {
            let shape = make::shape(world, dice);
            let body = if dice.chance(0.8) { Body::kinematic().at(make::point(dice)) } else { make::body(world, dice) };
            world.add_character(body.shape(shape), make::character(dice)).map(drop)
        }
        3 => {
            world.resize_character(character, &Shape::rectangle(dice.number(0.2, 1.0), dice.number(0.2, 2.0))).map(drop)
        }
        4 => {
            let filter = QueryFilter::default().excluding(body);
            world.move_character_with(character, dice.vector(3.0), dt, filter).map(drop)
        }
        5..11 => world.move_character(character, dice.vector(0.5) - Vec2::Y * dice.number(0.0, 2.0), dt).map(drop),
        11 => world.drop_character(character).map(drop),
        12 => world.set_character(character, make::character(dice)),
        13 | 14 => {
            let near = world.body(body)?.position() + dice.vector(0.2);
            world.body_mut(body)?.set_target_pose(near, dice.number(-0.5, 0.5), dt)
        }
        15 | 16 => world.body_mut(body)?.sleep(),
        17 => world.body_mut(body)?.apply_force_without_waking(dice.vector(20.0)),
        18 => {
            let blast = Explosion::new(make::point(dice), dice.number(0.0, 2.0), dice.number(-2.0, 5.0));
            world.explode(blast.falloff(dice.number(0.0, 2.0)), QueryFilter::default()).map(drop)
        }
        19..22 => write_slices(world, dice),
        _ => set_setting(world, dice),
    }
}

fn write_slices(world: &mut World, dice: &mut Dice) -> Result<()> {
    let ids: Vec<BodyId> = (0..dice.below(5)).map(|_| make::body_id(world, dice)).collect();
    let count = if dice.is_odd() { dice.below(5) } else { ids.len() };
    let row = |_| [dice.number(-5.0, 5.0), dice.number(0.0, 4.0), dice.number(-3.0, 3.0)];
    let rows: Vec<[f32; 3]> = (0..count).map(row).collect();
    match dice.below(3) {
        0 => world.write_poses(&ids, &rows.iter().map(|row| row.map(f64::from)).collect::<Vec<_>>()),
        1 => world.write_velocities(&ids, &rows),
        _ => world.apply_forces(&ids, &rows),
    }
}

fn set_setting(world: &mut World, dice: &mut Dice) -> Result<()> {
    match dice.below(15) {
        0 => world.set_substeps(dice.below(7) as u32)?,
        1 => world.set_allows_sleep(dice.chance(0.8)),
        2 => world.set_hit_speed(dice.number(0.0, 3.0))?,
        3 => world.set_max_speed(dice.number(20.0, 1000.0))?,
        4 => world.set_max_boost(dice.pick(&[0, 1, 4, 32, 65]))?,
        5 => world.set_max_strain(dice.number(0.01, 0.1))?,
        6 => world.set_contact_hertz(dice.number(15.0, 40.0))?,
        7 => world.set_contact_damping(dice.number(5.0, 15.0))?,
        8 => world.set_joint_hertz(dice.number(30.0, 70.0))?,
        9 => world.set_joint_damping(dice.number(0.3, 1.0))?,
        10 => world.set_max_push_speed(dice.number(1.0, 5.0))?,
        11 => world.set_min_bounce_speed(dice.number(0.5, 2.0))?,
        12 => world.set_sleep_speed(dice.number(0.01, 0.2))?,
        13 => world.set_sleep_time(dice.number(0.1, 1.0))?,
        _ => world.set_pair_budget(100_000 + dice.below(9) as u32, dice.below(40) as u32),
    }
    Ok(())
}

/// Asks each query that only reads, and describes the answers or the refusals.
pub fn ask(world: &World, dice: &mut Dice) -> String {
    let filter = QueryFilter::default().one_way(dice.chance(0.5));
    let nearest = world.nearest_point(make::point(dice), dice.number(0.0, 9.0), filter);
    let ray = world.cast_ray(make::point(dice), dice.vector(5.0), filter);
    let probe = world.shape(make::shape_id(world, dice)).map(|shape| (shape.geometry(), shape.placed()));
    let answers = probe.map(|(geometry, placed)| {
        let contacts = world.shape_contacts(&placed, dice.number(0.0, 0.2), filter);
        (geometry, contacts, world.cast_shape_with_skin(&placed, dice.vector(3.0), dice.number(0.0, 0.2), filter))
    });
    let points: Vec<Vec2> = (0..dice.below(9)).map(|_| dice.vector(2.0)).collect();
    let hull = skerry2d::geometry::convex_hull(points.clone());
    let cut = skerry2d::geometry::cut_polygon(hull.clone().unwrap_or(points), dice.vector(1.0), dice.vector(1.0));
    format!("{:?}", (nearest, ray, answers, hull, cut, world.body_user_data(make::body_id(world, dice))))
}
