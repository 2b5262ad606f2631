//! Stacks stand, and islands neither affect each other nor depend on the schedule.

use crate::support::*;
use skerry2d::Simd;

#[test]
fn pyramid_stands_and_sleeps() {
    let (mut world, _) = grounded();
    let top = world.pyramid(20, [-10.0, 0.0], 1.0);
    world.run(120);
    near!(world.at(top).y, 19.5, 0.035);
    near!(world.at(top).x, 0.0, 0.01);
    assert!(world.get(top).is_asleep());
}

#[test]
fn large_pyramid_stands() {
    let mut world = sleepless();
    world.add(ground());
    let top = world.pyramid(100, [-50.0, 0.0], 1.0);
    world.run(600);
    // Box2D and Rapier both sag by 0.74.
    near!(world.at(top).y, 99.5, 0.78);
    near!(world.at(top).x, 0.0, 0.15);
}

#[test]
fn column_stands() {
    let (mut world, _) = grounded();
    let place = |k: u32| body(if k.is_multiple_of(2) { 0.01 } else { -0.01 }, f64::from(k) + 0.5, square());
    let column: Vec<_> = (0..20).map(|k| world.add(place(k))).collect();
    world.run(1800);
    near!(world.at(column[19]).x, 0.0, 0.1);
}

#[test]
fn two_towers_on_one_floor_are_two_islands_until_a_plank_links_them() {
    let mut world = sleepless();
    world.add(ground());
    let bodies = [(-1.0, 0.5), (1.0, 0.5), (-1.0, 1.5), (1.0, 1.5)].map(|(x, y)| world.add(body(x, y, square())));
    world.run(1);
    assert_eq!(bodies.map(|id| world.islands().island_of(id.index() as u32)), [0, 1, 0, 1].map(Some));
    assert_eq!((world.stats().islands, world.stats().constraints), (2, 4));
    world.add(body(0.0, 2.1, Shape::rectangle(3.0, 0.2)));
    world.run(1);
    assert_eq!((world.stats().islands, world.stats().largest_island), (1, 5));
}

fn mixers_hash(settings: Settings, steps: usize) -> u64 {
    let mut world = world_with(settings);
    for d in 0..30 {
        let (x, y) = (f64::from(12 * (d % 20)), f64::from(12 * (d / 20)));
        world.add(Body::kinematic().at([x, y]).shapes(drum(7.0, 0.4)).angular_velocity(0.6 + 0.1 * (d % 5) as f32));
        for k in 0..100 {
            let [column, row] = [k % 10, k / 10].map(|place| 0.55 * f64::from(place) - 2.5);
            world.add(body(x + column, y + row, mixed(k + k / 10, 0.25)));
        }
    }
    world.run(steps);
    world.state_hash()
}

#[test]
fn same_hash_on_any_schedule() {
    let want = mixers_hash(settings(), 150);
    each([2, 3, 7], |threads| assert_eq!(mixers_hash(settings().threads(threads), 150), want));
    each([Simd::Scalar, Simd::Baseline], |simd| assert_eq!(mixers_hash(settings().simd(simd), 150), want));
    assert_ne!(mixers_hash(settings(), 151), want);
}

#[test]
fn distant_bodies_change_nothing() {
    let pile = |with_others: bool| {
        let ((mut world, _), mut pile) = (grounded(), Vec::new());
        for k in 0..30 {
            let y = 1.0 + 0.7 * f64::from(k);
            if with_others {
                world.add(body(60.0 + 0.2 * f64::from(k % 4), y, mixed(k, 0.3)));
            }
            pile.push(world.add(body(0.3 * f64::from(k % 3), y, mixed(k, 0.3))));
        }
        world.run(300);
        pile.into_iter().map(|id| world.get(id).description()).collect::<Vec<_>>()
    };
    assert_eq!(pile(false), pile(true));
}
