//! The commands.

use crate::{bench, diff, options, run, verify};
use clap::{Parser, Subcommand};
use std::path::PathBuf;

/// Runs, measures and verifies 2D physics scenes. With no command, runs many_pyramids on all cores.
#[derive(Parser)]
#[command(name = "skerry", version)]
#[command(after_help = "Exit status: 0 done; 1 a run that failed, or a check that found a difference; \
                        2 bad arguments or a bad file.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate a scene, and print the time per step and the state hash
    Run(run::Arguments),
    /// Time scenes at several thread counts
    Bench(bench::Arguments),
    /// Check that a scene gives the same bits on any threads, on any vector width and after a restore
    Verify(verify::Arguments),
    /// Name what differs between two saved states
    Diff(diff::Arguments),
    /// List the built-in scenes
    Scenes,
    /// Write a built-in scene as a scene file
    Export {
        /// The name of a built-in scene
        #[arg(value_name = "NAME")]
        scene: PathBuf,
        /// Multiply the number of bodies by about this
        #[arg(long, value_name = "N", value_parser = options::scale)]
        scale: Option<f64>,
        /// Write to this file instead of standard output
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// One round of `bench`, which starts it as a process of its own
    #[command(hide = true)]
    Measure(bench::measure::Arguments),
}
