//! Splitting, mass, and the primitives that need no world.

use fastrand::Rng;
use serde_json::Value;
use skerry2d::MassProperties;
use skerry2d::geometry::{PlacedShape, body_aabb, distance, intersection, penetration};
use skerry2d::prelude::*;
use skerry2d_tests::effort;
use std::f64::consts::{FRAC_PI_4, PI, TAU};

fn unit(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

fn placed(shape: &Shape, position: impl Into<DVec2>, angle: f64) -> PlacedShape {
    PlacedShape::new(shape, position.into(), angle).unwrap()
}

fn mass_of(shape: Shape) -> Result<MassProperties, Error> {
    let mut world = World::new(Settings::default())?;
    let body = world.add_body(Body::dynamic().shape(shape))?;
    Ok(world.body(body)?.mass_properties())
}

fn edges(points: &[Vec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..points.len()).map(|k| [points[k].as_dvec2(), points[(k + 1) % points.len()].as_dvec2()])
}

fn area_of(points: &[Vec2]) -> f64 {
    0.5 * edges(points).map(|[a, b]| a.perp_dot(b)).sum::<f64>().abs()
}

/// Whether two edges share a point.
fn meet([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let straddles = |p: DVec2, q: DVec2, r: DVec2, s: DVec2| (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) <= 0.0;
    straddles(a, b, c, d) && straddles(c, d, a, b) && a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all()
}

fn distance_to([start, end]: [DVec2; 2], point: DVec2) -> f64 {
    let share = (point - start).dot(end - start) / start.distance_squared(end);
    point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
}

fn regular(count: u32, radius: impl Fn(f64) -> f64) -> Vec<Vec2> {
    (0..count)
        .map(|k| TAU * f64::from(k) / f64::from(count))
        .map(|angle| (unit(angle) * radius(angle)).as_vec2())
        .collect()
}

/// Random points in a random order, untangled by reversing the run between any two edges that cross.
fn random_outline(rng: &mut Rng, count: usize) -> Vec<Vec2> {
    let mut points: Vec<_> = (0..count).map(|_| 10.0 * Vec2::new(rng.f32(), rng.f32())).collect();
    let mut tangled = true;
    while std::mem::take(&mut tangled) {
        for (i, j) in (0..count).flat_map(|i| (i + 2..count - usize::from(i == 0)).map(move |j| (i, j))) {
            let edge = |k: usize| [points[k].as_dvec2(), points[(k + 1) % count].as_dvec2()];
            if meet(edge(i), edge(j)) {
                points[i + 1..=j].reverse();
                tangled = true;
            }
        }
    }
    points
}

#[test]
fn splitting_keeps_the_area_and_the_outline() {
    let rng = &mut Rng::with_seed(1);
    for count in (0..effort()).flat_map(|_| (3..30).chain((30..=250).step_by(11))) {
        let points = random_outline(rng, count);
        let mut world = World::new(Settings::default()).unwrap();
        let body = world.add_body(Body::dynamic().shape(Shape::polygon(points.clone()))).unwrap();
        let mass = f64::from(world.body(body).unwrap().mass_properties().mass);
        assert!((mass / area_of(&points) - 1.0).abs() < 1e-5, "{count} points");
        for _ in 0..200 {
            let point = 10.0 * DVec2::new(rng.f64(), rng.f64());
            let crossings = edges(&points).filter(|&edge| meet(edge, [point, DVec2::new(-1.0, -2.0)])).count();
            let found = world.overlap_point(point, QueryFilter::default()).unwrap().len();
            // Parts are rounded, and then grown to close the cracks, each by up to 3e-7 of their size and distance.
            let is_on_outline = || edges(&points).any(|edge| distance_to(edge, point) < 1e-5);
            assert!(found == crossings % 2 || is_on_outline(), "{point} against {points:?}");
        }
    }
}

/// A small grid is full of repeated points, collinear edges, and outlines that only touch themselves.
#[test]
fn outlines_on_a_grid_are_split_or_refused_for_a_true_reason() {
    let (mut rng, mut accepted, mut refused) = (Rng::with_seed(2), 0, 0);
    for _ in 0..20_000 * effort() {
        let points: Vec<_> = (0..rng.usize(3..10)).map(|_| Vec2::new(rng.u8(..5).into(), rng.u8(..5).into())).collect();
        let real: Vec<_> = edges(&points).enumerate().filter(|(_, [a, b])| a != b).collect();
        let mut faults = Vec::new();
        for (i, j) in (0..real.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (first, second) = (real[i].1, real[j].1);
            let (u, v) = (first[1] - first[0], second[1] - second[0]);
            let adjacent = j == i + 1 || j - i == real.len() - 1;
            if if adjacent { u.perp_dot(v) == 0.0 && u.dot(v) < 0.0 } else { meet(first, second) } {
                faults.push([real[i].0, real[j].0]);
            }
        }
        match PlacedShape::new(&Shape::polygon(points.clone()), [0.0, 0.0], 0.0) {
            Ok(shape) => {
                let area = intersection(&placed(&Shape::circle(9.0), [0.0, 0.0], 0.0), &shape).unwrap().unwrap().area;
                assert!(faults.is_empty() && (area - area_of(&points)).abs() < 1e-5, "{points:?}");
                accepted += 1;
            }
            Err(Error::SelfCrossing { edges, .. }) => {
                assert!(faults.contains(&edges), "{edges:?} of {points:?}");
                refused += 1;
            }
            Err(error) => assert!(matches!(error, Error::DegenerateShape(_)) && area_of(&points) == 0.0, "{points:?}"),
        }
    }
    assert!(accepted > 3000 * effort() && refused > 3000 * effort());
}

/// Long rows of collinear corners are what makes a triangulation quadratic.
#[test]
fn the_largest_outline_is_split() {
    let teeth = (0..65_532u16).map(|k| Vec2::new((k / 2).into(), [1.0, 9.0, 9.0, 1.0][usize::from(k % 4)]));
    let points: Vec<_> = teeth.chain([Vec2::new(40_000.0, 0.0), Vec2::ZERO]).collect();
    let comb = placed(&Shape::polygon(points.clone()), [0.0, 0.0], 0.0);
    let area = intersection(&placed(&Shape::rectangle(1e5, 1e5), [0.0, 0.0], 0.0), &comb).unwrap().unwrap().area;
    assert!((area / area_of(&points) - 1.0).abs() < 1e-5);
}

#[test]
fn mass_has_its_closed_forms() {
    let rectangle = |w: f64, h: f64| (w * h, w * h * (w * w + h * h) / 12.0);
    // A cross of two bars, and four quarter discs whose centroids are 4r / 3π out from the corners.
    let rounded = |w: f64, h: f64, r: f64| {
        let (wide, tall, core, disc) =
            (rectangle(w + 2.0 * r, h), rectangle(w, h + 2.0 * r), rectangle(w, h), PI * r * r);
        let corners = disc * (0.5 * r * r + 0.25 * (w * w + h * h) + (w + h) * 4.0 * r / (3.0 * PI));
        (wide.0 + tall.0 - core.0 + disc, wide.1 + tall.1 - core.1 + corners)
    };
    let ell = [[0.0, 0.0], [0.0, 2.0], [1.0, 2.0], [1.0, 1.0], [2.0, 1.0], [2.0, 0.0]];
    for (shape, (area, inertia), center) in [
        (Shape::circle(2.0), (4.0 * PI, 8.0 * PI), [0.0, 0.0]),
        (Shape::rectangle(3.0, 2.0), rectangle(3.0, 2.0), [0.0, 0.0]),
        (Shape::rectangle(3.0, 2.0).rounded(0.5), rounded(3.0, 2.0, 0.5), [0.0, 0.0]),
        (Shape::capsule([1.0, 1.0], [4.0, 5.0], 0.5), rounded(5.0, 0.0, 0.5), [2.5, 3.0]),
        (Shape::polygon([[0.0, 0.0], [3.0, 0.0], [0.0, 6.0]]), (9.0, 22.5), [1.0, 2.0]),
        (Shape::polygon(ell), (3.0, 11.0 / 6.0), [5.0 / 6.0, 5.0 / 6.0]),
    ] {
        let found = mass_of(shape.density(2.0).angle(1.0).offset([7.0, -3.0])).unwrap();
        let center = unit(1.0).rotate(center.into()) + DVec2::new(7.0, -3.0);
        assert!((f64::from(found.mass) / (2.0 * area) - 1.0).abs() < 1e-5, "{found:?}");
        assert!((f64::from(found.inertia) / (2.0 * inertia) - 1.0).abs() < 1e-5, "{found:?}");
        assert!(found.center.as_dvec2().distance(center) < 1e-5, "{found:?}");
    }
}

#[test]
fn bad_geometry_is_refused_with_its_cause() {
    let star = [0, 2, 4, 1, 3].map(|k| regular(5, |_| 1.0)[k]);
    let bow_tie = [[0.0, 0.0], [0.0, 0.0], [1.0, 1.0], [4.0, 4.0], [4.0, 0.0], [3.0, 1.0], [0.0, 4.0]];
    for (shape, cause) in [
        (Shape::circle(0.0), "radius"),
        (Shape::circle(-1.0), "radius"),
        (Shape::circle(f32::NAN), "radius"),
        (Shape::circle(2e9), "radius"),
        (Shape::circle(1.0).offset([f32::INFINITY, 0.0]), "offset"),
        (Shape::circle(1.0).angle(f32::NAN), "angle"),
        (Shape::rectangle(1e-10, 1.0), "width"),
        (Shape::rectangle(1.0, -1.0), "height"),
        (Shape::rectangle(1.0, 1.0).rounded(-0.1), "radius"),
        (Shape::capsule([0.0, 0.0], [1.0, 0.0], 0.0), "radius"),
        (Shape::capsule([0.0, 0.0], [f32::NAN, 0.0], 1.0), "point"),
        (Shape::segment([1.0, 1.0], [1.0, 1.0]), "two distinct ends"),
        (Shape::segment([0.0, 0.0], [2e9, 0.0]), "size"),
        (Shape::chain(Vec::<Vec2>::new()), "2 distinct points"),
        (Shape::closed_chain([[0.0, 0.0], [1.0, 0.0]]), "3 distinct points"),
        (Shape::polygon(Vec::<Vec2>::new()), "3 distinct points"),
        (Shape::polygon([[0.0, 0.0], [1.0, 1.0], [3.0, 3.0]]), "no area"),
        (Shape::polygon(regular(5, |_| 1e-12)), "size"),
        (Shape::polygon(regular(65_537, |_| 1.0)), "at most 65536"),
        (Shape::polygon(star), "crosses itself"),
        (Shape::polygon(bow_tie), "edges 2 and 5"),
    ] {
        let error = PlacedShape::new(&shape, [0.0, 0.0], 0.0).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(mass_of(shape).unwrap_err().to_string(), error);
    }
    assert!(PlacedShape::new(&Shape::circle(1.0), [f64::NAN, 0.0], 0.0).is_err());
    assert!(PlacedShape::new(&Shape::circle(1.0), [0.0, 0.0], f64::INFINITY).is_err());
}

#[test]
fn overlaps_match_nape() {
    let pair = |value: &Value| DVec2::new(value[0].as_f64().unwrap_or(0.0), value[1].as_f64().unwrap_or(0.0));
    let shape = |value: &Value| {
        let size = pair(&value["box"]).as_vec2();
        let shape =
            value["circle"].as_f64().map_or(Shape::rectangle(size.x, size.y), |radius| Shape::circle(radius as f32));
        shape.offset(pair(&value["offset"]).as_vec2())
    };
    let lines: Vec<_> = include_str!("../fixtures/nape/overlaps.jsonl").lines().collect();
    assert_eq!(lines.len(), 11);
    for line in lines {
        let case: Value = serde_json::from_str(line).unwrap();
        let body = placed(&shape(&case["shape"]), pair(&case["position"]), case["angle"].as_f64().unwrap());
        let found = intersection(&placed(&shape(&case["fluid"]), [0.0, 0.0], 0.0), &body).unwrap().unwrap();
        assert!((found.area / case["area"].as_f64().unwrap() - 1.0).abs() < 1e-5, "{found:?} for {line}");
        assert!(found.centroid.distance(pair(&case["centroid"])) < 1e-4, "{found:?} for {line}");
    }
}

#[test]
fn overlaps_match_sampling() {
    const SIDE: u32 = 180;
    let shapes = [
        Shape::circle(1.0),
        Shape::capsule([-0.7, 0.0], [0.7, 0.2], 0.5),
        Shape::rectangle(2.0, 1.2),
        Shape::polygon(regular(5, |_| 0.8)).rounded(0.4),
        Shape::polygon(regular(12, |angle| 1.0 + 0.3 * libm::cos(3.0 * angle))),
    ];
    let (mut rng, far) = (Rng::with_seed(3), DVec2::new(1e5, -1e5));
    let pairs = || shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b)));
    for (a, b) in (0..effort()).flat_map(|_| pairs()) {
        let mut world = World::new(Settings::default()).unwrap();
        let [a, b] = [a, b].map(|shape| {
            let (position, angle) = (far + DVec2::new(rng.f64(), rng.f64()) - 0.5, TAU * rng.f64());
            world.add_body(Body::fixed().at(position).angle(angle).shape(shape.clone())).unwrap();
            placed(shape, position, angle)
        });
        // Each sample is anywhere in its cell, or an edge that lies along a row would miscount the whole row.
        let cells = (0..SIDE * SIDE).map(|k| DVec2::new((k % SIDE).into(), (k / SIDE).into()));
        let grid = cells.map(|cell| far + (cell + DVec2::new(rng.f64(), rng.f64())) * 4.0 / f64::from(SIDE) - 2.0);
        let inside: Vec<_> =
            grid.filter(|&point| world.overlap_point(point, QueryFilter::default()).unwrap().len() == 2).collect();
        let found = intersection(&a, &b).unwrap().unwrap();
        assert!((found.area - 16.0 * inside.len() as f64 / f64::from(SIDE * SIDE)).abs() < 0.02);
        assert!(found.centroid.distance(inside.iter().sum::<DVec2>() / inside.len() as f64) < 0.01);
    }
}

