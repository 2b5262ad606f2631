//! Views of the pairs of shapes that interact.

use super::World;
use crate::error::Result;
use crate::events::other_of;
use crate::state::{ArbiterRecord, Ignore, State};
use crate::{BodyId, InteractionKind, ShapeId};
use glam::{DVec2, Vec2, Vec3};
use skerry2d_solver::{BodyState, Manifold};

impl World {
    /// All arbiters, sleeping ones too, in an order that depends on the ids alone.
    pub fn arbiters(&self) -> impl Iterator<Item = Arbiter<'_>> {
        arbiter_views(&self.state, self.state.pairs.living())
    }

    /// The arbiters between two bodies, in the order of [`arbiters`](Self::arbiters).
    ///
    /// # Errors
    /// If an id is stale.
    pub fn arbiters_between(&self, a: BodyId, b: BodyId) -> Result<impl Iterator<Item = Arbiter<'_>>> {
        let a = self.state.bodies.index_of(a)?;
        let b = self.state.bodies.index_of(b)?;
        Ok(arbiter_views(&self.state, self.state.pairs.between([a, b], &self.state.shapes)))
    }
}

/// The arbiters in these slots, in key order.
pub(super) fn arbiter_views(state: &State, slots: impl Iterator<Item = u32>) -> std::vec::IntoIter<Arbiter<'_>> {
    let views: Vec<_> = state.pairs.sorted(slots).into_iter().map(|slot| Arbiter { state, slot }).collect();
    views.into_iter()
}

/// An impulse on a body, summed over a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// In kilograms times units a second.
    pub linear: Vec2,
    /// In kilograms times units squared a second, counter-clockwise about the body's centre of mass.
    pub angular: f32,
}

impl Impulse {
    /// From x, y and the moment.
    fn of(impulse: Vec3) -> Self {
        Self { linear: impulse.truncate(), angular: impulse.z }
    }
}

/// A point of a collision. The impulses are those on the second shape, summed over the last step that solved it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Midway between the two surfaces, in the world.
    pub point: DVec2,
    /// How far the shapes overlap here, in units. Negative for a gap.
    pub penetration: f32,
    /// Whether the point is new in the last step.
    pub fresh: bool,
    /// Along the arbiter's normal, in kilograms times units a second. Never negative.
    pub normal_impulse: f32,
    /// Along the normal turned a quarter clockwise. The points share the friction as they share the normal impulse.
    pub tangent_impulse: f32,
    /// The angular impulse of rolling resistance, shared in the same way.
    pub rolling_impulse: f32,
}

/// A shape's overlap with a fluid, as the last step that solved it measured it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FluidOverlap {
    /// The immersed body. The fluid's body takes the opposite impulses.
    pub body: BodyId,
    /// In square units.
    pub area: f32,
    /// In the world.
    pub centroid: DVec2,
    /// The impulse of buoyancy.
    pub buoyancy: Impulse,
    /// The impulse of drag.
    pub drag: Impulse,
}

/// One interacting pair of shapes. Shapes of several convex parts have an arbiter for each pair of parts that
/// interacts, but only one `Begin` and `End`.
#[derive(Clone, Copy)]
pub struct Arbiter<'a> {
    state: &'a State,
    slot: u32,
}

