//! Queries: the cases that random worlds never reach, filters, and bad input.

mod hills;
mod oracle;
mod outline;
mod pens;
mod random;
mod seams;
mod sunk;
mod tiles;

use oracle::unit;
use skerry2d::geometry::PlacedShape;
use skerry2d::prelude::*;

fn all() -> QueryFilter<'static> {
    QueryFilter::default()
}

fn world_of(bodies: impl IntoIterator<Item = Body>) -> (World, Vec<BodyId>) {
    let mut world = World::new(Settings::default()).unwrap();
    let ids = bodies.into_iter().map(|body| world.add_body(body).unwrap()).collect();
    (world, ids)
}

fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}

/// Fails with the count of a family's failures, and the first few.
#[track_caller]
fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures[..failures.len().min(6)].join("\n"));
}

/// A floor whose top is at zero, and then a tile that is higher by `rise`. Their cores are 1 wide, and meet at `x`.
fn low_step(x: f64, rise: f64, radius: f32) -> (World, Vec<BodyId>) {
    let tile = |x: f64, top: f64| {
        Body::fixed().at([x, top - 0.5 - f64::from(radius)]).shape(Shape::rectangle(1.0, 1.0).rounded(radius))
    };
    world_of([tile(x - 0.5, 0.0), tile(x + 0.5, rise)])
}

fn hills() -> Vec<Vec2> {
    (0..60u8).map(|k| Vec2::new(0.7 * f32::from(k), 3.0 + 0.3 * libm::sinf(1.3 * f32::from(k)))).collect()
}

#[test]
fn no_ray_slips_through_a_seam() {
    let solid = Shape::polygon(hills().into_iter().chain([Vec2::new(41.3, 0.0), Vec2::ZERO]));
    for (shape, angle) in
        [(Shape::chain(hills()), 0.0), (Shape::chain(hills()), 0.7), (solid.clone(), 0.0), (solid, 0.7)]
    {
        let (world, _) = world_of([Body::dynamic().angle(angle).shape(shape.offset([0.1, 0.0]))]);
        for vertex in &hills()[1..59] {
            let target = unit(angle).rotate(vertex.as_dvec2() + DVec2::new(0.1, 0.0));
            for (slant, nudge) in
                (-3..=3).flat_map(|slant| (-8..=8).map(move |nudge| (f64::from(slant), f64::from(nudge))))
            {
                let down = unit(angle + 0.25 * slant).rotate(DVec2::NEG_Y);
                let hit =
                    world.cast_ray(target - down + down.perp() * 4e-7 * nudge, down * 10.0, all()).unwrap().unwrap();
                assert!(hit.point.distance(target) < 5e-5, "{hit:?} is not at {target}");
                assert!(hit.normal.as_dvec2().dot(unit(angle).perp()) > 0.85, "{hit:?} has an inner face's normal");
            }
        }
    }
}

#[test]
fn a_ray_hits_a_shape_only_where_it_enters() {
    let cup = [[0.0, 0.0], [5.0, 0.0], [5.0, 4.0], [4.0, 4.0], [4.0, 1.0], [1.0, 1.0], [1.0, 4.0], [0.0, 4.0]];
    let ball = Body::fixed().at([20.0, 0.0]).shape(Shape::circle(1.0));
    let (world, _) = world_of([Body::fixed().shape(Shape::polygon(cup)), ball]);
    let points = |origin: [f64; 2], translation: [f64; 2]| -> Vec<_> {
        world
            .cast_ray_all(origin, translation, all())
            .unwrap()
            .iter()
            .map(|hit| hit.point.as_vec2().to_array())
            .collect()
    };
    assert_eq!(points([-1.0, 2.0], [8.0, 0.0]), [[0.0, 2.0]], "one hit for both walls");
    assert_eq!(points([0.5, 2.0], [8.0, 0.0]), [[4.0, 2.0]], "out of one wall and into the other");
    assert_eq!(points([2.0, 1.0], [0.0, -8.0]), [[2.0, 1.0]], "in from the surface");
    assert_eq!(points([21.0, 0.0], [-8.0, 0.0]), [[21.0, 0.0]], "in from the surface");
    for (origin, translation) in [
        ([0.1, 0.5], [8.0, 0.0]),
        ([0.5, 0.5], [8.0, 0.0]),
        ([2.0, 1.0], [0.0, 8.0]),
        ([20.0, 0.0], [8.0, 0.0]),
        ([2.0, 1.0], [0.0, 0.0]),
    ] {
        assert!(points(origin, translation).is_empty(), "from {origin:?}");
    }
    assert_eq!(world.overlap_point([0.5, 0.5], all()).unwrap().len(), 1);
    assert!(world.overlap_point([2.0, 2.0], all()).unwrap().is_empty());
}

