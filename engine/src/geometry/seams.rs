//! Which faces and corners of a hull its flush neighbours cover.

use super::hull::{Corner, Hull, MAX_VERTICES};
use crate::sort;
use glam::Vec2;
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
pub(crate) struct Blocked {
    /// The vertex nearest to it.
    pub vertex: usize,
    /// If its normal is that of a face, how much of the face is covered from that vertex on.
    pub covered: Option<f32>,
}

impl Seams {
    /// The seams of a hull with these neighbours, which are in its frame.
    pub fn of(hull: &Hull, neighbors: &[Hull], slop: f32) -> Self {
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

    /// Some numbers that tend to differ between seams.
    pub fn digest(&self) -> [f32; MAX_VERTICES] {
        self.0.map(|corner| corner.covered[0] + 2.0 * corner.covered[1] + corner.onward[0].x)
    }

    /// Whether a face is on the outline beyond the corner that a contact is blocked at, and the contact's normal points well
    /// away from it. `end` says which of the face's ends that corner is.
    pub fn is_round_convex_corner(&self, hull: &Hull, vertex: usize, face: usize, end: usize, normal: Vec2) -> bool {
        let outward = hull.corners[face].normal;
        let is_convex = self.0[vertex].onward[1 - end].dot(outward) < -ANGLE;
        is_convex && outward.dot(normal) < ASIDE
    }

    /// The ends of what is not covered of a face, if anything.
    pub fn open_span(&self, hull: &Hull, face: usize) -> Option<[Vec2; 2]> {
        let [start, end] = hull.edge(face);
        let [from_start, from_end] = self.0[face].covered;
        let along = hull.corners[face].normal.perp();
        (from_start + from_end < start.distance(end)).then(|| [start + along * from_start, end - along * from_end])
    }

    /// Whether a contact with this outward normal at these points is on a seam.
    pub fn blocked(&self, hull: &Hull, normal: Vec2, points: [Vec2; 2]) -> Option<Blocked> {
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
    pub fn open_faces(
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
    sort::by(&mut spans, |a, b| a[0].total_cmp(&b[0]));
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
