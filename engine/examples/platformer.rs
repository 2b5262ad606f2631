//! A character in a world of pixels whose y axis points down. It takes steps and slopes, pushes a crate, jumps onto a
//! ledge and drops through it, collects a coin, rides a lift, is crushed, and is rolled back to a checkpoint.
//!
//! Run it with `cargo run --release -p skerry2d --example platformer`.

use skerry2d::Result;
use skerry2d::prelude::*;

const DT: f32 = 1.0 / 60.0;
const GRAVITY: Vec2 = Vec2::new(0.0, 1200.0);
const RUN_SPEED: f32 = 160.0;
const JUMP_SPEED: f32 = 480.0;

const NAMES: [&str; 8] = ["floor", "steps", "hill", "crate", "ledge", "coin", "lift", "roof"];

/// A body that is known by its place in `NAMES`.
fn named(name: &str, body: Body, place: [f32; 2], shape: Shape) -> Body {
    body.at(place).shape(shape).user_data(NAMES.iter().position(|&known| known == name).unwrap_or(0) as u64)
}

/// Returns the lift.
fn build_level(world: &mut World) -> Result<BodyId> {
    let tile = Shape::rectangle(32.0, 32.0);
    for column in -2..36 {
        world.add_body(named("floor", Body::fixed(), [32.0 * column as f32, 16.0], tile.clone()))?;
    }
    world.add_body(named("steps", Body::fixed(), [120.0, -4.0], Shape::rectangle(96.0, 8.0)))?;
    world.add_body(named("steps", Body::fixed(), [120.0, -12.0], Shape::rectangle(48.0, 8.0)))?;
    let hill = Shape::chain([[0.0, 0.0], [60.0, -40.0], [90.0, -40.0], [150.0, 0.0]]);
    world.add_body(named("hill", Body::fixed(), [200.0, 0.0], hill))?;
    world.add_body(named("crate", Body::dynamic().mass(20.0), [420.0, -16.0], tile))?;
    let ledge = Shape::rectangle(420.0, 4.0).one_way([0.0, -1.0]);
    world.add_body(named("ledge", Body::fixed(), [670.0, -70.0], ledge))?;
    world.add_body(named("coin", Body::fixed(), [720.0, -100.0], Shape::circle(8.0).sensor(true)))?;
    world.add_body(named("roof", Body::fixed(), [1000.0, -200.0], Shape::rectangle(96.0, 32.0)))?;
    world.add_body(named("lift", Body::kinematic(), [1000.0, 4.0], Shape::rectangle(96.0, 16.0)))
}

#[derive(Clone, Copy)]
struct Hero {
    id: BodyId,
    velocity: Vec2,
}

impl Hero {
    /// Plays one frame. A real game reads the keyboard where this looks at the position.
    fn update(&mut self, world: &mut World) -> Result<Vec<BodyId>> {
        let character = world.character(self.id)?;
        let position = character.body().position();
        self.velocity.x = if position.x < 1000.0 { RUN_SPEED } else { 0.0 };
        if character.ground().is_some() {
            if (470.0..480.0).contains(&position.x) {
                self.velocity.y = -JUMP_SPEED;
            } else if position.x > 780.0 {
                world.drop_character(self.id)?;
            }
        }
        self.velocity += GRAVITY * DT;
        let moved = world.move_character(self.id, self.velocity * DT, DT)?;
        self.velocity = moved.remaining_velocity(self.velocity);
        Ok(moved.ground.map(|ground| ground.body).into_iter().chain(moved.hits.iter().map(|hit| hit.body)).collect())
    }
}

/// Plays until the hero is crushed, and returns the names of what it met on the way.
fn play(world: &mut World, mut hero: Hero, lift: BodyId) -> Result<Vec<&'static str>> {
    let mut story = Vec::new();
    while !world.character(hero.id)?.is_crushed() && world.step_count() < 900 {
        if world.character(hero.id)?.ground().is_some_and(|ground| ground.body == lift) {
            let next = world.body(lift)?.position() - Vec2::Y * 90.0 * DT;
            world.body_mut(lift)?.set_target_pose(next, 0.0, DT)?;
        }
        let mut met = hero.update(world)?;
        world.step(DT)?;
        met.extend(world.events().iter().filter_map(|event| match event {
            Event::Begin(pair) if pair.kind == InteractionKind::Sensor => pair.other(hero.id),
            _ => None,
        }));
        for body in met {
            let name = NAMES[world.body_user_data(body)? as usize];
            story.extend((!story.contains(&name)).then_some(name));
        }
    }
    println!("met {}, and was crushed at {:.1}", story.join(", "), world.body(hero.id)?.position());
    Ok(story)
}

fn main() -> Result<()> {
    let mut world = World::new(Settings::default().units_per_meter(32.0).gravity(GRAVITY))?;
    let lift = build_level(&mut world)?;
    let figure = Body::kinematic().at([0.0, -40.0]).shape(Shape::capsule([0.0, -10.0], [0.0, -38.0], 10.0));
    let walk = Character::default().up([0.0, -1.0]).step_height(10.0).mass(60.0);
    let hero = Hero { id: world.add_character(figure, walk)?, velocity: Vec2::ZERO };
    let checkpoint = world.snapshot();

    let story = play(&mut world, hero, lift)?;
    assert!(story == NAMES[..7] && world.character(hero.id)?.is_crushed());
    let end = world.snapshot();

    // The character is part of the world, so it goes back with it.
    world.restore(&checkpoint);
    play(&mut world, hero, lift)?;
    assert_eq!(world.snapshot().diff(&end), []);
    Ok(())
}
