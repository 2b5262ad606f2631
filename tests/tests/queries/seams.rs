//! Casts against flush shapes meet the surface that they form, and none of its seams.

use crate::oracle::unit;
use crate::tiles::{COLUMNS, Frame, Make, Terrain};
use crate::{all, assert_none, low_step, require, world_of};
use fastrand::Rng;
use skerry2d::CastHit;
use skerry2d::prelude::*;

/// A box with rounded corners, in tiles. With no size at all it is a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Mover {
    half: DVec2,
    radius: f64,
}

const RAY: Mover = Mover { half: DVec2::ZERO, radius: 0.0 };
const MOVERS: [Mover; 7] = [
    RAY,
    Mover { half: DVec2::splat(0.5), radius: 0.0 },
    Mover { half: DVec2::new(0.25, 0.75), radius: 0.0 },
    Mover { half: DVec2::new(1.25, 0.25), radius: 0.0 },
    Mover { half: DVec2::ZERO, radius: 0.5 },
    Mover { half: DVec2::new(0.0, 0.5), radius: 0.25 },
    Mover { half: DVec2::splat(0.25), radius: 0.25 },
];

impl Mover {
    /// All its hits, having checked that the nearest is the first of them.
    fn cast(self, world: &World, frame: &Frame, from: DVec2, by: DVec2) -> Vec<CastHit> {
        let origin = frame.point(from);
        let translation = frame.vector(by);
        let (nearest, hits) = if self == RAY {
            let hits = world.cast_ray_all(origin, translation, all()).unwrap();
            assert_eq!(world.cast_ray_any(origin, translation, all()).unwrap(), !hits.is_empty());
            (world.cast_ray(origin, translation, all()), hits)
        } else {
            let placed = PlacedShape::new(&self.shape(frame.tile), origin, frame.angle).unwrap();
            (world.cast_shape(&placed, translation, all()), world.cast_shape_all(&placed, translation, all()).unwrap())
        };
        assert_eq!(nearest.unwrap(), hits.first().copied());
        assert!(hits.is_sorted_by_key(|hit| (hit.fraction, hit.shape)));
        hits
    }

    fn shape(self, tile: f64) -> Shape {
        let half = (self.half * tile).as_vec2();
        let radius = (self.radius * tile) as f32;
        match half.x {
            0.0 => Shape::capsule(-half, half, radius),
            _ => Shape::rectangle(2.0 * half.x, 2.0 * half.y).rounded(radius),
        }
    }

    fn distance(self, terrain: &Terrain, center: DVec2) -> f64 {
        terrain.distance(center, self.half) - self.radius
    }

    /// The height of its centre when it rests on a column.
    fn resting_height(self, terrain: &Terrain, column: usize) -> f64 {
        f64::from(terrain.heights[column]) + terrain.make.rounding() + self.half.y + self.radius
    }
}

/// Calls `check` with terrains of every make, and reports all that fail.
fn for_terrains(is_flat: bool, check: impl Fn(&Terrain, &World, Mover, &mut Rng) -> Result<(), String>) {
    let mut failures = Vec::new();
    for seed in 0..180 * skerry2d_tests::effort() {
        let rng = &mut Rng::with_seed(seed);
        let terrain = Terrain::random(rng, Make::ALL[seed as usize % Make::ALL.len()], is_flat);
        let world = terrain.world(rng);
        for mover in MOVERS.repeat(4) {
            if let Err(cause) = check(&terrain, &world, mover, rng) {
                failures.push(format!("seed {seed}, {terrain:?}, {mover:?}: {cause}"));
            }
        }
    }
    assert_none(&failures);
}

/// A multiple of a quarter of a tile.
fn quarters(rng: &mut Rng, range: std::ops::RangeInclusive<i8>) -> f64 {
    0.25 * f64::from(rng.i8(range))
}

fn has_normal(hit: &CastHit, terrain: &Terrain, normal: DVec2) -> bool {
    terrain.frame.direction(hit.normal).distance(normal) < 1e-4
}

#[test]
fn a_box_that_lands_corner_to_corner_gets_the_floor_s_normal() {
    let tile = |k: u8| Body::fixed().at([f64::from(k), -0.5]).shape(Shape::rectangle(1.0, 1.0));
    let (world, _) = world_of((0..40).map(tile));
    let cube = PlacedShape::new(&Shape::rectangle(1.0, 1.0), [34.25, 1.0], 0.0).unwrap();
    let hit = world.cast_shape(&cube, [-1.0, -2.0], all()).unwrap().unwrap();
    assert_eq!((hit.fraction, hit.normal), (0.25, Vec2::Y));
}

