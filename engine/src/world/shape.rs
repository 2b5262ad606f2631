//! Adding, removing, reading and changing shapes.

use super::World;
use crate::builders::{Outline, ShapeProps};
use crate::error::{Error, Result};
use crate::geometry::{Geometry, PlacedShape};
use crate::state::State;
use crate::{Aabb, BodyId, BodyRef, Shape, ShapeId};
use glam::Vec2;

impl World {
    /// Adds a shape to a body. To give a body many shapes, it is faster to add them [with it](crate::Body::shapes).
    ///
    /// # Errors
    /// If an id is stale, a number is not finite or out of its range, or the shape is degenerate.
    pub fn add_shape(&mut self, body: BodyId, shape: Shape) -> Result<ShapeId> {
        let body = self.state.bodies.index_of(body)?;
        let mut pieces = Vec::new();
        self.state.groups.check_props(&shape.props)?;
        shape.pieces(&mut pieces)?;
        let leader = self.state.add_shape(body, &shape, &pieces);
        Ok(self.state.shapes.id(leader))
    }

    /// Removes a shape from its body, and wakes what touched it.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_shape(&mut self, id: ShapeId) -> Result<()> {
        self.state.shapes.index_of(id).map(|leader| self.state.discard_shape(leader))
    }

    /// Puts a new shape in the place of an old one, on the same body. The old id goes stale.
    ///
    /// # Errors
    /// As [`add_shape`](Self::add_shape). The old shape then stays.
    pub fn replace_shape(&mut self, id: ShapeId, shape: Shape) -> Result<ShapeId> {
        let new = self.add_shape(self.shape(id)?.body().id(), shape)?;
        self.remove_shape(id).map(|()| new)
    }

    /// A shape, to read.
    ///
    /// # Errors
    /// If the id is stale.
    #[inline]
    pub fn shape(&self, id: ShapeId) -> Result<ShapeRef<'_>> {
        Ok(ShapeRef { leader: self.state.shapes.index_of(id)?, state: &self.state })
    }

    /// The shape whose id has this [index](ShapeId::index), if there is one now.
    pub fn shape_by_index(&self, index: usize) -> Option<ShapeRef<'_>> {
        let part = u32::try_from(index).ok().filter(|&part| self.state.shapes.slots.is_used(part))?;
        Some(ShapeRef::of_part(&self.state, part)).filter(|shape| shape.leader == part)
    }

    /// A shape, to change.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn shape_mut(&mut self, id: ShapeId) -> Result<ShapeMut<'_>> {
        Ok(ShapeMut { leader: self.state.shapes.index_of(id)?, state: &mut self.state })
    }

    /// All shapes, in the order of their ids.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'_>> {
        let shapes = &self.state.shapes;
        let leaders = shapes.slots.used().filter(|&part| shapes.parts[part as usize].leader == part);
        leaders.map(|leader| ShapeRef { state: &self.state, leader })
    }

    /// As [`body_user_data`](Self::body_user_data), for a shape.
    ///
    /// # Errors
    /// If the shape was removed before the step before the last.
    pub fn shape_user_data(&self, id: ShapeId) -> Result<u64> {
        let removed = || self.state.removed.shapes.get(&id).or(self.report.removed.shapes.get(&id)).copied();
        self.shape(id).map(|shape| shape.user_data()).ok().or_else(removed).ok_or(Error::StaleShape(id))
    }
}

/// A shape in a world.
#[derive(Clone, Copy)]
pub struct ShapeRef<'a> {
    state: &'a State,
    leader: u32,
}

impl<'a> ShapeRef<'a> {
    pub(crate) fn of_part(state: &'a State, part: u32) -> Self {
        Self { state, leader: state.shapes.parts[part as usize].leader }
    }

