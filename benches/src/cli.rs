//! The commands, and the kinds of argument that they share.

use crate::{bench, run, verify};
use clap::{Parser, Subcommand, ValueEnum};
use skerry2d::{Settings, Simd};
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
    /// List the built-in scenes
    Scenes,
    /// Write a built-in scene as a scene file
    Export {
        /// The name of a built-in scene
        #[arg(value_name = "NAME")]
        scene: PathBuf,
        /// Multiply the number of bodies by about this
        #[arg(long, value_name = "N", value_parser = scale)]
        scale: Option<f64>,
        /// Write to this file instead of standard output
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// One round of `bench`, which starts it as a process of its own
    #[command(hide = true)]
    Measure(bench::measure::Arguments),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Level {
    /// One lane
    Scalar,
    /// The narrowest vectors of this processor
    Baseline,
    /// The widest vectors of this processor
    Best,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Baseline => "baseline",
            Self::Best => "best",
        }
    }
}

/// With no count of threads, the world uses every core.
pub fn settings(threads: Option<usize>, level: Level) -> Settings {
    let settings = Settings::default().simd(match level {
        Level::Scalar => Simd::Scalar,
        Level::Baseline => Simd::Baseline,
        Level::Best => Simd::Best,
    });
    match threads {
        Some(threads) => settings.threads(threads),
        None => settings,
    }
}

pub fn threads(text: &str) -> Result<usize, &'static str> {
    let count = text.trim().parse().ok();
    count.filter(|count| (1..=1024).contains(count)).ok_or("expected a whole number from 1 to 1024")
}

pub fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0).ok_or("expected a number above zero")
}
