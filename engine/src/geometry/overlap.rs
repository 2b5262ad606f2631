//! The exact overlap of two hulls, and how it changes as one of them moves.
//!
//! The overlap's boundary is the part of each hull's boundary that lies inside the other. Green's theorem sums
//! over those parts in any order, so they are never joined up.
//!
//! The *waterline* is the fluid's part of that boundary. Seen from the shape, nothing else moves, so if the shape moves
//! with velocity `u`, the area and its first moments change at the rate `-∫ (1, r) (u · n) ds` along the waterline.

use super::boundary::{Curve, Moments};
use super::convex::Convex;
use super::hull::{Hull, MAX_VERTICES, Placed};
use glam::{DVec2, DVec3};

/// The fluid is grown by this share of the hulls' size, far above rounding and far below single precision. Where the
/// boundaries coincide, the shape's is then inside and the fluid's outside, and the shared part is counted once.
pub(super) const GROWTH: f64 = 1e-12;
/// What single precision may have lost of the outer radius and the normals, as a share of the hulls' size.
const ROUNDING: f64 = 1e-6;
/// A line for each edge, and an arc for each vertex.
const MOST_CURVES: usize = 2 * MAX_VERTICES;
/// Two lines or circles cross at most twice.
const MOST_CUTS: usize = 2 * MOST_CURVES;

/// The part of a shape that is in a fluid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Overlap {
    pub area: f64,
    /// In world axes, from the shape's position.
    pub centroid: DVec2,
    /// The change of the area and of its two first moments, in the shape's moving frame, for each unit that the shape
    /// moves along x, moves along y, and turns about its position.
    pub derivatives: [DVec3; 3],
}

/// The overlap of two hulls, if it has any area.
pub(crate) fn immersion(fluid: &Placed, shape: &Placed) -> Option<Overlap> {
    if !has_area(fluid.hull) || !has_area(shape.hull) {
        return None;
    }
    let size = f64::from(fluid.hull.outer_radius) + f64::from(shape.hull.outer_radius);
    let shape_radius = f64::from(shape.hull.outer_radius) + ROUNDING * size;
    let fluid_hull = Convex::new(fluid, shape.position);
    // The height of the shape's position over the fluid's faces settles most cases: all out, or all in.
    let heights = (0..fluid_hull.count).map(|index| -fluid_hull.normals[index].dot(fluid_hull.vertices[index]));
    let height = heights.fold(f64::NEG_INFINITY, |most, height| if height > most { height } else { most });
    if height > fluid_hull.radius + shape_radius {
        return None;
    }
    if fluid_hull.count >= 3 && height < -shape_radius {
        return Some(whole(shape));
    }

    let fluid_hull = fluid_hull.refined().grown(GROWTH * size);
    let surface = Curves::of(&fluid_hull, |curve| curve.may_pass_within(shape_radius));
    if surface.count == 0 {
        return fluid_hull.contains(DVec2::ZERO).then(|| whole(shape));
    }
    let (sum, derivatives) = integrate(&fluid_hull, &surface, &Convex::new(shape, shape.position).refined());
    // Hulls that only touch overlap by the growth alone.
    let smaller = if fluid.hull.outer_radius < shape.hull.outer_radius { fluid.hull } else { shape.hull };
    let has_area = sum.area > 4.0 * GROWTH * size * f64::from(smaller.outer_radius);
    has_area.then(|| Overlap { area: sum.area, centroid: sum.first / sum.area, derivatives })
}

fn has_area(hull: &Hull) -> bool {
    hull.count >= 3 || hull.radius > 0.0
}

fn whole(shape: &Placed) -> Overlap {
    let mass = shape.hull.mass();
    Overlap {
        area: mass.area,
        centroid: shape.rotation.as_dvec2().rotate(mass.centroid),
        derivatives: [DVec3::ZERO; 3],
    }
}

