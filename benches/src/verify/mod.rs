//! `skerry verify`: checks that a scene gives the same bits however it is run.

mod record;
mod runner;

use crate::failure::{Failure, Outcome};
use crate::output::{self, Destination, hex};
use crate::{options, simulation};
use clap::Args;
use record::Record;
use runner::{Runner, Way};
use skerry2d::scene::Scene;
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// A scene file, or the name of a built-in scene
    scene: PathBuf,
    /// The number of steps [default: the record's with --against, or else the scene's]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The thread counts to compare with one thread
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = options::threads, default_value = "2,3,8")]
    threads: Vec<usize>,
    /// Use parallel collision in the runs with other vector widths and with restores too
    #[arg(long)]
    parallel_collision: bool,
    /// Multiply a built-in scene's bodies by about this
    #[arg(long, value_name = "N", value_parser = options::scale)]
    scale: Option<f64>,
    /// Keep the hash of every step
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Check every step against a record from another machine or build
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
}

pub fn verify(arguments: &Arguments) -> Outcome {
    let name = arguments.scene.display().to_string();
    output::keep_apart(arguments.record.as_deref(), &arguments.scene)?;
    let destination = arguments.record.as_deref().map(Destination::new).transpose()?;
    let against = arguments.against.as_deref().map(|file| Record::read(file, arguments.steps)).transpose()?;
    let scene = simulation::load(&arguments.scene, arguments.scale)?;
    let steps = arguments.steps.or(against.as_ref().map(Record::steps)).unwrap_or(scene.steps());

    let ways = Way::all(&arguments.threads, arguments.parallel_collision);
    let mut runners = ways.into_iter().map(|way| Runner::new(&scene, way)).collect::<Outcome<Vec<_>>>()?;
    let hashes = compare(&scene, &mut runners, steps, against.as_ref()).map_err(|failure| failure.within(&name))?;
    if let Some(destination) = destination {
        destination.write(output::json_line(&Record::new(&hashes))?.as_bytes())?;
    }
    let mut text = format!("{name}: the same at each of {steps} steps\n");
    text.extend(runners.iter().map(|runner| format!("  {runner}\n")));
    text.extend(against.map(|record| format!("  {record}\n")));
    output::print(&format!("{text}state hash {}\n", hex(hashes[hashes.len() - 1])))
}

/// Steps the runners side by side, so that both states are at hand when one differs from the first. Gives the hash
/// before the first step and after each.
fn compare(scene: &Scene, runners: &mut [Runner], steps: u64, against: Option<&Record>) -> Outcome<Vec<u64>> {
    let [reference, others @ ..] = runners else { unreachable!("there is always a way with one thread") };
    let progress = output::progress("verifying", steps);
    let mut hashes = Vec::new();
    for step in 0..=steps {
        let at_step = |cause: String| Failure::Failed(format!("first difference at step {step}: {cause}"));
        if step > 0 {
            reference.advance(scene, steps)?;
            for other in others.iter_mut() {
                other.advance(scene, steps).map_err(|failure| failure.within(&other))?;
            }
        }
        let hash = reference.hash();
        others.iter().try_for_each(|other| other.check(reference, hash)).map_err(at_step)?;
        against.map_or(Ok(()), |record| record.check(step, hash)).map_err(at_step)?;
        hashes.push(hash);
        progress.set_position(step);
    }
    Ok(hashes)
}
