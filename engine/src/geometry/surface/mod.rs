//! The one surface that flush parts form. Contacts, casts and characters all meet it here.
//!
//! Each part is tested alone, so at a seam a mover may meet a face or a corner that a neighbour covers:
//!
//! ```text
//!     mover --> o
//!    -----------+-----------    the two tops are open
//!        A      |      B        the sides between A and B are covered
//! ```
//!
//! A part's [`Surface`] says what it adds to the outline: the *open span* of each face, and at each end of that the *cone*
//! of normals up to the outline's next edge. The cone is empty where the outline runs straight on or turns inward. This does
//! for any shapes what ghost vertices do for Box2D's chains, and active edges for Jolt's meshes.
//!
//! - A touch on an open span, or in a cone, stands as it was found.
//! - Any other is covered. It is measured again, along the normals that the outline has.
//! - A part that holds the mover's middle is always met: on its nearest open face, or as if alone if it has none.
//!
//! Only parts of equal rounding are joined, so all of this is about their cores.

mod build;
mod edge;

pub(crate) use build::{Neighbor, SurfaceBuilder};

use edge::{Edge, Meeting};

use super::cast::{Impact, impact};
use super::convex::Convex;
use super::distance::Gap;
use super::hull::MAX_VERTICES;
use crate::tolerances::PARALLEL;
use glam::{DVec2, Vec2};

/// A face with many gaps in its cover, such as a floor's between the walls that stand on it, has the last ones as one span.
const MOST_SPANS: usize = MAX_VERTICES + 4;

/// One end of a span.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct End {
    /// How far it is from the face's corner.
    inset: f32,
    /// The edge of a neighbour with which the outline goes on, or zero if it goes on round the part's own corner. Its `x`
    /// leads on past this end, and its `y` along the face's normal.
    onward: Vec2,
    /// Whether that neighbour is a segment or a capsule. It has no inside, but hides what is behind it.
    is_thin: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Span {
    face: u8,
    ends: [End; 2],
}

/// The open spans of one part. They hold in any pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Surface {
    count: usize,
    spans: [Span; MOST_SPANS],
}

impl Surface {
    /// That of a hull with no seams.
    pub fn whole(hull: &Convex) -> Self {
        Self {
            count: hull.face_count(),
            spans: std::array::from_fn(|face| Span { face: face as u8, ..Span::default() }),
        }
    }

    /// Some numbers that tend to differ between surfaces.
    pub fn digest(&self) -> impl Iterator<Item = f32> + use<> {
        let of_span = |Span { face, ends: [start, end] }| f32::from(face) + start.inset + start.onward.x + end.onward.y;
        self.spans.map(of_span).into_iter().take(self.count)
    }
}

/// What comes to a surface.
#[derive(Clone, Copy)]
pub(crate) struct Mover<'a> {
    pub hull: &'a Convex,
    /// A point that tells which side of the surface it is on.
    pub middle: DVec2,
    /// It touches what is within this of it.
    pub reach: f64,
}

impl<'a> Mover<'a> {
    #[inline]
    pub fn new(hull: &'a Convex, reach: f64) -> Self {
        Self { hull, middle: hull.middle(), reach }
    }

    fn is_ray(&self) -> bool {
        self.hull.count == 1 && self.hull.radius == 0.0
    }
}

/// A part with its surface.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub hull: &'a Convex,
    pub surface: &'a Surface,
    /// Surfaces this close are flush.
    pub flush: f64,
    /// How far behind an open face a mover's middle may be, and still have come from its front.
    pub sinking: f64,
    /// The least width of the core.
    pub thickness: f64,
}

