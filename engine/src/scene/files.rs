//! Reads a file of bounded size, and replaces one without ever leaving half of it.

use super::error::{Result, SceneError};
use super::text::{MAX_BYTES, check_size};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(SceneError::io)?;
    let length = file.metadata().map_err(SceneError::io)?.len();
    check_size(length)?;
    let mut bytes = Vec::with_capacity(length as usize);
    // A pipe has no length to check beforehand.
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(SceneError::io)?;
    Ok(bytes)
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would put a plain file in the place of a pipe, a device or a link.
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (temporary, mut file) = create_beside(&path)?;
    let written = old
        .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&temporary, &path)).inspect_err(|_| drop(fs::remove_file(&temporary)))
}

fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0;
    loop {
        let temporary = path.with_added_extension(format!("{attempt}.tmp"));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && attempt < 1000 => attempt += 1,
            created => return Ok((temporary, created?)),
        }
    }
}
