//! The scenes themselves. Each takes the factor by which to multiply its bodies.

use super::draft::{Draft, assortment, body, capsule, circle, drum, fixed, pin, rectangle, round, segment};
pub use super::mixed::{rubble, truck_on_pile};
pub use super::showcase::showcase;

/// A count at this scale.
pub fn scaled(count: u32, scale: f64) -> u32 {
    ((f64::from(count) * scale).round() as u32).max(1)
}

/// The numbers from 0 to below `count`, for use in coordinates.
fn up_to(count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(f64::from)
}

pub fn grid(outer: u32, inner: u32) -> impl Iterator<Item = (f64, f64)> {
    up_to(outer).flat_map(move |i| up_to(inner).map(move |j| (i, j)))
}

fn add_pyramid(draft: &mut Draft, rows: u32, left: f64, floor: f64) {
    for row in 0..rows {
        let i = f64::from(row);
        for j in up_to(rows - row) {
            draft.add(body(left + (0.5 * (i + 1.0) + j), floor + (i + 0.5), [rectangle(1.0, 1.0)]));
        }
    }
}

fn add_mixers(draft: &mut Draft, count: u32) {
    let shapes = assortment(0.25);
    for d in 0..count {
        let x = f64::from(12 * (d % 20));
        let y = f64::from(12 * (d / 20));
        let spin = 0.6 + 0.1 * f64::from(d % 5);
        draft.add(body(x, y, drum(7.0, 0.4)).with("type", "kinematic").with("angular_velocity", spin));
        for k in 0..100 {
            let shape = shapes[(k + k / 10) as usize % 5].clone();
            draft.add(body(x + 0.55 * f64::from(k % 10) - 2.5, y + 0.55 * f64::from(k / 10) - 2.5, [shape]));
        }
    }
}

pub fn many_pyramids(scale: f64) -> Draft {
    let rows = scaled(20, scale);
    let mut draft = Draft::new(200).with("sleep", false);
    draft.add(fixed(0.0, 0.0, up_to(rows).map(|i| segment([-111.0, 11.0 * i], [111.0, 11.0 * i]))));
    for (i, j) in grid(rows, 20) {
        add_pyramid(&mut draft, 10, 11.0 * j - 109.5, 11.0 * i);
    }
    draft
}

pub fn large_pyramid(scale: f64) -> Draft {
    let rows = scaled(100, scale.sqrt());
    let width = f64::from(rows);
    let mut draft = Draft::new(500).with("sleep", false);
    draft.add(fixed(0.0, -1.0, [rectangle(2.0 * width, 2.0)]));
    add_pyramid(&mut draft, rows, -width / 2.0, 0.0);
    draft
}

pub fn tumbler(scale: f64) -> Draft {
    let rows = scaled(45, scale.sqrt());
    let side = f64::from(2 * rows + 10) / 5.0;
    let mut draft = Draft::new(750);
    let ground = draft.add(fixed(0.0, 0.0, []));
    let drum = draft.add(body(0.0, side / 2.0, drum(side, 1.0).map(|wall| wall.with("density", 50))));
    for (i, j) in grid(rows, rows) {
        draft.add(body(0.4 * j - (side / 2.0 - 1.0), 0.4 * i + 1.0, [rectangle(0.25, 0.25)]));
    }
    let motor = serde_json::json!({"speed": 25f64.to_radians(), "max_force": 1e8 * scale * scale.sqrt()});
    draft.join(pin(ground, drum, [0.0, side / 2.0], [0.0, 0.0]).with("motor", motor));
    draft
}

pub fn smash(scale: f64) -> Draft {
    let [columns, rows] = [120, 80].map(|count| scaled(count, scale.sqrt()));
    let side = f64::from(rows) / 10.0;
    let mut draft = Draft::new(300).with("gravity", [0, 0]);
    draft.add(body(-16.0 - side / 2.0, 0.0, [rectangle(side, side).with("density", 8)]).with("velocity", [40, 0]));
    for (i, j) in grid(columns, rows) {
        draft.add(body(30.0 + 0.4 * i, 0.4 * (j - f64::from(rows / 2)), [rectangle(0.4, 0.4)]).with("asleep", true));
    }
    draft
}

