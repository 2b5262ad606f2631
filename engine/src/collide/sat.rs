//! The separating axis test with clipping, one pair of hulls a lane, in the first hull's frame.
//!
//! Every shape is a convex *core* of 1 to 8 vertices, grown by a radius. The kernels collide the cores and subtract
//! the radii, so two cover all pairs: a core against a point, and a core against a core. Lanes cannot branch, so every
//! case is worked out, and `select` picks among them.
//!
//! # Core against core
//!
//! This is Box2D's `b2CollidePolygons`, after Gregorius, "Robust Contact Creation for Physics Simulations" (2015).
//!
//! 1. A face with outward normal `n` and a vertex `v` separates the other core's vertices `p` by
//!    `s = min over p of n · (p - v)`. The face of greatest `s`, on either core, is the *reference*. If the cores
//!    overlap, `-s` is the least depth. If they do not, `s` is their distance, unless two vertices are nearest.
//! 2. The *incident* edge is the other core's edge whose normal is most opposed to `n`.
//! 3. That edge is clipped to the sides of the reference face. The ends within the radii plus the margin are kept.
//! 4. For rounded cores whose nearest points are two vertices, the line between those becomes the normal, with one
//!    point. Sharp cores keep the face's normal.
//!
//! ```text
//!          high o-----------o low          the incident edge, from `ends[0]` to `ends[1]`
//!               :     ^ normal
//!       o-------:-----+-----:------o       the reference face
//!    ends[1]    to         from  anchor    <-- tangent: `from`, `to` and `length` are measured along it
//! ```
//!
//! # Core against point
//!
//! The face of greatest separation is found in the same way. If the point is outside it and past one of its ends, the
//! normal runs from that vertex to the point.

#[cfg(test)]
mod tests;

use crate::geometry::MAX_VERTICES;
use crate::tolerances::Tolerances;
use skerry2d_solver::lanes::{Float, Mask, Vec2Wide};

/// Faces that differ by less than this slope lie flush.
const FLUSH_SLOPE: f32 = 0.01;

/// What a face loses in a tie, for each unit that the other shape lies beyond its ends.
const TIE_SLOPE: f32 = 1e-3;

/// Lengths below this share of the slop are noise, and must not decide which case applies.
const NOISE_SHARE: f32 = 0.1;

/// The sine of the angle by which the line between two vertices must lean off a face's normal to replace it. Below
/// that the edges are nearly parallel, and two points hold a body steadier than one.
const CORNER_SINE: f32 = 0.05;

/// What rounding may leave of the sine of a zero angle.
const ROUNDING_SINE: f32 = 1e-4;

/// One core a lane. All have `count` vertices, counter-clockwise.
pub(super) struct Core<F> {
    pub count: usize,
    pub vertices: [Vec2Wide<F>; MAX_VERTICES],
    /// The outward normal of the edge that starts at each vertex.
    pub normals: [Vec2Wide<F>; MAX_VERTICES],
    pub radius: F,
}

/// A manifold in the first hull's frame.
pub(super) struct Touch<F: Float> {
    /// Whether the second hull is the reference.
    pub flipped: F::Mask,
    /// Out of the reference hull.
    pub normal: Vec2Wide<F>,
    /// A point of the reference core on its plane.
    pub anchor: Vec2Wide<F>,
    /// On the other core. A single point is given twice.
    pub points: [Vec2Wide<F>; 2],
    /// For each point, the id that warm starting knows it by: eight times a vertex number of the first core, plus
    /// one of the second.
    pub features: [F; 2],
    /// The number of points within the margin: 0, 1 or 2.
    pub count: F,
    /// The distance between the surfaces, negative if they overlap. It may fall short where two corners are nearest.
    pub gap: F,
    /// The separation of the whole hulls along `normal`, and so a lower bound on their distance. It is below `gap`
    /// where a long edge leans over a rounded corner.
    pub separation: F,
    /// How far the nearest point can slide either way, and still be over the face.
    pub overhang: F,
}

