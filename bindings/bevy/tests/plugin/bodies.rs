//! Bodies and their options.

use crate::support::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;
use std::f32::consts::PI;

#[test]
fn a_body_falls_and_its_components_follow() {
    let mut game = Game::new();
    let ball = game.spawn((
        RigidBody::Dynamic,
        Collider::circle(0.5),
        Transform::from_xyz(0.0, 0.0, 7.0),
        AngularVelocity(4.0),
    ));
    game.steps(64);
    let transform = game.get::<Transform>(ball);
    assert_near(game.position(ball), [0.0, -5.0], 0.03);
    assert_near(game.get::<LinearVelocity>(ball).0, [0.0, -10.0], 1e-3);
    assert_eq!(transform.translation.z, 7.0);
    assert!(transform.rotation.angle_between(Quat::from_rotation_z(4.0)) < 2e-3);
    assert_eq!(game.get::<GlobalTransform>(ball).translation(), transform.translation);
}

#[test]
fn pixels_are_one_setting() {
    let mut game = Game::with(SkerryPlugin::default().with_pixels_per_meter(50.0).without_interpolation());
    game.spawn((Collider::rectangle(1000.0, 100.0), at(0.0, -50.0)));
    game.spawn((Collider::rectangle(400.0, 400.0), at(250.0, 200.0), Fluid::new(2.0, 3.0)));
    let [dry, wet] =
        [-200.0, 250.0].map(|x| game.spawn((RigidBody::Dynamic, Collider::rectangle(50.0, 50.0), at(x, 450.0))));
    game.steps(64);
    assert_near(game.position(dry), [-200.0, 450.0 - 250.0], 1.5);
    assert!((game.physics().body(dry).unwrap().mass() - 1.0).abs() < 1e-5, "a square metre weighs a kilogram");
    game.steps(600);
    assert_near(game.position(dry), [-200.0, 25.0], 0.5);
    assert_near(game.position(wet), [250.0, 400.0], 2.0);
}

#[test]
fn writing_a_transform_teleports_only_the_part_that_was_written() {
    let mut game = Game::weightless();
    let ball = game.spawn((ball(0.0, 0.0), AngularVelocity(20.0)));
    game.steps(64);
    game.entity(ball).insert(AngularVelocity(0.0)).get_mut::<Transform>().unwrap().translation.x = 30.0;
    let angle = game.physics().body(ball).unwrap().precise_angle();
    game.steps(1);
    assert_eq!(game.true_position(ball), Vec2::new(30.0, 0.0));
    assert_eq!(game.physics().body(ball).unwrap().precise_angle(), angle);

    game.entity(ball).get_mut::<Transform>().unwrap().rotation = Quat::IDENTITY;
    game.steps(1);
    assert!((game.physics().body(ball).unwrap().angle() - 6.0 * PI).abs() < 1e-5, "whole turns are kept");
}

#[test]
fn a_sprite_that_is_flipped_stays_so_on_a_body_that_cannot_turn() {
    let mut game = Game::new();
    let flipped = Quat::from_rotation_y(PI);
    let body =
        game.spawn((RigidBody::Dynamic, Collider::circle(0.5), FixedRotation, Transform::from_rotation(flipped)));
    game.steps(5);
    assert_eq!(game.get::<Transform>(body).rotation, flipped);
    assert!(game.position(body).y < 0.0);
}

#[test]
fn a_force_lasts_and_an_impulse_does_not() {
    let mut game = Game::weightless();
    let pushed = game.spawn((cube(0.0, 0.0), Mass(2.0), ExternalForce::new(Vec2::X * 6.0)));
    let off_center = ExternalImpulse { impulse: Vec2::X, point: Some(Vec2::new(0.0, 9.5)), ..default() };
    let kicked = game.spawn((cube(0.0, 10.0), off_center));
    game.steps(64);
    assert_near(game.get::<LinearVelocity>(pushed).0, [3.0, 0.0], 1e-3);
    assert_near(game.get::<LinearVelocity>(kicked).0, [1.0, 0.0], 1e-5);
    // A unit square's inertia is 1/6.
    assert!((game.get::<AngularVelocity>(kicked).0 - 3.0).abs() < 1e-4);
    assert_eq!(game.get::<ExternalImpulse>(kicked), default());
}

