//! The options of `skerry run` that are about pictures.

use super::framing::{FURTHEST, Region};
use crate::failure::{Failure, Outcome};
use clap::{Args, ValueEnum};
use skerry2d::DVec2;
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
    #[arg(long, value_name = "LEFT,BOTTOM,RIGHT,TOP", value_parser = View::parse)]
    #[arg(allow_hyphen_values = true, requires = "drawn")]
    view: Option<View>,
    /// Draw with the y axis pointing down, as in a world that uses a screen's coordinates
    #[arg(long, requires = "drawn")]
    pub(super) y_down: bool,
}

impl Arguments {
    /// The region that `--view` asks for.
    pub(super) fn view(&self) -> Outcome<Option<Region>> {
        match self.view {
            Some(view) if view.is_bottom_greater && !self.y_down => Err(Failure::BadInput(format!(
                "--view: {SIDES_OUT_OF_ORDER}; only with --y-down may BOTTOM be the greater"
            ))),
            view => Ok(view.map(|view| view.region)),
        }
    }
}

const SIDES_OUT_OF_ORDER: &str = "RIGHT must be greater than LEFT, and TOP than BOTTOM, by at least 1e-9";

#[derive(Clone, Copy)]
struct View {
    region: Region,
    /// As is natural where y points down.
    is_bottom_greater: bool,
}

impl View {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.abs() <= FURTHEST);
        match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[left, bottom, right, top]) if right - left >= 1e-9 && (top - bottom).abs() >= 1e-9 => {
                let region = Region::around(&[DVec2::new(left, bottom), DVec2::new(right, top)]);
                Ok(Self { region, is_bottom_greater: bottom > top })
            }
            Some([_, _, _, _]) => Err(SIDES_OUT_OF_ORDER),
            _ => Err("expected four numbers within 1e15 of zero, such as -10,0,10,5"),
        }
    }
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
