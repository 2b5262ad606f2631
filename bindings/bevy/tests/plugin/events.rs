//! Messages, observers and the hook.

use crate::support::*;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;

fn sorted(mut pair: [Entity; 2]) -> [Entity; 2] {
    pair.sort();
    pair
}

#[test]
fn a_collision_names_the_colliders_and_their_bodies() {
    let (mut game, floor) = Game::with_floor();
    let body = game.spawn((RigidBody::Dynamic, at(0.0, 2.0)));
    let foot = game.spawn((Collider::circle(0.5), ChildOf(body)));
    let [start] = game.messages::<CollisionStart>(64)[..] else { panic!() };
    assert_eq!(start.kind, InteractionKind::Collision);
    let sides = [[start.entity, start.body], [start.other, start.other_body]];
    assert!(sides.contains(&[foot, body]) && sides.contains(&[floor, floor]));
    assert_eq!(game.physics().touching(foot).collect::<Vec<_>>(), [floor]);

    game.entity(body).despawn();
    let [end] = game.messages::<CollisionEnd>(3)[..] else { panic!() };
    assert_eq!([[end.entity, end.body], [end.other, end.other_body]], sides);
}

#[test]
fn a_collider_of_many_parts_is_touched_once() {
    let mut game = Game::new();
    let ground = game.spawn(Collider::chain([[-5.0, 0.0], [0.0, 0.0], [5.0, 0.0]]));
    let body = game.spawn(cube(0.0, 0.5));
    game.steps(5);
    assert_eq!(game.physics().body(body).unwrap().arbiters().count(), 2);
    assert_eq!(game.physics().touching(body).collect::<Vec<_>>(), [ground]);
}

#[derive(Resource, Default)]
struct Seen(Vec<CollisionHit>);

#[test]
fn an_observer_sees_a_hit_from_its_own_side() {
    let (mut game, floor) = Game::with_floor();
    let ball = game.spawn(ball(3.0, 5.5));
    game.init_resource::<Seen>();
    for entity in [floor, ball] {
        game.entity(entity).observe(|hit: On<CollisionHit>, mut seen: ResMut<Seen>, _: SpatialQuery| seen.0.push(*hit));
    }
    assert_eq!(game.messages::<CollisionHit>(80).len(), 1);
    let seen = &game.world().resource::<Seen>().0;
    assert_eq!(seen.len(), 2);
    for hit in seen {
        assert_eq!(sorted([hit.entity, hit.other]), sorted([floor, ball]));
        assert_near(hit.normal, [0.0, if hit.entity == floor { 1.0 } else { -1.0 }], 1e-5);
        assert_near(hit.point, [3.0, 0.0], 0.1);
        assert!((hit.speed - 10.0).abs() < 0.2);
    }
}

#[test]
fn an_observer_may_despawn_the_coin_that_was_touched() {
    let mut game = Game::new();
    let balls = [-0.6, 0.6].map(|x| game.spawn(ball(x, 3.0)));
    let coin = game.spawn((Collider::rectangle(4.0, 1.0), Sensor));
    game.entity(coin).observe(|start: On<CollisionStart>, mut commands: Commands| {
        assert_eq!(start.kind, InteractionKind::Sensor);
        commands.entity(start.entity).despawn();
        commands.spawn(Name::new("a point"));
    });
    game.add_observer(|_: On<CollisionEnd>| {});
    let ends = game.messages::<CollisionEnd>(64);
    assert!(game.world().get_entity(coin).is_err());
    assert_eq!(game.world_mut().query::<&Name>().iter(game.world()).count(), 1, "both balls took the coin");
    let pairs: Vec<_> = ends.iter().map(|end| sorted([end.entity, end.other])).collect();
    assert!(pairs.len() == 2 && balls.iter().all(|&ball| pairs.contains(&sorted([ball, coin]))));
}

#[test]
fn a_collider_that_grows_keeps_its_collisions() {
    let (mut game, _) = Game::with_floor();
    let body = game.spawn(cube(0.0, 0.5));
    game.spawn((Collider::circle(3.0), Sensor));
    assert_eq!(game.messages::<CollisionStart>(100).len(), 2);
    for step in 1..20 {
        game.entity(body).get_mut::<Transform>().unwrap().scale.x = 1.0 + 0.01 * step as f32;
        let events = if step % 2 == 0 {
            game.messages::<CollisionStart>(1).len()
        } else {
            game.messages::<CollisionEnd>(1).len()
        };
        assert_eq!(events, 0);
    }
    assert_near(game.bounds(body)[1], [0.595, 1.0], 0.01);
}

#[derive(Component)]
struct Ghost;

#[test]
fn the_hook_is_a_system_that_changes_contacts() {
    let (mut game, floor) = Game::with_floor();
    game.entity(floor).insert(PreSolve);
    let ghost = game.spawn((cube(0.0, 0.6), Ghost));
    let slider = game.spawn((cube(5.0, 0.5), LinearVelocity(Vec2::X)));
    game.set_contact_hook(|InMut(contact): InMut<PendingContact>, ghosts: Query<(), With<Ghost>>| {
        contact.friction = 0.0;
        if contact.bodies.iter().any(|&body| ghosts.contains(body)) {
            contact.response = ContactResponse::IgnoreUntilParted;
        }
    });
    game.steps(64);
    assert!(game.position(ghost).y < -4.0);
    assert_near(game.position(slider), [6.0, 0.5], 0.01);
}

#[test]
fn the_hook_may_despawn_and_observers_may_then_query() {
    let (mut game, _) = Game::with_floor();
    let shot = game.spawn((ball(0.0, 0.5), PreSolve));
    game.add_observer(|_: On<Remove, RigidBody>, _: SpatialQuery| {});
    game.set_contact_hook(move |_: InMut<PendingContact>, mut commands: Commands| commands.entity(shot).try_despawn());
    game.steps(3);
    assert_eq!(game.physics().world().body_count(), 1);
}

#[test]
fn a_collider_that_changes_its_body_ends_and_starts_again() {
    let mut game = Game::weightless();
    game.spawn((Collider::circle(5.0), Sensor));
    let [old, new] = [(); 2].map(|()| game.spawn(RigidBody::Dynamic));
    let child = game.spawn((Collider::circle(0.5), ChildOf(old)));
    game.steps(2);
    game.entity(child).insert(ChildOf(new));
    let [start] = game.messages::<CollisionStart>(2)[..] else { panic!() };
    assert!([start.body, start.other_body].contains(&new));
}
