//! A world as figures for the user's renderer, or as posed shapes for the package's own.

use super::stepping::clock_at;
use crate::reply::{List, Raw, Write};
use crate::request::Request;
use skerry2d::draw::{Class, DrawOptions, Figure, Item, Subject};
use skerry2d::{DVec2, FixedStep, Result, World};

/// Calls `write` for each item that the request's options ask for. The clock is set if poses are between two steps.
fn draw(
    world: &World,
    request: &mut Request,
    mut write: impl FnMut(Item, Option<&FixedStep>, &mut Vec<f64>),
) -> Result<Raw> {
    let options = request.with(DrawOptions::default(), DrawOptions::coloring);
    let options = request.with(options, |options, [min, max]: [DVec2; 2]| options.view(min, max));
    let options = request.with(options, DrawOptions::joints);
    let options = request.with(options, DrawOptions::contacts);
    let options = request.with(options, DrawOptions::convex_parts);
    let fraction = request.read::<Option<f64>>().filter(|&fraction| fraction < 1.0);
    let clock = fraction.map(|fraction| clock_at(1.0, fraction)).transpose()?;
    let options = clock.iter().fold(options, DrawOptions::interpolated);
    let mut reply = Vec::new();
    world.draw(&options, |item| write(item, clock.as_ref(), &mut reply))?;
    Ok(Raw(reply))
}

/// The place of its name in `src/names.ts`, and its colour as 0xRRGGBBAA.
impl Write for Class {
    fn write(self, reply: &mut Vec<f64>) {
        let role: u8 = match self {
            Self::Static => 0,
            Self::Kinematic => 1,
            Self::Fluid => 3,
            Self::Sensor => 4,
            Self::Joint => 5,
            Self::Contact => 6,
            _ => 2,
        };
        (role, u32::from_be_bytes(self.color())).write(reply);
    }
}

impl Write for Item<'_> {
    fn write(self, reply: &mut Vec<f64>) {
        self.class.write(reply);
        let list = |points: &[DVec2], reply: &mut Vec<f64>| List(points.iter().copied()).write(reply);
        match self.figure {
            Figure::Circle { center, radius, axis, .. } => (0_u8, center, radius, axis).write(reply),
            Figure::Polygon { points, radius, .. } => {
                (1_u8, radius).write(reply);
                list(points, reply);
            }
            Figure::Line { points, closed, radius, .. } => {
                (2_u8, radius, closed).write(reply);
                list(points, reply);
            }
            Figure::Joint { points, .. } => {
                3_u8.write(reply);
                list(points, reply);
            }
            Figure::Contact { point, normal, .. } => (4_u8, point, normal).write(reply),
            Figure::Outlines { outlines, radius, .. } => {
                (5_u8, radius, List(outlines.iter().map(|outline| List(outline.iter().copied())))).write(reply);
            }
            _ => unreachable!("every figure has a layout"),
        }
        match self.subject {
            Subject::Shape(shape) => shape.write(reply),
            Subject::Joint(joint) => joint.write(reply),
            Subject::Contact(shapes) => shapes.write(reply),
            _ => unreachable!("every subject has a layout"),
        }
    }
}

/// A shape is written as its body's pose, since the painter keeps its geometry. Joints and contacts are figures.
fn write_sprite(world: &World, item: Item, clock: Option<&FixedStep>, reply: &mut Vec<f64>) {
    let Subject::Shape(id) = item.subject else { return (false, item).write(reply) };
    let body = world.shape(id).expect("a shape that is drawn exists").body();
    let (position, rotation) = match clock.map(|clock| clock.pose(body)) {
        Some(pose) => (pose.precise_position(), pose.rotation()),
        None => (body.precise_position(), body.rotation()),
    };
    (true, item.class, id, position, rotation).write(reply);
}

reads! {
    simulation, world, request;
    figures() => draw(world, request, |item, _, reply| item.write(reply))?;
    sprites() => draw(world, request, |item, clock, reply| write_sprite(world, item, clock, reply))?;
}
