//! The version of the format.

/// The newest format that this release reads, and the one that it writes.
pub const VERSION: u32 = 1;
