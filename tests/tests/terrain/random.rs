//! Seeded carving and filling, against a raster and the sum of the areas.

use crate::{distance_to_sides, encloses, outlines_in, rectangle, scatter, sides, signed_area, star, world_with};
use fastrand::Rng;
use skerry2d::prelude::*;
use skerry2d::terrain::{self, Outlines};
use skerry2d::testing::check_invariants;
use skerry2d_tests::{DT, seeds};

/// The raster covers this far from the body's origin.
const REACH: f32 = 12.0;
/// Chords are this near to their arcs, and a little more is left for rounding.
const CLOSE: f64 = 0.0051;

/// A brush in the body's frame.
enum Brush {
    Disc(Vec2, f32),
    Polygon(Vec<Vec2>),
}

impl Brush {
    fn random(rng: &mut Rng, outlines: &Outlines) -> Self {
        let size = 0.2 + 4.0 * rng.f32() * rng.f32();
        let center = scatter(rng, 9.0);
        match rng.u8(..6) {
            0 | 1 => Self::Disc(center, size),
            2 => Self::Polygon(star(rng, center, size)),
            // These line up with each other, and with the level's sides.
            3 => Self::Polygon(rectangle(
                center.round().into(),
                (center + Vec2::new(size, 5.0 - size) + 1.0).round().into(),
            )),
            4 => {
                let along = scatter(rng, 1.0).normalize() * 9.0;
                let across = along.perp() * [1e-6, 1e-4, 0.02][rng.usize(..3)];
                Self::Polygon(vec![center - along, center + along, center + across])
            }
            // This one all but shares a side with the shape, and leaves a sliver.
            _ => {
                let [start, end] = rng.choice(Vec::from_iter(sides(outlines))).unwrap().map(|end| end.as_vec2());
                let [start, end] = [start, end].map(|end| end + scatter(rng, 1.0) * [0.0, 1e-6, 1e-4][rng.usize(..3)]);
                Self::Polygon(vec![start, end, start + scatter(rng, size)])
            }
        }
    }

    fn shape(&self) -> Shape {
        match self {
            &Self::Disc(center, radius) => Shape::circle(radius).offset(center),
            Self::Polygon(points) => Shape::polygon(points.clone()),
        }
    }

    /// Whether it covers a point, unless that is too close to tell.
    fn covers(&self, point: DVec2) -> Option<bool> {
        match self {
            &Self::Disc(center, radius) => {
                let depth = f64::from(radius) - point.distance(center.into());
                (depth.abs() > CLOSE).then_some(depth > 0.0)
            }
            Self::Polygon(points) => covers(std::slice::from_ref(points), point),
        }
    }
}

fn covers(outlines: &[Vec<Vec2>], point: DVec2) -> Option<bool> {
    (distance_to_sides(outlines, point) > 1e-3).then(|| encloses(outlines, point))
}

/// Points of the body's frame, and whether each is solid, if that is sure.
struct Raster(Vec<(DVec2, Option<bool>)>);

impl Raster {
    fn paint(&mut self, covers: impl Fn(DVec2) -> Option<bool>, is_solid: bool) {
        for (point, own) in self.0.iter_mut().filter(|(_, own)| *own != Some(is_solid)) {
            *own = covers(*point).and_then(|covers| if covers { Some(is_solid) } else { *own });
        }
    }

    fn check(&self, world: &World, id: ShapeId) {
        let outlines = outlines_in(world, id);
        let body = world.shape(id).unwrap().body();
        for (point, is_solid) in self.0.iter().filter_map(|&(point, own)| Some((point, own?))) {
            let found = world.overlap_point(body.world_point(point.as_vec2()), QueryFilter::default()).unwrap();
            assert_eq!([found.contains(&id), encloses(&outlines, point)], [is_solid; 2], "at {point}");
        }
    }
}

