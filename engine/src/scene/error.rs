//! What is wrong with a scene, and where.

use super::place;
use super::version::VERSION;
use std::fmt;
use std::path::{Path, PathBuf};

pub(super) type Result<T> = std::result::Result<T, SceneError>;

/// Why a scene could not be read, built, played or written. It prints as `file:line:column: path: cause`, less the
/// parts that are not known.
#[derive(Debug)]
pub struct SceneError(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: SceneErrorKind,
    file: Option<PathBuf>,
    line_and_column: Option<[usize; 2]>,
    path: String,
}

/// The cause of a [`SceneError`].
#[derive(Debug)]
#[non_exhaustive]
pub enum SceneErrorKind {
    /// The file could not be read or written.
    Io(std::io::Error),
    /// The text is not a scene.
    Invalid(String),
    /// The scene is past a limit on size, nesting or counts.
    TooLarge(String),
    /// The scene is in this version of the format, which only a later release reads.
    NewerVersion(u32),
    /// The world refused something that the scene describes.
    Refused(crate::Error),
}

impl SceneError {
    /// The cause.
    pub fn kind(&self) -> &SceneErrorKind {
        &self.0.kind
    }

    /// The file, unless the scene came from memory.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line_and_column.map(|[line, _]| line)
    }

    /// The character in that line, counting from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.line_and_column.map(|[_, column]| column)
    }

    /// The keys and indices that lead to the fault, such as `bodies[3].shapes[0]`. Empty for the scene as a whole.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    pub(super) fn new(kind: SceneErrorKind) -> Self {
        Self(Box::new(Details { kind, file: None, line_and_column: None, path: String::new() }))
    }

    pub(super) fn io(error: std::io::Error) -> Self {
        Self::new(SceneErrorKind::Io(error))
    }

    pub(super) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(SceneErrorKind::Invalid(cause.into()))
    }

    pub(super) fn too_large(cause: String) -> Self {
        Self::new(SceneErrorKind::TooLarge(cause))
    }

    pub(super) fn refused(error: crate::Error) -> Self {
        Self::new(SceneErrorKind::Refused(error))
    }

    /// Puts `key` in front of the path, as the error travels outward. A place that is already exact stays.
    pub(super) fn within(mut self, key: &str) -> Self {
        if self.0.line_and_column.is_none() {
            self.0.path = if self.0.path.is_empty() { key.to_owned() } else { format!("{key}.{}", self.0.path) };
        }
        self
    }

    pub(super) fn within_item(self, list: &str, index: usize) -> Self {
        self.within(&format!("{list}[{index}]"))
    }

    /// Places the error at a byte of the text.
    pub(super) fn at(mut self, text: &str, offset: usize) -> Self {
        self.0.line_and_column = Some(place::line_and_column(text.as_bytes(), offset));
        self.0.path = place::path_at(text, offset);
        self
    }

    /// Finds the line of an error that has only a path.
    pub(super) fn located(mut self, text: &str) -> Self {
        if self.0.line_and_column.is_none() && !self.0.path.is_empty() {
            let offset = place::offset_of(text, &self.0.path);
            self.0.line_and_column = offset.map(|offset| place::line_and_column(text.as_bytes(), offset));
        }
        self
    }

    pub(super) fn in_file(mut self, file: Option<PathBuf>) -> Self {
        self.0.file = file;
        self
    }
}

/// Refuses with `cause` unless the condition holds.
pub(super) fn require(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(SceneError::invalid(cause)) }
}

/// The value of a key that has no default.
pub(super) fn required<T>(value: Option<T>, key: &str) -> Result<T> {
    value.ok_or_else(|| SceneError::invalid(format!("missing key `{key}`")))
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.file(), self.0.line_and_column) {
            (Some(file), Some([line, column])) => write!(f, "{}:{line}:{column}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some([line, column])) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        if !self.path().is_empty() {
            write!(f, "{}: ", self.path())?;
        }
        self.kind().fmt(f)
    }
}

impl fmt::Display for SceneErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Invalid(cause) | Self::TooLarge(cause) => f.write_str(cause),
            Self::NewerVersion(version) => {
                write!(f, "format version {version} needs a newer release: this one reads up to {VERSION}")
            }
            Self::Refused(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SceneError {}