#[test]
fn shapes_whose_edges_coincide_overlap_and_those_that_touch_do_not() {
    let (square, disc) = (Shape::rectangle(2.0, 2.0), Shape::circle(1.0));
    let area = |a, b, position: [f64; 2]| {
        intersection(&placed(a, [0.0, 0.0], 0.0), &placed(b, position, 0.0)).unwrap().map(|found| found.area as f32)
    };
    assert_eq!(area(&square, &square, [0.0, 0.0]), Some(4.0));
    assert_eq!(area(&square, &square, [0.5, 0.0]), Some(3.0));
    for (a, b) in [(&disc, &disc), (&square, &disc), (&disc, &square)] {
        assert_eq!(area(a, b, [0.0, 0.0]), Some(PI as f32));
    }
    for (a, b) in [(&square, &square), (&disc, &disc), (&square, &disc)] {
        assert_eq!(area(a, b, [2.0, 0.0]), None);
    }
    let rounded_star = placed(&Shape::polygon(regular(20, |_| 1.0)).rounded(0.1), [0.0, 0.0], 0.0);
    // Steiner's formula: the polygon, a strip along each of its sides, and a whole disc from its corners.
    let covered = 10.0 * libm::sin(PI / 10.0) + 0.1 * 40.0 * libm::sin(PI / 20.0) + PI * 0.01;
    assert!((intersection(&rounded_star, &rounded_star).unwrap().unwrap().area - covered).abs() < 1e-5);
}