#[test]
fn whatever_lands_on_a_floor_gets_its_normal_from_every_shape_that_it_reaches() {
    for_terrains(true, |terrain, world, mover, rng| {
        let landing = DVec2::new(quarters(rng, 12..=20), mover.resting_height(terrain, 0));
        let by = DVec2::new(quarters(rng, -4..=4), -quarters(rng, 1..=8));
        // It starts above the floor or on it, and ends 3 mm under it.
        let lead = if mover == RAY { 1.0 } else { f64::from(rng.u8(..2)) };
        let travel = lead + 3.0 * terrain.frame.millimeter() / -by.y;
        let hits = mover.cast(world, &terrain.frame, landing - by * lead, by * travel);
        let is_on_time = |hit: &CastHit| (hit.fraction * travel - lead).abs() * -by.y < 2.0 * terrain.jitter + 1e-5;
        let is_right =
            hits.first().is_some_and(is_on_time) && hits.iter().all(|hit| has_normal(hit, terrain, DVec2::Y));
        require(is_right, || format!("to {landing} by {by} after {lead}: {hits:?}"))
    });
}

#[test]
fn whatever_is_sunk_in_a_floor_is_sent_up() {
    for_terrains(true, |terrain, world, mover, rng| {
        let millimeter = terrain.frame.millimeter();
        // Just across a seam, the way back over it is shorter than the way up.
        let x = quarters(rng, 12..=20) + f64::from(rng.i8(-2..=2)) * millimeter;
        let depth = if mover == RAY { 2.0 } else { [2.0, 5.0, 15.0][rng.usize(..3)] } * millimeter;
        let from = DVec2::new(x, mover.resting_height(terrain, 0) - depth);
        let by = DVec2::new(quarters(rng, -4..=4), 0.0);
        let hits = mover.cast(world, &terrain.frame, from, by);
        let is_right = match mover {
            // Under a surface of segments it is in the open, and may meet what else is there.
            RAY => hits.is_empty() || terrain.make == Make::Outlines,
            _ => {
                hits.first().is_some_and(|hit| hit.fraction == 0.0)
                    && hits.iter().all(|hit| has_normal(hit, terrain, DVec2::Y))
            }
        };
        require(is_right, || format!("from {from} by {by}: {hits:?}"))
    });
}

#[test]
fn a_shape_slides_over_seams_as_far_as_the_next_wall() {
    for_terrains(false, |terrain, world, mover, rng| {
        let column = rng.usize(..COLUMNS);
        let from = DVec2::new(column as f64 + 0.5, mover.resting_height(terrain, column) + terrain.jitter * rng.f64());
        let by = DVec2::X * if rng.bool() { 9.0 } else { -9.0 };
        let raised = from + DVec2::Y * 1e-9;
        if mover == RAY || mover.distance(terrain, raised) < 0.0 {
            return Ok(());
        }
        let hits = mover.cast(world, &terrain.frame, from, by);
        // It may start inside a shape that is out of place.
        if terrain.jitter > 0.0 && hits.first().is_some_and(|hit| hit.fraction == 0.0) {
            return Ok(());
        }
        check_first_hit(terrain, mover, raised, by, hits.first())
    });
}

#[test]
fn a_ray_along_a_floor_of_tiles_stops_at_the_next_wall() {
    for_terrains(false, |terrain, world, _, rng| {
        if !matches!(terrain.make, Make::Boxes | Make::Triangles | Make::OverlappingBoxes | Make::RoundedBoxes) {
            return Ok(());
        }
        let column = rng.usize(..COLUMNS);
        let from = DVec2::new(column as f64 + 0.5, RAY.resting_height(terrain, column));
        let by = DVec2::X * if rng.bool() { 9.0 } else { -9.0 };
        // Rounding may tip it into the floor.
        let hits = RAY.cast(world, &terrain.frame, from, by);
        check_first_hit(terrain, RAY, from, by, hits.iter().find(|hit| !has_normal(hit, terrain, DVec2::Y)))
    });
}

