//! `skerry run`: simulates one scene.

use crate::failure::{Failure, Outcome};
use crate::options::{self, Level};
use crate::output::{self, Destination, hex};
use crate::pictures::{self, Pictures};
use crate::simulation::{self, Simulation};
use crate::timing::{Phases, Timing};
use crate::trace::{NamedBodies, Trace};
use crate::{checkpoint, lineage};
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
    #[arg(long, value_name = "N", value_parser = options::threads)]
    threads: Option<usize>,
    /// The vector width, which never changes the result
    #[arg(long, value_name = "LEVEL", default_value = "best", ignore_case = true)]
    simd: Level,
    /// Give collision detection to the workers too, which never changes the result
    #[arg(long)]
    parallel_collision: bool,
    /// Multiply a built-in scene's bodies by about this
    #[arg(long, value_name = "N", value_parser = options::scale)]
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
    #[command(flatten)]
    pictures: pictures::Arguments,
}

#[derive(Serialize)]
struct Report<'a> {
    steps: u64,
    threads: usize,
    simd: &'static str,
    parallel_collision: bool,
    ms_per_step: f64,
    serial_ms: f64,
    phases: Phases,
    hash: String,
    bodies: NamedBodies<'a>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let name = arguments.scene.display().to_string();
    keep_files_apart(arguments)?;
    let pictures = Pictures::new(&arguments.pictures)?;
    let save = arguments.save.as_deref().map(Destination::new).transpose()?;
    let scene = simulation::load(&arguments.scene, arguments.scale)?;
    let mut simulation =
        Simulation::new(&scene, options::settings(arguments.threads, arguments.simd, arguments.parallel_collision))?;
    let save = save.map(|save| (save, lineage::fingerprint(&simulation.world)));
    arguments.resume.as_deref().map_or(Ok(()), |saved| checkpoint::resume(&mut simulation, saved))?;
    let steps = arguments.steps.unwrap_or(scene.steps().saturating_sub(simulation.step));
    drop(scene);

    let has_other_files = save.is_some() || pictures.are_wanted();
    let trace =
        arguments.trace.as_deref().map(|path| Trace::create(path, simulation.step, has_other_files)).transpose()?;
    let start = pictures.remember(&simulation);
    let timing = match play(&mut simulation, steps, trace, &name) {
        // The steps that led to a failure are the ones most worth seeing.
        Err(Failure::Failed(cause)) => {
            pictures.write(start, &simulation, &name, Some(&cause)).unwrap_or_else(|also| _ = output::report(also));
            return Err(Failure::Failed(cause).within(&name));
        }
        played => played?,
    };
    save.map_or(Ok(()), |(save, origin)| save.write(&checkpoint::to_bytes(&simulation, origin)))?;
    pictures.write(start, &simulation, &name, None)?;
    let report = Report {
        steps,
        threads: simulation.world.threads(),
        simd: simulation.world.simd_name(),
        parallel_collision: arguments.parallel_collision,
        ms_per_step: timing.ms_per_step(),
        serial_ms: timing.serial_ms(),
        phases: timing.phases(),
        hash: hex(simulation.world.state_hash()),
        bodies: NamedBodies(&simulation),
    };
    output::print(&if arguments.json { output::json_line(&report)? } else { report.summary(&name) })
}

/// Only `--save` may replace what is read, and only the state that was resumed.
fn keep_files_apart(arguments: &Arguments) -> Outcome {
    let Arguments { scene, trace, save, resume, pictures, .. } = arguments;
    let written = [trace, &pictures.picture, &pictures.replay].map(Option::as_deref);
    for read in std::iter::once(scene).chain(resume) {
        written.iter().try_for_each(|&file| output::keep_apart(file, read))?;
    }
    output::keep_apart(save.as_deref(), scene)?;
    output::keep_distinct(written.into_iter().chain([save.as_deref()]).flatten())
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
        let bodies = world.body_count();
        let stats = world.stats();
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
            text += &format!("serial         {:.3} ms {:5.1}%\n", self.serial_ms, 100.0 * self.serial_ms / ms_per_step);
        }
        text + &format!("state hash     {hash}\n")
    }
}
