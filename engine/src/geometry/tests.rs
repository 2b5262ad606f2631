//! Checks of what the public API cannot reach: the pieces themselves, and the waterline's derivatives.

use super::hull::{Hull, Piece, Placed};
use super::overlap::immersion;
use super::{distance::separation, ring::turn};
use crate::Shape;
use fastrand::Rng;
use glam::{DVec2, DVec3, Vec2};
use std::f64::consts::TAU;

/// How many times the usual number of cases to try.
fn effort() -> u64 {
    std::env::var("SKERRY_FUZZ").map_or(1, |factor| factor.parse().expect("SKERRY_FUZZ is a whole number"))
}

fn pieces(shape: &Shape) -> Vec<Piece> {
    let mut pieces = Vec::new();
    shape.pieces(&mut pieces).unwrap();
    pieces
}

fn unit(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

fn place(hull: &Hull, position: DVec2, angle: f64) -> Placed<'_> {
    Placed { hull, position, rotation: unit(angle).as_vec2() }
}

/// A hull of any kind. On the `grid`, edges and tangents often coincide exactly.
fn random_hull(rng: &mut Rng, grid: bool) -> Hull {
    let [a, b, radius] = [(); 3].map(|()| if grid { 0.5 * f32::from(rng.u8(1..4)) } else { 0.2 + rng.f32() });
    let count = rng.u8(3..=8);
    let polygon = (0..count).map(|k| unit(TAU * f64::from(k) / f64::from(count)).as_vec2() * Vec2::new(a, b));
    let shape = match rng.u8(..7) {
        0 => Shape::circle(radius),
        1 => Shape::capsule([-a, 0.0], [a, 0.0], radius),
        2 => Shape::rectangle(2.0 * a, 2.0 * b),
        3 => Shape::rectangle(2.0 * a, 2.0 * b).rounded(radius),
        4 => Shape::polygon(polygon),
        5 => Shape::polygon(polygon).rounded(radius),
        _ => Shape::segment([-a, 0.0], [a, 0.0]),
    };
    pieces(&shape)[0].hull
}

fn random_pose(rng: &mut Rng, grid: bool) -> (DVec2, f64) {
    if grid {
        (0.5 * DVec2::new(rng.i8(-3..=3).into(), rng.i8(-3..=3).into()), [0.0, 0.0, 1e-12, 0.25 * TAU][rng.usize(..4)])
    } else {
        (3.0 * DVec2::new(rng.f64(), rng.f64()) - 1.5, TAU * rng.f64())
    }
}

#[test]
fn derivatives_match_finite_differences() {
    const STEP: f64 = 2e-4;
    let mut rng = Rng::with_seed(1);
    let mut floating = 0;
    for _ in 0..2000 * effort() {
        let hulls = [random_hull(&mut rng, false), random_hull(&mut rng, false)];
        let fluid = place(&hulls[0], DVec2::ZERO, TAU * rng.f64());
        let (position, angle) = random_pose(&mut rng, false);
        let at = |by: DVec3| immersion(&fluid, &place(&hulls[1], position + by.truncate(), angle + by.z));
        let moments = |by: DVec3| {
            at(by).map_or(DVec3::ZERO, |overlap| {
                let centroid = unit(-by.z).rotate(overlap.centroid);
                overlap.area * DVec3::new(1.0, centroid.x, centroid.y)
            })
        };
        let Some(overlap) = at(DVec3::ZERO) else { continue };
        floating += u64::from(overlap.derivatives[1] != DVec3::ZERO);
        for (axis, derivative) in DVec3::AXES.into_iter().zip(overlap.derivatives) {
            let [before, now, after] = [-STEP, 0.0, STEP].map(|step| moments(axis * step));
            let slope = (after - before) / (2.0 * STEP);
            let bend = (after + before - 2.0 * now) / STEP;
            assert!(slope.distance(derivative) < 0.01 + bend.length(), "{slope} against {derivative} for {hulls:?}");
        }
    }
    assert!(floating > 800 * effort());
}

#[test]
fn coinciding_boundaries_give_the_area_of_a_nearby_pose() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..20_000 * effort() {
        let hulls = [random_hull(&mut rng, true), random_hull(&mut rng, true)];
        let (position, angle) = random_pose(&mut rng, true);
        let fluid = place(&hulls[0], DVec2::ZERO, 0.0);
        let area = |fluid: &Placed, shape: &Placed| immersion(fluid, shape).map_or(0.0, |overlap| overlap.area);
        let shape = place(&hulls[1], position, angle);
        let nearby = area(&fluid, &place(&hulls[1], position + DVec2::new(1.3e-5, 0.7e-5), angle + 1e-5));
        for exact in [area(&fluid, &shape), area(&shape, &fluid)] {
            assert!((exact - nearby).abs() < 1e-3, "{exact} against {nearby} at {position}, {angle} for {hulls:?}");
        }
    }
}

