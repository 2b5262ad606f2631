//! The hits of a cast, in an order that does not depend on the order in which they were found.

use crate::sort;
use crate::{BodyId, ShapeId, World};
use glam::{DVec2, Vec2};
use std::cmp::Ordering;

/// A translation shorter than the root of this is none: dividing by it would overflow.
pub(super) const LEAST_SQUARED_LENGTH: f64 = 1e-120;

/// Where a ray or a moving shape meets a shape of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The shape that was hit.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The share of the translation covered before the hit, from 0 to 1.
    pub fraction: f64,
    /// The point on the shape's surface, in the world.
    pub point: DVec2,
    /// The shape's outward unit normal there. At a seam between shapes, it is that of the surface that they form.
    pub normal: Vec2,
}

/// A hit on one part of a shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct PartHit {
    pub fraction: f64,
    /// The part that stands for the whole shape.
    pub leader: u32,
    /// How far a cast shape is under the surface.
    pub depth: f64,
    pub part: u32,
    /// The part of the cast shape that hit it. Zero for a ray.
    pub cast_part: u32,
    pub point: DVec2,
    pub normal: DVec2,
}

impl PartHit {
    fn order(&self, other: &Self) -> Ordering {
        let by_shape = self.fraction.total_cmp(&other.fraction).then(self.leader.cmp(&other.leader));
        let deepest_first = other.depth.total_cmp(&self.depth);
        by_shape.then(deepest_first).then(self.part.cmp(&other.part)).then(self.cast_part.cmp(&other.cast_part))
    }

    fn published(&self, world: &World) -> CastHit {
        let shapes = &world.state.shapes;
        let body = world.state.bodies.id(shapes.body(self.leader));
        CastHit {
            shape: shapes.id(self.leader),
            body,
            fraction: self.fraction,
            point: self.point,
            normal: self.normal.as_vec2(),
        }
    }
}

/// What a cast keeps of its hits.
pub(super) trait Collector {
    fn add(&mut self, hit: PartHit);

    /// The fraction past which hits are of no interest. Negative once none is.
    fn limit(&self) -> f64;

    /// Whether it keeps the hits of a mover that has passed into something else.
    fn passes_through(&self) -> bool {
        false
    }
}

#[derive(Default)]
pub(super) struct Nearest(Option<PartHit>);

impl Collector for Nearest {
    #[inline]
    fn add(&mut self, hit: PartHit) {
        if self.0.is_none_or(|nearest| hit.order(&nearest).is_lt()) {
            self.0 = Some(hit);
        }
    }

    #[inline]
    fn limit(&self) -> f64 {
        self.0.map_or(1.0, |hit| hit.fraction)
    }
}

impl Nearest {
    pub fn finish(self, world: &World) -> Option<CastHit> {
        self.0.map(|hit| hit.published(world))
    }
}

#[derive(Default)]
pub(super) struct Any(pub bool);

impl Collector for Any {
    fn add(&mut self, _: PartHit) {
        self.0 = true;
    }

    fn limit(&self) -> f64 {
        if self.0 { -1.0 } else { 1.0 }
    }
}

#[derive(Default)]
pub(super) struct All(Vec<PartHit>);

impl Collector for All {
    fn add(&mut self, hit: PartHit) {
        self.0.push(hit);
    }

    fn limit(&self) -> f64 {
        1.0
    }

    fn passes_through(&self) -> bool {
        true
    }
}

impl All {
    /// The first hit on each shape, nearest first.
    pub fn finish(mut self, world: &World) -> Vec<CastHit> {
        sort::by(&mut self.0, |a, b| a.leader.cmp(&b.leader).then_with(|| a.order(b)));
        self.0.dedup_by_key(|hit| hit.leader);
        sort::by(&mut self.0, PartHit::order);
        self.0.iter().map(|hit| hit.published(world)).collect()
    }
}
