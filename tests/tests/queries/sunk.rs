//! Shapes that are sunk in hills, or within their skin of them, reach the buried ends and inner sides of the ground's parts.

use crate::hills::{ground, random_line};
use crate::oracle::Figure;
use crate::tiles::Frame;
use crate::{all, assert_none, low_step, require};
use fastrand::Rng;
use skerry2d::prelude::*;

const CLOSE: f64 = 1e-4;
/// No mover reaches further to either side, with its skin. Lengths here are in tiles.
const HALF_WIDTH: f64 = 0.45;

struct Hills {
    frame: Frame,
    line: Vec<DVec2>,
    rounding: f64,
    world: World,
}

/// Where a mover rests on the hills.
struct Rest {
    center: DVec2,
    normal: DVec2,
}

impl Hills {
    fn random(rng: &mut Rng) -> Self {
        let frame = Frame::random(rng);
        let step = [0.02, 0.1, 0.25][rng.usize(..3)];
        let line = random_line(rng, step);
        let rounding = [0.0, 0.05, 0.125, 0.3][rng.usize(..4)];
        let world = ground(&line, rounding, &frame, rng);
        Self { frame, line, rounding, world }
    }

    fn place(&self, shape: &Shape, center: DVec2) -> PlacedShape {
        PlacedShape::new(shape, self.frame.point(center), self.frame.angle).unwrap()
    }

    fn drop(&self, shape: &Shape, x: f64) -> Rest {
        let (start, fall) = (DVec2::new(x, 4.0), 4.0 * DVec2::NEG_Y);
        let hit = self.world.cast_shape(&self.place(shape, start), self.frame.vector(fall), all()).unwrap().unwrap();
        Rest { center: start + fall * hit.fraction, normal: self.frame.direction(hit.normal) }
    }

    /// Whether a mover at `x` can reach `point`, and that is on a slope with this normal or on a crest that it leads off.
    fn has_normal(&self, x: f64, point: DVec2, normal: Vec2) -> bool {
        let normal = self.frame.direction(normal);
        let on_core =
            self.frame.direction((point - self.frame.origin).as_vec2()) / self.frame.tile - normal * self.rounding;
        let on_slope = |ends: &[DVec2]| {
            Figure::path(ends).distance_to(on_core) < CLOSE
                && normal.distance((ends[1] - ends[0]).perp().normalize()) < CLOSE
        };
        let on_crest = |points: &[DVec2]| {
            let leads_off = [points[0], points[2]].iter().all(|&next| normal.dot(next - points[1]) < CLOSE);
            on_core.distance(points[1]) < CLOSE && normal.y > 0.0 && leads_off
        };
        (on_core.x - x).abs() < HALF_WIDTH + self.rounding
            && (self.line.windows(2).any(on_slope) || self.line.windows(3).any(on_crest))
    }
}

/// Calls `check` with movers at rest near the joints of hills, and a depth of up to a tenth of a tile. Reports all that fail.
fn for_movers(check: impl Fn(&Hills, &Shape, Rest, f64, &mut Rng) -> Result<(), String>) {
    let mut failures = Vec::new();
    for seed in 0..200 * skerry2d_tests::effort() {
        let rng = &mut Rng::with_seed(seed);
        let hills = Hills::random(rng);
        let tile = hills.frame.tile as f32;
        let movers = [
            Shape::circle(0.3 * tile),
            Shape::capsule([0.0, -0.25 * tile], [0.0, 0.25 * tile], 0.25 * tile),
            Shape::rectangle(0.5 * tile, 0.8 * tile),
            Shape::rectangle(0.4 * tile, 0.4 * tile).rounded(0.1 * tile),
        ];
        for (index, shape) in movers.iter().enumerate().cycle().take(20) {
            let x = f64::from(rng.u8(5..9)) + 0.8 * (rng.f64() - 0.5);
            let depth = 0.1 * rng.f64();
            if let Err(cause) = check(&hills, shape, hills.drop(shape, x), depth, rng) {
                let Hills { rounding, world, .. } = &hills;
                let shapes = world.shapes().count();
                failures.push(format!(
                    "seed {seed}, {shapes} shapes rounded by {rounding}, mover {index} at {x}, {depth} deep: {cause}"
                ));
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn a_shape_that_is_sunk_in_hills_touches_only_their_outline() {
    for_movers(|hills, shape, rest, depth, _| {
        let mover = hills.place(shape, rest.center - depth * DVec2::Y);
        let contacts = hills.world.shape_contacts(&mover, 0.0, all()).unwrap();
        let is_right = (depth < CLOSE || !contacts.is_empty())
            && contacts.iter().all(|contact| hills.has_normal(rest.center.x, contact.point, contact.normal));
        require(is_right, || format!("{contacts:?}"))
    });
}

#[test]
fn a_shape_that_slides_within_its_skin_is_stopped_only_by_the_outline_and_never_enters_it() {
    for_movers(|hills, shape, rest, depth, rng| {
        let Hills { frame, world, .. } = hills;
        let clearance = 0.02;
        let start = rest.center + clearance * DVec2::Y;
        let by = rest.normal.perp() * if rng.bool() { 1.0 } else { -1.0 };
        let skin = ((clearance + depth) * frame.tile) as f32;
        let mover = hills.place(shape, start);
        let hit = world.cast_shape_with_skin(&mover, frame.vector(by), skin, all()).unwrap();
        let way = by * hit.map_or(1.0, |hit| hit.fraction);
        if let Some(passed) = world.cast_shape(&mover, frame.vector(way), all()).unwrap() {
            return Err(format!("{hit:?} comes after {passed:?}"));
        }
        let Some(hit) = hit else { return Ok(()) };
        let is_right =
            frame.direction(hit.normal).dot(by) < 0.0 && hills.has_normal((start + way).x, hit.point, hit.normal);
        require(is_right, || format!("by {by}: {hit:?}"))
    });
}

#[test]
fn a_low_step_is_not_taken_for_a_valley() {
    for seed in 0..2000 * skerry2d_tests::effort() {
        let rng = &mut Rng::with_seed(seed);
        let radius = [0.0, 0.05, 0.1, 0.3][rng.usize(..4)];
        let rise = 0.002 + 0.1 * rng.f64() * rng.f64();
        let (world, ids) = low_step(-0.5, rise, radius);
        let shape = [Shape::circle(0.1), Shape::rectangle(0.2, 0.2)][rng.usize(..2)].clone();
        let skin = 0.002 + 0.03 * rng.f32();
        let mover = PlacedShape::new(&shape, [-1.2, 0.101], 0.0).unwrap();
        let [joined, alone] = [all(), all().excluding(ids[0])]
            .map(|filter| world.cast_shape_with_skin(&mover, [1.5, 0.0], skin, filter).unwrap().unwrap());
        assert!(joined.fraction == alone.fraction && joined.normal.x < 0.0, "seed {seed}: {joined:?}, {alone:?}");
    }
}
