//! Steps of worlds in which a shortcut could stop paying.

use super::*;

cases! {
    Linear: volley, volley_across_a_crowd, asteroids, swarm_and_train, shots_and_a_stray, pile_among_asteroids,
        tall_column, long_row, balls_on_a_moving_chain, spinning_body, spinning_kinematic_body, fast_body_over_tiles,
        bulky_bodies_adrift, mixed_sizes, crates_on_a_raft, heavy_crates_on_a_raft, hub_of_joints, loaded_tree, units_with_sensors, crowd_in_one_sensor,
        crowd_in_one_pool, rain_on_tiles, many_fast_kinematic_bodies, sleepers_that_all_wake, plank_through_one_way_tiles,
        ball_in_a_heap_of_boxes;
    Flat: ball_among_sleepers, bullets_among_sleepers, ball_on_a_tile_map, fast_paddle_among_sleepers;
}

fn volley(count: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, (0..count).map(|k| ball(0.05, Vec2::Y * 0.5 * k as f32).bullet(true).velocity([200.0, 0.0])));
    stepping(world)
}

fn volley_across_a_crowd(count: usize) -> Job {
    let mut world = new_world(0.0);
    let bullet = |k| ball(0.05, in_square(k, count, 3.0)).bullet(true).velocity([0.0, 60.0]);
    add_all(&mut world, shuffled(count).into_iter().map(bullet));
    add_all(&mut world, (0..count).map(|k| crate_at(in_square(k, count, 3.0) + 1.5).velocity([0.0, 0.2])));
    stepping(world)
}

fn with_asteroids(count: usize) -> World {
    let mut world = new_world(0.0);
    add_all(&mut world, far_flung(count).map(|at| ball(0.5, at).velocity(50.0 * at.perp().normalize())));
    world
}

fn asteroids(count: usize) -> Job {
    stepping(with_asteroids(count))
}

fn pile_among_asteroids(count: usize) -> Job {
    let mut world = with_asteroids(count);
    add_all(&mut world, (0..count).map(|k| ball(0.5, in_square(k, count, 1.3)).velocity([9.0, 5.0])));
    stepping(world)
}

fn swarm_and_train(count: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, shuffled(count).into_iter().map(|k| ball(0.1, in_square(k, count, 1.0)).velocity([10.0, 0.0])));
    add_all(&mut world, [Body::kinematic().at([-5000.0, 0.0]).velocity([-900.0, 0.0]).shape(Shape::circle(1.0))]);
    stepping(world)
}

fn shots_and_a_stray(count: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, (0..count).map(|k| crate_at(in_square(k, count, 2.0)).velocity([0.5, 0.0])));
    let shot = |k| ball(0.05, in_square(k, count, 2.0) + 1.0).bullet(true).velocity([30.0, 0.0]);
    add_all(&mut world, (0..count).step_by(10).map(shot));
    add_all(&mut world, [ball(0.5, Vec2::splat(-1000.0)).velocity([0.0, -990.0])]);
    stepping(world)
}

fn in_line(count: usize, along: Vec2) -> Job {
    let mut world = new_world(0.0);
    let sideways = |k: usize| along.perp() * (k % 7) as f32;
    add_all(&mut world, shuffled(count).into_iter().map(|k| ball(0.4, along * k as f32).velocity(sideways(k))));
    stepping(world)
}

fn tall_column(count: usize) -> Job {
    in_line(count, Vec2::Y)
}

fn long_row(count: usize) -> Job {
    in_line(count, Vec2::X)
}

fn balls_on_a_moving_chain(links: usize) -> Job {
    let mut world = new_world(10.0);
    let chain = Shape::chain((0..=links).map(|k| [0.2 * k as f32, 0.001 * (k % 2) as f32]));
    add_all(&mut world, [Body::kinematic().velocity([-3.0, 0.0]).shape(chain)]);
    add_all(&mut world, (1..links / 10).map(|k| ball(0.3, Vec2::new(2.0 * k as f32, 0.3)).velocity([3.0, 0.0])));
    stepping(world)
}

fn spinning(kind: BodyType, shapes: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, [Body::new(kind).angular_velocity(3.0).shapes(lattice(shapes))]);
    add_all(
        &mut world,
        [Body::fixed().at([1e4, 0.0]).shape(tile(0)), ball(0.5, Vec2::splat(-1e4)).velocity([40.0, 0.0])],
    );
    stepping(world)
}