pub fn joint_grid(scale: f64) -> Draft {
    let side = scaled(100, scale.sqrt());
    let ghost = circle(0.4).with("collision_filter", [2, !2u32]);
    let mut draft = Draft::new(500).with("sleep", false);
    for (column, row) in grid(side, side) {
        let hangs = row == 0.0 && (column - f64::from(side / 2)).abs() <= 3.0;
        let make = if hangs { fixed } else { body };
        let this = draft.add(make(column, 0.0 - row, [ghost.clone()]));
        if row > 0.0 {
            draft.join(pin(this - 1, this, [0.0, -0.5], [0.0, 0.5]));
        }
        if column > 0.0 {
            draft.join(pin(this - side as usize, this, [0.5, 0.0], [-0.5, 0.0]));
        }
    }
    draft
}

pub fn mixers(scale: f64) -> Draft {
    let mut draft = Draft::new(300);
    add_mixers(&mut draft, scaled(200, scale));
    draft
}

/// An upright capsule of a ragdoll, placed by its upper end.
struct Limb {
    parent: Option<usize>,
    x: f64,
    top: f64,
    length: f64,
}

const LIMBS: [Limb; 10] = [
    Limb { parent: None, x: 0.0, top: 1.5, length: 0.6 },
    Limb { parent: Some(0), x: 0.0, top: 1.85, length: 0.25 },
    Limb { parent: Some(0), x: -0.08, top: 0.9, length: 0.45 },
    Limb { parent: Some(2), x: -0.08, top: 0.45, length: 0.45 },
    Limb { parent: Some(0), x: -0.2, top: 1.45, length: 0.3 },
    Limb { parent: Some(4), x: -0.2, top: 1.15, length: 0.3 },
    Limb { parent: Some(0), x: 0.08, top: 0.9, length: 0.45 },
    Limb { parent: Some(6), x: 0.08, top: 0.45, length: 0.45 },
    Limb { parent: Some(0), x: 0.2, top: 1.45, length: 0.3 },
    Limb { parent: Some(8), x: 0.2, top: 1.15, length: 0.3 },
];
const HEAD: usize = 1;

/// `sway` is the sideways speed for each metre of height.
fn add_ragdoll(draft: &mut Draft, x: f64, y: f64, sway: f64) {
    for (k, limb) in LIMBS.iter().enumerate() {
        let half = limb.length / 2.0;
        let shape = capsule([0.0, 0.06 - half], [0.0, half - 0.06], 0.06);
        let this = draft.add(body(x + limb.x, y + limb.top - half, [shape]).with("velocity", [sway * limb.top, 0.0]));
        let Some(index) = limb.parent else { continue };
        let parent = &LIMBS[index];
        let height = if k == HEAD { limb.top - limb.length } else { limb.top };
        let on_parent = [limb.x - parent.x, height - parent.top + parent.length / 2.0];
        draft.join(pin(this - k + index, this, on_parent, [0.0, height - limb.top + half]).with("limits", [-1.2, 1.2]));
    }
}

pub fn ragdolls(scale: f64) -> Draft {
    let count = scaled(1000, scale);
    let tile = |(row, x): (f64, f64)| rectangle(1.0, 0.5).with("offset", [x - 4.0, 12.0 * row]);
    let mut draft = Draft::new(300).with("sleep", false);
    draft.add(fixed(0.0, 0.0, grid(count.div_ceil(100), 308).map(tile)));
    for d in 0..count {
        let x = 3 * (d % 100);
        let y = 12 * (d / 100) + 2 + d % 7;
        add_ragdoll(&mut draft, x.into(), y.into(), 0.3 * (f64::from(d % 5) - 2.0));
    }
    draft
}

pub fn debris(scale: f64) -> Draft {
    let count = scaled(50_000, scale);
    let side = count.isqrt() + 1;
    let shapes = assortment(0.25);
    let mut draft = Draft::new(200).with("gravity", [0, 0]).with("sleep", false);
    for k in 0..count {
        let velocity = [12.9898, 78.233].map(|rate| round(2.0 * libm::sin(rate * f64::from(k)), 3));
        let piece = body(f64::from(2 * (k % side)), f64::from(2 * (k / side)), [shapes[k as usize % 5].clone()]);
        draft.add(piece.with("angular_velocity", f64::from(k % 7) - 3.0).with("velocity", velocity));
    }
    draft
}

pub fn mostly_asleep(scale: f64) -> Draft {
    let rows = scaled(200, scale);
    let mut draft = Draft::new(300);
    add_mixers(&mut draft, scaled(20, scale));
    for i in up_to(rows) {
        draft.add(fixed(750.0, -20.25 - 3.0 * i, [rectangle(1510.0, 0.5)]));
    }
    for (i, j) in grid(rows, 1000) {
        draft.add(body(1.5 * j, -19.5 - 3.0 * i, [rectangle(1.0, 1.0)]).with("asleep", true));
    }
    draft
}
