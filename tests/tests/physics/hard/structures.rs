//! An island takes the boost that its strain needs: what should stand stands, and what is lifted is not thrown.

use crate::support::*;

#[test]
fn a_crane_lifts_its_load_and_does_not_throw_it() {
    family(12, |dice| {
        let (mut world, _) = grounded();
        let (links, mass, speed) = (8 + dice.below(17) as u32, dice.spread(30.0, 3000.0), dice.number(0.3, 1.0));
        let length = 0.5 * f64::from(links);
        let tip = world.add(Body::kinematic().at([0.0, 2.0 + length]));
        let hook = (0..links).map(|k| 2.0 + length - 0.5 * f64::from(k)).fold(tip, |above, y| {
            let link = world.add(body(0.0, y - 0.25, Shape::rectangle(0.08, 0.5).density(25.0)));
            world.join(Joint::revolute(above, link).at([0.0, y]));
            link
        });
        let load = world.add(body(0.0, 1.0, Shape::rectangle(2.0, 2.0).density(mass / 4.0)));
        world.join(Joint::revolute(hook, load).at([0.0, 2.0]));
        world.run(60);
        world.edit(tip).set_velocity([0.0, speed]).unwrap();
        // A load on a spring whose end starts to move swings to twice that speed.
        below!(highest(world.trace(300, |world| world.velocity(load).y)) / f64::from(speed), 2.5);
        near!(world.at(load).y, 1.0 + 5.0 * speed, 0.05 * length);
    });
}

#[test]
fn a_bridge_stays_closed_under_a_car_whatever_its_wheels_weigh() {
    family(12, |dice| {
        let mut world = world();
        let (planks, mass, wheel_mass) =
            (10 + dice.below(11) as u32, dice.spread(200.0, 1500.0), dice.spread(5.0, 50.0));
        let (bank, end) = (world.add(Body::fixed()), f64::from(planks) / 2.0);
        let mut pins = Vec::new();
        let last = (0..planks).map(|k| f64::from(k) - end).fold(bank, |previous, x| {
            let plank = world.add(body(x + 0.5, 0.0, Shape::rectangle(1.0, 0.2).density(10.0)));
            pins.push(world.join(Joint::revolute(previous, plank).at([x, 0.0])));
            plank
        });
        world.join(Joint::revolute(last, bank).at([end, 0.0]));
        let car = world.add(body(0.0, 1.0, Shape::rectangle(3.0, 0.4)).mass(mass));
        for x in [-1.1, 1.1] {
            let wheel = world.add(body(x, 0.6, Shape::circle(0.45)).mass(wheel_mass));
            world.join(Joint::revolute(car, wheel).at([x, 0.6]));
        }
        world.run(300);
        below!(highest(pins.iter().map(|&pin| world.link(pin).error())), 0.05);
    });
}

#[test]
fn a_neat_tower_stands_at_a_platformers_gravity() {
    family(20, |dice| {
        let (gravity, size, height) = (dice.spread(10.0, 60.0), dice.spread(0.5, 1.0), 8 + dice.below(9) as u32);
        let mut world = world_with(settings().gravity([0.0, -gravity]));
        world.add(ground());
        let place = |k: u32| (f64::from(size * dice.number(-1.0, 1.0) / 64.0), f64::from(size) * (f64::from(k) + 0.5));
        let crates: Vec<_> =
            (0..height).map(place).map(|(x, y)| world.add(body(x, y, Shape::rectangle(size, size)))).collect();
        world.run(1200);
        let top = world.get(crates[crates.len() - 1]);
        near!(top.position().y / size, f64::from(height) - 0.5, 0.5);
        assert!(top.is_asleep());
    });
}

#[test]
fn a_column_bears_a_thousand_times_its_mass() {
    family(20, |dice| {
        let (mut world, _) = grounded();
        let height = (2 + dice.below(7)) as f32;
        (0..height as u32).for_each(|k| _ = world.add(body(0.0, f64::from(k) + 0.5, square())));
        let load = world.add(body(0.0, f64::from(height) + 0.5, square().density(height * dice.spread(30.0, 1000.0))));
        world.run(600);
        near!(world.at(load).y, height + 0.5, 0.05 * height);
    });
}

/// Rigid discs cannot fill more than 91%.
#[test]
fn discs_in_a_deep_pit_are_not_crushed() {
    family(1, |dice| {
        let (mut world, _) = grounded();
        let (radius, rows) = (dice.spread(0.04, 0.12), 80 + dice.below(71) as u32);
        let size = f64::from(radius);
        [-1.0, 1.0].into_iter().for_each(|side| _ = world.add(wall(side * (13.0 * size + 0.5), 25.0, 1.0, 50.0)));
        let add = |(row, column): (u32, u32)| {
            let x = 2.02 * f64::from(column) - 11.1 + f64::from(dice.number(0.0, 0.6)) * f64::from(row % 2);
            world.add(body(size * x, 2.1 * size * (f64::from(row) + 0.6), Shape::circle(radius)))
        };
        let discs: Vec<_> = pairs(0..rows, 0..12).into_iter().map(add).collect();
        world.run(900);
        let count = discs.len() as f64;
        let depth = 2.0 * discs.iter().map(|&id| world.at(id).y).sum::<f64>() / count;
        below!(count * std::f64::consts::PI * size * size / (26.0 * size * depth), 0.95);
    });
}

#[test]
fn most_piles_of_large_and_small_shapes_sleep_within_a_minute() {
    let sleeps = |seed: &u64| {
        let ((mut world, _), mut dice) = (grounded(), Dice::new(*seed));
        [-1.0, 21.0].into_iter().for_each(|x| _ = world.add(wall(x, 20.0, 2.0, 60.0)));
        for (row, column) in pairs(0..20, 0..20) {
            let radius = dice.spread(0.05, 0.5);
            let shape =
                if column % 2 == 1 { Shape::rectangle(1.4 * radius, 1.4 * radius) } else { Shape::circle(radius) };
            let x = f64::from(column) + f64::from(dice.number(-1.0, 1.0) * (0.5 - radius));
            world.add(body(x + 0.5, f64::from(row) + 0.5, shape));
        }
        world.run(3600);
        world.stats().awake_bodies == 0
    };
    let (asleep, all) = (seeds(10).filter(sleeps).count(), seeds(10).count());
    assert!(10 * asleep >= 8 * all, "{asleep} of {all}");
}

#[test]
fn a_large_pyramid_takes_no_boost_unless_less_strain_is_tolerated() {
    let build = |settings| {
        let mut world = world_with(settings);
        world.add(ground());
        let top = world.pyramid(100, [-50.0, 0.0], 1.0);
        (world, top)
    };
    assert_eq!(build(settings()).0.trace(120, |world| world.stats().boosted_islands), vec![0; 120 / stride()]);
    let (mut world, top) = build(settings().max_strain(0.0005));
    world.run(240);
    near!(world.at(top).y, 99.5, 0.1);
}