fn random_level(rng: &mut Rng) -> (World, ShapeId) {
    let shape = match rng.u8(..4) {
        0 => Shape::rectangle(20.0, 16.0),
        1 => Shape::polygon(star(rng, Vec2::ZERO, 11.0)).angle(rng.f32()).offset(scatter(rng, 1.0)),
        2 => Shape::outlines([rectangle([-10.0, -9.0], [9.0, 10.0]), star(rng, Vec2::ZERO, 5.0)]),
        _ => {
            let tiles = Vec::from_iter((0..144).map(|_| rng.f32() < 0.8));
            let outlines = terrain::outlines_of_tiles(terrain::Grid::new(&tiles, 12, [1.3, 1.3]).unwrap());
            Shape::outlines(outlines).angle([0.0, 0.3][rng.usize(..2)]).offset([-7.0, -7.0])
        }
    };
    let kind = [BodyType::Static, BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][rng.usize(..4)];
    let (position, angle) = [([0.0, 0.0], 0.0), ([1e4, -3.0], rng.f64())][rng.usize(..2)];
    world_with(Body::new(kind).at(position).angle(angle).gravity_scale(0.0), shape)
}

fn dig(seed: u64) -> Result<(), Error> {
    let rng = &mut Rng::with_seed(seed);
    let (mut world, id) = random_level(rng);
    let mut outlines = outlines_in(&world, id);
    let points = (0..600).map(|_| scatter(rng, REACH).as_dvec2());
    let mut raster = Raster(points.map(|point| (point, covers(&outlines, point))).collect());
    let mut area = f64::from(world.shape(id)?.area());
    let largest_loose = [0.0, 3.0, f32::INFINITY][rng.usize(..3)];
    let mut is_one_piece = largest_loose == f32::INFINITY && terrain::islands(&outlines)?.len() == 1;
    for _ in 0..40 {
        let body = world.shape(id)?.body();
        let brush = Brush::random(rng, &outlines);
        let Ok(placed) = PlacedShape::new(&brush.shape(), body.precise_position(), body.precise_angle()) else {
            continue;
        };
        let center = body.precise_position();
        // A world that was rebuilt from its bytes has other caches, and must come to the same.
        let mut twin = World::new(Settings::default().threads(1))?;
        twin.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes())?);
        let is_fill = rng.u8(..4) == 0;
        raster.paint(|point| brush.covers(point), is_fill);
        if is_fill {
            area += world.fill(id, &placed)?;
            twin.fill(id, &placed)?;
            is_one_piece = false;
        } else {
            let carved = world.carve(id, &placed, largest_loose)?;
            assert_eq!(twin.carve(id, &placed, largest_loose)?, carved);
            if carved.is_removed {
                return Ok(());
            }
            for piece in &carved.loose {
                let own = signed_area(piece);
                assert!(own < f64::from(largest_loose) + 1e-3 && own < f64::from(world.shape(id)?.area()) + 1e-3);
                raster.paint(|point| covers(piece, point), false);
                area -= own;
            }
            area -= carved.area;
        }
        check_invariants(&world).unwrap();
        let ball = Body::dynamic().at(center + scatter(rng, 9.0).as_dvec2()).shape(Shape::circle(0.3));
        for world in [&mut world, &mut twin] {
            world.add_body(ball.clone())?;
            (0..2).try_for_each(|_| world.step(DT))?;
        }
        assert_eq!(world.state_hash(), twin.state_hash());

        outlines = outlines_in(&world, id);
        let (copy, copy_id) = world_with(Body::fixed(), world.shape(id)?.description());
        for found in [world.shape(id)?.area(), copy.shape(copy_id)?.area()] {
            assert!((f64::from(found) - area).abs() < 5e-3, "{found} for {area}");
        }
        let is_large = |island: &&Outlines| signed_area(island) > 1e-3;
        assert!(!is_one_piece || terrain::islands(&outlines)?.iter().filter(is_large).count() <= 1);
    }
    raster.check(&world, id);
    Ok(())
}

#[test]
fn random_carving_keeps_to_a_raster_and_to_its_areas_and_rolls_back() {
    let has_failed = |&seed: &u64| std::panic::catch_unwind(|| dig(seed).unwrap()).is_err();
    assert_eq!(Vec::from_iter(seeds(30).filter(has_failed)), [0_u64; 0]);
}
