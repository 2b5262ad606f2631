//! Bad input logs one error that names the entity, and changes nothing.

use crate::support::*;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;

const NAN: f32 = f32::NAN;

type Edit = fn(&mut EntityWorldMut);

/// Each edit, with a word that its error must have.
const EDITS: [(Edit, &str); 19] = [
    (|it| _ = it.insert(at(NAN, 0.5)), "position"),
    (|it| _ = it.insert(at(0.0, 0.5).with_rotation(Quat::NAN)), "angle"),
    (|it| _ = it.insert(at(0.0, 0.5).with_scale(Vec3::ZERO)), "Collider"),
    (|it| _ = it.insert(at(0.0, 0.5).with_scale(Vec3::NAN)), "Collider"),
    (|it| _ = it.insert(LinearVelocity(Vec2::INFINITY)), "velocity"),
    (|it| _ = it.insert(AngularVelocity(NAN)), "angular_velocity"),
    (|it| _ = it.insert(ExternalForce::new(Vec2::NAN)), "force"),
    (|it| _ = it.insert(ExternalImpulse::new(Vec2::NAN)), "impulse"),
    (|it| _ = it.insert(Mass(-1.0)), "mass"),
    (|it| _ = it.insert(Boost(0)), "boost"),
    (|it| _ = it.insert(Friction(NAN)), "friction"),
    (|it| _ = it.insert(OneWay(Vec2::ZERO)), "one_way"),
    (|it| _ = it.insert(Fluid::new(-1.0, 1.0)), "density"),
    (|it| _ = it.insert(Collider::circle(-1.0)), "radius"),
    (|it| _ = it.insert(Collider::polygon([[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 2.0]])), "crosses"),
    (|it| _ = it.insert(Collider::chain([Vec2::ZERO; 0])), "degenerate"),
    (|it| _ = it.insert(Character::default().max_climb(9.0)), "max_climb"),
    (|it| _ = it.insert(Joint::weld(it.id(), it.id())), "itself"),
    (|it| _ = it.insert(Joint::weld(it.id(), Entity::PLACEHOLDER)), "does not exist"),
];

#[track_caller]
fn assert_one_error(errors: &[String], words: &[&str]) {
    assert!(errors.len() == 1 && words.iter().all(|word| errors[0].contains(word)), "{errors:?} for {words:?}");
}

#[test]
fn a_bad_edit_in_every_frame_is_logged_once_and_the_body_stays() {
    for (edit, word) in EDITS {
        let (mut game, _) = Game::with_floor();
        let body = game.spawn((cube(0.0, 0.5), Name::new("my\ncrate")));
        game.steps(10);
        let errors = errors_of(|| {
            for _ in 0..10 {
                edit(&mut game.entity(body));
                game.steps(1);
            }
        });
        assert_one_error(&errors, &[word, &format!(r#"entity {body} "my\ncrate""#)]);
        assert_near(game.bounds(body)[1], [0.5, 1.0], 0.01);
        assert!(game.position(body).is_finite() && game.get::<LinearVelocity>(body).is_finite(), "{word}");
    }
}

#[test]
fn a_bad_spawn_is_logged_once_and_works_when_it_is_mended() {
    for (edit, word) in EDITS {
        let (mut game, _) = Game::with_floor();
        let body = game.spawn(cube(0.0, 0.5));
        edit(&mut game.entity(body));
        assert_one_error(&errors_of(|| game.steps(10)), &[word, &format!("entity {body}")]);
        game.entity(body).clear().insert(cube(0.0, 0.5));
        assert_eq!(errors_of(|| game.steps(20)), [""; 0]);
        assert_near(game.bounds(body)[1], [0.5, 1.0], 0.01);
    }
}

#[test]
fn a_bad_child_leaves_the_other_colliders_alone() {
    let (mut game, _) = Game::with_floor();
    let body = game.spawn(cube(0.0, 0.5));
    let children = [
        game.spawn((Collider::circle(0.0), ChildOf(body))),
        game.spawn((Collider::circle(0.1), Density(-1.0), ChildOf(body))),
    ];
    let errors = errors_of(|| game.steps(30));
    assert!(
        errors.len() == 2 && children.iter().zip(&errors).all(|(it, error)| error.contains(&format!("entity {it} "))),
        "{errors:?}"
    );
    assert_near(game.position(body), [0.0, 0.5], 0.01);
}

#[test]
fn a_joint_to_an_entity_with_no_body_waits_for_one() {
    let mut game = Game::new();
    let [post, bob] = [game.spawn(()), game.spawn(ball(2.0, 0.0))];
    let joint = game.spawn(Joint::distance(post, bob));
    assert_one_error(&errors_of(|| game.steps(5)), &[&format!("entity {joint} "), &format!("{post} has no RigidBody")]);
    game.entity(post).insert(RigidBody::Static);
    game.steps(1);
    assert!(game.physics().joint(joint).is_some());
}

#[test]
fn bad_settings_and_queries_are_logged_once() {
    type Case = fn(&mut Game);
    let cases: [(Case, &str); 5] = [
        (|game| _ = game.insert_resource(Gravity(Vec2::NAN)), "Gravity"),
        (|game| _ = game.insert_resource(PhysicsSettings::default().substeps(0)), "substeps"),
        (|game| game.world_mut().resource_mut::<PhysicsTime>().speed = -1.0, "PhysicsTime"),
        (|game| assert_eq!(game.ask(|it| it.cast_ray(Vec2::ZERO, Dir2::X, NAN, &default())), None), "cast_ray"),
        (|game| _ = game.set_contact_hook(|_: InMut<PendingContact>, _: SpatialQuery| {}), "hook"),
    ];
    for (case, word) in cases {
        let (mut game, _) = Game::with_floor();
        let body = game.spawn((cube(0.0, 0.5), PreSolve));
        let errors = errors_of(|| {
            for _ in 0..5 {
                case(&mut game);
                game.steps(1);
            }
        });
        assert_one_error(&errors, &[word]);
        assert_near(game.position(body), [0.0, 0.5], 0.01);
    }
    let errors = errors_of(|| Game::with(SkerryPlugin::default().with_pixels_per_meter(0.0)).steps(1));
    assert_one_error(&errors, &["units_per_meter"]);
}