    pub(super) fn props(&self) -> &'a ShapeProps {
        self.state.shapes.props(self.leader)
    }

    /// The shape's id.
    pub fn id(&self) -> ShapeId {
        self.state.shapes.id(self.leader)
    }

    /// The body that has the shape.
    pub fn body(&self) -> BodyRef<'a> {
        BodyRef::new(self.state, self.state.shapes.body(self.leader))
    }

    /// The shape's points and radius in its body's frame. [`BodyRef::world_point`] takes them into the world.
    pub fn geometry(&self) -> Geometry {
        self.description().geometry()
    }

    /// The shape where it is now, to measure or to cast.
    pub fn placed(&self) -> PlacedShape {
        let body = self.body();
        let pieces = self.state.shapes.pieces_of(self.leader);
        PlacedShape::of_pieces(&self.description(), pieces, body.precise_position(), body.rotation())
    }

    /// The tightest box around the shape where it is now.
    pub fn aabb(&self) -> Aabb {
        self.state
            .shapes
            .parts_of(self.leader)
            .fold(Aabb::EMPTY, |all, part| all.union(&self.state.placed(part).aabb()))
    }

    /// The area that it covers, in square units.
    pub fn area(&self) -> f32 {
        self.state.shapes.parts_of(self.leader).map(|part| self.state.shapes.mass(part).area).sum::<f64>() as f32
    }

    /// The number of convex parts: one, but for a polygon that was split and for a chain.
    pub fn part_count(&self) -> usize {
        self.state.shapes.parts_of(self.leader).count()
    }

    /// The shapes that are in this sensor, by id: those for which it has had a `Begin` and no `End`. A shape that is no
    /// sensor has none. The list is kept as they come and go, so reading it costs only its length.
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// let mut world = World::new(Settings::default())?;
    /// let ground = world.add_body(Body::fixed())?;
    /// let zone = world.add_shape(ground, Shape::circle(5.0).sensor(true))?;
    /// let ball = world.add_body(Body::dynamic().shape(Shape::circle(0.5)))?;
    /// world.step(1.0 / 60.0)?;
    /// let inside: Vec<ShapeId> = world.shape(zone)?.sensor_overlaps().collect();
    /// assert_eq!(world.shape(inside[0])?.body().id(), ball);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn sensor_overlaps(&self) -> impl Iterator<Item = ShapeId> + use<'a> {
        self.state.pairs.visitors_of(self.leader)
    }

    /// Your own number.
    pub fn user_data(&self) -> u64 {
        self.state.shapes.user_data[self.leader as usize]
    }

    /// A description from which [`World::add_shape`] would make a shape like this one.
    pub fn description(&self) -> Shape {
        let shapes = &self.state.shapes;
        let hull = self.state.shapes.hull(self.leader);
        let (outline, offset, angle) = match shapes.whole(self.leader) {
            Some(whole) => whole,
            None => {
                let Vec2 { x, y } = hull.corners[hull.support(Vec2::ONE)].vertex;
                let is_corner = |vertex: Vec2| vertex.abs() == Vec2::new(x, y);
                let outline = match hull.count {
                    1 => Outline::Circle,
                    2 if hull.radius > 0.0 => Outline::Capsule(hull.edge(0)),
                    2 => Outline::Segment(hull.edge(0)),
                    4 if hull.vertices().all(is_corner) => Outline::Rectangle(2.0 * Vec2::new(x, y)),
                    _ => Outline::Polygon(hull.vertices().collect()),
                };
                (outline, shapes.origins[self.leader as usize], 0.0)
            }
        };
        Shape { outline, radius: hull.radius, offset, angle, props: *self.props(), user_data: self.user_data() }
    }
}

/// A shape in a world, to change. A change takes effect at the next step, and wakes whom it concerns.
///
/// # Errors
/// A method that returns a `Result` refuses a number that is not finite or out of its range, and a stale id.
pub struct ShapeMut<'a> {
    state: &'a mut State,
    leader: u32,
}

impl ShapeMut<'_> {
    /// The shape's id.
    pub fn id(&self) -> ShapeId {
        self.state.shapes.id(self.leader)
    }

    /// The shape, to read.
    pub fn get(&self) -> ShapeRef<'_> {
        ShapeRef { state: self.state, leader: self.leader }
    }

    /// Sets your own number. This alone wakes nothing.
    pub fn set_user_data(&mut self, data: u64) {
        self.state.shapes.user_data.set(self.leader, data);
    }

    pub(super) fn props(&self) -> &ShapeProps {
        self.get().props()
    }

    pub(super) fn set_props(&mut self, props: ShapeProps) -> Result<()> {
        self.state.groups.check_props(&props).map(|()| self.replace_props(props))
    }

    pub(super) fn replace_props(&mut self, props: ShapeProps) {
        if props != *self.props() {
            self.state.edit_shape(self.leader, &props);
        }
    }
}