#[test]
fn options_reach_the_engine_and_go_back_to_their_defaults() {
    type Options = (
        (
            LinearDamping,
            AngularDamping,
            GravityScale,
            Mass,
            FixedRotation,
            FixedPosition,
            Bullet,
            SleepingDisabled,
            Boost,
        ),
        (Density, Friction, Restitution, RollingResistance, SurfaceSpeed, FrictionRule, RestitutionRule),
        (CollisionLayers, Sensor, OneWay, PreSolve),
    );
    let options: Options = (
        (
            LinearDamping(0.5),
            AngularDamping(0.25),
            GravityScale(2.0),
            Mass(3.0),
            FixedRotation,
            FixedPosition,
            Bullet,
            SleepingDisabled,
            Boost(2),
        ),
        (
            Density(4.0),
            Friction(0.1),
            Restitution(0.2),
            RollingResistance(0.3),
            SurfaceSpeed(5.0),
            FrictionRule(Combine::Min),
            RestitutionRule(Combine::Average),
        ),
        (CollisionLayers::new(2, 4), Sensor, OneWay(Vec2::Y), PreSolve),
    );
    use bevy_skerry2d::skerry2d::{self as engine, Body, InteractionFilter, Shape};
    let plain = Body::dynamic().shape(Shape::circle(0.5));
    let shape = (Shape::circle(0.5).density(4.0).friction(0.1).restitution(0.2).rolling_resistance(0.3))
        .surface_speed(5.0)
        .friction_rule(engine::Combine::Min)
        .restitution_rule(engine::Combine::Average)
        .filter(InteractionFilter::default().collision(2, 4).sensor(2, 4).fluid(2, 4))
        .sensor(true)
        .one_way([0.0, 1.0])
        .pre_solve(true);
    let full = (Body::dynamic().linear_damping(0.5).angular_damping(0.25).gravity_scale(2.0).mass(3.0))
        .fixed_rotation(true)
        .fixed_position(true)
        .bullet(true)
        .can_sleep(false)
        .boost(2)
        .shape(shape);

    let mut game = Game::weightless();
    let [born_with, given] = [game.spawn((ball(0.0, 0.0), options)), game.spawn(ball(0.0, 0.0))];
    game.world_mut().resource_mut::<PhysicsTime>().paused = true;
    let described = |game: &Game, entity| {
        // A copy of the world, in which the user data can be taken out.
        let mut world = game.physics().world().clone();
        world.body_mut(game.physics().body(entity).unwrap().id()).unwrap().set_user_data(0);
        world.shape_mut(game.physics().shape(entity).unwrap().id()).unwrap().set_user_data(0);
        world.body(game.physics().body(entity).unwrap().id()).unwrap().description()
    };
    game.steps(1);
    assert_eq!([described(&game, born_with), described(&game, given)], [full.clone(), plain.clone()]);
    game.entity(born_with).remove::<Options>();
    game.entity(given).insert(options);
    game.steps(1);
    assert_eq!([described(&game, born_with), described(&game, given)], [plain, full]);
}

#[test]
fn mass_properties_override_mass() {
    let mut game = Game::weightless();
    let body = game.spawn((cube(0.0, 0.0), Mass(2.0), MassProperties { mass: 5.0, ..default() }));
    let mass = |game: &mut Game| {
        game.steps(1);
        game.physics().body(body).unwrap().mass()
    };
    assert_eq!(mass(&mut game), 5.0);
    game.entity(body).insert(Mass(3.0));
    assert_eq!(mass(&mut game), 5.0);
    game.entity(body).remove::<MassProperties>();
    assert_eq!(mass(&mut game), 3.0);
    game.entity(body).remove::<Mass>();
    assert_eq!(mass(&mut game), 1.0);
}

#[test]
fn settings_reach_the_engine() {
    let mut game = Game::new();
    game.insert_resource(PhysicsSettings::default().substeps(8).sleep(false)).insert_resource(Gravity(Vec2::X));
    game.steps(1);
    let world = game.physics().world();
    assert_eq!((world.substeps(), world.allows_sleep(), world.gravity().to_array()), (8, false, [1.0, 0.0]));
}

