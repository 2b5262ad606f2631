//! Terrain on a grid, built in many ways, and its outline in closed form.

use crate::oracle::unit;
use fastrand::Rng;
use skerry2d::prelude::*;

/// The terrain fills columns `0..COLUMNS` from row 0 up to each one's height. Lengths here are in tiles.
pub const COLUMNS: usize = 8;

/// What the terrain is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Make {
    Boxes,
    Triangles,
    /// Boxes that reach halfway into the next one along the row.
    OverlappingBoxes,
    /// A closed chain around each tile.
    Outlines,
    Polygon,
    Segments,
    Chain,
    /// Boxes whose cores are the tiles, grown by the rounding.
    RoundedBoxes,
    Capsules,
}

impl Make {
    pub const ALL: [Self; 9] = [
        Self::Boxes,
        Self::Triangles,
        Self::OverlappingBoxes,
        Self::Outlines,
        Self::Polygon,
        Self::Segments,
        Self::Chain,
        Self::RoundedBoxes,
        Self::Capsules,
    ];

    pub fn rounding(self) -> f64 {
        if matches!(self, Self::RoundedBoxes | Self::Capsules) { 0.125 } else { 0.0 }
    }
}

/// Where the grid is in the world.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: DVec2,
    pub angle: f64,
    pub tile: f64,
    pub units_per_meter: f64,
}

impl Frame {
    pub fn random(rng: &mut Rng) -> Self {
        let (tile, units_per_meter) = [(1.0, 1.0), (0.1, 1.0), (32.0, 32.0), (32.0, 1.0)][rng.usize(..4)];
        let origin = [DVec2::ZERO, DVec2::new(34.0, -7.0), DVec2::new(100_000.3, -100_000.7)][rng.usize(..3)];
        let angle = [0.0, std::f64::consts::FRAC_PI_2, 7.0 * rng.f64()][rng.usize(..3)];
        Self { origin, angle, tile, units_per_meter }
    }

    pub fn vector(&self, in_tiles: DVec2) -> DVec2 {
        unit(self.angle).rotate(in_tiles * self.tile)
    }

    pub fn point(&self, in_tiles: DVec2) -> DVec2 {
        self.origin + self.vector(in_tiles)
    }

    /// A direction of the world, in the grid's axes.
    pub fn direction(&self, direction: Vec2) -> DVec2 {
        unit(-self.angle).rotate(direction.as_dvec2())
    }

    /// A world with these shapes on one static body, in a random order of id.
    pub fn world_of(&self, mut shapes: Vec<Shape>, rng: &mut Rng) -> World {
        rng.shuffle(&mut shapes);
        let mut world =
            World::new(Settings::default().threads(1).units_per_meter(self.units_per_meter as f32)).unwrap();
        world.add_body(Body::fixed().at(self.origin).angle(self.angle).shapes(shapes)).unwrap();
        world
    }

    /// One millimetre, in tiles.
    pub fn millimeter(&self) -> f64 {
        1e-3 * self.units_per_meter / self.tile
    }
}

#[derive(Debug)]
pub struct Terrain {
    pub make: Make,
    pub frame: Frame,
    pub heights: [u8; COLUMNS],
    /// How far each shape may be from its place along each axis, in tiles.
    pub jitter: f64,
    pub on_one_body: bool,
}

impl Terrain {
    pub fn random(rng: &mut Rng, make: Make, is_flat: bool) -> Self {
        let frame = Frame::random(rng);
        let mut height = 2;
        let heights = std::array::from_fn(|_| {
            if !is_flat && rng.u8(..3) == 0 {
                height = rng.u8(1..4);
            }
            height
        });
        // Two shapes are then at most 0.85 mm apart.
        let jitter = if rng.u8(..3) == 0 { 0.3 * frame.millimeter() } else { 0.0 };
        Self { make, frame, heights, jitter, on_one_body: rng.bool() }
    }

    /// The corners of the upper outline, from left to right, one tile apart.
    pub fn outline(&self) -> Vec<DVec2> {
        let mut at = DVec2::ZERO;
        let mut points = vec![at];
        for height in self.heights.into_iter().chain([0]).map(f64::from) {
            while at.y != height {
                at.y += (height - at.y).signum();
                points.push(at);
            }
            at.x += 1.0;
            points.push(at);
        }
        points.pop();
        points
    }

