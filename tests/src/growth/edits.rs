//! Edits of worlds and of bodies that are large.

use super::steps::with_sleepers;
use super::*;

cases! {
    Flat: tile_edits_beside_sleepers, shape_edits_on_a_dynamic_body, shape_edits_on_a_kinematic_body,
        spawns_beside_sleepers, joints_to_the_map, teleports_beside_sleepers, compounds_beside_sleepers,
        craters_in_a_level;
    Linear: sensor_over_a_map, adding_far_flung_bodies, adding_a_long_row, looking_before_each_spawn,
        building_a_body_shape_by_shape, removing_every_body, removing_a_hub, removing_every_tile, joining_to_one_hub,
        unhooking_from_a_hub, cutting_a_net, removing_knots_of_a_net, tearing_a_net, lightening_knots_of_a_net,
        changing_gravity_for_each_body;
}

fn tile_edits_beside_sleepers(count: usize) -> Job {
    let (mut world, map) = with_sleepers(count);
    once_warm(move || {
        for k in 0..100 {
            let added = world.add_shape(map, tile(k).offset([k as f32, -9.0])).unwrap();
            world.shape_mut(added).unwrap().set_density(2.0).unwrap();
            world.remove_shape(added).unwrap();
        }
        advance(&mut world, 1);
    })
}

fn changing_gravity_for_each_body(count: usize) -> Job {
    let mut world = new_world(0.0);
    add_all(&mut world, (0..count).map(|k| ball(0.3, in_square(k, count, 1.0)).asleep(k % 2 == 0)));
    Box::new(move || {
        (0..count).for_each(|k| world.set_gravity([0.0, k as f32 / count as f32]).unwrap());
        advance(&mut world, 1);
    })
}

fn shape_edits_on(kind: BodyType, shapes: usize) -> Job {
    let mut world = new_world(0.0);
    let body = world.add_body(Body::new(kind).velocity([1.0, 0.0]).shapes(lattice(shapes))).unwrap();
    let mut oldest: std::collections::VecDeque<_> =
        world.body(body).unwrap().shapes().map(|shape| shape.id()).collect();
    once_warm(move || {
        for _ in 0..256 {
            let shape = oldest.pop_front().unwrap();
            let description = world.shape(shape).unwrap().description();
            world.remove_shape(shape).unwrap();
            oldest.push_back(world.add_shape(body, description).unwrap());
        }
    })
}

fn shape_edits_on_a_dynamic_body(shapes: usize) -> Job {
    shape_edits_on(BodyType::Dynamic, shapes)
}

fn shape_edits_on_a_kinematic_body(shapes: usize) -> Job {
    shape_edits_on(BodyType::Kinematic, shapes)
}

/// The job of an edit to a few balls high over the sleepers, and a step.
fn beside_sleepers(count: usize, mut edit: impl FnMut(&mut World, BodyId, &mut BodyId) + 'static) -> Job {
    let (mut world, map) = with_sleepers(count);
    let mut balls = add_all(&mut world, (0..50).map(|k| ball(0.3, Vec2::new(k as f32, 50.0)).gravity_scale(0.0)));
    advance(&mut world, 1);
    Box::new(move || {
        balls.iter_mut().for_each(|ball| edit(&mut world, map, ball));
        advance(&mut world, 1);
    })
}

fn spawns_beside_sleepers(count: usize) -> Job {
    beside_sleepers(count, |world, _, body| {
        let place = world.body(*body).unwrap().position();
        world.remove_body(*body).unwrap();
        *body = world.add_body(ball(0.3, place).gravity_scale(0.0)).unwrap();
    })
}

fn joints_to_the_map(count: usize) -> Job {
    beside_sleepers(count, |world, map, body| {
        let joint = world.add_joint(Joint::weld(map, *body)).unwrap();
        assert_eq!(world.arbiters_between(map, *body).unwrap().count(), 0);
        world.remove_joint(joint).unwrap();
    })
}

fn teleports_beside_sleepers(count: usize) -> Job {
    beside_sleepers(count, |world, _, body| {
        let place = world.body(*body).unwrap().position();
        world.body_mut(*body).unwrap().set_position([place.x, 110.0 - place.y]).unwrap();
    })
}

