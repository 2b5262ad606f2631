//! Whatever presses bodies together, and whatever their size, they keep their shape. Each law is held at two lengths of step.

use crate::support::*;

/// Holds a family to a law at 60 and at 30 steps a second. The check is given the rate.
fn at_both_rates(count: u64, check: impl Fn(&mut Dice, f32)) {
    each([60.0, 30.0], |rate| family(count, |dice| check(dice, rate)));
}

/// What `look` sees after each step of so many seconds.
fn watch<T>(world: &mut World, rate: f32, seconds: f32, look: impl Fn(&World) -> T) -> Vec<T> {
    let step = |_| {
        world.step(1.0 / rate).unwrap();
        look(world)
    };
    (0..(rate * seconds) as u32).map(step).collect()
}

/// How far a body rose again above `rest`, after it first came down to there.
fn rebound(heights: &[f64], rest: f64) -> f64 {
    highest(heights.iter().skip_while(|&&y| y > rest + 0.005).map(|y| y - rest))
}

#[test]
fn a_box_that_falls_on_its_equal_does_not_hop() {
    at_both_rates(10, |dice, rate| {
        let ((mut world, _), size) = (grounded(), dice.spread(0.5, 2.0));
        let rest = 1.5 * f64::from(size);
        world.add(body(0.0, rest / 3.0, Shape::rectangle(size, size)));
        let upper = world.add(body(0.0, rest + f64::from(dice.number(4.5, 5.5)), Shape::rectangle(size, size)));
        below!(rebound(&watch(&mut world, rate, 2.0, |world| world.at(upper).y), rest), 0.02);
    });
}

#[test]
fn a_column_stops_a_falling_load_and_does_not_throw_it() {
    at_both_rates(10, |dice, rate| {
        let ((mut world, _), count) = (grounded(), 1 + dice.below(8) as u32);
        (0..count).for_each(|k| _ = world.add(body(0.0, f64::from(k) + 0.5, square())));
        let (rest, mass) = (f64::from(count) + 0.5, count as f32 * dice.spread(30.0, 1000.0));
        let load = world.add(body(0.0, rest + f64::from(dice.number(0.0, 3.0)), square()).mass(mass));
        below!(rebound(&watch(&mut world, rate, 6.0, |world| world.at(load).y), rest), 0.2);
        near!(world.at(load).y, rest, 0.05 * f64::from(count));
    });
}

#[test]
fn a_wall_of_crates_stops_a_falling_load_and_does_not_throw_it() {
    family(6, |dice| {
        let ((mut world, _), rows) = (grounded(), 3 + dice.below(8) as u32);
        [-1.0, 16.0].into_iter().for_each(|x| _ = world.add(wall(x, 5.0, 2.0, 10.0)));
        for (row, column) in pairs(0..rows, 0..30) {
            world.add(body(0.25 + 0.5 * f64::from(column), 0.25 + 0.5 * f64::from(row), Shape::rectangle(0.5, 0.5)));
        }
        let rest = 0.5 * f64::from(rows) + 0.5;
        let slab = body(7.1, rest + f64::from(dice.number(0.0, 1.0)), Shape::rectangle(2.0, 1.0));
        let load = world.add(slab.mass(dice.spread(30.0, 1000.0)));
        below!(rebound(&world.trace(400, |world| world.at(load).y), rest), 0.2);
        near!(world.at(load).y, rest, 0.05 * f64::from(rows));
    });
}

#[test]
fn a_load_of_many_parts_is_borne_like_one() {
    at_both_rates(10, |dice, rate| {
        let ((mut world, _), count) = (grounded(), 4 + dice.below(21) as u32);
        world.add(body(0.0, 0.5, Shape::rectangle(1.2, 1.0)).mass(1.0));
        let width = 1.0 / count as f32;
        let parts = (0..count).map(|k| Shape::rectangle(width, 1.0).offset([(k as f32 + 0.5) * width - 0.5, 0.0]));
        let load = Body::dynamic().at([0.0, 1.5 + f64::from(dice.number(0.02, 1.0))]).shapes(parts);
        let load = world.add(load.mass(dice.spread(100.0, 2000.0)));
        below!(highest(watch(&mut world, rate, 3.0, |world| 1.5 - world.at(load).y)), 0.2);
        near!(world.at(load).y, 1.5, 0.05);
    });
}

/// A row of crates that ends at a wall at x = 0. Returns its length.
fn add_row(world: &mut World, count: u32, size: f32, mass: f32) -> f64 {
    let side = f64::from(size);
    world.add(wall(1.0, 0.0, 2.0, 20.0));
    for k in 0..count {
        world.add(body(-side * (f64::from(k) + 0.5), side / 2.0, Shape::rectangle(size, size)).mass(mass));
    }
    side * f64::from(count)
}

#[test]
fn a_ram_stalls_against_a_row_of_crates() {
    at_both_rates(10, |dice, rate| {
        let ((mut world, ground), size) = (grounded(), dice.spread(0.4, 1.0));
        let length = add_row(&mut world, 2 + dice.below(5) as u32, size, 1.0);
        let start = [-length - 0.6, f64::from(size) / 2.0 + 0.01];
        let ram = world.add(body(start[0], start[1], Shape::rectangle(1.0, size)).mass(dice.spread(2.0, 20.0)));
        world.join(Joint::prismatic(ground, ram, [1.0, 0.0]).at(start).motor(0.5, dice.spread(200.0, 5000.0)));
        let furthest = highest(watch(&mut world, rate, 5.0, |world| world.at(ram).x));
        below!((furthest + 0.5 + length) / length, 0.05);
    });
}

