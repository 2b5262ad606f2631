//! Turns bytes into text, and replaces a file without ever leaving half of it.
//!
//! The `skerry` command does both for its own files too. Nothing here is under the compatibility promise.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// The text of a file, without its byte-order mark.
pub struct Decoded {
    pub text: String,
    /// Whether some bytes were not text, and became U+FFFD.
    pub is_damaged: bool,
}

/// Decodes JSON that is in UTF-8 or UTF-16.
pub fn decode(bytes: &[u8]) -> Decoded {
    // The format allows UTF-16 with no byte-order mark. JSON starts with an ASCII character, so a zero byte shows it.
    let unless_marked = match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, _, is_damaged) = unless_marked.decode(bytes);
    // Some tools add a mark to a file that has one.
    Decoded { text: text.trim_start_matches('\u{FEFF}').to_owned(), is_damaged }
}

/// Writes a temporary file and renames it to `path`. A file that was there passes on its permissions, and a link to
/// one is followed. A pipe or a device is written in place.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Some((mut temporary, target)) = create_replacement(path)? else { return fs::write(path, bytes) };
    let file = temporary.as_file_mut();
    if let Ok(old) = fs::metadata(&target) {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(temporary.into_temp_path().persist(target)?)
}

/// Finds out whether [`replace`] could begin, and leaves nothing behind.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    create_replacement(path).map(drop)
}

/// An empty temporary file, and the path to rename it to. There is none for what a rename would destroy.
fn create_replacement(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Ok(None),
        Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return Err(error),
        _ => {}
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(&target);
    // `tempfile_in` would make the file private to its owner. A new file's permissions are the umask's to choose.
    let temporary = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    Ok(Some((temporary, target)))
}
