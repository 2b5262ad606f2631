//! Seams at crests and in valleys, met by polygons whose faces are level with neither slope.

use crate::all;
use crate::oracle::Figure;
use crate::tiles::Frame;
use fastrand::Rng;
use skerry2d::prelude::*;

const CLOSE: f64 = 1e-4;

/// Counter-clockwise, with the lowest corner at zero. A lone corner is a ray.
const MOVERS: [&[[f64; 2]]; 5] = [
    &[[0.0, 0.0]],
    &[[0.0, 0.0], [0.5, 0.5], [0.0, 1.0], [-0.5, 0.5]],
    &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
    &[[0.0, 0.0], [0.25, 2.0], [-0.25, 2.0]],
    &[[0.0, 0.0], [2.0, 0.25], [-1.0, 0.5]],
];

/// Corners one tile apart, at four heights that are `step` apart.
pub fn random_line(rng: &mut Rng, step: f64) -> Vec<DVec2> {
    (0..14).map(|k| DVec2::new(k.into(), 1.0 + step * f64::from(rng.u8(..4)))).collect()
}

/// The ground under a line whose corners are one tile apart, as columns, triangles, segments or one polygon.
pub fn ground(line: &[DVec2], rounding: f64, frame: &Frame, rng: &mut Rng) -> World {
    let scaled = |point: &DVec2| (*point * frame.tile).as_vec2();
    let polygon = |points: &[DVec2]| Shape::polygon(points.iter().map(scaled));
    let columns = line.windows(2).map(|top| [top[0], top[0].with_y(0.0), top[1].with_y(0.0), top[1]]);
    let shapes: Vec<Shape> = match rng.u8(..4) {
        0 => columns.map(|corners| polygon(&corners)).collect(),
        1 => columns.flat_map(|[a, b, c, d]| [polygon(&[a, b, c]), polygon(&[a, c, d])]).collect(),
        2 => line.windows(2).map(|ends| Shape::segment(scaled(&ends[0]), scaled(&ends[1]))).collect(),
        _ => vec![polygon(&[line, &[line[line.len() - 1].with_y(0.0), DVec2::ZERO]].concat())],
    };
    frame.world_of(shapes.into_iter().map(|shape| shape.rounded((rounding * frame.tile) as f32)).collect(), rng)
}

/// Whether the mover touches a slope that has this normal, or a crest that the normal leads off.
fn is_normal(line: &[DVec2], mover: &Figure, normal: DVec2) -> bool {
    let parts_at = |point: DVec2| mover.points.iter().all(|&corner| normal.dot(corner - point) > -CLOSE);
    let on_slope = |ends: &[DVec2]| {
        let is_level = normal.distance((ends[1] - ends[0]).perp().normalize()) < CLOSE;
        is_level && mover.distance(&Figure::path(ends)) < CLOSE && parts_at(ends[0])
    };
    let on_crest = |points: &[DVec2]| {
        let leads_off = points.iter().all(|&point| normal.dot(point - points[1]) < CLOSE) && normal.y > 0.0;
        leads_off && mover.distance_to(points[1]) < CLOSE && parts_at(points[1])
    };
    line.windows(2).any(on_slope) || line.windows(3).any(on_crest)
}

#[test]
fn a_cast_aimed_at_a_joint_of_hills_meets_their_outline() {
    for seed in 0..200 * skerry2d_tests::effort() {
        let rng = &mut Rng::with_seed(seed);
        let frame = Frame::random(rng);
        let line = random_line(rng, 0.25);
        let world = ground(&line, 0.0, &frame, rng);
        for corners in MOVERS.repeat(4) {
            let figure =
                Figure { points: corners.iter().copied().map(DVec2::from).collect(), filled: true, radius: 0.0 };
            let way = DVec2::new(0.5 * f64::from(rng.i8(-4..=4)), -2.0);
            let from = line[rng.usize(5..9)] - way;
            let origin = frame.point(from);
            let translation = frame.vector(1.5 * way);
            let hit = if corners.len() == 1 {
                world.cast_ray(origin, translation, all())
            } else {
                let shape = Shape::polygon(figure.points.iter().map(|&point| (point * frame.tile).as_vec2()));
                world.cast_shape(&PlacedShape::new(&shape, origin, frame.angle).unwrap(), translation, all())
            };
            let case = format!("seed {seed}, {corners:?} from {from} by {way} onto {line:?}: {hit:?}");
            let hit = hit.unwrap().expect(&case);
            let moved = figure.posed(from + 1.5 * way * hit.fraction, 0.0);
            assert!(hit.fraction < 1.0 / 1.5 + CLOSE, "{case} is late");
            assert!(is_normal(&line, &moved, frame.direction(hit.normal)), "{case} is not on the outline");
        }
    }
}
