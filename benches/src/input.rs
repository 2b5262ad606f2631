//! Reads back the files that this command wrote.

use crate::failure::{Failure, Outcome};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use skerry2d::scene::files;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_JSON_BYTES: u64 = 1 << 28;

pub fn read(file: &Path, limit: u64) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|opened| opened.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Failure::bad_file(file, error))? as u64 > limit {
        return Err(Failure::bad_file(file, format!("the file is larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Reads an object whose `version` is at most `newest`. `expected` says what it should be, for errors.
pub fn read_json<T: DeserializeOwned>(file: &Path, newest: u32, expected: &str) -> Outcome<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    // PowerShell redirects output as UTF-16, or with a byte-order mark.
    let text = files::decode(&read(file, MAX_JSON_BYTES)?).text;
    let refuse = |error| Failure::bad_file(file, format!("this is not {expected}: {error}"));
    let Versioned { version } = serde_json::from_str(&text).map_err(refuse)?;
    if version > newest {
        return Err(Failure::bad_file(file, format!("format version {version} needs a newer release")));
    }
    serde_json::from_str(&text).map_err(refuse)
}
