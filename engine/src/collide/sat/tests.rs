//! The kernels at one lane, against closed forms and brute force.

use super::{CORNER_SINE, Core, NOISE_SHARE, Touch, core_against_circle, core_against_core};
use crate::geometry::{Hull, MAX_VERTICES, rotation_of};
use crate::tolerances::Tolerances;
use fastrand::Rng;
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::{Float, Vec2Wide};
use std::f32::consts::SQRT_2;
use std::f64::consts::{FRAC_PI_4, TAU};

/// What single precision may lose on shapes a few metres across.
const CLOSE: f32 = 1e-5;

fn tolerances() -> Tolerances {
    Tolerances::new(1.0)
}

fn hull(vertices: &[[f32; 2]], radius: f32) -> Hull {
    Hull::new(&vertices.iter().copied().map(Vec2::from).collect::<Vec<_>>(), radius)
}

/// The square from -1 to 1. Its vertex 0 is at the lower left, so its face 2 is the top.
fn square(radius: f32) -> Hull {
    hull(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]], radius)
}

fn segment(radius: f32) -> Hull {
    hull(&[[-1.0, 0.0], [1.0, 0.0]], radius)
}

fn circle(center: [f32; 2], radius: f32) -> Hull {
    hull(&[center], radius)
}

fn posed(hull: Hull, position: impl Into<Vec2>, angle: f64) -> Hull {
    let position = position.into();
    let vertices: Vec<_> = hull.vertices().map(|vertex| position + rotation_of(angle).rotate(vertex)).collect();
    Hull::new(&vertices, hull.radius)
}

fn core(hull: &Hull) -> Core<f32> {
    Core {
        count: hull.count as usize,
        vertices: hull.corners.map(|corner| Vec2Wide::new(corner.vertex.x, corner.vertex.y)),
        normals: hull.corners.map(|corner| Vec2Wide::new(corner.normal.x, corner.normal.y)),
        radius: hull.radius,
    }
}

fn collide(a: &Hull, b: &Hull) -> Touch<f32> {
    match b.count {
        1 => core_against_circle::<f32, false>(&core(a), core(b).vertices[0], b.radius, &tolerances()),
        _ => core_against_core::<f32, false>(&core(a), &core(b), &tolerances()),
    }
}

fn plain(vector: Vec2Wide<f32>) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// From the first hull to the second.
fn axis(touch: &Touch<f32>) -> Vec2 {
    if touch.flipped { -plain(touch.normal) } else { plain(touch.normal) }
}

#[track_caller]
fn assert_touch(touch: &Touch<f32>, expected_axis: [f32; 2], gap: f32, points: &[[f32; 2]]) {
    assert!(axis(touch).abs_diff_eq(expected_axis.into(), CLOSE), "the axis is {}", axis(touch));
    assert!((touch.gap - gap).abs() < CLOSE, "the gap is {}", touch.gap);
    assert_eq!(touch.count, points.len() as f32);
    for (&found, &expected) in touch.points.iter().zip(points) {
        assert!(plain(found).abs_diff_eq(expected.into(), CLOSE), "a point is at {}", plain(found));
    }
}

#[test]
fn a_face_on_a_face_is_clipped_to_what_they_share() {
    let touch = collide(&square(0.0), &posed(square(0.0), [0.5, 1.9], 0.0));
    assert_touch(&touch, [0.0, 1.0], -0.1, &[[1.0, 0.9], [-0.5, 0.9]]);
    assert!(!touch.flipped, "the first hull wins a tie");
    // The top's vertices 2 and 3 meet the bottom's vertices 1 and 0.
    assert_eq!(touch.features, [2.0 * 8.0 + 1.0, 3.0 * 8.0]);
}

#[test]
fn points_begin_at_the_margin() {
    let at = |gap: f32| collide(&square(0.0), &posed(square(0.0), [0.0, 2.0 + gap], 0.0));
    assert_touch(&at(0.019), [0.0, 1.0], 0.019, &[[1.0, 1.019], [-1.0, 1.019]]);
    assert_touch(&at(0.021), [0.0, 1.0], 0.021, &[]);
}

#[test]
fn a_corner_on_a_face_gives_one_point_in_either_order() {
    let diamond = posed(square(0.0), [0.25, 0.95 + SQRT_2], FRAC_PI_4);
    let touch = collide(&square(0.0), &diamond);
    assert_touch(&touch, [0.0, 1.0], -0.05, &[[0.25, 0.95]]);
    assert!((touch.overhang - 0.75).abs() < CLOSE);

    let reversed = collide(&diamond, &square(0.0));
    assert_touch(&reversed, [0.0, -1.0], -0.05, &[[0.25, 0.95]]);
    assert!(reversed.flipped);
}

