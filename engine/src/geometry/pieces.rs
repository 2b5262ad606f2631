//! Checks a shape's geometry and turns it into convex pieces.

use super::hull::{Hull, MAX_VERTICES, Piece, rotation_of};
use super::ring::{self, Node};
use super::split::{split, split_outlines};
use crate::builders::{Outline, Shape};
use crate::error::{Error, Result, check};
use glam::{DVec2, Vec2};

/// The range of sizes whose squares and inverse squares fit an `f32`.
const SMALLEST: f32 = 1e-9;
const LARGEST: f32 = 1e9;
const MOST_POINTS: usize = 65_536;
const MOST_POINTS_OF_OUTLINES: usize = 1 << 20;

impl Shape {
    /// Appends the shape's convex pieces: at least one, or none and an error.
    pub(crate) fn pieces(&self, out: &mut Vec<Piece>) -> Result<()> {
        self.check()?;
        if self.radius != 0.0 || matches!(self.outline, Outline::Circle | Outline::Capsule(_)) {
            check_size("radius", self.radius)?;
        }
        let rotation = (self.angle != 0.0).then(|| rotation_of(self.angle.into()).as_dvec2());
        // Adding zero turns a radius of -0 into +0.
        let mut cutter = Cutter { radius: self.radius + 0.0, offset: self.offset, rotation, out };
        match &self.outline {
            Outline::Circle => cutter.push(&[DVec2::ZERO]),
            Outline::Capsule(ends) => cutter.capsule(ends)?,
            Outline::Segment(ends) => cutter.chain(ends, false, "a segment needs two distinct ends")?,
            Outline::Rectangle(size) => cutter.rectangle(*size)?,
            Outline::Polygon(points) => cutter.polygon(points)?,
            Outline::Outlines(outlines) => cutter.outlines(outlines)?,
            Outline::Chain { points, closed: false } => {
                cutter.chain(points, false, "a chain needs 2 distinct points")?
            }
            Outline::Chain { points, closed: true } => {
                cutter.chain(points, true, "a closed chain needs 3 distinct points")?
            }
        }
        Ok(())
    }
}

fn check_size(name: &'static str, size: f32) -> Result<()> {
    check::that((SMALLEST..=LARGEST).contains(&size), name, size, "from 1e-9 to 1e9")
}

/// Returns the longer side of the box around the points.
fn check_points(points: &[Vec2]) -> Result<f32> {
    check::that(points.len() <= MOST_POINTS, "the number of points", points.len() as f64, "at most 65536")?;
    check_extent(&mut points.iter())
}

/// Returns the longer side of the box around the outlines.
pub(crate) fn check_outlines(outlines: &[Vec<Vec2>]) -> Result<f32> {
    let count: usize = outlines.iter().map(Vec::len).sum();
    check::that(count <= MOST_POINTS_OF_OUTLINES, "the number of points", count as f64, "at most 1048576")?;
    check_extent(&mut outlines.iter().flatten())
}

/// The pieces of outlines that do not cross. There are none if those enclose no area in single precision.
#[cfg(feature = "terrain")]
pub(crate) fn pieces_within(outlines: &[Vec<DVec2>]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut cutter = Cutter { radius: 0.0, offset: Vec2::ZERO, rotation: None, out: &mut pieces };
    let outcome = split_outlines(outlines, |part| cutter.push(part));
    debug_assert!(!matches!(outcome, Err(Error::SelfCrossing { .. })), "{outlines:?} cross");
    pieces
}

fn check_extent(points: &mut dyn Iterator<Item = &Vec2>) -> Result<f32> {
    let mut min = Vec2::INFINITY;
    let mut max = Vec2::NEG_INFINITY;
    for &point in points {
        check::vector("a shape's point", point)?;
        min = min.min(point);
        max = max.max(point);
    }
    let size = (max - min).max_element();
    check::that(size <= LARGEST, "a shape's size", size, "from 1e-9 to 1e9")?;
    Ok(size)
}

/// Makes the pieces of one shape.
struct Cutter<'a> {
    radius: f32,
    offset: Vec2,
    rotation: Option<DVec2>,
    out: &'a mut Vec<Piece>,
}

