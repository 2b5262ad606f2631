//! Which shapes a query sees.

use crate::state::tags;
use crate::{BodyId, BodyType, InteractionKind, ShapeId, World};
use skerry2d_broadphase::{Selection, Tags};
use std::fmt;

/// Which shapes a query sees. By default it sees all of them, sensors and fluids too, except those of disabled bodies.
///
/// ```
/// # use skerry2d::prelude::*;
/// let walls = QueryFilter::default().body_types(&[BodyType::Static]).sensors(false).fluids(false);
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct QueryFilter<'a> {
    collision: Option<[u32; 2]>,
    /// A bit for each [`BodyType`].
    body_types: u8,
    sensors: bool,
    fluids: bool,
    pub(super) obeys_one_way: bool,
    excluded: Option<BodyId>,
    all_excluded: &'a [BodyId],
    predicate: Option<&'a (dyn Fn(ShapeId, BodyId) -> bool + Sync)>,
}

impl Default for QueryFilter<'_> {
    fn default() -> Self {
        Self {
            collision: None,
            body_types: u8::MAX,
            sensors: true,
            fluids: true,
            obeys_one_way: false,
            excluded: None,
            all_excluded: &[],
            predicate: None,
        }
    }
}

impl<'a> QueryFilter<'a> {
    /// Sees only the shapes whose collision filter agrees with this group and mask: each one's group must share a bit
    /// with the other's mask.
    pub fn collision(self, group: u32, mask: u32) -> Self {
        Self { collision: Some([group, mask]), ..self }
    }

    /// Sees only the shapes on bodies of these types.
    pub fn body_types(self, types: &[BodyType]) -> Self {
        Self { body_types: types.iter().fold(0, |bits, &kind| bits | tags::type_bit(kind)), ..self }
    }

    /// Whether sensors are seen. Default true.
    pub fn sensors(self, seen: bool) -> Self {
        Self { sensors: seen, ..self }
    }

    /// Whether fluids are seen. Default true.
    pub fn fluids(self, seen: bool) -> Self {
        Self { fluids: seen, ..self }
    }

    /// Hides one body's shapes, in place of any body excluded before. A stale id hides nothing.
    pub fn excluding(self, body: BodyId) -> Self {
        Self { excluded: Some(body), ..self }
    }

    /// Hides these bodies' shapes too, in place of any list given before. It is searched for each shape that the query meets,
    /// so for very many bodies a collision group is quicker.
    pub fn excluding_all(self, bodies: &'a [BodyId]) -> Self {
        Self { all_excluded: bodies, ..self }
    }

    /// Sees only the shapes that `predicate` accepts. It is asked about shapes near the query in no stated order,
    /// perhaps more than once, so its answer should depend on the shape alone.
    pub fn predicate(self, predicate: &'a (dyn Fn(ShapeId, BodyId) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// At least the parts that are seen, for the broadphase to skip the others.
    #[inline]
    pub(super) fn selection(&self) -> Selection {
        let groups = self.collision.map_or(u32::MAX, |[_, mask]| mask);
        Selection::of(Tags { groups, kinds: tags::kinds(self.body_types, self.sensors, self.fluids) })
    }

    /// Whether the shape that `part` belongs to is seen.
    #[inline]
    pub(crate) fn sees(&self, world: &World, part: u32) -> bool {
        let shapes = &world.state.shapes;
        let bodies = &world.state.bodies;
        let body = shapes.body(part);
        let agrees = |[group, mask]: [u32; 2]| {
            let [its_group, its_mask] = shapes.props(part).filter.group_and_mask(InteractionKind::Collision);
            group & its_mask != 0 && its_group & mask != 0
        };
        // Each test reads the world only if it is in use.
        (self.sensors || !shapes.props(part).sensor)
            && (self.fluids || shapes.props(part).fluid.is_none())
            && self.collision.is_none_or(agrees)
            && (self.body_types == u8::MAX || self.body_types & tags::type_bit(bodies.kind(body)) != 0)
            && self.excluded.is_none_or(|excluded| excluded != bodies.id(body))
            && self.all_excluded.iter().all(|&excluded| excluded != bodies.id(body))
            && self.predicate.is_none_or(|accepts| accepts(shapes.id(part), bodies.id(body)))
    }
}

impl fmt::Debug for QueryFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("QueryFilter")
            .field("collision", &self.collision)
            .field("body_types", &format_args!("{:#b}", self.body_types))
            .field("sensors", &self.sensors)
            .field("fluids", &self.fluids)
            .field("obeys_one_way", &self.obeys_one_way)
            .field("excluded", &self.excluded)
            .field("all_excluded", &self.all_excluded)
            .field("has_predicate", &self.predicate.is_some())
            .finish()
    }
}