#[test]
fn separation_is_the_widest_gap_along_any_axis() {
    let reach = |placed: &Placed, axis: DVec2| {
        let along = |vertex: Vec2| axis.dot(placed.position + placed.rotation.rotate(vertex).as_dvec2());
        placed.hull.vertices().map(along).max_by(f64::total_cmp).unwrap() + f64::from(placed.hull.radius)
    };
    let mut rng = Rng::with_seed(3);
    for case in 0..6000 * effort() {
        let grid = case % 2 == 0;
        let hulls = [random_hull(&mut rng, grid), random_hull(&mut rng, grid)];
        let (position, angle) = random_pose(&mut rng, grid);
        let a = place(&hulls[0], DVec2::ZERO, 0.0);
        let b = place(&hulls[1], 2.0 * position, angle);
        let found = separation(&a, &b);
        let distance = f64::from(found.distance);
        let normal = found.normal.as_dvec2();
        let gap = |axis: DVec2| -reach(&b, -axis) - reach(&a, axis);
        assert!((normal.length() - 1.0).abs() < 1e-6 && (gap(normal) - distance).abs() < 1e-5, "{found:?} {a:?} {b:?}");
        assert!((0..90).all(|k| gap(unit(TAU * f64::from(k) / 90.0)) < distance + 1e-5), "{found:?} {a:?} {b:?}");

        let [on_a, on_b] = found.points.map(|point| point.as_dvec2());
        assert!(on_b.distance(on_a + normal * distance) < 1e-5, "{found:?} {a:?} {b:?}");
        for axis in (0..16).map(|k| unit(TAU * f64::from(k) / 16.0)) {
            assert!(axis.dot(on_a) < reach(&a, axis) + 1e-5 && axis.dot(on_b) < reach(&b, axis) + 1e-5);
        }
    }
}

#[test]
fn equal_shapes_share_a_hull_wherever_they_are() {
    let triangle = Shape::polygon([[0.1, 0.2], [1.3, 0.1], [0.4, 0.9]]);
    for shape in [Shape::circle(0.3), Shape::rectangle(0.3, 0.7), triangle] {
        let [here, there] = [[0.0, 0.0], [1234.5, -0.1]].map(|offset| pieces(&shape.clone().angle(0.3).offset(offset)));
        assert_eq!(here[0].hull, there[0].hull);
    }
    let dot = pieces(&Shape::capsule([0.1, 0.7], [0.1, 0.7], 0.3).angle(1.0));
    assert_eq!(dot[0].hull, pieces(&Shape::circle(0.3))[0].hull);
}

#[test]
fn a_chain_is_its_edges_in_order() {
    let points = [[0.0, 0.0], [2.0, 0.0], [2.0, 0.0], [4.0, 0.0], [4.0, 2.0]];
    let origins = |shape| pieces(&shape).iter().map(|piece| piece.origin.to_array()).collect::<Vec<_>>();
    assert_eq!(origins(Shape::chain(points)), [[1.0, 0.0], [3.0, 0.0], [4.0, 1.0]]);
    assert_eq!(origins(Shape::closed_chain(points)), [[1.0, 0.0], [3.0, 0.0], [4.0, 1.0], [2.0, 1.0]]);
}

#[test]
fn splitting_gives_few_convex_parts() {
    let round = |count: u32, wobble: f64| {
        let angles = (0..count).map(move |k| TAU * f64::from(k) / f64::from(count));
        Shape::polygon(angles.map(move |angle| (unit(angle) * (1.0 + wobble * libm::sin(7.0 * angle))).as_vec2()))
    };
    let ell = Shape::polygon([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]]);
    let square = Shape::polygon((0..20u8).map(|k| [f32::from(k), 0.0]).chain([[19.0, 19.0], [0.0, 19.0]]));
    for (shape, most) in [(square, 1), (ell, 2), (round(8, 0.0), 1), (round(32, 0.0), 9), (round(200, 0.3), 110)] {
        let parts = pieces(&shape);
        assert!(parts.len() <= most, "{} parts, not {most}", parts.len());
        for Piece { hull, .. } in parts {
            let at = |index: u32| hull.corners[(index % hull.count) as usize].vertex.as_dvec2();
            assert!((0..hull.count).all(|index| turn(at(index), at(index + 1), at(index + 2)) > 0.0));
        }
    }
}
