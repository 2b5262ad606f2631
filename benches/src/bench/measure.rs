//! One timed run. Each has a process to itself, so that its peak memory is its own and it inherits no warm heap.

use crate::failure::{Failure, Outcome};
use crate::options::{self, Level};
use crate::output::{self, hex};
use crate::simulation::Simulation;
use crate::timing::{Phases, Timing, milliseconds};
use clap::Args;
use serde::{Deserialize, Serialize};
use skerry2d::scene::Scene;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_parser = clap::value_parser!(u64).range(2..))]
    pub steps: u64,
    #[arg(value_parser = options::threads)]
    pub threads: usize,
    pub simd: Level,
    #[arg(long)]
    pub parallel_collision: bool,
    /// Take the steps on one thread, and give the times that are projected for the threads
    #[arg(long)]
    pub rehearse: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Measurement {
    pub bodies: usize,
    pub steps: u64,
    pub threads: usize,
    pub simd: String,
    /// The first release's results lack these two.
    #[serde(default)]
    pub parallel_collision: bool,
    #[serde(default)]
    pub serial_ms: f64,
    pub mean_ms: f64,
    pub median_ms: f64,
    pub p99_ms: f64,
    pub phases: Phases,
    /// Of the awake bodies, over all steps.
    pub largest_island_share: f64,
    pub peak_bytes: Option<u64>,
    pub hash: String,
}

/// Has a new process measure the scene.
pub fn ask(name: &Path, scene: &Scene, arguments: &Arguments) -> Outcome<Measurement> {
    let failed = |cause: String| Failure::Failed(cause).within(name.display());
    let answer = spawn(scene, arguments).map_err(|error| failed(format!("cannot start a run: {error}")))?;
    let complaint = String::from_utf8_lossy(&answer.stderr);
    let cause = complaint.trim().trim_start_matches("error: ");
    match answer.status.code() {
        Some(0) => serde_json::from_slice(&answer.stdout).map_err(|error| failed(error.to_string())),
        Some(1) => Err(failed(cause.to_owned())),
        Some(2) => Err(Failure::bad_file(name, cause)),
        _ => Err(failed(format!("the run ended with {} {cause}", answer.status))),
    }
}

fn spawn(scene: &Scene, arguments: &Arguments) -> io::Result<Output> {
    let Arguments { steps, threads, simd, parallel_collision, rehearse } = arguments;
    let mut child = Command::new(std::env::current_exe()?)
        .args(["measure", &steps.to_string(), &threads.to_string(), simd.name()])
        .args(parallel_collision.then_some("--parallel-collision"))
        .args(rehearse.then_some("--rehearse"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // If the child stops reading, its status says why.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(scene.as_json().as_bytes()));
    child.wait_with_output()
}

/// The other side of [`ask`]: reads a scene from standard input, and prints its measurement.
pub fn serve(arguments: &Arguments) -> Outcome {
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text).map_err(|error| Failure::Failed(format!("standard input: {error}")))?;
    let scene = Scene::from_bytes(&text)?;
    drop(text);
    let mut settings = options::settings(Some(arguments.threads), arguments.simd, arguments.parallel_collision);
    if arguments.rehearse {
        settings = settings.rehearsed(arguments.threads, super::crossing::measure());
    }
    let simulation = Simulation::new(&scene, settings)?;
    drop(scene);
    output::print(&output::json_line(&measure(simulation, arguments)?)?)
}

fn measure(mut simulation: Simulation, &Arguments { steps, rehearse, .. }: &Arguments) -> Outcome<Measurement> {
    let mut timing = Timing::default();
    let mut times = Vec::new();
    let mut in_largest = 0;
    let mut awake = 0;
    for _ in 0..steps {
        let time = simulation.advance()?;
        let stats = simulation.world.stats();
        let time = if rehearse { stats.projected_time } else { time };
        timing.add(time, stats);
        times.push(time);
        in_largest += stats.largest_island as u64;
        awake += stats.awake_bodies as u64;
    }
    let peak_bytes = peak_memory();
    let times = &mut times[1..];
    times.sort_unstable();
    let percentile = |percent: usize| milliseconds(times[(times.len() * percent).div_ceil(100) - 1]);
    Ok(Measurement {
        bodies: simulation.script.bodies().len(),
        steps,
        threads: simulation.world.threads(),
        simd: simulation.world.simd_name().to_owned(),
        parallel_collision: simulation.world.has_parallel_collision(),
        serial_ms: timing.serial_ms(),
        mean_ms: timing.ms_per_step(),
        median_ms: percentile(50),
        p99_ms: percentile(99),
        phases: timing.phases(),
        largest_island_share: in_largest as f64 / awake.max(1) as f64,
        peak_bytes,
        hash: hex(simulation.world.state_hash()),
    })
}

/// The most that this process has had resident, on systems that tell.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok().map(|kibibytes: u64| kibibytes * 1024)
}