#[test]
fn a_cast_at_steps_ends_and_inner_corners_meets_their_outline() {
    for_terrains(false, |terrain, world, mover, rng| {
        let from = DVec2::new(quarters(rng, -4..=36), 4.5 + quarters(rng, 0..=4));
        let by = DVec2::new(quarters(rng, -16..=16), -4.0);
        let hits = mover.cast(world, &terrain.frame, from, by);
        // Hollow tiles have a floor inside too. A ray down an uneven wall of them may be in one, and must not leak out of it.
        let is_in_wall = |hit: &CastHit| {
            let runs_down_wall = mover == RAY && by.x == 0.0 && from.x.fract() == 0.0;
            runs_down_wall
                && terrain.make == Make::Outlines
                && terrain.jitter > 0.0
                && has_normal(hit, terrain, DVec2::Y)
                && terrain.distance(from + by * hit.fraction, DVec2::ZERO) < 3.0 * terrain.jitter
        };
        if hits.first().is_some_and(is_in_wall) {
            return Ok(());
        }
        check_first_hit(terrain, mover, from, by, hits.first())
    });
}

/// The hit must be on the outline, with nothing passed through before it, and with one of its normals there.
fn check_first_hit(
    terrain: &Terrain,
    mover: Mover,
    from: DVec2,
    by: DVec2,
    hit: Option<&CastHit>,
) -> Result<(), String> {
    let close = 3.0 * terrain.jitter + 1e-5;
    let report = |fault: &str| format!("from {from} by {by}, {hit:?} {fault}");
    let end = from + by * hit.map_or(1.0, |hit| hit.fraction);
    let is_clear = (0..=100).all(|k| mover.distance(terrain, from.lerp(end, f64::from(k) / 100.0)) > -close);
    require(is_clear, || report("is late"))?;
    let Some(hit) = hit else { return Ok(()) };
    require(mover.distance(terrain, end) < close, || report("is early"))?;

    let normal = terrain.frame.direction(hit.normal);
    require(terrain.has_normal_at(end, mover.half, mover.radius, normal, close), || report("has a covered normal"))?;
    require(normal.dot(by) < 0.0, || report("does not block"))
}

#[test]
fn a_step_of_two_millimeters_is_real() {
    let cube = PlacedShape::new(&Shape::rectangle(0.5, 0.5), [-0.75, 0.25], 0.0).unwrap();
    for radius in [0.0, 0.1] {
        for (rise, is_hit) in [(0.0009, false), (0.002, true), (0.02, true)] {
            let (world, _) = low_step(0.0, rise, radius);
            let hit = world.cast_shape(&cube, [1.0, 0.0], all()).unwrap();
            let upward = if radius == 0.0 { 0.0 } else { 1.0 - rise as f32 / radius };
            assert_eq!(hit.is_some(), is_hit, "{radius}, {rise}");
            assert!(hit.is_none_or(|hit| (hit.normal.y - upward).abs() < 1e-4 && hit.normal.x < 0.0), "{hit:?}");
        }
    }
}

#[test]
fn the_foot_of_a_ramp_is_real_however_shallow() {
    let cube = PlacedShape::new(&Shape::rectangle(0.5, 0.5), [-1.0, 0.25], 0.0).unwrap();
    for slope in [0.01, 0.1, 0.8] {
        let floor = Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(8.0, 1.0));
        let top = unit(slope).as_vec2();
        let ramp = Body::fixed().shape(Shape::polygon([Vec2::ZERO, top.with_y(0.0), top]));
        let (world, _) = world_of([floor, ramp]);
        let hit = world.cast_shape(&cube, [1.0, 0.0], all()).unwrap().unwrap();
        assert!((hit.fraction - 0.75).abs() < 1e-4 && hit.normal.abs_diff_eq(top.perp(), 1e-5), "{hit:?}");
    }
}

#[test]
fn a_tile_that_the_filter_hides_uncovers_its_neighbor() {
    let tile = |x: f64| Body::fixed().at([x, -0.5]).shape(Shape::rectangle(1.0, 1.0));
    let (world, ids) = world_of([tile(0.5), tile(-0.5)]);
    let cube = PlacedShape::new(&Shape::rectangle(0.5, 0.5), [-0.249, 0.245], 0.0).unwrap();
    for (filter, normal) in [(all(), Vec2::Y), (all().excluding(ids[1]), Vec2::NEG_X)] {
        let sunk = world.cast_shape(&cube, [1.0, 0.0], filter).unwrap().unwrap();
        assert_eq!((sunk.body, sunk.normal), (ids[0], normal));
        let skimming = world.cast_ray([-0.5, -0.002], [1.0, 0.0], filter).unwrap();
        assert_eq!(skimming.map(|hit| hit.normal), (normal != Vec2::Y).then_some(normal));
    }
}