#[test]
fn boxes_are_tight() {
    let close = |aabb: Aabb, min: [f32; 2], max: [f32; 2]| {
        aabb.min.abs_diff_eq(min.into(), 1e-5) && aabb.max.abs_diff_eq(max.into(), 1e-5)
    };
    let (square, root) = (Shape::rectangle(2.0, 2.0), 2f32.sqrt());
    assert!(close(placed(&square, [5.0, 0.0], FRAC_PI_4).aabb(), [5.0 - root, -root], [5.0 + root, root]));
    let body = Body::dynamic().at([1.0, 1.0]).angle(0.5 * PI).shapes([square, Shape::circle(0.5).offset([3.0, 0.0])]);
    assert!(close(body_aabb(&body).unwrap().unwrap(), [0.0, 0.0], [2.0, 4.5]));
    assert_eq!(body_aabb(&Body::dynamic()), Ok(None));
    assert!(body_aabb(&Body::dynamic().shape(Shape::circle(0.0))).is_err());
}

#[test]
fn polygons_report_their_axis_depth_and_contacts() {
    let (square, root) = (Shape::rectangle(2.0, 2.0), 2f64.sqrt());
    let base = placed(&square, [0.0, 0.0], 0.0);
    for (other, normal, depth, contacts) in [
        (placed(&square, [0.5, 1.75], 0.0), Vec2::Y, 0.25, &[[1.0, 1.0], [-0.5, 0.75]][..]),
        (placed(&Shape::rectangle(1.0, 1.0), [-1.5, 0.0], 0.0), Vec2::NEG_X, 0.0, &[[-1.0, 0.5], [-1.0, -0.5]]),
        (placed(&square, [0.9 + root, 0.2], FRAC_PI_4), Vec2::X, 0.1, &[[0.9, 0.2]]),
        (placed(&Shape::polygon(regular(40, |_| 1.0)), [0.0, -1.9], 0.0), Vec2::NEG_Y, 0.1, &[[0.0, -0.9]]),
    ] {
        for (found, normal) in [(penetration(&base, &other), normal), (penetration(&other, &base), -normal)] {
            let found = found.unwrap().unwrap();
            assert!(found.normal.abs_diff_eq(normal, 1e-6) && (found.depth - depth).abs() < 1e-6, "{found:?}");
            assert_eq!(found.contacts().len(), contacts.len(), "{found:?}");
            assert!(
                contacts.iter().all(|&point| found.contacts().iter().any(|found| found.distance(point.into()) < 1e-6))
            );
        }
    }
    let corner_to_corner = penetration(&base, &placed(&square, [2.0, 2.0], 0.0)).unwrap().unwrap();
    assert_eq!((corner_to_corner.depth, corner_to_corner.contacts()), (0.0, &[DVec2::ONE][..]));
    assert_eq!(penetration(&base, &placed(&square, [2.0, 2.0], FRAC_PI_4)), Ok(None));
    for other in
        [Shape::circle(1.0), square.rounded(0.1), Shape::polygon(regular(8, |angle| 2.0 + libm::cos(4.0 * angle)))]
    {
        assert!(matches!(penetration(&base, &placed(&other, [0.0, 0.0], 0.0)), Err(Error::NotApplicable(_))));
    }
}

#[test]
fn penetration_agrees_with_the_signed_distance() {
    let (mut rng, mut overlapping) = (Rng::with_seed(4), 0);
    for _ in 0..2000 * effort() {
        let [a, b] = [(); 2].map(|()| {
            placed(
                &Shape::polygon(regular(rng.u32(3..=8), |_| 1.0)),
                3.0 * DVec2::new(rng.f64(), rng.f64()),
                TAU * rng.f64(),
            )
        });
        let (apart, depth) = (distance(&a, &b).distance, penetration(&a, &b).unwrap().map(|found| found.depth));
        assert!(depth.map_or(apart > 0.0, |depth| (depth + apart).abs() < 1e-5), "{depth:?} against {apart}");
        overlapping += u64::from(depth.is_some());
    }
    assert!(overlapping > 500 * effort());
}
