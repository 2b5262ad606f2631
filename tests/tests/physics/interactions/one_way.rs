//! One-way platforms.

use crate::support::*;

/// Platforms whose top is at zero.
#[derive(Clone, Copy, Debug)]
enum Platform {
    Plank,
    Segment,
    Chain,
    Tiles,
}

impl Platform {
    const ALL: [Self; 4] = [Self::Plank, Self::Segment, Self::Chain, Self::Tiles];

    fn body(self, kind: BodyType) -> Body {
        let places = (-10..=10_i8).map(f32::from);
        let shapes = match self {
            Self::Plank => vec![Shape::rectangle(20.0, 0.2).offset([0.0, -0.1])],
            Self::Segment => vec![Shape::segment([-10.0, 0.0], [10.0, 0.0])],
            Self::Chain => vec![Shape::chain(places.map(|x| [x, 0.0]))],
            Self::Tiles => places.map(|x| Shape::rectangle(1.0, 0.2).offset([x + 0.5, -0.1])).collect(),
        };
        Body::new(kind).shapes(shapes.into_iter().map(|shape| shape.one_way([0.0, 1.0])))
    }
}

#[test]
fn a_body_jumps_through_from_below_and_lands_on_top() {
    each(pairs(pairs(Platform::ALL, Solid::ALL), [7.0, 25.0]), |((platform, solid), speed)| {
        let mut world = world();
        world.add(platform.body(BodyType::Static));
        let jumper = world.add(body(0.1, -1.0, solid.shape(0.4)).velocity([0.0, speed]).fixed_rotation(true));
        near!(highest(world.trace(400, |world| world.at(jumper).y)), speed * speed / 20.0 - 1.0, 0.06);
        below!(world.at(jumper).distance(DVec2::new(0.1, 0.4)), 0.02);
        assert!(world.get(jumper).is_asleep());
    });
}

#[test]
fn a_jump_that_falls_short_is_not_lifted() {
    each(pairs(Platform::ALL, Solid::ALL), |(platform, solid)| {
        let mut world = world();
        world.add(platform.body(BodyType::Static));
        let jumper = world.add(body(0.1, -1.0, solid.shape(0.4)).velocity([0.0, 5.0]));
        world.run(90);
        below!(world.velocity(jumper).distance(Vec2::new(0.0, -10.0)), 1e-3);
    });
}

#[test]
fn a_body_passes_through_from_the_side() {
    // A hexagon's lower side faces down enough to count as coming from above.
    let solids = [Solid::Box, Solid::Circle, Solid::Capsule, Solid::RoundedBox];
    each(pairs(pairs(Platform::ALL, solids), [-0.2, 0.1]), |((platform, solid), y)| {
        let mut world = weightless();
        world.add(platform.body(BodyType::Static));
        let runner = world.add(body(-12.0, y, solid.shape(0.4)).velocity([5.0, 0.0]));
        world.run(300);
        below!(world.at(runner).distance(DVec2::new(13.0, y)), 1e-3);
    });
}

#[test]
fn a_body_slides_along_the_top() {
    each(pairs(Platform::ALL, Solid::ALL), |(platform, solid)| {
        let mut world = world();
        world.add(platform.body(BodyType::Static));
        let slider = world.add(body(-8.0, 0.4, solid.shape(0.4).friction(0.0)).velocity([5.0, 0.0]));
        world.run(180);
        below!(world.at(slider).distance(DVec2::new(7.0, 0.4)), 0.01);
    });
}

#[test]
fn a_platform_that_descends_through_a_resting_box_leaves_it_alone() {
    each(pairs(pairs(Platform::ALL, Solid::ALL), [0.3, 2.0]), |((platform, solid), speed)| {
        let (mut world, _) = grounded();
        let resting = world.add(body(0.1, 0.5, solid.shape(0.5)).can_sleep(speed < 1.0));
        world.run(60);
        let before = world.at(resting);
        world.add(platform.body(BodyType::Kinematic).at([0.0, 1.5]).velocity([0.0, -speed]));
        below!(highest(world.trace(400, |world| world.at(resting).distance(before))), 0.001);
    });
}

#[test]
fn a_rising_platform_picks_a_box_up() {
    each(Platform::ALL, |platform| {
        let (mut world, _) = grounded();
        let resting = world.add(body(0.1, 0.5, square()));
        world.run(60);
        world.add(platform.body(BodyType::Kinematic).at([0.0, -1.0]).velocity([0.0, 1.0]));
        world.run(180);
        near!(world.at(resting).y, 2.5, 0.01);
    });
}

#[test]
fn the_solid_side_turns_with_the_body() {
    each([(3.0, 0.4), (-3.0, 3.0)], |(start, end): (f32, f32)| {
        let mut world = weightless();
        world.add(Platform::Plank.body(BodyType::Static).angle(-std::f64::consts::FRAC_PI_2));
        let ball = world.add(body(start.into(), 0.0, Shape::circle(0.4)).velocity([-start, 0.0]));
        world.run(120);
        near!(world.at(ball).x, end, 0.01);
    });
}

/// A one-way floor in pixels with y down, whose top is at `y` at its middle.
fn planks(dice: &mut Dice, y: f32, slope: f32) -> Vec<Body> {
    let places = (-60..60_i8).map(|k| 32.0 * f32::from(k));
    let tile = |x: f32| {
        Shape::polygon(
            [[0.0, 0.0], [32.0, 0.0], [32.0, 8.0], [0.0, 8.0]].map(|[dx, dy]| [x + dx, y + dy + slope * (x + dx)]),
        )
    };
    let shapes: Vec<Shape> = match dice.below(3) {
        0 => vec![Shape::chain(places.map(|x| [x, y + slope * x]))],
        _ => places.map(tile).collect(),
    };
    let shapes = shapes.into_iter().map(|shape| shape.one_way([0.0, -1.0]).pre_solve(true));
    if dice.chance(0.5) {
        vec![Body::fixed().shapes(shapes)]
    } else {
        shapes.map(|shape| Body::fixed().shape(shape)).collect()
    }
}

#[test]
fn a_runner_drops_through_a_floor_of_tiles_and_lands_on_the_one_below() {
    family(60, |dice| {
        let gravity = dice.spread(500.0, 3000.0);
        let mut world = world_with(settings().units_per_meter(50.0).gravity([0.0, gravity]));
        let slope = dice.pick(&[0.0, 0.0, 0.1, -0.1]);
        // The runner is 48 px tall, so it may land while it is still in the upper floor.
        let drop = dice.pick(&[32.0, 96.0]);
        for y in [0.0, drop] {
            planks(dice, y, slope).into_iter().for_each(|floor| _ = world.add(floor));
        }
        let figures =
            [Shape::capsule([0.0, -12.0], [0.0, -36.0], 12.0), Shape::rectangle(24.0, 48.0).offset([0.0, -24.0])];
        let speed = dice.pick(&[300.0, -300.0, 60.0, 900.0]);
        let runner = body(dice.number(-32.0, 32.0).into(), -5.0, figures[dice.below(2)].clone().friction(0.0));
        let runner = world.add(runner.fixed_rotation(true).velocity([speed, slope * speed]));
        let depth = |world: &World| world.at(runner).y - f64::from(slope) * world.at(runner).x;
        world.run(20);
        near!(depth(&world), 0.0, 2.0);
        world.step_with(DT, |contact| contact.ignore_until_parted()).unwrap();
        world.run(50);
        near!(depth(&world), drop, 2.0);
    });
}
