//! Which parts are joined into one surface, and the contacts with it. `geometry::surface` has the model.
//!
//! For contacts, the parts of one body are joined, and static parts whatever bodies they are on. A part's surface is found when
//! it is first touched, and is then kept. A query joins what its filter sees, so it finds surfaces as it goes.

use super::batch::against_plane;
use super::collision::Collision;
use super::posed_pair::PosedPair;
use crate::BodyType;
use crate::geometry::{CRACK_SHARE, Convex, Mover, Neighbor, Placed, Solid, Surface, SurfaceBuilder, unrotate};
use crate::sort;
use crate::state::{Caches, KnownSeams, Part, State, tags};
use glam::DVec2;
use skerry2d_broadphase::{Aabb, BoxCast, Selection};
use skerry2d_solver::lanes::Float;
use std::collections::BTreeMap;

/// A part whose middle is in more other parts than this lies in a heap, and is joined to none. Each part of a heap would
/// otherwise look at all the others.
const HEAP: usize = 16;

/// The parts that may be joined to each other.
pub(crate) struct Joining<'a, F> {
    pub state: &'a State,
    /// At least those that `joins` accepts.
    pub selection: Selection,
    /// Whether the second part may cover the first.
    pub joins: F,
}

impl<F: Fn(u32, u32) -> bool> Joining<'_, F> {
    /// Works a part's surface out, unless it has no seams, and leaves its neighbours in `builder`.
    pub fn surface(&self, part: u32, builder: &mut SurfaceBuilder) -> Option<Surface> {
        self.gather(part, self.state.placed(part).aabb(), builder);
        if builder.neighbors.is_empty() {
            return None;
        }
        builder.build(&Convex::posed(self.state.shapes.hull(part), DVec2::ZERO, DVec2::X), flush_of(self.state, part))
    }

    /// Whether a neighbour comes near a point of the part's surface, in the world. If none does, the part is open there.
    pub fn has_seam_near(&self, part: u32, point: DVec2, builder: &mut SurfaceBuilder) -> bool {
        self.gather(part, Aabb::rounded_outward(point, point), builder);
        !builder.neighbors.is_empty()
    }

    /// Sets the builder's neighbours to the part's, ascending, that are near `region`.
    pub fn gather(&self, part: u32, region: Aabb, builder: &mut SurfaceBuilder) {
        let state = self.state;
        let radius = state.shapes.hull(part).radius;
        let tolerances = state.rules.tolerances();
        // Each box is padded by the margin at least. Further than that, the cache would not hear of an edit.
        let reach = 0.5 * tolerances.margin;
        let region = state.solids().seam_region(part, region);
        let [min, max] = [region.min, region.max].map(DVec2::from);
        let everywhere = BoxCast::new(min.midpoint(max), DVec2::ZERO, 0.5 * (max - min));
        let neighbors = &mut builder.neighbors;
        neighbors.clear();
        if state.shapes.hull(part).count == 1 {
            return;
        }
        let mut holders = [part; HEAP];
        let mut holder_count = 0;
        state.caches.broadphase.cast(&everywhere, self.selection, |other, limit| {
            let theirs = state.shapes.hull(other);
            let is_alike = theirs.count > 1 && (theirs.radius - radius).abs() < tolerances.flush;
            if other == part || !is_alike || holders.contains(&other) || !(self.joins)(part, other) {
                return;
            }
            // The broadphase's padded boxes depend on the world's history, and no result may.
            let Aabb { min, max } = state.placed(other).aabb();
            if !region.overlaps(&Aabb { min: min - reach, max: max + reach }) {
                return;
            }
            let core = Convex { radius: 0.0, ..in_frame_of(state, part, other) };
            let Part { leader, has_siblings, .. } = state.shapes.parts[other as usize];
            let is_split = has_siblings && leader != state.shapes.parts[part as usize].leader;
            neighbors.push(Neighbor { part: other, split_from: is_split.then_some(leader), core });
            if (Convex { radius: tolerances.flush.into(), ..core }).contains(DVec2::ZERO) {
                match holders.get_mut(holder_count) {
                    Some(holder) => *holder = other,
                    None => *limit = -1.0,
                }
                holder_count += 1;
            }
        });
        if holder_count > HEAP {
            neighbors.clear();
        }
        sort::unstable_by_key(neighbors, |neighbor| neighbor.part);
        neighbors.dedup_by_key(|neighbor| neighbor.part);
    }
}

/// `other` in the frame of the part's hull. On one body that does not depend on the pose.
fn in_frame_of(state: &State, part: u32, other: u32) -> Convex {
    let shapes = &state.shapes;
    if shapes.body(other) != shapes.body(part) {
        return seen_from(&state.placed(part), &state.placed(other));
    }
    let position = shapes.origins[other as usize].as_dvec2() - shapes.origins[part as usize].as_dvec2();
    Convex::posed(shapes.hull(other), position, DVec2::X)
}

