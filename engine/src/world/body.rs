//! Adding, removing and reading bodies.

use super::World;
use crate::InteractionKind;
use crate::builders::BodyOptions;
use crate::error::{Error, Result};
use crate::geometry::unrotate;
use crate::state::Ignore;
use crate::state::{State, Status};
use crate::{
    Aabb, Arbiter, Body, BodyId, BodyMut, BodyType, JointRef, MassProperties, Point, Shape, ShapeId, ShapeRef,
};
use glam::{DVec2, Vec2};
use skerry2d_solver::{BodyProps, BodyState};

impl World {
    /// Adds a body with its shapes.
    ///
    /// # Errors
    /// If a number is not finite or out of its range, a shape is degenerate, or a group or compound is stale.
    pub fn add_body(&mut self, body: Body) -> Result<BodyId> {
        body.check()?;
        self.state.groups.check_group(body.options.group)?;
        self.state.groups.check_compound(body.options.compound)?;
        let mut pieces = Vec::new();
        let mut ends = vec![0];
        for shape in &body.shapes {
            self.state.groups.check_group(shape.props.group)?;
            shape.pieces(&mut pieces)?;
            ends.push(pieces.len());
        }
        let index = self.state.add_body(&body, ends.windows(2).map(|ends| &pieces[ends[0]..ends[1]]));
        Ok(self.state.bodies.id(index))
    }

    /// As [`add_body`](Self::add_body), with these shapes after any that the body has. It gives their ids too.
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// # let mut world = World::new(Settings::default())?;
    /// let feet = Shape::circle(0.2).offset([0.0, -0.5]).sensor(true);
    /// let (player, [torso, feet]) = world.add_body_with_shapes(Body::dynamic(), [Shape::circle(0.5), feet])?;
    /// assert!(world.shape(feet)?.is_sensor());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`add_body`](Self::add_body).
    pub fn add_body_with_shapes<const N: usize>(
        &mut self,
        body: Body,
        shapes: [Shape; N],
    ) -> Result<(BodyId, [ShapeId; N])> {
        let own = body.shapes.len();
        let id = self.add_body(body.shapes(shapes))?;
        let mut added = self.body(id)?.shapes().skip(own);
        Ok((id, std::array::from_fn(|_| added.next().expect("the shapes were just added").id())))
    }

    /// Removes a body with its shapes and joints, and wakes what touched it.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        self.state.bodies.index_of(id).map(|index| self.state.discard_body(index))
    }

    /// A body, to read.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        Ok(BodyRef::new(&self.state, self.state.bodies.index_of(id)?))
    }

    /// The body whose id has this [index](BodyId::index), if there is one now.
    pub fn body_by_index(&self, index: usize) -> Option<BodyRef<'_>> {
        let index = u32::try_from(index).ok().filter(|&index| self.state.bodies.slots.is_used(index))?;
        Some(BodyRef::new(&self.state, index))
    }

    /// A body, to change.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        Ok(BodyMut { index: self.state.bodies.index_of(id)?, state: &mut self.state })
    }

    /// All bodies, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.state.bodies.slots.used().map(|index| BodyRef::new(&self.state, index))
    }

    /// The number of bodies.
    pub fn body_count(&self) -> usize {
        self.state.bodies.slots.count()
    }

    /// The bodies that the last step moved: those that were awake, island by island, then the kinematic ones,
    /// then the characters that walked or were carried.
    ///
    /// After a restore, those that it displaced follow: see [`Settings::rollback`](crate::Settings::rollback).
    ///
    /// Read them before adding bodies, since one that takes a removed body's index is listed in its place.
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        let Self { state, stepper, .. } = self;
        let displaced = self.displaced.bodies().filter(|&body| {
            let is_listed = super::character_of(state, body)
                .map_or_else(|| stepper.plan.has_moved(body), |own| own.trail.has_moved());
            state.bodies.slots.is_used(body) && !is_listed
        });
        super::bodies_moved_by(stepper, state).chain(displaced).map(|index| BodyRef::new(state, index))
    }

    /// The user data of a body that exists, or that was removed so lately that an event may still name it: since the
    /// step before the last.
    ///
    /// # Errors
    /// If the body was removed before that.
    pub fn body_user_data(&self, id: BodyId) -> Result<u64> {
        let removed = || self.state.removed.bodies.get(&id).or(self.report.removed.bodies.get(&id)).copied();
        self.body(id).map(|body| body.user_data()).ok().or_else(removed).ok_or(Error::StaleBody(id))
    }
}

/// A body in a world.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    state: &'a State,
    index: u32,
}

impl<'a> BodyRef<'a> {
    pub(crate) fn new(state: &'a State, index: u32) -> Self {
        Self { state, index }
    }

