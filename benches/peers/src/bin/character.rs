//! Races Skerry's character controller against Rapier's.
//!
//! `RUSTFLAGS=-Ctarget-cpu=native CFLAGS=-DNDEBUG cargo run --release --features character --bin character`
//!
//! Each character has a lane of its own, in which it runs to and fro and jumps now and then. The two engines take turns
//! frame by frame, on one thread, with the same skin, slopes, steps and snap.

use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier2d::prelude as rapier;
use skerry2d::prelude::*;
use std::time::{Duration, Instant};

const DT: f32 = 1.0 / 60.0;
const LANES: usize = 100;
const LANE_HEIGHT: f32 = 20.0;
const COLUMNS: usize = 80;
const FRAMES: usize = 1200;
const SKIN: f32 = 0.01;
const STEP: f32 = 0.3;

type Failure = Box<dyn std::error::Error>;

#[derive(Clone, Copy, Debug)]
enum Terrain {
    /// A flat floor of boxes.
    Tiles,
    /// A chain of slopes up to 35 degrees.
    Hills,
    /// Boxes that go up and down in steps of 0.2 m.
    Stairs,
}

#[derive(Clone, Copy, Debug)]
enum Figure {
    Capsule,
    Box,
    Circle,
}

impl Terrain {
    /// The height of each column, which is half a metre wide.
    fn profile(self) -> impl Iterator<Item = [f32; 2]> {
        (0..COLUMNS).map(move |column| {
            let x = 0.5 * column as f32;
            match self {
                Self::Tiles => [x, 0.0],
                Self::Hills => [x, libm::sinf(0.7 * x)],
                Self::Stairs => [x, 0.2 * (column / 2 % 10).abs_diff(5) as f32],
            }
        })
    }
}

trait Engine {
    /// Moves a character. Returns how far it went, and whether it is on the ground.
    fn update(&mut self, lane: usize, wish: [f32; 2]) -> Result<([f32; 2], bool), Failure>;
    fn step(&mut self) -> Result<(), Failure>;
}

fn start_of(lane: usize) -> [f32; 2] {
    [5.0 + 0.1 * lane as f32, LANE_HEIGHT * lane as f32 + 2.5]
}

struct Skerry {
    world: World,
    heroes: Vec<BodyId>,
}

impl Skerry {
    fn new(terrain: Terrain, figure: Figure) -> Result<Self, Failure> {
        let mut world = World::new(Settings::default().threads(1))?;
        let shape = match figure {
            Figure::Capsule => Shape::capsule([0.0, -0.5], [0.0, 0.5], 0.3),
            Figure::Box => Shape::rectangle(0.6, 1.6),
            Figure::Circle => Shape::circle(0.4),
        };
        let mut heroes = Vec::new();
        for lane in 0..LANES {
            let ground = Body::fixed().at([0.0, LANE_HEIGHT * lane as f32]);
            let tile = |[x, top]: [f32; 2]| Shape::rectangle(0.5, 0.5).offset([x, top - 0.25]);
            world.add_body(match terrain {
                Terrain::Hills => ground.shape(Shape::chain(terrain.profile())),
                _ => ground.shapes(terrain.profile().map(tile)),
            })?;
            let walk = Character::default().skin(SKIN).step_height(STEP).snap(STEP);
            heroes.push(world.add_character(Body::kinematic().at(start_of(lane)).shape(shape.clone()), walk)?);
        }
        Ok(Self { world, heroes })
    }
}

impl Engine for Skerry {
    fn update(&mut self, lane: usize, wish: [f32; 2]) -> Result<([f32; 2], bool), Failure> {
        let moved = self.world.move_character(self.heroes[lane], wish, DT)?;
        Ok((moved.translation.into(), moved.ground.is_some()))
    }

    fn step(&mut self) -> Result<(), Failure> {
        Ok(self.world.step(DT)?)
    }
}

struct Rapier {
    world: rapier::PhysicsWorld,
    heroes: Vec<rapier::RigidBodyHandle>,
    shape: rapier::SharedShape,
    controller: KinematicCharacterController,
}

