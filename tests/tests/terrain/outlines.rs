//! Shapes with holes, and the tools that need no world.

use crate::{distance_to_sides, encloses, outlines_in, rectangle, scatter, signed_area, star, world_with};
use fastrand::Rng;
use skerry2d::draw::DrawOptions;
use skerry2d::prelude::*;
use skerry2d::scene::Scene;
use skerry2d::terrain::{self, Grid, Outlines};
use skerry2d_tests::{DT, seeds};
use std::f64::consts::PI;

fn frame() -> Outlines {
    vec![rectangle([-2.0, -2.0], [2.0, 2.0]), rectangle([-1.0, -1.0], [1.0, 1.0])]
}

/// A world takes them, and finds the area that their winding gives.
fn assert_fit(outlines: &Outlines) {
    if !outlines.is_empty() {
        let (world, id) = world_with(Body::fixed(), Shape::outlines(outlines.clone()));
        let area = f64::from(world.shape(id).unwrap().area());
        assert!((area - signed_area(outlines)).abs() < 1e-4 * (1.0 + area), "{outlines:?}");
    }
}

#[test]
fn a_frame_weighs_what_it_covers_and_holds_a_ball_in_its_hole() -> Result<(), Error> {
    let (world, id) = world_with(Body::dynamic(), Shape::outlines(frame()));
    let mass = world.shape(id)?.body().mass_properties();
    assert!((mass.mass - 12.0).abs() < 1e-5 && (mass.inertia - (256.0 - 16.0) / 6.0).abs() < 1e-4, "{mass:?}");

    let (mut world, _) = world_with(Body::fixed(), Shape::outlines(frame()));
    let wall = world.cast_ray([0.0, 0.0], [4.0, 0.0], QueryFilter::default())?.unwrap();
    assert_eq!((wall.fraction, wall.normal), (0.25, Vec2::NEG_X));
    let ball = world.add_body(Body::dynamic().shape(Shape::circle(0.25)))?;
    (0..120).try_for_each(|_| world.step(DT))?;
    assert!((world.body(ball)?.position().y + 0.75).abs() < 0.01);
    Ok(())
}

#[test]
fn outlines_may_touch_and_nest_but_not_cross() {
    let area = |outlines: &[Vec<Vec2>]| {
        let placed = PlacedShape::new(&Shape::outlines(outlines.to_vec()), [0.0, 0.0], 0.0);
        placed
            .map(|_| world_with(Body::fixed(), Shape::outlines(outlines.to_vec())))
            .map(|(world, id)| world.shape(id).unwrap().area())
    };
    let unit = rectangle([0.0, 0.0], [1.0, 1.0]);
    assert_eq!(area(&[unit.clone(), rectangle([1.0, 1.0], [2.0, 2.0])]), Ok(2.0));
    assert_eq!(area(&[unit.clone(), rectangle([1.0, 0.5], [2.0, 1.5]), Vec::new()]), Ok(2.0));
    assert_eq!(area(&[frame(), vec![rectangle([-0.5, -0.5], [0.5, 0.5])]].concat()), Ok(13.0));
    let crossing = area(&[unit.clone(), rectangle([0.25, 0.5], [0.75, 1.5])]).unwrap_err();
    assert!(matches!(crossing, Error::SelfCrossing { edges: [2, 5 | 7], .. }), "{crossing}");
    for flat in
        [vec![], vec![unit[..2].to_vec()], vec![unit.clone(), unit.clone()], vec![vec![Vec2::X, Vec2::ZERO, -Vec2::X]]]
    {
        assert!(matches!(area(&flat), Err(Error::DegenerateShape(_))), "{flat:?}");
    }
    assert!(matches!(area(&[vec![Vec2::NAN; 3]]), Err(Error::InvalidValue { .. })));
    assert!(matches!(area(&[vec![Vec2::ZERO; 1 << 20], unit]), Err(Error::InvalidValue { .. })));
}

#[test]
fn a_shape_with_a_hole_is_read_back_saved_and_drawn_with_it() -> Result<(), Box<dyn std::error::Error>> {
    let (world, id) = world_with(Body::fixed(), Shape::outlines(frame()));
    assert_eq!(outlines_in(&world, id), frame());
    skerry2d::testing::check_invariants(&world)?;
    let saved = Scene::from_world(&world, DT, 1)?;
    let (rebuilt, _) = Scene::from_text(saved.as_json())?.build(Settings::default())?;
    assert_eq!(outlines_in(&rebuilt, id), frame());

    let mut drawn = Vec::new();
    world.draw(&DrawOptions::default(), |item| {
        item.figure.outlines(0.01, |line| drawn.push(line.iter().map(|point| point.as_vec2()).collect()));
    })?;
    assert_eq!((drawn.len(), signed_area(&drawn)), (2, 12.0));
    Ok(())
}