fn spinning_body(shapes: usize) -> Job {
    spinning(BodyType::Dynamic, shapes)
}

fn spinning_kinematic_body(shapes: usize) -> Job {
    spinning(BodyType::Kinematic, shapes)
}

fn fast_body_over_tiles(shapes: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, [Body::fixed().shapes((0..2 * shapes).map(tile))]);
    add_all(&mut world, [Body::dynamic().at([0.0, 1.3]).velocity([60.0, 0.0]).shapes((0..shapes).map(tile))]);
    stepping(world)
}

fn bulky_bodies_adrift(shapes: usize) -> Job {
    let mut world = new_world(0.0);
    let count = shapes / 40;
    let ship = |k| Body::dynamic().at(in_square(k, count, 30.0)).velocity([(k % 5) as f32 * 9.0, (k % 3) as f32 * 9.0]);
    add_all(&mut world, (0..count).map(|k| ship(k).angular_velocity(1.0).shapes(lattice(40))));
    stepping(world)
}

fn mixed_sizes(count: usize) -> Job {
    let mut world = new_world(0.0);
    // A heap of grit, and more boulders than that, which set the scale.
    add_all(&mut world, (0..count).map(|k| ball(0.02, -in_square(k, count, 0.07)).velocity([1.0, 0.0])));
    add_all(&mut world, (0..=count).map(|k| ball(20.0, in_square(k, count, 60.0) + 99.0).velocity([1.0, 0.0])));
    stepping(world)
}

fn crates_on_a_raft(count: usize) -> Job {
    on_a_raft(count, |_| 1.0)
}

fn heavy_crates_on_a_raft(count: usize) -> Job {
    on_a_raft(count, |k| if k % 2 == 0 { 1e6 } else { 1.0 })
}

fn on_a_raft(count: usize, mass_of: fn(usize) -> f32) -> Job {
    let mut world = new_world(10.0);
    let length = count as f32;
    add_all(&mut world, [Body::fixed().at([0.5 * length, -1.5]).shape(Shape::rectangle(2.0 * length, 1.0))]);
    add_all(&mut world, [Body::dynamic().can_sleep(false).shapes((0..count).map(tile))]);
    add_all(&mut world, (0..count).map(|k| crate_at(Vec2::new(k as f32, 0.4)).mass(mass_of(k)).velocity([1.0, 0.0])));
    stepping(world)
}

/// Its leaves are far too heavy for the lanes.
fn loaded_tree(count: usize) -> Job {
    let mut world = new_world(10.0);
    let part = |k: usize| ball(0.2, in_square(k, count, 1.0)).mass(if 2 * k > count { 1000.0 } else { 1.0 });
    let parts = add_all(&mut world, [Body::fixed()].into_iter().chain((1..count).map(part)));
    (1..count).for_each(|k| _ = world.add_joint(Joint::weld(parts[k / 2], parts[k])).unwrap());
    stepping(world)
}

fn hub_of_joints(count: usize) -> Job {
    let mut world = new_world(0.0);
    let hub = world.add_body(Body::dynamic().mass(1e6).velocity([5.0, 0.0]).shape(Shape::circle(0.3))).unwrap();
    for spoke in add_all(&mut world, (0..count).map(|k| ball(0.3, in_square(k, count, 0.7) + 1.0).velocity([5.0, 0.0])))
    {
        world.add_joint(Joint::weld(hub, spoke).at(world.body(spoke).unwrap().position())).unwrap();
    }
    stepping(world)
}

fn units_with_sensors(count: usize) -> Job {
    let mut world = new_world(0.0);
    let unit = |k| ball(0.3, in_square(k, count, 2.0)).velocity([(k % 3) as f32, 0.0]);
    add_all(&mut world, (0..count).map(|k| unit(k).shape(Shape::circle(2.5).sensor(true))));
    stepping(world)
}

fn crowd_in(zone: Shape, count: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, (0..count).map(|k| ball(0.3, in_square(k, count, 1.0)).velocity([30.0, 0.0])));
    add_all(&mut world, [Body::fixed().shape(zone)]);
    stepping(world)
}

fn crowd_in_one_sensor(count: usize) -> Job {
    crowd_in(Shape::circle((count as f32).sqrt()).sensor(true), count)
}

