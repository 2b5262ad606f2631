//! The same bits with Bevy as without, and whatever Bevy does besides.

use crate::random_game::{self, Tag};
use crate::support::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;
use bevy_skerry2d::skerry2d::{self, Body, Shape};
use fastrand::Rng;

#[test]
fn a_scene_has_the_hash_of_the_same_scene_without_bevy() -> skerry2d::Result<()> {
    let mut game = Game::new();
    let mut plain = skerry2d::World::new(skerry2d::Settings::default())?;

    // The engine gets the bodies from the bottom up and from left to right. Bevy gets them in another order.
    let floor = plain.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(60.0, 2.0).friction(0.9)))?;
    let pool = Shape::rectangle(4.0, 1.0).fluid(skerry2d::Fluid::new(2.0, 1.0));
    plain.add_body(Body::fixed().at([-2.0, 0.5]).shape(pool))?;
    let walker = Body::kinematic().at([-9.0, 1.0]).shape(Shape::capsule([0.0, -0.5], [0.0, 0.5], 0.25));
    let walker = plain.add_character(walker, skerry2d::Character::default().mass(70.0))?;
    let hammer = [Shape::rectangle(2.0, 0.25), Shape::circle(0.5).offset([1.0, 0.0]).density(4.0)];
    let hammer = plain.add_body(Body::dynamic().at([8.0, 1.5]).angular_velocity(2.0).shapes(hammer))?;
    let places = || (0..60).map(|number| [(number % 10) as f32 - 4.5, (number / 10) as f32 * 1.25 + 2.0]);
    let mut last = floor;
    for place in places() {
        last = plain.add_body(Body::dynamic().at(place).velocity([1.0, 0.0]).shape(Shape::rectangle(0.75, 1.0)))?;
    }
    plain.add_joint(skerry2d::Joint::revolute(floor, hammer).at([7.0, 1.5]).motor(2.0, 100.0))?;

    let crate_at =
        |[x, y]: [f32; 2]| (RigidBody::Dynamic, Collider::rectangle(0.75, 1.0), at(x, y), LinearVelocity(Vec2::X));
    let crates: Vec<_> = places().rev().map(|place| game.spawn(crate_at(place))).collect();
    let head = (Collider::circle(0.5), at(1.0, 0.0), Density(4.0));
    let its_hammer = game.spawn((
        RigidBody::Dynamic,
        Collider::rectangle(2.0, 0.25),
        at(8.0, 1.5),
        AngularVelocity(2.0),
        children![head],
    ));
    let its_floor = game.spawn((Collider::rectangle(60.0, 2.0), at(0.0, -1.0), Friction(0.9)));
    game.spawn(Joint::revolute(its_floor, its_hammer).at(Vec2::new(7.0, 1.5)).motor(2.0, 100.0));
    game.spawn((Collider::rectangle(4.0, 1.0), at(-2.0, 0.5), Fluid::new(2.0, 1.0)));
    let its_walker = game.spawn((
        RigidBody::Kinematic,
        Collider::capsule(0.25, 1.0),
        at(-9.0, 1.0),
        Character::default().mass(70.0),
    ));

    for step in 0..300 {
        if step == 100 {
            plain.body_mut(last)?.apply_impulse([0.0, 5.0])?;
            game.entity(crates[0]).insert(ExternalImpulse::new(Vec2::new(0.0, 5.0)));
        }
        plain.move_character(walker, skerry2d::Vec2::new(2.0, -3.0) * DT, DT)?;
        plain.step(DT)?;
        game.entity(its_walker).insert(WalkVelocity(Vec2::new(2.0, -3.0)));
        game.steps(1);
        assert_eq!(game.physics().world().state_hash(), plain.state_hash(), "at step {step}");
    }
    assert_eq!(game.position(crates[0]).to_array(), plain.body(last)?.position().to_array());
    Ok(())
}

#[derive(Component)]
struct Junk<const KIND: u8>;

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Hidden;

#[derive(Resource, Default)]
struct Hashes(Vec<u64>);

/// Moves entities to other archetypes and rows, uses up entity numbers, and marks components as changed.
fn stir(world: &mut World, rng: &mut Rng) {
    for entity in random_game::tagged(world) {
        let mut entity = world.entity_mut(entity);
        match rng.u8(..12) {
            0 => _ = entity.insert(Junk::<0>),
            1 => _ = entity.insert(Junk::<1>),
            2 => _ = entity.remove::<(Junk<0>, Junk<1>)>(),
            3 => _ = entity.get_mut::<Transform>().map(|mut own| own.set_changed()),
            4 => _ = entity.get_mut::<LinearVelocity>().map(|mut own| own.set_changed()),
            _ => {}
        }
    }
    let junk: Vec<_> = (0..rng.u8(..4)).map(|_| world.spawn(Junk::<2>).id()).collect();
    junk.into_iter().filter(|_| rng.bool()).for_each(|entity| _ = world.despawn(entity));
}

