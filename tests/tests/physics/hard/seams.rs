//! Shapes that lie flush act as one surface.

use crate::support::*;

/// Ways to build a floor whose top runs along the x axis from 0 to 40.
#[derive(Clone, Copy, Debug)]
enum Floor {
    TileBodies,
    TileShapes,
    TwoLayers,
    SmallTiles,
    Overlapping,
    Triangles,
    Segments,
    Chain,
    TilesAndSegments,
    RoundedTiles,
    Capsules,
}

impl Floor {
    const ALL: [Self; 11] = [
        Self::TileBodies,
        Self::TileShapes,
        Self::TwoLayers,
        Self::SmallTiles,
        Self::Overlapping,
        Self::Triangles,
        Self::Segments,
        Self::Chain,
        Self::TilesAndSegments,
        Self::RoundedTiles,
        Self::Capsules,
    ];

    fn shapes(self) -> Vec<Shape> {
        let places = (0..40_u8).map(f32::from);
        let tile = |x: f32| square().offset([x + 0.5, -0.5]);
        let segment = |x: f32| Shape::segment([x, 0.0], [x + 1.0, 0.0]);
        let halves = [[[0.0, 0.0], [1.0, 0.0], [0.0, -1.0]], [[1.0, 0.0], [1.0, -1.0], [0.0, -1.0]]];
        match self {
            Self::TileBodies | Self::TileShapes => places.map(tile).collect(),
            Self::TwoLayers => places.flat_map(|x| [tile(x), tile(x).offset([x, -1.5])]).collect(),
            Self::SmallTiles => {
                (0..400_u16).map(|k| Shape::rectangle(0.1, 0.1).offset([0.1 * f32::from(k) + 0.05, -0.05])).collect()
            }
            Self::Overlapping => places.map(|x| Shape::rectangle(1.3, 1.0).offset([x + 0.5, -0.5])).collect(),
            Self::Triangles => places.flat_map(|x| halves.map(|half| Shape::polygon(half).offset([x, 0.0]))).collect(),
            Self::Segments => places.map(segment).collect(),
            Self::Chain => vec![Shape::chain(places.map(|x| [x, 0.0]))],
            Self::TilesAndSegments => places.map(|x| if x % 2.0 == 0.0 { tile(x) } else { segment(x) }).collect(),
            Self::RoundedTiles => places.map(|x| square().rounded(0.1).offset([x + 0.5, -0.6])).collect(),
            Self::Capsules => places.map(|x| Shape::capsule([x, -0.2], [x + 1.0, -0.2], 0.2)).collect(),
        }
    }

    fn add_to(self, world: &mut World, origin: DVec2, angle: f64) {
        let frame = || Body::fixed().at(origin).angle(angle);
        match self {
            Self::TileShapes => _ = world.add(frame().shapes(self.shapes())),
            _ => self.shapes().into_iter().for_each(|shape| _ = world.add(frame().shape(shape))),
        }
    }
}

/// Slides a shape over the floor, with all of it and gravity turned by `angle`, and checks that nothing is felt.
fn glides(floor: Floor, shape: Shape, half: f64, speed: f32, (origin, angle): (DVec2, f64)) {
    let (along, start) = (heading(angle), DVec2::new(if speed > 0.0 { 2.013 } else { 37.013 }, half));
    let mut world = world_with(settings().gravity(-10.0 * along.perp().as_vec2()));
    floor.add_to(&mut world, origin, angle);
    let (slider, velocity) = (Body::dynamic().at(origin + along.rotate(start)).angle(angle), speed * along.as_vec2());
    let slider = world.add(slider.shape(shape.friction(0.0)).velocity(velocity));
    let steps = ((34.0 / (speed.abs() * DT)) as usize).min(240);
    let velocities = world.trace(steps, |world| world.velocity(slider));
    below!(highest(velocities.iter().map(|now| (*now - velocity).dot(along.as_vec2()).abs())), 0.01);
    below!(highest(velocities.iter().map(|now| now.perp_dot(along.as_vec2()).abs())), 0.05);
    let end = world.at(slider) - origin;
    near!(end.dot(along), start.x + f64::from(speed * step_time()) * velocities.len() as f64, 0.02);
    near!(end.dot(along.perp()), half, 0.006);
}

