//! Seams: where parts lie flush, their covered faces and corners make no contacts.
//!
//! Static parts have seams with each other, whatever bodies they are on, and so do the parts of one shape. A part's
//! seams are found when it is first touched. A manifold whose normal cannot leave the joined surface is replaced
//! by one against the nearest open face, rather than dropped, so that nothing can sink into the seam.

use super::batch::against_face;
use super::collision::Collision;
use super::posed_pair::PosedPair;
use crate::BodyType;
use crate::geometry::{Corner, Hull, Placed, Seams, separation, unrotate};
use crate::state::{Caches, KnownSeams, Part, State, tags};
use glam::Vec2;
use skerry2d_broadphase::{Aabb, Selection};
use skerry2d_solver::lanes::Float;
use std::collections::BTreeMap;

/// The seams that were worked out because the cache did not have them, by part.
#[derive(Debug, Default)]
pub(crate) struct FoundSeams(BTreeMap<u32, Seams>);

impl FoundSeams {
    #[inline]
    pub fn store_in(&mut self, caches: &mut Caches) {
        while let Some((part, seams)) = self.0.pop_first() {
            caches.seams.store(part, seams);
        }
    }
}

impl PosedPair<'_> {
    /// Replaces a manifold that lies on a seam. Its bound stays as SAT found it.
    pub fn mend_seams(&self, collision: &mut Collision, found: &mut FoundSeams) {
        for (side, part) in self.key.proxies().into_iter().enumerate() {
            if collision.count() == 0 {
                return;
            }
            let seams = match self.state.caches.seams.get(part) {
                KnownSeams::Seamless => continue,
                KnownSeams::Unknown => found.0.entry(part).or_insert_with(|| seams_of(self.state, part)),
                KnownSeams::Found(seams) => seams,
            };
            self.mend(side, seams, collision);
        }
    }

    /// Mends the collision against the seams of one `side` of the pair.
    fn mend(&self, side: usize, seams: &Seams, collision: &mut Collision) {
        let parts = [self.key.proxies()[side], self.key.proxies()[1 - side]];
        let placed = self.placed(side);
        let (normal, points) = collision.manifold().in_world(self.poses);
        let normal = unrotate(placed.rotation, if side == 0 { normal } else { -normal });
        let shift = (self.poses[0].center - placed.position).as_vec2();
        let points = points.map(|(point, _)| unrotate(placed.rotation, shift + point));
        let Some(blocked) = seams.blocked(placed.hull, normal, points) else { return };

        let margin = self.state.rules.tolerances().margin;
        let faces = seams.open_faces(placed.hull, blocked, normal, points);
        let candidates = faces.map(|(face, end)| (against_face(self, parts[0], parts[1], face), face, end));
        let best = candidates.reduce(|best, next| if next.0.gap() > best.0.gap() { next } else { best });
        // Whether SAT's manifold stands after all.
        let stands = match blocked.covered {
            // Only what rides over the face round the corner can catch on a face that is covered in part. Anything else
            // has come from its open part into a concave corner, where nothing else would hold it.
            Some(covered) => covered.is_finite() && best.is_none_or(|(mended, ..)| mended.gap() < -covered),
            // A convex corner is on the outline, and the face round it may lie far inside a wide floor.
            None => best.is_some_and(|(mended, face, end)| {
                let is_deep = mended.count() > 0 && mended.gap() < collision.gap().at_most(0.0) - margin;
                is_deep && seams.is_round_convex_corner(placed.hull, blocked.vertex, face, end, normal)
            }),
        };
        if !stands {
            let mended = best.map(|(mended, ..)| mended).filter(|mended| mended.count() > 0);
            let mended = mended.or_else(|| self.way_out(side, seams, collision)).unwrap_or_default();
            *collision = Collision { bound: collision.bound, ..mended };
        }
    }

    /// The contact of something that is so far inside the part that no face beside the seam is over it.
    ///
    /// Whatever overlaps a joined solid either has its middle in one of the parts, or reaches in through an open face.
    /// So these two cases leave no overlap without a contact.
    fn way_out(&self, side: usize, seams: &Seams, found: &Collision) -> Option<Collision> {
        if found.gap() >= 0.0 {
            return None;
        }
        let parts = [self.key.proxies()[side], self.key.proxies()[1 - side]];
        let own = self.placed(side);
        let other = self.placed(1 - side);
        let middle = unrotate(own.rotation, (other.position - own.position).as_vec2());
        let is_behind = |corner: &Corner| corner.normal.dot(middle - corner.vertex) <= 0.0;
        let holds_middle = own.hull.count > 2 && own.hull.corners().iter().all(is_behind);
        let is_crossed = |face: usize, ends: [Vec2; 2]| {
            let span = Hull::new(&ends, own.hull.radius);
            !is_behind(&own.hull.corners[face]) && separation(&Placed { hull: &span, ..own }, &other).distance < 0.0
        };
        let is_exit =
            |&face: &usize| seams.open_span(own.hull, face).is_some_and(|ends| holds_middle || is_crossed(face, ends));
        let exits =
            (0..own.hull.count as usize).filter(is_exit).map(|face| against_face(self, parts[0], parts[1], face));
        let nearest = exits.filter(|exit| exit.count() > 0).max_by(|a, b| a.gap().total_cmp(&b.gap()));
        nearest.or(holds_middle.then_some(*found))
    }
}

