//! How a command ends early.

use skerry2d::scene::{SceneError, SceneErrorKind};
use std::fmt::Display;
use std::path::Path;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A run failed, or a check found a difference.
    Failed(String),
    /// An argument or a file is at fault.
    BadInput(String),
    /// Whoever read the output has gone, as `head` does.
    ReaderLeft,
}

impl Failure {
    pub fn bad_file(file: &Path, cause: impl Display) -> Self {
        Self::BadInput(format!("{}: {cause}", file.display()))
    }

    /// Names what the failure happened in.
    pub fn within(self, place: impl Display) -> Self {
        match self {
            Self::Failed(cause) => Self::Failed(format!("{place}: {cause}")),
            other => other,
        }
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        match error.kind() {
            SceneErrorKind::Refused(skerry2d::Error::Threads(_)) => Self::Failed(error.to_string()),
            _ => Self::BadInput(error.to_string()),
        }
    }
}