#[inline]
fn seen_from(own: &Placed, other: &Placed) -> Convex {
    let back = DVec2::new(own.rotation.x.into(), (-own.rotation.y).into());
    // A rotation in single precision is not quite of unit length.
    let back = back / back.length_squared();
    Convex::posed(other.hull, back.rotate(other.position - own.position), back.rotate(other.rotation.into()))
}

/// How close to a part another must be to lie flush with it: the tolerance, and what rounding may have shifted them by.
#[inline]
pub(crate) fn flush_of(state: &State, part: u32) -> f64 {
    let lever = state.shapes.hull(part).outer_radius + state.shapes.origins[part as usize].abs().max_element();
    f64::from(state.rules.tolerances().flush) + 2.0 * CRACK_SHARE * f64::from(lever)
}

/// A part with its surface, given its hull in any frame.
#[inline]
pub(crate) fn solid<'a>(state: &State, part: u32, hull: &'a Convex, surface: &'a Surface) -> Solid<'a> {
    let own = state.shapes.hull(part);
    // Behind a segment or a thin plate is open space again.
    let sinking = state.rules.tolerances().slop.at_most(own.inner_radius - own.radius).into();
    Solid {
        hull,
        surface,
        flush: flush_of(state, part),
        sinking,
        thickness: (2.0 * (own.inner_radius - own.radius)).into(),
    }
}

/// Works out afresh the surface that a part has for contacts.
pub(crate) fn contact_surface(state: &State, part: u32) -> Option<Surface> {
    let is_static = state.solids().kind_of(part) == BodyType::Static;
    // A neighbour covers a face only for those who would collide with it too. The other filters bear on that, since a
    // sensor or a fluid interaction takes a collision's place.
    let rules = |part: u32| {
        let props = state.shapes.props(part);
        (
            props.filter,
            props.sensor,
            props.fluid.is_some(),
            props.one_way,
            props.pre_solve,
            state.filter().group_of(part),
        )
    };
    let joins = |part: u32, other: u32| {
        (is_static || state.shapes.body(other) == state.shapes.body(part)) && rules(other) == rules(part)
    };
    let selection = if is_static { tags::STATIC } else { Selection::ALL };
    Joining { state, selection, joins }.surface(part, &mut SurfaceBuilder::default())
}

/// The surfaces that were worked out because the cache did not have them, by part.
#[derive(Debug, Default)]
pub(crate) struct FoundSeams(BTreeMap<u32, Option<Surface>>);

impl FoundSeams {
    #[inline]
    pub fn store_in(&mut self, caches: &mut Caches) {
        while let Some((part, surface)) = self.0.pop_first() {
            caches.seams.store(part, surface);
        }
    }
}

impl PosedPair<'_> {
    /// Replaces a manifold that is covered by one on the outline, or by none. Its bound stays as SAT found it.
    pub fn mend_seams(&self, collision: &mut Collision, found: &mut FoundSeams) {
        for (side, part) in self.key.proxies().into_iter().enumerate() {
            if collision.count() == 0 {
                return;
            }
            let surface = match self.state.caches.seams.get(part) {
                KnownSeams::Seamless => None,
                KnownSeams::Unknown => {
                    found.0.entry(part).or_insert_with(|| contact_surface(self.state, part)).as_ref()
                }
                KnownSeams::Found(surface) => Some(surface),
            };
            if let Some(surface) = surface {
                self.mend(side, surface, collision);
            }
        }
    }

    /// Mends the collision against the surface of one `side` of the pair, in that hull's frame.
    fn mend(&self, side: usize, surface: &Surface, collision: &mut Collision) {
        let parts = [self.key.proxies()[side], self.key.proxies()[1 - side]];
        let placed = self.placed(side);
        let (normal, points) = collision.manifold().in_world(self.poses);
        let normal = unrotate(placed.rotation, if side == 0 { normal } else { -normal });
        let shift = (self.poses[0].center - placed.position).as_vec2();
        let points = points.map(|(point, _)| unrotate(placed.rotation, shift + point).as_dvec2());

        let hull = Convex::posed(placed.hull, DVec2::ZERO, DVec2::X);
        let solid = solid(self.state, parts[0], &hull, surface);
        let other = seen_from(&placed, &self.placed(1 - side));
        let mover = Mover::new(&other, solid.flush);
        if solid.is_open(&mover, normal.into(), points) {
            return;
        }
        let meeting = solid.meet(&mover);
        // Nothing sinks as far as its middle by sliding. A mover that seems to is a wall, which runs on behind the face.
        let deepest = self.state.shapes.hull(parts[1]).inner_radius + self.state.rules.tolerances().margin;
        if meeting.is_some_and(|met| met.gap.distance < -f64::from(deepest)) && !solid.holds(&mover) {
            return;
        }
        let mended = meeting.map(|met| {
            against_plane(self, parts, met.face, met.ends.map(|end| end.as_vec2()), met.gap.normal.as_vec2())
        });
        let mended = mended.filter(|mended| mended.count() > 0);
        if mended.is_some() || !solid.holds(&mover) {
            *collision = Collision { bound: collision.bound, ..mended.unwrap_or_default() };
        }
    }
}
