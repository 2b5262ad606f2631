//! The ways to run a scene, none of which may change its results.

use crate::scenes::Scene;
use crate::{DT, Dice};
use skerry2d::{Event, Settings, Snapshot, World, testing};

/// The order in which packs and the chunks of collision detection are started, which at one thread is the order in which they finish.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// The engine's own.
    Usual,
    /// Last to first.
    Reversed,
    /// Decided by a seed.
    Shuffled(u64),
}

/// What interrupts a run. Each holds its probability, before a step's edits and again after them.
#[derive(Clone, Copy, Debug)]
pub enum Restores {
    /// Nothing.
    Never,
    /// The world is saved, sent down another future, and restored.
    InMemory(f32),
    /// The world is saved to bytes, and goes on as a new world with another thread count.
    ThroughBytes(f32),
}

/// How a scene is run.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    /// The number of threads.
    pub threads: usize,
    /// Whether they detect collisions too.
    pub parallel_collision: bool,
    /// The vector level, if not the best.
    pub level: Option<&'static str>,
    /// The size of packs, if not the usual.
    pub pack_size: Option<u32>,
    /// The order of packs.
    pub order: Order,
    /// The interruptions.
    pub restores: Restores,
    /// Whether each step works out afresh what its caches skipped.
    pub checks_caches: bool,
}

/// What a run gave.
#[derive(Debug)]
pub struct Trace {
    /// After each step, a hash of every state and event so far.
    pub hashes: Vec<u64>,
    /// Each step's events.
    pub events: Vec<Vec<Event>>,
    /// The last state's snapshot.
    pub bytes: Vec<u8>,
}

impl Way {
    /// One thread, and nothing unusual.
    pub const PLAIN: Self = Self {
        threads: 1,
        parallel_collision: false,
        level: None,
        pack_size: None,
        order: Order::Usual,
        restores: Restores::Never,
        checks_caches: false,
    };

    /// An empty world that is stepped this way.
    pub fn world(&self) -> World {
        let mut world =
            World::new(Settings::default().threads(self.threads).parallel_collision(self.parallel_collision)).unwrap();
        self.level.inspect(|level| testing::set_simd_level(&mut world, level));
        self.pack_size.inspect(|&size| testing::set_pack_size(&mut world, size));
        if self.checks_caches {
            testing::check_caches(&mut world);
        }
        match self.order {
            Order::Usual => {}
            Order::Reversed => testing::reverse_packs(&mut world),
            Order::Shuffled(seed) => testing::shuffle_packs(&mut world, seed),
        }
        world
    }

    /// Runs a scene to its end.
    pub fn run(&self, scene: &Scene) -> Trace {
        let (mut world, mut dice) = (self.world(), Dice::new(scene.steps));
        (scene.build)(&mut world).unwrap();
        let (mut hashes, mut events, mut hash) = (Vec::new(), Vec::new(), 0);
        for _ in 0..scene.steps {
            self.interrupt(&mut world, &mut dice);
            scene.edit(&mut world);
            self.interrupt(&mut world, &mut dice);
            Scene::step(&mut world);
            let words = world.events().iter().flat_map(words_of).chain([world.state_hash()]);
            hash = words.fold(hash, |hash, word| Dice::new(hash ^ word).bits());
            hashes.push(hash);
            events.push(world.events().to_vec());
        }
        Trace { hashes, events, bytes: world.snapshot().to_bytes() }
    }

    fn interrupt(&self, world: &mut World, dice: &mut Dice) {
        match self.restores {
            Restores::InMemory(probability) if dice.chance(probability) => {
                let saved = world.snapshot();
                for _ in 0..=dice.below(4) {
                    // A refused call makes as good a wrong future as any.
                    let _ = crate::calls::edit(world, dice);
                    world.step(DT).unwrap();
                }
                world.restore(&saved);
            }
            Restores::ThroughBytes(probability) if dice.chance(probability) => {
                let saved = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
                *world = Self { threads: 1 + world.threads() % self.threads, ..*self }.world();
                world.restore(&saved);
            }
            _ => {}
        }
    }
}

fn words_of(event: &Event) -> Vec<u64> {
    match event {
        Event::Begin(pair) => vec![1, pair.kind as u64, pair.shapes[0].to_bits(), pair.shapes[1].to_bits()],
        Event::End(pair) => vec![2, pair.kind as u64, pair.shapes[0].to_bits(), pair.shapes[1].to_bits()],
        Event::Hit(hit) => {
            let numbers = [hit.point.x, hit.point.y, hit.normal.x.into(), hit.normal.y.into(), hit.speed.into()];
            [3].into_iter().chain(hit.shapes.map(|shape| shape.to_bits())).chain(numbers.map(f64::to_bits)).collect()
        }
        Event::Sleep(body) => vec![4, body.to_bits()],
        Event::Wake(body) => vec![5, body.to_bits()],
        Event::JointBroke { joint, .. } => vec![6, joint.to_bits()],
        Event::Diverged(body) => vec![7, body.to_bits()],
        _ => panic!("the suite does not hash {event:?}"),
    }
}