/// Works a part's seams out afresh.
pub(crate) fn seams_of(state: &State, part: u32) -> Seams {
    Seams::of(state.shapes.hull(part), &flush_neighbors(state, part), state.rules.tolerances().slop)
}

/// The cores that may lie flush with a part, in its hull's frame.
fn flush_neighbors(state: &State, part: u32) -> Vec<Hull> {
    let Part { body, leader, .. } = state.shapes.parts[part as usize];
    let own = state.shapes.props(part);
    let placed = state.placed(part);
    let mut parts = Vec::new();
    if state.bodies.kind(body) == BodyType::Static {
        // A neighbour covers a face only for those who would collide with it too. The other filters bear on that,
        // since a sensor or a fluid interaction takes a collision's place.
        let is_alike = |other: u32| {
            let props = state.shapes.props(other);
            let filter = state.filter();
            props.filter == own.filter
                && (props.sensor, props.fluid.is_some(), props.one_way, props.pre_solve)
                    == (own.sensor, own.fluid.is_some(), own.one_way, own.pre_solve)
                && filter.group_of(other) == filter.group_of(part)
        };
        // The box of a vast part is padded by more than the margin, and `forget_seams` does not look that far.
        let reach = 0.5 * state.rules.tolerances().margin;
        let is_near = |other: u32| {
            let Aabb { min, max } = state.placed(other).aabb();
            placed.aabb().overlaps(&Aabb { min: min - reach, max: max + reach })
        };
        state.caches.broadphase.query_resting(&placed.aabb(), tags::STATIC, |other| {
            parts.extend((is_alike(other) && is_near(other)).then_some(other));
        });
    } else {
        // Parts that touch have boxes that overlap. Which others do follows the world's history, but they cover nothing.
        let broadphase = &state.caches.broadphase;
        broadphase.query(broadphase.aabb(part), Selection::ALL, |other| {
            parts.extend((state.shapes.parts[other as usize].leader == leader).then_some(other));
        });
    }
    parts.sort_unstable();
    let slop = state.rules.tolerances().slop;
    parts.retain(|&other| other != part && (state.shapes.hull(other).radius - placed.hull.radius).abs() < 0.2 * slop);
    let in_own_frame = |other: u32| {
        let (position, rotation) = if state.shapes.body(other) == body {
            (state.shapes.origins[other as usize] - state.shapes.origins[part as usize], Vec2::X)
        } else {
            let theirs = state.placed(other);
            (
                unrotate(placed.rotation, (theirs.position - placed.position).as_vec2()),
                unrotate(placed.rotation, theirs.rotation),
            )
        };
        let mut hull = *state.shapes.hull(other);
        for corner in &mut hull.corners {
            corner.vertex = position + rotation.rotate(corner.vertex);
            corner.normal = rotation.rotate(corner.normal);
        }
        hull
    };
    parts.into_iter().map(in_own_frame).filter(|hull| hull.count > 1).collect()
}
