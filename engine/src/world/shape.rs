//! Adding, removing, reading and changing shapes.

use super::World;
use crate::builders::{Outline, ShapeProps};
use crate::error::{Error, Result};
use crate::geometry::{Geometry, PlacedShape};
use crate::state::State;
use crate::{Aabb, BodyId, BodyRef, Fluid, GroupId, InteractionFilter, Material, Shape, ShapeId};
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

    fn props(&self) -> &'a ShapeProps {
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

    /// Kilograms to a square unit.
    pub fn density(&self) -> f32 {
        self.props().density
    }

    /// The surface.
    pub fn material(&self) -> Material {
        self.props().material
    }

    /// Which other shapes this one collides with, senses and floats.
    pub fn filter(&self) -> InteractionFilter {
        self.props().filter
    }

    /// Whether the shape is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.props().sensor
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

    /// The fluid that fills the shape.
    pub fn fluid(&self) -> Option<Fluid> {
        self.props().fluid
    }

    /// For a one-way platform, the direction from which it is solid, in the body's frame.
    pub fn one_way(&self) -> Option<Vec2> {
        self.props().one_way
    }

    /// Whether the shape's contacts go through the hook of [`World::step_with`].
    pub fn has_pre_solve(&self) -> bool {
        self.props().pre_solve
    }

    /// The shape's own interaction group.
    pub fn group(&self) -> Option<GroupId> {
        self.props().group
    }

    /// Your own number.
    pub fn user_data(&self) -> u64 {
        self.state.shapes.user_data[self.leader as usize]
    }

    /// A description from which [`World::add_shape`] would make a shape like this one.
    pub fn description(&self) -> Shape {
        let shapes = &self.state.shapes;
        let hull = self.state.shapes.hull(self.leader);
        let (outline, offset, angle) = match shapes.sources.get(&self.leader) {
            Some(source) => (source.outline.clone(), source.offset, source.angle),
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

    /// See [`Shape::density`].
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.set_props(ShapeProps { density, ..self.props() })
    }

    /// See [`Shape::material`]. To change one coefficient, start from the shape's own:
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// # let mut world = World::new(Settings::default())?;
    /// # let (_, [floor]) = world.add_body_with_shapes(Body::fixed(), [Shape::rectangle(9.0, 1.0)])?;
    /// let iced = world.shape(floor)?.material().friction(0.02);
    /// world.shape_mut(floor)?.set_material(iced)?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_material(&mut self, material: Material) -> Result<()> {
        self.set_props(ShapeProps { material, ..self.props() })
    }

    /// See [`Shape::filter`].
    pub fn set_filter(&mut self, filter: InteractionFilter) {
        self.replace_props(ShapeProps { filter, ..self.props() });
    }

    /// See [`Shape::sensor`].
    pub fn set_sensor(&mut self, sensor: bool) {
        self.replace_props(ShapeProps { sensor, ..self.props() });
    }

    /// See [`Shape::fluid`].
    pub fn set_fluid(&mut self, fluid: Option<Fluid>) -> Result<()> {
        self.set_props(ShapeProps { fluid, ..self.props() })
    }

    /// See [`Shape::one_way`].
    pub fn set_one_way(&mut self, direction: Option<Vec2>) -> Result<()> {
        self.set_props(ShapeProps { one_way: direction, ..self.props() })
    }

    /// See [`Shape::pre_solve`].
    pub fn set_pre_solve(&mut self, wanted: bool) {
        self.replace_props(ShapeProps { pre_solve: wanted, ..self.props() });
    }

    /// See [`Shape::group`].
    pub fn set_group(&mut self, group: Option<GroupId>) -> Result<()> {
        self.set_props(ShapeProps { group, ..self.props() })
    }

    /// Sets your own number. This alone wakes nothing.
    pub fn set_user_data(&mut self, data: u64) {
        self.state.shapes.user_data.set(self.leader, data);
    }

    fn props(&self) -> ShapeProps {
        *self.get().props()
    }

    fn set_props(&mut self, props: ShapeProps) -> Result<()> {
        self.state.groups.check_props(&props).map(|()| self.replace_props(props))
    }

    fn replace_props(&mut self, props: ShapeProps) {
        if props != self.props() {
            self.state.edit_shape(self.leader, &props);
        }
    }
}
