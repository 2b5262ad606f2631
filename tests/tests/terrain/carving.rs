//! What carving and filling do to the shape itself.

use crate::{block, disc, outlines_in, rectangle, signed_area, world_with};
use skerry2d::prelude::*;
use skerry2d::testing::check_invariants;
use skerry2d_tests::DT;
use std::f64::consts::PI;

const ANY: f32 = f32::INFINITY;

fn area(world: &World, id: ShapeId) -> f32 {
    check_invariants(world).unwrap();
    world.shape(id).unwrap().area()
}

#[test]
fn a_hole_is_made_and_filled_in_a_shape_that_keeps_its_id_and_options() -> Result<(), Error> {
    let (mut world, id) = world_with(Body::fixed(), Shape::rectangle(8.0, 4.0).friction(0.125).user_data(7));
    let hole = block([-1.0, -1.0], [1.0, 1.0]);
    assert_eq!(world.carve(id, &hole, ANY)?.area, 4.0);
    assert_eq!((area(&world, id), outlines_in(&world, id).len()), (28.0, 2));
    assert!(world.overlap_point([0.0, 0.0], QueryFilter::default())?.is_empty());
    assert_eq!(world.overlap_point([3.0, 0.0], QueryFilter::default())?, [id]);
    assert_eq!((world.shape(id)?.material().friction, world.shape(id)?.user_data()), (0.125, 7));

    assert_eq!(world.fill(id, &block([-1.5, -1.5], [1.5, 1.5]))?, 4.0);
    assert_eq!((area(&world, id), outlines_in(&world, id).concat().len()), (32.0, 4));
    assert_eq!(world.fill(id, &block([100.0, 0.0], [101.0, 1.0]))?, 1.0);
    assert_eq!((area(&world, id), world.shapes().count()), (33.0, 1));
    Ok(())
}

#[test]
fn a_brush_that_changes_nothing_leaves_the_world_s_bits() -> Result<(), Error> {
    let (mut world, id) = world_with(Body::fixed(), Shape::rectangle(8.0, 4.0));
    let before = world.snapshot().to_bytes();
    for brush in [block([4.0, -9.0], [5.0, 9.0]), disc([9.0, 0.0], 1.0), disc([1e14, 0.0], 1e9)] {
        assert_eq!(world.carve(id, &brush, ANY)?, Default::default());
    }
    assert_eq!(world.fill(id, &disc([0.0, 0.0], 1.0))?, 0.0);
    assert_eq!(world.snapshot().to_bytes(), before);
    Ok(())
}

#[test]
fn the_smaller_piece_comes_loose_however_many_parts_it_has() -> Result<(), Error> {
    let (mut world, id) = world_with(Body::fixed(), Shape::rectangle(20.0, 2.0));
    for hole in 0..8 {
        assert!(world.carve(id, &disc([6.0 + 0.5 * f64::from(hole), 0.0], 0.2), ANY)?.loose.is_empty());
    }
    let before = area(&world, id);
    let mut kept = world.clone();
    let saw = block([4.0, -5.0], [5.0, 5.0]);
    let [piece] = &world.carve(id, &saw, ANY)?.loose[..] else { panic!("there is not one piece") };
    assert_eq!((piece.len(), area(&world, id)), (9, 28.0));
    assert!((signed_area(piece) - f64::from(before - 30.0)).abs() < 1e-4);

    assert!(kept.carve(id, &saw, 5.0)?.loose.is_empty());
    assert!((area(&kept, id) - (before - 2.0)).abs() < 1e-4);
    // It was apart already, so it is not cut off by a brush that touches both.
    assert!(kept.carve(id, &block([3.0, 0.5], [5.5, 5.0]), ANY)?.loose.is_empty());
    Ok(())
}

#[test]
fn a_ring_falls_apart_only_at_the_second_cut() -> Result<(), Error> {
    let ring = Shape::outlines([rectangle([-5.0, -5.0], [5.0, 5.0]), rectangle([-4.0, -4.0], [4.0, 4.0])]);
    let (mut world, id) = world_with(Body::fixed(), ring);
    let mut at_once = world.clone();
    assert!(world.carve(id, &block([1.0, 0.0], [2.0, 9.0]), ANY)?.loose.is_empty());
    let loose = world.carve(id, &block([1.0, -9.0], [2.0, 0.0]), ANY)?.loose;
    assert_eq!((signed_area(&loose.concat()), area(&world, id)), (14.0, 20.0));
    let loose = at_once.carve(id, &block([1.0, -9.0], [2.0, 9.0]), ANY)?.loose;
    assert_eq!((signed_area(&loose.concat()), area(&at_once, id)), (14.0, 20.0));
    Ok(())
}