/// An edge of a core, counter-clockwise.
#[derive(Clone, Copy)]
pub(super) struct Edge<F> {
    pub ends: [Vec2Wide<F>; 2],
    /// The ends' vertex numbers.
    pub indices: [F; 2],
}

impl<F: Float> Edge<F> {
    #[inline(always)]
    fn select(mask: F::Mask, yes: &Self, no: &Self) -> Self {
        Self {
            ends: [Vec2Wide::select(mask, yes.ends[0], no.ends[0]), Vec2Wide::select(mask, yes.ends[1], no.ends[1])],
            indices: [F::select(mask, yes.indices[0], no.indices[0]), F::select(mask, yes.indices[1], no.indices[1])],
        }
    }
}

/// A face of one core, and how far outside it the other core is.
struct Face<F> {
    separation: F,
    index: F,
    normal: Vec2Wide<F>,
}

impl<F: Float> Core<F> {
    #[inline(always)]
    pub fn empty(token: F::Token) -> Self {
        let zero = F::splat(token, 0.0);
        let origin = Vec2Wide::new(zero, zero);
        Self { count: 0, vertices: [origin; MAX_VERTICES], normals: [origin; MAX_VERTICES], radius: zero }
    }

    #[inline(always)]
    fn vertices(&self) -> &[Vec2Wide<F>] {
        &self.vertices[..self.count]
    }

    /// The first face that `points` lie furthest outside of.
    ///
    /// The two faces at a nearly flat corner can tie within rounding, wherever the points are. With `HAS_TIES`, a face
    /// ranks a little lower for each unit that the nearest point lies beyond its ends.
    #[inline(always)]
    fn best_face<const HAS_TIES: bool>(&self, points: &[Vec2Wide<F>]) -> Face<F> {
        let mut index = self.radius.constant(0.0);
        let mut best_rank = self.radius.constant(f32::MIN);
        let mut best = Face { separation: best_rank, index, normal: self.normals[0] };
        for (k, (&vertex, &normal)) in self.vertices().iter().zip(&self.normals).enumerate() {
            let mut height = normal.dot(points[0]);
            let mut nearest = points[0];
            for &point in &points[1..] {
                if HAS_TIES {
                    nearest = Vec2Wide::select(normal.dot(point).less(height), point, nearest);
                }
                height = height.at_most(normal.dot(point));
            }
            let separation = height - normal.dot(vertex);
            let mut rank = separation;
            if HAS_TIES {
                let end = self.vertices[(k + 1) % self.count];
                // How far `nearest` is past the nearer end of the face: negative if it is over the face.
                let beyond = normal.perp().dot(vertex - nearest).at_least(normal.perp().dot(nearest - end));
                rank -= beyond.at_least(index.constant(0.0)) * TIE_SLOPE;
            }
            let better = rank.greater(best_rank);
            best_rank = rank.at_least(best_rank);
            best = Face {
                separation: if HAS_TIES { F::select(better, separation, best.separation) } else { best_rank },
                index: F::select(better, index, best.index),
                normal: Vec2Wide::select(better, normal, best.normal),
            };
            index = index + 1.0;
        }
        best
    }

    /// The least height of a vertex along `axis`.
    #[inline(always)]
    pub fn lowest(&self, axis: Vec2Wide<F>) -> F {
        let mut lowest = axis.dot(self.vertices[0]);
        for &vertex in &self.vertices()[1..] {
            lowest = lowest.at_most(axis.dot(vertex));
        }
        lowest
    }

    /// The first face that points most against `normal`.
    #[inline(always)]
    pub fn opposed_face(&self, normal: Vec2Wide<F>) -> F {
        let mut index = self.radius.constant(0.0);
        let mut best = index;
        let mut lowest = self.normals[0].dot(normal);
        for &own in &self.normals[1..self.count] {
            index = index + 1.0;
            let alignment = own.dot(normal);
            best = F::select(alignment.less(lowest), index, best);
            lowest = alignment.at_most(lowest);
        }
        best
    }

