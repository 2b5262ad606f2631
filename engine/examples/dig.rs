//! A level that blasts carve. Pieces come loose and fall, a buggy drives over the craters, and a dynamic character walks
//! through them. The game is played twice from one snapshot, and says how long its frames took.
//!
//! Run it with `cargo run --release -p skerry2d --example dig`.

use skerry2d::prelude::*;
use skerry2d::terrain::{Grid, outlines_of_field};
use skerry2d::{Explosion, Result};
use std::time::{Duration, Instant};

const DT: f32 = 1.0 / 60.0;
const FRAMES: u64 = 1200;
const CRATER: f32 = 1.5;
/// In kilograms to a square metre.
const ROCK: f32 = 200.0;
/// A piece of more square metres than this stays where it is when it is cut off.
const LARGEST_LOOSE: f32 = 60.0;
const COLUMNS: usize = 401;
const SPACING: f32 = 0.5;

/// Above zero in the rock: hills, less some caves, with a wall at each end.
fn depth(x: f32, y: f32) -> f32 {
    let hills = 16.0 + 2.0 * libm::sinf(0.2 * x) + 0.4 * libm::sinf(0.7 * x) - y;
    let caves = 3.0 * (0.6 - libm::sinf(0.35 * x + 1.0) * libm::sinf(0.6 * y));
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    // The caves keep clear of the surface and of the bottom.
    let rock = -higher(-hills, -higher(caves, higher(y - 12.0, 1.0 - y)));
    higher(rock, (x - 100.0).abs() - 97.0)
}

fn add_ground(world: &mut World) -> Result<ShapeId> {
    let at = |cell: usize| depth((cell % COLUMNS) as f32 * SPACING, (cell / COLUMNS) as f32 * SPACING);
    let field: Vec<f32> = (0..COLUMNS * 61).map(at).collect();
    let outlines = outlines_of_field(Grid::new(&field, COLUMNS, [SPACING; 2])?, 0.0, 0.03)?;
    let (_, [ground]) = world.add_body_with_shapes(Body::fixed(), [Shape::outlines(outlines).density(ROCK)])?;
    Ok(ground)
}

fn add_buggy(world: &mut World, place: Vec2) -> Result<BodyId> {
    let chassis = world.add_body(Body::dynamic().at(place).mass(120.0).shape(Shape::rectangle(2.4, 0.5)))?;
    for hub in [-1.0, 1.0].map(|side| place + Vec2::new(side, -0.4)) {
        let wheel = world.add_body(Body::dynamic().at(hub).mass(25.0).shape(Shape::circle(0.5).friction(1.5)))?;
        world.add_joint(Joint::wheel(chassis, wheel, [0.0, 1.0]).at(hub).limits(-0.25, 0.25).motor(-8.0, 400.0))?;
    }
    Ok(chassis)
}

/// Carves all rock within a crater's radius of a point, and throws what is near. Returns how many pieces came loose.
fn blast(world: &mut World, center: DVec2) -> Result<usize> {
    let brush = PlacedShape::new(&Shape::circle(CRATER), center, 0.0)?;
    let mut count = 0;
    for shape in world.overlap_shape(&brush, QueryFilter::default()) {
        if world.shape(shape)?.density() != ROCK {
            continue;
        }
        let body = world.shape(shape)?.body();
        let (id, piece) = (body.id(), Body::dynamic().at(body.precise_position()).angle(body.precise_angle()));
        let carved = world.carve(shape, &brush, LARGEST_LOOSE)?;
        count += carved.loose.len();
        for outlines in carved.loose {
            world.add_body(piece.clone().shape(Shape::outlines(outlines).density(ROCK)))?;
        }
        if carved.is_removed {
            world.remove_body(id)?;
        }
    }
    world.explode(Explosion::new(center, CRATER, 200.0).falloff(2.0), QueryFilter::default())?;
    Ok(count)
}

/// Plays the game, and returns the time of each frame and the number of pieces that came loose.
fn play(world: &mut World, hero: BodyId) -> Result<(Vec<Duration>, usize)> {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut times = Vec::new();
    let mut pieces = 0;
    for frame in 0..FRAMES {
        let start = Instant::now();
        if frame % 10 == 0 {
            // A shell digs itself in before it bursts.
            let sky = DVec2::new(40.0 + 80.0 * dice.f64(), 40.0);
            if let Some(hit) = world.cast_ray(sky, [0.0, -35.0], QueryFilter::default())? {
                pieces += blast(world, hit.point - DVec2::Y * 3.0 * dice.f64())?;
            }
        }
        // It runs to the right, and jumps once a second.
        let jumps = frame % 60 == 0 && world.character(hero)?.ground().is_some();
        world.move_character(hero, Vec2::new(4.0, if jumps { 7.0 } else { 0.0 }) * DT, DT)?;
        world.step(DT)?;
        times.push(start.elapsed());
    }
    Ok((times, pieces))
}

fn main() -> Result<()> {
    let mut world = World::new(Settings::default().threads(1))?;
    let ground = add_ground(&mut world)?;
    let buggy = add_buggy(&mut world, Vec2::new(20.0, 17.0))?;
    let figure = Body::dynamic().at([30.0, 17.0]).shape(Shape::capsule([0.0, 0.35], [0.0, 1.25], 0.35));
    let hero = world.add_character(figure, Character::default().mass(70.0))?;
    for k in 0..600_u16 {
        let place = [42.0 + 0.7 * f32::from(k % 150), 19.0 + 0.7 * f32::from(k / 150)];
        world.add_body(Body::dynamic().at(place).mass(10.0).shape(Shape::rectangle(0.5, 0.5)))?;
    }
    // The first steps find every pair, which a game would do while it loads.
    (0..60).try_for_each(|_| world.step(DT))?;
    let start = world.snapshot();
    let area = world.shape(ground)?.area();

    let (first_times, pieces) = play(&mut world, hero)?;
    let end = world.snapshot();
    println!("{:.0} m² were dug out, and {pieces} pieces came loose", area - world.shape(ground)?.area());
    println!(
        "the hero got to {:.1}, and the buggy to {:.1}",
        world.body(hero)?.position(),
        world.body(buggy)?.position()
    );
    assert!(pieces > 0 && world.body(hero)?.position().x > 40.0 && world.body(buggy)?.position().x > 35.0);

    // The craters are part of the world, so they go back with it.
    world.restore(&start);
    assert_eq!(world.shape(ground)?.area(), area);
    let (second_times, _) = play(&mut world, hero)?;
    assert_eq!(world.snapshot().diff(&end), []);

    // Each frame did the same work twice, so its shorter time is the one with less of the machine's noise.
    let mut times: Vec<Duration> = first_times.into_iter().zip(second_times).map(|(a, b)| a.min(b)).collect();
    times.sort_unstable();
    let [median, worst] = [times[times.len() / 2], times[times.len() - 1]];
    println!("a frame took {median:.2?} at the median, and {worst:.2?} at the worst");
    Ok(())
}
