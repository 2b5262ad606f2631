//! The system parameter for queries.

use crate::support::*;
use bevy::math::bounding::Aabb2d;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;

/// Along the x axis: a sensor at 2, a body's child collider at 5, and a wall at 10. Each is one unit wide.
fn row() -> (Game, [Entity; 4]) {
    let mut game = Game::weightless();
    let square = || Collider::rectangle(1.0, 1.0);
    let sensor = game.spawn((square(), at(2.0, 0.0), Sensor));
    let body = game.spawn((RigidBody::Dynamic, at(4.0, 0.0)));
    let child = game.spawn((square(), at(1.0, 0.0), ChildOf(body), CollisionLayers::new(2, 1)));
    let wall = game.spawn((square(), at(10.0, 0.0)));
    game.steps(1);
    (game, [sensor, body, child, wall])
}

#[test]
fn a_ray_obeys_its_filter() {
    let (mut game, [sensor, body, child, wall]) = row();
    let solids = || SpatialFilter::default().sensors(false);
    let cases = [
        (SpatialFilter::default(), sensor, sensor, 1.5),
        (solids(), child, body, 4.5),
        (solids().excluding([body]), wall, wall, 9.5),
        (solids().excluding([child]), wall, wall, 9.5),
        (SpatialFilter::default().layers(1, 2), child, body, 4.5),
        (solids().only([RigidBody::Static]), wall, wall, 9.5),
    ];
    for (filter, entity, body, distance) in cases {
        for reach in [20.0, f32::MAX, f32::INFINITY] {
            let filter = filter.clone();
            let hit = game.ask(move |spatial| spatial.cast_ray(Vec2::ZERO, Dir2::X, reach, &filter)).unwrap();
            assert_eq!((hit.entity, hit.body, hit.normal), (entity, body, -Vec2::X));
            assert_near(hit.point, [distance, 0.0], 1e-5);
            assert!((hit.distance - distance).abs() < 1e-5);
        }
    }
}

#[test]
fn every_query_names_entities() {
    let (mut game, [sensor, _, child, wall]) = row();
    game.ask(move |spatial| {
        let (all, disc) = (SpatialFilter::default(), Collider::circle(0.25));
        let listed = |hits: Vec<SpatialHit>| -> Vec<_> {
            hits.iter().map(|hit| (hit.entity, (hit.distance * 100.0).round() / 100.0)).collect()
        };
        assert_eq!(listed(spatial.cast_ray_all(Vec2::ZERO, Dir2::X, 9.0, &all)), [(sensor, 1.5), (child, 4.5)]);
        let first = spatial.cast_shape(&disc, Vec2::ZERO, Dir2::X, f32::MAX, &all);
        assert_eq!(listed(first.into_iter().collect()), [(sensor, 1.25)]);
        assert_eq!(
            listed(spatial.cast_shape_all(&disc, Vec2::X * 3.0, Dir2::X, 9.0, &all)),
            [(child, 1.25), (wall, 6.25)]
        );
        assert_eq!(listed(spatial.nearest_point(Vec2::new(10.0, 3.0), 5.0, &all).into_iter().collect()), [(wall, 2.5)]);
        assert_eq!(listed(spatial.shape_contacts(&disc, Vec2::new(10.0, 0.6), 0.0, &all)), [(wall, -0.15)]);
        assert_eq!(spatial.overlap_point(Vec2::X * 5.0, &all), [child]);
        assert_eq!(spatial.overlap_box(Aabb2d::new(Vec2::X * 9.0, Vec2::ONE), &all), [wall]);
        let (pole, upright) = (Collider::capsule(0.1, 4.0), Isometry2d::from_xy(8.0, 0.0));
        assert_eq!(spatial.overlap_shape(&pole, upright, &all), []);
        assert_eq!(spatial.overlap_shape(&pole, upright * Isometry2d::from(Rot2::FRAC_PI_2), &all), [wall]);
    });
}