#[test]
fn what_hangs_by_a_point_comes_loose() -> Result<(), Error> {
    let (mut world, id) = world_with(Body::fixed(), Shape::polygon(rectangle([0.0, 0.0], [3.0, 3.0])));
    world.carve(id, &block([0.0, 1.0], [1.0, 3.0]), ANY)?;
    let loose = world.carve(id, &block([1.0, 0.0], [3.0, 1.0]), ANY)?.loose;
    assert_eq!((signed_area(&loose.concat()), area(&world, id)), (1.0, 4.0));
    Ok(())
}

#[test]
fn a_shape_goes_only_with_its_last_island() -> Result<(), Error> {
    for order in [[0_u8, 1, 2], [2, 1, 0], [1, 0, 2]] {
        let island = |k: u8| [[3.0 * f32::from(k), 0.0], [3.0 * f32::from(k) + 1.0, 1.0]];
        let islands = (0..3).map(island).map(|[min, max]| rectangle(min, max));
        let (mut world, id) = world_with(Body::fixed(), Shape::outlines(islands).user_data(7));
        for (left, k) in (0..3_u8).rev().zip(order) {
            let [min, max] = island(k);
            assert_eq!(world.carve(id, &block(min, max), ANY)?.is_removed, left == 0);
            assert!(left == 0 || area(&world, id) == f32::from(left));
        }
        assert!(world.shape(id).is_err() && world.shape_user_data(id) == Ok(7));
    }
    Ok(())
}

#[test]
fn a_round_shape_and_a_vast_brush_work_too() -> Result<(), Error> {
    let (mut world, id) = world_with(Body::fixed().at([1e5, 0.0]).angle(1.0), Shape::circle(10.0));
    world.carve(id, &block([-5e8, 0.0], [5e8, 1e9]), ANY)?;
    assert!((f64::from(area(&world, id)) - 50.0 * PI).abs() < 0.005 * 10.0 * PI);
    assert!(world.shape(id)?.aabb().max.y.abs() < 1e-3);
    Ok(())
}

#[test]
fn a_moving_body_loses_the_mass_and_keeps_the_motion_of_what_is_left() -> Result<(), Error> {
    let body = Body::dynamic().velocity([1.0, 0.0]).angular_velocity(2.0).gravity_scale(0.0);
    let (mut world, id) = world_with(body, Shape::rectangle(4.0, 2.0));
    world.carve(id, &block([0.0, -9.0], [9.0, 9.0]), ANY)?;
    let body = world.shape(id)?.body();
    assert_eq!((body.mass(), body.velocity(), body.angular_velocity()), (4.0, Vec2::new(1.0, -2.0), 2.0));
    world.step(DT)
}

#[test]
fn bad_input_is_refused_with_the_world_unchanged() -> Result<(), Error> {
    let (mut world, id) = world_with(Body::fixed(), Shape::rectangle(4.0, 2.0));
    let line = Shape::segment([-5.0, 0.0], [5.0, 0.0]);
    let (_, [thin, stale]) = world.add_body_with_shapes(Body::fixed(), [line.clone(), Shape::circle(1.0)])?;
    world.remove_shape(stale)?;
    let hero = world.add_character(Body::kinematic().shape(Shape::circle(0.5)), Character::default())?;
    let hero = world.body(hero)?.shapes().next().unwrap().id();
    let before = world.snapshot().to_bytes();
    let [hole, line] = [disc([0.0, 0.0], 0.25), PlacedShape::new(&line, [0.0, 0.0], 0.0)?];
    for (shape, brush) in [(stale, &hole), (thin, &hole), (hero, &hole), (id, &line)] {
        assert!(world.carve(shape, brush, ANY).is_err() && world.fill(shape, brush).is_err());
    }
    assert!(world.carve(id, &hole, -1.0).is_err() && world.carve(id, &hole, f32::NAN).is_err());
    assert!(world.fill(id, &disc([1e12, 0.0], 1.0)).is_err());
    assert_eq!(world.snapshot().to_bytes(), before);
    Ok(())
}
