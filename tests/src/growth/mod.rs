//! Jobs in worlds of any size, for finding costs that grow faster than the job does.
//!
//! The tests count each job's work at two sizes, and the benchmark of the same name times it.

mod edits;
mod frames;
mod steps;

use skerry2d::prelude::*;

const DT: f32 = 1.0 / 60.0;

/// Something to do in a world that has been made ready. It can be done again and again.
pub type Job = Box<dyn FnMut()>;

/// How a job's cost should follow the size of its world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    /// The job stays the same.
    Flat,
    /// The job is in proportion to the size.
    Linear,
}

/// One kind of job.
#[derive(Clone, Copy)]
pub struct Case {
    /// That of its function.
    pub name: &'static str,
    /// What is expected of it.
    pub growth: Growth,
    /// Makes a world of some size.
    pub prepare: fn(usize) -> Job,
}

/// The cases for some functions.
macro_rules! cases {
    ($($growth:ident: $($function:ident),+;)+) => {
        pub(super) const CASES: &[Case] =
            &[$($(Case { name: stringify!($function), growth: Growth::$growth, prepare: $function }),+),+];
    };
}
use cases;

/// Every case.
pub fn all() -> impl Iterator<Item = &'static Case> {
    [steps::CASES, edits::CASES, frames::CASES].into_iter().flatten()
}

fn new_world(gravity: f32) -> World {
    World::new(Settings::default().threads(1).gravity([0.0, -gravity])).unwrap()
}

fn add_all(world: &mut World, bodies: impl IntoIterator<Item = Body>) -> Vec<BodyId> {
    bodies.into_iter().map(|body| world.add_body(body).unwrap()).collect()
}

fn advance(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

/// The job of taking some steps, after a few that find the first contacts.
fn stepping(mut world: World) -> Job {
    advance(&mut world, 3);
    Box::new(move || advance(&mut world, 4))
}

/// A job whose first turn is left out, since that pays for what the building of the world put off.
fn once_warm(mut job: impl FnMut() + 'static) -> Job {
    job();
    Box::new(job)
}

/// The place of one of `count` things in a square of this spacing.
fn in_square(index: usize, count: usize, spacing: f32) -> Vec2 {
    let side = count.isqrt() + 1;
    spacing * Vec2::new((index % side) as f32, (index / side) as f32)
}

/// The numbers below `count`, in no order.
fn shuffled(count: usize) -> Vec<usize> {
    let mut numbers = Vec::from_iter(0..count);
    fastrand::Rng::with_seed(1).shuffle(&mut numbers);
    numbers
}

/// Places that are hundreds of metres apart.
fn far_flung(count: usize) -> impl Iterator<Item = Vec2> {
    let mut random = fastrand::Rng::with_seed(2);
    (0..count).map(move |_| 10.0 * count as f32 * Vec2::new(random.f32() - 0.5, random.f32() - 0.5))
}

fn ball(radius: f32, at: Vec2) -> Body {
    Body::dynamic().at(at).shape(Shape::circle(radius))
}

fn crate_at(at: Vec2) -> Body {
    Body::dynamic().at(at).shape(Shape::rectangle(0.8, 0.8))
}

/// The tile at a place in a row whose top is at zero.
fn tile(index: usize) -> Shape {
    Shape::rectangle(1.0, 1.0).offset([index as f32, -0.5])
}

/// Shapes that nearly fill a square around the origin.
fn lattice(count: usize) -> impl Iterator<Item = Shape> {
    let middle = 0.5 * (count as f32).sqrt();
    (0..count).map(move |index| Shape::rectangle(0.9, 0.9).offset(in_square(index, count, 1.0) - middle))
}
