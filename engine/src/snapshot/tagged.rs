//! The byte form of a description: a mask of the tags of the fields that are stored, then those fields in the tags' order.

use super::codec::{Codec, Reader, unknown};
use super::listing::Fields;
use crate::error::Result;

/// A struct that a table of fields declares.
pub(super) trait Tagged: Sized {
    /// What a field is if it is not stored. That is its default when it was first released, so it never changes.
    const UNSTORED: Self;
    /// The mask of all its fields.
    const TAGS: u64;

    /// The mask of the fields that are not as in `UNSTORED`, to the bit.
    fn tags(&self) -> u64;
    fn write_fields(&self, tags: u64, out: &mut Vec<u8>);
    fn read_fields(tags: u64, input: &mut Reader) -> Result<Self>;
    /// Names every field, for a diff.
    fn list(&self, out: &mut Fields);
}

impl<T: Tagged> Codec for T {
    fn write(&self, out: &mut Vec<u8>) {
        let tags = self.tags();
        tags.write(out);
        self.write_fields(tags, out);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let tags: u64 = input.get()?;
        // To pass over a field would change the world without a word.
        if tags & !Self::TAGS == 0 { Self::read_fields(tags, input) } else { Err(unknown("an option")) }
    }
}

#[inline]
pub(super) fn bit(tag: u32, is_set: bool) -> u64 {
    u64::from(is_set) << tag
}

#[inline]
pub(super) fn write_field(tags: u64, tag: u32, value: Option<&impl Codec>, out: &mut Vec<u8>) {
    if tags >> tag & 1 != 0
        && let Some(value) = value
    {
        value.write(out);
    }
}

#[inline]
pub(super) fn read_field<T: Codec>(tags: u64, tag: u32, input: &mut Reader) -> Result<Option<T>> {
    (tags >> tag & 1 != 0).then(|| input.get()).transpose()
}
