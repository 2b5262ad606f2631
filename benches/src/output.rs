//! Writing to the terminal, to pipes and to files. Unlike `println!`, nothing here panics when a pipe closes.

use crate::failure::{Failure, Outcome};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use same_file::is_same_file;
use serde::Serialize;
use skerry2d::scene::files;
use soft_canonicalize::soft_canonicalize;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A closed pipe is no error, so that the command still writes its files and gives its verdict.
pub fn print(text: &str) -> Outcome {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Failed(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn json_line(value: &impl Serialize) -> Outcome<String> {
    serde_json::to_string(value).map(|text| text + "\n").map_err(|error| Failure::Failed(error.to_string()))
}

/// Writes a line to standard error, if there is one.
pub fn remark(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Prints the cause, and gives the exit status.
pub fn report(failure: Failure) -> ExitCode {
    let (status, cause) = match failure {
        Failure::Failed(cause) => (1, cause),
        Failure::BadInput(cause) => (2, cause),
        Failure::ReaderLeft => return ExitCode::SUCCESS,
    };
    remark(&format!("error: {cause}"));
    ExitCode::from(status)
}

pub fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

/// A bar on standard error, shown only on a terminal, that clears itself when dropped.
pub fn progress(label: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// A file that is written whole or not at all.
pub struct Destination {
    path: PathBuf,
}

impl Destination {
    /// Tries the place at once, so that a slip in its name does not cost a long run.
    pub fn new(path: &Path) -> Outcome<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Failure::bad_file(path, "this is a folder"));
        }
        files::check_replaceable(path).map_err(|error| Failure::bad_file(path, error))?;
        Ok(Self { path: path.to_owned() })
    }

    pub fn write(&self, bytes: &[u8]) -> Outcome {
        let failed = |error| Failure::Failed(format!("{}: {error}", self.path.display()));
        files::replace(&self.path, bytes).map_err(failed)
    }
}

/// Refuses to write over a file that the command reads.
pub fn keep_apart(written: Option<&Path>, read: &Path) -> Outcome {
    match written {
        Some(written) if read.is_file() && is_one_file(written, read) => {
            Err(Failure::bad_file(read, "this is an input, and would be overwritten"))
        }
        _ => Ok(()),
    }
}

/// Refuses to write two things to one file.
pub fn keep_distinct<'a>(written: impl Iterator<Item = &'a Path>) -> Outcome {
    let mut seen = Vec::new();
    for path in written {
        if seen.iter().any(|earlier: &&Path| is_one_file(earlier, path)) {
            return Err(Failure::bad_file(path, "two outputs would be written to this file"));
        }
        seen.push(path);
    }
    Ok(())
}

/// Whether two paths lead to one regular file, by whatever links, or would once it is made.
fn is_one_file(a: &Path, b: &Path) -> bool {
    if a.exists() || b.exists() {
        return a.is_file() && b.is_file() && is_same_file(a, b).is_ok_and(|same| same);
    }
    matches!((soft_canonicalize(a), soft_canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}
