//! The scenes whose masses differ as those of a game do.

use super::catalog::{grid, scaled};
use super::draft::{Draft, body, circle, fixed, pin, polygon, rectangle, round};
use skerry2d::glam::DVec2;

/// A block's size, and the number of lines by which it is cut.
const BLOCK: DVec2 = DVec2::new(2.0, 1.5);
const CUTS: usize = 7;

/// Numbers from 0 to 1 that never change, as a library's might: Knuth's linear congruential generator of MMIX.
struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// The part of a convex outline that lies ahead of `point` along `normal`.
fn clipped(outline: &[DVec2], point: DVec2, normal: DVec2) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (from, to) in sides(outline) {
        let [here, next] = [from, to].map(|corner| normal.dot(corner - point));
        if here > 0.0 {
            kept.push(from);
        }
        if (here > 0.0) != (next > 0.0) {
            kept.push(from + (to - from) * (here / (here - next)));
        }
    }
    kept
}

fn sides(outline: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// One block's pieces, less the crumbs that a game would drop.
fn shards(dice: &mut Dice) -> Vec<Vec<DVec2>> {
    let mut pieces = vec![vec![DVec2::ZERO, BLOCK * DVec2::X, BLOCK, BLOCK * DVec2::Y]];
    for _ in 0..CUTS {
        let point = BLOCK * DVec2::new(dice.roll(), dice.roll());
        let (sine, cosine) = libm::sincos(std::f64::consts::PI * dice.roll());
        let halves =
            |piece: &Vec<DVec2>| [1.0, -1.0].map(|side| clipped(piece, point, side * DVec2::new(cosine, sine)));
        pieces = pieces.iter().flat_map(halves).filter(|half| !half.is_empty()).collect();
    }
    pieces.retain(|piece| {
        let area = 0.5 * sides(piece).map(|(from, to)| from.perp_dot(to)).sum::<f64>();
        area > 0.005 && piece.len() <= 8 && sides(piece).all(|(from, to)| from.distance(to) > 0.03)
    });
    pieces
}

/// A floor at y = 0 from x = `left` to `right`, and a wall at each end.
fn add_trough(draft: &mut Draft, left: f64, right: f64) {
    draft.add(fixed((left + right) / 2.0, -1.0, [rectangle(right - left + 4.0, 2.0)]));
    for x in [left - 1.0, right + 1.0] {
        draft.add(fixed(x, 29.0, [rectangle(2.0, 60.0)]));
    }
}

pub fn rubble(scale: f64) -> Draft {
    let [rows, columns] = [8, 20].map(|count| scaled(count, scale.sqrt()));
    let mut dice = Dice(1);
    let mut draft = Draft::new(400).with("sleep", false);
    add_trough(&mut draft, -2.0, 2.9 * f64::from(columns) + 2.0);
    for (row, column) in grid(rows, columns) {
        for piece in shards(&mut dice) {
            let middle = piece.iter().sum::<DVec2>() / piece.len() as f64;
            let corners = piece.iter().map(|&corner| (corner - middle).to_array().map(|value| round(value, 5)));
            let [x, y] = [2.9 * column + 1.3 * middle.x, 1.0 + 2.5 * row + 1.3 * middle.y].map(|value| round(value, 5));
            draft.add(body(x, y, [polygon(corners)]));
        }
    }
    draft
}

pub fn truck_on_pile(scale: f64) -> Draft {
    let columns = scaled(500, scale).max(8);
    let width = 0.55 * f64::from(columns);
    let mut dice = Dice(1);
    let mut draft = Draft::new(400).with("sleep", false);
    let truck = draft.add(body(width / 2.0, 7.0, [rectangle(3.0, 0.6).with("density", 660)]));
    for x in [-1.0, 1.0] {
        let wheel = draft.add(body(width / 2.0 + x, 6.4, [circle(0.4).with("density", 40)]));
        draft.join(pin(truck, wheel, [x, -0.6], [0.0, 0.0]));
    }
    add_trough(&mut draft, 0.0, width);
    for (row, column) in grid(10, columns) {
        let shape = if dice.roll() < 0.5 { circle(0.25) } else { rectangle(0.45, 0.45) };
        draft.add(body(round(0.28 + 0.55 * column + 0.02 * dice.roll(), 5), 0.3 + 0.55 * row, [shape]));
    }
    draft
}
