//! A whole frame of a crowd game, in Skerry and in Box2D: the step, the agents' rays, and their sensors.
//!
//! Both engines play the same script on one thread, and take turns frame by frame. Their crowds soon differ in detail,
//! so what each found is printed beside its time.

mod box2d;
mod skerry;

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::time::{Duration, Instant};

type Point = [f32; 2];

const DT: f32 = 1.0 / 60.0;
const FRAMES: u32 = 240;
/// The frames before the timing starts, in which the bullets reach their full number.
const WARM_UP: u32 = 60;

// Lengths are in metres.
const FIELD: f32 = 150.0;
const PILLARS_IN_A_ROW: u32 = 15;
const PILLAR: f32 = 2.0;
const AGENTS: usize = 5000;
const AGENT_RADIUS: f32 = 0.4;
const AGENT_SPEED: f32 = 2.0;
const SENSOR_RADIUS: f32 = 2.0;
const RAYS: u32 = 8;
const RAY_LENGTH: f32 = 5.0;
const BULLETS_A_SECOND: u32 = 2000;
const BULLET_RADIUS: f32 = 0.05;
const BULLET_SPEED: f32 = 100.0;

// Collision groups.
const WALL: u32 = 1;
const AGENT: u32 = 2;
const SENSOR: u32 = 4;
const BULLET: u32 = 8;

/// What the game asks of an engine.
trait Engine {
    type Body: Copy;

    fn add_wall(&mut self, center: Point, size: Point);
    /// A disc that does not turn, with a sensor around it that sees other agents.
    fn add_agent(&mut self, position: Point) -> Self::Body;
    fn add_bullet(&mut self, position: Point, velocity: Point) -> Self::Body;
    fn remove(&mut self, body: Self::Body);
    fn position(&self, body: Self::Body) -> Point;
    fn set_velocity(&mut self, body: Self::Body, velocity: Point);
    fn step(&mut self);
    /// Casts each ray, given by origin and translation, by itself, and counts those that hit.
    fn cast(&self, rays: &[(Point, Point)], mask: u32) -> usize;
    /// Reads the id of each shape in each sensor, and counts them.
    fn read_sensors(&mut self) -> usize;
}

const TASKS: [&str; 4] = ["step", "40,000 rays", "the same, masked to the walls", "reading every sensor"];

struct Game<E: Engine> {
    engine: E,
    agents: Vec<E::Body>,
    bullets: VecDeque<E::Body>,
    /// By task: the time, and the number of things found.
    totals: [(Duration, usize); TASKS.len()],
}

impl<E: Engine> Game<E> {
    fn new(mut engine: E) -> Self {
        for side in [-0.5, FIELD + 0.5] {
            engine.add_wall([side, 0.5 * FIELD], [1.0, FIELD]);
            engine.add_wall([0.5 * FIELD, side], [FIELD, 1.0]);
        }
        let spacing = FIELD / PILLARS_IN_A_ROW as f32;
        for pillar in 0..PILLARS_IN_A_ROW.pow(2) {
            let cell = [pillar % PILLARS_IN_A_ROW, pillar / PILLARS_IN_A_ROW];
            engine.add_wall(cell.map(|index| spacing * (index as f32 + 0.5)), [PILLAR; 2]);
        }
        let is_clear = |place: &Point| place.iter().any(|x| (x % spacing - 0.5 * spacing).abs() > PILLAR);
        let places = (0..).map(|k| [2 * k, 2 * k + 1].map(|draw| 1.0 + (FIELD - 2.0) * random(draw)));
        let agents = places.filter(is_clear).take(AGENTS).map(|place| engine.add_agent(place)).collect();
        Self { engine, agents, bullets: VecDeque::new(), totals: Default::default() }
    }

    fn play(&mut self, frame: u32) {
        self.steer_and_shoot(frame);
        let start = Instant::now();
        self.engine.step();
        self.record(frame, 0, start, 0);

        let fan = |origin: Point| (0..RAYS).map(move |ray| (origin, toward(ray as f32 / RAYS as f32, RAY_LENGTH)));
        let rays: Vec<_> = self.agents.iter().flat_map(|&agent| fan(self.engine.position(agent))).collect();
        for (task, mask) in [(1, WALL | AGENT), (2, WALL)] {
            let start = Instant::now();
            let hits = self.engine.cast(&rays, mask);
            self.record(frame, task, start, hits);
        }
        let start = Instant::now();
        let seen = self.engine.read_sensors();
        self.record(frame, 3, start, seen);
    }

    /// Each agent takes a new heading once a second, and a bullet lasts half of one.
    fn steer_and_shoot(&mut self, frame: u32) {
        for (index, &agent) in (0..).zip(&self.agents) {
            let heading = random(index + AGENTS as u32 * ((frame + index) / 60));
            self.engine.set_velocity(agent, toward(heading, AGENT_SPEED));
        }
        for shot in BULLETS_A_SECOND * frame / 60..BULLETS_A_SECOND * (frame + 1) / 60 {
            let [x, y] = self.engine.position(self.agents[shot as usize % AGENTS]);
            let [dx, dy] = toward(random(!shot), AGENT_RADIUS + 2.0 * BULLET_RADIUS);
            self.bullets.push_back(self.engine.add_bullet([x + dx, y + dy], toward(random(!shot), BULLET_SPEED)));
        }
        let spent = self.bullets.len().saturating_sub(BULLETS_A_SECOND as usize / 2);
        self.bullets.drain(..spent).for_each(|bullet| self.engine.remove(bullet));
    }

    fn record(&mut self, frame: u32, task: usize, start: Instant, found: usize) {
        if frame >= WARM_UP {
            self.totals[task].0 += start.elapsed();
            self.totals[task].1 += found;
        }
    }
}

/// A vector at an angle in whole turns.
fn toward(turns: f32, length: f32) -> Point {
    let (sin, cos) = libm::sincosf(TAU * turns);
    [length * cos, length * sin]
}

/// A number from 0 to 1 that depends only on `draw`.
fn random(draw: u32) -> f32 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(u64::from(draw) + 1)) >> 40) as f32 / (1 << 24) as f32
}

fn main() {
    let mut ours = Game::new(skerry::Skerry::new());
    let mut theirs = Game::new(box2d::Box2d::new());
    for frame in 0..FRAMES {
        ours.play(frame);
        theirs.play(frame);
    }
    let frames = FRAMES - WARM_UP;
    println!(
        "{:30}{:>10}{:>10}{:>7}{:>14}{:>14}",
        "ms a frame", "Skerry", "Box2D", "lead", "Skerry found", "Box2D found"
    );
    for (task, (own, other)) in TASKS.into_iter().zip(ours.totals.into_iter().zip(theirs.totals)) {
        let [own_ms, other_ms] = [own.0, other.0].map(|time| 1e3 * time.as_secs_f64() / f64::from(frames));
        let [own_found, other_found] = [own.1, other.1].map(|found| found / frames as usize);
        println!("{task:30}{own_ms:10.3}{other_ms:10.3}{:7.2}{own_found:14}{other_found:14}", other_ms / own_ms);
    }
}
