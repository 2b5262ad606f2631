//! Seams: where parts lie flush, their covered faces and corners make no contacts.
//!
//! Static parts have seams with each other, whatever bodies they are on, and so do the parts of one shape. A part's
//! seams are found when it is first touched. A manifold whose normal cannot leave the joined surface is replaced
//! by one against the nearest open face, rather than dropped, so that nothing can sink into the seam.

use super::batch::against_face;
use super::{Collision, PosedPair};
use crate::BodyType;
use crate::geometry::{Corner, Hull, MAX_VERTICES, Placed, separation, unrotate};
use crate::state::{Part, State};
use glam::Vec2;
use skerry2d_broadphase::{Aabb, PairKey};
use skerry2d_solver::NONE;
use skerry2d_solver::lanes::Float;

/// Directions closer than this, in radians, count as one.
const ANGLE: f32 = 1e-3;
/// How far a contact's normal may lean over a seam, in radians. It pushes a slider along by that share of its weight.
const LEAN: f32 = 1e-4;
/// The cosine of the angle beyond which a face is not the one that a contact lies on.
const ASIDE: f32 = 0.95;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct SeamCorner {
    /// Directions in which the solid goes on from the vertex, or zero. No normal there may lean along one.
    onward: [Vec2; 2],
    /// How much of the edge that starts here is covered, from its start and from its end.
    covered: [f32; 2],
}

/// One part's seams, in its hull's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Seams([SeamCorner; MAX_VERTICES]);

/// A contact that lies on a seam.
#[derive(Clone, Copy)]
struct Blocked {
    /// The vertex nearest to it.
    vertex: usize,
    /// If its normal is that of a face, how much of the face is covered from that vertex on.
    covered: Option<f32>,
}

impl PosedPair<'_> {
    /// Replaces a manifold that lies on a seam. Its bound stays as SAT found it.
    pub fn mend_seams(&self, collision: &mut Collision) {
        let shapes = &self.state.shapes;
        for (side, part) in self.key.proxies().into_iter().enumerate() {
            match shapes.parts[part as usize].seams {
                _ if collision.count() == 0 => return,
                Part::SEAMLESS => {}
                Part::SEAMS_UNKNOWN => self.mend(side, &self.state.seams_of(part), collision),
                known => self.mend(side, &shapes.seams[known], collision),
            }
        }
    }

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
        let candidates = faces.map(|(face, end)| (against_face(self, parts, face), face, end));
        let best = candidates.reduce(|best, next| if next.0.gap() > best.0.gap() { next } else { best });
        let stands = match blocked.covered {
            // Only what rides over the face round the corner can catch on a face that is covered in part. Anything else
            // has come from its open part into a concave corner, where nothing else would hold it.
            Some(covered) => covered.is_finite() && best.is_none_or(|(mended, ..)| mended.gap() < -covered),
            // A convex corner is on the outline, and the face round it may lie far inside a wide floor.
            None => best.is_some_and(|(mended, face, end)| {
                let outward = placed.hull.corners[face].normal;
                let is_convex = seams.0[blocked.vertex].onward[1 - end].dot(outward) < -ANGLE;
                let is_deep = mended.count() > 0 && mended.gap() < collision.gap().at_most(0.0) - margin;
                is_convex && outward.dot(normal) < ASIDE && is_deep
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
            let stretch = Hull::new(&ends, own.hull.radius);
            !is_behind(&own.hull.corners[face]) && separation(&Placed { hull: &stretch, ..own }, &other).distance < 0.0
        };
        let is_exit = |&face: &usize| {
            seams.open_stretch(own.hull, face).is_some_and(|ends| holds_middle || is_crossed(face, ends))
        };
        let exits = (0..own.hull.count as usize).filter(is_exit).map(|face| against_face(self, parts, face));
        let nearest = exits.filter(|exit| exit.count() > 0).max_by(|a, b| a.gap().total_cmp(&b.gap()));
        nearest.or(holds_middle.then_some(*found))
    }
}

impl State {
    /// Finds the seams of a pair's parts, if they are not known yet.
    pub fn find_seams(&mut self, key: PairKey) {
        for part in key.proxies() {
            if self.shapes.parts[part as usize].seams == Part::SEAMS_UNKNOWN {
                let seams = self.seams_of(part);
                let traits = seams.0.map(|corner| corner.covered[0] + 2.0 * corner.covered[1] + corner.onward[0].x);
                self.shapes.parts[part as usize].seams =
                    if seams == Seams::default() { Part::SEAMLESS } else { self.shapes.seams.add(seams, traits) };
                self.shapes.seams_were_sought = true;
            }
        }
    }

