//! No cast leaves a closed outline by one of its corners, however sharp that is.

use crate::all;
use crate::oracle::{Figure, unit};
use crate::tiles::Frame;
use fastrand::Rng;
use skerry2d::CastHit;
use skerry2d::prelude::*;
use std::f64::consts::TAU;

/// What single precision may move a fence by, in tiles.
const ROUNDING: f64 = 1e-5;

/// A star's corners, in tiles.
fn star(rng: &mut Rng) -> Vec<DVec2> {
    let count = rng.u32(3..16);
    (0..count).map(|k| unit(TAU * f64::from(k) / f64::from(count)) * (0.5 + 3.0 * rng.f64())).collect()
}

/// A fence through the corners, as one chain or as a shape for each side.
fn fence(corners: &[DVec2], frame: &Frame, rng: &mut Rng) -> World {
    let points: Vec<Vec2> = corners.iter().map(|point| (*point * frame.tile).as_vec2()).collect();
    let sides = (0..points.len()).map(|k| (points[k], points[(k + 1) % points.len()]));
    let shapes: Vec<Shape> = match rng.u8(..3) {
        0 => vec![Shape::closed_chain(points)],
        1 => sides.map(|(start, end)| Shape::segment(start, end)).collect(),
        _ => sides.map(|(start, end)| Shape::polygon([start, 1.02 * start, 1.02 * end, end])).collect(),
    };
    frame.world_of(shapes, rng)
}

/// A length between these two, as likely in one decade as in another.
fn length_between(rng: &mut Rng, least: f64, most: f64) -> f64 {
    least * libm::pow(most / least, rng.f64())
}

/// Casts a circle or a square that fits in `radius`. At zero it is a ray.
fn cast(world: &World, frame: &Frame, [from, to]: [DVec2; 2], radius: f64, rng: &mut Rng) -> Option<CastHit> {
    let (origin, translation) = (frame.point(from), frame.vector(to - from));
    if radius == 0.0 {
        return world.cast_ray(origin, translation, all()).unwrap();
    }
    let size = (radius * frame.tile) as f32;
    let shape = if rng.bool() { Shape::circle(size) } else { Shape::rectangle(1.4 * size, 1.4 * size) };
    world.cast_shape(&PlacedShape::new(&shape, origin, TAU * rng.f64()).unwrap(), translation, all()).unwrap()
}

#[test]
fn a_cast_aimed_at_a_corner_of_a_pen_stops_at_the_fence() {
    let mut crossings = 0;
    for seed in 0..200 * skerry2d_tests::effort() {
        let rng = &mut Rng::with_seed(seed);
        let frame = Frame::random(rng);
        let millimeter = frame.millimeter();
        let corners = star(rng);
        let world = fence(&corners, &frame, rng);
        let line = [&corners[..], &corners[..1]].concat();
        let outline = Figure::path(&line);
        let pen = Figure { filled: true, ..Figure::path(&corners) };
        for _ in 0..200 {
            let corner = corners[rng.usize(..corners.len())];
            let aim = corner + unit(TAU * rng.f64()) * length_between(rng, 0.01, 10.0) * millimeter;
            let way = unit(TAU * rng.f64());
            let path @ [from, to] = [aim - way * length_between(rng, millimeter, 3.0), aim + way * 0.3];
            let radius = if rng.bool() { 0.0 } else { length_between(rng, millimeter, 0.2) };

            // A ray that starts flush with a segment's line runs along it, on either side.
            let is_along = |ends: &[DVec2]| {
                let height = (ends[1] - ends[0]).normalize().perp_dot(from - ends[0]);
                height.abs() <= millimeter + ROUNDING
            };
            let starts_clear = outline.distance_to(from) > radius && !(radius == 0.0 && line.windows(2).any(is_along));
            let leaves = pen.distance_to(from) == 0.0 && pen.distance_to(to) > 5.0 * millimeter;
            if !(starts_clear && leaves) {
                continue;
            }
            crossings += 1;
            let hit = cast(&world, &frame, path, radius, rng);
            let stop = hit.map(|hit| from.lerp(to, hit.fraction));
            let is_kept_in = stop.is_some_and(|stop| pen.distance_to(stop) <= 2.0 * millimeter + ROUNDING);
            assert!(is_kept_in, "seed {seed}, radius {radius}, {path:?}: {hit:?}");
        }
    }
    assert!(crossings > 1000);
}

#[test]
fn a_ray_that_is_reflected_from_its_hit_never_leaves_a_pen() {
    for seed in 0..200 * skerry2d_tests::effort() {
        let rng = &mut Rng::with_seed(seed);
        let frame = Frame::random(rng);
        let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(DVec2::from).to_vec();
        let corners = if seed % 4 == 0 { square } else { star(rng) };
        let world = fence(&corners, &frame, rng);
        for path in 0..20 {
            // Every other path begins straight at a corner.
            let aim = if path % 2 == 0 { corners[rng.usize(..corners.len())] } else { unit(TAU * rng.f64()) };
            let (mut origin, mut translation) = (frame.origin, frame.vector(10.0 * aim.normalize()));
            for bounce in 0..10 {
                let hit = world.cast_ray(origin, translation, all()).unwrap();
                let hit = hit.unwrap_or_else(|| panic!("seed {seed}: path {path} is out after {bounce} bounces"));
                origin = if path % 4 < 2 { hit.point } else { origin + translation * hit.fraction };
                translation = translation.reflect(hit.normal.as_dvec2().normalize());
            }
        }
    }
}
