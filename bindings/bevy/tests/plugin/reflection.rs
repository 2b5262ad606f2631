//! What inspectors and scenes do.

use crate::support::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::relationship::RelationshipHookMode;
use bevy::prelude::*;
use bevy::reflect::GetPath;
use bevy_skerry2d::prelude::*;

/// Copies the reflected components of some entities into another app, as loading a scene does.
fn copy(from: &Game, entities: &[Entity], to: &mut Game) -> EntityHashMap<Entity> {
    let mut map: EntityHashMap<_> = entities.iter().map(|&entity| (entity, to.spawn(()))).collect();
    let registry = from.world().resource::<AppTypeRegistry>().read();
    for entity in entities {
        for (_, component) in registry.iter_with_data::<ReflectComponent>() {
            let Some(value) = component.reflect(from.world().entity(*entity)) else { continue };
            let mut new = to.entity(map[entity]);
            component.apply_or_insert_mapped(
                &mut new,
                &*value.to_dynamic(),
                &registry,
                &mut map,
                RelationshipHookMode::Skip,
            );
        }
    }
    map
}

#[test]
fn a_scene_that_is_copied_by_reflection_runs_alike() {
    let (mut game, floor) = Game::with_floor();
    game.register_type::<Transform>();
    let pool = game.spawn((Collider::circle(2.0), Fluid::new(0.5, 1.0), CollisionLayers::new(1, 1)));
    let wedge = Collider::polygon([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).rounded(0.1);
    let body =
        game.spawn((RigidBody::Dynamic, wedge, at(2.0, 3.0), Restitution(0.5), FrictionRule(Combine::Max), Bullet));
    let hero =
        game.spawn((RigidBody::Dynamic, Collider::capsule(0.3, 1.0), at(-5.0, 2.0), Character::default().grip(2.0)));
    let joint = game.spawn(Joint::distance(floor, body).spring(1.0, 0.1).interact(true));
    let mut other = Game::new();
    other.spawn(Name::new("so that the entities differ"));
    copy(&game, &[joint, hero, body, pool, floor], &mut other);
    game.steps(100);
    other.steps(100);
    assert_eq!(other.physics().world().joint_count(), 1);
    assert_eq!(other.physics().world().state_hash(), game.physics().world().state_hash());
}

#[test]
fn an_inspector_can_change_a_collider() {
    let mut game = Game::weightless();
    let ball = game.spawn(ball(0.0, 0.0));
    game.steps(1);
    *game.entity(ball).get_mut::<Collider>().unwrap().path_mut::<f32>("shape.radius").unwrap() = 2.0;
    game.steps(1);
    assert_eq!(game.bounds(ball)[1], Vec2::splat(2.0));
}
