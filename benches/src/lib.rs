//! The `skerry` command, which runs, measures and verifies scenes, and the built-in scenes.
//!
//! Only the command is promised to keep working. This library exists for the package's own tests and benchmarks.

mod bench;
mod checkpoint;
mod cli;
mod diff;
mod failure;
mod input;
mod lineage;
mod options;
mod output;
mod pictures;
mod run;
#[doc(hidden)]
pub mod scenes;
mod simulation;
mod timing;
mod trace;
mod verify;

use clap::Parser;
use cli::{Cli, Command};
use failure::Outcome;
use std::process::ExitCode;

/// Runs the command with this process's arguments, and gives its exit status.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let command = Cli::parse().command.unwrap_or_else(|| Command::Run(run::Arguments::parse_from(["run"])));
    dispatch(command).map_or_else(output::report, |()| ExitCode::SUCCESS)
}

fn dispatch(command: Command) -> Outcome {
    match command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Bench(arguments) => bench::bench(&arguments),
        Command::Measure(arguments) => bench::measure::serve(&arguments),
        Command::Verify(arguments) => verify::verify(&arguments),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Scenes => {
            let line = |scene: &scenes::BuiltIn| format!("{:15}{}\n", scene.name(), scene.summary());
            output::print(&scenes::ALL.iter().map(line).collect::<String>())
        }
        Command::Export { scene, scale, output } => {
            let scene = simulation::load(&scene, scale)?;
            output.map_or_else(|| output::print(scene.as_json()), |file| Ok(scene.save(&file)?))
        }
    }
}