impl<'a> Arbiter<'a> {
    fn record(&self) -> &'a ArbiterRecord {
        self.state.pairs.record(self.slot)
    }

    fn states(&self) -> [&'a BodyState; 2] {
        self.record().bodies.map(|body| &self.state.bodies.states[body as usize])
    }

    fn manifold(&self) -> Option<&'a Manifold> {
        (self.kind() == InteractionKind::Collision).then(|| self.state.pairs.manifold(self.slot))
    }

    /// How the shapes interact.
    pub fn kind(&self) -> InteractionKind {
        self.record().kind
    }

    /// The two shapes.
    pub fn shapes(&self) -> [ShapeId; 2] {
        self.record().key.proxies().map(|part| self.state.shapes.id(part))
    }

    /// Their bodies, in the same order.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.record().bodies.map(|body| self.state.bodies.id(body))
    }

    /// If `body` is one of the two, the other.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        other_of(self.bodies(), body)
    }

    /// If `shape` is one of the two, the other.
    pub fn other_shape(&self, shape: ShapeId) -> Option<ShapeId> {
        other_of(self.shapes(), shape)
    }

    /// Whether neither body is awake or moving.
    pub fn is_asleep(&self) -> bool {
        !self.record().bodies.iter().any(|&body| self.state.bodies.status(body).is_active())
    }

    /// Whether the hook or a one-way platform lets the shapes pass through each other.
    pub fn is_ignored(&self) -> bool {
        self.record().ignore != Ignore::No
    }

    /// For a collision, the unit normal from the first shape to the second.
    pub fn normal(&self) -> Option<Vec2> {
        Some(self.manifold()?.in_world(self.states()).0)
    }

    /// For a collision, the combined coefficient of friction.
    pub fn friction(&self) -> Option<f32> {
        Some(self.manifold()?.friction)
    }

    /// For a collision, the combined coefficient of restitution.
    pub fn restitution(&self) -> Option<f32> {
        Some(self.manifold()?.restitution)
    }

    /// The one or two points of a collision. The other kinds have none.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> + use<'a> {
        let states = self.states();
        let is_recent = self.record().renewed == self.state.step_count as u32;
        let rolling = self.state.pairs.traction(self.slot).total;
        let [first, second, tangent] = self.state.pairs.impulses(self.slot).totals;
        self.manifold().into_iter().flat_map(move |manifold| {
            let points = manifold
                .in_world(states)
                .1
                .into_iter()
                .zip([first, second])
                .zip(manifold.features)
                .take(manifold.count.into());
            points.map(move |(((arm, separation), normal_impulse), feature)| {
                let share = if first + second > 0.0 { normal_impulse / (first + second) } else { 0.0 };
                Contact {
                    point: states[0].center + arm.as_dvec2(),
                    penetration: -separation,
                    fresh: feature & Manifold::KEPT == 0 && is_recent,
                    normal_impulse,
                    tangent_impulse: tangent * share,
                    rolling_impulse: if manifold.flipped { -rolling } else { rolling } * share,
                }
            })
        })
    }

    /// For a fluid interaction, the overlap.
    pub fn fluid(&self) -> Option<FluidOverlap> {
        let (immersion, impulses) =
            (self.kind() == InteractionKind::Fluid).then(|| self.state.pairs.immersion(self.slot))?;
        let side = usize::from(!immersion.flipped);
        let centroid = self.states()[side].center + immersion.centroid.as_dvec2();
        Some(FluidOverlap {
            body: self.bodies()[side],
            area: immersion.area,
            centroid,
            buoyancy: Impulse::of(impulses.buoyancy),
            drag: Impulse::of(impulses.drag),
        })
    }

    /// The whole impulse on `body` in the last step that solved the pair. Zero for a sensor, and for any other body.
    pub fn total_impulse(&self, body: BodyId) -> Impulse {
        let Some(side) = self.bodies().iter().position(|&own| own == body) else { return Impulse::default() };
        let center = self.states()[side].center;
        let about_center = |point: DVec2, linear: Vec2, angular: f32| {
            linear.extend((point - center).as_vec2().perp_dot(linear) + angular)
        };
        if let Some(FluidOverlap { body: immersed, buoyancy, drag, .. }) = self.fluid() {
            let impulse = about_center(
                self.state.bodies.states[immersed.index()].center,
                buoyancy.linear + drag.linear,
                buoyancy.angular + drag.angular,
            );
            return Impulse::of(if immersed == body { impulse } else { -impulse });
        }
        let normal = self.normal().unwrap_or_default();
        let on_second = |contact: Contact| {
            about_center(
                contact.point,
                normal * contact.normal_impulse - normal.perp() * contact.tangent_impulse,
                contact.rolling_impulse,
            )
        };
        let total: Vec3 = self.contacts().map(on_second).sum();
        Impulse::of(if side == 1 { total } else { -total })
    }
}

impl std::fmt::Debug for Arbiter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Arbiter").field("kind", &self.kind()).field("shapes", &self.shapes()).finish_non_exhaustive()
    }
}