#[test]
fn a_long_ray_finds_a_small_shape() {
    let (world, _) = world_of([Body::fixed().at([1e5, 1e5]).shape(Shape::circle(0.001))]);
    let hit = world.cast_ray([0.0, 0.0], [2e5, 2e5], all()).unwrap().unwrap();
    assert!((hit.point.distance(DVec2::splat(1e5)) - 0.001).abs() < 1e-9);
}

#[test]
fn ties_go_to_the_lowest_id_wherever_shapes_are_kept() {
    let ball = PlacedShape::new(&Shape::circle(0.5), [0.0, 5.0], 0.0).unwrap();
    for first in 0..3 {
        let kinds = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic].into_iter().cycle().skip(first).take(6);
        let (world, ids) = world_of(kinds.map(|kind| Body::new(kind).shape(Shape::rectangle(2.0, 2.0))));
        let hits = world.cast_ray_all([0.0, 5.0], [0.0, -8.0], all()).unwrap();
        assert_eq!(hits.iter().map(|hit| hit.body).collect::<Vec<_>>(), ids);
        assert_eq!(world.cast_ray([0.0, 5.0], [0.0, -8.0], all()).unwrap().unwrap().body, ids[0]);
        assert_eq!(world.cast_shape(&ball, [0.0, -8.0], all()).unwrap().unwrap().body, ids[0]);
    }
}

#[test]
fn a_cast_shape_slides_along_what_it_touches() {
    let floor = Body::fixed().shape(Shape::chain((0..30u8).map(|k| [0.7 * f32::from(k), 0.0])));
    let (world, ids) = world_of([floor, Body::fixed().at([16.0, 0.0]).shape(Shape::rectangle(2.0, 8.0))]);
    for shape in [Shape::rectangle(1.0, 1.0), Shape::circle(0.5), Shape::rectangle(0.6, 0.6).rounded(0.2)] {
        let mut probe = PlacedShape::new(&shape, [1.4, 3.0], 0.0).unwrap();
        let landing = world.cast_shape(&probe, [0.0, -7.0], all()).unwrap().unwrap();
        assert!(landing.normal.abs_diff_eq(Vec2::Y, 1e-5) && (7.0 * landing.fraction - 2.5).abs() < 1e-6);

        probe.set_pose([1.4, 3.0 - 7.0 * landing.fraction], 0.0).unwrap();
        let wall = world.cast_shape(&probe, [20.0, 0.0], all()).unwrap().unwrap();
        assert!(wall.body == ids[1] && (20.0 * wall.fraction - 13.1).abs() < 1e-6, "{wall:?}");
        assert_eq!(world.cast_shape(&probe, [1.0, 1.0], all()).unwrap(), None);
        assert!(world.cast_shape(&probe, [1.0, -1.0], all()).unwrap().unwrap().fraction < 1e-6);

        probe.set_pose([14.6, 2.0], 0.0).unwrap();
        for translation in [[-5.0, 0.0], [0.0, 0.0]] {
            let stuck = world.cast_shape(&probe, translation, all()).unwrap().unwrap();
            assert_eq!((stuck.fraction, stuck.normal), (0.0, Vec2::NEG_X));
        }
    }
}

