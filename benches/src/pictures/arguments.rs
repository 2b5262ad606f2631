//! The options of `skerry run` that are about pictures.

use super::framing::Region;
use clap::{Args, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("drawn").multiple(true))]
pub struct Arguments {
    /// Draw the last step, as FILE.png or FILE.svg
    #[arg(long, value_name = "FILE", group = "drawn")]
    pub picture: Option<PathBuf>,
    /// Write a web page that plays the run
    #[arg(long, value_name = "FILE.html", group = "drawn")]
    pub replay: Option<PathBuf>,
    /// Thin the replay's frames to keep its file within this many megabytes
    #[arg(long, value_name = "MB", default_value = "50", value_parser = megabytes, requires = "replay")]
    pub(super) replay_limit: f64,
    /// What gives bodies their colours in the picture, and at first in the replay
    #[arg(long, value_name = "WHAT", default_value = "island", ignore_case = true, requires = "drawn")]
    pub(super) color_by: ColorBy,
    /// The part of the world to show [default: around the bodies that can move]
    #[arg(long, value_name = "LEFT,BOTTOM,RIGHT,TOP", value_parser = Region::parse)]
    #[arg(allow_hyphen_values = true, requires = "drawn")]
    pub(super) view: Option<Region>,
}

#[derive(Clone, Copy, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ColorBy {
    /// Bodies that touch or are jointed share a colour
    Island,
    /// Awake or asleep
    Sleep,
    /// Static, kinematic or dynamic
    Type,
}

/// Browsers refuse a text of more than 512 MiB.
fn megabytes(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|size| (0.1..=500.0).contains(size)).ok_or("expected a number from 0.1 to 500")
}
