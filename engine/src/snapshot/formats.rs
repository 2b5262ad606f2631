//! The formats that this release reads, and the one that it writes.

use super::{format_1, format_2, read};
use crate::error::Result;
use crate::state::{Report, State};

/// Makes a state of a snapshot's contents.
type FormatReader = fn(&[u8]) -> Result<(State, Report)>;

/// The reader of each format, from format 1 on. The last is that of the records which are written.
const READERS: &[FormatReader] = &[
    read::with::<format_1::Settings, format_1::Body, format_1::Joint, ()>,
    read::with::<format_2::Settings, format_2::Body, format_2::Joint, format_2::Extras>,
];

/// The format that is written.
pub(super) const NEWEST: u32 = READERS.len() as u32;

/// The records that are written, of those in which formats may differ.
pub(super) use format_2::{Body, Extras, Joint, Settings};

/// The reader of a format from 1 to [`NEWEST`].
pub(super) fn reader(format: u32) -> FormatReader {
    READERS[format as usize - 1]
}
