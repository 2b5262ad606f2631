//! Reads back the files that this command wrote.

use crate::failure::{Failure, Outcome};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use skerry2d::scene::files;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_JSON_BYTES: u64 = 1 << 28;

/// Reads a file of at most `limit` bytes. The rest is read only once `check_start` has accepted the first eight.
pub fn read(file: &Path, limit: u64, check_start: impl FnOnce(&[u8]) -> Result<(), &'static str>) -> Outcome<Vec<u8>> {
    let failed = |error| Failure::bad_file(file, error);
    let check_length = |length: u64| match length <= limit {
        true => Ok(()),
        false => Err(Failure::bad_file(file, format!("the file is larger than the limit of {} MiB", limit >> 20))),
    };
    let mut opened = File::open(file).map_err(failed)?;
    let mut bytes = Vec::new();
    opened.by_ref().take(8).read_to_end(&mut bytes).map_err(failed)?;
    check_start(&bytes).map_err(|cause| Failure::bad_file(file, cause))?;
    check_length(opened.metadata().map_err(failed)?.len())?;
    // A pipe has no length to check beforehand.
    opened.take(limit).read_to_end(&mut bytes).map_err(failed)?;
    check_length(bytes.len() as u64).map(|()| bytes)
}

/// Reads an object whose `version` is at most `newest`. `expected` says what it should be, for errors.
pub fn read_json<T: DeserializeOwned>(file: &Path, newest: u32, expected: &str) -> Outcome<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    // PowerShell redirects output as UTF-16, or with a byte-order mark.
    let text = files::decode(&read(file, MAX_JSON_BYTES, |_| Ok(()))?).text;
    let refuse = |error| Failure::bad_file(file, format!("this is not {expected}: {error}"));
    let Versioned { version } = serde_json::from_str(&text).map_err(refuse)?;
    if version > newest {
        return Err(Failure::bad_file(file, format!("format version {version} needs a newer release")));
    }
    serde_json::from_str(&text).map_err(refuse)
}
