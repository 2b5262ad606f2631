//! Boxes, distances, overlaps and polygon contacts that need no world.

use super::hull::Piece;
use super::placed_shape::{Distance, PlacedShape, least_distance};
use super::region::{Covering, Region};
use crate::builders::Body;
use crate::error::{Error, Result};
use crate::sort;
use glam::{DVec2, Vec2};
use skerry2d_broadphase::Aabb;

/// Edges that differ by fewer radians than this lie on each other.
const LEVEL: f64 = 1e-5;

/// The region that two shapes share.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intersection {
    /// In square units, above zero.
    pub area: f64,
    /// In the world.
    pub centroid: DVec2,
}

/// How two convex polygons overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetration {
    /// The unit axis of least penetration, from the first polygon to the second.
    pub normal: Vec2,
    /// How far the second must move along the normal to only touch, in world units. Zero or more.
    pub depth: f32,
    contacts: [DVec2; 2],
}

impl Penetration {
    /// In the world: the vertex that is on an edge or a vertex, or for an edge on an edge the inner two of the four
    /// ends.
    pub fn contacts(&self) -> &[DVec2] {
        &self.contacts[..if self.contacts[0] == self.contacts[1] { 1 } else { 2 }]
    }
}

/// The tightest axis-aligned box around all the shapes of a body's description, or `None` if it has none.
///
/// # Errors
/// As [`PlacedShape::new`], for each shape.
pub fn body_aabb(body: &Body) -> Result<Option<Aabb>> {
    body.shapes.iter().try_fold(None, |all: Option<Aabb>, shape| {
        let aabb = PlacedShape::new(shape, body.position, body.angle)?.aabb();
        Ok(Some(all.map_or(aabb, |all| all.union(&aabb))))
    })
}

/// The signed distance between two shapes, with a witness point on each.
pub fn distance(a: &PlacedShape, b: &PlacedShape) -> Distance {
    Distance::between(a.parts(), b.parts())
}

/// The exact area and centroid of the region that two shapes share, or `None` if it has no area.
///
/// # Errors
/// None at present.
pub fn intersection(a: &PlacedShape, b: &PlacedShape) -> Result<Option<Intersection>> {
    let [own, theirs] = [a, b].map(|shape| Region::of_pieces(&shape.pieces));
    let mut area = 0.0;
    let mut moment = DVec2::ZERO;
    for (index, first) in a.parts().enumerate() {
        let fluid = Covering { placed: first, region: own.get(index) };
        for (index, second) in b.parts().enumerate().filter(|(_, second)| least_distance(&first, second) < 0.0) {
            if let Some(overlap) = (Covering { placed: second, region: theirs.get(index) }).immersion_in(&fluid) {
                area += overlap.area;
                moment += (second.position - b.position + overlap.centroid) * overlap.area;
            }
        }
    }
    Ok((area > 0.0).then(|| Intersection { area, centroid: b.position + moment / area }))
}

/// Tests two convex polygons of any number of points by separating axes. Gives `None` at the first axis that
/// separates them. Touching counts as overlap.
///
/// # Errors
/// [`Error::NotApplicable`] unless both are rectangles or convex polygons, and not rounded. [`distance`] takes any
/// shapes.
pub fn penetration(a: &PlacedShape, b: &PlacedShape) -> Result<Option<Penetration>> {
    let first = corners(a, a.position)?;
    let second = corners(b, a.position)?;
    let Some(of_first) = shallowest_face(&first, &second) else { return Ok(None) };
    let Some(of_second) = shallowest_face(&second, &first) else { return Ok(None) };
    let is_of_first = of_first.depth <= of_second.depth;
    let (face, other) = if is_of_first { (of_first, &second) } else { (of_second, &first) };
    let normal = if is_of_first { face.normal } else { -face.normal };
    let contacts = face.contacts(other).map(|contact| a.position + contact);
    Ok(Some(Penetration { normal: normal.as_vec2(), depth: face.depth as f32, contacts }))
}

/// A convex polygon's corners, counter-clockwise, in world axes from `from`.
fn corners(shape: &PlacedShape, from: DVec2) -> Result<Vec<DVec2>> {
    let place = |point: DVec2| shape.position - from + shape.rotation.as_dvec2().rotate(point);
    match &shape.pieces[..] {
        [Piece { hull, origin }] if hull.count >= 3 && hull.radius == 0.0 => {
            Ok(hull.vertices().map(|vertex| place(origin.as_dvec2() + vertex.as_dvec2())).collect())
        }
        _ if !shape.outline.is_empty() => Ok(shape.outline.iter().copied().map(place).collect()),
        _ => Err(Error::NotApplicable("penetration takes two convex polygons that are not rounded")),
    }
}

/// An edge of one polygon, and the vertex of the other that is deepest behind it.
struct Face {
    ends: [DVec2; 2],
    normal: DVec2,
    depth: f64,
    deepest: usize,
}

/// The face of `owner` that `other` is least far behind, unless one separates them.
fn shallowest_face(owner: &[DVec2], other: &[DVec2]) -> Option<Face> {
    let mut shallowest: Option<Face> = None;
    for (index, &start) in owner.iter().enumerate() {
        let end = owner[(index + 1) % owner.len()];
        let Some(normal) = (start - end).perp().try_normalize() else { continue };
        // Adding zero turns a depth of -0 into +0.
        let depths = other.iter().map(|&vertex| normal.dot(start - vertex) + 0.0).enumerate();
        let (deepest, depth) = depths.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|found| found.1 >= 0.0)?;
        if shallowest.as_ref().is_none_or(|face| depth < face.depth) {
            shallowest = Some(Face { ends: [start, end], normal, depth, deepest });
        }
    }
    shallowest
}

impl Face {
    /// Two contacts, or one twice.
    fn contacts(&self, other: &[DVec2]) -> [DVec2; 2] {
        let vertex = other[self.deepest];
        let tangent = self.normal.perp();
        let is_level = |&end: &DVec2| self.normal.dot(end - vertex) <= LEVEL * tangent.dot(end - vertex).abs();
        let neighbours = [1, other.len() - 1].map(|step| other[(self.deepest + step) % other.len()]);
        let Some(neighbour) = neighbours.into_iter().find(is_level) else { return [vertex; 2] };
        let mut ends = [self.ends[0], self.ends[1], vertex, neighbour];
        sort::by(&mut ends, |a, b| tangent.dot(*a).total_cmp(&tangent.dot(*b)));
        [ends[1], ends[2]]
    }
}