fn crowd_in_one_pool(count: usize) -> Job {
    crowd_in(Shape::rectangle(1e4, 1e4).fluid(Fluid::new(1.0, 0.01)), count)
}

fn rain_on_tiles(count: usize) -> Job {
    let mut world = new_world(10.0);
    add_all(&mut world, [Body::fixed().shapes((0..count).map(tile))]);
    let drop = |k: usize| {
        ball(0.05, Vec2::new(k as f32, 4.0 + (k % 40) as f32)).velocity([0.0, -60.0]).bullet(k.is_multiple_of(2))
    };
    add_all(&mut world, (0..count).map(drop));
    stepping(world)
}

fn many_fast_kinematic_bodies(count: usize) -> Job {
    let mut world = new_world(0.0);
    let speed = |k: usize| if k == 0 { 900.0 } else { 30.0 };
    let car = |k| Body::kinematic().at(in_square(k, count, 4.0)).velocity([-speed(k), 0.0]).shape(Shape::circle(0.5));
    add_all(&mut world, (0..count).map(car));
    add_all(&mut world, (0..count).map(|k| ball(0.1, in_square(k, count, 4.0) + 2.0).velocity([20.0, 0.0])));
    stepping(world)
}

/// Crates asleep on a floor of tiles that is one body.
pub(super) fn with_sleepers(count: usize) -> (World, BodyId) {
    let mut world = new_world(10.0);
    let map = world.add_body(Body::fixed().shapes((0..count).map(tile))).unwrap();
    add_all(&mut world, (0..count).map(|k| crate_at(Vec2::new(k as f32, 0.4))));
    advance(&mut world, 40);
    assert_eq!(world.stats().awake_bodies, 0);
    (world, map)
}

fn sleepers_that_all_wake(count: usize) -> Job {
    let (mut world, _) = with_sleepers(count);
    let asleep = world.snapshot();
    Box::new(move || {
        world.restore(&asleep);
        world.set_gravity([0.0, -9.0]).unwrap();
        advance(&mut world, 2);
    })
}

fn plank_through_one_way_tiles(count: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, [Body::fixed().shapes((0..count).map(|k| tile(k).one_way([0.0, 1.0])))]);
    add_all(&mut world, [Body::dynamic().at([0.3, -0.9]).velocity([0.0, 0.1]).shapes((0..count).map(tile))]);
    stepping(world)
}

fn among_sleepers(count: usize, bodies: impl IntoIterator<Item = Body>) -> Job {
    let (mut world, _) = with_sleepers(count);
    add_all(&mut world, bodies.into_iter().map(|body| body.gravity_scale(0.0)));
    stepping(world)
}

fn ball_among_sleepers(count: usize) -> Job {
    among_sleepers(count, (0..20).map(|k| ball(0.3, Vec2::new(k as f32, 1.2)).velocity([9.0, 0.0])))
}

fn bullets_among_sleepers(count: usize) -> Job {
    among_sleepers(count, (0..20).map(|k| ball(0.05, Vec2::new(k as f32, 1.0)).velocity([90.0, 0.0]).bullet(true)))
}

fn fast_paddle_among_sleepers(count: usize) -> Job {
    let paddle =
        |k: usize| Body::kinematic().at([2.0 * k as f64, 1.5]).velocity([200.0, 0.0]).shape(Shape::circle(0.5));
    among_sleepers(count, (0..20).map(paddle))
}

fn ball_on_a_tile_map(tiles: usize) -> Job {
    let mut world = new_world(10.0);
    add_all(&mut world, [Body::fixed().shapes((0..tiles).map(tile))]);
    add_all(&mut world, (0..20).map(|k| ball(0.4, Vec2::new(k as f32, 0.4)).velocity([9.0, 0.0])));
    stepping(world)
}

/// Each turn of the job begins with no seams known.
fn ball_in_a_heap_of_boxes(count: usize) -> Job {
    Box::new(move || {
        let mut world = new_world(10.0);
        add_all(&mut world, (0..count).map(|k| Body::fixed().angle(k as f64).shape(Shape::rectangle(1.0, 1.0))));
        add_all(&mut world, [ball(0.5, Vec2::new(0.1, 0.3))]);
        advance(&mut world, 3);
    })
}