impl Solid<'_> {
    /// The open spans.
    #[inline]
    fn edges(&self) -> impl Iterator<Item = Edge> {
        self.surface.spans[..self.surface.count].iter().map(|span| Edge::new(self, span))
    }

    /// Whether the outline has this normal at one of two points of the part's surface, or between them.
    #[inline]
    pub fn is_open(&self, mover: &Mover, normal: DVec2, points: [DVec2; 2]) -> bool {
        self.edges().any(|edge| edge.has_normal(mover, normal, points) && !edge.is_hidden(mover))
    }

    /// Whether the mover's middle is inside the part.
    pub fn holds(&self, mover: &Mover) -> bool {
        self.hull.count > 2 && Convex { radius: 0.0, ..*self.hull }.contains(mover.middle)
    }

    /// The open span or corner that the mover is least far into, of those that it is over.
    pub fn meet(&self, mover: &Mover) -> Option<Meeting> {
        let is_inside = self.holds(mover);
        let meetings = self.edges().filter_map(|edge| edge.meet(mover, is_inside));
        let overlaps = |met: &Meeting| met.gap.distance < 0.0;
        meetings.max_by(|a, b| overlaps(a).cmp(&overlaps(b)).then(a.separation.total_cmp(&b.separation)))
    }

    /// A gap to the part `alone`, as one to the outline. It is none if other parts are between.
    pub fn gap(&self, mover: &Mover, alone: Gap) -> Option<Gap> {
        if self.is_open(mover, alone.normal, [alone.points[0]; 2]) {
            return Some(alone);
        }
        self.meet(mover).map(|meeting| meeting.gap).or(self.holds(mover).then_some(alone))
    }

    /// The gap to each open span that the mover touches from the front.
    pub fn crossings(&self, mover: &Mover) -> impl Iterator<Item = Gap> {
        self.edges().filter_map(|edge| edge.crossing(mover))
    }

    /// An impact on the part `alone`, as one on the outline.
    ///
    /// The mover slides along what it does not head into, if it is no deeper in that than `sunk`. `buried` says what it
    /// meets if it reaches the part under the surface, away from all of its open spans.
    pub fn impact(
        &self,
        hull: &Convex,
        translation: DVec2,
        alone: Impact,
        sunk: f64,
        buried: impl FnOnce(&Mover, Gap) -> Option<Gap>,
    ) -> Option<Impact> {
        let moved = hull.moved(translation * alone.fraction);
        let mover = Mover::new(&moved, self.flush);
        if self.is_open(&mover, alone.normal, [alone.point; 2]) {
            return Some(alone);
        }
        let stop = |fraction: f64, Gap { distance, normal, points: [point, _] }: Gap| {
            let depth = if distance < 0.0 { -distance } else { 0.0 };
            (heads_into(translation, normal) || -distance > sunk).then_some(Impact { fraction, point, normal, depth })
        };
        let own = Gap { distance: -alone.depth, normal: alone.normal, points: [alone.point; 2] };
        let at_once = shallowest(self.crossings(&mover))
            .or_else(|| if self.holds(&mover) { self.gap(&mover, own) } else { buried(&mover, own) });
        // What passes a covered face may yet run into an open one, as at the bottom of a valley.
        let later = self.edges().filter_map(|edge| {
            let fraction = impact(&edge.hull(), hull, translation, 0.0)?.fraction;
            let moved = hull.moved(translation * fraction);
            stop(fraction, edge.crossing(&Mover::new(&moved, self.flush))?).filter(|_| fraction > alone.fraction)
        });
        let at_once = at_once.and_then(|gap| stop(alone.fraction, gap));
        at_once.or_else(|| later.min_by(|a, b| a.fraction.total_cmp(&b.fraction)))
    }
}

/// The gap that takes the least motion to clear.
pub(crate) fn shallowest(gaps: impl Iterator<Item = Gap>) -> Option<Gap> {
    gaps.max_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// Whether a motion goes into a surface with this unit normal, rather than along it or away.
#[inline]
pub(crate) fn heads_into(motion: DVec2, normal: DVec2) -> bool {
    normal.dot(motion) < -PARALLEL * motion.length()
}

/// The points of a core that are least and furthest along `axis`, among those whose distance from `origin` along `across`
/// is within `band`. They are measured from `origin`.
fn extremes_in_band(core: &Convex, origin: DVec2, across: DVec2, band: [f64; 2], axis: DVec2) -> Option<[DVec2; 2]> {
    let mut extremes: Option<[DVec2; 2]> = None;
    for index in 0..core.count {
        let [start, end] = [index, core.next(index)].map(|vertex| core.vertices[vertex] - origin);
        let [from, to] = [start, end].map(|point| across.dot(point));
        // The corners of what is left of the core are its own within the band, and where its edges cross a border.
        let crossings = band
            .map(|border| ((from < border) != (to < border)).then(|| start.lerp(end, (border - from) / (to - from))));
        let vertex = (band[0]..=band[1]).contains(&from).then_some(start);
        for point in crossings.into_iter().chain([vertex]).flatten() {
            let [least, furthest] = extremes.get_or_insert([point; 2]);
            if axis.dot(point) < axis.dot(*least) {
                *least = point;
            } else if axis.dot(point) > axis.dot(*furthest) {
                *furthest = point;
            }
        }
    }
    extremes
}