/// Plays the random game. All that `noise` decides must make no difference.
fn hashes(seed: u64, noise: u64) -> Vec<u64> {
    let plugin = SkerryPlugin::default().with_threads(noise as usize + 1);
    let mut game = Game::with(if noise == 0 { plugin.without_interpolation() } else { plugin });
    if noise == 2 {
        game.world_mut().register_disabling_component::<Hidden>();
    }
    random_game::set_up(game.world_mut(), noise);
    let play = move |world: &mut World| {
        let step = world.resource::<Hashes>().0.len() as u64;
        random_game::play(world, seed, step, |mut entity| _ = entity.insert(Disabled));
    };
    let record = |physics: Res<Physics>, mut hashes: ResMut<Hashes>| hashes.0.push(physics.world().state_hash());
    game.init_resource::<Hashes>().add_systems(FixedUpdate, play).add_systems(FixedLast, record);
    let mut rng = Rng::with_seed(noise);
    while game.world().resource::<Hashes>().0.len() < 200 {
        if noise > 0 {
            stir(game.world_mut(), &mut rng);
        }
        game.frame(if noise > 0 { 2.5 * DT * rng.f32() } else { DT });
    }
    game.world().resource::<Hashes>().0[..200].to_vec()
}

#[test]
fn archetypes_spawn_order_threads_and_the_frame_rate_change_no_bit() {
    for seed in 0..4 * fuzz() {
        let expected = hashes(seed, 0);
        for noise in 1..3 {
            let first_difference = hashes(seed, noise).iter().zip(&expected).position(|(a, b)| a != b);
            assert_eq!(first_difference, None, "seed {seed}, noise {noise}");
        }
    }
}

/// What the engine holds for each tag, without what depends on history.
fn contents(game: &mut Game) -> Vec<(String, Vec<f32>)> {
    let mut contents = Vec::new();
    for entity in random_game::tagged(game.world_mut()) {
        let (tag, physics) = (game.get::<Tag>(entity), game.physics());
        if let Some(body) = physics.body(entity) {
            let numbers = [body.position().to_array(), body.rotation().to_array()].concat();
            contents.push((format!("{tag:?} {:?} {}", body.body_type(), body.is_enabled()), numbers));
        }
        if let Some(shape) = physics.shape(entity) {
            let owner = game.get::<Tag>(physics.body_entity(shape.body().id()));
            let options = (shape.material(), shape.filter(), shape.is_sensor(), shape.fluid());
            let numbers = game.bounds(entity).iter().flat_map(Vec2::to_array).collect();
            contents.push((format!("{tag:?} of {owner:?} {options:?}"), numbers));
        }
        if let Some(joint) = physics.joint(entity) {
            let bodies = joint.bodies().map(|body| game.get::<Tag>(physics.body_entity(body)));
            contents.push((format!("{tag:?} {:?} {bodies:?} {:?}", joint.kind(), joint.break_torque()), Vec::new()));
        }
    }
    let world = game.physics().world();
    contents.push((format!("{:?}", (world.body_count(), world.shapes().count(), world.joint_count())), Vec::new()));
    contents
}

#[test]
fn after_any_edits_the_engine_holds_what_a_fresh_start_would_give_it() {
    for seed in 0..12 * fuzz() {
        let mut game = Game::new();
        random_game::set_up(game.world_mut(), 0);
        for step in 0..150 {
            random_game::play(game.world_mut(), seed, step, |mut entity| _ = entity.insert(Disabled));
            game.steps(1);
        }
        // A character may be refused or wait for room, and then keeps what it had.
        for entity in random_game::tagged(game.world_mut()) {
            game.entity(entity).remove::<Character>();
        }
        game.world_mut().resource_mut::<PhysicsTime>().paused = true;
        game.steps(1);
        let edited = contents(&mut game);
        game.world_mut().resource_mut::<Physics>().reset();
        game.steps(1);
        let fresh = contents(&mut game);
        for ((edited, its_numbers), (fresh, numbers)) in edited.iter().zip(&fresh) {
            assert_eq!(edited, fresh, "seed {seed}");
            let is_near = its_numbers.iter().zip(numbers).all(|(a, b)| (a - b).abs() < 1e-3);
            assert!(is_near, "seed {seed}, {edited}: {its_numbers:?} is not {numbers:?}");
        }
    }
}

#[test]
fn bodies_at_one_place_are_created_in_the_order_of_spawning() {
    let mut game = Game::new();
    // A freed entity number comes back, so `Entity` does not sort as spawning did.
    let [first, second] = [(); 2].map(|()| game.spawn(()));
    game.entity(second).insert(ball(0.0, 0.0));
    game.entity(first).insert(ball(0.0, 0.0));
    game.steps(1);
    assert_eq!([second, first].map(|entity| game.physics().body(entity).unwrap().id().index()), [0, 1]);
}