#[test]
fn a_body_that_sleeps_is_marked_and_never_written() {
    let mut game = Game::with(SkerryPlugin::default());
    game.spawn((Collider::rectangle(20.0, 2.0), at(0.0, -1.0)));
    let [low, high] = [0.5, 1.5].map(|y| game.spawn(cube(0.0, y)));
    game.steps(100);
    assert!(game.has::<Sleeping>(low) && game.has::<Sleeping>(high));
    assert_eq!(game.get::<LinearVelocity>(high).0, Vec2::ZERO);

    type Written = Or<(Changed<Transform>, Changed<LinearVelocity>, Changed<AngularVelocity>)>;
    let mut written = SystemState::<Query<(), Written>>::new(game.world_mut());
    written.get(game.world()).unwrap();
    (0..10).for_each(|_| game.frame(0.7 * DT));
    assert_eq!(written.get(game.world()).unwrap().iter().count(), 0);

    game.entity(low).remove::<Sleeping>();
    game.steps(1);
    assert!(!game.has::<Sleeping>(high));
    game.entity(high).insert(Sleeping);
    game.steps(1);
    assert!(game.has::<Sleeping>(low));
}

#[test]
fn changes_that_cancel_within_a_frame_change_nothing() {
    let (mut game, _) = Game::with_floor();
    let body = game.spawn(cube(0.0, 0.5));
    game.steps(100);
    let hash = game.physics().world().state_hash();
    let parts = game.entity(body).take::<(Collider, RigidBody)>().unwrap();
    game.entity(body).insert((parts, Sensor, Disabled)).remove::<(Sensor, Disabled)>();
    let passing = game.spawn(ball(0.0, 1.0));
    game.entity(passing).despawn();
    game.steps(1);
    assert_eq!(game.physics().world().state_hash(), hash);
}

#[test]
fn a_disabled_entity_leaves_the_world_and_comes_back_as_it_was() {
    let mut game = Game::weightless();
    let body = game.spawn((ball(0.0, 0.0), LinearVelocity(Vec2::X)));
    game.steps(32);
    game.entity(body).insert(Disabled);
    game.steps(32);
    assert_eq!(game.physics().world().body_count(), 0);
    game.entity(body).remove::<Disabled>();
    game.steps(32);
    assert_near(game.position(body), [1.0, 0.0], 1e-5);
}

#[test]
fn a_body_that_becomes_static_stops() {
    let mut game = Game::new();
    let body = game.spawn(ball(0.0, 0.0));
    game.steps(10);
    let position = game.position(body);
    game.entity(body).remove::<RigidBody>();
    game.steps(10);
    assert_eq!((game.position(body), game.get::<LinearVelocity>(body).0), (position, Vec2::ZERO));
}

#[test]
fn a_sleeper_that_is_cloned_or_comes_back_in_the_air_falls() {
    let (mut game, _) = Game::with_floor();
    let sleeper = game.spawn(cube(0.0, 0.5));
    game.steps(64);
    let clone = game.entity(sleeper).clone_and_spawn();
    game.entity(clone).insert(at(5.0, 3.0));
    game.entity(sleeper).insert((Disabled, at(0.0, 3.0)));
    game.steps(1);
    game.entity(sleeper).remove::<Disabled>();
    game.steps(64);
    assert_near(game.position(clone), [5.0, 0.5], 0.01);
    assert_near(game.position(sleeper), [0.0, 0.5], 0.01);
}

#[test]
fn a_shape_that_the_engine_has_lost_is_made_from_the_next_collider() {
    let (mut game, floor) = Game::with_floor();
    game.steps(1);
    let id = game.physics().shape(floor).unwrap().id();
    game.world_mut().resource_mut::<Physics>().world_mut().remove_shape(id).unwrap();
    game.entity(floor).insert(Collider::circle(1.0));
    game.steps(1);
    assert_eq!(game.bounds(floor)[1], Vec2::X);
}

#[test]
fn it_goes_on_after_every_entity_is_despawned() {
    let (mut game, _) = Game::with_floor();
    for _ in 0..2 {
        game.steps(1);
        let world = game.world_mut();
        let all: Vec<_> = world.query_filtered::<Entity, Without<IsResource>>().iter(world).collect();
        all.into_iter().for_each(|entity| _ = world.try_despawn(entity));
        let body = game.spawn(ball(0.0, 0.0));
        game.steps(2);
        assert!(game.position(body).y < 0.0);
        game.entity(body).despawn();
        game.steps(1);
        assert_eq!(game.physics().world().body_count(), 0);
    }
}