#[test]
fn the_ground_is_found_from_inside_what_rests_on_it() {
    let floor = Body::fixed().at([0.0, -0.1]).shape(Shape::rectangle(8.0, 0.2));
    let water = Body::fixed().at([0.0, 1.0]).shape(Shape::rectangle(8.0, 2.0).fluid(Fluid::default()));
    let (world, ids) = world_of([floor, water]);
    let below = world.cast_ray([0.0, 1.0], [0.0, -2.0], all()).unwrap().unwrap();
    assert_eq!((below.body, below.normal), (ids[0], Vec2::Y));
    let feet = PlacedShape::new(&Shape::circle(0.5), [0.0, 0.499], 0.0).unwrap();
    let below = world.cast_shape(&feet, [0.0, -1.0], all()).unwrap().unwrap();
    assert_eq!((below.body, below.normal), (ids[0], Vec2::Y));
}

#[test]
fn a_shape_beside_a_floor_has_no_contact_with_a_tile_that_it_is_not_over() {
    let tile = |x: f64| Body::fixed().at([x, -0.25]).shape(Shape::rectangle(0.5, 0.5));
    let (world, ids) = world_of([tile(0.25), tile(0.75)]);
    let disc = PlacedShape::new(&Shape::circle(1.0), [-0.9, 0.5], 0.0).unwrap();
    let [contact] = world.shape_contacts(&disc, 0.5, all()).unwrap()[..] else { panic!("there is not one contact") };
    assert!(contact.body == ids[0] && (contact.depth - (1.0 - 1.06_f32.sqrt())).abs() < 1e-6, "{contact:?}");
}

#[test]
fn the_nearest_point_is_right_beside_a_corner_that_is_in_line() {
    let corners = [[0.0, 0.0], [18.62, 15.68], [19.0, 16.0], [0.0, 16.0]];
    let along = DVec2::new(19.0, 16.0).normalize();
    for angle in (0..200).map(|k| 0.1 * f64::from(k)) {
        let (world, _) = world_of([Body::fixed().angle(angle).shape(Shape::polygon(corners))]);
        for (distance, height) in [(23.1, 0.1), (24.5, 0.1), (5.0, 2.0), (23.1, -0.05)] {
            let point = unit(angle).rotate(along * distance - along.perp() * height);
            let nearest = world.nearest_point(point, 9.0, all()).unwrap().unwrap();
            assert!((nearest.distance - height).abs() < 1e-5, "{angle}: {nearest:?}");
            assert!((nearest.point.distance(point) - height.abs()).abs() < 1e-5, "{angle}: {nearest:?}");
        }
    }
}

#[test]
fn a_blast_at_the_point_that_a_ray_hit_pushes_into_the_surface() {
    let plank = Shape::rectangle(6.0, 0.25);
    let bent = Shape::polygon([[-3.0, -0.125], [0.0, 0.0], [3.0, -0.125], [3.0, 0.125], [-3.0, 0.125]]);
    for seed in 0..200 * skerry2d_tests::effort() {
        let rng = &mut Rng::with_seed(seed);
        let angle = if seed < 2 { 0.0 } else { 7.0 * rng.f64() };
        let shape = if seed % 2 == 0 { &plank } else { &bent };
        let (mut world, ids) = world_of([Body::dynamic().angle(angle).shape(shape.clone())]);
        let [along, up] = [unit(angle), unit(angle).perp()];
        let hit = world.cast_ray(along * (5.0 * rng.f64() - 2.5) + up, -2.0 * up, all()).unwrap().unwrap();
        world.explode(skerry2d::Explosion::new(hit.point, 2.0, 5.0), all()).unwrap();
        let body = world.body(ids[0]).unwrap();
        let momentum = (body.velocity() * body.mass()).as_dvec2();
        assert!(momentum.distance(-30.0 * up) < 1e-3, "seed {seed}: {momentum}");
    }
}
