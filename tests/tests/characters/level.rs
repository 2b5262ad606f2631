//! A level and a hero that are described in metres with y up, whatever the world's own frame is.

pub use crate::support::*;
use skerry2d::geometry::distance;
use skerry2d::{Ground, Movement};

/// The default skin, and how far into it a character may be.
pub const SKIN: f64 = 0.01;
pub const FLUSH: f64 = 0.001;
pub const STEP: f64 = 0.3;
pub const RADIUS: f64 = 0.3;
pub const GRAVITY: f64 = 20.0;
pub const TICK: f64 = DT as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Capsule,
    Box,
    Circle,
}

impl Figure {
    pub fn height(self) -> f64 {
        if self == Self::Circle { 2.0 * RADIUS } else { 1.6 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    Metres,
    Screen,
    Tilted,
}

pub type Case = (Figure, Frame);

pub fn cases() -> Vec<Case> {
    pairs([Figure::Capsule, Figure::Box, Figure::Circle], [Frame::Metres, Frame::Screen, Frame::Tilted])
}

/// Holds a family of random scenes to a law in every case.
#[track_caller]
pub fn every_case(count: u64, check: impl Fn(Level, &mut Dice)) {
    let scenes = seeds(count).flat_map(|seed| cases().into_iter().map(move |case| (seed, case)));
    each(scenes, |(seed, case)| {
        check(Level::new(case), &mut Dice::new(seed << 8 | (case.0 as u64) << 4 | case.1 as u64))
    });
}

pub fn between(dice: &mut Dice, low: f64, high: f64) -> f64 {
    dice.number(low as f32, high as f32).into()
}

pub fn rect(left: f64, bottom: f64, right: f64, top: f64) -> [[f64; 2]; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

pub struct Level {
    pub world: World,
    pub figure: Figure,
    pub hero: BodyId,
    /// The hero's speed upward.
    pub rise: f64,
    pub scale: f64,
    pub origin: DVec2,
    pub axes: [DVec2; 2],
}

impl Level {
    pub fn new((figure, frame): Case) -> Self {
        let (scale, origin, axes) = match frame {
            Frame::Metres => (1.0, DVec2::ZERO, [DVec2::X, DVec2::Y]),
            Frame::Screen => (48.0, DVec2::new(320.0, 240.0), [DVec2::X, DVec2::NEG_Y]),
            Frame::Tilted => (1.0, DVec2::new(3e4, -7e4), [heading(2.2), heading(2.2).perp()]),
        };
        let gravity = (axes[1] * -GRAVITY * scale).as_vec2();
        let world = world_with(settings().units_per_meter(scale as f32).gravity(gravity));
        Self { world, figure, hero: BodyId::from_bits(0), rise: 0.0, scale, origin, axes }
    }

    pub fn vector(&self, vector: impl Into<DVec2>) -> DVec2 {
        let vector = vector.into();
        (self.axes[0] * vector.x + self.axes[1] * vector.y) * self.scale
    }

    pub fn point(&self, point: impl Into<DVec2>) -> DVec2 {
        self.origin + self.vector(point)
    }

    /// The inverse of `vector`.
    pub fn in_metres(&self, vector: impl Into<DVec2>) -> DVec2 {
        let vector = vector.into();
        DVec2::from(self.axes.map(|axis| axis.dot(vector))) / self.scale
    }

    pub fn place_of(&self, body: BodyId) -> DVec2 {
        self.in_metres(self.world.at(body) - self.origin)
    }

    pub fn length(&self, metres: f64) -> f32 {
        (metres * self.scale) as f32
    }

    /// One if the world's counter-clockwise is the level's, and otherwise minus one.
    pub fn handedness(&self) -> f32 {
        self.axes[0].perp_dot(self.axes[1]).round() as f32
    }

    pub fn up(&self) -> Vec2 {
        self.axes[1].as_vec2()
    }

    /// Adds `body` at the mean of the points, with the shape that `make` makes of them.
    pub fn put(&mut self, body: Body, points: &[[f64; 2]], make: impl FnOnce(Vec<Vec2>) -> Shape) -> BodyId {
        let center = points.iter().copied().map(DVec2::from).sum::<DVec2>() / points.len() as f64;
        let local = points.iter().map(|&point| self.vector(DVec2::from(point) - center).as_vec2()).collect();
        self.world.add(body.at(self.point(center)).shape(make(local)))
    }

    pub fn solid(&mut self, points: &[[f64; 2]]) -> BodyId {
        self.put(Body::fixed(), points, Shape::polygon)
    }

    pub fn chain(&mut self, points: &[[f64; 2]]) -> BodyId {
        self.put(Body::fixed(), points, Shape::chain)
    }

    pub fn one_way(&mut self, body: Body, points: &[[f64; 2]], make: fn(Vec<Vec2>) -> Shape) -> BodyId {
        let up = self.up();
        self.put(body, points, |points| make(points).one_way(up))
    }

    /// A floor whose top is at zero.
    pub fn floor(&mut self) -> BodyId {
        self.solid(&rect(-60.0, -1.0, 60.0, 0.0))
    }

    pub fn moving(&self, velocity: [f64; 2]) -> Body {
        Body::kinematic().velocity(self.vector(velocity).as_vec2())
    }

    pub fn walk(&self) -> Character {
        Character::default().up(self.up()).step_height(self.length(STEP)).snap(self.length(STEP))
    }

    /// The hero's shape, with its origin between its feet.
    pub fn shape(&self) -> Shape {
        let local = |point: [f64; 2]| self.vector(point).as_vec2();
        let height = self.figure.height();
        let radius = self.length(RADIUS);
        match self.figure {
            Figure::Capsule => Shape::capsule(local([0.0, RADIUS]), local([0.0, height - RADIUS]), radius),
            Figure::Box => Shape::polygon(rect(-RADIUS, 0.0, RADIUS, height).map(local)),
            Figure::Circle => Shape::circle(radius).offset(local([0.0, RADIUS])),
        }
    }

    pub fn spawn(&mut self, feet: [f64; 2], walk: Character) {
        self.hero = self.world.add_character(Body::kinematic().at(self.point(feet)).shape(self.shape()), walk).unwrap();
    }

    /// Adds the usual hero, and puts it down on what is under it.
    pub fn land(&mut self, feet: [f64; 2]) {
        self.land_as(feet, self.walk());
    }

    pub fn land_as(&mut self, feet: [f64; 2], walk: Character) {
        self.spawn(feet, walk);
        // Over a long time, so that it lands gently.
        assert!(
            self.world.move_character(self.hero, self.vector([0.0, -5.0]), 10.0).unwrap().ground.is_some(),
            "there is no ground under {feet:?}"
        );
    }

    /// Adds a dynamic hero of 70 kg, and lets it settle on what is under it.
    pub fn drop_dynamic(&mut self, feet: [f64; 2], walk: Character) {
        let body = Body::dynamic().at(self.point(feet)).shape(self.shape());
        self.hero = self.world.add_character(body, walk.mass(70.0)).unwrap();
        self.ticks(20, 0.0);
    }

    pub fn velocity(&self) -> DVec2 {
        self.in_metres(self.world.get(self.hero).velocity())
    }

    /// Adds a loose box of this mass.
    pub fn block(&mut self, points: [[f64; 2]; 4], mass: f32) -> BodyId {
        self.put(Body::dynamic().mass(mass), &points, Shape::polygon)
    }

    /// Adds planks of this mass that hang between two points, and returns them.
    pub fn bridge(&mut self, [left, right]: [f64; 2], height: f64, count: u8, mass: f32) -> Vec<BodyId> {
        let x = |k: u8| left + (right - left) * f64::from(k) / f64::from(count);
        let planks = Vec::from_iter((0..count).map(|k| self.block(rect(x(k), height - 0.1, x(k + 1), height), mass)));
        let bank = self.world.add(Body::fixed().at(self.point([0.0, 0.0])));
        let links = [&[bank], &planks[..], &[bank]].concat();
        for (k, ends) in (0..).zip(links.windows(2)) {
            self.world.add_joint(Joint::revolute(ends[0], ends[1]).at(self.point([x(k), height - 0.05]))).unwrap();
        }
        planks
    }

    /// Adds water whose surface is at zero, with a density of 1,000 kg for each square metre.
    pub fn water(&mut self) {
        let fluid = Fluid::new((1000.0 / (self.scale * self.scale)) as f32, 3.0);
        self.put(Body::fixed(), &rect(-60.0, -9.0, 60.0, 0.0), |points| Shape::polygon(points).fluid(fluid));
    }

    pub fn feet(&self) -> DVec2 {
        self.place_of(self.hero)
    }

    pub fn ground(&self) -> Option<Ground> {
        self.world.character(self.hero).unwrap().ground()
    }

    pub fn stands_on(&self) -> Option<BodyId> {
        self.ground().map(|ground| ground.body)
    }

    pub fn is_crushed(&self) -> bool {
        self.world.character(self.hero).unwrap().is_crushed()
    }

    pub fn shift(&mut self, translation: [f64; 2]) -> Movement {
        self.world.move_character(self.hero, self.vector(translation), DT).unwrap()
    }

    /// The hero's move of one frame, running at this speed under gravity.
    pub fn run(&mut self, speed: f64) -> Movement {
        self.rise -= GRAVITY * TICK;
        let moved = self.shift([speed * TICK, self.rise * TICK]);
        self.rise = self.in_metres(moved.remaining_velocity(self.vector([0.0, self.rise]).as_vec2())).y;
        moved
    }

    /// A move and a step.
    pub fn tick(&mut self, speed: f64) -> Movement {
        let moved = self.run(speed);
        self.world.step(DT).unwrap();
        moved
    }

    pub fn ticks(&mut self, count: usize, speed: f64) {
        (0..count).for_each(|_| drop(self.tick(speed)));
    }

    /// The hero's distance from a body.
    pub fn gap_to(&self, body: BodyId) -> f64 {
        let own = self.world.shape_of(self.hero);
        let gaps = self.world.get(body).shapes().map(|shape| self.world.distance(own, shape.id()).unwrap().distance);
        -highest(gaps.map(|gap| -gap)) / self.scale
    }

    /// The hero's distance from the nearest shape that is solid from all sides and not dynamic, by brute force.
    pub fn clearance(&self) -> f64 {
        let own = self.world.shape(self.world.shape_of(self.hero)).unwrap();
        let near = own.aabb();
        let near = Aabb { min: near.min - self.length(0.5), max: near.max + self.length(0.5) };
        let solid = self.world.shapes().filter(|shape| {
            let is_fixed = shape.body().body_type() != BodyType::Dynamic;
            is_fixed && shape.id() != own.id() && shape.one_way().is_none() && shape.aabb().overlaps(&near)
        });
        let depths = solid.map(|shape| -distance(&own.placed(), &shape.placed()).distance);
        -highest(depths.chain([-self.length(0.5)])) / self.scale
    }
}