    /// The edge that starts at vertex `index`. Lanes cannot index an array, so each edge is offered in turn.
    #[inline(always)]
    pub fn edge(&self, index: F) -> Edge<F> {
        let vertices = self.vertices();
        let mut ends = [vertices[self.count - 1], vertices[0]];
        // Halfway between the numbers of the last two edges, since lanes have `less` and no `equal`.
        let before_last = index.constant(self.count as f32 - 1.5);
        let mut threshold = before_last;
        for pair in vertices.windows(2).rev() {
            let is_earlier = index.less(threshold);
            ends = [Vec2Wide::select(is_earlier, pair[0], ends[0]), Vec2Wide::select(is_earlier, pair[1], ends[1])];
            threshold = threshold - 1.0;
        }
        let next = (index + 1.0).only(index.less(before_last));
        Edge { ends, indices: [index, next] }
    }
}

impl Core<f32> {
    /// Joins the two faces at each corner that stands less than `height` out of the chord between its neighbours, and
    /// returns by how much that may have shrunk the core. A body that lies across such a corner rests on both faces.
    pub fn join_flat_faces(&mut self, height: f32) -> f32 {
        let mut shrunk = 0.0;
        let mut corner = 0;
        while corner < self.count && self.count > 3 {
            let before = (corner + self.count - 1) % self.count;
            let chord = self.vertices[(corner + 1) % self.count] - self.vertices[before];
            let (length, normal) = (-chord.perp()).length_and_direction(self.normals[before]);
            let arm = self.vertices[corner] - self.vertices[before];
            let along = normal.perp().dot(arm);
            // A sharp corner can be near the chord's line, and yet lie past its end.
            let beyond = (-along).at_least(along - length).at_least(0.0);
            let bulge = normal.dot(arm);
            if bulge + beyond < height {
                shrunk += bulge.abs() + beyond;
                self.normals[before] = normal;
                self.vertices.copy_within(corner + 1.., corner);
                self.normals.copy_within(corner + 1.., corner);
                self.count -= 1;
            } else {
                corner += 1;
            }
        }
        shrunk
    }
}

/// Any core against the centre of a circle.
#[inline(always)]
pub(super) fn core_against_circle<F: Float, const HAS_TIES: bool>(
    core: &Core<F>,
    center: Vec2Wide<F>,
    radius: F,
    tolerances: &Tolerances,
) -> Touch<F> {
    let zero = radius.constant(0.0);
    let never = zero.positive();
    let face = core.best_face::<HAS_TIES>(&[center]);
    let [start, end] = core.edge(face.index).ends;
    let tangent = face.normal.perp();
    let from_start = tangent.dot(center - start);
    let to_end = tangent.dot(end - center);
    let is_before = from_start.less(zero);
    let is_after = to_end.less(zero);
    let anchor = Vec2Wide::select(is_after, end, start);
    let at_vertex = match core.count {
        1 => !never,
        // A segment has no inside, and a centre in line with it is off its end.
        2 => is_before | is_after,
        _ => (is_before | is_after) & face.separation.positive(),
    };
    let (distance, direction) = (center - anchor).length_and_direction(face.normal);
    let gap = F::select(at_vertex, distance, face.separation) - core.radius - radius;
    let normal = Vec2Wide::select(at_vertex, direction, face.normal);
    Touch {
        flipped: never,
        normal,
        anchor,
        points: [center; 2],
        features: [zero; 2],
        count: single_count(gap, tolerances),
        gap,
        separation: normal.dot(center) + core.lowest(-normal) - core.radius - radius,
        overhang: from_start.at_most(to_end),
    }
}

/// One point if `gap` is within the margin, and otherwise none.
#[inline(always)]
fn single_count<F: Float>(gap: F, tolerances: &Tolerances) -> F {
    gap.constant(1.0).only(gap.less(gap.constant(tolerances.margin)))
}