    /// Works a part's seams out afresh.
    pub fn seams_of(&self, part: u32) -> Seams {
        Seams::of(self.shapes.hull(part), &self.flush_neighbors(part), self.rules.tolerances().slop)
    }

    /// The cores that may lie flush with a part, in its hull's frame.
    fn flush_neighbors(&self, part: u32) -> Vec<Hull> {
        let Part { body, leader, .. } = self.shapes.parts[part as usize];
        let own = self.shapes.props(part);
        let placed = self.placed(part);
        let mut parts = Vec::new();
        if self.bodies.kind(body) == BodyType::Static {
            // A neighbour covers a face only for those who would collide with it too. The other filters bear on that,
            // since a sensor or a fluid interaction takes a collision's place.
            let is_alike = |other: u32| {
                let props = self.shapes.props(other);
                let filter = self.filter();
                self.bodies.kind(self.shapes.parts[other as usize].body) == BodyType::Static
                    && props.filter == own.filter
                    && (props.sensor, props.fluid.is_some(), props.one_way, props.pre_solve)
                        == (own.sensor, own.fluid.is_some(), own.one_way, own.pre_solve)
                    && filter.group_of(other) == filter.group_of(part)
            };
            // The box of a vast part is padded by more than the margin, and `forget_seams` does not look that far.
            let reach = 0.5 * self.rules.tolerances().margin;
            let is_near = |other: u32| {
                let Aabb { min, max } = self.placed(other).aabb();
                placed.aabb().overlaps(&Aabb { min: min - reach, max: max + reach })
            };
            self.broadphase.query_resting(&placed.aabb(), NONE, |other| {
                parts.extend((is_alike(other) && is_near(other)).then_some(other));
            });
            parts.sort_unstable();
        } else {
            parts.extend(self.shapes.parts_of(leader));
        }
        let slop = self.rules.tolerances().slop;
        parts
            .retain(|&other| other != part && (self.shapes.hull(other).radius - placed.hull.radius).abs() < 0.2 * slop);
        let in_own_frame = |other: u32| {
            let (position, rotation) = if self.shapes.parts[other as usize].body == body {
                (self.shapes.origins[other as usize] - self.shapes.origins[part as usize], Vec2::X)
            } else {
                let theirs = self.placed(other);
                (
                    unrotate(placed.rotation, (theirs.position - placed.position).as_vec2()),
                    unrotate(placed.rotation, theirs.rotation),
                )
            };
            let mut hull = *self.shapes.hull(other);
            for corner in &mut hull.corners {
                corner.vertex = position + rotation.rotate(corner.vertex);
                corner.normal = rotation.rotate(corner.normal);
            }
            hull
        };
        parts.into_iter().map(in_own_frame).filter(|hull| hull.count > 1).collect()
    }
}

impl Seams {
    fn of(hull: &Hull, neighbors: &[Hull], slop: f32) -> Self {
        let mut seams = Self::default();
        let count = hull.count as usize;
        let tolerance = 0.2 * slop;
        if count == 1 {
            return seams;
        }
        for index in 0..count {
            let [start, end] = hull.edge(index);
            let lift = hull.corners[index].normal * tolerance;
            seams.0[index].covered = [[start, end], [end, start]]
                .map(|[from, to]| covered_length([from + lift, to + lift], neighbors, tolerance));
        }
        for index in 0..count {
            let before = (index + count - 1) % count;
            let normals = [hull.corners[before].normal, hull.corners[index].normal];
            let directions = onward_directions(hull.corners[index].vertex, normals, neighbors, tolerance);
            let leaning_most = |normal: Vec2| {
                directions
                    .iter()
                    .copied()
                    .reduce(|best, next| if next.dot(normal) > best.dot(normal) { next } else { best })
            };
            seams.0[index].onward = normals.map(|normal| leaning_most(normal).unwrap_or_default() + 0.0);
            // Something as thin as a segment that carries one face on still hides the top of the other.
            for (face, end, [own, other]) in [(before, 1, normals), (index, 0, [normals[1], normals[0]])] {
                if directions.iter().any(|onward| onward.dot(other).abs() < ANGLE && onward.dot(own) > 10.0 * ANGLE) {
                    seams.0[face].covered[end] = seams.0[face].covered[end].at_least(4.0 * slop);
                }
            }
        }
        seams
    }

    /// The ends of what is not covered of a face, if anything.
    fn open_stretch(&self, hull: &Hull, face: usize) -> Option<[Vec2; 2]> {
        let [start, end] = hull.edge(face);
        let [from_start, from_end] = self.0[face].covered;
        let along = hull.corners[face].normal.perp();
        (from_start + from_end < start.distance(end)).then(|| [start + along * from_start, end - along * from_end])
    }

