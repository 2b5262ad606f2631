//! A light body that carries a heavy one is stiffened, and nothing else is.

use crate::joints::hinges::widest_gap_in_chain;
use crate::support::*;
use skerry2d::testing::{need, solver_visits, work_done};

/// A square of `ratio` kilograms on one of a kilogram: the sag plus the drift, and the boosted islands at first.
fn stack(settings: Settings, ratio: f32, boost: Option<u8>) -> (f64, usize) {
    let mut world = world_with(settings);
    world.add(ground());
    let light = world.add(body(0.0, 0.5, square()));
    let heavy = world.add(body(0.0, 1.5, square().density(ratio)));
    world.edit(heavy).set_boost(boost).unwrap();
    let boosted = world.trace(300, |world| world.stats().boosted_islands)[0];
    (1.5 - world.at(heavy).y + world.at(light).x.abs(), boosted)
}

#[test]
fn hundredfold_weight_on_a_chain() {
    below!(widest_gap_in_chain(100.0), 0.02);
}

#[test]
fn any_load_up_to_six_thousandfold_stays_stacked() {
    each([5.0, 29.0, 31.0, 79.0, 300.0, 1000.0, 1499.0, 1900.0, 6000.0], |ratio| {
        below!(stack(settings(), ratio, None).0, 0.05)
    });
}

#[test]
fn any_shape_of_any_size_carries_a_thousandfold_load() {
    each(pairs(pairs(Solid::ALL, [Solid::Box, Solid::Capsule]), [0.25, 2.0]), |((light, heavy), half): (_, f32)| {
        let ((mut world, _), size) = (grounded(), f64::from(half));
        let feet = [-2.5, 2.5].map(|x| world.add(body(x * size, size, light.shape(half)).mass(1.0)));
        let slab = if heavy == Solid::Box {
            Shape::rectangle(8.0 * half, 2.0 * half)
        } else {
            Shape::capsule([-4.0 * half, 0.0], [4.0 * half, 0.0], half)
        };
        let load = world.add(body(0.0, 3.0 * size, slab).mass(1000.0));
        world.run(300);
        below!(world.at(load).distance(DVec2::new(0.0, 3.0 * size)), 0.05);
        below!(highest(feet.map(|id| (world.at(id).x.abs() - 2.5 * size).abs())), 0.05);
    });
}

#[test]
fn a_load_that_is_dropped_or_rests_on_a_column_is_held() {
    each(
        [(1, 1000.0, 0.5), (1, 1000.0, 5.0), (1, 100.0, 2.0), (3, 1000.0, 0.0), (5, 1000.0, 0.0)],
        |(height, mass, drop)| {
            let (mut world, _) = grounded();
            (0..height).for_each(|k| _ = world.add(body(0.0, f64::from(k) + 0.5, square())));
            let rest = DVec2::new(0.0, f64::from(height) + 0.5);
            let load = world.add(body(0.0, rest.y + drop, square().density(mass)));
            world.run(300);
            below!(world.at(load).distance(rest), 0.05);
        },
    );
}

#[test]
fn a_chain_holds_any_weight_between() {
    each([10.0, 29.0, 50.0, 79.0, 300.0, 1000.0], |weight| below!(widest_gap_in_chain(weight), 0.1));
}

#[test]
fn the_cap_limits_the_boost_and_one_turns_it_off() {
    let [off, capped, free] = [1, 2, 8].map(|cap| stack(settings().max_boost(cap), 300.0, None));
    assert_eq!(off.1, 0);
    // Sag goes with the inverse square of the factor, less the quarter by which a remedy may fall short.
    near!(off.0 / capped.0, 3.0, 1.0);
    below!(free.0, 0.1 * off.0);
}

#[test]
fn a_body_overrides_what_its_weight_asks_for() {
    assert_eq!(stack(settings(), 300.0, Some(1)), stack(settings().max_boost(1), 300.0, None));
    let [plain, asked] = [None, Some(4)].map(|boost| stack(settings().max_boost(1), 10.0, boost));
    assert_eq!([plain.1, asked.1], [0, 1]);
    near!(plain.0 / asked.0, 16.0, 2.0);
}

