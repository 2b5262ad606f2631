//! The shapes' arrays. A shape is one or more convex parts, and is known by its first part, the leader.

use super::sources::{Provenance, Source};
use super::storage::{Lists, Optional, Shared, Slots};
use crate::builders::ShapeProps;
use crate::error::{Error, Result};
use crate::events::InteractionKind;
use crate::geometry::{Hull, HullMass, Piece, Placed};
use crate::{Shape, ShapeId};
use glam::Vec2;
use skerry2d_broadphase::{Paged, PairKey, clone_reusing_buffers};
use skerry2d_solver::lanes::prefetch;
use skerry2d_solver::{BodyState, NONE};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One convex part. Its index is also its proxy in the broadphase.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct Part {
    /// The hull's origin, from the body's centre of mass and in its frame. Between steps, ask `Shapes::offset`.
    pub offset: Vec2,
    pub body: u32,
    /// Its record in `Shapes::hulls`.
    pub hull: u32,
    /// Its record in `Shapes::props`.
    pub props: u32,
    /// The first part of its shape.
    pub leader: u32,
    /// The hull's vertex count.
    pub vertices: u8,
    /// Whether the shape has other parts.
    pub has_siblings: bool,
    /// Whether two of the hull's faces are nearly in line.
    pub has_flat_corner: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Shapes {
    pub slots: Slots,
    pub parts: Paged<Part>,
    /// Each hull's origin, from its body's origin.
    pub origins: Optional<Vec2>,
    pub user_data: Optional<u64>,
    /// Each body's parts, with those of one shape together and the leader first.
    pub of_body: Lists,
    /// The parts whose own properties name each group.
    pub of_group: Lists,
    pub hulls: Shared<Hull>,
    pub props: Shared<ShapeProps>,
    /// By leader. Snapshots share the map until it changes.
    pub sources: Arc<BTreeMap<u32, Arc<Source>>>,
    /// The bodies whose parts have yet to be measured again after an edit, each with its new centre of mass. A step
    /// begins with that.
    pub unmeasured: BTreeMap<u32, Vec2>,
    /// The number of parts that are sensors.
    pub sensors: usize,
    /// The number of parts that are fluids.
    pub fluids: usize,
}

clone_reusing_buffers!(Shapes {
    slots,
    parts,
    origins,
    user_data,
    of_body,
    of_group,
    hulls,
    props,
    sources,
    unmeasured,
    sensors,
    fluids
});

impl Shapes {
    /// Adds a shape to a body, and returns its leader. The parts' offsets are left for the caller to set.
    pub fn add(&mut self, body: u32, shape: &Shape, pieces: &[Piece]) -> u32 {
        let mut leader = NONE;
        for piece in pieces {
            let index = self.slots.take();
            leader = leader.min(index);
            self.write(index, body, leader, piece, &shape.props, pieces.len() > 1);
            self.user_data.set(index, shape.user_data);
        }
        if pieces.len() > 1 {
            let Shape { outline, offset, angle, .. } = shape;
            self.set_source(leader, Provenance::Given { outline: outline.clone(), offset: *offset, angle: *angle });
        }
        leader
    }

    /// Writes a part into a slot, and appends it to its body's list.
    pub fn write(&mut self, index: u32, body: u32, leader: u32, piece: &Piece, props: &ShapeProps, has_siblings: bool) {
        let props = self.share_props(index, props);
        self.put_part(index, [body, leader, props], piece, has_siblings);
        self.of_body.push(body, index);
    }

    /// Gives a shape one more part, which comes right after its leader.
    #[cfg(feature = "terrain")]
    pub fn add_part(&mut self, leader: u32, piece: &Piece) -> u32 {
        let index = self.slots.take();
        let props = self.share_props(index, &{ *self.props(leader) });
        let body = self.body(leader);
        self.put_part(index, [body, leader, props], piece, true);
        self.of_body.insert_after(body, leader, index);
        index
    }

    pub fn has_sensors_or_fluids(&self) -> bool {
        self.sensors + self.fluids > 0
    }

    /// Gives a part another hull and place.
    pub fn set_piece(&mut self, index: u32, piece: &Piece) {
        let Part { body, hull, props, leader, has_siblings, .. } = self.parts[index as usize];
        self.hulls.release(hull);
        self.put_part(index, [body, leader, props], piece, has_siblings);
    }

    fn put_part(&mut self, index: u32, [body, leader, props]: [u32; 3], piece: &Piece, has_siblings: bool) {
        let hull = piece.hull.without_negative_zeros();
        let vertices = hull.count as u8;
        let has_flat_corner = hull.has_flat_corner();
        let hull =
            self.hulls.add(hull, [hull.radius, hull.outer_radius, hull.corners[1].vertex.x, hull.corners[2].vertex.y]);
        self.parts.put(
            index,
            Part { offset: piece.origin, body, hull, props, leader, vertices, has_siblings, has_flat_corner },
        );
        self.origins.set(index, piece.origin);
    }

    pub fn remove_part(&mut self, index: u32) {
        let Part { body, hull, .. } = self.parts[index as usize];
        self.hulls.release(hull);
        self.release_props(index);
        self.of_body.remove(body, index);
        if self.sources.contains_key(&index) {
            Arc::make_mut(&mut self.sources).remove(&index);
        }
        self.slots.release(index);
    }

    pub fn set_props(&mut self, index: u32, props: &ShapeProps) {
        self.release_props(index);
        self.parts[index as usize].props = self.share_props(index, props);
    }

    fn share_props(&mut self, part: u32, props: &ShapeProps) -> u32 {
        self.of_group.transfer(part, [None, props.group.map(|id| id.index)]);
        self.sensors += usize::from(props.sensor);
        self.fluids += usize::from(props.fluid.is_some());
        let traits =
            [props.density, props.material.friction, props.material.restitution, props.filter.bits[0][0] as f32];
        self.props.add(props.without_negative_zeros(), traits)
    }

    fn release_props(&mut self, part: u32) {
        let props = self.parts[part as usize].props;
        self.of_group.transfer(part, [self.props[props].group.map(|id| id.index), None]);
        self.sensors -= usize::from(self.props[props].sensor);
        self.fluids -= usize::from(self.props[props].fluid.is_some());
        self.props.release(props);
    }

    /// Asks for the memory of a pair's parts.
    #[inline(always)]
    pub fn prefetch_pair(&self, key: PairKey) {
        key.proxies().into_iter().for_each(|part| prefetch(&self.parts, part));
    }

    #[inline]
    pub fn body(&self, part: u32) -> u32 {
        self.parts[part as usize].body
    }

    /// The bodies of a pair of parts, in the order of the key.
    #[inline]
    pub fn bodies_of(&self, key: PairKey) -> [u32; 2] {
        let [a, b] = key.proxies();
        [self.body(a), self.body(b)]
    }

    /// Whether a body has so many parts that a search for pairs must never compare them with each other.
    #[inline]
    pub fn is_bulky(&self, body: u32) -> bool {
        const BULK: usize = 32;
        self.of_body.len(body) > BULK
    }

    /// The pair of shapes that a pair of parts belongs to.
    #[inline]
    pub fn leaders(&self, key: PairKey) -> PairKey {
        let [a, b] = key.proxies().map(|part| self.parts[part as usize].leader);
        PairKey::new(a, b)
    }

    /// Whether an interaction is a collision that a one-way platform or the hook may let through.
    #[inline]
    pub fn needs_pre_solve(&self, key: PairKey, kind: InteractionKind) -> bool {
        let asks = |part: u32| self.props(part).pre_solve || self.props(part).one_way.is_some();
        kind == InteractionKind::Collision && key.proxies().into_iter().any(asks)
    }

    pub fn wants_hook(&self, key: PairKey) -> bool {
        key.proxies().iter().any(|&part| self.props(part).pre_solve)
    }

    /// The id of the shape that a part belongs to.
    #[inline]
    pub fn id(&self, part: u32) -> ShapeId {
        let index = self.parts[part as usize].leader;
        ShapeId { index, generation: self.slots.generation(index) }
    }

    #[inline]
    pub fn index_of(&self, id: ShapeId) -> Result<u32> {
        let is_shape = self.slots.holds(id.index, id.generation) && self.parts[id.index()].leader == id.index;
        if is_shape { Ok(id.index) } else { Err(Error::StaleShape(id)) }
    }

    pub fn parts_of(&self, leader: u32) -> impl Iterator<Item = u32> + Clone {
        self.of_body.iter_from(Some(leader)).take_while(move |&part| self.parts[part as usize].leader == leader)
    }

    #[inline]
    pub fn hull(&self, part: u32) -> &Hull {
        &self.hulls[self.parts[part as usize].hull]
    }

    pub fn piece(&self, part: u32) -> Piece {
        Piece { hull: *self.hull(part), origin: self.origins[part as usize] }
    }

    pub fn pieces_of(&self, leader: u32) -> Vec<Piece> {
        self.parts_of(leader).map(|part| self.piece(part)).collect()
    }

    /// How the part weighs at unit density. Those of a shape add up to what it covers.
    pub fn mass(&self, part: u32) -> HullMass {
        self.region(part).map_or_else(|| self.hull(part).mass(), |region| region.mass)
    }

    #[inline]
    pub fn props(&self, part: u32) -> &ShapeProps {
        &self.props[self.parts[part as usize].props]
    }

    /// The hull's origin, from the body's centre of mass and in its frame.
    #[inline]
    pub fn offset(&self, part: u32) -> Vec2 {
        let record = &self.parts[part as usize];
        if self.unmeasured.is_empty() { record.offset } else { self.offset_after_edits(part) }
    }

    #[cold]
    fn offset_after_edits(&self, part: u32) -> Vec2 {
        let record = &self.parts[part as usize];
        self.unmeasured.get(&record.body).map_or(record.offset, |&center| self.origins[part as usize] - center)
    }

    /// The part where it would be if its body were in `state`.
    #[inline]
    pub fn placed(&self, part: u32, state: &BodyState) -> Placed<'_> {
        let offset = state.rotation.rotate(self.offset(part));
        Placed { hull: self.hull(part), position: state.center + offset.as_dvec2(), rotation: state.rotation }
    }
}

// Values are shared when they compare equal, so those that do must have the same bits.

impl Hull {
    fn without_negative_zeros(mut self) -> Self {
        self.radius += 0.0;
        for corner in &mut self.corners {
            corner.vertex += 0.0;
            corner.normal += 0.0;
        }
        self
    }
}
