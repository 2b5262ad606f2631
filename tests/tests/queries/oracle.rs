//! Random worlds, and a brute-force model of them that shares no code or method with the engine.

use fastrand::Rng;
use skerry2d::prelude::*;
use std::f64::consts::TAU;

pub fn unit(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

pub fn scatter(rng: &mut Rng, reach: f64) -> DVec2 {
    (2.0 * DVec2::new(rng.f64(), rng.f64()) - 1.0) * reach
}

/// The points within `radius` of a path, or of a polygon if `filled`. It is never split.
#[derive(Clone, Debug)]
pub struct Figure {
    pub points: Vec<DVec2>,
    pub filled: bool,
    pub radius: f64,
}

impl Figure {
    pub fn path(points: &[DVec2]) -> Self {
        Self { points: points.to_vec(), filled: false, radius: 0.0 }
    }

    pub fn posed(&self, position: DVec2, angle: f64) -> Self {
        Self { points: self.points.iter().map(|&point| position + unit(angle).rotate(point)).collect(), ..*self }
    }

    fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let count = self.points.len();
        (0..if self.filled || count == 1 { count } else { count - 1 })
            .map(move |k| [self.points[k], self.points[(k + 1) % count]])
    }

    /// Each edge as a figure of its own, with the same rounding.
    pub fn sides(&self) -> impl Iterator<Item = Self> {
        self.edges().map(|ends| Self { radius: self.radius, ..Self::path(&ends) })
    }

    fn encloses(&self, point: DVec2) -> bool {
        let crosses = |[a, b]: &[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        self.filled && self.edges().filter(crosses).count() % 2 == 1
    }

    /// Zero or less if the figures overlap.
    pub fn distance(&self, other: &Self) -> f64 {
        let pairs = self.edges().flat_map(|a| other.edges().map(move |b| between_segments(a, b)));
        let nested = self.encloses(other.points[0]) || other.encloses(self.points[0]);
        (if nested { 0.0 } else { pairs.min_by(f64::total_cmp).unwrap() }) - self.radius - other.radius
    }

    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.distance(&Self::path(&[point]))
    }

    /// How far inside the figure a point is, at least. Negative outside.
    pub fn depth_of(&self, point: DVec2) -> f64 {
        let to_core = self.sides().map(|side| side.distance_to(point)).min_by(f64::total_cmp).unwrap() + self.radius;
        self.radius + if self.encloses(point) { to_core } else { -to_core }
    }

    /// How far the figure reaches under the line through `point` with this normal.
    pub fn depth_under(&self, point: DVec2, normal: Vec2) -> f64 {
        let depths = self.points.iter().map(|&own| normal.as_dvec2().dot(point - own));
        self.radius + depths.max_by(f64::total_cmp).unwrap()
    }

    /// Whether `normal` does not point into the figure of which this is a side. The polygons run counter-clockwise.
    pub fn faces_out_of(&self, figure: &Self, normal: Vec2) -> bool {
        let inward = (self.points[1] - self.points[0]).perp().normalize_or_zero();
        !figure.filled || inward.dot(normal.as_dvec2()) < 0.999
    }

    /// Whether `other` is met anywhere on the way through `translation`.
    pub fn sweeps(&self, translation: DVec2, other: &Self) -> bool {
        let trail =
            |[a, b]: [DVec2; 2]| Self { points: vec![a, b, b + translation, a + translation], filled: true, ..*self };
        self.distance(other) <= 0.0 || self.edges().any(|edge| trail(edge).distance(other) <= 0.0)
    }
}