#[test]
fn without_gravity_a_car_stops_at_the_crates_that_it_shoves_into_a_wall() {
    family(20, |dice| {
        let mut world = weightless();
        let length = add_row(&mut world, 1 + dice.below(4) as u32, dice.spread(0.5, 1.0), dice.spread(2.0, 20.0));
        let car = body(-length - 2.5, 0.4, Shape::rectangle(4.0, 2.0)).mass(dice.spread(500.0, 2000.0));
        let car = world.add(car.velocity([dice.spread(2.0, 10.0), 0.0]));
        below!((highest(world.trace(90, |world| world.at(car).x)) + 2.0 + length) / length, 0.25);
    });
}

#[test]
fn thin_boards_pile_up_to_their_true_height() {
    at_both_rates(8, |dice, rate| {
        let ((mut world, _), count, width) = (grounded(), 5 + dice.below(26) as u32, dice.spread(0.3, 2.0));
        let mut add = |k: u32| {
            let x = f64::from(width * dice.number(-0.02, 0.02));
            world.add(body(x, 0.022 * (f64::from(k) + 0.5), Shape::rectangle(width, 0.02)))
        };
        let boards: Vec<_> = (0..count).map(&mut add).collect();
        watch(&mut world, rate, 5.0, |_| ());
        near!((highest(boards.iter().map(|&id| world.at(id).y)) + 0.01) / (0.02 * f64::from(count)), 1.0, 0.1);
    });
}

/// Heyman's least thickness for a round arch is 0.107 of its radius.
#[test]
fn an_arch_of_twice_the_least_thickness_keeps_its_shape() {
    family(10, |dice| {
        let (mut world, _) = grounded();
        let (radius, thickness) = (f64::from(dice.spread(1.0, 10.0)), f64::from(dice.number(0.2, 0.3)));
        let count = 9 + 2 * dice.below(12) as u32;
        let mut add = |k: u32| {
            let at = |along: f64, out: f64| {
                heading(std::f64::consts::PI * (f64::from(k) + along) / f64::from(count))
                    * radius
                    * (1.0 + out * thickness)
            };
            let middle = at(0.5, 0.0);
            let corners =
                [at(0.0, -0.5), at(0.0, 0.5), at(1.0, 0.5), at(1.0, -0.5)].map(|own| (own - middle).as_vec2());
            world.add(body(middle.x, middle.y, Shape::polygon(corners).friction(0.8)))
        };
        let stones: Vec<_> = (0..count).map(&mut add).collect();
        world.run(900);
        let key = world.get(stones[stones.len() / 2]);
        near!(key.precise_position().y / radius, 1.0, 0.03);
        assert!(key.is_asleep());
    });
}

#[test]
fn most_houses_of_cards_stand() {
    let stands = |seed: &u64| {
        let ((mut world, _), mut dice) = (grounded(), Dice::new(*seed));
        let (height, rows) = (dice.spread(0.4, 2.0), 2 + dice.below(4) as u32);
        let thickness = height * dice.spread(0.005, 0.03);
        let (long, thick, lean) = (f64::from(height), f64::from(thickness), heading(0.44));
        let (rise, half, pitch) = (long * lean.x + thick * lean.y, (long * lean.y + thick * lean.x) / 2.0, 0.98 * long);
        let mut top = None;
        for (row, column) in pairs(0..rows, 0..rows).into_iter().filter(|(row, column)| row + column < rows) {
            let (x, y) = (pitch * (f64::from(column) + f64::from(row) / 2.0), f64::from(row) * (rise + thick));
            for side in [-1.0, 1.0] {
                let card = body(x + side * half, y + rise / 2.0, Shape::rectangle(thickness, height).friction(0.8));
                top = Some((world.add(card.angle(side * 0.44)), y + rise / 2.0));
            }
            if column > 0 {
                let flat = Shape::rectangle(0.995 * pitch as f32, thickness).friction(0.8);
                world.add(body(x - pitch / 2.0, y + rise + thick / 2.0, flat));
            }
        }
        world.run(600);
        top.is_some_and(|(card, y)| world.at(card).y > y - 0.1 * long)
    };
    let (standing, all) = (seeds(30).filter(stands).count(), seeds(30).count());
    assert!(4 * standing >= 3 * all, "{standing} of {all}");
}

/// Rigid discs cannot fill more than 91%.
#[test]
fn sand_of_real_size_is_not_crushed() {
    family(4, |dice| {
        let (grain, rate, rows) =
            (dice.spread(0.002, 0.01), [240.0, 1000.0][dice.below(2)], 15 + dice.below(26) as u32);
        let mut world = world_with(settings().units_per_meter(2.0 * grain));
        let (size, width) = (f64::from(grain), 20.6 * 1.04 * f64::from(grain));
        world.add(wall(0.0, -0.05, 1.0, 0.1));
        [-0.05, width + 0.05].into_iter().for_each(|x| _ = world.add(wall(x, 0.4, 0.1, 1.0)));
        let mut area = 0.0;
        let add = |(row, column): (u32, u32)| {
            let radius = 0.5 * grain * dice.number(0.8, 1.0);
            area += std::f64::consts::PI * f64::from(radius * radius);
            let x = 1.04 * (f64::from(column) + 0.55 + f64::from(row % 2) / 2.0);
            world.add(body(size * x, size * (0.92 * f64::from(row) + 0.6), Shape::circle(radius).friction(0.5)))
        };
        let grains: Vec<_> = pairs(0..rows, 0..20).into_iter().map(add).collect();
        watch(&mut world, rate, 1.0, |_| ());
        let depth = 2.0 * grains.iter().map(|&id| world.at(id).y).sum::<f64>() / grains.len() as f64;
        below!(area / (width * depth), 0.92);
    });
}
