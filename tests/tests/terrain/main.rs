//! Outlines with holes, the tools that make them, and carving and filling shapes in a world.

mod bystanders;
mod carving;
mod outlines;
mod random;

use fastrand::Rng;
use skerry2d::geometry::Geometry;
use skerry2d::prelude::*;
use skerry2d::terrain::Outlines;

fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> Vec<Vec2> {
    [[left, bottom], [right, bottom], [right, top], [left, top]].map(Vec2::from).to_vec()
}

/// A brush that covers a box of the world.
fn block(min: [f32; 2], max: [f32; 2]) -> PlacedShape {
    PlacedShape::new(&Shape::polygon(rectangle(min, max)), [0.0, 0.0], 0.0).unwrap()
}

fn disc(center: [f64; 2], radius: f32) -> PlacedShape {
    PlacedShape::new(&Shape::circle(radius), center, 0.0).unwrap()
}

fn world_with(body: Body, shape: Shape) -> (World, ShapeId) {
    let mut world = World::new(Settings::default().threads(1)).unwrap();
    skerry2d::testing::check_caches(&mut world);
    let (_, [id]) = world.add_body_with_shapes(body, [shape]).unwrap();
    (world, id)
}

fn outlines_in(world: &World, id: ShapeId) -> Outlines {
    match world.shape(id).unwrap().geometry() {
        Geometry::Polygon { points, .. } => vec![points],
        Geometry::Outlines { outlines, .. } => outlines,
        other => panic!("{other:?} is no polygon"),
    }
}

fn sides(outlines: &[Vec<Vec2>]) -> impl Iterator<Item = [DVec2; 2]> {
    outlines.iter().flat_map(|ring| (0..ring.len()).map(|k| [ring[k], ring[(k + 1) % ring.len()]].map(DVec2::from)))
}

/// By the shoelace formula, so holes must run clockwise.
fn signed_area(outlines: &[Vec<Vec2>]) -> f64 {
    sides(outlines).map(|[start, end]| 0.5 * start.perp_dot(end)).sum()
}

/// Whether a point is within an odd number of the outlines.
fn encloses(outlines: &[Vec<Vec2>], point: DVec2) -> bool {
    let crosses = |[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides(outlines).filter(crosses).count() % 2 == 1
}

fn distance_to_sides(outlines: &[Vec<Vec2>], point: DVec2) -> f64 {
    let distance = |[a, b]: [DVec2; 2]| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    };
    sides(outlines).map(distance).min_by(f64::total_cmp).unwrap_or(f64::INFINITY)
}

/// A polygon that every ray from its middle leaves once.
fn star(rng: &mut Rng, center: Vec2, radius: f32) -> Vec<Vec2> {
    let count = rng.u8(4..24);
    let corner = |k: u8| {
        let (sine, cosine) = libm::sincosf(std::f32::consts::TAU * f32::from(k) / f32::from(count));
        center + Vec2::new(cosine, sine) * radius * (0.3 + 0.7 * rng.f32())
    };
    (0..count).map(corner).collect()
}

fn scatter(rng: &mut Rng, reach: f32) -> Vec2 {
    (2.0 * Vec2::new(rng.f32(), rng.f32()) - 1.0) * reach
}
