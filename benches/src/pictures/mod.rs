//! `skerry run --picture` and `--replay`.

mod arguments;
mod clip;
mod common;
mod framing;
mod marks;
mod png;
mod replay;
mod svg;

pub use arguments::Arguments;

use crate::failure::{Failure, Outcome};
use crate::output::{self, Destination};
use crate::simulation::Simulation;
use arguments::ColorBy;
use framing::{Framing, Region};
use skerry2d::draw::Coloring;
use std::path::{Path, PathBuf};

/// The files that are to be drawn.
pub struct Pictures<'a> {
    arguments: &'a Arguments,
    view: Option<Region>,
    picture: Option<Destination>,
    replay: Option<Destination>,
}

impl<'a> Pictures<'a> {
    /// Finds what is wrong with the view and the files' names, before any time is spent.
    pub fn new(arguments: &'a Arguments) -> Outcome<Self> {
        let view = arguments.view()?;
        let open = |path: &Option<PathBuf>, extensions: [&str; 2], cause: &str| match path {
            Some(path) if extensions.iter().any(|extension| ends_in(path, extension)) => {
                Destination::new(path).map(Some)
            }
            Some(path) => Err(Failure::bad_file(path, cause)),
            None => Ok(None),
        };
        let picture = open(&arguments.picture, ["png", "svg"], "a picture's name must end in .png or .svg")?;
        let replay = open(&arguments.replay, ["html", "htm"], "a replay is a web page, so its name must end in .html")?;
        Ok(Self { arguments, view, picture, replay })
    }

    pub fn are_wanted(&self) -> bool {
        self.picture.is_some() || self.replay.is_some()
    }

    /// A copy to record the replay from, if one is wanted. Recording between the timed steps would empty the caches
    /// and let the workers park, so the run is made a second time, which gives the same bits.
    pub fn remember(&self, start: &Simulation) -> Option<Simulation> {
        self.replay.is_some().then(|| start.clone())
    }

    /// `failure` says why the run ended early, if it did.
    pub fn write(&self, start: Option<Simulation>, end: &Simulation, name: &str, failure: Option<&str>) -> Outcome {
        if let (Some(file), Some(path)) = (&self.picture, &self.arguments.picture) {
            let framing = Framing::of(&end.world, self.view)?;
            let coloring = match self.arguments.color_by {
                ColorBy::Island => Coloring::Island,
                ColorBy::Sleep => Coloring::Sleep,
                ColorBy::Type => Coloring::BodyType,
            };
            let sheet = marks::Sheet::new(&end.world, &framing, coloring, self.arguments.y_down);
            file.write(&if ends_in(path, "png") { png::draw(&sheet)? } else { svg::draw(sheet, end, name)? })?;
            if let strays @ 1.. = framing.strays {
                output::remark(&format!(
                    "note: shapes too far off to be in the picture: {strays}; --view can show them"
                ));
            }
        }
        if let (Some(file), Some(start)) = (&self.replay, start) {
            let page = replay::record(start, end.step, name, failure, self.view, self.arguments)?;
            file.write(page.html.as_bytes())?;
            page.notice.inspect(|notice| output::remark(&format!("note: {notice}")));
        }
        Ok(())
    }
}

fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
