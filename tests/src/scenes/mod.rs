//! Scenes that between them use every shape, joint and interaction, sleep and waking, and edits in mid-run.
//!
//! A scene keeps nothing outside its world, so it can go on from any snapshot. It finds things by their user data.

mod characters;
mod crane;
mod digging;
mod interactions;
mod joints;
mod showcase;
mod stacks;
mod sweeps;

pub use showcase::showcase;

use crate::{DT, Dice, calls};
use skerry2d::prelude::*;
use skerry2d::{PreSolve, Result};

/// A world to build, and what is done to it as it runs.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    /// One word.
    pub name: &'static str,
    /// How long it runs.
    pub steps: u64,
    /// Fills an empty world.
    pub build: fn(&mut World) -> Result<()>,
    /// Makes the edits that are due after this many steps.
    script: fn(&mut World, u64) -> Result<()>,
}

/// Every scene.
pub const ALL: [Scene; 11] = [
    stacks::PILE,
    stacks::SLEEP,
    stacks::GIANT,
    joints::JOINTS,
    interactions::MIXED,
    interactions::FAST,
    sweeps::IMPACTS,
    crane::CRANE,
    characters::CHARACTERS,
    EDITS,
    digging::DIGGING,
];

/// Random calls of every kind on a heap of bodies.
pub const EDITS: Scene = Scene {
    name: "edits",
    steps: 300,
    build: |world| calls::populate(world, &mut Dice::new(1)),
    script: |world, step| {
        let mut dice = Dice::new(step << 32);
        // Some calls do not apply to what they pick, and are refused.
        (0..3).for_each(|_| drop(calls::edit(world, &mut dice)));
        Ok(())
    },
};

impl Scene {
    /// Makes the edits that are due before the world's next step.
    pub fn edit(&self, world: &mut World) {
        (self.script)(world, world.step_count()).unwrap();
    }

    /// Takes one step with the scenes' hook.
    pub fn step(world: &mut World) {
        world.step_with(DT, hook).unwrap();
    }
}

/// Does each thing that a hook can, by the shapes' user data.
pub fn hook(contact: &mut PreSolve) {
    match contact.shapes().iter().map(|shape| shape.user_data() % 4).sum::<u64>() {
        1 if contact.penetration() < 0.1 => contact.ignore(),
        2 => contact.ignore_until_parted(),
        3 => contact.set_restitution(0.7).and(contact.set_surface_speed(1.0)).unwrap(),
        _ => contact.set_friction(0.05).unwrap(),
    }
}

fn tagged(world: &World, tag: u64) -> BodyId {
    world.bodies().find(|body| body.user_data() == tag).expect("a body with this tag").id()
}

fn floor(world: &mut World, width: f32) -> Result<BodyId> {
    world.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(width, 2.0)))
}

fn block(x: f64, y: f64) -> Body {
    Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0))
}

fn ball(x: f64, y: f64) -> Body {
    Body::dynamic().at([x, y]).shape(Shape::circle(0.4))
}

/// The kinds of shape that have an area, in turn.
fn solid(kind: usize) -> Shape {
    let corner = |k: u8| libm::sincosf(f32::from(k) * std::f32::consts::TAU / 11.0);
    match kind % 8 {
        0 => Shape::circle(0.4),
        1 => Shape::rectangle(0.9, 0.6),
        2 => Shape::capsule([-0.3, 0.0], [0.3, 0.0], 0.2),
        3 => Shape::polygon([[-0.4, -0.3], [0.5, -0.3], [0.0, 0.5]]),
        4 => Shape::rectangle(0.5, 0.5).rounded(0.1).offset([0.1, 0.0]).angle(0.3),
        5 => Shape::polygon([[-0.4, -0.4], [0.4, -0.4], [0.4, 0.0], [0.0, 0.0], [0.0, 0.4], [-0.4, 0.4]]),
        6 => Shape::polygon([[0.4, 0.0], [0.2, 0.4], [-0.2, 0.4], [-0.4, 0.0], [-0.2, -0.4], [0.2, -0.4]]),
        _ => Shape::polygon((0..11).map(corner).map(|(sine, cosine)| [0.45 * cosine, 0.45 * sine])),
    }
}
