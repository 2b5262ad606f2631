//! Colliders and bodies that have parents.

use crate::support::*;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;
use fastrand::Rng;

fn random_transform(rng: &mut Rng, may_be_uneven: bool) -> Transform {
    let mut factor = || (0.5 + rng.f32()) * if rng.u8(..4) == 0 { -1.0 } else { 1.0 };
    let (x, y) = (factor(), factor());
    let y = if may_be_uneven && rng.bool() { y } else { x.copysign(y) };
    let turned = at(4.0 * rng.f32(), 4.0 * rng.f32()).with_rotation(Quat::from_rotation_z(7.0 * rng.f32()));
    turned.with_scale(Vec3::new(x, y, 1.0))
}

#[test]
fn a_collider_is_where_bevy_would_draw_it() {
    let corners = [[-1.0, -0.5], [1.0, -0.5], [1.0, 0.5], [-1.0, 0.5]].map(Vec2::from);
    let triangle = [[0.0, 0.0], [2.0, 0.0], [0.5, 1.0]].map(Vec2::from);
    let ring = |center: Vec2| (0..360).map(move |degrees| center + Rot2::degrees(degrees as f32) * Vec2::X * 0.5);
    let shapes: [(Collider, Vec<Vec2>); 5] = [
        (Rectangle::new(2.0, 1.0).into(), corners.into()),
        (Collider::polygon(triangle), triangle.into()),
        (Collider::chain(triangle), triangle.into()),
        (Circle::new(0.5).into(), ring(Vec2::ZERO).collect()),
        (Capsule2d::new(0.5, 2.0).into(), ring(Vec2::Y).chain(ring(-Vec2::Y)).collect()),
    ];
    for seed in 0..100 * fuzz() {
        let mut rng = Rng::with_seed(seed);
        let (collider, outline) = rng.choice(&shapes).unwrap();
        let mut game = Game::weightless();
        let level = game.spawn(random_transform(&mut rng, false));
        let spin = AngularVelocity(20.0);
        let body = game.spawn((RigidBody::Kinematic, LinearVelocity(Vec2::ONE), spin, ChildOf(level)));
        let arm = game.spawn((Transform::IDENTITY, ChildOf(body)));
        let child = game.spawn((collider.clone(), ChildOf(arm)));
        for entity in [body, arm, child, level, arm, body] {
            game.entity(entity).insert(random_transform(&mut rng, entity != level));
            game.steps(2);
            let drawn = game.get::<GlobalTransform>(child);
            let points = outline.iter().map(|point| drawn.transform_point(point.extend(0.0)).truncate());
            let (min, max) = points.fold((Vec2::MAX, Vec2::MIN), |(min, max), point| (min.min(point), max.max(point)));
            let [found_min, found_max] = game.bounds(child);
            assert!(found_min.distance(min) + found_max.distance(max) < 0.03, "seed {seed}: {found_min} for {min}");
        }
    }
}

#[test]
fn a_collider_belongs_to_the_nearest_body_above_it_or_is_static() {
    let mut game = Game::weightless();
    let [first, second] = [0.0, 10.0].map(|x| game.spawn((RigidBody::Dynamic, at(x, 0.0))));
    let child = game.spawn((Collider::rectangle(1.0, 2.0), at(1.0, 0.0), ChildOf(first)));
    let owner = |game: &mut Game| {
        game.steps(1);
        let body = game.physics().shape(child).unwrap().body();
        (game.physics().body_entity(body.id()), body.mass(), game.bounds(child)[0].x)
    };
    assert_eq!(owner(&mut game), (first, 2.0, 0.5));
    game.entity(child).insert(ChildOf(second));
    assert_eq!(owner(&mut game), (second, 2.0, 10.5));
    game.entity(second).remove::<RigidBody>();
    assert_eq!(owner(&mut game), (child, 0.0, 10.5));
    game.entity(second).insert(RigidBody::Dynamic);
    assert_eq!(owner(&mut game), (second, 2.0, 10.5));
    game.entity(second).despawn();
    game.steps(1);
    assert_eq!((game.physics().world().body_count(), game.physics().world().shapes().count()), (1, 0));
}

#[test]
fn a_body_under_a_moving_body_goes_its_own_way() {
    let mut game = Game::with(SkerryPlugin::default());
    game.spawn((Collider::rectangle(20.0, 2.0), at(0.0, -1.0)));
    let parent = game.spawn((RigidBody::Kinematic, at(0.0, 5.0), LinearVelocity(Vec2::X), AngularVelocity(1.0)));
    let child = game.spawn((cube(2.0, -4.5), ChildOf(parent)));
    (0..150).for_each(|_| game.frame(0.8 * DT));
    assert!(game.has::<Sleeping>(child));
    assert_near(game.get::<GlobalTransform>(child).translation().truncate(), [2.0, 0.5], 0.01);

    game.entity(parent).insert(at(100.0, 5.0).with_scale(Vec3::new(-1.0, 1.0, 1.0)));
    game.entity(parent).insert(AngularVelocity(0.0));
    game.steps(1);
    for _ in 0..3 {
        assert_near(game.get::<GlobalTransform>(child).translation().truncate(), [2.0, 0.5], 0.01);
        game.frame(0.4 * DT);
    }
}

#[test]
fn a_cycle_of_parents_is_no_endless_loop() {
    let mut app = App::new();
    app.add_plugins(SkerryPlugin::default().in_schedule(Update));
    let a = app.world_mut().spawn(ball(0.0, 0.0)).id();
    let b = app.world_mut().spawn((Collider::circle(1.0), ChildOf(a))).id();
    app.world_mut().entity_mut(a).insert(ChildOf(b));
    app.update();
    assert_eq!(app.world().resource::<Physics>().world().shapes().count(), 2);
}
