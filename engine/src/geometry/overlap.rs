//! The exact overlap of two hulls, and how it changes as one of them moves.
//!
//! The overlap's boundary is the part of each hull's boundary that lies inside the other. Green's theorem sums
//! over those parts in any order, so they are never joined up.

use super::boundary::{Moments, Stretch};
use super::convex::Convex;
use super::hull::{Hull, MAX_VERTICES, Placed};
use glam::{DVec2, DVec3};

/// The fluid is grown by this share of the hulls' size, far above rounding and far below single precision. Where the
/// boundaries coincide, the shape's is then inside and the fluid's outside, and the stretch is counted once.
const GROWTH: f64 = 1e-12;
const MOST_STRETCHES: usize = 2 * MAX_VERTICES;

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
    // The outer radius and the stored normals are rounded to single precision.
    let size = f64::from(fluid.hull.outer_radius) + f64::from(shape.hull.outer_radius);
    let reach = f64::from(shape.hull.outer_radius) + 1e-6 * size;
    let pool = Convex::new(fluid, shape.position);
    let heights = (0..pool.count).map(|index| -pool.normals[index].dot(pool.vertices[index]));
    let height = heights.fold(f64::NEG_INFINITY, |most, height| if height > most { height } else { most });
    if height > pool.radius + reach {
        return None;
    }
    if pool.count >= 3 && height < -reach {
        return Some(whole(shape));
    }

    let pool = pool.refined().grown(GROWTH * size);
    let shore = Stretches::of(&pool, |stretch| stretch.may_pass_within(reach));
    if shore.count == 0 {
        return pool.contains(DVec2::ZERO).then(|| whole(shape));
    }
    let (sum, derivatives) = integrate(&pool, &shore, &Convex::new(shape, shape.position).refined());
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

/// Sums over the overlap's boundary. `shore` is all of the pool's boundary that is near the body.
fn integrate(pool: &Convex, shore: &Stretches, body: &Convex) -> (Moments, [DVec3; 3]) {
    let skin = Stretches::of(body, |_| true);
    let mut sum = Moments::default();
    let mut derivatives = [DVec3::ZERO; 3];
    let mut cuts = Cuts { cuts: [(0.0, DVec2::ZERO); 2 * MOST_STRETCHES], count: 0 };
    // Both passes find each crossing by the same call, so that their parts meet exactly.
    for stretch in skin.as_slice() {
        shore.as_slice().iter().for_each(|other| other.crossings(stretch, |point| cuts.add(stretch, point)));
        cuts.drain_inside(stretch, pool, |part| {
            sum += Moments::triangle(part.start, part.end);
            sum += part.bulge();
        });
    }
    for stretch in shore.as_slice() {
        skin.as_slice().iter().for_each(|other| stretch.crossings(other, |point| cuts.add(stretch, point)));
        cuts.drain_inside(stretch, body, |part| {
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
fn outflow(part: &Stretch, bulge: &Moments) -> [DVec3; 3] {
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
struct Stretches {
    stretches: [Stretch; MOST_STRETCHES],
    count: usize,
}

impl Stretches {
    #[inline]
    fn of(convex: &Convex, wanted: impl Fn(&Stretch) -> bool) -> Self {
        let mut list = Self { stretches: Default::default(), count: 0 };
        convex.trace(|stretch| {
            if wanted(&stretch) {
                list.stretches[list.count] = stretch;
                list.count += 1;
            }
        });
        list
    }

    #[inline]
    fn as_slice(&self) -> &[Stretch] {
        &self.stretches[..self.count]
    }
}

/// The points where one stretch may enter or leave the other hull, in order. A needless cut does no harm.
struct Cuts {
    cuts: [(f64, DVec2); 2 * MOST_STRETCHES],
    count: usize,
}

impl Cuts {
    #[inline]
    fn add(&mut self, stretch: &Stretch, point: DVec2) {
        let progress = stretch.progress(point);
        // The end of half a turn may round to either side of it.
        if progress > 0.0 && progress < stretch.progress(stretch.end).abs() {
            let mut slot = self.count;
            while slot > 0 && self.cuts[slot - 1].0 > progress {
                self.cuts[slot] = self.cuts[slot - 1];
                slot -= 1;
            }
            self.cuts[slot] = (progress, point);
            self.count += 1;
        }
    }

    /// Visits the parts of `stretch` that are inside `other`, and forgets the cuts.
    #[inline]
    fn drain_inside(&mut self, stretch: &Stretch, other: &Convex, mut visit: impl FnMut(&Stretch)) {
        let mut start = stretch.start;
        for end in self.cuts[..self.count].iter().map(|cut| cut.1).chain([stretch.end]) {
            let part = Stretch { start, end, ..*stretch };
            if other.contains(part.middle()) {
                visit(&part);
            }
            start = end;
        }
        self.count = 0;
    }
}