#[test]
fn tile_seams_are_not_felt() {
    let mut world = world();
    for (row, x) in pairs(0..10, 0..100) {
        world.add(wall(f64::from(x) + 0.5, 5.0 * f64::from(row) - 0.5, 1.0, 1.0));
    }
    let slider = |row: f64| body(1.0 + 0.013 * row, 5.0 * row + 0.5, square().friction(0.0)).velocity([5.0, 0.0]);
    let sliders: Vec<_> = (0..10).map(|row| world.add(slider(row.into()))).collect();
    world.run(1080);
    below!(highest(sliders.iter().map(|&id| 5.0 - world.velocity(id).x)), 0.01);
}

#[test]
fn every_shape_glides_over_every_floor() {
    each(pairs(pairs(Floor::ALL, Solid::ALL), [0.7, -5.0, 40.0]), |((floor, solid), speed)| {
        glides(floor, solid.shape(0.4), 0.4, speed, (DVec2::ZERO, 0.0));
    });
}

#[test]
fn walls_ceilings_and_slopes_are_as_smooth() {
    let angles = [0.3, -0.9, std::f64::consts::FRAC_PI_2, std::f64::consts::PI];
    each(pairs(pairs(Floor::ALL, [Solid::Box, Solid::Circle, Solid::Capsule]), angles), |((floor, solid), angle)| {
        glides(floor, solid.shape(0.4), 0.4, 5.0, (DVec2::ZERO, angle));
    });
}

#[test]
fn size_and_distance_from_the_origin_do_not_matter() {
    let floors = [Floor::TileBodies, Floor::Chain, Floor::Triangles];
    each(pairs(pairs(floors, Solid::ALL), [(0.05, 0.0), (1.0, 0.0), (0.4, 1e5)]), |((floor, solid), (half, far))| {
        glides(floor, solid.shape(half), half.into(), 5.0, (DVec2::splat(far), 0.2));
    });
}

#[test]
fn a_body_pressed_against_a_tiled_wall_falls_freely() {
    each(Solid::ALL, |solid| {
        let mut world = world_with(settings().gravity([30.0, -10.0]));
        (0..40).for_each(|k| _ = world.add(wall(0.5, 2.0 - f64::from(k), 1.0, 1.0)));
        let faller = world.add(body(-0.4, 0.0, solid.shape(0.4).friction(0.0)).angle(std::f64::consts::FRAC_PI_2));
        world.run(120);
        near!(world.velocity(faller).y, -20.0, 0.01);
    });
}

#[test]
fn landing_on_a_seam_keeps_the_speed_along_the_floor() {
    each(
        pairs(pairs(Floor::ALL, [Solid::Box, Solid::Circle, Solid::Capsule]), [3.0, 10.0]),
        |((floor, solid), down)| {
            let mut world = world();
            floor.add_to(&mut world, DVec2::ZERO, 0.0);
            let shape = solid.shape(0.4).friction(0.0).filter(InteractionFilter::default().collision(2, 1));
            let lander = |k: u32| body(2.0 + 0.05 * f64::from(k), 1.0, shape.clone()).velocity([5.0, -down]);
            let landers: Vec<_> = (0..20).map(|k| world.add(lander(k).fixed_rotation(true))).collect();
            world.run(60);
            below!(highest(landers.iter().map(|&id| (world.velocity(id).x - 5.0).abs())), 0.01);
            below!(highest(landers.iter().map(|&id| (world.at(id).y - 0.4).abs())), 0.006);
        },
    );
}

/// Twenty tiles, of which the eleventh stands `step` higher.
fn tiles(world: &mut World, step: f64) -> Vec<BodyId> {
    (0..20).map(|k| world.add(wall(f64::from(k) + 0.5, if k == 10 { step - 0.5 } else { -0.5 }, 1.0, 1.0))).collect()
}

