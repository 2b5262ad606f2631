//! Turns bytes into text, and writes a file without losing what was there.
//!
//! The `skerry` command does both for its own files too. Nothing here is under the compatibility promise.

#[cfg(not(target_family = "wasm"))]
use atomic_write_file::AtomicWriteFile;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The text of a file, without its byte-order mark.
pub struct Decoded {
    pub text: String,
    /// Whether some bytes were not text, and became U+FFFD.
    pub is_damaged: bool,
}

/// Decodes JSON that is in UTF-8 or UTF-16. The standard library does it, so that the web package carries no tables of encodings.
pub fn decode(bytes: &[u8]) -> Decoded {
    // The format allows UTF-16 with no byte-order mark. JSON starts with an ASCII character, so a zero byte shows it.
    let unit_of: Option<fn([u8; 2]) -> u16> = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(u16::from_be_bytes),
        _ => None,
    };
    let (text, is_damaged) = match unit_of {
        None => (String::from_utf8_lossy(bytes), str::from_utf8(bytes).is_err()),
        Some(unit_of) => {
            // An odd byte at the end is half a character, as a lone surrogate is.
            let units = Vec::from_iter(bytes.chunks(2).map(|pair| pair.try_into().map_or(0xD800, unit_of)));
            (String::from_utf16_lossy(&units).into(), String::from_utf16(&units).is_err())
        }
    };
    // Some tools add a mark to a file that has one.
    Decoded { text: text.trim_start_matches('\u{FEFF}').to_owned(), is_damaged }
}

/// What a path that is to be written leads to.
pub enum Target {
    /// A regular file, or the place for one, with any links followed.
    File(PathBuf),
    /// A pipe, a device or an open descriptor, which can only be added to.
    Stream(PathBuf),
}

impl Target {
    /// Finds the target, and changes nothing.
    ///
    /// # Errors
    /// If it is a file that may not be written, or the path is bad.
    pub fn of(path: &Path) -> io::Result<Self> {
        // This comes first, since the system refuses a loop of links.
        let found = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let mut path = std::path::absolute(path)?;
        while !is_descriptor(&path)
            && let Ok(link) = fs::read_link(&path)
        {
            path.set_file_name(link);
        }
        match found {
            Some(found) if is_descriptor(&path) || !found.is_file() => Ok(Self::Stream(path)),
            // A rename asks for the folder's permission and not the file's, and the superuser is asked for neither.
            Some(found) if found.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
            }
            Some(_) => File::options().write(true).open(&path).map(|_| Self::File(path)),
            None => Ok(Self::File(path)),
        }
    }
}

/// Whether a path names a descriptor, as `/dev/stdout` leads to. What it is open on, such as a log, is the shell's.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some_and(|folder| folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// Opens a [`Target::Stream`] at its end.
pub fn open_stream(path: &Path) -> io::Result<File> {
    // To open these again would give a second position in their file, and the two would write over each other.
    #[cfg(unix)]
    if is_descriptor(path) {
        use std::os::fd::AsFd;
        let is_own = |number: &str| {
            let own_folder = Path::new("/dev/fd").canonicalize().ok();
            path.ends_with(number) && path.parent().and_then(|folder| folder.canonicalize().ok()) == own_folder
        };
        if is_own("1") {
            return io::stdout().as_fd().try_clone_to_owned().map(File::from);
        } else if is_own("2") {
            return io::stderr().as_fd().try_clone_to_owned().map(File::from);
        }
    }
    File::options().append(true).open(path)
}

/// Replaces a file whole or not at all, or adds to a stream. A file that was there passes on its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match Target::of(path)? {
        Target::Stream(path) => open_stream(&path)?.write_all(bytes),
        #[cfg(target_family = "wasm")]
        Target::File(path) => fs::write(path, bytes),
        #[cfg(not(target_family = "wasm"))]
        Target::File(path) => {
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(bytes)?;
            file.commit()
        }
    }
}

/// Finds out whether [`replace`] could begin, and leaves nothing behind.
#[cfg(not(target_family = "wasm"))]
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    let Target::File(path) = Target::of(path)? else { return Ok(()) };
    // The temporary file's name is eight bytes longer, and on Linux it gets that only at the very end.
    match fs::metadata(path.with_added_extension("1234567")) {
        Err(error) if error.kind() == io::ErrorKind::InvalidFilename => Err(error),
        _ => AtomicWriteFile::open(path)?.discard(),
    }
}