/// Two cores of at least two vertices each.
#[inline(always)]
pub(super) fn core_against_core<F: Float, const HAS_TIES: bool>(
    a: &Core<F>,
    b: &Core<F>,
    tolerances: &Tolerances,
) -> Touch<F> {
    debug_assert!(a.count >= 2 && b.count >= 2);
    let noise = NOISE_SHARE * tolerances.slop;
    let face_a = a.best_face::<HAS_TIES>(b.vertices());
    let face_b = b.best_face::<HAS_TIES>(a.vertices());
    // Favouring the first keeps flush faces from trading roles at every step.
    let flipped = face_b.separation.greater(face_a.separation + noise);
    let normal = Vec2Wide::select(flipped, face_b.normal, face_a.normal);
    let separation = F::select(flipped, face_b.separation, face_a.separation);
    let edge_a = a.edge(F::select(flipped, a.opposed_face(normal), face_a.index));
    let edge_b = b.edge(F::select(flipped, face_b.index, b.opposed_face(normal)));
    let reference = Edge::select(flipped, &edge_b, &edge_a);
    let incident = Edge::select(flipped, &edge_a, &edge_b);
    let radius = a.radius + b.radius;
    // Sharp corners that only just pass each other do not touch.
    let least_overlap = radius.constant(noise).only(!radius.positive());
    let mut touch =
        clip(&reference, &incident, [normal.x, normal.y, separation, radius], flipped, least_overlap, tolerances);
    // Cores that overlap have no nearest vertices, and keep the face of least depth.
    let is_rounded = radius.positive() & separation.greater(radius.constant(-noise));
    if is_rounded.any() {
        round_corners(&mut touch, &reference, &incident, radius, is_rounded, tolerances);
        // The normal may no longer be that of a face, so all the vertices are measured along it again.
        let toward_b = Vec2Wide::select(flipped, -touch.normal, touch.normal);
        let separation = b.lowest(toward_b) + a.lowest(-toward_b) - radius;
        touch.separation = F::select(is_rounded, separation, touch.separation);
    }
    touch
}

/// Clips the incident edge to the sides of the reference face, and keeps the ends that are within the margin.
///
/// `x` and `y` are the reference face's normal, `separation` is that of the cores along it, and `radius` is the sum of
/// theirs. Edges that are apart, and overlap along the face by less than `least_overlap`, give no points.
#[inline(always)]
pub(super) fn clip<F: Float>(
    reference: &Edge<F>,
    incident: &Edge<F>,
    [x, y, separation, radius]: [F; 4],
    flipped: F::Mask,
    least_overlap: F,
    tolerances: &Tolerances,
) -> Touch<F> {
    let normal = Vec2Wide::new(x, y);
    let anchor = reference.ends[0];
    let zero = x.constant(0.0);
    let one = x.constant(1.0);
    let tangent = normal.perp();
    // The incident edge runs against the reference edge.
    let [high, low] = incident.ends;
    let length = tangent.dot(reference.ends[1] - anchor);
    let from = tangent.dot(low - anchor);
    let to = tangent.dot(high - anchor);
    // The shares of the incident edge that stick out past each end of the face.
    let inverse_span = (to - from).reciprocal_or_zero();
    let low_excess = (-from * inverse_span).at_least(zero).at_most(one);
    let high_excess = ((to - length) * inverse_span).at_least(zero).at_most(one);
    let first = low + (high - low) * low_excess;
    let second = high + (low - high) * high_excess;

    // Flush faces whose corners have sunk a little into each other still pass, or a slider would catch on them.
    let is_flush = normal.dot(high - low).abs().less((to - from) * FLUSH_SLOPE);
    let deepest = zero.constant(-tolerances.flush).only(is_flush);
    let is_beside = to.less(least_overlap) | from.greater(length - least_overlap);
    let passes_by = is_beside & !separation.less(deepest);

    // Where along the face the incident edge's nearer end is.
    let nearest = F::select(normal.dot(high - low).positive(), from, to);
    let reach = radius + tolerances.margin;
    let keeps_first = normal.dot(first - anchor).less(reach) & !passes_by;
    let keeps_second = normal.dot(second - anchor).less(reach) & !passes_by;
    let features = [
        feature(reference.indices[0], incident.indices[1], flipped),
        feature(reference.indices[1], incident.indices[0], flipped),
    ];
    Touch {
        flipped,
        normal,
        anchor,
        points: [Vec2Wide::select(keeps_first, first, second), Vec2Wide::select(keeps_second, second, first)],
        features: [F::select(keeps_first, features[0], features[1]), F::select(keeps_second, features[1], features[0])],
        count: one.only(keeps_first) + one.only(keeps_second),
        gap: separation - radius,
        separation: separation - radius,
        overhang: nearest.at_most(length - nearest),
    }
}

