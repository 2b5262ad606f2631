//! The pre-solve hook's view of a collision.

use super::body::BodyRef;
use super::shape::ShapeRef;
use crate::collide::PendingContact;
use crate::error::{Result, check};
use crate::state::{Ignore, State};
use glam::{DVec2, Vec2};

/// A collision that is about to be solved, as the hook of [`World::step_with`](crate::World::step_with) sees it.
///
/// The hook is called once a step for each awake contact of a shape that [asks for it](crate::Shape::pre_solve), in
/// a fixed order. It is also asked when a sweep finds a new contact with such a shape. Its changes last one step.
pub struct PreSolve<'a> {
    state: &'a State,
    contact: PendingContact,
}

impl<'a> PreSolve<'a> {
    /// Shows a contact to the user's hook, and takes what that made of it.
    pub(super) fn ask(hook: &mut impl FnMut(&mut PreSolve), state: &'a State, contact: &mut PendingContact) {
        let mut shown = Self { state, contact: *contact };
        hook(&mut shown);
        *contact = shown.contact;
    }

    /// The two shapes.
    pub fn shapes(&self) -> [ShapeRef<'a>; 2] {
        self.contact.key.proxies().map(|part| ShapeRef::of_part(self.state, part))
    }

    /// Their bodies, in the same order.
    pub fn bodies(&self) -> [BodyRef<'a>; 2] {
        self.state.shapes.bodies_of(self.contact.key).map(|body| BodyRef::new(self.state, body))
    }

    /// The deepest point of contact, in the world.
    pub fn point(&self) -> DVec2 {
        self.contact.point
    }

    /// The unit normal from the first shape to the second.
    pub fn normal(&self) -> Vec2 {
        self.contact.normal
    }

    /// How far the shapes overlap at that point, in units. It is negative while they are still apart.
    pub fn penetration(&self) -> f32 {
        -self.contact.separation
    }

    /// The combined coefficient of friction.
    pub fn friction(&self) -> f32 {
        self.contact.constraint.manifold.friction
    }

    /// The combined coefficient of restitution.
    pub fn restitution(&self) -> f32 {
        self.contact.constraint.manifold.restitution
    }

    /// The sum of the two surface speeds, in units a second.
    pub fn surface_speed(&self) -> f32 {
        self.contact.constraint.traction.surface_speed
    }

    /// Lets the shapes pass through each other in this step.
    pub fn ignore(&mut self) {
        self.contact.ignore = Ignore::ThisStep;
    }

    /// Lets the shapes pass through each other until they have parted, without asking again. If one is a one-way
    /// platform, the other also drops through the platforms that carry its surface on, such as the next tiles.
    pub fn ignore_until_parted(&mut self) {
        self.contact.ignore = Ignore::UntilParted;
    }

    /// Sets the coefficient of friction. Refuses one that is negative or not finite.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        check::non_negative("friction", friction).map(|()| self.contact.constraint.manifold.friction = friction)
    }

    /// Sets the coefficient of restitution. Refuses one that is negative or not finite.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        check::non_negative("restitution", restitution)
            .map(|()| self.contact.constraint.manifold.restitution = restitution)
    }

    /// Sets the sum of the two [surface speeds](field@crate::Material::surface_speed). Refuses one that is not finite.
    pub fn set_surface_speed(&mut self, speed: f32) -> Result<()> {
        check::finite("surface_speed", speed).map(|()| self.contact.constraint.traction.surface_speed = speed + 0.0)
    }
}

impl std::fmt::Debug for PreSolve<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("PreSolve")
            .field("shapes", &self.shapes())
            .field("point", &self.contact.point)
            .finish_non_exhaustive()
    }
}
