//! The walker's ground: a meadow, which a hardcore course breaks with stumps, stairs and pits.

use super::draws::Draws;
use super::{SCALE, VIEW};
use skerry2d::{DVec2, Shape};

/// The distance between the ground's points, in metres. Obstacles are measured in it.
pub const STRIDE: f64 = 14.0 / SCALE;
pub const POINTS: usize = 200;
/// The height at the start, to which the meadow keeps coming back.
pub const LEVEL: f64 = VIEW[1] / 4.0;
/// The points of the flat stretch at the start.
pub const START_POINTS: usize = 20;
const PIT_DEPTH: f64 = 4.0;
/// The length of each step of the stairs. It is one stride high.
const TREAD: i64 = 4;

#[derive(Default)]
struct Course {
    /// One for each point so far. The last stretch may go on past the end.
    heights: Vec<f64>,
    blocks: Vec<Shape>,
    /// The meadow's rise from one point to the next.
    slope: f64,
}

/// The ground's chain, and then its blocks.
pub fn shapes(draws: &mut Draws, is_hardcore: bool) -> impl Iterator<Item = Shape> + use<> {
    let mut course = Course::default();
    course.meadow(START_POINTS as i64, draws);
    while course.heights.len() <= POINTS {
        // This is drawn even where an obstacle has a length of its own.
        let mut length = draws.integer(5, 10);
        if is_hardcore {
            match draws.integer(1, 4) {
                _ if course.heights.len() == POINTS => break,
                1 => course.stump(draws.integer(1, 3)),
                2 => course.stairs(if draws.uniform(0.0, 1.0) > 0.5 { 1 } else { -1 }, draws.integer(3, 5)),
                _ => course.pit(draws.integer(3, 5)),
            }
            if course.heights.len() > POINTS {
                break;
            }
            length = draws.integer(5, 10);
        }
        course.heights.push(course.height());
        course.meadow(length - 1, draws);
    }
    let point = |(k, &height): (usize, &f64)| DVec2::new(k as f64 * STRIDE, height).as_vec2();
    [Shape::chain(course.heights[..POINTS].iter().enumerate().map(point))].into_iter().chain(course.blocks)
}

impl Course {
    fn height(&self) -> f64 {
        self.heights.last().copied().unwrap_or(LEVEL)
    }

    /// Adds a block whose lowest corner is so many strides from where the next point would be on level ground.
    fn block(&mut self, corner: [f64; 2], size: [f64; 2]) {
        let size = DVec2::from(size) * STRIDE;
        let here = DVec2::new(self.heights.len() as f64 * STRIDE, self.height());
        let middle = here + DVec2::from(corner) * STRIDE + size / 2.0;
        self.blocks.push(Shape::rectangle(size.x as f32, size.y as f32).offset(middle.as_vec2()));
    }

    /// Adds points that are so many strides above the last one.
    fn extend(&mut self, rises: impl Iterator<Item = f64>) {
        let height = self.height();
        self.heights.extend(rises.map(|rise| height + rise * STRIDE));
    }

    fn meadow(&mut self, length: i64, draws: &mut Draws) {
        for _ in 0..length {
            let offset = self.height() - LEVEL;
            self.slope = 0.8 * self.slope - if offset == 0.0 { 0.0 } else { 0.01_f64.copysign(offset) };
            if (START_POINTS + 1..POINTS).contains(&self.heights.len()) {
                self.slope += draws.uniform(-1.0, 1.0) / SCALE;
            }
            self.heights.push(self.height() + self.slope);
        }
    }

    fn stump(&mut self, size: i64) {
        self.block([0.0, 0.0], [size as f64; 2]);
        self.extend((0..size).map(|_| 0.0));
    }

    /// The ground runs as a ramp within the steps. `direction` is 1 for up, and -1 for down.
    fn stairs(&mut self, direction: i64, count: i64) {
        for step in 0..count {
            self.block([(step * TREAD) as f64, (step * direction - 1) as f64], [TREAD as f64, 1.0]);
        }
        let rise = |k: i64| if k == 0 { 0.0 } else { (k * direction - 1) as f64 / TREAD as f64 };
        self.extend((0..count * TREAD).map(rise));
    }

    /// A block stands at each side. `width` is from the start of one to the start of the other.
    fn pit(&mut self, width: i64) {
        for start in [0.0, width as f64] {
            self.block([start, -PIT_DEPTH], [1.0, PIT_DEPTH]);
        }
        self.extend((0..width + 2).map(|k| if (1..=width).contains(&k) { -PIT_DEPTH } else { 0.0 }));
    }
}
