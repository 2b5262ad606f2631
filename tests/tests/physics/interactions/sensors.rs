//! Sensors report overlaps, and do nothing else.

use crate::support::*;
use InteractionKind::{Collision, Sensor};

fn zone() -> Body {
    fixed(0.0, 2.0, Shape::rectangle(6.0, 4.0).sensor(true))
}

#[test]
fn sensor_is_entered_and_left() {
    let mut world = world();
    let [zone, faller] = [zone(), body(0.0, 6.0, square())].map(|body| world.add(body));
    assert_eq!(touches(&world.run(120), zone, faller), visit(Sensor));
    near!(world.velocity(faller).y, -20.0, 1e-3);
}

#[test]
fn sleeping_in_a_sensor_is_not_leaving() {
    let (mut world, _) = grounded();
    let [zone, sleeper] = [zone(), body(0.0, 1.0, square())].map(|body| world.add(body));
    assert_eq!(touches(&world.run(300), zone, sleeper), [Touch::Begin(Sensor)]);
    let ongoing: Vec<_> = world.get(zone).arbiters().map(|arbiter| (arbiter.kind(), arbiter.is_asleep())).collect();
    assert_eq!(ongoing, [(Sensor, true)]);
}

#[test]
fn removal_ends_each_interaction_once() {
    let (mut world, ground) = grounded();
    let [zone, doomed] = [zone(), body(0.0, 1.0, square())].map(|body| world.add(body));
    let mut events = world.run(149);
    world.remove_body(doomed).unwrap();
    events.extend(world.run(51));
    assert_eq!(touches(&events, zone, doomed), visit(Sensor));
    assert_eq!(touches(&events, ground, doomed), visit(Collision));
}

#[test]
fn a_sensor_on_any_body_senses_any_other() {
    let kinds = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];
    each(pairs(pairs(kinds, kinds), [false, true]), |((sensing, sensed), moves_sensor)| {
        let mut world = weightless();
        let a = world.add(Body::new(sensing).shape(square().sensor(true)));
        let b = world.add(Body::new(sensed).at([5.0, 0.0]).shape(Shape::circle(0.5)));
        world.run(60);
        let (moved, places) = if moves_sensor { (a, [4.5, 0.0]) } else { (b, [0.5, 5.0]) };
        for (x, touch) in places.into_iter().zip(visit(Sensor)) {
            world.edit(moved).set_position([x, 0.0]).unwrap();
            let want = (sensing != BodyType::Static || sensed != BodyType::Static).then_some(touch);
            assert_eq!(touches(&world.run(1), a, b), Vec::from_iter(want));
            assert_eq!(touches(&world.run(60), a, b), []);
        }
    });
}

#[test]
fn a_sensor_needs_a_true_overlap() {
    each(pairs(pairs(Solid::ALL, Solid::ALL), [-0.002, 0.002]), |((sensor, other), gap)| {
        let mut world = weightless();
        world.add(fixed(0.0, 0.0, sensor.shape(0.5).sensor(true)));
        world.add(body(0.0, 1.0 + gap, other.shape(0.5)));
        world.run(1);
        assert_eq!(world.arbiters().count(), usize::from(gap < 0.0));
    });
}

#[test]
fn a_moving_sensor_neither_wakes_nor_links_what_it_senses() {
    let (mut world, _) = grounded();
    let sleepers = [0.0, 2.0].map(|x| world.add(body(x, 0.5, square())));
    world.run(60);
    let scanner = body(-4.0, 0.5, Shape::rectangle(4.0, 0.5).sensor(true)).gravity_scale(0.0).velocity([5.0, 0.0]);
    let scanner = world.add(scanner);
    let events = world.run(120);
    for sleeper in sleepers {
        assert_eq!(touches(&events, scanner, sleeper), visit(Sensor));
        assert!(!events.contains(&Event::Wake(sleeper)));
    }
}

#[test]
fn ten_thousand_sensors_over_sleepers_cost_nothing() {
    let mut world = weightless();
    for (x, y) in pairs(0..100, 0..100) {
        let (x, y) = (2.0 * f64::from(x), 2.0 * f64::from(y));
        world.add(fixed(x, y, square().sensor(true)));
        world.add(body(x + 0.2, y, square()).asleep(y < 100.0));
    }
    world.add(body(-10.0, 0.0, square()).angular_velocity(1.0));
    let began = world.run(40).iter().filter(|event| matches!(event, Event::Begin(_))).count();
    assert_eq!((began, world.arbiters().count()), (10_000, 10_000));
    for (stats, events) in world.trace(10, |world| (*world.stats(), world.events().len())) {
        assert_eq!((stats.awake_bodies, stats.apart_pairs, stats.tested_pairs, stats.constraints), (1, 0, 0, 0));
        assert_eq!(events, 0);
    }
}

#[test]
fn a_sensor_lists_any_number_of_visitors_in_order_as_they_come_and_go() {
    let mut world = weightless();
    let carrier = world.add(Body::kinematic().at([-400.0, 0.0]).velocity([600.0, 0.0]));
    let zone = world.add_shape(carrier, Shape::rectangle(600.0, 2.0).sensor(true)).unwrap();
    for k in 0..700 {
        world.add(fixed(f64::from(k * 37 % 700), 0.0, Shape::circle(0.3)));
    }
    let mut most = 0;
    for _ in 0..160 {
        let mut expected = world
            .overlap_box(
                world.shape(zone).unwrap().aabb().min,
                world.shape(zone).unwrap().aabb().max,
                QueryFilter::default(),
            )
            .unwrap();
        expected.retain(|&shape| shape != zone);
        world.run(1);
        assert_eq!(Vec::from_iter(world.shape(zone).unwrap().sensor_overlaps()), expected);
        most = most.max(expected.len());
    }
    assert_eq!((most, world.shape(zone).unwrap().sensor_overlaps().count()), (601, 0));
}