/// The speed that a square loses between the ends of the [`tiles`].
fn loss(world: &mut World) -> f32 {
    let slider = world.add(body(1.0, 0.5, square().friction(0.0)).velocity([5.0, 0.0]).fixed_rotation(true));
    world.run(200);
    let loss = 5.0 - world.velocity(slider).x;
    world.remove_body(slider).unwrap();
    loss
}

#[test]
fn a_real_step_of_two_centimetres_is_felt() {
    let mut world = world();
    tiles(&mut world, 0.02);
    near!(loss(&mut world), 5.0, 0.01);
    let ball = world.add(body(8.0, 0.2, Shape::circle(0.2).friction(0.0)).velocity([5.0, 0.0]));
    assert!(highest(world.trace(60, |world| world.velocity(ball).y)) > 1.0);
}

#[test]
fn a_step_of_half_a_millimetre_is_flush() {
    let mut world = world();
    tiles(&mut world, 0.0005);
    below!(loss(&mut world), 0.01);
}

#[test]
fn seams_follow_edits_to_the_tiles() {
    let mut world = world();
    let tiles = tiles(&mut world, 0.0);
    below!(loss(&mut world), 0.01);
    world.edit(tiles[10]).set_position([10.5, -0.4]).unwrap();
    near!(loss(&mut world), 5.0, 0.01);
    world.remove_body(tiles[10]).unwrap();
    let shape = world.add_shape(tiles[9], square().offset([1.0, 0.0])).unwrap();
    below!(loss(&mut world), 0.01);
    world.remove_shape(shape).unwrap();
    world.run(1);
    world.add(wall(10.5, -0.5, 1.0, 1.0));
    below!(loss(&mut world), 0.01);
}

#[test]
fn the_faces_that_a_lost_tile_covered_are_solid_again() {
    let edits: [fn(&mut World, BodyId); 5] = [
        |world, tile| world.remove_body(tile).unwrap(),
        |world, tile| world.remove_shape(world.shape_of(tile)).unwrap(),
        |world, tile| world.edit(tile).set_enabled(false),
        |world, tile| world.edit_shape_of(tile).set_sensor(true),
        |world, tile| world.edit_shape_of(tile).set_filter(ghostly()),
    ];
    each(0..edits.len(), |k| {
        let mut world = world();
        let tiles = tiles(&mut world, 0.0);
        below!(loss(&mut world), 0.01);
        edits[k](&mut world, tiles[10]);
        let ball = world.add(body(10.5, -0.5, Shape::circle(0.2)).gravity_scale(0.0).velocity([2.0, 0.0]));
        world.run(30);
        below!(world.at(ball).distance(DVec2::new(10.8, -0.5)), 0.01);
    });
}

#[test]
fn an_inner_corner_and_the_end_of_the_floor_are_solid() {
    each(pairs(Solid::ALL, [(15.0, 0.4, 8.0), (-3.0, -0.5, 0.0)]), |(solid, (x, y, gravity))| {
        let mut world = world_with(settings().gravity([0.0, -gravity]));
        tiles(&mut world, 0.0);
        world.add(wall(19.5, 0.5, 1.0, 1.0));
        let slider = world.add(body(x, y, solid.shape(0.4).friction(0.0)).velocity([5.0, 0.0]).fixed_rotation(true));
        world.run(120);
        near!(world.get(slider).aabb().unwrap().max.x, if x > 0.0 { 19.0 } else { 0.0 }, 0.01);
        near!(world.at(slider).y, y, 0.006);
    });
}

#[test]
fn a_floor_whose_end_is_buried_in_a_wall_holds_a_tilted_body() {
    let tilts = [-3e-3, -1.5e-3, -3e-4, 3e-4, 1.5e-3, 3e-3];
    each(pairs(pairs(Solid::ALL, tilts), [-1.8, 1.8]), |((solid, tilt), x)| {
        let mut world = world();
        world.add(Body::fixed().shapes(drum(4.0, 0.02)));
        let resting = world.add(body(x, -1.91, solid.shape(0.08)).angle(tilt).fixed_rotation(true));
        below!(highest(world.trace(30, |world| -1.91 - world.at(resting).y)), 0.001);
    });
}

