//! Joints.

use crate::support::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;

fn pendulum() -> (Game, [Entity; 3]) {
    let mut game = Game::new();
    let [post, bob] = [game.spawn(RigidBody::Static), game.spawn(ball(2.0, 0.0))];
    let joint = game.spawn(Joint::revolute(post, bob).at(Vec2::ZERO));
    (game, [post, bob, joint])
}

#[test]
fn each_kind_reaches_the_engine() {
    use bevy_skerry2d::skerry2d::JointKind::*;
    let mut game = Game::weightless();
    let [a, b] = [0.0, 3.0].map(|x| game.spawn(ball(x, 0.0)));
    let joint = game.spawn(());
    let kinds = [
        (Joint::revolute(a, b), Revolute),
        (Joint::prismatic(a, b, Vec2::X), Prismatic),
        (Joint::distance(a, b), Distance),
        (Joint::weld(a, b), Weld),
        (Joint::wheel(a, b, Vec2::Y), Wheel),
        (Joint::gear(a, b, 2.0), Gear),
        (Joint::pulley(a, b, [Vec2::Y, Vec2::ONE], 2.0), Pulley),
        (Joint::linear_motor(a, b, Vec2::X, 5.0), LinearMotor),
        (Joint::target(b, Vec2::X), Target),
        (Joint::axis_lock(b, Vec2::X), AxisLock),
    ];
    for (component, kind) in kinds {
        game.entity(joint).insert(component);
        game.steps(1);
        assert_eq!((game.physics().joint(joint).unwrap().kind(), game.physics().world().joint_count()), (kind, 1));
    }
}

#[test]
fn an_edit_keeps_the_anchors_and_the_zero_of_the_angle() {
    let (mut game, [_, bob, joint]) = pendulum();
    game.steps(30);
    let mut own = game.get::<Joint>(joint);
    assert_eq!(own.options.anchors, Some([Vec2::ZERO, Vec2::new(-2.0, 0.0)]));
    own = own.limits(-0.25, 0.0).motor(-1.0, 1.0);
    game.entity(joint).insert(own);
    game.steps(100);
    assert_near(game.position(bob), (Rot2::radians(-0.25) * Vec2::X * 2.0).to_array(), 0.02);
    game.entity(joint).insert(own.motor(1.0, 100.0));
    game.steps(100);
    assert_near(game.position(bob), [2.0, 0.0], 0.02);
}

#[test]
fn a_target_drags_its_body() {
    let mut game = Game::weightless();
    let body = game.spawn(ball(0.0, 0.0));
    game.entity(body).insert(Joint::target(body, Vec2::ZERO));
    game.steps(1);
    game.entity(body).get_mut::<Joint>().unwrap().kind = JointKind::Target { point: Vec2::new(3.0, 1.0) };
    game.steps(64);
    assert_near(game.position(body), [3.0, 1.0], 0.01);
}

#[test]
fn a_joint_that_breaks_says_so_and_is_removed() {
    let (mut game, [post, bob, joint]) = pendulum();
    game.entity(joint).get_mut::<Joint>().unwrap().options.break_force = Some(15.0);
    game.entity(joint).observe(|broken: On<JointBreak>, mut commands: Commands| {
        _ = commands.entity(broken.entity).insert(Name::new("broken"))
    });
    let [broken] = game.messages::<JointBreak>(64)[..] else { panic!() };
    assert_eq!((broken.entity, broken.bodies), (joint, [post, bob]));
    assert!(!game.has::<Joint>(joint) && game.has::<Name>(joint));
    assert_eq!(game.physics().world().joint_count(), 0);
}

#[test]
fn a_joint_waits_for_a_disabled_body_and_goes_with_a_despawned_one() {
    let (mut game, [post, bob, joint]) = pendulum();
    let errors = errors_of(|| {
        game.steps(10);
        game.entity(bob).insert(Disabled);
        game.steps(10);
        assert!(game.physics().joint(joint).is_none());
        game.entity(bob).remove::<Disabled>();
        game.steps(30);
        assert!((game.position(bob).length() - 2.0).abs() < 0.01);
        game.entity(post).insert(Disabled);
        game.steps(1);
        game.entity(post).despawn();
        game.steps(3);
    });
    assert!(!game.has::<Joint>(joint) && errors.is_empty(), "{errors:?}");
}