    fn motion(&self) -> &'a BodyState {
        &self.state.bodies.states[self.index as usize]
    }

    pub(super) fn options(&self) -> &'a BodyOptions {
        self.state.bodies.options(self.index)
    }

    pub(super) fn props(&self) -> &'a BodyProps {
        &self.state.bodies.props[self.index as usize]
    }

    /// How far the centre of mass went and the body turned in the last step. Zero after a teleport.
    pub(crate) fn last_move(&self) -> (Vec2, f32) {
        let travel = &self.state.caches.travels[self.index as usize];
        let own = self.state.characters.get(self.index).filter(|_| self.body_type() == BodyType::Kinematic);
        (own.map_or(travel.shift, |own| own.trail.shift()), travel.turn)
    }

    /// The body's id.
    pub fn id(&self) -> BodyId {
        self.state.bodies.id(self.index)
    }

    /// The position of the body's origin, rounded to single precision.
    pub fn position(&self) -> Vec2 {
        self.precise_position().as_vec2()
    }

    /// The position of the body's origin.
    pub fn precise_position(&self) -> DVec2 {
        self.state.bodies.origin(self.index)
    }

    /// The position of the centre of mass. For a body that is not dynamic, that is its origin.
    pub fn center_of_mass(&self) -> DVec2 {
        self.motion().center
    }

    /// The angle in radians, counter-clockwise, with whole turns kept, rounded to single precision.
    pub fn angle(&self) -> f32 {
        self.motion().angle as f32
    }

    /// The angle in radians, counter-clockwise, with whole turns kept.
    pub fn precise_angle(&self) -> f64 {
        self.motion().angle
    }

    /// The cosine and sine of the angle, for [`Vec2::rotate`].
    pub fn rotation(&self) -> Vec2 {
        self.motion().rotation
    }

    /// The velocity of the centre of mass, in units a second.
    pub fn velocity(&self) -> Vec2 {
        self.motion().velocity
    }

    /// The angular velocity in radians a second.
    pub fn angular_velocity(&self) -> f32 {
        self.motion().angular_velocity
    }

    /// The sum of the forces that were applied for the next step, in kilograms times units a second squared.
    pub fn force(&self) -> Vec2 {
        self.props().force
    }

    /// The sum of the torques that were applied for the next step, in units times the unit of force.
    pub fn torque(&self) -> f32 {
        self.props().torque
    }

    /// The velocity of the body's point that is now at `point` in the world, in units a second.
    pub fn velocity_at(&self, point: impl Into<Point>) -> Vec2 {
        self.velocity() + (point.into().0 - self.center_of_mass()).as_vec2().perp() * self.angular_velocity()
    }

    /// Where a point of the body's frame is in the world.
    pub fn world_point(&self, local: impl Into<Vec2>) -> DVec2 {
        self.precise_position() + self.rotation().rotate(local.into()).as_dvec2()
    }

    /// Where a point of the world is in the body's frame.
    pub fn local_point(&self, world: impl Into<Point>) -> Vec2 {
        unrotate(self.rotation(), (world.into().0 - self.precise_position()).as_vec2())
    }

    /// The mass in kilograms. Zero unless the body is dynamic.
    pub fn mass(&self) -> f32 {
        self.mass_properties().mass
    }

    /// The mass, its centre and the inertia. All zero unless the body is dynamic.
    pub fn mass_properties(&self) -> MassProperties {
        self.state.bodies.details[self.index as usize].mass
    }

    /// Whether the body is dynamic and its island sleeps.
    pub fn is_asleep(&self) -> bool {
        self.state.bodies.status(self.index) == Status::Asleep
    }

    /// Your own number.
    pub fn user_data(&self) -> u64 {
        self.state.bodies.user_data[self.index as usize]
    }

    /// The tightest box around the body's shapes, or `None` if it has none.
    pub fn aabb(&self) -> Option<Aabb> {
        self.shapes().map(|shape| shape.aabb()).reduce(|all, next| all.union(&next))
    }

    /// The body's shapes, in the order in which they were added.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'a>> + use<'a> {
        let state = self.state;
        state
            .shapes
            .of_body
            .iter(self.index)
            .filter(|&part| state.shapes.parts[part as usize].leader == part)
            .map(|part| ShapeRef::of_part(state, part))
    }

    /// The body's joints, in the order of their ids.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'a>> + use<'a> {
        let state = self.state;
        let mut joints = self.state.joints.of_body.edges(self.index).collect::<Vec<_>>();
        joints.sort_unstable();
        joints.into_iter().map(|index| JointRef { state, index })
    }

    /// The body's arbiters, in the order of [`World::arbiters`].
    pub fn arbiters(&self) -> impl Iterator<Item = Arbiter<'a>> + use<'a> {
        super::arbiter::arbiter_views(self.state, self.state.arbiters_of(self.index))
    }

    /// Whether it has a collision that is not ignored: with `other`, or else with any body. As for events, a collision begins
    /// within 20 mm of touching.
    pub fn is_touching(&self, other: Option<BodyId>) -> bool {
        self.state.arbiters_of(self.index).map(|slot| self.state.pairs.record(slot)).any(|record| {
            let is_solid = record.kind == InteractionKind::Collision && record.ignore == Ignore::No;
            is_solid && other.is_none_or(|other| self.state.bodies.id(record.other(self.index)) == other)
        })
    }

    /// A description from which [`World::add_body`] would make a body like this one, as it is now.
    pub fn description(&self) -> Body {
        Body {
            options: *self.options(),
            user_data: self.user_data(),
            props: BodyProps { force: Vec2::ZERO, torque: 0.0, safe_travel: 0.0, ..*self.props() },
            position: self.precise_position(),
            angle: self.precise_angle(),
            velocity: self.velocity(),
            angular_velocity: self.angular_velocity(),
            asleep: self.is_asleep(),
            shapes: self.shapes().map(|shape| shape.description()).collect(),
        }
    }
}
