//! Casts, overlaps and distances, with entities in their results.

use crate::components::{from_engine, point_from_engine, to_engine};
use crate::frame::Frame;
use crate::{Collider, Layers, Physics, RigidBody};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::bounding::Aabb2d;
use bevy_math::{Dir2, Isometry2d, Vec2};
use skerry2d::geometry::PlacedShape;
use skerry2d::{BodyId, DVec2, QueryFilter, ShapeId};

/// The furthest that a cast goes, in metres. Users of other plugins give `f32::MAX` for no limit.
const MAX_CAST: f64 = 1e6;

/// Which colliders a query sees. By default it sees all, sensors and fluids too.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct SpatialFilter {
    layers: Option<Layers>,
    excluded: Vec<Entity>,
    kinds: Option<Vec<skerry2d::BodyType>>,
    hides_sensors: bool,
    hides_fluids: bool,
    obeys_one_way: bool,
}

impl SpatialFilter {
    /// Sees only the colliders that would collide with one in these [`Layers`].
    pub fn layers(self, memberships: u32, filters: u32) -> Self {
        Self { layers: Some(Layers { memberships, filters }), ..self }
    }

    /// Hides these colliders, and all the colliders of these bodies.
    pub fn excluding(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.excluded.extend(entities);
        self
    }

    /// Sees only the colliders of these kinds of body.
    pub fn only(self, kinds: impl IntoIterator<Item = RigidBody>) -> Self {
        Self { kinds: Some(kinds.into_iter().map(RigidBody::to_engine).collect()), ..self }
    }

    /// Whether sensors are seen.
    pub fn sensors(self, seen: bool) -> Self {
        Self { hides_sensors: !seen, ..self }
    }

    /// Whether fluids are seen.
    pub fn fluids(self, seen: bool) -> Self {
        Self { hides_fluids: !seen, ..self }
    }

    /// Whether casts pass through one-way platforms as bodies do. Default `false`.
    pub fn one_way(self, obeyed: bool) -> Self {
        Self { obeys_one_way: obeyed, ..self }
    }
}

/// A point on a collider that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpatialHit {
    /// The collider.
    pub entity: Entity,
    /// Its body.
    pub body: Entity,
    /// The point on its surface, in the world.
    pub point: Vec2,
    /// Its outward unit normal there.
    pub normal: Vec2,
    /// How far a cast went, or else the gap, which is negative for an overlap. In units.
    pub distance: f32,
}

/// Asks about the colliders as the last run of [`PhysicsSystems`](crate::PhysicsSystems) left them.
///
/// A query with bad input, such as a NaN, logs an error and finds nothing. Systems that take it can run side by side.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_skerry2d::prelude::*;
/// fn look_down(spatial: SpatialQuery) {
///     if let Some(hit) = spatial.cast_ray(Vec2::ZERO, Dir2::NEG_Y, 100.0, &SpatialFilter::default()) {
///         println!("{} is {} below", hit.entity, hit.distance);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct SpatialQuery<'w> {
    physics: Res<'w, Physics>,
}

