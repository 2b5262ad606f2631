//! `skerry run`: simulates one scene.

use crate::checkpoint;
use crate::cli::{self, Level};
use crate::failure::Outcome;
use crate::output::{self, Destination, hex};
use crate::simulation::{self, Simulation};
use crate::timing::{Phases, Timing};
use crate::trace::{NamedBodies, Trace};
use clap::Parser;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Parser)]
pub struct Arguments {
    /// A scene file, or the name of a built-in scene
    #[arg(default_value = "many_pyramids")]
    scene: PathBuf,
    /// The number of steps [default: up to the scene's end]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The threads in all [default: one for each core]
    #[arg(long, value_name = "N", value_parser = cli::threads)]
    threads: Option<usize>,
    /// The vector width, which never changes the result
    #[arg(long, value_name = "LEVEL", default_value = "best", ignore_case = true)]
    simd: Level,
    /// Multiply a built-in scene's bodies by about this
    #[arg(long, value_name = "N", value_parser = cli::scale)]
    scale: Option<f64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write a JSON line after each step, with its hash, named bodies and events
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Save the state after the last step
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start from a saved state of this scene. --steps then counts the further steps
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    steps: u64,
    threads: usize,
    simd: &'static str,
    ms_per_step: f64,
    phases: Phases,
    hash: String,
    bodies: NamedBodies<'a>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let name = arguments.scene.display().to_string();
    output::keep_apart(arguments.trace.as_deref(), &arguments.scene)?;
    output::keep_apart(arguments.save.as_deref(), &arguments.scene)?;
    arguments.resume.as_deref().map_or(Ok(()), |saved| output::keep_apart(arguments.trace.as_deref(), saved))?;
    let save = arguments.save.as_deref().map(Destination::new).transpose()?;
    let scene = simulation::load(&arguments.scene, arguments.scale)?;
    let mut simulation = Simulation::new(&scene, cli::settings(arguments.threads, arguments.simd))?;
    let origin = simulation.world.state_hash();
    arguments.resume.as_deref().map_or(Ok(()), |saved| checkpoint::resume(&mut simulation, saved))?;
    let steps = arguments.steps.unwrap_or(scene.steps().saturating_sub(simulation.step));
    drop(scene);

    let trace = arguments.trace.as_deref().map(Trace::create).transpose()?;
    let timing = play(&mut simulation, steps, trace, &name).map_err(|failure| failure.within(&name))?;
    save.map_or(Ok(()), |save| save.write(&checkpoint::to_bytes(&simulation, origin)))?;
    let report = Report {
        steps,
        threads: simulation.world.threads(),
        simd: simulation.world.simd_name(),
        ms_per_step: timing.ms_per_step(),
        phases: timing.phases(),
        hash: hex(simulation.world.state_hash()),
        bodies: NamedBodies(&simulation),
    };
    output::print(&if arguments.json { output::json_line(&report)? } else { report.summary(&name) })
}

fn play(simulation: &mut Simulation, steps: u64, mut trace: Option<Trace>, name: &str) -> Outcome<Timing> {
    let mut timing = Timing::default();
    let progress = output::progress(name, steps);
    for _ in 0..steps {
        timing.add(simulation.advance()?, simulation.world.stats());
        trace.as_mut().map_or(Ok(()), |trace| trace.add(simulation))?;
        progress.inc(1);
    }
    trace.map_or(Ok(()), Trace::finish)?;
    Ok(timing)
}

impl Report<'_> {
    fn summary(&self, name: &str) -> String {
        let Self { steps, threads, simd, ms_per_step, hash, .. } = self;
        let world = &self.bodies.0.world;
        let (bodies, stats) = (world.body_count(), world.stats());
        let mut text = format!("scene          {name}\n");
        text += &format!("ran            steps {steps}, threads {threads}, simd {simd}\n");
        text += &format!(
            "at the end     bodies {bodies}, awake {}, islands {}, contacts {}, joints {}\n",
            stats.awake_bodies, stats.islands, stats.constraints, stats.joints
        );
        if *ms_per_step > 0.0 {
            text += &format!("time per step  {ms_per_step:.3} ms\n");
            for (phase, ms) in Phases::NAMES.into_iter().zip(self.phases.values()) {
                text += &format!("  {phase:13}{ms:.3} ms {:5.1}%\n", 100.0 * ms / ms_per_step);
            }
        }
        text + &format!("state hash     {hash}\n")
    }
}