#[test]
fn combined_outlines_hold_the_points_that_they_should() -> Result<(), Error> {
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        // The stars of one operand overlap each other too.
        let [a, b] =
            [(); 2].map(|()| Vec::from_iter((0..3).map(|_| (scatter(rng, 3.0), rng.f32())).collect::<Vec<_>>()));
        let [a, b] =
            [a, b].map(|stars| Vec::from_iter(stars.into_iter().map(|(at, size)| star(rng, at, 1.0 + 4.0 * size))));
        let results = [terrain::union(&a, &b)?, terrain::difference(&a, &b)?, terrain::intersection(&a, &b)?];
        results.iter().for_each(assert_fit);
        let [either, only, both] = results.each_ref().map(|outlines| signed_area(outlines));
        let [first, second] = [terrain::area(&a)?, terrain::area(&b)?];
        assert!((either + both - first - second).abs() < 1e-4 && (only + both - first).abs() < 1e-4, "seed {seed}");
        for _ in 0..200 {
            let point = scatter(rng, 8.0).as_dvec2();
            let [in_a, in_b] = [&a, &b].map(|outlines| encloses(outlines, point));
            let is_clear = [&a, &b].iter().all(|outlines| distance_to_sides(outlines, point) > 1e-5);
            let found = results.each_ref().map(|outlines| encloses(outlines, point));
            assert!(!is_clear || found == [in_a || in_b, in_a && !in_b, in_a && in_b], "seed {seed}, {point}");
        }
    }
    Ok(())
}

#[test]
fn islands_come_with_their_own_holes() -> Result<(), Error> {
    let others = vec![rectangle([-0.5, -0.5], [0.5, 0.5]), rectangle([2.0, 2.0], [4.0, 4.0])];
    let islands = terrain::islands(&[frame(), others].concat())?;
    let mut found = Vec::from_iter(islands.iter().map(|island| (island.len(), signed_area(island) as u8)));
    found.sort_unstable();
    assert_eq!(found, [(1, 1), (1, 4), (2, 12)]);
    Ok(())
}

#[test]
fn a_round_shape_s_outlines_are_within_the_tolerance() -> Result<(), Error> {
    let ell = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0]];
    for (shape, area, length) in [
        (Shape::circle(2.0), 4.0 * PI, 4.0 * PI),
        (Shape::capsule([0.0, 0.0], [3.0, 0.0], 1.0), 6.0 + PI, 2.0 * PI),
        (Shape::rectangle(2.0, 2.0).rounded(1.0).angle(1.0), 12.0 + PI, 2.0 * PI),
        (Shape::chain(ell).rounded(0.5), 3.75 + 1.25 * PI / 4.0, 1.25 * PI),
    ] {
        let outlines = terrain::outlines_of(&shape, 0.01)?;
        let lost = area - signed_area(&outlines);
        assert!(outlines.len() == 1 && (0.0..0.01 * length).contains(&lost), "{shape:?} loses {lost}");
    }
    assert!(terrain::outlines_of(&Shape::chain(ell), 0.01).is_err());
    assert!(terrain::outlines_of(&Shape::circle(1.0), 0.0).is_err());
    Ok(())
}

#[test]
fn the_outlines_of_tiles_cover_just_those() -> Result<(), Error> {
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let columns = rng.usize(1..12);
        let tiles = Vec::from_iter((0..columns * rng.usize(..12)).map(|_| rng.f32() < 0.6));
        let spacing = Vec2::from([(); 2].map(|()| [0.1, 16.0, -1.0][rng.usize(..3)]));
        let outlines = terrain::outlines_of_tiles(Grid::new(&tiles, columns, spacing)?);
        assert_fit(&outlines);
        for (place, &tile) in tiles.iter().enumerate() {
            let middle = (DVec2::new((place % columns) as f64, (place / columns) as f64) + 0.5) * spacing.as_dvec2();
            assert_eq!(encloses(&outlines, middle), tile, "seed {seed}");
        }
    }
    assert_eq!(terrain::outlines_of_tiles(Grid::new(&[true; 12], 4, [1.0, 1.0])?), [rectangle([0.0, 0.0], [4.0, 3.0])]);
    Ok(())
}