impl Cutter<'_> {
    fn capsule(&mut self, ends: &[Vec2; 2]) -> Result<()> {
        let count = if check_points(ends)? < SMALLEST { 1 } else { 2 };
        self.push(&ends.map(|end| end.as_dvec2())[..count]);
        Ok(())
    }

    fn rectangle(&mut self, size: Vec2) -> Result<()> {
        check_size("width", size.x)?;
        check_size("height", size.y)?;
        let half = 0.5 * size.as_dvec2();
        let before = self.out.len();
        self.push(&[-half, DVec2::new(half.x, -half.y), half, DVec2::new(-half.x, half.y)]);
        self.require_pieces(before, 1, "the rectangle is too thin to turn in single precision")
    }

    fn chain(&mut self, points: &[Vec2], closed: bool, too_few: &'static str) -> Result<()> {
        check_points(points)?;
        let before = self.out.len();
        let mut start = *points.first().ok_or(Error::DegenerateShape(too_few))?;
        for &end in points[1..].iter().chain(closed.then_some(&points[0])) {
            if (end - start).abs().max_element() >= SMALLEST {
                self.push(&[start.as_dvec2(), end.as_dvec2()]);
                start = end;
            }
        }
        self.require_pieces(before, if closed { 3 } else { 1 }, too_few)
    }

    fn polygon(&mut self, points: &[Vec2]) -> Result<()> {
        let size = check_points(points)?;
        // Most polygons are small, and need no allocation.
        let mut few = [Node::default(); MAX_VERTICES];
        let mut many = Vec::new();
        let nodes = few.get_mut(..points.len()).unwrap_or_else(|| {
            many.resize(points.len(), Node::default());
            &mut many
        });
        let corners = ring::corners(points, nodes)?;
        check_size("a shape's size", size)?;

        let before = self.out.len();
        if corners.len() <= MAX_VERTICES && ring::is_convex(corners) {
            let mut vertices = [DVec2::ZERO; MAX_VERTICES];
            vertices.iter_mut().zip(corners).for_each(|(vertex, corner)| *vertex = corner.point);
            if !ring::is_counter_clockwise(corners) {
                vertices[..corners.len()].reverse();
            }
            self.push(&vertices[..corners.len()]);
        } else {
            split(points, corners, |part| self.push(part))?;
        }
        self.require_pieces(before, 1, ring::NO_AREA)
    }

    fn outlines(&mut self, outlines: &[Vec<Vec2>]) -> Result<()> {
        if check_outlines(outlines)? < SMALLEST {
            return Err(Error::DegenerateShape(ring::NO_AREA));
        }
        let widened = outlines.iter().map(|outline| outline.iter().copied().map(ring::widened).collect());
        let before = self.out.len();
        split_outlines(&Vec::from_iter(widened), |part| self.push(part))?;
        self.require_pieces(before, 1, ring::NO_AREA)
    }

    /// Takes back the pieces after the first `before`, unless there are at least `least` of them.
    fn require_pieces(&mut self, before: usize, least: usize, cause: &'static str) -> Result<()> {
        if self.out.len() >= before + least {
            return Ok(());
        }
        self.out.truncate(before);
        Err(Error::DegenerateShape(cause))
    }

    /// Adds the piece with this convex, counter-clockwise core, unless it is a polygon that rounds to no area.
    fn push(&mut self, core: &[DVec2]) {
        debug_assert!((1..=MAX_VERTICES).contains(&core.len()));
        let rotate = |point: DVec2| self.rotation.map_or(point, |rotation| rotation.rotate(point));
        let mean = rotate(core.iter().sum::<DVec2>() / core.len() as f64);
        // Vertices are measured from the rounded centre, so that pieces which share one agree on where it is.
        let center = mean.as_vec2();
        // A core smaller than that rounding would be lost in it.
        let is_speck = core.iter().all(|point| point.distance_squared(core[0]) <= mean.distance_squared(center.into()));
        let from = if is_speck { mean } else { center.as_dvec2() };
        let mut vertices = [Vec2::ZERO; MAX_VERTICES];
        for (vertex, &point) in vertices.iter_mut().zip(core) {
            // Adding zero turns -0 into +0, so that equal hulls have equal bits and are stored once.
            *vertex = (rotate(point) - from).as_vec2() + Vec2::ZERO;
        }
        let count = if core.len() < 3 { core.len() } else { keep_convex(&mut vertices[..core.len()]) };
        if count >= 3 || core.len() < 3 {
            self.out.push(Piece { hull: Hull::new(&vertices[..count], self.radius), origin: center + self.offset });
        }
    }
}

/// Drops the corners that rounding has flattened or dented, and returns how many are left.
fn keep_convex(vertices: &mut [Vec2]) -> usize {
    let mut count = vertices.len();
    while count >= 3 {
        let at = |index: usize| vertices[if index >= count { index - count } else { index }].as_dvec2();
        let flat = |&index: &usize| ring::turn(at(index + count - 1), at(index), at(index + 1)) <= 0.0;
        let Some(index) = (0..count).find(flat) else { break };
        vertices.copy_within(index + 1..count, index);
        count -= 1;
    }
    count
}
