//! The pre-solve hook, and the decision whether a screened collision is solved.

use crate::error::{Result, check};
use crate::state::{ArbiterRecord, Ignore, State, Status};
use crate::{BodyRef, ShapeRef};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{Manifold, Traction};

/// A collision that is about to be solved, as the hook of [`World::step_with`](crate::World::step_with) sees it.
///
/// The hook is called once a step for each awake contact of a shape that [asks for it](crate::Shape::pre_solve), in
/// a fixed order. It is also asked when a sweep finds a new contact with such a shape. Its changes last one step.
pub struct PreSolve<'a> {
    state: &'a State,
    key: PairKey,
    point: DVec2,
    normal: Vec2,
    penetration: f32,
    manifold: Manifold,
    traction: Traction,
    ignore: Ignore,
}

impl<'a> PreSolve<'a> {
    pub(super) fn new(
        state: &'a State,
        key: PairKey,
        (point, normal, penetration): (DVec2, Vec2, f32),
        (manifold, traction): (Manifold, Traction),
    ) -> Self {
        Self { state, key, point, normal, penetration, manifold, traction, ignore: Ignore::No }
    }

    /// What the hook made of the contact.
    pub(super) fn answer(self) -> (Ignore, Manifold, Traction) {
        (self.ignore, self.manifold, self.traction)
    }

    /// The two shapes.
    pub fn shapes(&self) -> [ShapeRef<'a>; 2] {
        self.key.proxies().map(|part| ShapeRef::of_part(self.state, part))
    }

    /// Their bodies, in the same order.
    pub fn bodies(&self) -> [BodyRef<'a>; 2] {
        self.state.bodies_of(self.key).map(|body| BodyRef::new(self.state, body))
    }

    /// The deepest point of contact, in the world.
    pub fn point(&self) -> DVec2 {
        self.point
    }

    /// The unit normal from the first shape to the second.
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// How far the shapes overlap at that point, in units. It is negative while they are still apart.
    pub fn penetration(&self) -> f32 {
        self.penetration
    }

    /// The combined coefficient of friction.
    pub fn friction(&self) -> f32 {
        self.manifold.friction
    }

    /// The combined coefficient of restitution.
    pub fn restitution(&self) -> f32 {
        self.manifold.restitution
    }

    /// The sum of the two surface speeds, in units a second.
    pub fn surface_speed(&self) -> f32 {
        self.traction.surface_speed
    }

    /// Lets the shapes pass through each other in this step.
    pub fn ignore(&mut self) {
        self.ignore = Ignore::ThisStep;
    }

    /// Lets the shapes pass through each other until they have parted, without asking again. If one is a one-way
    /// platform, the other also drops through the platforms that carry its surface on, such as the next tiles.
    pub fn ignore_until_parted(&mut self) {
        self.ignore = Ignore::UntilParted;
    }

    /// Sets the coefficient of friction. Refuses one that is negative or not finite.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        check::non_negative("friction", friction).map(|()| self.manifold.friction = friction)
    }

    /// Sets the coefficient of restitution. Refuses one that is negative or not finite.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        check::non_negative("restitution", restitution).map(|()| self.manifold.restitution = restitution)
    }

    /// Sets the sum of the two [surface speeds](field@crate::Material::surface_speed). Refuses one that is not finite.
    pub fn set_surface_speed(&mut self, speed: f32) -> Result<()> {
        check::finite("surface_speed", speed).map(|()| self.traction.surface_speed = speed + 0.0)
    }
}

impl std::fmt::Debug for PreSolve<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("PreSolve").field("shapes", &self.shapes()).field("point", &self.point).finish_non_exhaustive()
    }
}

impl State {
    /// Decides whether a screened collision is solved in this step.
    pub(super) fn screen(&mut self, slot: u32, is_new: bool, hook: &mut dyn FnMut(&mut PreSolve)) {
        let ArbiterRecord { key, bodies, ignore: before, .. } = self.arbiters.records[slot as usize];
        let manifold = self.arbiters.manifolds[slot as usize];
        let states = bodies.map(|body| &self.bodies.states[body as usize]);
        let (normal, [first, second]) = manifold.in_world(states);
        let arm = if second.1 < first.1 { second.0 } else { first.0 };
        let separation = first.1.at_most(second.1);
        let point = states[0].center + arm.as_dvec2();
        let surfaces = [-0.5, 0.5].map(|side| point + (normal * (side * separation)).as_dvec2());
        let continues = |reason: Ignore| self.is_on_ignored_surface(key, surfaces, reason);
        let came_from_aside =
            || continues(Ignore::PassingThrough) && self.is_too_deep_to_have_landed(key, normal, separation);
        // What is passing through must come out on top before the platform holds it.
        let is_inside = separation < -self.rules.tolerances().slop
            && (before == Ignore::PassingThrough || is_new && came_from_aside());
        let mut ignore = match before {
            Ignore::UntilParted => before,
            _ if (is_new || before == Ignore::PassingThrough) && continues(Ignore::UntilParted) => Ignore::UntilParted,
            _ if is_inside || !self.faces_solid_side(key, normal) => Ignore::PassingThrough,
            _ => Ignore::No,
        };
        let mut traction = self.arbiters.traction(slot);
        if ignore == Ignore::No && self.wants_hook(key) {
            let mut contact = PreSolve::new(self, key, (point, normal, -separation), (manifold, traction));
            hook(&mut contact);
            (ignore, self.arbiters.manifolds[slot as usize], traction) = contact.answer();
            self.arbiters.set_traction(slot, traction);
        }
        if ignore != before {
            self.arbiters.records[slot as usize].ignore = ignore;
            self.arbiters.note_change(slot);
        }
        if ignore != Ignore::No {
            let impulses = &mut self.arbiters.impulses[slot as usize];
            (impulses.forces, impulses.totals) = Default::default();
            self.arbiters.set_traction(slot, Traction { torque: 0.0, total: 0.0, ..traction });
        } else if bodies.iter().any(|&body| self.bodies.status(body) == Status::Asleep) {
            bodies.into_iter().for_each(|body| self.wake(body));
        }
    }

    pub(super) fn wants_hook(&self, key: PairKey) -> bool {
        key.proxies().iter().any(|&part| self.shapes.props(part).pre_solve)
    }
}