fn compounds_beside_sleepers(count: usize) -> Job {
    beside_sleepers(count, |world, _, _| {
        let group = world.add_group(InteractionGroup::default()).unwrap();
        let compound = world.add_compound(Compound::default().group(group)).unwrap();
        let limbs = add_all(world, [0.0, 1.0].map(|x| ball(0.3, Vec2::new(x, 80.0)).compound(compound)));
        world.add_joint(Joint::weld(limbs[0], limbs[1]).compound(compound)).unwrap();
        world.set_group(group, InteractionGroup::default().ignore(true)).unwrap();
        world.move_compound(compound, [0.0, 1.0], 0.1, [0.0, 80.0]).unwrap();
        world.remove_group(group).unwrap();
        world.remove_compound(compound).unwrap();
    })
}

fn sensor_over_a_map(count: usize) -> Job {
    let (mut world, _) = with_sleepers(count);
    let zone = Body::kinematic().shape(Shape::rectangle(4.0 * count as f32, 4.0).sensor(true));
    Box::new(move || {
        let sensor = world.add_body(zone.clone()).unwrap();
        advance(&mut world, 2);
        world.remove_body(sensor).unwrap();
    })
}

/// What one edit may rewrite of the strips has a bound, which only worlds of several thousand bodies reach. So the jobs that
/// fill the strips are this many times larger.
const LARGER: usize = 8;

fn adding_far_flung_bodies(count: usize) -> Job {
    let count = LARGER * count;
    Box::new(move || _ = add_all(&mut new_world(0.0), far_flung(count).map(|at| ball(0.5, at))))
}

fn adding_a_long_row(count: usize) -> Job {
    let count = LARGER * count;
    let order = shuffled(count);
    Box::new(move || _ = add_all(&mut new_world(0.0), order.iter().map(|&k| ball(0.4, Vec2::X * k as f32))))
}

fn looking_before_each_spawn(count: usize) -> Job {
    let count = LARGER * count;
    let order = shuffled(count);
    Box::new(move || {
        let mut world = new_world(0.0);
        for place in order.iter().map(|&k| in_square(k, count, 1.0)) {
            assert_eq!(world.overlap_point(place, QueryFilter::default()).unwrap(), []);
            world.add_body(ball(0.4, place)).unwrap();
        }
    })
}

fn building_a_body_shape_by_shape(shapes: usize) -> Job {
    Box::new(move || {
        let mut world = new_world(0.0);
        let body = world.add_body(Body::dynamic()).unwrap();
        (0..shapes).for_each(|k| _ = world.add_shape(body, tile(k)).unwrap());
        advance(&mut world, 1);
    })
}

/// The job of an edit to a copy of the world.
fn on_a_copy(world: World, edit: impl Fn(&mut World) + 'static) -> Job {
    Box::new(move || edit(&mut world.clone()))
}

fn removing_every_body(count: usize) -> Job {
    let (world, _) = with_sleepers(count);
    let bodies: Vec<_> = world.bodies().map(|body| body.id()).collect();
    on_a_copy(world, move |world| bodies.iter().rev().for_each(|&body| world.remove_body(body).unwrap()))
}

fn removing_every_tile(count: usize) -> Job {
    let (world, map) = with_sleepers(LARGER / 2 * count);
    let tiles: Vec<_> = world.body(map).unwrap().shapes().map(|shape| shape.id()).collect();
    on_a_copy(world, move |world| tiles.iter().for_each(|&tile| world.remove_shape(tile).unwrap()))
}

/// A light body, and others that hang from it once they are joined.
fn with_hub(count: usize) -> (World, BodyId, impl Fn(&mut World) + use<>) {
    let mut world = new_world(10.0);
    let hub = world.add_body(ball(0.3, Vec2::ZERO).fixed_position(true)).unwrap();
    let spokes = add_all(&mut world, (0..count).map(|k| ball(0.3, in_square(k, count, 1.0) + 1.0)));
    (world, hub, move |world: &mut World| {
        for &spoke in &spokes {
            world.add_joint(Joint::weld(hub, spoke).at(world.body(spoke).unwrap().position())).unwrap();
        }
    })
}

fn joining_to_one_hub(count: usize) -> Job {
    let (world, _, join) = with_hub(count);
    on_a_copy(world, join)
}

fn removing_a_hub(count: usize) -> Job {
    let (mut world, hub, join) = with_hub(count);
    join(&mut world);
    world.body_mut(hub).unwrap().set_fixed_position(false);
    world.body_mut(hub).unwrap().set_velocity([0.0, 900.0]).unwrap();
    advance(&mut world, 1);
    on_a_copy(world, move |world| world.remove_body(hub).unwrap())
}

