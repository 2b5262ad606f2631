//! Scene files: a world, and what happens to it, as JSON.
//!
//! ```
//! use skerry2d::prelude::*;
//! use skerry2d::scene::Scene;
//!
//! let scene = Scene::from_bytes(br#"{
//!     "steps": 60,
//!     "bodies": [{"name": "ball", "position": [0, 5], "shapes": [{"circle": 0.5}]}],
//!     "actions": [{"step": 31, "body": "ball", "velocity": [3, 0]}]
//! }"#)?;
//! let (mut world, script) = scene.build(Settings::default())?;
//! for step in 1..=scene.steps() {
//!     script.apply(step, &mut world)?;
//!     world.step(scene.dt())?;
//! }
//! let ball = script.body("ball").expect("the scene names it");
//! assert!(world.body(ball)?.position().x > 1.4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Scene`] keeps its text, and reads one body at a time from it. That takes a fraction of the memory of the parsed
//! bodies, and lets an error that only the world can find still name its line.

mod body;
mod build;
mod error;
mod fields;
#[doc(hidden)]
pub mod files;
mod joint;
mod keys;
mod numbering;
mod object;
mod place;
mod read;
mod records;
mod script;
mod shape;
mod text;
mod values;
mod version;
mod write;

pub use error::{SceneError, SceneErrorKind};
pub(crate) use script::Names;
pub use script::Script;

use crate::{Settings, World};
use std::fmt;
use std::path::{Path, PathBuf};

/// The description of a world, with names for its bodies and edits to make as it runs.
#[derive(Clone)]
pub struct Scene {
    parsed: read::Parsed,
    file: Option<PathBuf>,
}

impl Scene {
    /// Reads a scene in UTF-8 or UTF-16. Comments and trailing commas are allowed.
    ///
    /// # Errors
    /// If the text is not JSON, has an unknown key or a value of the wrong type, refers to something that is not
    /// there, repeats a name, is in a newer format, or is past a limit: 1 GiB, 16 levels of nesting, 5,000,000 items
    /// in one of the scene's lists, or 1,000,000 in a list within those.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SceneError> {
        Ok(Self { parsed: read::read(text::plain_json(bytes)?)?, file: None })
    }

    /// Reads a scene that is text already.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes).
    pub fn from_text(text: &str) -> Result<Self, SceneError> {
        Ok(Self { parsed: read::read(text::plain_json_of_text(text)?)?, file: None })
    }

    /// Reads a scene file.
    ///
    /// # Errors
    /// If the file cannot be read, and as for [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let file = Some(path.as_ref().to_owned());
        match text::load(path.as_ref()).and_then(read::read) {
            Ok(parsed) => Ok(Self { parsed, file }),
            Err(error) => Err(error.in_file(file)),
        }
    }

    /// Describes a world as it is now, to be run for `steps` steps of `dt` seconds. If the world or the one that it is a
    /// clone of was built from a scene, its bodies keep their names.
    ///
    /// A scene has no contact impulses, sleep timers or pending forces, and a polygon's points may be rounded in their
    /// last bit. So a world goes on nearly the same from its scene, and exactly the same only from a snapshot.
    ///
    /// # Errors
    /// If `dt` is not from 1e-6 to 10, or the world is past the limits of [`from_bytes`](Self::from_bytes).
    pub fn from_world(world: &World, dt: f32, steps: u64) -> Result<Self, SceneError> {
        Self::with_names(world, &world.names, dt, steps)
    }

    /// As [`from_world`](Self::from_world), with the names of a script or with none. It is for the bindings.
    #[doc(hidden)]
    pub fn from_world_and_script(
        world: &World,
        script: Option<&Script>,
        dt: f32,
        steps: u64,
    ) -> Result<Self, SceneError> {
        Self::with_names(world, &script.and_then(Script::names), dt, steps)
    }

    fn with_names(world: &World, names: &Names, dt: f32, steps: u64) -> Result<Self, SceneError> {
        read::check_dt(dt)?;
        let json = write::write(world, names, dt, steps)?;
        Self::from_text(str::from_utf8(&json).expect("JSON is written in UTF-8"))
    }

    /// Makes the world. `settings` gives the threads and the vector width, and the scene gives all the others.
    /// Every world built from one scene has the same ids.
    ///
    /// # Errors
    /// If the world refuses the threads, or one of the scene's groups, compounds, bodies, shapes or joints.
    pub fn build(&self, settings: Settings) -> Result<(World, Script), SceneError> {
        let built = build::build(&self.parsed, settings, self.file.clone());
        built.map_err(|error| error.located(&self.parsed.text).in_file(self.file.clone()))
    }

    /// The time step, in seconds.
    pub fn dt(&self) -> f32 {
        self.parsed.dt
    }

    /// The number of steps that the scene asks to be run for.
    pub fn steps(&self) -> u64 {
        self.parsed.steps
    }

    /// The scene as plain JSON, without any comments that it was read with.
    pub fn as_json(&self) -> &str {
        &self.parsed.text
    }

    /// Writes [`as_json`](Self::as_json) under a temporary name, and renames that to `path`, or to where a link there leads.
    ///
    /// # Errors
    /// If the file is read-only, or cannot be written. One that was already there is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SceneError> {
        let path = path.as_ref();
        files::replace(path, self.parsed.text.as_bytes())
            .map_err(|error| SceneError::io(error).in_file(Some(path.to_owned())))
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Scene")
            .field("file", &self.file)
            .field("bodies", &self.parsed.bodies.len())
            .field("joints", &self.parsed.joints.len())
            .field("steps", &self.parsed.steps)
            .finish_non_exhaustive()
    }
}