#[test]
fn sharp_corners_that_only_pass_each_other_do_not_touch() {
    assert_eq!(collide(&square(0.0), &posed(square(0.0), [2.01, 2.01], 0.0)).count, 0.0);
    // A box that slides on to the next tile, 0.3 mm too low.
    assert_eq!(collide(&square(0.0), &posed(square(0.0), [2.0, 1.9997], 0.0)).count, 0.0);
}

#[test]
fn rounded_corners_meet_along_the_line_between_their_vertices() {
    // The vertices are 0.3 and 0.4 apart along the axes, and so 0.5 apart.
    let touch = collide(&square(0.25), &posed(square(0.3), [2.3, 2.4], 0.0));
    assert_touch(&touch, [0.6, 0.8], -0.05, &[[1.3, 1.4]]);
    assert_eq!(plain(touch.anchor), Vec2::ONE);
    assert_eq!(touch.features[0], 2.0 * 8.0);
}

#[test]
fn a_circle_meets_a_face_or_a_vertex() {
    assert_touch(&collide(&square(0.0), &circle([0.5, 1.4], 0.5)), [0.0, 1.0], -0.1, &[[0.5, 1.4]]);
    assert_touch(&collide(&square(0.1), &circle([-1.3, 1.4], 0.5)), [-0.6, 0.8], -0.1, &[[-1.3, 1.4]]);
    assert_touch(&collide(&square(0.0), &circle([4.0, 5.0], 0.5)), [0.6, 0.8], 4.5, &[]);
    // From inside, the way out is through the nearest face.
    assert_touch(&collide(&square(0.0), &circle([0.8, 0.1], 0.5)), [1.0, 0.0], -0.7, &[[0.8, 0.1]]);
}

#[test]
fn circles_meet_along_their_centres_and_have_a_normal_if_those_coincide() {
    let first = circle([0.0, 0.0], 2.0);
    assert_touch(&collide(&first, &circle([3.0, -4.0], 3.5)), [0.6, -0.8], -0.5, &[[3.0, -4.0]]);
    assert_touch(&collide(&first, &first), [0.0, 1.0], -4.0, &[[0.0, 0.0]]);
}

#[test]
fn a_segment_has_two_sides_and_two_ends() {
    assert_touch(&collide(&segment(0.0), &circle([0.5, 0.4], 0.5)), [0.0, 1.0], -0.1, &[[0.5, 0.4]]);
    assert_touch(&collide(&segment(0.0), &circle([0.5, -0.4], 0.5)), [0.0, -1.0], -0.1, &[[0.5, -0.4]]);
    assert_touch(&collide(&segment(0.0), &circle([1.4, 0.0], 0.5)), [1.0, 0.0], -0.1, &[[1.4, 0.0]]);
}

#[test]
fn capsules_meet_at_two_points_side_by_side_and_at_one_end_to_end() {
    let beside = collide(&segment(0.25), &posed(segment(0.25), [0.5, 0.45], 0.0));
    assert_touch(&beside, [0.0, 1.0], -0.05, &[[1.0, 0.45], [-0.5, 0.45]]);
    let in_line = collide(&segment(0.25), &posed(segment(0.25), [2.45, 0.0], 0.0));
    assert_touch(&in_line, [1.0, 0.0], -0.05, &[[1.45, 0.0]]);
}

#[test]
fn a_nearly_flat_corner_is_joined_into_one_face() {
    let mut roof = core(&hull(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.001], [-1.0, 1.0]], 0.0));
    assert!((roof.join_flat_faces(0.002) - 0.001).abs() < 1e-6);
    assert_eq!(roof.count, 4);
    assert_eq!(plain(roof.normals[2]), Vec2::Y);
}

/// `count` points on an ellipse, and half of the time a radius.
fn random_hull(rng: &mut Rng, count: usize) -> Hull {
    let size = Vec2::new(0.2 + rng.f32(), 0.2 + rng.f32());
    let on_ellipse = |k: usize| size * rotation_of(TAU * (k as f64 + 0.7 * rng.f64()) / count as f64);
    let vertices: Vec<_> = (0..count).map(on_ellipse).collect();
    Hull::new(&vertices, if rng.bool() { 0.05 + 0.3 * rng.f32() } else { 0.0 })
}

/// The least distance from a vertex of `from` to an edge of `to`.
fn vertex_to_edge(from: impl Iterator<Item = Vec2>, to: &Hull) -> f32 {
    let mut least = f32::INFINITY;
    for point in from.map(DVec2::from) {
        for index in 0..to.count as usize {
            let [start, end] = to.edge(index).map(DVec2::from);
            let along = (point - start).dot(end - start) / start.distance_squared(end);
            let nearest = if start == end { start } else { start.lerp(end, along.clamp(0.0, 1.0)) };
            least = least.at_most(point.distance(nearest) as f32);
        }
    }
    least
}

