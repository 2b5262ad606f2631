//! The version of the format.

/// The newest format that this release reads, and the one that it writes.
pub const VERSION: u32 = 2;

/// The format of a file that names none.
pub const UNNAMED_VERSION: u32 = 1;
