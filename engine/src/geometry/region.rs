//! The area that a rounded shape of several parts covers.
//!
//! Rounding makes the parts of a chain or of a split polygon overlap. So each part gets a *region*: its hull less all the
//! earlier parts. The regions cover the shape exactly once, so their masses and their buoyancies add up.
//!
//! A region is kept as the curves of its boundary, in any order, since Green's theorem needs none:
//!
//! - the boundary of `A ∩ B` is that of `A` inside `B`, and that of `B` inside `A`;
//! - the boundary of `A − B` is that of `A` outside `B`, and that of `B` inside `A`, reversed.

use super::boundary::{Curve, Moments};
use super::convex::Convex;
use super::hull::{Piece, Placed};
use super::mass::HullMass;
use super::overlap::{GROWTH, Overlap, outflow};
use glam::{DVec2, DVec3};
use skerry2d_broadphase::{Aabb, Selection, Tree, work};
use skerry2d_solver::lanes::Float;

/// A curve of a region's boundary. The region is on its left, or on its right if it is reversed.
#[derive(Clone, Copy, Debug)]
struct Edge {
    curve: Curve,
    is_reversed: bool,
}

impl Edge {
    fn sign(&self) -> f64 {
        if self.is_reversed { -1.0 } else { 1.0 }
    }

    fn moments(&self) -> Moments {
        let mut sum = Moments::triangle(self.curve.start, self.curve.end);
        sum += self.curve.bulge();
        Moments { area: self.sign() * sum.area, first: self.sign() * sum.first, second: self.sign() * sum.second }
    }
}

/// A convex hull less some others.
#[derive(Clone, Debug)]
struct Area {
    hull: Convex,
    cutters: Vec<Convex>,
    boundary: Vec<Edge>,
}

impl Area {
    fn of(hull: Convex) -> Self {
        let mut boundary = Vec::new();
        hull.trace(|curve| boundary.push(Edge { curve, is_reversed: false }));
        Self { hull, cutters: Vec::new(), boundary }
    }

    fn contains(&self, point: DVec2) -> bool {
        self.hull.contains(point) && !self.cutters.iter().any(|cutter| cutter.contains(point))
    }

    fn subtract(&mut self, cutter: Convex) {
        let other = Self::of(cutter);
        let entering = clip(&other.boundary, &self.boundary, true, |point| self.contains(point));
        let staying = clip(&self.boundary, &other.boundary, false, |point| !cutter.contains(point));
        // A cutter whose boundary never enters has missed the area, or has swallowed whole pieces of it.
        if !entering.is_empty() || staying.len() != self.boundary.len() {
            self.boundary = staying;
            self.boundary.extend(entering.into_iter().map(|edge| Edge { is_reversed: true, ..edge }));
            self.cutters.push(cutter);
        }
    }

    fn moved(&self, position: DVec2, rotation: DVec2) -> Self {
        let place = |point: DVec2| position + rotation.rotate(point);
        let place_hull = |hull: &Convex| Convex {
            vertices: hull.vertices.map(place),
            normals: hull.normals.map(|normal| rotation.rotate(normal)),
            ..*hull
        };
        let place_edge = |&Edge { curve, is_reversed }: &Edge| {
            let [start, end, center] = [curve.start, curve.end, curve.center].map(place);
            Edge { curve: Curve { start, end, center, ..curve }, is_reversed }
        };
        Self {
            hull: place_hull(&self.hull),
            cutters: self.cutters.iter().map(place_hull).collect(),
            boundary: self.boundary.iter().map(place_edge).collect(),
        }
    }
}

/// The stretches of `edges` whose middles are `kept`, after cutting them wherever they cross `others`.
///
/// The two halves of a boundary must meet exactly, so both find each crossing by the same call. `is_first` says whether
/// `edges` come first in that call.
fn clip(edges: &[Edge], others: &[Edge], is_first: bool, is_kept: impl Fn(DVec2) -> bool) -> Vec<Edge> {
    let mut kept: Vec<Edge> = Vec::new();
    let mut cuts: Vec<(f64, DVec2)> = Vec::new();
    for &Edge { curve, is_reversed } in edges {
        for other in others {
            let [first, second] = if is_first { [&curve, &other.curve] } else { [&other.curve, &curve] };
            first.crossings(second, |point| {
                if let Some(progress) = curve.progress_within(point) {
                    cuts.insert(cuts.partition_point(|cut| cut.0 <= progress), (progress, point));
                }
            });
        }
        let mut start = curve.start;
        let mut was_kept = false;
        for end in cuts.drain(..).map(|(_, point)| point).chain([curve.end]) {
            let stretch = Curve { start: std::mem::replace(&mut start, end), end, ..curve };
            let continues = std::mem::replace(&mut was_kept, is_kept(stretch.middle()));
            match kept.last_mut() {
                // Whole lines and circles are crossed, so most cuts are needless, and are mended here.
                Some(last) if was_kept && continues => last.curve.end = end,
                _ if was_kept => kept.push(Edge { curve: stretch, is_reversed }),
                _ => {}
            }
        }
    }
    kept
}

