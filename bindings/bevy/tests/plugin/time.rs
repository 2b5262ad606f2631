//! Interpolation, pausing, and other schedules.

use crate::support::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;

/// A body that goes one unit in each step.
fn mover(plugin: SkerryPlugin) -> (Game, Entity) {
    let mut game = Game::with(plugin);
    let body = game.spawn((RigidBody::Kinematic, LinearVelocity(Vec2::X / DT), AngularVelocity(0.1 / DT)));
    (game, body)
}

#[test]
fn frames_show_even_motion_and_steps_see_the_true_pose() {
    let (mut game, body) = mover(SkerryPlugin::default());
    game.add_systems(FixedUpdate, |transform: Single<&Transform>| assert_eq!(transform.translation.x.fract(), 0.0));
    game.steps(1);
    for frame in 1..30 {
        game.frame(0.3 * DT);
        let steps = 0.3 * frame as f32;
        assert_near(game.position(body), [steps, 0.0], 1e-3);
        assert!(game.get::<Transform>(body).rotation.angle_between(Quat::from_rotation_z(0.1 * steps)) < 1e-3);
    }
}

#[test]
fn a_teleport_between_steps_is_kept_and_not_smeared() {
    let (mut game, body) = mover(SkerryPlugin::default());
    game.frame(3.25 * DT);
    game.entity(body).get_mut::<Transform>().unwrap().translation.x = 100.0;
    game.frame(0.25 * DT);
    assert_eq!(game.position(body).x, 100.0);
    game.frame(0.75 * DT);
    assert_eq!(game.true_position(body).x, 101.0);
    assert_near(game.position(body), [100.25, 0.0], 1e-3);
}

#[test]
fn what_is_written_between_the_step_and_the_writeback_is_kept() {
    let (mut game, body) = mover(SkerryPlugin::default().without_interpolation());
    let meddle = |body: Single<(&mut Transform, &mut LinearVelocity)>| {
        let (mut transform, mut velocity) = body.into_inner();
        (transform.translation.y, velocity.x) = (50.0, 0.0);
    };
    game.add_systems(
        FixedPostUpdate,
        meddle.run_if(run_once).after(PhysicsSystems::Step).before(PhysicsSystems::Writeback),
    );
    game.steps(2);
    assert_eq!(game.true_position(body), Vec2::new(0.0, 50.0));
}

#[test]
fn a_pause_holds_bodies_still_and_lets_changes_through() {
    let (mut game, body) = mover(SkerryPlugin::default());
    game.steps(3);
    game.world_mut().resource_mut::<PhysicsTime>().paused = true;
    let late = game.spawn(ball(0.0, 9.0));
    game.steps(1);
    for _ in 0..5 {
        game.frame(0.3 * DT);
        assert_eq!(game.position(body).x, 3.0);
    }
    assert_eq!(game.true_position(late).y, 9.0);
    game.world_mut().resource_mut::<PhysicsTime>().paused = false;
    game.frame(0.1 * DT);
    assert_eq!(game.position(body).x, 3.0);
}

#[test]
fn speed_scales_each_step() {
    let (mut game, body) = mover(SkerryPlugin::default());
    game.world_mut().resource_mut::<PhysicsTime>().speed = 0.25;
    game.steps(8);
    assert_eq!(game.true_position(body).x, 2.0);
}

#[test]
fn in_another_schedule_it_steps_by_that_ones_time() {
    let (mut game, body) = mover(SkerryPlugin::default().in_schedule(PostUpdate));
    game.frame(0.5 * DT);
    assert_eq!(game.get::<GlobalTransform>(body).translation().x, 0.5);
    game.world_mut().resource_mut::<PhysicsTime>().timestep = Some(DT);
    game.frame(0.1);
    assert_eq!(game.position(body).x, 1.5);
}

#[test]
fn a_run_condition_pauses_it_too() {
    use PhysicsSystems::*;
    for sets in [&[Sync, Step, Writeback][..], &[Step]] {
        let (mut game, body) = mover(SkerryPlugin::default());
        for &set in sets {
            game.configure_sets(FixedPostUpdate, set.run_if(run_once));
        }
        game.entity(body).insert(Collider::circle(1.0));
        game.spawn((Collider::circle(5.0), Sensor));
        assert_eq!(game.messages::<CollisionStart>(5).len(), 1);
        for _ in 0..5 {
            game.frame(0.4 * DT);
            assert_eq!(game.position(body).x, 1.0);
        }
    }
}

#[test]
fn writing_one_axis_in_every_frame_leaves_the_other_alone() {
    let (mut game, body) = mover(SkerryPlugin::default());
    game.entity(body).insert(LinearVelocity(Vec2::ONE / DT));
    game.add_systems(Update, |mut transform: Single<&mut Transform>| transform.translation.y = 0.0);
    (0..51).for_each(|_| game.frame(0.4 * DT));
    assert_eq!(game.true_position(body).x, 20.0);
}

#[test]
fn a_body_that_is_disabled_between_steps_comes_back_at_its_true_pose() {
    let (mut game, body) = mover(SkerryPlugin::default());
    game.frame(3.25 * DT);
    game.entity(body).insert(Disabled);
    game.steps(2);
    game.entity(body).remove::<Disabled>();
    game.steps(1);
    assert_eq!(game.true_position(body).x, 4.0);
}
