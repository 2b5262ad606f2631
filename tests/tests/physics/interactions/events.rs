//! Hits, sleep, the bodies that moved, and the order of it all.

use crate::support::*;
use skerry2d::{Hit, testing};

fn hits(events: &[Event]) -> Vec<Hit> {
    events.iter().filter_map(|event| if let Event::Hit(hit) = event { Some(*hit) } else { None }).collect()
}

#[test]
fn a_hit_has_its_point_normal_and_speed() {
    each(pairs(Solid::ALL, [1.5, 4.0, 12.0, 80.0]), |(solid, speed)| {
        let mut world = weightless();
        let ground = world.add(ground());
        let faller = world.add(body(3.0, 2.03, solid.shape(0.5)).velocity([0.0, -speed]).fixed_rotation(true));
        let hits = hits(&world.run(90));
        assert_eq!(hits.len(), 1);
        assert_eq!((hits[0].bodies, hits[0].shapes), ([ground, faller], [ground, faller].map(|id| world.shape_of(id))));
        below!(hits[0].point.distance(DVec2::new(3.0, 0.0)), 0.1);
        below!(hits[0].normal.distance(Vec2::Y), 1e-4);
        near!(hits[0].speed, speed, 0.01 * speed);
    });
}

#[test]
fn only_what_is_above_the_threshold_is_a_hit() {
    each([(1.0, 0.9, 0), (1.0, 1.1, 1), (5.0, 4.0, 0), (0.1, 0.2, 1)], |(threshold, speed, count)| {
        let mut world = world_with(settings().gravity([0.0, 0.0]).hit_speed(threshold));
        world.add(ground());
        world.add(body(0.0, 0.6, Shape::circle(0.5).friction(0.0)).velocity([20.0, -speed]));
        assert_eq!(hits(&world.run(60)).len(), count);
    });
}

#[test]
fn sleep_and_wake_alternate_and_end_nothing() {
    let (mut world, ground) = grounded();
    let [lower, upper] = [0.5, 1.5].map(|y| world.add(body(0.0, y, square())));
    assert_eq!(touches(&world.run(1), ground, lower), [Touch::Begin(InteractionKind::Collision)]);
    assert_eq!(world.run(90), [Event::Sleep(lower), Event::Sleep(upper)]);
    world.edit(lower).wake();
    assert_eq!(world.run(90), [Event::Wake(lower), Event::Wake(upper), Event::Sleep(lower), Event::Sleep(upper)]);
}

#[test]
fn the_moved_bodies_are_those_that_moved() {
    let (mut world, _) = grounded();
    let platform = world.add(Body::kinematic().at([9.0, 9.0]).velocity([1.0, 0.0]));
    world.add(Body::kinematic());
    world.add(body(0.0, 0.5, square()).asleep(true));
    let faller = world.add(body(5.0, 50.0, square()));
    let moved = |world: &World| world.moved_bodies().map(|body| body.id()).collect::<Vec<_>>();
    world.run(2);
    assert_eq!(moved(&world), [faller, platform]);
    world.remove_body(faller).unwrap();
    assert_eq!(moved(&world), [platform]);
    world.edit(platform).set_velocity([0.0, 0.0]).unwrap();
    world.run(2);
    assert_eq!(moved(&world), []);
}

/// Heaps that fall through sensors into pools, with shots and joints that break.
fn busy_world(threads: usize) -> World {
    let mut world = world_with(settings().threads(threads));
    testing::set_pack_size(&mut world, 8);
    let ground = world.add(ground());
    for x in (0..12).map(|heap| 8.0 * f64::from(heap) - 48.0) {
        world.add(fixed(x, 2.0, Shape::rectangle(4.0, 0.1).sensor(true)));
        world.add(fixed(x, 0.25, Shape::rectangle(4.0, 0.5).fluid(Fluid::new(0.5, 4.0))));
        world.add(body(x + 1.5, 30.0, Shape::circle(0.05)).velocity([0.0, -200.0]).bullet(x < 0.0));
        for k in 0..10 {
            let piece = world.add(body(x + 0.1 * f64::from(k % 3), 3.0 + 0.7 * f64::from(k), mixed(k, 0.3)));
            if k == 4 {
                world.join(Joint::distance(ground, piece).at([x, 5.8]).limits(0.0, 1.0).break_force(20.0));
            }
        }
    }
    world
}

#[test]
fn events_are_the_same_on_any_number_of_threads_and_reading_them_changes_nothing() {
    let mut world = busy_world(1);
    let want = world.run(300);
    let kinds = ["Begin", "End", "Hit", "Sleep", "JointBroke"];
    each(kinds, |kind| assert!(want.iter().any(|event| format!("{event:?}").starts_with(kind))));
    each([2, 7], |threads| assert!(busy_world(threads).run(300) == want));
    let mut unheard = busy_world(2);
    (0..300).for_each(|_| unheard.step(DT).unwrap());
    assert_eq!(unheard.state_hash(), world.state_hash());
}
