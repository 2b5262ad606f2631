//! Characters.

use crate::support::*;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;

fn hero(kind: RigidBody, y: f32) -> impl Bundle {
    (kind, Collider::capsule(0.3, 1.2), at(0.0, y), Character::default())
}

/// Runs at `speed` under gravity.
fn walk(game: &mut Game, hero: Entity, speed: f32, steps: u32) {
    for _ in 0..steps {
        let velocity = game.get::<WalkVelocity>(hero);
        game.entity(hero).insert(WalkVelocity(Vec2::new(speed, velocity.y - 10.0 * DT)));
        game.steps(1);
    }
}

#[test]
fn a_character_takes_a_step_and_stops_at_a_wall() {
    for kind in [RigidBody::Kinematic, RigidBody::Dynamic] {
        let (mut game, _) = Game::with_floor();
        let step = game.spawn((Collider::rectangle(6.0, 0.2), at(4.0, 0.1)));
        let wall = game.spawn((Collider::rectangle(1.0, 9.0), at(4.5, 0.0)));
        let hero = game.spawn(hero(kind, 2.0));
        walk(&mut game, hero, 2.0, 200);
        assert_near(game.position(hero), [3.7, 1.1], 0.03);
        let state = game.get::<CharacterState>(hero);
        assert_eq!(state.ground.unwrap().entity, step);
        assert!(state.hits.iter().any(|hit| hit.entity == wall && hit.normal == -Vec2::X), "{kind:?} {state:?}");
        assert_eq!(game.get::<WalkVelocity>(hero).0, Vec2::X * 2.0);
    }
}

#[test]
fn both_kinds_jump_as_high_with_the_same_code() {
    for kind in [RigidBody::Kinematic, RigidBody::Dynamic] {
        let (mut game, _) = Game::with_floor();
        let hero = game.spawn(hero(kind, 1.0));
        walk(&mut game, hero, 0.0, 30);
        game.entity(hero).insert(WalkVelocity(Vec2::Y * 5.0));
        walk(&mut game, hero, 0.0, 32);
        assert_near(game.position(hero), [0.0, 0.9 + 1.25], 0.1);
    }
}

#[test]
fn a_character_stands_up_once_there_is_room() {
    let (mut game, _) = Game::with_floor();
    game.spawn((Collider::rectangle(4.0, 1.0), at(0.0, 1.7)));
    let hero = game.spawn((RigidBody::Kinematic, Collider::capsule(0.3, 0.3), at(0.0, 0.5), Character::default()));
    walk(&mut game, hero, 0.0, 20);
    game.entity(hero).insert(Collider::capsule(0.3, 1.2));
    walk(&mut game, hero, 2.0, 20);
    assert!(game.get::<CharacterState>(hero).is_cramped);
    assert!(game.bounds(hero)[1].y < 1.0);
    walk(&mut game, hero, 2.0, 100);
    assert!(!game.get::<CharacterState>(hero).is_cramped);
    assert!((game.position(hero).y - 0.91).abs() < 1e-3);
}

#[test]
fn a_character_drops_through_a_one_way_platform() {
    let (mut game, floor) = Game::with_floor();
    let ledge = game.spawn((Collider::rectangle(4.0, 0.2), at(0.0, 3.0), OneWay(Vec2::Y)));
    let hero = game.spawn(hero(RigidBody::Kinematic, 4.5));
    for ground in [ledge, floor] {
        walk(&mut game, hero, 0.0, 80);
        assert_eq!(game.get::<CharacterState>(hero).ground.unwrap().entity, ground);
        assert!(!game.has::<DropThrough>(hero));
        game.entity(hero).insert(DropThrough);
    }
}

#[test]
fn a_body_keeps_its_joint_as_it_becomes_a_character_and_back() {
    let (mut game, floor) = Game::with_floor();
    let body = game.spawn(cube(0.0, 0.5));
    game.spawn(Joint::distance(floor, body).limits(0.0, 2.5).interact(true));
    game.steps(5);
    game.entity(body).insert(Character::default());
    walk(&mut game, body, 2.0, 128);
    // The rope runs from the floor's middle, 1.5 below the body's.
    assert_near(game.position(body), [2.0, 0.5], 0.05);
    game.entity(body).remove::<Character>();
    game.steps(1);
    let world = game.physics().world();
    assert_eq!((world.characters().count(), world.body_count(), world.joint_count()), (0, 2, 1));
}
