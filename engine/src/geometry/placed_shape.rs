//! A shape with a pose and no world.

use super::convex::Convex;
use super::distance::{Gap, gap};
use super::hull::{Piece, Placed, rotation_of};
use super::ring::{self, Node};
use crate::builders::{Outline, Shape};
use crate::error::{Result, check};
use crate::point::Point;
use glam::{DVec2, Vec2};
use skerry2d_broadphase::Aabb;

/// A [`Shape`]'s geometry at a position and an angle, to measure or to query a world with.
///
/// It is checked and split once, when it is made. Moving it costs nothing.
///
/// ```
/// # use skerry2d::prelude::*;
/// let plank = PlacedShape::new(&Shape::rectangle(4.0, 1.0), [10.0, 0.0], 0.0)?;
/// assert_eq!(plank.aabb().max, Vec2::new(12.0, 0.5));
/// # Ok::<(), skerry2d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PlacedShape {
    pub(crate) pieces: Vec<Piece>,
    /// The corners of a sharp convex polygon that had to be split, counter-clockwise. Otherwise empty.
    pub(super) outline: Vec<DVec2>,
    pub(crate) position: DVec2,
    pub(crate) rotation: Vec2,
}

/// How far apart two shapes are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distance {
    /// In world units. If the shapes overlap it is minus the depth, of the deepest two convex parts if they have several.
    pub distance: f32,
    /// A unit vector from the first shape to the second. Moving the second along it parts them fastest.
    pub normal: Vec2,
    /// The witness point on each shape, in the world: `points[1]` is `points[0] + normal * distance`.
    pub points: [DVec2; 2],
}

impl PlacedShape {
    /// The shape as it would be on a body at `position`, turned by `angle` radians counter-clockwise.
    ///
    /// # Errors
    /// If the shape's geometry is one that a world would refuse, or the pose is not finite.
    pub fn new(shape: &Shape, position: impl Into<Point>, angle: impl Into<f64>) -> Result<Self> {
        let mut pieces = Vec::new();
        shape.pieces(&mut pieces)?;
        let mut placed = Self::of_pieces(shape, pieces, DVec2::ZERO, Vec2::X);
        placed.set_pose(position, angle).map(|()| placed)
    }

    /// A shape that was already split into `pieces`.
    pub(crate) fn of_pieces(shape: &Shape, pieces: Vec<Piece>, position: DVec2, rotation: Vec2) -> Self {
        let outline = match &shape.outline {
            Outline::Polygon(points) if pieces.len() > 1 && shape.radius == 0.0 => convex_outline(shape, points),
            _ => Vec::new(),
        };
        Self { pieces, outline, position, rotation }
    }

    /// Moves the shape.
    ///
    /// # Errors
    /// If the pose is not finite. The shape then stays where it was.
    pub fn set_pose(&mut self, position: impl Into<Point>, angle: impl Into<f64>) -> Result<()> {
        let position = position.into().0;
        let angle = angle.into();
        check::point("position", position)?;
        check::finite("angle", angle)?;
        self.position = position;
        self.rotation = rotation_of(angle);
        Ok(())
    }

    /// The tightest axis-aligned box around the shape, rounded outward to single precision.
    pub fn aabb(&self) -> Aabb {
        self.parts().fold(Aabb::EMPTY, |aabb, part| aabb.union(&part.aabb()))
    }

    /// The convex parts, in the world.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Placed<'_>> + Clone {
        self.pieces.iter().map(|Piece { hull, origin }| {
            let position = self.position + self.rotation.as_dvec2().rotate(origin.as_dvec2());
            Placed { hull, position, rotation: self.rotation }
        })
    }
}

fn convex_outline(shape: &Shape, points: &[Vec2]) -> Vec<DVec2> {
    let mut nodes = vec![Node::default(); points.len()];
    let Some(corners) = ring::corners(points, &mut nodes).ok().filter(|corners| ring::is_convex(corners)) else {
        return Vec::new();
    };
    let rotation = rotation_of(shape.angle.into()).as_dvec2();
    let offset = shape.offset.as_dvec2();
    let mut outline: Vec<_> = corners.iter().map(|corner| rotation.rotate(corner.point) + offset).collect();
    if !ring::is_counter_clockwise(corners) {
        outline.reverse();
    }
    outline
}

/// No points of the two hulls are nearer than this.
#[inline]
pub(crate) fn least_distance(a: &Placed, b: &Placed) -> f64 {
    /// The outer radii are rounded to single precision, perhaps down.
    const ROUND_UP: f64 = 1.0 + 1e-6;
    let radii = f64::from(a.hull.outer_radius) + f64::from(b.hull.outer_radius);
    a.position.distance(b.position) - radii * ROUND_UP
}

impl Distance {
    /// Between the nearest two parts of two shapes, each of which has at least one.
    pub(crate) fn between<'a>(
        first: impl Iterator<Item = Placed<'a>>,
        second: impl Iterator<Item = Placed<'a>> + Clone,
    ) -> Self {
        let mut nearest = Gap { distance: f64::INFINITY, normal: DVec2::Y, points: [DVec2::ZERO; 2] };
        for a in first {
            for b in second.clone() {
                if least_distance(&a, &b) < nearest.distance {
                    let found = gap(&Convex::new(&a, a.position), &Convex::new(&b, a.position));
                    if found.distance < nearest.distance {
                        nearest = Gap { points: found.points.map(|point| a.position + point), ..found };
                    }
                }
            }
        }
        Self { distance: nearest.distance as f32, normal: nearest.normal.as_vec2(), points: nearest.points }
    }
}
