//! Races Skerry against Box2D and Rapier on the built-in scenes.

mod accuracy;
mod box2d;
mod options;
mod overlap;
mod rapier;
mod scene;
mod skerry;
mod table;

use accuracy::Accuracy;
use options::Options;
use scene::{Pose, Scene};
use skerry::Skerry;
use std::process::ExitCode;
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy)]
enum Engine {
    Skerry,
    Box2d,
    Rapier,
}

const ENGINES: [Engine; 3] = [Engine::Skerry, Engine::Box2d, Engine::Rapier];

/// One engine's pass through one scene.
struct Run {
    ms_per_step: f64,
    /// At the end, in the order of the scene's bodies.
    poses: Vec<Pose>,
}

/// One engine's rounds of one scene at one thread count.
#[derive(Default)]
struct Entry {
    times: Vec<f64>,
    accuracy: Accuracy,
}

fn main() -> ExitCode {
    match race(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn race(options: &Options) -> Result<()> {
    let skerry = Skerry::find(options.parallel_collision)?;
    let names = skerry.choose_scenes(&options.scenes)?;
    let mut table = table::Table::start();
    for name in &names {
        let json = skerry.export(name, options.scale)?;
        let mut scene: Scene = serde_json::from_str(&json).map_err(|e| format!("the peers cannot run {name}: {e}"))?;
        scene.steps = options.steps.unwrap_or(scene.steps);
        let heat = Heat { name, scene, skerry: skerry.prepare(&json)? };
        for &threads in &options.threads {
            table.add(name, threads, &heat.interleave(threads, options.rounds)?);
        }
    }
    table.finish();
    Ok(())
}

/// A scene that is ready for every engine.
struct Heat<'a> {
    name: &'a str,
    scene: Scene,
    skerry: skerry::Prepared<'a>,
}

impl Heat<'_> {
    /// Gives an entry for each of [`ENGINES`]. They take turns to go first, so that drift favours none.
    fn interleave(&self, threads: usize, rounds: usize) -> Result<[Entry; 3]> {
        let mut entries = <[Entry; 3]>::default();
        for round in 0..rounds {
            for turn in 0..ENGINES.len() {
                let place = (round + turn) % ENGINES.len();
                let run = match ENGINES[place] {
                    Engine::Skerry => self.skerry.run(self.scene.steps, threads)?,
                    Engine::Box2d => box2d::run(&self.scene, threads)?,
                    Engine::Rapier => rapier::run(&self.scene, threads)?,
                };
                entries[place].times.push(run.ms_per_step);
                if round == 0 {
                    entries[place].accuracy = Accuracy::of(self.name, &self.scene, &run.poses);
                }
            }
        }
        Ok(entries)
    }
}

/// The mean of every step but the first, which finds all the contacts. `skerry run` times its steps the same way.
fn ms_per_step(steps: u32, mut step: impl FnMut()) -> f64 {
    step();
    let start = Instant::now();
    (1..steps).for_each(|_| step());
    start.elapsed().as_secs_f64() * 1e3 / f64::from(steps - 1)
}