/// Unit vectors, of which no two neighbours are alike.
fn scattered(index: usize) -> Vec2 {
    Vec2::new(libm::cosf(index as f32), libm::sinf(index as f32))
}

/// The job of an edit to every third joint, on a copy of the world.
fn for_some_joints(world: World, edit: impl Fn(&mut World, JointId) + 'static) -> Job {
    let joints: Vec<_> = world.joints().map(|joint| joint.id()).step_by(3).collect();
    on_a_copy(world, move |world| joints.iter().for_each(|&joint| edit(world, joint)))
}

fn unhooking_from_a_hub(count: usize) -> Job {
    let (mut world, hub, join) = with_hub(count);
    join(&mut world);
    world.body_mut(hub).unwrap().set_fixed_position(false);
    for spoke in Vec::from_iter(world.bodies().map(|body| body.id()).filter(|&body| body != hub)) {
        world.body_mut(spoke).unwrap().apply_force(1e5 * scattered(spoke.index())).unwrap();
    }
    advance(&mut world, 1);
    for_some_joints(world, |world, joint| world.remove_joint(joint).unwrap())
}

/// A net of light knots that have just been jerked to and fro, so that each joint bears many times a knot's weight.
fn jerked_net(count: usize, hinge: impl Fn(Joint) -> Joint) -> (World, Vec<BodyId>) {
    let mut world = new_world(10.0);
    let jerk = |k: usize| 50.0 * scattered(k);
    let knots = add_all(&mut world, (0..count).map(|k| ball(0.1, in_square(k, count, 1.0)).velocity(jerk(k))));
    let side = count.isqrt() + 1;
    let pairs = (0..count)
        .flat_map(|k| [[k, k + 1], [k, k + side]])
        .filter(|&[a, b]| b < count && (b % side > 0 || b == a + side));
    for [a, b] in pairs {
        world.add_joint(hinge(Joint::revolute(knots[a], knots[b]).at(in_square(a, count, 1.0)))).unwrap();
    }
    (world, knots)
}

fn cutting_a_net(count: usize) -> Job {
    let (mut world, _) = jerked_net(count, |hinge| hinge);
    advance(&mut world, 1);
    for_some_joints(world, |world, joint| world.remove_joint(joint).unwrap())
}

fn removing_knots_of_a_net(count: usize) -> Job {
    let (mut world, knots) = jerked_net(count, |hinge| hinge);
    advance(&mut world, 1);
    on_a_copy(world, move |world| knots.iter().step_by(7).for_each(|&knot| world.remove_body(knot).unwrap()))
}

fn lightening_knots_of_a_net(count: usize) -> Job {
    let (mut world, knots) = jerked_net(count, |hinge| hinge);
    let set_masses = move |world: &mut World, mass: Option<f32>| {
        knots.iter().step_by(7).for_each(|&knot| world.body_mut(knot).unwrap().set_mass(mass).unwrap());
    };
    set_masses(&mut world, Some(1.0));
    advance(&mut world, 1);
    on_a_copy(world, move |world| set_masses(world, None))
}

fn tearing_a_net(count: usize) -> Job {
    let (world, _) = jerked_net(count, |hinge| hinge.break_force(100.0));
    on_a_copy(world, |world| {
        let before = world.joints().count();
        advance(world, 1);
        assert!((before / 10..before).contains(&world.joints().count()), "some joints break, and some hold");
    })
}

/// A level of hills with this many corners, a tenth of a metre apart, and a flat bottom. Each turn fills the craters at its
/// middle, and digs them again.
fn craters_in_a_level(corners: usize) -> Job {
    let mut world = new_world(10.0);
    let half = 0.05 * corners as f32;
    let top = (0..corners).map(|k| 0.1 * k as f32 - half).map(|x| [x, 3.0 * libm::sinf(0.2 * x) + libm::sinf(1.3 * x)]);
    let level = Shape::outlines([top.chain([[half, -30.0], [-half, -30.0]])]);
    let (_, [level]) = world.add_body_with_shapes(Body::fixed(), [level]).unwrap();
    once_warm(move || {
        for crater in -4..4 {
            let brush =
                |radius| PlacedShape::new(&Shape::circle(radius), [5.0 * f64::from(crater), -2.0], 0.0).unwrap();
            world.fill(level, &brush(2.1)).unwrap();
            assert!(world.carve(level, &brush(2.0), f32::INFINITY).unwrap().area > 12.0);
        }
        advance(&mut world, 1);
    })
}