/// The id of a point, from two vertex numbers. It stays the same when the cores trade roles.
#[inline(always)]
fn feature<F: Float>(reference: F, incident: F, flipped: F::Mask) -> F {
    let base = MAX_VERTICES as f32;
    F::select(flipped, incident * base + reference, reference * base + incident)
}

/// Where two vertices are the closest features of rounded cores, the normal runs between them.
#[inline(always)]
fn round_corners<F: Float>(
    touch: &mut Touch<F>,
    reference: &Edge<F>,
    incident: &Edge<F>,
    radius: F,
    is_rounded: F::Mask,
    tolerances: &Tolerances,
) {
    let [r0, r1] = reference.ends;
    let [i0, i1] = incident.ends;
    // The nearest of the four pairs of ends.
    let r0_i0 = (i0 - r0).dot(i0 - r0);
    let r0_i1 = (i1 - r0).dot(i1 - r0);
    let r1_i0 = (i0 - r1).dot(i0 - r1);
    let r1_i1 = (i1 - r1).dot(i1 - r1);
    let at_r1 = r1_i0.at_most(r1_i1).less(r0_i0.at_most(r0_i1));
    let at_i1 = F::select(at_r1, r1_i1, r0_i1).less(F::select(at_r1, r1_i0, r0_i0));
    let anchor = Vec2Wide::select(at_r1, r1, r0);
    let point = Vec2Wide::select(at_i1, i1, i0);
    let (distance, direction) = (point - anchor).length_and_direction(touch.normal);

    // They are the nearest points of the edges if each lies past the end of the other's edge.
    let along = touch.normal.perp().dot(direction);
    let beyond_face = F::select(at_r1, along, -along);
    let (_, onward) = (Vec2Wide::select(at_i1, i0, i1) - point).length_and_direction(direction);
    let is_well_past_face = beyond_face.greater(radius.constant(CORNER_SINE));
    // Where clipping left no points, there are none to prefer.
    let is_only_choice = !touch.count.positive() & beyond_face.greater(radius.constant(-ROUNDING_SINE));
    let incident_leads_away = onward.dot(direction).greater(radius.constant(-CORNER_SINE));
    let at_vertices = is_rounded & (is_well_past_face | is_only_choice) & incident_leads_away;

    let gap = distance - radius;
    let own = F::select(at_r1, reference.indices[1], reference.indices[0]);
    let other = F::select(at_i1, incident.indices[1], incident.indices[0]);
    touch.normal = Vec2Wide::select(at_vertices, direction, touch.normal);
    touch.anchor = Vec2Wide::select(at_vertices, anchor, touch.anchor);
    touch.count = F::select(at_vertices, single_count(gap, tolerances), touch.count);
    touch.overhang = touch.overhang.only(!at_vertices);
    touch.gap = F::select(at_vertices, gap, touch.gap);
    for k in 0..2 {
        touch.points[k] = Vec2Wide::select(at_vertices, point, touch.points[k]);
        touch.features[k] = F::select(at_vertices, feature(own, other, touch.flipped), touch.features[k]);
    }
}
