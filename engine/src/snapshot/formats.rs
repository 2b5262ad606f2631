//! The formats that this release reads, and the one that it writes.

use super::{Snapshot, format_1, format_2, format_3, read};
use crate::error::Result;

/// Makes a snapshot of its contents.
type FormatReader = fn(&[u8]) -> Result<Snapshot>;

/// The reader of each format, from format 1 on. The last is that of the records which are written.
const READERS: &[FormatReader] = &[
    |contents| {
        read::with::<format_1::Settings, format_1::Body, format_1::ShapeProps, format_1::Joint, ()>(contents)
            .map(read::weigh_rounded_shapes_again)
    },
    |contents| {
        read::with::<format_2::Settings, format_2::Body, format_1::ShapeProps, format_2::Joint, format_2::Extras>(
            contents,
        )
        .map(read::weigh_rounded_shapes_again)
    },
    read::with::<Settings, Body, ShapeProps, Joint, Extras>,
];

/// The format that is written.
pub(super) const NEWEST: u32 = READERS.len() as u32;

/// The records that are written, of those in which formats may differ.
pub(super) use {
    format_2::{Joint, Settings},
    format_3::{Body, Extras, ShapeProps},
};

/// The reader of a format from 1 to [`NEWEST`].
pub(super) fn reader(format: u32) -> FormatReader {
    READERS[format as usize - 1]
}
