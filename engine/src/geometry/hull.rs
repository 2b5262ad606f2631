//! The one convex shape that all others are made of.

use crate::tolerances::ROUNDING;
use glam::{DVec2, Vec2};
use skerry2d_broadphase::Aabb;
use skerry2d_solver::lanes::Float;

/// As in Box2D. A polygon with more is split.
pub(crate) const MAX_VERTICES: usize = 8;

/// Rounding can hide which of two faces a shape lies over, if they differ by fewer radians than this.
const FLAT_ANGLE: f32 = 2e-3;

/// A vertex, and the outward normal of the edge that starts at it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Corner {
    pub vertex: Vec2,
    pub normal: Vec2,
}

/// The points within `radius` of a convex core. A core of one vertex makes a circle, of two a capsule or a
/// segment, and of more a polygon, counter-clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub(crate) struct Hull {
    pub radius: f32,
    /// The distance from the origin to the furthest point.
    pub outer_radius: f32,
    /// Half the least width.
    pub inner_radius: f32,
    pub count: u32,
    /// The corners past `count` repeat the first, so that vector code may read them and get the same answer.
    pub corners: [Corner; MAX_VERTICES],
}

impl Hull {
    /// The hull of 1 to 8 distinct vertices, which are convex and counter-clockwise.
    pub fn new(vertices: &[Vec2], radius: f32) -> Self {
        let count = vertices.len();
        debug_assert!((1..=MAX_VERTICES).contains(&count));
        let corner = |index: usize| {
            let edge = vertices[(index + 1) % count].as_dvec2() - vertices[index].as_dvec2();
            Corner { vertex: vertices[index], normal: (-edge.perp()).normalize_or(DVec2::Y).as_vec2() }
        };
        let corners: [Corner; MAX_VERTICES] =
            std::array::from_fn(|index| corner(if index < count { index } else { 0 }));
        let greatest = |measure: &dyn Fn(Vec2) -> f32| {
            vertices.iter().fold(0.0, |most: f32, &vertex| most.at_least(measure(vertex)))
        };
        // A convex polygon is narrowest across one of its faces.
        let width_across = |corner: &Corner| greatest(&|vertex| corner.normal.dot(corner.vertex - vertex));
        let least_width = corners[..count].iter().map(width_across).fold(f32::INFINITY, Float::at_most);
        let inner_radius = radius + 0.5 * least_width;
        let outer_radius = radius + greatest(&Vec2::length);
        Self { radius, outer_radius, inner_radius, count: count as u32, corners }
    }

    #[inline]
    pub fn corners(&self) -> &[Corner] {
        &self.corners[..self.count as usize]
    }

    #[inline]
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec2> + Clone {
        self.corners().iter().map(|corner| corner.vertex)
    }

    /// The ends of the edge that starts at vertex `index`.
    #[inline]
    pub fn edge(&self, index: usize) -> [Vec2; 2] {
        // The corner after the last repeats the first, so this needs no remainder by `count`.
        [self.corners[index].vertex, self.corners[(index + 1) % MAX_VERTICES].vertex]
    }

    pub fn is_sharp_polygon(&self) -> bool {
        self.count > 2 && self.radius == 0.0
    }

    /// Whether the outline bends by less than [`FLAT_ANGLE`] at some corner.
    pub fn has_flat_corner(&self) -> bool {
        let normal = |face: usize| self.corners[face % MAX_VERTICES].normal;
        self.count > 2 && (0..self.count as usize).any(|face| is_flat(normal(face), normal(face + 1)))
    }

    /// The first vertex that lies furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Vec2) -> usize {
        let further = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
        self.vertices().map(|vertex| vertex.dot(direction)).enumerate().fold((0, f32::NEG_INFINITY), further).0
    }

    /// The tightest box around the hull after `rotation`, about its origin.
    #[inline]
    pub fn bounds(&self, rotation: Vec2) -> Aabb {
        let mut min = Vec2::INFINITY;
        let mut max = Vec2::NEG_INFINITY;
        // Whole groups of four keep the loop's length predictable.
        for corner in &self.corners[..if self.count <= 4 { 4 } else { MAX_VERTICES }] {
            let vertex = rotation.rotate(corner.vertex);
            min = min.min(vertex);
            max = max.max(vertex);
        }
        Aabb { min: min - self.radius, max: max + self.radius }
    }

    /// [`bounds`](Self::bounds) grown by its own rounding, so that it holds the hull as double precision sees it.
    #[inline]
    pub fn sure_bounds(&self, rotation: Vec2) -> Aabb {
        let Aabb { min, max } = self.bounds(rotation);
        let rounding = ROUNDING * self.outer_radius;
        Aabb { min: min - rounding, max: max + rounding }
    }
}

/// A hull and where its origin is in its body's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub hull: Hull,
    pub origin: Vec2,
}

/// A hull in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub hull: &'a Hull,
    /// Where the hull's origin is.
    pub position: DVec2,
    /// The cosine and sine of its angle.
    pub rotation: Vec2,
}

impl Placed<'_> {
    #[inline]
    pub fn aabb(&self) -> Aabb {
        let Aabb { min, max } = self.hull.bounds(self.rotation);
        Aabb::rounded_outward(self.position + min.as_dvec2(), self.position + max.as_dvec2())
    }

    /// Where a query must look for all that is within `margin` of the hull.
    #[inline]
    pub fn search_box(&self, margin: f64) -> Aabb {
        let Aabb { min, max } = self.hull.sure_bounds(self.rotation);
        Aabb::rounded_outward(self.position + min.as_dvec2() - margin, self.position + max.as_dvec2() + margin)
    }
}

/// Whether two faces with these normals differ by less than [`FLAT_ANGLE`].
#[inline]
pub(super) fn is_flat(first: Vec2, second: Vec2) -> bool {
    first.perp_dot(second).abs() < FLAT_ANGLE && first.dot(second) > 0.0
}

/// `vector` turned back by `rotation`.
#[inline]
pub(crate) fn unrotate(rotation: Vec2, vector: Vec2) -> Vec2 {
    Vec2::new(rotation.dot(vector), rotation.perp_dot(vector))
}

/// The cosine and sine of an angle, exactly as a body at that angle has them.
pub(crate) fn rotation_of(angle: f64) -> Vec2 {
    let mut state = skerry2d_solver::BodyState::WORLD;
    state.set_angle(angle);
    state.rotation
}