fn between_segments([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> f64 {
    let straddles = |p: DVec2, q: DVec2, r: DVec2, s: DVec2| (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) < 0.0;
    if straddles(a, b, c, d) && straddles(c, d, a, b) {
        return 0.0;
    }
    let from = |point: DVec2, p: DVec2, q: DVec2| {
        point.distance(p.lerp(q, ((point - p).dot(q - p) / (p.distance_squared(q) + 1e-300)).clamp(0.0, 1.0)))
    };
    [from(a, c, d), from(b, c, d), from(c, a, b), from(d, a, b)].into_iter().min_by(f64::total_cmp).unwrap()
}

/// A shape of any kind, and its figure in the body's frame.
pub fn random_shape(rng: &mut Rng) -> (Shape, Figure) {
    let count = rng.u32(4..20);
    let star: Vec<Vec2> =
        (0..count).map(|k| (unit(TAU * f64::from(k) / f64::from(count)) * (0.5 + 1.5 * rng.f64())).as_vec2()).collect();
    let (half, radius) = (Vec2::new(0.2 + rng.f32(), 0.2 + rng.f32()), 0.1 + 0.5 * rng.f32());
    let rounding = if rng.u8(..3) == 0 { radius } else { 0.0 };
    let (shape, points, filled, radius) = match rng.u8(..7) {
        0 => (Shape::circle(radius), vec![Vec2::ZERO], false, radius),
        1 => (Shape::capsule(star[0], star[2], radius), vec![star[0], star[2]], false, radius),
        2 => (Shape::segment(star[0], star[2]), vec![star[0], star[2]], false, 0.0),
        3 => (
            Shape::rectangle(2.0 * half.x, 2.0 * half.y),
            vec![-half, half.with_y(-half.y), half, half.with_x(-half.x)],
            true,
            rounding,
        ),
        4 => (Shape::chain(star.clone()), star, false, rounding),
        _ => (Shape::polygon(star.clone()), star, true, rounding),
    };
    let (offset, angle) = (scatter(rng, 1.0).as_vec2(), 6.0 * rng.f32());
    let figure =
        Figure { points: points.iter().map(|point| point.as_dvec2()).collect(), filled, radius: radius.into() };
    (shape.rounded(radius).offset(offset).angle(angle), figure.posed(offset.as_dvec2(), angle.into()))
}

/// A world around `center`, and the figure of each of its shapes.
#[derive(Clone)]
pub struct Scene {
    pub world: World,
    pub center: DVec2,
    /// How far from the center things are put.
    reach: f64,
    pub shapes: Vec<(ShapeId, BodyId, Figure)>,
}

impl Scene {
    pub fn new(rng: &mut Rng, center: DVec2) -> Self {
        let mut scene = Self::empty(center, 12.0);
        (0..25).for_each(|_| scene.add(rng));
        scene
    }

    /// Two shapes that mostly overlap, and are flush by chance: a sharp corner of one lies on the other's surface.
    pub fn of_touching_pair(rng: &mut Rng) -> Self {
        let mut scene = Self::empty(DVec2::ZERO, 4.0);
        let (shape, figure) = random_shape(rng);
        let [start, end] = rng.choice(Vec::from_iter(figure.edges())).unwrap();
        let outward = (start - end).perp().normalize_or(DVec2::X);
        let on_surface = start.lerp(end, rng.f64()) + outward * figure.radius;
        let (sharp, sharp_figure) =
            std::iter::repeat_with(|| random_shape(rng)).find(|(_, figure)| figure.radius == 0.0).unwrap();
        let corner = *rng.choice(&sharp_figure.points).unwrap();
        for (shape, figure, at_center) in [(shape, figure, on_surface), (sharp, sharp_figure, corner)] {
            let body = scene.world.add_body(Body::fixed().at(-at_center)).unwrap();
            scene.shapes.push((scene.world.add_shape(body, shape).unwrap(), body, figure));
        }
        scene
    }

    fn empty(center: DVec2, reach: f64) -> Self {
        Self { world: World::new(Settings::default()).unwrap(), center, reach, shapes: Vec::new() }
    }

    pub fn spot(&self, rng: &mut Rng) -> DVec2 {
        self.center + scatter(rng, self.reach)
    }

    pub fn add(&mut self, rng: &mut Rng) {
        let kind = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][rng.usize(..3)];
        let body = self.world.add_body(Body::new(kind).at(self.spot(rng)).angle(TAU * rng.f64())).unwrap();
        for _ in 0..rng.u8(1..3) {
            let (shape, figure) = random_shape(rng);
            self.shapes.push((self.world.add_shape(body, shape).unwrap(), body, figure));
        }
        self.shapes.sort_by_key(|shape| shape.0);
    }

    pub fn teleport(&mut self, rng: &mut Rng) {
        let (body, position) = (self.shapes[rng.usize(..self.shapes.len())].1, self.spot(rng));
        self.world.body_mut(body).unwrap().set_pose(position, TAU * rng.f64()).unwrap();
    }

    pub fn remove(&mut self, rng: &mut Rng) {
        let (shape, body, _) = self.shapes.remove(rng.usize(..self.shapes.len()));
        if rng.bool() {
            self.world.remove_shape(shape).unwrap();
        } else {
            self.world.remove_body(body).unwrap();
            self.shapes.retain(|other| other.1 != body);
        }
    }

    /// Each shape where it is now, by id.
    pub fn figures(&self) -> Vec<(ShapeId, Figure)> {
        let posed = |(shape, body, figure): &(ShapeId, BodyId, Figure)| {
            let body = self.world.body(*body).unwrap();
            (*shape, figure.posed(body.precise_position(), body.precise_angle()))
        };
        self.shapes.iter().map(posed).collect()
    }
}
