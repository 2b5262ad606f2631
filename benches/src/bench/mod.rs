//! `skerry bench`: times scenes at several thread counts.

mod baseline;
mod crossing;
pub mod measure;
mod plot;
mod results;
mod tables;

use crate::failure::{Failure, Outcome};
use crate::options::{self, Level};
use crate::output::{self, Destination};
use crate::{scenes, simulation};
use baseline::Baseline;
use clap::{Args, value_parser};
use indicatif::ProgressBar;
use results::{Results, Row};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Arguments {
    /// Scene files, or the names of built-in scenes [default: all the built-in scenes]
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// The thread counts, such as 1,2,4 [default: doubling from 1 up to the number of cores]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = options::threads)]
    threads: Vec<usize>,
    /// The thread counts to project a speed-up for, or 1 for none. Each takes as long as a run on one thread
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = options::threads, default_value = "8,16")]
    project: Vec<usize>,
    /// The steps in each run, of which the first is not timed [default: the scene's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..))]
    steps: Option<u64>,
    /// The runs of each scene at each thread count. Their spread is the noise
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// The vector width
    #[arg(long, value_name = "LEVEL", default_value = "best", ignore_case = true)]
    simd: Level,
    /// Give collision detection to the workers too, which never changes the result
    #[arg(long)]
    parallel_collision: bool,
    /// Multiply the built-in scenes' bodies by about this
    #[arg(long, value_name = "N", value_parser = options::scale)]
    scale: Option<f64>,
    /// Print one JSON object, which --baseline can read
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print comma-separated values
    #[arg(long)]
    csv: bool,
    /// Draw the phases and the speed-up
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Compare with an earlier --json result, and exit with 1 on a slowdown beyond the noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The slowdown that --baseline allows even where the noise is less
    #[arg(long, value_name = "PERCENT", default_value_t = 5, requires = "baseline")]
    tolerance: u32,
}

pub fn bench(arguments: &Arguments) -> Outcome {
    let baseline = arguments.baseline.as_deref().map(Baseline::read).transpose()?;
    let plot = arguments.plot.as_deref().map(plot_destination).transpose()?;
    let mut rows = measure_all(arguments)?;
    let mut faults = results::hash_faults(&rows);
    let compared = baseline.map(|baseline| baseline.compare(&mut rows, f64::from(arguments.tolerance) / 100.0));

    let results = Results::new(rows);
    output::print(&match (arguments.json, arguments.csv) {
        (true, _) => output::json_line(&results)?,
        (_, true) => tables::csv(&results.rows),
        _ => tables::text(&results.rows),
    })?;
    plot.map_or(Ok(()), |plot| plot.write(plot::svg(&results.rows).as_bytes()))?;
    faults.extend(compared.transpose()?.into_iter().flatten());
    if faults.is_empty() { Ok(()) } else { Err(Failure::Failed(faults.join("\nerror: "))) }
}

fn plot_destination(path: &Path) -> Outcome<Destination> {
    match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("svg") => Destination::new(path),
        _ => Err(Failure::bad_file(path, "a plot is an SVG file, so its name must end in .svg")),
    }
}

fn measure_all(arguments: &Arguments) -> Outcome<Vec<Row>> {
    let mut names = arguments.scenes.clone();
    if names.is_empty() {
        names.extend(scenes::BENCHMARKS.iter().map(|scene| scene.name().into()));
    }
    // All are loaded first, so that a slip in the last does not show only after minutes.
    let scenes = names.iter().map(|name| simulation::load(name, arguments.scale)).collect::<Outcome<Vec<_>>>()?;
    let runs = runs(arguments);
    let progress = output::progress("", (names.len() * runs.len()) as u64 * u64::from(arguments.rounds));
    let mut rows = Vec::new();
    for (name, scene) in names.iter().zip(scenes) {
        progress.set_message(name.display().to_string());
        rows.extend(measure_scene(arguments, name, &scene, &runs, &progress)?);
    }
    Ok(rows)
}

fn measure_scene(
    arguments: &Arguments,
    name: &Path,
    scene: &skerry2d::scene::Scene,
    runs: &[Run],
    progress: &ProgressBar,
) -> Outcome<Vec<Row>> {
    let steps = arguments.steps.unwrap_or(scene.steps());
    if steps < 2 {
        return Err(Failure::bad_file(name, "the first step is not timed, so give --steps 2 or more"));
    }
    let mut rounds = vec![Vec::new(); runs.len()];
    // The thread counts take turns, so that a busy spell on the machine falls on all of them.
    for _ in 0..arguments.rounds {
        for (rounds, &Run { threads, rehearse }) in rounds.iter_mut().zip(runs) {
            let Arguments { simd, parallel_collision, .. } = *arguments;
            let asked = measure::Arguments { steps, threads, simd, parallel_collision, rehearse };
            rounds.push(measure::ask(name, scene, &asked)?);
            progress.inc(1);
        }
    }
    let name = name.display().to_string();
    let scale = arguments.scale.unwrap_or(1.0);
    let mut rows: Vec<Row> = rounds.into_iter().map(|rounds| Row::new(&name, scale, rounds)).collect();
    let measured = runs.partition_point(|run| !run.rehearse);
    let projected_ms =
        runs.iter().zip(&rows).skip(measured).map(|(run, row)| (run.threads, row.middle.mean_ms)).collect();
    let rehearsals = rows.split_off(measured);
    rehearsals.into_iter().for_each(|rehearsal| rows[0].add_hashes_of(rehearsal));
    results::add_speedups(&mut rows, &projected_ms);
    Ok(rows)
}

#[derive(Clone, Copy)]
struct Run {
    threads: usize,
    rehearse: bool,
}

/// The runs of one round: those that are measured, and then those that are projected.
fn runs(arguments: &Arguments) -> Vec<Run> {
    let measured = thread_counts(&arguments.threads);
    // A speed-up is over one thread.
    let projected = thread_counts(&arguments.project).into_iter().filter(|&threads| threads > 1 && measured[0] == 1);
    let rehearsals = projected.map(|threads| Run { threads, rehearse: true });
    measured.iter().map(|&threads| Run { threads, rehearse: false }).chain(rehearsals).collect()
}

fn thread_counts(given: &[usize]) -> Vec<usize> {
    let mut counts = given.to_vec();
    if counts.is_empty() {
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(1024);
        counts.extend((0..=cores.ilog2()).map(|doublings| 1 << doublings).chain([cores]));
    }
    counts.sort_unstable();
    counts.dedup();
    counts
}