/// How far the second core is beyond the first along a unit axis.
fn separation_along(a: &Hull, b: &Hull, axis: Vec2) -> f32 {
    let differences = a.vertices().flat_map(|on_a| b.vertices().map(move |on_b| axis.dot(on_b - on_a)));
    differences.fold(f32::INFINITY, Float::at_most)
}

/// The signed distance between the cores. The widest separation is along a normal or a line between two vertices.
fn core_distance(a: &Hull, b: &Hull) -> f32 {
    let normals = a.corners().iter().map(|corner| corner.normal).chain(b.corners().iter().map(|corner| -corner.normal));
    let lines = a.vertices().flat_map(|on_a| b.vertices().filter_map(move |on_b| (on_b - on_a).try_normalize()));
    let widest = normals.chain(lines).map(|axis| separation_along(a, b, axis)).fold(f32::MIN, Float::at_least);
    if widest > 0.0 { vertex_to_edge(a.vertices(), b).at_most(vertex_to_edge(b.vertices(), a)) } else { widest }
}

/// Returns the number of points.
fn check_against_brute_force(a: &Hull, b: &Hull, seed: u64) -> usize {
    let touch = collide(a, b);
    let radius = a.radius + b.radius;
    let between_cores = core_distance(a, b);
    let distance = between_cores - radius;
    assert!(axis(&touch).is_normalized(), "seed {seed}");
    assert!(touch.separation <= distance + CLOSE, "seed {seed}: {} is above {distance}", touch.separation);
    assert!((touch.separation + radius - separation_along(a, b, axis(&touch))).abs() < CLOSE, "seed {seed}");

    // The first hull's face may be preferred by the noise, and a normal may lean by the corner's angle.
    let allowed = NOISE_SHARE * tolerances().slop + CORNER_SINE * CORNER_SINE * between_cores.abs() + CLOSE;
    if distance < tolerances().margin {
        assert!(touch.gap <= distance + allowed, "seed {seed}: the gap {} is above {distance}", touch.gap);
    }
    if distance < 0.0 {
        assert!(touch.gap >= distance - allowed, "seed {seed}: the gap {} is below {distance}", touch.gap);
    }
    assert!(touch.count > 0.0 || distance > -tolerances().slop, "seed {seed}: no points at {distance}");

    let incident = if touch.flipped { a } else { b };
    let points = &touch.points[..touch.count as usize];
    for &point in points {
        assert!(vertex_to_edge([plain(point)].into_iter(), incident) < CLOSE, "seed {seed}");
        let height = touch.normal.dot(point - touch.anchor) - radius;
        assert!((touch.gap - CLOSE..tolerances().margin + CLOSE).contains(&height), "seed {seed}: {height}");
    }
    points.len()
}

#[test]
fn random_hulls_agree_with_brute_force() {
    let mut by_points = [0; 3];
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let count_a = rng.usize(1..=MAX_VERTICES);
        let count_b = rng.usize(1..=count_a);
        let a = random_hull(rng, count_a);
        let position = rotation_of(TAU * rng.f64()) * 2.5 * rng.f32();
        let b = posed(random_hull(rng, count_b), position, TAU * rng.f64());
        by_points[check_against_brute_force(&a, &b, seed)] += 1;
    }
    assert!(by_points.iter().all(|&cases| cases > 1000), "{by_points:?}");
}

/// Parallel edges tie for the reference, and their nearest vertices need not be their nearest points.
#[test]
fn separation_is_a_lower_bound_for_parallel_edges() {
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let radius = [0.0, 0.05, 0.3][rng.usize(..3)];
        let half_length = 0.2 + 5.0 * rng.f32();
        let a = if rng.bool() { posed(square(radius), [0.0, -1.0], 0.0) } else { segment(radius) };
        let b = hull(&[[-half_length, 0.0], [half_length, 0.0]], radius);
        // From lying over the face to being past its end, and from sunk in to well apart.
        let position = [half_length + 2.0 * rng.f32(), 2.0 * radius - 0.05 + 0.5 * rng.f32()];
        let tilt = [0.0, 1e-6, 1e-3, 0.04][rng.usize(..4)] * (2.0 * rng.f64() - 1.0);
        let b = posed(b, position, tilt);

        let angle = TAU * rng.f64();
        let [a, b] = [a, b].map(|hull| posed(hull, Vec2::ZERO, angle));
        let distance = core_distance(&a, &b) - 2.0 * radius;
        let separation = collide(&a, &b).separation;
        assert!(separation <= distance + CLOSE, "seed {seed}: {separation} is above {distance}");
    }
}