    /// Builds it, with the shapes in a random order of id.
    pub fn world(&self, rng: &mut Rng) -> World {
        let Frame { origin, angle, tile, units_per_meter } = self.frame;
        let mut world = World::new(Settings::default().threads(1).units_per_meter(units_per_meter as f32)).unwrap();
        let ground = world.add_body(Body::fixed().at(origin).angle(angle)).unwrap();
        let mut shapes = self.shapes(rng);
        rng.shuffle(&mut shapes);
        for (place, shape) in shapes {
            let place = place + crate::oracle::scatter(rng, self.jitter);
            if self.on_one_body {
                world.add_shape(ground, shape.offset((place * tile).as_vec2())).unwrap();
            } else {
                let kind = [BodyType::Static, BodyType::Kinematic][rng.usize(..2)];
                world.add_body(Body::new(kind).at(self.frame.point(place)).angle(angle).shape(shape)).unwrap();
            }
        }
        world
    }

    /// Each shape, after its place in tiles.
    fn shapes(&self, rng: &mut Rng) -> Vec<(DVec2, Shape)> {
        let scaled = |point: DVec2| (point * self.frame.tile).as_vec2();
        let radius = (self.make.rounding() * self.frame.tile) as f32;
        let square = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        let outline = self.outline();
        let links = outline.windows(2).map(|ends| (ends[0], scaled(ends[1] - ends[0])));
        let cells = (0..COLUMNS).flat_map(|column| (0..self.heights[column]).map(move |row| (column, row)));
        let place = |(column, row): (usize, u8)| DVec2::new(column as f64, row.into());
        match self.make {
            Make::Boxes | Make::RoundedBoxes => {
                cells.map(|cell| (place(cell), Shape::polygon(square.map(scaled)).rounded(radius))).collect()
            }
            Make::Triangles => {
                let halves = |cell| {
                    let first = rng.usize(..2);
                    let half = |start: usize| Shape::polygon([0, 1, 2].map(|k| scaled(square[(start + k) % 4])));
                    [(place(cell), half(first)), (place(cell), half(first + 2))]
                };
                cells.flat_map(halves).collect()
            }
            Make::OverlappingBoxes => {
                let wide = |(column, row): (usize, u8)| {
                    let has_next = self.heights.get(column + 1).is_some_and(|&height| row < height);
                    let size = DVec2::new(if has_next { 1.5 } else { 1.0 }, 1.0);
                    (place((column, row)), Shape::polygon(square.map(|corner| scaled(corner * size))))
                };
                cells.map(wide).collect()
            }
            Make::Outlines => cells.map(|cell| (place(cell), Shape::closed_chain(square.map(scaled)))).collect(),
            Make::Polygon => vec![(DVec2::ZERO, Shape::polygon(outline.iter().copied().map(scaled)))],
            Make::Chain => vec![(DVec2::ZERO, Shape::chain(outline.iter().copied().map(scaled)))],
            Make::Segments => links.map(|(start, end)| (start, Shape::segment(Vec2::ZERO, end))).collect(),
            Make::Capsules => links.map(|(start, end)| (start, Shape::capsule(Vec2::ZERO, end, radius))).collect(),
        }
    }

    /// The signed distance to a box with this half size. It is exact unless the box overlaps two columns' cores.
    pub fn distance(&self, center: DVec2, half: DVec2) -> f64 {
        let to_column = |column: usize| {
            let own_half = 0.5 * DVec2::new(1.0, self.heights[column].into());
            let excess = (center - DVec2::new(column as f64, 0.0) - own_half).abs() - own_half - half;
            if excess.min_element() > 0.0 { excess.length() } else { excess.max_element() }
        };
        (0..COLUMNS).map(to_column).min_by(f64::total_cmp).unwrap() - self.make.rounding()
    }

    /// Whether a rounded box is within `close` of a face or an outer corner of the outline that has this normal.
    pub fn has_normal_at(&self, center: DVec2, half: DVec2, radius: f64, normal: DVec2, close: f64) -> bool {
        let outline = self.outline();
        let radius = radius + self.make.rounding();
        let on_face = |ends: &[DVec2]| {
            let along = ends[1] - ends[0];
            let offset = center - ends[0].midpoint(ends[1]);
            let height = along.perp().dot(offset) - along.perp().abs().dot(half) - radius;
            let overhang = along.dot(offset).abs() - along.abs().dot(half) - 0.5;
            // An arc stays within `close` of its tangent for some way.
            let is_over = overhang < close + (2.0 * radius * close).sqrt();
            normal.distance(along.perp()) < 1e-4 && height.abs() < close && is_over
        };
        let on_corner = |points: &[DVec2]| {
            let is_outer = (points[1] - points[0]).perp_dot(points[2] - points[1]) < 0.0;
            let leads_off = [points[0], points[2]].iter().all(|&next| normal.dot(next - points[1]) < 0.0);
            let nearest_on_core = points[1].clamp(center - half, center + half);
            is_outer && leads_off && nearest_on_core.distance(points[1] + normal * radius) < 2.0 * close
        };
        outline.windows(2).any(on_face) || outline.windows(3).any(on_corner)
    }
}