    /// Whether a contact with this outward normal at these points is on a seam.
    fn blocked(&self, hull: &Hull, normal: Vec2, points: [Vec2; 2]) -> Option<Blocked> {
        let is_face = |corner: &Corner| corner.normal.perp_dot(normal).abs() < LEAN && corner.normal.dot(normal) > 0.0;
        let Some(face) = hull.corners().iter().position(is_face) else {
            let vertex = hull.support(normal);
            let leans = self.0[vertex].onward.iter().any(|onward| onward.dot(normal) > LEAN);
            return leans.then_some(Blocked { vertex, covered: None });
        };
        let [start, end] = hull.edge(face);
        let tangent = hull.corners[face].normal.perp();
        let from_start = tangent.dot(points[0] - start).at_least(tangent.dot(points[1] - start));
        let from_end = tangent.dot(end - points[0]).at_least(tangent.dot(end - points[1]));
        let covered = self.0[face].covered;
        let ends = [(from_start, covered[0], face), (from_end, covered[1], (face + 1) % hull.count as usize)];
        let hidden = ends.into_iter().filter(|&(distance, covered, _)| covered > 0.0 && distance <= covered);
        hidden.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, covered, vertex)| Blocked { vertex, covered: Some(covered) })
    }

    /// The faces beside a blocked contact's vertex that could take it over, each with its end at that vertex.
    fn open_faces(
        &self,
        hull: &Hull,
        blocked: Blocked,
        normal: Vec2,
        points: [Vec2; 2],
    ) -> impl Iterator<Item = (usize, usize)> {
        let vertex = blocked.vertex;
        let count = hull.count as usize;
        [((vertex + count - 1) % count, 1), (vertex, 0)].into_iter().filter(move |&(face, end)| {
            let covered = self.0[face].covered[end];
            let outward = hull.corners[face].normal;
            let along = outward.perp() * if end == 0 { 1.0 } else { -1.0 };
            let is_past = |point: &Vec2| along.dot(*point - hull.corners[vertex].vertex) > covered;
            // A flat contact's normal may lean toward a vertex far away, so a face that is covered only there is open.
            covered == 0.0 || (blocked.covered.is_none() && outward.dot(normal) > ASIDE && points.iter().any(is_past))
        })
    }
}

/// How far along a line, from its start, the neighbours cover it without a gap. Infinite if they cover all of it.
fn covered_length([from, to]: [Vec2; 2], neighbors: &[Hull], tolerance: f32) -> f32 {
    let (direction, length) = (to - from).normalize_and_length();
    let inside = |hull: &Hull| {
        hull.corners().iter().fold([f32::MIN, f32::MAX], |[enter, leave], corner| {
            let height = corner.normal.dot(from - corner.vertex);
            let rate = corner.normal.dot(direction);
            match rate {
                _ if rate.abs() < 1e-6 => [if height > 0.0 { f32::MAX } else { enter }, leave],
                _ if rate < 0.0 => [enter.at_least(-height / rate), leave],
                _ => [enter, leave.at_most(-height / rate)],
            }
        })
    };
    let mut spans: Vec<[f32; 2]> =
        neighbors.iter().filter(|hull| hull.count > 2).map(inside).filter(|[enter, leave]| enter < leave).collect();
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    // Lifting the line off a slanted face shifts its ends by a few tolerances.
    let give = 3.0 * tolerance;
    let reached = spans.iter().fold(
        0.0,
        |reached: f32, &[enter, leave]| if enter <= reached + give { reached.at_least(leave) } else { reached },
    );
    match reached {
        // A wall that stands on the end of a floor covers none of it.
        _ if reached < 2.0 * give => 0.0,
        _ if reached >= length - give => f32::INFINITY,
        _ => reached,
    }
}

/// The directions of the neighbours' edges that leave `vertex`, or the vertex's own `normals` if it is buried.
fn onward_directions(vertex: Vec2, normals: [Vec2; 2], neighbors: &[Hull], tolerance: f32) -> Vec<Vec2> {
    let mut directions = Vec::new();
    for hull in neighbors {
        if hull.count > 2 && hull.corners().iter().all(|corner| corner.normal.dot(vertex - corner.vertex) < -tolerance)
        {
            directions.extend(normals);
        }
        for (index, corner) in hull.corners().iter().enumerate() {
            let tangent = corner.normal.perp();
            let [start, end] = hull.edge(index);
            let behind = tangent.dot(vertex - start);
            let ahead = tangent.dot(end - vertex);
            if corner.normal.dot(vertex - start).abs() <= tolerance && behind.at_most(ahead) >= -tolerance {
                directions.extend(
                    [(ahead, tangent), (behind, -tangent)]
                        .into_iter()
                        .filter(|(length, _)| *length > tolerance)
                        .map(|(_, way)| way),
                );
            }
        }
    }
    directions
}