/// Sums over the overlap's boundary. `surface` is all of the fluid's boundary that is near the shape.
fn integrate(fluid: &Convex, surface: &Curves, shape: &Convex) -> (Moments, [DVec3; 3]) {
    let outline = Curves::of(shape, |_| true);
    let mut sum = Moments::default();
    let mut derivatives = [DVec3::ZERO; 3];
    let mut cuts = Cuts { cuts: [Cut::default(); MOST_CUTS], count: 0 };
    // Both passes find each crossing by the same call, so that their parts meet exactly.
    for curve in outline.as_slice() {
        surface.as_slice().iter().for_each(|other| other.crossings(curve, |point| cuts.add(curve, point)));
        cuts.drain_inside(curve, fluid, |part| {
            sum += Moments::triangle(part.start, part.end);
            sum += part.bulge();
        });
    }
    for curve in surface.as_slice() {
        outline.as_slice().iter().for_each(|other| curve.crossings(other, |point| cuts.add(curve, point)));
        cuts.drain_inside(curve, shape, |part| {
            let bulge = part.bulge();
            sum += Moments::triangle(part.start, part.end);
            sum += bulge;
            for (total, flux) in derivatives.iter_mut().zip(outflow(part, &bulge)) {
                *total -= flux;
            }
        });
    }
    (sum, derivatives)
}

/// `∫ (1, r) (u · n) ds` along a part of the waterline, for `u` each of x, y and `perp(r)`.
#[inline]
pub(super) fn outflow(part: &Curve, bulge: &Moments) -> [DVec3; 3] {
    let middle = 0.5 * (part.start + part.end);
    let chord = part.end - part.start;
    let mean = DVec3::new(1.0, middle.x, middle.y);
    // By the divergence theorem, an arc passes what its chord does, and `∫ (0, u) dA` over the bulge between them.
    let turning = bulge.first.perp() - chord * (chord.length_squared() / 12.0);
    [
        mean * chord.y + DVec3::new(0.0, bulge.area, 0.0),
        mean * -chord.x + DVec3::new(0.0, 0.0, bulge.area),
        mean * -middle.dot(chord) + DVec3::new(0.0, turning.x, turning.y),
    ]
}

/// Some of a hull's boundary.
struct Curves {
    curves: [Curve; MOST_CURVES],
    count: usize,
}

impl Curves {
    #[inline]
    fn of(convex: &Convex, wanted: impl Fn(&Curve) -> bool) -> Self {
        let mut list = Self { curves: Default::default(), count: 0 };
        convex.trace(|curve| {
            if wanted(&curve) {
                list.curves[list.count] = curve;
                list.count += 1;
            }
        });
        list
    }

    #[inline]
    fn as_slice(&self) -> &[Curve] {
        &self.curves[..self.count]
    }
}

#[derive(Clone, Copy, Default)]
struct Cut {
    /// See [`Curve::progress`].
    progress: f64,
    point: DVec2,
}

/// The points where one curve may enter or leave the other hull, in order. A needless cut does no harm.
struct Cuts {
    cuts: [Cut; MOST_CUTS],
    count: usize,
}

impl Cuts {
    #[inline]
    fn add(&mut self, curve: &Curve, point: DVec2) {
        if let Some(progress) = curve.progress_within(point) {
            let mut slot = self.count;
            while slot > 0 && self.cuts[slot - 1].progress > progress {
                self.cuts[slot] = self.cuts[slot - 1];
                slot -= 1;
            }
            self.cuts[slot] = Cut { progress, point };
            self.count += 1;
        }
    }

    /// Visits the parts of `curve` that are inside `other`, and forgets the cuts.
    #[inline]
    fn drain_inside(&mut self, curve: &Curve, other: &Convex, mut visit: impl FnMut(&Curve)) {
        let mut start = curve.start;
        for end in self.cuts[..self.count].iter().map(|cut| cut.point).chain([curve.end]) {
            let part = Curve { start, end, ..*curve };
            if other.contains(part.middle()) {
                visit(&part);
            }
            start = end;
        }
        self.count = 0;
    }
}