#[test]
fn boxes_may_touch_be_flat_or_be_huge() {
    let (world, _) = world_of([Body::fixed().shape(Shape::circle(1.0))]);
    let count = |min: [f64; 2], max: [f64; 2]| world.overlap_box(min, max, all()).unwrap().len();
    assert_eq!(count([1.0, -1.0], [2.0, 1.0]), 1);
    assert_eq!(count([0.8, 0.8], [2.0, 2.0]), 0);
    assert_eq!(count([-5.0, 0.9], [5.0, 0.9]), 1);
    assert_eq!(count([0.9, 0.9], [0.9, 5.0]), 0);
    assert_eq!(count([-1e15, -1e15], [1e15, 1e15]), 1);
    assert_eq!(count([1.001, -1e15], [1e15, 1e15]), 0);
}

#[test]
fn every_query_obeys_the_filter() {
    let ball = || Shape::circle(1.0);
    let (world, ids) = world_of([
        Body::fixed().shape(ball()),
        Body::kinematic().shape(ball().sensor(true)),
        Body::dynamic().shape(ball().fluid(Fluid::default())),
        Body::dynamic().shape(ball().filter(InteractionFilter::default().collision(2, 4))),
        Body::dynamic().shape(ball()).enabled(false),
    ]);
    let chosen = |_, body| body == ids[0] || body == ids[2];
    let probe = PlacedShape::new(&ball(), [0.0, 1.0], 0.0).unwrap();
    for (filter, seen) in [
        (all(), &[0, 1, 2, 3][..]),
        (all().sensors(false), &[0, 2, 3]),
        (all().fluids(false), &[0, 1, 3]),
        (all().collision(4, 2), &[3]),
        (all().collision(1, 3), &[0, 1, 2]),
        (all().body_types(&[BodyType::Static, BodyType::Kinematic]), &[0, 1]),
        (all().body_types(&[]), &[]),
        (all().excluding(ids[0]), &[1, 2, 3]),
        (all().predicate(&chosen), &[0, 2]),
    ] {
        let expected: Vec<_> = seen.iter().map(|&index| ids[index]).collect();
        for hits in
            [world.cast_ray_all([0.0, 5.0], [0.0, -9.0], filter), world.cast_shape_all(&probe, [0.0, -9.0], filter)]
        {
            assert_eq!(hits.unwrap().iter().map(|hit| hit.body).collect::<Vec<_>>(), expected, "{filter:?}");
        }
        let at_point = world.overlap_point([0.0, 0.0], filter).unwrap();
        assert_eq!(at_point.iter().map(|&shape| world.shape(shape).unwrap().body().id()).collect::<Vec<_>>(), expected);
        assert_eq!(world.overlap_box([0.0, 0.0], [1.0, 1.0], filter).unwrap(), at_point);
        assert_eq!(world.overlap_shape(&probe, filter), at_point);
        assert_eq!(world.cast_ray_any([0.0, 5.0], [0.0, -9.0], filter).unwrap(), !seen.is_empty());
    }
}

#[test]
fn bad_input_is_refused() {
    let (mut world, ids) = world_of([Body::fixed()]);
    let probe = PlacedShape::new(&Shape::circle(1.0), [0.0, 0.0], 0.0).unwrap();
    for bad in [f64::NAN, f64::INFINITY, -1e300].map(|bad| DVec2::new(0.0, bad)) {
        for (error, name) in [
            (world.cast_ray(bad, DVec2::X, all()).err(), "origin"),
            (world.cast_ray_any(DVec2::X, bad, all()).err(), "translation"),
            (world.cast_ray_all(bad, DVec2::X, all()).err(), "origin"),
            (world.cast_shape(&probe, bad, all()).err(), "translation"),
            (world.cast_shape_all(&probe, bad, all()).err(), "translation"),
            (world.overlap_point(bad, all()).err(), "point"),
            (world.overlap_box(bad, DVec2::X, all()).err(), "min"),
            (world.overlap_box(DVec2::X, bad, all()).err(), "max"),
            (world.overlap_box(DVec2::X, DVec2::Y, all()).err(), "max.x"),
        ] {
            assert!(error.unwrap().to_string().starts_with(name));
        }
    }
    let [kept, removed] = [(); 2].map(|()| world.add_shape(ids[0], Shape::circle(1.0)).unwrap());
    world.remove_shape(removed).unwrap();
    assert_eq!(world.distance(kept, removed), Err(Error::StaleShape(removed)));
}
