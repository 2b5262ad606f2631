//! The kinds of option that several commands share.

use clap::ValueEnum;
use skerry2d::{Settings, Simd};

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
pub fn settings(threads: Option<usize>, level: Level, parallel_collision: bool) -> Settings {
    let settings = Settings::default().parallel_collision(parallel_collision).simd(match level {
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