#[test]
fn a_body_sunk_into_a_seam_comes_out_on_top() {
    each(pairs(Solid::ALL, [0.2, -0.1]), |(solid, y)| {
        let mut world = world();
        tiles(&mut world, 0.0);
        let sunk = world.add(body(5.0, y, solid.shape(0.3)).fixed_rotation(true));
        world.run(120);
        below!(world.at(sunk).distance(DVec2::new(5.0, 0.3)), 0.01);
    });
}

#[test]
fn a_shape_that_is_only_sensed_covers_no_face() {
    let mut world = world();
    let unsensed = InteractionFilter::default().sensor(0, 0);
    world.add(fixed(0.0, -0.5, square().filter(unsensed)));
    world.add(fixed(0.0, 0.0, Shape::rectangle(4.0, 4.0)));
    let solid = InteractionFilter::default().collision(1, 1);
    let probe = world.add(body(0.0, 1.0, Shape::circle(0.25).sensor(true).filter(solid)));
    world.run(120);
    near!(world.at(probe).y, 0.25, 0.01);
}

#[test]
fn what_lands_on_a_moving_deck_slides_on_as_on_a_still_one() {
    family(44, |dice| {
        let [speed, fall] = [dice.spread(2.0, 8.0), dice.spread(0.1, 2.0)];
        let mut world = world();
        let shapes = dice.pick(&Floor::ALL).shapes().into_iter().map(|shape| shape.friction(0.0));
        // A dynamic deck is held up by its locks, and is too heavy to be slowed.
        let deck = if dice.chance(0.5) { Body::kinematic() } else { Body::dynamic().mass(1e4).gravity_scale(0.0) };
        let deck = world.add(deck.fixed_rotation(true).shapes(shapes).velocity([1.0, 0.0]));
        let shape = dice.pick(&[Solid::Box, Solid::Circle, Solid::Capsule]).shape(0.4).friction(0.0);
        let lander = body(dice.number(2.0, 3.0).into(), (0.4 + fall).into(), shape).fixed_rotation(true);
        let lander = world.add(lander.velocity([1.0 + speed, 0.0]));
        world.run(90);
        near!(world.velocity(lander).x, 1.0 + speed, 0.01);
        near!(world.at(lander).y - world.at(deck).y, 0.4, 0.01);
    });
}

#[test]
fn a_sledge_of_flush_shapes_glides_over_tiles() {
    each(Floor::ALL, |floor| {
        let mut world = world();
        floor.add_to(&mut world, DVec2::ZERO, 0.0);
        let runner = |k: i8| Shape::rectangle(0.4, 0.2).offset([0.4 * f32::from(k), 0.0]).friction(0.0);
        let sledge = world.add(Body::dynamic().at([3.013, 0.3]).shapes((-2..=2).map(runner)).velocity([5.0, 0.0]));
        world.run(240);
        below!(world.velocity(sledge).distance(Vec2::new(5.0, 0.0)), 0.01);
    });
}

#[test]
fn the_seams_of_a_moving_body_follow_edits_to_its_shapes() {
    let mut world = weightless();
    skerry2d::testing::check_caches(&mut world);
    let (deck, [_, lid]) = world
        .add_body_with_shapes(Body::kinematic().velocity([0.0, 0.01]), [square(), square().offset([0.0, 1.0])])
        .unwrap();
    let ball = world.add(body(0.7, 0.5, Shape::circle(0.2)).velocity([-0.1, 0.0]));
    world.run(5);
    world.remove_shape(lid).unwrap();
    world.edit(ball).set_position([0.0, 1.0]).unwrap();
    world.edit(ball).set_velocity([0.0, -1.0]).unwrap();
    world.run(60);
    near!(world.at(ball).y - world.at(deck).y, 0.7, 0.01);
    world.add_shape(deck, square().offset([1.0, 0.0])).unwrap();
    world.edit(ball).set_velocity([1.0, -0.1]).unwrap();
    world.run(60);
    assert!(world.at(ball).x > 0.5);
}