/// What a part covers and no earlier part of its shape does, in its hull's frame.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    area: Area,
    pub mass: HullMass,
}

impl Region {
    /// The region of each of a shape's pieces, or none if they cannot overlap. It takes time for each pair that does.
    pub fn of_pieces(pieces: &[Piece]) -> Vec<Self> {
        if pieces.len() < 2 || pieces[0].hull.radius == 0.0 {
            return Vec::new();
        }
        let bounds = |piece: &Piece| {
            let Aabb { min, max } = piece.hull.sure_bounds(glam::Vec2::X);
            let origin = piece.origin.as_dvec2();
            Aabb::rounded_outward(origin + min.as_dvec2(), origin + max.as_dvec2())
        };
        let mut tree = Tree::default();
        tree.build((0..).zip(pieces).map(|(index, piece)| (index, index, bounds(piece))), &mut Vec::new());
        let size = f64::from(pieces.iter().map(|piece| piece.hull.outer_radius).fold(0.0, Float::at_least));
        let region = |(index, piece): (u32, &Piece)| {
            // Each piece is grown by another hair, so that no two boundaries coincide.
            let hull = |other: u32| {
                let Piece { hull, origin } = &pieces[other as usize];
                let posed = Convex::posed(hull, origin.as_dvec2() - piece.origin.as_dvec2(), DVec2::X);
                posed.refined().grown(GROWTH * size * f64::from(index - other))
            };
            let mut earlier = Vec::new();
            tree.query(&bounds(piece), Selection::ALL, |other| {
                if other < index {
                    earlier.push(other);
                }
            });
            earlier.sort_unstable();
            work::count(earlier.len());
            let mut area = Area::of(hull(index));
            // The nearest pieces take the most, and leave little to test against the others.
            earlier.into_iter().rev().for_each(|other| area.subtract(hull(other)));
            let mut sum = Moments::default();
            area.boundary.iter().for_each(|edge| sum += edge.moments());
            Self {
                area,
                mass: HullMass::of(sum).unwrap_or(HullMass { area: 0.0, centroid: DVec2::ZERO, inertia: 0.0 }),
            }
        };
        (0..).zip(pieces).map(region).collect()
    }
}

/// A part in the world, with its region unless that is its whole hull.
#[derive(Clone, Copy)]
pub(crate) struct Covering<'a> {
    pub placed: Placed<'a>,
    pub region: Option<&'a Region>,
}

impl Covering<'_> {
    /// As [`immersion`](super::overlap::immersion), for what the two parts alone cover.
    pub fn immersion_in(&self, fluid: &Self) -> Option<Overlap> {
        let of_hulls = super::overlap::immersion(&fluid.placed, &self.placed)?;
        if self.region.is_none() && fluid.region.is_none() {
            return Some(of_hulls);
        }
        let size = f64::from(fluid.placed.hull.outer_radius) + f64::from(self.placed.hull.outer_radius);
        let own = self.area(self.placed.position);
        // Moving the fluid by a hair, along no likely edge, keeps the two boundaries from coinciding.
        let pool = fluid.area(self.placed.position + DVec2::new(0.37, 0.73) * (GROWTH * size));
        let mut sum = Moments::default();
        let mut derivatives = [DVec3::ZERO; 3];
        for edge in clip(&own.boundary, &pool.boundary, false, |point| pool.contains(point)) {
            sum += edge.moments();
        }
        for edge in clip(&pool.boundary, &own.boundary, true, |point| own.contains(point)) {
            sum += edge.moments();
            for (total, flux) in derivatives.iter_mut().zip(outflow(&edge.curve, &edge.curve.bulge())) {
                *total -= flux * edge.sign();
            }
        }
        // An overlap within the hair's breadth has no centroid to speak of.
        let has_area = sum.area > 4.0 * GROWTH * size * f64::from(self.placed.hull.outer_radius);
        has_area.then(|| Overlap { area: sum.area, centroid: sum.first / sum.area, derivatives })
    }

    /// In world axes, as seen from `origin`.
    fn area(&self, origin: DVec2) -> Area {
        match self.region {
            // A rotation in single precision is not quite one, and the curves' ends must stay on their circles.
            Some(region) => {
                region.area.moved(self.placed.position - origin, self.placed.rotation.as_dvec2().normalize())
            }
            None => Area::of(Convex::new(&self.placed, origin).refined()),
        }
    }
}
