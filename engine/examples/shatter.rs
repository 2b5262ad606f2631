//! A cannon shatters panes. A polygon that is hit hard is cut along lines through the point of the hit, its pieces keep
//! its motion, and a small blast throws them apart.
//!
//! Run it with `cargo run --release -p skerry2d --example shatter`.

use skerry2d::geometry::{Geometry, convex_hull, cut_polygon};
use skerry2d::prelude::*;
use skerry2d::{Explosion, Result};

const DT: f32 = 1.0 / 60.0;
const GLASS: u64 = 1;
/// Glass breaks at this many metres a second, unless it is smaller than this many square metres.
const BREAKING_SPEED: f32 = 12.0;
const SMALLEST: f32 = 0.3;

fn build_level(world: &mut World) -> Result<()> {
    let yard = [[-30.0, 40.0], [-30.0, 0.0], [30.0, 0.0], [30.0, 40.0]];
    world.add_body(Body::fixed().shape(Shape::closed_chain(yard)))?;
    let rock = convex_hull([[-1.0, 0.0], [1.2, 0.0], [0.1, 1.0], [1.4, 1.5], [0.3, 3.0], [-1.1, 2.2]])?;
    let arch = [[-2.0, 0.0], [-1.0, 0.0], [-1.0, 2.0], [1.0, 2.0], [1.0, 0.0], [2.0, 0.0], [2.0, 3.0], [-2.0, 3.0]];
    let pane = Shape::rectangle(0.6, 4.0).offset([0.0, 2.0]);
    for (x, shape) in [(0.0, pane), (6.0, Shape::polygon(rock)), (13.0, Shape::polygon(arch))] {
        world.add_body(Body::dynamic().at([x, 0.0]).shape(shape.density(20.0).user_data(GLASS)))?;
    }
    Ok(())
}

/// Replaces a body of glass by its pieces.
fn shatter(world: &mut World, glass: ShapeId, point: DVec2, normal: Vec2) -> Result<()> {
    // An earlier hit of the same step may have broken it already.
    let Ok(shape) = world.shape(glass) else { return Ok(()) };
    let Geometry::Polygon { points, .. } = shape.geometry() else { return Ok(()) };
    if shape.user_data() != GLASS || shape.area() < SMALLEST {
        return Ok(());
    }
    let body = shape.body();
    let origin = body.local_point(point);
    let inward = body.local_point(point + normal.as_dvec2()) - origin;
    let mut pieces = vec![points];
    for spread in [-0.7, 0.0, 0.7] {
        let cuts = pieces.into_iter().map(|piece| cut_polygon(piece, origin, inward + inward.perp() * spread));
        pieces = cuts.collect::<Result<Vec<_>>>()?.into_iter().flat_map(|cut| cut.into_pieces()).collect();
    }

    // A body that is added without shapes has its centre at its origin. Each shape then keeps the motion of its points.
    let origin = body.precise_position();
    let bare = Body::dynamic().at(origin).angle(body.precise_angle());
    let bare = bare.velocity(body.velocity_at(origin)).angular_velocity(body.angular_velocity());
    let density = shape.density();
    world.remove_body(body.id())?;
    for piece in pieces {
        let shard = world.add_body(bare.clone())?;
        world.add_shape(shard, Shape::polygon(piece).density(density).user_data(GLASS))?;
    }
    world.explode(Explosion::new(point, 0.5, 10.0).falloff(1.0), QueryFilter::default()).map(drop)
}

/// The number of pieces of glass, and their area.
fn glass(world: &World) -> (usize, f32) {
    let areas = || world.shapes().filter(|shape| shape.user_data() == GLASS).map(|shape| shape.area());
    (areas().count(), areas().sum())
}

fn main() -> Result<()> {
    let mut world = World::new(Settings::default().hit_speed(BREAKING_SPEED))?;
    build_level(&mut world)?;
    let (whole, area) = glass(&world);
    for step in 0..600 {
        if step % 60 == 0 {
            let ball = Body::dynamic().at([-10.0, 2.0]).velocity([45.0, 1.0]).bullet(true);
            world.add_body(ball.mass(15.0).shape(Shape::circle(0.25)))?;
        }
        world.step(DT)?;
        for event in world.events().to_vec() {
            if let Event::Hit(hit) = event {
                shatter(&mut world, hit.shapes[0], hit.point, -hit.normal)?;
                shatter(&mut world, hit.shapes[1], hit.point, hit.normal)?;
            }
        }
    }
    let (pieces, area_left) = glass(&world);
    println!("{whole} panes of {area:.3} square metres became {pieces} pieces of {area_left:.3}");
    assert!(pieces > 4 * whole && (area_left - area).abs() < 1e-3);
    Ok(())
}