impl SpatialQuery<'_> {
    /// The first collider that a ray enters. One that it starts inside is not hit on the way out.
    pub fn cast_ray(
        &self,
        origin: Vec2,
        direction: Dir2,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Option<SpatialHit> {
        self.ask("cast_ray", filter, |world, filter| {
            let path = self.path(direction, max_distance);
            Ok(world.cast_ray(to_engine(origin), path, filter)?.map(|hit| self.cast_hit(hit, path)))
        })
    }

    /// The first hit of a ray on every collider, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: Vec2,
        direction: Dir2,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Vec<SpatialHit> {
        self.ask("cast_ray_all", filter, |world, filter| {
            let path = self.path(direction, max_distance);
            let hits = world.cast_ray_all(to_engine(origin), path, filter)?;
            Ok(hits.into_iter().map(|hit| self.cast_hit(hit, path)).collect())
        })
    }

    /// The first collider that a shape meets as it moves from `pose`, without turning. One that it overlaps from the start
    /// is hit at no distance.
    pub fn cast_shape(
        &self,
        shape: &Collider,
        pose: impl Into<Isometry2d>,
        direction: Dir2,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Option<SpatialHit> {
        self.ask("cast_shape", filter, |world, filter| {
            let path = self.path(direction, max_distance);
            Ok(world.cast_shape(&placed(shape, pose.into())?, path, filter)?.map(|hit| self.cast_hit(hit, path)))
        })
    }

    /// The first hit of a moving shape on every collider, nearest first.
    pub fn cast_shape_all(
        &self,
        shape: &Collider,
        pose: impl Into<Isometry2d>,
        direction: Dir2,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Vec<SpatialHit> {
        self.ask("cast_shape_all", filter, |world, filter| {
            let path = self.path(direction, max_distance);
            let hits = world.cast_shape_all(&placed(shape, pose.into())?, path, filter)?;
            Ok(hits.into_iter().map(|hit| self.cast_hit(hit, path)).collect())
        })
    }

    /// The nearest point to `point` on any collider within `max_distance`.
    pub fn nearest_point(&self, point: Vec2, max_distance: f32, filter: &SpatialFilter) -> Option<SpatialHit> {
        self.ask("nearest_point", filter, |world, filter| {
            let nearest = world.nearest_point(to_engine(point), max_distance, filter)?;
            Ok(nearest.map(|it| self.hit(it.shape, it.body, it.point, it.normal, it.distance)))
        })
    }

    /// The contacts of a shape with all that it overlaps or is within `margin` of.
    pub fn shape_contacts(
        &self,
        shape: &Collider,
        pose: impl Into<Isometry2d>,
        margin: f32,
        filter: &SpatialFilter,
    ) -> Vec<SpatialHit> {
        self.ask("shape_contacts", filter, |world, filter| {
            let contacts = world.shape_contacts(&placed(shape, pose.into())?, margin, filter)?;
            Ok(contacts.iter().map(|it| self.hit(it.shape, it.body, it.point, it.normal, (-it.depth).into())).collect())
        })
    }

    /// The colliders that a point is in or on.
    pub fn overlap_point(&self, point: Vec2, filter: &SpatialFilter) -> Vec<Entity> {
        self.entities(self.ask("overlap_point", filter, |world, filter| world.overlap_point(to_engine(point), filter)))
    }

    /// The colliders whose own shapes overlap or touch a box.
    pub fn overlap_box(&self, aabb: Aabb2d, filter: &SpatialFilter) -> Vec<Entity> {
        let (min, max) = (to_engine(aabb.min), to_engine(aabb.max));
        self.entities(self.ask("overlap_box", filter, |world, filter| world.overlap_box(min, max, filter)))
    }

    /// The colliders that overlap or touch a shape.
    pub fn overlap_shape(&self, shape: &Collider, pose: impl Into<Isometry2d>, filter: &SpatialFilter) -> Vec<Entity> {
        self.entities(self.ask("overlap_shape", filter, |world, filter| {
            Ok(world.overlap_shape(&placed(shape, pose.into())?, filter))
        }))
    }

    fn ask<T: Default>(
        &self,
        what: &'static str,
        filter: &SpatialFilter,
        query: impl FnOnce(&skerry2d::World, QueryFilter) -> skerry2d::Result<T>,
    ) -> T {
        let physics = &*self.physics;
        let is_seen = |shape, body| {
            let entities = [physics.collider_entity(shape), physics.body_entity(body)];
            !entities.iter().any(|entity| filter.excluded.contains(entity))
        };
        let mut seen = QueryFilter::default()
            .sensors(!filter.hides_sensors)
            .fluids(!filter.hides_fluids)
            .one_way(filter.obeys_one_way);
        if let Some(layers) = filter.layers {
            seen = seen.collision(layers.memberships, layers.filters);
        }
        if let Some(kinds) = &filter.kinds {
            seen = seen.body_types(kinds);
        }
        if !filter.excluded.is_empty() {
            seen = seen.predicate(&is_seen);
        }
        query(&physics.engine, seen).unwrap_or_else(|error| {
            physics.refusals.of_world(what, error);
            T::default()
        })
    }

    /// A negative distance leads nowhere. A NaN stays, for the engine to refuse.
    fn path(&self, direction: Dir2, max_distance: f32) -> DVec2 {
        let furthest = MAX_CAST * f64::from(self.physics.engine.units_per_meter());
        to_engine(*direction).as_dvec2() * f64::from(max_distance).clamp(0.0, furthest)
    }

    fn cast_hit(&self, hit: skerry2d::CastHit, path: DVec2) -> SpatialHit {
        self.hit(hit.shape, hit.body, hit.point, hit.normal, hit.fraction * path.length())
    }

    fn hit(&self, shape: ShapeId, body: BodyId, point: DVec2, normal: skerry2d::Vec2, distance: f64) -> SpatialHit {
        SpatialHit {
            entity: self.physics.collider_entity(shape),
            body: self.physics.body_entity(body),
            point: point_from_engine(point),
            normal: from_engine(normal),
            distance: distance as f32,
        }
    }

    fn entities(&self, shapes: Vec<ShapeId>) -> Vec<Entity> {
        shapes.into_iter().map(|shape| self.physics.collider_entity(shape)).collect()
    }
}

fn placed(shape: &Collider, pose: Isometry2d) -> skerry2d::Result<PlacedShape> {
    let angle = libm::atan2(pose.rotation.sin.into(), pose.rotation.cos.into());
    PlacedShape::new(&shape.to_engine(&Frame::IDENTITY), to_engine(pose.translation), angle)
}
