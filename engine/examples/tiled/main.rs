//! Loads a map of the Tiled editor with the `tiled` crate, and walks it from its start to its goal.
//!
//! Run it with `cargo run --release -p skerry2d --example tiled`.

use skerry2d::prelude::*;
use skerry2d::terrain::{Grid, Outlines, outlines_of_tiles, union};
use std::error::Error;
use tiled::{Map, ObjectShape};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DT: f32 = 1.0 / 60.0;
/// Tiled counts in pixels, with y down.
const GRAVITY: Vec2 = Vec2::new(0.0, 600.0);
const RUN_SPEED: f32 = 90.0;
const JUMP_SPEED: f32 = 240.0;

/// All solid tiles and slopes as one shape, and a one-way shape for each tile of a ledge.
fn shapes_of(map: &Map) -> Result<Vec<Shape>> {
    let layer = map.layers().find_map(|layer| layer.as_tile_layer()).ok_or("the map has no tiles")?;
    let size = Vec2::new(map.tile_width as f32, map.tile_height as f32);
    let mut solid = Vec::new();
    let mut slopes = Outlines::new();
    let mut shapes = Vec::new();
    for (row, column) in (0..map.height as i32).flat_map(|row| (0..map.width as i32).map(move |column| (row, column))) {
        let corner = Vec2::new(column as f32, row as f32) * size;
        let tile = layer.get_tile(column, row).and_then(|tile| tile.get_tile());
        let class = tile.as_ref().map(|tile| tile.user_type.as_str());
        solid.push(class == Some("solid"));
        if class == Some("ledge") {
            shapes.push(Shape::segment(corner, corner + size.with_y(0.0)).one_way([0.0, -1.0]));
        }
        // These are drawn in Tiled's collision editor.
        for object in tile.iter().flat_map(|tile| &tile.collision).flat_map(|group| group.object_data()) {
            if let ObjectShape::Polygon { points } = &object.shape {
                slopes.push(points.iter().map(|&(x, y)| corner + Vec2::new(object.x + x, object.y + y)).collect());
            }
        }
    }
    let blocks = outlines_of_tiles(Grid::new(&solid, map.width as usize, size)?);
    shapes.push(Shape::outlines(union(&blocks, &slopes)?));
    Ok(shapes)
}

/// The first corner and the size of the object that has this name.
fn place_of(map: &Map, name: &str) -> Result<[Vec2; 2]> {
    let mut objects = map.layers().filter_map(|layer| layer.as_object_layer()).flat_map(|layer| layer.objects());
    let object = objects.find(|object| object.name == name).ok_or(format!("the map has no {name}"))?;
    let size = match object.shape {
        ObjectShape::Rect { width, height } => Vec2::new(width, height),
        _ => Vec2::ZERO,
    };
    Ok([Vec2::new(object.x, object.y), size])
}

fn main() -> Result<()> {
    let map = tiled::Loader::new().load_tmx_map(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tiled/level.tmx"))?;
    let mut world = World::new(Settings::default().units_per_meter(16.0).gravity(GRAVITY))?;
    let level = world.add_body(Body::fixed().shapes(shapes_of(&map)?))?;
    let [corner, size] = place_of(&map, "goal")?;
    let goal = world.add_shape(level, Shape::rectangle(size.x, size.y).offset(corner + 0.5 * size).sensor(true))?;
    let figure =
        Body::kinematic().at(place_of(&map, "start")?[0]).shape(Shape::capsule([0.0, -5.0], [0.0, -19.0], 5.0));
    let hero = world.add_character(figure, Character::default().up([0.0, -1.0]))?;

    // A real game reads the keyboard. This player runs to the right, and jumps at each wall and each drop.
    let mut velocity = Vec2::ZERO;
    while world.shape(goal)?.sensor_overlaps().next().is_none() {
        velocity = Vec2::new(RUN_SPEED, velocity.y) + GRAVITY * DT;
        let moved = world.move_character(hero, velocity * DT, DT)?;
        velocity = moved.remaining_velocity(velocity);
        let ahead = moved.position + DVec2::new(8.0, -12.0);
        let is_at_drop = !world.cast_ray_any(ahead, [0.0, 27.0], QueryFilter::default().excluding(hero))?;
        if moved.ground.is_some() && (is_at_drop || moved.hits.iter().any(|hit| hit.normal.x < -0.9)) {
            println!("jumps at {:.0}", moved.position);
            velocity.y = -JUMP_SPEED;
        }
        world.step(DT)?;
        assert!(world.step_count() < 1200, "it is stuck at {}", moved.position);
    }
    println!("reached the goal after {:.1} s", world.step_count() as f32 * DT);
    Ok(())
}
