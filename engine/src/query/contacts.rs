//! Where a placed shape touches the world, and how deeply.

use super::filter::QueryFilter;
use super::surface::Surfaces;
use crate::error::{Result, check};
use crate::geometry::{Convex, Gap, Placed, PlacedShape, gap};
use crate::sort;
use crate::{BodyId, ShapeId, World};
use glam::{DVec2, Vec2};

/// Two contacts with one shape are on the same surface if their unit normals are no further apart than this.
const SAME_NORMAL: f32 = 1e-4;

/// A place where a [`PlacedShape`] overlaps a shape of the world, or nearly does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeContact {
    /// The shape of the world.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// A point of its surface, in the world.
    pub point: DVec2,
    /// Its outward unit normal. At a seam between shapes, it is that of the surface that they form.
    pub normal: Vec2,
    /// How far the placed shape must move along the normal to only touch, in world units. Negative for a gap.
    pub depth: f32,
}

impl World {
    /// The contacts of `shape` with all that it overlaps or is within `margin` of, in world units: by shape id, and then
    /// deepest first. A shape of several parts gives one for each direction from which it is touched.
    ///
    /// # Errors
    /// If `margin` is negative or not finite.
    pub fn shape_contacts(&self, shape: &PlacedShape, margin: f32, filter: QueryFilter) -> Result<Vec<ShapeContact>> {
        check::non_negative("margin", margin)?;
        let mut found = Vec::new();
        for probe in shape.parts() {
            let region = probe.search_box(margin.into());
            let mut parts = Vec::new();
            self.state
                .caches
                .broadphase
                .query(&region, filter.selection(), |part| parts.extend(filter.sees(self, part).then_some(part)));
            parts.sort_unstable();
            found.extend(parts.into_iter().filter_map(|part| self.contact_with(part, &probe, margin.into(), &filter)));
        }
        sort::by(&mut found, |a, b| a.shape.cmp(&b.shape).then(b.depth.total_cmp(&a.depth)));

        let mut distinct: Vec<ShapeContact> = Vec::new();
        for contact in found {
            let mut of_same_shape = distinct.iter().rev().take_while(|deeper| deeper.shape == contact.shape);
            if of_same_shape.all(|deeper| deeper.normal.distance(contact.normal) > SAME_NORMAL) {
                distinct.push(contact);
            }
        }
        Ok(distinct)
    }

    fn contact_with(&self, part: u32, probe: &Placed, margin: f64, filter: &QueryFilter) -> Option<ShapeContact> {
        let state = &self.state;
        let origin = probe.position;
        let target = Convex::new(&state.placed(part), origin);
        let probe = Convex::new(probe, origin);
        let is_near = |between: &Gap| between.distance <= margin;
        let alone = Some(gap(&target, &probe)).filter(is_near)?;
        let between = Surfaces::new(self, filter, origin).gap(part, &target, &probe, alone).filter(is_near)?;
        Some(ShapeContact {
            shape: state.shapes.id(part),
            body: state.bodies.id(state.shapes.body(part)),
            point: origin + between.points[0],
            normal: between.normal.as_vec2(),
            depth: (0.0 - between.distance) as f32,
        })
    }
}