#[test]
fn a_stiffened_island_changes_no_other_and_is_counted() {
    let neighbor = |loads: usize, density: f32, boosted: usize| {
        let mut world = sleepless();
        world.add(ground());
        let top = world.pyramid(5, [0.0, 0.0], 1.0);
        for x in (0..loads).map(|k| 10.0 + 3.0 * k as f64) {
            world.add(body(x, 0.5, square()));
            world.add(body(x, 1.5, square().density(density)));
        }
        world.run(60);
        assert_eq!((world.stats().islands, world.stats().boosted_islands), (1 + loads, boosted));
        world.get(top).description()
    };
    // Ballast serves the lighter load, and costs nothing.
    each([(100.0, 0), (1000.0, 3)], |(density, boosted)| {
        assert_eq!(neighbor(0, density, 0), neighbor(3, density, boosted))
    });
}

#[test]
fn the_need_ends_with_the_load() {
    let mut world = sleepless();
    world.add(ground());
    let light = world.add(body(0.0, 0.5, square()));
    let load = world.add(body(0.0, 1.5, square()));
    for (density, is_needy) in [(1.0, false), (500.0, true), (2.0, false)] {
        world.edit_shape_of(load).set_density(density).unwrap();
        world.run(10);
        assert_eq!(world.trace(10, |world| need(world, light) > 0.0), vec![is_needy; 10 / stride()]);
    }
}

#[test]
fn one_body_of_any_mass_adds_at_most_a_quarter_to_the_work_of_a_large_pile() {
    let (mut pile, mut dice) = (sleepless(), Dice::new(1));
    pile.add(wall(138.0, -1.0, 280.0, 2.0));
    [-1.0, 276.0].into_iter().for_each(|x| _ = pile.add(wall(x, 25.0, 2.0, 50.0)));
    for (row, column) in pairs(0..10, 0..500) {
        let shape = if dice.below(2) == 0 { Shape::circle(0.25) } else { Shape::rectangle(0.45, 0.45) };
        pile.add(body(
            0.28 + 0.55 * f64::from(column) + f64::from(dice.number(0.0, 0.02)),
            0.3 + 0.55 * f64::from(row),
            shape,
        ));
    }
    pile.run(150);
    let settled = pile.snapshot();
    let work = |mass: Option<f32>| {
        let mut world = sleepless();
        world.restore(&settled);
        mass.into_iter().for_each(|mass| _ = world.add(body(138.0, 6.0, square()).mass(mass)));
        let before = work_done() + solver_visits();
        world.run(120);
        (work_done() + solver_visits() - before) as f64
    };
    let alone = work(None);
    each([1e-4, 10.0, 1e3, 1e6], |mass| below!(work(Some(mass)) / alone, 1.25));
}

/// Holds a scene to the solver's work that it takes with all remedies off.
fn costs_nothing_more(mut world: World, steps: usize) {
    let start = world.snapshot();
    let [free, plain] = [32, 1].map(|cap| {
        world.restore(&start);
        world.set_max_boost(cap).unwrap();
        let before = solver_visits();
        let stats = world.trace(steps, |world| *world.stats());
        assert!(stats.iter().any(|stats| stats.largest_island > 20));
        // The two runs may come to differ in their contacts.
        (solver_visits() - before) as f64
            / stats.iter().map(|stats| stats.constraints + stats.joints).sum::<usize>() as f64
    });
    below!(free / plain, 1.02);
}

#[test]
fn a_heavy_drum_on_an_axle_asks_for_nothing() {
    let mut world = world();
    let frame = world.add(Body::fixed());
    let drum = world.add(Body::dynamic().shapes(drum(6.0, 1.0).map(|wall| wall.density(50.0))));
    world.join(Joint::revolute(frame, drum).motor(0.8, 1e8));
    for (x, y) in pairs(-5..5, -5..5) {
        world.add(body(0.4 * f64::from(x), 0.4 * f64::from(y), Shape::rectangle(0.25, 0.25)));
    }
    costs_nothing_more(world, 300);
}

#[test]
fn a_heavy_block_that_rests_on_nothing_asks_for_nothing() {
    let mut world = weightless();
    world.add(body(-5.0, 0.0, Shape::rectangle(4.0, 4.0).density(8.0)).velocity([40.0, 0.0]));
    for (x, y) in pairs(0..15, -8..8) {
        world.add(body(0.4 * f64::from(x), 0.4 * f64::from(y), Shape::rectangle(0.4, 0.4)).asleep(true));
    }
    costs_nothing_more(world, 40);
}

#[test]
fn a_heavy_slab_under_light_bodies_asks_for_nothing() {
    let (mut world, _) = grounded();
    world.add(body(0.0, 0.5, Shape::rectangle(10.0, 1.0).density(1000.0)));
    world.pyramid(6, [-3.0, 1.0], 1.0);
    costs_nothing_more(world, 30);
}