#[test]
fn a_field_s_outlines_follow_its_level_to_the_tolerance() -> Result<(), Error> {
    let distance =
        |place: usize| (DVec2::new((place % 101) as f64, (place / 101) as f64) * 0.1).distance(DVec2::splat(5.0));
    let ring = Vec::from_iter((0..101 * 101).map(|place| 1.0 - (distance(place) - 3.0).abs()));
    let grid = Grid::new(&ring, 101, [0.1, 0.1])?;
    let [fine, coarse] = [terrain::outlines_of_field(grid, 0.0, 0.0)?, terrain::outlines_of_field(grid, 0.0, 0.05)?];
    assert!(fine.len() == 2 && (signed_area(&fine) - 12.0 * PI).abs() < 0.01, "{}", signed_area(&fine));
    assert!(coarse.len() == 2 && coarse.concat().len() < 70);
    assert!(fine.concat().iter().all(|corner| distance_to_sides(&coarse, corner.as_dvec2()) <= 0.0501));
    Ok(())
}

#[test]
fn a_bitmap_s_outlines_part_its_pixels_and_close_along_its_border() -> Result<(), Error> {
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let [columns, rows] = [(); 2].map(|()| rng.usize(2..14));
        let shades = [2, 3, 256][rng.usize(..3)];
        let pixels = Vec::from_iter((0..columns * rows).map(|_| (rng.u32(..shades) * 255 / (shades - 1)) as u8));
        let spacing = Vec2::new(0.3, if rng.bool() { 0.3 } else { -0.3 });
        let grid = Grid::new(&pixels, columns, spacing)?;
        // With three shades, a level of 127 runs through some pixels.
        for (level, tolerance) in [(127.0, 0.0), (127.5, 0.1), (127.5, 1.0)] {
            assert_fit(&terrain::outlines_of_field(grid, level, tolerance)?);
        }
        let outlines = terrain::outlines_of_field(grid, 127.5, 0.0)?;
        let middle = DVec2::new(columns as f64 - 1.0, rows as f64 - 1.0) / 2.0;
        for (place, &pixel) in pixels.iter().enumerate() {
            let point = DVec2::new((place % columns) as f64, (place / columns) as f64).lerp(middle, 1e-5);
            assert_eq!(encloses(&outlines, point * spacing.as_dvec2()), pixel > 127, "seed {seed}, {place}");
        }
    }
    Ok(())
}

#[test]
fn a_bad_grid_is_refused() -> Result<(), Error> {
    for (columns, spacing) in [(0, 1.0), (4, 1.0), (3, 0.0), (3, f32::NAN), (3, 1e9)] {
        assert!(Grid::new(&[true; 6], columns, [spacing; 2]).is_err(), "{columns}, {spacing}");
    }
    let grid = |values| Grid::<f32>::new(values, 2, [1.0, 1.0]);
    assert!(terrain::outlines_of_field(grid(&[0.0, 1.0, f32::NAN, 0.0])?, 0.5, 0.0).is_err());
    assert!(terrain::outlines_of_field(grid(&[1.0; 4])?, f64::NAN, 0.0).is_err());
    assert!(terrain::outlines_of_field(grid(&[1.0; 4])?, 0.5, -1.0).is_err());
    assert!(terrain::outlines_of_field(grid(&[])?, 0.5, 0.0)?.is_empty());
    Ok(())
}

#[test]
fn shards_tile_what_was_broken_each_about_its_own_point() -> Result<(), Error> {
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let whole = vec![star(rng, Vec2::ZERO, 6.0), star(rng, Vec2::ZERO, 1.0)];
        let mut points = Vec::from_iter((0..rng.usize(1..20)).map(|_| scatter(rng, 7.0)));
        points.push(points[0]);
        let shards = terrain::fracture(&whole, &points)?;
        shards.iter().for_each(assert_fit);
        assert!((signed_area(&shards.concat()) - terrain::area(&whole)?).abs() < 1e-4, "seed {seed}");
        for shard in shards {
            let is_nearest =
                |own: &Vec2, corner: &Vec2| points.iter().all(|it| corner.distance(*own) < corner.distance(*it) + 1e-4);
            assert!(
                points.iter().any(|own| shard.concat().iter().all(|corner| is_nearest(own, corner))),
                "seed {seed}"
            );
        }
    }
    for points in [vec![], vec![Vec2::NAN], vec![Vec2::ZERO; 1025]] {
        assert!(terrain::fracture(&frame(), &points).is_err());
    }
    Ok(())
}