impl Rapier {
    fn new(terrain: Terrain, figure: Figure) -> Result<Self, Failure> {
        let mut world = rapier::PhysicsWorld::new();
        world.configure_thread_pool(1)?;
        let shape = match figure {
            Figure::Capsule => rapier::SharedShape::capsule_y(0.5, 0.3),
            Figure::Box => rapier::SharedShape::cuboid(0.3, 0.8),
            Figure::Circle => rapier::SharedShape::ball(0.4),
        };
        let mut heroes = Vec::new();
        for lane in 0..LANES {
            let place = |[x, y]: [f32; 2]| rapier::Vector::new(x, y + LANE_HEIGHT * lane as f32);
            let tile =
                |[x, top]: [f32; 2]| rapier::ColliderBuilder::cuboid(0.25, 0.25).translation(place([x, top - 0.25]));
            let ground = match terrain {
                Terrain::Hills => vec![rapier::ColliderBuilder::polyline(terrain.profile().map(place).collect(), None)],
                _ => terrain.profile().map(tile).collect(),
            };
            ground.into_iter().for_each(|collider| _ = world.insert_collider(collider, None));
            let body = rapier::RigidBodyBuilder::kinematic_position_based().translation(start_of(lane).into());
            heroes.push(world.insert(body, rapier::ColliderBuilder::new(shape.clone())).0);
        }
        let max_height = CharacterLength::Absolute(STEP);
        let min_width = CharacterLength::Absolute(0.05);
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(SKIN),
            autostep: Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies: true }),
            snap_to_ground: Some(max_height),
            ..Default::default()
        };
        Ok(Self { world, heroes, shape, controller })
    }
}

impl Engine for Rapier {
    fn update(&mut self, lane: usize, wish: [f32; 2]) -> Result<([f32; 2], bool), Failure> {
        let hero = self.heroes[lane];
        let pose = *self.world.bodies[hero].position();
        let queries = self.world.query_pipeline_with_filter(rapier::QueryFilter::default().exclude_rigid_body(hero));
        let moved = self.controller.move_shape(DT, &queries, &*self.shape, &pose, wish.into(), |_| {});
        self.world.bodies[hero].set_next_kinematic_translation(pose.translation + moved.translation);
        Ok((moved.translation.into(), moved.grounded))
    }

    fn step(&mut self) -> Result<(), Failure> {
        self.world.step();
        Ok(())
    }
}

/// An engine, its characters' speeds upward, and what was measured.
struct Runner {
    engine: Box<dyn Engine>,
    rises: [f32; LANES],
    /// For each frame, the time of the updates, and that with the step.
    times: [Vec<Duration>; 2],
    /// The sum of the runs, as a share of those that were asked for.
    progress: f64,
}

impl Runner {
    fn new(mut engine: Box<dyn Engine>) -> Result<Self, Failure> {
        // Rapier's queries see nothing before the first step.
        engine.step()?;
        Ok(Self { engine, rises: [0.0; LANES], times: Default::default(), progress: 0.0 })
    }

    fn frame(&mut self, frame: usize) -> Result<(), Failure> {
        let run = if (frame / 200).is_multiple_of(2) { 4.0 * DT } else { -4.0 * DT };
        let start = Instant::now();
        for (lane, rise) in self.rises.iter_mut().enumerate() {
            *rise -= 20.0 * DT;
            let ([x, _], is_grounded) = self.engine.update(lane, [run, *rise * DT])?;
            if is_grounded && *rise < 0.0 {
                *rise = if (frame + lane).is_multiple_of(150) { 6.0 } else { 0.0 };
            }
            self.progress += f64::from(x / run) / (LANES * FRAMES) as f64;
        }
        self.times[0].push(start.elapsed());
        self.engine.step()?;
        self.times[1].push(start.elapsed());
        Ok(())
    }
}

fn main() -> Result<(), Failure> {
    println!("Microseconds for a character in the median frame, and the share of the wanted run that it made");
    println!("{:16} {:>26} {:>26} {:>16}", "", "update", "update and step", "run made");
    println!("{:16} {}    Skerry  Rapier", "", "   Skerry   Rapier    lead ".repeat(2).trim_end());
    for terrain in [Terrain::Tiles, Terrain::Hills, Terrain::Stairs] {
        for figure in [Figure::Capsule, Figure::Box, Figure::Circle] {
            let mut runners = [
                Runner::new(Box::new(Skerry::new(terrain, figure)?))?,
                Runner::new(Box::new(Rapier::new(terrain, figure)?))?,
            ];
            for frame in 0..FRAMES {
                [frame % 2, 1 - frame % 2].into_iter().try_for_each(|turn| runners[turn].frame(frame))?;
            }
            runners.iter_mut().flat_map(|runner| &mut runner.times).for_each(|times| times.sort());
            let compare = |kind: usize| {
                let median = |runner: &Runner| runner.times[kind][FRAMES / 2].as_secs_f64() * 1e6 / LANES as f64;
                let [own, theirs] = runners.each_ref().map(median);
                format!("{own:9.2}{theirs:9.2}{:8.1}", theirs / own)
            };
            let [own, theirs] = runners.each_ref().map(|runner| 100.0 * runner.progress);
            let name = format!("{terrain:?}, {figure:?}");
            let times = [0, 1].map(compare).join(" ");
            println!("{name:16} {times} {own:8.1}%{theirs:7.1}%");
        }
    }
    Ok(())
}
