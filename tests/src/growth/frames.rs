//! The rest of a frame: queries and rollback.

use super::*;
use std::hint::black_box;

cases! {
    Flat: rollback_beside_tile_bodies, rollback_beside_one_map, copying_beside_sleepers, rays_masked_to_walls, rays_to_static_bodies,
        rays_past_sleepers, short_rays_along_a_chain, reading_one_sensor;
}

/// 200 crates that tumble, are pushed, come and go. The job is a rollback's share of a frame, without the step.
fn rollback_beside(tiles: impl IntoIterator<Item = Body>) -> Job {
    let mut world = World::new(Settings::default().threads(1)).unwrap();
    let player = world.add_body(crate_at(Vec2::new(-0.2, 0.4))).unwrap();
    add_all(&mut world, tiles);
    let crates = add_all(&mut world, (1..200).map(|k| crate_at(in_square(k, 200, 1.1) + 0.6).angle(k as f32)));
    advance(&mut world, 60);
    let mut past = [(); 2].map(|()| world.snapshot());
    world.body_mut(player).unwrap().apply_force([1.0, 0.0]).unwrap();
    world.remove_body(crates[7]).unwrap();
    add_all(&mut world, [crate_at(Vec2::new(30.0, 0.4)).asleep(true)]);
    advance(&mut world, 8);
    world.snapshot_into(&mut past[1]);
    let mut saved = world.snapshot();
    once_warm(move || {
        for frame in &past {
            world.restore(frame);
            black_box(world.state_hash());
            world.snapshot_into(&mut saved);
        }
    })
}

fn rollback_beside_tile_bodies(count: usize) -> Job {
    rollback_beside((0..count).map(|k| Body::fixed().at([k as f64, -0.5]).shape(Shape::rectangle(1.0, 1.0))))
}

fn rollback_beside_one_map(count: usize) -> Job {
    rollback_beside([Body::fixed().shapes((0..count).map(tile))])
}

/// What Python does for each step with a hook.
fn copying_beside_sleepers(count: usize) -> Job {
    let (mut world, _) = super::steps::with_sleepers(count);
    add_all(&mut world, [crate_at(Vec2::new(0.0, 1.5)).can_sleep(false)]);
    advance(&mut world, 60);
    let mut copy = world.clone();
    once_warm(move || {
        advance(&mut world, 1);
        copy.clone_from(&world);
    })
}

/// Long rays through a crowd that they do not see, to the wall behind it.
fn rays_through(count: usize, asleep: bool, filter: QueryFilter<'static>) -> Job {
    let mut world = new_world(0.0);
    let disc = Shape::circle(0.4).filter(InteractionFilter::default().collision(2, u32::MAX));
    add_all(&mut world, (0..count).map(|k| Body::dynamic().at([k as f64, 0.0]).asleep(asleep).shape(disc.clone())));
    add_all(&mut world, [Body::fixed().at([1e6, 0.0]).shape(Shape::rectangle(1.0, 9.0))]);
    advance(&mut world, 1);
    Box::new(move || (0..100).for_each(|_| assert!(world.cast_ray([-5.0, 0.0], [2e6, 0.0], filter).unwrap().is_some())))
}

fn rays_masked_to_walls(count: usize) -> Job {
    rays_through(count, false, QueryFilter::default().collision(1, 1))
}

fn rays_to_static_bodies(count: usize) -> Job {
    rays_through(count, false, QueryFilter::default().body_types(&[BodyType::Static]))
}

fn rays_past_sleepers(count: usize) -> Job {
    rays_through(count, true, QueryFilter::default().collision(1, 1))
}

fn short_rays_along_a_chain(links: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, [Body::fixed().shape(Shape::chain((0..=links).map(|k| [k as f32, (k % 2) as f32])))]);
    advance(&mut world, 1);
    let cast = move |x: f32| world.cast_ray([x, 3.0], [0.0, -5.0], QueryFilter::default()).unwrap();
    Box::new(move || (1..100).for_each(|k| assert!(cast(0.5 * k as f32).is_some())))
}

fn reading_one_sensor(count: usize) -> Job {
    let (mut world, map) = super::steps::with_sleepers(count);
    let zone = world.add_shape(map, Shape::circle(3.0).offset([9.0, 0.0]).sensor(true)).unwrap();
    advance(&mut world, 2);
    Box::new(move || (0..100).for_each(|_| assert_eq!(world.shape(zone).unwrap().sensor_overlaps().count(), 7)))
}
