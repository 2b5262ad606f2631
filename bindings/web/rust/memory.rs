//! Refuses a call that would run out of memory while it builds a second world.
//!
//! A failed allocation ends in a trap, which runs no destructor. The world of that call is then freed from outside, but
//! nothing knows of a world or a snapshot that was only half made, and its memory would be lost to all the others.

use crate::Failure;

/// About the most bytes of memory that a byte of a scene file or of a snapshot takes while it is read.
const BYTES_PER_FILE_BYTE: usize = 16;
/// A world is many arrays, so its memory need not be in one piece.
const PIECE: usize = 16 << 20;

/// Fails unless the module can have so many bytes more.
pub fn require(bytes: usize) -> Result<(), Failure> {
    let mut pieces: Vec<Vec<u8>> = Vec::with_capacity(bytes.div_ceil(PIECE));
    for start in (0..bytes).step_by(PIECE) {
        let mut piece = Vec::new();
        if piece.try_reserve_exact(PIECE.min(bytes - start)).is_err() {
            drop(pieces);
            return Err(Failure::new("out-of-memory", format_args!("this needs about {} MB", bytes / 1_000_000)));
        }
        pieces.push(piece);
    }
    // Otherwise the compiler may leave the allocations out.
    std::hint::black_box(&pieces);
    Ok(())
}

/// The same for reading a file of this length.
pub fn require_for_file(length: usize) -> Result<(), Failure> {
    require(length.saturating_mul(BYTES_PER_FILE_BYTE))
}
